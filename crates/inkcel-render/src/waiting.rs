//! Waits for the GPU, which its back end never does.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::{Duration, Instant},
};

use inkcel_frame::{Frame, Rect};
use inkcel_gpu::{Canvas, Collected, Gpu, GpuError, Output, wgpu};
use rayon::prelude::*;

/// Waking a sleeping thread takes as long as a small frame, so a lone thread polls for this long first.
const LONGEST_SPIN: Duration = Duration::from_millis(1);
/// The words that one thread copies at a time, where there are several planes.
const TASK_WORDS: usize = 1 << 17;

fn wait_for(gpu: &Gpu, submission: wgpu::SubmissionIndex) -> Result<(), GpuError> {
    static WAITING: AtomicU32 = AtomicU32::new(0);
    let start = Instant::now();
    let worth_spinning = || !gpu.is_software() && WAITING.load(Relaxed) == 1 && start.elapsed() < LONGEST_SPIN;
    let is_busy = || {
        gpu.device()
            .poll(wgpu::PollType::Poll)
            .is_ok_and(|status| !status.is_queue_empty())
    };
    WAITING.fetch_add(1, Relaxed);
    // Waiting on a lost device panics.
    let waited = catch_unwind(AssertUnwindSafe(|| {
        while worth_spinning() && is_busy() {}
        gpu.device().poll(wgpu::PollType::Wait {
            submission_index: Some(submission),
            timeout: None,
        })
    }));
    WAITING.fetch_sub(1, Relaxed);
    waited
        .map_err(|_| gpu.failure())?
        .map(drop)
        .map_err(|error| GpuError::Failed(error.to_string()))
}

/// Draws `window` until it is whole. `take` gets the planes that were read back.
pub fn draw(
    canvas: &mut Canvas,
    frame: &Frame,
    window: Rect,
    output: Output,
    mut take: impl FnMut(&[u32]),
) -> Result<(), GpuError> {
    loop {
        let mut pending = canvas.submit(frame, window, output)?;
        pollster::block_on(pending.accepted())?;
        wait_for(canvas.gpu(), pending.submission.clone())?;
        if pollster::block_on(canvas.collect(pending, &mut take))? == Collected::Whole {
            return Ok(());
        }
    }
}

pub fn draw_to_memory(
    canvas: &mut Canvas,
    frame: &Frame,
    window: Rect,
    planes: &mut [&mut [u32]],
) -> Result<(), GpuError> {
    for part in window.bands(canvas.most_rows(frame).min(window.size().y)) {
        let first = (part.min.y - window.min.y) as usize * window.size().x as usize;
        draw(canvas, frame, part, Output::Memory, |words| match planes {
            [only] => only[first..][..part.area()].copy_from_slice(words),
            _ => planes
                .par_iter_mut()
                .zip(words.par_chunks(part.area()))
                .for_each(|(plane, words)| {
                    let pieces = plane[first..][..part.area()].par_chunks_mut(TASK_WORDS);
                    pieces
                        .zip(words.par_chunks(TASK_WORDS))
                        .for_each(|(out, words)| out.copy_from_slice(words));
                }),
        })?;
    }
    Ok(())
}
