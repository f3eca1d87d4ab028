//! What every step of a run is given.

use std::fmt;
use std::num::NonZero;

use crate::build::Build;
use crate::cache::Cache;
use crate::config::{Settings, Workspace};
use crate::files::Fingerprint;
use crate::language::{Background, BuildContext, BuildKind};
use crate::model::{Cancel, Event, Profile, Source};
use crate::problem::Problem;
use crate::text::command_line;

/// Takes the events of a run.
pub type Sink<'a> = &'a (dyn Fn(Event) + Sync);

/// One for each core.
pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// What every step of a run needs.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub background: &'a Background,
    /// How many cases may run at once.
    pub jobs: usize,
    pub cancel: &'a Cancel,
    pub emit: Sink<'a>,
    /// Told what is being waited for.
    pub announce: &'a (dyn Fn(String) + Sync),
    /// Told of the user's files that each build read.
    pub on_build: &'a (dyn Fn(&Fingerprint) + Sync),
    pub build_kind: BuildKind,
}

impl<'a> Context<'a> {
    /// The workspace's `.judge`.
    pub fn cache(&self) -> &'a Cache {
        &self.workspace.cache
    }

    /// What a compiler needs, under `settings`.
    pub fn tools(&self, settings: &Settings) -> BuildContext<'a> {
        BuildContext {
            root: &self.workspace.root,
            cache: self.cache(),
            background: self.background,
            time_limit: settings.build_time_limit,
            kind: self.build_kind,
            cancel: self.cancel,
            announce: self.announce,
            emit: self.emit,
        }
    }

    /// Builds one of a problem's programs, unless the cache has it.
    pub fn build(&self, problem: &Problem, source: &Source, profile: Profile) -> Build {
        if problem.is_stray {
            return Build {
                outcome: Err(Stray(problem.id.clone()).into()),
                inputs: Fingerprint::default(),
            };
        }
        let Some(language) = problem.language_of(source) else {
            let path = crate::text::shown(&source.path);
            return Build {
                outcome: Err(anyhow::anyhow!(
                    "{path} is in no known language; add it to judge.toml"
                )),
                inputs: Fingerprint::default(),
            };
        };
        let build = crate::build::build(source, language, profile, self.tools(&problem.settings));
        (self.on_build)(&build.inputs);
        build
    }

    /// The same context, for builds of another kind.
    pub fn with_build_kind(self, build_kind: BuildKind) -> Self {
        Self { build_kind, ..self }
    }

    /// The same, for a build that is not worth leaving a command with background work to wait for.
    pub fn for_one_build(self) -> Self {
        Self {
            background: self.background.unless_awaited(),
            ..self
        }
    }

    /// Says what is being waited for.
    pub fn announce(&self, activity: String) {
        (self.announce)(activity);
    }

    /// Emits a warning.
    pub fn warn(&self, message: String) {
        (self.emit)(Event::Warning(message));
    }
}

/// The error for a program in a folder that may be no problem at all. Holds its id.
#[derive(Debug)]
pub struct Stray(String);

impl fmt::Display for Stray {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let command = command_line(&["judge", "test", &self.0]);
        write!(
            formatter,
            "{} was not run, since no case has an answer and nothing else says that it \
             is a problem; add an answer, or name it: `{command}`",
            self.0
        )
    }
}

impl std::error::Error for Stray {}
