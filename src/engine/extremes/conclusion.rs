//! From the runs of a check to what the user is told.

use std::time::Instant;

use anyhow::Result;

use super::answers::{COUNTEREXAMPLE, compare_with_brute};
use super::limits::doubts;
use super::rows::Rows;
use super::runs::{Runs, Tried};
use crate::engine::context::Context;
use crate::engine::explain::{OwnSources, find_hotspots};
use crate::engine::formats::InputFormat;
use crate::engine::plan::Plan;
use crate::engine::stress::{Inputs, Programs};
use crate::model::{Checked, Hotspot, Profile, Verdict, headline};
use crate::text::{count, list};

/// If no shape has failed, it first compares the solution with `brute`.
pub fn conclude(
    context: Context,
    programs: &mut Programs,
    runs: &Runs,
    deadline: Option<Instant>,
) -> Result<Checked> {
    let rows = Rows::of(&runs.tried);
    let plan = &programs.solution.plan;
    let hotspot = rows
        .first_too_slow()
        .and_then(|it| costliest_line(context, programs, it));
    let sources = OwnSources::new(plan, &programs.sources, &context.workspace.root);
    let mut checked = Checked {
        verdict: Verdict::NotJudged,
        rows: rows.describe(&sources, hotspot.as_ref()),
        notes: Vec::new(),
        not_checked: not_checked(&programs.inputs),
        case: None,
        command: None,
    };
    if let Some(&(tried, report)) = rows.failed.first() {
        checked.verdict = report.verdict;
        checked.suggest(plan, report.verdict, &report.name);
        if !tried.is_from_generator && !runs.validators.are_complete() {
            checked.notes.extend(may_be_invalid(&programs.inputs));
        }
        checked.notes.push("answers were not compared".to_owned());
    } else {
        if let Some(tried) = rows.near_limit.first() {
            if tried.is_slow() {
                checked.suggest(plan, Verdict::TimeLimit, &tried.optimised.name);
            }
            checked
                .notes
                .push("that is over half of a limit, and the site may need more".to_owned());
        }
        add_answers(context, programs, deadline, &mut checked);
    }
    context.cancel.check()?;
    checked.notes.extend(gaps(runs));
    if !checked.verdict.is_failure() {
        checked.notes.extend(unseen_overflows(programs));
        checked.notes.extend(doubts(&programs.inputs));
    }
    Ok(checked)
}

/// Unlike `stress`, a check takes inputs from the format even if there is a generator.
fn not_checked(inputs: &Inputs) -> Vec<String> {
    match &inputs.format {
        Some(it) if inputs.validator.is_none() => it.format.unchecked(),
        _ => Vec::new(),
    }
}

/// It is optional, so an error only leaves it out.
fn costliest_line(context: Context, programs: &Programs, tried: &Tried) -> Option<Hotspot> {
    let case = tried.kept.as_ref()?;
    let hotspots = find_hotspots(context.silent(), &programs.solution.plan, case);
    hotspots.ok()?.lines.into_iter().next()
}

/// A `brute` that does not work is no reason to hide what the shapes have shown.
fn add_answers(
    context: Context,
    programs: &mut Programs,
    deadline: Option<Instant>,
    checked: &mut Checked,
) {
    let is_guess = programs.inputs.are_guessed();
    match compare_with_brute(context, programs, deadline) {
        Ok(Some(row)) if row.verdict.is_failure() => {
            checked.verdict = row.verdict;
            checked.suggest(&programs.solution.plan, row.verdict, COUNTEREXAMPLE);
            checked.rows.insert(0, row);
            checked.notes.extend(may_be_invalid(&programs.inputs));
        }
        Ok(Some(row)) => {
            if !is_guess {
                checked.verdict = Verdict::Accepted;
            }
            checked.rows.push(row);
            checked
                .notes
                .push("the answers on the shapes were not compared".to_owned());
        }
        Ok(None) => checked.notes.push("answers were not compared".to_owned()),
        Err(error) => {
            let reason = headline(&error);
            checked
                .notes
                .push(format!("answers were not compared: {reason}"));
        }
    }
}

impl Checked {
    /// Names the input to look at, and the command that shows the most about `verdict`.
    fn suggest(&mut self, plan: &Plan, verdict: Verdict, case: &str) {
        let target = plan.subject().target;
        let command = match verdict {
            Verdict::TimeLimit => target.command("hotspots"),
            Verdict::RuntimeError if plan.has_profile(Profile::Sanitize) => {
                target.command("test").option("--profile", "sanitize")
            }
            _ => target.command("test"),
        };
        self.case = Some(case.to_owned());
        self.command = Some(command.option("--case", case).to_string());
    }
}

/// What to say of a failing input that nothing has confirmed. The warning is kept for a format with
/// known gaps, since one that is always there is soon ignored.
fn may_be_invalid(inputs: &Inputs) -> Option<String> {
    let InputFormat {
        format,
        limits_from,
        ..
    } = inputs.format.as_ref()?;
    if inputs.validator.is_some() {
        return None;
    }
    let guesses = format.guesses().join(", ");
    let reason = if !guesses.is_empty() {
        format!("its format has only a guess for: {guesses}")
    } else if !format.unchecked().is_empty() {
        "it may break what is not checked".to_owned()
    } else if let Some(title) = limits_from {
        return Some(format!("the limits were read from {title}"));
    } else if inputs.are_trusted {
        return None;
    } else {
        "the cases do not fit its format".to_owned()
    };
    Some(format!("the input may be invalid, since {reason}"))
}

/// Why an overflow would not have been noticed, if it would not.
fn unseen_overflows(programs: &Programs) -> Option<String> {
    let plan = &programs.solution.plan;
    let language = plan.language.as_deref()?;
    if programs.checked.is_some() || language.family().has_unbounded_integers() {
        return None;
    }
    let mut reason = format!("{} has no build with checks", language.name);
    if plan.has_profile(Profile::Sanitize) {
        let command = plan.subject().target.command("build");
        let command = command.option("--profile", "sanitize");
        reason = format!("the build with checks does not compile: `{command}` says why");
    }
    Some(format!("no overflow was looked for, since {reason}"))
}

/// What was left out, or says nothing.
fn gaps(runs: &Runs) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(reason) = runs.skipped.first() {
        let reason = headline(reason);
        let shapes = count(runs.skipped.len(), "shape");
        notes.push(format!("{shapes} could not be tried: {reason}"));
    }
    if !runs.validators.unusable.is_empty() {
        let names = list(&runs.validators.unusable);
        notes.push(format!(
            "these input validators of the package do not run here: {names}"
        ));
    }
    if runs.untried > 0 {
        notes.push(format!(
            "it stopped with {} left",
            count(runs.untried, "shape")
        ));
    }
    let checked_runs = runs.tried.iter().filter_map(|tried| tried.checked.as_ref());
    let unfinished = checked_runs
        .filter(|it| it.verdict == Verdict::NotJudged)
        .count();
    if unfinished > 0 {
        let shapes = count(unfinished, "shape");
        notes.push(format!(
            "on {shapes}, the build with checks ran out of time, memory or stack"
        ));
    }
    notes
}
