//! Work that makes later builds quicker, and that no build waits for.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::{self, Sender};
use std::sync::{LazyLock, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cache::Cache;
use crate::model::{Cancel, Profile, lock};
use crate::process::Priority;

/// One for each profile that a save builds. More would make a command wait long at its end.
const MOST_JOBS: usize = 3;
const TIME_BETWEEN_GUESSES: Duration = Duration::from_secs(60);

/// The threads of such work. They are cancelled when it is dropped.
pub struct Background {
    /// By key.
    jobs: Mutex<HashMap<String, Job>>,
    last_guesses: Mutex<BTreeMap<Profile, Instant>>,
    priority: Priority,
    cancel: Cancel,
}

struct Job {
    /// What it does, for a message.
    activity: String,
    /// It returns whether the work is worth starting again.
    thread: JoinHandle<bool>,
}

/// Keeps a job from starting, until this is dropped.
pub struct Hold {
    _sender: Sender<()>,
}

impl Background {
    /// Its commands will run at `priority`.
    pub fn new(priority: Priority, cancel: &Cancel) -> Self {
        Self {
            jobs: Mutex::default(),
            last_guesses: Mutex::default(),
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

    /// Whether to do work for `profile` that may never be of use. It says so once a minute.
    pub(super) fn allows_guess(&self, profile: Profile) -> bool {
        let mut guesses = lock(&self.last_guesses);
        let last = guesses.get(&profile);
        if last.is_some_and(|last| last.elapsed() < TIME_BETWEEN_GUESSES) {
            return false;
        }
        guesses.insert(profile, Instant::now());
        true
    }

    /// Starts `work`, unless the job with this `key` is running or has failed, or too many run.
    pub(super) fn start(
        &self,
        key: String,
        activity: String,
        work: impl FnOnce(Priority, &Cancel) -> Result<()> + Send + 'static,
    ) -> Option<Hold> {
        let mut jobs = lock(&self.jobs);
        let is_running = |job: &&Job| !job.thread.is_finished();
        let is_full = jobs.values().filter(is_running).count() >= MOST_JOBS;
        if is_full || jobs.get(&key).filter(is_running).is_some() || self.cancel.is_cancelled() {
            return None;
        }
        let has_failed = match jobs.remove(&key) {
            Some(last) => !last.thread.join().unwrap_or(false),
            None => false,
        };
        let priority = self.priority;
        let cancel = self.cancel.clone();
        let (sender, released) = mpsc::channel();
        let thread = thread::spawn(move || {
            let _ = released.recv();
            if has_failed {
                return false;
            }
            match work(priority, &cancel) {
                Ok(()) => true,
                Err(error) => Cache::may_have_vanished(&error),
            }
        });
        jobs.insert(key, Job { activity, thread });
        Some(Hold { _sender: sender })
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
