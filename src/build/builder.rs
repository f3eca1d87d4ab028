//! Finds a build in the cache, or has it made.

use anyhow::{Result, bail};

use super::compile::{Built, compile};
use super::program::Program;
use super::standards::first_that_compiles;
use crate::cache::{Entry, digest};
use crate::files::Fingerprint;
use crate::language::{
    Additions, BuildContext, BuildKind, Language, LibraryCompileError, Recipe, SOURCE_LIMIT,
    Strictness, Unit, is_system, scan,
};
use crate::model::{Event, Profile, Source};
use crate::text::{encoding_warning, list, read_limited, shown};

/// The result of building a source.
pub struct Build {
    /// An error is a fault on the judge's side. A source that does not compile is not an error.
    pub outcome: Result<Built>,
    /// The user's files that went into it, as they were then.
    pub inputs: Fingerprint,
}

/// Builds `source`, unless the cache has it.
pub fn build(
    source: &Source,
    language: &Language,
    profile: Profile,
    context: BuildContext,
) -> Build {
    let mut inputs = Fingerprint::default();
    let language = language.starting_at(source.standard.as_deref());
    let outcome = Recipe::new(&language, profile, source.home(), context).and_then(|mut recipe| {
        if language.strictness == Strictness::Strict {
            recipe = recipe.made_strict(context)?;
        }
        let unit = Unit {
            source,
            recipe: &recipe,
            context,
        };
        build_unit(unit, &mut inputs)
    });
    inputs.retain(|path| !is_system(path));
    Build { outcome, inputs }
}

fn build_unit(mut unit: Unit, inputs: &mut Fingerprint) -> Result<Built> {
    /// Stop waiting for a source that is saved again during every compile.
    const TRIES: usize = 8;
    let family = unit.family();
    let mut wants_all_libraries = false;
    for _ in 0..TRIES {
        *inputs = scan(unit, family);
        check_sources(unit, inputs)?;
        let kind = unit.context.kind;
        if kind.shortcut().is_some() && family.needs_exact_build(unit, inputs) {
            unit.context.kind = kind.without_shortcut();
        }
        let libraries = match family.libraries(unit, inputs, wants_all_libraries) {
            Ok(libraries) => libraries,
            Err(error) => {
                let LibraryCompileError(output) = error.downcast()?;
                return Ok(Built::CompileError(output));
            }
        };
        match find_or_compile(unit, inputs, &libraries)? {
            Some(Built::Ready(program)) => {
                for entry in libraries.entries.iter().chain([&program.entry]) {
                    inputs.absorb(&entry.inputs);
                }
                note_standard(unit, &program);
                return Ok(Built::Ready(program));
            }
            Some(Built::CompileError(output))
                if !wants_all_libraries && family.lacks_library(unit, &output) =>
            {
                wants_all_libraries = true;
            }
            Some(failure) => return Ok(failure),
            None => {}
        }
    }
    bail!(
        "{} keeps changing while it is compiled; try again",
        shown(&unit.source.path)
    )
}

/// Tells the next draft, and the editor, if the source was not built in its default standard.
fn note_standard(unit: Unit, program: &Program) {
    if unit.recipe.is_strict || unit.context.kind == BuildKind::Draft {
        return;
    }
    let mut standard = program.recipe().standard.as_deref();
    if standard == unit.recipe.standard.as_deref() {
        standard = None;
    }
    unit.context
        .cache
        .note_standard(&unit.source.path, standard);
}

/// Fails if the main file cannot be read, and warns of sources in a wrong encoding.
fn check_sources(unit: Unit, inputs: &Fingerprint) -> Result<()> {
    if !unit.source.path.is_dir() {
        read_limited(&unit.source.path, SOURCE_LIMIT)?;
    }
    let sources = inputs.paths().filter(|path| unit.is_code(path));
    for warning in sources.filter_map(encoding_warning) {
        (unit.context.emit)(Event::Warning(warning));
    }
    Ok(())
}

/// Tries the standards in a fixed order, so that the cache cannot change a verdict. A draft tries
/// only the default, and the one that the source last needed. `None` if a file changed meanwhile.
fn find_or_compile(
    unit: Unit,
    inputs: &Fingerprint,
    libraries: &Additions,
) -> Result<Option<Built>> {
    let default = unit.recipe;
    let last_needed = default.last_fallback(&unit.source.path, unit.context.cache);
    let mut first = Vec::from_iter(default.site_first(unit.context)?);
    first.push(default.clone());
    let mut recipes = first.clone();
    recipes.extend(last_needed.iter().map(|name| default.in_standard(name)));
    for recipe in &recipes {
        let unit = Unit { recipe, ..unit };
        if let Some(entry) = find_cached(unit, inputs, libraries) {
            let mut program = Program::new(unit, entry);
            program.was_cached = true;
            return Ok(Some(Built::Ready(program)));
        }
    }
    log_reason_to_build(unit, inputs);
    if unit.context.kind != BuildKind::Draft {
        recipes = first;
        let others = default.other_standards().into_iter();
        recipes.extend(others.map(|name| default.in_standard(name)));
    }
    first_that_compiles(unit, &recipes, last_needed.as_ref(), |recipe| {
        let unit = Unit { recipe, ..unit };
        compile(unit, &key(unit, inputs, libraries), inputs, libraries)
    })
}

fn find_cached(unit: Unit, inputs: &Fingerprint, libraries: &Additions) -> Option<Entry> {
    if !unit.recipe.knows_inputs() {
        return None;
    }
    // An exact build that is there already is the quickest of all.
    let mut exact = unit;
    if unit.context.kind == BuildKind::Incremental {
        exact.context.kind = BuildKind::BesideDraft;
    }
    let find = |unit: Unit| unit.context.cache.find(&key(unit, inputs, libraries));
    let entry = find(exact).or_else(|| find(unit))?;
    let title = unit.title();
    log::info!("{title}: reused, since nothing that went into it has changed");
    Some(entry)
}

/// Logs how a build that is about to start differs from the last.
fn log_reason_to_build(unit: Unit, inputs: &Fingerprint) {
    let Unit { source, recipe, .. } = unit;
    let cache = unit.context.cache;
    let commands = digest(&recipe.identity());
    let stand_in = recipe.language.draft_compiler_in_use();
    let key = (
        "last build",
        source.path.as_os_str(),
        recipe.profile,
        stand_in,
    );
    let reason = || match cache.recall::<(String, Fingerprint)>(&key) {
        _ if !recipe.knows_inputs() => "its language has no `{depfile}` or `inputs`".to_owned(),
        None => "it has not been built yet".to_owned(),
        Some((old, _)) if old != commands => "its compiler or flags changed".to_owned(),
        Some((_, old)) => match list(inputs.differences(&old).map(shown)).as_str() {
            "" => "the last build failed, is gone, or read another file that changed".to_owned(),
            files => format!("{files} changed"),
        },
    };
    log::info!("{}: building, since {}", unit.title(), reason());
    cache.note(&key, &(commands, inputs));
}

/// A digest of all that is known of a build before the compiler runs.
fn key(unit: Unit, inputs: &Fingerprint, libraries: &Additions) -> String {
    let source = unit.source;
    // A path that is not UTF-8 can be serialised only as an `OsStr`.
    let companions = source.companions.iter().map(|path| path.as_os_str());
    let folders = source.include_folders.iter().map(|path| path.as_os_str());
    let included = source.included.files.iter();
    let included = included.map(|(path, name)| (path.as_os_str(), name.as_os_str()));
    digest(&(
        unit.recipe.identity(),
        unit.shortcut(),
        unit.sampler().is_some(),
        unit.needs_own_stack(),
        source.path.as_os_str(),
        (&source.constants, &source.included.constants),
        Vec::from_iter(companions),
        Vec::from_iter(folders),
        Vec::from_iter(included),
        inputs.contents(),
        &libraries.flags,
        Vec::from_iter(libraries.sources.iter().map(|path| path.as_os_str())),
    ))
}
