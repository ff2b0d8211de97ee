//! The materials that a Unity project gives a model, which the `.meta` file beside it names.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use glam::{Affine2, DVec2};
use inkcel_scene::{
    Color, ColorSpace, Look, Map, Model, Named, Ramp, Setting,
    look::{AlphaMode, Cull},
    model::{Alpha, Material, Texture},
};

use super::{Maps, in_space, project, read_material, yaml::Yaml};
use crate::{
    context::Context,
    error::{Located, Result},
    limits::MATERIAL_BYTES,
    text,
};

/// Gives `model` the materials that the `.meta` file beside it names, if there is one. Only those, found by their
/// GUIDs, may lie anywhere in the project: the paths in the model itself stay bound to its folder.
pub fn dress_as_its_meta_says(model: &mut Model, context: &mut Context) -> Result<()> {
    let meta = context.name().with_added_extension("meta");
    let Some((files, _)) = context.roots().filter(|(files, _)| files.kind(&meta).is_ok()) else {
        return Ok(());
    };
    let folders = project::folders_of_model(files, context.name());
    let name = meta.file_name().unwrap_or_default();
    let found = context.find(name.as_encoded_bytes(), None);
    let remapped = found
        .and_then(|path| remapped(&context.read(&path)?))
        .at(name.display());
    match context.optional(remapped)? {
        Some(remapped) if !remapped.is_empty() => context.within(folders, |context| dress(model, &remapped, context)),
        _ => Ok(()),
    }
}

/// The GUID of the material that takes the place of each of a model's own, by that one's name.
fn remapped(meta: &[u8]) -> Result<HashMap<String, String>> {
    // The rest may be very long, and is not always valid YAML.
    let text = text::decode(meta);
    let mut lines = text::text_lines(&text).map(|(_, line)| line);
    let Some(first) = lines.find(|line| line.trim() == "externalObjects:") else {
        return Ok(HashMap::default());
    };
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let list = Vec::from_iter(lines.take_while(|line| depth(line) > depth(first)));
    let list = list.join("\n");
    MATERIAL_BYTES.check(list.len())?;
    let entries = Yaml::parse(&list)?.entries.into_iter().map(|(_, entry)| entry);
    let materials = entries.filter(|entry| entry["first"]["type"].text.ends_with(":Material"));
    let named = materials.map(|entry| {
        (
            entry["first"]["name"].text.clone(),
            entry["second"]["guid"].text.clone(),
        )
    });
    Ok(named.filter(|(_, guid)| !guid.is_empty()).collect())
}

/// Gives the materials of `model` those that `remapped` names. One that cannot be read leaves the model's own.
fn dress(model: &mut Model, remapped: &HashMap<String, String>, context: &mut Context) -> Result<()> {
    let files = project::find_assets(&HashSet::from_iter(remapped.values().map(String::as_str)), context);
    for material in &mut model.materials {
        let Some(guid) = remapped.get(&material.name) else {
            continue;
        };
        let dressed = match files.get(guid) {
            Some(path) => from_file(path, &material.name, context).at(path.display()),
            None => Err(error!(
                NotFound,
                "no asset has the GUID {guid}. Name its folder with --assets DIR"
            )),
        };
        if let Some(dressed) = context.optional(dressed.at(format_args!("material {:?}", material.name)))? {
            *material = Material {
                casts_shadow: material.casts_shadow,
                ..dressed
            };
        }
    }
    Ok(())
}

fn from_file(path: &Path, name: &str, context: &mut Context) -> Result<Material> {
    let text = project::read(path, context)?;
    let (look, metal_and_roughness) = read_material(text.as_bytes(), Maps::Loaded, context)?;
    let mut look = in_space(look, ColorSpace::Linear);
    lay_textures(&mut look);
    let texture = |map: Option<Map>| match map? {
        Map::Loaded(texture) => Some(texture),
        Map::File(..) => None,
    };
    let emission = look.emission.take().unwrap_or_default();
    let normals = look.normals.take().unwrap_or_default();
    let alpha = match (look.alpha.take(), look.cutoff.take()) {
        (Some(AlphaMode::Blend), _) => Alpha::Blend,
        (Some(AlphaMode::Mask), cutoff) => Alpha::Mask(cutoff.unwrap_or(0.5) as f32),
        _ => Alpha::Opaque,
    };
    Ok(Material {
        name: name.to_owned(),
        color: Some(look.color.take().unwrap_or(Color::WHITE)),
        texture: texture(look.texture.take()),
        alpha,
        double_sided: look.cull == Some(Cull::Off),
        emission: emission.color.unwrap_or(Color::BLACK),
        emission_strength: emission.strength() as f32,
        emission_texture: texture(emission.texture),
        normal_scale: normals.strength() as f32,
        normal_texture: texture(normals.map),
        metal_and_roughness,
        authored: look.preset.take().map(|_| look),
        ..Material::default()
    })
}

/// Moves the tiling of `look` into its textures, where another look keeps it. Ramps, cubes and matcaps have none.
fn lay_textures(look: &mut Look) {
    let [scale, offset] = [look.tiling(), look.offset()].map(|pair| DVec2::from(pair).as_vec2());
    (look.tiling, look.offset) = (None, None);
    let ball = look.matcap.as_mut().and_then(|matcap| matcap.texture.take());
    let lookups: Option<(Option<Ramp>, Option<Map>)> = look.shade.as_mut().map(|it| (it.ramp.take(), it.cube.take()));
    look.visit(&mut |named| {
        if let Named::Embedded(Map::Loaded(Texture { transform, .. })) = named {
            *transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
        }
    });
    if let Some(matcap) = &mut look.matcap {
        matcap.texture = ball;
    }
    if let Some((shade, lookups)) = look.shade.as_mut().zip(lookups) {
        (shade.ramp, shade.cube) = lookups;
    }
}
