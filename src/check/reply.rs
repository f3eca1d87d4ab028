//! How checkers and interactors are called, and what their exit codes mean.

use std::ffi::OsString;
use std::path::Path;

use crate::language::{cause, tells_of_assertion, tells_of_exception};
use crate::model::{ByteSize, Points, Verdict};
use crate::problem::{Protocol, Role};
use crate::process::{Execution, ExitReason};
use crate::text::{read_limited, read_settings};

/// The message about a checker that exits with testlib's code for its own failure.
pub const FAULT_IN_ANSWER: &str = "found a fault in the answer or in itself (exit code 3)";

/// People often try to refuse an output with an `assert`.
const HOW_TO_REFUSE: &str = "a failed assert does not refuse an output; call the template's \
    `refuse(\"why\")`, or exit with code 1";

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

/// What a checker or an interactor decided about a case.
pub struct CheckerReply {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub points: Option<Points>,
}

/// How a checker or an interactor is read.
#[derive(Clone, Copy)]
pub struct ReplyRules<'a> {
    pub protocol: Protocol,
    pub role: Role,
    /// Points are read only if the problem is scored.
    pub is_scored: bool,
    /// A long message is cut, but keeps those of these phrases that it has.
    pub kept_phrases: &'a [String],
}

/// The verdict is `JE` if the checker or interactor itself fails.
pub fn read_reply(rules: ReplyRules, run: &Execution, feedback: &Path) -> CheckerReply {
    let ReplyRules {
        protocol,
        role,
        is_scored,
        ..
    } = rules;
    let judge_error = |fault: String| CheckerReply {
        verdict: Verdict::JudgeError,
        message: Some(format!("the {} {fault}", role.name())),
        points: None,
    };
    let message = read_message(rules, run, feedback);
    if protocol == Protocol::Testlib && leaves_score_to_site(run, &message) {
        let reason = "leaves the score to the site, so the verdict is not known here";
        return CheckerReply {
            verdict: Verdict::NotJudged,
            message: Some(format!("the {} {reason}\n{message}", role.name())),
            points: None,
        };
    }
    let verdict = match read_verdict(protocol, run, &message, is_scored) {
        Ok(verdict) => verdict,
        Err(mut fault) => {
            if protocol == Protocol::Testlib && tells_of_assertion(&message) {
                fault += &format!("; {HOW_TO_REFUSE}");
            } else if let Some(cause) = cause(&message) {
                // A small screen has no space for the end of a stack trace.
                fault += &format!(": {cause:.300}");
            }
            return judge_error(format!("{fault}\n{message}").trim_end().to_owned());
        }
    };
    let mut reply = CheckerReply {
        verdict,
        message: Some(message).filter(|message| !message.is_empty()),
        points: None,
    };
    if is_scored {
        match read_points(protocol, run, feedback) {
            Ok(points) => reply.points = points,
            Err(fault) => return judge_error(fault),
        }
    }
    reply
}

/// The end of a Kattis validator's first feedback file that is not empty, or else stderr.
fn read_message(rules: ReplyRules, run: &Execution, feedback: &Path) -> String {
    if rules.protocol == Protocol::Kattis {
        for name in ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"] {
            if let Ok(bytes) = read_limited(&feedback.join(name), ByteSize::mib(16))
                && !bytes.is_empty()
            {
                return shortened(&String::from_utf8_lossy(&bytes), rules.kept_phrases);
            }
        }
    }
    run.stderr.text().trim().to_owned()
}

/// The end of `text`, after each of `phrases` that would be lost with the rest.
fn shortened(text: &str, phrases: &[String]) -> String {
    const LENGTH: usize = 4096;
    let end = text[text.ceil_char_boundary(text.len().saturating_sub(LENGTH))..].trim();
    let mut message = String::new();
    for phrase in phrases {
        if text.contains(phrase) && !end.contains(phrase) {
            message += &format!("{phrase} …\n");
        }
    }
    message + end
}

/// Whether it ended with testlib's `quitpi` or `_pc`. The exit code of `_pc(n)` is `n`, even 0.
fn leaves_score_to_site(run: &Execution, message: &str) -> bool {
    let ExitReason::Exited(code) = run.exit else {
        return false;
    };
    message.lines().any(|line| {
        line.starts_with("partially correct (")
            || (code == 7 && line.starts_with("points points_info="))
    })
}

/// An error says what the program did wrong.
fn read_verdict(
    protocol: Protocol,
    run: &Execution,
    message: &str,
    is_scored: bool,
) -> Result<Verdict, String> {
    use Protocol::{Cph, Kattis, Testlib};
    let ExitReason::Exited(code) = run.exit else {
        return Err(run.describe_exit());
    };
    match (protocol, code) {
        (Testlib | Cph, 0) | (Kattis, 42) => Ok(Verdict::Accepted),
        (Testlib, 1) if tells_of_exception(message) => Err("crashed".to_owned()),
        (Testlib, 1) | (Cph, 1..) | (Kattis, 43) => Ok(Verdict::WrongAnswer),
        (Testlib, 2 | 4 | 8) => Ok(Verdict::Presentation),
        (Testlib, 3) => Err(FAULT_IN_ANSWER.to_owned()),
        (Testlib, 7) if is_scored => Ok(Verdict::Accepted),
        (Testlib, 7) => Err("gave points (exit code 7), and the problem has no scores".to_owned()),
        (Kattis, _) => Err(format!(
            "exited with code {code}, but must exit with 42 to accept or 43 to reject"
        )),
        _ => Err(run.describe_exit()),
    }
}

fn read_points(
    protocol: Protocol,
    run: &Execution,
    feedback: &Path,
) -> Result<Option<Points>, String> {
    if run.exit == ExitReason::Exited(7) {
        let stderr = run.stderr.text();
        let mut lines = stderr.lines().rev();
        let line = lines.find_map(|line| line.strip_prefix("points "));
        let score = line.unwrap_or(&stderr).split_whitespace().next();
        let points = parse_score(score.unwrap_or_default())?;
        return Ok(Some(Points::Absolute(points)));
    }
    if protocol != Protocol::Kattis {
        return Ok(None);
    }
    let score = read_settings(&feedback.join("score.txt"));
    let multiplier = read_settings(&feedback.join("score_multiplier.txt"));
    match (score, multiplier) {
        (Ok(_), Ok(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        (Ok(score), _) => Ok(Some(Points::Absolute(parse_score(score.trim())?))),
        (_, Ok(share)) => Ok(Some(Points::Share(parse_score(share.trim())?))),
        _ => Ok(None),
    }
}

fn parse_score(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(score) if score.is_finite() => Ok(score),
        _ => Err(format!(
            "gave the score `{text:.40}`, which is not a number"
        )),
    }
}
