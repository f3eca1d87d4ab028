//! The time limit of a package that states none: a multiple of the jury's slowest right solution.

use std::time::Duration;

use anyhow::Result;

use super::context::Context;
use super::judging::Judging;
use crate::language::MissingTool;
use crate::model::{CaseReport, Data, Profile, Source, Verdict, show_duration};
use crate::problem::{Problem, submissions};

/// What the jury's solutions get for each case while the limit is unknown.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

/// Sets the problem's time limit, if it is one to be measured.
pub fn calibrate(context: Context, problem: &mut Problem) -> Result<()> {
    let Some(calibration) = problem.calibration.take() else {
        return Ok(());
    };
    let accepted: Vec<Source> = submissions(problem)?
        .into_iter()
        .filter(|submission| {
            submission.expectations.iter().any(|expectation| {
                expectation
                    .permitted
                    .iter()
                    .all(|verdict| *verdict == Verdict::Accepted)
            })
        })
        .filter_map(|submission| submission.source.ok())
        .collect();
    let mut measured = Problem {
        solutions: accepted,
        ..problem.clone()
    };
    measured.settings.limits.time = MEASURING_LIMIT;
    // The user's own cases must not move the jury's limit.
    let own_cases = problem.cases_folder();
    measured
        .cases
        .retain(|case| !matches!(&case.input, Data::File(path) if path.starts_with(&own_cases)));

    let files = measured.files();
    let key = (
        "slowest accepted",
        files
            .iter()
            .map(|path| path.as_os_str())
            .collect::<Vec<_>>(),
    );
    let slowest =
        context
            .cache()
            .remember(&key, || files.clone(), || slowest(context, &measured))?;
    let limit = &mut problem.settings.limits.time;
    match slowest {
        Some(slowest) => {
            let steps = slowest.mul_f64(calibration.multiplier).div_duration_f64(calibration.step);
            *limit = calibration.step.mul_f64(steps.ceil().max(1.0));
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

fn slowest(context: Context, problem: &Problem) -> Result<Option<Duration>> {
    let mut slowest = None;
    for source in &problem.solutions {
        context.announce(format!(
            "measuring the time limit with {}",
            problem.name_of(source)
        ));
        let judging = Judging {
            context: Context {
                emit: &drop,
                on_build: &|_| (),
                ..context
            },
            problem,
            source,
            profile: Profile::Judge,
            visualize: false,
            draft: None,
            stops_at: &|report: &CaseReport| report.verdict.is_failure(),
        };
        match judging.run() {
            Ok(outcome) if outcome.summary.verdict == Verdict::Accepted => {
                slowest = slowest.max(Some(outcome.slowest))
            }
            Err(error) if !error.is::<MissingTool>() => return Err(error),
            _ => {}
        }
    }
    Ok(slowest)
}
