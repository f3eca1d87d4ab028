//! Drawings of a case, by the problem's visualizer.

use anyhow::{Context as _, Result, ensure};

use super::context::Context;
use super::helper::Helper;
use crate::cache::Slots;
use crate::model::{ByteSize, Cancelled, CaseReport, Data, Finding, is_cancelled};
use crate::problem::{Problem, Role};
use crate::process::Streams;
use crate::text::read_limited;

/// What the visualizer makes of an input, an output and an answer. `None` if there is none, or if
/// it is broken: that is a warning, and never changes a verdict.
pub fn draw(
    context: Context,
    problem: &Problem,
    name: &str,
    files: [&Data; 3],
) -> Result<Option<Vec<u8>>, Cancelled> {
    match try_draw(context, problem, name, files) {
        Err(error) if is_cancelled(&error) => Err(Cancelled),
        drawn => Ok(drawn
            .inspect_err(|error| context.warn(format!("{error:#}")))
            .unwrap_or(None)),
    }
}

fn try_draw(
    context: Context,
    problem: &Problem,
    name: &str,
    [input, output, answer]: [&Data; 3],
) -> Result<Option<Vec<u8>>> {
    if problem.helper(Role::Visualizer)?.is_some() {
        context.announce(format!("drawing {name}"));
    }
    let Some(visualizer) = Helper::build(context, problem, Role::Visualizer)? else {
        return Ok(None);
    };
    Slots::new(context.cache()).with(|slot| {
        let copy = |data: &Data, name: &str| slot.copy(&slot.clean(data, "clean")?, name);
        let arguments = [
            copy(input, "input")?,
            copy(output, "output")?,
            copy(answer, "answer")?,
        ]
        .map(Into::into);
        let run = visualizer.run(
            &arguments,
            &slot.empty_folder("helper")?,
            Streams::to(slot.create("drawing")?),
            context.cancel,
        )?;
        ensure!(
            run.succeeded(),
            visualizer.failure(&run, "asked for a drawing")
        );
        read_limited(&slot.path("drawing"), ByteSize::mib(4))
            .context("the visualizer drew too much")
            .map(Some)
    })
}

/// A drawing of a failure.
pub fn drawing_of(
    context: Context,
    problem: &Problem,
    report: &CaseReport,
) -> Result<Option<Finding>, Cancelled> {
    let Some(evidence) = &report.evidence else {
        return Ok(None);
    };
    let [input, output] =
        [&evidence.input_path, &evidence.output_path].map(|path| Data::File(path.clone()));
    let answer = evidence
        .answer_path
        .clone()
        .map_or(Data::Bytes(Vec::new()), Data::File);
    let bytes = draw(context, problem, &report.name, [&input, &output, &answer])?;
    Ok(bytes.map(|bytes| Finding::Drawing {
        case: report.name.clone(),
        bytes,
    }))
}
