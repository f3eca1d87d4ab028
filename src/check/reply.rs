//! How checkers and interactors are called, and what their exits mean.

use std::ffi::OsString;
use std::path::Path;

use crate::language::tells_of_exception;
use crate::model::{ByteSize, Points, Verdict};
use crate::problem::{Protocol, Role};
use crate::process::{Execution, ExitReason};
use crate::text::{read_limited, read_settings};

/// A Kattis validator reads the output on stdin, and writes its message into `feedback`.
pub fn checker_arguments(
    protocol: Protocol,
    [input, output, answer]: [&Path; 3],
    feedback: &Path,
) -> Vec<OsString> {
    match protocol {
        Protocol::Testlib => vec![input.into(), output.into(), answer.into()],
        Protocol::Cph => vec![input.into(), output.into()],
        Protocol::Kattis => vec![input.into(), answer.into(), feedback.join("").into()],
    }
}

/// What a checker or an interactor made of a case.
pub struct CheckerReply {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub points: Option<Points>,
}

/// A fault of the helper's own is `JE`. Points are read only if the problem `is_scored`.
pub fn read_reply(
    protocol: Protocol,
    role: Role,
    run: &Execution,
    feedback: &Path,
    is_scored: bool,
) -> CheckerReply {
    let (verdict, message) = read_verdict(protocol, role, run, feedback, is_scored);
    match read_points(protocol, run, feedback) {
        _ if !is_scored || verdict == Verdict::JudgeError => CheckerReply {
            verdict,
            message,
            points: None,
        },
        Ok(points) => CheckerReply {
            verdict,
            message,
            points,
        },
        Err(fault) => CheckerReply {
            verdict: Verdict::JudgeError,
            message: Some(format!("the {} {fault}", role.name())),
            points: None,
        },
    }
}

fn read_points(
    protocol: Protocol,
    run: &Execution,
    feedback: &Path,
) -> Result<Option<Points>, String> {
    let number = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|points: &f64| points.is_finite())
            .ok_or(format!(
                "gave the score `{:.40}`, which is no number",
                text.trim()
            ))
    };
    if run.exit == ExitReason::Exited(7) {
        let said = run.stderr.text();
        let after = said
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("points "))
            .unwrap_or(&said);
        return number(after.split_whitespace().next().unwrap_or_default())
            .map(|points| Some(Points::Absolute(points)));
    }
    match ["score.txt", "score_multiplier.txt"].map(|name| {
        read_settings(&feedback.join(name))
            .ok()
            .filter(|_| protocol == Protocol::Kattis)
    }) {
        [Some(_), Some(_)] => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        [Some(points), None] => number(&points).map(|points| Some(Points::Absolute(points))),
        [None, share] => share
            .map(|share| number(&share).map(Points::Share))
            .transpose(),
    }
}

fn read_verdict(
    protocol: Protocol,
    role: Role,
    run: &Execution,
    feedback: &Path,
    is_scored: bool,
) -> (Verdict, Option<String>) {
    let mut said = run.stderr.text();
    if protocol == Protocol::Kattis {
        let names = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"];
        let texts = names
            .iter()
            .filter_map(|name| read_limited(&feedback.join(name), ByteSize::mib(16)).ok());
        if let Some(text) = texts.into_iter().find(|text| !text.is_empty()) {
            said = String::from_utf8_lossy(&text[text.len().saturating_sub(4096)..]).into_owned();
        }
    }
    let said = Some(said.trim().to_owned()).filter(|said| !said.is_empty());
    let crashed = said.as_deref().is_some_and(tells_of_exception);
    let fault = match (protocol, run.exit) {
        (Protocol::Testlib, ExitReason::Exited(1)) if crashed => "crashed".to_owned(),
        (Protocol::Cph, ExitReason::Exited(1..)) => return (Verdict::WrongAnswer, said),
        (Protocol::Testlib | Protocol::Cph, ExitReason::Exited(0))
        | (Protocol::Kattis, ExitReason::Exited(42)) => {
            return (Verdict::Accepted, said);
        }
        (Protocol::Testlib, ExitReason::Exited(1)) | (Protocol::Kattis, ExitReason::Exited(43)) => {
            return (Verdict::WrongAnswer, said);
        }
        (Protocol::Testlib, ExitReason::Exited(2 | 4 | 8)) => return (Verdict::Presentation, said),
        (Protocol::Testlib, ExitReason::Exited(3)) => FAULT_IN_ANSWER.to_owned(),
        (Protocol::Testlib, ExitReason::Exited(7)) if is_scored => {
            return (Verdict::Accepted, said);
        }
        (Protocol::Testlib, ExitReason::Exited(7)) => {
            "gave points (exit code 7), and the problem has no scores".to_owned()
        }
        (Protocol::Kattis, ExitReason::Exited(code)) => {
            format!("exited with code {code}, where 42 accepts and 43 refuses")
        }
        _ => run.describe_exit(),
    };
    let detail = said.map(|said| format!("\n{said}")).unwrap_or_default();
    (
        Verdict::JudgeError,
        Some(format!("the {} {fault}{detail}", role.name())),
    )
}

/// What is said of a checker that exits with testlib's code for a failure.
pub const FAULT_IN_ANSWER: &str = "found a fault in the answer or in itself (exit code 3)";
