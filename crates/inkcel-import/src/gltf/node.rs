//! The scene's nodes, with their skins, lights, cameras and instances.

use glam::{DAffine3, DMat4, DVec3, Mat4};
use inkcel_scene::{
    LightKind,
    model::{Lamp, Node, NodeCamera, Skin, Transform},
};
use serde_json::Value;

use super::{
    Reader, animation,
    material::linear_color,
    schema::{self, Loose},
};
use crate::{
    error::{Located, Result, item},
    limits::NODES,
    tree,
};

impl Reader<'_> {
    /// Every node is kept, since skins and clips may name any. Only those of the scene show anything.
    pub fn read_nodes(&mut self) -> Result<()> {
        let document = self.document;
        let parents = parents(&document.nodes)?;
        let mut shown = self.scene_roots(&parents)?;
        let root = self.about_face();
        let blinking = animation::blinking_nodes(document);
        let mut may_show = vec![true; parents.len()];
        self.nodes = vec![0; parents.len()];
        for index in tree::parents_first(&parents)? {
            let json = &document.nodes[index];
            shown[index] |= parents[index].is_some_and(|parent| shown[parent]);
            let hidden = json.extensions["KHR_node_visibility"]["visible"] == false;
            may_show[index] = (!hidden || blinking.contains(&index)) && parents[index].is_none_or(|it| may_show[it]);
            // Visibility leaves cameras alone.
            let lens = json
                .camera
                .filter(|_| shown[index])
                .map(|camera| lens(item(&document.cameras, camera, "camera")?));
            let node = Node {
                name: json.name.clone().unwrap_or_default(),
                parent: parents[index].map(|parent| self.nodes[parent]).or(root),
                hidden,
                camera: lens.transpose().at(format_args!("node {index}"))?,
                ..Node::default()
            };
            self.nodes[index] = self
                .node(json, node, shown[index] && may_show[index])
                .at(format_args!("node {index}"))?;
        }
        if document.nodes.is_empty() && !self.context.skeleton_only {
            for index in 0..document.meshes.len() {
                let mesh = Some(self.mesh(index)?);
                self.model.nodes.push(Node {
                    mesh,
                    ..Node::default()
                });
            }
        }
        Ok(())
    }

    /// For each node, whether the default scene lists it. A file with no scene shows everything.
    fn scene_roots(&self, parents: &[Option<usize>]) -> Result<Vec<bool>> {
        if self.document.scenes.is_empty() {
            return Ok(parents.iter().map(Option::is_none).collect());
        }
        let mut listed = vec![false; parents.len()];
        for &root in &item(&self.document.scenes, self.document.scene.unwrap_or(0), "scene")?.nodes {
            item(parents, root, "node").at("the scene")?;
            listed[root] = true;
        }
        Ok(listed)
    }

    /// The model's node for an index in the file.
    pub fn node_at(&self, index: usize) -> Result<usize> {
        item(&self.nodes, index, "node").copied()
    }

    fn node(&mut self, json: &schema::Node, mut node: Node, shown: bool) -> Result<usize> {
        if shown {
            let lights = self.document.extensions["KHR_lights_punctual"]["lights"].list();
            let light = json.extensions["KHR_lights_punctual"]["light"].index();
            node.lamp = light.map(|light| item(lights, light, "light").map(lamp)).transpose()?;
        }
        if let Some(mesh) = json.mesh.filter(|_| shown && !self.context.skeleton_only) {
            node.mesh = Some(self.mesh(mesh)?);
            node.skin = json
                .skin
                .map(|skin| item(&self.document.skins, skin, "skin").map(|_| skin))
                .transpose()?;
            let weights = json.weights.as_ref().unwrap_or(&self.document.meshes[mesh].weights);
            self.context.budget.spend::<f32>(weights.len())?;
            node.weights = weights.clone();
        }
        let index = match json.matrix {
            Some(matrix) => tree::push_with_matrix(
                &mut self.model.nodes,
                node,
                DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
            ),
            None => {
                let rotation = tree::rotation(json.rotation);
                let scale = json.scale.map_or(DVec3::ONE, DVec3::from);
                node.transform = Transform {
                    translation: json.translation.into(),
                    rotation,
                    scale,
                };
                tree::push(&mut self.model.nodes, node)
            }
        };
        self.instances(&json.extensions["EXT_mesh_gpu_instancing"]["attributes"], index)?;
        Ok(index)
    }

    /// Moves a node's mesh to a child for each instance.
    fn instances(&mut self, attributes: &Value, parent: usize) -> Result<()> {
        if self.model.nodes[parent].mesh.is_none() {
            return Ok(());
        }
        let moves = self.per_instance(&attributes["TRANSLATION"])?;
        let sizes = self.per_instance(&attributes["SCALE"])?;
        let rotations = self.per_instance(&attributes["ROTATION"])?;
        let count = moves.len().max(rotations.len()).max(sizes.len());
        if count == 0 {
            return Ok(());
        }
        NODES.check(self.model.nodes.len() + count)?;
        let holder = &mut self.model.nodes[parent];
        let mesh = holder.mesh.take();
        let skin = holder.skin.take();
        let weights = std::mem::take(&mut holder.weights);
        self.context.budget.spend::<f32>(weights.len() * count)?;
        self.model.nodes.extend((0..count).map(|at| {
            let transform = Transform {
                translation: moves.get(at).map_or(DVec3::ZERO, |&numbers| numbers.into()),
                rotation: tree::rotation(rotations.get(at).copied().unwrap_or_default()),
                scale: sizes.get(at).map_or(DVec3::ONE, |&numbers| numbers.into()),
            };
            Node {
                parent: Some(parent),
                transform,
                mesh,
                skin,
                weights: weights.clone(),
                ..Node::default()
            }
        }));
        Ok(())
    }

    fn per_instance<const N: usize>(&mut self, accessor: &Value) -> Result<Vec<[f64; N]>> {
        let Some(accessor) = accessor.index() else {
            return Ok(Vec::new());
        };
        NODES.check(item(&self.document.accessors, accessor, "accessor")?.count)?;
        Ok(self
            .accessor::<f32, N>(accessor)?
            .into_iter()
            .map(|numbers| numbers.map(f64::from))
            .collect())
    }

    pub fn read_skins(&mut self) -> Result<()> {
        for (index, json) in self.document.skins.iter().enumerate() {
            let skin = self.skin(json).at(format_args!("skin {index}"))?;
            self.model.skins.push(skin);
        }
        Ok(())
    }

    fn skin(&mut self, json: &schema::Skin) -> Result<Skin> {
        let joints = json
            .joints
            .iter()
            .map(|&joint| self.node_at(joint))
            .collect::<Result<Vec<_>>>()?;
        self.context.budget.spend::<DAffine3>(joints.len())?;
        let binds = match json.inverse_bind_matrices {
            Some(accessor) => self.accessor(accessor)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
        };
        ensure!(
            binds.len() >= joints.len(),
            "it has {} joints and only {} bind matrices",
            joints.len(),
            binds.len()
        );
        let matrix = |bind: &[f32; 16]| DAffine3::from_mat4(Mat4::from_cols_array(bind).as_dmat4());
        Ok(Skin {
            inverse_binds: binds[..joints.len()].iter().map(matrix).collect(),
            joints,
        })
    }
}

fn parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "node").at(format_args!("node {parent}"))?;
            let earlier = parents[child].replace(parent);
            ensure!(
                earlier.is_none_or(|earlier| earlier == parent),
                "node {child} has two parents"
            );
        }
    }
    Ok(parents)
}

fn lens(camera: &schema::Camera) -> Result<NodeCamera> {
    let projection = camera.perspective.as_ref().or(camera.orthographic.as_ref());
    let &schema::Projection {
        field_of_view,
        znear,
        zfar,
    } = projection.ok_or_else(|| error!(Damaged, "its camera has no projection"))?;
    Ok(NodeCamera {
        orthographic: camera.perspective.is_none(),
        field_of_view: field_of_view.abs(),
        near: znear,
        far: zfar,
    })
}

fn lamp(json: &Value) -> Lamp {
    let spot = &json["spot"];
    let cone = [
        spot["innerConeAngle"].number(0.0),
        spot["outerConeAngle"].number(std::f64::consts::FRAC_PI_4),
    ];
    Lamp {
        kind: match json["type"].text() {
            "directional" => LightKind::Directional,
            "spot" => LightKind::Spot,
            _ => LightKind::Point,
        },
        color: linear_color(&json["color"], 1.0),
        intensity: json["intensity"].number(1.0).max(0.0),
        range: Some(json["range"].number(0.0)).filter(|&range| range > 0.0),
        cone: cone.map(|angle| angle.to_degrees().clamp(0.0, 90.0)),
    }
}
