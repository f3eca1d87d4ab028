//! `scale`: runs a solution at growing sizes, one at a time, so that nothing else affects its times.

use anyhow::{Result, bail};

use super::load::timed_plan;
use crate::engine::context::Context;
use crate::engine::plan::Purpose;
use crate::engine::stress::{
    GeneratorArgs, Measurement, Programs, Setup, check_judge_error, estimate_growth,
    length_in_values,
};
use crate::format::{LARGEST_SIZE, Order, Shape};
use crate::model::{
    ByteSize, CaseReport, Data, Event, GeneratedInput, Status, Suggestion, Summary, Verdict,
    show_duration,
};
use crate::problem::{Case, Found};
use crate::text::shown;

/// A format's lengths grow exponentially, so the last sizes are close together.
const SIZES: [u32; 15] = [
    1,
    2,
    3,
    5,
    8,
    12,
    18,
    27,
    40,
    55,
    65,
    75,
    83,
    91,
    LARGEST_SIZE,
];
const SEED: u64 = 1;

/// Emits a case for each size up to the first failure, the growth, and the result.
/// `format` is the text after `--format`.
pub fn scale(context: Context, found: &Found, format: Option<&str>) -> Result<Status> {
    let plan = timed_plan(context, found)?.with_purpose(Purpose::Scaling);
    let setup = Setup {
        format,
        with_checks: true,
        ..Setup::default()
    };
    let Some(programs) = Programs::build(context, &plan, setup)? else {
        return Ok(Status::Rejected);
    };
    let runs = measure_all(context, &programs)?;
    let last = &runs[runs.len() - 1].report;
    let bytes = |run: &Measurement| run.report.generated.unwrap_or_default().input_bytes.0;
    if !last.verdict.is_failure() && !grows(&runs, bytes) {
        context.warn(format!(
            "the input of {} does not get longer with the size, which is a generator's \
             second argument",
            programs.inputs.title()
        ));
    }
    let size_is_length = !grows(&runs, |run| run.length) && programs.inputs.generator.is_some();
    context.emit(Event::Growth {
        subject: plan.subject(),
        growth: estimate_growth(&runs, size_is_length),
    });
    context.emit(Event::Result {
        subject: plan.subject(),
        summary: summarize(
            last,
            programs.inputs.doubt(),
            plan.subject().target.command("check"),
        ),
    });
    Ok(last.verdict.into())
}

/// Whether any input is more than a quarter longer than the first, by this `length`.
fn grows(runs: &[Measurement], length: fn(&Measurement) -> u64) -> bool {
    runs.iter()
        .any(|run| length(run) > length(&runs[0]) * 5 / 4)
}

fn measure_all(context: Context, programs: &Programs) -> Result<Vec<Measurement>> {
    let tests = tests_in_largest(context, programs);
    let mut runs = Vec::new();
    for size in SIZES {
        context.announce(format!("running size {size} of {LARGEST_SIZE}"));
        let args = GeneratorArgs {
            tests,
            // With only a few different values, a set or a map would stay small.
            shape: Some(Shape::Uniform),
            ..GeneratorArgs::exact(SEED, size)
        };
        let run = measure(context, programs, args)?;
        context.emit(Event::Case {
            subject: programs.solution.plan.subject(),
            report: Box::new(run.report.clone()),
        });
        let has_failed = run.report.verdict.is_failure();
        runs.push(run);
        if has_failed {
            break;
        }
    }
    Ok(runs)
}

/// Every input of a format gets this many tests, so that only the tests themselves grow.
fn tests_in_largest(context: Context, programs: &Programs) -> Option<u64> {
    let format = programs.inputs.format.as_ref()?;
    if programs.inputs.generator.is_some() || !format.format.has_tests() {
        return None;
    }
    let order = Order {
        shape: Some(Shape::Uniform),
        ..LARGEST_SIZE.into()
    };
    let largest = format.generate(SEED, order, context.cancel);
    Some(largest.ok()?.tests)
}

/// There is no answer, so a run that stays within the limits is accepted. An input that fails is kept.
fn measure(context: Context, programs: &Programs, args: GeneratorArgs) -> Result<Measurement> {
    let size = args.size;
    programs.slots.with(|slot| {
        let Some(input) = programs.inputs.generate_legal(args, slot, context.cancel)? else {
            bail!(
                "the validator refuses the format's input for {args}; narrow the format, or \
                 write a generator"
            );
        };
        let bytes = slot.read(&input.path)?;
        let case = Case::new(format!("size-{size}"), Data::File(input.path), None);
        let report = programs.solution.grade(&case, slot, context.cancel)?;
        let mut report = check_judge_error(report, args)?;
        if size == LARGEST_SIZE
            && !report.verdict.is_failure()
            && !programs.solution.plan.problem.interactive
            && let Some(checked) = programs.run_with_checks(&case, slot, context.cancel)?
            && checked.verdict.is_failure()
        {
            let message = checked.message.unwrap_or_default();
            report.message = Some(format!("with runtime checks, {message}"));
            report.verdict = checked.verdict;
        }
        let input_bytes = ByteSize(bytes.len() as u64);
        report.generated = Some(GeneratedInput { size, input_bytes });
        if report.verdict.is_failure() {
            let problem = &programs.solution.plan.problem.id;
            let kept = context
                .cache()
                .keep_input(problem, &case.name, &bytes, None);
            report.input_path = Some(kept?);
        } else if report.verdict == Verdict::NotJudged {
            report.verdict = Verdict::Accepted;
            report.message = None;
        }
        let length = length_in_values(&bytes);
        Ok(Measurement { report, length })
    })
}

fn summarize(last: &CaseReport, doubt: Option<&str>, check: Suggestion) -> Summary {
    let GeneratedInput { size, input_bytes } = last.generated.unwrap_or_default();
    if let Some(path) = &last.input_path {
        let mut message = format!(
            "at size {size} of {LARGEST_SIZE}: {}\nthe input is kept as {}",
            last.message.as_deref().unwrap_or_default(),
            shown(path)
        );
        if doubt.is_some() {
            message += "; it may be invalid, since the format is a guess";
        }
        return Summary::new(last.verdict, message);
    }
    let cost = format!(
        "{} of {}, {} of {}",
        show_duration(last.usage.cpu),
        show_duration(last.limits.time),
        last.usage.memory,
        last.limits.memory
    );
    if let Some(doubt) = doubt {
        let message = format!(
            "size {size} of the guessed format, an input of {input_bytes}, took {cost}; \
             {doubt}"
        );
        return Summary::new(Verdict::NotJudged, message);
    }
    let message = format!(
        "size {size} fits: {cost}; the output was not checked, and another input may cost more; \
         `{check}` tries others"
    );
    Summary::new(Verdict::Accepted, message)
}
