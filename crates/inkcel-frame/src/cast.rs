//! The models of a scene, broken into the parts that are drawn and the looks that apply to them.

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashMapExt, HashSet};
use glam::Vec3;
use inkcel_scene::{
    Fault, Look, Model, Placement, Scene,
    model::{Material, Mesh, Node, Primitive, Target},
    names,
    pose::Player,
    presets,
};

use crate::{mipmaps::AlphaUse, style};

/// A model with its place in a scene.
#[derive(Clone)]
pub struct Actor {
    /// The model. Actors that share one share its memory on the back end too.
    pub model: Arc<Model>,
    /// Its `[[model]]` table.
    pub placement: Placement,
    /// Its motion.
    pub player: Arc<Player>,
}

impl Actor {
    /// The look in force for `material` of its model, in a scene whose look is `scene_look`.
    pub(crate) fn look_for(&self, scene_look: Option<&Look>, material: &Material) -> Look {
        presets::resolve(&Vec::from_iter(scene_look.into_iter().chain(&self.placement.look)), Some(material))
    }

    /// Whether its materials may look different from those of another copy of its model.
    fn dresses_alone(&self, animated: &HashSet<usize>) -> bool {
        self.placement.look.is_some() || !animated.is_empty()
    }
}

/// The materials that a clip or an expression of `model` changes.
fn animated_materials(model: &Model) -> HashSet<usize> {
    let by_expressions = model.expressions.iter().flat_map(|it| &it.materials).map(|(material, _)| *material);
    let by_clips = model.clips.iter().flat_map(|clip| &clip.channels).filter_map(|channel| match channel.target {
        Target::Material(material, _) => Some(material),
        _ => None,
    });
    by_expressions.chain(by_clips).collect()
}

/// One primitive as one node shows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub actor: usize,
    /// Among the cast's distinct models.
    pub model: usize,
    pub node: usize,
    pub mesh: usize,
    pub primitive: usize,
    /// Among the cast's costumes.
    pub costume: usize,
    /// Its node, counted through all actors.
    pub object: u32,
}

/// A material with the look in force for it. Each becomes a style.
pub(crate) struct Costume {
    pub actor: usize,
    pub material: usize,
    pub look: Look,
    /// Whether any primitive in it has vertex colours.
    pub vertex_colors: bool,
    /// Whether a clip or an expression may change the material.
    pub is_animated: bool,
    pub alpha_use: AlphaUse,
}

#[derive(Default)]
pub(crate) struct Cast {
    pub look: Option<Look>,
    pub actors: Vec<Actor>,
    pub models: Vec<Arc<Model>>,
    pub parts: Vec<Part>,
    pub costumes: Vec<Costume>,
    /// The ground, which is one square from -1 to 1 and is the last model.
    pub ground: bool,
}

static GROUND: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let primitive = Primitive {
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        positions: [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z)).into(),
        normals: vec![Vec3::Y; 4],
        ..Primitive::default()
    };
    Arc::new(Model {
        nodes: vec![Node { mesh: Some(0), ..Node::default() }],
        meshes: vec![Mesh { primitives: vec![primitive], ..Mesh::default() }],
        ..Model::default()
    })
});

/// For each node, whether `hide` names it, its mesh or anything that it hangs on.
fn hidden_nodes(model: &Model, hide: &[String]) -> Result<Vec<bool>, Fault> {
    let named = |node: &Node, pattern: &str| model.names_of(node).any(|name| names::matches(pattern, name));
    if let Some(pattern) = hide.iter().find(|pattern| !model.nodes.iter().any(|node| named(node, pattern))) {
        let drawn = model.nodes.iter().filter(|node| node.mesh.is_some());
        let known = drawn.filter_map(|node| model.names_of(node).find(|name| !name.is_empty()));
        return Err(Fault::new(names::unknown("node", pattern, known)).under("hide"));
    }
    let mut hidden = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        hidden
            .push(node.parent.is_some_and(|parent| hidden[parent]) || hide.iter().any(|pattern| named(node, pattern)));
    }
    Ok(hidden)
}

/// Refuses a pattern of `look.materials` that matches no material of `actors`.
fn check_patterns(look: Option<&Look>, actors: &[Actor]) -> Result<(), Fault> {
    let known = || actors.iter().flat_map(|actor| &actor.model.materials).map(|material| material.name.as_str());
    let mut patterns = look.iter().flat_map(|look| &look.materials).flat_map(|by_name| by_name.keys());
    match patterns.find(|pattern| !known().any(|name| names::matches(pattern, name))) {
        Some(pattern) => Err(Fault::new(names::unknown("material", pattern, known())).under("materials").under("look")),
        None => Ok(()),
    }
}

impl Cast {
    pub fn new(scene: &Scene, actors: Vec<Actor>) -> Result<Self, Fault> {
        check_patterns(scene.look.as_ref(), &actors)?;
        let ground = scene.ground.as_ref().is_some_and(|ground| ground.show());
        let mut cast = Self { look: scene.look.clone(), ground, ..Self::default() };
        let mut model_numbers = HashMap::new();
        // Copies of a model share its costumes where they can.
        let mut costume_numbers = HashMap::new();
        let mut objects = 0..;
        let mut animated = Vec::new();
        for (index, actor) in actors.iter().enumerate() {
            let in_model = |fault: Fault| fault.under(index).under("model");
            check_patterns(actor.placement.look.as_ref(), &actors[index..=index]).map_err(in_model)?;
            let hidden = hidden_nodes(&actor.model, &actor.placement.hide()).map_err(in_model)?;
            let model = *model_numbers.entry(Arc::as_ptr(&actor.model)).or_insert_with(|| {
                cast.models.push(actor.model.clone());
                animated.push(animated_materials(&actor.model));
                cast.models.len() - 1
            });

            let shown = actor.model.nodes.iter().enumerate().filter(|(node, _)| !hidden[*node]);
            for ((node, mesh), object) in shown.filter_map(|(node, it)| Some((node, it.mesh?))).zip(&mut objects) {
                let primitives = actor.model.meshes[mesh].primitives.iter().enumerate();
                for (primitive, it) in primitives.filter(|(_, it)| !it.triangles.is_empty()) {
                    let wearer = (model, actor.dresses_alone(&animated[model]).then_some(index), it.material);
                    let costume = *costume_numbers.entry(wearer).or_insert_with(|| {
                        let material = &actor.model.materials[it.material];
                        let look = actor.look_for(scene.look.as_ref(), material);
                        cast.costumes.push(Costume {
                            actor: index,
                            material: it.material,
                            vertex_colors: false,
                            is_animated: animated[model].contains(&it.material),
                            alpha_use: style::alpha_use(&look, material),
                            look,
                        });
                        cast.costumes.len() - 1
                    });
                    cast.costumes[costume].vertex_colors |= !it.colors.is_empty();
                    cast.parts.push(Part { actor: index, model, node, mesh, primitive, costume, object });
                }
            }
        }
        cast.models.push(GROUND.clone());
        Ok(Self { actors, ..cast })
    }

    pub fn primitive(&self, part: &Part) -> &Primitive {
        &self.models[part.model].meshes[part.mesh].primitives[part.primitive]
    }

    pub fn material(&self, costume: &Costume) -> &Material {
        &self.actors[costume.actor].model.materials[costume.material]
    }
}
