//! Work on many cores whose results are taken in order, so the outcome is that of one core.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock, mpsc};
use std::thread;

use anyhow::Result;

use crate::model::Cancel;

/// Lets whoever takes the results stop the workers for a while.
pub struct Workers {
    count: usize,
    gate: RwLock<()>,
}

impl Workers {
    /// Whether work runs side by side.
    pub fn are_several(&self) -> bool {
        self.count > 1
    }

    /// Waits for the work in hand, and starts no more until `work` is done.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.gate.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// When `take` breaks or an error's turn comes, the work still in hand is cancelled.
pub fn in_order<T: Send>(
    places: Range<usize>,
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(usize, &Cancel) -> Result<T> + Sync,
    mut take: impl FnMut(usize, T, &Workers) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let workers = Workers {
        count: jobs.min(places.len()),
        gate: RwLock::new(()),
    };
    if !workers.are_several() {
        for place in places {
            cancel.check()?;
            if take(place, work(place, cancel)?, &workers)?.is_break() {
                break;
            }
        }
        return Ok(());
    }

    let (next, stop) = (AtomicUsize::new(places.start), cancel.child());
    // A bound keeps the workers from running far ahead while a result is dealt with.
    let (sender, results) = mpsc::sync_channel(workers.count);
    let serve = |sender: mpsc::SyncSender<(usize, Result<T>)>| {
        while !stop.is_cancelled() {
            let turn = workers.gate.read().unwrap_or_else(PoisonError::into_inner);
            let place = next.fetch_add(1, Ordering::Relaxed);
            let result = places.contains(&place).then(|| work(place, &stop));
            drop(turn);
            if result.is_none_or(|result| sender.send((place, result)).is_err()) {
                break;
            }
        }
    };
    let mut take_all = |results: mpsc::Receiver<(usize, Result<T>)>| {
        let (mut early, mut wanted) = (BTreeMap::new(), places.start);
        for (place, result) in results {
            early.insert(place, result);
            while let Some(result) = early.remove(&wanted) {
                if take(wanted, result?, &workers)?.is_break() {
                    return Ok(());
                }
                wanted += 1;
            }
        }
        Ok(cancel.check()?)
    };
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.count) {
            scope.spawn(|| serve(sender));
        }
        let outcome = take_all(results);
        stop.cancel();
        outcome
    })
}
