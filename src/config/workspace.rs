//! Where a command works.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cases_pattern::CasesPattern;
use super::file::{Scope, SettingsFile};
use super::settings::Settings;
use crate::cache::Cache;
use crate::files::{expand_home, normalize};
use crate::language::Languages;
use crate::model::ByteSize;

/// The file that marks a workspace's root.
pub const WORKSPACE_FILE: &str = "judge.toml";

/// The folder of `judge.toml`, or the current folder if there is none, and what the file says.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// Where problems are searched for.
    pub problems: PathBuf,
    /// Whether the `problems` key is set.
    pub states_problems: bool,
    /// The language of new problems.
    pub language: Option<String>,
    /// The pattern for a received problem's folder.
    pub receive_into: Option<String>,
    /// The `cases` key.
    pub cases: Option<CasesPattern>,
    pub cache: Cache,
    pub settings: Settings,
}

impl Workspace {
    /// The current directory.
    pub fn current_folder() -> Result<PathBuf> {
        std::env::current_dir()
            .context("the current folder does not exist; change to one that exists")
    }

    /// The workspace at `root`.
    pub fn open(root: &Path) -> Result<Self> {
        if !has_settings(root) {
            return Ok(Self {
                problems: root.to_owned(),
                ..Self::with_defaults(root)
            });
        }
        let mut languages = Languages::built_in();
        let file =
            SettingsFile::read(&root.join(WORKSPACE_FILE), Scope::Workspace, &mut languages)?;
        Ok(Self::new(root, file, languages))
    }

    /// The workspace that an empty `judge.toml` would give.
    pub fn with_defaults(root: &Path) -> Self {
        Self::new(root, SettingsFile::default(), Languages::built_in())
    }

    fn new(root: &Path, file: SettingsFile, languages: Languages) -> Self {
        let mut settings = Settings {
            languages,
            ..Settings::default()
        };
        settings.apply(&file);
        let problems = expand_home(file.problems.as_deref().unwrap_or("problems"));
        Self {
            receive_into: file.receive_into,
            cases: file.cases.map(|text| CasesPattern::new(root, &text)),
            cache: Cache::new(root, file.cache_limit.unwrap_or(ByteSize::mib(1024))),
            root: root.to_owned(),
            problems: normalize(&root.join(problems)),
            states_problems: file.problems.is_some(),
            language: file.language.map(toml::Spanned::into_inner),
            settings,
        }
    }

    /// Whether a `judge.toml` says that this is a place for problems.
    pub fn is_declared(&self) -> bool {
        has_settings(&self.root)
    }

    /// The folders that may hold the problems' files.
    pub fn searched_folders(&self) -> impl Iterator<Item = &PathBuf> {
        let base = self.cases.iter().map(|pattern| &pattern.base);
        [&self.problems].into_iter().chain(base)
    }

    /// The folder of the user's templates.
    pub fn templates(&self) -> PathBuf {
        self.root.join("templates")
    }
}

/// Whether the folder has a `judge.toml`.
pub fn has_settings(folder: &Path) -> bool {
    folder.join(WORKSPACE_FILE).symlink_metadata().is_ok()
}
