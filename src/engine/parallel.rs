//! Work on many cores whose results are taken in order, so the outcome is that of one core.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;

use anyhow::Result;

use crate::model::{Cancel, lock};

/// Lets the code that takes the results pause the workers.
pub struct Workers {
    count: usize,
    gate: RwLock<()>,
}

impl Workers {
    /// Whether work runs in parallel.
    pub fn are_several(&self) -> bool {
        self.count > 1
    }

    /// Waits for the work in progress, and starts no more until `work` is done.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.gate.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// One worker's loop. Each result is sent with the index of its item.
    fn serve<I, T>(
        &self,
        items: &Mutex<impl Iterator<Item = (usize, I)>>,
        work: impl Fn(I, &Cancel) -> T,
        results: SyncSender<(usize, T)>,
        stop: &Cancel,
    ) {
        while !stop.is_cancelled() {
            let turn = self.gate.read().unwrap_or_else(PoisonError::into_inner);
            let Some((index, item)) = lock(items).next() else {
                return;
            };
            let result = work(item, stop);
            drop(turn);
            if results.send((index, result)).is_err() {
                return;
            }
        }
    }
}

/// Does `work` for each item, and gives the results to `take` in the order of the items.
/// When `take` breaks, or the next result is an error, the work in progress is cancelled.
pub fn in_order<I, T: Send>(
    items: impl Iterator<Item = I> + Send,
    jobs: usize,
    cancel: &Cancel,
    work: impl Fn(I, &Cancel) -> Result<T> + Sync,
    mut take: impl FnMut(T, &Workers) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let most_items = items.size_hint().1.unwrap_or(usize::MAX);
    let workers = Workers {
        count: jobs.min(most_items),
        gate: RwLock::new(()),
    };
    if !workers.are_several() {
        for item in items {
            cancel.check()?;
            if take(work(item, cancel)?, &workers)?.is_break() {
                break;
            }
        }
        return Ok(());
    }

    let items = Mutex::new(items.enumerate());
    let stop = cancel.child();
    // The bound keeps the workers from running far ahead of `take`.
    let (sender, results) = mpsc::sync_channel(workers.count);
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, workers.count) {
            scope.spawn(|| workers.serve(&items, &work, sender, &stop));
        }
        let outcome = take_in_order(results, cancel, |result| take(result, &workers));
        stop.cancel();
        outcome
    })
}

fn take_in_order<T>(
    results: Receiver<(usize, Result<T>)>,
    cancel: &Cancel,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let mut wanted = 0;
    for (index, result) in results {
        early.insert(index, result);
        while let Some(result) = early.remove(&wanted) {
            if take(result?)?.is_break() {
                return Ok(());
            }
            wanted += 1;
        }
    }
    Ok(cancel.check()?)
}

/// What `take` returns: stop if `condition` holds.
pub fn stop_if(condition: bool) -> Result<ControlFlow<()>> {
    if condition {
        Ok(ControlFlow::Break(()))
    } else {
        Ok(ControlFlow::Continue(()))
    }
}

/// Runs two jobs at the same time.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        let first = first();
        match second.join() {
            Ok(second) => (first, second),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Latch;

    #[test]
    fn results_come_in_the_order_of_the_items_and_end_at_a_break() {
        let second_is_done = Latch::default();
        let work = |item: u32, _: &Cancel| {
            match item {
                0 => second_is_done.wait(),
                _ => second_is_done.set(),
            }
            Ok(item)
        };
        let mut taken = Vec::new();
        let take = |item, _: &Workers| {
            taken.push(item);
            stop_if(item == 4)
        };
        in_order(0.., 3, &Cancel::default(), work, take).unwrap();
        assert_eq!(taken, [0, 1, 2, 3, 4]);
    }

    #[test]
    fn an_error_after_the_break_is_not_seen() {
        let work = |item: u32, _: &Cancel| match item {
            0..3 => Ok(item),
            _ => anyhow::bail!("item {item}"),
        };
        let run = |last| {
            in_order(0..9, 4, &Cancel::default(), work, |item, _| {
                stop_if(item == last)
            })
        };
        assert!(run(2).is_ok());
        assert_eq!(run(8).unwrap_err().to_string(), "item 3");
    }
}
