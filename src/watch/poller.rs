//! Finds changes by scanning folders, for file systems that report none.
//!
//! The poller in `notify` either compares whole seconds or hashes every file, and scans everywhere
//! equally often. This one scans often where the user is working, and seldom elsewhere.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::message::{Change, Message};
use crate::files::{FileState, Stamp, children};
use crate::model::lock;

const TICK: Duration = Duration::from_millis(100);
/// The pause after a full scan is this many times as long as the scan, to stay under 1% of a core.
const REST_FACTOR: u32 = 300;
/// A few dozen problems are scanned on every tick, whatever it costs.
const FEW_FOLDERS: usize = 100;
const HOT_FOLDERS: usize = 12;

enum Seen {
    Folder,
    /// The content too, for as long as another write might leave the same stamp.
    File(Option<Stamp>, Option<FileState>),
}

impl Seen {
    fn read(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else {
            return Self::File(None, None);
        };
        if metadata.is_dir() {
            return Self::Folder;
        }
        let stamp = Stamp::from(&metadata);
        if stamp.is_settled() {
            Self::File(Some(stamp), None)
        } else {
            Self::File(Some(stamp), Some(FileState::read(path)))
        }
    }
}

type Listing = HashMap<PathBuf, Seen>;

#[derive(Default)]
struct State {
    listings: BTreeMap<PathBuf, Listing>,
    /// The folders used most recently, which are scanned on every tick.
    hot: VecDeque<PathBuf>,
}

impl State {
    fn mark_hot(&mut self, folder: &Path) {
        self.hot.retain(|hot| hot != folder);
        self.hot.push_front(folder.to_owned());
        self.hot.truncate(HOT_FOLDERS);
    }
}

/// A thread that scans folders, for as long as this lives.
pub struct Poller(Arc<Mutex<State>>);

impl Poller {
    /// Hints will go to `sender`.
    pub fn start(sender: Sender<Message>) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::downgrade(&state);
        thread::spawn(move || poll(&shared, &sender));
        Self(state)
    }

    /// Scans `folder` from now on.
    pub fn add(&self, folder: &Path) {
        lock(&self.0)
            .listings
            .entry(folder.to_owned())
            .or_insert_with(|| list(folder));
    }

    /// Stops scanning `folder`.
    pub fn remove(&self, folder: &Path) {
        lock(&self.0).listings.remove(folder);
    }

    /// Scans `folder` on every tick.
    pub fn prioritize(&self, folder: &Path) {
        lock(&self.0).mark_hot(folder);
    }
}

fn poll(state: &Weak<Mutex<State>>, sender: &Sender<Message>) {
    let mut next_full_scan = Instant::now();
    while let Some(state) = state.upgrade() {
        let started = Instant::now();
        let is_full_scan = started >= next_full_scan || lock(&state).listings.len() <= FEW_FOLDERS;
        let folders: Vec<PathBuf> = if is_full_scan {
            lock(&state).listings.keys().cloned().collect()
        } else {
            lock(&state).hot.iter().cloned().collect()
        };
        for folder in folders {
            for (path, change) in scan(&mut lock(&state), &folder) {
                let _ = sender.send(Message::Hint(path, change));
            }
        }
        if is_full_scan {
            next_full_scan = Instant::now() + started.elapsed() * REST_FACTOR;
        }
        drop(state);
        thread::sleep(TICK);
    }
}

fn list(folder: &Path) -> Listing {
    children(folder)
        .map(|path| (path.clone(), Seen::read(&path)))
        .collect()
}

fn scan(state: &mut State, folder: &Path) -> Vec<(PathBuf, Change)> {
    let Some(listing) = state.listings.get_mut(folder) else {
        return Vec::new();
    };
    let mut before = std::mem::replace(listing, list(folder));
    let mut changes = Vec::new();
    for (path, now) in listing.iter() {
        let is_same = match (before.remove(path), now) {
            (Some(Seen::Folder), Seen::Folder) => true,
            (Some(Seen::File(old, content)), Seen::File(new, _)) => {
                old == *new && content.is_none_or(|content| content.is_current(path))
            }
            _ => false,
        };
        if !is_same {
            changes.push((path.clone(), Change::Unknown));
        }
    }
    changes.extend(before.into_keys().map(|path| (path, Change::Gone)));
    if !changes.is_empty() {
        state.mark_hot(folder);
    }
    changes
}
