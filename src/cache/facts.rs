//! Small stored values, such as each problem's last verdict.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::Cache;
use super::sealed::{digest, load, store};
use crate::files::Fingerprint;
use crate::model::Verdict;

impl Cache {
    /// What was last stored under `key`.
    pub fn recall<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        load(&self.path().join("facts").join(digest(key)))
    }

    /// Stores a small value. A failure is ignored, since the value can be computed again.
    pub fn note(&self, key: &impl Serialize, value: &impl Serialize) {
        if let Ok(folder) = self.folder("facts") {
            let _ = store(&folder.join(digest(key)), value);
        }
    }

    /// Caches the result of `compute`, for as long as `key` and the files in `inputs` are the same.
    /// An error is not cached, since its cause may be temporary.
    pub fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        key: &impl Serialize,
        inputs: impl FnOnce() -> Vec<PathBuf>,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some((inputs, answer)) = self.recall::<(Fingerprint, T)>(key)
            && inputs.is_current()
        {
            return Ok(answer);
        }
        let inputs = Fingerprint::take(inputs());
        let answer = compute()?;
        self.note(key, &(inputs, &answer));
        Ok(answer)
    }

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
