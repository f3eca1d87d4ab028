//! The time limit of a package that states none: a multiple of the longest time that the jury permits.

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use super::context::Context;
use super::judging::Judging;
use crate::language::MissingTool;
use crate::model::{CaseReport, Verdict, show_duration};
use crate::problem::{Case, Expectation, Problem, Submission, submissions};

/// What the jury's solutions get for each case while the limit is unknown.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// Sets the problem's time limit, if it is one to be measured.
pub fn calibrate(context: Context, problem: &mut Problem) -> Result<()> {
    let Some(calibration) = problem.calibration.take() else {
        return Ok(());
    };
    let mut measured = Problem {
        scoring: None,
        ..problem.clone()
    };
    measured.settings.limits.time = MEASURING_LIMIT;
    // The user's own cases must not move the jury's limit.
    let own_cases = problem.cases_folder();
    let is_jurys = |case: &&Case| !case.files().any(|path| path.starts_with(&own_cases));
    let mut slowest = None;
    for Submission {
        source,
        mut expectations,
        ..
    } in submissions(problem)?
    {
        expectations.retain(|own| {
            own.bounds_from_below() && (calibration.margin.is_some() || own.is_right())
        });
        measured.cases = problem
            .cases
            .iter()
            .filter(is_jurys)
            .filter(|case| expectations.iter().any(|own| own.covers(case)))
            .cloned()
            .collect();
        if let (Ok(source), false) = (source, measured.cases.is_empty()) {
            measured.solutions = vec![source];
            slowest = slowest.max(slowest_case(
                context,
                &measured,
                expectations.iter().all(Expectation::is_right),
            )?);
        }
    }
    let limit = &mut problem.settings.limits.time;
    match slowest {
        Some(slowest) => {
            let steps = slowest.mul_f64(calibration.multiplier).div_duration_f64(calibration.step);
            *limit = calibration.step.mul_f64(steps.ceil().max(1.0));
            problem.slow_margin = calibration.margin;
        }
        None => context.warn(format!(
            "{} states no time limit, and has no accepted submission to measure one from; using {}. \
             Set `time_limit` in its problem.toml",
            problem.id,
            show_duration(*limit)
        )),
    }
    Ok(())
}

/// The longest time of the problem's one solution. `None` if it does not run to its end as it should.
fn slowest_case(context: Context, problem: &Problem, must_pass: bool) -> Result<Option<Duration>> {
    let (source, files) = (&problem.solutions[0], problem.files());
    let key = (
        "slowest case",
        source.path.as_os_str(),
        must_pass,
        Vec::from_iter(files.iter().map(OsString::from)),
    );
    let spoils = |verdict: Verdict| {
        matches!(verdict, Verdict::TimeLimit | Verdict::JudgeError)
            || (must_pass && verdict.is_failure())
    };
    let measure = || {
        context.announce(format!(
            "measuring the time limit with {}",
            problem.name_of(source)
        ));
        let context = Context {
            emit: &drop,
            on_build: &|_| (),
            ..context
        };
        let judging = Judging {
            stops_at: &|report: &CaseReport| spoils(report.verdict),
            ..Judging::new(context, problem, source)
        };
        match judging.run().map(|outcome| outcome.results) {
            // A minute of computing is the program's own doing, and too long to wait for twice.
            Ok(results)
                if results
                    .iter()
                    .any(|result| result.usage.cpu >= MEASURING_LIMIT) =>
            {
                Ok(None)
            }
            Ok(results) if !results.iter().any(|result| spoils(result.verdict)) => results
                .iter()
                .map(|result| Some(result.usage.cpu))
                .max()
                .ok_or(None),
            Err(error) if !error.is::<MissingTool>() => Err(Some(error)),
            _ => Err(None),
        }
    };
    context
        .cache()
        .remember(&key, || files.clone(), measure)
        .or_else(|error| error.map_or(Ok(None), Err))
}
