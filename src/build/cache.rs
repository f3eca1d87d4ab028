//! The `.judge` folder.
//!
//! A build lives in `builds/KEY/ANY/`. The key covers what is known before compiling; the entry's
//! manifest lists every file that the compiler read and wrote. An entry is used only if all of
//! those are unchanged, and the manifest is written last, so a damaged entry is simply a miss.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::eviction;
use crate::files::{self, Fingerprint, Lease};
use crate::text::shown;

const MANIFEST: &str = "manifest";

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    inputs: Fingerprint,
    variables: Vec<(String, Option<OsString>)>,
    outputs: Fingerprint,
}

#[derive(Debug)]
pub struct Entry {
    lease: Lease,
    pub inputs: Fingerprint,
    outputs: Fingerprint,
}

impl Entry {
    pub fn path(&self) -> &Path {
        self.lease.path()
    }

    /// False once someone has deleted it.
    pub fn is_present(&self) -> bool {
        self.path().join(MANIFEST).exists() && self.outputs.paths().all(Path::exists)
    }
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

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

    pub fn vanished(&self) -> anyhow::Error {
        let message = format!(
            "{} was deleted while in use; try again",
            shown(&self.folder)
        );
        io::Error::new(ErrorKind::NotFound, message).into()
    }

    pub fn cannot_write(&self) -> String {
        format!(
            "cannot write in {}; make it a writable folder with free space",
            shown(&self.folder)
        )
    }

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

    pub fn scratch(&self) -> Result<Lease> {
        Lease::create(&self.folder("scratch")?).with_context(|| self.cannot_write())
    }

    pub fn find(&self, key: &str) -> Option<Entry> {
        let entries = eviction::newest_first(&self.folder.join("builds").join(key));
        entries.iter().find_map(|path| {
            let mut lease = Lease::open(path).ok()?;
            let Manifest {
                inputs,
                variables,
                outputs,
            } = files::load(&path.join(MANIFEST))?;
            let is_valid = variables
                .iter()
                .all(|(name, value)| std::env::var_os(name) == *value)
                && outputs.paths().all(|output| output.starts_with(path))
                && inputs.is_current()
                && outputs.is_current();
            is_valid.then(|| {
                lease.keep();
                Entry {
                    lease,
                    inputs,
                    outputs,
                }
            })
        })
    }

    pub fn begin(&self, key: &str) -> Result<Lease> {
        let parent = self.folder(Path::new("builds").join(key))?;
        Lease::create(&parent).with_context(|| self.cannot_write())
    }

    /// `variables` are those of the environment that the compiler read.
    pub fn finish(
        &self,
        mut lease: Lease,
        inputs: Fingerprint,
        variables: &[String],
    ) -> Result<Entry> {
        /// A header edited all day must not make every lookup slower.
        const ENTRIES_FOR_A_KEY: usize = 8;
        let manifest = Manifest {
            inputs,
            variables: variables
                .iter()
                .map(|name| (name.clone(), std::env::var_os(name)))
                .collect(),
            outputs: Fingerprint::take(files::walk(lease.path())?),
        };
        // `store` would make the folder again, and seal an entry whose program is gone.
        if !lease.path().is_dir() {
            return Err(self.vanished());
        }
        files::store(&lease.path().join(MANIFEST), &manifest)
            .with_context(|| self.cannot_write())?;
        lease.keep();
        let siblings = eviction::newest_first(lease.path().parent().unwrap_or(lease.path()));
        for old in siblings.iter().skip(ENTRIES_FOR_A_KEY) {
            Lease::remove_if_unused(old);
        }
        Ok(Entry {
            lease,
            inputs: manifest.inputs,
            outputs: manifest.outputs,
        })
    }

    /// A slow answer that holds for as long as `key` and the files in `inputs` stay the same.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        inputs: impl FnOnce() -> Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let name = files::digest(key);
        if let Some((inputs, answer)) =
            files::load::<(Fingerprint, T)>(&self.folder.join("facts").join(&name))
            && inputs.is_current()
        {
            return Ok(answer);
        }
        let remembered = (Fingerprint::take(inputs()), compute()?);
        if let Ok(folder) = self.folder("facts") {
            let _ = files::store(&folder.join(name), &remembered);
        }
        Ok(remembered.1)
    }
}
