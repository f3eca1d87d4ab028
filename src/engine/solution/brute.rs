//! Answers from the slow solution that is known to be right.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail};

use super::context::Context;
use super::forked::ForkServer;
use super::helper::Helper;
use super::runner::{FileUse, Runner};
use crate::cache::{Cache, Slot, Slots};
use crate::language::BuildKind;
use crate::model::{Cancel, Data, Limits, lock};
use crate::problem::{Case, Problem, Role, is_untouched};
use crate::process::ExitReason;
use crate::text::shown;

/// The problem's `brute`, built.
pub struct Brute {
    helper: Helper,
    cache: Cache,
    /// The idle servers, and what ends them; if it may be run by forking.
    servers: Option<(Mutex<Vec<ForkServer>>, Cancel)>,
}

/// What `brute` printed, and how long it took.
pub struct Answer {
    pub path: PathBuf,
    pub cpu: Duration,
}

/// Why `brute` gave none.
pub struct NoAnswer {
    pub was_too_slow: bool,
    pub error: anyhow::Error,
}

impl Brute {
    /// `None` if the problem has none.
    pub fn build(context: Context, problem: &Problem) -> Result<Option<Self>> {
        if let Some(source) = problem
            .helper(Role::Brute)?
            .filter(|source| is_untouched(context.workspace, problem, source))
        {
            bail!(
                "the brute {} is still the template; write a slow and sure solution \
                 there, or delete it",
                shown(&source.path)
            );
        }
        let helper = Helper::build(context, problem, Role::Brute)?;
        let can_fork = |helper: &Helper| {
            helper
                .program
                .fork_server(helper.request(&[], context.cache().path()))
                .is_some()
        };
        Ok(helper.map(|helper| Self {
            cache: context.cache().clone(),
            servers: (can_fork(&helper)
                && context.build_kind == BuildKind::QuickStart
                && problem.settings.input_file.is_none()
                && problem.settings.output_file.is_none()
                && problem.named_files.is_none())
            .then(|| (Mutex::default(), context.cancel.clone())),
            helper,
        }))
    }

    /// From now on, each run is an ordinary one.
    pub fn stop_forking(&mut self) {
        self.servers = None;
    }

    fn solve_by_forking(&self, input: &Path, slot: &Slot) -> Option<Answer> {
        let (idle, cancel) = self.servers.as_ref()?;
        let kept = lock(idle).pop();
        let (is_warm, started) = (kept.is_some(), Instant::now());
        let mut server = kept.or_else(|| ForkServer::start(&self.helper, &self.cache, cancel))?;
        let output = server.run(&fs::read(input).ok()?)?;
        let cpu = if is_warm {
            started.elapsed()
        } else {
            Duration::ZERO
        };
        lock(idle).push(server);
        slot.create("solved").ok()?.write_all(&output).ok()?;
        Some(Answer {
            path: slot.path("solved"),
            cpu,
        })
    }

    /// It reads and writes as a solution does, under a helper's limits.
    pub fn solve(
        &self,
        problem: &Problem,
        input: &Path,
        occasion: &str,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<Answer, NoAnswer>> {
        if let Some(answer) = self.solve_by_forking(input, slot) {
            return Ok(Ok(answer));
        }
        let Self { helper, cache, .. } = self;
        let runner = Runner {
            problem,
            program: &helper.program,
            cache,
        };
        let limits = problem.settings.limits;
        let limits = Limits {
            time: helper.time_limit,
            memory: limits.memory.max(Helper::MEMORY),
            ..limits
        };
        let mut request = runner.request(
            &Case::new(String::new(), Data::File(input.to_owned()), None),
            Some(input),
            limits,
            slot,
        )?;
        (request.bounds.wall, request.trace) = (helper.time_limit, false);
        let folder = PathBuf::from(&request.folder);
        let (run, file_use) = runner.execute(request, input, slot, cancel)?;
        let run = helper.reviewed(run, &folder)?;
        if !run.succeeded() {
            let was_too_slow = matches!(run.exit, ExitReason::OverCpu | ExitReason::OverWall);
            return Ok(Err(NoAnswer {
                was_too_slow,
                error: helper.failure(&run, occasion),
            }));
        }
        if file_use == FileUse::NoOutput {
            return Ok(Err(NoAnswer {
                was_too_slow: false,
                error: anyhow!("{}, {occasion}, wrote no output file", helper.title),
            }));
        }
        let path = slot.path("solved");
        // Renaming over a file makes some file systems write it to the disk.
        let _ = fs::remove_file(&path);
        fs::rename(slot.path(Slot::OUTPUT), &path).with_context(|| cache.cannot_write())?;
        Ok(Ok(Answer {
            path,
            cpu: run.usage.cpu,
        }))
    }
}

/// What `brute` prints for `input`.
pub fn ask_brute(context: Context, problem: &Problem, input: &[u8]) -> Result<Vec<u8>> {
    context.announce("asking brute".to_owned());
    let brute = Brute::build(context, problem)?.context("the problem has no brute")?;
    Slots::new(&brute.cache).with(|slot| {
        let input = slot.clean(&Data::Bytes(input.to_vec()), "input")?;
        let answer = brute
            .solve(problem, &input, "on the new input", slot, context.cancel)?
            .map_err(|none| none.error)?;
        slot.read(&answer.path)
    })
}
