//! A language is a row of data. The built-in rows are in `languages.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::build_kind::BuildShortcut;
use super::lexer::Syntax;
use super::sites::{Site, SiteRules};
use super::values::{self, Flags};
use crate::files::{expand_home, extension, normalize};
use crate::model::Profile;
use crate::process::cores;

/// The value of a language's `family` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FamilyName {
    Rust,
    C,
    Java,
    Python,
    Go,
    #[default]
    Generic,
}

/// How closely a build follows the problem's site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// It allows all that the site allows, and more.
    #[default]
    Lenient,
    /// As `Lenient`, but the site's standard and flags are tried first. If they work, no second
    /// build is needed to learn that the site accepts the source.
    SiteFirst,
    /// It allows only what the site allows.
    Strict,
}

/// What a bundle's compiler and program may read, besides the system and their own files.
#[derive(Clone, Debug)]
pub struct Isolation {
    pub allowed: Vec<PathBuf>,
    /// The user's files and folders. They are refused even among the system's.
    pub hidden: Vec<PathBuf>,
    /// It stands for the user's home folder.
    pub home: PathBuf,
}

/// How to build and run the sources of a language. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub name: String,
    pub(super) family: FamilyName,
    #[serde(deserialize_with = "values::extensions")]
    pub extensions: Vec<String>,
    pub(super) compiler: String,
    /// A quicker compiler for the drafts of `watch`, with the flags that only it gets.
    #[serde(deserialize_with = "values::word_list")]
    pub(super) draft_compiler: Vec<String>,
    #[serde(deserialize_with = "values::command")]
    pub(super) build: Vec<String>,
    #[serde(deserialize_with = "values::command")]
    pub(super) run: Vec<String>,
    #[serde(deserialize_with = "values::word_list")]
    pub(super) flags: Vec<String>,
    /// A command that lists the files that a build reads, beyond those that its sources name.
    pub(super) inputs: Option<Flags>,
    pub(super) profiles: BTreeMap<Profile, Flags>,
    /// The first that the compiler knows is the default.
    #[serde(deserialize_with = "values::word_list")]
    pub(super) standards: Vec<String>,
    #[serde(deserialize_with = "values::text_or_number")]
    pub(super) standard: Option<String>,
    pub(super) standard_flag: String,
    pub(super) plain_errors: Vec<String>,
    pub(super) standard_errors: Vec<String>,
    pub(super) sites: BTreeMap<String, Flags>,
    pub(super) version: Option<Flags>,
    pub(super) warnings: Flags,
    pub(super) harmless_warnings: Vec<String>,
    /// For each standard, the flags among `warnings` that turn off one of its errors.
    pub(super) waivers: BTreeMap<String, Flags>,
    pub(super) macro_flag: String,
    /// The current problem's site.
    #[serde(skip)]
    pub site: Option<Arc<Site>>,
    /// What that site does with this language.
    #[serde(skip)]
    pub(super) site_rules: SiteRules,
    /// The flags that tell a source which site it is on: those from `sites`, or else the macros.
    #[serde(skip)]
    pub(super) site_flags: Vec<String>,
    #[serde(skip)]
    pub strictness: Strictness,
    /// It builds a bundle, which must work on another machine.
    #[serde(skip)]
    pub is_for_bundle: bool,
    #[serde(skip)]
    pub isolation: Option<Isolation>,
    /// The user has replaced the build command of a built-in language.
    #[serde(skip)]
    pub(super) is_redefined: bool,
    pub(super) shebang: Option<String>,
    /// Compile errors of the `like` language that show a source to be in this one.
    pub(super) claims: Vec<String>,
    /// The advice for each string that a compiler or a crash may print.
    pub(super) hints: BTreeMap<String, String>,
    /// The language whose keys it starts from.
    pub(super) like: Option<String>,
    /// It was added after the first release, so a user's own language or solution wins over it.
    pub yields: bool,
    pub(super) environment: BTreeMap<String, String>,
    #[serde(deserialize_with = "values::crates")]
    pub(super) dependencies: toml::Table,
    pub(super) stack_overflow: Vec<String>,
    pub(super) out_of_memory: Vec<String>,
    pub limits_itself: bool,
    pub(super) has_main: bool,
    /// Whether `{source}` takes all the files of a program.
    pub links_sources: bool,
    /// The stem of a new solution's file, if it is not `solution`.
    pub stem: Option<String>,
    pub(super) install: String,
    /// The folder of the Cargo package that the sources are in, until a recipe has read it.
    #[serde(skip)]
    pub(super) package: Option<PathBuf>,
    /// That package's `[patch]` and `[replace]` tables.
    #[serde(skip)]
    pub(super) overrides: toml::Table,
    /// Pins the versions of `dependencies`.
    #[serde(skip)]
    pub(super) lock_file: Option<PathBuf>,
    /// The keys as they were written, so that a later settings file can override them.
    #[serde(skip)]
    pub(super) written: toml::Table,
}

impl Language {
    /// Whether `profile` has a build of its own.
    pub fn has_profile(&self, profile: Profile) -> bool {
        profile == Profile::Judge || self.profiles.contains_key(&profile)
    }

    /// Whether its judge build can take `shortcut`. A user's own build command may not allow it.
    pub fn has_shortcut(&self, shortcut: BuildShortcut) -> bool {
        let is_offered = match shortcut {
            BuildShortcut::QuickBuild => self.family == FamilyName::Rust,
            BuildShortcut::QuickStart => self.family == FamilyName::C,
        };
        is_offered && self.has_profile(Profile::Draft)
    }

    /// Whether its draft is worth a delay of the verdict. With one core, no draft is. A C or C++
    /// draft needs no such help: with a precompiled header it is far ahead, and without one it is
    /// about as slow as the verdict's build.
    pub fn draft_leads(&self) -> bool {
        self.family != FamilyName::C && cores() > 1
    }

    /// The same language, with its `draft_compiler` as the compiler. `None` if it has none.
    pub fn with_draft_compiler(&self) -> Option<Self> {
        let (compiler, flags) = self.draft_compiler.split_first()?;
        if *compiler == self.compiler {
            return None;
        }
        let mut language = self.clone();
        language.compiler.clone_from(compiler);
        language.flags.extend_from_slice(flags);
        Some(language)
    }

    /// The name of its compiler, if that is its `draft_compiler`.
    pub fn draft_compiler_in_use(&self) -> Option<&String> {
        self.draft_compiler
            .first()
            .filter(|name| **name == self.compiler)
    }

    /// Whether the sources of both may be parts of one program.
    pub fn links_with(&self, other: &Self) -> bool {
        self.name == other.name
            || (self.family == other.family && self.family != FamilyName::Generic)
    }

    /// How its sources write comments and strings: by its file extensions, or else by its family.
    pub(super) fn syntax(&self) -> Syntax {
        let mut extensions = self.extensions.iter();
        let by_extension = extensions.find_map(|extension| Syntax::of_extension(extension));
        by_extension.unwrap_or(match self.family {
            FamilyName::Rust => Syntax::Rust,
            FamilyName::C => Syntax::C,
            FamilyName::Java => Syntax::Java,
            FamilyName::Python => Syntax::Python,
            FamilyName::Go => Syntax::Go,
            FamilyName::Generic => Syntax::Unknown,
        })
    }

    /// Whether it is the language `name`, or its `like` key names that one.
    pub fn goes_by(&self, name: &str) -> bool {
        self.name == name || self.like.as_deref() == Some(name)
    }

    /// Whether the file has one of its extensions.
    pub fn owns(&self, path: &Path) -> bool {
        self.extensions.contains(&extension(path))
    }

    /// For a Kattis program with its own scripts. Archives often lose their execute permission.
    pub(super) fn scripted() -> Self {
        const BUILD: &str =
            "cd \"$0\" && chmod -f +x build run; test ! -f build || ./build && chmod +x run";
        Self {
            name: "script".to_owned(),
            build: ["sh", "-c", BUILD, "{source}"].map(str::to_owned).into(),
            run: vec!["{source}/run".to_owned()],
            inputs: Some(Flags::default()),
            ..Self::default()
        }
    }

    /// This row with the keys of `table` in place of its own. Flags, profiles, variables,
    /// hints and crates are added to its own instead.
    pub(super) fn changed_by(&self, table: &toml::Table, folder: &Path) -> Result<Self> {
        let mut changes: Self = table.clone().try_into()?;
        anchor_paths(&mut changes.dependencies, folder);
        let mut written = self.written.clone();
        // A user who chooses the compiler or the command wants that for the drafts too.
        if table.contains_key("compiler") || table.contains_key("build") {
            written.remove("draft_compiler");
        }
        written.extend(table.clone());
        let mut row = Self {
            written: written.clone(),
            flags: [self.flags.clone(), changes.flags].concat(),
            environment: self.environment.clone(),
            dependencies: self.dependencies.clone(),
            profiles: self.profiles.clone(),
            hints: self.hints.clone(),
            is_redefined: self.is_redefined,
            ..written.try_into()?
        };
        row.hints.extend(changes.hints);
        row.environment.extend(changes.environment);
        row.dependencies.extend(changes.dependencies);
        if table.contains_key("compiler") {
            row.install = changes.install;
        }
        // These keys were written for the inherited build command.
        if table.contains_key("build") {
            row.inputs = changes.inputs;
            row.sites = changes.sites;
            row.warnings = changes.warnings;
            if !row.build.iter().any(|word| word == "{profile}") {
                row.profiles.clear();
            }
        }
        for (profile, flags) in changes.profiles {
            row.profiles.entry(profile).or_default().0.extend(flags.0);
        }
        if row.run.is_empty() && !row.build.is_empty() {
            row.run = vec!["{program}".to_owned()];
        }
        Ok(row)
    }
}

/// Whether `output` has one of the marks that a row lists. A mark that starts with `^` must start
/// a line, since a traceback quotes the source too.
pub fn has_any_mark(output: &str, marks: &[String]) -> bool {
    marks.iter().any(|mark| match mark.strip_prefix('^') {
        Some(start) => output.lines().any(|line| line.starts_with(start)),
        None => output.contains(mark),
    })
}

/// Makes the `path` of each table in `tables` absolute, since crates are built in another folder.
pub fn anchor_paths(tables: &mut toml::Table, folder: &Path) {
    for table in tables.iter_mut().filter_map(|(_, one)| one.as_table_mut()) {
        if let Some(toml::Value::String(path)) = table.get_mut("path") {
            let absolute = normalize(&folder.join(expand_home(path)));
            *path = absolute.display().to_string();
        }
        anchor_paths(table, folder);
    }
}
