//! What only the GPU back end has: narrower adapters, the caller's textures, and failure.

use glam::Vec3;
use inkcel::{
    Backend, Color, Error, Moment, Pass, Picture, Renderer,
    gpu::{Adapters, Gpu, Target, wgpu},
    scene::model::{Alpha, Material},
};

use crate::{shapes::*, support::*};

/// A device that the test owns, with `limits` changed.
fn own_device(limit: impl FnOnce(&mut wgpu::Limits)) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut descriptor = Gpu::descriptor(&adapter);
    limit(&mut descriptor.required_limits);
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

fn texture(device: &wgpu::Device, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Picture {
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let [width, height] = [texture.width(), texture.height()];
    let size = u64::from(4 * width * height);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * width),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        texture.size(),
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    Picture {
        width,
        height,
        pixels: bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec(),
    }
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn the_cases_agree_without_64_bit_atomics() {
    crate::cases::check_cases(&Renderer::on_gpu(
        pollster::block_on(Gpu::open_with(Adapters::Any, wgpu::Features::empty())).unwrap(),
        Backend::Gpu,
    ));
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn small_buffers_give_the_same_picture_in_bands() {
    let (device, queue) = own_device(|limits| limits.max_storage_buffer_binding_size = 12 << 20);
    let narrow = Renderer::on_gpu(Gpu::on(device, queue).unwrap(), Backend::Gpu);
    let stage = demo("image.size=640,600 look.lines.width=9px");
    assert!(narrow.render(&stage, Moment::default()).unwrap() == GPU.render(&stage, Moment::default()).unwrap());
    let [narrow, wide] = [&narrow, &GPU].map(|it| it.render_passes(&stage, Moment::default(), &Pass::ALL).unwrap());
    assert!(narrow == wide);
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn a_1080p_texture_is_drawn_within_the_default_limits_of_webgpu() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let renderer = Renderer::on_gpu(Gpu::on(device.clone(), queue.clone()).unwrap(), Backend::Gpu);
    let stage = demo("image.size=1920,1080 ground.show=true look.materials.beret.color=#ffffff80");
    let color = texture(&device, stage.size(), wgpu::TextureFormat::Rgba8Unorm);
    let depth = texture(&device, stage.size(), wgpu::TextureFormat::Depth32Float);
    let target = Target {
        color: &color,
        depth: Some(&depth),
    };
    renderer
        .render_to_texture(&stage, Moment::default(), Pass::Picture, &target)
        .unwrap();
    assert_agree(
        "1080p",
        &CPU.render(&stage, Moment::default()).unwrap(),
        &read(&device, &queue, &color),
    );
    let ids = CPU
        .render_passes(&stage, Moment::default(), &[Pass::Id])
        .unwrap()
        .remove(0);
    let depths = read(&device, &queue, &depth).pixels.into_iter().map(f32::from_le_bytes);
    assert_eq!(
        ids.pixels
            .iter()
            .zip(depths)
            .filter(|(id, depth)| id[3] != 0 && *depth >= 1.0)
            .count(),
        0
    );
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn more_layers_than_a_buffer_holds_are_all_drawn() {
    let (device, queue) = own_device(|limits| limits.max_storage_buffer_binding_size = 40 << 20);
    let narrow = Renderer::on_gpu(Gpu::on(device, queue).unwrap(), Backend::Gpu);
    let film = |layer: u8| {
        (
            card(Vec3::Z * f32::from(layer) * 0.1, 1.1),
            Material {
                alpha: Alpha::Blend,
                ..paint(Color::from_bytes([20 * layer, 0, 0, 40]))
            },
        )
    };
    let [cpu, gpu] = [&*CPU, &narrow].map(|renderer| {
        draw(
            renderer,
            &model((0..12).map(film)),
            "look.preset=none image.size=420,420",
        )
    });
    assert!(cpu == gpu);
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn a_picture_and_its_depth_reach_the_callers_textures() {
    let (device, queue) = own_device(|_| {});
    let renderer = Renderer::on_gpu(Gpu::on(device.clone(), queue.clone()).unwrap(), Backend::Gpu);
    let lens = "image.size=256,256 camera.orthographic=false camera.near=2 camera.far=20";
    let stage = stage(&globe(Color::hex(0xd89060)), scene(FRONT, lens)).unwrap();
    let depth = texture(&device, [256; 2], wgpu::TextureFormat::Depth32Float);
    for color in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb]
        .map(|format| texture(&device, [256; 2], format))
    {
        renderer
            .render_to_texture(
                &stage,
                Moment::default(),
                Pass::Picture,
                &Target {
                    color: &color,
                    depth: Some(&depth),
                },
            )
            .unwrap();
        assert_agree_within(
            "texture",
            &renderer.render(&stage, Moment::default()).unwrap(),
            &read(&device, &queue, &color),
            1,
            0.0,
        );
    }
    let depth = read(&device, &queue, &depth);
    let picture = renderer.render(&stage, Moment::default()).unwrap();
    let has_depth = |(color, depth): (&Pixel, &Pixel)| *color == WHITE || f32::from_le_bytes(*depth) < 1.0;
    assert!(
        picture.pixels.iter().zip(&depth.pixels).all(has_depth),
        "the outline has depth too"
    );
    assert_near(
        f32::from_le_bytes(depth.at(128, 128)).into(),
        20.0 * (9.2 - 2.0) / (9.2 * 18.0),
        1e-4,
    );
    assert_eq!(f32::from_le_bytes(depth.at(2, 2)), 1.0);
}

#[test]
#[ignore = "needs a GPU or a software Vulkan driver"]
fn a_lost_or_full_device_is_an_error_and_auto_carries_on() {
    let stage = demo("");
    for (backend, lost) in [
        (Backend::Gpu, true),
        (Backend::Auto, true),
        (Backend::Gpu, false),
        (Backend::Auto, false),
    ] {
        let (device, queue) =
            own_device(|limits| limits.max_storage_buffer_binding_size = if lost { 64 << 20 } else { 1 << 20 });
        let renderer = Renderer::on_gpu(Gpu::on(device.clone(), queue).unwrap(), backend);
        if lost {
            renderer.render(&stage, Moment::default()).unwrap();
            device.destroy();
        }
        match (backend, renderer.render(&stage, Moment::default())) {
            (Backend::Auto, Ok(picture)) => assert!(picture == CPU.render(&stage, Moment::default()).unwrap()),
            (Backend::Gpu, Err(Error::Gpu(_))) => {}
            (_, other) => panic!("{backend:?} gave {other:?}"),
        }
    }
}
