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
    let shrinking = describe_shrinking(context, found_size, failure.input.len());
    let saved = save(context, &programs, &failure)?;
    if let Some(basis) = basis {
        record_verdict(context, found, &programs, &failure, &saved, basis);
    }
    let saving = describe_saving(&programs, &failure, &saved);
    let (report, findings) = examine(context, &programs, &failure, &saved, options.explains);
    context.emit(Event::Counterexample(Box::new(Counterexample {
        subject: plan.subject(),
        case: report,
        findings,
        message: format!("{origin}, {shrinking}{saving}"),
        not_checked: programs.inputs.unchecked(),
        is_new_case: saved.is_new_case,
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
    is_new_case: bool,
}

/// An input that may be illegal is kept under `.judge`, and does not become a case.
fn save(context: Context, programs: &Programs, failure: &Failure) -> Result<Saved> {
    let plan = &programs.solution.plan;
    let answer = failure.answer.as_deref();
    if programs.inputs.are_trusted {
        let (name, path) = keep_counterexample(&plan.problem, &failure.input, answer)?;
        let is_new_case = plan.problem.cases.iter().all(|case| case.name != name);
        return Ok(Saved {
            name,
            path,
            is_new_case,
        });
    }
    let name = "counterexample".to_owned();
    let path = context
        .cache()
        .keep_input(&plan.problem.id, &name, &failure.input, answer)?;
    Ok(Saved {
        name,
        path,
        is_new_case: false,
    })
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

/// Runs the saved case once more, for its evidence. Failing that, it gives the earlier report.
fn run_again(context: Context, programs: &Programs, case: &Case, failure: &Failure) -> CaseReport {
    let solution = programs.solution_that_failed(failure);
    let rerun = programs.slots.with(|slot| {
        let report = solution.grade_with_evidence(case, slot, context.cancel, |_, _| true)?;
        check_judge_error(report, failure.args)
    });
    let mut earlier = CaseReport {
        name: case.name.clone(),
        ..*failure.report.clone()
    };
    match rerun {
        Ok(report) if report.verdict == earlier.verdict => return report,
        Ok(report) => {
            let remark = format!("\n(a second run on this input got {})", report.verdict);
            *earlier.message.get_or_insert_default() += &remark;
        }
        Err(_) => {}
    }
    earlier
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

fn describe_shrinking(context: Context, before: usize, after: usize) -> String {
    let mut text = String::new();
    if after < before {
        let [before, after] = [before, after].map(|length| ByteSize(length as u64));
        text = format!("shrunk from {before} to {after}, ");
    }
    if context.cancel.is_cancelled() {
        text += "the smallest so far, ";
    }
    text
}

fn describe_saving(programs: &Programs, failure: &Failure, saved: &Saved) -> String {
    let path = shown(&saved.path);
    let mut text = if saved.is_new_case {
        format!("saved as {path}")
    } else if programs.inputs.are_trusted {
        format!("the same as {path}")
    } else {
        format!(
            "kept as {path}; it may be an invalid input, so it is not a case; once \
             problem.toml has the correct format, counterexamples become cases"
        )
    };
    if failure.needs_checks {
        let command = programs.solution.plan.subject().target.command("test");
        let command = command.option("--case", &saved.name);
        text += &format!(
            "; only a build with checks fails on it, as `{}` shows",
            command.option("--profile", "sanitize")
        );
    }
    text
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
