//! Checkers, generators and the other programs that come with a problem.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::confinement::protected_folders;
use crate::build::{Built, Program};
use crate::cache::Cache;
use crate::engine::context::Context;
use crate::files::Fingerprint;
use crate::model::{ByteSize, Cancel, Profile, Source, lock};
use crate::problem::{Problem, Role};
use crate::process::{self, Bounds, Execution, Request, Streams};
use crate::text::shown;

const OUTPUT_LIMIT: ByteSize = ByteSize::mib(512);

/// A helper program, built.
#[derive(Clone)]
pub struct Helper {
    pub role: Role,
    /// Such as "the checker a/checker.rs".
    pub title: String,
    pub program: Arc<Program>,
    /// The user's files that it was built from.
    pub inputs: Fingerprint,
    pub time_limit: Duration,
    protected: Option<Vec<PathBuf>>,
    cache: Cache,
}

impl Helper {
    /// For the stack, and for a runtime that must be told how much it may use.
    pub const MEMORY: ByteSize = ByteSize::mib(1024);

    /// `None` if the problem has no program in that role. It may not write in `solution_folder`.
    pub fn build(
        context: Context,
        problem: &Problem,
        role: Role,
        solution_folder: Option<&Path>,
    ) -> Result<Option<Self>> {
        match problem.helper(role)? {
            Some(source) => {
                Self::build_from(context, problem, role, source, solution_folder).map(Some)
            }
            None => Ok(None),
        }
    }

    /// As `build`, from a source that need not be the problem's own.
    pub fn build_from(
        context: Context,
        problem: &Problem,
        role: Role,
        source: &Source,
        solution_folder: Option<&Path>,
    ) -> Result<Self> {
        // A draft and a judge run need the same checker at once, and one build serves both.
        static TURNS: [Mutex<()>; Role::ALL.len()] = [const { Mutex::new(()) }; Role::ALL.len()];
        let _turn = lock(&TURNS[role as usize]);
        let title = format!("the {} {}", role.name(), shown(&source.path));
        let context = context.for_one_build();
        let build = context.build(problem, source, problem.language_of(source), Profile::Judge);
        let program = match build.outcome? {
            Built::Ready(program) => program.into(),
            Built::CompileError(errors) => bail!("{title} does not compile; correct it\n{errors}"),
        };
        Ok(Self {
            role,
            title,
            program,
            inputs: build.inputs,
            time_limit: problem.settings.helper_time_limit,
            protected: protected_folders(problem, solution_folder, context.cache()),
            cache: context.cache().clone(),
        })
    }

    /// How to run it in `folder`, under a helper's limits.
    pub fn request(&self, arguments: &[OsString], folder: &Path) -> Request {
        let mut bounds = Bounds::for_tool(self.time_limit);
        bounds.output = Some(OUTPUT_LIMIT);
        let program = &self.program;
        let mut request = program.request(arguments, folder, bounds, Self::MEMORY);
        request.trace = false;
        if let Some(protected) = &self.protected {
            program.confine(&mut request, protected);
        }
        request
    }

    /// Runs it to its end.
    pub fn run(
        &self,
        arguments: &[OsString],
        folder: &Path,
        streams: Streams,
        cancel: &Cancel,
    ) -> Result<Execution> {
        let run = process::run(self.request(arguments, folder), streams, cancel)?;
        self.finish(run, folder)
    }

    /// Checks that a failure does not come from a deleted cache, and makes stderr name the user's files.
    pub fn finish(&self, mut run: Execution, folder: &Path) -> Result<Execution> {
        if !run.succeeded() && (!self.program.is_present() || !folder.is_dir()) {
            return Err(self.cache.vanished());
        }
        run.stderr = self.program.restore_names(run.stderr);
        Ok(run)
    }

    /// The error for a run that should have succeeded. `occasion` says what it ran on.
    pub fn failure(&self, run: &Execution, occasion: &str) -> anyhow::Error {
        if process::is_full(self.cache.path()) {
            return self.cache.disk_full();
        }
        let exit = run.describe_exit();
        let stderr = run.stderr.text();
        let message = format!("{}, {occasion}, {exit}\n{}", self.title, stderr.trim());
        anyhow!("{}", message.trim_end())
    }
}
