//! Finds the files that a source may read, without compiling it.
//!
//! A compiler's own list is exact, but it comes only from a build that succeeds, and it leaves out
//! the absent files that would be chosen if they appeared. This one errs towards too many.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::family::Unit;
use super::recipe::Recipe;
use super::source_file::read_source;
use crate::files::{children, extension, leads_back, resolve, stem, walk};
use crate::model::ATTEMPTS;

/// The source's files and all that they name, present or not.
pub fn scan(unit: Unit) -> BTreeSet<PathBuf> {
    let mut found = named_in_commands(unit.recipe, unit.tools.root);
    let mut waiting = [
        vec![unit.source.path.clone()],
        unit.source.companions.clone(),
    ]
    .concat();
    waiting.extend(unit.source.included.iter().map(|(path, _)| path.clone()));
    while let Some(path) = waiting.pop().map(|path| resolve(&path)) {
        if found.insert(path.clone()) && path.is_file() && !unit.is_data(&path) {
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
    let classes = class_path(recipe, root).flat_map(|entry| walk(&entry).unwrap_or_default());
    let classes = classes.filter(|path| ["class", "jar"].contains(&extension(path).as_str()));
    named
        .filter(|path| path.is_file())
        .chain(libraries)
        .chain(classes)
        .map(|path| resolve(&path))
        .collect()
}

/// The folders and archives of a class path among the flags. A `*` gives its folder.
pub fn class_path<'a>(recipe: &'a Recipe, root: &'a Path) -> impl Iterator<Item = PathBuf> {
    let lists = ["-cp", "-classpath", "--class-path"]
        .into_iter()
        .flat_map(|flag| recipe.flag_values(flag));
    lists
        .flat_map(|list| list.split(':'))
        .map(|entry| root.join(entry.trim_start_matches('=').trim_end_matches('*')))
}

/// The sources in `folder` whose stems are among `names`, and so on in the folders of those names.
pub fn modules_named(unit: Unit, folder: &Path, names: &HashSet<&str>) -> Vec<PathBuf> {
    let mut modules = Vec::new();
    for path in children(folder).filter(|path| names.contains(stem(path).as_str())) {
        if path.is_dir() && !leads_back(&path) && !path.ends_with(ATTEMPTS) {
            modules.extend(modules_named(unit, &path, names));
        } else if unit.recipe.language.owns(&path) && !unit.source.is_beside_problem(&path) {
            modules.push(path);
        }
    }
    modules
}

/// The runs of `text` that could be relative paths. A leading slash may follow a folder's name.
pub fn path_words(text: &str) -> BTreeSet<&str> {
    let runs =
        text.split(|character: char| !character.is_alphanumeric() && !"_-+./".contains(character));
    let quoted = ['"', '\'']
        .into_iter()
        .flat_map(|quote| text.split(quote))
        .filter(|run| !run.contains('\n'));
    runs.chain(quoted)
        .map(|run| run.trim_start_matches('/'))
        .filter(|run| run.len() < 200 && run.contains(['.', '/']))
        .collect()
}

/// The files that `text`, in `folder`, names by a path with or without the ending of a source.
pub fn files_named(unit: Unit, folder: &Path, text: &str) -> Vec<PathBuf> {
    let endings = unit
        .recipe
        .language
        .extensions
        .iter()
        .flat_map(|ending| [format!(".{ending}"), format!("/index.{ending}")]);
    let endings: Vec<String> = endings.chain([String::new()]).collect();
    let paths = path_words(text).into_iter().flat_map(|word| {
        endings
            .iter()
            .map(move |ending| folder.join(format!("{word}{ending}")))
    });
    paths.filter(|path| path.is_file()).collect()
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
