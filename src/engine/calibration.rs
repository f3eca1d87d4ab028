//! The time limit of a package that states none: a multiple of the jury's slowest right solution.

use std::ffi::OsString;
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
    let mut measured = problem.clone();
    measured.settings.limits.time = MEASURING_LIMIT;
    // The user's own cases must not move the jury's limit.
    let own_cases = problem.cases_folder();
    measured
        .cases
        .retain(|case| !matches!(&case.input, Data::File(path) if path.starts_with(&own_cases)));

    let mut slowest = None;
    for source in accepted {
        measured.solutions = vec![source];
        slowest = slowest.max(slowest_case(context, &measured)?);
    }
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

/// The longest time of the problem's one solution. `None` unless it passes, which may change.
fn slowest_case(context: Context, problem: &Problem) -> Result<Option<Duration>> {
    let (source, files) = (&problem.solutions[0], problem.files());
    let key = (
        "slowest case",
        source.path.as_os_str(),
        Vec::from_iter(files.iter().map(OsString::from)),
    );
    let measure = || {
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
            Ok(outcome) if outcome.summary.verdict == Verdict::Accepted => Ok(outcome.slowest),
            Err(error) if !error.is::<MissingTool>() => Err(Some(error)),
            _ => Err(None),
        }
    };
    match context.cache().remember(&key, || files.clone(), measure) {
        Ok(slowest) => Ok(Some(slowest)),
        Err(error) => error.map_or(Ok(None), Err),
    }
}
