//! Draws one picture on one back end, in bands where it is too large to hold at once.

use inkcel_cpu::Cpu;
use inkcel_frame::{Frame, Rect, Resolution};

use crate::{Picture, Result, resample::resample};

/// The most drawn pixels that are held besides the picture itself: 64 MiB.
const BAND_PIXELS: usize = 16 << 20;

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
    fn draw(&mut self, frame: &Frame, window: Rect, pixels: &mut [u32]) -> Result<()> {
        match self {
            Self::Cpu(cpu) => cpu.draw(frame, window, pixels),
            #[cfg(feature = "gpu")]
            Self::Gpu(canvas) => canvas.draw(frame, window, pixels)?,
        }
        Ok(())
    }
}

impl Painter {
    pub fn on_cpu(cpu: Cpu) -> Self {
        Self { device: Device::Cpu(cpu), band: Vec::new() }
    }

    #[cfg(feature = "gpu")]
    pub fn on_gpu(gpu: std::sync::Arc<inkcel_gpu::Gpu>) -> Self {
        Self { device: Device::Gpu(Box::new(inkcel_gpu::Canvas::new(gpu))), band: Vec::new() }
    }

    /// The canvas of a painter that is on the GPU.
    #[cfg(feature = "gpu")]
    pub fn canvas(&mut self) -> &mut inkcel_gpu::Canvas {
        let Device::Gpu(canvas) = &mut self.device else { unreachable!("only asked of a painter on the GPU") };
        canvas
    }

    /// Draws `frame` into `picture`, whose memory is used again if it has the right size.
    pub fn paint(&mut self, frame: &Frame, resolution: Resolution, picture: &mut Picture) -> Result<()> {
        let (whole, [width, height]) = (frame.bounds(), resolution.output.into());
        if (picture.width, picture.height) != (width, height)
            || picture.pixels.len() != width as usize * height as usize
        {
            *picture = Picture { width, height, pixels: vec![[0; 4]; width as usize * height as usize] };
        }
        match &mut self.device {
            Device::Cpu(cpu) => cpu.prepare(frame),
            #[cfg(feature = "gpu")]
            Device::Gpu(_) => {}
        }

        if resolution.drawn() == resolution.output
            && let Ok(pixels) = bytemuck::try_cast_slice_mut(&mut picture.pixels)
        {
            return self.device.draw(frame, whole, pixels);
        }
        let (stride, shrink) = (whole.size().x as usize, resolution.shrink as usize);
        let rows = (BAND_PIXELS / stride).saturating_sub(2 * frame.margin() as usize).max(shrink) / shrink * shrink;
        let wanted = picture.pixels.chunks_mut(rows / shrink * resolution.enlarge as usize * width as usize);
        for (band, out) in whole.bands(rows as i32).zip(wanted) {
            let window = band.grown(frame.margin()).intersection(whole);
            self.band.resize(window.area(), 0);
            self.device.draw(frame, window, &mut self.band)?;
            resample(resolution, frame.is_data(), &self.band[(band.min.y - window.min.y) as usize * stride..], out);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;
    use crate::{Loader, Moment, Scene};

    /// Frames that between them use every path of the CPU back end.
    fn frames() -> impl Iterator<Item = Frame> {
        let scenes = [
            "look = { preset = 'sketch', materials.beret.color = '#ffffff80' }\nground.show = true\nfog.mode = 'exp2'",
            "look = { preset = 'classic-book', lines.kind = 'sobel', sheen.jag = 1 }\ncamera = { position = [0.3, 0.8, 0.5], near = 0.1 }",
            "look = { preset = 'pixel', pixels = 400, alpha = 'mask' }\nlight = [{ position = [0.5, 1, 1] }, { from = [0, 1, -1] }]",
        ];
        let textured =
            Scene::from_toml(include_str!("../tests/cases/ramp-specular-linear.toml"), "tests/cases".as_ref());
        let scenes = scenes.map(|text| Scene::from_toml(&format!("image.size = [333, 301]\n{text}"), "".as_ref()));
        scenes
            .into_iter()
            .chain([textured])
            .map(|scene| Loader::default().stage(&scene.unwrap()).unwrap().prepared.frame(Moment::default()))
    }

    fn draw(level: Level, frame: &Frame, window: Rect) -> Vec<u32> {
        let (mut cpu, mut pixels) = (Cpu::with_level(level), vec![0; window.area()]);
        cpu.prepare(frame);
        cpu.draw(frame, window, &mut pixels);
        pixels
    }

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser =
            [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser = [Some(Level::baseline())];
        lesser.into_iter().flatten().collect()
    }

    #[test]
    fn every_instruction_set_and_thread_count_gives_the_same_bytes() {
        for frame in frames() {
            let expected = draw(Level::new(), &frame, frame.bounds());
            for (level, threads) in levels().into_iter().zip([1, 3, 16]) {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                assert!(pool.install(|| draw(level, &frame, frame.bounds())) == expected, "{level:?}");
            }
        }
    }

    #[test]
    fn bands_join_without_a_seam() {
        for frame in frames() {
            let (whole, width) = (frame.bounds(), frame.bounds().size().x as usize);
            let band = |band: Rect| {
                let window = band.grown(frame.margin()).intersection(whole);
                draw(Level::new(), &frame, window)[(band.min.y - window.min.y) as usize * width..][..band.area()]
                    .to_vec()
            };
            assert!(whole.bands(37).flat_map(band).eq(draw(Level::new(), &frame, whole)));
        }
    }
}
