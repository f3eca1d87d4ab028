//! Finds a build in the cache, or has it made.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};

use super::compile::{Compiled, compile};
use super::program::Program;
use crate::cache::digest;
use crate::files::{Fingerprint, extension};
use crate::language::{Additions, Languages, Recipe, Refusal, SOURCE_LIMIT, Tools, Unit, scan};
use crate::model::{Event, Profile, Source};
use crate::text::{encoding_warning, read_limited, shown};

/// What came of building a source.
pub struct Build {
    /// An error is a fault on the judge's side; a source that does not compile is none.
    pub outcome: Result<Built>,
    /// The user's files that went into it, as they were then.
    pub inputs: Fingerprint,
}

/// What the compiler made of a source.
pub enum Built {
    Ready(Box<Program>),
    /// Holds what the compiler said.
    Refused(String),
}

/// Builds `source`, unless the cache has it.
pub fn build(source: &Source, languages: &Languages, profile: Profile, tools: Tools) -> Build {
    const SYSTEM: [&str; 6] = [
        "/usr/include",
        "/usr/lib",
        "/usr/local/lib",
        "/nix",
        "/Library",
        "/Applications",
    ];
    let mut inputs = Fingerprint::default();
    let language = languages.of_source(source).with_context(|| {
        format!(
            "{} is in no known language; add it to judge.toml",
            shown(&source.path)
        )
    });
    let outcome = language.and_then(|language| {
        let recipe = &Recipe::new(language, profile, source.home(), tools)?;
        build_unit(
            Unit {
                source,
                recipe,
                tools,
            },
            &mut inputs,
        )
    });
    inputs.retain(|path| !SYSTEM.iter().any(|folder| path.starts_with(folder)));
    Build { outcome, inputs }
}

fn build_unit(unit: Unit, inputs: &mut Fingerprint) -> Result<Built> {
    /// A source that is saved faster than it compiles is not worth waiting for.
    const TRIES: usize = 8;
    for _ in 0..TRIES {
        *inputs = Fingerprint::take(scan(unit));
        if !unit.source.path.is_dir() {
            read_limited(&unit.source.path, SOURCE_LIMIT)?;
        }
        let sources = inputs.paths().filter(|path| {
            !unit.is_data(path)
                && (unit.recipe.language.owns(path) || extension(path).starts_with('h'))
        });
        sources
            .filter_map(encoding_warning)
            .for_each(|warning| (unit.tools.emit)(Event::Warning(warning)));
        let libraries = match unit.recipe.family().libraries(unit) {
            Ok(libraries) => libraries,
            Err(error) => return error.downcast().map(|Refusal(said)| Built::Refused(said)),
        };
        let key = key(unit, inputs, &libraries);
        let (entry, was_cached) = match unit
            .recipe
            .knows_inputs()
            .then(|| unit.tools.cache.find(&key))
            .flatten()
        {
            Some(entry) => (entry, true),
            None => match compile(unit, &key, inputs, &libraries)? {
                Compiled::Done(entry) => (entry, false),
                Compiled::Refused(message) => return Ok(Built::Refused(message)),
                Compiled::Overtaken => continue,
            },
        };
        libraries
            .entries
            .iter()
            .chain([&entry])
            .for_each(|read| inputs.absorb(&read.inputs));
        return Ok(Built::Ready(Box::new(Program::new(
            unit, entry, was_cached,
        ))));
    }
    bail!(
        "{} keeps changing while it is compiled; try again",
        shown(&unit.source.path)
    )
}

/// Stands for all that is known of a build before the compiler runs.
fn key(Unit { source, recipe, .. }: Unit, inputs: &Fingerprint, libraries: &Additions) -> String {
    let names = |paths: &[PathBuf]| paths.iter().map(OsString::from).collect::<Vec<_>>();
    let described = (
        source.path.as_os_str(),
        &source.constants,
        names(&source.companions),
        names(&source.include_folders),
    );
    digest(&(
        recipe.identity(),
        described,
        inputs.contents(),
        &libraries.flags,
    ))
}
