//! Makes what an importer read into what [`Model`] promises, whatever the format.

use inkcel_scene::{
    Color, Model,
    model::{Clip, Mesh, Motion, Primitive},
};
use rayon::prelude::*;

use crate::{
    error::{Located, Result},
    geometry, helpers, humanoid,
    limits::{Budget, DEFORMED_VERTICES, DRAWN_PRIMITIVES, DRAWN_TRIANGLES, MATERIALS, NODES, TRIANGLES},
};

/// The greatest size of a coordinate. Its square still fits single precision.
const REACH: f32 = 1e18;

pub fn model(mut model: Model, budget: &Budget) -> Result<Model> {
    for mesh in &mut model.meshes {
        mesh.primitives.retain(|primitive| !primitive.triangles.is_empty());
    }
    helpers::remove(&mut model);
    check_skeleton(&model)?;
    check_counts(&model)?;
    check_skins(&model)?;
    humanoid::recognise(&mut model);
    for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        let material = &mut model.materials[primitive.material];
        if !primitive.colors.is_empty() || material.texture.is_some() {
            material.color.get_or_insert(Color::WHITE);
        }
    }
    let Model { meshes, materials, .. } = &mut model;
    meshes.par_iter_mut().try_for_each(|Mesh { name, primitives }| {
        primitives.par_iter_mut().try_for_each(|primitive| {
            check_numbers(primitive).at(format_args!("mesh {name:?}"))?;
            zero_broken_uvs(primitive);
            geometry::ensure_normals(primitive, budget)?;
            match &materials[primitive.material].normal_texture {
                Some(map) => geometry::ensure_tangents(primitive, map.uv_set, budget),
                None if primitive.tangents.is_empty() => Ok(()),
                None => geometry::ensure_tangents(primitive, 0, budget),
            }
        })
    })?;
    Ok(model)
}

pub fn motion(mut rig: Model) -> Result<Motion> {
    if rig.clips.is_empty() {
        return Err(error!(
            Empty,
            "it has no animation. A motion is a VRMA file, or a glTF or FBX file with a clip"
        ));
    }
    check_skeleton(&rig)?;
    humanoid::recognise(&mut rig);
    Ok(Motion { rig })
}

fn check_skeleton(model: &Model) -> Result<()> {
    NODES.check(model.nodes.len())?;
    let usable = |number: &f64| number.abs() <= f64::from(REACH);
    for (node, matrix) in model.nodes.iter().zip(model.rest_matrices()) {
        ensure!(
            matrix.to_cols_array().iter().all(usable),
            "node {:?} is at no finite place",
            node.name
        );
        ensure!(
            node.weights.iter().all(|weight| weight.abs() <= REACH),
            "node {:?} has a morph weight that is not finite",
            node.name
        );
    }
    for bind in model.skins.iter().flat_map(|skin| &skin.inverse_binds) {
        ensure!(
            bind.to_cols_array().iter().all(usable),
            "a skin has a bind matrix that is not finite"
        );
    }
    for clip in &model.clips {
        for curve in clip.channels.iter().map(|channel| &channel.curve) {
            ensure!(
                curve.times.iter().chain(&curve.values).all(usable),
                "clip {:?} has a key that is not finite",
                clip.name
            );
            ensure!(
                curve.times.is_sorted(),
                "clip {:?} has keys that go back in time",
                clip.name
            );
        }
    }
    Ok(())
}

fn check_counts(model: &Model) -> Result<()> {
    let total = |count: fn(&Primitive) -> usize| -> Vec<usize> {
        model
            .meshes
            .iter()
            .map(|mesh| mesh.primitives.iter().map(count).sum())
            .collect()
    };
    let triangles = total(|primitive| primitive.triangles.len());
    let vertices = total(|primitive| primitive.positions.len());
    let morphs = total(|primitive| primitive.morphs.iter().map(|morph| morph.vertices.len() + 1).sum());
    MATERIALS.check(model.materials.len())?;
    TRIANGLES.check(triangles.iter().sum())?;
    let mut drawn = 0;
    let mut pieces = 0;
    let mut deformed = 0;
    for (node, mesh) in model.nodes.iter().filter_map(|node| Some((node, node.mesh?))) {
        let count = model.meshes[mesh].primitives.len();
        drawn += triangles[mesh];
        pieces += count;
        if node.skin.is_some() || morphs[mesh] > 0 {
            deformed +=
                vertices[mesh] + morphs[mesh] + node.skin.map_or(0, |skin| model.skins[skin].joints.len() * count);
        }
        DRAWN_PRIMITIVES.check(pieces)?;
        DEFORMED_VERTICES.check(deformed)?;
    }
    if drawn == 0 {
        let advice = if !model.clips.iter().any(moves) {
            "Export it with a mesh"
        } else {
            "Play its animation on a model with --motion"
        };
        return Err(error!(Empty, "it has nothing to draw. {advice}"));
    }
    DRAWN_TRIANGLES.check(drawn)
}

fn moves(clip: &Clip) -> bool {
    clip.channels.iter().any(|channel| !channel.curve.is_constant())
}

fn check_skins(model: &Model) -> Result<()> {
    for node in &model.nodes {
        let (Some(mesh), Some(skin)) = (node.mesh, node.skin) else {
            continue;
        };
        let influences = model.meshes[mesh]
            .primitives
            .iter()
            .flat_map(|primitive| &primitive.influences);
        let count = model.skins[skin].joints.len();
        if let Some(last) = influences.flat_map(|influence| influence.joints).max() {
            ensure!(
                usize::from(last) < count,
                "node {:?} uses joint {last} of a skin that has {count}",
                node.name
            );
        }
    }
    Ok(())
}

fn check_numbers(primitive: &Primitive) -> Result<()> {
    let check = |what: &str, numbers: &[f32]| {
        // No early exit, so that the loop is vectorised.
        ensure!(
            numbers.iter().fold(true, |fine, number| fine & (number.abs() <= REACH)),
            "{what} is not a finite number"
        );
        Ok(())
    };
    check("a position", bytemuck::cast_slice(&primitive.positions))?;
    primitive.morphs.iter().try_for_each(|morph| {
        check("a morph target's position", bytemuck::cast_slice(&morph.positions))?;
        check("a morph target's coordinate", bytemuck::cast_slice(&morph.uvs))?;
        check("a morph target's normal", bytemuck::cast_slice(&morph.normals))
    })
}

/// Exporters write NaN for the coordinates of faces that were never unwrapped.
fn zero_broken_uvs(primitive: &mut Primitive) {
    for number in primitive
        .uvs
        .iter_mut()
        .flat_map(|uvs| bytemuck::cast_slice_mut::<_, f32>(uvs))
    {
        *number = if number.abs() <= REACH { *number } else { 0.0 };
    }
}
