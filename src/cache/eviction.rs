//! Keeps the cache under its size limit, by removing what was used longest ago.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::folder::Cache;
use super::lease::Lease;
use crate::files::children;
use crate::model::ByteSize;

fn last_used(path: &Path) -> SystemTime {
    path.metadata()
        .and_then(|metadata| metadata.modified())
        .unwrap_or(SystemTime::UNIX_EPOCH)
}

/// What `folder` holds, the most recently used first.
pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = children(folder).collect();
    paths.sort_by_cached_key(|path| Reverse(last_used(path)));
    paths
}

fn size(path: &Path) -> u64 {
    let entries = WalkDir::new(path).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|metadata| metadata.len())
        .sum()
}

impl Cache {
    /// Says that the next `trim` has something to look at.
    pub fn note_growth(&self) {
        self.has_grown.store(true, Ordering::Relaxed);
    }

    /// Brings the cache under `limit`. It takes a while, so it belongs after a verdict.
    pub fn trim(&self, limit: ByteSize) {
        if self.has_grown.swap(false, Ordering::Relaxed) {
            trim(self.path(), limit);
        }
    }
}

fn trim(cache: &Path, limit: ByteSize) {
    // A younger folder may belong to a process that has not locked it yet.
    const ABANDONED_AFTER: Duration = Duration::from_secs(10);
    let is_old = |path: &Path| {
        last_used(path)
            .elapsed()
            .is_ok_and(|age| age > ABANDONED_AFTER)
    };
    for path in children(&cache.join("scratch")).filter(|path| is_old(path)) {
        Lease::remove_if_unused(&path);
    }

    let keys: Vec<PathBuf> = children(&cache.join("builds")).collect();
    let others = ["incremental", "outputs"].map(|name| cache.join(name));
    let mut entries: Vec<(SystemTime, u64, PathBuf)> = keys
        .iter()
        .chain(&others)
        .flat_map(|folder| children(folder))
        .map(|path| (last_used(&path), size(&path), path))
        .collect();
    entries.sort();
    let mut total: u64 = entries.iter().map(|entry| entry.1).sum();
    for (_, size, path) in entries {
        if total > limit.0 && Lease::remove_if_unused(&path) {
            total -= size;
        }
    }
    // Only the empty ones go: those of failed builds and of evicted entries.
    for key in keys.iter().filter(|key| is_old(key)) {
        let _ = fs::remove_dir(key);
    }
}
