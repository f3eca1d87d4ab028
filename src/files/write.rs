//! Atomic writes to the user's files and folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::{Builder, NamedTempFile};

use crate::text::shown;

/// Hides temporary files, so that a half-written one is not taken for a case.
const TEMPORARY_PREFIX: &str = ".judge-new-";

/// How many calls of `all_or_nothing` are running.
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Runs `write`. If the process is interrupted, it waits for `write` to return before it exits.
pub fn all_or_nothing<T>(write: impl FnOnce() -> T) -> T {
    UNFINISHED.fetch_add(1, SeqCst);
    let outcome = write();
    UNFINISHED.fetch_sub(1, SeqCst);
    outcome
}

/// Returns once no `all_or_nothing` is running.
pub fn wait_for_writes() {
    while UNFINISHED.load(SeqCst) > 0 {
        thread::sleep(Duration::from_millis(5));
    }
}

fn cannot_write(path: &Path) -> String {
    let path = shown(path);
    format!("cannot write {path}; check the folder's permissions and the free space")
}

/// A file beside `path` that holds `bytes`. It has the usual permissions, and not private ones.
fn temporary_file(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let mut file = Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |name| File::create_new(name))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Creates a file. Returns `false`, and writes nothing, if the path exists.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file = temporary_file(path, bytes)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Ok(_) => Ok(true),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failure) => Err(failure.error),
        }
    };
    all_or_nothing(write).with_context(|| cannot_write(path))
}

/// Lets `fill` write a folder, which then appears at once. Returns `false` if the path exists.
pub fn create_folder(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let parent = path.parent().unwrap_or(path);
    all_or_nothing(|| {
        let draft = fs::create_dir_all(parent)
            .and_then(|()| Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(parent))
            .with_context(|| cannot_write(path))?;
        fill(draft.path())?;
        // A rename replaces nothing but an empty folder.
        match fs::rename(draft.path(), path) {
            Ok(()) => Ok(true),
            Err(_) if path.symlink_metadata().is_ok() => Ok(false),
            Err(error) => Err(error).with_context(|| cannot_write(path)),
        }
    })
}

/// Replaces or creates one of the user's files. A link to it stays a link.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let file = temporary_file(&real, bytes)?;
        if let Ok(old) = real.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(real)?;
        Ok(())
    };
    all_or_nothing(write).with_context(|| cannot_write(path))
}
