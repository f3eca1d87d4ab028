//! Graders: a package's files that are built together with each solution.

use std::path::PathBuf;

use super::definition::{Problem, Role};
use crate::model::Source;

/// The files for the solutions in one language.
#[derive(Clone, Debug)]
pub struct Included {
    /// `None` is for any language that has none of its own.
    pub language: Option<String>,
    /// Each file, and its path from the solution's folder.
    pub files: Vec<(PathBuf, PathBuf)>,
}

impl Problem {
    /// Whether it has a program in `role`.
    pub(super) fn has_helper(&self, role: Role) -> bool {
        self.helpers.iter().any(|(own, _)| *own == role)
    }

    /// `source`, with the package's files for its language.
    pub fn with_included(&self, mut source: Source) -> Source {
        let own = self.language_of(&source).and_then(|own| {
            let is_for = |included: &&Included| {
                included
                    .language
                    .as_ref()
                    .is_some_and(|name| own.goes_by(name))
            };
            self.included.iter().find(is_for)
        });
        if let Some(included) = own.or(self
            .included
            .iter()
            .find(|included| included.language.is_none()))
        {
            source.included = included.files.clone();
            source.constants = self.constants.clone();
        }
        source
    }
}
