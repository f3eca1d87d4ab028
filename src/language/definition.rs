//! A language is a row of data. The built-in rows are in `languages.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result, ensure};
use serde::Deserialize;

use super::build_kind::BuildShortcut;
use super::family::{Family, FamilyName};
use super::lexer::Syntax;
use super::source_file::read_source;
use super::values::{self, Flags};
use crate::files::{expand_home, extension, normalize};
use crate::model::{Profile, Source};
use crate::text::suggestion;

/// How to build and run the sources with some endings. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub name: String,
    pub(super) family: FamilyName,
    #[serde(deserialize_with = "values::endings")]
    pub extensions: Vec<String>,
    pub(super) compiler: String,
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
    /// Those of `sites` that apply to the problem in hand.
    #[serde(skip)]
    pub(super) site_flags: Vec<String>,
    pub(super) shebang: Option<String>,
    /// The language whose keys it starts from.
    pub(super) like: Option<String>,
    /// It came after the first release, so it gives way to what users already had.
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
    /// Pins the versions of `dependencies`.
    #[serde(skip)]
    pub(super) lock_file: Option<PathBuf>,
    /// The keys as they were written, for a later file to write over.
    #[serde(skip)]
    pub(super) written: toml::Table,
}

impl Language {
    /// The code for what its data cannot say.
    pub fn family(&self) -> &'static dyn Family {
        self.family.get()
    }

    /// Whether `profile` has a build of its own.
    pub fn has_profile(&self, profile: Profile) -> bool {
        profile == Profile::Judge || self.profiles.contains_key(&profile)
    }

    /// Whether its judge build has short cuts for `aim`. A user's own command may not take them.
    pub fn has_shortcut(&self, aim: BuildShortcut) -> bool {
        self.family().judge_shortcut() == Some(aim) && self.has_profile(Profile::Draft)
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
            FamilyName::Generic => Syntax::Unknown,
        })
    }

    /// Whether it is the language `name`, or is like that one.
    pub fn goes_by(&self, name: &str) -> bool {
        self.name == name || self.like.as_deref() == Some(name)
    }

    /// Whether the file has one of its endings.
    pub fn owns(&self, path: &Path) -> bool {
        self.extensions.contains(&extension(path))
    }

    /// For a Kattis program with scripts of its own. Archives often lose the right to execute them.
    fn scripted() -> Self {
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

    /// This row under the keys of `table`. Flags, profiles, variables and crates add up.
    fn changed_by(&self, table: &toml::Table, folder: &Path) -> Result<Self> {
        let mut written = self.written.clone();
        written.extend(table.clone());
        let (mut own, mut row): (Self, Self) =
            (table.clone().try_into()?, written.clone().try_into()?);
        anchor_paths(&mut own.dependencies, folder);
        row.flags = [self.flags.clone(), own.flags].concat();
        row.environment = self
            .environment
            .clone()
            .into_iter()
            .chain(own.environment)
            .collect();
        row.dependencies = self
            .dependencies
            .clone()
            .into_iter()
            .chain(own.dependencies)
            .collect();
        // The inherited profiles are flags for the inherited command.
        let drops_profiles =
            table.contains_key("build") && !row.build.iter().any(|word| word == "{profile}");
        row.profiles = if drops_profiles {
            BTreeMap::new()
        } else {
            self.profiles.clone()
        };
        for (profile, flags) in own.profiles {
            row.profiles.entry(profile).or_default().0.extend(flags.0);
        }
        if table.contains_key("build") {
            (row.inputs, row.sites, row.warnings) = (own.inputs, own.sites, own.warnings);
        }
        if row.run.is_empty() && !row.build.is_empty() {
            row.run = vec!["{program}".to_owned()];
        }
        Ok(Self { written, ..row })
    }
}

/// The languages in force. Cheap to clone: every problem holds one.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// Those of `languages.toml`.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Languages> = LazyLock::new(|| {
            let read = || {
                let mut file: BTreeMap<String, Vec<toml::Table>> =
                    toml::from_str(include_str!("languages.toml"))?;
                let mut languages = Languages(Vec::new());
                for mut row in file.remove("language").unwrap_or_default() {
                    let name: String = row.remove("name").context("no name")?.try_into()?;
                    languages.change(&name, &row, Path::new(""))?;
                }
                anyhow::Ok(languages)
            };
            read().expect("languages.toml is valid")
        });
        BUILT_IN.clone()
    }

    /// The built-in ones first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Language> {
        self.0.iter().map(Arc::as_ref)
    }

    /// Their names, for a message.
    pub fn names(&self) -> String {
        let names: Vec<&str> = self.all().map(|language| language.name.as_str()).collect();
        names.join(", ")
    }

    /// The one called `name`.
    pub fn named(&self, name: &str) -> Option<&Language> {
        self.all().find(|language| language.name == name)
    }

    /// The language of a source file. One that the user defines wins over a built-in one.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let ending = extension(path);
        self.all()
            .rfind(|language| language.shebang.is_none() && language.extensions.contains(&ending))
    }

    /// The language that the file's `#!` line asks for.
    fn of_first_line(&self, path: &Path) -> Option<&Language> {
        self.all()
            .filter(|language| language.owns(path))
            .find(|language| {
                language.shebang.as_ref().is_some_and(|word| {
                    read_source(path)
                        .lines()
                        .next()
                        .is_some_and(|line| line.starts_with("#!") && line.contains(word))
                })
            })
    }

    /// Adds the flags with which the online judge at `url` builds.
    pub fn use_site(&mut self, url: &str) {
        let host = url
            .split("://")
            .last()
            .and_then(|rest| rest.split(['/', ':', '?']).next())
            .unwrap_or_default();
        for row in &mut self.0 {
            let site = row
                .sites
                .iter()
                .find(|(site, _)| host == *site || host.ends_with(&format!(".{site}")));
            if let Some(flags) = site.map(|(_, flags)| flags.0.clone()) {
                Arc::make_mut(row).site_flags = flags;
            }
        }
    }

    /// The language that `source` is built in.
    pub fn of_source(&self, source: &Source) -> Option<&Language> {
        static SCRIPTED: LazyLock<Language> = LazyLock::new(Language::scripted);
        match &source.language {
            _ if source.path.is_dir() => Some(&SCRIPTED),
            Some(name) => self.named(name),
            None => self.of(&source.path).map(|own| {
                self.of_first_line(&source.path)
                    .filter(|other| other.like.as_ref() == Some(&own.name))
                    .unwrap_or(own)
            }),
        }
    }

    /// Takes a `[languages.NAME]` table from a settings file in `folder`.
    pub fn change(&mut self, name: &str, table: &toml::Table, folder: &Path) -> Result<()> {
        let is_whole = table.contains_key("extensions")
            && (table.contains_key("run") || table.contains_key("build"));
        self.0
            .retain(|row| !(row.name == name && row.yields && is_whole));
        let like = table.get("like").and_then(toml::Value::as_str);
        let model = like.map(|like| {
            self.named(like).with_context(|| {
                format!(
                    "`like` cannot be `{like}`; it must be one of {}",
                    self.names()
                )
            })
        });
        let inherited = model
            .transpose()?
            .or(self.named(name))
            .cloned()
            .unwrap_or_default();
        let row = Language {
            name: name.to_owned(),
            ..inherited.changed_by(table, folder)?
        };
        ensure!(
            !row.extensions.is_empty() && !row.run.is_empty(),
            "unknown language `{name}`; {}A new one needs `extensions` and `run`",
            suggestion(name, self.all().map(|language| language.name.as_str()))
        );
        ensure!(
            row.dependencies.is_empty() || row.family == FamilyName::Rust,
            "`dependencies` works for rust alone; remove it"
        );
        self.put(row);
        Ok(())
    }

    /// Adds a language, or replaces the one of its name.
    pub(super) fn put(&mut self, language: Language) {
        match self.0.iter_mut().find(|row| row.name == language.name) {
            Some(row) => *row = Arc::new(language),
            None => self.0.push(Arc::new(language)),
        }
    }
}

/// Makes the `path` of each crate absolute, since the crates are built in another folder.
pub fn anchor_paths(crates: &mut toml::Table, folder: &Path) {
    for (_, dependency) in crates.iter_mut() {
        if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
            *path = normalize(&folder.join(expand_home(path)))
                .display()
                .to_string();
        }
    }
}
