//! A language is a row of data. The built-in rows are in `languages.toml`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use crate::files::extension;
use crate::model::Profile;

/// How a language's sources name other files, and what its tools need from the build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Family {
    Rust,
    C,
    Java,
    Python,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub name: String,
    pub family: Family,
    pub extensions: Vec<String>,
    pub compiler: String,
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// The user's additions to `build`, or to `run` if nothing is compiled.
    pub flags: Vec<String>,
    pub dependencies: toml::Table,
    /// Pins the versions of `dependencies`.
    pub lock_file: Option<PathBuf>,
    /// Flags that choose a standard, newest first. The first that the compiler knows is used.
    pub standards: Vec<String>,
    pub judge: Vec<String>,
    pub draft: Option<Vec<String>>,
    pub sanitize: Option<Vec<String>>,
    /// What the runtime prints to stderr when the stack or the heap runs out.
    pub stack_overflow: Vec<String>,
    pub out_of_memory: Vec<String>,
    /// The runtime is told the memory limit, and needs room beyond it to report that it ran out.
    pub limits_itself: bool,
    pub install: String,
}

impl Language {
    pub const PLACEHOLDERS: [&str; 11] = [
        "source",
        "program",
        "dir",
        "flags",
        "compiler",
        "standard",
        "profile",
        "depfile",
        "class",
        "memory_mib",
        "stack_mib",
    ];

    /// `None` if the language makes no difference between `profile` and `judge`.
    pub fn profile_flags(&self, profile: Profile) -> Option<&[String]> {
        let is_used = self.build.iter().any(|word| word == "{profile}");
        match profile {
            Profile::Judge => Some(&self.judge),
            Profile::Draft => self.draft.as_deref().filter(|_| is_used),
            Profile::Sanitize => self.sanitize.as_deref().filter(|_| is_used),
        }
    }

    pub fn owns(&self, path: &Path) -> bool {
        self.extensions.contains(&extension(path))
    }
}

/// Cheap to clone: every problem holds one.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Self {
        #[derive(Deserialize)]
        struct Rows {
            language: Vec<Language>,
        }
        static BUILT_IN: LazyLock<Languages> = LazyLock::new(|| {
            let rows: Rows =
                toml::from_str(include_str!("languages.toml")).expect("languages.toml is valid");
            Languages(rows.language.into_iter().map(Arc::new).collect())
        });
        BUILT_IN.clone()
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Language> {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn names(&self) -> String {
        let names: Vec<&str> = self.all().map(|language| language.name.as_str()).collect();
        names.join(", ")
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.all().find(|language| language.name == name)
    }

    /// The language of a source file. One that the user defines wins over a built-in one.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let ending = extension(path);
        self.all()
            .rfind(|language| language.extensions.contains(&ending))
    }

    pub fn put(&mut self, language: Language) {
        match self.0.iter_mut().find(|row| row.name == language.name) {
            Some(row) => *row = Arc::new(language),
            None => self.0.push(Arc::new(language)),
        }
    }
}
