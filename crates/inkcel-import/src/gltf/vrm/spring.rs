//! Spring bones.

use glam::DVec3;
use inkcel_scene::model::{Collider, SpringJoint};
use serde_json::Value;

use super::{Loose, Reader};
use crate::{
    error::{Result, item},
    limits::SPRING_TESTS,
};

/// The metres that VRM 0.x gives the last bone of a chain, which has no child to end at.
const LAST_BONE: f64 = 0.07;

/// A joint with the settings that both versions spell alike.
fn joint(json: &Value, stiffness: &str, gravity: DVec3, center: Option<usize>, colliders: usize) -> SpringJoint {
    SpringJoint {
        node: 0,
        tail: DVec3::ZERO,
        stiffness: json[stiffness].number(1.0),
        drag: json["dragForce"].number(0.5).clamp(0.0, 1.0),
        gravity: gravity * json["gravityPower"].number(0.0),
        radius: json["hitRadius"].number(0.0),
        center,
        colliders,
    }
}

/// A vector of VRM 0.x, which is in Unity's left-handed axes.
pub fn vector_0(json: &Value) -> DVec3 {
    DVec3::new(json["x"].number(0.0), json["y"].number(0.0), -json["z"].number(0.0))
}

impl Reader<'_> {
    pub(super) fn springs(&mut self, json: &Value) -> Result<()> {
        let mut shapes = Vec::new();
        for collider in json["colliders"].list() {
            let shape = collider["shape"].get("capsule").unwrap_or(&collider["shape"]["sphere"]);
            let offset = shape["offset"].numbers([0.0; 3]);
            let ends = [offset, shape["tail"].numbers(offset)].map(DVec3::from);
            shapes.push(self.collider(&collider["node"], ends, &shape["radius"])?);
        }
        let mut groups = Vec::new();
        for group in json["colliderGroups"].list() {
            let members = group["colliders"].list().iter().filter_map(Loose::index);
            let members: Result<Vec<_>> = members.map(|index| item(&shapes, index, "collider").copied()).collect();
            groups.push(members?.into_iter().flatten().collect());
        }
        let rest = self.model.rest_matrices();
        for spring in json["springs"].list() {
            let center = self.named_node(&spring["center"])?;
            let colliders = self.collider_set(spring, &groups)?;
            for [head, tail] in spring["joints"].list().array_windows() {
                let (Some(node), Some(end)) = (self.named_node(&head["node"])?, self.named_node(&tail["node"])?) else {
                    continue;
                };
                let settings = joint(
                    head,
                    "stiffness",
                    head["gravityDir"].numbers([0.0, -1.0, 0.0]).into(),
                    center,
                    colliders,
                );
                let tail = rest[node].inverse().transform_point3(rest[end].translation);
                self.model.springs.joints.push(SpringJoint { node, tail, ..settings });
            }
        }
        self.finish_springs()
    }

    /// Here a spring names roots, and every node below them swings.
    pub(super) fn springs_0(&mut self, json: &Value) -> Result<()> {
        let mut groups = Vec::new();
        for group in json["colliderGroups"].list() {
            let spheres = group["colliders"].list().iter();
            let spheres = spheres
                .map(|sphere| self.collider(&group["node"], [vector_0(&sphere["offset"]); 2], &sphere["radius"]));
            groups.push(spheres.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect());
        }
        let mut swinging = vec![false; self.nodes.len()];
        for spring in json["boneGroups"].list() {
            let center = self.named_node(&spring["center"])?;
            let colliders = self.collider_set(spring, &groups)?;
            let gravity = vector_0(&spring["gravityDir"]) * DVec3::new(-1.0, 1.0, -1.0);
            let settings = joint(spring, "stiffiness", gravity, center, colliders);
            let mut waiting: Vec<usize> = spring["bones"].list().iter().filter_map(Loose::index).collect();
            while let Some(index) = waiting.pop() {
                let node = self.node_at(index)?;
                if !std::mem::replace(&mut swinging[index], true) {
                    let children = &self.document.nodes[index].children;
                    let place = |node: usize| self.model.nodes[node].transform.translation;
                    let tail = children
                        .first()
                        .map_or(place(node).normalize_or_zero() * LAST_BONE, |&child| {
                            place(self.nodes[child])
                        });
                    self.model.springs.joints.push(SpringJoint { node, tail, ..settings });
                    waiting.extend(children);
                }
            }
        }
        self.finish_springs()
    }

    fn collider(&mut self, node: &Value, ends: [DVec3; 2], radius: &Value) -> Result<Option<usize>> {
        let Some(node) = self.named_node(node)? else {
            return Ok(None);
        };
        self.model.springs.colliders.push(Collider {
            node,
            ends,
            radius: radius.number(0.0),
        });
        Ok(Some(self.model.springs.colliders.len() - 1))
    }

    fn collider_set(&mut self, spring: &Value, groups: &[Vec<usize>]) -> Result<usize> {
        let mut set = Vec::new();
        for index in spring["colliderGroups"].list().iter().filter_map(Loose::index) {
            let group = item(groups, index, "collider group")?;
            self.context.budget.spend::<usize>(group.len())?;
            set.extend(group);
        }
        self.model.springs.collider_sets.push(set);
        Ok(self.model.springs.collider_sets.len() - 1)
    }

    fn finish_springs(&mut self) -> Result<()> {
        let springs = &mut self.model.springs;
        springs.joints.retain(|joint| joint.tail.try_normalize().is_some());
        springs.joints.sort_by_key(|joint| joint.node);
        springs.joints.dedup_by_key(|joint| joint.node);
        SPRING_TESTS.check(
            springs
                .joints
                .iter()
                .map(|joint| 1 + springs.collider_sets[joint.colliders].len())
                .sum(),
        )
    }
}
