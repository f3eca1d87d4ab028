//! Tries a `brute` on the problem's own cases, before its answers are believed.

use std::fs;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};

use super::brute::{Brute, NoAnswer};
use super::checker::decide_on_output;
use super::executor::Job;
use super::helper::Helper;
use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::formats::size_of;
use crate::engine::plan::Plan;
use crate::model::{Budget, Verdict};
use crate::problem::Case;

/// A step is one case.
const TIME: Duration = Duration::from_secs(2);
const STEPS: u64 = 20;

/// It is an error if `brute` gives a wrong answer, or if it crashes and passes no case.
pub fn check_brute(
    context: Context,
    plan: &Plan,
    brute: &Brute,
    checker: Option<&Helper>,
) -> Result<()> {
    let title = brute.title();
    let cases = cases_to_try(plan);
    let slots = Slots::new(context.cache());
    let mut budget = Budget::new(TIME, STEPS);
    let mut has_passed = false;
    let mut crash = None;
    for case in &cases {
        context.announce(format!("trying {title} on case {}", case.name));
        let attempt = |slot: &Slot| {
            let job = Job::new(case, slot, context.cancel)?;
            try_case(plan, brute, checker, &job)
        };
        match slots.with(attempt)? {
            None => has_passed = true,
            Some(reason) if reason.was_too_large => {}
            Some(reason) => _ = crash.get_or_insert(reason.error),
        }
        budget.spend();
        if budget.is_spent() {
            break;
        }
    }
    match crash {
        Some(crash) if !has_passed => bail!(
            "{title} passes none of the cases that it was tried on; correct it, or add a case \
             that is small enough for it\n{crash:#}"
        ),
        Some(crash) => context.warn(format!("{crash:#}")),
        None if !has_passed && !cases.is_empty() => context.warn(format!(
            "{title} is not checked, since it ran out of time or memory on each case that it \
             was tried on; add a small case with its answer"
        )),
        None => {}
    }
    Ok(())
}

/// Those with an answer that need nothing but their input, the smallest first.
fn cases_to_try(plan: &Plan) -> Vec<&Case> {
    let is_plain = |case: &&Case| {
        case.answer.is_some() && case.solution_arguments.is_empty() && case.attachments.is_none()
    };
    let mut cases = Vec::from_iter(plan.problem.cases.iter().filter(is_plain));
    cases.sort_by_cached_key(|case| size_of(case));
    cases
}

/// `None` if `brute` passes. A wrong answer is an error.
fn try_case(
    plan: &Plan,
    brute: &Brute,
    checker: Option<&Helper>,
    job: &Job,
) -> Result<Option<NoAnswer>> {
    let name = &job.case.name;
    let occasion = format!("on case {name}");
    let answer = match brute.try_briefly(&job.input, &occasion, job.slot, job.cancel)? {
        Ok(answer) => answer,
        Err(reason) => return Ok(Some(reason)),
    };
    fs::rename(answer.path, &job.output).context("cannot keep the brute's output")?;
    let decision = decide_on_output(checker, plan, job)?;
    let message = decision.message.unwrap_or_default();
    match decision.verdict {
        Verdict::Accepted => Ok(None),
        Verdict::NotJudged if plan.problem.lacks_checker() => Ok(None),
        Verdict::JudgeError => bail!("{occasion}, {message}"),
        verdict => bail!(
            "{} gets {verdict} {occasion}, so its answers cannot be trusted; correct it, or the \
             answer of that case\n{message}",
            brute.title()
        ),
    }
}
