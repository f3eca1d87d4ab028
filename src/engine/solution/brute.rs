//! Answers from the slow solution that is known to be right.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::checkers::Checkers;
use super::executor::{Executed, Executor, Job};
use super::forked::{ForkServers, Forked};
use super::helper::Helper;
use super::runner::{FileUse, Runner};
use crate::cache::Slot;
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::language::BuildKind;
use crate::model::{Cancel, Data, Source, lock};
use crate::problem::{Case, Role, is_untouched};
use crate::process::{ExitReason, Request};
use crate::text::shown;

/// The name of the answer's file in a slot.
const ANSWER: &str = "solved";
const BRIEF_TIME: Duration = Duration::from_secs(1);

/// A problem's `brute`, built.
pub struct Brute {
    helper: Helper,
    runner: Runner,
    /// Set if it may be run by forking.
    servers: Option<ForkServers>,
    /// For each place where a fork has failed, the error of an ordinary run that failed too.
    refusals: Mutex<HashMap<Vec<u8>, String>>,
    /// Set if the problem has several passes.
    in_passes: Option<Box<dyn Executor>>,
}

/// What `brute` printed, and how long it took.
pub struct Answer {
    pub path: PathBuf,
    pub cpu: Duration,
}

/// Why `brute` gave no answer.
pub struct NoAnswer {
    /// It ran out of time or memory.
    pub was_too_large: bool,
    pub error: anyhow::Error,
}

impl Brute {
    /// Builds `source`. It will read and write as the plan's solution does.
    pub fn build(context: Context, plan: &Plan, source: &Source) -> Result<Self> {
        let problem = &plan.problem;
        if is_untouched(context.workspace, problem, source) {
            bail!(
                "the brute {} is still the template; write a slow but correct solution \
                 there, or delete it",
                shown(&source.path)
            );
        }
        let source = problem.with_package_files(source.clone());
        let helper = Helper::build_from(
            context,
            problem,
            Role::Brute,
            &source,
            Some(&plan.solution_folder),
        )?;
        let uses_files = problem.settings.input_file.is_some()
            || problem.settings.output_file.is_some()
            || plan.named_files.is_some();
        let runner = Runner::new(plan, helper.program.clone(), context.cache());
        let mut servers = None;
        let mut in_passes = None;
        if problem.passes.is_some() {
            let checkers = Checkers::build(context, problem, Some(&plan.solution_folder))?;
            in_passes = Some(checkers.assemble(runner.clone()).0);
        } else if context.build_kind == BuildKind::QuickStart && !uses_files {
            servers = ForkServers::new(&helper, context.cache(), context.cancel);
        }
        Ok(Self {
            runner,
            helper,
            servers,
            refusals: Mutex::default(),
            in_passes,
        })
    }

    /// From now on, each run is an ordinary one.
    pub fn stop_forking(&mut self) {
        self.servers = None;
    }

    /// Such as "the brute a/brute.py".
    pub fn title(&self) -> &str {
        &self.helper.title
    }

    /// Runs it on `input`. `occasion` says which input that is, for an error message.
    pub fn solve(
        &self,
        input: &Path,
        occasion: &str,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<Answer, NoAnswer>> {
        let solve = || self.solve_within(self.helper.time_limit, input, occasion, slot, cancel);
        match self.fork(input) {
            Some(Forked::Output(output, cpu)) => {
                let path = slot.write(ANSWER, &output)?;
                Ok(Ok(Answer { path, cpu }))
            }
            Some(Forked::Failed(place)) => self.confirm_refusal(place, solve),
            None => solve(),
        }
    }

    fn fork(&self, input: &Path) -> Option<Forked> {
        self.servers
            .as_ref()?
            .run(&self.helper, &fs::read(input).ok()?)
    }

    /// Forking may be the cause of a failure, so the first one at each place gets an ordinary run.
    fn confirm_refusal(
        &self,
        place: Vec<u8>,
        solve: impl FnOnce() -> Result<Result<Answer, NoAnswer>>,
    ) -> Result<Result<Answer, NoAnswer>> {
        if let Some(error) = lock(&self.refusals).get(&place) {
            return Ok(Err(NoAnswer {
                was_too_large: false,
                error: anyhow!("{error}"),
            }));
        }
        let answer = solve()?;
        if let Err(refusal) = &answer
            && !refusal.was_too_large
        {
            lock(&self.refusals).insert(place, format!("{:#}", refusal.error));
        }
        Ok(answer)
    }

    /// As `solve`, for an input that may be far too large for it. It gets only a short time.
    pub fn try_briefly(
        &self,
        input: &Path,
        occasion: &str,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<Answer, NoAnswer>> {
        let time = BRIEF_TIME.min(self.helper.time_limit);
        self.solve_within(time, input, occasion, slot, cancel)
    }

    fn solve_within(
        &self,
        time: Duration,
        input: &Path,
        occasion: &str,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<Answer, NoAnswer>> {
        if let Some(executor) = &self.in_passes {
            let mut case = Case::new(String::new(), Data::File(input.to_owned()), None);
            case.time_limit = Some(time);
            return self.answer_of(
                executor.execute(&Job::new(&case, slot, cancel)?)?,
                occasion,
                slot,
            );
        }
        let request = self.request(time, input, slot)?;
        let folder = PathBuf::from(&request.folder);
        let (run, file_use) = self.runner.execute(request, input, slot, cancel)?;
        let run = self.helper.finish(run, &folder)?;
        if !run.succeeded() {
            return Ok(Err(NoAnswer {
                was_too_large: matches!(
                    run.exit,
                    ExitReason::OverCpu | ExitReason::OverWall | ExitReason::OverMemory
                ),
                error: self.helper.failure(&run, occasion),
            }));
        }
        if file_use == FileUse::NoOutput {
            return Ok(Err(NoAnswer {
                was_too_large: false,
                error: anyhow!("{}, {occasion}, wrote no output file", self.helper.title),
            }));
        }
        Ok(Ok(keep_answer(slot, run.usage.cpu)?))
    }

    /// The output of its last pass, unless a pass has failed.
    fn answer_of(
        &self,
        executed: Executed,
        occasion: &str,
        slot: &Slot,
    ) -> Result<Result<Answer, NoAnswer>> {
        if let Some(decision) = executed.decision
            && decision.verdict.is_failure()
        {
            let message = decision.message.unwrap_or_default();
            return Ok(Err(NoAnswer {
                was_too_large: decision.is_exhaustion,
                error: anyhow!(
                    "{}, {occasion}, gets {}: {message}",
                    self.title(),
                    decision.verdict
                ),
            }));
        }
        Ok(Ok(keep_answer(slot, executed.usage.cpu)?))
    }

    /// It runs as a solution does, but under a helper's limits.
    fn request(&self, time: Duration, input: &Path, slot: &Slot) -> Result<Request> {
        let mut limits = self.runner.plan.problem.settings.limits;
        limits.time = time;
        limits.memory = limits.memory.max(Helper::MEMORY);
        let case = Case::new(String::new(), Data::File(input.to_owned()), None);
        let mut request = self.runner.request(&case, Some(input), limits, slot)?;
        request.bounds.wall = limits.wall().min(self.helper.time_limit);
        request.trace = false;
        Ok(request)
    }
}

/// Moves the output aside, since the solution runs in the same slot.
fn keep_answer(slot: &Slot, cpu: Duration) -> Result<Answer> {
    let path = slot.rename(&slot.path(Slot::OUTPUT), ANSWER)?;
    Ok(Answer { path, cpu })
}
