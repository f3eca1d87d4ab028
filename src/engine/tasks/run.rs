//! `run`: a solution on our own standard streams. Only the way that it ends is judged.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::load::untimed_plan;
use crate::build::Built;
use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::engine::solution::{Runner, refusal_hint};
use crate::model::{ByteSize, Data, Event, Limits, Profile, Status, Verdict};
use crate::problem::{Case, Found};
use crate::process::{self, Crash, Execution, Streams, outlet};
use crate::text::shown;

const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// What the user asked of a run.
pub struct RunOptions<'a> {
    pub profile: Profile,
    /// The input. Without one, the program reads our stdin.
    pub case: Option<&'a str>,
    pub has_time_limit: bool,
}

/// The path of the built solution. `None` if it does not compile, which has then been reported.
pub fn build(context: Context, found: &Found, profile: Profile) -> Result<Option<PathBuf>> {
    let plan = untimed_plan(context, found)?.with_profile(profile);
    Ok(build_runner(context, &plan)?.map(|runner| runner.program.path()))
}

/// For tasks that grade nothing. `None` if the solution does not compile, which has then been reported.
pub fn build_runner(context: Context, plan: &Plan) -> Result<Option<Runner>> {
    context.announce(format!("building {}", shown(&plan.source.path)));
    match plan.build(context).outcome? {
        Built::Ready(program) => Ok(Some(Runner::new(plan, program.into(), context.cache()))),
        Built::CompileError(errors) => {
            let verdict = Verdict::CompileError;
            context.emit(Event::Error(format!(
                "{verdict}: it does not compile\n{errors}"
            )));
            Ok(None)
        }
    }
}

/// `free_terminal` is called just before the program starts.
pub fn run(
    context: Context,
    found: &Found,
    options: RunOptions,
    free_terminal: impl FnOnce(),
) -> Result<Status> {
    let plan = untimed_plan(context, found)?.with_profile(options.profile);
    let case = options
        .case
        .map(|name| context.case(&plan.problem, name))
        .transpose()?;
    let Some(runner) = build_runner(context, &plan)? else {
        return Ok(Status::Rejected);
    };
    free_terminal();

    let is_from_file = case.is_some() || needs_input_file(&plan);
    let case = match case {
        Some(case) => case,
        None if is_from_file => unnamed_case(read_stdin()?),
        None => unnamed_case(Vec::new()),
    };
    let mut limits = plan.limits(&case);
    if !options.has_time_limit || plan.problem.calibration.is_some() {
        limits.time = FOREVER;
    }
    let run = Slots::new(context.cache()).with(|slot| {
        let mut input = None;
        if is_from_file {
            input = Some(slot.clean(&case.input, "input")?);
        }
        execute(context, &runner, &case, input.as_deref(), limits, slot)
    })?;
    Ok(report_fault(context, &runner, &run, limits))
}

/// Whether the program must find our stdin as a file in its folder.
fn needs_input_file(plan: &Plan) -> bool {
    plan.problem.settings.input_file.is_some()
        || (plan.named_files.is_some() && !io::stdin().is_terminal())
}

fn unnamed_case(input: Vec<u8>) -> Case {
    Case::new(String::new(), Data::Bytes(input), None)
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = io::stdin().read_to_end(&mut bytes);
    read.context("cannot read stdin; use --case NAME")?;
    Ok(bytes)
}

/// With no `input`, the program reads our stdin.
fn execute(
    context: Context,
    runner: &Runner,
    case: &Case,
    input: Option<&Path>,
    limits: Limits,
    slot: &Slot,
) -> Result<Execution> {
    let mut request = runner.request(case, input, limits, slot)?;
    // The user may take any time to type, and stdout has no limit.
    request.bounds.wall = FOREVER;
    request.bounds.output = None;
    request.on_terminal = true;
    let folder = PathBuf::from(&request.folder);
    let stdin = match input {
        Some(input) => runner.open_stdin(input, slot)?.map(Into::into),
        None => process::own_stdin(),
    };
    thread::scope(|scope| {
        let streams = Streams {
            stdin,
            stdout: Some(outlet(scope, io::stdout(), false)?),
            stderr: Some(outlet(scope, io::stderr(), true)?),
        };
        let run = process::run(request, streams, context.cancel)?;
        if let Some(path) = runner.written_file(&folder) {
            let mut stdout = File::from(outlet(scope, io::stdout(), false)?);
            let _ = io::copy(&mut slot.open(&path)?, &mut stdout);
        }
        Ok(run)
    })
}

/// A closed pipe, as in `judge run | head`, is not a fault.
fn report_fault(context: Context, runner: &Runner, run: &Execution, limits: Limits) -> Status {
    let fault = match runner.find_fault(run, limits, ByteSize(0)) {
        Some(fault) if run.exit.crash() != Some(Crash::ClosedPipe) => fault,
        _ => return Status::Success,
    };
    let verdict = fault.verdict;
    let message = fault.message.unwrap_or_default();
    let advice = match verdict {
        Verdict::TimeLimit => "; --no-time-limit removes the limit",
        _ => refusal_hint(&runner.plan, &run.stderr.text()),
    };
    context.emit(Event::Error(format!("{verdict}: {message}{advice}")));
    verdict.into()
}
