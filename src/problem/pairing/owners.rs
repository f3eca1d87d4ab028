//! Stage 4: collects the evidence for who owns each case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::claim::{Bid, Claim, Owner};
use super::classify::{Place, upwards};
use super::names::{is_letter, path_names, plain};
use super::parts::has_word;
use super::result::{CaseFiles, Evidence};
use super::search::Names;
use super::shape::MAX_SOLUTIONS;
use crate::config::{CasesPattern, Filling};
use crate::files::file_name;

/// A claim for each case. `pattern` is the `cases` key.
pub fn claim_cases<'a>(places: &'a [Place], pattern: Option<&CasesPattern>) -> Vec<Claim<'a>> {
    let names = Names::of(places);
    let keyed = pattern.map(|pattern| KeyedOwners::of(places, pattern));
    let mut claims = Vec::new();
    for (home, place) in places.iter().enumerate() {
        for case in &place.cases {
            let by_key = keyed.as_ref().and_then(|keyed| keyed.bid(&names, case));
            let mut claim = Claim {
                case,
                home,
                by_position: by_key.or_else(|| bid_by_position(places, home, case)),
                by_name: None,
                rivals: Vec::new(),
                is_foreign: false,
            };
            claim.by_name = bid_by_stem(places, &names, &claim);
            if claim.by_name.is_none() {
                bid_by_path(places, &names, &mut claim);
            }
            claims.push(claim);
        }
    }
    claims
}

/// The programs, by the values that they give the variables of the `cases` key.
struct KeyedOwners<'a> {
    pattern: &'a CasesPattern,
    owners: HashMap<Filling, Vec<Owner>>,
}

impl<'a> KeyedOwners<'a> {
    fn of(places: &[Place], pattern: &'a CasesPattern) -> Self {
        let mut owners: HashMap<Filling, Vec<Owner>> = HashMap::new();
        for (index, place) in places.iter().enumerate() {
            for source in &place.sources.programs {
                for filling in pattern.fillings_for(&source.path) {
                    let owner = Owner::new(index, filling.stem.as_deref().map(plain));
                    owner.add_to(owners.entry(filling).or_default());
                }
            }
        }
        Self { pattern, owners }
    }

    fn bid(&self, names: &Names, case: &CaseFiles) -> Option<Bid> {
        let (folder, owners) = case.input.ancestors().skip(1).find_map(|folder| {
            let fillings = self.pattern.fillings_of(folder);
            Some((folder, fillings.iter().find_map(|it| self.owners.get(it))?))
        })?;
        // The key may give one folder to several programs, but not to each contest's `a`.
        let is_short = is_letter(&plain(&file_name(folder))) && self.pattern.has_variable();
        let is_other = |other: &Owner| {
            names.are_in_rival_folders(&owners[0], other)
                || (is_short && !names.are_one_problem(&[&owners[0], other]))
        };
        if owners.len() > MAX_SOLUTIONS || owners.iter().any(is_other) {
            return None;
        }
        let inside = case.name.rsplit_once(&format!("{}/", file_name(folder)));
        let name = inside.map_or(case.name.as_str(), |(_, name)| name);
        Some(Bid {
            folder: if self.pattern.has_variable() {
                Some(folder.to_owned())
            } else {
                None
            },
            ..Bid::new(Evidence::Key, owners.clone(), name.to_owned())
        })
    }
}

/// The case's name from `ancestor`, which is at or above the folder where it was found.
fn name_from(ancestor: &Path, home: &Place, case: &CaseFiles) -> String {
    let between = home.path.strip_prefix(ancestor).unwrap_or(home.path);
    between.join(&case.name).display().to_string()
}

/// For the nearest folder at or above the case that has a program.
fn bid_by_position(places: &[Place], home: usize, case: &CaseFiles) -> Option<Bid> {
    let can_own = |&index: &usize| places[index].has_programs() || places[index].is_declared();
    let index = upwards(places, home).find(can_own)?;
    let place = &places[index];
    // The `cases` key may bring in files from anywhere.
    if !case.input.starts_with(place.path) {
        return None;
    }
    let evidence = if index != home {
        Evidence::Above
    } else if place.has_lifted {
        Evidence::Below
    } else {
        Evidence::Beside
    };
    let name = name_from(place.path, &places[home], case);
    Some(Bid::new(evidence, vec![Owner::new(index, None)], name))
}

/// Narrows the bid by position to the sources whose stem starts the case's name.
fn bid_by_stem(places: &[Place], names: &Names, claim: &Claim) -> Option<Bid> {
    let narrow = |bid: &Bid| {
        if bid.owners[0].stem.is_some() {
            return Some(bid.clone());
        }
        let name = plain(&bid.name);
        let owners = bid
            .owners
            .iter()
            .flat_map(|it| names.in_place(it.place, &name));
        let owners: Vec<Owner> = owners.collect();
        if owners.is_empty() {
            return None;
        }
        let evidence = bid.evidence.min(Evidence::Stem);
        Some(Bid::new(evidence, owners, bid.name.clone()))
    };
    let by_position = claim.by_position.as_ref().and_then(narrow);
    if by_position.is_some() || places[claim.home].has_programs() {
        return by_position;
    }
    // A source with no `main` still takes the cases that are named after it.
    let home = vec![Owner::new(claim.home, None)];
    narrow(&Bid::new(Evidence::Stem, home, claim.case.name.clone()))
}

/// Looks in the whole workspace for a program that the case's path names.
fn bid_by_path(places: &[Place], names: &Names, claim: &mut Claim) {
    let root = places[0].path;
    let case = claim.case;
    let path = case.path_as_named();
    let parts = path_names(root, &path);
    // The names of its own program's folders say nothing new.
    let near = claim
        .by_position
        .iter()
        .find(|bid| bid.evidence != Evidence::Key);
    let first = near.map_or(0, |bid| path_names(root, places[bid.place()].path).len());
    let Some((index, owners)) = names.anywhere(&parts, first) else {
        return;
    };
    if !names.are_one_problem(&owners) {
        let first_few = owners.iter().take(MAX_SOLUTIONS);
        claim.rivals = first_few
            .filter_map(|it| Some(names.program(it)?.to_owned()))
            .collect();
        return;
    }
    let home = &places[claim.home];
    let program_folder = places[owners[0].place].path;
    let shared = home
        .path
        .ancestors()
        .find(|it| program_folder.starts_with(it));
    let name = name_from(shared.unwrap_or(root), home, case);
    let owners = owners.into_iter().cloned().collect();
    claim.by_name = Some(Bid {
        folder: own_folder(&path, parts.len() - 1 - index),
        ..Bid::new(Evidence::Path, owners, name)
    });
}

/// The folder for more cases like the one at `path`, whose problem is named `levels` folders up.
/// `None` if its folder has the cases of other problems too.
fn own_folder(path: &Path, levels: usize) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).take(levels);
    folders.find(|folder| !has_word(folder)).map(Path::to_owned)
}
