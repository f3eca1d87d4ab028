//! Sampling a program in machine code. `sampler.c` is linked into it, and its line tables turn the
//! sampled addresses into lines.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use addr2line::Loader;
use anyhow::{Result, anyhow, ensure};

use super::recipe::joined;
use super::sampler::{Sampler, SourceLine, Stack};
use super::stage::Stage;
use super::unit::Unit;

/// The sampler of C and C++.
pub struct ForC;

/// The sampler of Rust.
pub struct ForRust;

impl Sampler for ForC {
    fn build_flags(&self, unit: Unit, entry: &Path) -> Result<Vec<OsString>> {
        let compiler = unit.recipe.compiler_path().unwrap_or(Path::new("cc"));
        let object = compile_sampler(unit, compiler, entry)?;
        // With `-g1`, an inlined function has no mangled name.
        Ok(vec!["-g".into(), object])
    }

    fn stacks(&self, samples: &str, program: &Path, _: &Stage) -> Result<Vec<Stack>> {
        stacks(samples, program)
    }
}

impl Sampler for ForRust {
    /// `rustc` needs `cc` too, as its linker.
    fn build_flags(&self, unit: Unit, entry: &Path) -> Result<Vec<OsString>> {
        let compiler = unit.context.locate("cc", unit.language())?;
        let object = compile_sampler(unit, &compiler, entry)?;
        let link = joined("-Clink-arg=", object.as_ref());
        Ok(vec!["-Cdebuginfo=1".into(), "-Cstrip=none".into(), link])
    }

    fn stacks(&self, samples: &str, program: &Path, _: &Stage) -> Result<Vec<Stack>> {
        stacks(samples, program)
    }
}

/// Returns the path of the object file. The user's flags do not apply to it.
fn compile_sampler(unit: Unit, compiler: &Path, entry: &Path) -> Result<OsString> {
    let source = entry.join("sampler.c");
    let object = entry.join("sampler.o");
    fs::write(&source, include_str!("sampler.c"))?;
    let mut arguments = Vec::from(["-xc", "-O1", "-fPIC", "-c", "-o"].map(OsString::from));
    arguments.extend([object.clone().into(), source.into()]);
    let run = unit.context.ask(compiler, &arguments)?;
    ensure!(
        run.succeeded(),
        "the sampler does not compile; install the C library's headers (`apt install libc6-dev`)\n{}",
        run.stderr.text()
    );
    Ok(object.into())
}

fn stacks(samples: &str, program: &Path) -> Result<Vec<Stack>> {
    let tables = Loader::new(program)
        .map_err(|error| anyhow!("cannot read the program's line tables: {error}"))?;
    let mut known = HashMap::new();
    let mut stacks = Vec::new();
    for sample in samples.lines() {
        let mut stack = Stack::new();
        for address in sample.split_whitespace() {
            let lines = known
                .entry(address)
                .or_insert_with(|| lines_at(&tables, address).unwrap_or_default());
            stack.extend_from_slice(lines);
        }
        stacks.push(stack);
    }
    Ok(stacks)
}

/// The line of an address, and then the calls through which it was inlined.
fn lines_at(tables: &Loader, address: &str) -> Option<Stack> {
    let address = u64::from_str_radix(address, 16).ok()?;
    let mut frames = tables.find_frames(address).ok()?;
    let mut lines = Stack::new();
    while let Some(frame) = frames.next().ok()? {
        if !frame
            .function
            .is_some_and(|function| is_copy(&function.raw_name().unwrap_or_default()))
            && let Some(location) = frame.location
            && let Some(file) = location.file
            && let Some(line @ 1..) = location.line
        {
            lines.push(SourceLine {
                file: file.into(),
                line: line as usize,
            });
        }
    }
    Some(lines)
}

/// Whether a mangled name is that of a copy constructor or a copy assignment in C++. The compiler
/// usually writes those, and gives them the line of their class. The line that copies says more.
fn is_copy(name: &str) -> bool {
    ["C1ERKS", "C2ERKS", "C4ERKS", "aSERKS"]
        .iter()
        .any(|mark| name.contains(mark))
}
