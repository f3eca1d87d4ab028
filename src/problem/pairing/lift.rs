//! Stage 3: a folder with cases but no program takes the programs below it, if they clearly solve
//! one problem.

use std::collections::BTreeSet;
use std::mem::take;

use super::classify::Place;
use super::names::{
    are_variants, has_several_ids, is_tool_word, is_variant, may_be_language, names_no_problem,
    only_describes, path_names, plain, plain_stem, starts_with_name,
};
use super::programs::{Reason, is_packaging};
use super::result::CaseFiles;
use super::shape::MAX_SOLUTIONS;
use crate::config::CasesPattern;
use crate::files::file_name;

/// Moves such programs up, with their helpers and modules. The deepest folders come first.
pub fn lift_programs(places: &mut [Place], pattern: Option<&CasesPattern>) {
    for index in (0..places.len()).rev() {
        for inner in holders_of_solutions(places, &places[index], pattern) {
            let mut lifted = take(&mut places[inner].sources);
            places[inner].rank_programs();
            let top = &mut places[index];
            top.sources.programs.append(&mut lifted.programs);
            top.sources.helpers.append(&mut lifted.helpers);
            top.sources.others.append(&mut lifted.others);
            top.has_lifted = true;
            top.rank_programs();
        }
    }
}

/// The places below `top` whose programs are its solutions. If `src` has any, only those count.
fn holders_of_solutions(
    places: &[Place],
    top: &Place,
    pattern: Option<&CasesPattern>,
) -> Vec<usize> {
    let is_project = top.sources.all().any(|source| is_packaging(&source.path));
    if top.cases.is_empty() || top.has_programs() || top.listing.chosen.is_some() || is_project {
        return Vec::new();
    }
    let mut holders: Vec<usize> = top.below.clone().collect();
    holders.retain(|&index| may_hold_solutions(top, &places[index]));
    let is_in_src = |index: &usize| places[*index].path.starts_with(top.path.join("src"));
    let has_src = holders.iter().any(is_in_src);
    if has_src {
        holders.retain(is_in_src);
    }
    let is_keyed = |case: &CaseFiles| pattern.is_some_and(|it| it.covers(&case.input));
    let mut cases = top.cases.iter();
    let inner: Vec<&Place> = holders.iter().map(|&index| &places[index]).collect();
    if cases.any(|case| is_own_case(top, case, has_src) && !is_keyed(case))
        && solve_one_problem(top, &inner)
    {
        return holders;
    }
    Vec::new()
}

fn may_hold_solutions(top: &Place, inner: &Place) -> bool {
    let steps = path_names(top.path, inner.path);
    // Some languages keep the solution in `lib/main.*`.
    let is_main_in_lib = steps == ["lib"] && inner.default == Some(Reason::Named);
    let has_tools = steps.iter().any(|name| is_tool_word(name)) && !is_main_in_lib;
    (inner.has_programs() || inner.is_declared()) && !has_tools
}

/// Whether the case's name fits the problem of `top`, and not only some other problem.
fn is_own_case(top: &Place, case: &CaseFiles, has_src: bool) -> bool {
    let name = plain(&case.name);
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", &name));
    let is_named_after_top = starts_with_name(file, &plain(&file_name(top.path)));
    names_no_problem(folders) && (has_src || is_named_after_top || names_no_problem(file))
}

fn solve_one_problem(top: &Place, inner: &[&Place]) -> bool {
    let mut programs = inner.iter().flat_map(|place| &place.solutions);
    let stems: BTreeSet<String> = programs.clone().map(|it| plain_stem(&it.path)).collect();
    let folders: Vec<String> = inner
        .iter()
        .flat_map(|it| path_names(top.path, it.path))
        .collect();
    if inner.len() > MAX_SOLUTIONS {
        return false;
    }
    let are_other_problems = inner
        .iter()
        .any(|it| it.is_declared() || !it.cases.is_empty())
        || programs.any(|source| source.is_stated)
        || has_several_ids(&stems)
        || has_several_ids(&folders);
    if are_other_problems {
        return false;
    }
    let has_one_each = inner.iter().all(|it| has_one_solution(it));
    let is_neutral = |name: &&String| may_be_language(name) || only_describes(name);
    let named_folders = folders.iter().filter(|name| !is_neutral(name)).count();
    // Java's packages make folders of any name.
    let is_close = named_folders <= 1 || folders.first().is_some_and(|name| name == "src");
    let name = plain(&file_name(top.path));
    let is_problems_name =
        is_problem_number(&name) || stems.iter().any(|stem| is_variant(&name, stem));
    let are_alike = (has_one_each && (named_folders == 0 || (inner.len() == 1 && is_close)))
        || (stems.len().max(inner.len()) > 1 && are_variants(&stems))
        || (stems.len() <= MAX_SOLUTIONS && is_problems_name);
    are_alike && !inner.iter().any(|place| has_case_for_one_of(top, place))
}

fn has_one_solution(place: &Place) -> bool {
    place.solutions.len() == 1 || place.has_clear_default()
}

/// Whether a case of `top` picks one of the several programs of `inner` by name.
fn has_case_for_one_of(top: &Place, inner: &Place) -> bool {
    let mut stems = inner.solutions.iter().map(|it| plain_stem(&it.path));
    !has_one_solution(inner)
        && stems.any(|stem| {
            top.cases
                .iter()
                .any(|case| starts_with_name(&plain(&case.name), &stem))
        })
}

/// Whether it is a number such as `1005`, which is too large for a round and is not a year.
fn is_problem_number(name: &str) -> bool {
    let number: Option<u32> = name.parse().ok();
    number.is_some_and(|number| number >= 1000 && !(2000..2040).contains(&number))
}
