//! Runs the solution at growing sizes, one at a time, so that the timings are its own.

use anyhow::{Context as _, Result};

use super::counterexample::Options;
use super::growth;
use super::inputs::GeneratorArgs;
use super::programs::Programs;
use crate::cli::{FormatFlag, Output, Solution};
use crate::commands::driver::{for_each, with_context};
use crate::engine::{Context, Target, prepare};
use crate::format::LARGEST_SIZE;
use crate::model::{
    ByteSize, CaseReport, Data, Event, GeneratedInput, Status, Summary, Verdict, show_duration,
};
use crate::problem::{Case, Problem, find_workspace, select};
use crate::report::{Reporter, View};

const SIZES: [u32; 12] = [1, 2, 3, 5, 8, 12, 18, 27, 40, 55, 75, LARGEST_SIZE];

/// Plots each problem's cost against its input's size.
pub fn scale(
    name: Option<String>,
    format: &FormatFlag,
    solution: &Solution,
    output: &Output,
) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, name.as_slice())?;
    with_context(
        &workspace,
        &Reporter::new(View::Cases, output.json),
        None,
        |context| {
            for_each(context, &problems, |context, found| {
                scale_problem(
                    context,
                    prepare(context, found, Target::Solution(solution.path.as_deref()))?,
                    Options {
                        format: format.text.as_deref(),
                        ..Options::default()
                    },
                )
            })
        },
    )
}

fn scale_problem(context: Context, problem: Problem, options: Options) -> Result<Status> {
    let Some(programs) = Programs::build(context, problem, options, false)? else {
        return Ok(Status::Rejected);
    };
    let mut reports: Vec<CaseReport> = Vec::new();
    for size in SIZES {
        context.announce(format!("running size {size} of {LARGEST_SIZE}"));
        let args = GeneratorArgs {
            seed: 1,
            size,
            tests: None,
        };
        let report = programs.slots.with(|slot| {
            let input = programs.inputs.generate_legal(args, slot, context.cancel)?;
let input = input.with_context(|| format!("the validator refuses the format's input for {args}; narrow the format, or write a \
    generator"))?.path;
            let generated = Some(GeneratedInput { size, input_bytes: ByteSize(input.metadata()?.len()) });
            let case = Case::new(format!("size-{size}"), Data::File(input), None);
            let report = programs.grade(&case, false, args, slot, context.cancel)?.report;
            Ok(match report.verdict {
                Verdict::NotJudged => CaseReport {
                    generated,
                    verdict: Verdict::Accepted,
                    message: None,
                    ..report
                },
                _ => CaseReport {
                    generated,
                    ..report
                },
            })
        })?;
        (context.emit)(Event::Case {
            subject: programs.subject.clone(),
            report: Box::new(report.clone()),
        });
        let has_failed = report.verdict.is_failure();
        reports.push(report);
        if has_failed {
            break;
        }
    }

    let lengths = || {
        reports
            .iter()
            .filter_map(|report| Some(report.generated?.input_bytes))
    };
    if reports.len() == SIZES.len()
        && lengths().max()
            <= lengths()
                .next()
                .map(|first| ByteSize(first.0 + first.0 / 4))
    {
        context.warn(format!(
            "the input of {} does not get longer with the size, which is a generator's \
             second argument",
            programs.inputs.title()
        ));
    }
    (context.emit)(Event::Growth {
        subject: programs.subject.clone(),
        growth: growth::estimate(&reports),
    });
    let summary = conclude(&reports[reports.len() - 1]);
    let status = summary.verdict.into();
    (context.emit)(Event::Result {
        subject: programs.subject.clone(),
        summary,
    });
    Ok(status)
}

fn conclude(last: &CaseReport) -> Summary {
    let size = last.generated.unwrap_or_default().size;
    let message = match last.verdict {
        Verdict::Accepted => format!(
            "size {size} fits: {} of {}, {} of {}; the output was not checked",
            show_duration(last.usage.cpu),
            show_duration(last.limits.time),
            last.usage.memory,
            last.limits.memory
        ),
        _ => format!(
            "at size {size} of {LARGEST_SIZE}: {}",
            last.message.as_deref().unwrap_or_default()
        ),
    };
    Summary::new(last.verdict, message)
}
