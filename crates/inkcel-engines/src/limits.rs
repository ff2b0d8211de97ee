//! What a target cannot do of what a scene asks, key by key.

use indexmap::IndexMap;
use inkcel_scene::{
    FogMode, LightKind,
    look::{AlphaMode, Cull, LinesKind, OutlineKind},
    model::{Target as Animated, Wrap},
};
use inkcel_shading::layout::*;

use crate::{
    Target::{self, *},
    source::{DrawnMaterial, Source},
};

/// The most materials that one warning names.
const MOST_NAMED: usize = 4;
/// The most lights that a shader merges.
const MOST_LIGHTS: usize = 8;

/// Whether it applies, the key, and what happens to it.
type Limit = (bool, &'static str, &'static str);

fn of_shaders(source: &Source, material: &DrawnMaterial) -> Vec<Limit> {
    let look = material.look;
    let target = source.target;
    let lines = material.lines();
    let has = |kind: fn(&inkcel_scene::look::ResolvedLines) -> bool| lines.is_some_and(kind);
    let shared = source.lined().and_then(DrawnMaterial::lines);
    let style = &material.style;
    let is_mirrored =
        style.texture.levels > 0 && crate::shader::sampler_of(&style.texture).wrap.contains(&Wrap::Mirror);
    let parts = source.prepared.parts().iter();
    let is_on_several = || {
        parts
            .filter(|part| part.material_instance == material.draw.style as usize)
            .count()
            > 1
    };
    vec![
        (
            has(|it| it.object.as_ref().is_some_and(|it| it.show)),
            "look.lines.object",
            "is left out: a screen effect sees no ids",
        ),
        (
            has(|it| it.material.as_ref().is_some_and(|it| it.show)),
            "look.lines.material",
            "is left out: a screen effect sees no ids",
        ),
        (
            has(|it| it.intersection.show && matches!(it.kind, LinesKind::Ink | LinesKind::Pixel)),
            "look.lines.intersection",
            "is drawn as a crease, where the fold is sharp enough: a screen effect sees no ids",
        ),
        (
            lines.is_some() && lines != shared,
            "look.lines",
            "are those of the first material: there is one screen effect",
        ),
        (
            lines.is_none() && shared.is_some() && matches!(target, Godot | Unity),
            "look.lines.kind",
            match target {
                Godot => "cannot be `none` for some materials in the Compatibility renderer, which does what most ask",
                _ => "cannot be `none` for one material: the screen effect draws on all",
            },
        ),
        (
            lines.is_some() && look.alpha == AlphaMode::Blend,
            "look.lines",
            "are not drawn around blended surfaces",
        ),
        (
            look.alpha == AlphaMode::Blend
                && look.outline.is_some()
                && material.hull.is_none()
                && material.uses(FEATURE_HULL),
            "look.outline",
            "is not drawn around blended surfaces",
        ),
        (
            material.hull.is_some() && style.hull.solids_only != 0 && shared.is_none(),
            "look.outline.weld",
            "outlines only closed pieces: add `look.lines` for open ones",
        ),
        (
            look.shadow.as_ref().is_some_and(|it| !it.self_shadow),
            "look.shadow.self_shadow",
            "is on: an engine's shadows fall on all",
        ),
        (
            material.uses(FEATURE_SPHERE) && look.normals.center.is_none() && is_on_several(),
            "look.normals.center",
            "is the middle of the material's first mesh, for all its meshes",
        ),
        (
            look.alpha == AlphaMode::Blend && material.casts_shadow() && target == Godot,
            "look.shadow.cast",
            "is off for blended surfaces",
        ),
        (
            is_mirrored && target == Godot,
            "look.texture",
            "repeats: Godot cannot mirror a texture",
        ),
    ]
}

fn of_mtoon(material: &DrawnMaterial) -> Vec<Limit> {
    let look = material.look;
    let style = &material.style;
    let is_cel_rim = material.uses(FEATURE_RIM) && style.rim.kind == RIM_CEL;
    let is_added = style.matcap.multiply == 0 && style.matcap.before_shade == 0;
    let outline = look.outline.as_ref().filter(|_| material.uses(FEATURE_HULL));
    const NONE: &str = "is left out: MToon has no such stage";
    vec![
        (
            material.uses(FEATURE_CLASSIC),
            "look.shade",
            "becomes the two tones that fit it best: MToon has no more",
        ),
        (
            material.uses(FEATURE_CEL) && style.shade.count > 1,
            "look.shade",
            "keeps only its main tone: MToon has one",
        ),
        (style.shade.face_map.levels > 0, "look.shade.face_map", NONE),
        (material.uses(FEATURE_SPHERE), "look.normals.sphere", NONE),
        (material.uses(FEATURE_BOUNCE), "look.bounce", NONE),
        (material.uses(FEATURE_SPECULAR), "look.specular", NONE),
        (material.uses(FEATURE_SHEEN), "look.sheen", NONE),
        (material.uses(FEATURE_SCREEN), "look.screen", NONE),
        (is_cel_rim, "look.rim", "is left out: MToon has only the `fresnel` kind"),
        (
            material.uses(FEATURE_MATCAP) && !is_added,
            "look.matcap",
            "is left out: MToon only adds one, after shading",
        ),
        (material.uses(FEATURE_SHADOWS), "look.shadow", "is up to the viewer"),
        (
            material.lines().is_some(),
            "look.lines",
            "become an outline, which has no inner lines and opens at hard edges",
        ),
        (
            outline.is_some_and(|it| it.weld),
            "look.outline.weld",
            "is off: MToon's outline opens at hard edges",
        ),
        (
            outline.is_some_and(|it| it.kind != OutlineKind::Even),
            "look.outline.kind",
            "becomes `even`",
        ),
        (
            outline.is_some_and(|it| it.vertex_width),
            "look.outline.vertex_width",
            NONE,
        ),
        (
            look.cull == Cull::Front,
            "look.cull",
            "becomes `off`: glTF cannot leave out front faces",
        ),
        (
            material.uses(FEATURE_VERTEX_COLOR),
            "model",
            "has vertex colours, which viewers of MToon may not show",
        ),
    ]
}

fn of_scene(source: &Source) -> Vec<Limit> {
    let scene = source.prepared.scene();
    let target = source.target;
    let instances = source.prepared.instances();
    let channels = || {
        instances
            .iter()
            .flat_map(|it| &it.model.clips)
            .flat_map(|clip| &clip.channels)
    };
    let is_lost = |animated: Animated| {
        matches!(
            animated,
            Animated::Visibility(_) | Animated::Material(..) | Animated::FieldOfView(_)
        )
    };
    let mut limits = vec![(
        channels().any(|channel| is_lost(channel.target)),
        "model.clip",
        "keeps only what moves nodes and morph targets, and not what changes materials, cameras or visibility",
    )];
    limits.push((
        target != Vrm
            && instances
                .iter()
                .any(|instance| crate::gltf::forbids_changes(&instance.model).is_some()),
        "model",
        "has a licence that forbids changing it: ask its author before you pass this on",
    ));
    let has_palette = source.frame.uniforms.palette.count > 0;
    if target.is_file() {
        limits.extend([
            (
                has_palette,
                "look.palette",
                "is left out: it belongs to a picture, and not to a model",
            ),
            (
                scene.look.pixels > 0,
                "look.pixels",
                "is left out: it belongs to a picture, and not to a model",
            ),
        ]);
        return limits;
    }
    let is_unity = matches!(target, Unity | UnityUrp);
    let lamps = source.lamps();
    let fog = scene.fog.as_ref().map(|fog| fog.mode);
    let is_shaped = scene
        .ambient
        .as_ref()
        .is_some_and(|it| it.sh.is_some() || it.panorama.is_some());
    let is_set = !scene.lights.is_empty() || fog.is_some() || scene.camera != Default::default();
    limits.extend([
        (
            is_unity && is_set,
            "camera, light, fog",
            "are those of your Unity scene",
        ),
        (
            is_unity && scene.look.pixels > 0,
            "look.pixels",
            "is left out: give the camera a small render texture",
        ),
        (scene.ground.is_some() && target != Three, "ground", "is left out"),
        (
            is_shaped && !is_unity,
            "ambient",
            "becomes one light from above and one from below",
        ),
        (
            fog.is_some() && !is_unity,
            "fog",
            "thickens by the engine's own curve, as it does on all else there",
        ),
        (
            fog.is_some_and(|mode| mode != FogMode::None) && source.lined().is_some(),
            "fog",
            "does not reach the screen effect's lines",
        ),
        (scene.image.samples > 4 && !is_unity, "image.samples", "is 4"),
        (
            lamps.len() > MOST_LIGHTS && matches!(target, Three | UnityUrp),
            "light",
            "counts only 8 at a place",
        ),
        (
            lamps.len() > 1 && matches!(target, Godot | Unity),
            "light",
            "has each place take the brightest of what the lights give it alone: the engine gives one light at a time",
        ),
        (
            lamps.len() > 1 && target == Godot && source.has_shadows(),
            "light.shadow",
            "is off in the Compatibility renderer, which would add the lights up and wash out the bands",
        ),
        (
            lamps.iter().all(|lamp| lamp.kind != LightKind::Directional) && target == Three,
            "light",
            "leaves what no lamp reaches to the ambient light, and not in the shade's tone",
        ),
    ]);
    limits
}

pub fn of(source: &Source) -> Vec<String> {
    let mut found: IndexMap<(&str, &str), Vec<&str>> = IndexMap::new();
    for material in &source.materials {
        let limits = if Target::is_file(source.target) {
            of_mtoon(material)
        } else {
            of_shaders(source, material)
        };
        for (_, key, effect) in limits.into_iter().filter(|limit| limit.0) {
            found.entry((key, effect)).or_default().push(&material.name);
        }
    }
    found.extend(
        of_scene(source)
            .into_iter()
            .filter(|limit| limit.0)
            .map(|(_, key, effect)| ((key, effect), Vec::new())),
    );
    let warn = |((key, effect), names): ((&str, &str), Vec<&str>)| {
        let mut listed = Vec::from_iter(names.iter().take(MOST_NAMED).map(|name| format!("{name:?}")));
        listed.extend((names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED)));
        match names.is_empty() || names.len() == source.materials.len() {
            true => format!("{key} {effect}"),
            false => format!("{key} {effect} ({})", listed.join(", ")),
        }
    };
    found.into_iter().map(warn).collect()
}
