//! Tests that a look can leave: the text for one style is whole, short, and draws what the whole look does.

use inkcel_scene::Scene;
use inkcel_shading::{Specialised, layout::Style, specialise};

use crate::Loader;

const HOST: &str = include_str!("specialised.wgsl");

fn style_of(scene: &Scene) -> Style {
    let demo = Scene {
        model: None,
        look: scene.look.clone(),
        ..Scene::default()
    };
    let look = demo.look.clone().map(|look| inkcel_scene::Look {
        materials: None,
        ..look
    });
    *Loader::default()
        .stage(&Scene { look, ..demo })
        .unwrap()
        .prepared
        .styles()
        .next()
        .unwrap()
        .2
}

/// The style of each scene that has an expected picture.
fn styles() -> impl Iterator<Item = (String, Style)> {
    let entries = |folder: std::path::PathBuf| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries(concat!(env!("CARGO_MANIFEST_DIR"), "/../inkcel/tests/pictures").into()).flat_map(entries);
    let scenes = files.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    scenes.map(|path| {
        (
            path.display().to_string(),
            style_of(&Loader::default().open(&path).unwrap()),
        )
    })
}

/// `look` on the host, with a function that gives its style.
fn hosted(look: &Specialised) -> String {
    let is_hosted = |path: &str| {
        !["across", "down", "first", "size", "wrap", "flags"].iter().any(|own| {
            let of_texture = ["texture", "map", "mask", "lookup", "ramp"];
            of_texture
                .iter()
                .any(|texture| path.contains(&format!("{texture}.{own}")))
        })
    };
    let set = look
        .parameters
        .iter()
        .filter(|it| is_hosted(it.path))
        .map(|it| format!("style.{} = {};\n", it.path, it.value));
    format!(
        "{}\n{HOST}\nfn own_style() -> Style {{ var style: Style;\n{} return style; }}",
        look.text,
        String::from_iter(set)
    )
}

#[test]
fn every_look_becomes_a_fragment_shader_for_webgl_2() {
    use naga::back::glsl;
    const MAIN: &str = "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return ball_color(own_style(), at.xy);
    }";
    for (name, style) in styles() {
        let text = hosted(&specialise(&style)) + MAIN;
        let module = naga::front::wgsl::parse_str(&text)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&text)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        let info = validator
            .validate(&module)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&text)));
        let options = glsl::Options {
            version: glsl::Version::Embedded {
                version: 300,
                is_webgl: true,
            },
            ..Default::default()
        };
        let entry = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: "main".into(),
            multiview: None,
        };
        let mut out = String::new();
        glsl::Writer::new(&mut out, &module, &info, &options, &entry, Default::default())
            .unwrap()
            .write()
            .unwrap();
    }
}

#[test]
fn unused_stages_vanish_and_comments_stay() {
    let text = |settings: &str| specialise(&style_of(&Scene::from_toml(settings, "".as_ref()).unwrap())).text;
    let plain = text("look.preset = 'classic-two-tone'");
    let rimmed = text("look = { preset = 'classic-two-tone', rim.kind = 'fresnel' }");
    for word in ["rim_fresnel", "shade_cel", "sheen", "matcap", "FEATURE_", "@group"] {
        assert!(!plain.contains(word), "{word} is in:\n{plain}");
    }
    assert!(
        rimmed.contains("// MToon's parametric rim.\nfn rim_fresnel") && !rimmed.contains("crescent"),
        "{rimmed}"
    );
}

#[cfg(feature = "gpu")]
#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn a_specialised_look_draws_what_the_whole_look_does() {
    use inkcel_gpu::wgpu::{self, BufferUsages as Usage};
    const MAIN: &str = "@group(0) @binding(0) var<storage, read_write> colors: array<vec4f>;
    @compute @workgroup_size(32) fn main(@builtin(global_invocation_id) at: vec3u) {
        colors[32 * at.y + at.x] = ball_color(own_style(), vec2f(at.xy));
    }";
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 16 << 10,
            usage,
            mapped_at_creation: false,
        })
    };
    let colors = buffer(Usage::STORAGE | Usage::COPY_SRC);
    let draw = |look: &Specialised| -> Vec<f32> {
        let source = wgpu::ShaderSource::Wgsl((hosted(look) + MAIN).into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: colors.as_entire_binding(),
        }];
        let layout = &pipeline.get_bind_group_layout(0);
        let readback = buffer(Usage::COPY_DST | Usage::MAP_READ);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            }),
            &[],
        );
        pass.dispatch_workgroups(1, 32, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&colors, 0, &readback, 0, None);
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::cast_slice(&readback.get_mapped_range(..).unwrap()).to_vec()
    };
    for (name, style) in styles() {
        let whole = draw(&Specialised::whole(&style));
        let own = draw(&specialise(&style));
        let differing = whole.iter().zip(&own).filter(|(a, b)| (*a - *b).abs() > 1e-3).count();
        assert!(
            differing <= 4 && own.iter().all(|value| value.is_finite()),
            "{name}: {differing} values differ"
        );
    }
}
