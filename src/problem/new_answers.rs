//! Saves outputs as the answers of cases that have none. Nothing here overwrites a file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::definition::{Case, Problem};
use super::new_cases::add_numbered_case;
use super::pairing::answer_paths;
use super::select::select_one;
use crate::config::Workspace;
use crate::files::{file_name, write_new};
use crate::language::read_source;
use crate::model::Data;
use crate::text::shown;

/// The answers that have been written for one problem.
pub struct NewAnswers<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    written: Vec<PathBuf>,
    /// What to tell the user of each answer.
    notes: Vec<String>,
}

impl<'a> NewAnswers<'a> {
    /// With none written.
    pub fn new(workspace: &'a Workspace, problem: &'a Problem) -> Self {
        Self {
            workspace,
            problem,
            written: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Writes the answer beside the input. An input that is not a file of the user's is saved too.
    pub fn add(&mut self, case: &Case, output: &[u8]) -> Result<()> {
        let name = &case.name;
        let input = match &case.input {
            Data::File(path) if path.starts_with(self.workspace.cache.path()) => {
                &fs::read(path).with_context(|| self.workspace.cache.cannot_write())?
            }
            Data::File(path) => {
                let path = self.write_beside(case, path, output)?;
                self.notes.push(format!(
                    "saved the output of case {name} as {}",
                    shown(&path)
                ));
                self.written.push(path);
                return Ok(());
            }
            Data::Bytes(bytes) => bytes,
        };
        let (_, path) = add_numbered_case(self.problem, "", input, Some(output))?;
        self.notes.push(format!(
            "saved case {name} as {}, with the output as its answer",
            shown(&path)
        ));
        self.written.extend([path.with_extension("out"), path]);
        Ok(())
    }

    fn write_beside(&self, case: &Case, input: &Path, output: &[u8]) -> Result<PathBuf> {
        let mut paths = Vec::from_iter(case.answer_path.clone());
        if paths.is_empty() {
            paths.extend(answer_paths(input, &self.problem.folder));
            paths.retain(|path| !self.may_be_overwritten(path));
        }
        for path in paths {
            if write_new(&path, output)? {
                return Ok(path);
            }
        }
        bail!(
            "there is no free name for the answer of {}; {}",
            shown(input),
            self.advice()
        )
    }

    /// A compiler writes `a.out`, and a solution may write a file that it names.
    fn may_be_overwritten(&self, path: &Path) -> bool {
        let name = file_name(path);
        let is_named = self.problem.solutions.iter().any(|source| {
            let language = self.problem.language_of(source);
            source.path.starts_with(path.with_file_name(""))
                && language.is_some_and(|it| it.names_file(&read_source(&source.path), &name))
        });
        is_named || path == self.problem.folder.join("a.out")
    }

    /// Returns a note for each answer. A new file can change how a folder is paired, so the files
    /// are removed again unless the problem now uses them all.
    pub fn confirm(self) -> Result<Vec<String>> {
        if self.written.is_empty() {
            return Ok(self.notes);
        }
        let found = select_one(self.workspace, Some(&self.problem.target.problem));
        let used = found.and_then(|found| found.load(self.workspace));
        let used = used.map(|problem| problem.files()).unwrap_or_default();
        let unused = self.written.iter().find(|path| !used.contains(path));
        let Some(unused) = unused else {
            return Ok(self.notes);
        };
        for path in &self.written {
            fs::remove_file(path).with_context(|| format!("cannot remove {}", shown(path)))?;
        }
        bail!(
            "nothing was saved, since {} would not count as a file of {}; {}",
            shown(unused),
            self.problem.id,
            self.advice()
        )
    }

    fn advice(&self) -> String {
        let folder = shown(&self.problem.cases_folder());
        format!("move the input into {folder}, with a name that ends in .in")
    }
}

/// An error if `case` has an answer.
pub fn check_unanswered(case: &Case) -> Result<()> {
    ensure!(
        case.answer.is_none(),
        "case {} has an answer already, and no answer is ever replaced; to change it, edit or \
         delete it yourself",
        case.name
    );
    Ok(())
}
