//! Folders in the cache that no other `judge` process removes while they are in use.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A folder in use.
#[derive(Debug)]
pub struct Lease {
    path: PathBuf,
    lock: File,
    is_temporary: bool,
}

impl Lease {
    /// A new folder in `parent`, which is removed with the lease unless it is kept.
    pub fn create(parent: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("").tempdir_in(parent)?;
        let mut lease = Self::open(&folder.keep())?;
        lease.is_temporary = true;
        Ok(lease)
    }

    /// Locks a folder that exists.
    pub fn open(path: &Path) -> io::Result<Self> {
        let lock = File::open(path)?;
        // On a file system without locks, a folder in use may be evicted; the work is then redone.
        let _ = lock.lock_shared();
        Ok(Self {
            path: path.to_owned(),
            lock,
            is_temporary: false,
        })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps the folder, and marks it as the most recently used.
    pub fn keep(&mut self) {
        self.is_temporary = false;
        let _ = self.lock.set_modified(SystemTime::now());
    }

    /// Removes a file, or a folder that no process has locked. Returns whether it was removed.
    pub fn remove_if_unused(path: &Path) -> bool {
        if !path.is_dir() {
            return fs::remove_file(path).is_ok();
        }
        // The lock is held until the folder is gone.
        let lock = File::open(path);
        if let Ok(lock) = &lock
            && let Err(fs::TryLockError::WouldBlock) = lock.try_lock()
        {
            return false;
        }
        fs::remove_dir_all(path).is_ok()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.is_temporary {
            let _ = fs::remove_dir_all(&self.path);
        }
    }
}
