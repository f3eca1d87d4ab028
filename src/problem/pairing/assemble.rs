//! Fills in the problem of a whole folder, or one for each of its stems.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classify::Place;
use super::names::{plain, plain_stem};
use super::programs::{Reason, rank};
use super::result::{CaseFiles, Evidence, Pairing};
use super::shape::{Group, Holdings};
use crate::files::{file_name, stem};
use crate::language::{EntryPoint, is_header};
use crate::problem::folder::PROBLEM_FILE;
use crate::problem::role::HelperName;
use crate::problem::tree::{SourceFile, paths};

fn blank(place: &Place) -> Pairing {
    Pairing {
        folder: place.path.to_owned(),
        package: place.package.cloned(),
        is_declared: place.is_declared(),
        settings: place.listing.settings.clone(),
        ..Pairing::default()
    }
}

/// An input with no answer and an unclear name is a case only if there is no clearer one.
fn without_doubtful(mut cases: Vec<CaseFiles>) -> Vec<CaseFiles> {
    if cases.iter().any(CaseFiles::is_certain) {
        cases.retain(CaseFiles::is_certain);
    }
    cases
}

pub fn whole_problem(place: &Place, held: Holdings) -> Pairing {
    let mut programs = place.solutions.clone();
    let mut default = place.default;
    if programs.is_empty() {
        programs.extend(held.groups.values().flat_map(|group| &group.sources));
        programs.retain(|source| !place.sources.helpers.contains(source));
    } else if default.is_none()
        && let Some(only) = held.only_stem_with_cases()
    {
        let has_cases = |source: &SourceFile| plain_stem(&source.path) == *only;
        default = rank(&mut programs, place.path, has_cases).map(|_| Reason::HasCases);
    }
    // Beside a clear solution, `run.py` is a script that runs it.
    if default.is_some_and(|reason| reason != Reason::None) {
        let first = programs[0];
        programs.retain(|source| *source == first || plain_stem(&source.path) != "run");
    }
    let solutions = paths(&programs);
    let mut modules = [paths(&place.sources.others), paths(&place.sources.programs)].concat();
    modules.extend(
        place
            .listing
            .files
            .iter()
            .filter(|path| is_header(path))
            .cloned(),
    );
    modules.retain(|path| !solutions.contains(path));
    let mut data: Vec<PathBuf> = programs.iter().flat_map(|it| it.data.clone()).collect();
    data.dedup();
    let mut cases = held.shared;
    cases.extend(held.groups.into_values().flat_map(|group| group.cases));
    Pairing {
        solutions,
        default,
        helpers: paths(&place.sources.helpers),
        modules,
        cases: without_doubtful(cases),
        data,
        ..blank(place)
    }
}

pub fn problem_per_stem(place: &Place, mut held: Holdings) -> Vec<Pairing> {
    if held.groups.len() == 1
        && let Some(only) = held
            .groups
            .values_mut()
            .find(|it| it.is_stated() || held.has_foreign)
    {
        // A script at the top of an archive must not take `resources/easy/1.in`.
        let is_sure = only.is_stated() || !only.cases.is_empty();
        let takes = |case: &mut CaseFiles| {
            case.evidence != Some(Evidence::Above) && (is_sure || !case.name.contains('/'))
        };
        only.cases.extend(held.shared.extract_if(.., takes));
    }
    let mut neighbours: Vec<PathBuf> = held
        .groups
        .values()
        .flat_map(|it| paths(&it.sources))
        .collect();
    neighbours.sort();
    let common = Pairing {
        neighbours: Arc::new(neighbours),
        has_data_beside: place.listing.has_data_beside
            && held.groups.values().any(Group::is_stated),
        ..blank(place)
    };
    let mut found = Vec::new();
    for (key, mut group) in held.groups {
        let problem = problem_of_stem(place, &key, &mut group, &common);
        // A tool may keep cases for each source, and not for each stem.
        group.sources.retain(|source| source.is_stated_by_name);
        if problem.default.is_some() || group.sources.len() < 2 {
            found.push(problem);
            continue;
        }
        found.extend(group.sources.iter().map(|source| Pairing {
            label: Some(file_name(&source.path)),
            solutions: vec![source.path.clone()],
            default: Some(Reason::Chosen),
            data: source.data.clone(),
            ..problem.clone()
        }));
    }
    found
}

/// Ranks the sources of the group with the plain stem `key`, and takes its cases.
fn problem_of_stem(place: &Place, key: &str, group: &mut Group, common: &Pairing) -> Pairing {
    let is_chosen = |source: &SourceFile| match &place.listing.chosen {
        Some(chosen) if stem(chosen) == stem(&source.path) => *chosen == source.path,
        _ => source.is_stated_by_name || source.is_binary,
    };
    let default = rank(&mut group.sources, Path::new(""), is_chosen);
    let stem = stem(&group.sources[0].path);
    let mut cases = without_doubtful(std::mem::take(&mut group.cases));
    for case in cases
        .iter_mut()
        .filter(|case| case.evidence == Some(Evidence::Stem))
    {
        if let Some((folder, rest)) = case.name.split_once('/')
            && plain(folder) == key
        {
            case.name = rest.to_owned();
        }
    }
    let mut helpers = paths(&place.sources.helpers);
    helpers.retain(|path| {
        let owner = HelperName::of(path).and_then(|name| name.owner);
        owner.is_none_or(|owner| owner == stem) && common.neighbours.binary_search(path).is_err()
    });
    let mut settings = common.settings.clone();
    let own_settings = place.path.join(format!("{stem}.{PROBLEM_FILE}"));
    if place.listing.files.binary_search(&own_settings).is_ok() {
        settings.push(own_settings);
    }
    let lacks_entry = |source: &&SourceFile| source.entry == Some(EntryPoint::Absent);
    Pairing {
        solutions: paths(&group.sources),
        default,
        lacks_entry: !group.is_stated() && group.sources.iter().all(lacks_entry),
        helpers,
        settings,
        is_extra: !group.is_stated() && cases.is_empty(),
        cases,
        data: group.sources[0].data.clone(),
        label: Some(stem.clone()),
        stem: Some(stem),
        ..common.clone()
    }
}
