//! Cases that no problem took: each is an unsolved problem's, or else a leftover.

use std::collections::HashSet;
use std::path::PathBuf;

use super::assemble::whole_problem;
use super::claim::Claim;
use super::classify::{Place, upwards};
use super::result::{Evidence, Pairing};
use super::shape::Holdings;
use crate::config::CasesPattern;
use crate::problem::leftovers::{Cause, Leftover};

/// Adds the unsolved problems to `found`. Returns the leftovers of each place.
pub fn sort_unowned(
    places: &[Place],
    claims: &[Claim],
    pattern: Option<&CasesPattern>,
    found: &mut [Vec<Pairing>],
) -> Vec<Vec<Leftover>> {
    let cases = found.iter().flatten().flat_map(|problem| &problem.cases);
    let taken: HashSet<&PathBuf> = cases.map(|case| &case.input).collect();
    let (owned, unowned): (Vec<&Claim>, Vec<&Claim>) = claims
        .iter()
        .partition(|claim| taken.contains(&claim.case.input));
    let trees = trees_without_programs(places, found);
    // Where some cases of a tree are for programs outside it, no program belongs in that tree.
    let is_for_others = |claim: &&&Claim| {
        !claim.rivals.is_empty() || pattern.is_some_and(|it| it.covers(&claim.case.input))
    };
    let for_others = owned.iter().chain(unowned.iter().filter(is_for_others));
    let case_trees: HashSet<usize> = for_others.filter_map(|claim| trees[claim.home]).collect();

    let mut unsolved: Vec<Holdings> = places.iter().map(|_| Holdings::default()).collect();
    let mut leftovers: Vec<Vec<Leftover>> = places.iter().map(|it| it.leftovers.clone()).collect();
    for claim in unowned {
        let awaits_program = trees[claim.home].is_some_and(|tree| !case_trees.contains(&tree));
        if awaits_program && claim.case.is_certain() {
            unsolved[claim.home].shared.push(claim.case.clone());
        } else {
            leftovers[claim.home].extend(leftovers_of(claim, &places[claim.home]));
        }
    }
    for (index, held) in unsolved.into_iter().enumerate() {
        let has_orphans = trees[index].is_some() && !places[index].listing.orphans.is_empty();
        if !held.shared.is_empty() || has_orphans {
            found[index].push(whole_problem(&places[index], held));
        }
    }
    leftovers
}

/// For each place, the highest one at or above it that has no problem at or below it.
fn trees_without_programs(places: &[Place], found: &[Vec<Pairing>]) -> Vec<Option<usize>> {
    let is_empty = |index: usize| {
        found[index..places[index].below.end]
            .iter()
            .all(Vec::is_empty)
    };
    let empty: Vec<bool> = (0..places.len()).map(is_empty).collect();
    let tree_of = |index| upwards(places, index).take_while(|&it| empty[it]).last();
    (0..places.len()).map(tree_of).collect()
}

fn leftovers_of(claim: &Claim, home: &Place) -> Vec<Leftover> {
    let case = claim.case;
    let is_beside = claim
        .winner()
        .is_some_and(|bid| bid.evidence == Evidence::Beside);
    let cause = if case.is_certain() && is_beside && home.solutions.len() > 1 {
        Cause::Unnamed
    } else if case.is_certain() {
        Cause::NoProgram(claim.rivals.clone())
    } else if case.is_scratch() {
        return Vec::new();
    } else {
        Cause::NoAnswer
    };
    case.paths()
        .map(|path| Leftover::new(path, cause.clone()))
        .collect()
}
