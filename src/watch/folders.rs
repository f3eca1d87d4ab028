//! Which folders are watched. Each is watched alone, so that the cache and hidden folders cost
//! nothing, and so that a folder reached through a link is known by the name it was reached by.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{
    Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
};
use walkdir::WalkDir;

use super::message::{Change, Message};
use super::poller::Poller;
use crate::files::MAX_DEPTH;
use crate::model::Event;
use crate::problem::{CPH_FOLDER, is_searched};

enum Backend {
    Events(RecommendedWatcher),
    Polling(Poller),
}

pub struct Folders {
    backend: Backend,
    sender: Sender<Message>,
    /// From our name for a folder, or for a link to a file, to its real path.
    real: BTreeMap<PathBuf, PathBuf>,
    names: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Folders {
    pub fn new(sender: Sender<Message>, poll: bool) -> Self {
        let backend = match (!poll).then(|| event_source(sender.clone())) {
            Some(Ok(watcher)) => Backend::Events(watcher),
            Some(Err(error)) => {
                fall_back(&sender, &format!("file events are not available ({error})"))
            }
            None => Backend::Polling(Poller::start(sender.clone())),
        };
        Self {
            backend,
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
        let mut entries = WalkDir::new(top)
            .follow_links(true)
            .max_depth(2 * MAX_DEPTH)
            .into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            let path = entry.path();
            if !entry.file_type().is_dir() {
                if entry.path_is_symlink() {
                    self.follow_file(path);
                }
                continue;
            }
            let leads_back = entry.path_is_symlink() && leads_back(path);
            if !leads_back
                && (entry.depth() == 0 || is_searched(path) || path.ends_with(CPH_FOLDER))
            {
                self.follow_folder(path);
            } else {
                entries.skip_current_dir();
            }
        }
    }

    /// Watches for `path` to change, or to appear.
    pub fn follow_file(&mut self, path: &Path) {
        if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) {
            self.follow_folder(folder);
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

fn leads_back(link: &Path) -> bool {
    let above = link.parent().and_then(|above| above.canonicalize().ok());
    above
        .zip(link.canonicalize().ok())
        .is_some_and(|(above, target)| above.starts_with(target))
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
        // Only Linux reports that a file was closed.
        _ if cfg!(not(target_os = "linux")) => Change::Unknown,
        EventKind::Create(CreateKind::Folder) | EventKind::Modify(ModifyKind::Name(_)) => {
            Change::Written
        }
        EventKind::Modify(ModifyKind::Metadata(_)) => Change::Touched,
        _ => Change::Writing,
    })
}
