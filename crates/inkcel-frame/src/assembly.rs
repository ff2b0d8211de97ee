//! The models of a scene, broken into the parts that are drawn and the looks that apply to them.

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashMapExt, HashSet};
use glam::Vec3;
use inkcel_scene::{
    Fault, Look, Model, Placement, SceneAt,
    look::ResolvedLook,
    model::{Material, Mesh, Node, Primitive, Target},
    names,
    pose::Player,
};

use crate::{Version, mipmaps::AlphaUse, style};

/// A model with its place in a scene.
#[derive(Clone)]
pub struct Instance {
    /// The model. Instances that share one share its memory on the back end too.
    pub model: Arc<Model>,
    /// Its `[[model]]` table.
    pub placement: Placement,
    /// Its motion.
    pub player: Arc<Player>,
    /// It stays the same for as long as the model, its motion and its hidden nodes do.
    pub version: Version,
}

impl Instance {
    /// Whether its materials may look different from those of another copy of its model.
    fn has_own_materials(&self, animated: &HashSet<usize>) -> bool {
        self.placement.look.is_some() || !animated.is_empty()
    }
}

/// The materials that a clip or an expression of `model` changes.
fn animated_materials(model: &Model) -> HashSet<usize> {
    let by_expressions = model
        .expressions
        .iter()
        .flat_map(|it| &it.materials)
        .map(|(material, _)| *material);
    let by_clips = model
        .clips
        .iter()
        .flat_map(|clip| &clip.channels)
        .filter_map(|channel| match channel.target {
            Target::Material(material, _) => Some(material),
            _ => None,
        });
    by_expressions.chain(by_clips).collect()
}

/// One primitive as one node shows it.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Among the scene's models.
    pub instance: usize,
    /// Among its distinct models.
    pub model: usize,
    /// Among that model's nodes.
    pub node: usize,
    /// Among its meshes.
    pub mesh: usize,
    /// Among that mesh's primitives.
    pub primitive: usize,
    /// Among the materials that are drawn, each of which has a style.
    pub material_instance: usize,
    /// Its node, counted through all instances.
    pub object: u32,
}

/// A material with the look in force for it. Each becomes a style.
pub(crate) struct MaterialInstance {
    pub instance: usize,
    pub material: usize,
    pub look: ResolvedLook,
    /// Whether any primitive in it has vertex colours.
    pub vertex_colors: bool,
    /// Whether a clip or an expression may change the material.
    pub is_animated: bool,
    pub alpha_use: AlphaUse,
}

#[derive(Default)]
pub(crate) struct Assembly {
    pub instances: Vec<Instance>,
    pub models: Vec<Arc<Model>>,
    pub parts: Vec<Part>,
    pub materials: Vec<MaterialInstance>,
    /// The ground, which is one square from -1 to 1 and is the last model.
    pub ground: bool,
}

static GROUND: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let primitive = Primitive {
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        positions: [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
            .map(|(x, z)| Vec3::new(x, 0.0, z))
            .into(),
        normals: vec![Vec3::Y; 4],
        ..Primitive::default()
    };
    Arc::new(Model {
        nodes: vec![Node {
            mesh: Some(0),
            ..Node::default()
        }],
        meshes: vec![Mesh {
            primitives: vec![primitive],
            ..Mesh::default()
        }],
        ..Model::default()
    })
});

/// For each node, whether `hide` names it, its mesh or anything that it hangs on.
fn hidden_nodes(model: &Model, hide: &[String]) -> Result<Vec<bool>, Fault> {
    let named = |node: &Node, pattern: &str| model.names_of(node).any(|name| names::matches(pattern, name));
    if let Some(pattern) = hide
        .iter()
        .find(|pattern| !model.nodes.iter().any(|node| named(node, pattern)))
    {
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

/// Refuses a pattern of `look.materials` that matches no material of `instances`.
pub(crate) fn check_patterns(look: Option<&Look>, instances: &[Instance]) -> Result<(), Fault> {
    let known = || {
        instances
            .iter()
            .flat_map(|instance| &instance.model.materials)
            .map(|material| material.name.as_str())
    };
    let mut patterns = look
        .iter()
        .flat_map(|look| &look.materials)
        .flat_map(|by_name| by_name.keys());
    match patterns.find(|pattern| !known().any(|name| names::matches(pattern, name))) {
        Some(pattern) => Err(Fault::new(names::unknown("material", pattern, known()))
            .under("materials")
            .under("look")),
        None => Ok(()),
    }
}

impl Assembly {
    pub fn new(scene: &SceneAt, instances: Vec<Instance>) -> Result<Self, Fault> {
        let mut assembly = Self {
            ground: scene.ground.is_some(),
            ..Self::default()
        };
        let mut model_numbers = HashMap::new();
        // Copies of a model share its material instances where they can.
        let mut material_numbers = HashMap::new();
        let mut objects = 0..;
        let mut animated = Vec::new();
        for (index, instance) in instances.iter().enumerate() {
            let in_model = |fault: Fault| fault.under(index).under("model");
            check_patterns(instance.placement.look.as_ref(), &instances[index..=index]).map_err(in_model)?;
            let hidden = hidden_nodes(&instance.model, &instance.placement.hide()).map_err(in_model)?;
            let model = *model_numbers.entry(Arc::as_ptr(&instance.model)).or_insert_with(|| {
                assembly.models.push(instance.model.clone());
                animated.push(animated_materials(&instance.model));
                assembly.models.len() - 1
            });

            let shown = instance
                .model
                .nodes
                .iter()
                .enumerate()
                .filter(|(node, _)| !hidden[*node]);
            for ((node, mesh), object) in shown.filter_map(|(node, it)| Some((node, it.mesh?))).zip(&mut objects) {
                let primitives = instance.model.meshes[mesh].primitives.iter().enumerate();
                for (primitive, it) in primitives.filter(|(_, it)| !it.triangles.is_empty()) {
                    let key = (
                        model,
                        instance.has_own_materials(&animated[model]).then_some(index),
                        it.material,
                    );
                    let material_instance = *material_numbers.entry(key).or_insert_with(|| {
                        let material = &instance.model.materials[it.material];
                        let look = scene.look_for(&instance.placement, material);
                        assembly.materials.push(MaterialInstance {
                            instance: index,
                            material: it.material,
                            vertex_colors: false,
                            is_animated: animated[model].contains(&it.material),
                            alpha_use: style::alpha_use(&look, material),
                            look,
                        });
                        assembly.materials.len() - 1
                    });
                    assembly.materials[material_instance].vertex_colors |= !it.colors.is_empty();
                    assembly.parts.push(Part {
                        instance: index,
                        model,
                        node,
                        mesh,
                        primitive,
                        material_instance,
                        object,
                    });
                }
            }
        }
        assembly.models.push(GROUND.clone());
        Ok(Self { instances, ..assembly })
    }

    pub fn primitive(&self, part: &Part) -> &Primitive {
        &self.models[part.model].meshes[part.mesh].primitives[part.primitive]
    }

    pub fn material(&self, material_instance: &MaterialInstance) -> &Material {
        &self.instances[material_instance.instance].model.materials[material_instance.material]
    }
}
