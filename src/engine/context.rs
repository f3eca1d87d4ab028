//! What every step of a run is given.

use std::fmt;

use anyhow::anyhow;

use crate::build::{Build, build_in_any_version};
use crate::cache::Cache;
use crate::config::{Settings, Workspace};
use crate::files::Fingerprint;
use crate::language::{Background, BuildContext, BuildKind, Language};
use crate::model::{Cancel, Data, Event, Profile, Source};
use crate::problem::{Case, Problem};
use crate::process::{Priority, cores};
use crate::text::shown;

/// Takes the events of a run.
type Sink<'a> = &'a (dyn Fn(Event) + Sync);

/// What every step of a run needs.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub background: &'a Background,
    /// How many cases may run at once.
    pub jobs: usize,
    pub cancel: &'a Cancel,
    pub emit: Sink<'a>,
    /// Is told what the user is waiting for.
    pub announce: &'a (dyn Fn(String) + Sync),
    /// Is told which of the user's files each build has read.
    pub on_build: &'a (dyn Fn(&Fingerprint) + Sync),
    pub build_kind: BuildKind,
    /// Of its compilers and programs.
    pub priority: Priority,
}

impl<'a> Context<'a> {
    /// A context that uses every core, makes exact builds and reports nothing.
    pub fn new(workspace: &'a Workspace, background: &'a Background, cancel: &'a Cancel) -> Self {
        Self {
            workspace,
            background,
            jobs: cores(),
            cancel,
            emit: &drop,
            announce: &drop,
            on_build: &|_| (),
            build_kind: BuildKind::Exact,
            priority: Priority::Normal,
        }
    }

    /// The same context, with no events. `watch` still learns which files its builds read.
    pub fn without_events(self) -> Self {
        Self {
            emit: &drop,
            ..self
        }
    }

    /// The same context, for runs that decide nothing. Their events and builds are not reported.
    pub fn silent(self) -> Self {
        Self {
            on_build: &|_| (),
            ..self.without_events()
        }
    }

    /// The same context, for builds of another kind.
    pub fn with_build_kind(self, build_kind: BuildKind) -> Self {
        Self { build_kind, ..self }
    }

    /// The same context, for a build that is made only once. It starts no background work that
    /// the command would have to wait for.
    pub fn for_one_build(self) -> Self {
        Self {
            background: self.background.unless_awaited(),
            ..self
        }
    }

    /// The workspace's `.judge`.
    pub fn cache(&self) -> &'a Cache {
        &self.workspace.cache
    }

    /// The problem's case called `name`, or else the input that is kept under that name.
    pub fn case(&self, problem: &Problem, name: &str) -> anyhow::Result<Case> {
        match problem.case(name) {
            Ok(case) => Ok(case.clone()),
            Err(error) => self.kept_case(problem, name).ok_or(error),
        }
    }

    fn kept_case(&self, problem: &Problem, name: &str) -> Option<Case> {
        let file = |extension| self.cache().kept_file(&problem.id, name, extension);
        let input = Data::File(file("in")?);
        Some(Case::new(
            name.to_owned(),
            input,
            file("ans").map(Data::File),
        ))
    }

    /// What a compiler needs, under `settings`.
    pub fn build_context(&self, settings: &Settings) -> BuildContext<'a> {
        BuildContext {
            root: &self.workspace.root,
            cache: self.cache(),
            background: self.background,
            time_limit: settings.build_time_limit,
            kind: self.build_kind,
            priority: self.priority,
            cancel: self.cancel,
            announce: self.announce,
            emit: self.emit,
        }
    }

    /// Builds one of a problem's programs, unless the cache has it.
    pub fn build(
        &self,
        problem: &Problem,
        source: &Source,
        language: Option<&Language>,
        profile: Profile,
    ) -> Build {
        let failed = |error| Build {
            outcome: Err(error),
            inputs: Fingerprint::default(),
        };
        if problem.is_stray {
            return failed(NothingToJudge::stray(problem).into());
        }
        let Some(language) = language else {
            let path = shown(&source.path);
            return failed(anyhow!(
                "{path} is in no known language; add it to judge.toml"
            ));
        };
        let build_context = self.build_context(&problem.settings);
        let languages = &problem.settings.languages;
        let build = build_in_any_version(source, language, languages, profile, build_context);
        (self.on_build)(&build.inputs);
        build
    }

    /// Says what the user is waiting for.
    pub fn announce(&self, activity: String) {
        (self.announce)(activity);
    }

    /// Emits an event.
    pub fn emit(&self, event: Event) {
        (self.emit)(event);
    }

    /// Emits a note.
    pub fn note(&self, message: String) {
        self.emit(Event::Note(message));
    }

    /// Emits a warning.
    pub fn warn(&self, message: String) {
        self.emit(Event::Warning(message));
    }
}

/// Why nothing was run, although nothing is broken. `test` reports this error as the verdict `NA`.
#[derive(Debug)]
pub struct NothingToJudge(pub String);

impl NothingToJudge {
    /// For a program in a folder that may not be a problem at all.
    fn stray(problem: &Problem) -> Self {
        let id = &problem.id;
        let command = problem.target.command("test");
        Self(format!(
            "{id} was not run, since no case has an answer and nothing else says that it \
             is a problem; add an answer, or name it: `{command}`"
        ))
    }
}

impl fmt::Display for NothingToJudge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for NothingToJudge {}
