use std::num::NonZero;
use std::sync::Mutex;

use anyhow::{Result, bail};

use crate::build::{Builder, Built, Job, Program};
use crate::config::{Settings, Workspace};
use crate::files::Fingerprint;
use crate::model::{Event, Profile};
use crate::problem::{Problem, Source};
use crate::process::{Cancel, Priority};

pub type Sink<'a> = &'a (dyn Fn(Event) + Sync);

pub fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// What every step of a run needs.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub builder: &'a Builder,
    /// How many cases may run at once.
    pub jobs: usize,
    pub cancel: &'a Cancel,
    pub emit: Sink<'a>,
    /// Collects the user's files that the builds read.
    pub inputs: &'a Mutex<Fingerprint>,
    pub build_priority: Priority,
}

impl Context<'_> {
    pub fn with_job<T>(
        &self,
        source: &Source,
        settings: &Settings,
        profile: Profile,
        work: impl FnOnce(Job) -> T,
    ) -> T {
        work(Job {
            source,
            settings,
            profile,
            priority: self.build_priority,
            cancel: self.cancel,
            inputs: self.inputs,
            announce: &|step| self.announce(step),
        })
    }

    pub fn build(&self, problem: &Problem, source: &Source, profile: Profile) -> Result<Built> {
        self.with_job(source, &problem.settings, profile, |job| {
            self.builder.build(job)
        })
    }

    /// For a program that the run depends on, so that not compiling is an error.
    pub fn build_tool(&self, problem: &Problem, source: &Source, what: &str) -> Result<Program> {
        match self.build(problem, source, Profile::Judge)? {
            Built::Ready(program) => Ok(*program),
            Built::Refused(said) => bail!("{what} does not compile; correct it\n{said}"),
        }
    }

    pub fn announce(&self, activity: String) {
        (self.emit)(Event::Activity(activity));
    }

    pub fn warn(&self, message: String) {
        (self.emit)(Event::Warning(message));
    }
}
