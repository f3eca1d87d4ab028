//! Work that makes later builds quicker, and that no build waits for.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::Result;

use crate::cache::Cache;
use crate::model::{Cancel, lock};
use crate::process::Priority;

/// The threads of such work. They are cancelled when it is dropped.
pub struct Background {
    /// By key.
    jobs: Mutex<HashMap<String, Job>>,
    priority: Priority,
    cancel: Cancel,
}

struct Job {
    /// What it does, for a message.
    activity: String,
    /// It returns whether the work is worth starting again.
    thread: JoinHandle<bool>,
}

impl Background {
    /// Its commands will run at `priority`.
    pub fn new(priority: Priority, cancel: &Cancel) -> Self {
        Self {
            jobs: Mutex::default(),
            priority,
            cancel: cancel.child(),
        }
    }

    /// Itself at idle priority, where nobody waits for it. Otherwise, one that does no work.
    pub fn unless_awaited(&self) -> &Self {
        static NONE: LazyLock<Background> = LazyLock::new(|| {
            let none = Background::new(Priority::Idle, &Cancel::default());
            none.cancel.cancel();
            none
        });
        if self.priority == Priority::Idle {
            self
        } else {
            &NONE
        }
    }

    /// Starts `work`, unless the job with this `key` is running or has failed.
    pub(super) fn start(
        &self,
        key: String,
        activity: String,
        work: impl FnOnce(Priority, &Cancel) -> Result<()> + Send + 'static,
    ) {
        let mut jobs = lock(&self.jobs);
        let is_running = jobs.get(&key).is_some_and(|job| !job.thread.is_finished());
        if is_running || self.cancel.is_cancelled() {
            return;
        }
        let has_failed = match jobs.remove(&key) {
            Some(last) => !last.thread.join().unwrap_or(false),
            None => false,
        };
        let priority = self.priority;
        let cancel = self.cancel.clone();
        let thread = thread::spawn(move || {
            if has_failed {
                return false;
            }
            match work(priority, &cancel) {
                Ok(()) => true,
                Err(error) => Cache::may_have_vanished(&error),
            }
        });
        jobs.insert(key, Job { activity, thread });
    }

    /// Waits for all the work, and tells `announce` what it waits for.
    pub fn wait(&self, announce: impl Fn(String)) {
        for (_, Job { activity, thread }) in lock(&self.jobs).drain() {
            if !thread.is_finished() {
                announce(activity);
            }
            let _ = thread.join();
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.wait(drop);
    }
}
