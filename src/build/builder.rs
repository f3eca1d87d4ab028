//! Finds a build in the cache, or has it made.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::compile::{Compiled, compile};
use super::program::Program;
use crate::cache::{Entry, digest};
use crate::files::{Fingerprint, extension};
use crate::language::{
    Additions, BuildContext, BuildKind, Language, Recipe, Refusal, SOURCE_LIMIT, Unit, is_system,
    scan,
};
use crate::model::{Event, Profile, Source};
use crate::text::{encoding_warning, list, read_limited, shown};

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
    CompileError(String),
}

/// Builds `source`, unless the cache has it.
pub fn build(source: &Source, language: &Language, profile: Profile, tools: BuildContext) -> Build {
    let mut inputs = Fingerprint::default();
    let language = language.starting_at(source.standard.as_deref());
    let outcome = Recipe::new(&language, profile, source.home(), tools).and_then(|recipe| {
        let unit = Unit {
            source,
            recipe: &recipe,
            tools,
        };
        build_unit(unit, &mut inputs)
    });
    inputs.retain(|path| !is_system(path));
    Build { outcome, inputs }
}

fn build_unit(unit: Unit, inputs: &mut Fingerprint) -> Result<Built> {
    /// A source that is saved faster than it compiles is not worth waiting for.
    const TRIES: usize = 8;
    let mut wants_all = false;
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
        let libraries = match unit.recipe.family().libraries(unit, inputs, wants_all) {
            Ok(libraries) => libraries,
            Err(error) => {
                return error
                    .downcast()
                    .map(|Refusal(said)| Built::CompileError(said));
            }
        };
        match in_some_standard(unit, inputs, &libraries)? {
            Some(Built::Ready(program)) => {
                libraries
                    .entries
                    .iter()
                    .chain([&program.entry])
                    .for_each(|read| inputs.absorb(&read.inputs));
                unit.tools
                    .cache
                    .note_standard(&unit.source.path, program.fallback_standard());
                return Ok(Built::Ready(program));
            }
            Some(Built::CompileError(said))
                if !wants_all && unit.recipe.family().lacks_library(unit, &said) =>
            {
                wants_all = true
            }
            Some(refused) => return Ok(refused),
            None => {}
        }
    }
    bail!(
        "{} keeps changing while it is compiled; try again",
        shown(&unit.source.path)
    )
}

/// Tries the default standard, then the one that the source last needed, then the rest. The order
/// alone is remembered, so that the cache cannot change a verdict. `None` if a file changed meanwhile.
fn in_some_standard(
    unit: Unit,
    inputs: &Fingerprint,
    libraries: &Additions,
) -> Result<Option<Built>> {
    let Unit {
        source,
        recipe,
        tools,
    } = unit;
    let needed = tools.cache.needed_standard(&source.path);
    let (likely, unlikely): (Vec<&String>, Vec<&String>) = recipe
        .other_standards()
        .partition(|other| Some(*other) == needed.as_ref());
    let likely = likely.first().map(|standard| recipe.in_standard(standard));
    let ready = |unit: Unit, entry: Entry, was_cached: bool| {
        Ok(Some(Built::Ready(Box::new(Program::new(
            unit, entry, was_cached,
        )))))
    };
    for recipe in [recipe]
        .into_iter()
        .chain(&likely)
        .filter(|recipe| recipe.knows_inputs())
    {
        let unit = Unit { recipe, ..unit };
        // An exact build that is there already is the quickest of all.
        let mut exact = unit;
        if tools.kind == BuildKind::Incremental {
            exact.tools.kind = tools.kind.without_shortcut();
        }
        if let Some(entry) = [exact, unit]
            .into_iter()
            .find_map(|unit| tools.cache.find(&key(unit, inputs, libraries)))
        {
            log::info!(
                "{}: reused, since nothing that went into it has changed",
                title(unit)
            );
            return ready(unit, entry, true);
        }
    }
    explain_build(unit, inputs);
    let unlikely = unlikely
        .into_iter()
        .filter(|_| tools.kind != BuildKind::Draft)
        .map(|standard| recipe.in_standard(standard));
    let mut refusal = None;
    for (recipe, is_guess) in [recipe.clone()]
        .into_iter()
        .chain(likely)
        .map(|recipe| (recipe, false))
        .chain(unlikely.map(|recipe| (recipe, true)))
    {
        let unit = Unit {
            recipe: &recipe,
            ..unit
        };
        match compile(unit, &key(unit, inputs, libraries), inputs, libraries)? {
            Compiled::Done(entry) => return ready(unit, entry, false),
            Compiled::Refused(said) if !recipe.is_fallback && recipe.is_plain_error(&said) => {
                return Ok(Some(Built::CompileError(said)));
            }
            // What the source's own standard says of it is the more useful.
            Compiled::Refused(said) if !is_guess => refusal = Some(said),
            Compiled::Refused(_) => {}
            Compiled::Overtaken => return Ok(None),
        }
    }
    Ok(refusal.map(Built::CompileError))
}

fn title(Unit { source, recipe, .. }: Unit) -> String {
    format!("{} ({})", shown(&source.path), recipe.profile.name())
}

/// Logs how a build that is about to start differs from the last.
fn explain_build(unit: Unit, inputs: &Fingerprint) {
    let (cache, commands) = (unit.tools.cache, digest(&unit.recipe.identity()));
    let key = (
        "last build",
        unit.source.path.as_os_str(),
        unit.recipe.profile,
    );
    let reason = || match cache.recall::<(String, Fingerprint)>(&key) {
        _ if !unit.recipe.knows_inputs() => {
            "its language has no `{depfile}` or `inputs`".to_owned()
        }
        None => "it has not been built yet".to_owned(),
        Some((old, _)) if old != commands => "its compiler or flags changed".to_owned(),
        Some((_, old)) => match list(inputs.differences(&old).map(shown)).as_str() {
            "" => "the last build failed, is gone, or read another file that changed".to_owned(),
            files => format!("{files} changed"),
        },
    };
    log::info!("{}: building, since {}", title(unit), reason());
    cache.note(&key, &(commands, inputs));
}

/// Stands for all that is known of a build before the compiler runs.
fn key(
    unit @ Unit { source, recipe, .. }: Unit,
    inputs: &Fingerprint,
    libraries: &Additions,
) -> String {
    let names = |paths: &[PathBuf]| paths.iter().map(OsString::from).collect::<Vec<_>>();
    let described = (
        source.path.as_os_str(),
        &source.constants,
        names(&source.companions),
        names(&source.include_folders),
        Vec::from_iter(
            source
                .included
                .iter()
                .map(|(path, name)| (path.as_os_str(), name.as_os_str())),
        ),
    );
    digest(&(
        recipe.identity(),
        unit.shortcut(),
        described,
        inputs.contents(),
        &libraries.flags,
    ))
}
