//! Runs a solution on our own standard streams, and judges nothing but how it ends.

use std::io::{self, IsTerminal, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::thread::{self, Scope};
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::{Context, Grader, Referees, Slot, Slots, faults};
use crate::build::Built;
use crate::model::{ByteSize, Limits, Profile, Verdict};
use crate::problem::{Case, Data, Problem, Source};
use crate::process::{self, Ending, Streams};
use crate::text::{copy_escaped, shown};

const FOREVER: Duration = Duration::from_secs(365 * 24 * 3600);

pub struct ByHand<'a> {
    pub problem: &'a Problem,
    pub source: &'a Source,
    /// With none, the input is our stdin.
    pub case: Option<&'a Case>,
    pub profile: Profile,
    pub has_time_limit: bool,
}

impl ByHand<'_> {
    /// Returns what went wrong, if anything did. `on_start` is called when the build is over.
    pub fn run(
        &self,
        context: Context,
        on_start: impl FnOnce(),
    ) -> Result<Option<(Verdict, String)>> {
        context.announce(format!("building {}", shown(&self.source.path)));
        let program = match context.build(self.problem, self.source, self.profile)? {
            Built::Ready(program) => program,
            Built::Refused(said) => {
                return Ok(Some((
                    Verdict::CompileError,
                    format!("it does not compile\n{said}"),
                )));
            }
        };
        on_start();
        let grader = Grader {
            problem: self.problem,
            program: &program,
            referees: &Referees::NONE,
            cache: &context.builder.cache,
        };
        Slots::new(grader.cache).with(|slot| self.run_in(grader, slot, context))
    }

    fn run_in(
        &self,
        grader: Grader,
        slot: &Slot,
        context: Context,
    ) -> Result<Option<(Verdict, String)>> {
        let settings = &self.problem.settings;
        let mut typed = Vec::new();
        let needs_file = self.case.is_some() || settings.input_file.is_some();
        if self.case.is_none() && needs_file {
            io::stdin()
                .read_to_end(&mut typed)
                .context("cannot read stdin; use --case NAME")?;
        }
        let case = self
            .case
            .cloned()
            .unwrap_or_else(|| Case::new(String::new(), Data::Bytes(typed), None));
        let input = needs_file
            .then(|| slot.clean(&case.input, "input"))
            .transpose()?;
        let limits = grader.limits(&case);
        let limits = Limits {
            time: if self.has_time_limit {
                limits.time
            } else {
                FOREVER
            },
            ..limits
        };
        let mut request = grader.request(&case, input.as_deref(), limits, slot)?;
        // The user may take any time to type, and stdout is theirs to fill.
        (request.bounds.wall, request.bounds.output) = (FOREVER, None);
        request.on_terminal = true;
        let written = settings
            .output_file
            .as_ref()
            .map(|name| Path::new(&request.folder).join(name));
        let stdin = match &input {
            Some(_) if settings.input_file.is_some() => None,
            Some(input) => Some(slot.open(input)?.into()),
            None => io::stdin().as_fd().try_clone_to_owned().ok(),
        };

        let run = thread::scope(|scope| {
            let streams = Streams {
                stdin,
                stdout: Some(outlet(scope, io::stdout())?),
                stderr: Some(outlet(scope, io::stderr())?),
            };
            let run = process::run(request, streams, context.cancel)?;
            if let Some(path) = written.filter(|path| path.is_file()) {
                let _ = io::copy(
                    &mut slot.open(&path)?,
                    &mut std::fs::File::from(outlet(scope, io::stdout())?),
                );
            }
            anyhow::Ok(run)
        })?;
        let fault = faults::find(&run, grader.program, limits, ByteSize(0))
            .filter(|_| run.ending != Ending::Signalled(libc::SIGPIPE));
        Ok(fault.map(|fault| {
            let advice = if fault.verdict == Verdict::TimeLimit {
                "; --no-time-limit lets it finish"
            } else {
                ""
            };
            (fault.verdict, fault.message + advice)
        }))
    }
}

/// Where a program may write to reach `target`: directly, unless that is a terminal.
fn outlet<'scope>(
    scope: &'scope Scope<'scope, '_>,
    mut target: impl AsFd + IsTerminal + Write + Send + 'scope,
) -> io::Result<OwnedFd> {
    if !target.is_terminal() {
        return target.as_fd().try_clone_to_owned();
    }
    let (reader, writer) = io::pipe()?;
    scope.spawn(move || copy_escaped(reader, &mut target));
    Ok(writer.into())
}
