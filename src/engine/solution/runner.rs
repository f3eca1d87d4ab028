//! Runs a program as a solution is run: in an empty folder, with the problem's files and limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::confinement::protected_folders;
use super::executor::Decision;
use super::faults::{self, FinishedRun};
use crate::build::Program;
use crate::cache::{Cache, Slot};
use crate::engine::plan::Plan;
use crate::files;
use crate::model::{ByteSize, Cancel, Limits, Profile};
use crate::problem::Case;
use crate::process::{self, Execution, Priority, Request, Streams};

/// The folder of a slot in which the program runs.
pub const WORK_FOLDER: &str = "work";

/// A built program, and the plan that it runs under.
#[derive(Clone)]
pub struct Runner {
    pub plan: Plan,
    pub program: Arc<Program>,
    pub cache: Cache,
    protected: Option<Vec<PathBuf>>,
}

/// How a program read and wrote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileUse {
    AsStated,
    /// It did not write the problem's `output_file`.
    NoOutput,
    /// It used the plan's `named_files`.
    Named,
}

impl Runner {
    /// `program` is the plan's solution, or a `brute` that reads and writes in the same way.
    pub fn new(plan: &Plan, program: Arc<Program>, cache: &Cache) -> Self {
        let mut protected = protected_folders(&plan.problem, Some(&plan.solution_folder), cache);
        // A file there would last until the next pass.
        if plan.problem.passes.is_some()
            && let Some(protected) = &mut protected
        {
            protected.extend(process::temporary_folders());
        }
        Self {
            plan: plan.clone(),
            program,
            cache: cache.clone(),
            protected,
        }
    }

    /// Prepares an empty folder for the program, with the files that the case puts there.
    pub fn request(
        &self,
        case: &Case,
        input: Option<&Path>,
        limits: Limits,
        slot: &Slot,
    ) -> Result<Request> {
        let folder = slot.empty_folder(WORK_FOLDER)?;
        self.program
            .write_submitted_files(&folder)
            .with_context(|| self.cache.cannot_write())?;
        for (path, name) in self.program.included_files() {
            self.copy(&path, &folder.join(name))?;
        }
        if let Some(attachments) = &case.attachments {
            for path in files::walk(attachments)? {
                if path.is_file() {
                    self.copy(&path, &folder.join(path.strip_prefix(attachments)?))?;
                }
            }
        }
        if let Some(name) = self.input_name()
            && let Some(input) = input
        {
            self.copy(input, &folder.join(name))?;
        }

        let arguments: Vec<OsString> = case.solution_arguments.iter().map(OsString::from).collect();
        let program = &self.program;
        let bounds = faults::bounds(program.language(), limits);
        let mut request = program.request(&arguments, &folder, bounds, limits.memory);
        if let Some(protected) = &self.protected {
            program.confine(&mut request, protected);
        }
        if program.profile() == Profile::Draft {
            request.priority = Priority::Fading;
        }
        Ok(request)
    }

    /// Runs the program, and leaves its output in the slot.
    pub fn execute(
        &self,
        request: Request,
        input: &Path,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, FileUse)> {
        let folder = PathBuf::from(&request.folder);
        let stdin = self.open_stdin(input, slot)?;
        // A second handle shares the file's position, and so shows whether the program read stdin.
        let watched_stdin = match &stdin {
            Some(stdin) if self.plan.named_files.is_some() => Some(stdin.try_clone()?),
            _ => None,
        };
        let mut streams = Streams::to(slot.empty_output()?);
        streams.stdin = stdin.map(Into::into);
        let run = process::run(request, streams, cancel)?;

        let written = self.written_file(&folder);
        if let Some(path) = &written {
            fs::rename(path, slot.path(Slot::OUTPUT)).with_context(|| self.cache.cannot_write())?;
        }
        let file_use = if written.is_none() && self.plan.problem.settings.output_file.is_some() {
            FileUse::NoOutput
        } else if watched_stdin.is_some_and(|stdin| written.is_some() || is_unread(stdin)) {
            FileUse::Named
        } else {
            FileUse::AsStated
        };
        Ok((run, file_use))
    }

    /// A copy of `input` to use as stdin. `None` if the problem gives the input only as a file.
    pub fn open_stdin(&self, input: &Path, slot: &Slot) -> Result<Option<File>> {
        if self.plan.problem.settings.input_file.is_some() {
            return Ok(None);
        }
        Ok(Some(slot.unnamed_copy(input)?))
    }

    /// The file that a program in `folder` has written in place of stdout.
    pub fn written_file(&self, folder: &Path) -> Option<PathBuf> {
        let path = folder.join(self.output_name()?);
        if !path.symlink_metadata().ok()?.is_file() {
            return None;
        }
        Some(path)
    }

    /// What went wrong with a run of the program, if anything did.
    pub fn find_fault(
        &self,
        run: &Execution,
        limits: Limits,
        printed: ByteSize,
    ) -> Option<Decision> {
        let finished = FinishedRun {
            run,
            language: self.program.language(),
            profile: self.program.profile(),
            limits,
            printed,
            stack_ceiling: self.program.stack_ceiling(),
        };
        finished.find_fault()
    }

    fn input_name(&self) -> Option<&String> {
        let stated = self.plan.problem.settings.input_file.as_ref();
        stated.or_else(|| Some(&self.plan.named_files.as_ref()?.input))
    }

    fn output_name(&self) -> Option<&String> {
        let stated = self.plan.problem.settings.output_file.as_ref();
        stated.or_else(|| self.plan.named_files.as_ref()?.output.as_ref())
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        if let Some(folder) = to.parent() {
            fs::create_dir_all(folder).with_context(|| self.cache.cannot_write())?;
        }
        fs::copy(from, to).with_context(|| self.cache.cannot_write())?;
        Ok(())
    }
}

/// Whether a file has bytes, and none of them was read.
fn is_unread(mut file: File) -> bool {
    file.stream_position().is_ok_and(|position| position == 0)
        && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
}
