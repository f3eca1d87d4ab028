//! Which folders are watched. Each is watched alone, so that the cache and hidden folders cost
//! nothing, and so that a folder reached through a link is known by the name it was reached by.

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
    names: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Folders {
    /// Watches none yet. Hints will go to `sender`.
    pub fn new(root: PathBuf, sender: Sender<Message>, poll: bool) -> Self {
        let backend = match (!poll).then(|| event_source(sender.clone())) {
            Some(Ok(watcher)) => Backend::Events(watcher),
            Some(Err(error)) => {
                fall_back(&sender, &format!("file events are not available ({error})"))
            }
            None => Backend::Polling(Poller::start(sender.clone())),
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
        let names = |path: Option<&Path>| {
            path.and_then(|path| self.names.get(path))
                .into_iter()
                .flatten()
        };
        let inside = names(path.parent()).filter_map(|folder| Some(folder.join(path.file_name()?)));
        let mut all: Vec<PathBuf> = inside.chain(names(Some(path)).cloned()).collect();
        all.dedup();
        all
    }

    /// Whether changes in the folder are reported.
    pub fn is_watched(&self, path: &Path) -> bool {
        self.real.contains_key(path)
    }

    /// Watches what is now at or under `top`, and forgets what was there before.
    pub fn follow_tree(&mut self, top: &Path) {
        let known = self
            .real
            .range(top.to_owned()..)
            .take_while(|(name, _)| name.starts_with(top));
        let moved = known.filter(|(name, real)| name.canonicalize().ok().as_ref() != Some(real));
        for name in moved.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.forget(&name);
        }
        let is_wanted =
            |path: &Path| !path.is_dir() || is_searched(path) || path.ends_with(CPH_FOLDER);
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
        // Any folder above it may be replaced, and an event says so only in the one above that.
        let levels = if matches!(self.backend, Backend::Events(_)) {
            usize::MAX
        } else {
            1
        };
        let mut below = path;
        for folder in path
            .ancestors()
            .skip(1)
            .filter(|folder| folder.is_dir())
            .take(levels)
        {
            if below != path && self.root.starts_with(below) {
                break;
            }
            self.follow_folder(folder);
            below = folder;
        }
        if let Some(real) = path
            .is_symlink()
            .then(|| path.canonicalize().ok())
            .flatten()
        {
            real.parent().inspect(|folder| self.follow_folder(folder));
            self.name(path, real);
        }
    }

    /// When polling, has `top` and the folders nearest it looked at most often.
    pub fn favour(&self, top: &Path) {
        const NEAREST: usize = 4;
        if let Backend::Polling(poller) = &self.backend {
            let inside = self
                .real
                .range(top.to_owned()..)
                .take_while(|(name, _)| name.starts_with(top));
            inside
                .take(NEAREST)
                .for_each(|(_, real)| poller.favour(real));
        }
    }

    /// Asks again for a folder that is watched already, since it may be a new one of that name.
    fn follow_folder(&mut self, name: &Path) {
        let Ok(real) = name.canonicalize() else {
            return;
        };
        self.name(name, real.clone());
        let outcome = match &mut self.backend {
            Backend::Events(watcher) => watcher.watch(&real, RecursiveMode::NonRecursive),
            Backend::Polling(poller) => return poller.add(&real),
        };
        if outcome.is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch)) {
            self.backend = fall_back(
                &self.sender,
                "the system's limit on file watches is reached (raise fs.inotify.max_user_watches)",
            );
            if let Backend::Polling(poller) = &self.backend {
                self.real
                    .values()
                    .filter(|real| real.is_dir())
                    .for_each(|real| poller.add(real));
            }
            // The events that were on their way went with the watcher.
            let _ = self.sender.send(Message::Overflow);
        }
    }

    fn name(&mut self, name: &Path, real: PathBuf) {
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

fn fall_back(sender: &Sender<Message>, reason: &str) -> Backend {
    let _ = sender.send(Message::News(Event::Warning(format!(
        "{reason}; polling instead"
    ))));
    Backend::Polling(Poller::start(sender.clone()))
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
    RecommendedWatcher::new(
        forward,
        Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE),
    )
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
