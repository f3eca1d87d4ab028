//! The problems, and what their files held when they were last looked at.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::engine::exposed_files;
use crate::files::Fingerprint;
use crate::language::is_header;
use crate::model::Verdict;
use crate::problem::{Catalog, Found, is_untouched};
use crate::text::natural;

/// A problem's folder, and its id, since a folder may hold several.
pub type Name = (PathBuf, String);

/// What a problem is filed under.
pub fn name_of(found: &Found) -> Name {
    (found.folder.clone(), found.id.clone())
}

/// A problem, as it was when last looked at.
pub struct Tracked {
    pub found: Found,
    pub files: Fingerprint,
    /// Its warnings, or why it cannot be read. These can change while no known file does.
    complaints: String,
    /// Those of its files that its programs could change.
    pub exposed: Vec<PathBuf>,
    pub verdict: Option<Verdict>,
}

/// The problems that a look found different.
#[derive(Default)]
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

fn read(workspace: &Workspace, found: &Found) -> (Vec<PathBuf>, Vec<PathBuf>, String) {
    match found.load(workspace) {
        Ok(problem) => {
            // A file that pairs with nothing is no reason to judge a whole archive again.
            let leftovers = found
                .stem()
                .is_none()
                .then(|| found.leftover_warning())
                .flatten();
            (
                problem.files(),
                exposed_files(&problem).map(Path::to_owned).collect(),
                problem.warnings.concat() + &leftovers.unwrap_or_default(),
            )
        }
        Err(error) => (found.all_files(), Vec::new(), format!("{error:#}")),
    }
}

impl Index {
    /// Looks at everything afresh, and calls none of it a change.
    pub fn rebuild(&mut self, workspace: &Workspace) {
        let mut old = std::mem::take(&mut self.problems);
        self.catalog = Catalog::read(workspace, &workspace.problems);
        for found in self.catalog.problems() {
            let (files, exposed, complaints) = read(workspace, &found);
            let known = old
                .remove(&name_of(&found))
                .map(|tracked| tracked.files)
                .unwrap_or_default();
            let verdict = workspace
                .cache
                .last_verdict(&found.key())
                .map(|(verdict, _)| verdict);
            self.problems.insert(
                name_of(&found),
                Tracked {
                    found,
                    files: known.reskim(files),
                    complaints,
                    exposed,
                    verdict,
                },
            );
        }
        self.inputs
            .retain(|name, _| self.problems.contains_key(name));
    }

    /// The problem filed under `name`.
    pub fn get(&mut self, name: &Name) -> Option<&mut Tracked> {
        self.problems.get_mut(name)
    }

    /// In the order of their ids.
    pub fn all(&self) -> Vec<&Tracked> {
        let mut all: Vec<&Tracked> = self.problems.values().collect();
        all.sort_by(|left, right| natural(&left.found.id, &right.found.id));
        all
    }

    /// Each problem's last verdict.
    pub fn verdicts(&self) -> Vec<Option<Verdict>> {
        self.problems
            .values()
            .map(|tracked| tracked.verdict)
            .collect()
    }

    /// Records what a problem's last builds read.
    pub fn set_inputs(&mut self, name: &Name, inputs: Fingerprint) {
        self.inputs.insert(name.clone(), inputs);
    }

    /// The files that builds read, at or under `path`.
    pub fn inputs_at<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.inputs
            .values()
            .flat_map(Fingerprint::paths)
            .filter(move |input| input.starts_with(path))
    }

    fn starting_at<'a>(
        &'a self,
        folder: &Path,
    ) -> impl Iterator<Item = (&'a Name, &'a Tracked)> + use<'a> {
        self.problems.range((folder.to_owned(), String::new())..)
    }

    /// The problems whose folders hold `path`, innermost first.
    pub fn around<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Tracked> {
        let in_folder = |folder: &'a Path| {
            self.starting_at(folder)
                .take_while(move |(name, _)| name.0 == folder)
        };
        path.ancestors()
            .flat_map(in_folder)
            .map(|(_, tracked)| tracked)
    }

    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Name> {
        self.starting_at(folder)
            .map(|(name, _)| name)
            .take_while(move |name| name.0.starts_with(folder))
    }

    /// Whether some verdict rests on what is at `path`.
    pub fn knows(&self, path: &Path) -> bool {
        self.around(path)
            .any(|tracked| tracked.files.contains(path))
            || self.under(path).next().is_some()
            || self.inputs_at(path).next().is_some()
    }

    /// Looks again at the problems that `paths` touch, and at no others.
    pub fn rescan(&mut self, workspace: &Workspace, paths: &[PathBuf]) -> Changes {
        let paths: BTreeSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let (mut changed, mut removed) = (BTreeSet::new(), Vec::new());
        let all = match self.catalog.update(workspace, &paths) {
            true => self.catalog.problems(),
            false => self
                .problems
                .values()
                .map(|tracked| tracked.found.clone())
                .collect(),
        };
        let present: BTreeSet<Name> = all.iter().map(name_of).collect();
        removed.extend(
            self.problems
                .keys()
                .filter(|name| !present.contains(name))
                .cloned(),
        );
        changed.extend(
            all.into_iter()
                .filter_map(|found| self.refresh(workspace, found, &paths)),
        );
        for name in &removed {
            self.problems.remove(name);
            self.inputs.remove(name);
        }
        for (name, inputs) in &mut self.inputs {
            if inputs
                .paths()
                .any(|input| input.ancestors().any(|above| paths.contains(above)))
            {
                let now = inputs.retake(inputs.paths());
                changed.extend((!now.same_content(inputs)).then(|| name.clone()));
                *inputs = now;
            }
        }
        Changes {
            changed: changed.into_iter().collect(),
            removed,
        }
    }

    /// Whether the problem's solution is still a template.
    pub fn is_blank(&self, workspace: &Workspace, name: &Name) -> bool {
        let problem = self
            .problems
            .get(name)
            .and_then(|tracked| tracked.found.load(workspace).ok());
        problem.is_some_and(|problem| {
            problem
                .solutions
                .first()
                .is_some_and(|source| is_untouched(workspace, &problem, source))
        })
    }

    /// The solution to judge: the one saved last; or at first the newest, if there is no default.
    pub fn solution(&self, name: &Name) -> Option<PathBuf> {
        let pairing = &self.problems.get(name)?.found.pairing;
        let saved = self.saved.get(name).filter(|path| path.exists());
        let newest = || {
            pairing.solutions.iter().max_by_key(|path| {
                path.metadata()
                    .and_then(|metadata| metadata.modified())
                    .ok()
            })
        };
        saved
            .or_else(|| {
                newest().filter(|_| pairing.default.is_none() && pairing.solutions.len() > 1)
            })
            .cloned()
    }

    /// Has `solution` judged until another of the problem's is saved.
    pub fn choose(&mut self, name: Name, solution: PathBuf) {
        self.saved.insert(name, solution);
    }

    /// Returns the problem's name if it is new, or has changed.
    fn refresh(
        &mut self,
        workspace: &Workspace,
        found: Found,
        paths: &BTreeSet<&Path>,
    ) -> Option<Name> {
        let (name, folder) = (name_of(&found), found.folder.as_path());
        let mut inside = paths
            .range(folder..)
            .take_while(|path| path.starts_with(folder));
        let is_touched = |known: &Tracked| {
            let is_own = |path: &&Path| {
                found
                    .pairing
                    .neighbours
                    .binary_search_by(|other| other.as_path().cmp(path))
                    .is_err()
            };
            !known.found.pairing.has_same_files(&found.pairing)
                || inside.clone().any(is_own)
                || known
                    .files
                    .paths()
                    .chain([folder])
                    .any(|file| file.ancestors().any(|above| paths.contains(above)))
        };
        if let Some(known) = self
            .problems
            .get_mut(&name)
            .filter(|known| !is_touched(known))
        {
            known.found = found;
            return None;
        }
        let known = self.problems.get(&name);
        let (files, exposed, complaints) = read(workspace, &found);
        let files = known.map_or_else(
            || Fingerprint::skim(&files),
            |known| known.files.retake(&files),
        );
        // Until the problem is built, any source in a folder of its own may be one of its modules.
        let may_be_module = |path: &Path| {
            let is_source = is_header(path) || workspace.settings.languages.of(path).is_some();
            is_source && !files.contains(path) && !path.starts_with(folder.join("submissions"))
        };
        let is_same = known.is_some_and(|known| {
            known.complaints == complaints && known.files.same_content(&files)
        }) && (self.inputs.contains_key(&name)
            || found.stem().is_some()
            || !inside.any(|path| may_be_module(path)));
        let verdict = known.and_then(|known| known.verdict);
        let was_saved = |path: &&PathBuf| {
            paths.contains(path.as_path())
                && known.is_some_and(|known| {
                    files.differences(&known.files).any(|other| other == *path)
                })
        };
        if let Some(saved) = found.pairing.solutions.iter().find(was_saved) {
            self.saved.remove(&name);
            self.saved
                .extend((found.pairing.solutions.len() > 1).then(|| (name.clone(), saved.clone())));
        }
        self.problems.insert(
            name.clone(),
            Tracked {
                found,
                files,
                complaints,
                exposed,
                verdict,
            },
        );
        (!is_same).then_some(name)
    }
}
