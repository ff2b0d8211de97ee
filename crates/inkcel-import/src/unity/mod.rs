//! Unity's material files, as looks.

mod dress;
mod lit;
mod project;
mod shader;
mod toon;
mod yaml;

use std::path::{Path, PathBuf};

pub use dress::dress_as_its_meta_says;
use foldhash::HashSet;
use inkcel_scene::{Color, ColorSpace, Look, Map, color, look::ShadeKind, model::Texture};
pub use project::folders as project_folders;
use shader::Shader;
use yaml::Yaml;

use crate::{
    context::Context,
    error::{Located, Result},
    format::reject_impostor,
    limits::MATERIAL_BYTES,
    mtoon::Properties,
    picture::EncodedImage,
    text,
};

const MATERIAL_CLASS: u32 = 21;
/// The most variants of variants.
const MAX_ANCESTORS: usize = 32;
/// The GUID that all of Unity's own shaders share.
const BUILT_IN: &str = "0000000000000000f000000000000000";
/// The ramp and the cubemap of the Standard Assets, for which the presets have stand-ins.
const STOCK: [&str; 2] = ["4a056241e2722dc46a7262a8e7073fd9", "b995d4bd9d11078d11005b9844295342"];

/// A Unity material as a look, and how its reading went.
#[derive(Clone, Debug)]
pub struct UnityMaterial {
    /// A preset and changes to it. Its pictures are all files, so it can be written as TOML.
    pub look: Look,
    /// What was left out, and why. Each names the file, and is safe to print.
    pub warnings: Vec<String>,
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
}

impl UnityMaterial {
    /// Its look for some of the materials of a picture, whose colour space is `space` whatever the look's own.
    pub fn look_within(&self, space: ColorSpace) -> Look {
        in_space(self.look.clone(), space)
    }
}

/// Toon/Basic and Toon/Lit double stored values so that mid-grey changes nothing, which in linear light takes more.
fn in_space(mut look: Look, space: ColorSpace) -> Look {
    let own = look.color_space.take();
    let doubles = look
        .shade
        .as_ref()
        .is_some_and(|shade| shade.kind() == ShadeKind::Cube || shade.gain() == 2.0);
    if doubles && own == Some(ColorSpace::Gamma) && space == ColorSpace::Linear {
        let more = 0.5 / color::decode(0.5);
        let light = look.color().rgb(ColorSpace::Linear) * more;
        look.color = Some(Color::from_linear(light.min(glam::Vec3::ONE).extend(1.0).into()));
    }
    look
}

/// How a material's pictures are kept.
#[derive(Clone, Copy)]
enum Maps {
    /// By their paths, so that the look can be written as TOML.
    Named,
    /// Read, as a model's own are.
    Loaded,
}

fn parse(bytes: &[u8]) -> Result<Yaml> {
    reject_impostor(bytes)?;
    MATERIAL_BYTES.check(bytes.len())?;
    let file = text::decode(bytes);
    if file.contains('\0') {
        return Err(error!(
            Unsupported,
            "it is a binary Unity file. Set Project Settings > Editor > Asset Serialization to \"Force Text\", and \
             save it again"
        ));
    }
    let object = Yaml::object(&file, MATERIAL_CLASS)?;
    let missing = || {
        error!(
            Unsupported,
            "it holds no Unity material. Name a `.mat` file from a Unity project"
        )
    };
    Ok(object.ok_or_else(missing)?.take("Material"))
}

/// A variant saves only what it changes, and takes the rest from its parent.
fn saved_properties(material: &mut Yaml, context: &mut Context) -> Result<Yaml> {
    let mut saved = material.take("m_SavedProperties");
    let mut guid = material["m_Parent"]["guid"].text.clone();
    for _ in 0..MAX_ANCESTORS {
        if guid.is_empty() {
            return Ok(saved);
        }
        let path = project::find_assets(&HashSet::from_iter([guid.as_str()]), context)
            .remove(&guid)
            .ok_or_else(|| {
                error!(
                    NotFound,
                    "it is a variant, and no material has its parent's GUID {guid}. Name its folder with --assets DIR"
                )
            })?;
        let text = project::read(&path, context);
        let mut parent = text
            .and_then(|text| parse(text.as_bytes()))
            .at(format_args!("its parent {}", path.display()))?;
        saved.inherit(parent.take("m_SavedProperties"));
        guid = parent["m_Parent"]["guid"].text.clone();
    }
    Err(error!(
        Damaged,
        "it is a variant with more than {MAX_ANCESTORS} ancestors, or is its own"
    ))
}

pub fn read(bytes: &[u8], context: &mut Context) -> Result<Look> {
    Ok(read_material(bytes, Maps::Named, context)?.0)
}

/// The keywords that are on, in either layout, and each pass that is off after `off:`.
fn words(material: &Yaml) -> impl Iterator<Item = String> {
    let listed = |key: &str| material[key].entries.iter().map(|(_, word)| word.text.clone());
    let keywords = material["m_ShaderKeywords"].text.split_whitespace().map(str::to_owned);
    keywords
        .chain(listed("m_ValidKeywords"))
        .chain(listed("disabledShaderPasses").map(|pass| format!("off:{pass}")))
}

/// The look, with how metallic and how rough the surface is.
fn read_material(bytes: &[u8], maps: Maps, context: &mut Context) -> Result<(Look, [f32; 2])> {
    let mut material = parse(bytes)?;
    let saved = &saved_properties(&mut material, context)?;
    let (shader, name) = identify(&material["m_Shader"], saved, context)?;

    let channels = |color: &Yaml| ["r", "g", "b", "a"].map(|channel| color[channel].number().unwrap_or(1.0) as f32);
    let numbers = saved["m_Floats"].properties().chain(saved["m_Ints"].properties());
    let mut properties = Properties {
        floats: numbers
            .filter_map(|(name, value)| Some((name.to_owned(), value.number()?)))
            .collect(),
        colors: saved["m_Colors"]
            .properties()
            .map(|(name, color)| (name.to_owned(), channels(color)))
            .collect(),
        words: words(&material).chain(name).collect(),
        ..Properties::default()
    };
    find_maps(shader, &saved["m_TexEnvs"], maps, &mut properties, context)?;
    let finish = shader.metal_and_roughness(&properties);
    let mut look = shader.look(properties);
    look.color_space = project::color_space(context).or(look.color_space);
    if let Some((_, main)) = saved["m_TexEnvs"]
        .properties()
        .find(|(name, _)| Some(*name) == shader.main_map())
    {
        let pair = |key: &str, default: f64| ["x", "y"].map(|axis| main[key][axis].number().unwrap_or(default));
        let tiling = pair("m_Scale", 1.0);
        let [x, y] = pair("m_Offset", 0.0);
        // Unity's v runs up the picture.
        look.offset = Some([x, 1.0 - tiling[1] - y]).filter(|offset| *offset != [0.0; 2]);
        look.tiling = Some(tiling).filter(|tiling| *tiling != [1.0; 2]);
    }
    Ok((look, finish))
}

/// Knows a shader by its GUID, else by the name in its source, else by its properties. Its name comes too, if known.
fn identify(reference: &Yaml, saved: &Yaml, context: &mut Context) -> Result<(Shader, Option<String>)> {
    let guid = reference["guid"].text.as_str();
    if let Some((shader, name)) = Shader::known(guid) {
        return Ok((shader, Some(name.to_owned())));
    }
    let name = if guid == BUILT_IN {
        match reference["fileID"].text.as_str() {
            "45" | "46" => return Ok((Shader::Standard, None)),
            id => format!("built into Unity with fileID {id}"),
        }
    } else {
        let path = project::find_assets(&HashSet::from_iter([guid]), context).remove(guid);
        let source = path.as_ref().and_then(|path| project::read(path, context).ok());
        let name = source
            .as_deref()
            .and_then(declared_name)
            .or(path.as_ref().and_then(|path| path.file_name()?.to_str()));
        // The source, where it is at hand, tells the shader's properties from those that linger.
        let declared = |name: &str| {
            source.as_ref().is_none_or(|source| {
                source
                    .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .any(|word| word == name)
            })
        };
        let has = |name: &str| {
            saved
                .entries
                .iter()
                .flat_map(|(_, group)| group.properties())
                .any(|(own, _)| own == name)
                && declared(name)
        };
        let known = name.and_then(Shader::known).map(|(shader, _)| shader);
        if let Some(shader) = known.or_else(|| Shader::marked_by(has)) {
            return Ok((shader, name.map(str::to_owned)));
        }
        name.map_or(format!("with GUID {guid}"), |name| format!("\"{name}\""))
    };
    Err(error!(
        Unsupported,
        "its shader, {name}, is not one that inkcel knows. Those are Standard, URP's Lit, Unity Toon Shader, lilToon, \
         MToon, Toon/Basic, Toon/Lit and the classic tutorials' shaders. Start from a built-in look instead: see `inkcel looks`"
    ))
}

fn declared_name(source: &str) -> Option<&str> {
    text::text_lines(source).find_map(|(_, line)| line.trim_start().strip_prefix("Shader")?.split('"').nth(1))
}

fn find_maps(
    shader: Shader,
    textures: &Yaml,
    maps: Maps,
    properties: &mut Properties,
    context: &mut Context,
) -> Result<()> {
    let guids = textures
        .properties()
        .map(|(name, entry)| (name, entry["m_Texture"]["guid"].text.as_str()));
    let guids: Vec<_> = guids.filter(|(_, guid)| !guid.is_empty()).collect();
    let assets = project::find_assets(&guids.iter().map(|&(_, guid)| guid).collect(), context);
    for path in assets.values() {
        context.mention(path.as_os_str().as_encoded_bytes(), None);
    }
    for (name, guid) in guids
        .into_iter()
        .filter(|(name, _)| shader.maps().contains(name))
        .take(shader.maps().len())
    {
        properties.filled.insert(name.to_owned());
        let map = match assets.get(guid) {
            Some(path) => map(path, maps, context).at(path.display()),
            None => Err(error!(
                NotFound,
                "no asset has the GUID {guid}. Name its folder with --assets DIR"
            )),
        };
        if map.is_ok() || !STOCK.contains(&guid) {
            properties.maps.extend(
                context
                    .optional(map.at(format_args!("texture {name}")))?
                    .map(|map| (name.to_owned(), map)),
            );
        }
    }
    Ok(())
}

fn map(path: &Path, maps: Maps, context: &mut Context) -> Result<Map> {
    let real = context.find(path.as_os_str().as_encoded_bytes(), None)?;
    let sampler = project::sampler(path, context)?;
    match maps {
        Maps::Named => EncodedImage::new(context.read(&real)?).map(|_| Map::File(real, sampler)),
        Maps::Loaded => {
            let image = context.image_at(real, &path.file_name().unwrap_or_default().to_string_lossy())?;
            Ok(Map::Loaded(Texture {
                sampler,
                ..image.into()
            }))
        }
    }
}
