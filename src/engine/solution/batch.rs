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
        let mut decision = runner.find_fault(&run, limits, ByteSize(printed));
        if decision.is_none()
            && file_use == FileUse::NoOutput
            && let Some(name) = &runner.plan.problem.settings.output_file
        {
            let message = format!(
                "wrote no file {name}; this problem takes the output from there, not from stdout"
            );
            decision = Some(Decision::new(Verdict::WrongAnswer, message));
        }
        Ok(Executed {
            usage: run.usage,
            stderr: run.stderr,
            decision,
            used_named_files: file_use == FileUse::Named,
            ..Executed::default()
        })
    }

    fn is_present(&self) -> bool {
        self.0.program.is_present()
    }
}
