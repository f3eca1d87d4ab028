//! Solutions that have the same text in several problems, as an unknown tool's template has.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::pairing::Pairing;

/// Two problems may share a real solution, as an easy and a hard version do.
const MIN_COPIES: usize = 3;

/// The hash of each source's text.
#[derive(Default)]
pub struct Texts(HashMap<PathBuf, blake3::Hash>);

impl Texts {
    pub fn record(&mut self, source: &Path, text: &str) {
        let hash = blake3::hash(text.trim().as_bytes());
        self.0.insert(source.to_owned(), hash);
    }

    /// Whether so many sources have its text that it may be a copy.
    pub fn is_common(&self, source: &Path) -> bool {
        let Some(own) = self.0.get(source) else {
            return false;
        };
        self.0.values().filter(|hash| *hash == own).count() >= MIN_COPIES
    }

    /// Sets each problem's `copies`. Problems that share their cases count as one.
    pub fn mark_copies(&self, problems: &mut [Pairing]) {
        let mut first_cases: HashMap<&blake3::Hash, HashSet<PathBuf>> = HashMap::new();
        for problem in problems.iter() {
            let inputs = problem.cases.iter().map(|case| &case.input);
            let first_case = inputs.chain(&problem.data).min();
            for hash in problem.solutions.iter().filter_map(|path| self.0.get(path)) {
                first_cases
                    .entry(hash)
                    .or_default()
                    .extend(first_case.cloned());
            }
        }
        let is_copy = |path: &&PathBuf| {
            let hash = self.0.get(*path);
            hash.is_some_and(|hash| first_cases[hash].len() >= MIN_COPIES)
        };
        for problem in problems {
            problem.copies = problem.solutions.iter().filter(is_copy).cloned().collect();
        }
    }
}
