//! What a file uses and inkcel does not read.

use crate::context::Context;

pub fn note(scene: &ufbx::Scene, context: &mut Context) {
    let is_smoothed = |mesh: &ufbx::Mesh| {
        mesh.subdivision_display_mode != ufbx::SubdivisionDisplayMode::Disabled && mesh.subdivision_preview_levels > 0
    };
    let is_linear = |skin: &ufbx::SkinDeformer| {
        matches!(
            skin.skinning_method,
            ufbx::SkinningMethod::Linear | ufbx::SkinningMethod::Rigid
        )
    };
    let is_displaced = |material: &ufbx::Material| {
        [&material.pbr.displacement_map, &material.fbx.vector_displacement]
            .iter()
            .any(|map| map.texture.is_some())
    };
    let has_texture = |kind| scene.textures.iter().any(|texture| texture.type_ == kind);
    let features = [
        ("NURBS surfaces", !scene.nurbs_surfaces.is_empty()),
        ("subdivision", scene.meshes.iter().any(|mesh| is_smoothed(mesh))),
        ("vertex caches", !scene.cache_deformers.is_empty()),
        (
            "in-between shapes",
            scene.blend_channels.iter().any(|channel| channel.keyframes.len() > 1),
        ),
        (
            "dual-quaternion skinning",
            !scene.skin_deformers.iter().all(|skin| is_linear(skin)),
        ),
        (
            "constraints",
            scene.constraints.iter().any(|constraint| constraint.active),
        ),
        (
            "the upper layers of textures",
            scene.textures.iter().any(|texture| texture.layers.len() > 1),
        ),
        ("procedural textures", has_texture(ufbx::TextureType::Procedural)),
        (
            "displacement maps",
            scene.materials.iter().any(|material| is_displaced(material)),
        ),
    ];
    for (feature, is_used) in features {
        context.pass_over(feature, is_used);
    }
}
