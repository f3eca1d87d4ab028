//! Drawings of a case, by the problem's visualizer.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::engine::solution::Helper;
use crate::model::{ByteSize, Cancel, Cancelled, CaseReport, Data, Finding, is_cancelled};
use crate::problem::{Problem, Role};
use crate::process::Streams;
use crate::text::read_limited;

const LARGEST_DRAWING: ByteSize = ByteSize::mib(4);

/// The three files that a visualizer is given.
pub struct DrawnFiles {
    pub input: Data,
    pub output: Data,
    pub answer: Data,
}

/// The visualizer's drawing of the case called `name`. `None` if there is no visualizer, or if it
/// is broken: that is a warning, and never changes a verdict.
pub fn draw(
    context: Context,
    problem: &Problem,
    solution_folder: Option<&Path>,
    name: &str,
    files: &DrawnFiles,
) -> Result<Option<Vec<u8>>, Cancelled> {
    let drawing = problem.helper(Role::Visualizer).and_then(|source| {
        let Some(source) = source else {
            return Ok(None);
        };
        context.announce(format!("drawing {name}"));
        let visualizer =
            Helper::build_from(context, problem, Role::Visualizer, source, solution_folder)?;
        let slots = Slots::new(context.cache());
        slots.with(|slot| run(&visualizer, files, slot, context.cancel).map(Some))
    });
    match drawing {
        Ok(drawing) => Ok(drawing),
        Err(error) if is_cancelled(&error) => Err(Cancelled),
        Err(error) => {
            context.warn(format!("{error:#}"));
            Ok(None)
        }
    }
}

/// As `draw`, for a case that has failed.
pub fn draw_failure(
    context: Context,
    plan: &Plan,
    report: &CaseReport,
) -> Result<Option<Finding>, Cancelled> {
    let Some(evidence) = &report.evidence else {
        return Ok(None);
    };
    let files = DrawnFiles {
        input: Data::File(evidence.input_path.clone()),
        output: Data::File(evidence.output_path.clone()),
        answer: match &evidence.answer_path {
            Some(path) => Data::File(path.clone()),
            None => Data::Bytes(Vec::new()),
        },
    };
    draw_finding(context, plan, report.name.clone(), &files)
}

/// As `draw`, as a finding about the plan's solution.
pub fn draw_finding(
    context: Context,
    plan: &Plan,
    case: String,
    files: &DrawnFiles,
) -> Result<Option<Finding>, Cancelled> {
    let folder = Some(plan.solution_folder.as_path());
    let bytes = draw(context, &plan.problem, folder, &case, files)?;
    Ok(bytes.map(|bytes| Finding::Drawing { case, bytes }))
}

fn run(visualizer: &Helper, files: &DrawnFiles, slot: &Slot, cancel: &Cancel) -> Result<Vec<u8>> {
    let copy = |data: &Data, name: &str| slot.copy(&slot.clean(data, "clean")?, name);
    let arguments = [
        copy(&files.input, "input")?.into(),
        copy(&files.output, "output")?.into(),
        copy(&files.answer, "answer")?.into(),
    ];
    let streams = Streams::to(slot.create("drawing")?);
    let run = visualizer.run(&arguments, &slot.empty_folder("helper")?, streams, cancel)?;
    ensure!(
        run.succeeded(),
        visualizer.failure(&run, "asked for a drawing")
    );
    read_limited(&slot.path("drawing"), LARGEST_DRAWING).context("the visualizer drew too much")
}
