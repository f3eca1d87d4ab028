//! The files of failed cases, kept until their problem's next run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::folder::Cache;
use super::sealed::digest;
use crate::files::stays_inside;
use crate::model::{Profile, Subject};

impl Cache {
    /// Moves a file out of its slot, and returns its new path. A user's own file is not moved.
    pub fn keep_output(
        &self,
        subject: &Subject,
        case: &str,
        extension: &str,
        path: &Path,
    ) -> Result<PathBuf> {
        if !path.starts_with(self.path()) {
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
        let inside = Path::new("outputs").join(folder).join(name);
        self.folder(inside.parent().unwrap_or(&inside))?;
        self.note_growth();
        let target = self.path().join(inside);
        fs::rename(path, &target).with_context(|| self.cannot_write())?;
        Ok(target)
    }
}

/// A name from a package may be anything, and must not lead out of the cache.
fn as_path(name: &str) -> String {
    let is_plain = !name.contains("..") && !name.contains('\0') && name.len() < 200;
    if is_plain && stays_inside(Path::new(name)) {
        return name.to_owned();
    }
    digest(&name)
}
