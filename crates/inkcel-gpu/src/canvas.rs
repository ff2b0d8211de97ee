//! One frame in flight: its memory and its submission.

use std::sync::Arc;

use futures_channel::oneshot;
use inkcel_frame::{Frame, Rect};
use wgpu::{Buffer, BufferUsages as Usage};

use crate::{
    Gpu, Pending, Presentation, Result,
    bindings::{self, Resource, Resources, Settings},
    errors::Verdicts,
    layout::BINDINGS,
    passes,
    present::Presenter,
    regions::{self, Capacity, Plan},
    uploads::{DeformedVertices, Uploads},
};

/// No buffer of a canvas is larger, whatever the adapter offers: there may be several canvases.
const MOST_BYTES: u64 = 640 << 20;
const WORD: u64 = size_of::<u32>() as u64;

/// Where the planes of a drawing go.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// To [`Canvas::collect`].
    Memory,
    /// To the caller's textures.
    Textures(&'a Presentation<'a>),
    /// Nowhere, for timing the drawing alone.
    Nowhere,
}

/// Draws frames on a [`Gpu`], one at a time. After an error, take a new one.
pub struct Canvas {
    pub(crate) gpu: Arc<Gpu>,
    pub(crate) capacity: Capacity,
    presenter: Presenter,
    deformed: Option<DeformedVertices>,
    settings: Option<Buffer>,
    work: Option<Buffer>,
    /// It is all zeros between bands.
    visibility: Option<Buffer>,
    readback: Option<Buffer>,
    bindings: Option<(Resources, wgpu::BindGroup)>,
}

/// The buffer in `slot`, replaced if it has fewer than `bytes`.
pub(crate) fn reserve(gpu: &Gpu, slot: &mut Option<Buffer>, what: &str, bytes: u64, usage: Usage) -> Result<Buffer> {
    // Shadow maps change size from frame to frame, so there is a little to spare.
    let roomy = (bytes + bytes / 8)
        .next_multiple_of(256)
        .min(gpu.most_bytes())
        .max(bytes);
    let buffer = match slot.take().filter(|buffer| buffer.size() >= bytes) {
        Some(buffer) => buffer,
        None => gpu.buffer(what, roomy, usage | Usage::COPY_DST)?,
    };
    Ok(slot.insert(buffer).clone())
}

impl Canvas {
    /// A canvas that takes its memory when it first draws.
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self {
            gpu,
            capacity: Capacity::default(),
            presenter: Presenter::default(),
            deformed: None,
            settings: None,
            work: None,
            visibility: None,
            readback: None,
            bindings: None,
        }
    }

    /// Its device.
    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    fn most_words(&self) -> u64 {
        self.gpu.most_bytes().min(MOST_BYTES) / WORD
    }

    /// The most rows of `frame` that one submission can draw.
    pub fn most_rows(&self, frame: &Frame) -> i32 {
        regions::most_rows(frame, self.most_words())
    }

    /// Starts to draw `window` of `frame`, which is whole rows. Collect it before submitting again.
    pub fn submit(&mut self, frame: &Frame, window: Rect, output: Output) -> Result<Pending> {
        let gpu = self.gpu.clone();
        let plan = Plan::new(frame, window, self.capacity, self.most_words())?;
        let [first_plane, plane_bytes] = plan.planes.map(|words| WORD * words);
        let counter_bytes = WORD * plan.counter_words();
        let bytes = counter_bytes
            + if matches!(output, Output::Memory) {
                plane_bytes
            } else {
                0
            };
        let (sender, mapped) = oneshot::channel();
        let mut verdicts = Verdicts::default();
        let (submission, readback) = verdicts.watch(&gpu, |verdicts| {
            let readback = reserve(&gpu, &mut self.readback, "pixels", bytes, Usage::MAP_READ)?;
            let (mut encoder, work) = self.encode(frame, &plan, verdicts)?;
            encoder.copy_buffer_to_buffer(&work, 0, &readback, 0, counter_bytes);
            match output {
                Output::Memory => {
                    encoder.copy_buffer_to_buffer(&work, first_plane, &readback, counter_bytes, plane_bytes)
                }
                Output::Textures(how) => self.presenter.encode(&gpu, &mut encoder, &work, frame, &plan, how)?,
                Output::Nowhere => {}
            }
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, ..bytes, move |done| {
                _ = sender.send(done)
            });
            Ok((gpu.queue.submit([encoder.finish()]), readback))
        })?;
        Ok(Pending {
            submission,
            plan,
            readback,
            bytes,
            mapped,
            verdicts,
        })
    }

    fn bind(&mut self, resources: Resources) -> wgpu::BindGroup {
        let group = match self.bindings.take() {
            Some((old, group)) if old == resources => group,
            _ => bindings::group(&self.gpu.device, &self.gpu.pipelines.bindings, BINDINGS, &resources),
        };
        self.bindings.insert((resources, group)).1.clone()
    }

    /// Records the drawing. Gives the work buffer too.
    fn encode(
        &mut self,
        frame: &Frame,
        plan: &Plan,
        verdicts: &mut Verdicts,
    ) -> Result<(wgpu::CommandEncoder, Buffer)> {
        let gpu = self.gpu.clone();
        let Uploads {
            triangles,
            vertices,
            clusters,
            texels,
            ..
        } = gpu.uploads(frame, &mut self.deformed)?;
        let settings = Settings::new(frame, plan, texels.shift);
        let small = reserve(
            &gpu,
            &mut self.settings,
            "parts",
            settings.bytes.len() as u64,
            Usage::UNIFORM | Usage::STORAGE,
        )?;
        let work = reserve(
            &gpu,
            &mut self.work,
            "pixels and layers",
            WORD * plan.work_words,
            Usage::STORAGE | Usage::COPY_SRC,
        )?;
        let visibility = reserve(
            &gpu,
            &mut self.visibility,
            "samples",
            WORD * plan.visibility_words,
            Usage::STORAGE,
        )?;
        gpu.queue.write_buffer(&small, 0, &settings.bytes);
        let mut resources = settings.resources(&small);
        resources.extend([
            ("clusters", Resource::Buffer(clusters.1)),
            ("triangles", Resource::Buffer(triangles)),
            ("vertices", Resource::Buffer(vertices.list)),
            ("extras", Resource::Buffer(vertices.extras)),
            ("texels", Resource::Texture(texels.view)),
            ("work", Resource::Buffer(work.clone())),
            ("visibility", Resource::Buffer(visibility.clone())),
        ]);
        let group = self.bind(resources);

        let variant = passes::variant(frame);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (index, band) in plan.bands.iter().enumerate() {
            let is_first = index == 0;
            let [start, words] = if is_first { [0, plan.planes[0]] } else { plan.cleared };
            encoder.clear_buffer(&work, WORD * start, Some(WORD * words));
            let dispatches = passes::dispatches(frame, band, is_first, &gpu);
            let pipelines = gpu.pipelines_for(dispatches.iter().map(|it| it.kernel), variant, verdicts)?;
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (dispatch, pipeline) in dispatches.iter().zip(&pipelines) {
                let [x, y, z] = dispatch.groups;
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &group, &Settings::offsets(plan, index, dispatch.view));
                pass.dispatch_workgroups(x, y, z);
            }
            drop(pass);
            if frame.has_lines() || band.regions.hull_samples != 0 {
                encoder.clear_buffer(&visibility, 0, Some(WORD * plan.visibility_words));
            }
        }
        Ok((encoder, work))
    }
}
