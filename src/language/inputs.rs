//! Finds the files that a source may read, without compiling it.
//!
//! A compiler's own list is exact, but it comes only from a build that succeeds, and it leaves out
//! the absent files that would be chosen if they appeared. This one errs towards too many.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::family::Unit;
use super::recipe::Recipe;
use crate::files::resolve;
use crate::model::ByteSize;
use crate::text::{decode, read_limited};

/// No larger source is read.
pub const SOURCE_LIMIT: ByteSize = ByteSize::mib(256);

/// A source's text, to be searched. An unreadable one is empty.
pub fn read_source(path: &Path) -> String {
    decode(&read_limited(path, SOURCE_LIMIT).unwrap_or_default())
}

/// The source's files and all that they name, present or not.
pub fn scan(unit: Unit) -> BTreeSet<PathBuf> {
    let mut found = named_in_commands(unit.recipe, unit.tools.root);
    let mut waiting = [
        vec![unit.source.path.clone()],
        unit.source.companions.clone(),
    ]
    .concat();
    while let Some(path) = waiting.pop().map(|path| resolve(&path)) {
        if found.insert(path.clone()) && path.is_file() {
            waiting.extend(
                unit.recipe
                    .family()
                    .references(unit, &path, &read_source(&path)),
            );
        }
    }
    found.retain(|path| !path.is_dir());
    found
}

/// Objects, libraries, scripts and flag files that the commands name.
fn named_in_commands(recipe: &Recipe, root: &Path) -> BTreeSet<PathBuf> {
    let words = recipe
        .flags
        .iter()
        .chain(&recipe.language.build)
        .chain(&recipe.language.run);
    let named = words
        .flat_map(|word| word.split(['=', '@', ',', ':']))
        .map(|part| root.join(part));
    let libraries = recipe.flag_values("-L").flat_map(|folder| {
        let library = move |name| root.join(folder).join(format!("lib{name}.a"));
        recipe.flag_values("-l").map(library)
    });
    named
        .filter(|path| path.is_file())
        .chain(libraries)
        .map(|path| resolve(&path))
        .collect()
}

/// The first text between `open` and `close`.
pub fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// The files and the environment variables in a dependency file, as `rustc` and `gcc` write them.
pub fn read_depfile(text: &[u8], root: &Path) -> (Vec<PathBuf>, Vec<String>) {
    use std::os::unix::ffi::OsStrExt;
    let variables = String::from_utf8_lossy(text)
        .lines()
        .filter_map(|line| {
            Some(
                line.strip_prefix("# env-dep:")?
                    .split('=')
                    .next()?
                    .to_owned(),
            )
        })
        .collect();
    let mut rule = &text[memchr::memmem::find(text, b": ").map_or(text.len(), |at| at + 2)..];
    let mut names = vec![Vec::new()];
    loop {
        let (byte, length) = match rule {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', ..] => (None, 2),
            [b' ', ..] => (None, 1),
            [b'\\', escaped @ (b' ' | b'#'), ..] | [b'$', escaped @ b'$', ..] => {
                (Some(*escaped), 2)
            }
            [byte, ..] => (Some(*byte), 1),
        };
        match (byte, names.last_mut()) {
            (Some(byte), Some(name)) => name.push(byte),
            _ => names.push(Vec::new()),
        }
        rule = &rule[length..];
    }
    let names = names.iter().filter(|name| !name.is_empty());
    (
        names
            .map(|name| resolve(&root.join(std::ffi::OsStr::from_bytes(name))))
            .collect(),
        variables,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_file_gives_its_first_rule_and_its_variables() {
        let text = b"out/a.o: a.c my\\ lib/b\\#.h \\\n /usr/$$c.h ../d.h\n\nother: e.h\n# env-dep:N=3\n# env-dep:UNSET\n";
        let (files, variables) = read_depfile(text, Path::new("/no/such"));
        assert_eq!(
            files,
            [
                "/no/such/a.c",
                "/no/such/my lib/b#.h",
                "/usr/$c.h",
                "/no/d.h"
            ]
            .map(PathBuf::from)
        );
        assert_eq!(variables, ["N", "UNSET"]);
        assert_eq!(read_depfile(b"", Path::new("/")), (Vec::new(), Vec::new()));
    }
}
