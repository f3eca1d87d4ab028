//! One problem, and what its files held when they were last read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::Workspace;
use crate::engine::exposed_files;
use crate::files::{Fingerprint, stem};
use crate::language::is_header;
use crate::model::{PracticeState, Verdict};
use crate::problem::{Found, is_untouched, is_zip, may_be_undecided};

/// The paths that hints have named.
pub type Hinted<'a> = BTreeSet<&'a Path>;

/// Whether `path`, or a folder above it, is hinted.
pub fn is_hinted(path: &Path, hinted: &Hinted) -> bool {
    path.ancestors().any(|above| hinted.contains(above))
}

fn hinted_under<'a>(folder: &'a Path, hinted: &'a Hinted) -> impl Iterator<Item = &'a Path> {
    let from_folder = hinted.range(folder..).copied();
    from_folder.take_while(move |path| path.starts_with(folder))
}

/// A problem, as it was when last read.
pub struct Tracked {
    pub found: Found,
    pub files: Fingerprint,
    /// Its warnings, or why it cannot be read. These can change while no known file does.
    diagnostics: String,
    /// Those of its files that its programs could change.
    pub exposed: Vec<PathBuf>,
    pub verdict: Option<Verdict>,
    may_be_undecided: bool,
}

impl Tracked {
    /// Loads the problem. `fingerprint` is given the paths of its files.
    pub fn read(
        workspace: &Workspace,
        found: Found,
        fingerprint: impl FnOnce(Vec<PathBuf>) -> Fingerprint,
    ) -> Self {
        let problem = match found.load(workspace) {
            Ok(problem) => problem,
            Err(error) => {
                return Self {
                    files: fingerprint(found.all_files()),
                    diagnostics: format!("{error:#}"),
                    exposed: Vec::new(),
                    verdict: None,
                    may_be_undecided: false,
                    found,
                };
            }
        };
        let mut diagnostics = problem.warnings.concat();
        // A file that pairs with nothing is no reason to judge a whole archive again.
        if found.stem().is_none() {
            diagnostics.push_str(&found.pairing.leftovers.warnings().concat());
        }
        Self {
            files: fingerprint(problem.files()),
            diagnostics,
            exposed: exposed_files(&problem).map(Path::to_owned).collect(),
            verdict: None,
            may_be_undecided: may_be_undecided(workspace, &problem),
            found,
        }
    }

    /// How far the user has come with it.
    pub fn state(&self) -> PracticeState {
        PracticeState::after(self.verdict, self.may_be_undecided)
    }

    /// Its files as they are now. A change is not recorded, or its hint would find nothing new.
    pub fn current_files(&mut self) -> Fingerprint {
        let files = self.files.retake(self.files.paths());
        if files.same_content(&self.files) {
            self.files = files.clone();
        }
        files
    }

    /// Whether it must be read again, now that it is paired as in `found`.
    pub fn is_affected(&self, found: &Found, hinted: &Hinted) -> bool {
        let neighbours = &found.pairing.neighbours;
        let is_own = |path: &Path| {
            let place = neighbours.binary_search_by(|other| other.as_path().cmp(path));
            place.is_err()
        };
        !self.found.pairing.has_same_files(&found.pairing)
            || hinted_under(&found.folder, hinted).any(is_own)
            || is_hinted(&found.folder, hinted)
            || self.files.paths().any(|file| is_hinted(file, hinted))
    }

    /// Whether its files or its warnings differ from those of `earlier`.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        self.diagnostics != earlier.diagnostics || !earlier.files.same_content(&self.files)
    }

    /// Whether it has a folder of its own, in which a hinted source may be one of its modules.
    pub fn has_hinted_module(&self, workspace: &Workspace, hinted: &Hinted) -> bool {
        let folder = &self.found.folder;
        let may_be_module = |path: &Path| {
            let is_source = is_header(path) || workspace.settings.languages.of(path).is_some();
            is_source && !self.files.contains(path) && !path.starts_with(folder.join("submissions"))
        };
        self.found.stem().is_none() && hinted_under(folder, hinted).any(may_be_module)
    }

    /// Whether an archive that may hold its cases is hinted. A run then says how to add them.
    pub fn has_hinted_archive(&self, hinted: &Hinted) -> bool {
        let is_own = |path: &Path| match self.found.stem() {
            Some(own) => stem(path) == own || path.with_file_name("").ends_with(own),
            None => true,
        };
        hinted_under(&self.found.folder, hinted).any(|path| is_zip(path) && is_own(path))
    }

    /// The hinted solution that has been saved since `earlier`.
    pub fn saved_solution(&self, earlier: &Self, hinted: &Hinted) -> Option<&PathBuf> {
        self.found.pairing.solutions.iter().find(|solution| {
            let mut changed = self.files.differences(&earlier.files);
            hinted.contains(solution.as_path()) && changed.any(|path| path == *solution)
        })
    }

    /// Whether its solution is still a template.
    pub fn is_blank(&self, workspace: &Workspace) -> bool {
        let Ok(problem) = self.found.load(workspace) else {
            return false;
        };
        let solution = problem.solutions.first();
        solution.is_some_and(|source| is_untouched(workspace, &problem, source))
    }
}
