//! Sampling a program's stack while it runs, to find the lines that take the time.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::stage::Stage;
use super::unit::Unit;

/// The file, in a sampled program's folder, to which it adds each sample at once. So the samples
/// survive when the program is stopped.
pub const SAMPLES_FILE: &str = ".judge-samples";

/// The lines that a program was in at one moment, innermost first.
pub type Stack = Vec<SourceLine>;

/// A line of a source, as the program knows it.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    /// Only a file name, if the runtime keeps no more.
    pub file: PathBuf,
    pub line: usize,
}

/// How a family's programs are sampled.
pub trait Sampler {
    /// Writes what a sampled build needs into `entry`, and returns the compiler's extra flags.
    fn build_flags(&self, _: Unit, _entry: &Path) -> Result<Vec<OsString>> {
        Ok(Vec::new())
    }

    /// A command like `run` that samples the program. `None` if `run` cannot be made to.
    fn command(&self, run: &[OsString], _: &Stage) -> Option<Vec<OsString>> {
        Some(run.to_vec())
    }

    /// The stacks in `samples`, which the built `program` has written.
    fn stacks(&self, samples: &str, program: &Path, stage: &Stage) -> Result<Vec<Stack>>;
}

/// The command `run` with the words of `driver` before `subject`, so that the driver starts that.
pub fn with_driver(run: &[OsString], subject: &Path, driver: &[&str]) -> Option<Vec<OsString>> {
    let index = run.iter().position(|word| word == subject)?;
    let mut command = run.to_vec();
    command.splice(index..index, driver.iter().map(OsString::from));
    Some(command)
}
