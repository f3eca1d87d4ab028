//! Runs a solution on our own standard streams, and judges nothing but how it ends.

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::driver::{build_solution, with_context};
use crate::cache::{Slot, Slots};
use crate::cli::Run;
use crate::engine::{Context, Runner, Target, find_fault, prepare, refusal_hint};
use crate::model::{ByteSize, Data, Event, Limits, Profile, Status, Verdict};
use crate::problem::{Case, find_workspace, select_one};
use crate::process::{self, Crash, Streams, outlet};
use crate::report::{Reporter, View};

const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

/// Runs a solution on a case, or on our stdin.
pub fn run(arguments: &Run) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        let mut problem = prepare(
            context,
            &found,
            Target::Untimed(arguments.solution.path.as_deref()),
        )?;
        if arguments.profile == Profile::Debug {
            problem.serve_local_files();
        }
        let problem = &problem;
        let case = arguments
            .case
            .as_deref()
            .map(|name| problem.case(name))
            .transpose()?;
        let Some(program) = build_solution(context, problem, arguments.profile)? else {
            return Ok(Status::Rejected);
        };
        reporter.finish();
        let is_timed = !arguments.no_time_limit && problem.calibration.is_none();
        let runner = Runner {
            problem,
            program: &program,
            cache: context.cache(),
        };
        let failure =
            Slots::new(runner.cache).with(|slot| run_in(context, runner, case, is_timed, slot))?;
        let Some((verdict, message)) = failure else {
            return Ok(Status::Success);
        };
        (context.emit)(Event::Error(format!("{verdict}: {message}")));
        Ok(verdict.into())
    })
}

/// Returns what went wrong, if anything did.
fn run_in(
    context: Context,
    runner: Runner,
    case: Option<&Case>,
    is_timed: bool,
    slot: &Slot,
) -> Result<Option<(Verdict, String)>> {
    let settings = &runner.problem.settings;
    let mut typed = Vec::new();
    let needs_file = case.is_some()
        || settings.input_file.is_some()
        || (runner.problem.named_files.is_some() && !io::stdin().is_terminal());
    if case.is_none() && needs_file {
        io::stdin()
            .read_to_end(&mut typed)
            .context("cannot read stdin; use --case NAME")?;
    }
    let case = case
        .cloned()
        .unwrap_or_else(|| Case::new(String::new(), Data::Bytes(typed), None));
    let input = needs_file
        .then(|| slot.clean(&case.input, "input"))
        .transpose()?;
    let limits = runner.limits(&case);
    let limits = Limits {
        time: if is_timed { limits.time } else { FOREVER },
        ..limits
    };
    let mut request = runner.request(&case, input.as_deref(), limits, slot)?;
    // The user may take any time to type, and stdout is theirs to fill.
    (request.bounds.wall, request.bounds.output) = (FOREVER, None);
    request.on_terminal = true;
    let folder = PathBuf::from(&request.folder);
    let stdin = match &input {
        Some(_) if settings.input_file.is_some() => None,
        Some(input) => Some(slot.open(&slot.copy(input, "stdin")?)?.into()),
        None => process::own_stdin(),
    };

    let run = thread::scope(|scope| {
        let streams = Streams {
            stdin,
            stdout: Some(outlet(scope, io::stdout())?),
            stderr: Some(outlet(scope, io::stderr())?),
        };
        let run = process::run(request, streams, context.cancel)?;
        if let Some(path) = runner.written_file(&folder) {
            let _ = io::copy(
                &mut slot.open(&path)?,
                &mut std::fs::File::from(outlet(scope, io::stdout())?),
            );
        }
        anyhow::Ok(run)
    })?;
    let fault = find_fault(&run, runner.program, limits, ByteSize(0))
        .filter(|_| run.exit.crash() != Some(Crash::ClosedPipe));
    Ok(fault.map(|fault| {
        let advice = match fault.verdict {
            Verdict::TimeLimit => "; --no-time-limit lets it finish",
            _ => refusal_hint(runner.problem, runner.program.source(), &run),
        };
        (fault.verdict, fault.message + advice)
    }))
}
