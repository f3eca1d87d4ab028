//! Calling a checker or an interactor, and turning its reply into a decision.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::executor::{Decision, Job};
use super::helper::Helper;
use crate::check::{self, read_reply};
use crate::engine::plan::Plan;
use crate::model::{Data, Verdict};
use crate::problem::{Protocol, Role};
use crate::process::{Execution, Streams};

/// How to call a checker or an interactor on one case.
pub struct CheckerCall {
    pub arguments: Vec<OsString>,
    /// The empty folder that it runs in.
    pub folder: PathBuf,
}

impl CheckerCall {
    /// The program gets copies of the input and the answer, so that it cannot change the originals.
    pub fn new(plan: &Plan, job: &Job) -> Result<Self> {
        let problem = &plan.problem;
        let folder = job.slot.empty_folder("helper")?;
        let input = job.slot.copy(&job.input, "input.copy")?;
        let answer = match &job.answer {
            Some(answer) => job.slot.copy(answer, "answer.copy")?,
            None => job.slot.clean(&Data::Bytes(Vec::new()), "answer")?,
        };
        let mut arguments =
            check::checker_arguments(problem.protocol, [&input, &job.output, &answer], &folder);
        let own = job.case.checker_arguments.as_ref();
        let extra = own.unwrap_or(&problem.checker_arguments);
        arguments.extend(extra.iter().map(OsString::from));
        Ok(Self { arguments, folder })
    }
}

/// What `checker` says about the job's output.
pub fn run_checker(checker: &Helper, plan: &Plan, job: &Job) -> Result<Decision> {
    let CheckerCall { arguments, folder } = CheckerCall::new(plan, job)?;
    let mut streams = Streams::default();
    if plan.problem.protocol == Protocol::Kattis {
        streams.stdin = Some(job.slot.open(&job.output)?.into());
    }
    let run = checker.run(&arguments, &folder, streams, job.cancel)?;
    Ok(read_decision(plan, job, checker.role, &run, &folder))
}

/// The decision of a checker or an interactor that has run in `folder`.
pub fn read_decision(
    plan: &Plan,
    job: &Job,
    role: Role,
    run: &Execution,
    folder: &Path,
) -> Decision {
    let scoring = plan.scoring();
    let mut reply = read_reply(plan.problem.protocol, role, run, folder, scoring.is_some());
    if reply.verdict != Verdict::JudgeError
        && let Some(scoring) = scoring
    {
        match scoring.validate_points(&job.case.name, &mut reply.verdict, &mut reply.points) {
            Err(fault) => {
                return Decision::new(Verdict::JudgeError, format!("the {} {fault}", role.name()));
            }
            Ok(Some(points)) => {
                let message = reply.message.unwrap_or_default();
                reply.message = Some(format!("{points} points\n{message}"));
            }
            Ok(None) => {}
        }
    }
    if reply.verdict.is_failure() && reply.message.is_none() {
        reply.message = Some(format!("the {} refused the output", role.name()));
    }
    Decision {
        points: reply.points,
        ..Decision::new(reply.verdict, reply.message)
    }
}
