//! Which sources of a folder are programs, and which of those is the default.

use std::collections::HashSet;
use std::path::Path;

use super::cases::plain_stem;
use super::listing::SourceFile;
use crate::files::{file_name, stem};
use crate::language::EntryPoint;
use crate::problem::role::{HelperName, is_named_solution};

/// The sources of one folder, by what they are.
#[derive(Default)]
pub struct Sources<'a> {
    pub programs: Vec<&'a SourceFile>,
    pub helpers: Vec<&'a SourceFile>,
    /// Modules, unit tests, and sources in a language that is not set up.
    pub others: Vec<&'a SourceFile>,
}

impl<'a> Sources<'a> {
    /// Classifies the sources of `folder`.
    pub fn classify(folder: &Path, all: &[&'a SourceFile]) -> Self {
        let stems: HashSet<String> = all.iter().map(|source| stem(&source.path)).collect();
        let is_helper = |source: &&SourceFile| {
            let Some(name) = HelperName::of(&source.path) else {
                return false;
            };
            // As in `checker/checker.cpp`.
            let is_own_problem = all.len() == 1 && stem(&source.path) == file_name(folder);
            let has_owner = name.owner.is_none_or(|owner| stems.contains(&owner));
            source.entry.is_some() && has_owner && !is_own_problem
        };
        let (helpers, rest): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_helper);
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
    pub fn find_unclear_programs(&mut self, folder_is_problem: bool) {
        if !self.programs.is_empty() {
            return;
        }
        // A `main` may be hidden in a macro or a header, and a blank source has none yet.
        if let [only] = self.others[..]
            && let Some(entry) = &only.entry
            && (folder_is_problem || only.is_template || *entry != EntryPoint::Absent)
            && !only.path.ends_with("__init__.py")
        {
            self.programs = std::mem::take(&mut self.others);
            return;
        }
        let unknown = self.others.extract_if(.., |source| source.entry.is_none());
        self.programs = unknown.collect();
    }
}

/// Unit tests, and the tools that people keep beside solutions.
fn is_test_or_tool(path: &Path) -> bool {
    let stem = stem(path);
    let is_test = stem.starts_with("test_")
        || stem.ends_with("_test")
        || stem.ends_with("Test")
        || stem.ends_with("Tests");
    is_test
        || ["test", "gen", "template", "__init__"].contains(&stem.to_lowercase().as_str())
        || file_name(path) == "build.rs"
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
        let reason = match plain_stem(&stem(&source.path)) {
            _ if is_chosen(source) => Reason::Chosen,
            _ if is_named_solution(&source.path) => Reason::Named,
            name if name == "sol" => Reason::Sol,
            name if name == plain_stem(&file_name(folder)) => Reason::LikeFolder,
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
