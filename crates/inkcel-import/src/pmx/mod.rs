//! PMX, the model format of MikuMikuDance. Its physics, inverse kinematics and display frames are not read.

mod bone;
mod input;
mod material;
mod morph;

use glam::Vec2;
use inkcel_scene::{
    Model,
    model::{Influence, Mesh, Node, Primitive},
};
use input::{Input, List};

use crate::{
    context::Context,
    error::Result,
    geometry,
    limits::{DECODED_BYTES, TRIANGLES},
    tree,
};

/// The number of SDEF among the kinds of skinning. The linear ones are below it.
const SPHERICAL: u8 = 3;

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Model> {
    let input = &mut Input::new(bytes)?;
    let name = input.name()?;
    let notes = input.name()?;
    let mut pool = Primitive::default();
    let are_linear = input.list("vertex", |input| vertex(input, &mut pool))?;
    context.pass_over("SDEF and QDEF skinning", are_linear.contains(&false));
    let mut corners = 0;
    let indices = input.list("index", |input| {
        corners += 1;
        TRIANGLES.check(corners / 3)?;
        Ok(input.index(List::Vertices)?.map_or(u32::MAX, |index| index as u32))
    })?;
    let textures = input.list("texture", Input::text)?;
    textures.iter().for_each(|name| context.mention(name, None));
    let surfaces = material::read(input, &textures, context)?;

    let credits = [("title", name.clone()), ("notes", notes)]
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .collect();
    let mut model = Model {
        credits,
        ..Model::default()
    };
    let skin = bone::read(input, &mut model, context)?;
    let node = tree::push(
        &mut model.nodes,
        Node {
            name: name.clone(),
            mesh: Some(0),
            skin,
            ..Node::default()
        },
    );
    (pool.morphs, model.expressions) = morph::read(input, node, pool.positions.len(), &surfaces, context)?;
    context.pass_over("physics", count_bodies(input).is_ok_and(|count| count > 0));

    let mut rest = indices.as_chunks().0;
    let mut parts = Vec::new();
    for (index, surface) in surfaces.iter().enumerate() {
        let own = rest
            .split_off(..surface.triangles)
            .ok_or_else(|| error!(Damaged, "material {index} has more triangles than are left"))?;
        // Its front faces are clockwise.
        parts.push((index, own.iter().map(|&[a, b, c]| [a, c, b]).collect()));
    }
    let mut primitives = geometry::partition(pool, parts, &context.budget)?;
    model.materials = material::finish(surfaces, &mut primitives, &model.expressions);
    model.meshes.push(Mesh { name, primitives });
    Ok(model)
}

/// The rigid bodies come after the display frames.
fn count_bodies(input: &mut Input) -> Result<usize> {
    let member = |input: &mut Input| {
        input
            .bytes
            .u8()
            .and_then(|kind| input.index(if kind == 0 { List::Bones } else { List::Morphs }))
    };
    input.list("frame", |input| {
        input.name()?;
        input.skip(1)?;
        input.list("member", member).map(drop)
    })?;
    input.bytes.size()
}

/// Adds a vertex, and says whether its skinning is linear. The share of its material's edge that it has goes in its
/// second texture coordinate.
fn vertex(input: &mut Input, pool: &mut Primitive) -> Result<bool> {
    pool.positions.push(input.position()?);
    pool.normals.push(input.direction()?);
    pool.uvs[0].push(input.any_floats()?.into());
    input.skip(16 * input.extra_uvs())?;
    let kind = input.bytes.u8()?;
    pool.influences.push(influence(input, kind)?);
    pool.uvs[1].push(Vec2::new(input.floats::<1>()?[0].max(0.0), 0.5));
    DECODED_BYTES.check(pool.positions.len() * 88)?;
    Ok(kind < SPHERICAL)
}

/// Spherical and dual-quaternion skinning are taken as linear, with the same weights.
fn influence(input: &mut Input, kind: u8) -> Result<Influence> {
    let count = match kind {
        0 => 1,
        1 | SPHERICAL => 2,
        2 | 4 => 4,
        _ => return Err(error!(Damaged, "{kind} is not a kind of skinning")),
    };
    let mut bones = [None; 4];
    for bone in &mut bones[..count] {
        *bone = input.index(List::Bones)?;
    }
    let weights = match count {
        1 => [1.0, 0.0, 0.0, 0.0],
        2 => input.floats().map(|[first]| [first, 1.0 - first, 0.0, 0.0])?,
        _ => input.floats()?,
    };
    input.skip(if kind == SPHERICAL { 36 } else { 0 })?;
    let pulls = bones
        .into_iter()
        .zip(weights)
        .filter_map(|(bone, weight)| Some((u16::try_from(bone?).unwrap_or(u16::MAX), weight)));
    Ok(Influence::new(pulls))
}
