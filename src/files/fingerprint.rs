//! Detects changes to the content of files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::model::ByteSize;

/// A larger file is compared by its stamp alone, so touching it counts as a change.
const HASH_LIMIT: ByteSize = ByteSize::mib(16);
/// The same limit, for `Fingerprint::skim`.
const SKIM_LIMIT: ByteSize = ByteSize::kib(64);

/// A file's content at one moment. The default is an absent file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FileState {
    stamp: Option<Stamp>,
    /// Whether an equal stamp proves that the content is equal.
    settled: bool,
    hash: Option<[u8; 32]>,
}

impl FileState {
    /// The file's state now.
    pub fn read(path: &Path) -> Self {
        Self::default().reread(path, HASH_LIMIT)
    }

    fn reread(&self, path: &Path, hash_limit: ByteSize) -> Self {
        let Ok(metadata) = path.metadata() else {
            return Self::default();
        };
        let stamp = Stamp::from(&metadata);
        let wants_hash = metadata.is_file() && metadata.len() <= hash_limit.0;
        if self.settled && self.stamp == Some(stamp) && (self.hash.is_some() || !wants_hash) {
            return *self;
        }
        Self {
            stamp: Some(stamp),
            settled: stamp.is_settled(),
            hash: if wants_hash { hash_file(path) } else { None },
        }
    }

    /// `None` for an absent file.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    /// Whether both states have the same content.
    pub fn same_content(&self, other: &Self) -> bool {
        match (self.hash, other.hash) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.stamp == other.stamp,
        }
    }

    /// Whether the file still has this content.
    pub fn is_current(&self, path: &Path) -> bool {
        self.same_content(&self.reread(path, HASH_LIMIT))
    }

    /// Stricter than `is_current`: a file that was changed and changed back fails this.
    pub fn is_untouched(&self, path: &Path) -> bool {
        self.stamp == Stamp::of(path) && self.is_current(path)
    }
}

/// `None` if the file cannot be read.
pub fn hash_file(path: &Path) -> Option<[u8; 32]> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path).ok()?).ok()?;
    Some(hasher.finalize().into())
}

/// The states of a set of files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<OsString, FileState>);

impl Fingerprint {
    /// Reads the files now.
    pub fn take<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self::default().retake(paths)
    }

    /// Records the files as absent, so that each one that exists counts as changed.
    pub fn absent<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        let state = |path: P| (path.as_ref().into(), FileState::default());
        Self(paths.into_iter().map(state).collect())
    }

    /// Reads only the small files, for when there are thousands that may never change.
    pub fn skim<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self::default().reskim(paths)
    }

    /// As `skim`, reading only the files whose stamps differ from this one's.
    pub fn reskim<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Self {
        self.retake_up_to(paths, SKIM_LIMIT)
    }

    /// A new fingerprint that reads only the files whose stamps differ from this one's.
    pub fn retake<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Self {
        self.retake_up_to(paths, HASH_LIMIT)
    }

    fn retake_up_to<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        hash_limit: ByteSize,
    ) -> Self {
        let state = |path: P| {
            let path = path.as_ref();
            (
                path.into(),
                self.state_or_absent(path).reread(path, hash_limit),
            )
        };
        Self(paths.into_iter().map(state).collect())
    }

    /// Each file, and its state.
    pub fn states(&self) -> impl Iterator<Item = (&Path, &FileState)> {
        self.0.iter().map(|(path, state)| (Path::new(path), state))
    }

    /// Each file, present or not.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(Path::new)
    }

    /// A value that is the same for as long as the contents are.
    pub fn contents(&self) -> impl Serialize {
        let content = |state: &FileState| state.hash.ok_or(state.stamp);
        Vec::from_iter(self.0.iter().map(|(path, state)| (path, content(state))))
    }

    /// When the newest of the files was last written, as seconds and nanoseconds.
    pub fn last_modified(&self) -> Option<(i64, i64)> {
        let stamps = self.0.values().filter_map(FileState::stamp);
        stamps.map(|stamp| stamp.modified).max()
    }

    /// The state of `path`, if it is one of the files.
    pub fn state(&self, path: &Path) -> Option<&FileState> {
        self.0.get(path.as_os_str())
    }

    fn state_or_absent(&self, path: &Path) -> FileState {
        self.state(path).copied().unwrap_or_default()
    }

    /// Whether it has a state for `path`.
    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path.as_os_str())
    }

    /// Adds the files that this fingerprint lacks.
    pub fn absorb(&mut self, other: &Self) {
        for (path, state) in &other.0 {
            self.0.entry(path.clone()).or_insert(*state);
        }
    }

    /// The same states, of `paths` alone.
    pub fn only<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Self {
        let state = |path: P| (path.as_ref().into(), self.state_or_absent(path.as_ref()));
        Self(paths.into_iter().map(state).collect())
    }

    /// Removes the files that `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(Path::new(path)));
    }

    /// Whether both have the same files, with the same bytes.
    pub fn same_content(&self, other: &Self) -> bool {
        let mut pairs = self.0.values().zip(other.0.values());
        self.0.keys().eq(other.0.keys()) && pairs.all(|(ours, theirs)| ours.same_content(theirs))
    }

    /// The files that are not the same in both.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Path> {
        let added = other.paths().filter(|path| !self.contains(path));
        self.paths().chain(added).filter(|path| {
            let ours = self.state_or_absent(path);
            !ours.same_content(&other.state_or_absent(path))
        })
    }

    /// Whether every file still has the same content.
    pub fn is_current(&self) -> bool {
        self.states().all(|(path, state)| state.is_current(path))
    }

    /// Whether no file has been written since.
    pub fn is_untouched(&self) -> bool {
        self.states().all(|(path, state)| state.is_untouched(path))
    }
}
