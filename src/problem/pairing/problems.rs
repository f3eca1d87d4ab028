//! Stage 6: gives each case to its winner, and makes the problems.

use std::sync::Arc;

use super::assemble::{problem_per_stem, whole_problem};
use super::claim::Claim;
use super::classify::Place;
use super::result::{CaseFiles, Evidence, Pairing};
use super::shape::{Holdings, is_always_whole, is_whole};
use super::unowned::sort_unowned;
use crate::config::CasesPattern;
use crate::problem::leftovers::{Leftover, Leftovers};
use crate::problem::role::is_named_solution;

/// A problem with more problems than this inside it is only a script at the top of an archive.
const MAX_INNER_PROBLEMS: usize = 2;

/// The problems of all the places.
pub fn make_problems(
    places: &[Place],
    claims: &[Claim],
    pattern: Option<&CasesPattern>,
) -> Vec<Pairing> {
    let mut held: Vec<Holdings> = places.iter().map(Holdings::of).collect();
    give_cases(claims, &mut held);
    let mut found: Vec<Vec<Pairing>> = places.iter().map(|_| Vec::new()).collect();
    for (index, held) in held.into_iter().enumerate().rev() {
        found[index] = problems_of(&places[index], held, &found);
    }
    let mut leftovers = sort_unowned(places, claims, pattern, &mut found);
    for (index, place) in places.iter().enumerate() {
        if hides_inner_problems(place, index, &mut found) {
            found[place.below.clone()].fill_with(Vec::new);
            leftovers[place.below.clone()].fill_with(Vec::new);
        }
    }
    attach_leftovers(found, leftovers)
}

fn give_cases(claims: &[Claim], held: &mut [Holdings]) {
    for claim in claims {
        if claim.is_foreign
            && let Some(bid) = &claim.by_position
        {
            held[bid.place()].has_foreign |= claim.case.is_certain();
        }
        let Some(bid) = claim.winner() else { continue };
        for owner in &bid.owners {
            let held = &mut held[owner.place];
            let group = owner
                .stem
                .as_ref()
                .and_then(|stem| held.groups.get_mut(stem));
            let cases = group.map_or(&mut held.shared, |group| &mut group.cases);
            cases.push(CaseFiles {
                name: bid.name.clone(),
                evidence: Some(bid.evidence),
                folder: bid.folder.clone(),
                ..claim.case.clone()
            });
        }
    }
}

/// `found` has the problems of the places below it.
fn problems_of(place: &Place, mut held: Holdings, found: &[Vec<Pairing>]) -> Vec<Pairing> {
    let below = || found[place.below.clone()].iter().flatten();
    let is_among_problems = below().any(Pairing::is_certain);
    // From other folders it takes only answered cases, and none if those may be problems too.
    let takes_from_below = !is_among_problems || place.is_named_like_program();
    held.shared.retain(|case| {
        case.evidence != Some(Evidence::Above) || (case.has_answer() && takes_from_below)
    });
    held.groups
        .retain(|_, it| it.is_program || it.is_stated() || !it.cases.is_empty());
    if held.groups.is_empty() && !place.is_declared() {
        return Vec::new();
    }
    if is_whole(place, &held, below().next().is_some()) {
        return vec![whole_problem(place, held)];
    }
    let mut problems = problem_per_stem(place, held);
    let has_stated = place.sources.all().any(|source| source.is_stated);
    for problem in &mut problems {
        problem.is_extra &= is_among_problems || has_stated;
    }
    problems
}

/// Whether the folders in the problem at `index` are only parts of it. A stray `input.txt` must
/// not hide a whole set. If it has no answer either, its problem is removed instead.
fn hides_inner_problems(place: &Place, index: usize, found: &mut [Vec<Pairing>]) -> bool {
    let [own @ Pairing { stem: None, .. }] = found[index].as_slice() else {
        return false;
    };
    let below = found[place.below.clone()].iter().flatten();
    let inner: Vec<&Pairing> = below.filter(|it| it.is_certain()).collect();
    if place.is_declared() || inner.is_empty() {
        return place.is_declared() || !own.solutions.is_empty();
    }
    if is_clearly_problem(place, own) {
        let with_cases = inner.iter().filter(|it| it.has_cases());
        return is_always_whole(place) || with_cases.count() <= MAX_INNER_PROBLEMS;
    }
    let is_outdone = own.cases.is_empty() || inner.iter().any(|it| it.has_cases());
    if is_outdone && !own.cases.iter().any(CaseFiles::has_answer) {
        found[index].clear();
    }
    false
}

/// Whether it has a `main.*` and a case, or else a clear default and an answer.
fn is_clearly_problem(place: &Place, own: &Pairing) -> bool {
    let is_named = place.solutions.iter().any(|it| is_named_solution(&it.path));
    let mut near = own
        .cases
        .iter()
        .filter(|case| case.evidence != Some(Evidence::Above));
    near.any(|case| {
        (is_named && case.is_certain()) || (case.has_answer() && place.has_clear_default())
    })
}

/// Tells each problem of the leftovers in its folder, and of those in folders with no problem.
fn attach_leftovers(found: Vec<Vec<Pairing>>, leftovers: Vec<Vec<Leftover>>) -> Vec<Pairing> {
    let mut strays = Vec::new();
    let mut all = Vec::new();
    for (problems, mut files) in found.into_iter().zip(leftovers) {
        if problems.is_empty() {
            strays.extend(files.extract_if(.., |file| file.lacks_program()));
        }
        let leftovers = Arc::new(Leftovers::new(files));
        all.extend(problems.into_iter().map(|it| Pairing {
            leftovers: leftovers.clone(),
            ..it
        }));
    }
    let strays = Arc::new(Leftovers::new(strays));
    for problem in &mut all {
        problem.strays = strays.clone();
    }
    all
}
