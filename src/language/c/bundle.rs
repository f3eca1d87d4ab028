//! Puts each of the user's headers in place of its `#include`. The compiler's own preprocessor says
//! which includes are active, and where each leads.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::includes::{Include, includes};
use super::{precompiled, search_flags};
use crate::files::{Fingerprint, resolve};
use crate::language::bundle::is_local_define;
use crate::language::edits::without_doc_comments;
use crate::language::lexer::Syntax;
use crate::language::placeholders::placeholder;
use crate::language::source_file::{is_system, read_source};
use crate::language::stage::Stage;
use crate::language::unit::Unit;

/// One time that the preprocessor read a file.
#[derive(Default)]
struct Visit {
    path: PathBuf,
    is_marked_system: bool,
    /// Whether anything in it was active.
    has_content: bool,
    /// Its active includes by line, each with what it led to unless a guard stopped that.
    includes: Vec<(usize, Option<Visit>)>,
    line: usize,
}

/// The main file, and any others of its program, with their headers in them.
pub fn bundle(unit: Unit, files: &Fingerprint) -> Result<String> {
    let scratch = unit.context.cache.scratch()?;
    let stage = Stage::prepare(unit, files, scratch.path())?;
    let added = search_flags::additions(unit, &stage, scratch.path(), files)?;
    let own = files
        .paths()
        .flat_map(|path| [path.to_owned(), stage.copy_of(path)]);
    let mut inliner = Inliner {
        own: own.collect(),
        given: stage.included(unit.source),
        inlined: HashSet::new(),
    };
    let mut text = String::new();
    for source in [&unit.source.path]
        .into_iter()
        .chain(&unit.source.companions)
    {
        let source = stage.copy_of(source);
        let preprocessed = preprocess(unit, &source, &added.flags, scratch.path())?;
        let mut visit = follow(&preprocessed, unit.context.root);
        visit.path = source;
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text += &inliner.expand(&visit);
    }
    Ok(text)
}

fn preprocess(unit: Unit, source: &Path, flags: &[OsString], scratch: &Path) -> Result<String> {
    let mut recipe = unit.recipe.clone();
    recipe.flags.retain(|flag| !is_local_define(flag));
    let output = scratch.join("preprocessed");
    let values = [
        placeholder("source", [source]),
        placeholder("program", [&output]),
        placeholder("dir", [unit.source.home()]),
        placeholder("depfile", [output.with_extension("d")]),
    ];
    let command = recipe.build_command(&[flags, &["-E".into(), "-dI".into()]].concat(), &values);
    let (compiler, arguments) = command
        .split_first()
        .context("the language has no `build` command")?;
    let run = unit.context.ask(Path::new(compiler), arguments)?;
    ensure!(
        run.succeeded(),
        "the compiler cannot preprocess the solution as an online judge would; correct it\n{}",
        run.stderr.text()
    );
    Ok(read_source(&output))
}

/// A line such as `# 12 "a.h" 1 3`, which says where the next line of preprocessed text is from.
struct LineMarker<'a> {
    line: usize,
    file: &'a str,
    /// 1 enters a file, 2 returns to one, and 3 marks a system header.
    flags: &'a str,
}

impl<'a> LineMarker<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (line, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
        let (file, flags) = rest.rsplit_once('"')?;
        let line = line.parse().ok()?;
        Some(Self { line, file, flags })
    }
}

/// Reads the line markers and the `#include` lines of preprocessed text.
fn follow(preprocessed: &str, root: &Path) -> Visit {
    let mut visit = Visit::default();
    let mut outer_visits = Vec::new();
    for line in preprocessed.lines() {
        let Some(marker) = LineMarker::parse(line) else {
            if line.starts_with("#include") {
                visit.includes.push((visit.line, None));
            }
            visit.has_content |= !line.trim().is_empty();
            visit.line += 1;
            continue;
        };
        if marker.flags.starts_with(" 1") {
            outer_visits.push(visit);
            visit = Visit {
                path: resolve(&root.join(unquote(marker.file))),
                is_marked_system: marker.flags.contains('3'),
                ..Visit::default()
            };
        } else if marker.flags.starts_with(" 2")
            && let Some(mut outer) = outer_visits.pop()
        {
            if let Some((_, target @ None)) = outer.includes.last_mut() {
                *target = Some(visit);
            }
            visit = outer;
        }
        visit.line = marker.line;
    }
    visit
}

/// A marker's file name, in which a backslash starts three octal digits or stands before a character.
fn unquote(name: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = name.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', high @ b'0'..=b'3', middle, low, ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), 4)
            }
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

struct Inliner {
    /// The user's headers, which some search paths mark as the system's.
    own: HashSet<PathBuf>,
    /// A grader's headers, which the judge has.
    given: Vec<PathBuf>,
    inlined: HashSet<PathBuf>,
}

impl Inliner {
    fn is_own(&self, header: &Visit) -> bool {
        let path = &header.path;
        (!header.is_marked_system || self.own.contains(path))
            && !is_system(path)
            && !path.ends_with(precompiled::HEADER)
            && !self.given.contains(path)
    }

    /// The text of a visited file, with the user's headers in place of their includes.
    fn expand(&mut self, visit: &Visit) -> String {
        let source = read_source(&visit.path);
        let code = Syntax::C.code(&source);
        let mut text = String::new();
        for ((line, code), number) in source.split_inclusive('\n').zip(code.lines()).zip(1..) {
            let directive = code.trim_start().strip_prefix('#').unwrap_or_default();
            if !directive.trim_start().starts_with("include") {
                text += line;
                continue;
            }
            match visit.includes.iter().find(|(at, _)| *at == number) {
                Some((_, Some(header))) if self.is_own(header) => text += &self.inline(header),
                Some((_, None)) if self.has_inlined(line, &visit.path) => {}
                _ => text += line,
            }
        }
        text
    }

    /// The text that replaces the include of `header`.
    fn inline(&mut self, header: &Visit) -> String {
        let mut text = String::new();
        if self.inlined.insert(header.path.clone()) || header.has_content {
            let expanded = without_doc_comments(&self.expand(header), Syntax::C);
            let code = Syntax::C.code(&expanded);
            for (line, code) in expanded.trim_end().lines().zip(code.lines()) {
                if !code.split_whitespace().take(2).eq(["#pragma", "once"]) {
                    text.extend([line, "\n"]);
                }
            }
        }
        text
    }

    /// Whether the header that `line` includes, in the file `from`, is in the bundle already.
    fn has_inlined(&self, line: &str, from: &Path) -> bool {
        includes(line).iter().any(|Include { name, is_quoted }| {
            if *is_quoted && self.inlined.contains(&resolve(&from.with_file_name(name))) {
                return true;
            }
            // `<string>` is not the user's `atcoder/string`.
            let may_be_own = *is_quoted
                || (name.contains(['/', '.']) && !Path::new("/usr/include").join(name).exists());
            may_be_own && self.inlined.iter().any(|path| path.ends_with(name))
        })
    }
}
