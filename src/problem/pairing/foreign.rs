//! Stage 5: finds the cases that lie beside one program, but name another problem.

use std::collections::{HashMap, HashSet};

use super::claim::{Bid, Claim, Owner};
use super::classify::Place;
use super::names::{
    id_form, is_case_number, leading_names, names_no_problem, only_describes, plain, plain_stem,
    starts_with_name,
};
use super::result::Evidence;
use super::shape::is_always_whole;
use crate::files::file_name;

/// The cases that one place would get by their position, and that are equally deep.
#[derive(Default)]
struct Neighbours {
    /// The forms of the ids among the stems of the place's programs.
    id_forms: HashSet<String>,
    /// The programs that the cases name. `None` stands for a tie.
    named: HashSet<Option<Owner>>,
    /// The places below it whose cases have names, as `abc1/a/1.in` has.
    named_folders: HashSet<usize>,
    /// One has a name such as `1` or `sample`.
    has_unnamed: bool,
    has_numbered: bool,
    /// The place's name or default says that it is one problem.
    is_one_problem: bool,
}

pub fn mark_foreign_cases(places: &[Place], claims: &mut [Claim]) {
    let group_of = |claim: &Claim, bid: &Bid| (bid.place(), claim.case.input.iter().count());
    let mut groups = HashMap::new();
    for claim in claims.iter() {
        if let Some(bid) = &claim.by_position {
            let new = || Neighbours::of(&places[bid.place()]);
            groups
                .entry(group_of(claim, bid))
                .or_insert_with(new)
                .add(claim, &plain(&bid.name));
        }
    }
    for claim in claims {
        if let Some(bid) = &claim.by_position
            && claim.by_name.iter().all(|it| it.evidence == Evidence::Path)
        {
            let neighbours = &groups[&group_of(claim, bid)];
            claim.is_foreign = neighbours.is_foreign(&places[bid.place()], &plain(&bid.name));
        }
    }
}

impl Neighbours {
    /// With no cases yet.
    fn of(place: &Place) -> Self {
        let folder = plain(&file_name(place.path));
        let stems = place.solutions.iter().map(|it| plain_stem(&it.path));
        // In `d/d.cpp`, the folder is the problem, and no other has a place there.
        let stems = stems.filter(|stem| *stem != folder);
        Self {
            id_forms: stems.filter_map(|stem| id_form(&stem)).collect(),
            is_one_problem: place.has_clear_default() || place.is_named_like_program(),
            ..Self::default()
        }
    }

    fn add(&mut self, claim: &Claim, name: &str) {
        if claim.by_name.is_some() || !claim.rivals.is_empty() {
            let owner = claim.by_name.as_ref().map(|bid| bid.owners[0].clone());
            self.named.insert(owner);
        }
        if claim
            .by_position
            .iter()
            .any(|bid| bid.evidence == Evidence::Above)
            && !names_no_problem(name)
        {
            self.named_folders.insert(claim.home);
        }
        self.has_numbered |= names_no_problem(name) && name.contains(char::is_numeric);
        self.has_unnamed |= names_no_problem(name) && !claim.case.is_scratch();
    }

    /// Whether a case with this plain name, which has no stem of `place`, is another problem's.
    fn is_foreign(&self, place: &Place, name: &str) -> bool {
        if names_no_problem(name) || is_always_whole(place) {
            return false;
        }
        let part = name.split('/').find(|part| !only_describes(part));
        let part = part.unwrap_or_default();
        if starts_with_name(part, &plain(&file_name(place.path))) {
            return false;
        }
        leading_names(part)
            .iter()
            .any(|(name, _)| self.is_other_id(name))
            || self.are_named_by_problem()
    }

    /// As the `B` of `B1.in` is beside `A.py`. After `1.in`, `100.in` is only another number.
    fn is_other_id(&self, name: &str) -> bool {
        let is_number = !name.contains(char::is_alphabetic);
        let numbers_case = is_case_number(name) || (is_number && self.has_numbered);
        !numbers_case && id_form(name).is_some_and(|form| self.id_forms.contains(&form))
    }

    /// As `add.in` and `mul.in` are, unless there is a `1.in` too, or the folder is called `add`.
    fn are_named_by_problem(&self) -> bool {
        let has_sign = !self.named.is_empty() || self.named_folders.len() > 1;
        self.named.len() > 1 || (has_sign && !self.has_unnamed && !self.is_one_problem)
    }
}
