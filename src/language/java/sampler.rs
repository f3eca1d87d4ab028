//! Sampling a Java program, through `JudgeSampler.java`.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::language::sampler::{Sampler, SourceLine, Stack, with_driver};
use crate::language::stage::Stage;
use crate::language::unit::Unit;

/// The JVM shows a thread's stack only at a safepoint. These options put one in every loop, and at
/// the end of each call to its library. Without them, a later line would get the time.
const OPTIONS: [&str; 7] = [
    "-XX:+UseCountedLoopSafepoints",
    "-XX:LoopStripMiningIter=100",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=dontinline,java.*::*",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:DisableIntrinsic=_arraycopy",
    "JudgeSampler",
];

/// The sampler of Java.
pub struct ForJava;

impl Sampler for ForJava {
    fn build_flags(&self, _: Unit, entry: &Path) -> Result<Vec<OsString>> {
        let source = entry.join("JudgeSampler.java");
        fs::write(&source, include_str!("JudgeSampler.java"))?;
        Ok(vec![source.into()])
    }

    fn command(&self, run: &[OsString], stage: &Stage) -> Option<Vec<OsString>> {
        with_driver(run, Path::new(&stage.class), &OPTIONS)
    }

    fn stacks(&self, samples: &str, _: &Path, _: &Stage) -> Result<Vec<Stack>> {
        let stack = |sample: &str| sample.split('\t').filter_map(source_line).collect();
        Ok(samples.lines().map(stack).collect())
    }
}

/// Reads `Main.java:3`.
fn source_line(text: &str) -> Option<SourceLine> {
    let (file, line) = text.rsplit_once(':')?;
    Some(SourceLine {
        file: file.into(),
        line: line.parse().ok()?,
    })
}
