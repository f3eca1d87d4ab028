//! A verdict from an incremental build, where the exact build could give no other.

use std::sync::Mutex;

use anyhow::Result;

use super::context::Context;
use super::judging::{Judging, Outcome};
use crate::language::{BuildKind, BuildShortcut};
use crate::model::{CaseReport, Event, Verdict, lock};

/// As `Judging::run`. If a case crashes or uses over half of a limit, the exact build decides.
pub fn judge_quickly(judging: Judging) -> Result<Outcome> {
    let Judging {
        context,
        problem,
        source,
        ..
    } = judging;
    if !problem
        .language_of(source)
        .is_some_and(|language| language.has_shortcut(BuildShortcut::QuickBuild))
    {
        return judging.run();
    }
    // A slow case is stopped as soon as it is in doubt.
    let mut halved = problem.clone();
    halved.settings.limits.time /= 2;
    halved
        .cases
        .iter_mut()
        .for_each(|case| case.time_limit = case.time_limit.map(|limit| limit / 2));
    let is_in_doubt = |report: &CaseReport| {
        let is_plain = [
            Verdict::Accepted,
            Verdict::WrongAnswer,
            Verdict::Presentation,
            Verdict::NotJudged,
        ]
        .contains(&report.verdict);
        !is_plain || report.usage.memory.0 > report.limits.memory.0 / 2
    };
    let held = Mutex::new(Vec::new());
    let quick = Judging {
        context: Context {
            build_kind: BuildKind::Incremental,
            emit: &|event| lock(&held).push(event),
            ..context
        },
        problem: &halved,
        stops_at: &is_in_doubt,
        ..judging
    };
    let (outcome, mut events) = (quick.run(), std::mem::take(&mut *lock(&held)));
    if events
        .iter()
        .any(|event| matches!(event, Event::Case { report, .. } if is_in_doubt(report)))
    {
        log::info!(
            "{}: a case is too close to call, so the exact build decides",
            problem.id
        );
        return judging.run();
    }
    for event in &mut events {
        if let Event::Case { report, .. } = event {
            report.limits.time *= 2;
        }
    }
    events.into_iter().for_each(context.emit);
    outcome
}
