//! One run of a compiler, into a new entry of the cache.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::builder::{Builder, Job};
use super::cache::{Cache, Entry};
use super::includes;
use super::recipe::{Recipe, value};
use super::short_cuts::ShortCuts;
use super::staging::Stage;
use crate::config::Family;
use crate::files::{Fingerprint, Lease, Stamp};
use crate::model::show_duration;
use crate::process::{self, Bounds, Ending, Execution, Request, Streams};

pub struct Compilation<'a> {
    pub builder: &'a Builder,
    pub job: Job<'a>,
    pub recipe: &'a Recipe,
    /// The files that it is expected to read, before it does.
    pub before: Fingerprint,
    /// Flags of ours, after the user's.
    pub flags: Vec<OsString>,
}

pub enum Outcome {
    Built(Entry),
    Refused(String),
    /// A file changed under the compiler, so its result belongs to neither version.
    Overtaken,
}

/// A folder for a tool's temporary files, whose age tells when the tool started.
pub struct Workbench {
    pub folder: Lease,
    started: Stamp,
}

impl Workbench {
    pub fn new(cache: &Cache) -> Result<Self> {
        let folder = cache.scratch()?;
        let started = Stamp::of(folder.path()).ok_or_else(|| cache.vanished())?;
        Ok(Self { folder, started })
    }

    pub fn depfile(&self) -> PathBuf {
        self.folder.path().join("inputs.d")
    }

    /// `None` if one of the files has changed since the tool started.
    pub fn fingerprint(&self, paths: impl IntoIterator<Item = PathBuf>) -> Option<Fingerprint> {
        let inputs = Fingerprint::take(paths);
        let is_new = |stamp: Stamp| stamp.changed_since(&self.started) && !stamp.is_in_future();
        let has_changed = inputs
            .states()
            .any(|(_, state)| state.stamp().is_some_and(is_new));
        (!has_changed).then_some(inputs)
    }
}

impl Compilation<'_> {
    pub fn run(mut self, key: &str) -> Result<Outcome> {
        let (cache, source) = (&self.builder.cache, self.job.source);
        let lease = cache.begin(key)?;
        let bench = Workbench::new(cache)?;
        let stage = Stage::prepare(
            source,
            self.recipe.family(),
            self.before.paths(),
            lease.path(),
        )
        .with_context(|| cache.cannot_write())?;
        self.add_search_flags(&stage, lease.path())?;
        let header = self.builder.precompiler.header_for(
            self.builder,
            self.job,
            self.recipe,
            &stage,
            &self.before,
        );
        self.flags
            .extend(header.iter().map(|header| joined("-I", header.path())));

        let compiled = match self.recipe.language.build.is_empty() {
            true => None,
            false => Some(self.compile_somehow(&stage, lease.path(), &bench)?),
        };
        if !self.before.is_untouched() {
            return Ok(Outcome::Overtaken);
        }
        if !bench.folder.path().is_dir()
            || !lease.path().is_dir()
            || !header.iter().all(Entry::is_present)
        {
            return Err(cache.vanished());
        }
        if let Some(failure) = compiled.filter(|compiled| !compiled.succeeded()) {
            return self.refusal(&failure, &stage).map(Outcome::Refused);
        }

        let depfile = fs::read(bench.depfile()).unwrap_or_default();
        let (mut read, variables) = includes::read_depfile(&depfile, &self.builder.root);
        read.retain(|path| !path.starts_with(cache.path()) && !self.before.contains(path));
        let Some(mut inputs) = bench.fingerprint(read) else {
            return Ok(Outcome::Overtaken);
        };
        inputs.absorb(&self.before);
        header
            .iter()
            .for_each(|header| inputs.absorb(&header.inputs));
        cache.finish(lease, inputs, &variables).map(Outcome::Built)
    }

    fn add_search_flags(&mut self, stage: &Stage, entry: &Path) -> Result<()> {
        let source = self.job.source;
        match self.recipe.family() {
            Family::C => {
                let folders = source
                    .include_folders
                    .iter()
                    .flat_map(|folder| [stage.copy_of(folder), folder.clone()]);
                self.flags
                    .extend(folders.map(|folder| joined("-I", &folder)));
                if let Some(home) = source.path.parent().filter(|_| stage.is_copy()) {
                    self.flags.push(joined("-iquote", home));
                }
            }
            Family::Java => {
                fs::create_dir(entry.join("program"))
                    .with_context(|| self.builder.cache.cannot_write())?;
                // A colon in the path would split it.
                let link = entry.join(".sources");
                std::os::unix::fs::symlink(stage.main.parent().unwrap_or(entry), &link)?;
                self.flags.extend(["-sourcepath".into(), link.into()]);
            }
            _ => {}
        }
        Ok(())
    }

    /// Tries the short cuts of a draft first. They must never be why a build fails.
    fn compile_somehow(&self, stage: &Stage, entry: &Path, bench: &Workbench) -> Result<Execution> {
        let targets = [entry.join("program"), bench.depfile()];
        if let Some(short_cuts) = ShortCuts::find(self.builder, self.job, self.recipe)? {
            let written = match short_cuts.fixed_folder() {
                Some(folder) => ["program", "inputs.d"].map(|name| folder.join(name)),
                None => targets.clone(),
            };
            let attempt = self.compile(stage, &written, bench, &short_cuts.flags)?;
            let collect = || {
                written
                    .iter()
                    .zip(&targets)
                    .all(|(from, to)| fs::rename(from, to).is_ok())
            };
            let said = attempt.stderr.text();
            // A complaint about the source has a line number in it, and one from a linker has none.
            let has_place = |line: &str| {
                line.split_once(": error: ").is_some_and(|(place, _)| {
                    place.ends_with(|last: char| last.is_ascii_digit()) && place.contains(':')
                })
            };
            let blames_source = said.contains(" --> ") || said.lines().any(has_place);
            match attempt.ending {
                Ending::Exited(0) if collect() => return Ok(attempt),
                Ending::Exited(1) if blames_source => return Ok(attempt),
                Ending::OverWall => return Ok(attempt),
                _ => short_cuts.forget(),
            }
        }
        self.compile(stage, &targets, bench, &[])
    }

    fn compile(
        &self,
        stage: &Stage,
        [program, depfile]: &[PathBuf; 2],
        bench: &Workbench,
        short_cuts: &[OsString],
    ) -> Result<Execution> {
        let (source, root) = (self.job.source, &self.builder.root);
        let companions = source
            .companions
            .iter()
            .filter(|_| !source.path.is_dir())
            .map(|path| stage.copy_of(path));
        // Short paths make short messages; but one that starts with a dash would be an option.
        let relative = |path: PathBuf| match path.strip_prefix(root) {
            Ok(inside) if !stage.is_copy() && !inside.to_string_lossy().starts_with(['-', '@']) => {
                inside.to_owned()
            }
            _ => path,
        };
        let command = self.recipe.build_command(
            &[&self.flags, short_cuts].concat(),
            &[
                value(
                    "source",
                    [stage.main.clone()]
                        .into_iter()
                        .chain(companions)
                        .map(relative),
                ),
                value("program", [program]),
                value("dir", source.path.parent()),
                // `rustc` splits the option that holds this path at commas.
                value("depfile", [depfile.strip_prefix(root)?]),
            ],
        );
        let mut request = Request::new(
            command,
            root,
            Bounds::for_tool(self.job.settings.build_time_limit),
        );
        request.priority = self.job.priority;
        request.set("TMPDIR", bench.folder.path());
        process::run(request, Streams::default(), self.job.cancel)
    }

    /// What the compiler said against the source; or an error if the fault is not the source's.
    fn refusal(&self, failure: &Execution, stage: &Stage) -> Result<String> {
        let said =
            stage.restore_names(&failure.stderr.bytes(), self.job.source, &self.builder.root);
        let said = String::from_utf8_lossy(&said).trim_end().to_owned();
        let cache = &self.builder.cache;
        if said.contains("No space left on device") || process::is_full(cache.path()) {
            return Err(cache.disk_full());
        }
        if said.starts_with("error: linker `") || said.contains("fatal error: cannot execute") {
            bail!(
                "the compiler lacks one of its parts; \
                 install gcc and g++ (`apt install build-essential`)\n{said}"
            );
        }
        Ok(match failure.ending {
            Ending::OverWall => format!(
                "the compiler hung, and was stopped after {}; \
                 if it only needs longer, raise `build_time_limit`",
                show_duration(self.job.settings.build_time_limit)
            ),
            Ending::Exited(_) if !said.is_empty() => said,
            _ => format!("the compiler {}\n{said}", failure.describe_ending())
                .trim_end()
                .to_owned(),
        })
    }
}

pub fn joined(flag: &str, path: &Path) -> OsString {
    let mut word = OsString::from(flag);
    word.push(path);
    word
}
