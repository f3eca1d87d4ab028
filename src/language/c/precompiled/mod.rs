//! Precompiles a C++ source's opening in the background, for its later builds.
//!
//! A build loads the precompiled header, and then compiles the user's own file, unchanged. That
//! reads the opening again, where the include guards make it quick. So the lines, the macros and
//! the pragmas are those of a plain compile, and any start of the opening is of use too.

mod attempt;
mod candidate;
mod compiler;
mod globals;
mod headers;
mod job;
mod opening;
mod preprocessed;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use self::attempt::CACHE_TOO_SMALL;
use self::candidate::{Candidate, LEAN_MARKS};
use self::compiler::{Compiler, HEADER, PRECOMPILED};
use self::headers::{Headers, Place, SearchPath};
use self::job::{Job, REFUSAL};
use self::opening::{Inline, Line, before_declarations, read_opening};
use super::includes::{angled_folders, quoted_folders};
use crate::cache::{Entry, digest};
use crate::files::{Fingerprint, resolve};
use crate::language::background::Hold;
use crate::language::family::{Additions, PrecompiledHeader};
use crate::language::languages::Languages;
use crate::language::source_file::read_source;
use crate::language::stage::Stage;
use crate::language::unit::Unit;
use crate::model::{ByteSize, Profile};
use crate::text::shown;

/// A smaller cache has room for no header. It might even evict the entry that says so.
const SMALLEST_CACHE: ByteSize = ByteSize::mib(16);

/// Adds the best header that is ready. A better one is made after the build, if it is likely to be
/// used. `texts` are the `sources`, without their comments.
pub fn add_header(
    additions: &mut Additions,
    unit: Unit,
    stage: &Stage,
    sources: &Fingerprint,
    texts: &BTreeMap<PathBuf, String>,
) -> Result<()> {
    // The headers of C are too small to gain from it.
    if unit.language().name == "c" {
        return Ok(());
    }
    let title = unit.title();
    if let Some(reason) = obstacle(unit, stage, &additions.flags) {
        log::info!("{title}: nothing is precompiled, since {reason}");
        return Ok(());
    }
    let compiler = Compiler::of(unit)?;
    let candidates = candidates(unit, stage, sources, texts, compiler);
    if candidates.is_empty() {
        log::info!("{title}: nothing is precompiled, since its opening names no header");
        return Ok(());
    }
    let (ready, missing) = look_up(unit, &candidates);
    if !missing.is_empty() && !is_only_a_try(unit) {
        let wanted = worth_making(unit, &candidates, missing);
        additions.hold = start_job(unit, compiler, wanted);
    }
    if let Some((candidate, entry)) = ready.or_else(|| largest_start(unit, sources, &candidates)) {
        log::info!("{title}: using a precompiled header for {candidate}");
        let header = entry.path().join(HEADER);
        additions.header = Some(PrecompiledHeader {
            flags: compiler.flags_to_use(entry.path()),
            renames: candidate.renames(&header, &unit.source.path, unit.context.root),
            entry,
        });
    }
    Ok(())
}

/// Every type error is tried in other standards, and their headers would fill the cache.
fn is_only_a_try(unit: Unit) -> bool {
    let cache = unit.context.cache;
    unit.recipe.is_fallback && cache.needed_standard(&unit.source.path).is_none()
}

/// Why the build cannot use a precompiled header, if it cannot. `added` are our own flags.
fn obstacle(unit: Unit, stage: &Stage, added: &[OsString]) -> Option<&'static str> {
    // These put text before the file's first line, or may hide other flags that do.
    const PRELUDES: [&str; 5] = ["-include", "-imacros", "--include", "@", "-Wp,"];
    let is_prelude = |word: &OsString| {
        let word = word.to_string_lossy();
        PRELUDES.iter().any(|start| word.starts_with(start))
    };
    let command = unit.recipe.build_command(added, &[]);
    let built_in = Languages::built_in();
    let source = unit.source;
    // A package fills in constants, and adds files, only in the copies.
    let is_from_package = !source.constants.is_empty() || !source.include_folders.is_empty();
    if built_in.named("cpp").map(|cpp| &cpp.build) != Some(&unit.language().build) {
        Some("its language has a `build` command of your own")
    } else if command.iter().any(is_prelude) {
        Some("its command has a flag such as `-include`, which may put text before it")
    } else if unit.sampler().is_some() {
        Some("this build adds line tables")
    } else if !stage.linked.is_empty() {
        Some("its program has several source files")
    } else if !source.included.is_empty() || (stage.is_copy() && is_from_package) {
        Some("its package changes or adds files")
    } else if unit.context.cache.limit() < SMALLEST_CACHE {
        Some(CACHE_TOO_SMALL)
    } else {
        None
    }
}

/// The ways to precompile the source's opening. The one that saves the most comes first.
fn candidates(
    unit: Unit,
    stage: &Stage,
    sources: &Fingerprint,
    texts: &BTreeMap<PathBuf, String>,
    compiler: Compiler,
) -> Vec<Candidate> {
    let search_path = SearchPath {
        home: unit.source.home().to_owned(),
        quoted: quoted_folders(unit),
        angled: angled_folders(unit),
    };
    let headers = Headers::new(search_path, texts);
    let source = resolve(&unit.source.path);
    let has_mark = |text: &String| LEAN_MARKS.iter().any(|mark| text.contains(mark));
    let may_be_lean = unit.recipe.profile == Profile::Draft
        && compiler == Compiler::Gcc
        && !unit.recipe.flags.iter().chain(texts.values()).any(has_mark);
    let read = |inline| read_opening(&source, &headers, inline);
    let [whole, by_path, all] = [Inline::Nothing, Inline::ByPath, Inline::All].map(read);
    let mut openings = vec![&whole[..], &by_path, &all, before_declarations(&all)];
    openings.retain(|lines| !lines.is_empty());
    // The copy of a source includes copies of the headers that it names by a path.
    if stage.is_copy() {
        openings.retain(|lines| !has_path(lines));
    }
    let mut candidates = Vec::new();
    if may_be_lean {
        let lean = |lines: &&[Line]| Candidate::new(unit, sources, lines, true);
        candidates.extend(openings.iter().map(lean));
    }
    // In another version of the library, the rest may need what a lean header leaves out.
    let full = |lines| Candidate::new(unit, sources, lines, false);
    candidates.extend(openings.into_iter().map(full));
    let mut keys = HashSet::new();
    candidates.retain(|one| keys.insert(one.key.clone()));
    candidates
}

fn has_path(lines: &[Line]) -> bool {
    let mut headers = lines.iter().flat_map(|line| &line.headers);
    headers.any(|header| header.place == Place::Path)
}

/// The first candidate that is precompiled, and the better ones that have not been tried.
fn look_up(unit: Unit, candidates: &[Candidate]) -> (Option<(Candidate, Entry)>, Vec<Candidate>) {
    let mut missing = Vec::new();
    for candidate in candidates {
        match unit.context.cache.find(&candidate.key) {
            None => missing.push(candidate.clone()),
            Some(entry) if has_header(&entry) => {
                return (Some((candidate.clone(), entry)), missing);
            }
            Some(entry) => candidate.log_refusal(&read_source(&entry.path().join(REFUSAL))),
        }
    }
    (None, missing)
}

fn has_header(entry: &Entry) -> bool {
    entry.path().join(PRECOMPILED).exists()
}

/// The header of the start of a candidate, such as one from before the user added an include.
fn largest_start(
    unit: Unit,
    sources: &Fingerprint,
    candidates: &[Candidate],
) -> Option<(Candidate, Entry)> {
    let mut found = Vec::new();
    for Candidate { lines, is_lean, .. } in candidates {
        for length in (1..lines.len()).filter(|length| lines[length - 1].is_include()) {
            let start = Candidate::new(unit, sources, &lines[..length], *is_lean);
            if let Some(entry) = unit.context.cache.find(&start.key).filter(has_header) {
                found.push((start, entry));
            }
        }
    }
    found
        .into_iter()
        .max_by_key(|(_, entry)| entry.inputs.paths().count())
}

/// Those of `missing` that are likely to be used again. A header costs as much as two builds, so an
/// opening that the user is editing gets none, and nor does each source of a large archive.
fn worth_making(unit: Unit, all: &[Candidate], mut missing: Vec<Candidate>) -> Vec<Candidate> {
    let cache = unit.context.cache;
    let keys = Vec::from_iter(all.iter().map(|candidate| candidate.key.clone()));
    let last_build = (
        "last openings",
        unit.source.path.as_os_str(),
        digest(&unit.recipe.identity()),
    );
    let last_keys: Option<Vec<String>> = cache.recall(&last_build);
    if last_keys.as_ref() != Some(&keys) {
        cache.note(&last_build, &keys);
    }
    if let Some(last_keys) = last_keys {
        missing.retain(|candidate| last_keys.contains(&candidate.key));
        return missing;
    }
    let Some(best) = missing.first() else {
        return missing;
    };
    let seen = ("opening seen", &best.key);
    let is_shared = cache.recall(&seen).unwrap_or(false);
    cache.note(&seen, &true);
    if !is_shared && !unit.context.background.allows_guess(unit.recipe.profile) {
        missing.clear();
    }
    missing
}

fn start_job(unit: Unit, compiler: Compiler, candidates: Vec<Candidate>) -> Option<Hold> {
    let title = unit.title();
    let Some(key) = candidates.first().map(|best| best.key.clone()) else {
        log::info!(
            "{title}: the opening is new or has changed; it is precompiled when it is used again"
        );
        return None;
    };
    let job = Job {
        cache: unit.context.cache.clone(),
        recipe: unit.recipe.clone(),
        compiler,
        root: unit.context.root.to_owned(),
        candidates,
    };
    let path = shown(&unit.source.path);
    let activity = format!("precompiling the headers of {path}, to make later builds quicker");
    let work = move |priority, cancel: &_| job.run(priority, cancel);
    let hold = unit.context.background.start(key, activity, work);
    if hold.is_none() {
        log::info!("{title}: this build starts no precompiling");
    }
    hold
}
