//! A few long tasks side by side, each of which spreads its own work over all cores.

use std::{
    panic::resume_unwind,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

/// The most bytes of pictures that one set of workers holds.
pub const BYTES_IN_FLIGHT: usize = 512 << 20;
/// How many workers there are cores and memory for, if each holds `bytes`.
pub fn count_for(bytes: usize) -> usize {
    rayon::current_num_threads().min(BYTES_IN_FLIGHT / bytes.max(1))
}

/// Runs `task` for each index below `count`, in about that order, until one fails. At least one worker runs.
///
/// The workers are threads of their own. In rayon's pool, a waiting task would start others, and memory have no bound.
pub fn run<E: Send>(count: usize, workers: usize, task: impl Fn(usize) -> Result<(), E> + Sync) -> Result<(), E> {
    run_keeping(count, workers, |(): &mut (), index| task(index))
}

/// [`run`], where each worker keeps a value from one task to the next.
pub fn run_keeping<T: Default, E: Send>(
    count: usize,
    workers: usize,
    task: impl Fn(&mut T, usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < count);
        let mut kept = T::default();
        indices
            .try_for_each(|index| task(&mut kept, index))
            .inspect_err(|_| next.store(count, Relaxed))
    };
    thread::scope(|scope| {
        let others: Vec<_> = (1..workers.min(count)).map(|_| scope.spawn(worker)).collect();
        let own = worker();
        others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .fold(own, Result::and)
    })
}

/// Locks `mutex`. A panic in another worker is reported there, so a poisoned one needs no handling.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The pixels of a picture.
pub fn area([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}
