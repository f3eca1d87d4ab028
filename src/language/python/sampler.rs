//! Sampling a script, through `sample.py`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::language::sampler::{Sampler, SourceLine, Stack, with_driver};
use crate::language::stage::Stage;

/// What `sample.py` calls the script. Its own path would make each sample slow to write.
const MAIN: &str = "<main>";

/// The sampler of CPython and PyPy.
pub struct ForPython;

impl Sampler for ForPython {
    fn command(&self, run: &[OsString], stage: &Stage) -> Option<Vec<OsString>> {
        with_driver(run, &stage.main, &["-c", include_str!("sample.py")])
    }

    fn stacks(&self, samples: &str, _: &Path, stage: &Stage) -> Result<Vec<Stack>> {
        let mut stacks = Vec::new();
        for text in samples.lines() {
            if text.starts_with("Stack") {
                stacks.push(Stack::new());
            } else if let Some(stack) = stacks.last_mut() {
                stack.extend(source_line(text, &stage.main));
            }
        }
        Ok(stacks)
    }
}

/// Reads `  File "a.py", line 3 in f`.
fn source_line(text: &str, main: &Path) -> Option<SourceLine> {
    let (file, rest) = text.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
    Some(SourceLine {
        file: if file == MAIN {
            main.into()
        } else {
            file.into()
        },
        line: rest.split_once(' ')?.0.parse().ok()?,
    })
}
