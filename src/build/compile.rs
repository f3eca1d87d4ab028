//! One run of a compiler, into a new entry of the cache.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::program::{COMPILER_OUTPUT, OWN_STACK, Program};
use crate::cache::BuildScratch;
use crate::files::{Fingerprint, resolve};
use crate::language::{
    Additions, Depfile, Placeholder, PrecompiledHeader, Shortcuts, Stage, Unit, blames_source,
    ensure_compiler_is_complete, placeholder, stack_flags,
};
use crate::model::show_duration;
use crate::process::{self, Bounds, Execution, ExitReason, Request, Streams, blame_memory_limit};
use crate::text::{decode, replace_bytes};

/// What the compiler made of a source.
pub enum Built {
    Ready(Box<Program>),
    /// Holds the compiler's output.
    CompileError(String),
}

/// `expected` holds the files that the compiler is expected to read. `None` if a file changed
/// while the compiler ran, so that its result belongs to neither version.
pub fn compile(
    unit: Unit,
    key: &str,
    expected: &Fingerprint,
    libraries: &Additions,
) -> Result<Option<Built>> {
    let cache = unit.context.cache;
    let lease = cache.begin(key)?;
    let entry = lease.path();
    let scratch = BuildScratch::new(cache)?;
    let stage = Stage::prepare(unit, expected, entry).with_context(|| cache.cannot_write())?;
    let added = unit.family().additions(unit, &stage, entry, expected);
    let added = added.with_context(|| cache.cannot_write())?;
    let mut flags = [&libraries.flags[..], &added.flags].concat();
    let sources = libraries.sources.iter().map(|path| stage.copy_of(path));
    flags.extend(sources.map(OsString::from));
    if let Some(sampler) = unit.sampler() {
        flags.extend(sampler.build_flags(unit, entry)?);
    }
    let mut compiler = Compiler {
        unit,
        stage: &stage,
        scratch: &scratch,
        folder: unit.family().build_folder(unit, scratch.folder.path())?,
        flags,
        header: added.header.as_ref(),
    };
    let mut run = compiler.run(entry)?;
    if let (Some(failed), Some(header)) = (&run, compiler.header)
        && !failed.succeeded()
        && header.may_cause(&failed.stderr.text())
    {
        compiler.header = None;
        run = compiler.run(entry)?;
    }
    if !expected.is_untouched() {
        return Ok(None);
    }
    let has_folders = scratch.folder.path().is_dir() && entry.is_dir();
    let mut used = Vec::from_iter(&added.entries);
    used.extend(added.header.as_ref().map(|header| &header.entry));
    if !has_folders || !used.iter().all(|entry| entry.is_present()) {
        return Err(cache.vanished());
    }
    if let Some(run) = run {
        if !run.succeeded() {
            return Ok(Some(Built::CompileError(compiler.errors(&run)?)));
        }
        if !run.stderr.is_empty() {
            let saved = fs::write(entry.join(COMPILER_OUTPUT), compiler.output(&run));
            saved.with_context(|| cache.cannot_write())?;
        }
    }

    let read = compiler.unexpected_inputs(expected)?;
    let Some(mut inputs) = scratch.fingerprint(read.files) else {
        return Ok(None);
    };
    for entry in used {
        inputs.absorb(&entry.inputs);
    }
    let entry = cache.finish(lease, inputs, &read.variables)?;
    Ok(Some(Built::Ready(Program::new(unit, entry))))
}

/// The files that the compiler writes.
#[derive(Clone, Default)]
struct Targets {
    program: PathBuf,
    depfile: PathBuf,
}

impl Targets {
    fn move_to(&self, other: &Self) -> std::io::Result<()> {
        fs::rename(&self.program, &other.program)?;
        fs::rename(&self.depfile, &other.depfile)
    }
}

/// Whether the compiler would end in the same way without our optional flags.
fn is_final(run: &Execution) -> bool {
    match run.exit {
        ExitReason::Exited(0) | ExitReason::OverWall => true,
        ExitReason::Exited(1) => blames_source(&run.stderr.text()),
        _ => false,
    }
}

struct Compiler<'a> {
    unit: Unit<'a>,
    stage: &'a Stage,
    scratch: &'a BuildScratch,
    /// Where it runs.
    folder: PathBuf,
    /// The flags that we add after the user's.
    flags: Vec<OsString>,
    header: Option<&'a PrecompiledHeader>,
}

impl Compiler<'_> {
    /// Builds into `entry`. `None` if the language has no build command.
    fn run(&self, entry: &Path) -> Result<Option<Execution>> {
        if !self.unit.recipe.compiles() {
            return Ok(None);
        }
        let targets = Targets {
            program: entry.join("program"),
            depfile: self.scratch.depfile(),
        };
        // A flag that only we add must never make a build fail, so the last try has none.
        if self.unit.needs_own_stack()
            && let Ok(flags) = stack_flags(self.unit, entry)
        {
            let run = self.run_quickly(&flags, &targets)?;
            if run.succeeded() {
                fs::write(entry.join(OWN_STACK), "")?;
            }
            if is_final(&run) {
                return Ok(Some(run));
            }
        }
        self.run_quickly(&[], &targets).map(Some)
    }

    /// Takes the unit's shortcuts, if they work.
    fn run_quickly(&self, more_flags: &[OsString], targets: &Targets) -> Result<Execution> {
        if self.unit.shortcut().is_some()
            && let Some(mut shortcuts) = self.unit.family().shortcuts(self.unit)?
        {
            shortcuts.flags.extend_from_slice(more_flags);
            if let Some(run) = self.try_shortcuts(&shortcuts, targets)? {
                return Ok(run);
            }
        }
        self.run_with(more_flags, targets)
    }

    /// `None` if the build failed, and the shortcuts may be the reason.
    fn try_shortcuts(&self, shortcuts: &Shortcuts, targets: &Targets) -> Result<Option<Execution>> {
        let written = match &shortcuts.folder {
            Some(folder) => Targets {
                program: folder.path().join("program"),
                depfile: folder.path().join("inputs.d"),
            },
            None => targets.clone(),
        };
        let run = self.run_with(&shortcuts.flags, &written)?;
        if is_final(&run) && (!run.succeeded() || written.move_to(targets).is_ok()) {
            return Ok(Some(run));
        }
        if let Some(folder) = &shortcuts.folder {
            let _ = fs::remove_dir_all(folder.path());
        }
        Ok(None)
    }

    fn run_with(&self, more_flags: &[OsString], targets: &Targets) -> Result<Execution> {
        let mut flags = [&self.flags, more_flags].concat();
        flags.extend(self.header.iter().flat_map(|header| header.flags.clone()));
        let values = self.placeholders(targets);
        let command = self.unit.recipe.build_command(&flags, &values);
        self.execute(command, Streams::default())
    }

    /// What the compiler has read, apart from `expected` and the cache's own files.
    fn unexpected_inputs(&self, expected: &Fingerprint) -> Result<Depfile> {
        let context = self.unit.context;
        let mut read = Depfile::read(&self.scratch.depfile(), context.root);
        read.files.extend(self.listed_inputs()?);
        read.files
            .retain(|path| !path.starts_with(context.cache.path()) && !expected.contains(path));
        Ok(read)
    }

    /// The files that the language's `inputs` command names, one on a line.
    fn listed_inputs(&self) -> Result<Vec<PathBuf>> {
        let values = self.placeholders(&Targets::default());
        let Some(command) = self.unit.recipe.inputs_command(&values) else {
            return Ok(Vec::new());
        };
        let list = self.scratch.folder.path().join("listed");
        let run = self.execute(command, Streams::to(File::create(&list)?))?;
        ensure!(
            run.succeeded(),
            "the `inputs` command of {} {}; correct it\n{}",
            self.unit.language().name,
            run.describe_exit(),
            run.stderr.text()
        );
        Ok(decode(&fs::read(list)?)
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| resolve(&self.unit.context.root.join(line)))
            .collect())
    }

    fn placeholders(&self, Targets { program, depfile }: &Targets) -> [Placeholder; 4] {
        let sources = [&self.stage.main].into_iter().chain(&self.stage.linked);
        // `rustc` splits the option that holds this path at commas, and the root may have one.
        let depfile = depfile
            .strip_prefix(self.unit.context.root)
            .unwrap_or(depfile);
        [
            placeholder("source", sources.map(|path| self.shortened(path))),
            placeholder("program", [program]),
            placeholder("dir", [self.unit.source.home()]),
            placeholder("depfile", [depfile]),
        ]
    }

    /// Short paths make short messages. But one that starts with `-` or `@` would be an option.
    fn shortened<'a>(&self, source: &'a Path) -> &'a Path {
        if !self.stage.is_copy()
            && let Ok(relative) = source.strip_prefix(&self.folder)
            && !relative.to_string_lossy().starts_with(['-', '@'])
        {
            return relative;
        }
        source
    }

    fn execute(&self, command: Vec<OsString>, streams: Streams) -> Result<Execution> {
        let Unit {
            recipe, context, ..
        } = self.unit;
        let scratch = self.scratch.folder.path();
        let mut request = Request::new(command, &self.folder, Bounds::for_tool(context.time_limit));
        request.priority = self.unit.priority();
        recipe.clean_environment(&mut request);
        request.set("TMPDIR", scratch);
        process::run(request, streams, context.cancel)
    }

    /// What the compiler printed, with the names of the user's own files.
    fn output(&self, run: &Execution) -> Vec<u8> {
        let Unit {
            source, context, ..
        } = self.unit;
        let output = with_absolute_paths(&run.stderr.bytes(), &self.folder);
        let mut output = self.stage.restore_names(&output, source, context.root);
        for (from, to) in self.header.iter().flat_map(|header| &header.renames) {
            output = replace_bytes(&output, from, to);
        }
        output
    }

    /// The text of the compile error. It fails if the fault is not the source's.
    fn errors(&self, run: &Execution) -> Result<String> {
        let context = self.unit.context;
        let output = self.output(run);
        let output = String::from_utf8_lossy(&output).trim_end().to_owned();
        if output.contains("No space left on device") || process::is_full(context.cache.path()) {
            return Err(context.cache.disk_full());
        }
        ensure_compiler_is_complete(&output)?;
        if let Some(blame) = blame_memory_limit(|_| !blames_source(&output)) {
            bail!("{blame}\n{output}");
        }
        if matches!(run.exit, ExitReason::Exited(_)) && !blames_source(&output) {
            self.unit.recipe.ensure_compiler_works(context)?;
        }
        Ok(match run.exit {
            ExitReason::OverWall => format!(
                "the compiler hung, and was stopped after {}; \
                 if it only needs longer, raise `build_time_limit`",
                show_duration(context.time_limit)
            ),
            _ if output.is_empty() => format!("the compiler {}", run.describe_exit()),
            ExitReason::Exited(_) => format!("{output}{}", self.unit.language().hint(&output)),
            _ => format!("the compiler {}\n{output}", run.describe_exit()),
        })
    }
}

/// Makes the path that starts a line absolute, if it is a path from `folder`.
fn with_absolute_paths(output: &[u8], folder: &Path) -> Vec<u8> {
    let mut lines = Vec::new();
    for line in output.split_inclusive(|byte| *byte == b'\n') {
        match String::from_utf8_lossy(line).split_once(':') {
            Some((name, rest)) if folder.join(name).is_file() => {
                let path = resolve(&folder.join(name));
                lines.extend(format!("{}:{rest}", path.display()).bytes());
            }
            _ => lines.extend_from_slice(line),
        }
    }
    lines
}
