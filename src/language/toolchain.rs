//! Finds compilers, and knows when one has changed without starting it.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::background::Background;
use super::build_kind::BuildKind;
use super::definition::Language;
use super::recipe::Recipe;
use crate::cache::{Cache, digest};
use crate::files::{Stamp, file_name};
use crate::model::{Cancel, Event, Profile};
use crate::process::{self, Bounds, Execution, ExitReason, Request, Streams};

/// The error for a compiler or a runtime that is not there.
#[derive(Debug)]
pub struct MissingTool {
    pub(super) tool: String,
    pub(super) advice: String,
}

impl fmt::Display for MissingTool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "cannot find a working `{}`; {}",
            self.tool, self.advice
        )
    }
}

impl std::error::Error for MissingTool {}

impl MissingTool {
    /// With the language's advice on getting it.
    pub(super) fn new(tool: &str, language: &Language) -> Self {
        let advice = match language.install.as_str() {
            "" => format!(
                "install it, or correct [languages.{}] in judge.toml",
                language.name
            ),
            install => format!("{install}, and put it on PATH"),
        };
        Self {
            tool: tool.to_owned(),
            advice,
        }
    }
}

/// A compiler that was found.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// Changes whenever the tool does.
    pub identity: String,
}

/// What running a compiler needs.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    /// The workspace's folder, in which tools run.
    pub root: &'a Path,
    pub cache: &'a Cache,
    pub background: &'a Background,
    pub time_limit: Duration,
    pub kind: BuildKind,
    pub cancel: &'a Cancel,
    /// Told of a slow step that the user would not expect.
    pub announce: &'a (dyn Fn(String) + Sync),
    /// Takes warnings.
    pub emit: &'a (dyn Fn(Event) + Sync),
}

impl BuildContext<'_> {
    /// Finds a program on `PATH`.
    pub(super) fn locate(&self, name: &str, language: &Language) -> Result<PathBuf> {
        let found = which::which_in(name, std::env::var_os("PATH"), self.root);
        found.map_err(|_| MissingTool::new(name, language).into())
    }

    /// Finds a compiler, and what tells it from any other.
    pub(super) fn identify(&self, name: &str, language: &Language) -> Result<Tool> {
        let path = language
            .family()
            .real_tool(self.locate(name, language)?, language, *self)?;
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        // A script, ccache or one of Apple's shims may start any compiler at all.
        let is_launcher = process::HAS_SHIMS
            || !is_native(&real)
            || !file_name(&real).contains(&file_name(Path::new(name)));
        // A language names its own way to ask if that is too slow for every build.
        let version = (is_launcher && language.version.is_none())
            .then(|| self.ask(&path, &["--version"]))
            .transpose()?
            .map(|answer| answer.stderr.text());
        Ok(Tool {
            identity: digest(&(real.as_os_str(), Stamp::of(&real), version)),
            path,
        })
    }

    /// Runs a tool, and captures all that it prints.
    pub(super) fn ask(&self, tool: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Execution> {
        let command = [tool.as_os_str()]
            .into_iter()
            .chain(arguments.iter().map(OsStr::new));
        let mut request = Request::new(command, self.root, Bounds::for_tool(self.time_limit));
        // A question must not start a download.
        request.set("RUSTUP_AUTO_INSTALL", "0");
        let answer = process::run(request, Streams::default(), self.cancel)?;
        ensure!(
            answer.exit != ExitReason::OverWall,
            "`{} {}` hung; check that the tool works, or raise `build_time_limit`",
            tool.display(),
            Vec::from_iter(arguments.iter().map(OsStr::new))
                .join(" ".as_ref())
                .display()
        );
        Ok(answer)
    }

    /// The last line of a successful answer, asked once for each version of the tool. A failure is
    /// remembered only if the tool says that it is about the first argument.
    pub fn fact(&self, tool: &Tool, arguments: &[&str]) -> Result<Option<String>> {
        let ask = || {
            let answer = self.ask(&tool.path, arguments).map_err(Some)?;
            let said = answer.stderr.text();
            match answer.succeeded() {
                true => Ok(Some(
                    said.trim().lines().last().unwrap_or_default().to_owned(),
                )),
                false if said.contains(arguments[0]) => Ok(None),
                false => Err(None),
            }
        };
        self.cache
            .remember(&(&tool.identity, arguments), Vec::new, ask)
            .or_else(|error| error.map_or(Ok(None), Err))
    }

    /// The version of a language's first tool, and the standard that it is asked for.
    pub fn describe(&self, language: &Language) -> Result<String> {
        let recipe = Recipe::new(language, Profile::Judge, self.root, *self)?;
        let tool = recipe
            .compiler
            .clone()
            .map(|compiler| compiler.path)
            .or(recipe.runner.clone())
            .unwrap_or_default();
        let question = language
            .version
            .as_ref()
            .map_or(vec!["--version"], |words| {
                words.0.iter().map(String::as_str).collect()
            });
        let answer = self.ask(&tool, &question).ok().filter(Execution::succeeded);
        let said = answer
            .map(|answer| answer.stderr.text())
            .unwrap_or_default();
        let version = said
            .lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()));
        let mut description = version.map_or_else(|| tool.display().to_string(), str::to_owned);
        description.extend(
            recipe
                .standard_word()
                .map(|standard| format!(", {standard}")),
        );
        Ok(description)
    }
}

/// Whether the file is a program in machine code, and not a script.
pub fn is_native(path: &Path) -> bool {
    let mut start = [0; 2];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok()
        && &start != b"#!"
}
