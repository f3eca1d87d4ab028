//! `stress` from end to end: search, shrink, save and report.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::programs::Programs;
use super::search::{Failure, InputSearch, Progress, RAMP_ROUNDS};
use super::shrink::Shrinker;
use crate::commands::scaffold;
use crate::engine::{Context, Target, drawing_of, prepare, verdict_basis};
use crate::files::Fingerprint;
use crate::model::{
    ByteSize, CaseReport, Counterexample, Data, Event, Status, is_cancelled, show_duration,
};
use crate::problem::{Case, Found, Problem};
use crate::text::{command_line, count, shown};

const DEFAULT_DURATION: Duration = Duration::from_secs(10);

/// What the user asked of a search.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// As the user named it, for the command that repeats the run.
    pub solution: Option<&'a Path>,
    pub seed: Option<u64>,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    pub visualize: bool,
}

/// Searches one problem, and saves what it finds as a case.
pub fn stress_problem(context: Context, found: &Found, options: Options) -> Result<Status> {
    let problem = prepare(context, found, Target::Solution(options.solution))?;
    let judged = options
        .solution
        .is_none()
        .then(|| verdict_basis(context.workspace, &problem));
    let Some(programs) = Programs::build(context, problem, true)? else {
        return Ok(Status::Rejected);
    };
    let seed = options
        .seed
        .unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let duration = options
        .duration
        .or(options.runs.is_none().then_some(DEFAULT_DURATION));
    let started = Instant::now();
    let search = InputSearch {
        context,
        programs: &programs,
        seed,
        rounds: options.runs.unwrap_or(usize::MAX / 1000),
        deadline: duration.map(|duration| started + duration),
    };
    let mut progress = Progress::default();
    let survived = |progress: &Progress| {
        let capped = if progress.size_cap.is_some() {
            ", where brute gets slow"
        } else {
            ""
        };
        let (inputs, time) = (
            count(progress.passed, "input"),
            show_duration(started.elapsed()),
        );
        format!(
            "{inputs} passed in {time}, at sizes up to {}{capped} (--seed {seed})",
            progress.largest_passed
        )
    };
    let failure = match search.run(&mut progress) {
        Ok(Some(failure)) => failure,
        Ok(None) => {
            if search.ignores_seed(&progress)? {
                context.warn(format!(
                    "{} prints the same input for every seed; seed it with its first argument",
                    programs.generator.title
                ));
            }
            let message = survived(&progress);
            (context.emit)(Event::Survived {
                subject: programs.subject.clone(),
                inputs: progress.passed,
                seed,
                message,
            });
            return Ok(Status::Success);
        }
        Err(error) => {
            if is_cancelled(&error) {
                (context.emit)(Event::Note(format!("stopped; {}", survived(&progress))));
            }
            return Err(error);
        }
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
    let (name, path) =
        scaffold::keep_counterexample(&programs.problem, &best.input, best.answer.as_deref())?;
    if let Some(mut judged) = judged {
        let answer = best.answer.as_ref().map(|_| path.with_extension("out"));
        judged.absorb(&Fingerprint::take([path.clone()].into_iter().chain(answer)));
        judged.absorb(&programs.inputs);
        context
            .cache()
            .record_verdict(&found.key(), best.report.verdict, &judged);
    }
    let shrunk = match ByteSize(best.input.len() as u64) {
        bytes if bytes < found_bytes => format!("shrunk from {found_bytes} to {bytes}, "),
        _ => String::new(),
    };
    let case = Case {
        input: Data::File(path.clone()),
        ..best.case(name)
    };
    let case = examine(context, &programs, &case, &best);
    let drawing = options
        .visualize
        .then(|| drawing_of(context, &programs.problem, &case).ok()?);
    let counterexample = Counterexample {
        case,
        findings: Vec::from_iter(drawing.flatten()),
        message: format!(
            "found after {}, {shrunk}saved as {}",
            count(progress.passed + 1, "input"),
            shown(&path)
        ),
        command: command(&programs.problem, options, seed, progress.next_round),
        path,
        seed,
        generator_seed: best.args.seed,
        size: best.args.size,
    };
    (context.emit)(Event::Counterexample(
        programs.subject.clone(),
        Box::new(counterexample),
    ));
    Ok(Status::Rejected)
}

/// Runs the saved case once more, for something to show. After Ctrl-C, only its verdict is known.
fn examine(context: Context, programs: &Programs, case: &Case, failure: &Failure) -> CaseReport {
    let rerun = programs.slots.with(|slot| {
        programs
            .grade(case, failure.args, slot, context.cancel)?
            .keep(case, &programs.subject, context.cache())
    });
    let note = match rerun {
        Ok(report) if report.verdict == failure.report.verdict => return report,
        Ok(_) => "it failed once, and then did not fail alike: the solution's behaviour varies",
        Err(_) => "the best so far; `judge test` shows how it fails",
    };
    CaseReport::unmeasured(
        case.name.clone(),
        failure.report.verdict,
        programs.problem.limits_for(case),
        note.to_owned(),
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
    words.extend(
        options
            .solution
            .into_iter()
            .flat_map(|path| ["--solution".to_owned(), path.display().to_string()]),
    );
    command_line(&words.iter().map(String::as_str).collect::<Vec<_>>())
}
