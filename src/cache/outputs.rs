//! The files of failed cases, and failing inputs that are not among the user's cases.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::folder::Cache;
use super::sealed::digest;
use super::slot::Slots;
use crate::files::stays_inside;
use crate::model::{Profile, Subject};

const OUTPUTS: &str = "outputs";

impl Cache {
    /// Moves a file out of its slot, and returns its new path. A user's own file is not moved,
    /// and nor is one that is kept already.
    pub fn keep_output(
        &self,
        subject: &Subject,
        case: &str,
        extension: &str,
        path: &Path,
    ) -> Result<PathBuf> {
        if !path.starts_with(self.path()) || path.starts_with(self.path().join(OUTPUTS)) {
            return Ok(path.to_owned());
        }
        let mut folder = as_path(&subject.problem);
        if subject.has_alternatives
            && let Some(solution) = &subject.solution
        {
            folder = format!("{folder}/{}", as_path(solution));
        }
        if subject.profile != Profile::Judge {
            folder = format!("{folder}.{}", subject.profile.name());
        }
        let name = format!("{}.{extension}", as_path(case));
        self.move_to(path, &Path::new(OUTPUTS).join(folder).join(name))
    }

    /// Keeps an input that is not a case, with its answer if that is known. `--case NAME` finds it.
    pub fn keep_input(
        &self,
        problem: &str,
        name: &str,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<PathBuf> {
        Slots::new(self).with(|slot| {
            let keep = |bytes, extension| {
                self.move_to(
                    &slot.write("kept", bytes)?,
                    &kept_path(problem, name, extension),
                )
            };
            // The last input of this name must not be paired with a new answer, nor the reverse.
            for extension in ["in", "ans"] {
                let _ = fs::remove_file(self.path().join(kept_path(problem, name, extension)));
            }
            if let Some(answer) = answer {
                keep(answer, "ans")?;
            }
            keep(input, "in")
        })
    }

    /// The file of this kind that `keep_input` has kept, if there is one.
    pub fn kept_file(&self, problem: &str, name: &str, extension: &str) -> Option<PathBuf> {
        let path = self.path().join(kept_path(problem, name, extension));
        if path.is_file() { Some(path) } else { None }
    }

    fn move_to(&self, path: &Path, inside: &Path) -> Result<PathBuf> {
        self.folder(inside.parent().unwrap_or(inside))?;
        self.note_growth();
        let target = self.path().join(inside);
        fs::rename(path, &target).with_context(|| self.cannot_write())?;
        Ok(target)
    }
}

fn kept_path(problem: &str, name: &str, extension: &str) -> PathBuf {
    let folder = Path::new(OUTPUTS).join(as_path(problem)).join("kept");
    folder.join(format!("{}.{extension}", as_path(name)))
}

/// A name from a package may be anything, and must not lead out of the cache.
fn as_path(name: &str) -> String {
    let is_plain = !name.contains("..") && !name.contains('\0') && name.len() < 200;
    if is_plain && stays_inside(Path::new(name)) {
        return name.to_owned();
    }
    digest(&name)
}
