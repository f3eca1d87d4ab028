//! All the problems, and which of them a change affects.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::tracked::{Hinted, Tracked, is_hinted};
use crate::config::Workspace;
use crate::files::Fingerprint;
use crate::problem::{Catalog, Found};
use crate::report::Progress;
use crate::text::natural;

/// Identifies a problem. A folder may hold several.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    pub folder: PathBuf,
    pub id: String,
}

/// The problem's key in the index.
pub fn name_of(found: &Found) -> Name {
    Name {
        folder: found.folder.clone(),
        id: found.id.clone(),
    }
}

/// What a rescan found. A new problem counts as changed.
pub struct Changes {
    pub changed: Vec<Name>,
    pub removed: Vec<Name>,
}

/// All the problems.
#[derive(Default)]
pub struct Index {
    catalog: Catalog,
    problems: BTreeMap<Name, Tracked>,
    /// Of a problem's several solutions, the one that was saved last.
    saved: HashMap<Name, PathBuf>,
    /// What the last build read, wherever it is. Known only for the problems that have been built.
    inputs: HashMap<Name, Fingerprint>,
}

impl Index {
    /// Reads everything again, and reports no change.
    pub fn rebuild(&mut self, workspace: &Workspace) {
        let mut old = std::mem::take(&mut self.problems);
        self.catalog = Catalog::read(workspace, &workspace.problems);
        for found in self.catalog.problems() {
            let name = name_of(&found);
            let known = old.remove(&name).map(|it| it.files).unwrap_or_default();
            let record = workspace.cache.last_verdict(&found.key());
            let mut tracked = Tracked::read(workspace, found, |files| known.reskim(files));
            tracked.verdict = record.map(|(verdict, _)| verdict);
            self.problems.insert(name, tracked);
        }
        self.inputs
            .retain(|name, _| self.problems.contains_key(name));
    }

    /// Reads again the problems that `paths` affect, and no others.
    pub fn rescan(&mut self, workspace: &Workspace, paths: &[PathBuf]) -> Changes {
        let hinted: Hinted = paths.iter().map(PathBuf::as_path).collect();
        let all = if self.catalog.update(workspace, &hinted) {
            self.catalog.problems()
        } else {
            self.problems.values().map(|it| it.found.clone()).collect()
        };
        let removed = self.remove_all_but(&all);
        let mut changed = BTreeSet::new();
        for found in all {
            let name = name_of(&found);
            if self.refresh(workspace, &name, found, &hinted) {
                changed.insert(name);
            }
        }
        for (name, inputs) in &mut self.inputs {
            if inputs.paths().any(|input| is_hinted(input, &hinted)) {
                let now = inputs.retake(inputs.paths());
                if !now.same_content(inputs) {
                    changed.insert(name.clone());
                }
                *inputs = now;
            }
        }
        changed.retain(|name| !self.is_library(name));
        Changes {
            changed: changed.into_iter().collect(),
            removed,
        }
    }

    /// Whether it has no cases, and another problem uses its source. Any script looks like a problem.
    fn is_library(&self, name: &Name) -> bool {
        let Some(pairing) = self.get(name).map(|tracked| &tracked.found.pairing) else {
            return false;
        };
        let mut others = self.inputs.iter().filter(|(other, _)| *other != name);
        !pairing.has_cases()
            && others.any(|(_, inputs)| pairing.solutions.iter().any(|it| inputs.contains(it)))
    }

    fn remove_all_but(&mut self, present: &[Found]) -> Vec<Name> {
        let present: BTreeSet<Name> = present.iter().map(name_of).collect();
        let absent = self.problems.keys().filter(|name| !present.contains(name));
        let removed: Vec<Name> = absent.cloned().collect();
        for name in &removed {
            self.problems.remove(name);
            self.inputs.remove(name);
        }
        removed
    }

    /// Returns whether the problem is new, or has changed.
    fn refresh(
        &mut self,
        workspace: &Workspace,
        name: &Name,
        found: Found,
        hinted: &Hinted,
    ) -> bool {
        let Some(known) = self.problems.get_mut(name) else {
            let new = Tracked::read(workspace, found, Fingerprint::skim);
            self.problems.insert(name.clone(), new);
            return true;
        };
        if !known.is_affected(&found, hinted) {
            known.found = found;
            return false;
        }
        let mut now = Tracked::read(workspace, found, |files| known.files.retake(files));
        now.verdict = known.verdict;
        if let Some(solution) = now.saved_solution(known, hinted) {
            if now.found.pairing.solutions.len() > 1 {
                self.saved.insert(name.clone(), solution.clone());
            } else {
                self.saved.remove(name);
            }
        }
        // Only a build tells which modules a problem really uses.
        let is_built = self.inputs.contains_key(name);
        let has_changed = now.differs_from(known)
            || now.has_hinted_archive(hinted)
            || (!is_built && now.has_hinted_module(workspace, hinted));
        *known = now;
        has_changed
    }

    /// The problem with this name.
    pub fn get(&self, name: &Name) -> Option<&Tracked> {
        self.problems.get(name)
    }

    /// The same, to change.
    pub fn get_mut(&mut self, name: &Name) -> Option<&mut Tracked> {
        self.problems.get_mut(name)
    }

    /// Whether there are no problems.
    pub fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    /// In the order of their ids.
    pub fn all(&self) -> Vec<&Tracked> {
        let mut all: Vec<&Tracked> = self.problems.values().collect();
        all.sort_by(|left, right| natural(&left.found.id, &right.found.id));
        all
    }

    /// In the same order.
    pub fn names(&self) -> Vec<Name> {
        self.all().iter().map(|it| name_of(&it.found)).collect()
    }

    /// The states of the problems in the same set as `current`. If that is in no set, of them all.
    pub fn progress(&self, current: Option<&Name>) -> Progress {
        let set = current.and_then(|name| Some(name.id.rsplit_once('/')?.0));
        let mut states = Vec::new();
        for (name, tracked) in &self.problems {
            if Path::new(&name.id).starts_with(set.unwrap_or_default()) {
                states.push(tracked.state());
            }
        }
        let set = set.map(str::to_owned);
        Progress { set, states }
    }

    /// Records what a problem's last builds read.
    pub fn set_inputs(&mut self, name: &Name, inputs: Fingerprint) {
        self.inputs.insert(name.clone(), inputs);
    }

    /// What the problem's last builds read.
    pub fn inputs_of(&self, name: &Name) -> Fingerprint {
        self.inputs.get(name).cloned().unwrap_or_default()
    }

    /// The files that builds read, at or under `path`.
    pub fn inputs_at<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.inputs
            .values()
            .flat_map(Fingerprint::paths)
            .filter(move |input| input.starts_with(path))
    }

    /// The problems in `folder`, and then those below it.
    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Tracked> {
        let first = Name {
            folder: folder.to_owned(),
            id: String::new(),
        };
        self.problems
            .range(first..)
            .map(|(_, tracked)| tracked)
            .take_while(move |tracked| tracked.found.folder.starts_with(folder))
    }

    /// The problems whose folders hold `path`, innermost first.
    pub fn around<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Tracked> {
        path.ancestors().flat_map(|folder| {
            self.under(folder)
                .take_while(move |tracked| tracked.found.folder == folder)
        })
    }

    /// Whether some verdict depends on what is at `path`.
    pub fn knows(&self, path: &Path) -> bool {
        self.around(path).any(|it| it.files.contains(path))
            || self.under(path).next().is_some()
            || self.inputs_at(path).next().is_some()
    }

    /// The solution to judge: the one saved last; or at first the newest, if there is no default.
    pub fn solution(&self, name: &Name) -> Option<PathBuf> {
        let pairing = &self.problems.get(name)?.found.pairing;
        if let Some(saved) = self.saved.get(name)
            && saved.exists()
        {
            return Some(saved.clone());
        }
        if pairing.default.is_some() || pairing.solutions.len() <= 1 {
            return None;
        }
        let modified = |path: &&PathBuf| path.metadata().ok()?.modified().ok();
        pairing.solutions.iter().max_by_key(modified).cloned()
    }

    /// Makes `solution` the one to judge, until another of the problem's is saved.
    pub fn choose(&mut self, name: Name, solution: PathBuf) {
        self.saved.insert(name, solution);
    }
}
