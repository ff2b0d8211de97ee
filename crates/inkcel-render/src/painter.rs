//! Draws the planes of one frame on one back end, in bands where they are too large to hold at once.

use inkcel_cpu::Cpu;
use inkcel_frame::{Frame, Rect, Resolution};
use inkcel_shading::layout::STACKED_PLANES;
use rayon::prelude::*;

use crate::{Result, resample};

/// The most drawn words that are held besides the planes themselves: 64 MiB.
const BAND_WORDS: usize = 16 << 20;
/// The pixels in one task of a pass over whole planes.
const TASK_PIXELS: usize = 1 << 14;

/// The memory that takes a plane, at the size that is wanted.
pub(crate) enum Pixels<'a> {
    Words(&'a mut [[u8; 4]]),
    /// It takes a wide plane and the next.
    Floats(&'a mut [[f32; 4]]),
}

enum Device {
    Cpu(Cpu),
    #[cfg(feature = "gpu")]
    Gpu(Box<inkcel_gpu::Canvas>),
}

pub(crate) struct Painter {
    device: Device,
    band: Vec<u32>,
}

impl Device {
    fn draw(&mut self, frame: &Frame, window: Rect, planes: &mut [&mut [u32]]) -> Result<()> {
        match self {
            Self::Cpu(cpu) => cpu.draw(frame, window, planes),
            #[cfg(feature = "gpu")]
            Self::Gpu(canvas) => crate::waiting::draw_to_memory(canvas, frame, window, planes)?,
        }
        Ok(())
    }
}

impl Pixels<'_> {
    /// Its words, if a back end can write them as they lie.
    fn as_words(&mut self) -> Option<&mut [u32]> {
        match self {
            Self::Words(pixels) => bytemuck::try_cast_slice_mut(pixels).ok(),
            Self::Floats(_) => None,
        }
    }
}

impl Painter {
    pub fn on_cpu(cpu: Cpu) -> Self {
        Self {
            device: Device::Cpu(cpu),
            band: Vec::new(),
        }
    }

    #[cfg(feature = "gpu")]
    pub fn on_gpu(gpu: std::sync::Arc<inkcel_gpu::Gpu>) -> Self {
        Self {
            device: Device::Gpu(Box::new(inkcel_gpu::Canvas::new(gpu))),
            band: Vec::new(),
        }
    }

    /// The canvas of a painter that is on the GPU.
    #[cfg(feature = "gpu")]
    pub fn canvas(&mut self) -> &mut inkcel_gpu::Canvas {
        let Device::Gpu(canvas) = &mut self.device else {
            unreachable!("only asked of a painter on the GPU")
        };
        canvas
    }

    /// Draws `frame` into `outputs`, which are its planes in their order.
    pub fn paint(&mut self, frame: &Frame, resolution: Resolution, outputs: &mut [(u32, Pixels)]) -> Result<()> {
        match &mut self.device {
            Device::Cpu(cpu) => cpu.prepare(frame),
            #[cfg(feature = "gpu")]
            Device::Gpu(_) => {}
        }
        let words = outputs.iter_mut().map(|(_, pixels)| pixels.as_words());
        match words
            .collect::<Option<Vec<_>>>()
            .filter(|_| resolution.drawn() == resolution.output)
        {
            Some(mut planes) => self.device.draw(frame, frame.bounds(), &mut planes),
            None => self.paint_in_bands(frame, resolution, outputs),
        }
    }

    fn paint_in_bands(&mut self, frame: &Frame, resolution: Resolution, outputs: &mut [(u32, Pixels)]) -> Result<()> {
        let whole = frame.bounds();
        let stride = whole.size().x as usize;
        let shrink = resolution.shrink as usize;
        let margins = 2 * frame.margin() as usize;
        let count = frame.planes().count();
        let rows = (BAND_WORDS / count / stride)
            .saturating_sub(margins)
            .max(margins)
            .max(shrink)
            / shrink
            * shrink;
        let size = resolution.output.as_usizevec2();
        let wanted_row = |row: i32| (row as usize / shrink * resolution.enlarge as usize).min(size.y);
        for band in whole.bands(rows as i32) {
            let window = band.grown(frame.margin()).intersection(whole);
            self.band.resize(count * window.area(), 0);
            self.device
                .draw(frame, window, &mut Vec::from_iter(self.band.chunks_mut(window.area())))?;
            let first = (band.min.y - window.min.y) as usize * stride;
            let mut drawn = self.band.chunks(window.area()).map(|plane| &plane[first..]);
            let mut next = || drawn.next().expect("the outputs are the frame's planes");
            let wanted = wanted_row(band.min.y) * size.x..wanted_row(band.max.y) * size.x;
            for (plane, pixels) in outputs.iter_mut() {
                match pixels {
                    Pixels::Words(out) => resample::words(resolution, *plane, next(), &mut out[wanted.clone()]),
                    Pixels::Floats(out) => {
                        resample::floats(frame, resolution, *plane, [next(), next()], &mut out[wanted.clone()]);
                    }
                }
            }
        }
        if shrink > 1 && frame.has_stack() {
            fit_light(frame, outputs);
        }
        Ok(())
    }
}

/// The mean of products is not the product of means, so layers that were averaged must be fitted again.
fn fit_light(frame: &Frame, outputs: &mut [(u32, Pixels)]) {
    let stacked = outputs.iter_mut().filter(|(plane, _)| STACKED_PLANES >> plane & 1 != 0);
    let planes = stacked.filter_map(|(_, pixels)| Some(pixels.as_words()?.par_chunks_mut(TASK_PIXELS)));
    if let Ok([picture, lines, flats, shade, highlight]) = <[_; 5]>::try_from(Vec::from_iter(planes)) {
        let tasks = (picture, lines, flats, shade, highlight).into_par_iter();
        tasks.for_each(|stack| inkcel_cpu::fit_light(frame, stack.into()));
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use inkcel_scene::Scene;
    use inkcel_shading::layout::{PLANE_COUNT, PLANE_NEARNESS};

    use super::*;
    use crate::{Loader, Moment};

    /// Frames that between them use every path of the CPU back end.
    fn frames() -> impl Iterator<Item = Frame> {
        let scenes = [
            "look = { preset = 'sketch', materials.beret.color = '#ffffff80' }\nground.show = true\nfog.mode = 'exp2'",
            "look = { preset = 'classic-book', lines.kind = 'sobel', sheen.jag = 1 }\ncamera = { position = [0.3, 0.8, 0.5], near = 0.1 }",
            "look = { preset = 'pixel', pixels = 400, alpha = 'mask' }\nlight = [{ position = [0.5, 1, 1] }, { from = [0, 1, -1] }]",
        ];
        let textured = Scene::from_toml(
            include_str!("../../inkcel/tests/cases/ramp-specular-linear.toml"),
            "../inkcel/tests/cases".as_ref(),
        );
        let scenes = scenes.map(|text| Scene::from_toml(&format!("image.size = [333, 301]\n{text}"), "".as_ref()));
        scenes.into_iter().chain([textured]).map(|scene| {
            Loader::default()
                .stage(&scene.unwrap())
                .unwrap()
                .prepared
                .frame(Moment::default())
        })
    }

    fn draw(level: Level, frame: &Frame, window: Rect) -> Vec<u32> {
        let mut cpu = Cpu::with_level(level);
        let mut pixels = vec![0; window.area() * frame.planes().count()];
        cpu.prepare(frame);
        cpu.draw(frame, window, &mut Vec::from_iter(pixels.chunks_mut(window.area())));
        pixels
    }

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser = [Some(Level::baseline())];
        lesser.into_iter().flatten().collect()
    }

    #[test]
    fn every_instruction_set_and_thread_count_gives_the_same_bytes() {
        let with_film = frames().map(|frame| frame.with_planes(((1 << PLANE_COUNT) - 1) & !(1 << PLANE_NEARNESS)));
        for frame in frames().chain(with_film) {
            let expected = draw(Level::new(), &frame, frame.bounds());
            for (level, threads) in levels().into_iter().zip([1, 3, 16]) {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                assert!(
                    pool.install(|| draw(level, &frame, frame.bounds())) == expected,
                    "{level:?}"
                );
            }
        }
    }

    #[test]
    fn bands_join_without_a_seam() {
        for frame in frames() {
            let whole = frame.bounds();
            let width = frame.bounds().size().x as usize;
            let band = |band: Rect| {
                let window = band.grown(frame.margin()).intersection(whole);
                draw(Level::new(), &frame, window)[(band.min.y - window.min.y) as usize * width..][..band.area()]
                    .to_vec()
            };
            assert!(whole.bands(37).flat_map(band).eq(draw(Level::new(), &frame, whole)));
        }
    }
}
