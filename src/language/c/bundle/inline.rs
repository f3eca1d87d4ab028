//! Writes a file with the user's headers in place of their includes. All else keeps its bytes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::directives::{Directive, directives};
use super::preprocess::{Preprocessor, SearchPath};
use super::visits::{ActiveInclude, Visit};
use crate::files::{path_from_bytes, resolve};
use crate::language::c::all_headers;
use crate::language::comments::without_doc_comments;
use crate::language::edits::Edits;
use crate::language::lexer::Syntax;
use crate::language::source_file::read_code;
use crate::language::unit::Unit;
use crate::text::{exact_bytes, exact_text};

/// The compiler searches these by itself, but what is in them was put there by the user.
const LOCAL_FOLDERS: [&str; 2] = ["/usr/local/include", "/opt/homebrew/include"];

/// Turns visits into text.
pub struct Inliner<'a> {
    main: &'a Path,
    search_path: SearchPath,
    pub system_folders: Vec<PathBuf>,
    /// A grader's headers, which the judge has.
    given: Vec<PathBuf>,
    /// The installed libraries to include.
    wanted: &'a [String],
    /// Those that some sites have.
    on_sites: BTreeSet<&'a str>,
    /// Those of them that stay outside.
    pub libraries: BTreeSet<String>,
    /// The user's headers that `__has_include` asks for.
    pub probed: BTreeSet<String>,
    guards: usize,
}

impl<'a> Inliner<'a> {
    /// `log` is what the preprocessor has printed for `-v`.
    pub fn new(
        unit: Unit<'a>,
        preprocessor: &'a Preprocessor,
        log: &str,
        wanted: &'a [String],
    ) -> Self {
        Self {
            main: &preprocessor.main,
            search_path: SearchPath::in_log(log, unit.context.root),
            system_folders: Vec::new(),
            given: preprocessor.stage.included(unit.source),
            wanted,
            on_sites: unit.language().libraries_on_sites(),
            libraries: BTreeSet::new(),
            probed: BTreeSet::new(),
            guards: 0,
        }
    }

    /// The text of the bundle. A main file that includes itself goes on doing so.
    pub fn main_file(&mut self, first: &Visit) -> Result<String> {
        let mut visits = Vec::new();
        self.find_main_visits(first, &mut visits);
        self.expand(&visits, 0)
    }

    fn find_main_visits<'v>(&self, visit: &'v Visit, found: &mut Vec<&'v Visit>) {
        if visit.path == self.main {
            found.push(visit);
        }
        for inner in visit.includes.iter().flat_map(|include| &include.target) {
            self.find_main_visits(inner, found);
        }
    }

    /// The text that serves for all these `visits` of one file, `depth` includes deep.
    fn expand(&mut self, visits: &[&Visit], depth: usize) -> Result<String> {
        let path = &visits[0].path;
        let text = exact_text(&read_code(path)?);
        let mut edits = Edits::default();
        for directive in directives(&text) {
            let all = visits.iter().flat_map(|visit| &visit.includes);
            let active = Vec::from_iter(all.filter(|one| directive.lines.contains(&one.line)));
            if directive.is_include() && !active.is_empty() {
                self.include(&text, &directive, path, &active, depth, &mut edits)?;
            } else if depth > 0 && [directive.word(1), directive.word(2)] == ["pragma", "once"] {
                edits.remove(&text, directive.span());
            } else {
                self.keep_answers(&directive, path, depth, &mut edits);
            }
        }
        Ok(edits.apply(&text, 0..text.len()))
    }

    /// Replaces an include in the file `from`, if it leads to one of the user's headers.
    fn include(
        &mut self,
        text: &str,
        directive: &Directive,
        from: &Path,
        active: &[&ActiveInclude],
        depth: usize,
        edits: &mut Edits,
    ) -> Result<()> {
        let visits = Vec::from_iter(active.iter().flat_map(|one| &one.target));
        let path = match visits.first() {
            Some(visit) => Some(visit.path.clone()),
            None => self.find(&active[0].name, from),
        };
        let Some(path) = path else {
            return Ok(());
        };
        if path == self.main && !visits.is_empty() {
            edits.replace(directive.span(), "#include __FILE__");
        } else if !self.is_own(&path) {
            if !text.contains("__has_include") {
                self.libraries.extend(self.known_library(&path));
            }
        } else if visits.iter().any(|visit| visit.has_content) {
            let mut header = self.header(&visits, depth + 1)?;
            // The bundle passes here several times, and must read the header only the first time.
            if visits.len() < active.len() {
                self.guards += 1;
                let guard = format!("JUDGE_ONCE_{}", self.guards);
                header = format!("#ifndef {guard}\n#define {guard}\n{header}\n#endif");
            }
            if !text[directive.span().end..].starts_with(['\r', '\n']) {
                header.push('\n');
            }
            edits.replace(directive.span(), header);
        } else {
            edits.remove(text, directive.span());
        }
        Ok(())
    }

    /// A header's text, without its last line break.
    fn header(&mut self, visits: &[&Visit], depth: usize) -> Result<String> {
        let text = without_doc_comments(&self.expand(visits, depth)?, Syntax::C);
        let mut text = text.trim_ascii_end().to_owned();
        // It must not join the line after it.
        if text.ends_with('\\') {
            text.push('\n');
        }
        Ok(text)
    }

    /// Keeps the answers to a directive's questions about files, which the bundle would change.
    fn keep_answers(
        &mut self,
        directive: &Directive,
        from: &Path,
        depth: usize,
        edits: &mut Edits,
    ) {
        for (at, token) in directive.tokens.iter().enumerate() {
            let name = directive.word(at + 2);
            if token.text == "__has_include"
                && directive.word(at + 3) == ")"
                && self.find(name, from).is_some_and(|path| self.is_own(&path))
            {
                edits.replace(token.start..directive.tokens[at + 3].span().end, "(1)");
                self.probed
                    .insert(String::from_utf8_lossy(&exact_bytes(name)).into_owned());
            } else if token.text == "__INCLUDE_LEVEL__"
                && depth > 0
                && matches!(directive.word(1), "if" | "elif")
                && !directive.tokens.iter().any(|other| other.text == "defined")
            {
                edits.replace(token.span(), format!("(__INCLUDE_LEVEL__ + {depth})"));
            }
        }
    }

    /// The header that the file `from` means by `name`, which has its quotes or angle brackets.
    fn find(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let mut folders = Vec::new();
        if name.starts_with('"') {
            folders.extend(from.parent());
            folders.extend(self.search_path.quoted.iter().map(PathBuf::as_path));
        }
        folders.extend(self.search_path.all.iter().map(PathBuf::as_path));
        let name = path_from_bytes(&exact_bytes(name.trim_matches(['"', '<', '>']))).to_owned();
        let mut paths = folders.iter().map(|folder| folder.join(&name));
        Some(resolve(&paths.find(|path| path.is_file())?))
    }

    /// The system's folder that holds the header, and the first part of its name there.
    fn installed(&self, header: &Path) -> Option<(&Path, String)> {
        let holders = self.system_folders.iter();
        let folder = holders.filter(|folder| header.starts_with(folder)).max()?;
        let first = header.strip_prefix(folder).ok()?.iter().next()?;
        Some((folder, first.to_string_lossy().into_owned()))
    }

    /// The library of an installed header, if it is one that some sites have.
    fn known_library(&self, header: &Path) -> Option<String> {
        let (_, name) = self.installed(header)?;
        Some(name).filter(|name| self.on_sites.contains(name.as_str()))
    }

    fn is_own(&self, header: &Path) -> bool {
        if header.ends_with(all_headers::NAME) || self.given.iter().any(|path| path == header) {
            return false;
        }
        let Some((folder, name)) = self.installed(header) else {
            return true;
        };
        let is_local = LOCAL_FOLDERS.iter().any(|local| folder == Path::new(local));
        self.wanted.contains(&name) || (is_local && self.known_library(header).is_none())
    }
}
