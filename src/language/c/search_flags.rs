//! The flags that let the compiler find the headers that a solution includes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::includes::{Include, folders_with_headers, includes, includes_itself};
use super::{all_headers, clang, precompiled};
use crate::files::Fingerprint;
use crate::language::family::Additions;
use crate::language::lexer::Syntax;
use crate::language::recipe::joined;
use crate::language::source_file::read_source;
use crate::language::stage::Stage;
use crate::language::unit::Unit;

/// The flags for a build of `sources` into `entry`.
pub fn additions(
    unit: Unit,
    stage: &Stage,
    entry: &Path,
    sources: &Fingerprint,
) -> Result<Additions> {
    let texts = texts_of(sources);
    let mut additions = Additions {
        flags: flags(unit, stage, entry, &texts)?,
        ..Additions::default()
    };
    precompiled::add_header(&mut additions, unit, stage, sources, &texts)?;
    Ok(additions)
}

/// The same flags, with no precompiled header.
pub fn plain_flags(
    unit: Unit,
    stage: &Stage,
    entry: &Path,
    sources: &Fingerprint,
) -> Result<Vec<OsString>> {
    flags(unit, stage, entry, &texts_of(sources))
}

/// The files that exist, without their comments.
fn texts_of(sources: &Fingerprint) -> BTreeMap<PathBuf, String> {
    let read = |path: &Path| (path.into(), Syntax::C.without_comments(&read_source(path)));
    sources
        .paths()
        .filter(|path| path.is_file())
        .map(read)
        .collect()
}

fn flags(
    unit: Unit,
    stage: &Stage,
    entry: &Path,
    texts: &BTreeMap<PathBuf, String>,
) -> Result<Vec<OsString>> {
    let home = unit.source.home();
    let includes: Vec<Include> = texts.values().flat_map(|text| includes(text)).collect();
    let mut flags = Vec::new();
    for folder in &unit.source.include_folders {
        flags.push(joined("-I", &stage.copy_of(folder)));
        flags.push(joined("-I", folder));
    }
    if stage.is_copy() {
        flags.push(joined("-iquote", home));
    }
    // The compiler is given the source's path from the root, and `__FILE__` is that path.
    if texts.values().any(|text| includes_itself(text)) {
        flags.push(joined("-iquote", unit.context.root));
    }
    // The nearest comes first, and all come after the system's.
    for folder in folders_with_headers(&includes, home).iter().rev() {
        flags.push(joined("-idirafter", folder));
    }
    // Old versions of testlib rely on other headers to include this one.
    if includes.iter().any(|include| include.name == "testlib.h") {
        flags.extend(["-include".into(), "stdint.h".into()]);
    }
    if !unit.source.included.is_empty() {
        flags.push(joined("-I", &stage.copy_of(home)));
    }
    // A macro may hold the name.
    if texts.values().any(|text| text.contains(all_headers::NAME)) {
        all_headers::write_substitute(entry)?;
        flags.push(all_headers::substitute_flag(entry));
    }
    if unit.language().build.contains(&"none".to_owned()) && clang::is_clang(unit)? {
        flags.push(clang::QUIET_FLAG.into());
    }
    Ok(flags)
}
