//! The first text of a new source: the user's from `templates/`, or else ours.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::Workspace;
use crate::files::{children, extension, stem};
use crate::language::Language;
use crate::model::ByteSize;
use crate::problem::{Problem, Role, VARIABLES};
use crate::process::today;
use crate::text::{fill_constants, read_limited, replace_bytes, suggestion, words};

/// What a template is filled in with.
#[derive(Default)]
pub struct Facts {
    pub title: String,
    pub url: String,
    /// What the online judge wants the main class called.
    pub class: Option<String>,
}

impl Facts {
    /// Those of a problem that exists.
    pub fn of(problem: &Problem) -> Self {
        Self {
            title: problem.title.clone().unwrap_or(problem.id.clone()),
            url: problem.url.clone().unwrap_or_default(),
            class: None,
        }
    }

    fn fill(&self, template: &[u8]) -> Vec<u8> {
        // A value goes in a comment, and must not end it.
        let plain = |value: &str| {
            value
                .replace(char::is_control, " ")
                .replace("*/", "* /")
                .replace("\"\"\"", "\"")
                .replace('\\', "/")
        };
        let values = VARIABLES
            .iter()
            .zip([plain(&self.title), plain(&self.url), today()]);
        fill_constants(
            template,
            &Vec::from_iter(values.map(|(name, value)| (name.to_string(), value))),
        )
    }
}

/// The templates of one language.
pub struct Templates<'a> {
    language: &'a Language,
    workspace: &'a Workspace,
    own: Vec<PathBuf>,
}

impl<'a> Templates<'a> {
    /// With no language asked for: that of the only solution template, else the setting, else Rust.
    pub fn choose(workspace: &'a Workspace, asked: Option<&str>) -> Result<Self> {
        let languages = &workspace.settings.languages;
        let mut own: Vec<PathBuf> = children(&workspace.templates()).collect();
        own.retain(|path| languages.of(path).is_some() && path.is_file());
        own.sort();
        let solutions = own.iter().filter(|path| is_for(path, "solution"));
        let offered: Vec<&str> = solutions
            .filter_map(|path| Some(languages.of(path)?.name.as_str()))
            .collect();
        let name = match (asked, offered.as_slice()) {
            (Some(asked), _) => asked,
            (None, [only]) => only,
            (None, _) => workspace.language.as_deref().unwrap_or("rust"),
        };
        let by_ending = || {
            languages
                .all()
                .find(|language| language.extensions.iter().any(|ending| ending == name))
        };
        let language = languages.named(name).or_else(by_ending).with_context(|| {
            let hint = suggestion(name, languages.all().map(|language| language.name.as_str()));
            format!(
                "there is no language `{name}`; {hint}There are {}",
                languages.names()
            )
        })?;
        Ok(Self {
            language,
            workspace,
            own,
        })
    }

    fn own(&self, name: &str) -> Option<&PathBuf> {
        self.own
            .iter()
            .find(|path| is_for(path, name) && self.language.owns(path))
    }

    fn built_in(name: &str, language: &Language) -> Option<(String, Vec<u8>)> {
        Some((
            language.extensions.first()?.clone(),
            language.template(name)?,
        ))
    }

    /// The file's ending, and its text.
    fn text(&self, name: &str, facts: &Facts) -> Result<Option<(String, Vec<u8>)>> {
        match self.own(name) {
            Some(path) => Ok(Some((
                extension(path),
                facts.fill(&read_limited(path, ByteSize::mib(16))?),
            ))),
            None => Ok(Self::built_in(name, self.language)),
        }
    }

    /// The file's name, and its text.
    pub fn solution(&self, facts: &Facts) -> Result<(String, Vec<u8>)> {
        let empty = || {
            (
                self.language
                    .extensions
                    .first()
                    .cloned()
                    .unwrap_or_default(),
                Vec::new(),
            )
        };
        let (ending, text) = self.text("solution", facts)?.unwrap_or_else(empty);
        let usual = self
            .language
            .stem
            .as_deref()
            .filter(|usual| self.own("solution").is_none_or(|path| stem(path) == *usual));
        if let (Some(usual), Some(class)) = (&self.language.stem, facts.class.as_deref())
            && words(class).eq([class])
        {
            return Ok((
                format!("{class}.{ending}"),
                replace_bytes(&text, &format!("class {usual}"), &format!("class {class}")),
            ));
        }
        Ok((format!("{}.{ending}", usual.unwrap_or("solution")), text))
    }

    /// The file's ending, and its text. A language that has no template of ours borrows Rust's.
    pub fn helper(&self, role: Role, facts: &Facts) -> Result<(String, Vec<u8>)> {
        if let Some(text) = self.text(role.name(), facts)? {
            return Ok(text);
        }
        let rust = self.workspace.settings.languages.named("rust");
        rust.and_then(|rust| Self::built_in(role.name(), rust))
            .with_context(|| format!("there is no template for a {}", role.name()))
    }
}

fn is_for(template: &Path, name: &str) -> bool {
    let stem = stem(template).to_lowercase();
    stem == name || (name == "solution" && stem == "main")
}
