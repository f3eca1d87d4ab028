//! Writing among the user's files: whole or not at all.

use std::fs::{self, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::text::shown;

static UNFINISHED: AtomicUsize = AtomicUsize::new(0);

/// Does writes that must all land, or all be undone, before an interrupted process ends.
pub fn all_or_nothing<T>(write: impl FnOnce() -> T) -> T {
    UNFINISHED.fetch_add(1, SeqCst);
    let outcome = write();
    UNFINISHED.fetch_sub(1, SeqCst);
    outcome
}

/// Returns once no `all_or_nothing` is under way.
pub fn wait_for_writes() {
    while UNFINISHED.load(std::sync::atomic::Ordering::SeqCst) > 0 {
        thread::sleep(Duration::from_millis(5));
    }
}

fn cannot_write(path: &Path) -> String {
    format!(
        "cannot write {}; check the folder's permissions and the free space",
        shown(path)
    )
}

/// A hidden name, so that nothing half-written is taken for a case. The umask trims `mode`.
fn temporary(mode: u32) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(".judge-new-")
        .permissions(Permissions::from_mode(mode));
    builder
}

/// Returns `false`, and writes nothing, if the path is taken.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let write = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = temporary(0o666).tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Ok(_) => Ok(true),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(failure) => Err(failure.error),
        }
    };
    all_or_nothing(write).with_context(|| cannot_write(path))
}

/// Lets `fill` write a folder, which then appears at once. Returns `false` if the path is taken.
pub fn create_folder(path: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let parent = path.parent().unwrap_or(path);
    all_or_nothing(|| {
        let draft = fs::create_dir_all(parent)
            .and_then(|()| temporary(0o777).tempdir_in(parent))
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

/// Changes one of the user's files, or makes it. It is whole at every moment, and a link to it stays a link.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut file = temporary(0o666).tempfile_in(real.parent().unwrap_or(&real))?;
        file.write_all(bytes)?;
        real.metadata().map_or(Ok(()), |old| {
            file.as_file().set_permissions(old.permissions())
        })?;
        file.as_file().sync_all()?;
        file.persist(real)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    all_or_nothing(write).with_context(|| cannot_write(path))
}
