//! Runs a program as a solution is run: in an empty folder, with the problem's files and limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::confinement::protected_folders;
use super::faults;
use crate::build::Program;
use crate::cache::{Cache, Slot};
use crate::files;
use crate::model::{Cancel, Limits, Profile};
use crate::problem::{Case, Problem};
use crate::process::{self, Execution, Priority, Request, Streams};

/// A program, and the problem that it is run on.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub cache: &'a Cache,
}

impl Runner<'_> {
    /// The limits that this build gets on `case`.
    pub fn limits(&self, case: &Case) -> Limits {
        faults::limits_for(self.program.profile(), self.problem.limits_for(case))
    }

    /// Prepares an empty folder for the program, with the files that the case puts there.
    pub fn request(
        &self,
        case: &Case,
        input: Option<&Path>,
        limits: Limits,
        slot: &Slot,
    ) -> Result<Request> {
        let folder = slot.empty_folder("work")?;
        let included = self
            .program
            .included()
            .iter()
            .map(|(path, name)| (folder.join(name), path.clone()));
        let mut copies: Vec<(PathBuf, PathBuf)> = included.collect();
        if let Some(attachments) = &case.attachments {
            for path in files::walk(attachments)?
                .into_iter()
                .filter(|path| path.is_file())
            {
                copies.push((folder.join(path.strip_prefix(attachments)?), path));
            }
        }
        let named = self.problem.named_files.as_ref().map(|named| &named.input);
        if let (Some(name), Some(input)) =
            (self.problem.settings.input_file.as_ref().or(named), input)
        {
            copies.push((folder.join(name), input.to_owned()));
        }
        for (target, source) in copies {
            let copy = fs::create_dir_all(target.parent().unwrap_or(&folder))
                .and_then(|()| fs::copy(source, &target));
            copy.with_context(|| self.cache.cannot_write())?;
        }

        let arguments: Vec<OsString> = case.solution_arguments.iter().map(OsString::from).collect();
        let mut request = self.program.request(
            &arguments,
            &folder,
            faults::bounds(self.program, limits),
            limits.memory,
        );
        if let Some(protected) = protected_folders(self.problem, self.cache) {
            request.confine(&protected);
        }
        if self.program.profile() == Profile::Draft {
            request.priority = Priority::Fading;
        }
        Ok(request)
    }

    /// The file that a program in `folder` has written in place of stdout.
    pub fn written_file(&self, folder: &Path) -> Option<PathBuf> {
        let named = self
            .problem
            .named_files
            .as_ref()
            .and_then(|named| named.output.as_ref());
        let path = folder.join(self.problem.settings.output_file.as_ref().or(named)?);
        path.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
            .then_some(path)
    }

    /// Runs the program, and leaves its output in the slot.
    pub fn execute(
        &self,
        request: Request,
        input: &Path,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, FileUse)> {
        let (settings, folder) = (&self.problem.settings, PathBuf::from(&request.folder));
        let stdin = settings
            .input_file
            .is_none()
            .then(|| slot.open(&slot.copy(input, "stdin")?))
            .transpose()?;
        let shared = stdin
            .as_ref()
            .filter(|_| self.problem.named_files.is_some())
            .map(File::try_clone)
            .transpose()?;
        let run = process::run(
            request,
            Streams {
                stdin: stdin.map(Into::into),
                ..Streams::to(slot.create(Slot::OUTPUT)?)
            },
            cancel,
        )?;
        let written = self.written_file(&folder);
        written
            .iter()
            .try_for_each(|path| fs::rename(path, slot.path(Slot::OUTPUT)))
            .with_context(|| self.cache.cannot_write())?;
        let ignored_stdin = |mut file: &File| {
            file.stream_position().is_ok_and(|at| at == 0)
                && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
        };
        let file_use = match shared {
            _ if settings.output_file.is_some() && written.is_none() => FileUse::NoOutput,
            Some(stdin) if written.is_some() || ignored_stdin(&stdin) => FileUse::Named,
            _ => FileUse::AsStated,
        };
        Ok((run, file_use))
    }
}

/// How a program read and wrote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileUse {
    AsStated,
    /// It did not write the problem's `output_file`.
    NoOutput,
    /// It used the problem's `named_files`.
    Named,
}
