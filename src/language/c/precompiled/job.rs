//! The background work that gives an opening its entry in the cache.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::attempt::Attempt;
use super::candidate::Candidate;
use super::compiler::{Compiler, PRECOMPILED};
use crate::cache::{BuildScratch, Cache};
use crate::language::depfile::Depfile;
use crate::language::recipe::Recipe;
use crate::model::Cancel;
use crate::process::Priority;

/// The file that a refused opening's entry has in place of a header. It holds the reason.
pub const REFUSAL: &str = "refusal";

/// What the background thread needs.
pub struct Job {
    pub cache: Cache,
    pub recipe: Recipe,
    pub compiler: Compiler,
    pub root: PathBuf,
    /// The best comes first.
    pub candidates: Vec<Candidate>,
}

impl Job {
    /// Precompiles the first candidate that allows it. It is an error if one does not compile.
    pub fn run(&self, priority: Priority, cancel: &Cancel) -> Result<()> {
        let mut result = Ok(());
        for candidate in &self.candidates {
            match self.add_entry(candidate, priority, cancel) {
                Ok(true) => break,
                Ok(false) => {}
                Err(error) => {
                    cancel.check()?;
                    candidate.log_refusal(&format!("{error:#}"));
                    result = Err(error);
                }
            }
        }
        self.cache.note_growth();
        self.cache.trim();
        result
    }

    /// Returns whether it is precompiled. If it is refused, its entry has no header.
    fn add_entry(
        &self,
        candidate: &Candidate,
        priority: Priority,
        cancel: &Cancel,
    ) -> Result<bool> {
        log::info!("precompiling {candidate}");
        let lease = self.cache.begin(&candidate.key)?;
        let scratch = BuildScratch::new(&self.cache)?;
        let attempt = Attempt {
            recipe: &self.recipe,
            compiler: self.compiler,
            root: &self.root,
            cache_limit: self.cache.limit(),
            candidate,
            entry: lease.path(),
            scratch: &scratch,
            priority,
            cancel,
        };
        let refusal = attempt.run()?;
        if let Some(reason) = &refusal {
            candidate.log_refusal(reason);
            fs::write(lease.path().join(REFUSAL), reason)?;
            let _ = fs::remove_file(lease.path().join(PRECOMPILED));
        }
        let inputs = scratch.fingerprint(self.inputs(&scratch));
        self.cache
            .finish(lease, inputs.context("a header changed")?, &[])?;
        Ok(refusal.is_none())
    }

    /// The headers that were read, and the user's that would be read instead if they appeared.
    fn inputs(&self, scratch: &BuildScratch) -> Vec<PathBuf> {
        let mut headers = Depfile::read(&scratch.depfile(), &self.root).files;
        headers.retain(|path| !path.starts_with(self.cache.path()));
        let mut inputs = headers.clone();
        for folder in self.recipe.flag_values(&["-I", "-isystem"]) {
            let names = headers.iter().filter_map(|path| path.file_name());
            inputs.extend(names.map(|name| self.root.join(folder).join(name)));
        }
        inputs
    }
}
