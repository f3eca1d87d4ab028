//! `verify`: checks that the jury's submissions get the verdicts that the jury expects.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::load::load;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::judging::{Judging, Outcome, TimeLimit, time_limit};
use crate::engine::parallel::{in_order, stop_if};
use crate::engine::plan::Plan;
use crate::engine::solution::{Checkers, build_validator, validate};
use crate::language::MissingTool;
use crate::model::{
    Cancel, CaseReport, Data, Event, Skipped, Status, Subject, Verdict, Verified, show_duration,
};
use crate::problem::{Case, Expectation, Found, Problem, Submission, submissions};
use crate::process::ExitReason;
use crate::text::shown;

/// Validates the cases, and emits one row for each submission. `None` if there is no submission,
/// and no invalid case.
pub fn verify(context: Context, found: &Found) -> Result<Option<Status>> {
    let problem = load(context, found)?;
    let submissions = submissions(&problem)?;
    let cases_status = validate_cases(context, &problem)?;
    if submissions.is_empty() {
        return Ok(match cases_status {
            Status::Success => None,
            status => Some(status),
        });
    }
    let limit = time_limit(context, &problem)?;
    // A checker in a missing language is an error, and not a reason to skip each submission.
    Checkers::build(context, &problem, None)?;

    let mut worst = None;
    for submission in &submissions {
        let check = Check {
            context,
            problem: &problem,
            limit,
            submission,
        };
        let row = check.run()?;
        if let Event::Verified(row) = &row {
            worst = worst.max(Some(status_of(row)));
        }
        context.emit(row);
    }
    if worst.is_none() {
        let id = &problem.id;
        context.warn(format!(
            "every submission of {id} was skipped, so nothing was verified"
        ));
    }
    Ok(Some(worst.unwrap_or(Status::Rejected).max(cases_status)))
}

/// Emits an error for each case that the problem's validator refuses.
fn validate_cases(context: Context, problem: &Problem) -> Result<Status> {
    let Some(validator) = build_validator(context, problem, None)? else {
        return Ok(Status::Success);
    };
    context.announce(format!("validating the cases of {}", problem.id));
    let slots = Slots::new(context.cache());
    let work = |case: &Case, cancel: &Cancel| {
        slots.with(|slot| {
            let run = validate(&validator, &slot.clean(&case.input, "input")?, slot, cancel)?;
            let name = match &case.input {
                Data::File(path) => shown(path),
                Data::Bytes(_) => format!("case {}", case.name),
            };
            Ok(match run.exit {
                ExitReason::Exited(0) => None,
                ExitReason::Exited(_) | ExitReason::Signalled(_) => Some(anyhow!(
                    "{} refuses {name}: it {}; correct one of them\n{}",
                    validator.title,
                    run.describe_exit(),
                    run.stderr.text().trim_end()
                )),
                _ => Some(validator.failure(&run, &format!("on {name}"))),
            })
        })
    };
    // An interactive problem with no cases is given an empty one, which is not the user's.
    let is_real = |case: &&Case| !matches!(&case.input, Data::Bytes(bytes) if bytes.is_empty());
    let cases = problem.cases.iter().filter(is_real);
    let mut status = Status::Success;
    in_order(cases, context.jobs, context.cancel, work, |refusal, _| {
        if let Some(refusal) = refusal {
            context.emit(Event::error(&refusal));
            status = Status::Error;
        }
        stop_if(false)
    })?;
    Ok(status)
}

fn status_of(row: &Verified) -> Status {
    if row.verdict == Verdict::JudgeError {
        Status::Error
    } else if row.matches {
        Status::Success
    } else {
        Status::Rejected
    }
}

/// The check of one submission.
struct Check<'a> {
    context: Context<'a>,
    problem: &'a Arc<Problem>,
    limit: TimeLimit,
    submission: &'a Submission,
}

impl Check<'_> {
    /// Returns the submission's row: `Verified` or `Skipped`.
    fn run(&self) -> Result<Event> {
        let mut plan = match &self.submission.source {
            Ok(source) => Plan::new(self.problem, source.clone()),
            Err(reason) => return Ok(self.skipped(reason.clone())),
        };
        plan.time_limit = self.limit.time;
        let expectations = self.submission.expectations.iter();
        plan.expected_phrases = expectations.flat_map(|own| own.message.clone()).collect();
        let is_last = |report: &CaseReport| self.forbids(report.verdict);
        let mut judging = Judging::new(self.context, &plan).until(&is_last);
        judging.skips_decided = self.expects_only_scores();
        let outcome = match judging.run() {
            Err(error) if error.is::<MissingTool>() => {
                return Ok(self.skipped(format!("{error:#}")));
            }
            outcome => outcome?,
        };
        let row = self.verified(&outcome);
        if row.matches {
            self.check_margin(&plan, &outcome.cases)?;
        }
        Ok(Event::Verified(row))
    }

    /// The expectations that are about all the cases, and not about a group.
    fn overall(&self) -> impl Iterator<Item = &Expectation> {
        let all = self.submission.expectations.iter();
        all.filter(|expectation| expectation.scope.is_none())
    }

    fn forbids(&self, verdict: Verdict) -> bool {
        self.overall()
            .any(|expectation| expectation.forbids(verdict))
    }

    fn wants(&self, verdict: Verdict) -> bool {
        self.overall().any(|expectation| expectation.wants(verdict))
    }

    fn expects_only_scores(&self) -> bool {
        self.submission.expectations.iter().all(|expectation| {
            expectation.permitted.is_none()
                && expectation.required.is_none()
                && expectation.message.is_none()
        })
    }

    fn subject(&self) -> Subject {
        Subject {
            problem: self.problem.id.clone(),
            solution: Some(self.submission.name.clone()),
            has_alternatives: true,
            ..Subject::default()
        }
    }

    /// Such as "WA" or "AC+TLE".
    fn expected(&self) -> String {
        let mut labels: Vec<String> = self.overall().map(Expectation::label).collect();
        labels.retain(|label| !label.is_empty());
        if labels.is_empty() {
            return "rules".to_owned();
        }
        labels.join("+")
    }

    fn skipped(&self, reason: String) -> Event {
        Event::Skipped(Skipped {
            subject: self.subject(),
            expected: self.expected(),
            message: format!("skipped {}: {reason}", self.submission.name),
            reason,
        })
    }

    fn verified(&self, outcome: &Outcome) -> Verified {
        let summary = &outcome.summary;
        // The row shows the verdict that decides whether the submission matches.
        let verdicts = || outcome.cases.iter().map(|case| case.verdict);
        let forbidden = verdicts().find(|verdict| self.forbids(*verdict));
        let wanted = verdicts().find(|verdict| self.wants(*verdict));
        let verdict = forbidden.or(wanted).unwrap_or(summary.verdict);
        let mut message = self.complaint(outcome);
        let matches = message.is_none();
        if matches && verdict == summary.verdict {
            message = summary.message.clone();
        }
        let slowest = outcome.cases.iter().map(|case| case.usage.cpu).max();
        Verified {
            subject: self.subject(),
            expected: self.expected(),
            verdict,
            matches,
            score: summary.score,
            slowest: slowest.unwrap_or_default(),
            message,
        }
    }

    /// How the outcome differs from what is expected, if it does.
    fn complaint(&self, outcome: &Outcome) -> Option<String> {
        let Outcome { cases, groups, .. } = outcome;
        if !cases.is_empty() {
            let mut all = self.submission.expectations.iter();
            return all.find_map(|expectation| expectation.complaint(self.problem, cases, groups));
        }
        if self.wants(outcome.summary.verdict) {
            return None;
        }
        Some(outcome.summary.message.clone().unwrap_or_default())
    }

    /// A submission that must be too slow must also be too slow for a measured limit times the
    /// package's margin. Otherwise no limit is valid, which is a warning.
    fn check_margin(&self, plan: &Plan, reports: &[CaseReport]) -> Result<()> {
        let Some(margin) = self.limit.slow_margin else {
            return Ok(());
        };
        let is_slow = |report: &CaseReport| report.verdict == Verdict::TimeLimit;
        let expectations = self.submission.expectations.iter();
        for expectation in expectations.filter(|expectation| expectation.bounds_from_above()) {
            let mut slow_cases = Vec::new();
            for (case, report) in plan.cases.iter().zip(reports) {
                if expectation.covers(case) && is_slow(report) {
                    slow_cases.push(case);
                }
            }
            let mut longer = plan.with_cases(slow_cases);
            longer.time_limit = plan.time_limit.mul_f64(margin);
            let again = Judging::new(self.context.silent(), &longer)
                .until(&is_slow)
                .run()?;
            if again.cases.last().is_some_and(|last| !is_slow(last)) {
                self.context.warn(format!(
                    "no time limit fits {} on this machine: the other submissions need {}, but \
                     {} must be too slow, and it ends within {}; set `limits.time_limit`",
                    self.problem.id,
                    show_duration(plan.time_limit),
                    self.submission.name,
                    show_duration(longer.time_limit)
                ));
            }
        }
        Ok(())
    }
}
