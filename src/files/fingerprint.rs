//! Tells whether files still hold what they held.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::model::ByteSize;

/// The coarsest file clock in use (FAT) ticks every two seconds.
const CLOCK_TICK: Duration = Duration::from_millis(2100);

/// What the file system says about a file. Any write changes it, unless the clock has not ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    modified: (i64, i64),
    /// Unlike `modified`, no program can set this back.
    changed: (i64, i64),
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::from)
    }

    /// Whether this file changed no earlier than the other.
    pub fn changed_since(&self, other: &Self) -> bool {
        self.changed >= other.changed
    }

    /// Whether a further write is sure to give another stamp.
    pub fn is_settled(&self) -> bool {
        now().abs_diff(self.change_time()) > CLOCK_TICK
    }

    /// Whether it has been renamed since `time`. That changes a folder, and leaves it unmodified.
    pub fn was_moved_after(&self, time: SystemTime) -> bool {
        /// File times come from a clock that lags by a tick.
        const LAG: Duration = Duration::from_millis(10);
        self.changed != self.modified
            && UNIX_EPOCH + self.change_time() + LAG > time
            && !self.is_in_future()
    }

    /// As on a network share whose clock runs ahead.
    pub fn is_in_future(&self) -> bool {
        self.change_time() > now() + CLOCK_TICK
    }

    fn change_time(&self) -> Duration {
        let (seconds, nanoseconds) = self.changed;
        Duration::new(seconds.max(0) as u64, nanoseconds as u32)
    }
}

fn now() -> Duration {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
}

impl From<&Metadata> for Stamp {
    fn from(metadata: &Metadata) -> Self {
        Self {
            inode: metadata.ino(),
            size: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// A file's content at one moment. The default is an absent file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FileState {
    stamp: Option<Stamp>,
    settled: bool,
    hash: Option<[u8; 32]>,
}

impl FileState {
    /// Larger files go by their stamp alone, so touching one counts as a change.
    const HASHED: ByteSize = ByteSize::mib(16);

    /// The file's state now.
    pub fn read(path: &Path) -> Self {
        Self::default().reread(path, Self::HASHED)
    }

    fn reread(&self, path: &Path, hashed: ByteSize) -> Self {
        let Ok(metadata) = path.metadata() else {
            return Self::default();
        };
        let stamp = Stamp::from(&metadata);
        let wants_hash = metadata.is_file() && metadata.len() <= hashed.0;
        if self.settled && self.stamp == Some(stamp) && (self.hash.is_some() || !wants_hash) {
            return *self;
        }
        let hash = || {
            let mut hasher = blake3::Hasher::new();
            hasher.update_reader(File::open(path).ok()?).ok()?;
            Some(hasher.finalize().into())
        };
        Self {
            stamp: Some(stamp),
            settled: stamp.is_settled(),
            hash: if wants_hash { hash() } else { None },
        }
    }

    /// `None` for an absent file.
    pub fn stamp(&self) -> Option<Stamp> {
        self.stamp
    }

    /// Whether both saw the same bytes.
    pub fn same_content(&self, other: &Self) -> bool {
        match (self.hash, other.hash) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.stamp == other.stamp,
        }
    }

    /// Whether the file still holds what it held.
    pub fn is_current(&self, path: &Path) -> bool {
        self.same_content(&self.reread(path, Self::HASHED))
    }

    /// Stricter than `is_current`: a file that was changed and changed back fails this.
    pub fn is_untouched(&self, path: &Path) -> bool {
        self.stamp == Stamp::of(path) && self.is_current(path)
    }
}

/// The states of a set of files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<OsString, FileState>);

impl Fingerprint {
    /// Reads the files now.
    pub fn take<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self::default().retake(paths)
    }

    /// Reads only the small files, for when there are thousands that may never change.
    pub fn skim<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Self {
        Self::default().reskim(paths)
    }

    /// As `skim`, reading only the files whose stamps differ from this one's.
    pub fn reskim<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Self {
        self.retake_up_to(paths, ByteSize::kib(64))
    }

    /// A new fingerprint that reads only the files whose stamps differ from this one's.
    pub fn retake<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Self {
        self.retake_up_to(paths, FileState::HASHED)
    }

    fn retake_up_to<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        hashed: ByteSize,
    ) -> Self {
        let state = |path: P| {
            let path = path.as_ref();
            let known = self.0.get(path.as_os_str()).copied().unwrap_or_default();
            (path.into(), known.reread(path, hashed))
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
        self.0
            .iter()
            .map(|(path, state)| (path, content(state)))
            .collect::<Vec<_>>()
    }

    /// When the newest of the files was last written, as seconds and nanoseconds.
    pub fn last_modified(&self) -> Option<(i64, i64)> {
        self.0
            .values()
            .filter_map(|state| Some(state.stamp?.modified))
            .max()
    }

    /// What it has for `path`.
    pub fn state(&self, path: &Path) -> Option<&FileState> {
        self.0.get(path.as_os_str())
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

    /// Forgets the other files.
    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(Path::new(path)));
    }

    /// Whether both have the same files, with the same bytes.
    pub fn same_content(&self, other: &Self) -> bool {
        self.0.len() == other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(ours, theirs)| ours.0 == theirs.0 && ours.1.same_content(theirs.1))
    }

    /// The files that are not the same in both.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Path> {
        let differs = |path: &&Path| {
            !self
                .state(path)
                .copied()
                .unwrap_or_default()
                .same_content(&other.state(path).copied().unwrap_or_default())
        };
        self.paths()
            .chain(other.paths().filter(|path| !self.contains(path)))
            .filter(differs)
    }

    /// Whether every file still holds what it held.
    pub fn is_current(&self) -> bool {
        self.states().all(|(path, state)| state.is_current(path))
    }

    /// Whether no file has been written since.
    pub fn is_untouched(&self) -> bool {
        self.states().all(|(path, state)| state.is_untouched(path))
    }
}
