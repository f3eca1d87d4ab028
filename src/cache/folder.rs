//! The cache's folder, and its error messages.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};

use super::lease::Lease;
use crate::model::ByteSize;
use crate::text::shown;

/// A workspace's `.judge`. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: ByteSize,
    /// Whether this process has added to it since it was last trimmed.
    pub(super) has_grown: Arc<AtomicBool>,
}

impl Cache {
    /// Nothing is written until it is needed.
    pub fn new(root: &Path, limit: ByteSize) -> Self {
        Self {
            folder: root.join(".judge"),
            limit,
            has_grown: Arc::default(),
        }
    }

    /// The size that `trim` keeps it under.
    pub fn limit(&self) -> ByteSize {
        self.limit
    }

    /// The folder, which may not exist yet.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Whether an error may come from the cache being deleted, so that a retry may work.
    pub fn may_have_vanished(error: &anyhow::Error) -> bool {
        let mut causes = error.chain().filter_map(|e| e.downcast_ref::<io::Error>());
        causes.any(|cause| cause.kind() == ErrorKind::NotFound)
    }

    /// The error for a cache that was deleted while in use.
    pub fn vanished(&self) -> anyhow::Error {
        let folder = shown(&self.folder);
        let message = format!("{folder} was deleted while in use; try again");
        io::Error::new(ErrorKind::NotFound, message).into()
    }

    /// The message for a failed write in the cache.
    pub fn cannot_write(&self) -> String {
        let folder = shown(&self.folder);
        format!("cannot write in {folder}; make it a writable folder with free space")
    }

    /// The error for a disk with no space.
    pub fn disk_full(&self) -> anyhow::Error {
        let folder = shown(&self.folder);
        anyhow::anyhow!("no space is left on the disk that holds {folder}; free some")
    }

    /// Makes a folder in the cache, and hides the cache from git.
    pub fn folder(&self, inside: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(inside);
        self.create(&path).with_context(|| self.cannot_write())?;
        Ok(path)
    }

    fn create(&self, path: &Path) -> io::Result<()> {
        // A file where a folder belongs is damage, so it is removed.
        let mut inner = path.ancestors().take_while(|above| *above != self.folder);
        if let Some(stray) = inner.find(|above| above.is_file()) {
            fs::remove_file(stray)?;
        }
        // Not `create_dir_all`: a workspace that has been moved must not be created again.
        if let Err(error) = fs::create_dir(&self.folder)
            && !self.folder.is_dir()
        {
            return Err(error);
        }
        fs::create_dir_all(path)?;
        let ignore = self.folder.join(".gitignore");
        if !ignore.exists() {
            fs::write(ignore, "*\n")?;
        }
        Ok(())
    }

    /// A temporary folder.
    pub fn scratch(&self) -> Result<Lease> {
        Lease::create(&self.folder("scratch")?).with_context(|| self.cannot_write())
    }
}
