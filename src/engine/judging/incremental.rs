//! A verdict from an incremental build, where the exact build could give no other.

use std::sync::Mutex;

use anyhow::Result;

use super::cases::Judging;
use super::outcome::Outcome;
use crate::engine::context::Context;
use crate::engine::plan::Purpose;
use crate::language::{BuildKind, BuildShortcut};
use crate::model::{CaseReport, Event, lock};

/// As `Judging::run`. If a case crashes or uses over half of a limit, the exact build decides.
pub fn judge_quickly(judging: Judging) -> Result<Outcome> {
    let Judging { context, plan, .. } = judging;
    let language = plan.language.as_ref();
    if !language.is_some_and(|language| language.has_shortcut(BuildShortcut::QuickBuild)) {
        return judging.run();
    }
    // The events wait until it is known that this build's verdict counts.
    let held = Mutex::new(Vec::new());
    let quick = Judging {
        context: Context {
            build_kind: BuildKind::Incremental,
            emit: &|event| lock(&held).push(event),
            ..context
        },
        plan: &plan.with_purpose(Purpose::QuickVerdict),
        stops_at: &is_in_doubt,
        ..judging
    };
    let outcome = quick.run();
    let events = std::mem::take(&mut *lock(&held));
    let has_doubt =
        |event: &Event| matches!(event, Event::Case { report, .. } if is_in_doubt(report));
    if events.iter().any(has_doubt) {
        let id = &plan.problem.id;
        log::info!(
            "{id}: a case crashed or came near a limit, so a normal build gives the verdict"
        );
        return judging.run();
    }
    for event in events {
        context.emit(event);
    }
    outcome
}

fn is_in_doubt(report: &CaseReport) -> bool {
    let ran_badly = report.verdict.is_failure() && !report.verdict.is_wrong_output();
    ran_badly || report.usage.memory.0 > report.limits.memory.0 / 2
}
