//! What must hold of any file at all. The damage tests and the fuzz targets share it.

use inkcel_import::{Options, describe, load_model_bytes};
use inkcel_scene::{
    Model, Placement, Setting,
    model::{Motion, Primitive},
    pose::{BodyPart, ClipName, Player},
};

/// Asserts that `bytes` give a printable error, or a model that keeps the promises of [`Model`]. Says which.
pub fn survives(bytes: &[u8], name: &str) -> bool {
    let printable = |text: String| {
        assert!(
            !text.contains(|letter: char| letter.is_control() && letter != '\n'),
            "{text:?}"
        )
    };
    match load_model_bytes(bytes, name, &Options::default()) {
        Ok(loaded) => {
            check_model(&loaded.model);
            check_poses(&loaded.model);
            printable(describe(&loaded).to_string() + &loaded.warnings.concat());
            true
        }
        Err(error) => {
            assert!(error.to_string().starts_with(name));
            printable(error.to_string());
            false
        }
    }
}

pub fn check_model(model: &Model) {
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        assert!(node.transform.matrix().is_finite() && node.transform.rotation.is_normalized());
    }
    for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        assert!(primitive.material < model.materials.len());
        check_primitive(primitive);
    }
    for material in &model.materials {
        assert!(
            material
                .color
                .iter()
                .chain([&material.emission])
                .flat_map(|color| color.0)
                .all(f32::is_finite)
        );
        assert!(
            material
                .texture
                .iter()
                .all(|texture| texture.uv_set < 2 && texture.transform.is_finite())
        );
        assert_eq!(material.authored.check(), Ok(()));
    }
}

fn check_primitive(primitive: &Primitive) {
    let Primitive {
        triangles,
        positions,
        normals,
        uvs,
        tangents,
        colors,
        influences,
        morphs,
        ..
    } = primitive;
    let count = positions.len();
    let moved = morphs.iter().flat_map(|morph| &morph.vertices);
    assert!(
        triangles
            .as_flattened()
            .iter()
            .chain(moved)
            .all(|&vertex| (vertex as usize) < count)
    );
    assert!(positions.iter().all(|position| position.is_finite()));
    assert!(normals.len() == count && normals.iter().all(|normal| normal.is_normalized()));
    assert!(tangents.iter().all(|tangent| tangent.truncate().is_normalized()));
    assert!(
        influences
            .iter()
            .all(|influence| (influence.weights.iter().sum::<f32>() - 1.0).abs() < 1e-4)
    );
    let lengths = [
        uvs[0].len(),
        uvs[1].len(),
        tangents.len(),
        colors.len(),
        influences.len(),
    ];
    assert!(lengths.iter().all(|&length| length == 0 || length == count));
    for morph in morphs {
        assert!(
            morph.positions.len() == morph.vertices.len() && [0, morph.vertices.len()].contains(&morph.normals.len())
        );
    }
}

fn check_poses(model: &Model) {
    let smiling = model
        .expressions
        .iter()
        .take(4)
        .map(|expression| (expression.name.clone(), 0.7))
        .collect();
    let still = Placement {
        expressions: Some(smiling),
        ..Placement::default()
    };
    let moving = Placement {
        clip: Some(ClipName::Index(0)),
        in_place: Some(true),
        ..Placement::default()
    };
    let mut players = vec![Player::new(model, &still).unwrap()];
    if !model.clips.is_empty() {
        players.push(Player::new(model, &moving).unwrap());
        players.extend(Player::with_motion(model, &moving, &Motion { rig: model.clone() }));
    }
    for player in players {
        let pose = player.pose(model, 0.1);
        assert_eq!(
            (pose.world.len(), pose.weights.len()),
            (model.nodes.len(), model.nodes.len())
        );
        assert!(
            pose.body_points(model, BodyPart::Bust)
                .map(inkcel_scene::framing::Bounds::from_iter)
                .is_none()
                || !model.humanoid.is_empty()
        );
        (0..model.materials.len())
            .for_each(|index| assert_eq!(pose.material(model, index).name, model.materials[index].name));
    }
}
