//! Each problem's last verdict.

use std::path::Path;

use serde::Serialize;

use super::folder::Cache;
use crate::files::Fingerprint;
use crate::model::Verdict;

impl Cache {
    /// `files` are those that the verdict depends on, as they were when they were judged.
    pub fn record_verdict(&self, problem: &Path, verdict: Verdict, files: &Fingerprint) {
        self.note(&self.verdict_key(problem), &(verdict, files));
    }

    /// What `record_verdict` was last given.
    pub fn last_verdict(&self, problem: &Path) -> Option<(Verdict, Fingerprint)> {
        self.recall(&self.verdict_key(problem))
    }

    /// The path in the key is relative, so that the history moves with the workspace.
    fn verdict_key(&self, problem: &Path) -> impl Serialize {
        let root = self.path().parent().unwrap_or(self.path());
        let relative = problem.strip_prefix(root).unwrap_or(problem);
        ("verdict", relative.as_os_str().to_owned())
    }
}
