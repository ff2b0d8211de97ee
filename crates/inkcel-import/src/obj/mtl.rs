//! The material libraries of OBJ files.

use std::path::{Path, PathBuf};

use glam::DVec3;
use indexmap::IndexSet;
use inkcel_scene::{
    Color,
    model::{Alpha, Material, Texture},
};

use super::map::Map;
use crate::{
    context::Context,
    error::{Located, Result},
    glass,
    picture::Opacity,
    text::{self, first_word, number},
};

/// The illumination models in which `Tf` is the light that passes through.
const GLASS_MODELS: [f64; 4] = [4.0, 6.0, 7.0, 9.0];

/// A material for each of `names`. Only these are read from the libraries, so that no unused texture is missed.
pub fn materials(
    libraries: &IndexSet<Vec<u8>>,
    names: &IndexSet<&str>,
    context: &mut Context,
) -> Result<Vec<Material>> {
    let mut found = vec![None; names.len()];
    let mut complete = true;
    let mut paths = IndexSet::new();
    for library in libraries {
        let located = locate(library, context).at(format_args!("material library \"{}\"", text::shown(library)));
        let located = context.optional(located)?;
        complete &= located.is_some();
        paths.extend(located.into_iter().flatten());
    }
    for path in paths {
        let name = path.file_name().unwrap_or_default().display();
        let read = read_library(&path, names, &mut found, context).at(format_args!("material library \"{name}\""));
        complete &= context.optional(read)?.is_some();
    }
    let finish = |(name, material): (&&str, Option<Material>)| {
        if material.is_none() && complete && !libraries.is_empty() && !name.is_empty() {
            context.warn(format_args!(
                "material \"{name}\" is in no material library, so it has no colour"
            ));
        }
        Material {
            name: (*name).to_owned(),
            ..material.unwrap_or_default()
        }
    };
    Ok(names.iter().zip(found).map(finish).collect())
}

/// The picture that plainly belongs to a model with no library: `cow_texture.png` beside `cow.obj` or `cow_low.obj`.
/// Plain `cow.png` is passed over, since it is as likely to be a rendering.
pub fn companion_name(context: &mut Context) -> Option<String> {
    let stem = context.stem();
    let stems = [
        stem.as_str(),
        stem.rsplit_once(['_', '-']).map_or(&stem, |(start, _)| start),
    ];
    let kinds = ["texture", "diffuse", "albedo", "basecolor"];
    let mut names = stems
        .iter()
        .flat_map(|stem| kinds.map(|kind| format!("{stem}_{kind}.png")));
    names.find(|name| context.find_picture(name, None).is_ok())
}

/// `mtllib` takes a list of names, yet exporters write one name with spaces. People also rename both files together.
fn locate(statement: &[u8], context: &mut Context) -> Result<Vec<PathBuf>> {
    context
        .find(text::unquoted(statement), None)
        .map(|path| vec![path])
        .or_else(|error| {
            let listed: Result<_> = text::words(statement).map(|name| context.find(name, None)).collect();
            listed.or_else(|_| {
                Ok(vec![
                    context
                        .find(format!("{}.mtl", context.stem()), None)
                        .map_err(|_| error)?,
                ])
            })
        })
}

fn read_library(
    path: &Path,
    names: &IndexSet<&str>,
    found: &mut [Option<Material>],
    context: &mut Context,
) -> Result<()> {
    let bytes = context.read(path)?;
    crate::format::reject_pointer(&bytes)?;
    let mut entries: Vec<(usize, Entry)> = Vec::new();
    let mut wanted = false;
    for (number, line) in text::lines(&text::bytes_of(&bytes)) {
        let (keyword, rest) = first_word(line);
        let keyword = keyword.to_ascii_lowercase();
        if Map::is_keyword(&keyword) {
            context.mention(Map::parse(rest).file, path.parent());
        }
        if keyword == b"newmtl" {
            let index = names
                .get_index_of(text::shown(rest).as_str())
                .filter(|&index| found[index].is_none());
            wanted = index.is_some();
            entries.extend(index.map(|index| (index, Entry::default())));
            index
                .into_iter()
                .for_each(|index| found[index] = Some(Material::default()));
        } else if let Some((_, entry)) = entries.last_mut().filter(|_| wanted) {
            let read = entry.statement(&keyword, rest, path.parent(), context);
            context.optional(read.at(format_args!("line {number} of its material library")))?;
        }
    }
    for (index, entry) in entries {
        found[index] = Some(entry.into_material(context));
    }
    Ok(())
}

/// The statements of one material.
#[derive(Default)]
struct Entry {
    material: Material,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    transmission: Option<f32>,
    is_glass: bool,
    opacity_map: Option<(Texture, Opacity)>,
    roughness: Option<f32>,
}

impl Entry {
    fn statement(&mut self, keyword: &[u8], rest: &[u8], folder: Option<&Path>, context: &mut Context) -> Result<()> {
        let material = &mut self.material;
        let value = || number(first_word(rest.strip_prefix(b"-halo").unwrap_or(rest)).0);
        let share = || value().map(|share| share.clamp(0.0, 1.0) as f32);
        let map = Map::parse(rest);
        match keyword {
            b"kd" => material.color = Some(color(rest)?),
            b"ke" => material.emission = color(rest)?,
            b"d" => self.dissolve = Some(share()?),
            b"tr" => self.transparency = Some(share()?),
            b"tf" => self.transmission = light(rest).ok().map(|light| light.element_sum() as f32 / 3.0),
            b"illum" => self.is_glass = value().is_ok_and(|model| GLASS_MODELS.contains(&model)),
            b"pm" => material.metal_and_roughness[0] = share()?,
            b"pr" => self.roughness = Some(share()?),
            // Blender writes the exponent as 1000 (1 - roughness)^2.
            b"ns" => material.metal_and_roughness[1] = 1.0 - (value()? / 1000.0).clamp(0.0, 1.0).sqrt() as f32,
            b"map_kd" => material.texture = map.load(folder, context)?,
            b"map_ke" => material.emission_texture = map.load(folder, context)?,
            b"map_d" | b"map_opacity" | b"map_tr" => {
                let sense = if keyword == b"map_tr" {
                    Opacity::TRANSPARENCY
                } else {
                    Opacity::MASK
                };
                let texture = map.load(folder, context)?;
                self.opacity_map = texture
                    .map(|texture| {
                        (
                            texture,
                            Opacity {
                                channel: map.channel,
                                ..sense
                            },
                        )
                    })
                    .or(self.opacity_map.take());
            }
            b"norm" | b"map_kn" | b"bump" | b"map_bump" => {
                material.normal_scale = map.strength;
                let texture = map.load(folder, context)?;
                let is_bump = keyword.ends_with(b"bump");
                material.normal_texture = texture.map(|it| if is_bump { context.derived.bump(it) } else { it });
            }
            // Exporters repeat the colour texture as the ambient one, and ambient light shows that already.
            b"map_ka" => {}
            b"disp" | b"map_disp" => context.pass_over("displacement maps", true),
            b"decal" => context.pass_over("decal maps", true),
            _ => context.pass_over("maps of gloss and reflection", Map::is_keyword(keyword)),
        }
        Ok(())
    }

    fn into_material(self, context: &mut Context) -> Material {
        let mut material = self.material;
        // `Kd` beside a texture is the colour of the modeller's viewport, often grey or black.
        if material.texture.is_some() {
            material.color = Some(Color::WHITE);
        }
        if material.emission_texture.is_some() {
            material.emission = Color::WHITE;
        }
        material.metal_and_roughness[1] = self.roughness.unwrap_or(material.metal_and_roughness[1]);
        if let Some((map, opacity)) = self.opacity_map {
            material.alpha = context.derived.alpha_for(&material, &map.image, opacity);
            context.derived.apply_opacity(&mut material, map, opacity);
        }
        // Exporters disagree on which way `d` and `Tr` run, and no one means a material to be wholly invisible.
        let stated = self
            .dissolve
            .or(self.transparency.map(|share| 1.0 - share))
            .filter(|&share| share > 0.0);
        // Maya says opacity with `Tf` alone, in the reverse of its specification: it gives every solid `Tf 1 1 1`.
        let filtered = self
            .transmission
            .filter(|_| self.is_glass)
            .map(|share| share.max(glass::CLEAREST));
        if let Some(opacity) = stated.or(filtered).filter(|&opacity| opacity < 1.0) {
            material.color = Some(material.color.unwrap_or(Color::WHITE).with_alpha(opacity));
            material.alpha = Alpha::Blend;
        }
        material
    }
}

/// One number is a grey.
fn light(words: &[u8]) -> Result<DVec3> {
    let words = text::words(words).take_while(|word| !word.starts_with(b"#")).take(3);
    match *words.map(number).collect::<Result<Vec<_>>>()? {
        [grey] => Ok(DVec3::splat(grey).saturate()),
        [r, g, b] => Ok(DVec3::new(r, g, b).saturate()),
        _ => Err(error!(Damaged, "a colour needs three numbers")),
    }
}

/// Colours are linear light, as Blender writes them.
fn color(words: &[u8]) -> Result<Color> {
    Ok(Color::from_linear(light(words)?.as_vec3().extend(1.0).into()))
}
