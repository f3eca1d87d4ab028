//! The initial text of a new source: the user's template from `templates/`, or a built-in one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::config::Workspace;
use crate::files::{children, extension, stem};
use crate::language::Language;
use crate::model::ByteSize;
use crate::problem::{Problem, Role, VARIABLES};
use crate::process::today;
use crate::text::{fill_constants, read_limited, replace_bytes, suggestion};

/// What a template is filled in with.
#[derive(Default)]
pub struct TemplateValues {
    pub title: String,
    pub url: String,
    /// The name that the online judge requires of the main class.
    pub class: Option<String>,
}

impl TemplateValues {
    /// The values for an existing problem.
    pub fn of(problem: &Problem) -> Self {
        Self {
            title: problem.title.clone().unwrap_or(problem.id.clone()),
            url: problem.url.clone().unwrap_or_default(),
            class: problem.settings.main_class.clone(),
        }
    }

    fn fill(&self, template: &[u8]) -> Vec<u8> {
        let texts = [for_comment(&self.title), for_comment(&self.url), today()];
        let constants: Vec<_> = VARIABLES.map(String::from).into_iter().zip(texts).collect();
        fill_constants(template, &constants)
    }
}

/// `value`, without anything that could end the comment that it goes in.
fn for_comment(value: &str) -> String {
    value
        .replace(char::is_control, " ")
        .replace("*/", "* /")
        .replace("\"\"\"", "\"")
        .replace('\\', "/")
}

/// A template that has been filled in.
pub struct Template {
    pub extension: String,
    pub text: Vec<u8>,
}

impl Template {
    fn built_in(name: &str, language: &Language) -> Option<Self> {
        Some(Self {
            extension: language.extensions.first()?.clone(),
            text: language.template(name)?,
        })
    }
}

/// The templates of one language.
pub struct Templates<'a> {
    language: &'a Language,
    workspace: &'a Workspace,
    user_files: Vec<PathBuf>,
}

impl<'a> Templates<'a> {
    /// With no language asked for: that of the site, else of the only solution template, else the
    /// setting, else Rust. `url` is the problem's.
    pub fn choose(
        workspace: &'a Workspace,
        asked: Option<&str>,
        url: Option<&str>,
    ) -> Result<Self> {
        let languages = &workspace.settings.languages;
        let site = languages.site_for(workspace.settings.site.as_deref(), url);
        let asked = asked.or_else(|| site?.language.as_deref());
        let mut user_files: Vec<PathBuf> = children(&workspace.templates()).collect();
        user_files.retain(|path| languages.of(path).is_some() && path.is_file());
        user_files.sort();
        let solutions = user_files.iter().filter(|path| is_for(path, "solution"));
        let offered: Vec<_> = solutions.filter_map(|path| languages.of(path)).collect();
        let name = match (asked, offered.as_slice()) {
            (Some(asked), _) => asked,
            (None, [only]) => &only.name,
            (None, _) => workspace.language.as_deref().unwrap_or("rust"),
        };
        let has_extension = |language: &&Language| language.extensions.iter().any(|it| it == name);
        let Some(language) = languages
            .named(name)
            .or(languages.all().find(has_extension))
        else {
            let hint = suggestion(name, languages.all().map(|language| language.name.as_str()));
            let names = languages.names();
            bail!("there is no language `{name}`; {hint}the languages are {names}");
        };
        Ok(Self {
            language,
            workspace,
            user_files,
        })
    }

    /// For `problem`: in the language asked for, or else in that of its solution.
    pub fn for_problem(
        workspace: &'a Workspace,
        problem: &Problem,
        asked: Option<&str>,
    ) -> Result<Self> {
        let solution = problem.solutions.first();
        let current = solution.and_then(|source| problem.language_of(source));
        let name = asked.or(current.map(|it| it.name.as_str()));
        Self::choose(workspace, name, problem.url.as_deref())
    }

    /// Whether `source` is in their language.
    pub fn are_for(&self, source: &Path) -> bool {
        self.language.owns(source)
    }

    fn user_file(&self, name: &str) -> Option<&PathBuf> {
        let mut files = self.user_files.iter();
        files.find(|path| is_for(path, name) && self.language.owns(path))
    }

    fn template(&self, name: &str, values: &TemplateValues) -> Result<Option<Template>> {
        let Some(path) = self.user_file(name) else {
            return Ok(Template::built_in(name, self.language));
        };
        Ok(Some(Template {
            extension: extension(path),
            text: values.fill(&read_limited(path, ByteSize::mib(16))?),
        }))
    }

    /// The file's name, and its text.
    pub fn solution(&self, values: &TemplateValues) -> Result<(String, Vec<u8>)> {
        let empty = Template {
            extension: self
                .language
                .extensions
                .first()
                .cloned()
                .unwrap_or_default(),
            text: Vec::new(),
        };
        let Template { extension, text } = self.template("solution", values)?.unwrap_or(empty);
        // In a language such as Java, a file is named after its class.
        if let Some(usual) = &self.language.stem {
            if let Some(class) = &values.class {
                let text =
                    replace_bytes(&text, &format!("class {usual}"), &format!("class {class}"));
                return Ok((format!("{class}.{extension}"), text));
            }
            let user_file = self.user_file("solution");
            if user_file.is_none_or(|path| stem(path) == *usual) {
                return Ok((format!("{usual}.{extension}"), text));
            }
        }
        Ok((format!("solution.{extension}"), text))
    }

    /// A language that has no template for `role` gets Rust's.
    pub fn helper(&self, role: Role, values: &TemplateValues) -> Result<Template> {
        if let Some(template) = self.template(role.name(), values)? {
            return Ok(template);
        }
        let rust = self.workspace.settings.languages.named("rust");
        rust.and_then(|rust| Template::built_in(role.name(), rust))
            .with_context(|| format!("there is no template for a {}", role.name()))
    }
}

fn is_for(template: &Path, name: &str) -> bool {
    let stem = stem(template).to_lowercase();
    stem == name || (name == "solution" && stem == "main")
}
