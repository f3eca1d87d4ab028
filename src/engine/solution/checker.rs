//! Deciding on an output: calling a checker or an interactor, or else comparing it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::compare::compare;
use super::executor::{Decision, Job};
use super::helper::Helper;
use crate::check::{self, FAULT_IN_ANSWER, ReplyRules, read_reply};
use crate::engine::plan::Plan;
use crate::model::Verdict;
use crate::problem::{PassRule, Protocol, Role};
use crate::process::{Execution, Streams};

/// The file in which a Kattis validator asks for another pass.
pub const NEXT_PASS_FILE: &str = "nextpass.in";
/// The folder of a slot in which a helper runs.
pub const HELPER_FOLDER: &str = "helper";
/// The folder of a slot with the files that the helpers have left in earlier passes.
pub const CARRIED_FOLDER: &str = "carried";

/// How to call a checker, an interactor or `nextpass` on one case.
pub struct CheckerCall {
    pub arguments: Vec<OsString>,
    /// The folder that it runs in. It is empty, except for the files of earlier passes.
    pub folder: PathBuf,
}

impl CheckerCall {
    /// The program gets copies of the input and the answer, so that it cannot change the originals.
    pub fn new(plan: &Plan, job: &Job, role: Role) -> Result<Self> {
        let problem = &plan.problem;
        let folder = job.slot.empty_folder(HELPER_FOLDER)?;
        // They are copied, since an interaction may run twice.
        if problem.passes.is_some() {
            job.slot.copy_folder(CARRIED_FOLDER, &folder)?;
        }
        let input = job.slot.copy(&job.input, "input.copy")?;
        if role == Role::Nextpass {
            let arguments = vec![input.into(), job.output.clone().into()];
            return Ok(Self { arguments, folder });
        }
        let answer = match &job.answer {
            Some(answer) => job.slot.copy(answer, "answer.copy")?,
            None if problem.interactive => job.slot.write("answer.copy", b"")?,
            // With the output as the answer, a checker can still say whether it is valid.
            None => job.slot.copy(&job.output, "answer.copy")?,
        };
        let mut arguments =
            check::checker_arguments(problem.protocol, [&input, &job.output, &answer], &folder);
        // testlib's interactors refuse the options that its checkers take.
        if role == Role::Checker || problem.protocol == Protocol::Kattis {
            let own = job.case.checker_arguments.as_ref();
            let extra = own.unwrap_or(&problem.checker_arguments);
            arguments.extend(extra.iter().map(OsString::from));
        }
        Ok(Self { arguments, folder })
    }

    /// What `helper` says about the job's output.
    pub fn run(
        &self,
        helper: &Helper,
        plan: &Plan,
        job: &Job,
        mut streams: Streams,
    ) -> Result<Decision> {
        if protocol_of(plan, helper.role) == Protocol::Kattis {
            streams.stdin = Some(job.slot.open(&job.output)?.into());
        }
        let run = helper.run(&self.arguments, &self.folder, streams, job.cancel)?;
        Ok(read_decision(plan, job, helper.role, &run, &self.folder))
    }
}

/// Whether the job's output is right.
pub fn decide_on_output(checker: Option<&Helper>, plan: &Plan, job: &Job) -> Result<Decision> {
    let problem = &plan.problem;
    match (checker, &job.answer) {
        (Some(checker), _) if problem.interactive => run_checker(checker, plan, job),
        (Some(checker), Some(answer)) => {
            let mut decision = run_checker(checker, plan, job)?;
            // Other outputs may be right too, but the known one is still worth seeing.
            if decision.verdict.is_wrong_output() {
                decision.mismatch = compare(problem, job, answer)?.mismatch;
            }
            Ok(decision)
        }
        (Some(checker), None) => run_checker(checker, plan, job).map(without_answer),
        (None, Some(answer)) if problem.lacks_checker() => {
            compare(problem, job, answer).map(with_other_answers)
        }
        (None, Some(answer)) => compare(problem, job, answer),
        (None, None) => {
            let message = "no answer to compare with".to_owned();
            Ok(Decision::new(Verdict::NotJudged, message))
        }
    }
}

/// What a comparison means, if other outputs than the answer are right too.
fn with_other_answers(mut decision: Decision) -> Decision {
    if let Some(mismatch) = &decision.mismatch {
        let line = mismatch.position.line;
        decision.verdict = Verdict::NotJudged;
        decision.message = Some(format!(
            "line {line} differs from the answer, but may be right too"
        ));
        decision.is_undecided = true;
    }
    decision
}

/// What a checker's `decision` means, if it was given the output as the answer.
pub fn without_answer(decision: Decision) -> Decision {
    let message = decision.message.unwrap_or_default();
    if !decision.verdict.is_failure() {
        let message = "no answer to compare with; the checker found no fault in the output alone";
        return Decision::new(Verdict::NotJudged, message.to_owned());
    }
    let mut verdict = decision.verdict;
    if verdict != Verdict::JudgeError || message.contains(FAULT_IN_ANSWER) {
        verdict = Verdict::WrongAnswer;
    }
    let remark = "(there is no answer, so the checker got the output in its place)";
    Decision::new(verdict, format!("{message}\n{remark}"))
}

/// What `checker` says about the job's output.
pub fn run_checker(checker: &Helper, plan: &Plan, job: &Job) -> Result<Decision> {
    CheckerCall::new(plan, job, checker.role)?.run(checker, plan, job, Streams::default())
}

/// `nextpass` is ours, even in another system's package.
fn protocol_of(plan: &Plan, role: Role) -> Protocol {
    match role {
        Role::Nextpass => Protocol::Testlib,
        _ => plan.problem.protocol,
    }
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
    let rules = ReplyRules {
        protocol: protocol_of(plan, role),
        role,
        is_scored: scoring.is_some(),
        kept_phrases: &plan.expected_phrases,
    };
    let mut reply = read_reply(rules, run, folder);
    let wants_next_pass =
        plan.problem.pass_rule() == Some(PassRule::Kattis) && folder.join(NEXT_PASS_FILE).exists();
    if wants_next_pass && reply.verdict == Verdict::WrongAnswer {
        let message = format!(
            "the {} refused the output, but wrote {NEXT_PASS_FILE}",
            role.name()
        );
        return Decision::new(Verdict::JudgeError, message);
    }
    let is_last_pass = !wants_next_pass && !job.has_next_pass;
    if !is_last_pass {
        reply.points = None;
    } else if reply.verdict != Verdict::JudgeError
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
    } else if role == Role::Nextpass
        && reply.verdict.is_wrong_output()
        && let Some(message) = &mut reply.message
    {
        message.insert_str(0, "the nextpass refused the output: ");
    }
    Decision {
        points: reply.points,
        is_undecided: reply.verdict == Verdict::NotJudged,
        wants_next_pass: wants_next_pass && reply.verdict == Verdict::Accepted,
        ..Decision::new(reply.verdict, reply.message)
    }
}
