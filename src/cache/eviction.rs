//! Keeps the cache under its size limit, by removing the least recently used entries.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::folder::Cache;
use super::lease::Lease;
use crate::files::children;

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
    /// Records that the cache has grown, so that the next `trim` checks its size.
    pub fn note_growth(&self) {
        self.has_grown.store(true, Ordering::Relaxed);
    }

    /// Brings the cache under its limit. This is slow, so call it after a verdict.
    pub fn trim(&self) {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return;
        }
        let cache = self.path();
        for path in children(&cache.join("scratch")).filter(|path| is_old(path)) {
            Lease::remove_if_unused(&path);
        }

        let keys: Vec<PathBuf> = children(&cache.join("builds")).collect();
        let others = [cache.join("incremental"), cache.join("outputs")];
        let mut entries = Vec::new();
        for folder in keys.iter().chain(&others) {
            entries.extend(children(folder).map(|path| (last_used(&path), size(&path), path)));
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        for (_, size, path) in entries {
            if total > self.limit().0 && Lease::remove_if_unused(&path) {
                total -= size;
            }
        }
        // This removes only empty folders, which failed builds and evicted entries leave.
        for key in keys.iter().filter(|key| is_old(key)) {
            let _ = fs::remove_dir(key);
        }
    }
}

/// A newer folder may belong to a process that has not locked it yet.
fn is_old(path: &Path) -> bool {
    const ABANDONED_AFTER: Duration = Duration::from_secs(10);
    let age = last_used(path).elapsed();
    age.is_ok_and(|age| age > ABANDONED_AFTER)
}
