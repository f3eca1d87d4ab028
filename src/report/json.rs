//! One object a line, for scripts and editor plug-ins. `docs/events.md` lists them.

use std::borrow::Cow;
use std::io::Write;

use serde::Serialize;

use super::console::note_outcome;
use crate::model::{
    ByteSize, CaseReport, Diagnosis, Event, Finding, Frame, Growth, Listed, Located, PracticeState,
    Score, Subject, Verdict, Verified, rounded,
};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Object<'a> {
    Build {
        wall_ms: u128,
        cached: bool,
        warnings: Option<String>,
    },
    Case {
        case: &'a str,
        verdict: Verdict,
        cpu_ms: u128,
        wall_ms: u128,
        memory_kib: u64,
        time_limit_ms: u128,
        message: Option<&'a str>,
        stderr: Option<String>,
        output_path: Option<Cow<'a, str>>,
        size: Option<u32>,
        input_bytes: Option<ByteSize>,
        hint: Option<String>,
    },
    Group {
        group: &'a str,
        verdict: Verdict,
        #[serde(flatten)]
        score: Scored,
    },
    Result {
        verdict: Verdict,
        message: Option<String>,
        #[serde(flatten)]
        score: Option<Scored>,
        expected: Option<&'a str>,
        matches: Option<bool>,
    },
    Problem {
        problem: &'a str,
        path: Cow<'a, str>,
        title: Option<&'a str>,
        language: Option<&'a str>,
        cases: usize,
        verdict: Option<Verdict>,
        state: PracticeState,
        edited: bool,
        solutions: Vec<Cow<'a, str>>,
        message: Option<&'a str>,
        explanation: Option<&'a [String]>,
    },
    #[serde(rename = "problem")]
    Received {
        problem: &'a str,
        path: Cow<'a, str>,
        message: &'a str,
    },
    Listening {
        port: u16,
    },
    Diagnosis {
        case: &'a str,
        stderr: &'a str,
        frames: &'a [Frame],
        message: Option<&'a str>,
    },
    Counterexample {
        case: &'a str,
        verdict: Verdict,
        seed: u64,
        generator_seed: u32,
        size: u32,
        path: Cow<'a, str>,
        command: &'a str,
        message: Option<&'a str>,
    },
    Located {
        #[serde(flatten)]
        located: &'a Located,
        path: Cow<'a, str>,
    },
    #[serde(rename = "note")]
    Guess {
        message: &'a str,
        format: &'a str,
    },
    Survived {
        inputs: u64,
        tests: u64,
        seed: u64,
        message: &'a str,
    },
    Growth {
        time_exponent: Option<f64>,
        memory_exponent: Option<f64>,
        message: &'a str,
    },
    Idle,
    Note {
        message: &'a str,
    },
    Warning {
        message: Cow<'a, str>,
    },
    Error {
        message: &'a str,
    },
}

#[derive(Serialize)]
struct Scored {
    score: serde_json::Number,
    max_score: Option<serde_json::Number>,
}

impl From<Score> for Scored {
    fn from(score: Score) -> Self {
        let number = |points: f64| rounded(points).to_string().parse().unwrap_or(0.into());
        Self {
            score: number(score.got),
            max_score: score.max.map(number),
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    object: Object<'a>,
    #[serde(flatten)]
    subject: Option<&'a Subject>,
}

/// Prints the lines that stand for `event`.
pub fn print(event: &Event) {
    let encode = |line: &Line| {
        let mut fields = serde_json::json!(line);
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|key, value| !value.is_null() || key == "solution");
        }
        without_controls(&fields.to_string()) + "\n"
    };
    let text: String = lines(event).iter().map(encode).collect();
    let mut stdout = std::io::stdout().lock();
    note_outcome(
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush()),
    );
}

/// JSON allows these as they are, but a terminal would obey them.
fn without_controls(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for character in json.chars() {
        match character.is_control() {
            true => text += &format!("\\u{:04x}", u32::from(character)),
            false => text.push(character),
        }
    }
    text
}

fn case(report: &CaseReport) -> Object<'_> {
    Object::Case {
        case: &report.name,
        verdict: report.verdict,
        cpu_ms: report.usage.cpu.as_millis(),
        wall_ms: report.usage.wall.as_millis(),
        memory_kib: report.usage.memory.in_kib(),
        time_limit_ms: report.limits.time.as_millis(),
        message: report.message.as_deref(),
        stderr: (!report.stderr.is_empty()).then(|| report.stderr.text()),
        output_path: report
            .evidence
            .as_ref()
            .map(|evidence| evidence.output_path.to_string_lossy()),
        size: report.generated.map(|(size, _)| size),
        hint: report.hint.as_ref().map(ToString::to_string),
        input_bytes: report.generated.map(|(_, bytes)| bytes),
    }
}

fn listed(row: &Listed) -> Line<'_> {
    let object = Object::Problem {
        problem: &row.problem,
        path: row.path.to_string_lossy(),
        title: row.title.as_deref(),
        language: row.language.as_deref(),
        cases: row.cases,
        verdict: row.verdict,
        state: PracticeState::after(row.verdict),
        edited: row.edited,
        solutions: row
            .solutions
            .iter()
            .map(|path| path.to_string_lossy())
            .collect(),
        message: row.lack.as_deref(),
        explanation: Some(&row.explanation[..]).filter(|lines| !lines.is_empty()),
    };
    Line {
        object,
        subject: None,
    }
}

fn verified(row: &Verified) -> Object<'_> {
    let [name, reason] =
        [&row.subject.solution, &row.message].map(|text| text.as_deref().unwrap_or_default());
    match row.actual {
        Some(verdict) => Object::Result {
            verdict,
            message: row.message.clone(),
            score: row.score.map(Into::into),
            expected: Some(&row.expected),
            matches: Some(row.matches),
        },
        None => Object::Warning {
            message: format!("skipped {name}: {reason}").into(),
        },
    }
}

fn lines(event: &Event) -> Vec<Line<'_>> {
    let (subject, object) = match event {
        Event::Build {
            subject,
            wall,
            cached,
            warnings,
            ..
        } => (
            Some(subject),
            Object::Build {
                wall_ms: wall.as_millis(),
                cached: *cached,
                warnings: (!warnings.is_empty()).then(|| warnings.join("\n")),
            },
        ),
        Event::Case(subject, report) => (Some(subject), case(report)),
        Event::Result(subject, summary) => {
            let parts = summary.message.iter().chain(&summary.draft_fault).cloned();
            let message = parts.reduce(|first, second| format!("{first}\n{second}"));
            (
                Some(subject),
                Object::Result {
                    verdict: summary.verdict,
                    message,
                    score: summary.score.map(Into::into),
                    expected: None,
                    matches: None,
                },
            )
        }
        Event::Listed(rows) => return rows.iter().map(listed).collect(),
        Event::Received {
            problem,
            path,
            message,
        } => (
            None,
            Object::Received {
                problem,
                path: path.to_string_lossy(),
                message,
            },
        ),
        Event::Listening(port) => (None, Object::Listening { port: *port }),
        Event::Verified(row) => (Some(&row.subject), verified(row)),
        Event::Counterexample(subject, found) => {
            let object = Object::Counterexample {
                case: &found.case.name,
                verdict: found.case.verdict,
                seed: found.seed,
                generator_seed: found.generator_seed,
                size: found.size,
                path: found.path.to_string_lossy(),
                command: &found.command,
                message: found.case.message.as_deref(),
            };
            (Some(subject), object)
        }
        Event::Finding(subject, Finding::Located(located)) => (
            Some(subject),
            Object::Located {
                located,
                path: located.path.to_string_lossy(),
            },
        ),
        Event::Guess { format, message } => (None, Object::Guess { format, message }),
        Event::Survived {
            subject,
            inputs,
            tests,
            seed,
            message,
        } => (
            Some(subject),
            Object::Survived {
                inputs: *inputs,
                tests: *tests,
                seed: *seed,
                message,
            },
        ),
        Event::Growth(
            subject,
            Growth {
                time,
                memory,
                message,
            },
        ) => (
            Some(subject),
            Object::Growth {
                time_exponent: *time,
                memory_exponent: *memory,
                message,
            },
        ),
        Event::Finding(
            subject,
            Finding::Diagnosis(Diagnosis {
                case,
                cause,
                stderr,
                frames,
                ..
            }),
        ) => (
            Some(subject),
            Object::Diagnosis {
                case,
                stderr,
                frames,
                message: cause.as_deref(),
            },
        ),
        Event::Compared(_) | Event::Finding(_, Finding::Drawing { .. }) => return Vec::new(),
        Event::Group(subject, group) => (
            Some(subject),
            Object::Group {
                group: &group.name,
                verdict: group.verdict,
                score: group.score.into(),
            },
        ),
        Event::Idle => (None, Object::Idle),
        Event::Note(message) => (None, Object::Note { message }),
        Event::Warning(message) => (
            None,
            Object::Warning {
                message: message.into(),
            },
        ),
        Event::Error(message) => (None, Object::Error { message }),
    };
    vec![Line { object, subject }]
}
