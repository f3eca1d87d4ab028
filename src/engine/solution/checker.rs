//! The programs that decide in place of a comparison, and what a decision is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::context::Context;
use super::faults::Fault;
use super::helper::Helper;
use crate::cache::Slot;
use crate::check::{self, CheckerReply, read_reply};
use crate::model::{Data, Hint, Mismatch, Points, Verdict};
use crate::problem::{Case, Problem, Role};
use crate::process::Execution;

/// A problem's checker and interactor.
#[derive(Default)]
pub struct Referees {
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
}

impl Referees {
    /// Builds those that the problem has.
    pub fn build(context: Context, problem: &Problem) -> Result<Self> {
        let context = context.with_build_kind(context.build_kind.without_shortcut());
        let interactor = problem
            .interactive
            .then(|| Helper::build(context, problem, Role::Interactor));
        Ok(Self {
            interactor: interactor.transpose()?.flatten(),
            checker: Helper::build(context, problem, Role::Checker)?,
        })
    }
}

/// The clean files of a case. They last until their slot is used again.
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: Option<PathBuf>,
}

/// What was decided about a run.
pub struct Decision {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub points: Option<Points>,
    pub hint: Option<Hint>,
    /// As for a `Fault`.
    pub is_exhaustion: bool,
}

impl Decision {
    /// One with no mismatch to show.
    pub fn new(verdict: Verdict, message: impl Into<Option<String>>) -> Self {
        Self {
            verdict,
            message: message.into(),
            mismatch: None,
            points: None,
            hint: None,
            is_exhaustion: false,
        }
    }
}

/// What a checker or an interactor that has run in `folder` says of `case`.
pub fn decision_of(
    problem: &Problem,
    case: &Case,
    role: Role,
    run: &Execution,
    folder: &Path,
) -> Decision {
    let CheckerReply {
        mut verdict,
        mut message,
        mut points,
    } = read_reply(
        problem.protocol,
        role,
        run,
        folder,
        problem.scoring.is_some(),
    );
    match problem
        .scoring
        .as_ref()
        .filter(|_| verdict != Verdict::JudgeError)
        .map(|scoring| scoring.validate_points(&case.name, &mut verdict, &mut points))
    {
        Some(Err(fault)) => {
            return Decision::new(Verdict::JudgeError, format!("the {} {fault}", role.name()));
        }
        Some(Ok(Some(part))) => {
            message = Some(format!("{part} points\n{}", message.unwrap_or_default()))
        }
        _ => {}
    }
    let refused = verdict
        .is_failure()
        .then(|| format!("the {} refused the output", role.name()));
    Decision {
        points,
        ..Decision::new(verdict, message.or(refused))
    }
}

impl From<Fault> for Decision {
    fn from(fault: Fault) -> Self {
        Self {
            is_exhaustion: fault.is_exhaustion,
            ..Self::new(fault.verdict, fault.message)
        }
    }
}

/// The arguments of a checker or an interactor, and the folder that it runs in.
pub fn referee_call(
    problem: &Problem,
    case: &Case,
    files: &Files,
    slot: &Slot,
) -> Result<(Vec<OsString>, PathBuf)> {
    let folder = slot.empty_folder("helper")?;
    let answer = match &files.answer {
        Some(answer) => slot.copy(answer, "answer.copy")?,
        None => slot.clean(&Data::Bytes(Vec::new()), "answer")?,
    };
    let mut arguments = check::checker_arguments(
        problem.protocol,
        [
            &slot.copy(&files.input, "input.copy")?,
            &files.output,
            &answer,
        ],
        &folder,
    );
    let extra = case
        .checker_arguments
        .as_ref()
        .unwrap_or(&problem.checker_arguments);
    arguments.extend(extra.iter().map(OsString::from));
    Ok((arguments, folder))
}
