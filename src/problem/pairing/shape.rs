//! Whether a folder's programs are solutions of one problem, or a problem each.

use std::collections::BTreeMap;
use std::path::Path;

use super::classify::Place;
use super::names::{are_variants, has_several_ids, id_of, plain_stem};
use super::programs::Reason;
use super::result::CaseFiles;
use crate::problem::role::is_named_solution;
use crate::problem::tree::SourceFile;

/// More programs than this are an archive, and not attempts at one problem.
pub const MAX_SOLUTIONS: usize = 6;

/// The sources that share a stem, and the cases that are named after it.
#[derive(Default)]
pub struct Group<'a> {
    pub sources: Vec<&'a SourceFile>,
    pub is_program: bool,
    pub cases: Vec<CaseFiles>,
}

impl Group<'_> {
    pub fn is_stated(&self) -> bool {
        self.sources.iter().any(|source| source.is_stated)
    }
}

/// A place's sources, and the cases that it has won.
#[derive(Default)]
pub struct Holdings<'a> {
    /// By their plain stems.
    pub groups: BTreeMap<String, Group<'a>>,
    /// The cases that name none of its sources.
    pub shared: Vec<CaseFiles>,
    /// Some cases near it are of other problems.
    pub has_foreign: bool,
}

impl<'a> Holdings<'a> {
    /// With no cases yet. A source that is not a program joins one only if another tool names it.
    pub fn of(place: &Place<'a>) -> Self {
        let mut groups: BTreeMap<String, Group> = BTreeMap::new();
        for (index, source) in place.sources.all().enumerate() {
            let is_program = index < place.sources.programs.len();
            let group = groups.entry(plain_stem(&source.path)).or_default();
            if is_program || !group.is_program || (source.is_stated && !group.is_stated()) {
                group.sources.push(source);
            }
            group.is_program |= is_program;
        }
        Self {
            groups,
            ..Self::default()
        }
    }

    /// The stem of the only source that has cases named after it.
    pub fn only_stem_with_cases(&self) -> Option<&String> {
        let mut with_cases = self
            .groups
            .iter()
            .filter(|(_, group)| !group.cases.is_empty());
        let (stem, _) = with_cases.next()?;
        if with_cases.next().is_none() {
            Some(stem)
        } else {
            None
        }
    }

    fn has_named_cases(&self) -> bool {
        self.groups.values().any(|group| !group.cases.is_empty())
    }
}

/// Whether its settings or a `solution.*` make it one problem, whatever else it holds.
pub fn is_always_whole(place: &Place) -> bool {
    let is_solution = |source: &&SourceFile| plain_stem(&source.path) == "solution";
    place.package.is_some()
        || place.default == Some(Reason::Chosen)
        || place.sources.programs.iter().any(is_solution)
}

/// Whether the whole folder is one problem.
pub fn is_whole(place: &Place, held: &Holdings, has_problems_below: bool) -> bool {
    let groups = &held.groups;
    let default = place.default.and(place.solutions.first());
    let is_binary = default.is_some_and(|source| source.is_binary);
    let stated: Vec<&String> = groups
        .keys()
        .filter(|stem| groups[*stem].is_stated())
        .collect();
    if place.package.is_none() && !stated.is_empty() {
        return stated.len() == 1 && !is_binary && is_named_solution(Path::new(stated[0]));
    }
    if is_always_whole(place) || (place.has_lifted && !held.has_foreign) {
        return true;
    }
    if held.has_foreign {
        return false;
    }
    let programs = groups.values().filter(|group| group.is_program).count();
    let is_shared = place.is_declared() || held.shared.iter().any(CaseFiles::is_meant_for_all);
    if let Some(main) = groups.get("main").filter(|main| main.is_program) {
        return programs <= 2 || is_shared || !held.shared.is_empty() || !main.cases.is_empty();
    }
    let has_cases =
        is_shared || held.has_named_cases() || held.shared.iter().any(CaseFiles::is_certain);
    if (is_binary && !is_shared) || (has_problems_below && !has_cases) {
        return false;
    }
    programs == 1
        || groups.len() <= 1
        || (programs <= MAX_SOLUTIONS && are_attempts(place, held, is_shared))
}

/// Whether a few programs with different stems are attempts at one problem.
fn are_attempts(place: &Place, held: &Holdings, is_shared: bool) -> bool {
    if !held.has_named_cases() {
        let stems = held.groups.keys().cloned().collect();
        let has_inputs = held.shared.iter().any(CaseFiles::is_certain);
        // `A.py`, `B.py` and `C.py` take turns with one `input.txt`.
        let ids = held.groups.keys().filter(|stem| id_of(stem).is_some());
        let is_contest = ids.count() > 2
            && !place.is_declared()
            && held.shared.iter().all(CaseFiles::is_scratch);
        return place.has_clear_default()
            || (is_shared && !is_contest)
            || (has_inputs && are_variants(&stems));
    }
    let Some(only) = held.only_stem_with_cases() else {
        return false;
    };
    let default = place.default.and(place.solutions.first());
    let is_default = default.is_some_and(|source| plain_stem(&source.path) == *only);
    if place.has_clear_default() {
        return is_default;
    }
    let has_numbered = held
        .shared
        .iter()
        .any(|case| case.is_meant_for_all() && !case.is_scratch());
    (is_default || has_numbered) && !has_several_ids(held.groups.keys())
}
