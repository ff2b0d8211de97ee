//! What brings an avatar to life. The terms are those of VRM 1.0.

use glam::{DVec3, Vec2};

use super::Image;
use crate::Color;

/// What a VRM file says of its avatar that changes no picture. An export passes it on.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// The JSON of its `meta`: who made it, and its licence.
    pub meta: String,
    /// Whether that is in the terms of VRM 0.x.
    pub is_version_0: bool,
    /// Its portrait.
    pub thumbnail: Option<Image>,
    /// Nodes, each with the word of VRM 1.0 for who sees its mesh: `firstPersonOnly`, `both` and so on.
    pub first_person: Vec<(usize, String)>,
    /// From the head to between the eyes, in the head's space.
    pub eye_offset: DVec3,
}

/// A face that a model can make.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    /// Its name.
    pub name: String,
    /// Whether it is fully on above a weight of 0.5, and otherwise off.
    pub binary: bool,
    /// What it does to the expressions of blinking, of the gaze and of the mouth.
    pub overrides: [Override; 3],
    /// The morph targets that it blends in.
    pub morphs: Vec<MorphBind>,
    /// The materials that it changes, each with its change at full weight.
    pub materials: Vec<(usize, MaterialChange)>,
}

/// What an expression does to a family of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Override {
    /// Nothing.
    #[default]
    None,
    /// Any weight of it turns them off.
    Block,
    /// They fade as it grows.
    Blend,
}

/// A morph target's part in an expression.
#[derive(Clone, Copy, Debug)]
pub struct MorphBind {
    /// The node that shows the mesh.
    pub node: usize,
    /// The morph target, among the mesh's.
    pub morph: usize,
    /// Its weight when the expression's is 1.
    pub weight: f32,
}

/// A material's part in an expression.
#[derive(Clone, Copy, Debug)]
pub enum MaterialChange {
    /// One of its colours becomes this.
    Color(ColorSlot, Color),
    /// Its textures take this scale and offset.
    Uv {
        /// The scale.
        scale: Vec2,
        /// The offset.
        offset: Vec2,
    },
}

/// One of a material's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorSlot {
    /// Its own.
    Base,
    /// That of the light it gives off.
    Emission,
    /// That of its first tone of shade.
    Shade,
    /// That of its matcap.
    Matcap,
    /// That of its rim light.
    Rim,
    /// That of its outline.
    Outline,
}

/// How a model's eyes follow a gaze.
#[derive(Clone, Copy, Debug)]
pub struct Eyes {
    /// Whether the eye bones turn, by degrees. Otherwise the `look` expressions are weighted.
    pub bones: bool,
    /// For an eye turning towards the nose.
    pub inner: EyeRange,
    /// For an eye turning away from the nose.
    pub outer: EyeRange,
    /// For looking down.
    pub down: EyeRange,
    /// For looking up.
    pub up: EyeRange,
}

/// How far the eyes go in one direction.
#[derive(Clone, Copy, Debug)]
pub struct EyeRange {
    /// The degrees of gaze at which they stop.
    pub input: f64,
    /// Their degrees, or the expression's weight, there.
    pub output: f64,
}

/// A node whose rotation follows another node.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    /// The node that follows.
    pub node: usize,
    /// The node that it follows.
    pub source: usize,
    /// How it follows.
    pub kind: ConstraintKind,
    /// How closely, from 0 to 1.
    pub weight: f64,
}

/// A way to follow a node.
#[derive(Clone, Copy, Debug)]
pub enum ConstraintKind {
    /// Turning as it turns.
    Rotation,
    /// Taking only its twist about this axis of the follower.
    Roll(DVec3),
    /// Pointing this axis at it.
    Aim(DVec3),
}

/// Bones that swing, and what they bump into.
#[derive(Clone, Debug, Default)]
pub struct Springs {
    /// The bones, in the order of their nodes.
    pub joints: Vec<SpringJoint>,
    /// The shapes that push them away.
    pub colliders: Vec<Collider>,
    /// Lists of colliders, which joints share.
    pub collider_sets: Vec<Vec<usize>>,
}

/// A bone that swings.
#[derive(Clone, Copy, Debug)]
pub struct SpringJoint {
    /// The node that turns.
    pub node: usize,
    /// The end of the bone, in the node's space.
    pub tail: DVec3,
    /// How strongly it returns to its place.
    pub stiffness: f64,
    /// The share of its speed that it loses in a step.
    pub drag: f64,
    /// The pull on it, in the model's space.
    pub gravity: DVec3,
    /// The radius of its end.
    pub radius: f64,
    /// The node whose movement it does not feel.
    pub center: Option<usize>,
    /// What it bumps into, among the collider sets.
    pub colliders: usize,
}

/// A capsule that pushes swinging bones away. A sphere has both ends at one place.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    /// The node that carries it.
    pub node: usize,
    /// The centres of its ends, in the node's space.
    pub ends: [DVec3; 2],
    /// Its radius.
    pub radius: f64,
}
