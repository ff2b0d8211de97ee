//! The tree of nodes, with what hangs on them.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat4};
use inkcel_frame::Instance;
use inkcel_scene::{
    ColorSpace, LightKind,
    model::{Lamp, NodeCamera, Skin, Transform},
    pose,
};
use serde_json::{Value, json};

use super::{
    Extras,
    buffer::{Document, append},
    mesh::MeshWriter,
};
use crate::{Target, source::Source};

/// Where an instance is in the document, and how it stands there.
pub struct Placed {
    /// The node that holds it. The model's own follow, in their order.
    pub root: usize,
    pub root_transform: Transform,
    pub locals: Vec<Transform>,
    /// For each node that shows a mesh with morph targets, the weights of all of them.
    pub weights: HashMap<usize, Vec<f32>>,
}

impl Placed {
    pub fn node(&self, own: usize) -> usize {
        self.root + 1 + own
    }
}

pub fn transform_of(matrix: DAffine3) -> Transform {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Transform {
        translation,
        rotation,
        scale,
    }
}

pub fn node(name: &str, transform: &Transform) -> Value {
    let rest = Transform::default();
    let mut json = json!({ "name": name });
    if transform.translation != rest.translation {
        json["translation"] = json!(transform.translation.to_array());
    }
    if transform.rotation != rest.rotation {
        json["rotation"] = json!(
            transform
                .rotation
                .normalize()
                .to_array()
                .map(|part| part.clamp(-1.0, 1.0))
        );
    }
    if transform.scale != rest.scale {
        json["scale"] = json!(transform.scale.to_array());
    }
    json
}

/// Adds `json` to the nodes as a child of `parent`, and gives its place.
pub fn hang(json: Value, parent: usize, document: &mut Document) -> usize {
    let index = document.push("nodes", json);
    append(&mut document.json["nodes"][parent]["children"], index.into());
    index
}

fn skin(skin: &Skin, placed: &Placed, document: &mut Document) -> usize {
    let mut seen = HashSet::new();
    let mut joints = Vec::new();
    for &joint in &skin.joints {
        // glTF lets a node be a joint of a skin only once.
        let node = placed.node(joint);
        joints.push(if seen.insert(joint) {
            node
        } else {
            hang(json!({}), node, document)
        });
    }
    let binds = Vec::from_iter(
        skin.inverse_binds
            .iter()
            .flat_map(|bind| DMat4::from(*bind).as_mat4().to_cols_array()),
    );
    let binds = document.floats(&binds, 16);
    document.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }))
}

fn lamp(lamp: &Lamp, document: &mut Document) -> Value {
    let kind = ["directional", "point", "spot"][lamp.kind as usize];
    let mut json =
        json!({ "type": kind, "color": lamp.color.rgb(ColorSpace::Linear).to_array(), "intensity": lamp.intensity });
    if let Some(range) = lamp.range.filter(|_| lamp.kind != LightKind::Directional) {
        json["range"] = range.into();
    }
    if lamp.kind == LightKind::Spot {
        let outer = lamp.cone[1].clamp(0.1, 89.99).to_radians();
        json["spot"] =
            json!({ "innerConeAngle": lamp.cone[0].to_radians().clamp(0.0, 0.999 * outer), "outerConeAngle": outer });
    }
    document.uses("KHR_lights_punctual");
    let light = append(&mut document.json["extensions"]["KHR_lights_punctual"]["lights"], json);
    json!({ "KHR_lights_punctual": { "light": light } })
}

fn camera(camera: &NodeCamera, document: &mut Document) -> usize {
    let near = if camera.near > 0.0 { camera.near } else { 0.01 };
    let far = camera.far.filter(|far| *far > near).unwrap_or(near * 1e5);
    let size = camera.field_of_view.max(1e-6);
    let json = match camera.orthographic {
        true => {
            json!({ "type": "orthographic", "orthographic": { "xmag": size, "ymag": size, "znear": near, "zfar": far } })
        }
        false => json!({ "type": "perspective", "perspective": { "yfov": size, "znear": near, "zfar": far } }),
    };
    document.push("cameras", json)
}

/// Adds the nodes of `instance`, as yet with nothing on them.
fn stand(source: &Source, instance: &Instance, document: &mut Document) -> Placed {
    let model = &instance.model;
    let (root, locals) = match source.target {
        Target::Vrm => (DAffine3::IDENTITY, pose::t_pose(model)),
        _ => instance.player.joints(model, source.time),
    };
    let name = instance
        .placement
        .path
        .as_ref()
        .and_then(|path| path.file_stem())
        .unwrap_or("demo".as_ref());
    let root_transform = transform_of(root);
    let placed = Placed {
        root: document.push("nodes", node(&name.to_string_lossy(), &root_transform)),
        weights: HashMap::new(),
        root_transform,
        locals,
    };
    for (own, local) in model.nodes.iter().zip(&placed.locals) {
        let mut json = node(&own.name, local);
        // An engine's scene has the lights and the camera already.
        if let Some(own) = own.lamp.as_ref().filter(|_| source.target == Target::Glb) {
            json["extensions"] = lamp(own, document);
        }
        if let Some(own) = own.camera.as_ref().filter(|_| source.target == Target::Glb) {
            json["camera"] = camera(own, document).into();
        }
        hang(
            json,
            own.parent.map_or(placed.root, |parent| placed.node(parent)),
            document,
        );
    }
    placed
}

/// Writes every instance, and gives where each is.
pub fn write(source: &Source, extras: Extras, document: &mut Document) -> Vec<Placed> {
    let instances = source.prepared.instances();
    let mut all = Vec::from_iter(instances.iter().map(|instance| stand(source, instance, document)));
    let poses = Vec::from_iter(instances.iter().map(|it| it.player.pose(&it.model, source.time)));
    let mut meshes = HashMap::new();
    let mut skins = HashMap::new();
    for parts in source.prepared.parts().chunk_by(|a, b| a.object == b.object) {
        let first = parts[0];
        let model = &instances[first.instance].model;
        let (own, mesh, placed) = (
            &model.nodes[first.node],
            &model.meshes[first.mesh],
            &mut all[first.instance],
        );
        if poses[first.instance].hidden[first.node] {
            continue;
        }
        let mut weights = if source.target == Target::Vrm {
            own.weights.clone()
        } else {
            poses[first.instance].weights[first.node].clone()
        };
        weights.resize(mesh.morph_names().len(), 0.0);
        let own_skin = own.skin.filter(|&skin| !model.skins[skin].joints.is_empty());
        let mut holder = None;
        // A skin bends all of a mesh or none of it, so what it leaves alone goes on a node of its own.
        for is_skinned in [true, false] {
            let bends = |number: usize| own_skin.is_some() && !mesh.primitives[number].influences.is_empty();
            let alike = parts.iter().filter(|part| bends(part.primitive) == is_skinned);
            let primitives = Vec::from_iter(alike.map(|part| (part.primitive, part.material_instance)));
            if primitives.is_empty() {
                continue;
            }
            let node = holder.map_or(placed.node(first.node), |parent| hang(json!({}), parent, document));
            holder = Some(node);
            let written = *meshes
                .entry((first.model, first.mesh, is_skinned, primitives.clone()))
                .or_insert_with(|| MeshWriter::new(source, mesh, extras).write(&primitives, is_skinned, document));
            document.json["nodes"][node]["mesh"] = written.into();
            if !weights.is_empty() {
                document.json["nodes"][node]["weights"] = json!(weights);
                // Some readers know only a mesh's own weights.
                document.json["meshes"][written]["weights"] = json!(weights);
            }
            if let Some(number) = own_skin.filter(|_| is_skinned) {
                let written = *skins
                    .entry((first.instance, number))
                    .or_insert_with(|| skin(&model.skins[number], placed, document));
                document.json["nodes"][node]["skin"] = written.into();
            }
        }
        placed
            .weights
            .extend((!weights.is_empty()).then_some((first.node, weights)));
    }
    let roots = Vec::from_iter(all.iter().map(|placed| placed.root));
    document.json["scene"] = document
        .push("scenes", json!({ "name": source.name, "nodes": roots }))
        .into();
    all
}
