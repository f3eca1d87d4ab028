//! Runs a program as a solution is run: in an empty folder, with the problem's files and limits.

use std::ffi::OsString;
use std::fs;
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
        let mut copies: Vec<(PathBuf, PathBuf)> = Vec::new();
        if let Some(attachments) = &case.attachments {
            for path in files::walk(attachments)?
                .into_iter()
                .filter(|path| path.is_file())
            {
                copies.push((folder.join(path.strip_prefix(attachments)?), path));
            }
        }
        if let (Some(name), Some(input)) = (&self.problem.settings.input_file, input) {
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

    /// Runs the program, and leaves its output in the slot. `false` if it wrote no `output_file`.
    pub fn execute(
        &self,
        request: Request,
        input: &Path,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, bool)> {
        let settings = &self.problem.settings;
        let written = settings
            .output_file
            .as_ref()
            .map(|name| Path::new(&request.folder).join(name));
        let streams = Streams {
            stdin: settings
                .input_file
                .is_none()
                .then(|| slot.open(&slot.copy(input, "stdin")?))
                .transpose()?
                .map(Into::into),
            stdout: Some(slot.create(Slot::OUTPUT)?.into()),
            stderr: None,
        };
        let run = process::run(request, streams, cancel)?;
        match written {
            Some(path)
                if path
                    .symlink_metadata()
                    .is_ok_and(|metadata| metadata.is_file()) =>
            {
                fs::rename(path, slot.path(Slot::OUTPUT))
                    .with_context(|| self.cache.cannot_write())?;
                Ok((run, true))
            }
            missing => Ok((run, missing.is_none())),
        }
    }
}
