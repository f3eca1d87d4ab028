//! The usual way to run a solution: alone, from an input file to an output file.

use anyhow::{Context as _, Result};

use super::executor::{Decision, Executed, Executor, Job};
use super::runner::{FileUse, Runner};
use crate::model::{ByteSize, Verdict};

/// Runs a solution of a problem that is not interactive.
pub struct Batch(pub Runner);

impl Executor for Batch {
    fn execute(&self, job: &Job) -> Result<Executed> {
        let runner = &self.0;
        let limits = runner.plan.enforced_limits(job.case);
        let request = runner.request(job.case, Some(&job.input), limits, job.slot)?;
        let (mut run, file_use) = runner.execute(request, &job.input, job.slot, job.cancel)?;
        run.stderr = runner.program.restore_names(run.stderr);
        let output = job.output.metadata();
        let printed = output.with_context(|| runner.cache.cannot_write())?.len();
        let decision = match runner.find_fault(&run, limits, ByteSize(printed)) {
            Some(fault) => Some(fault.into()),
            None if file_use == FileUse::NoOutput => self.missing_output(),
            None => None,
        };
        Ok(Executed {
            usage: run.usage,
            stderr: run.stderr,
            decision,
            transcript: None,
            used_named_files: file_use == FileUse::Named,
        })
    }

    fn is_present(&self) -> bool {
        self.0.program.is_present()
    }
}

impl Batch {
    fn missing_output(&self) -> Option<Decision> {
        let name = self.0.plan.problem.settings.output_file.as_ref()?;
        let message = format!(
            "wrote no file {name}; this problem takes the output from there, not from stdout"
        );
        Some(Decision::new(Verdict::WrongAnswer, message))
    }
}
