//! A solution that is a closure, and a workspace for it, for the unit tests of the engine.

use std::fs;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use tempfile::TempDir;

use super::executor::{Decision, Executed, Executor, Job};
use super::prepared::Solution;
use crate::config::Workspace;
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::language::Background;
use crate::model::{Cancel, Data, Event, Source, Verdict, lock};
use crate::problem::{Case, Problem};
use crate::process::Priority;

/// What a scripted solution does with an input.
pub enum Act {
    Print(String),
    /// Prints the first to stdout, and the second to stderr.
    PrintBoth(String, String),
    Fail(Verdict),
}

struct Scripted<F>(F);

impl<F: Fn(&str) -> Act + Send + Sync> Executor for Scripted<F> {
    fn execute(&self, job: &Job) -> Result<Executed> {
        let mut executed = Executed::default();
        let output = match self.0(&fs::read_to_string(&job.input)?) {
            Act::Print(output) => output,
            Act::PrintBoth(output, stderr) => {
                executed.stderr.push(stderr.as_bytes());
                output
            }
            Act::Fail(verdict) => {
                let mut decision = Decision::new(verdict, "as scripted".to_owned());
                decision.is_exhaustion = verdict == Verdict::TimeLimit;
                executed.decision = Some(decision);
                String::new()
            }
        };
        fs::write(&job.output, output)?;
        Ok(executed)
    }

    fn is_present(&self) -> bool {
        true
    }
}

/// An empty workspace, in which events are collected.
pub struct Fixture {
    pub workspace: Workspace,
    pub cancel: Cancel,
    background: Background,
    _folder: TempDir,
}

impl Fixture {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let cancel = Cancel::default();
        Self {
            workspace: Workspace::with_defaults(folder.path()),
            background: Background::new(Priority::Idle, &cancel),
            cancel,
            _folder: folder,
        }
    }

    /// A problem whose cases are named 1, 2 and so on. Each is an input and an answer.
    pub fn problem(&self, cases: &[(&str, Option<&str>)]) -> Problem {
        let data = |text: &str| Data::Bytes(text.into());
        let cases = (1..).zip(cases).map(|(number, (input, answer)): (u32, _)| {
            Case::new(number.to_string(), data(input), answer.map(data))
        });
        Problem {
            id: "p".to_owned(),
            folder: self.workspace.root.clone(),
            settings: self.workspace.settings.clone(),
            cases: cases.collect(),
            ..Problem::default()
        }
    }

    pub fn plan(&self, problem: Problem) -> Plan {
        let source = Source::file(self.workspace.root.join("solution.cpp"));
        Plan::new(&Arc::new(problem), source)
    }

    pub fn solution(
        &self,
        plan: &Plan,
        script: impl Fn(&str) -> Act + Send + Sync + 'static,
    ) -> Solution {
        Solution {
            plan: plan.clone(),
            executor: Box::new(Scripted(script)),
            program: None,
            checker: None,
            helpers: Vec::new(),
            cache: self.workspace.cache.clone(),
        }
    }

    /// What `work` returns, and the events that it emits.
    pub fn run<T>(&self, jobs: usize, work: impl FnOnce(Context) -> T) -> (T, Vec<Event>) {
        let events = Mutex::new(Vec::new());
        let result = work(Context {
            jobs,
            emit: &|event| lock(&events).push(event),
            ..Context::new(&self.workspace, &self.background, &self.cancel)
        });
        (result, events.into_inner().unwrap())
    }
}
