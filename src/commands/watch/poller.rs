//! Finds changes by looking, for file systems that report none.
//!
//! The poller in `notify` goes by whole seconds or hashes every file, and looks everywhere equally
//! often. This one looks often where the user is working, and seldom elsewhere.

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
/// The pause after a look is this many times as long as the look, to stay under 1% of a core.
const REST_FACTOR: u32 = 300;
/// A few dozen problems are looked at on every tick, whatever it costs.
const FEW_FOLDERS: usize = 100;
const HOT_FOLDERS: usize = 12;

enum Seen {
    Folder,
    /// The content too, for as long as another write might leave the same stamp.
    File(Option<Stamp>, Option<FileState>),
}

type Listing = HashMap<PathBuf, Seen>;

#[derive(Default)]
struct State {
    listings: BTreeMap<PathBuf, Listing>,
    hot: VecDeque<PathBuf>,
}

impl State {
    fn heat(&mut self, folder: &Path) {
        self.hot.retain(|hot| hot != folder);
        self.hot.push_front(folder.to_owned());
        self.hot.truncate(HOT_FOLDERS);
    }
}

/// A thread that looks at folders, for as long as this lives.
pub struct Poller(Arc<Mutex<State>>);

impl Poller {
    /// Hints will go to `sender`.
    pub fn start(sender: Sender<Message>) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::downgrade(&state);
        thread::spawn(move || poll(&shared, &sender));
        Self(state)
    }

    /// Looks at `folder` from now on.
    pub fn add(&self, folder: &Path) {
        lock(&self.0)
            .listings
            .entry(folder.to_owned())
            .or_insert_with(|| list(folder));
    }

    /// Stops looking at `folder`.
    pub fn remove(&self, folder: &Path) {
        lock(&self.0).listings.remove(folder);
    }

    /// Looks at `folder` on every tick.
    pub fn favour(&self, folder: &Path) {
        lock(&self.0).heat(folder);
    }
}

fn poll(state: &Weak<Mutex<State>>, sender: &Sender<Message>) {
    let mut next_sweep = Instant::now();
    while let Some(state) = state.upgrade() {
        let started = Instant::now();
        let is_sweep = started >= next_sweep || lock(&state).listings.len() <= FEW_FOLDERS;
        let folders: Vec<PathBuf> = match is_sweep {
            true => lock(&state).listings.keys().cloned().collect(),
            false => lock(&state).hot.iter().cloned().collect(),
        };
        for folder in folders {
            for (path, change) in look(&mut lock(&state), &folder) {
                let _ = sender.send(Message::Hint(path, change));
            }
        }
        if is_sweep {
            next_sweep = Instant::now() + started.elapsed() * REST_FACTOR;
        }
        drop(state);
        thread::sleep(TICK);
    }
}

fn list(folder: &Path) -> Listing {
    let seen = |path: PathBuf| {
        let seen = match path.metadata() {
            Ok(metadata) if metadata.is_dir() => Seen::Folder,
            metadata => {
                let stamp = metadata.ok().as_ref().map(Stamp::from);
                Seen::File(
                    stamp,
                    stamp
                        .filter(|stamp| !stamp.is_settled())
                        .map(|_| FileState::read(&path)),
                )
            }
        };
        (path, seen)
    };
    children(folder).map(seen).collect()
}

fn look(state: &mut State, folder: &Path) -> Vec<(PathBuf, Change)> {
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
        changes.extend((!is_same).then(|| (path.clone(), Change::Unknown)));
    }
    changes.extend(before.into_keys().map(|path| (path, Change::Gone)));
    if !changes.is_empty() {
        state.heat(folder);
    }
    changes
}
