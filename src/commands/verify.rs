//! Checks that the jury's submissions get the jury's verdicts.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::driver::{for_each, with_context};
use crate::cli::{Jobs, Output};
use crate::engine::{Context, Judging, Referees, Target, prepare};
use crate::language::MissingTool;
use crate::model::{CaseReport, Event, Profile, Status, Subject, Verdict, Verified};
use crate::problem::{Expectation, Problem, Submission, find_workspace, select, submissions};
use crate::report::{Reporter, View};
use crate::text::list;

/// Verifies each problem that has submissions.
pub fn verify(names: &[String], jobs: &Jobs, output: &Output) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, names)?;
    let advice = "put programs in submissions/accepted/, submissions/wrong_answer/ and so on";
    with_context(
        &workspace,
        &Reporter::new(View::Submissions, output.json),
        Some(jobs),
        |context| {
            let mut without = Vec::new();
            let status = for_each(context, &problems, |context, found| {
                let status =
                    verify_problem(context, prepare(context, found, Target::Submissions)?)?;
                without.extend(status.is_none().then(|| found.id.clone()));
                Ok(status.unwrap_or(Status::Success))
            })?;
            let complaint = format!("no submissions to verify in {}; {advice}", list(&without));
            ensure!(without.len() < problems.len(), complaint);
            if !without.is_empty() {
                context.warn(complaint);
            }
            Ok(status)
        },
    )
}

/// `None` if the problem has no submissions.
fn verify_problem(context: Context, problem: Problem) -> Result<Option<Status>> {
    let all = submissions(&problem)?;
    if all.is_empty() {
        return Ok(None);
    }

    // A checker in a missing language must not pass for a reason to skip each submission.
    Referees::build(context, &problem)?;

    let (mut status, mut has_run) = (Status::Success, false);
    for submission in &all {
        let row = verify_one(context, &problem, submission)?;
        has_run |= row.actual.is_some();
        status = status.max(match row.actual {
            Some(Verdict::JudgeError) => Status::Error,
            Some(_) if !row.matches => Status::Rejected,
            _ => Status::Success,
        });
        (context.emit)(Event::Verified(row));
    }
    if !has_run {
        context.warn(format!(
            "every submission of {} was skipped, so nothing was verified",
            problem.id
        ));
        status = Status::Rejected;
    }
    Ok(Some(status))
}

fn verify_one(context: Context, problem: &Problem, submission: &Submission) -> Result<Verified> {
    let expectations = &submission.expectations;
    let skipped = |reason: String| Verified {
        subject: Subject {
            problem: problem.id.clone(),
            solution: Some(submission.name.clone()),
            profile: Profile::Judge,
            has_alternatives: true,
        },
        expected: expectations
            .iter()
            .map(Expectation::label)
            .collect::<Vec<_>>()
            .join("+"),
        actual: None,
        matches: false,
        slowest: Duration::ZERO,
        message: Some(reason),
    };
    let source = match &submission.source {
        Ok(source) => source,
        Err(reason) => return Ok(skipped(reason.clone())),
    };
    let is_forbidden = |verdict: Verdict| {
        verdict != Verdict::NotJudged
            && expectations
                .iter()
                .any(|expectation| !expectation.permitted.contains(&verdict))
    };

    let judging = Judging {
        context,
        problem,
        source,
        profile: Profile::Judge,
        visualize: false,
        draft: None,
        stops_at: &|report: &CaseReport| is_forbidden(report.verdict),
    };
    let outcome = match judging.run() {
        Err(error) if error.is::<MissingTool>() => return Ok(skipped(format!("{error:#}"))),
        outcome => outcome?,
    };
    let verdicts = if outcome.verdicts.is_empty() {
        vec![outcome.summary.verdict]
    } else {
        outcome.verdicts
    };
    let is_wanted = |verdict: &&Verdict| {
        verdict.is_failure()
            && expectations
                .iter()
                .all(|expectation| expectation.required.contains(verdict))
    };
    let telling = verdicts
        .iter()
        .find(|verdict| is_forbidden(**verdict))
        .or(verdicts.iter().find(is_wanted));
    let actual = telling.copied().unwrap_or(outcome.summary.verdict);
    let is_met = |expectation: &Expectation| {
        verdicts
            .iter()
            .any(|verdict| expectation.required.contains(verdict))
    };
    Ok(Verified {
        actual: Some(actual),
        matches: !is_forbidden(actual) && expectations.iter().all(is_met),
        slowest: outcome.slowest,
        message: outcome
            .summary
            .message
            .filter(|_| actual == outcome.summary.verdict),
        ..skipped(String::new())
    })
}
