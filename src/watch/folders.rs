//! The watched folders. Watches are not recursive, so that the cache and hidden folders cost
//! nothing, and so that a folder behind a link is known by the link's name.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{
    Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};

use super::message::{Change, Message};
use super::poller::Poller;
use crate::files::descend;
use crate::model::Event;
use crate::problem::{CPH_FOLDER, is_searched};
use crate::process;

enum Backend {
    Events(RecommendedWatcher),
    Polling(Poller),
}

/// The watched folders.
pub struct Folders {
    backend: Backend,
    root: PathBuf,
    sender: Sender<Message>,
    /// From our name for a folder, or for a link to a file, to its real path.
    real: BTreeMap<PathBuf, PathBuf>,
    /// The reverse: all our names for a real path.
    names: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Folders {
    /// Watches none yet. Hints will go to `sender`.
    pub fn new(root: PathBuf, sender: Sender<Message>, poll: bool) -> Self {
        let backend = if poll {
            Backend::Polling(Poller::start(sender.clone()))
        } else {
            match event_source(sender.clone()) {
                Ok(watcher) => Backend::Events(watcher),
                Err(error) => {
                    let reason = format!("file events are not available ({error})");
                    Backend::Polling(fall_back(&sender, &reason))
                }
            }
        };
        Self {
            backend,
            root,
            sender,
            real: BTreeMap::new(),
            names: HashMap::new(),
        }
    }

    /// Our names for the path of an event.
    pub fn names_of(&self, path: &Path) -> Vec<PathBuf> {
        let mut all = Vec::new();
        if let (Some(parent), Some(file)) = (path.parent(), path.file_name())
            && let Some(folders) = self.names.get(parent)
        {
            all.extend(folders.iter().map(|folder| folder.join(file)));
        }
        if let Some(names) = self.names.get(path) {
            all.extend_from_slice(names);
        }
        all.dedup();
        all
    }

    /// Whether changes in the folder are reported.
    pub fn is_watched(&self, path: &Path) -> bool {
        self.real.contains_key(path)
    }

    /// The name and the real path of each watch at or under `top`.
    fn under<'a>(&'a self, top: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a PathBuf)> {
        let from_top = self.real.range(top.to_owned()..);
        from_top.take_while(move |(name, _)| name.starts_with(top))
    }

    /// Watches what is now at or under `top`, and forgets what was there before.
    pub fn follow_tree(&mut self, top: &Path) {
        let moved: Vec<PathBuf> = self
            .under(top)
            .filter(|(name, real)| name.canonicalize().ok().as_ref() != Some(real))
            .map(|(name, _)| name.clone())
            .collect();
        for name in moved {
            self.forget(&name);
        }
        let is_wanted = |path: &Path| !path.is_dir() || is_followed(path);
        for entry in descend(top, is_wanted).flatten() {
            if entry.file_type().is_dir() {
                self.follow_folder(entry.path());
            } else if entry.path_is_symlink() {
                self.follow_file(entry.path());
            }
        }
    }

    /// Watches for `path` to change, or to appear.
    pub fn follow_file(&mut self, path: &Path) {
        // Any folder above it may be replaced, and only that folder's parent gets the event.
        let levels = match self.backend {
            Backend::Events(_) => usize::MAX,
            Backend::Polling(_) => 1,
        };
        let above = path.ancestors().skip(1).filter(|folder| folder.is_dir());
        for folder in above.take(levels) {
            self.follow_folder(folder);
            if self.root.starts_with(folder) {
                break;
            }
        }
        if path.is_symlink()
            && let Ok(real) = path.canonicalize()
        {
            if let Some(folder) = real.parent() {
                self.follow_folder(folder);
            }
            self.remember(path, real);
        }
    }

    /// When polling, scans `top` and the first folders in it most often.
    pub fn prioritize(&self, top: &Path) {
        const FOLDERS: usize = 4;
        if let Backend::Polling(poller) = &self.backend {
            for (_, real) in self.under(top).take(FOLDERS) {
                poller.prioritize(real);
            }
        }
    }

    /// A folder that is already watched is watched again, since it may have been replaced.
    fn follow_folder(&mut self, name: &Path) {
        let Ok(real) = name.canonicalize() else {
            return;
        };
        self.remember(name, real.clone());
        let outcome = match &mut self.backend {
            Backend::Events(watcher) => watcher.watch(&real, RecursiveMode::NonRecursive),
            Backend::Polling(poller) => return poller.add(&real),
        };
        if outcome.is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch)) {
            self.switch_to_polling();
        }
    }

    fn switch_to_polling(&mut self) {
        let reason =
            "the system's limit on file watches is reached (raise fs.inotify.max_user_watches)";
        let poller = fall_back(&self.sender, reason);
        for real in self.real.values().filter(|real| real.is_dir()) {
            poller.add(real);
        }
        self.backend = Backend::Polling(poller);
        // The events that had not arrived yet are lost with the watcher.
        let _ = self.sender.send(Message::Overflow);
    }

    fn remember(&mut self, name: &Path, real: PathBuf) {
        if self.real.get(name) != Some(&real) {
            self.forget(name);
            self.names
                .entry(real.clone())
                .or_default()
                .push(name.to_owned());
            self.real.insert(name.to_owned(), real);
        }
    }

    fn forget(&mut self, name: &Path) {
        let Some(real) = self.real.remove(name) else {
            return;
        };
        let others = self.names.entry(real.clone()).or_default();
        others.retain(|other| other != name);
        if others.is_empty() {
            self.names.remove(&real);
            match &mut self.backend {
                Backend::Events(watcher) => drop(watcher.unwatch(&real)),
                Backend::Polling(poller) => poller.remove(&real),
            }
        }
    }
}

/// Whether a folder among the problems is worth watching.
pub fn is_followed(folder: &Path) -> bool {
    is_searched(folder) || folder.ends_with(CPH_FOLDER)
}

fn fall_back(sender: &Sender<Message>, reason: &str) -> Poller {
    let warning = Event::Warning(format!("{reason}; polling instead"));
    let _ = sender.send(Message::Report(warning));
    Poller::start(sender.clone())
}

fn event_source(sender: Sender<Message>) -> notify::Result<RecommendedWatcher> {
    let forward = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if !event.need_rescan() => {
            let Some(change) = change(event.kind) else {
                return;
            };
            for path in event.paths {
                let _ = sender.send(Message::Hint(path, change));
            }
        }
        _ => drop(sender.send(Message::Overflow)),
    };
    let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
    RecommendedWatcher::new(forward, Config::default().with_event_kinds(kinds))
}

fn change(kind: EventKind) -> Option<Change> {
    Some(match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => Change::Written,
        // Each half of a rename has had an event of its own.
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {
            return None;
        }
        EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => {
            Change::Gone
        }
        _ if !process::REPORTS_CLOSING => Change::Unknown,
        EventKind::Create(CreateKind::Folder) | EventKind::Modify(ModifyKind::Name(_)) => {
            Change::Written
        }
        EventKind::Modify(ModifyKind::Metadata(_)) => Change::Touched,
        _ => Change::Writing,
    })
}
