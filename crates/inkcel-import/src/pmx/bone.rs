//! The skeleton.

use glam::{DAffine3, DVec3};
use inkcel_scene::{
    Model,
    model::{Constraint, ConstraintKind, Node, Skin, Transform},
};

use super::input::{Input, List};
use crate::{
    context::Context,
    error::{Located, Result},
    tree,
};

const TAIL_IS_BONE: u16 = 0x0001;
const INVERSE_KINEMATICS: u16 = 0x0020;
const COPIES_ROTATION: u16 = 0x0100;
const COPIES_TRANSLATION: u16 = 0x0200;
const FIXED_AXIS: u16 = 0x0400;
const LOCAL_AXES: u16 = 0x0800;
const EXTERNAL_PARENT: u16 = 0x2000;

/// The bytes of fields that are passed over.
const DEFORM_LAYER: usize = 4;
const VECTOR: usize = 12;
const PARENT_KEY: usize = 4;
const IK_ROUNDS_AND_ANGLE: usize = 8;

struct Bone {
    flags: u16,
    name: String,
    position: DVec3,
    parent: Option<usize>,
    /// The bone whose rotation it copies, and how much of it.
    copies: Option<(usize, f32)>,
}

/// Adds the bones to `model`, and gives their skin if there are any.
pub fn read(input: &mut Input, model: &mut Model, context: &mut Context) -> Result<Option<usize>> {
    let bones = input.list("bone", bone)?;
    for (flag, feature) in [
        (INVERSE_KINEMATICS, "inverse kinematics"),
        (COPIES_TRANSLATION, "inherited translation"),
    ] {
        context.pass_over(feature, bones.iter().any(|bone| bone.flags & flag != 0));
    }
    let parents: Vec<_> = bones.iter().map(|bone| bone.parent).collect();
    let mut joints = vec![0; bones.len()];
    for index in tree::parents_first(&parents).at("the bones")? {
        let Bone {
            name, position, parent, ..
        } = &bones[index];
        let translation = position - parent.map_or(DVec3::ZERO, |parent| bones[parent].position);
        let parent = parent.map(|parent| joints[parent]);
        let transform = Transform {
            translation,
            ..Transform::default()
        };
        joints[index] = tree::push(
            &mut model.nodes,
            Node {
                name: name.clone(),
                parent,
                transform,
                ..Node::default()
            },
        );
    }
    let constraints = bones.iter().zip(&joints).filter_map(|(bone, &node)| {
        let (source, weight) = bone.copies?;
        let source = *joints.get(source).filter(|&&source| source != node)?;
        Some(Constraint {
            node,
            source,
            kind: ConstraintKind::Rotation,
            weight: weight.clamp(-1.0, 1.0).into(),
        })
    });
    model.constraints = tree::sources_first(constraints.collect()).at("the bones")?;
    let inverse_binds = bones
        .iter()
        .map(|bone| DAffine3::from_translation(-bone.position))
        .collect();
    model.skins.push(Skin { joints, inverse_binds });
    Ok((!bones.is_empty()).then_some(0))
}

fn bone(input: &mut Input) -> Result<Bone> {
    let mut bone = Bone {
        name: input.name()?,
        position: input.position()?.into(),
        parent: input.index(List::Bones)?,
        flags: input
            .skip(DEFORM_LAYER)
            .and_then(|()| input.bytes.array())
            .map(u16::from_le_bytes)?,
        copies: None,
    };
    let flags = bone.flags;
    let has = |flag: u16| flags & flag != 0;
    if has(TAIL_IS_BONE) {
        input.index(List::Bones).map(drop)
    } else {
        input.skip(VECTOR)
    }?;
    if has(COPIES_ROTATION | COPIES_TRANSLATION) {
        let source = input.index(List::Bones)?;
        let [weight] = input.floats()?;
        bone.copies = source.filter(|_| has(COPIES_ROTATION)).map(|source| (source, weight));
    }
    for (flag, bytes) in [
        (FIXED_AXIS, VECTOR),
        (LOCAL_AXES, 2 * VECTOR),
        (EXTERNAL_PARENT, PARENT_KEY),
    ] {
        input.skip(if has(flag) { bytes } else { 0 })?;
    }
    if has(INVERSE_KINEMATICS) {
        input.index(List::Bones)?;
        input.skip(IK_ROUNDS_AND_ANGLE)?;
        input.list("link", |input| {
            input.index(List::Bones)?;
            let limited = input.bytes.u8()? != 0;
            input.skip(if limited { 2 * VECTOR } else { 0 })
        })?;
    }
    Ok(bone)
}
