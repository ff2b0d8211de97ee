//! Shaders, materials and textures for Unity's Assets folder, each with its `.meta` file.

use std::collections::BTreeSet;

use inkcel_scene::{
    Color, Fault,
    look::AlphaMode,
    model::{Filter, Wrap},
};
use inkcel_specialise::{Dialect, Language, Program};

use crate::{
    Bundle, Target, gltf,
    names::capitalised,
    shader::{self, Content, Picture, Property, Shader, Shaders, Value},
    source::Source,
    template::{fill, number, numbers, template},
};

/// A texture's v runs up the picture.
const HOST: &str = "
fn materials_are_linear() -> bool { return LIGHTS_ARE_LINEAR; }
fn texture_uv(uv: vec2f) -> vec2f { return vec2f(uv.x, 1.0 - uv.y); }";

/// The files of one export.
struct Assets<'a> {
    source: &'a Source<'a>,
    is_universal: bool,
    bundle: &'a mut Bundle,
}

/// One text for the Universal Render Pipeline, and one for the built-in one.
macro_rules! by_pipeline {
    ($assets:expr, $universal:literal, $built_in:literal) => {
        if $assets.is_universal {
            template!($universal)
        } else {
            template!($built_in)
        }
    };
}

/// A string of YAML, which may be one of JSON.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl Assets<'_> {
    /// It is the same in every export of this name, so that what refers to an asset still does after the next.
    fn guid(&self, path: &str) -> String {
        let key = format!("inkcel/{}/{}/{path}", self.source.target.name(), self.source.name);
        format!("{:032x}", twox_hash::XxHash3_128::oneshot(key.as_bytes()))
    }

    /// `importer` is all of the `.meta` file that follows the GUID.
    fn add(&mut self, path: &str, bytes: impl Into<Vec<u8>>, importer: &str) {
        self.bundle.add(path, bytes);
        self.add_meta(path, importer);
    }

    fn add_meta(&mut self, path: &str, importer: &str) {
        self.bundle.add(
            format!("{path}.meta"),
            format!("fileFormatVersion: 2\nguid: {}\n{importer}", self.guid(path)),
        );
    }

    /// The main colour, the main texture and the cut-off have the names by which Unity's own code knows them.
    fn name_of(&self, property: &str) -> String {
        match (property, self.is_universal) {
            ("base_texture", true) => "_BaseMap".into(),
            ("base_texture", false) => "_MainTex".into(),
            ("base_color", false) => "_Color".into(),
            _ => format!("_{}", capitalised(property, "")),
        }
    }

    fn declaration(
        &self,
        Property {
            name,
            about,
            value,
            range,
        }: &Property,
    ) -> String {
        let (attributes, kind) = match value {
            Value::Number(value) => ("", format!("Range({})) = {}", numbers(*range), number(*value))),
            Value::Vector(values) => (
                "",
                format!(
                    "Vector) = ({})",
                    numbers(values.iter().copied().chain([0.0; 2]).take(4))
                ),
            ),
            Value::Color(color) => ("", format!("Color) = ({})", numbers(color.0))),
            Value::Picture(picture) if picture.content == Content::Normals => {
                ("[NoScaleOffset] [Normal] ", "2D) = \"bump\" {}".into())
            }
            Value::Picture(_) => ("[NoScaleOffset] ", "2D) = \"white\" {}".into()),
        };
        let main = match name.as_str() {
            "base_color" => "[MainColor] ",
            "base_texture" => "[MainTexture] ",
            _ => "",
        };
        format!(
            "{main}{attributes}{} (\"{}\", {kind} // {about}\n",
            self.name_of(name),
            capitalised(name, " ")
        )
    }

    /// `program` as HLSL, after the declarations of `properties`.
    fn code<'p>(&self, program: &Program, properties: impl Iterator<Item = &'p Property> + Clone) -> String {
        let names = Vec::from_iter(properties.clone().map(|it| (it.name.as_str(), self.name_of(&it.name))));
        // The Universal Render Pipeline has a `Light` of its own.
        let renamed = Vec::from_iter(
            names
                .iter()
                .map(|(old, new)| (*old, new.as_str()))
                .chain([("Light", "ToonLight")]),
        );
        let [mut constants, mut textures] = [String::new(), String::new()];
        // With the widest first, every compiler lays the buffer out alike.
        let mut declared = Vec::from_iter(properties.zip(&names));
        declared.sort_by_key(|(property, _)| match &property.value {
            Value::Number(_) => 3,
            Value::Vector(values) => 4 - values.len(),
            _ => 0,
        });
        for (Property { value, .. }, (_, name)) in declared {
            match value {
                Value::Number(_) => constants += &format!("    float {name};\n"),
                Value::Vector(values) => constants += &format!("    float{} {name};\n", values.len()),
                Value::Color(_) => constants += &format!("    float4 {name};\n"),
                Value::Picture(_) => textures += &format!("Texture2D {name}; SamplerState sampler{name};\n"),
            }
        }
        let text = program.text(&Dialect {
            language: Language::Hlsl,
            renamed: &renamed,
            given: &["PI"],
            passed: None,
        });
        match names.is_empty() {
            true => text,
            false => format!("CBUFFER_START(UnityPerMaterial)\n{constants}CBUFFER_END\n{textures}\n{text}"),
        }
    }

    fn shader_name(&self, own: &str) -> String {
        format!("inkcel/{}/{own}", self.source.name)
    }

    fn add_shader(&mut self, shaders: &Shaders, shader: &Shader) {
        let drawing = shader.drawing;
        let program = &shader.programs[0];
        let properties = shaders.properties(shader.material, program);
        let head = format!(
            "// A look of \"{}\", from inkcel. Throughout, h is (N.L + 1) / 2.\n\n",
            self.source.name
        );
        self.add(
            &format!("Shaders/{}.hlsl", shader.name),
            head + &self.code(program, properties.clone()),
            INCLUDE,
        );

        let is_blended = drawing.alpha == AlphaMode::Blend;
        let blend = |is_blended: bool| {
            if is_blended {
                "Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha"
            } else {
                ""
            }
        };
        let defines = [
            (drawing.alpha == AlphaMode::Mask, "CUT_OUT"),
            (is_blended, "BLENDED"),
            (drawing.adds_lights || is_blended, "ADDS_LIGHTS"),
            (!drawing.takes_ink, "NO_INK"),
            (drawing.outline.is_some(), "HAS_OUTLINE"),
            (
                drawing.outline.is_some_and(|it| it.is_blended || is_blended),
                "BLENDS_OUTLINE",
            ),
        ];
        let defines = String::from_iter(
            defines
                .iter()
                .filter(|it| it.0)
                .map(|it| format!("#define TOON_{}\n", it.1)),
        );
        let cull = format!("Cull {:?}", drawing.cull);
        let pass = |is_there: bool, text: &str, blend: &str| match is_there {
            true => fill(text, &[("cull", &cull), ("blend", blend)]),
            false => String::new(),
        };
        let outline_blend = blend(drawing.outline.is_some_and(|it| it.is_blended || is_blended));
        let more_light = match (is_blended, drawing.adds_lights) {
            (true, _) => "Blend SrcAlpha One, Zero One",
            (_, true) => "Blend One One, Zero One",
            _ => {
                "// A place is as bright as the best light makes it, so several lights keep the bands of one.\nBlend One One\nBlendOp Max"
            }
        };
        let last_pass = by_pipeline!(self, "unity/universal/depth.pass", "unity/built_in/add.pass");
        let [kind, queue] = [
            ["Opaque", "Geometry"],
            ["TransparentCutout", "AlphaTest"],
            ["Transparent", "Transparent"],
        ][drawing.alpha as usize];
        let values = [
            ("name", &self.shader_name(&shader.name)[..]),
            (
                "properties",
                &String::from_iter(properties.map(|property| self.declaration(property))),
            ),
            ("kind", kind),
            ("queue", queue),
            ("defines", &defines),
            ("look", &shader.name),
            ("cull", &cull),
            ("blend", blend(is_blended)),
            ("depth", if drawing.writes_depth { "On" } else { "Off" }),
            (
                "outline",
                &pass(
                    drawing.outline.is_some(),
                    by_pipeline!(self, "unity/universal/outline.pass", "unity/built_in/outline.pass"),
                    outline_blend,
                ),
            ),
            (
                "shadow",
                &pass(
                    drawing.casts_shadow,
                    by_pipeline!(self, "unity/universal/shadow.pass", "unity/built_in/shadow.pass"),
                    "",
                ),
            ),
            (
                "last",
                &pass(
                    if self.is_universal {
                        !is_blended
                    } else {
                        program.has("light_from")
                    },
                    last_pass,
                    more_light,
                ),
            ),
        ];
        let text = fill(
            by_pipeline!(self, "unity/universal/toon.shader", "unity/built_in/toon.shader"),
            &values,
        );
        self.add(&format!("Shaders/{}.shader", shader.name), text, SHADER);
    }

    fn add_material<'p>(
        &mut self,
        path: &str,
        name: &str,
        shader: &str,
        queue: i32,
        properties: impl Iterator<Item = &'p Property>,
    ) {
        let [mut textures, mut floats, mut colors] = [(); 3].map(|()| String::new());
        for Property { name, value, .. } in properties {
            let name = self.name_of(name);
            let mut four = |values: [f32; 4]| {
                let [r, g, b, a] = values.map(number);
                colors += &format!("\n    - {name}: {{r: {r}, g: {g}, b: {b}, a: {a}}}");
            };
            match value {
                Value::Number(value) => floats += &format!("\n    - {name}: {}", number(*value)),
                Value::Vector(values) => four(std::array::from_fn(|place| {
                    values.get(place).copied().unwrap_or_default()
                })),
                Value::Color(Color(channels)) => four(*channels),
                Value::Picture(picture) => {
                    let asset =
                        |file: &String| format!("2800000, guid: {}, type: 3", self.guid(&format!("Textures/{file}")));
                    let asset = picture.file.as_ref().map_or("0".into(), asset);
                    textures += &format!("\n    - {name}:\n        m_Texture: {{fileID: {asset}}}");
                    textures += "\n        m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}";
                }
            }
        }
        let [textures, floats, colors] =
            [textures, floats, colors].map(|list| if list.is_empty() { " []".into() } else { list });
        let values = [
            ("name", &quoted(name)[..]),
            ("shader", &self.guid(&format!("Shaders/{shader}.shader"))),
            ("queue", &queue.to_string()),
            ("textures", &textures),
            ("floats", &floats),
            ("colors", &colors),
        ];
        self.add(path, fill(template!("unity/material.mat"), &values), MATERIAL);
    }

    fn add_ink(&mut self, (program, all): &(Program, Vec<Property>)) {
        let properties = shader::used(all, program);
        let head = format!("// The lines of \"{}\", from inkcel.\n\n", self.source.name);
        self.add(
            "Shaders/ink.hlsl",
            head + &self.code(program, properties.clone()),
            INCLUDE,
        );
        let declared = String::from_iter(properties.clone().map(|property| self.declaration(property)));
        let values = [("name", &self.shader_name("ink")[..]), ("properties", &declared)];
        self.add(
            "Shaders/ink.shader",
            fill(
                by_pipeline!(self, "unity/universal/ink.shader", "unity/built_in/ink.shader"),
                &values,
            ),
            SHADER,
        );
        self.add_material("Ink.mat", "Ink", "ink", -1, properties);
        if !self.is_universal {
            self.add_script("InkEffect.cs", template!("unity/built_in/InkEffect.cs"));
        }
    }

    /// Each export has a namespace of its own, so that several can be in one project.
    fn add_script(&mut self, path: &str, text: &str) {
        let space = format!("Look{}{}", capitalised(&self.source.name, ""), &self.guid("")[..4]);
        let menu = quoted(&format!(
            "Assets/inkcel/Weld normals for outlines ({})",
            self.source.name
        ));
        self.add(path, fill(text, &[("space", &space), ("menu", &menu)]), SCRIPT);
    }

    fn add_texture(&mut self, picture: &Picture, bytes: Vec<u8>) {
        let flag = |is_on: bool| if is_on { "1" } else { "0" };
        let [across, down] = picture.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => "0",
            Wrap::Clamp => "1",
            Wrap::Mirror => "2",
        });
        let values = [
            ("mipmaps", flag(picture.sampler.mipmaps)),
            ("is_color", flag(picture.content == Content::Colors)),
            ("is_normal_map", flag(picture.content == Content::Normals)),
            (
                "filter",
                if picture.sampler.filter == Filter::Nearest {
                    "0"
                } else {
                    "2"
                },
            ),
            ("across", across),
            ("down", down),
        ];
        let path = format!("Textures/{}", picture.file.as_deref().unwrap_or_default());
        self.add(&path, bytes, &fill(template!("unity/texture.meta"), &values));
    }
}

const SHADER: &str = "ShaderImporter:\n  externalObjects: {}\n  defaultTextures: []\n";
const INCLUDE: &str = "ShaderIncludeImporter:\n  externalObjects: {}\n";
const MATERIAL: &str = "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000\n";
const SCRIPT: &str = "MonoImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  defaultReferences: []\n";
const FOLDER: &str = "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n";
const TRANSPARENT_QUEUE: i32 = 3000;

pub fn write(source: &Source, bundle: &mut Bundle) -> Result<(), Fault> {
    let shaders = Shaders::new(source, HOST, shader::in_one_program)?;
    let mut assets = Assets {
        is_universal: source.target == Target::UnityUrp,
        source,
        bundle,
    };
    let library = assets.code(&shaders.library, [].into_iter());
    let (types, functions) = library.split_at(shader::end_of_structs(&library));
    let values = [("types", types), ("functions", functions)];
    let library = fill(
        by_pipeline!(assets, "unity/universal/library.hlsl", "unity/built_in/library.hlsl"),
        &values,
    );
    assets.add("Shaders/library.hlsl", library, INCLUDE);
    assets.add("Shaders/vertex.hlsl", template!("unity/vertex.hlsl"), INCLUDE);
    let passes = by_pipeline!(assets, "unity/universal/passes.hlsl", "unity/built_in/passes.hlsl");
    assets.add("Shaders/passes.hlsl", passes, INCLUDE);
    shaders
        .all
        .iter()
        .for_each(|shader| assets.add_shader(&shaders, shader));
    for (index, drawn) in source.materials.iter().enumerate() {
        let shader = &shaders.all[shaders.materials[index].0];
        let queue = if drawn.look.alpha == AlphaMode::Blend {
            TRANSPARENT_QUEUE + drawn.look.queue as i32
        } else {
            -1
        };
        let properties = shaders.properties(index, &shader.programs[0]);
        assets.add_material(
            &format!("Materials/{}.mat", drawn.stem),
            &drawn.stem,
            &shader.name,
            queue,
            properties,
        );
    }
    shaders.ink.iter().for_each(|ink| assets.add_ink(ink));
    assets.add_script("Editor/WeldNormals.cs", template!("unity/WeldNormals.cs"));
    let model = gltf::for_engine(
        source,
        gltf::Extras {
            welded: shaders.has_welded_outline(),
        },
    )?;
    // Which importer reads it depends on the project's packages.
    assets.add("model.glb", model.bytes, "");
    shaders
        .pictures
        .files()?
        .into_iter()
        .for_each(|(picture, bytes)| assets.add_texture(picture, bytes));
    let paths = assets
        .bundle
        .files
        .iter()
        .filter_map(|(path, _)| Some(path.split_once('/')?.0.to_owned()));
    BTreeSet::from_iter(paths)
        .iter()
        .for_each(|folder| assets.add_meta(folder, FOLDER));
    Ok(())
}
