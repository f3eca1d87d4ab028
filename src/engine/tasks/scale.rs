//! `scale`: runs a solution at growing sizes, one at a time, so that nothing else affects its times.

use anyhow::{Result, bail};

use super::load::timed_plan;
use crate::engine::context::Context;
use crate::engine::plan::Purpose;
use crate::engine::stress::{GeneratorArgs, Programs, Setup, check_judge_error, estimate_growth};
use crate::format::LARGEST_SIZE;
use crate::model::{
    ByteSize, CaseReport, Data, Event, GeneratedInput, Status, Summary, Verdict, show_duration,
};
use crate::problem::{Case, Found};

const SIZES: [u32; 12] = [1, 2, 3, 5, 8, 12, 18, 27, 40, 55, 75, LARGEST_SIZE];

/// Emits a case for each size up to the first failure, the growth, and the result.
/// `format` is the text after `--format`.
pub fn scale(context: Context, found: &Found, format: Option<&str>) -> Result<Status> {
    let plan = timed_plan(context, found)?.with_purpose(Purpose::Scaling);
    let setup = Setup {
        format,
        ..Setup::default()
    };
    let Some(programs) = Programs::build(context, &plan, setup)? else {
        return Ok(Status::Rejected);
    };
    let mut reports = Vec::new();
    for size in SIZES {
        context.announce(format!("running size {size} of {LARGEST_SIZE}"));
        let report = measure(context, &programs, size)?;
        reports.push(report.clone());
        let has_failed = report.verdict.is_failure();
        context.emit(Event::Case {
            subject: plan.subject(),
            report: Box::new(report),
        });
        if has_failed {
            break;
        }
    }
    if reports.len() == SIZES.len() && !do_inputs_grow(&reports) {
        context.warn(format!(
            "the input of {} does not get longer with the size, which is a generator's \
             second argument",
            programs.inputs.title()
        ));
    }
    context.emit(Event::Growth {
        subject: plan.subject(),
        growth: estimate_growth(&reports),
    });
    let summary = summarize(&reports[reports.len() - 1]);
    let status = summary.verdict.into();
    let subject = plan.subject();
    context.emit(Event::Result { subject, summary });
    Ok(status)
}

/// There is no answer, so a run that stays within the limits is accepted.
fn measure(context: Context, programs: &Programs, size: u32) -> Result<CaseReport> {
    let args = GeneratorArgs::exact(1, size);
    programs.slots.with(|slot| {
        let Some(input) = programs.inputs.generate_legal(args, slot, context.cancel)? else {
            bail!(
                "the validator refuses the format's input for {args}; narrow the format, or \
                 write a generator"
            );
        };
        let input_bytes = ByteSize(input.path.metadata()?.len());
        let case = Case::new(format!("size-{size}"), Data::File(input.path), None);
        let report = programs.solution.grade(&case, slot, context.cancel)?;
        let mut report = check_judge_error(report, args)?;
        report.generated = Some(GeneratedInput { size, input_bytes });
        if report.verdict == Verdict::NotJudged {
            report.verdict = Verdict::Accepted;
            report.message = None;
        }
        Ok(report)
    })
}

/// Whether any input is more than a quarter longer than the first.
fn do_inputs_grow(reports: &[CaseReport]) -> bool {
    let length = |report: &CaseReport| report.generated.unwrap_or_default().input_bytes.0;
    let first = length(&reports[0]);
    reports
        .iter()
        .any(|report| length(report) > first + first / 4)
}

fn summarize(last: &CaseReport) -> Summary {
    let size = last.generated.unwrap_or_default().size;
    let message = if last.verdict == Verdict::Accepted {
        format!(
            "size {size} fits: {} of {}, {} of {}; the output was not checked",
            show_duration(last.usage.cpu),
            show_duration(last.limits.time),
            last.usage.memory,
            last.limits.memory
        )
    } else {
        let reason = last.message.as_deref().unwrap_or_default();
        format!("at size {size} of {LARGEST_SIZE}: {reason}")
    };
    Summary::new(last.verdict, message)
}
