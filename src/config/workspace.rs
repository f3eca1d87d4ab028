use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Scope, Settings, SettingsFile};
use crate::files::normalize;
use crate::model::ByteSize;

pub const WORKSPACE_FILE: &str = "judge.toml";

/// The folder of `judge.toml`, or the current folder if there is none, and what the file says.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    /// Where problems are searched for.
    pub problems: PathBuf,
    /// For new problems.
    pub language: Option<String>,
    pub cache_limit: ByteSize,
    pub settings: Settings,
}

impl Workspace {
    pub fn current_folder() -> Result<PathBuf> {
        std::env::current_dir().context("the current folder is gone; change to one that exists")
    }

    pub fn find_root() -> Result<PathBuf> {
        let current = Self::current_folder()?;
        let root = current.ancestors().find(|folder| has_settings(folder));
        Ok(root.unwrap_or(&current).to_owned())
    }

    pub fn find() -> Result<Self> {
        Self::open(&Self::find_root()?)
    }

    pub fn open(root: &Path) -> Result<Self> {
        if !has_settings(root) {
            return Ok(Self::new(root, root.to_owned(), SettingsFile::default()));
        }
        let languages = Settings::default().languages;
        let file = SettingsFile::read(&root.join(WORKSPACE_FILE), Scope::Workspace, &languages)?;
        let problems = normalize(&root.join(file.problems.as_deref().unwrap_or("problems")));
        Ok(Self::new(root, problems, file))
    }

    /// What an empty `judge.toml` gives.
    pub fn with_defaults(root: &Path) -> Self {
        Self::new(root, root.join("problems"), SettingsFile::default())
    }

    fn new(root: &Path, problems: PathBuf, file: SettingsFile) -> Self {
        let mut settings = Settings::default();
        settings.apply(&file);
        settings.languages = file.languages.unwrap_or(settings.languages);
        Self {
            root: root.to_owned(),
            problems,
            language: file.language,
            cache_limit: file.cache_limit.unwrap_or(ByteSize::mib(1024)),
            settings,
        }
    }

    /// Builds and scratch files. Anything in it may vanish at any time.
    pub fn cache(&self) -> PathBuf {
        self.root.join(".judge")
    }

    pub fn templates(&self) -> PathBuf {
        self.root.join("templates")
    }
}

fn has_settings(folder: &Path) -> bool {
    folder.join(WORKSPACE_FILE).symlink_metadata().is_ok()
}
