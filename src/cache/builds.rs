//! Finished builds.
//!
//! A build lives in `builds/KEY/ANY/`. The key covers what is known before compiling; the entry's
//! manifest lists every file that the compiler read and wrote. An entry is used only if all of
//! those are unchanged, and the manifest is written last, so a damaged entry is simply a miss.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::eviction;
use super::folder::Cache;
use super::lease::Lease;
use super::sealed::{load, store};
use crate::files::{self, Fingerprint, Stamp};
use crate::text::{list, shown};

const MANIFEST: &str = "manifest";

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    inputs: Fingerprint,
    variables: Vec<(String, Option<OsString>)>,
    outputs: Fingerprint,
}

/// A finished build, which is not evicted while this lives.
#[derive(Debug)]
pub struct Entry {
    lease: Lease,
    pub inputs: Fingerprint,
    outputs: Fingerprint,
}

impl Entry {
    /// Its folder.
    pub fn path(&self) -> &Path {
        self.lease.path()
    }

    /// False once someone has deleted it.
    pub fn is_present(&self) -> bool {
        self.path().join(MANIFEST).exists() && self.outputs.paths().all(Path::exists)
    }
}

impl Cache {
    /// The newest entry for `key` that is still valid.
    pub fn find(&self, key: &str) -> Option<Entry> {
        let entries = eviction::newest_first(&self.path().join("builds").join(key));
        entries.iter().find_map(|path| {
            let mut lease = Lease::open(path).ok()?;
            let Manifest {
                inputs,
                variables,
                outputs,
            } = load(&path.join(MANIFEST))?;
            let is_valid = variables
                .iter()
                .all(|(name, value)| std::env::var_os(name) == *value)
                && outputs.paths().all(|output| output.starts_with(path))
                && inputs.is_current()
                && outputs.is_current();
            if !is_valid {
                let changed = inputs
                    .states()
                    .filter(|(path, state)| !state.is_current(path));
                log::info!(
                    "a cached build is out of date; changed files: [{}]",
                    list(changed.map(|(path, _)| shown(path)))
                );
            }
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

    /// A folder for a new entry, which is removed unless it is given to `finish`.
    pub fn begin(&self, key: &str) -> Result<Lease> {
        self.note_growth();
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

        store(&lease.path().join(MANIFEST), &manifest).with_context(|| self.cannot_write())?;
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
}

/// A folder for a tool's temporary files, whose age tells when the tool started.
pub struct BuildScratch {
    pub folder: Lease,
    started: Stamp,
}
impl BuildScratch {
    /// An empty one, in the cache.
    pub fn new(cache: &Cache) -> Result<Self> {
        let folder = cache.scratch()?;
        let started = Stamp::of(folder.path()).ok_or_else(|| cache.vanished())?;
        Ok(Self { folder, started })
    }

    /// Where the tool is to list the files that it read.
    pub fn depfile(&self) -> PathBuf {
        self.folder.path().join("inputs.d")
    }

    /// `None` if one of the files has changed since the tool started.
    pub fn fingerprint(&self, paths: impl IntoIterator<Item = PathBuf>) -> Option<Fingerprint> {
        let inputs = Fingerprint::take(paths);
        let is_new = |stamp: Stamp| stamp.changed_since(&self.started) && !stamp.is_in_future();
        let has_changed = inputs
            .states()
            .any(|(_, state)| state.stamp().is_some_and(is_new));
        (!has_changed).then_some(inputs)
    }
}
