//! Checkers, generators and the other programs that come with a problem.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};

use super::confinement::protected_folders;
use super::context::Context;
use crate::build::{Build, Built, Program};
use crate::cache::Cache;
use crate::files::Fingerprint;
use crate::model::{ByteSize, Cancel, Profile, lock};
use crate::problem::{Problem, Role};
use crate::process::{self, Bounds, Execution, Request, Streams};
use crate::text::shown;

const OUTPUT: ByteSize = ByteSize::mib(512);

/// One of them, built.
pub struct Helper {
    /// Such as "the checker a/checker.rs".
    pub title: String,
    pub program: Program,
    /// The user's files that it was built from.
    pub inputs: Fingerprint,
    pub time_limit: Duration,
    protected: Option<Vec<PathBuf>>,
    cache: Cache,
}

impl Helper {
    /// For the stack, and for a runtime that must be told how much it may use.
    pub const MEMORY: ByteSize = ByteSize::mib(1024);

    /// `None` if the problem has no program in that role.
    pub fn build(context: Context, problem: &Problem, role: Role) -> Result<Option<Self>> {
        // A draft and a judge run need the same checker at once, and one build serves both.
        static TURNS: [Mutex<()>; Role::ALL.len()] = [const { Mutex::new(()) }; Role::ALL.len()];
        let Some(source) = problem.helper(role)? else {
            return Ok(None);
        };
        let source = if role == Role::Brute {
            problem.with_included(source.clone())
        } else {
            source.clone()
        };
        let _turn = lock(&TURNS[role as usize]);
        let title = format!("the {} {}", role.name(), shown(&source.path));
        let Build { outcome, inputs } = context.build(problem, &source, Profile::Judge);
        let program = match outcome? {
            Built::Ready(program) => *program,
            Built::CompileError(said) => bail!("{title} does not compile; correct it\n{said}"),
        };
        Ok(Some(Self {
            program,
            inputs,
            title,
            time_limit: problem.settings.helper_time_limit,
            protected: protected_folders(problem, context.cache()),
            cache: context.cache().clone(),
        }))
    }

    /// How to run it in `folder`, under a helper's limits.
    pub fn request(&self, arguments: &[OsString], folder: &Path) -> Request {
        let bounds = Bounds {
            output: Some(OUTPUT),
            ..Bounds::for_tool(self.time_limit)
        };
        let mut request = self
            .program
            .request(arguments, folder, bounds, Self::MEMORY);
        request.trace = false;
        self.protected
            .iter()
            .for_each(|protected| request.confine(protected));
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
        self.reviewed(
            process::run(self.request(arguments, folder), streams, cancel)?,
            folder,
        )
    }

    /// Makes sure that a failure is the program's own, and has it name the user's files.
    pub fn reviewed(&self, run: Execution, folder: &Path) -> Result<Execution> {
        let has_vanished = || !self.program.is_present() || !folder.is_dir();
        if !run.succeeded() && has_vanished() {
            return Err(self.cache.vanished());
        }
        Ok(Execution {
            stderr: self.program.restore_names(run.stderr),
            ..run
        })
    }

    /// What to tell the user of a run that should have succeeded. `occasion` says on what it ran.
    pub fn failure(&self, run: &Execution, occasion: &str) -> anyhow::Error {
        if process::is_full(self.cache.path()) {
            return self.cache.disk_full();
        }
        let said = run.stderr.text();
        let message = format!(
            "{}, {occasion}, {}\n{}",
            self.title,
            run.describe_exit(),
            said.trim()
        );
        anyhow::anyhow!("{}", message.trim_end())
    }
}
