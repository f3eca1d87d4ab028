//! Which sources of a folder are programs, and which of those is the default.

use std::collections::HashSet;
use std::path::Path;

use super::SourceFile;
use super::cases::plain_stem;
use crate::files::{file_name, stem};
use crate::language::EntryPoint;
use crate::problem::definition::Role;

/// The sources of one folder, by what they are.
#[derive(Default)]
pub struct Sources<'a> {
    pub programs: Vec<&'a SourceFile>,
    pub helpers: Vec<&'a SourceFile>,
    /// Modules, unit tests, and sources in a language that is not set up.
    pub others: Vec<&'a SourceFile>,
}

/// Whether its stem says that it is the solution.
pub fn is_named_solution(path: &Path) -> bool {
    ["solution", "main"].contains(&stem(path).to_lowercase().as_str())
}

/// The role in a helper's name, and the stem of the program that it is for, as in `A_brute`.
pub fn role_of(path: &Path) -> Option<(Role, Option<String>)> {
    let stem = stem(path);
    let (owner, name) = stem
        .rsplit_once('_')
        .map_or((None, &*stem), |(owner, name)| {
            (Some(owner.to_owned()), name)
        });
    Some((
        Role::ALL
            .into_iter()
            .find(|role| role.name().eq_ignore_ascii_case(name))?,
        owner,
    ))
}

/// Unit tests, and the tools that people keep beside solutions.
fn is_aside(path: &Path) -> bool {
    let stem = stem(path);
    let is_test = stem.starts_with("test_")
        || stem.ends_with("_test")
        || stem.ends_with("Test")
        || stem.ends_with("Tests");
    is_test
        || ["test", "gen", "template", "__init__"].contains(&stem.to_lowercase().as_str())
        || file_name(path) == "build.rs"
}

impl<'a> Sources<'a> {
    /// Sorts the sources of `folder`.
    pub fn sort(folder: &Path, all: &[&'a SourceFile]) -> Self {
        let stems: HashSet<String> = all.iter().map(|source| stem(&source.path)).collect();
        let is_helper = |source: &SourceFile| {
            let is_own_problem = all.len() == 1 && stem(&source.path) == file_name(folder);
            role_of(&source.path).is_some_and(|(_, owner)| {
                !is_own_problem && owner.is_none_or(|owner| stems.contains(&owner))
            })
        };
        let (helpers, rest): (Vec<&SourceFile>, Vec<&SourceFile>) = all
            .iter()
            .partition(|source| source.entry.is_some() && is_helper(source));
        let mut imported = HashSet::new();
        for source in rest.iter().filter(|source| !is_aside(&source.path)) {
            if let Some(EntryPoint::Script(names)) = &source.entry {
                imported.extend(names.iter().filter(|name| **name != stem(&source.path)));
            }
        }
        let is_program = |source: &&SourceFile| match &source.entry {
            Some(_) if is_named_solution(&source.path) => true,
            Some(EntryPoint::Main) => !is_aside(&source.path),
            Some(EntryPoint::Script(_)) => {
                !is_aside(&source.path) && !imported.contains(&stem(&source.path))
            }
            Some(EntryPoint::Absent) | None => false,
        };
        let (programs, others) = rest.into_iter().partition(is_program);
        Self {
            programs,
            helpers,
            others,
        }
    }

    /// Where nothing is plainly a program, takes those of the other sources that `may_be` one.
    pub fn settle_for(&mut self, may_be: impl Fn(&SourceFile) -> bool) {
        if self.programs.is_empty() {
            self.programs = self
                .others
                .extract_if(.., |source| may_be(source))
                .collect();
        }
    }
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

/// Puts the likeliest solution first. Says why it is the default, if it stands alone.
pub fn rank(
    programs: &mut Vec<&SourceFile>,
    folder: &Path,
    is_chosen: impl Fn(&Path) -> bool,
) -> Option<Reason> {
    if programs.iter().any(|source| !source.is_template) {
        programs.retain(|source| !source.is_template || is_chosen(&source.path));
    }
    let order = |source: &&SourceFile| {
        let reason = match plain_stem(&stem(&source.path)) {
            _ if is_chosen(&source.path) => Reason::Chosen,
            _ if is_named_solution(&source.path) => Reason::Named,
            name if name == "sol" => Reason::Sol,
            name if name == plain_stem(&file_name(folder)) => Reason::LikeFolder,
            _ => Reason::None,
        };
        (reason != Reason::Chosen && source.yields, reason)
    };
    programs.sort_by_key(order);
    let best = order(programs.first()?);
    programs
        .get(1)
        .is_none_or(|second| order(second) != best)
        .then_some(best.1)
}
