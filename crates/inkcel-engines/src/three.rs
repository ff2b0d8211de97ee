//! ES modules for three.js, and a page that uses them.

use glam::DVec3;
use inkcel_scene::{Color, Fault, look::AlphaMode};
use inkcel_specialise::{Dialect, Language, Program};
use serde_json::{Value as Json, json};

use crate::{
    Bundle, gltf,
    set::{self, Fog, Lamp},
    shader::{self, Content, Property, Shaders, Value},
    source::Source,
    template::{fill, number, template},
};

const DIALECT: Dialect = Dialect {
    language: Language::Glsl,
    renamed: &[],
    given: &["PI"],
    passed: None,
};

/// The files that are the same in every export.
const MODULES: [(&str, &str); 8] = [
    ("inkcel.js", template!("three/inkcel.js")),
    ("materials.js", template!("three/materials.js")),
    ("stages.js", template!("three/stages.js")),
    ("weld.js", template!("three/weld.js")),
    ("ink.js", template!("three/ink.js")),
    ("page.js", template!("three/page.js")),
    ("look.d.ts", template!("three/look.d.ts")),
    ("scene.d.ts", template!("three/scene.d.ts")),
];

/// A number as short as it can be.
fn short(value: impl Into<f64>) -> Json {
    serde_json::from_str(&number(value)).unwrap_or_default()
}

fn shorts<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Json {
    values.into_iter().map(short).collect()
}

fn color(color: Color) -> Json {
    shorts(color.0)
}

/// `json` as JavaScript, with each table or list that is short on one line.
fn script(json: &Json, depth: usize) -> String {
    let (items, brackets): (Vec<String>, _) = match json {
        Json::Array(items) => (items.iter().map(|item| script(item, depth + 1)).collect(), ["[", "]"]),
        Json::Object(items) => (
            items
                .iter()
                .map(|(key, item)| format!("{key}: {}", script(item, depth + 1)))
                .collect(),
            ["{ ", " }"],
        ),
        _ => return json.to_string(),
    };
    let [open, close] = brackets;
    let line = format!("{open}{}{close}", items.join(", "));
    if line.len() + 2 * depth <= 110 && !line.contains('\n') {
        return line;
    }
    let indent = "  ".repeat(depth);
    format!(
        "{}\n{}{indent}{}",
        open.trim(),
        String::from_iter(items.iter().map(|item| format!("{indent}  {item},\n"))),
        close.trim()
    )
}

fn properties<'a>(properties: impl Iterator<Item = &'a Property>) -> Json {
    let entry = |Property { name, value, range, .. }: &Property| {
        let json = match value {
            Value::Number(value) => json!({ "number": short(*value), "range": shorts(*range) }),
            Value::Vector(values) => json!({ "vector": shorts(values.clone()) }),
            Value::Color(own) => json!({ "color": color(*own) }),
            Value::Picture(picture) => json!({
                "texture": picture.file,
                "colors": picture.content == Content::Colors,
                "wrap": picture.sampler.wrap,
                "filter": picture.sampler.filter,
                "mipmaps": picture.sampler.mipmaps,
            }),
        };
        (name.clone(), json)
    };
    properties.map(entry).collect()
}

/// A module whose value is `program`, after the declarations of `properties`.
fn module<'a>(about: &str, program: &Program, properties: impl Iterator<Item = &'a Property>) -> String {
    let uniform = |Property { name, about, value, .. }: &Property| {
        let ty = match value {
            Value::Number(_) => "float".to_owned(),
            Value::Vector(values) => format!("vec{}", values.len()),
            Value::Color(_) => "vec4".to_owned(),
            Value::Picture(_) => "sampler2D".to_owned(),
        };
        format!("uniform {ty} {name}; // {about}\n")
    };
    let uniforms = String::from_iter(properties.map(uniform));
    let text = format!("{uniforms}\n{}", program.text(&DIALECT)).replace('`', "'");
    format!("// {about}\nexport default /* glsl */ `\n{}`;\n", text.trim_start())
}

fn look(source: &Source, shaders: &Shaders, bundle: &mut Bundle) {
    let mut imports = String::new();
    let mut import = |name: &str, file: &str, text: String| {
        imports += &format!("import {name} from {};\n", json!(format!("./shaders/{file}.js")));
        bundle.add(format!("shaders/{file}.js"), text);
    };
    import(
        "library",
        "library",
        module("What all of inkcel's shaders share.", &shaders.library, [].into_iter()),
    );
    for (index, shader) in shaders.all.iter().enumerate() {
        let about = format!(
            "A look of \"{}\", from inkcel. Throughout, h is (N.L + 1) / 2.",
            source.name
        );
        let program = &shader.programs[0];
        // A module's address is a URL.
        let file = shader.name.replace(' ', "_");
        import(
            &format!("toon{index}"),
            &file,
            module(&about, program, shaders.properties(shader.material, program)),
        );
    }
    let ink = shaders.ink.as_ref().map_or(Json::Null, |(program, all)| {
        let about = format!("The lines of \"{}\", from inkcel.", source.name);
        import("inkShader", "ink", module(&about, program, shader::used(all, program)));
        properties(shader::used(all, program))
    });
    let material = |(index, drawn): (usize, &crate::source::DrawnMaterial)| {
        let number = shaders.materials[index].0;
        let shader = &shaders.all[number];
        let drawing = shader.drawing;
        let outline = drawing
            .outline
            .map(|it| json!({ "blended": it.is_blended || drawing.alpha == AlphaMode::Blend, "welded": it.is_welded }));
        json!({
            "name": drawn.name,
            "shader": number,
            "alpha": drawing.alpha,
            "cull": drawing.cull,
            "queue": drawn.look.queue as i32,
            "writesDepth": drawing.writes_depth,
            "castsShadow": drawing.casts_shadow,
            "takesShadow": drawing.takes_shadow,
            "takesInk": drawing.takes_ink,
            "vertexColors": drawn.uses(inkcel_shading::layout::FEATURE_VERTEX_COLOR | inkcel_shading::layout::FEATURE_HULL_WIDTH),
            "outline": outline,
            "properties": properties(shaders.properties(index, &shader.programs[0])),
        })
    };
    let materials = Json::from_iter(source.materials.iter().enumerate().map(material));
    let values = [
        ("name", &source.name[..]),
        ("imports", &imports),
        (
            "shaders",
            &Vec::from_iter((0..shaders.all.len()).map(|index| format!("toon{index}"))).join(", "),
        ),
        ("materials", &script(&materials, 0)),
        (
            "ink",
            &if ink.is_null() {
                "null".into()
            } else {
                format!("{{ shader: inkShader, properties: {} }}", script(&ink, 0))
            },
        ),
    ];
    bundle.add("look.js", fill(template!("three/look.js.in"), &values));
}

fn point(point: DVec3) -> Json {
    json!(point.to_array())
}

fn light(lamp: &Lamp) -> Json {
    json!({
        "kind": lamp.kind,
        "position": point(lamp.matrix.translation),
        "from": shorts(lamp.matrix.z_axis.to_array()),
        "followsCamera": lamp.follows_camera,
        "color": color(lamp.color),
        "energy": short(lamp.energy),
        "range": short(lamp.range.unwrap_or_default()),
        "angle": short(lamp.angle),
        "softness": short(lamp.softness),
        "shadow": lamp.shadow,
    })
}

fn scene(source: &Source, playing: Option<String>) -> Json {
    let camera = source.camera();
    let resolution = source.prepared.resolution();
    let scene = source.prepared.scene();
    let [above, below] = source.ambient();
    let energy = above.max(below).max_element().max(1.0);
    let [above, below] = [above, below].map(|light| color(set::split(light / energy).0));
    let fog = source.fog().map(|(own, fog)| match fog {
        Fog::Linear(start, end) => json!({ "color": color(own), "start": short(start), "end": short(end) }),
        Fog::Exp(density) => {
            json!({ "color": color(own), "density": short((f64::from(density) / camera.distance).sqrt()) })
        }
        Fog::Exp2(density) => json!({ "color": color(own), "density": short(density) }),
    });
    let ground = scene.ground.as_ref().zip(source.prepared.ground_height());
    json!({
        "size": resolution.output.to_array(),
        "enlarge": resolution.enlarge,
        "antialias": resolution.samples > 1,
        "background": color(scene.image.background),
        "center": point(source.bounds().center()),
        "radius": short(source.bounds().radius()),
        "camera": {
            "position": point(camera.matrix.translation),
            "target": point(camera.target),
            "up": shorts(camera.matrix.y_axis.to_array()),
            "fov": camera.fov,
            "height": camera.orthographic,
            "near": short(camera.near),
            "far": short(camera.far),
        },
        "lights": Json::from_iter(source.lamps().iter().map(light)),
        "ambient": { "above": above, "below": below, "energy": short(energy) },
        "fog": fog,
        "ground": ground.map(|(ground, height)| json!({ "color": color(ground.color), "height": height })),
        "clip": playing,
    })
}

pub fn write(source: &Source, bundle: &mut Bundle) -> Result<(), Fault> {
    let shaders = Shaders::new(source, shader::LINEAR_HOST, shader::in_one_program)?;
    let model = gltf::for_engine(
        source,
        gltf::Extras {
            welded: shaders.has_welded_outline(),
        },
    )?;
    MODULES.into_iter().for_each(|(path, text)| bundle.add(path, text));
    bundle.add(
        "index.html",
        fill(template!("three/index.html"), &[("name", &source.name)]),
    );
    bundle.add("package.json", template!("three/package.json.in"));
    let scene = script(&scene(source, model.playing), 0);
    bundle.add(
        "scene.js",
        format!("// The camera, the lights and the background of the page.\nexport default {scene};\n"),
    );
    bundle.add("model.glb", model.bytes);
    look(source, &shaders, bundle);
    for (picture, bytes) in shaders.pictures.files()? {
        bundle.add(
            format!("textures/{}", picture.file.as_deref().unwrap_or_default()),
            bytes,
        );
    }
    Ok(())
}
