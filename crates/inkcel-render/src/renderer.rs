//! Chooses a back end, and keeps it warm and busy.

use std::{
    str::FromStr,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use inkcel_cpu::Cpu;
use inkcel_frame::{Frame, Moment};
use inkcel_scene::Fault;

use crate::{
    Error, Film, Pass, Picture, Precision, Result, Stage, film, memory,
    painter::{Painter, Pixels},
    workers,
};

/// Opening a GPU and compiling for it takes about this many seconds, so a shorter job is done sooner on the CPU.
const GPU_START: f64 = 0.35;

/// Where pictures are drawn. Both back ends give the same picture, to within rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// Whichever finishes the job first. If the GPU fails, the CPU carries on.
    #[default]
    Auto,
    /// All cores, with the best SIMD instructions that they have.
    Cpu,
    /// Any wgpu adapter, software ones included.
    Gpu,
}

impl FromStr for Backend {
    type Err = Fault;

    fn from_str(name: &str) -> Result<Self, Fault> {
        match name.to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err(Fault::new(inkcel_scene::names::unknown(
                "back end",
                name,
                ["auto", "cpu", "gpu"],
            ))),
        }
    }
}

/// Draws stages. Threads may share one.
pub struct Renderer {
    backend: Backend,
    #[cfg(feature = "gpu")]
    gpu: std::sync::OnceLock<Option<std::sync::Arc<inkcel_gpu::Gpu>>>,
    gpu_failed: AtomicBool,
    /// The painters that no thread is using, for the CPU and for the GPU.
    idle: [Mutex<Vec<Painter>>; 2],
}

impl Renderer {
    /// A renderer for `backend`. It fails only where a GPU is demanded and none can be opened.
    pub fn new(backend: Backend) -> Result<Self> {
        let renderer = Self {
            backend,
            #[cfg(feature = "gpu")]
            gpu: std::sync::OnceLock::new(),
            gpu_failed: AtomicBool::new(false),
            idle: Default::default(),
        };
        if backend == Backend::Gpu {
            #[cfg(feature = "gpu")]
            return Ok(Self::on_gpu(
                pollster::block_on(inkcel_gpu::Gpu::open(inkcel_gpu::Adapters::Any))?,
                backend,
            ));
            #[cfg(not(feature = "gpu"))]
            return Err(Error::Gpu("this build of inkcel lacks the cargo feature `gpu`".into()));
        }
        Ok(renderer)
    }

    /// A renderer that draws on `gpu`. With [`Backend::Auto`], the CPU takes over if that fails.
    #[cfg(feature = "gpu")]
    pub fn on_gpu(gpu: inkcel_gpu::Gpu, backend: Backend) -> Self {
        Self {
            backend,
            gpu: Some(gpu.into()).into(),
            gpu_failed: AtomicBool::new(false),
            idle: Default::default(),
        }
    }

    /// Tells [`Backend::Auto`] that the job is `frames` pictures like those of `stage`, so that it opens a GPU if that
    /// will pay. Give the length of the whole job, even to draw part of it: all parts then get the same back end.
    pub fn expect(&self, stage: &Stage, frames: usize) {
        // Sixteen threads measure about ten times as fast as one.
        let seconds = frames as f64 * stage.prepared.core_seconds() / (rayon::current_num_threads() as f64).powf(0.85);
        if self.backend == Backend::Auto && seconds > GPU_START {
            #[cfg(feature = "gpu")]
            self.gpu.get_or_init(|| {
                pollster::block_on(inkcel_gpu::Gpu::open(inkcel_gpu::Adapters::Hardware))
                    .ok()
                    .map(Into::into)
            });
        }
    }

    /// A new painter on the GPU, if the GPU is what draws.
    fn gpu_painter(&self) -> Option<Painter> {
        #[cfg(feature = "gpu")]
        if self.backend != Backend::Cpu && !self.gpu_failed.load(Relaxed) {
            return self.gpu.get()?.clone().map(Painter::on_gpu);
        }
        None
    }

    /// The back end that the next picture will be drawn on.
    pub fn backend(&self) -> Backend {
        if self.gpu_painter().is_some() {
            Backend::Gpu
        } else {
            Backend::Cpu
        }
    }

    /// Draws `stage` at `moment`.
    pub fn render(&self, stage: &Stage, moment: Moment) -> Result<Picture> {
        let mut picture = Picture::default();
        self.render_into(stage, moment, &mut picture)?;
        Ok(picture)
    }

    /// [`Self::render`], using the memory of `picture` again.
    pub fn render_into(&self, stage: &Stage, moment: Moment, picture: &mut Picture) -> Result<()> {
        self.expect(stage, 1);
        memory::require(
            stage.size(),
            if picture.pixels.is_empty() { size_of::<u32>() } else { 0 },
        )?;
        let output = (Pass::Picture.plane(), film::pixels_of(picture, stage.size()));
        self.paint(stage, &stage.prepared.frame(moment), &mut [output])
    }

    /// [`Self::render_into`], except that a GPU keeps the picture. It is for benchmarks, which time drawing alone.
    #[doc(hidden)]
    pub fn draw_in_place(&self, stage: &Stage, moment: Moment, picture: &mut Picture) -> Result<()> {
        #[cfg(feature = "gpu")]
        if let Some(painter) = self.gpu_painter() {
            return self.with_idle(Backend::Gpu, painter, |painter| {
                let frame = stage.prepared.frame(moment);
                Ok(crate::waiting::draw(
                    painter.canvas(),
                    &frame,
                    frame.bounds(),
                    inkcel_gpu::Output::Nowhere,
                    |_| {},
                )?)
            });
        }
        self.render_into(stage, moment, picture)
    }

    /// Fills `film` from one drawing of `stage` at `moment`, so its passes line up exactly.
    pub fn expose(&self, stage: &Stage, moment: Moment, film: &mut Film) -> Result<()> {
        if film.planes() == 0 {
            return Ok(());
        }
        self.expect(stage, 1);
        memory::require(stage.size(), if film.is_blank() { film.pixel_bytes() } else { 0 })?;
        let frame = stage.prepared.frame(moment).with_planes(film.planes());
        self.paint(stage, &frame, &mut film.outputs(stage.size()))?;
        film.finish_floats(&frame);
        Ok(())
    }

    /// A picture of each of `passes`, from one drawing of `stage` at `moment`.
    pub fn render_passes(&self, stage: &Stage, moment: Moment, passes: &[Pass]) -> Result<Vec<Picture>> {
        let mut film = Film::new(passes, Precision::Bytes);
        self.expose(stage, moment, &mut film)?;
        Ok(film.into_pictures())
    }

    /// Draws `pass` into textures of the device that was given to [`Self::on_gpu`], with no copy through the CPU. The
    /// depth pass is no colour, and is refused: the target takes depth with any other.
    #[cfg(feature = "gpu")]
    pub fn render_to_texture(
        &self,
        stage: &Stage,
        moment: Moment,
        pass: Pass,
        target: &inkcel_gpu::Target,
    ) -> Result<()> {
        if pass == Pass::Depth {
            return Err(Error::Usage(
                "the depth pass is no colour: give the target a depth texture".into(),
            ));
        }
        let painter = self
            .gpu_painter()
            .ok_or_else(|| Error::Gpu("this renderer has no GPU".into()))?;
        let depth = target.depth.map_or(0, |_| 1 << inkcel_shading::layout::PLANE_NEARNESS);
        let frame = stage.prepared.frame(moment).with_planes(pass.planes() | depth);
        let shot = stage.prepared.shot(moment);
        let presentation = inkcel_gpu::Presentation {
            target: *target,
            plane: pass.plane(),
            resolution: stage.prepared.resolution(),
            clip_planes: [shot.near as f32, shot.far as f32],
        };
        let output = inkcel_gpu::Output::Textures(&presentation);
        self.with_idle(Backend::Gpu, painter, |painter| {
            Ok(crate::waiting::draw(
                painter.canvas(),
                &frame,
                frame.bounds(),
                output,
                |_| {},
            )?)
        })
    }

    /// Runs `work` on an idle painter of `backend`, or else on `new`.
    fn with_idle(&self, backend: Backend, new: Painter, work: impl FnOnce(&mut Painter) -> Result<()>) -> Result<()> {
        let idle = || workers::lock(&self.idle[usize::from(backend == Backend::Gpu)]);
        let mut painter = idle().pop().unwrap_or(new);
        work(&mut painter).inspect(|()| idle().push(painter))
    }

    fn paint(&self, stage: &Stage, frame: &Frame, outputs: &mut [(u32, Pixels)]) -> Result<()> {
        let mut paint = |painter: &mut Painter| painter.paint(frame, stage.prepared.resolution(), outputs);
        match self
            .gpu_painter()
            .map(|painter| self.with_idle(Backend::Gpu, painter, &mut paint))
        {
            Some(Err(_)) if self.backend == Backend::Auto => self.gpu_failed.store(true, Relaxed),
            Some(result) => return result,
            None => {}
        }
        self.with_idle(Backend::Cpu, Painter::on_cpu(Cpu::default()), paint)
    }

    /// Draws `stage` at each of `moments`, and gives each picture to `take` with its position in the list.
    ///
    /// Several pictures are in flight at once, so `take` runs on several threads, in no fixed order, while later ones
    /// are drawn. The first error stops the job.
    pub fn render_each<E: From<Error> + Send>(
        &self,
        stage: &Stage,
        moments: &[Moment],
        take: impl Fn(usize, &Picture) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let film = Film::new(&[Pass::Picture], Precision::Bytes);
        self.expose_each(stage, moments, &film, |index, film| {
            take(index, film.picture(Pass::Picture).expect("the film takes the picture"))
        })
    }

    /// [`Self::render_each`], with films like `blank`.
    pub fn expose_each<E: From<Error> + Send>(
        &self,
        stage: &Stage,
        moments: &[Moment],
        blank: &Film,
        take: impl Fn(usize, &Film) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        self.expect(stage, moments.len());
        let room = workers::BYTES_IN_FLIGHT / (workers::area(stage.size()) * blank.pixel_bytes()).max(1);
        let in_flight = (rayon::current_num_threads() / 2).max(2).min(room);
        workers::run_keeping(moments.len(), in_flight, |film: &mut Option<Film>, index| {
            let film = film.get_or_insert_with(|| blank.clone());
            self.expose(stage, moments[index], film)?;
            take(index, film)
        })
    }
}
