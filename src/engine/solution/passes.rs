//! Runs a solution several times on one case. A helper makes each next input from an output.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::batch::Batch;
use super::checker::{
    CARRIED_FOLDER, CheckerCall, HELPER_FOLDER, NEXT_PASS_FILE, run_checker, without_answer,
};
use super::executor::{Decision, Executed, Executor, Job, Pass};
use super::helper::Helper;
use super::interactive::Interactive;
use super::runner::WORK_FOLDER;
use crate::engine::plan::{Plan, Purpose};
use crate::language::SAMPLES_FILE;
use crate::model::{Capture, Usage, Verdict};
use crate::problem::{PassRule, Passes, Role};
use crate::process::Streams;

/// The files of a slot with the input of the pass that runs, and with that of the next one.
const PASS_INPUT: &str = "pass.in";
const NEXT_INPUT: &str = "next.in";

/// The file of a slot with the sampler's samples of a pass that another has followed.
pub fn samples_of_pass(number: u32) -> String {
    format!("samples-{number}")
}

/// Runs a solution of a problem with several passes.
pub struct SeveralPasses {
    pub passes: Passes,
    pub batch: Batch,
    pub interactive: Option<Interactive>,
    /// It reads the output of a pass: `nextpass`, or a package's checker.
    pub reader: Option<Helper>,
}

/// What follows a pass: the end, or the next input. At an end with no decision, the output is still
/// to be checked.
type Step = ControlFlow<Option<Decision>, PathBuf>;

impl Executor for SeveralPasses {
    fn execute(&self, case: &Job) -> Result<Executed> {
        case.slot.empty_folder(CARRIED_FOLDER)?;
        let mut job = case.clone();
        let mut usage = Usage::default();
        let mut stderr = Capture::default();
        let mut number = 0;
        loop {
            number += 1;
            job.has_next_pass = self.passes.rule != PassRule::Kattis && number < self.passes.count;
            let mut executed = self.run(&job, number)?;
            usage = largest(usage, executed.usage);
            add_stderr(&mut stderr, number, &executed.stderr);
            match self.step(&job, number, executed.decision.take())? {
                Step::Continue(input) => job.input = self.prepare_next(&job, number, input)?,
                Step::Break(decision) => {
                    let input = job.input;
                    return Ok(Executed {
                        usage,
                        stderr,
                        decision,
                        pass: Some(Pass { number, input }),
                        ..executed
                    });
                }
            }
        }
    }

    fn is_present(&self) -> bool {
        self.batch.is_present()
    }
}

impl SeveralPasses {
    fn plan(&self) -> &Plan {
        &self.batch.0.plan
    }

    /// `None` if that pass reads its input from a file.
    fn interaction_of(&self, number: u32) -> Option<&Interactive> {
        match self.passes.rule {
            PassRule::Polygon { is_interactive } if !is_interactive[number as usize - 1] => None,
            _ => self.interactive.as_ref(),
        }
    }

    fn run(&self, job: &Job, number: u32) -> Result<Executed> {
        match self.interaction_of(number) {
            Some(interactive) => interactive.execute(job),
            None => self.batch.execute(job),
        }
    }

    /// `decision` is that of the run itself: a fault, or the interactor's verdict.
    fn step(&self, job: &Job, number: u32, decision: Option<Decision>) -> Result<Step> {
        if self.passes.rule == PassRule::Kattis {
            return self.step_as_kattis(job, number, decision);
        }
        if !job.has_next_pass
            || decision
                .as_ref()
                .is_some_and(|it| it.verdict != Verdict::Accepted)
        {
            return Ok(Step::Break(decision));
        }
        if self.interaction_of(number).is_some() {
            if self.passes.rule != PassRule::Helper {
                return Ok(Step::Continue(job.output.clone()));
            }
            carry_files(job)?;
        }
        let reader = self.reader()?;
        let mut call = CheckerCall::new(self.plan(), job, reader.role)?;
        if reader.role == Role::Nextpass {
            call.arguments.push(number.to_string().into());
        }
        let decision = call.run(
            reader,
            self.plan(),
            job,
            Streams::to(job.slot.create(NEXT_INPUT)?),
        )?;
        if decision.verdict != Verdict::Accepted {
            return Ok(Step::Break(Some(decision)));
        }
        Ok(Step::Continue(job.slot.path(NEXT_INPUT)))
    }

    /// The validator decides on every pass, and says which is the last.
    fn step_as_kattis(&self, job: &Job, number: u32, decision: Option<Decision>) -> Result<Step> {
        let decision = match decision {
            Some(decision) => decision,
            None => match run_checker(self.reader()?, self.plan(), job)? {
                last if !last.wants_next_pass && job.answer.is_none() => without_answer(last),
                decision => decision,
            },
        };
        if !decision.wants_next_pass {
            return Ok(Step::Break(Some(decision)));
        }
        if number == self.passes.count {
            let message = format!(
                "the validator wrote {NEXT_PASS_FILE} after the last pass; correct it, or raise \
                 `limits.validation_passes`"
            );
            return Ok(Step::Break(Some(Decision::new(
                Verdict::JudgeError,
                message,
            ))));
        }
        Ok(Step::Continue(
            job.slot.path(HELPER_FOLDER).join(NEXT_PASS_FILE),
        ))
    }

    fn reader(&self) -> Result<&Helper> {
        self.reader
            .as_ref()
            .context("no helper makes the next input")
    }

    /// Keeps what the pass after `number` needs, and returns the path of its input.
    fn prepare_next(&self, job: &Job, number: u32, input: PathBuf) -> Result<PathBuf> {
        let input = job.slot.rename(&input, PASS_INPUT)?;
        carry_files(job)?;
        if self.plan().purpose == Purpose::Sampling {
            let samples = job.slot.path(WORK_FOLDER).join(SAMPLES_FILE);
            job.slot.rename(&samples, &samples_of_pass(number))?;
        }
        Ok(input)
    }
}

/// Keeps the files of the helper that has just run, for the helpers that follow on this case.
fn carry_files(job: &Job) -> Result<()> {
    job.slot
        .rename(&job.slot.path(HELPER_FOLDER), CARRIED_FOLDER)?;
    Ok(())
}

/// Adds what a pass has written, under its number.
fn add_stderr(all: &mut Capture, number: u32, own: &Capture) {
    if !own.is_empty() {
        all.push(format!("(pass {number})\n").as_bytes());
        all.push(own.bytes().trim_ascii_end());
        all.push(b"\n");
    }
}

/// The limits hold for each pass, so the costliest one counts.
fn largest(left: Usage, right: Usage) -> Usage {
    Usage {
        cpu: left.cpu.max(right.cpu),
        wall: left.wall.max(right.wall),
        queued: left.queued.max(right.queued),
        memory: left.memory.max(right.memory),
    }
}
