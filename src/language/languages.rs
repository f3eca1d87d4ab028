//! The languages of a workspace: the built-in rows, as its settings change them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result, bail, ensure};

use super::definition::{FamilyName, Language, has_any_mark};
use super::sites::{Site, Sites, host_of};
use super::source_file::read_source;
use crate::files::extension;
use crate::model::Source;
use crate::text::suggestion;

/// A list of languages, and the sites that build them. It is cheap to clone, since every problem
/// holds one.
#[derive(Clone, Debug)]
pub struct Languages {
    rows: Vec<Arc<Language>>,
    /// `None` until the user changes one, so that a problem with no site reads none.
    sites: Option<Sites>,
}

impl Languages {
    /// Those of `languages.toml`.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::parse_built_in().expect("languages.toml is valid"));
        BUILT_IN.clone()
    }

    fn parse_built_in() -> Result<Self> {
        let mut file: BTreeMap<String, Vec<toml::Table>> =
            toml::from_str(include_str!("languages.toml"))?;
        let mut languages = Self {
            rows: Vec::new(),
            sites: None,
        };
        for mut row in file.remove("language").unwrap_or_default() {
            let name: String = row.remove("name").context("no name")?.try_into()?;
            languages.change(&name, &row, Path::new(""))?;
        }
        Ok(languages)
    }

    /// The built-in ones come first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Language> {
        self.rows.iter().map(Arc::as_ref)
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

    /// The language of a file, by its extension. One that the user defines wins over a built-in one.
    pub fn of(&self, path: &Path) -> Option<&Language> {
        let extension = extension(path);
        self.all().rfind(|language| {
            language.shebang.is_none() && language.extensions.contains(&extension)
        })
    }

    /// The language that `source` is built in.
    pub fn of_source(&self, source: &Source) -> Option<&Language> {
        static SCRIPTED: LazyLock<Language> = LazyLock::new(Language::scripted);
        if source.path.is_dir() {
            return Some(&SCRIPTED);
        }
        if let Some(name) = &source.language {
            return self.named(name);
        }
        let by_extension = self.of(&source.path)?;
        match self.all().find(|other| is_in_shebang(other, &source.path)) {
            Some(other) if other.like.as_ref() == Some(&by_extension.name) => Some(other),
            _ => Some(by_extension),
        }
    }

    /// The language that `source` must be in, if it gets these `errors` in `language`.
    pub fn claiming(&self, source: &Path, language: &Language, errors: &str) -> Option<&Language> {
        if has_shebang(source, &language.compiler) {
            return None;
        }
        self.all().find(|other| {
            let is_related = other
                .like
                .as_ref()
                .is_some_and(|like| language.goes_by(like));
            is_related && other.name != language.name && has_any_mark(errors, &other.claims)
        })
    }

    /// The language whose sources `language` may claim.
    pub fn newer_version(&self, language: &Language) -> Option<&Language> {
        if language.claims.is_empty() {
            return None;
        }
        self.named(language.like.as_ref()?)
    }

    /// The built-in sites, as the settings change them.
    pub fn sites(&self) -> &Sites {
        self.sites.as_ref().unwrap_or_else(|| Sites::built_in())
    }

    /// Applies a `[sites.NAME]` table.
    pub fn change_site(&mut self, name: &str, table: &toml::Table) -> Result<()> {
        let languages = table.get("languages").and_then(toml::Value::as_table);
        let names = languages.into_iter().flat_map(toml::Table::keys);
        let default = table.get("language").and_then(toml::Value::as_str);
        for language in names.map(String::as_str).chain(default) {
            ensure!(
                self.named(language).is_some(),
                "unknown language `{language}`; use one of {}",
                self.names()
            );
        }
        let mut sites = self.sites().clone();
        sites.change(name, table)?;
        self.sites = Some(sites);
        Ok(())
    }

    /// The site called `name`, or else the one at `url`.
    pub fn site_for(&self, name: Option<&str>, url: Option<&str>) -> Option<&Arc<Site>> {
        match name {
            Some(name) if name.eq_ignore_ascii_case("none") => None,
            Some(name) => self.sites().named(name),
            None => self.sites().at(&host_of(url?)),
        }
    }

    /// Gives each language the rules of the site that `site_for` finds.
    pub fn use_site(&mut self, name: Option<&str>, url: Option<&str>) {
        if name.is_none() && url.is_none() {
            return;
        }
        let mut hosts = Vec::from_iter(url.map(host_of));
        let site = self.site_for(name, url).cloned();
        if name.is_some() {
            hosts.extend(site.iter().flat_map(|site| site.hosts.clone()));
        }
        for row in &mut self.rows {
            Arc::make_mut(row).use_site(site.clone(), &hosts);
        }
    }

    /// Makes `name` the main class that the site wants.
    pub fn require_class(&mut self, name: &str) {
        for row in &mut self.rows {
            Arc::make_mut(row).site_rules.class = Some(name.to_owned());
        }
    }

    /// Applies a `[languages.NAME]` table from a settings file in `folder`.
    pub fn change(&mut self, name: &str, table: &toml::Table, folder: &Path) -> Result<()> {
        let has_command = table.contains_key("run") || table.contains_key("build");
        let was_known = self.named(name).is_some();
        if has_command && table.contains_key("extensions") {
            self.rows.retain(|row| !(row.name == name && row.yields));
        }
        let mut row = self.inherited(name, table)?.changed_by(table, folder)?;
        row.name = name.to_owned();
        row.is_redefined |=
            was_known && (table.contains_key("build") || self.named(name).is_none());
        ensure!(
            !row.extensions.is_empty() && !row.run.is_empty(),
            "unknown language `{name}`; {}a new one needs `extensions` and `run`",
            suggestion(name, self.all().map(|language| language.name.as_str()))
        );
        ensure!(
            row.dependencies.is_empty() || row.family == FamilyName::Rust,
            "`dependencies` works only for rust; remove it"
        );
        self.put(row);
        Ok(())
    }

    /// The row that the table for `name` starts from.
    fn inherited(&self, name: &str, table: &toml::Table) -> Result<Language> {
        let Some(like) = table.get("like").and_then(toml::Value::as_str) else {
            return Ok(self.named(name).cloned().unwrap_or_default());
        };
        match self.named(like) {
            Some(language) => Ok(language.clone()),
            None => bail!(
                "`like` cannot be `{like}`; it must be one of {}",
                self.names()
            ),
        }
    }

    /// Adds a language, or replaces the one with its name.
    pub(super) fn put(&mut self, language: Language) {
        match self.rows.iter_mut().find(|row| row.name == language.name) {
            Some(row) => *row = Arc::new(language),
            None => self.rows.push(Arc::new(language)),
        }
    }
}

/// Whether the file starts with a `#!` line that contains `word`.
pub fn has_shebang(path: &Path, word: &str) -> bool {
    let text = read_source(path);
    let line = text.lines().next().unwrap_or_default();
    line.starts_with("#!") && line.contains(word)
}

/// Whether the file's `#!` line asks for `language`.
fn is_in_shebang(language: &Language, path: &Path) -> bool {
    let word = language.shebang.as_ref();
    word.is_some_and(|word| language.owns(path) && has_shebang(path, word))
}
