//! Telling other threads to stop, or that something has happened.

use std::fmt;
use std::io::{self, PipeReader, PipeWriter};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

/// Goes on after another thread has panicked, so that the rest can still clean up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The error of work that was told to stop. It is never a verdict.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// Whether the error only says that work was told to stop.
pub fn is_cancelled(error: &anyhow::Error) -> bool {
    error.is::<Cancelled>()
}

/// Tells work to stop. Clones share one state, and cancelling one cancels its children.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    cancelled: bool,
    children: Vec<Weak<Shared>>,
    pipe: Option<(Arc<PipeReader>, PipeWriter)>,
}

impl Cancel {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    /// One that is cancelled with this, and may be cancelled alone.
    pub fn child(&self) -> Self {
        let child = Self::default();
        let mut state = self.state();
        child.state().cancelled = state.cancelled;
        state.children.retain(|child| child.strong_count() > 0);
        state.children.push(Arc::downgrade(&child.0));
        child
    }

    /// Tells all who hold it, or a child of it, to stop.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        state.pipe = None;
        for child in state.children.drain(..).filter_map(|child| child.upgrade()) {
            Self(child).cancel();
        }
        self.0.changed.notify_all();
    }

    /// Whether it has been cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled
    }

    /// An error once it has been cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }

    /// Blocks until it is cancelled.
    pub fn wait(&self) {
        drop(
            self.0
                .changed
                .wait_while(self.state(), |state| !state.cancelled),
        );
    }

    /// Waits for `duration`, unless it is cancelled first.
    pub fn sleep(&self, duration: Duration) -> Result<(), Cancelled> {
        drop(
            self.0
                .changed
                .wait_timeout_while(self.state(), duration, |state| !state.cancelled),
        );
        self.check()
    }

    /// A pipe that hangs up on cancellation, so that `poll` can wait for it.
    pub fn pipe(&self) -> io::Result<Arc<PipeReader>> {
        let mut state = self.state();
        if let Some((reader, _)) = &state.pipe {
            return Ok(reader.clone());
        }
        let (reader, writer) = io::pipe()?;
        let reader = Arc::new(reader);
        if !state.cancelled {
            state.pipe = Some((reader.clone(), writer));
        }
        Ok(reader)
    }
}

/// A flag that is set once, and that other threads can wait for.
#[derive(Default)]
pub struct Latch(Cancel);

impl Latch {
    /// Wakes all who wait for it.
    pub fn set(&self) {
        self.0.cancel();
    }

    /// Blocks until it is set.
    pub fn wait(&self) {
        self.0.wait();
    }

    /// Blocks for `timeout` at most, and returns whether it is set.
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        self.0.sleep(timeout).is_err()
    }
}
