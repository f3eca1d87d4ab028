//! The evidence for who owns a case, and its winner.

use std::path::PathBuf;

use super::result::{CaseFiles, Evidence};

/// The programs of a place that have this plain stem, or with `None`, all of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Owner {
    pub place: usize,
    pub stem: Option<String>,
}

impl Owner {
    pub fn new(place: usize, stem: Option<String>) -> Self {
        Self { place, stem }
    }

    /// Adds it to a list that is in the order of the places, unless the list covers it already.
    pub fn add_to(&self, owners: &mut Vec<Self>) {
        let mut same_place = owners.iter().rev().take_while(|it| it.place == self.place);
        if !same_place.any(|it| it.stem.is_none() || it.stem == self.stem) {
            owners.push(self.clone());
        }
    }
}

/// One kind of evidence, and the programs that it points to. Those solve one problem.
#[derive(Clone)]
pub struct Bid {
    pub evidence: Evidence,
    pub owners: Vec<Owner>,
    /// What the case would be called as theirs.
    pub name: String,
    /// Where their cases are kept, if that is away from them.
    pub folder: Option<PathBuf>,
}

impl Bid {
    pub fn new(evidence: Evidence, owners: Vec<Owner>, name: String) -> Self {
        Self {
            evidence,
            owners,
            name,
            folder: None,
        }
    }

    /// The place of the first owner.
    pub fn place(&self) -> usize {
        self.owners[0].place
    }
}

/// What is known about who owns a case.
pub struct Claim<'a> {
    pub case: &'a CaseFiles,
    /// The place where it was found.
    pub home: usize,
    /// By the `cases` key, or else for the nearest folder with a program.
    pub by_position: Option<Bid>,
    pub by_name: Option<Bid>,
    /// Programs of different problems that its path names equally well.
    pub rivals: Vec<PathBuf>,
    /// It names another problem than its position does.
    pub is_foreign: bool,
}

impl Claim<'_> {
    /// The bid with the best evidence. `None` if there is no bid, or a tie.
    pub fn winner(&self) -> Option<&Bid> {
        let mut bids: Vec<&Bid> = self.by_name.iter().collect();
        if !self.is_foreign {
            bids.extend(&self.by_position);
        }
        let best = bids.into_iter().min_by_key(|bid| bid.evidence)?;
        let is_tie = best.evidence > Evidence::Path && !self.rivals.is_empty();
        if is_tie { None } else { Some(best) }
    }
}
