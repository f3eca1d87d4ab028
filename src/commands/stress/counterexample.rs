//! `stress` from end to end: search, shrink, save and report.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};

use super::inputs::GeneratorArgs;
use super::programs::Programs;
use super::search::{Attempt, Failure, InputSearch, Progress, RAMP_ROUNDS};
use super::shrink::Shrinker;
use crate::engine::{Context, Judging, Target, diagnose, drawing_of, prepare, verdict_basis};
use crate::files::Fingerprint;
use crate::model::{
    ByteSize, CaseReport, Counterexample, Data, Event, Profile, Status, Verdict, is_cancelled,
    show_duration,
};
use crate::problem::{Case, Found, Problem};
use crate::text::{command_line, count, shown};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

/// What the user asked of a search.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// As the user named it, for the command that repeats the run.
    pub solution: Option<&'a Path>,
    pub brute: Option<&'a Path>,
    pub format: Option<&'a str>,
    pub profile: Option<Profile>,
    /// The failing case to shrink, in place of a search.
    pub case: Option<&'a str>,
    pub seed: Option<u64>,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    pub visualize: bool,
}

/// Searches one problem, and saves what it finds.
pub fn stress_problem(context: Context, found: &Found, options: Options) -> Result<Status> {
    let mut problem = prepare(context, found, Target::Solution(options.solution))?;
    let judged = (options.solution.is_none() && options.profile.is_none())
        .then(|| verdict_basis(context.workspace, &problem));
    options
        .brute
        .map_or(Ok(()), |path| problem.use_brute(path))?;
    let case = options
        .case
        .map(|name| problem.case(name).cloned())
        .transpose()?;
    let options = Options {
        case: case.as_ref().map(|case| case.name.as_str()),
        ..options
    };
    let Some(mut programs) = Programs::build(context, problem, options, true)? else {
        return Ok(Status::Rejected);
    };
    let (seed, mut progress) = (
        options.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
        Progress::default(),
    );
    let failure = match &case {
        Some(case) => Some(failure_on(context, &programs, case)?),
        None => search(context, &mut programs, options, seed, &mut progress)?,
    };
    let Some(failure) = failure else {
        return Ok(Status::Success);
    };

    let found_bytes = ByteSize(failure.input.len() as u64);
    let mut shrinker = Shrinker {
        context,
        programs: &programs,
        seed,
        best: failure,
    };
    shrinker.run();
    let best = shrinker.best;
    let (name, path, fate) = keep(context, &programs, &best)?;
    if let Some(mut judged) = judged.filter(|_| {
        programs.inputs.are_trusted
            && !best.needs_checks
            && (programs.brute.is_some() || best.answer.is_none())
    }) {
        let answer = best.answer.as_ref().map(|_| path.with_extension("out"));
        judged.absorb(&Fingerprint::take([path.clone()].into_iter().chain(answer)));
        judged.absorb(&programs.sources);
        context
            .cache()
            .record_verdict(&found.key(), best.report.verdict, &judged);
    }
    let how = case.as_ref().map_or(
        format!("found after {}", count(progress.passed + 1, "input")),
        |case| format!("taken from {}", case.name),
    );
    let shrunk = match ByteSize(best.input.len() as u64) {
        bytes if bytes < found_bytes => format!("shrunk from {found_bytes} to {bytes}, "),
        _ => String::new(),
    };
    let checks = if best.needs_checks {
        "; only a build with checks fails on it, as `judge test --profile sanitize` shows"
    } else {
        ""
    };
    let case = Case {
        input: Data::File(path.clone()),
        ..best.case(name)
    };
    let report = examine(context, &programs, &case, &best);
    let drawing = options
        .visualize
        .then(|| drawing_of(context, &programs.problem, &report).ok()?);
    let diagnosis = (options.visualize && report.verdict == Verdict::RuntimeError).then(|| {
        let problem = Problem {
            cases: vec![case],
            ..programs.problem.clone()
        };
        diagnose(
            Judging::new(
                Context {
                    emit: &drop,
                    ..context
                },
                &problem,
                problem.required_solution().ok()?,
            ),
            &report,
            &programs.sources,
        )
        .ok()?
    });
    let counterexample = Counterexample {
        subject: programs.subject.clone(),
        case: report,
        findings: [diagnosis, drawing]
            .into_iter()
            .flatten()
            .flatten()
            .collect(),
        message: format!("{how}, {shrunk}{fate}{checks}"),
        command: command(&programs.problem, options, seed, progress.next_round),
        path,
        seed,
        generator_seed: best.args.seed,
        size: best.args.size,
    };
    (context.emit)(Event::Counterexample(Box::new(counterexample)));
    Ok(Status::Rejected)
}

/// How the solution fails a case that the user already has.
fn failure_on(context: Context, programs: &Programs, case: &Case) -> Result<Failure> {
    let failure = programs.slots.with(|slot| {
        Failure::on(
            programs,
            case,
            GeneratorArgs::default(),
            true,
            slot,
            context.cancel,
        )
    })?;
    let is_visible = |failure: &Failure| {
        programs.brute.is_some()
            || ![Verdict::WrongAnswer, Verdict::Presentation].contains(&failure.report.verdict)
    };
    ensure!(
        failure.as_ref().is_none_or(is_visible),
        "a wrong answer cannot be shrunk without a brute; write one, or use --brute FILE"
    );
    failure.with_context(|| {
        format!(
            "the solution does not fail case {}, so there is nothing to shrink; leave out \
             --case to search",
            case.name
        )
    })
}

/// `None` if every input passed, which has then been reported.
fn search(
    context: Context,
    programs: &mut Programs,
    options: Options,
    seed: u64,
    progress: &mut Progress,
) -> Result<Option<Failure>> {
    let (started, duration) = (
        Instant::now(),
        options
            .duration
            .or(options.runs.is_none().then_some(DEFAULT_DURATION)),
    );
    let (rounds, deadline) = (
        options.runs.unwrap_or(usize::MAX / 1000),
        duration.map(|duration| started + duration),
    );
    let run = |programs: &Programs, progress: &mut Progress| {
        InputSearch {
            context,
            programs,
            seed,
            rounds,
            deadline,
        }
        .run(progress)
    };
    let mut outcome = run(programs, progress);
    // What the short cuts found counts only if an ordinary run finds it too.
    if let Ok(Some(Failure {
        input,
        args,
        needs_checks,
        report,
        ..
    })) = &outcome
    {
        programs.end_short_cuts(context)?;
        let again = programs.slots.with(|slot| {
            Attempt::on(
                programs,
                &slot.clean(&Data::Bytes(input.clone()), "generated")?,
                *args,
                *needs_checks,
                slot,
                context.cancel,
            )
        });
        match again {
            Ok(Attempt::Failed(failure)) => outcome = Ok(Some(failure)),
            Ok(_) => {
                context.warn(format!(
                    "the input for {args} got {} once, and passed an ordinary run; the \
                     solution's behaviour may vary",
                    report.verdict
                ));
                outcome = run(programs, progress);
            }
            Err(error) => outcome = Err(error),
        }
    }
    let search = InputSearch {
        context,
        programs,
        seed,
        rounds,
        deadline,
    };
    let tests = if progress.tests > progress.passed {
        format!(" with {}", count(progress.tests, "test"))
    } else {
        String::new()
    };
    let capped = if progress.size_cap.is_some() {
        ", where brute gets slow"
    } else {
        ""
    };
    let illegal = progress
        .illegal
        .as_ref()
        .map(|(_, number)| format!("; {number} more taken for illegal"))
        .unwrap_or_default();
    let message = format!(
        "{}{tests} passed in {}, at sizes up to {}{capped}{illegal} (--seed {seed})",
        count(progress.passed, "input"),
        show_duration(started.elapsed()),
        progress.largest_passed
    );
    match (outcome, &progress.illegal) {
        (Ok(None), Some((reason, _))) if progress.passed == 0 => bail!(
            "no input of the format was legal; correct the format, or write a \
             generator. Of the last, {reason:#}"
        ),
        (Ok(None), _) => {
            if search.ignores_seed(progress)? {
                context.warn(format!(
                    "{} prints the same input for every seed; seed it with its first argument",
                    programs.inputs.title()
                ));
            }
            (context.emit)(Event::Survived {
                subject: programs.subject.clone(),
                inputs: progress.passed,
                tests: progress.tests,
                seed,
                message,
            });
            Ok(None)
        }
        (Err(error), _) if is_cancelled(&error) => {
            (context.emit)(Event::Note(format!("stopped; {message}")));
            Err(error)
        }
        (outcome, _) => outcome,
    }
}

/// Saves a failure as a case; or under `.judge`, if it may be illegal. Returns its name, its path and what to say.
fn keep(
    context: Context,
    programs: &Programs,
    failure: &Failure,
) -> Result<(String, PathBuf, String)> {
    const NAME: &str = "counterexample";
    let answer = failure
        .answer
        .as_deref()
        .filter(|_| programs.brute.is_some());
    if programs.inputs.are_trusted {
        let (name, path) =
            crate::problem::keep_counterexample(&programs.problem, &failure.input, answer)?;
        return Ok((name, path.clone(), format!("saved as {}", shown(&path))));
    }
    let store = |bytes: &[u8], ending: &str| {
        programs.slots.with(|slot| {
            context.cache().keep_output(
                &programs.subject,
                NAME,
                ending,
                &slot.clean(&Data::Bytes(bytes.to_vec()), "kept")?,
            )
        })
    };
    answer.map(|answer| store(answer, "ans")).transpose()?;
    let path = store(&failure.input, "in")?;
    Ok((
        NAME.to_owned(),
        path.clone(),
        format!(
            "kept as {}; it may break the problem's limits, so it becomes a case only \
             once the format is saved",
            shown(&path)
        ),
    ))
}

/// Runs the saved case once more, for something to show. After Ctrl-C, only its verdict is known.
fn examine(context: Context, programs: &Programs, case: &Case, failure: &Failure) -> CaseReport {
    let rerun = programs.slots.with(|slot| {
        programs
            .grade(
                case,
                failure.needs_checks,
                failure.args,
                slot,
                context.cancel,
            )?
            .keep(case, &programs.subject, context.cache())
    });
    let note = match rerun {
        Ok(report) if report.verdict == failure.report.verdict => return report,
        Ok(_) => "it failed once, and then did not fail alike: the solution's behaviour varies",
        Err(_) => "the best so far; `judge test` shows how it fails",
    };
    CaseReport::new(
        case.name.clone(),
        failure.report.verdict,
        programs.problem.limits_for(case),
        Some(note.to_owned()),
    )
}

/// It gives `--runs` where that changes the sizes, or where a slower machine could run out of time.
fn command(problem: &Problem, options: Options, seed: u64, rounds: usize) -> String {
    let runs = options
        .runs
        .filter(|&runs| runs < RAMP_ROUNDS)
        .or((rounds > RAMP_ROUNDS).then_some(rounds));
    let mut words = ["judge", "stress", &problem.id, "--seed", &seed.to_string()]
        .map(str::to_owned)
        .to_vec();
    words.extend(
        runs.into_iter()
            .flat_map(|runs| ["--runs".to_owned(), runs.to_string()]),
    );
    let path = |path: Option<&Path>| path.map(|path| path.display().to_string());
    for (flag, value) in [
        ("--solution", path(options.solution)),
        ("--brute", path(options.brute)),
        (
            "--format",
            options.format.map(|text| text.replace('\n', "; ")),
        ),
        (
            "--profile",
            options.profile.map(|profile| profile.name().to_owned()),
        ),
        ("--case", options.case.map(str::to_owned)),
    ] {
        words.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
    }
    command_line(&words.iter().map(String::as_str).collect::<Vec<_>>())
}
