//! One frame in flight: its memory, its submission and the way back.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed, mpsc},
    time::{Duration, Instant},
};

use inkcel_frame::{Frame, Rect};
use inkcel_shading::layout::{self, MAX_VIEWS, Viewport};
use wgpu::{BindingResource, Buffer, BufferUsages as Usage};

use crate::{
    Gpu, GpuError, Result, passes,
    present::Presenter,
    regions::{COUNTERS, Capacity, Fit, WorkLayout},
    uploads::{DeformedVertices, Uploads},
};

/// The greatest offset alignment that wgpu lets an adapter ask for.
const ALIGN: usize = 256;
/// No buffer of a canvas is larger, whatever the adapter offers: there may be several canvases.
const MOST_BYTES: u64 = 640 << 20;
/// Waking a sleeping thread takes as long as a small frame, so a lone canvas polls for this long first.
const LONGEST_SPIN: Duration = Duration::from_millis(1);
const COUNTER_BYTES: u64 = 4 * COUNTERS as u64;

/// Draws frames on a [`Gpu`], one at a time.
pub struct Canvas {
    pub(crate) gpu: Arc<Gpu>,
    pub(crate) presenter: Presenter,
    capacity: Capacity,
    deformed: Option<DeformedVertices>,
    /// The frame's small arrays, which change every time and travel as one.
    settings: Option<Buffer>,
    work: Option<Buffer>,
    /// It is all zeros between frames.
    visibility: Option<Buffer>,
    readback: Option<Buffer>,
    bindings: Option<(Bound, wgpu::BindGroup)>,
}

/// All that a bind group depends on.
#[derive(PartialEq)]
struct Bound {
    buffers: [Buffer; 7],
    texels: wgpu::TextureView,
    /// The offset and size of the frame, the first viewport, the plan, the draws and the styles.
    settings: [(u64, u64); 5],
}

/// The buffer in `slot`, replaced if it has fewer than `bytes`.
pub(crate) fn reserve(gpu: &Gpu, slot: &mut Option<Buffer>, what: &str, bytes: u64, usage: Usage) -> Result<Buffer> {
    let buffer = match slot.take().filter(|buffer| buffer.size() >= bytes) {
        Some(buffer) => buffer,
        // Shadow maps change size from frame to frame, so there is a little to spare.
        None => gpu.buffer(
            what,
            (bytes + bytes / 8).next_multiple_of(256).min(gpu.most_bytes()).max(bytes),
            usage | Usage::COPY_DST,
        )?,
    };
    Ok(slot.insert(buffer).clone())
}

/// The bytes of the settings buffer, and where its parts are.
fn settings(frame: &Frame, window: Rect, regions: &WorkLayout) -> (Vec<u8>, [(u64, u64); 5]) {
    let mut viewports = vec![0; MAX_VIEWS as usize * ALIGN];
    for (view, bytes) in (0..frame.view_count).zip(viewports.chunks_mut(ALIGN)) {
        let area = if view == 0 { window } else { Rect::sized(frame.view(view).size) };
        let viewport = Viewport { origin: area.min, low: area.min, high: area.max - 1, stride: area.size().x, view };
        bytes[..size_of::<Viewport>()].copy_from_slice(bytemuck::bytes_of(&viewport));
    }
    let parts = [
        (bytemuck::bytes_of(&*frame.uniforms), size_of::<layout::Uniforms>()),
        (&viewports[..], ALIGN),
        (bytemuck::bytes_of(regions), ALIGN),
        (bytemuck::cast_slice(&frame.draws), frame.draws.len().max(1) * size_of::<layout::Draw>()),
        (bytemuck::cast_slice(&frame.styles), frame.styles.len().max(1) * size_of::<layout::Style>()),
    ];
    let mut bytes = Vec::with_capacity(parts.iter().map(|(part, _)| part.len() + 2 * ALIGN).sum());
    let places = parts.map(|(part, bound)| {
        let offset = bytes.len();
        bytes.extend_from_slice(part);
        bytes.resize(bytes.len().max(offset + bound).next_multiple_of(ALIGN), 0);
        (offset as u64, bound as u64)
    });
    (bytes, places)
}

impl Canvas {
    /// A canvas that takes its memory when it first draws.
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self {
            gpu,
            presenter: Presenter::default(),
            capacity: Capacity::default(),
            deformed: None,
            settings: None,
            work: None,
            visibility: None,
            readback: None,
            bindings: None,
        }
    }

    fn most_words(&self) -> u64 {
        self.gpu.most_bytes().min(MOST_BYTES) / 4
    }

    /// The most pixels of `frame` that can be drawn at once.
    fn most_pixels(&self, frame: &Frame) -> usize {
        let [fixed, with_one] = [0, 1].map(|pixels| WorkLayout::new(frame, pixels, self.capacity).1);
        (self.most_words().saturating_sub(fixed) / (with_one - fixed))
            .min((self.most_words() / 2) >> frame.view(0).sample_shift) as usize
    }

    /// Draws `window` of `frame`, as RGBA rows with straight alpha. What the buffers cannot hold is drawn in bands.
    pub fn draw(&mut self, frame: &Frame, window: Rect, pixels: &mut [u32]) -> Result<()> {
        assert_eq!(pixels.len(), window.area(), "the pixels must fill the window");
        while window.area() <= self.most_pixels(frame) {
            match self.attempt(frame, window, bytemuck::cast_slice_mut(pixels))?.0 {
                Fit::Enough => return Ok(()),
                Fit::Grown => {}
                Fit::Exceeded => break,
            }
        }
        let (width, height) = (window.size().x as usize, window.size().y);
        let rows = ((self.most_pixels(frame) / width) as i32).min(height / 2) - 2 * frame.margin();
        if rows < 1 {
            return Err(GpuError::TooLarge("its buffers cannot hold even a narrow band of the picture".into()));
        }
        let mut drawn = Vec::new();
        for (band, out) in window.bands(rows).zip(pixels.chunks_mut(rows as usize * width)) {
            let wider = band.grown(frame.margin()).intersection(window);
            drawn.resize(wider.area(), 0);
            self.draw(frame, wider, &mut drawn)?;
            out.copy_from_slice(&drawn[(band.min.y - wider.min.y) as usize * width..][..out.len()]);
        }
        Ok(())
    }

    /// Draws all of `frame` and leaves it on the device. Gives the buffer, and the byte at which its rows start.
    pub fn draw_on_device(&mut self, frame: &Frame) -> Result<(Buffer, u64)> {
        loop {
            match self.attempt(frame, frame.bounds(), &mut [])? {
                (Fit::Enough, work, first) => return Ok((work, first)),
                (Fit::Grown, ..) => {}
                (Fit::Exceeded, ..) => {
                    return Err(GpuError::TooLarge("it has too many layers to draw in one piece".into()));
                }
            }
        }
    }

    /// Draws `window` once. The picture is whole only if the lists had room.
    fn attempt(&mut self, frame: &Frame, window: Rect, picture: &mut [u8]) -> Result<(Fit, Buffer, u64)> {
        let gpu = self.gpu.clone();
        let drawn = gpu.guarded(|| {
            let (mut encoder, work, first) = self.encode(frame, window)?;
            let readback =
                reserve(&gpu, &mut self.readback, "pixels", COUNTER_BYTES + picture.len() as u64, Usage::MAP_READ)?;
            encoder.copy_buffer_to_buffer(&work, 0, &readback, 0, COUNTER_BYTES);
            if !picture.is_empty() {
                encoder.copy_buffer_to_buffer(&work, first, &readback, COUNTER_BYTES, picture.len() as u64);
            }
            let spare = self.most_words().saturating_sub(frame.shadow_texels() as u64);
            Ok((self.capacity.grow(&gpu.read_back(encoder, &readback, picture)?, spare), work, first))
        });
        drawn.inspect_err(|_| *self = Self::new(gpu))
    }

    fn bind(&mut self, bound: Bound) -> wgpu::BindGroup {
        let group =
            self.bindings.take().filter(|(old, _)| *old == bound).map(|(_, group)| group).unwrap_or_else(|| {
                let [settings, clusters, triangles, vertices, extras, work, visibility] = &bound.buffers;
                let [frame, viewport, regions, draws, styles] = bound.settings.map(|(offset, size)| {
                    BindingResource::Buffer(wgpu::BufferBinding {
                        buffer: settings,
                        offset,
                        size: wgpu::BufferSize::new(size),
                    })
                });
                let [clusters, triangles, vertices, extras, work, visibility] =
                    [clusters, triangles, vertices, extras, work, visibility].map(Buffer::as_entire_binding);
                let texels = BindingResource::TextureView(&bound.texels);
                let resources = [
                    frame, viewport, draws, styles, clusters, triangles, vertices, extras, regions, texels, work,
                    visibility,
                ];
                let entries: Vec<_> = resources
                    .into_iter()
                    .zip(0..)
                    .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
                    .collect();
                self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &self.gpu.pipelines.bindings,
                    entries: &entries,
                })
            });
        self.bindings.insert((bound, group)).1.clone()
    }

    /// Records the drawing of `window`. Gives the work buffer too, and the byte at which the picture will start.
    fn encode(&mut self, frame: &Frame, window: Rect) -> Result<(wgpu::CommandEncoder, Buffer, u64)> {
        let gpu = self.gpu.clone();
        let Uploads { triangles, vertices, clusters, texels, .. } = gpu.uploads(frame, &mut self.deformed)?;
        let (regions, words) = WorkLayout::new(frame, window.area() as u64, self.capacity);
        let regions = WorkLayout { texel_shift: texels.shift, ..regions };
        let (bytes, places) = settings(frame, window, &regions);
        let sample_bytes = (8 * window.area() as u64) << frame.view(0).sample_shift;
        let settings = reserve(&gpu, &mut self.settings, "parts", bytes.len() as u64, Usage::UNIFORM | Usage::STORAGE)?;
        let work = reserve(&gpu, &mut self.work, "pixels and layers", 4 * words, Usage::STORAGE | Usage::COPY_SRC)?;
        let visibility = reserve(&gpu, &mut self.visibility, "samples", sample_bytes, Usage::STORAGE)?;
        gpu.queue.write_buffer(&settings, 0, &bytes);
        let buffers =
            [settings, clusters.1, triangles, vertices.list, vertices.extras, work.clone(), visibility.clone()];
        let bindings = self.bind(Bound { buffers, texels: texels.view, settings: places });

        let dispatches = passes::dispatches(frame, window, &regions, &gpu);
        let pipelines = gpu.pipelines_for(dispatches.iter().map(|dispatch| dispatch.kernel), passes::variant(frame))?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&work, 0, Some(4 * u64::from(regions.picture)));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (dispatch, pipeline) in dispatches.iter().zip(&pipelines) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[dispatch.view * ALIGN as u32]);
            pass.dispatch_workgroups(dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
        }
        drop(pass);
        if frame.has_lines() {
            encoder.clear_buffer(&visibility, 0, Some(sample_bytes));
        }
        Ok((encoder, work, 4 * u64::from(regions.picture)))
    }
}

impl Gpu {
    fn wait_for(&self, submission: wgpu::SubmissionIndex) -> std::result::Result<(), wgpu::PollError> {
        let start = Instant::now();
        self.waiting.fetch_add(1, Relaxed);
        let worth_spinning = || !self.is_software && self.waiting.load(Relaxed) == 1 && start.elapsed() < LONGEST_SPIN;
        while worth_spinning() && self.device.poll(wgpu::PollType::Poll).is_ok_and(|status| !status.is_queue_empty()) {}
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index: Some(submission), timeout: None });
        self.waiting.fetch_sub(1, Relaxed);
        waited.map(drop)
    }

    /// Submits `encoder`, waits for it, and reads the counters and then `picture` from `readback`.
    fn read_back(
        &self,
        encoder: wgpu::CommandEncoder,
        readback: &Buffer,
        picture: &mut [u8],
    ) -> Result<[u32; COUNTERS]> {
        let failed = |error: &dyn std::error::Error| GpuError::Failed(error.to_string());
        let (range, (sender, receiver)) = (..COUNTER_BYTES + picture.len() as u64, mpsc::channel());
        encoder.map_buffer_on_submit(readback, wgpu::MapMode::Read, range, move |result| drop(sender.send(result)));
        self.wait_for(self.queue.submit([encoder.finish()])).map_err(|error| failed(&error))?;
        // Another canvas's wait may be the one that runs the callback.
        receiver.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let bytes = readback.get_mapped_range(range).map_err(|error| failed(&error))?;
        let (counters, pixels) = bytes.split_at(COUNTER_BYTES as usize);
        let counters = bytemuck::pod_read_unaligned(counters);
        picture.copy_from_slice(pixels);
        drop(bytes);
        readback.unmap();
        Ok(counters)
    }
}
