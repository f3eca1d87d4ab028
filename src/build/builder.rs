use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use super::cache::{Cache, Entry};
use super::compile::{Compilation, Outcome};
use super::crates::{Crate, Crates};
use super::precompiled::Precompiler;
use super::recipe::Recipe;
use super::staging::Stage;
use super::toolchain::Toolchains;
use super::{Program, eviction, includes};
use crate::config::{Family, Language, Settings, Workspace};
use crate::files::{Fingerprint, digest};
use crate::model::{ByteSize, Profile};
use crate::problem::Source;
use crate::process::{Cancel, Priority, lock};
use crate::text::{read_limited, shown};

/// Builds programs for one workspace. It may be shared between threads.
pub struct Builder {
    pub(super) root: PathBuf,
    pub cache: Cache,
    pub(super) precompiler: Precompiler,
    has_grown: AtomicBool,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Source,
    pub settings: &'a Settings,
    pub profile: Profile,
    pub priority: Priority,
    pub cancel: &'a Cancel,
    /// Receives the user's files that the build reads, as they were when it read them.
    pub inputs: &'a Mutex<Fingerprint>,
    /// Told of a slow step that the user would not expect.
    pub announce: &'a (dyn Fn(String) + Sync),
}

pub enum Built {
    Ready(Box<Program>),
    /// Holds what the compiler said.
    Refused(String),
}

impl Job<'_> {
    pub(super) fn record(&self, inputs: &Fingerprint) {
        const SYSTEM: [&str; 6] = [
            "/usr/include",
            "/usr/lib",
            "/usr/local/lib",
            "/nix",
            "/Library",
            "/Applications",
        ];
        let mut own = inputs.clone();
        own.retain(|path| !SYSTEM.iter().any(|folder| path.starts_with(folder)));
        lock(self.inputs).absorb(&own);
    }
}

impl Builder {
    /// `background` and `cancel` are for the work that goes on beside the builds.
    pub fn new(workspace: &Workspace, background: Priority, cancel: &Cancel) -> Self {
        Self {
            root: workspace.root.clone(),
            cache: Cache::new(workspace.cache()),
            precompiler: Precompiler::new(background, cancel),
            has_grown: AtomicBool::new(false),
        }
    }

    pub(super) fn toolchains<'a>(
        &'a self,
        settings: &Settings,
        cancel: &'a Cancel,
    ) -> Toolchains<'a> {
        Toolchains {
            root: &self.root,
            cache: &self.cache,
            time_limit: settings.build_time_limit,
            cancel,
        }
    }

    /// An error is a fault on the judge's side; a source that does not compile is none.
    pub fn build(&self, job: Job) -> Result<Built> {
        /// A source that is saved faster than it compiles is not worth waiting for.
        const TRIES: usize = 8;
        let source = job.source;
        let tools = self.toolchains(job.settings, job.cancel);
        let home = source.path.parent().unwrap_or(&self.root);
        let recipe = Recipe::new(&language_of(job)?, job.profile, home, &tools)?;
        let crates = Crates::build(self, &recipe, job)?;

        for _ in 0..TRIES {
            let neighbours = includes::neighbours(source, &recipe);
            let key = key(source, &recipe, &neighbours, crates.as_ref())?;
            let ready = |entry: Entry, was_cached: bool| {
                job.record(&entry.inputs);
                let stage = Stage::of(source, recipe.family(), entry.path());
                let (source, recipe, root) = (source.clone(), recipe.clone(), self.root.clone());
                Ok(Built::Ready(Box::new(Program {
                    source,
                    recipe,
                    stage,
                    entry,
                    root,
                    was_cached,
                })))
            };
            if let Some(entry) = self.cache.find(&key) {
                return ready(entry, true);
            }
            let expected: BTreeSet<PathBuf> =
                includes::scan(source, &recipe, &neighbours, &self.root);
            let before = Fingerprint::take(expected);
            job.record(&before);
            self.note_growth();
            let flags = crates.as_ref().map(Crates::flags).unwrap_or_default();
            match (Compilation {
                builder: self,
                job,
                recipe: &recipe,
                before,
                flags,
            })
            .run(&key)?
            {
                Outcome::Built(entry) => return ready(entry, false),
                Outcome::Refused(message) => return Ok(Built::Refused(message)),
                Outcome::Overtaken => {}
            }
        }
        bail!(
            "{} keeps changing while it is compiled; try again",
            shown(&source.path)
        )
    }

    /// The version of a language's first tool, and the standard that it is asked for.
    pub fn describe(
        &self,
        language: &Language,
        settings: &Settings,
        cancel: &Cancel,
    ) -> Result<String> {
        let tools = self.toolchains(settings, cancel);
        let recipe = Recipe::new(language, Profile::Judge, &self.root, &tools)?;
        let tool = match &recipe.compiler {
            Some(compiler) => compiler.path.clone(),
            None => recipe
                .run_command(&[])
                .first()
                .map(PathBuf::from)
                .filter(|path| path.is_file())
                .unwrap_or_default(),
        };
        let answer = tools
            .ask(&tool, &["--version"])
            .ok()
            .filter(|answer| answer.succeeded());
        let said = answer
            .map(|answer| answer.stderr.text())
            .unwrap_or_default();
        let version = said
            .lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()));
        let mut description = version.map_or_else(|| tool.display().to_string(), str::to_owned);
        description.extend(recipe.standard.map(|standard| format!(", {standard}")));
        Ok(description)
    }

    /// Where Rust is installed, and the crates that solutions may use. Builds those if need be.
    pub fn rust_environment(&self, job: Job) -> Result<(Option<PathBuf>, Vec<Crate>)> {
        let tools = self.toolchains(job.settings, job.cancel);
        let recipe = Recipe::new(&language_of(job)?, job.profile, &self.root, &tools)?;
        let sysroot = recipe
            .compiler
            .as_ref()
            .map(|rustc| tools.fact(rustc, &["--print", "sysroot"]));
        let crates = Crates::build(self, &recipe, job)?.map(|crates| crates.graph);
        Ok((
            sysroot.transpose()?.flatten().map(PathBuf::from),
            crates.unwrap_or_default(),
        ))
    }

    pub fn note_growth(&self) {
        self.has_grown.store(true, Ordering::Relaxed);
    }

    /// Brings the cache under `limit`. It takes a while, so it belongs after a verdict.
    pub fn trim(&self, limit: ByteSize) {
        if self.has_grown.swap(false, Ordering::Relaxed) {
            eviction::trim(self.cache.path(), limit);
        }
    }

    /// Waits for the work in the background, after telling `announce` if there is any.
    pub fn finish(&self, announce: impl FnOnce(String)) {
        self.precompiler.wait(announce);
    }
}

fn language_of(job: Job) -> Result<Language> {
    let source = job.source;
    if source.path.is_dir() {
        // A Kattis program with scripts of its own. Archives often lose the right to execute them.
        const BUILD: &str =
            "cd \"$0\" && chmod -f +x build run; test ! -f build || ./build && chmod +x run";
        return Ok(Language {
            name: "script".to_owned(),
            family: Family::Other,
            build: ["sh", "-c", BUILD, "{source}"].map(str::to_owned).into(),
            run: vec!["{source}/run".to_owned()],
            ..Language::default()
        });
    }
    let language = source.language_in(job.settings).cloned();
    language.with_context(|| {
        format!(
            "{} is in no known language; add it to judge.toml",
            shown(&source.path)
        )
    })
}

fn key(
    source: &Source,
    recipe: &Recipe,
    neighbours: &[PathBuf],
    crates: Option<&Crates>,
) -> Result<String> {
    let names = |paths: &[PathBuf]| paths.iter().map(OsString::from).collect::<Vec<_>>();
    let text = if source.path.is_dir() {
        Vec::new()
    } else {
        read_limited(&source.path, includes::SOURCE_LIMIT)?
    };
    Ok(digest(&(
        recipe.identity(),
        (source.path.as_os_str(), text, &source.constants),
        (
            names(&source.companions),
            names(&source.include_folders),
            names(neighbours),
        ),
        crates.map(|crates| Path::as_os_str(crates.entry.path())),
    )))
}
