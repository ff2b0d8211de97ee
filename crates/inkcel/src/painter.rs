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
    fn most_pixels(&self, #[allow(unused, reason = "only a GPU has a limit")] frame: &Frame) -> usize {
        match self {
            Self::Cpu(_) => usize::MAX,
            #[cfg(feature = "gpu")]
            Self::Gpu(canvas) => canvas.most_pixels(frame),
        }
    }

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
        let most = self.device.most_pixels(frame);
        if resolution.drawn() == resolution.output
            && whole.area() <= most
            && let Ok(pixels) = bytemuck::try_cast_slice_mut(&mut picture.pixels)
        {
            return self.device.draw(frame, whole, pixels);
        }
        let (stride, shrink) = (whole.size().x as usize, resolution.shrink as usize);
        let rows =
            (most.min(BAND_PIXELS) / stride).saturating_sub(2 * frame.margin() as usize).max(shrink) / shrink * shrink;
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
