//! The user's own cases: `t` adds one, and `y` gives it an answer.

use std::fs;
use std::sync::mpsc::Sender;

use anyhow::{Context as _, Result, bail, ensure};

use super::job::Job;
use super::session::Session;
use crate::model::Event;
use crate::problem::{NewAnswers, add_numbered_case, check_unanswered};
use crate::text::{cleaned, shown};

impl Session<'_> {
    /// Fixes the problem now, since a save may go to another one while the user types.
    pub fn begin_case(&mut self, reply: &Sender<String>) {
        let outcome = self.current_problem().map(|(name, problem)| {
            self.typing_for = Some(problem);
            let _ = reply.send(name.id);
        });
        self.show_if_error(outcome);
    }

    /// The new file starts the next run.
    pub fn add_typed_case(&mut self, input: &str, answer: &str) {
        let outcome = self.try_add(input, answer);
        self.show_if_error(outcome);
    }

    fn try_add(&mut self, input: &str, answer: &str) -> Result<()> {
        let problem = self.typing_for.take().context("the problem is gone")?;
        ensure!(
            !input.trim().is_empty(),
            "the input is empty, so no case was added"
        );
        let input = cleaned(input.as_bytes());
        let cleaned_answer = cleaned(answer.as_bytes());
        let mut given = None;
        if !answer.trim().is_empty() {
            given = Some(cleaned_answer.as_slice());
        }
        match add_numbered_case(&problem, "", &input, given) {
            Ok((_, path)) => {
                let note = format!("added {}", shown(&path));
                self.reporter.report(Event::Saved(note));
                self.focus = Some(path);
                self.shown = None;
                Ok(())
            }
            // What was typed exists nowhere else.
            Err(error) => {
                let cache = &self.watched.workspace.cache;
                let Ok(kept) = cache.keep_input(&problem.id, "typed", &input, given) else {
                    return Err(error);
                };
                bail!("{error:#}; what you typed is kept as {}", shown(&kept))
            }
        }
    }

    /// Saves the very output that is on the screen. The new file starts the next run.
    pub fn accept_shown(&self) -> Result<()> {
        ensure!(
            !self.job.as_ref().is_some_and(Job::awaits_verdict),
            "nothing was saved, since the run has not ended; press y again after the verdict"
        );
        let (_, problem) = self.current_problem()?;
        let report = self.shown.as_ref();
        let report = report.context("no output is shown, so nothing was saved; t adds a case")?;
        let case = problem.case(&report.name)?;
        check_unanswered(case)?;
        let (Some(evidence), Some(hash)) = (&report.evidence, report.output_hash) else {
            bail!(
                "case {} gets {}, so its output was not saved",
                report.name,
                report.verdict
            );
        };
        // Another `judge` may have written the kept file since.
        let output = fs::read(&evidence.output_path).unwrap_or_default();
        ensure!(
            blake3::hash(&output) == hash,
            "the output that is shown is no longer kept; press r, and then y"
        );
        let mut answers = NewAnswers::new(&self.watched.workspace, &problem);
        answers.add(case, &output)?;
        for note in answers.confirm()? {
            self.reporter.report(Event::Saved(note));
        }
        Ok(())
    }
}
