//! The translator against wgpu: the same WGSL must give the same numbers in lanes and on a device.

use fearless_simd::{Level, dispatch};
use glam::{Mat3A, Vec4};
use inkcel_shading::lanes::*;
use wgpu::{BufferUsages as Usage, util::DeviceExt};

#[allow(missing_docs, unused, clippy::all, reason = "generated")]
mod translated {
    use inkcel_shading::lanes::*;

    include!(concat!(env!("OUT_DIR"), "/conformance.rs"));
}

use translated::{Globals, QUESTIONS, Record};

const PAIRS: usize = 256;
const ENTRY: &str = "
    @group(0) @binding(2) var<storage> inputs: array<vec4f>;
    @group(0) @binding(3) var<storage, read_write> answers: array<vec4f>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) at: vec3u) {
        answers[at.y * 256 + at.x] = answer(at.y, inputs[2 * at.x], inputs[2 * at.x + 1]);
    }
";

fn on_device(g: &Globals, inputs: &[Vec4]) -> Vec<Vec4> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let source = wgpu::ShaderSource::Wgsl([include_str!("conformance.wgsl"), ENTRY].concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    };
    let zeros = vec![0; 16 * PAIRS * QUESTIONS as usize];
    let contents = [
        bytemuck::cast_slice(g.records),
        bytemuck::cast_slice(g.quads),
        bytemuck::cast_slice(inputs),
        &zeros[..],
    ];
    let buffers = contents.map(|bytes| buffer(bytes, Usage::STORAGE | Usage::COPY_SRC));
    let readback = buffer(&zeros, Usage::COPY_DST | Usage::MAP_READ);
    let entries: Vec<_> = buffers
        .iter()
        .zip(0..)
        .map(|(it, binding)| wgpu::BindGroupEntry {
            binding,
            resource: it.as_entire_binding(),
        })
        .collect();
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(PAIRS as u32 / 64, QUESTIONS, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&buffers[3], 0, &readback, 0, None);
    encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&readback.get_mapped_range(..).unwrap())
}

#[inline(always)]
fn in_lanes<S: Simd>(s: S, g: &Globals, inputs: &[Vec4]) -> Vec<Vec4> {
    let mut answers = Vec::new();
    for (question, pairs) in
        (0..QUESTIONS).flat_map(|question| inputs.chunks(2 * F::<S>::LEN).map(move |pairs| (question, pairs)))
    {
        let [a, b, c, d, e, f, h, i] =
            transpose::<S, 8>(s, bytemuck::cast_slice(pairs)).map(|word| word.bitcast::<F<S>>());
        let (x, y, z, w) = translated::answer(s, g, question, a, b, c, d, e, f, h, i);
        answers.extend((0..F::<S>::LEN).map(|lane| Vec4::new(x[lane], y[lane], z[lane], w[lane])));
    }
    answers
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn lanes_agree_with_wgpu() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut vector = || Vec4::from([(); 4].map(|()| 3.999 * random.f32() - 1.9993));
    let record = |bits| Record {
        direction: vector().truncate(),
        bits,
        turn: Mat3A::from_cols_array_2d(&[(); 3].map(|()| vector().truncate().into())),
    };
    let records = [3, 77, 1000, u32::MAX].map(record);
    let quads = [(); 8].map(|()| vector());
    let inputs = [(); 2 * PAIRS].map(|()| vector());
    let g = &Globals {
        records: &records,
        quads: &quads,
    };
    let expected = on_device(g, &inputs);
    for level in [Level::baseline(), Level::new()] {
        let actual = dispatch!(level, s => in_lanes(s, g, &inputs));
        assert_eq!(actual.len(), expected.len());
        for (index, (actual, expected)) in actual.iter().zip(&expected).enumerate() {
            // WGSL lets a device's sine be off by 2^-11.
            let allowed = Vec4::splat(5e-4) + expected.abs() * 1e-5;
            assert!(
                (actual - expected).abs().cmple(allowed).all(),
                "question {}: {actual} is not {expected}",
                index / PAIRS
            );
        }
    }
}

#[test]
fn the_functions_that_lanes_lack_are_as_close_as_they_say() {
    dispatch!(Level::new(), s => for step in -2000..2000 {
        let x = step as f32 * 0.00731;
        let lanes = |value: f32| SimdBase::splat(s, value);
        assert!((exp2(s, lanes(x))[0] / x.exp2() - 1.0).abs() < 1e-6);
        assert!((f64::from(log2(s, lanes(x.exp2()))[0]) - f64::from(x.exp2()).log2()).abs() < 1e-6);
        assert!((sin(s, lanes(x))[0] - x.sin()).abs() < 3e-6);
        assert!((atan2(s, lanes(x.sin()), lanes(x.cos()))[0] - x.sin().atan2(x.cos())).abs() < 2e-6);
    });
}
