//! The material libraries of OBJ files.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};
use indexmap::IndexSet;
use inkcel_scene::{
    Color,
    model::{Alpha, Material, Texture, Wrap},
};

use crate::{
    context::Context,
    error::{Located, Result},
    text::{self, first_word, number},
};

/// A material for each of `names`. Only these are read from the libraries, so that no unused texture is looked for.
pub fn materials(libraries: &IndexSet<String>, names: &IndexSet<&str>, context: &mut Context) -> Result<Vec<Material>> {
    let mut found = vec![None; names.len()];
    let mut complete = true;
    let mut paths = IndexSet::new();
    for library in libraries {
        let located = locate(library, context).at(format_args!("material library \"{library}\""));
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
            context.warn(format_args!("material \"{name}\" is in no material library, so it has no colour"));
        }
        Material { name: (*name).to_owned(), ..material.unwrap_or_default() }
    };
    Ok(names.iter().zip(found).map(finish).collect())
}

/// The picture that plainly belongs to a model with no library: `cow_texture.png` beside `cow.obj` or `cow_low.obj`.
/// Plain `cow.png` is passed over, since it is as likely to be a rendering.
pub fn companion_texture(context: &mut Context) -> Result<Option<Texture>> {
    let stem = context.stem();
    let stems = [stem.as_str(), stem.rsplit_once(['_', '-']).map_or(&stem, |(start, _)| start)];
    let kinds = ["texture", "diffuse", "albedo", "basecolor"];
    let mut names = stems.iter().flat_map(|stem| kinds.map(|kind| format!("{stem}_{kind}.png")));
    match names.find(|name| context.find_picture(name, None).is_ok()) {
        Some(name) => Ok(context.texture(&name, None)?.map(Texture::from)),
        None => Ok(None),
    }
}

/// `mtllib` takes a list of names, yet exporters write one name with spaces. People also rename both files together.
fn locate(statement: &str, context: &mut Context) -> Result<Vec<PathBuf>> {
    context.find(statement.trim_matches('"'), None).map(|path| vec![path]).or_else(|error| {
        let listed: Result<_> = statement.split_whitespace().map(|name| context.find(name, None)).collect();
        listed.or_else(|_| Ok(vec![context.find(&format!("{}.mtl", context.stem()), None).map_err(|_| error)?]))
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
    for (number, line) in text::lines(&text::decode(&bytes)) {
        let (keyword, rest) = first_word(line);
        if keyword.eq_ignore_ascii_case("newmtl") {
            let index = names.get_index_of(rest).filter(|&index| found[index].is_none());
            wanted = index.is_some();
            entries.extend(index.map(|index| (index, Entry::default())));
            index.into_iter().for_each(|index| found[index] = Some(Material::default()));
        } else if let Some((_, entry)) = entries.last_mut().filter(|_| wanted) {
            let read = entry.statement(&keyword.to_ascii_lowercase(), rest, path.parent(), context);
            context.optional(read.at(format_args!("line {number} of its material library")))?;
        }
    }
    entries.into_iter().for_each(|(index, entry)| found[index] = Some(entry.into_material()));
    Ok(())
}

/// The statements of one material.
#[derive(Default)]
struct Entry {
    material: Material,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    cut_out: bool,
}

impl Entry {
    fn statement(&mut self, keyword: &str, rest: &str, folder: Option<&Path>, context: &mut Context) -> Result<()> {
        let material = &mut self.material;
        let share = || {
            Ok::<_, crate::Error>(Some(number(first_word(rest.trim_start_matches("-halo")).0)?.clamp(0.0, 1.0) as f32))
        };
        match keyword {
            "kd" => material.color = Some(color(rest)?),
            "ke" => material.emission = color(rest)?,
            "d" => self.dissolve = share()?,
            "tr" => self.transparency = share()?,
            "map_d" => self.cut_out = true,
            "map_kd" => material.texture = Map::parse(rest).load(folder, context)?,
            "map_ke" => material.emission_texture = Map::parse(rest).load(folder, context)?,
            // `bump` is a height map by the specification, but Blender and others put normal maps there.
            "norm" | "bump" | "map_bump" if keyword == "norm" || names_normal_map(rest) => {
                let map = Map::parse(rest);
                (material.normal_scale, material.normal_texture) = (map.strength, map.load(folder, context)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn into_material(self) -> Material {
        let mut material = self.material;
        // Exporters disagree on which way `d` and `Tr` run, and no one means a material to be wholly invisible.
        let opacity = self.dissolve.or(self.transparency.map(|share| 1.0 - share)).filter(|&share| share > 0.0);
        // `Kd` beside a texture is the colour of the modeller's viewport, often grey or black.
        if material.texture.is_some() {
            material.color = Some(Color::WHITE);
        }
        if material.emission_texture.is_some() {
            material.emission = Color::WHITE;
        }
        match opacity {
            Some(opacity) if opacity < 1.0 => {
                material.color = Some(material.color.unwrap_or(Color::WHITE).with_alpha(opacity));
                material.alpha = Alpha::Blend;
            }
            _ if self.cut_out => material.alpha = Alpha::Mask(0.5),
            _ => {}
        }
        material
    }
}

fn names_normal_map(statement: &str) -> bool {
    let name = statement.to_lowercase();
    ["norm", "nrm", "_nor", "_n.", "ddn"].iter().any(|hint| name.contains(hint))
}

/// One number is a grey. They are linear light, as Blender writes them.
fn color(words: &str) -> Result<Color> {
    let words = words.split_whitespace().take_while(|word| !word.starts_with('#')).take(3);
    let (r, g, b) = match *words.map(number).collect::<Result<Vec<_>>>()? {
        [grey] => (grey, grey, grey),
        [r, g, b] => (r, g, b),
        _ => return Err(error!(Damaged, "a colour needs three numbers")),
    };
    Ok(Color::from_linear([r, g, b, 1.0].map(|channel| channel.clamp(0.0, 1.0) as f32)))
}

/// A texture statement: options, then a name that may hold spaces.
struct Map<'a> {
    file: &'a str,
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
    strength: f32,
}

impl<'a> Map<'a> {
    fn parse(statement: &'a str) -> Self {
        let mut map = Self { file: statement, scale: Vec2::ONE, offset: Vec2::ZERO, wrap: Wrap::Repeat, strength: 1.0 };
        loop {
            let (option, mut rest) = first_word(map.file);
            let mut values = Vec::new();
            while let (word, after) = first_word(rest)
                && !after.is_empty()
                && values.len() < 3
                && let Ok(value) = number(word)
            {
                values.push(value.clamp(-1e9, 1e9) as f32);
                rest = after;
            }
            let pair = |default: f32| Vec2::from([0, 1].map(|at| values.get(at).copied().unwrap_or(default)));
            match option {
                "-s" => map.scale = pair(1.0),
                "-o" => map.offset = pair(0.0),
                "-bm" => map.strength = pair(1.0).x,
                "-t" | "-mm" | "-boost" | "-texres" => {}
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    let (value, after) = first_word(rest);
                    if (option, value) == ("-clamp", "on") {
                        map.wrap = Wrap::Clamp;
                    }
                    rest = after;
                }
                _ => return map,
            }
            map.file = rest;
        }
    }

    fn load(&self, folder: Option<&Path>, context: &mut Context) -> Result<Option<Texture>> {
        let Some(image) = context.texture(self.file.trim_matches('"'), folder)? else { return Ok(None) };
        let mut texture = Texture::from(image);
        texture.sampler.wrap = [self.wrap; 2];
        texture.transform =
            crate::geometry::flip_v(Affine2::from_scale_angle_translation(self.scale, 0.0, self.offset));
        Ok(Some(texture))
    }
}
