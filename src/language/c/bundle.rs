//! Puts each of the user's headers in place of its `#include`. The compiler's own preprocessor says
//! which includes are active, and where each leads.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::includes::{Include, includes};
use super::precompiled;
use crate::files::{Fingerprint, resolve};
use crate::language::bundle::{is_local_define, is_system, without_doc_comments};
use crate::language::family::Unit;
use crate::language::inputs::scan;
use crate::language::lexer::Syntax;
use crate::language::recipe::value;
use crate::language::source_file::read_source;
use crate::language::stage::Stage;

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
pub fn bundle(unit: Unit) -> Result<String> {
    let (files, scratch) = (Fingerprint::take(scan(unit)), unit.tools.cache.scratch()?);
    let stage = Stage::prepare(unit, &files, scratch.path())?;
    let mut recipe = unit.recipe.clone();
    recipe.flags.retain(|flag| !is_local_define(flag));
    let added = recipe
        .family()
        .additions(unit, &stage, scratch.path(), &files)?;
    let mut inliner = Inliner {
        own: files
            .paths()
            .flat_map(|path| [path.to_owned(), stage.copy_of(path)])
            .collect(),
        given: unit
            .source
            .included
            .iter()
            .map(|(_, name)| stage.copy_of(&unit.source.home().join(name)))
            .collect(),
        inlined: HashSet::new(),
    };
    let mut text = String::new();
    for source in [&unit.source.path]
        .into_iter()
        .chain(&unit.source.companions)
    {
        let (source, output) = (stage.copy_of(source), scratch.path().join("preprocessed"));
        let values = [
            value("source", [&source]),
            value("program", [&output]),
            value("dir", [unit.source.home()]),
            value("depfile", [output.with_extension("d")]),
        ];
        let command = recipe.build_command(
            &[&added.flags[..], &["-E".into(), "-dI".into()]].concat(),
            &values,
        );
        let run = unit.tools.ask(Path::new(&command[0]), &command[1..])?;
        ensure!(
            run.succeeded(),
            "the compiler cannot preprocess the solution as an online judge would; correct it\n{}",
            run.stderr.text()
        );
        let visit = Visit {
            path: source,
            ..follow(&read_source(&output), unit.tools.root)
        };
        text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
        text += &inliner.expand(&visit);
    }
    Ok(text)
}

/// Reads the line markers and the `#include` lines of preprocessed text.
fn follow(preprocessed: &str, root: &Path) -> Visit {
    let (mut visit, mut above) = (Visit::default(), Vec::new());
    for line in preprocessed.lines() {
        let marker = line.strip_prefix("# ").and_then(|rest| {
            let (number, rest) = rest.split_once(" \"")?;
            Some((number.parse::<usize>().ok()?, rest.rsplit_once('"')?))
        });
        let Some((number, (name, flags))) = marker else {
            visit
                .includes
                .extend(line.starts_with("#include").then_some((visit.line, None)));
            visit.has_content |= !line.trim().is_empty();
            visit.line += 1;
            continue;
        };
        if flags.starts_with(" 1") {
            let path = resolve(&root.join(unquote(name)));
            above.push(std::mem::replace(
                &mut visit,
                Visit {
                    path,
                    is_marked_system: flags.contains('3'),
                    ..Visit::default()
                },
            ));
        } else if flags.starts_with(" 2")
            && let Some(outer) = above.pop()
        {
            let inner = std::mem::replace(&mut visit, outer);
            if let Some((_, target @ None)) = visit.includes.last_mut() {
                *target = Some(inner);
            }
        }
        visit.line = number;
    }
    visit
}

/// A marker's file name, in which a backslash starts three octal digits or stands before a character.
fn unquote(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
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
    given: HashSet<PathBuf>,
    inlined: HashSet<PathBuf>,
}

impl Inliner {
    fn is_own(
        &self,
        Visit {
            path,
            is_marked_system,
            ..
        }: &Visit,
    ) -> bool {
        (!is_marked_system || self.own.contains(path))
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
