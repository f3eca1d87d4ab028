//! The cache's own folder, and the errors that come of it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lease::Lease;
use super::sealed::{digest, load, store};
use crate::files::Fingerprint;
use crate::text::shown;

/// A workspace's `.judge`. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    /// Whether this process has added to it since it was last trimmed.
    pub(super) has_grown: Arc<AtomicBool>,
}

impl Cache {
    /// Nothing is written until it is needed.
    pub fn new(root: &Path) -> Self {
        Self {
            folder: root.join(".judge"),
            has_grown: Arc::default(),
        }
    }

    /// The folder, which may not exist yet.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Whether an error may come from the cache being deleted, so that another try is worth it.
    pub fn may_have_vanished(error: &anyhow::Error) -> bool {
        let mut causes = error
            .chain()
            .filter_map(|cause| cause.downcast_ref::<io::Error>());
        causes.any(|cause| cause.kind() == ErrorKind::NotFound)
    }

    /// The error for a cache that was deleted under us.
    pub fn vanished(&self) -> anyhow::Error {
        let message = format!(
            "{} was deleted while in use; try again",
            shown(&self.folder)
        );
        io::Error::new(ErrorKind::NotFound, message).into()
    }

    /// What to say when a write in the cache fails.
    pub fn cannot_write(&self) -> String {
        format!(
            "cannot write in {}; make it a writable folder with free space",
            shown(&self.folder)
        )
    }

    /// The error for a disk with no space.
    pub fn disk_full(&self) -> anyhow::Error {
        anyhow::anyhow!(
            "no space is left on the disk that holds {}; free some",
            shown(&self.folder)
        )
    }

    /// Makes a folder in the cache, and hides the cache from git.
    pub fn folder(&self, inside: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(inside);
        let ignore = self.folder.join(".gitignore");
        let create = || {
            // A stray file where a folder belongs is damage like any other.
            let mut inner = path.ancestors().take_while(|above| *above != self.folder);
            if let Some(stray) = inner.find(|above| above.is_file()) {
                fs::remove_file(stray)?;
            }
            // A workspace that has been moved must not come back as an empty folder.
            fs::create_dir(&self.folder).or_else(|error| {
                if self.folder.is_dir() {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
            fs::create_dir_all(&path)?;
            if ignore.exists() {
                Ok(())
            } else {
                fs::write(&ignore, "*\n")
            }
        };
        create().with_context(|| self.cannot_write())?;
        Ok(path)
    }

    /// A temporary folder.
    pub fn scratch(&self) -> Result<Lease> {
        Lease::create(&self.folder("scratch")?).with_context(|| self.cannot_write())
    }

    /// What was last stored under `key`.
    pub fn recall<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        load(&self.folder.join("facts").join(digest(key)))
    }

    /// Stores a small value. One that cannot be stored is simply worked out again.
    pub fn note(&self, key: &impl Serialize, value: &impl Serialize) {
        if let Ok(folder) = self.folder("facts") {
            let _ = store(&folder.join(digest(key)), value);
        }
    }

    /// A slow answer that holds for as long as `key` and the files in `inputs` stay the same.
    /// An error is not remembered, since its cause may pass.
    pub fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        key: &impl Serialize,
        inputs: impl FnOnce() -> Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some((inputs, answer)) = self.recall::<(Fingerprint, T)>(key)
            && inputs.is_current()
        {
            return Ok(answer);
        }
        let remembered = (Fingerprint::take(inputs()), compute()?);
        self.note(key, &remembered);
        Ok(remembered.1)
    }
}
