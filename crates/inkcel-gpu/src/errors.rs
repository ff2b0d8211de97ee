//! Turns what wgpu would panic about into errors, which arrive later.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    pin::Pin,
};

use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

use crate::{Gpu, GpuError, Result};

/// What the device will say of some calls.
#[derive(Default)]
pub(crate) struct Verdicts(Vec<Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>>);

impl Verdicts {
    /// Runs `work`, and keeps what the device will say of it. Some calls on a lost device panic whatever the scopes.
    pub fn watch<T>(&mut self, gpu: &Gpu, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let scopes = [Validation, Internal, OutOfMemory].map(|filter| gpu.device.push_error_scope(filter));
        let result = catch_unwind(AssertUnwindSafe(|| work(self)));
        for scope in scopes.into_iter().rev() {
            self.0.push(Box::pin(scope.pop()));
        }
        result.unwrap_or_else(|_| Err(gpu.failure()))
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Fails with the first error, if there is one.
    pub async fn all_clear(&mut self) -> Result<()> {
        for verdict in self.0.drain(..) {
            if let Some(error) = verdict.await {
                return Err(GpuError::Failed(error.to_string()));
            }
        }
        Ok(())
    }
}
