//! Which folders are problems.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{CPH_FOLDER, Folder};
use super::layouts::{Layout, beside, cargo_compete, kattis, pairs, polygon};
use super::{PROBLEM_FILE, sources};
use crate::config::Workspace;
use crate::files::{MAX_DEPTH, file_name, is_litter, leads_back, walk};
use crate::text::{natural, shown};

/// A problem that has been seen but not read.
#[derive(Clone, Debug)]
pub struct Found {
    pub id: String,
    pub folder: PathBuf,
    /// The user named it, and not a set that it is in.
    pub is_named: bool,
    pub(super) layout: Layout,
}

impl Found {
    /// For a problem that cannot be read, where any file may be the one that mends it.
    pub fn all_files(&self) -> Vec<PathBuf> {
        let folders = [self.folder.clone(), self.folder.join(CPH_FOLDER)];
        folders
            .iter()
            .flat_map(|folder| walk(folder).unwrap_or_default())
            .collect()
    }

    /// A path that stands for this problem alone.
    pub fn key(&self) -> PathBuf {
        self.folder.join(self.stem().unwrap_or_default())
    }

    /// The stem of its source, if it shares its folder with other problems.
    pub fn stem(&self) -> Option<&str> {
        match &self.layout {
            Layout::Beside(stem) | Layout::CargoCompete(stem) => Some(stem),
            _ => None,
        }
    }
}

/// Whether a folder can hold problems or their files. Build trees mark themselves as caches.
pub fn is_searched(folder: &Path) -> bool {
    !is_litter(&file_name(folder)) && !folder.join("CACHEDIR.TAG").exists()
}

/// A search for problems. Their ids are their paths under `root`.
pub struct Search<'a> {
    workspace: &'a Workspace,
    root: &'a Path,
    followed: HashSet<PathBuf>,
}

impl<'a> Search<'a> {
    /// A search that has followed no link yet.
    pub fn new(workspace: &'a Workspace, root: &'a Path) -> Self {
        Self {
            workspace,
            root,
            followed: HashSet::new(),
        }
    }

    /// Every problem of the workspace, in natural order.
    pub fn all(workspace: &'a Workspace) -> Vec<Found> {
        Self::new(workspace, &workspace.problems).under(&workspace.problems)
    }

    /// The problems at or below `folder`, in natural order.
    pub fn under(mut self, folder: &Path) -> Vec<Found> {
        let mut found = self.visit(folder).problems;
        found.sort_by(|left, right| natural(&left.id, &right.id));
        found
    }

    /// The folder to search again after a change at `path`, which is under the root.
    pub fn scope_of(&self, path: &Path) -> PathBuf {
        let mut folders: Vec<&Path> = path.ancestors().collect();
        folders.retain(|folder| folder.starts_with(self.root) && folder.is_dir());
        let holds_problem = |path: &&&Path| {
            let layouts = Folder::read(path).and_then(|folder| self.layouts(&folder));
            !layouts.is_ok_and(|layouts| layouts.is_empty())
        };
        let scope = folders.iter().rev().find(holds_problem).or(folders.first());
        scope.unwrap_or(&self.root).to_path_buf()
    }

    fn visit(&mut self, path: &Path) -> Visit {
        match self.try_visit(path) {
            Ok(visit) => visit,
            Err(_) if !path.is_dir() => Visit::default(),
            Err(error) => self.certain(path, vec![Layout::Unreadable(format!("{error:#}"))]),
        }
    }

    fn try_visit(&mut self, path: &Path) -> Result<Visit> {
        let depth = path
            .strip_prefix(self.root)
            .map_or(0, |inside| inside.iter().count());
        anyhow::ensure!(
            depth <= MAX_DEPTH,
            "folders are nested more than {MAX_DEPTH} deep under {}; move the problem up",
            shown(self.root)
        );
        let folder = Folder::read(path)?;
        let layouts = self.layouts(&folder)?;
        let sources = sources::sources_in(&folder, &self.workspace.settings.languages);
        let solutions = sources::solutions(&sources);
        let is_named = solutions
            .iter()
            .any(|source| sources::is_named_solution(&source.path));

        match layouts.first() {
            None => {}
            // A folder of loose sources often has folders of earlier contests in it.
            Some(Layout::Beside(_)) => {
                let mut visit = self.certain(path, layouts);
                let below = self.visit_below(&folder, true);
                visit
                    .problems
                    .extend(below.problems.into_iter().filter(|_| below.is_certain));
                return Ok(visit);
            }
            // A stray `input.txt` at the top must not hide every problem.
            Some(Layout::Plain)
                if path == self.root && !is_named && folder.file(PROBLEM_FILE).is_none() =>
            {
                let below = self.visit_below(&folder, true);
                return Ok(if below.is_certain {
                    below
                } else {
                    self.certain(path, layouts)
                });
            }
            Some(_) => return Ok(self.certain(path, layouts)),
        }

        let below = self.visit_below(&folder, false);
        // Under a `solution.rs`, a folder with one module in it is no problem of its own.
        let has_solution = is_named || (solutions.len() == 1 && below.problems.is_empty());
        if has_solution && !below.is_certain {
            return Ok(Visit {
                is_certain: is_named,
                ..self.certain(path, vec![Layout::Plain])
            });
        }
        Ok(below)
    }

    fn visit_below(&mut self, folder: &Folder, skip_cases: bool) -> Visit {
        let mut below = Visit::default();
        for path in &folder.folders {
            let is_own = *path == self.workspace.templates()
                || (skip_cases && pairs::holds_cases(path, &self.workspace.settings.languages));
            if !is_own && is_searched(path) && self.may_follow(path) {
                let visit = self.visit(path);
                below.problems.extend(visit.problems);
                below.is_certain |= visit.is_certain;
            }
        }
        below
    }

    /// A link is followed unless it leads back up, or to where another link has led.
    fn may_follow(&mut self, path: &Path) -> bool {
        let is_new = |target| self.followed.insert(target);
        !path.is_symlink() || (!leads_back(path) && path.canonicalize().is_ok_and(is_new))
    }

    /// The problems that a folder holds by its cases or settings, whatever is below it.
    fn layouts(&self, folder: &Folder) -> Result<Vec<Layout>> {
        let languages = &self.workspace.settings.languages;
        if kattis::is_package(folder) {
            return Ok(vec![Layout::Kattis]);
        }
        if polygon::is_package(folder) {
            return Ok(vec![Layout::Polygon]);
        }
        let binaries = cargo_compete::stems(folder);
        if !binaries.is_empty() {
            return Ok(binaries.into_iter().map(Layout::CargoCompete).collect());
        }
        Ok(match beside::stems(folder, languages).as_slice() {
            [] if folder.file(PROBLEM_FILE).is_none() && !pairs::has_cases(folder, languages)? => {
                vec![]
            }
            [] => vec![Layout::Plain],
            [only] if sources::is_named_solution(Path::new(only)) => vec![Layout::Plain],
            stems => stems.iter().cloned().map(Layout::Beside).collect(),
        })
    }

    fn certain(&self, folder: &Path, layouts: Vec<Layout>) -> Visit {
        let id = match folder.strip_prefix(self.root) {
            Ok(inside) if folder != self.root => inside.display().to_string(),
            _ => file_name(folder),
        };
        let found = |layout: Layout| {
            let mut found = Found {
                id: id.clone(),
                folder: folder.to_owned(),
                is_named: false,
                layout,
            };
            if let Some(stem) = found.stem() {
                found.id = format!("{id}/{stem}");
            }
            found
        };
        Visit {
            problems: layouts.into_iter().map(found).collect(),
            is_certain: true,
        }
    }
}

#[derive(Default)]
struct Visit {
    problems: Vec<Found>,
    /// At least one of them is more than a folder with a single source in it.
    is_certain: bool,
}
