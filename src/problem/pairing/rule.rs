//! From the deepest folders up: each makes problems of its programs, or hands its cases on.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::{
    CaseFiles, carried_stem, competitest_number, has_word, is_bare_word, is_case_folder, is_tests,
    match_files, plain_stem,
};
use super::programs::{Reason, Sources, is_named_solution, rank, role_of};
use super::{Listing, Package, Pairing, SourceFile, Tree};
use crate::files::{extension, file_name, stem};
use crate::language::EntryPoint;
use crate::language::is_header;
use crate::problem::folder::CPH_FOLDER;
use crate::problem::folder::PROBLEM_FILE;

/// More programs than this in one folder are an archive, and not attempts at one problem.
const MOST_SOLUTIONS: usize = 6;

impl Pairing {
    /// Whether it is more than a folder with a source in it.
    fn is_certain(&self) -> bool {
        let has_cases = !self.cases.is_empty() || !self.data.is_empty();
        self.package.is_some()
            || self.has_settings()
            || (!self.solutions.is_empty() && (has_cases || self.default == Some(Reason::Named)))
    }

    fn has_settings(&self) -> bool {
        self.settings
            .iter()
            .any(|path| file_name(path).eq_ignore_ascii_case(PROBLEM_FILE))
    }

    /// Whether it is only cases, which a program further up may take.
    fn is_loose(&self) -> bool {
        self.solutions.is_empty() && !self.is_certain()
    }
}

/// A folder, with its case folders and its `src` taken in.
#[derive(Default)]
struct Contents<'a> {
    sources: Vec<&'a SourceFile>,
    cases: Vec<CaseFiles>,
    leftovers: Vec<PathBuf>,
    /// Other tools' files of cases, each with the name or the stem of its source.
    data: Vec<(String, PathBuf)>,
    below: Vec<Pairing>,
    /// Why a folder of cases cannot be read.
    refusal: Option<Package>,
    /// A Cargo package's programs in `src/bin` are problems with or without cases.
    is_cargo_compete: bool,
}

fn listings_under<'a>(tree: &'a Tree, folder: &Path) -> Vec<&'a Listing> {
    let own = tree.get(folder);
    own.into_iter()
        .chain(
            own.iter()
                .flat_map(|own| &own.folders)
                .flat_map(|inner| listings_under(tree, inner)),
        )
        .collect()
}

fn has_file(listing: &Listing, name: &str) -> bool {
    listing
        .files
        .iter()
        .any(|path| file_name(path).eq_ignore_ascii_case(name))
}

fn gather<'a>(tree: &'a Tree, folder: &Path, listing: &'a Listing) -> Contents<'a> {
    let mut contents = Contents {
        sources: listing.sources.iter().collect(),
        ..Contents::default()
    };
    let (is_cargo, src) = (has_file(listing, "Cargo.toml"), folder.join("src"));
    contents.is_cargo_compete = is_cargo && listing.folders.contains(&folder.join("testcases"));
    let mut beside: Vec<&PathBuf> = listing.files.iter().collect();
    let mut inner: Vec<&PathBuf> = listing.folders.iter().collect();
    if let Some(own) = tree.get(&src).filter(|_| inner.contains(&&src)) {
        let has_cases = |listing: &Listing| !match_files(folder, listing.files.iter()).0.is_empty();
        let is_problem = |listing: &Listing| has_cases(listing) && listing.sources.len() == 1;
        let binaries = tree
            .get(&src.join("bin"))
            .filter(|_| own.folders.contains(&src.join("bin")));
        if is_cargo
            && (contents.is_cargo_compete || !(is_problem(own) || binaries.is_some_and(is_problem)))
        {
            let lifted = own
                .sources
                .iter()
                .filter(|source| source.entry == Some(EntryPoint::Main));
            contents
                .sources
                .extend(lifted.chain(binaries.iter().flat_map(|binaries| &binaries.sources)));
            contents.cases.extend(
                [(src.clone(), Some(own)), (src.join("bin"), binaries)]
                    .into_iter()
                    .flat_map(|(base, listing)| {
                        match_files(&base, listing.iter().flat_map(|listing| &listing.files)).0
                    }),
            );
            inner.retain(|path| **path != src);
        }
    }
    let has_programs = !contents.sources.is_empty()
        || has_file(listing, PROBLEM_FILE)
        || listing.package.is_some();
    for path in inner {
        let Some(own) = tree.get(path) else { continue };
        // A folder may have such a name and yet be a problem, as after `judge new test`.
        let is_problem = has_file(own, PROBLEM_FILE)
            || own
                .sources
                .iter()
                .any(|source| is_named_solution(&source.path));
        let holds_cases = match is_case_folder(path) {
            true => !is_problem && (has_programs || own.sources.is_empty()),
            false => {
                has_word(path)
                    && !is_problem
                    && own.package.is_none()
                    && listings_under(tree, path)
                        .iter()
                        .all(|listing| listing.sources.is_empty())
            }
        };
        if !holds_cases {
            contents.below.extend(pair(tree, path));
            continue;
        }
        let listings = listings_under(tree, path);
        contents.refusal = contents
            .refusal
            .or(listings.iter().find_map(|listing| listing.package.clone()));
        let files = listings.iter().flat_map(|listing| &listing.files);
        if !is_tests(path) {
            beside.extend(files);
        } else if contents.is_cargo_compete && path.ends_with("testcases") {
            contents.data.extend(
                own.files
                    .iter()
                    .filter(|file| extension(file) == "yml")
                    .map(|file| (stem(file), file.clone())),
            );
        } else {
            let (cases, orphans) = match_files(path, files);
            contents.cases.extend(cases);
            contents.leftovers.extend(orphans);
            contents
                .data
                .extend(own.files.iter().filter_map(|file| data_of(file)));
        }
    }
    contents
        .data
        .extend(listing.files.iter().filter_map(|file| data_of(file)));
    if listing.package.is_none() {
        let (cases, orphans) = match_files(folder, beside.into_iter());
        contents.cases.extend(cases);
        contents.leftovers.extend(orphans);
    }
    contents
}

/// CPH's `.cph/.A.cpp_HASH.prob` is for `A.cpp`, and CompetiTest's `A.testcases` for `A`.
fn data_of(path: &Path) -> Option<(String, PathBuf)> {
    let name = stem(path);
    match extension(path).as_str() {
        "prob" if path.parent()?.ends_with(CPH_FOLDER) => Some((
            name.strip_prefix('.')
                .unwrap_or(&name)
                .rsplit_once('_')?
                .0
                .to_owned(),
            path.to_owned(),
        )),
        "testcases" => Some((name, path.to_owned())),
        _ => None,
    }
}

/// The sources that share a stem.
#[derive(Default)]
struct Group<'a> {
    sources: Vec<&'a SourceFile>,
    is_program: bool,
    /// Another tool made it a problem.
    is_stated: bool,
    cases: Vec<CaseFiles>,
}

/// The problems at and below `folder`, in no order.
pub fn pair(tree: &Tree, folder: &Path) -> Vec<Pairing> {
    let Some(listing) = tree.get(folder) else {
        return Vec::new();
    };
    let mut contents = gather(tree, folder, listing);
    let is_settings = |path: &&PathBuf| {
        [PROBLEM_FILE, "metadata.json"].contains(&file_name(path).to_lowercase().as_str())
    };
    let blank = Pairing {
        folder: folder.to_owned(),
        package: listing.package.clone().or(contents.refusal.take()),
        settings: listing.files.iter().filter(is_settings).cloned().collect(),
        ..Pairing::default()
    };
    let mut sources = Sources::sort(folder, &contents.sources);
    let has_certain_below = contents.below.iter().any(Pairing::is_certain);
    let is_marked = blank.package.is_some()
        || blank.has_settings()
        || contents
            .cases
            .iter()
            .any(|case| case.is_plain || !case.answers.is_empty());
    let is_alone = sources.others.len() == 1;
    // A `main` may hide in a macro or a header; and a source that is still blank has none.
    sources.settle_for(|source| {
        source.entry.is_some()
            && is_alone
            && (is_marked
                || source.is_template
                || matches!(source.entry, Some(EntryPoint::Main | EntryPoint::Script(_))))
            && !source.path.ends_with("__init__.py")
    });
    sources.settle_for(|source| source.entry.is_none());

    let mut groups = group(&sources, &contents);
    let has_programs = !sources.programs.is_empty();
    let mut shared = claim(std::mem::take(&mut contents.cases), &mut groups);
    for loose in contents
        .below
        .iter_mut()
        .filter(|pairing| pairing.is_loose())
    {
        let cases = loose
            .cases
            .drain(..)
            .map(|case| seen_from(folder, &loose.folder, case))
            .collect();
        let unclaimed = claim(cases, &mut groups).into_iter();
        loose.cases = unclaimed
            .map(|case| seen_from_inside(folder, &loose.folder, case))
            .collect();
    }
    let takes_loose = has_programs && !has_certain_below;
    let has_loose = takes_loose
        && contents.below.iter().any(|pairing| {
            pairing.is_loose() && pairing.cases.iter().any(|case| !case.answers.is_empty())
        });
    groups.retain(|_, group| group.is_program || group.is_stated || !group.cases.is_empty());

    let mut programs = sources.programs.clone();
    let default = rank(&mut programs, folder, |path| {
        listing.chosen.as_deref() == Some(path)
    });
    let is_shared = has_loose
        || blank.has_settings()
        || shared
            .iter()
            .any(|case| !case.answers.is_empty() || case.input.parent().is_some_and(is_tests));
    let is_named = sources
        .programs
        .iter()
        .any(|source| is_named_solution(&source.path));
    let has_own = is_marked || has_loose || groups.values().any(|group| !group.cases.is_empty());
    let is_whole = blank.package.is_some()
        || (is_one_problem(&groups, programs.first().zip(default), is_shared, &shared)
            && (has_own || is_named || contents.below.iter().all(Pairing::is_loose)));

    let mut found = if is_whole {
        for loose in contents
            .below
            .iter_mut()
            .filter(|pairing| takes_loose && pairing.is_loose())
        {
            let answered = loose.cases.extract_if(.., |case| !case.answers.is_empty());
            shared.extend(answered.map(|case| seen_from(folder, &loose.folder, case)));
        }
        if programs.is_empty() {
            programs.extend(
                groups
                    .values()
                    .flat_map(|group| &group.sources)
                    .filter(|source| !sources.helpers.contains(source)),
            );
        }
        shared.extend(groups.into_values().flat_map(|group| group.cases));
        let solutions: Vec<PathBuf> = programs.iter().map(|source| source.path.clone()).collect();
        let headers = listing.files.iter().filter(|path| is_header(path));
        let modules = sources
            .others
            .iter()
            .chain(&sources.programs)
            .map(|source| &source.path)
            .chain(headers)
            .filter(|path| !solutions.contains(path))
            .cloned()
            .collect();
        let data = take_data(&mut contents.data, &programs);
        let helpers = sources
            .helpers
            .iter()
            .map(|source| source.path.clone())
            .collect();
        vec![Pairing {
            solutions,
            default,
            helpers,
            modules,
            cases: std::mem::take(&mut shared),
            data,
            ..blank
        }]
    } else {
        if let (1, Some(only)) = (
            groups.len(),
            groups.values_mut().find(|group| group.is_stated),
        ) {
            only.cases.append(&mut shared);
        }
        by_stem(groups, &sources, &mut contents.data, &blank, listing)
    };

    let mut below = std::mem::take(&mut contents.below);
    if !has_programs
        && let [own] = found.as_mut_slice()
        && own.is_loose()
    {
        offer(own, &mut below);
    }
    let mut leftovers = contents.leftovers;
    leftovers.extend(
        shared
            .into_iter()
            .flat_map(|case| [case.input].into_iter().chain(case.answers)),
    );
    leftovers.extend(contents.data.iter().map(|(_, path)| path.clone()));
    for pairing in &mut found {
        // An input with no answer is a case only if it is plainly named, or is all that there is.
        let has_answers = pairing.solutions.is_empty()
            || pairing
                .cases
                .iter()
                .any(|case| case.is_plain || !case.answers.is_empty());
        leftovers.extend(
            pairing
                .cases
                .extract_if(.., |case| {
                    has_answers && !case.is_plain && case.answers.is_empty()
                })
                .map(|case| case.input)
                .filter(|input| !is_bare_word(input)),
        );
        pairing.is_extra &= has_certain_below || pairing.is_tool_made;
    }
    leftovers.sort();
    let leftovers = Arc::new(leftovers);
    found
        .iter_mut()
        .for_each(|pairing| pairing.leftovers = leftovers.clone());
    below
        .retain(|pairing| !pairing.is_loose() || !pairing.cases.is_empty() || pairing.is_tool_made);

    if is_whole {
        let own = &mut found[0];
        own.is_tool_made = !contents.data.is_empty() && own.solutions.is_empty();
        let has_answers = own.cases.iter().any(|case| !case.answers.is_empty());
        let is_stated = own.package.is_some() || own.has_settings();
        // What is inside a problem is its own. But a stray `input.txt` must not hide every problem.
        let may_be_set = own.solutions.is_empty()
            || (has_certain_below
                && !(is_named && is_marked)
                && !(has_answers
                    && is_marked
                    && default.is_some_and(|reason| reason != Reason::None)));
        if is_stated || !may_be_set {
            below.clear();
        } else if has_certain_below && !has_answers {
            found.clear();
        }
        found.retain(|own| !own.is_loose() || !own.cases.is_empty() || own.is_tool_made);
    }
    [found, below].concat()
}

fn group<'a>(sources: &Sources<'a>, contents: &Contents) -> BTreeMap<String, Group<'a>> {
    let competitest = contents
        .cases
        .iter()
        .filter_map(|case| Some(competitest_number(&case.input)?.0));
    let stated: HashSet<String> = contents
        .data
        .iter()
        .map(|(owner, _)| owner.clone())
        .chain(competitest)
        .collect();
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    let rest = sources
        .others
        .iter()
        .chain(&sources.helpers)
        .map(|source| (source, false));
    for (source, is_program) in sources
        .programs
        .iter()
        .map(|source| (source, true))
        .chain(rest)
    {
        let is_binary = contents.is_cargo_compete
            && source
                .path
                .parent()
                .is_some_and(|folder| folder.ends_with("src/bin"));
        let is_stated = is_binary
            || stated.contains(&file_name(&source.path))
            || (!contents.is_cargo_compete && stated.contains(&stem(&source.path)));
        let group = groups.entry(plain_stem(&stem(&source.path))).or_default();
        if is_program || !group.is_program || (is_stated && !group.is_stated) {
            group.sources.push(source);
        }
        group.is_program |= is_program;
        group.is_stated |= is_stated;
    }
    groups
}

/// Gives each case to the group whose stem it carries, and returns the rest.
fn claim(cases: Vec<CaseFiles>, groups: &mut BTreeMap<String, Group>) -> Vec<CaseFiles> {
    let mut unclaimed = Vec::new();
    for case in cases {
        match carried_stem(&case.name, groups)
            .cloned()
            .and_then(|key| groups.get_mut(&key))
        {
            Some(group) => group.cases.push(case),
            None => unclaimed.push(case),
        }
    }
    unclaimed
}

fn prefix(folder: &Path, inner: &Path) -> String {
    format!("{}/", inner.strip_prefix(folder).unwrap_or(inner).display())
}

fn seen_from(folder: &Path, inner: &Path, case: CaseFiles) -> CaseFiles {
    CaseFiles {
        name: prefix(folder, inner) + &case.name,
        ..case
    }
}

fn seen_from_inside(folder: &Path, inner: &Path, case: CaseFiles) -> CaseFiles {
    CaseFiles {
        name: case.name[prefix(folder, inner).len()..].to_owned(),
        ..case
    }
}

/// Whether the folder's programs are solutions of one problem, rather than a problem each.
fn is_one_problem(
    groups: &BTreeMap<String, Group>,
    default: Option<(&&SourceFile, Reason)>,
    is_shared: bool,
    shared: &[CaseFiles],
) -> bool {
    let key = default.map(|(source, _)| plain_stem(&stem(&source.path)));
    let others = || {
        groups
            .iter()
            .filter(|(stem, _)| Some(*stem) != key.as_ref())
            .map(|(_, group)| group)
    };
    let programs = groups.values().filter(|group| group.is_program).count();
    let has_cases = is_shared || groups.values().any(|group| !group.cases.is_empty());
    let is_binary = default.is_some_and(|(source, _)| {
        source
            .path
            .parent()
            .is_some_and(|folder| folder.ends_with("src/bin"))
    });
    let has_program = |name: &str| groups.get(name).is_some_and(|group| group.is_program);
    let stated: Vec<&String> = groups
        .iter()
        .filter(|(_, group)| group.is_stated)
        .map(|(stem, _)| stem)
        .collect();
    match (stated.as_slice(), default.map(|(_, reason)| reason)) {
        ([only], _) => !is_binary && is_named_solution(Path::new(only)),
        ([_, ..], _) => false,
        (_, Some(Reason::Chosen)) => true,
        _ if has_program("solution") => true,
        _ if has_program("main") => {
            programs <= 2 || is_shared || !shared.is_empty() || !groups["main"].cases.is_empty()
        }
        _ if is_binary && !is_shared => false,
        // Where cases are named after their problems, the rest are of problems not yet solved.
        _ if !shared.is_empty()
            && shared.iter().all(|case| !case.is_plain)
            && groups
                .values()
                .flat_map(|group| &group.cases)
                .any(|case| !case.is_plain) =>
        {
            false
        }
        _ if programs == 1 || groups.len() <= 1 => true,
        (_, reason) => {
            programs <= MOST_SOLUTIONS
                && others().all(|group| group.cases.is_empty())
                && (has_cases || reason.is_some_and(|reason| reason != Reason::None))
        }
    }
}

/// Removes the files that hold the cases of `sources`.
fn take_data(data: &mut Vec<(String, PathBuf)>, sources: &[&SourceFile]) -> Vec<PathBuf> {
    let names: Vec<String> = sources
        .iter()
        .flat_map(|source| [file_name(&source.path), stem(&source.path)])
        .collect();
    data.extract_if(.., |(owner, _)| names.contains(owner))
        .map(|(_, path)| path)
        .collect()
}

/// A problem for each stem.
fn by_stem(
    groups: BTreeMap<String, Group>,
    all: &Sources,
    data: &mut Vec<(String, PathBuf)>,
    blank: &Pairing,
    listing: &Listing,
) -> Vec<Pairing> {
    let chosen = listing.chosen.as_deref();
    let settings: HashSet<&PathBuf> = listing
        .files
        .iter()
        .filter(|path| extension(path) == "toml")
        .collect();
    let is_tool_made = groups.values().any(|group| group.is_stated);
    let mut neighbours: Vec<PathBuf> = groups
        .values()
        .flat_map(|group| &group.sources)
        .map(|source| source.path.clone())
        .collect();
    neighbours.sort();
    let neighbours = Arc::new(neighbours);
    let is_beside = |case: &CaseFiles| {
        case.input.parent() == Some(&blank.folder) && competitest_number(&case.input).is_some()
    };
    let has_data_beside = is_tool_made
        && (data.iter().any(|(_, path)| extension(path) != "testcases")
            || groups
                .values()
                .any(|group| group.cases.iter().any(is_beside)));
    let saved: HashSet<String> = data.iter().map(|(owner, _)| owner.clone()).collect();
    let mut found = Vec::new();
    for (key, mut group) in groups {
        let is_saved = |path: &Path| saved.contains(&file_name(path));
        let is_chosen = |path: &Path| {
            chosen.filter(|chosen| stem(chosen) == stem(path)).map_or(
                is_saved(path)
                    || path
                        .parent()
                        .is_some_and(|folder| folder.ends_with("src/bin")),
                |chosen| chosen == path,
            )
        };
        let default = rank(&mut group.sources, Path::new(""), is_chosen);
        let own = stem(&group.sources[0].path);
        for case in &mut group.cases {
            let inside = case
                .name
                .split_once('/')
                .filter(|(first, _)| plain_stem(first) == key);
            case.name = inside.map_or(case.name.clone(), |(_, rest)| rest.to_owned());
        }
        let is_helper = |path: &&PathBuf| {
            neighbours.binary_search(path).is_err()
                && role_of(path).is_some_and(|(_, owner)| owner.is_none_or(|owner| owner == own))
        };
        let pairing = Pairing {
            stem: Some(own.clone()),
            label: Some(own.clone()),
            solutions: group
                .sources
                .iter()
                .map(|source| source.path.clone())
                .collect(),
            default,
            lacks_entry: !group.is_stated
                && group
                    .sources
                    .iter()
                    .all(|source| source.entry == Some(EntryPoint::Absent)),
            helpers: all
                .helpers
                .iter()
                .map(|source| &source.path)
                .filter(is_helper)
                .cloned()
                .collect(),
            settings: blank
                .settings
                .iter()
                .chain(
                    settings
                        .get(&blank.folder.join(format!("{own}.{PROBLEM_FILE}")))
                        .copied(),
                )
                .cloned()
                .collect(),
            neighbours: neighbours.clone(),
            is_tool_made,
            has_data_beside,
            is_extra: !group.is_stated && group.cases.is_empty(),
            cases: group.cases,
            ..blank.clone()
        };
        // CPH keeps cases for each source, and not for each stem.
        let apart: Vec<&SourceFile> = group
            .sources
            .iter()
            .copied()
            .filter(|source| is_saved(&source.path))
            .collect();
        if default.is_some() || apart.len() < 2 {
            found.push(Pairing {
                data: take_data(data, &group.sources[..1]),
                ..pairing
            });
            continue;
        }
        found.extend(apart.into_iter().map(|source| Pairing {
            label: Some(file_name(&source.path)),
            solutions: vec![source.path.clone()],
            default: Some(Reason::Chosen),
            data: take_data(data, &[source]),
            ..pairing.clone()
        }));
    }
    found
}

/// Hands the cases of a folder with no program to the problems below it: all of them to one in its
/// `src`, and otherwise each to the only one whose name it carries.
fn offer(own: &mut Pairing, below: &mut Vec<Pairing>) {
    let in_src: Vec<usize> = (0..below.len())
        .filter(|&at| below[at].folder.starts_with(own.folder.join("src")))
        .collect();
    if let [only] = in_src[..]
        && below[only].cases.is_empty()
        && below[only].stem.is_none()
        && !below[only].has_settings()
        && !own.cases.is_empty()
    {
        let inner = below.remove(only);
        *own = Pairing {
            folder: own.folder.clone(),
            cases: std::mem::take(&mut own.cases),
            ..inner
        };
        return;
    }
    let mut named: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, pairing) in below
        .iter()
        .enumerate()
        .filter(|(_, pairing)| !pairing.solutions.is_empty() && pairing.package.is_none())
    {
        if pairing.folder.parent() == Some(&own.folder) {
            named
                .entry(plain_stem(
                    &pairing
                        .stem
                        .clone()
                        .unwrap_or_else(|| file_name(&pairing.folder)),
                ))
                .or_default()
                .push(at);
        }
    }
    own.cases.retain(
        |case| match carried_stem(&case.name, &named).map(|key| &named[key][..]) {
            Some(&[only]) => {
                below[only].cases.push(case.clone());
                below[only].is_extra = false;
                false
            }
            _ => true,
        },
    );
}
