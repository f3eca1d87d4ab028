//! What `s` has found. A problem counts as failing while that holds, even if its cases pass.

use std::collections::HashMap;

use super::index::Name;
use crate::files::Fingerprint;
use crate::model::Counterexample;

/// Each problem's last stress test.
#[derive(Default)]
pub struct Searches(HashMap<Name, Search>);

struct Search {
    /// What it started from.
    files: Fingerprint,
    found: Option<Counterexample>,
}

impl Searches {
    /// Forgets the problem's last search. `files` are those that the new one depends on.
    pub fn begin(&mut self, name: Name, files: Fingerprint) {
        self.0.insert(name, Search { files, found: None });
    }

    /// Remembers what a search has found.
    pub fn add(&mut self, found: &Counterexample) {
        for (name, search) in &mut self.0 {
            if name.id == found.subject.problem {
                search.found = Some(found.clone());
            }
        }
    }

    /// The problem's counterexample, unless it is deleted or the problem's files have changed.
    pub fn current(&self, name: &Name) -> Option<&Counterexample> {
        let search = self.0.get(name)?;
        let found = search.found.as_ref()?;
        if !found.path.exists() || !search.files.is_current() {
            return None;
        }
        Some(found)
    }
}
