//! A drawing that has been submitted, and the way back.

use futures_channel::oneshot;

use crate::{Canvas, GpuError, Result, errors::Verdicts, regions::Plan};

/// A drawing that the device has been given.
#[must_use = "only collecting it tells whether the drawing is whole"]
pub struct Pending {
    /// What to poll the device for.
    pub submission: wgpu::SubmissionIndex,
    pub(crate) plan: Plan,
    /// It holds the counters, then the planes if they are read.
    pub(crate) readback: wgpu::Buffer,
    pub(crate) bytes: u64,
    pub(crate) mapped: oneshot::Receiver<std::result::Result<(), wgpu::BufferAsyncError>>,
    pub(crate) verdicts: Verdicts,
}

/// How a drawing ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Collected {
    /// It is whole.
    Whole,
    /// Its lists had too little room. They have more now: submit it again.
    Again,
}

impl Pending {
    /// Fails if the device refused any of the work. That is known before it is done.
    pub async fn accepted(&mut self) -> Result<()> {
        self.verdicts.all_clear().await
    }
}

impl Canvas {
    /// Ends this canvas's drawing. If it is whole, `take` gets the planes that were read back, end to end.
    pub async fn collect(&mut self, mut pending: Pending, take: impl FnOnce(&[u32])) -> Result<Collected> {
        pending.accepted().await?;
        pending
            .mapped
            .await
            .ok()
            .and_then(std::result::Result::ok)
            .ok_or_else(|| self.gpu.failure())?;
        let bytes = pending.readback.get_mapped_range(..pending.bytes);
        let bytes = bytes.map_err(|error| GpuError::Failed(error.to_string()))?;
        let (counters, planes) = bytemuck::cast_slice(&bytes).split_at(pending.plan.counter_words() as usize);
        let collected = self.capacity.learn(&pending.plan, counters);
        if collected == Collected::Whole {
            take(planes);
        }
        drop(bytes);
        pending.readback.unmap();
        Ok(collected)
    }
}
