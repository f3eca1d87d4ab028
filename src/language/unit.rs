//! The subject of one build.

use std::path::Path;

use super::build_kind::{BuildKind, BuildShortcut};
use super::definition::{FamilyName, Language};
use super::recipe::Recipe;
use super::toolchain::BuildContext;
use crate::files::{extension, resolve};
use crate::model::{Profile, Source};
use crate::process::{IS_ELF, Priority, cores, stack_ceiling};
use crate::text::shown;

/// A source, with all that is needed to build it.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub source: &'a Source,
    pub recipe: &'a Recipe,
    pub context: BuildContext<'a>,
}

impl<'a> Unit<'a> {
    pub fn language(&self) -> &'a Language {
        &self.recipe.language
    }

    /// The shortcut that its build takes.
    pub fn shortcut(&self) -> Option<BuildShortcut> {
        match (self.recipe.profile, self.context.kind.shortcut()) {
            (Profile::Draft, _) => Some(BuildShortcut::QuickBuild),
            (Profile::Judge, Some(asked)) if self.language().has_shortcut(asked) => Some(asked),
            _ => None,
        }
    }

    /// What the log calls its build.
    pub fn title(&self) -> String {
        let mut details = self.recipe.profile.name().to_owned();
        if self.recipe.is_fallback
            && let Some(standard) = &self.recipe.standard
        {
            details += &format!(", {standard}");
        }
        format!("{} ({details})", shown(&self.source.path))
    }

    /// The priority of its compiler. Of a draft and the build beside it, one gives way.
    pub fn priority(&self) -> Priority {
        let kind = self.context.kind;
        // The verdict needs a draft's helpers too.
        let is_draft = kind == BuildKind::Draft && self.recipe.profile == Profile::Draft;
        let is_beside_draft = matches!(kind, BuildKind::BesideDraft | BuildKind::Incremental);
        let draft_leads = self.language().draft_leads();
        if is_draft && cores() == 1 {
            Priority::Idle
        } else if (is_draft && !draft_leads) || (is_beside_draft && draft_leads) {
            Priority::Lowered
        } else {
            self.context.priority
        }
    }

    /// Whether its program gets a stack of its own, since the system limits the usual one.
    pub fn needs_own_stack(&self) -> bool {
        // The address sanitizer must know where the stack is.
        let is_possible = match self.language().family {
            FamilyName::C => {
                !IS_ELF || matches!(self.recipe.profile, Profile::Judge | Profile::Draft)
            }
            family => family == FamilyName::Rust,
        };
        is_possible && stack_ceiling().is_some()
    }

    /// Whether the file is read as data. Data names no other file, and must stay as it is.
    pub fn is_data(&self, path: &Path) -> bool {
        // A header, for example, may have any extension.
        let reads_only_code = matches!(self.language().family, FamilyName::C | FamilyName::Java);
        !reads_only_code && path != self.source.path && !self.language().owns(path)
    }

    /// Whether the file is named like a source or a header of its language.
    pub fn is_code(&self, path: &Path) -> bool {
        self.language().owns(path) || (!self.is_data(path) && extension(path).starts_with('h'))
    }

    /// Whether the file is another source of the user's. The online judge has a package's files.
    pub(super) fn is_other_source(&self, path: &Path) -> bool {
        let mut from_package = self.source.included.paths();
        self.language().owns(path)
            && path.is_file()
            && path != resolve(&self.source.path)
            && !from_package.any(|file| resolve(file) == path)
    }
}
