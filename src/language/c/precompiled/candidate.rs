//! An opening that could be precompiled.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use super::headers::Header;
use super::opening::Line;
use super::text;
use crate::cache::digest;
use crate::files::Fingerprint;
use crate::language::c::all_headers;
use crate::language::recipe::joined;
use crate::language::unit::Unit;
use crate::text::shown;

/// Even precompiled, these two headers have GCC instantiate their templates in every build. A draft
/// leaves them out by defining their include guards.
const LEAN_PRELUDE: &str = "#define _GLIBCXX_FILESYSTEM 1\n#define _GLIBCXX_FUTURE 1\n";
/// Every name that they declare holds one of these.
pub const LEAN_MARKS: [&str; 6] = [
    "filesystem",
    "future",
    "promise",
    "packaged_task",
    "async",
    "launch",
];

/// An opening, or the start of one.
#[derive(Clone)]
pub struct Candidate {
    /// The same for every source that may share its precompiled header.
    pub key: String,
    pub lines: Vec<Line>,
    /// They let the compiler find the user's headers.
    pub search_flags: Vec<OsString>,
    pub is_lean: bool,
}

impl Candidate {
    /// `sources` are the user's files, as the build has found them.
    pub fn new(unit: Unit, sources: &Fingerprint, lines: &[Line], may_be_lean: bool) -> Self {
        let has_all = |line: &Line| line.text.contains(all_headers::NAME);
        let headers = BTreeSet::from_iter(lines.iter().flat_map(|line| &line.headers));
        let mut candidate = Self {
            key: String::new(),
            lines: lines.to_vec(),
            search_flags: search_flags(unit, &headers),
            is_lean: may_be_lean && lines.iter().any(has_all),
        };
        let files = sources.only(headers.iter().map(|header| &header.path));
        candidate.key = digest(&(
            "opening",
            unit.recipe.identity(),
            candidate.header(),
            &candidate.search_flags,
            files.contents(),
            unit.context.cache.limit().0,
            // A precompiled header holds the path of its own text.
            unit.context.cache.path().as_os_str(),
        ));
        candidate
    }

    /// What comes before the opening's own lines.
    pub fn prelude(&self) -> &'static str {
        if self.is_lean { LEAN_PRELUDE } else { "" }
    }

    /// Says, with `--verbose`, why it has no header.
    pub fn log_refusal(&self, reason: &str) {
        log::info!("{self} is not precompiled, since {reason}");
    }

    /// The text to precompile.
    pub fn header(&self) -> String {
        text::header(self.prelude(), &self.lines)
    }

    /// The replacements that make the compiler's messages name the user's own lines, and not those
    /// of the file `header`. Messages have their paths from `root`.
    pub fn renames(&self, header: &Path, source: &Path, root: &Path) -> Vec<(String, String)> {
        let [header, source] = [header, source].map(|file| from_root(file, root));
        // Clang says that the first line of the source includes the header.
        let extra_step = format!("{source}:1:\nIn file included from {header}");
        let mut renames = vec![(extra_step, header.clone())];
        let numbers = text::numbers_in_header(self.prelude(), &self.lines);
        // Line 12 comes before line 1, whose text is a start of it.
        for (line, number) in self.lines.iter().zip(numbers).rev() {
            let place = format!("{}:{}", from_root(&line.file, root), line.number);
            renames.push((format!("{header}:{number}"), place));
        }
        renames
    }
}

fn from_root(file: &Path, root: &Path) -> String {
    let name = file.strip_prefix(root).unwrap_or(file);
    name.display().to_string()
}

fn search_flags(unit: Unit, headers: &BTreeSet<&Header>) -> Vec<OsString> {
    let own = unit.source.include_folders.iter();
    let mut flags = Vec::from_iter(own.map(|folder| joined("-I", folder)));
    let above = BTreeSet::from_iter(headers.iter().flat_map(|header| &header.folders));
    for folder in above.iter().rev() {
        flags.push(joined("-idirafter", folder));
    }
    flags
}

impl fmt::Display for Candidate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the opening")?;
        match self.lines.last() {
            Some(last) => write!(formatter, " up to {}:{}", shown(&last.file), last.number),
            None => Ok(()),
        }
    }
}
