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
    /// By key: what each does, and a thread that ends by saying whether it is worth starting again.
    started: Mutex<HashMap<String, (String, JoinHandle<bool>)>>,
    priority: Priority,
    cancel: Cancel,
}

impl Background {
    /// Its commands will run at `priority`.
    pub fn new(priority: Priority, cancel: &Cancel) -> Self {
        Self {
            started: Mutex::default(),
            priority,
            cancel: cancel.child(),
        }
    }

    /// Itself if nobody will wait for it, and otherwise one that does no work.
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

    /// Starts `work`, unless that for `key` is running or has failed.
    pub(super) fn start(
        &self,
        key: String,
        activity: String,
        work: impl FnOnce(Priority, &Cancel) -> Result<()> + Send + 'static,
    ) {
        let mut started = lock(&self.started);
        if self.cancel.is_cancelled()
            || started
                .get(&key)
                .is_some_and(|(_, thread)| !thread.is_finished())
        {
            return;
        }
        let may_start = started
            .remove(&key)
            .is_none_or(|(_, ended)| ended.join().unwrap_or(false));
        let (priority, cancel) = (self.priority, self.cancel.clone());
        let thread = thread::spawn(move || {
            may_start
                && work(priority, &cancel)
                    .err()
                    .is_none_or(|error| Cache::may_have_vanished(&error))
        });
        started.insert(key, (activity, thread));
    }

    /// Waits for all the work, and tells `announce` what it waits for.
    pub fn wait(&self, announce: impl Fn(String)) {
        for (_, (activity, thread)) in lock(&self.started).drain() {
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
