//! `stress`: finds a failing input, shrinks it, saves it and reports it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::load::{timed_plan, verdict_basis};
use crate::engine::context::Context;
use crate::engine::explain::{diagnose, draw_failure};
use crate::engine::plan::Plan;
use crate::engine::stress::{
    Failure, Programs, RAMP_ROUNDS, Search, Setup, check_judge_error, shrink,
};
use crate::files::Fingerprint;
use crate::format::on_one_line;
use crate::model::{ByteSize, CaseReport, Counterexample, Data, Event, Finding, Profile, Status};
use crate::problem::{Case, Found, keep_counterexample};
use crate::text::{count, shown};

/// What the user asked of a stress test.
#[derive(Clone, Copy, Default)]
pub struct StressOptions<'a> {
    pub brute: Option<&'a Path>,
    pub format: Option<&'a str>,
    pub profile: Option<Profile>,
    /// A failing case to shrink, in place of a search.
    pub case: Option<&'a str>,
    pub seed: Option<u64>,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    /// Whether a counterexample gets a drawing, debug prints, and the line of a crash.
    pub explains: bool,
}

/// Searches one problem, and saves what it finds.
pub fn stress(context: Context, found: &Found, options: StressOptions) -> Result<Status> {
    let mut plan = timed_plan(context, found)?;
    let mut basis = None;
    match options.profile {
        Some(profile) => plan = plan.with_profile(profile),
        None => basis = verdict_basis(context, found, &plan),
    }
    let case = options
        .case
        .map(|name| context.case(&plan.problem, name))
        .transpose()?;
    let case = case.as_ref();
    let setup = Setup {
        brute: options.brute,
        format: options.format,
        case: case.map(|case| case.name.as_str()),
        with_checks: options.profile.is_none(),
    };
    let Some(mut programs) = Programs::build(context, &plan, setup)? else {
        return Ok(Status::Rejected);
    };
    let seed = options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let mut search = Search::new(context, seed, options.runs, options.duration);
    let failure = match case {
        Some(case) => Some(failure_on(context, &programs, case)?),
        None => search.run(&mut programs)?,
    };
    let Some(failure) = failure else {
        return Ok(Status::Success);
    };
    let origin = match case {
        Some(case) => format!("taken from {}", case.name),
        None => format!("found after {}", count(search.passed() + 1, "input")),
    };
    let found_size = failure.input.len();
    let failure = shrink(context, &programs, seed, failure);
    let saved = save(context, &programs, &failure)?;
    if let Some(basis) = basis {
        record_verdict(context, found, &programs, &failure, &saved, basis);
    }
    let (report, findings) = examine(context, &programs, &failure, &saved, options.explains);
    context.emit(Event::Counterexample(Box::new(Counterexample {
        subject: plan.subject(),
        case: report,
        findings,
        message: describe(&programs, &origin, found_size, &failure, &saved),
        command: command_to_repeat(&plan, options, setup.case, seed, search.rounds_done()),
        path: saved.path,
        seed,
        generator_seed: failure.args.seed,
        size: failure.args.size,
    })));
    Ok(Status::Rejected)
}

/// How the solution fails a case that the user already has.
fn failure_on(context: Context, programs: &Programs, case: &Case) -> Result<Failure> {
    let failure = programs.failure_on(case, context.cancel)?;
    let Some(failure) = failure else {
        bail!(
            "no failure was found on case {}, so there is nothing to shrink; leave out \
             --case to search",
            case.name
        );
    };
    ensure!(
        programs.judges_outputs() || !failure.report.verdict.is_wrong_output(),
        "a wrong answer cannot be shrunk without a brute; write one, or use --brute FILE"
    );
    Ok(failure)
}

/// Where a counterexample was saved.
struct Saved {
    name: String,
    path: PathBuf,
}

/// An input that may be illegal is kept under `.judge`, and does not become a case.
fn save(context: Context, programs: &Programs, failure: &Failure) -> Result<Saved> {
    let plan = &programs.solution.plan;
    let answer = failure.answer.as_deref();
    if programs.inputs.are_trusted {
        let (name, path) = keep_counterexample(&plan.problem, &failure.input, answer)?;
        return Ok(Saved { name, path });
    }
    let name = "counterexample".to_owned();
    let path = context
        .cache()
        .keep_input(&plan.problem.id, &name, &failure.input, answer)?;
    Ok(Saved { name, path })
}

/// The problem is now failing, if `judge test` would fail on the new case too.
fn record_verdict(
    context: Context,
    found: &Found,
    programs: &Programs,
    failure: &Failure,
    saved: &Saved,
    mut basis: Fingerprint,
) {
    if !programs.inputs.are_trusted || failure.needs_checks {
        return;
    }
    let mut files = vec![saved.path.clone()];
    if failure.answer.is_some() {
        files.push(saved.path.with_extension("out"));
    }
    basis.absorb(&Fingerprint::take(files));
    basis.absorb(&programs.sources);
    context
        .cache()
        .record_verdict(&found.key(), failure.report.verdict, &basis);
}

/// Runs the saved case once more, for its evidence. After Ctrl-C, only its verdict is known.
fn run_again(context: Context, programs: &Programs, case: &Case, failure: &Failure) -> CaseReport {
    let solution = programs.solution_that_failed(failure);
    let rerun = programs.slots.with(|slot| {
        let report = solution.grade_with_evidence(case, slot, context.cancel, |_, _| true)?;
        check_judge_error(report, failure.args)
    });
    let verdict = failure.report.verdict;
    let message = match rerun {
        Ok(report) if report.verdict == verdict => return report,
        Ok(_) => "it failed once, and not in the same way again: the solution's behaviour varies",
        Err(_) => "the best so far; `judge test` shows how it fails",
    };
    let limits = solution.plan.limits(case);
    CaseReport::new(case.name.clone(), verdict, limits, Some(message.to_owned()))
}

/// The report on the saved case, and the findings. Those are optional, so an error only leaves one out.
fn examine(
    context: Context,
    programs: &Programs,
    failure: &Failure,
    saved: &Saved,
    explains: bool,
) -> (CaseReport, Vec<Finding>) {
    let plan = &programs.solution.plan;
    let mut case = failure.case(saved.name.clone());
    case.input = Data::File(saved.path.clone());
    let report = run_again(context, programs, &case, failure);
    let mut findings = Vec::new();
    if explains {
        let diagnosis = diagnose(
            context.silent(),
            plan,
            &case,
            None,
            &report,
            &programs.sources,
        );
        findings.extend(diagnosis.unwrap_or_default());
        findings.extend(draw_failure(context, plan, &report).unwrap_or_default());
    }
    (report, findings)
}

/// How the counterexample was found, shrunk and saved.
fn describe(
    programs: &Programs,
    origin: &str,
    found_size: usize,
    failure: &Failure,
    saved: &Saved,
) -> String {
    let mut message = format!("{origin}, ");
    if failure.input.len() < found_size {
        let before = ByteSize(found_size as u64);
        let after = ByteSize(failure.input.len() as u64);
        message += &format!("shrunk from {before} to {after}, ");
    }
    let path = shown(&saved.path);
    if programs.inputs.are_trusted {
        message += &format!("saved as {path}");
    } else {
        message += &format!(
            "kept as {path}; it may be an invalid input, so it is not a case; once \
             problem.toml has the correct format, counterexamples become cases"
        );
    }
    if failure.needs_checks {
        message +=
            "; only a build with checks fails on it, as `judge test --profile sanitize` shows";
    }
    message
}

fn command_to_repeat(
    plan: &Plan,
    options: StressOptions,
    case: Option<&str>,
    seed: u64,
    rounds: usize,
) -> String {
    let runs = match options.runs {
        // With so few runs, their number decides the size of each input.
        Some(runs) if runs < RAMP_ROUNDS => Some(runs),
        // A slower machine could run out of time before it gets this far.
        _ if rounds > RAMP_ROUNDS => Some(rounds),
        _ => None,
    };
    let flags = [
        ("--seed", Some(seed.to_string())),
        ("--runs", runs.map(|runs| runs.to_string())),
        (
            "--brute",
            options.brute.map(|path| path.display().to_string()),
        ),
        ("--format", options.format.map(on_one_line)),
        ("--profile", options.profile.map(|it| it.name().to_owned())),
        ("--case", case.map(str::to_owned)),
    ];
    let mut command = plan.subject().target.command("stress");
    for (flag, value) in flags {
        if let Some(value) = value {
            command = command.option(flag, &value);
        }
    }
    command.to_string()
}
