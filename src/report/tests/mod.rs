//! Unit tests of the reports. They start no process, and this file has their sample data.

mod json;
mod statements;
mod text;

use std::time::Duration;

use super::paint::Page;
use crate::model::{
    ByteSize, CaseReport, Diagnosis, Evidence, Frame, GroupReport, Limits, Line, Mismatch,
    Position, Profile, Score, Subject, Target, Usage, Verdict, Window,
};

fn page(width: usize) -> Page {
    Page {
        width,
        ..Page::default()
    }
}

/// The lines as a pipe gets them: with no colours, and no spaces at their ends.
fn plain(lines: &[String]) -> String {
    let text = anstream::adapter::strip_str(&lines.join("\n")).to_string();
    Vec::from_iter(text.lines().map(str::trim_end)).join("\n")
}

fn subject() -> Subject {
    Subject {
        problem: "sum".into(),
        solution: Some("a.rs".into()),
        target: Target {
            problem: "sum".into(),
            solution: None,
        },
        ..Subject::default()
    }
}

fn case(name: &str, verdict: Verdict, message: Option<&str>) -> CaseReport {
    let message = message.map(str::to_owned);
    let mut report = CaseReport::new(name.into(), verdict, Limits::default(), message);
    report.usage = Usage {
        cpu: Duration::from_millis(12),
        wall: Duration::from_millis(15),
        memory: ByteSize::mib(3),
        ..Usage::default()
    };
    report
}

/// A whole file.
fn window(text: &str) -> Window {
    let line = |line: &str| Line {
        bytes: line.into(),
        ..Line::default()
    };
    Window {
        lines: text.split_inclusive('\n').map(line).collect(),
        total_lines: text.lines().count() as u64,
        ..Window::default()
    }
}

fn evidence(input: &str) -> Evidence {
    Evidence {
        input: window(input),
        input_path: "big.in".into(),
        output_path: "big.out".into(),
        ..Evidence::default()
    }
}

/// A case whose output is wrong at the last token of its second line, which is after `before`.
fn wrong_answer(before: &str, expected: &str, got: &str) -> CaseReport {
    let side = |token| Window {
        focus: 1,
        focus_column: before.len(),
        ..window(&format!("YES\n{before}{token}\nend\n"))
    };
    let token = before.split_whitespace().count() as u64 + 1;
    let position = Position {
        line: 2,
        token: Some(token),
    };
    let message = format!("line 2, token {token}: expected {expected}, got {got}");
    let mut report = case("big", Verdict::WrongAnswer, Some(&message));
    report.difference = Some(position);
    report.evidence = Some(Evidence {
        mismatch: Some(Mismatch {
            position,
            in_space: false,
            differing_lines: Some(1),
            answer: side(expected),
            output: side(got),
        }),
        ..evidence("40 2\n")
    });
    report
}

fn score(got: f64, max: f64) -> Score {
    let max = Some(max);
    Score { got, max }
}

fn group(name: &str, verdict: Verdict, score: Score) -> GroupReport {
    GroupReport {
        name: name.into(),
        verdict,
        score,
        blocked_by: None,
    }
}

fn diagnosis() -> Diagnosis {
    Diagnosis {
        case: "big".into(),
        cause: Some("index out of bounds".into()),
        stderr: "panicked".into(),
        prints: "i = 3\n".into(),
        frames: vec![Frame {
            file: "a.rs".into(),
            line: 7,
            source: "v[i]".into(),
        }],
        title: "big".into(),
        input_name: "big".into(),
        prints_profile: Profile::Debug,
        has_checks: true,
    }
}
