//! From the deepest folders up: each makes problems of its programs, or passes its cases on.

use std::collections::BTreeMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::by_stem::by_stem;
use super::cases::{CaseFiles, carried_stem, is_bare_word, plain_stem};
use super::gather::{Contents, DataFile, gather, take_data};
use super::groups::{Groups, claim, group_by_stem};
use super::listing::{Listing, SourceFile, Tree, paths};
use super::programs::{Reason, Sources, rank};
use super::result::Pairing;
use crate::files::{file_name, stem};
use crate::language::is_header;
use crate::problem::folder::{PROBLEM_FILE, is_tests};
use crate::problem::layouts::atcoder_tools;
use crate::problem::role::is_named_solution;

/// More programs than this in one folder are an archive, and not attempts at one problem.
const MAX_SOLUTIONS: usize = 6;

/// The problems at and below `folder`, in no order.
pub fn pair(tree: &Tree, folder: &Path) -> Vec<Pairing> {
    let Some(listing) = tree.get(folder) else {
        return Vec::new();
    };
    let contents = gather(tree, folder, listing);
    let subfolders = contents.subfolders.iter();
    let below = subfolders.flat_map(|inner| pair(tree, inner)).collect();
    let mut state = FolderState::new(folder, listing, contents, below);
    state.claim_cases();
    let is_whole = state.is_whole();
    let mut found = if is_whole {
        vec![state.whole_problem()]
    } else {
        state.problem_per_stem()
    };
    if state.sources.programs.is_empty()
        && let [own] = found.as_mut_slice()
        && own.is_loose()
        && !merge_with_src(own, &mut state.below)
    {
        assign_cases_to_children(own, &mut state.below);
    }
    state.record_leftovers(&mut found);
    state.below.retain(|pairing| !pairing.is_empty());
    if is_whole {
        state.resolve_nesting(&mut found);
    }
    found.append(&mut state.below);
    found
}

/// One folder, while it is being paired.
struct FolderState<'a> {
    listing: &'a Listing,
    /// What each of its problems starts from.
    blank: Pairing,
    sources: Sources<'a>,
    /// The programs, the likeliest solution first.
    ranked: Vec<&'a SourceFile>,
    default: Option<Reason>,
    groups: Groups<'a>,
    /// The cases that no group has claimed.
    shared: Vec<CaseFiles>,
    data: Vec<DataFile>,
    leftovers: Vec<PathBuf>,
    /// The problems and loose cases in its subfolders.
    below: Vec<Pairing>,
    has_certain_below: bool,
    /// It is declared to be a problem, or has files that are clearly cases.
    is_marked: bool,
}

impl<'a> FolderState<'a> {
    fn new(
        folder: &Path,
        listing: &'a Listing,
        contents: Contents<'a>,
        below: Vec<Pairing>,
    ) -> Self {
        let is_settings = |path: &&PathBuf| {
            [PROBLEM_FILE, atcoder_tools::FILE].contains(&file_name(path).to_lowercase().as_str())
        };
        let blank = Pairing {
            folder: folder.to_owned(),
            package: contents.package.clone(),
            settings: listing.files.iter().filter(is_settings).cloned().collect(),
            ..Pairing::default()
        };
        let is_marked = blank.is_declared() || contents.cases.iter().any(CaseFiles::is_certain);
        let mut sources = Sources::classify(folder, &contents.sources);
        sources.find_unclear_programs(is_marked);
        let mut ranked = sources.programs.clone();
        let is_chosen = |source: &SourceFile| listing.chosen.as_ref() == Some(&source.path);
        let default = rank(&mut ranked, folder, is_chosen);
        Self {
            listing,
            blank,
            groups: group_by_stem(&sources, &contents),
            sources,
            ranked,
            default,
            shared: contents.cases,
            data: contents.data,
            leftovers: contents.leftovers,
            has_certain_below: below.iter().any(Pairing::is_certain),
            below,
            is_marked,
        }
    }

    /// Gives each group the cases named after its stem, from here and from subfolders with no
    /// program. Then drops the groups that cannot be problems.
    fn claim_cases(&mut self) {
        self.shared = claim(take(&mut self.shared), "", &mut self.groups);
        for loose in self.below.iter_mut().filter(|inner| inner.is_loose()) {
            let prefix = name_prefix(&self.blank.folder, &loose.folder);
            loose.cases = claim(take(&mut loose.cases), &prefix, &mut self.groups);
        }
        self.groups
            .retain(|_, group| group.is_program || group.is_stated || !group.cases.is_empty());
    }

    fn claimed_cases(&self) -> impl Iterator<Item = &CaseFiles> {
        self.groups.values().flat_map(|group| &group.cases)
    }

    fn has_claimed_cases(&self) -> bool {
        self.claimed_cases().next().is_some()
    }

    /// Whether its programs take the answered cases of subfolders that have no program.
    fn takes_loose_cases(&self) -> bool {
        let offers_cases = |inner: &Pairing| inner.is_loose() && inner.has_answers();
        !self.sources.programs.is_empty()
            && !self.has_certain_below
            && self.below.iter().any(offers_cases)
    }

    fn has_named_solution(&self) -> bool {
        let mut programs = self.sources.programs.iter();
        programs.any(|source| is_named_solution(&source.path))
    }

    /// Whether a name or a setting picks the default, and not just the lack of other programs.
    fn has_clear_default(&self) -> bool {
        self.default.is_some_and(|reason| reason != Reason::None)
    }

    /// Whether it has cases or settings that are meant for all its programs.
    fn is_shared(&self) -> bool {
        let counts =
            |case: &CaseFiles| case.has_answer() || case.input.parent().is_some_and(is_tests);
        self.takes_loose_cases() || self.blank.has_problem_file() || self.shared.iter().any(counts)
    }

    /// Whether the whole folder is one problem.
    fn is_whole(&self) -> bool {
        let has_cases = self.is_marked || self.takes_loose_cases() || self.has_claimed_cases();
        let may_be_problem =
            has_cases || self.has_named_solution() || self.below.iter().all(Pairing::is_loose);
        self.blank.package.is_some() || (may_be_problem && self.programs_solve_one_problem())
    }

    /// Whether the folder's programs are solutions of one problem, rather than a problem each.
    fn programs_solve_one_problem(&self) -> bool {
        let groups = &self.groups;
        let default = self.default.and(self.ranked.first());
        let is_binary = default.is_some_and(|source| source.is_cargo_binary());
        let mut stated = groups.iter().filter(|(_, group)| group.is_stated);
        if let Some((stem, _)) = stated.next() {
            return stated.next().is_none() && !is_binary && is_named_solution(Path::new(stem));
        }
        let program = |stem: &str| groups.get(stem).filter(|group| group.is_program);
        if self.default == Some(Reason::Chosen) || program("solution").is_some() {
            return true;
        }
        let programs = groups.values().filter(|group| group.is_program).count();
        if let Some(main) = program("main") {
            let has_cases = !self.shared.is_empty() || !main.cases.is_empty();
            return programs <= 2 || self.is_shared() || has_cases;
        }
        if (is_binary && !self.is_shared()) || self.has_cases_of_unsolved_problems() {
            return false;
        }
        if programs == 1 || groups.len() <= 1 {
            return true;
        }
        let default_stem = default.map(|source| plain_stem(&stem(&source.path)));
        let only_default_has_cases = groups
            .iter()
            .all(|(stem, group)| group.cases.is_empty() || Some(stem) == default_stem.as_ref());
        programs <= MAX_SOLUTIONS
            && only_default_has_cases
            && (self.is_shared() || self.has_claimed_cases() || self.has_clear_default())
    }

    /// Where cases are named after their problems, the unclaimed ones are of unsolved problems.
    fn has_cases_of_unsolved_problems(&self) -> bool {
        !self.shared.is_empty()
            && self.shared.iter().all(|case| !case.is_plain)
            && self.claimed_cases().any(|case| !case.is_plain)
    }

    fn whole_problem(&mut self) -> Pairing {
        let mut cases = take(&mut self.shared);
        if self.takes_loose_cases() {
            cases.extend(self.take_loose_cases());
        }
        let mut programs = self.ranked.clone();
        if programs.is_empty() {
            programs.extend(self.groups.values().flat_map(|group| &group.sources));
            programs.retain(|source| !self.sources.helpers.contains(source));
        }
        for group in self.groups.values_mut() {
            cases.append(&mut group.cases);
        }
        let solutions = paths(&programs);
        let mut modules = [paths(&self.sources.others), paths(&self.sources.programs)].concat();
        let headers = self.listing.files.iter().filter(|path| is_header(path));
        modules.extend(headers.cloned());
        modules.retain(|path| !solutions.contains(path));
        let data = take_data(&mut self.data, &programs);
        Pairing {
            solutions,
            default: self.default,
            helpers: paths(&self.sources.helpers),
            modules,
            cases,
            data,
            ..self.blank.clone()
        }
    }

    /// Removes the answered cases from the subfolders that have no program.
    fn take_loose_cases(&mut self) -> Vec<CaseFiles> {
        let mut cases = Vec::new();
        for loose in self.below.iter_mut().filter(|inner| inner.is_loose()) {
            let prefix = name_prefix(&self.blank.folder, &loose.folder);
            for mut case in loose.cases.extract_if(.., |case| case.has_answer()) {
                case.name.insert_str(0, &prefix);
                cases.push(case);
            }
        }
        cases
    }

    fn problem_per_stem(&mut self) -> Vec<Pairing> {
        let mut groups = take(&mut self.groups);
        if groups.len() == 1
            && let Some(only) = groups.values_mut().find(|group| group.is_stated)
        {
            only.cases.append(&mut self.shared);
        }
        let helpers = &self.sources.helpers;
        by_stem(groups, helpers, &mut self.data, &self.blank, self.listing)
    }

    /// Tells each problem which files of the folder no problem took, and whether it is extra.
    fn record_leftovers(&mut self, found: &mut [Pairing]) {
        let mut leftovers = take(&mut self.leftovers);
        leftovers.extend(self.shared.iter().flat_map(CaseFiles::paths).cloned());
        leftovers.extend(self.data.iter().map(|file| file.path.clone()));
        for pairing in found.iter_mut() {
            leftovers.extend(remove_doubtful_cases(pairing));
        }
        leftovers.sort();
        let leftovers = Arc::new(leftovers);
        for pairing in found {
            pairing.leftovers = leftovers.clone();
            pairing.is_extra &= self.has_certain_below || pairing.is_tool_made;
        }
    }

    /// Decides between the whole folder's problem, which is all of `found`, and the problems below.
    /// What is inside a problem is a part of it. But a stray `input.txt` must not hide a whole set.
    fn resolve_nesting(&mut self, found: &mut Vec<Pairing>) {
        let own = &mut found[0];
        own.is_tool_made = !self.data.is_empty() && own.solutions.is_empty();
        let is_clearly_problem = self.is_marked
            && (self.has_named_solution() || (own.has_answers() && self.has_clear_default()));
        let may_be_set =
            own.solutions.is_empty() || (self.has_certain_below && !is_clearly_problem);
        if own.is_declared() || !may_be_set {
            self.below.clear();
        } else if self.has_certain_below && !own.has_answers() {
            found.clear();
        }
        found.retain(|own| !own.is_empty());
    }
}

/// What goes before the name of a case in `inner`, to name it from `folder`.
fn name_prefix(folder: &Path, inner: &Path) -> String {
    format!("{}/", inner.strip_prefix(folder).unwrap_or(inner).display())
}

/// An input with no answer is a case only if it is plainly named, or is all that a solution has.
/// Removes the others, and returns those that deserve a warning.
fn remove_doubtful_cases(pairing: &mut Pairing) -> Vec<PathBuf> {
    if !pairing.solutions.is_empty() && !pairing.cases.iter().any(CaseFiles::is_certain) {
        return Vec::new();
    }
    let doubtful = pairing.cases.extract_if(.., |case| !case.is_certain());
    let inputs = doubtful.map(|case| case.input);
    inputs.filter(|input| !is_bare_word(input)).collect()
}

/// Makes one problem of a folder that has only cases and the single program in its `src`.
/// Returns whether it did.
fn merge_with_src(own: &mut Pairing, below: &mut Vec<Pairing>) -> bool {
    let src = own.folder.join("src");
    let in_src: Vec<usize> = (0..below.len())
        .filter(|&index| below[index].folder.starts_with(&src))
        .collect();
    let [index] = in_src[..] else {
        return false;
    };
    let inner = &below[index];
    let needs_cases = inner.cases.is_empty() && inner.stem.is_none() && !inner.has_problem_file();
    if !needs_cases || own.cases.is_empty() {
        return false;
    }
    *own = Pairing {
        folder: own.folder.clone(),
        cases: take(&mut own.cases),
        ..below.remove(index)
    };
    true
}

/// Moves each case of a folder with no program to the only child problem that it is named after.
fn assign_cases_to_children(own: &mut Pairing, below: &mut [Pairing]) {
    let mut children: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (index, child) in below.iter().enumerate() {
        let is_child = child.folder.parent() == Some(&own.folder);
        if is_child && !child.solutions.is_empty() && child.package.is_none() {
            let name = child.stem.clone().unwrap_or(file_name(&child.folder));
            children.entry(plain_stem(&name)).or_default().push(index);
        }
    }
    for case in take(&mut own.cases) {
        if let Some(name) = carried_stem(&case.name, &children)
            && let [only] = children[name][..]
        {
            below[only].cases.push(case);
            below[only].is_extra = false;
        } else {
            own.cases.push(case);
        }
    }
}
