//! Which sources of a folder are programs, and which of those is the default.

use std::collections::HashSet;
use std::path::Path;

use super::names::{plain, plain_stem};
use crate::files::{file_name, stem};
use crate::language::EntryPoint;
use crate::problem::role::{HelperName, Role, is_named_solution};
use crate::problem::tree::SourceFile;

/// The sources of one folder, by what they are.
#[derive(Default)]
pub struct Sources<'a> {
    pub programs: Vec<&'a SourceFile>,
    pub helpers: Vec<&'a SourceFile>,
    /// Modules, unit tests, tools, and sources in a language that is not set up.
    pub others: Vec<&'a SourceFile>,
}

impl<'a> Sources<'a> {
    /// Classifies the sources of `folder`.
    pub fn classify(folder: &Path, all: &'a [SourceFile]) -> Self {
        let stems: HashSet<String> = all.iter().map(|source| stem(&source.path)).collect();
        let is_helper = |source: &&SourceFile| {
            let Some(name) = HelperName::of(&source.path) else {
                return false;
            };
            // As in `checker/checker.cpp`.
            let is_own_problem = all.len() == 1 && stem(&source.path) == file_name(folder);
            let has_owner = name.owner.is_none_or(|owner| stems.contains(&owner));
            let has_role = name.role != Role::Nextpass || source.is_nextpass;
            source.entry.is_some() && has_owner && has_role && !is_own_problem
        };
        let (helpers, rest): (Vec<_>, Vec<_>) = all.iter().partition(is_helper);
        let imported = imported_stems(&rest);
        let is_program = |source: &&SourceFile| match &source.entry {
            Some(_) if is_named_solution(&source.path) => true,
            _ if is_test_or_tool(&source.path) => false,
            Some(EntryPoint::Main) => true,
            Some(EntryPoint::Script(_)) => !imported.contains(&stem(&source.path)),
            Some(EntryPoint::Absent) | None => false,
        };
        let (programs, others) = rest.into_iter().partition(is_program);
        Self {
            programs,
            helpers,
            others,
        }
    }

    /// Where no source is clearly a program, takes the only source, or else those in a language
    /// that is not set up.
    pub fn find_unclear_programs(&mut self, has_cases: bool, has_programs_below: bool) {
        // A `main` may be hidden in a macro or a header, and a blank source has none yet.
        if let [only] = self.others[..]
            && let Some(entry) = &only.entry
            && (has_cases || only.is_template || *entry != EntryPoint::Absent)
            && !is_packaging(&only.path)
            && !(has_programs_below && is_test_or_tool(&only.path))
        {
            self.programs = std::mem::take(&mut self.others);
            return;
        }
        let unknown = self.others.extract_if(.., |source| source.entry.is_none());
        self.programs = unknown.collect();
    }

    pub fn all(&self) -> impl Iterator<Item = &'a SourceFile> {
        let all = self.programs.iter().chain(&self.others);
        all.chain(&self.helpers).copied()
    }
}

/// Whether it belongs to a software project, and so is never a solution.
pub fn is_packaging(path: &Path) -> bool {
    ["__init__.py", "conftest.py", "setup.py", "build.rs"].contains(&file_name(path).as_str())
}

/// Whether it is named like a generator, but not as `judge` needs it.
pub fn is_misnamed_generator(path: &Path) -> bool {
    ["gen", "generate"].contains(&stem(path).to_lowercase().as_str())
}

/// Unit tests, and the tools that people keep beside solutions.
fn is_test_or_tool(path: &Path) -> bool {
    let stem = stem(path);
    let is_test = stem.starts_with("test_")
        || stem.ends_with("_test")
        || stem.ends_with("Test")
        || stem.ends_with("Tests");
    let is_tool = ["test", "template"].contains(&stem.to_lowercase().as_str());
    is_test || is_tool || is_misnamed_generator(path) || is_packaging(path)
}

/// The modules that the scripts among `sources` import. What a unit test imports does not count.
fn imported_stems<'a>(sources: &[&'a SourceFile]) -> HashSet<&'a String> {
    let mut imported = HashSet::new();
    for source in sources {
        if let Some(EntryPoint::Script(names)) = &source.entry
            && !is_test_or_tool(&source.path)
        {
            imported.extend(names.iter().filter(|name| **name != stem(&source.path)));
        }
    }
    imported
}

/// Why a source would be the default, from the best reason to none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Chosen,
    Named,
    Sol,
    LikeFolder,
    HasCases,
    #[default]
    None,
}

/// Puts the likeliest solution first, and drops unused templates if any program is written.
/// Returns why the first is the default, or `None` if there is a tie.
pub fn rank(
    programs: &mut Vec<&SourceFile>,
    folder: &Path,
    is_chosen: impl Fn(&SourceFile) -> bool,
) -> Option<Reason> {
    if programs.iter().any(|source| !source.is_template) {
        programs.retain(|source| !source.is_template || is_chosen(source));
    }
    let order = |source: &&SourceFile| {
        let reason = match plain_stem(&source.path) {
            _ if is_chosen(source) => Reason::Chosen,
            _ if is_named_solution(&source.path) => Reason::Named,
            name if name == "sol" => Reason::Sol,
            name if name == plain(&file_name(folder)) => Reason::LikeFolder,
            _ => Reason::None,
        };
        (reason != Reason::Chosen && source.yields, reason)
    };
    programs.sort_by_key(order);
    let best @ (_, reason) = order(programs.first()?);
    if programs.get(1).map(order) == Some(best) {
        return None;
    }
    Some(reason)
}
