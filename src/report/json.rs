//! One object a line, for scripts and editor plug-ins.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::console::note_outcome;
use crate::model::{CaseReport, Event, Listed, Progress, Subject, Verdict};

pub fn print(event: &Event) {
    let mut text = String::new();
    for (name, mut fields) in objects(event) {
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|key, value| !value.is_null() || key == "solution");
        }
        // Spliced in by hand, so that a reader's eye meets the event's name first.
        let rest = without_controls(&fields.to_string());
        let comma = if rest == "{}" { "" } else { "," };
        text += &format!("{{\"event\":\"{name}\"{comma}{}\n", &rest[1..]);
    }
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

fn about(subject: &Subject, mut fields: Value) -> Value {
    fields["problem"] = json!(subject.problem);
    fields["solution"] = json!(subject.solution);
    fields["profile"] = json!(subject.profile.name());
    fields
}

fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis() as u64
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn case(report: &CaseReport) -> Value {
    json!({
        "case": report.name,
        "verdict": report.verdict.code(),
        "cpu_ms": milliseconds(report.usage.cpu),
        "wall_ms": milliseconds(report.usage.wall),
        "memory_kib": report.usage.memory.in_kib(),
        "time_limit_ms": milliseconds(report.limits.time),
        "message": report.message,
        "stderr": (!report.stderr.is_empty()).then(|| report.stderr.text()),
        "output_path": report.evidence.as_ref().map(|evidence| text(&evidence.output_path)),
        "size": report.generated.map(|(size, _)| size),
        "input_bytes": report.generated.map(|(_, bytes)| bytes.0),
    })
}

fn objects(event: &Event) -> Vec<(&'static str, Value)> {
    vec![match event {
        Event::Activity(_) | Event::Restart | Event::Waiting(_) | Event::Expand => {
            return Vec::new();
        }
        Event::Build {
            subject,
            wall,
            cached,
            ..
        } => (
            "build",
            about(
                subject,
                json!({ "wall_ms": milliseconds(*wall), "cached": cached }),
            ),
        ),
        Event::Case(subject, report) => ("case", about(subject, case(report))),
        Event::Result(subject, summary) => {
            let parts = [&summary.message, &summary.draft_fault]
                .into_iter()
                .flatten();
            let message = parts
                .cloned()
                .reduce(|first, second| format!("{first}\n{second}"));
            (
                "result",
                about(
                    subject,
                    json!({ "verdict": summary.verdict.code(), "message": message }),
                ),
            )
        }
        Event::Listed(rows) => {
            let object = |row: &Listed| {
                json!({
                    "problem": row.problem,
                    "path": text(&row.path),
                    "title": row.title,
                    "language": row.language,
                    "cases": row.cases,
                    "verdict": row.verdict.map(Verdict::code),
                    "state": Progress::state(row.verdict),
                    "edited": row.edited,
                })
            };
            return rows.iter().map(|row| ("problem", object(row))).collect();
        }
        Event::Received {
            problem,
            path,
            message,
        } => (
            "problem",
            json!({ "problem": problem, "path": text(path), "message": message }),
        ),
        Event::Listening(port) => ("listening", json!({ "port": port })),
        Event::Verified(row) => match row.actual {
            Some(actual) => {
                let fields = json!({
                    "verdict": actual.code(),
                    "expected": row.expected,
                    "matches": row.matches,
                    "message": row.message,
                });
                ("result", about(&row.subject, fields))
            }
            None => {
                let (name, reason) = (row.subject.solution.as_deref(), row.message.as_deref());
                let message = format!(
                    "skipped {}: {}",
                    name.unwrap_or_default(),
                    reason.unwrap_or_default()
                );
                (
                    "warning",
                    about(&row.subject, json!({ "message": message })),
                )
            }
        },
        Event::Counterexample(subject, found) => {
            let fields = json!({
                "case": found.case.name,
                "verdict": found.case.verdict.code(),
                "seed": found.seed,
                "generator_seed": found.generator_seed,
                "size": found.size,
                "path": text(&found.path),
                "command": found.command,
                "message": found.case.message,
            });
            ("counterexample", about(subject, fields))
        }
        Event::Survived {
            subject,
            inputs,
            seed,
            message,
        } => (
            "survived",
            about(
                subject,
                json!({ "inputs": inputs, "seed": seed, "message": message }),
            ),
        ),
        Event::Growth(subject, growth) => {
            let fields = json!({
                "time_exponent": growth.time,
                "memory_exponent": growth.memory,
                "message": growth.message,
            });
            ("growth", about(subject, fields))
        }
        Event::Idle => ("idle", json!({})),
        Event::Note(message) => ("note", json!({ "message": message })),
        Event::Warning(message) => ("warning", json!({ "message": message })),
        Event::Error(message) => ("error", json!({ "message": message })),
    }]
}
