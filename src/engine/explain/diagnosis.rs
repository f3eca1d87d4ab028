//! Runs a failing case once more with checks and symbols, for the user's own frames and debug prints.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::grader::Grader;
use super::judging::Judging;
use super::referees::Referees;
use super::runner::Runner;
use crate::build::Built;
use crate::cache::Slots;
use crate::files::Fingerprint;
use crate::language::{before_crash, cause, frames, is_header, read_source};
use crate::model::{CaseReport, Diagnosis, Finding, Frame, Profile, Source, Verdict};

/// `inputs` are the files that the solution was built from. `None` if there is nothing to add.
pub fn diagnose(
    judging: Judging,
    failure: &CaseReport,
    inputs: &Fingerprint,
) -> Result<Option<Finding>> {
    let Judging {
        context,
        problem,
        source,
        ..
    } = judging;
    let language = problem.language_of(source).context("no language")?;
    let own: Vec<&Path> = inputs
        .paths()
        .filter(|path| path.is_file() && (language.owns(path) || is_header(path)))
        .collect();
    let has_crashed = failure.verdict == Verdict::RuntimeError;
    let diagnosis = |report: &CaseReport, profile: Profile| {
        let (stderr, is_crash) = (
            report.stderr.text(),
            report.verdict == Verdict::RuntimeError,
        );
        let frame = |(path, line): (&Path, usize)| {
            let source = read_source(path)
                .lines()
                .nth(line.checked_sub(1)?)?
                .trim()
                .to_owned();
            Some(Frame {
                file: problem.name_of(&Source::file(path.to_owned())),
                line,
                source,
            })
        };
        let frames = frames(&stderr, &own, &context.workspace.root)
            .into_iter()
            .filter(|_| is_crash)
            .filter_map(frame)
            .collect();
        let prints = Some(before_crash(&stderr)).filter(|prints| {
            profile == Profile::Debug && *prints != before_crash(&failure.stderr.text())
        });
        Diagnosis {
            case: failure.name.clone(),
            cause: cause(&stderr).filter(|_| is_crash),
            prints: prints.unwrap_or_default().to_owned(),
            frames,
            stderr,
        }
    };
    let mut found = None;
    let is_checked_already = judging.profile == Profile::Debug;
    if !is_checked_already
        && language.has_profile(Profile::Debug)
        && language.has_local_prints(&Vec::from_iter(own.iter().map(|path| read_source(path))))
    {
        found = rerun(judging, &failure.name, Profile::Debug)?
            .map(|report| diagnosis(&report, Profile::Debug));
    }
    // The local build may want a header that is not there, or take another path.
    if has_crashed && found.as_ref().is_none_or(|found| found.frames.is_empty()) {
        let checked = language
            .has_profile(Profile::Sanitize)
            .then(|| rerun(judging, &failure.name, Profile::Sanitize));
        let checked = checked
            .transpose()?
            .flatten()
            .filter(|report| report.verdict == Verdict::RuntimeError);
        let prints = found.map(|found| found.prints).unwrap_or_default();
        found = Some(Diagnosis {
            prints,
            ..diagnosis(checked.as_ref().unwrap_or(failure), Profile::Sanitize)
        });
    }
    Ok(found
        .filter(|found| has_crashed || !found.frames.is_empty() || !found.prints.is_empty())
        .map(Finding::Diagnosis))
}

/// `None` if the source does not build in `profile`.
fn rerun(
    Judging {
        context,
        problem,
        source,
        ..
    }: Judging,
    case: &str,
    profile: Profile,
) -> Result<Option<CaseReport>> {
    context.announce(format!("running {case} with checks"));
    let mut problem = problem.clone();
    if profile == Profile::Debug {
        problem.serve_local_files();
    }
    let Built::Ready(mut program) = context
        .for_one_build()
        .build(&problem, source, profile)
        .outcome?
    else {
        return Ok(None);
    };
    program.prints_stack = true;
    let referees = Referees::build(context, &problem)?;
    let grader = Grader {
        runner: Runner {
            problem: &problem,
            program: &program,
            cache: context.cache(),
        },
        referees: &referees,
    };
    Slots::new(context.cache()).with(|slot| {
        Ok(Some(
            grader
                .grade(problem.case(case)?, slot, context.cancel)?
                .report,
        ))
    })
}
