//! A language's commands, with the tools found and the flags chosen.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::definition::Language;
use super::family::Family;
use super::toolchain::{BuildContext, Tool};
use crate::files::expand_home;
use crate::model::Profile;
use crate::process::Request;

/// Variables that change what a compiler finds or accepts.
const COMPILER_VARIABLES: [&str; 8] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "RUSTC_BOOTSTRAP",
    "JDK_JAVAC_OPTIONS",
];

/// All that may stand in braces in a command.
pub const PLACEHOLDERS: [&str; 13] = [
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
    "stack_bytes",
    "macro",
];

/// One way to build and run the sources of a language.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub language: Language,
    /// `Judge` if the language has nothing else to offer.
    pub profile: Profile,
    pub compiler: Option<Tool>,
    /// `None` if the language has none, or the user's flags choose it.
    pub standard: Option<String>,
    /// The default standard refused the source.
    pub is_fallback: bool,
    /// The user's flags, with `{dir}` filled in.
    pub flags: Vec<String>,
    pub(super) runner: Option<PathBuf>,
}

/// A flag with a path attached.
pub fn joined(flag: &str, path: &Path) -> OsString {
    let mut word = OsString::from(flag);
    word.push(path);
    word
}

/// A placeholder's name, and the words that replace it.
pub type Value = (&'static str, Vec<OsString>);

/// The words for the placeholder `name`.
pub fn value<T: Into<OsString>>(name: &'static str, words: impl IntoIterator<Item = T>) -> Value {
    (name, words.into_iter().map(Into::into).collect())
}

/// A placeholder that is a whole word may become any number of words.
fn fill(template: &[String], values: &[Value]) -> Vec<OsString> {
    let named = |text: &str| {
        let (name, _) = text.strip_prefix('{')?.split_once('}')?;
        values.iter().find(|value| value.0 == name)
    };
    let mut words = Vec::new();
    for word in template {
        if let Some((_, whole)) = named(word).filter(|value| value.0.len() + 2 == word.len()) {
            words.extend(whole.iter().cloned());
            continue;
        }
        let (mut filled, mut rest) = (OsString::new(), word.as_str());
        while let Some(first) = rest.chars().next() {
            let (text, length) = match named(rest) {
                Some((name, parts)) => (parts.join(" ".as_ref()), name.len() + 2),
                None => (first.to_string().into(), first.len_utf8()),
            };
            filled.push(text);
            rest = &rest[length..];
        }
        words.push(filled);
    }
    words
}

impl Recipe {
    /// Finds the tools. `folder` is the source's.
    pub fn new(
        language: &Language,
        profile: Profile,
        folder: &Path,
        tools: BuildContext,
    ) -> Result<Self> {
        let mut language = language.clone();
        let words = [&mut language.build, &mut language.run, &mut language.flags]
            .into_iter()
            .chain(language.profiles.values_mut().map(|flags| &mut flags.0));
        words
            .flatten()
            .chain([&mut language.compiler])
            .for_each(|word| *word = expand_home(word));
        let language = &language;
        let tool_of = |command: &[String]| match command.first().map(String::as_str) {
            Some("{compiler}") => Some(language.compiler.clone()),
            first => first.filter(|word| !word.contains('{')).map(str::to_owned),
        };
        let compiler = tool_of(&language.build)
            .map(|name| tools.identify(&name, language))
            .transpose()?;
        let runner = match (tool_of(&language.run), &compiler) {
            (name, Some(compiler)) if name == tool_of(&language.build) => {
                Some(compiler.path.clone())
            }
            (name, _) => name.map(|name| tools.locate(&name, language)).transpose()?,
        };
        let folder = folder.to_string_lossy();
        let mut recipe = Self {
            profile: if language.has_profile(profile) {
                profile
            } else {
                Profile::Judge
            },
            standard: None,
            is_fallback: false,
            flags: language
                .flags
                .iter()
                .map(|flag| flag.replace("{dir}", &folder))
                .collect(),
            language: language.clone(),
            compiler,
            runner,
        };
        recipe.standard = recipe.first_standard(tools)?;
        language.family().adjust(&mut recipe, tools.root);
        Ok(recipe)
    }

    /// Whether all that its builds read can be known, so that they may be reused.
    pub fn knows_inputs(&self) -> bool {
        !self.compiles()
            || self.language.inputs.is_some()
            || self
                .language
                .build
                .iter()
                .any(|word| word.contains("{depfile}"))
    }

    /// The command that lists what a build has read. It is empty if there is none.
    pub fn inputs_command(&self, values: &[Value]) -> Vec<OsString> {
        let template = self
            .language
            .inputs
            .as_ref()
            .map_or(&[][..], |words| &words.0);
        let tool = self
            .compiler
            .as_ref()
            .filter(|_| template.first().is_some_and(|first| first == "{compiler}"));
        self.command(
            template,
            tool.map(|tool| tool.path.as_path()),
            false,
            &[],
            values,
        )
    }

    /// The code for what its language's data cannot say.
    pub fn family(&self) -> &'static dyn Family {
        self.language.family()
    }

    /// Whether there is a build command.
    pub fn compiles(&self) -> bool {
        !self.language.build.is_empty()
    }

    /// The flags of its profile.
    pub(super) fn profile_flags(&self) -> Vec<String> {
        let language = &self.language;
        // A user who makes warnings errors has chosen which they want.
        let is_strict = self.flags.iter().any(|flag| {
            flag.starts_with("-Werror") || flag.ends_with("Dwarnings") || flag == "warnings"
        });
        let warnings = language.warnings.0.iter().filter(|_| !is_strict);
        let site = language
            .site_flags
            .iter()
            .filter(|_| self.profile != Profile::Debug);
        language
            .profiles
            .get(&self.profile)
            .into_iter()
            .flat_map(|flags| &flags.0)
            .chain(warnings)
            .chain(site)
            .cloned()
            .collect()
    }

    /// The name that tells a source where it runs.
    pub(super) fn macro_name(&self) -> &'static str {
        if self.profile == Profile::Debug {
            "LOCAL"
        } else {
            "ONLINE_JUDGE"
        }
    }

    /// Keeps the user's locale, and the variables that the language removes, from a build or a run.
    pub fn clear_surroundings(&self, request: &mut Request) {
        request.set("LC_ALL", "C.UTF-8");
        request.set("LANGUAGE", "");
        self.language
            .environment
            .iter()
            .filter(|(_, value)| value.is_empty())
            .for_each(|(name, _)| request.set(name, ""));
    }

    /// Gives a run the language's variables.
    pub fn set_environment(&self, request: &mut Request, values: &[Value]) {
        self.clear_surroundings(request);
        request.set(
            "LOCAL",
            if self.profile == Profile::Debug {
                "1"
            } else {
                ""
            },
        );
        for (name, value) in &self.language.environment {
            request.set(
                name,
                fill(std::slice::from_ref(value), values).join(" ".as_ref()),
            );
        }
    }

    /// All that decides what the compiler does, other than files.
    pub fn identity(&self) -> impl serde::Serialize {
        (
            self.compiler.as_ref().map(|compiler| &compiler.identity),
            (
                &self.language.build,
                (self.standard_word(), self.is_fallback),
                self.profile_flags(),
                self.macro_name(),
                &self.flags,
            ),
            COMPILER_VARIABLES.map(std::env::var_os),
        )
    }

    /// The command that builds, with `extra_flags` after the user's.
    pub fn build_command(&self, extra_flags: &[OsString], values: &[Value]) -> Vec<OsString> {
        let tool = self
            .compiler
            .as_ref()
            .map(|compiler| compiler.path.as_path());
        let takes_flags = !self.language.run.iter().any(|word| word == "{flags}");
        self.command(&self.language.build, tool, takes_flags, extra_flags, values)
    }

    /// The command that runs.
    pub fn run_command(&self, values: &[Value]) -> Vec<OsString> {
        self.command(
            &self.language.run,
            self.runner.as_deref(),
            self.language.build.is_empty(),
            &[],
            values,
        )
    }

    /// If the command `takes_flags` but has no place for them, they follow the tool's name.
    fn command(
        &self,
        template: &[String],
        tool: Option<&Path>,
        takes_flags: bool,
        extra_flags: &[OsString],
        values: &[Value],
    ) -> Vec<OsString> {
        let mut template = template.to_vec();
        if takes_flags
            && !template.is_empty()
            && !template.iter().any(|word| word.contains("{flags}"))
        {
            template.insert(1, "{flags}".to_owned());
        }
        let has_place = [&self.language.build, &self.language.run]
            .into_iter()
            .flatten()
            .any(|word| word.contains("{profile}"));
        let profile = self.profile_flags();
        let flags = profile.iter().filter(|_| !has_place).chain(&self.flags);
        let own = [
            value("compiler", [&self.language.compiler]),
            value("standard", self.standard_word()),
            value("profile", &profile),
            value("macro", [self.macro_name()]),
            value(
                "flags",
                flags.map(OsString::from).chain(extra_flags.iter().cloned()),
            ),
        ];
        let mut command = fill(&template, &[&own, values].concat());
        if let (Some(first), Some(tool)) = (command.first_mut(), tool) {
            *first = tool.into();
        }
        command
    }

    /// The values of a flag such as `-I`, whether they are attached to it or follow it.
    pub fn flag_values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().enumerate().filter_map(move |(at, flag)| {
            match flag.strip_prefix(name)? {
                "" => self.flags.get(at + 1).map(String::as_str),
                attached => Some(attached),
            }
        })
    }
}
