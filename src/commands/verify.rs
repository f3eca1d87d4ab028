//! Checks that the jury's submissions get the jury's verdicts.

use anyhow::{Result, ensure};

use super::driver::{for_each, with_context};
use crate::cli::{Jobs, Output};
use crate::engine::{Context, Judging, Outcome, Referees, Target, prepare};
use crate::language::MissingTool;
use crate::model::{
    CaseReport, Event, Profile, Skipped, Status, Subject, Verdict, Verified, show_duration,
};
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
        if let Event::Verified(row) = &row {
            has_run = true;
            if row.verdict == Verdict::JudgeError {
                status = Status::Error;
            } else if !row.matches {
                status = status.max(Status::Rejected);
            }
        }
        (context.emit)(row);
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

fn verify_one(context: Context, problem: &Problem, submission: &Submission) -> Result<Event> {
    let expectations = &submission.expectations;
    let whole = || expectations.iter().filter(|own| own.scope.is_none());
    let labels: Vec<String> = whole()
        .map(Expectation::label)
        .filter(|label| !label.is_empty())
        .collect();
    let subject = Subject {
        problem: problem.id.clone(),
        solution: Some(submission.name.clone()),
        profile: Profile::Judge,
        has_alternatives: true,
    };
    let expected = if labels.is_empty() {
        "rules".to_owned()
    } else {
        labels.join("+")
    };
    let skipped = |reason: String| {
        Event::Skipped(Skipped {
            subject: subject.clone(),
            expected: expected.clone(),
            message: format!("skipped {}: {reason}", submission.name),
            reason,
        })
    };
    let source = match &submission.source {
        Ok(source) => source,
        Err(reason) => return Ok(skipped(reason.clone())),
    };
    let is_forbidden = |verdict: Verdict| whole().any(|own| own.forbids(verdict));
    let judging = Judging {
        skips_decided: expectations
            .iter()
            .all(|own| own.permitted.is_none() && own.required.is_none() && own.message.is_none()),
        stops_at: &|report: &CaseReport| is_forbidden(report.verdict),
        ..Judging::new(context, problem, source)
    };
    let Outcome {
        summary,
        results,
        groups,
        ..
    } = match judging.run() {
        Err(error) if error.is::<MissingTool>() => return Ok(skipped(format!("{error:#}"))),
        outcome => outcome?,
    };
    let verdicts = || results.iter().map(|result| result.verdict);
    let telling = verdicts()
        .find(|verdict| is_forbidden(*verdict))
        .or(verdicts().find(|verdict| whole().any(|own| own.wants(*verdict))));
    let actual = telling.unwrap_or(summary.verdict);
    let complaint = match results.is_empty() {
        true => (!whole().any(|own| own.wants(actual)))
            .then(|| summary.message.clone().unwrap_or_default()),
        false => expectations
            .iter()
            .find_map(|own| own.complaint(problem, &results, &groups)),
    };
    if complaint.is_none() {
        check_margin(judging, submission, &results)?;
    }
    Ok(Event::Verified(Verified {
        subject,
        expected,
        verdict: actual,
        matches: complaint.is_none(),
        score: summary.score,
        slowest: results
            .iter()
            .map(|result| result.usage.cpu)
            .max()
            .unwrap_or_default(),
        message: complaint.or(summary.message.filter(|_| actual == summary.verdict)),
    }))
}

/// Warns if a submission that must be too slow is so near a measured limit that the format allows none.
fn check_margin(judging: Judging, submission: &Submission, results: &[CaseReport]) -> Result<()> {
    let Judging {
        context,
        problem,
        source,
        ..
    } = judging;
    let Some(margin) = problem.slow_margin else {
        return Ok(());
    };
    for expectation in submission
        .expectations
        .iter()
        .filter(|own| own.bounds_from_above())
    {
        let slow = problem.cases.iter().zip(results).filter(|(case, result)| {
            expectation.covers(case) && result.verdict == Verdict::TimeLimit
        });
        let mut longer = Problem {
            cases: slow.map(|(case, _)| case.clone()).collect(),
            ..problem.clone()
        };
        longer.settings.limits.time = problem.settings.limits.time.mul_f64(margin);
        let is_slow = |report: &CaseReport| report.verdict == Verdict::TimeLimit;
        let again = Judging {
            stops_at: &is_slow,
            ..Judging::new(
                Context {
                    emit: &drop,
                    ..context
                },
                &longer,
                source,
            )
        }
        .run()?;
        if again
            .results
            .last()
            .is_some_and(|last| last.verdict != Verdict::TimeLimit)
        {
            let [limit, needed] =
                [problem, &longer].map(|problem| show_duration(problem.settings.limits.time));
            context.warn(format!(
                "no time limit fits {} on this machine: the others need {limit}, and {} \
                 ends within {needed}; set `limits.time_limit`",
                problem.id, submission.name
            ));
        }
    }
    Ok(())
}
