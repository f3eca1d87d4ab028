//! Stage 5: finds the cases that lie beside one program, but name another problem.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::claim::{Bid, Claim, Owner};
use super::classify::Place;
use super::names::{
    has_several_ids, id_form, id_of, is_case_number, is_letter, leading_names, names_no_problem,
    plain, plain_stem, starts_with_name, subjects,
};
use super::result::Evidence;
use super::shape::is_always_whole;
use crate::files::file_name;

/// The cases that one place would get by their position, and that are equally deep.
#[derive(Default)]
struct Neighbours {
    /// The ids of the place's programs, and the forms of those.
    ids: HashSet<String>,
    id_forms: HashSet<String>,
    /// The place's name or default says that it is one problem.
    is_one_problem: bool,
    /// The programs that the cases name. `None` stands for a tie.
    named: HashSet<Option<Owner>>,
    /// One such case has no number, as `add.in` has none.
    has_bare_name: bool,
    /// The folders below the place whose cases have names, as `abc1/a/1.in` has.
    named_folders: BTreeSet<String>,
    /// Those look like problems, and the program like a script for all of them.
    is_set_of_folders: bool,
    /// One case has a name such as `1` or `sample`.
    has_unnamed: bool,
    has_numbered: bool,
}

pub fn mark_foreign_cases(places: &[Place], claims: &mut [Claim]) {
    let group_of = |claim: &Claim, bid: &Bid| (bid.place(), claim.case.input.iter().count());
    let mut groups = HashMap::new();
    for claim in claims.iter() {
        if let Some(bid) = &claim.by_position {
            let place = &places[bid.place()];
            let neighbours = groups.entry(group_of(claim, bid));
            neighbours
                .or_insert_with(|| Neighbours::of(place))
                .add(place, claim, bid);
        }
    }
    for group in groups.values_mut() {
        let folders = &group.named_folders;
        group.is_set_of_folders =
            folders.len() > 1 && (!group.is_one_problem || has_several_ids(folders));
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
        let stems: Vec<String> = stems.filter(|stem| *stem != folder).collect();
        let ids = stems.iter().filter_map(|stem| id_of(stem));
        let names = ids.clone().chain(stems.iter().map(String::as_str));
        Self {
            ids: ids.map(str::to_owned).collect(),
            id_forms: names.filter_map(id_form).collect(),
            is_one_problem: place.has_clear_default() || place.is_named_like_program(),
            ..Self::default()
        }
    }

    fn add(&mut self, place: &Place, claim: &Claim, bid: &Bid) {
        let name = plain(&bid.name);
        let owner = claim.by_name.as_ref().map(|bid| bid.owners[0].clone());
        // Beside a program, `c.in` says too little of a `c.cpp` somewhere else.
        let is_too_short = is_letter(&name)
            && claim.case.input.parent() == Some(place.path)
            && claim.by_name.iter().all(|it| it.evidence == Evidence::Path);
        if (owner.is_some() || !claim.rivals.is_empty()) && !is_too_short {
            self.named.insert(owner);
            self.has_bare_name |= !name.ends_with(char::is_numeric);
        }
        if names_no_problem(&name) {
            self.has_numbered |= name.contains(char::is_numeric);
            self.has_unnamed |= !claim.case.is_scratch();
        } else if bid.evidence == Evidence::Above {
            let folders = name.rsplit_once('/').map(|(folders, _)| folders.to_owned());
            self.named_folders.extend(folders);
        }
    }

    /// Whether a case with this plain name, which has no stem of `place`, is another problem's.
    fn is_foreign(&self, place: &Place, name: &str) -> bool {
        let folder = plain(&file_name(place.path));
        let parts = subjects(name);
        if names_no_problem(name)
            || is_always_whole(place)
            || parts.iter().any(|part| starts_with_name(part, &folder))
        {
            return false;
        }
        let names: Vec<&str> = parts
            .into_iter()
            .flat_map(leading_names)
            .map(|it| it.0)
            .collect();
        if names.iter().any(|name| self.ids.contains(*name)) {
            return false;
        }
        self.named.len() > 1
            || names.iter().any(|name| self.is_other_id(name))
            || (!self.has_unnamed && (self.is_set_of_folders || self.is_like_named(name, &names)))
    }

    /// As the `B` of `B1.in` is beside `A.py`. After `1.in`, `100.in` is only another number.
    fn is_other_id(&self, name: &str) -> bool {
        let is_number = !name.contains(char::is_alphabetic);
        let numbers_case = is_case_number(name) || (is_number && self.has_numbered);
        !numbers_case && id_form(name).is_some_and(|form| self.id_forms.contains(&form))
    }

    /// As `mul.in` is like `add.in`. But `overflow.in` is not like `add1.in`, or like `705.in`.
    fn is_like_named(&self, name: &str, leading: &[&str]) -> bool {
        let is_other_letter = |name: &&str| name.len() == 1 && is_letter(name) && *name != "t";
        !self.named.is_empty()
            && !self.is_one_problem
            && (self.has_bare_name || name.ends_with(char::is_numeric))
            && (self.id_forms.is_empty() || leading.iter().any(is_other_letter))
    }
}
