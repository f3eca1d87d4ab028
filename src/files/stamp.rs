//! A file's inode, size and times, as Unix gives them.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// The coarsest file clock in use (FAT) ticks every two seconds.
const CLOCK_TICK: Duration = Duration::from_millis(2100);

/// What the file system says about a file. Any write changes it, unless the clock has not ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    /// Seconds and nanoseconds.
    pub(super) modified: (i64, i64),
    /// Unlike `modified`, no program can set this back.
    changed: (i64, i64),
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }

    /// Whether this file changed no earlier than the other.
    pub fn changed_since(&self, other: &Self) -> bool {
        self.changed >= other.changed
    }

    /// Whether the clock has ticked since the last change, so that a write must change the stamp.
    pub fn is_settled(&self) -> bool {
        now().abs_diff(self.change_time()) > CLOCK_TICK
    }

    /// Whether a folder was renamed after `time`. A rename sets `changed`, but not `modified`.
    pub fn was_moved_after(&self, time: SystemTime) -> bool {
        /// File times come from a clock that lags by a tick.
        const LAG: Duration = Duration::from_millis(10);
        self.changed != self.modified
            && UNIX_EPOCH + self.change_time() + LAG > time
            && !self.is_in_future()
    }

    /// This happens on a network share whose clock is ahead of ours.
    pub fn is_in_future(&self) -> bool {
        self.change_time() > now() + CLOCK_TICK
    }

    fn change_time(&self) -> Duration {
        let (seconds, nanoseconds) = self.changed;
        Duration::new(seconds.max(0) as u64, nanoseconds as u32)
    }
}

fn now() -> Duration {
    UNIX_EPOCH.elapsed().unwrap_or_default()
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            inode: metadata.ino(),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}
