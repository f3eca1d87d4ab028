//! Sizes, times and limits.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ByteSize(pub u64);

impl ByteSize {
    /// From kibibytes.
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    /// From mebibytes.
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// In whole kibibytes.
    pub fn in_kib(self) -> u64 {
        self.0 >> 10
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            0..0x400 => (1, "B"),
            0x400..0x10_0000 => (1 << 10, "KiB"),
            size if size % (1 << 30) == 0 => (1 << 30, "GiB"),
            _ => (1 << 20, "MiB"),
        };
        formatter.pad(&format!(
            "{} {name}",
            self.0.saturating_add(unit / 2) / unit
        ))
    }
}

/// Such as "12 ms" or "1.5 s".
pub fn show_duration(duration: Duration) -> String {
    if duration < Duration::from_secs(1) {
        return format!("{} ms", duration.as_millis());
    }
    let seconds = format!("{:.2}", duration.as_secs_f64());
    format!("{} s", seconds.trim_end_matches('0').trim_end_matches('.'))
}

/// What a solution may use on one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Limits {
    /// How long it may take, computing or not.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: ByteSize::mib(256),
            output: ByteSize::mib(64),
        }
    }
}

/// What a program used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// How much of that it waited for a core.
    pub queued: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
}
