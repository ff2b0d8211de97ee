//! A Godot 4 project. Its paths are all relative, so its folder can be dropped into any other.

use std::fmt::Write;

use glam::DAffine3;
use inkcel_scene::{
    Color, Fault, LightKind,
    look::{AlphaMode, Cull},
    model::{Filter, Wrap},
};
use inkcel_shading::layout::{DRAW_HULL, Draw};
use inkcel_specialise::{Dialect, Language, Program};

use crate::{
    Bundle, gltf,
    set::{self, Fog, Lamp},
    shader::{self, Content, Drawing, OUTLINE, Property, Shader, Shaders, Value},
    source::Source,
    template::{fill, number, numbers, template},
};

const DIALECT: Dialect = Dialect {
    language: Language::Godot,
    renamed: &[],
    given: &["PI"],
    passed: Some("engine"),
};

/// A string of a scene or a resource.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn color(color: Color) -> String {
    format!("Color({})", numbers(color.0))
}

fn transform(matrix: &DAffine3) -> String {
    let cells = matrix
        .matrix3
        .transpose()
        .to_cols_array()
        .into_iter()
        .chain(matrix.translation.to_array());
    format!(
        "Transform3D({})",
        Vec::from_iter(cells.map(|cell| format!("{:?}", cell as f32))).join(", ")
    )
}

fn uniform(
    Property {
        name,
        about,
        value,
        range,
    }: &Property,
) -> String {
    let declared = match value {
        Value::Number(value) => format!("float {name} : hint_range({}) = {}", numbers(*range), number(*value)),
        Value::Vector(values) => format!("vec{n} {name} = vec{n}({})", numbers(values.clone()), n = values.len()),
        Value::Color(color) => format!("vec4 {name} : source_color = vec4({})", numbers(color.0)),
        Value::Picture(picture) => {
            let content = match picture.content {
                Content::Colors => "source_color, hint_default_white",
                Content::Numbers => "hint_default_white",
                Content::Normals => "hint_normal",
            };
            let filter = if picture.sampler.filter == Filter::Nearest {
                "nearest"
            } else {
                "linear"
            };
            let mipmaps = if picture.sampler.mipmaps { "_mipmap" } else { "" };
            let repeat = if picture.sampler.wrap == [Wrap::Clamp; 2] {
                "disable"
            } else {
                "enable"
            };
            format!("sampler2D {name} : {content}, filter_{filter}{mipmaps}, repeat_{repeat}")
        }
    };
    format!("/** {about} */ uniform {declared};\n")
}

/// The lines of a material that set `properties`. Their textures are added to `resources`.
fn parameters<'a>(properties: impl Iterator<Item = &'a Property>, resources: &mut Vec<String>) -> String {
    let line = |Property { name, value, .. }: &Property| {
        let value = match value {
            Value::Number(value) => number(*value),
            Value::Vector(values) => format!("Vector{}({})", values.len(), numbers(values.clone())),
            Value::Color(own) => color(*own),
            Value::Picture(picture) => resource(
                "Texture2D",
                &format!("../textures/{}", picture.file.as_ref()?),
                resources,
            ),
        };
        Some(format!("shader_parameter/{name} = {value}\n"))
    };
    properties.filter_map(line).collect()
}

/// Adds a file to `resources`, and gives the value that stands for it.
fn resource(kind: &str, path: &str, resources: &mut Vec<String>) -> String {
    let id = resources.len() + 1;
    resources.push(format!(
        "[ext_resource type=\"{kind}\" path={} id=\"{id}\"]\n",
        quoted(path)
    ));
    format!("ExtResource(\"{id}\")")
}

/// The text of the shader for a surface or, where `is_outline`, for its outline.
fn shader_text(source: &Source, shaders: &Shaders, shader: &Shader, is_outline: bool) -> String {
    let Drawing { alpha, outline, .. } = shader.drawing;
    let program = &shader.programs[usize::from(is_outline)];
    let is_lit = program.has("light_from");
    let has_ink = shaders.ink.is_some();
    let is_blended = alpha == AlphaMode::Blend || is_outline && (has_ink || outline.is_some_and(|it| it.is_blended));
    let modes = [
        (true, "skip_vertex_transform"),
        (is_outline || shader.drawing.cull == Cull::Front, "cull_front"),
        (!is_outline && shader.drawing.cull == Cull::Off, "cull_disabled"),
        (!is_lit, "unshaded"),
        (is_lit && !shader.drawing.takes_shadow, "shadows_disabled"),
        (
            !is_outline && is_blended && shader.drawing.writes_depth,
            "depth_draw_always",
        ),
    ];
    let defines = [
        (is_outline, "OUTLINE"),
        (is_lit, "LIT"),
        (is_lit && shader.drawing.adds_lights, "ADDS_LIGHTS"),
        (alpha == AlphaMode::Mask, "CUT_OUT"),
        (is_blended, "BLENDED"),
        (is_outline || !shader.drawing.casts_shadow, "NO_SHADOW"),
        (!shader.drawing.takes_ink, "NO_INK"),
    ];
    let chosen = |list: &[(bool, &'static str)]| Vec::from_iter(list.iter().filter(|it| it.0).map(|it| it.1));
    fill(
        template!("godot/toon.gdshader"),
        &[
            ("what", if is_outline { "The outline" } else { "The surface" }),
            ("name", &source.name),
            ("modes", &chosen(&modes).join(", ")),
            (
                "uniforms",
                &String::from_iter(shaders.properties(shader.material, program).map(uniform)),
            ),
            ("look", &program.text(&DIALECT)),
            (
                "defines",
                &String::from_iter(chosen(&defines).iter().map(|name| format!("#define TOON_{name}\n"))),
            ),
        ],
    )
}

fn material(source: &Source, shaders: &Shaders, index: usize) -> String {
    let drawn = &source.materials[index];
    let shader = &shaders.all[shaders.materials[index].0];
    let mut resources = Vec::new();
    let priority = drawn.look.queue.clamp(-126.0, 127.0) as i32;
    let mut pass = |suffix: &str, program: &Program| {
        let shader = resource(
            "Shader",
            &format!("../shaders/{}{suffix}.gdshader", shader.name),
            &mut resources,
        );
        format!(
            "shader = {shader}\n{}",
            parameters(shaders.properties(index, program), &mut resources)
        )
    };
    let surface = pass("", &shader.programs[0]);
    let (outline, next) = shader.programs.get(1).map_or_else(Default::default, |program| {
        // It is drawn before all that is blended but the screen effect, since it may be in no depth buffer.
        let outline = format!(
            "[sub_resource type=\"ShaderMaterial\" id=\"outline\"]\nrender_priority = -127\n{}\n",
            pass(".outline", program)
        );
        (outline, "next_pass = SubResource(\"outline\")\n")
    });
    format!(
        "[gd_resource type=\"ShaderMaterial\" format=3]\n\n{}\n{outline}[resource]\nresource_name = {}\n\
         render_priority = {priority}\n{next}{surface}",
        resources.concat(),
        quoted(&drawn.name),
    )
}

fn ink(source: &Source, (program, properties): &(Program, Vec<Property>), bundle: &mut Bundle) {
    let properties = shader::used(properties, program);
    let uniforms = String::from_iter(properties.clone().map(uniform));
    let (inked, plain): (Vec<&Draw>, Vec<&Draw>) = (source.frame.draws.iter())
        .filter(|draw| draw.flags & DRAW_HULL == 0)
        .partition(|draw| source.materials[draw.style as usize].lines().is_some());
    let [inked, plain] = [inked, plain].map(|draws| draws.iter().map(|it| u64::from(it.triangle_count)).sum::<u64>());
    let is_for_most = (inked >= plain || source.frame.uniforms.palette.count > 0).to_string();
    let values = [
        ("name", &source.name[..]),
        ("uniforms", &uniforms),
        ("is_for_most", &is_for_most),
        ("look", &program.text(&DIALECT)),
    ];
    bundle.add("shaders/ink.gdshader", fill(template!("godot/ink.gdshader"), &values));
    let mut resources = Vec::new();
    let shader = resource("Shader", "../shaders/ink.gdshader", &mut resources);
    let parameters = parameters(properties, &mut resources);
    let head = "[gd_resource type=\"ShaderMaterial\" format=3]";
    let text = format!(
        "{head}\n\n{}\n[resource]\nrender_priority = -128\nshader = {shader}\n{parameters}",
        resources.concat()
    );
    bundle.add("effects/ink.tres", text);
    bundle.add("ink.tscn", template!("godot/ink.tscn"));
}

fn light(source: &Source, number_of: usize, lamp: &Lamp, parent: &str) -> String {
    let camera = source.camera();
    let bounds = source.bounds();
    let kind = ["Directional", "Omni", "Spot"][lamp.kind as usize];
    let parent = if lamp.follows_camera {
        format!("{parent}/Camera")
    } else {
        parent.to_owned()
    };
    let mut text = format!(
        "[node name=\"Light{}\" type=\"{kind}Light3D\" parent=\"{}\"]\ntransform = {}\nlight_color = {}\nlight_energy = {}\nshadow_enabled = {}\n",
        number_of + 1,
        parent.trim_start_matches("./"),
        transform(&lamp.matrix),
        color(lamp.color),
        number(lamp.energy),
        lamp.shadow,
    );
    // A lamp that never ends does so far beyond the models. Toon light has no inverse square.
    let range = number(
        lamp.range
            .unwrap_or(4.0 * (lamp.matrix.translation.distance(bounds.center()) + bounds.radius())),
    );
    _ = match lamp.kind {
        LightKind::Directional => {
            // Large pixels would show a fine shadow as specks.
            text += if source.prepared.resolution().enlarge > 1 {
                "shadow_normal_bias = 12.0\n"
            } else {
                ""
            };
            let reach = number(camera.matrix.translation.distance(bounds.center()) + bounds.radius());
            writeln!(
                text,
                "directional_shadow_mode = 0\ndirectional_shadow_fade_start = 1.0\ndirectional_shadow_max_distance = {reach}"
            )
        }
        LightKind::Point => writeln!(text, "omni_range = {range}\nomni_attenuation = 0.0"),
        LightKind::Spot => {
            let [angle, fade] = [lamp.angle.min(89.0), lamp.softness.max(0.02)].map(number);
            writeln!(
                text,
                "spot_range = {range}\nspot_attenuation = 0.0\nspot_angle = {angle}\nspot_angle_attenuation = {fade}"
            )
        }
    };
    text + "\n"
}

/// The lines of the environment that give its ambient light and its fog, and the sky that they may need.
fn surroundings(source: &Source) -> (String, String) {
    let [above, below] = source.ambient();
    let is_even = above.abs_diff_eq(below, 1e-3) || source.materials.iter().all(|it| it.style.ambient_evenness > 0.5);
    let (mean, energy) = set::split((above + below) / 2.0);
    let mut lines = format!(
        "ambient_light_color = {}\nambient_light_energy = {}\n",
        color(mean),
        number(energy)
    );
    let mut sky = String::new();
    // Under fog Godot darkens a plain background, and not a sky.
    let is_foggy = source.fog().is_some();
    _ = writeln!(lines, "background_mode = {}", if is_foggy { 2 } else { 1 });
    _ = writeln!(lines, "ambient_light_source = {}", if is_even { 2 } else { 3 });
    if is_foggy || !is_even {
        lines += "sky = SubResource(\"sky\")\n";
        let [above, below] = [above, below].map(|light| color(set::split(light / energy).0));
        let background = color(source.prepared.scene().image.background);
        sky = fill(
            template!("godot/sky.tscn"),
            &[("above", &above), ("below", &below), ("background", &background)],
        );
    }
    if let Some((fog_color, fog)) = source.fog() {
        _ = writeln!(
            lines,
            "fog_enabled = true\nfog_light_color = {}\nfog_sky_affect = 0.0",
            color(fog_color)
        );
        _ = match fog {
            Fog::Linear(start, end) => {
                writeln!(
                    lines,
                    "fog_mode = 1\nfog_density = 1.0\nfog_depth_begin = {}\nfog_depth_end = {}",
                    number(start),
                    number(end)
                )
            }
            Fog::Exp(density) => writeln!(lines, "fog_density = {}", number(density)),
            Fog::Exp2(density) => writeln!(
                lines,
                "fog_density = {}",
                number(density * density * source.camera().distance as f32)
            ),
        };
    }
    (lines, sky)
}

fn main_scene(source: &Source, has_ink: bool) -> String {
    let camera = source.camera();
    let resolution = source.prepared.resolution();
    let image = &source.prepared.scene().image;
    let (surroundings, sky) = surroundings(source);
    // Hard pixels are drawn small, in a viewport of their own, and enlarged.
    let (parent, pixels) = match resolution.enlarge {
        1 => (".", String::new()),
        times => {
            let [width, height] = (resolution.drawn() * times).to_array().map(|side| side.to_string());
            let clear = (image.background.alpha() == 0.0).to_string();
            let values = [
                ("width", &width[..]),
                ("height", &height),
                ("times", &times.to_string()),
                ("is_clear", &clear),
            ];
            ("Pixels/Viewport", fill(template!("godot/pixels.tscn"), &values))
        }
    };
    let lens = match camera.orthographic {
        Some(height) => format!("projection = 1\nsize = {}", number(height)),
        None => format!("fov = {}", number(camera.fov)),
    };
    let lamps = source.lamps();
    let ink = format!(
        "[node name=\"Ink\" parent=\"{}\" instance=ExtResource(\"ink\")]",
        format!("{parent}/Camera").trim_start_matches("./")
    );
    fill(
        template!("godot/main.tscn"),
        &[
            (
                "ink_resource",
                if has_ink {
                    "[ext_resource type=\"PackedScene\" path=\"ink.tscn\" id=\"ink\"]"
                } else {
                    ""
                },
            ),
            ("sky", &sky),
            ("background", &color(image.background)),
            ("surroundings", &surroundings),
            ("pixels", &pixels),
            ("parent", parent),
            ("camera", &transform(&camera.matrix)),
            ("lens", &lens),
            ("near", &number(camera.near)),
            ("far", &number(camera.far)),
            (
                "lights",
                &String::from_iter(
                    lamps
                        .iter()
                        .enumerate()
                        .map(|(index, lamp)| light(source, index, lamp, parent)),
                ),
            ),
            ("ink", if has_ink { &ink } else { "" }),
        ],
    )
}

fn model_scene(source: &Source, playing: Option<&str>) -> String {
    let mut resources = Vec::new();
    let entry = |drawn: &crate::source::DrawnMaterial| {
        format!(
            "{}: {}",
            quoted(&drawn.name),
            resource("Material", &format!("materials/{}.tres", drawn.stem), &mut resources)
        )
    };
    let materials = Vec::from_iter(source.materials.iter().map(entry)).join(",\n");
    let values = [
        ("resources", &resources.concat()[..]),
        ("materials", &materials),
        ("clip", &quoted(playing.unwrap_or_default())),
    ];
    fill(template!("godot/model.tscn"), &values)
}

fn project(source: &Source) -> String {
    let resolution = source.prepared.resolution();
    let [width, height] = resolution.output.to_array().map(|side| side.to_string());
    fill(
        template!("godot/project.godot"),
        &[
            ("name", &quoted(&source.name)),
            ("width", &width),
            ("height", &height),
            (
                "is_clear",
                &(source.prepared.scene().image.background.alpha() == 0.0).to_string(),
            ),
            ("msaa", if resolution.samples > 1 { "2" } else { "0" }),
        ],
    )
}

pub fn write(source: &Source, bundle: &mut Bundle) -> Result<(), Fault> {
    let shaders = Shaders::new(source, include_str!("../wgsl/godot.wgsl"), |drawing| {
        let outline = drawing
            .outline
            .map(|_| [&OUTLINE[..], &["engine_ambient", "under_no_light"]].concat());
        [vec!["toon_color", "toon_albedo", "engine_ambient", "under_no_light"]]
            .into_iter()
            .chain(outline)
            .collect()
    })?;
    let model = gltf::for_engine(
        source,
        gltf::Extras {
            welded: shaders.has_welded_outline(),
        },
    )?;
    bundle.add("project.godot", project(source));
    bundle.add("main.tscn", main_scene(source, shaders.ink.is_some()));
    bundle.add("model.tscn", model_scene(source, model.playing.as_deref()));
    bundle.add("model.glb", model.bytes);
    bundle.add("model.glb.import", template!("godot/model.glb.import"));
    bundle.add("scripts/main.gd", template!("godot/main.gd"));
    bundle.add("scripts/dress.gd", template!("godot/dress.gd"));
    bundle.add("scripts/weld_normals.gd", template!("godot/weld_normals.gd"));
    let library = fill(
        template!("godot/library.gdshaderinc"),
        &[("library", &shaders.library.text(&DIALECT))],
    );
    bundle.add("shaders/library.gdshaderinc", library);
    bundle.add("shaders/stages.gdshaderinc", template!("godot/stages.gdshaderinc"));
    for shader in &shaders.all {
        for (is_outline, suffix) in [(false, ""), (true, ".outline")]
            .into_iter()
            .take(shader.programs.len())
        {
            bundle.add(
                format!("shaders/{}{suffix}.gdshader", shader.name),
                shader_text(source, &shaders, shader, is_outline),
            );
        }
    }
    for (index, drawn) in source.materials.iter().enumerate() {
        bundle.add(
            format!("materials/{}.tres", drawn.stem),
            material(source, &shaders, index),
        );
    }
    shaders.ink.iter().for_each(|effect| ink(source, effect, bundle));
    for (picture, bytes) in shaders.pictures.files()? {
        let path = format!("textures/{}", picture.file.as_deref().unwrap_or_default());
        let mipmaps = picture.sampler.mipmaps.to_string();
        bundle.add(
            format!("{path}.import"),
            fill(template!("godot/texture.import"), &[("mipmaps", &mipmaps)]),
        );
        bundle.add(path, bytes);
    }
    Ok(())
}
