//! One run of a compiler, into a new entry of the cache.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::program::COMPILER_OUTPUT;
use crate::cache::{BuildScratch, Entry};
use crate::files::{Fingerprint, resolve};
use crate::language::{Additions, BuildContext, Stage, Unit, Value, read_depfile, value};
use crate::model::show_duration;
use crate::process::{self, Bounds, Execution, ExitReason, Request, Streams, blame_memory_limit};
use crate::text::decode;

/// How a run of the compiler ended.
pub enum Compiled {
    Done(Entry),
    Refused(String),
    /// A file changed under the compiler, so its result belongs to neither version.
    Overtaken,
}

/// `before` holds the files that the compiler is expected to read.
pub fn compile(
    unit: Unit,
    key: &str,
    before: &Fingerprint,
    libraries: &Additions,
) -> Result<Compiled> {
    let BuildContext { cache, root, .. } = unit.tools;
    let (lease, bench) = (cache.begin(key)?, BuildScratch::new(cache)?);
    let stage = Stage::prepare(unit, before, lease.path()).with_context(|| cache.cannot_write())?;
    let added = unit
        .recipe
        .family()
        .additions(unit, &stage, lease.path(), before)
        .with_context(|| cache.cannot_write())?;
    let compiler = Compiler {
        unit,
        stage: &stage,
        bench: &bench,
        flags: [&libraries.flags[..], &added.flags].concat(),
    };
    let run = unit
        .recipe
        .compiles()
        .then(|| compiler.run_quickly(lease.path()))
        .transpose()?;
    if !before.is_untouched() {
        return Ok(Compiled::Overtaken);
    }
    if !bench.folder.path().is_dir()
        || !lease.path().is_dir()
        || !added.entries.iter().all(Entry::is_present)
    {
        return Err(cache.vanished());
    }
    if let Some(failure) = run.as_ref().filter(|run| !run.succeeded()) {
        return compiler.refusal(failure).map(Compiled::Refused);
    }
    if let Some(run) = run.filter(|run| !run.stderr.is_empty()) {
        let said = stage.restore_names(&run.stderr.bytes(), unit.source, root);
        fs::write(lease.path().join(COMPILER_OUTPUT), said)
            .with_context(|| cache.cannot_write())?;
    }

    let (mut read, variables) = read_depfile(&fs::read(bench.depfile()).unwrap_or_default(), root);
    read.extend(compiler.listed_inputs()?);
    read.retain(|path| !path.starts_with(cache.path()) && !before.contains(path));
    let Some(mut inputs) = bench.fingerprint(read) else {
        return Ok(Compiled::Overtaken);
    };
    added
        .entries
        .iter()
        .for_each(|entry| inputs.absorb(&entry.inputs));
    cache.finish(lease, inputs, &variables).map(Compiled::Done)
}

struct Compiler<'a> {
    unit: Unit<'a>,
    stage: &'a Stage,
    bench: &'a BuildScratch,
    /// Flags of ours, after the user's.
    flags: Vec<OsString>,
}

impl Compiler<'_> {
    /// Tries the short cuts first. They must never be why a build fails.
    fn run_quickly(&self, entry: &Path) -> Result<Execution> {
        let (recipe, targets) = (
            self.unit.recipe,
            [entry.join("program"), self.bench.depfile()],
        );
        if self.unit.shortcut().is_some()
            && let Some(short_cuts) = recipe.family().short_cuts(self.unit)?
        {
            let fixed = short_cuts.folder.as_ref().map(|(folder, _)| folder.path());
            let written = fixed.map_or(targets.clone(), |folder| {
                ["program", "inputs.d"].map(|name| folder.join(name))
            });
            let attempt = self.run(&written, &short_cuts.flags)?;
            let collect = || {
                written
                    .iter()
                    .zip(&targets)
                    .all(|(from, to)| fs::rename(from, to).is_ok())
            };

            match attempt.exit {
                ExitReason::Exited(0) if collect() => return Ok(attempt),
                ExitReason::Exited(1) if blames_source(&attempt.stderr.text()) => {
                    return Ok(attempt);
                }
                ExitReason::OverWall => return Ok(attempt),
                _ => drop(fixed.map(fs::remove_dir_all)),
            }
        }
        self.run(&targets, &[])
    }

    fn run(&self, targets: &[PathBuf; 2], short_cuts: &[OsString]) -> Result<Execution> {
        let command = self
            .unit
            .recipe
            .build_command(&[&self.flags, short_cuts].concat(), &self.values(targets));
        self.execute(command, Streams::default())
    }

    /// The files that the language's `inputs` command names, one on a line.
    fn listed_inputs(&self) -> Result<Vec<PathBuf>> {
        let command = self
            .unit
            .recipe
            .inputs_command(&self.values(&Default::default()));
        if command.is_empty() {
            return Ok(Vec::new());
        }
        let list = self.bench.folder.path().join("listed");
        let run = self.execute(command, Streams::to(File::create(&list)?))?;
        ensure!(
            run.succeeded(),
            "the `inputs` command of {} {}; correct it\n{}",
            self.unit.recipe.language.name,
            run.describe_exit(),
            run.stderr.text()
        );
        Ok(decode(&fs::read(list)?)
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| resolve(&self.unit.tools.root.join(line)))
            .collect())
    }

    fn values(&self, [program, depfile]: &[PathBuf; 2]) -> [Value; 4] {
        let (Unit { source, tools, .. }, stage) = (self.unit, self.stage);
        let root = tools.root;

        // Short paths make short messages; but one that starts with a dash would be an option.
        let relative = |path: PathBuf| match path.strip_prefix(root) {
            Ok(inside) if !stage.is_copy() && !inside.to_string_lossy().starts_with(['-', '@']) => {
                inside.to_owned()
            }
            _ => path,
        };
        [
            value(
                "source",
                [stage.main.clone()]
                    .into_iter()
                    .chain(stage.linked.clone())
                    .map(relative),
            ),
            value("program", [program]),
            value("dir", [source.home()]),
            // `rustc` splits the option that holds this path at commas.
            value("depfile", [depfile.strip_prefix(root).unwrap_or(depfile)]),
        ]
    }

    fn execute(&self, command: Vec<OsString>, streams: Streams) -> Result<Execution> {
        let Unit { recipe, tools, .. } = self.unit;
        let folder = if recipe.family().litters() {
            self.bench.folder.path()
        } else {
            tools.root
        };
        let mut request = Request::new(command, folder, Bounds::for_tool(tools.time_limit));
        request.priority = tools.kind.priority();
        recipe.clear_surroundings(&mut request);
        request.set("TMPDIR", self.bench.folder.path());
        process::run(request, streams, tools.cancel)
    }

    /// What the compiler said against the source; or an error if the fault is not the source's.
    fn refusal(&self, failure: &Execution) -> Result<String> {
        let BuildContext {
            cache,
            root,
            time_limit,
            ..
        } = self.unit.tools;
        let said = self
            .stage
            .restore_names(&failure.stderr.bytes(), self.unit.source, root);
        let said = String::from_utf8_lossy(&said).trim_end().to_owned();
        if said.contains("No space left on device") || process::is_full(cache.path()) {
            return Err(cache.disk_full());
        }
        if said.starts_with("error: linker `") || said.contains("fatal error: cannot execute") {
            bail!(
                "the compiler lacks one of its parts; \
                 install gcc and g++ (`apt install build-essential`)\n{said}"
            );
        }
        if let Some(blame) = blame_memory_limit(|_| !blames_source(&said)) {
            bail!("{blame}\n{said}");
        }
        Ok(match failure.exit {
            ExitReason::OverWall => format!(
                "the compiler hung, and was stopped after {}; \
                 if it only needs longer, raise `build_time_limit`",
                show_duration(time_limit)
            ),
            ExitReason::Exited(_) if !said.is_empty() => {
                said.clone() + self.unit.recipe.family().advice(&said)
            }
            _ => format!("the compiler {}\n{said}", failure.describe_exit())
                .trim_end()
                .to_owned(),
        })
    }
}

/// A complaint about the source names a line. One from a linker, or from a compiler that failed, does not.
fn blames_source(said: &str) -> bool {
    let has_place = |line: &str| {
        let place = line
            .split_once(": ")
            .filter(|(_, rest)| !rest.starts_with("undefined reference"))
            .map_or("", |(place, _)| place);
        place.contains(':') && place.ends_with(|last: char| last.is_ascii_digit())
    };
    said.contains(" --> ") || said.contains("SyntaxError") || said.lines().any(has_place)
}
