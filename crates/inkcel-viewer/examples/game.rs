//! A tiny game: the arrow keys or WASD walk a character among pillars that the game draws itself.
//!
//! ```text
//! cargo run --release -p inkcel-viewer --example game -- [MODEL [WALK_CLIP [IDLE_CLIP]]]
//! ```
//!
//! The game owns the window, the device and the textures. inkcel draws the character into those, with depth, and the
//! game's own pass then draws the world against that depth. After the first frame, only poses and matrices move.

use std::{collections::HashSet, error::Error, sync::Arc, time::Instant};

use inkcel::{
    Backend, Camera, Color, Loader, Moment, Pass, Placement, Renderer, Scene, Stage,
    gpu::{Gpu, Target, wgpu},
    scene::ImageSettings,
};
use inkcel_scene::glam::{DMat4, DVec3, DVec4};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::{Window, WindowId},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The character is scaled to this height, in metres.
const HEIGHT: f64 = 1.8;
/// Metres a second.
const SPEED: f64 = 2.5;
/// A frame that takes more seconds than this, as the first does, moves the character no further.
const LONGEST_STEP: f64 = 0.25;
const SKY: Color = Color::hex(0xcfe6f2);
/// The floor and the pillars of `game.wgsl`.
const BOXES: u32 = 37;

const STEERING: [([KeyCode; 2], DVec3); 4] = [
    ([KeyCode::ArrowUp, KeyCode::KeyW], DVec3::NEG_Z),
    ([KeyCode::ArrowDown, KeyCode::KeyS], DVec3::Z),
    ([KeyCode::ArrowLeft, KeyCode::KeyA], DVec3::NEG_X),
    ([KeyCode::ArrowRight, KeyCode::KeyD], DVec3::X),
];

/// The character, and the keys that steer it.
struct Hero {
    placement: Placement,
    walk: Option<String>,
    idle: Option<String>,
    held: HashSet<KeyCode>,
}

impl Hero {
    fn from_arguments(loader: &mut Loader) -> Result<Self> {
        let mut arguments = std::env::args().skip(1);
        let mut placement = Placement {
            path: arguments.next().map(Into::into),
            ..Placement::default()
        };
        let bounds = loader
            .stage(&Scene {
                model: Some(vec![placement.clone()]),
                ..Scene::default()
            })?
            .bounds();
        let scale = HEIGHT / (bounds.max.y - bounds.min.y).max(bounds.radius());
        placement.scale = Some(scale);
        placement.in_place = Some(true);
        placement.position = Some([0.0, -bounds.min.y * scale, 0.0]);
        Ok(Self {
            placement,
            walk: arguments.next(),
            idle: arguments.next(),
            held: HashSet::new(),
        })
    }

    fn advance(&mut self, seconds: f64) {
        let pressed = STEERING
            .iter()
            .filter(|(keys, _)| keys.iter().any(|key| self.held.contains(key)));
        let heading = pressed.map(|(_, way)| *way).sum::<DVec3>().try_normalize();
        if let Some(way) = heading {
            self.placement.position = Some((DVec3::from(self.placement.position()) + way * SPEED * seconds).into());
            self.placement.rotation = Some([0.0, way.x.atan2(way.z).to_degrees(), 0.0]);
        }
        self.placement.clip = if heading.is_some() { &self.walk } else { &self.idle }
            .as_deref()
            .map(Into::into);
    }

    /// A camera that follows. With `near` and `far` given, the game can match its depth.
    fn camera(&self) -> Camera {
        let target = DVec3::from(self.placement.position()).with_y(HEIGHT / 2.0);
        let position = Some((target + DVec3::new(0.0, 3.5, 7.0)).into());
        Camera {
            position,
            target: Some(target.into()),
            near: Some(0.5),
            far: Some(80.0),
            ..Camera::default()
        }
    }
}

/// The game's own drawing.
struct World {
    pipeline: wgpu::RenderPipeline,
    clip_from_world: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl World {
    fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("game.wgsl"));
        let options = wgpu::PipelineCompilationOptions::default;
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("world"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[Some(format.into())],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let clip_from_world = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 64,
            usage,
            mapped_at_creation: false,
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: clip_from_world.as_entire_binding(),
            }],
        });
        Self {
            pipeline,
            clip_from_world,
            bindings,
        }
    }

    /// Draws over `color` wherever the world is nearer than `depth`.
    fn draw(&self, device: &wgpu::Device, queue: &wgpu::Queue, stage: &Stage, [color, depth]: [&wgpu::Texture; 2]) {
        queue.write_buffer(
            &self.clip_from_world,
            0,
            clip_from_world(stage).map(f32::to_le_bytes).as_flattened(),
        );
        let [color, depth] = [color, depth].map(|texture| texture.create_view(&Default::default()));
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: keep(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(keep()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..36, 0..BOXES);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

fn keep<T>() -> wgpu::Operations<T> {
    wgpu::Operations {
        load: wgpu::LoadOp::Load,
        store: wgpu::StoreOp::Store,
    }
}

/// The stage's camera as a matrix, with depth from 0 at the near plane to 1 at the far one.
fn clip_from_world(stage: &Stage) -> [f32; 16] {
    let shot = stage.shot();
    let [width, height] = stage.size().map(f64::from);
    let range = shot.far / (shot.near - shot.far);
    let across = DVec4::X * height / (width * shot.slope);
    let up = DVec4::Y / shot.slope;
    let lens = DMat4::from_cols(
        across,
        up,
        DVec4::new(0.0, 0.0, range, -1.0),
        DVec4::Z * range * shot.near,
    );
    (lens * DMat4::from(shot.view())).as_mat4().to_cols_array()
}

/// What depends on the size of the window.
struct Set {
    stage: Stage,
    depth: wgpu::Texture,
}

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    world: World,
    renderer: Renderer,
    loader: Loader,
    hero: Hero,
    set: Option<Set>,
    started: Instant,
    time: f64,
}

impl Game {
    fn new(events: &ActiveEventLoop) -> Result<Self> {
        let mut loader = Loader::default();
        let hero = Hero::from_arguments(&mut loader)?;
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("inkcel game"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Gpu::descriptor(&adapter)))?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or("the adapter cannot draw to the window")?;
        config.format = config.format.remove_srgb_suffix();
        let renderer = Renderer::on_gpu(Gpu::on(device.clone(), queue.clone())?, Backend::Gpu);
        let world = World::new(&device, config.format);
        let started = Instant::now();
        Ok(Self {
            window,
            surface,
            config,
            device,
            queue,
            world,
            renderer,
            loader,
            hero,
            set: None,
            started,
            time: 0.0,
        })
    }

    /// Stages again for the window's size. The loader still has the model, so nothing is read or uploaded.
    fn resize(&mut self) -> Result<Set> {
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        [self.config.width, self.config.height] = size;
        self.surface.configure(&self.device, &self.config);
        let depth = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("depth"),
            size: wgpu::Extent3d {
                width: size[0],
                height: size[1],
                depth_or_array_layers: 1,
            },
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            dimension: wgpu::TextureDimension::D2,
            mip_level_count: 1,
            sample_count: 1,
            view_formats: &[],
        });
        let image = ImageSettings {
            size: Some(size),
            background: Some(SKY),
            ..ImageSettings::default()
        };
        let scene = Scene {
            model: Some(vec![self.hero.placement.clone()]),
            image: Some(image),
            ..Scene::default()
        };
        Ok(Set {
            stage: self.loader.stage(&scene)?,
            depth,
        })
    }

    fn frame(&mut self) -> Result<()> {
        self.window.request_redraw();
        let time = self.started.elapsed().as_secs_f64();
        self.hero
            .advance((time - std::mem::replace(&mut self.time, time)).min(LONGEST_STEP));
        let mut set = self.set.take().map_or_else(|| self.resize(), Ok)?;
        // A surface that is out of date is configured again for the next frame.
        let wgpu::CurrentSurfaceTexture::Success(screen) = self.surface.get_current_texture() else {
            return Ok(());
        };

        set.stage.place(0, &self.hero.placement)?;
        set.stage.set_camera(&self.hero.camera())?;
        let target = Target {
            color: &screen.texture,
            depth: Some(&set.depth),
        };
        self.renderer
            .render_to_texture(&set.stage, Moment { time, turn: 0.0 }, Pass::Picture, &target)?;
        self.world
            .draw(&self.device, &self.queue, &set.stage, [&screen.texture, &set.depth]);

        self.queue.present(screen);
        self.set = Some(set);
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Resized(_) => self.set = None,
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => events.exit(),
                PhysicalKey::Code(key) if event.state.is_pressed() => _ = self.hero.held.insert(key),
                PhysicalKey::Code(key) => _ = self.hero.held.remove(&key),
                PhysicalKey::Unidentified(_) => {}
            },
            _ => {}
        }
        Ok(())
    }
}

/// The game once there is a window for it, or why it ended.
struct App(Result<Option<Game>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0 = Game::new(events).map(Some);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Ok(Some(game)) = &mut self.0
            && let Err(error) = game.handle(events, event)
        {
            self.0 = Err(error);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.0.is_err() {
            events.exit();
        }
    }
}

fn play() -> Result<()> {
    let mut app = App(Ok(None));
    EventLoop::new()?.run_app(&mut app)?;
    app.0.map(drop)
}

fn main() -> std::process::ExitCode {
    u8::from(play().inspect_err(|error| eprintln!("error: {error}")).is_err()).into()
}
