//! Runs the solution at growing sizes, one at a time, so that the timings are its own.

use anyhow::Result;

use super::growth;
use super::rig::{Draw, LARGEST_SIZE, Rig};
use crate::engine::Context;
use crate::model::{ByteSize, CaseReport, Event, Status, Summary, Verdict, show_duration};
use crate::problem::{Case, Data, Problem};

const SIZES: [u32; 12] = [1, 2, 3, 5, 8, 12, 18, 27, 40, 55, 75, LARGEST_SIZE];

pub fn scale(context: Context, problem: Problem) -> Result<Status> {
    let Some(rig) = Rig::build(context, problem, false)? else {
        return Ok(Status::Rejected);
    };
    let mut reports: Vec<CaseReport> = Vec::new();
    for size in SIZES {
        context.announce(format!("running size {size} of {LARGEST_SIZE}"));
        let draw = Draw { seed: 1, size };
        let report = rig.slots.with(|slot| {
            let input = rig.generate_legal(draw, slot, context.cancel)?;
            let generated = Some((size, ByteSize(input.metadata()?.len())));
            let case = Case::new(format!("size-{size}"), Data::File(input), None);
            let report = rig.grade(&case, draw, slot, context.cancel)?.report;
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
        (context.emit)(Event::Case(rig.subject.clone(), Box::new(report.clone())));
        let has_failed = report.verdict.is_failure();
        reports.push(report);
        if has_failed {
            break;
        }
    }

    let lengths = || {
        reports
            .iter()
            .filter_map(|report| Some(report.generated?.1))
    };
    if reports.len() == SIZES.len()
        && lengths().max()
            <= lengths()
                .next()
                .map(|first| ByteSize(first.0 + first.0 / 4))
    {
        context.warn(format!(
            "the input of {} does not get longer with SIZE, its second argument",
            rig.generator.title
        ));
    }
    (context.emit)(Event::Growth(
        rig.subject.clone(),
        growth::estimate(&reports),
    ));
    let summary = conclude(&reports[reports.len() - 1]);
    let status = summary.verdict.into();
    (context.emit)(Event::Result(rig.subject.clone(), summary));
    Ok(status)
}

fn conclude(last: &CaseReport) -> Summary {
    let (size, _) = last.generated.unwrap_or_default();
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
