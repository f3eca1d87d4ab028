//! Finds the files that a source may read, without compiling it.
//!
//! A compiler's own list is exact, but it comes only from a build that succeeds, and it leaves out
//! the absent files that would be chosen if they appeared. This one errs towards too many.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::recipe::Recipe;
use crate::config::Family;
use crate::files::{normalize, stem, walk};
use crate::model::ByteSize;
use crate::problem::Source;
use crate::text::{decode, read_limited};

pub const SOURCE_LIMIT: ByteSize = ByteSize::mib(256);

/// Sources in the language under the same folder, for languages that find their modules by name.
pub fn neighbours(source: &Source, recipe: &Recipe) -> Vec<PathBuf> {
    if !matches!(recipe.family(), Family::Java | Family::Other) {
        return Vec::new();
    }
    let mut files = walk(source.path.parent().unwrap_or(&source.path)).unwrap_or_default();
    files.retain(|path| recipe.language.owns(path));
    files
}

/// The source's files and all that they name, present or not.
pub fn scan(
    source: &Source,
    recipe: &Recipe,
    neighbours: &[PathBuf],
    root: &Path,
) -> BTreeSet<PathBuf> {
    let flagged = ["-I", "-iquote", "-isystem"]
        .into_iter()
        .flat_map(|flag| recipe.flag_values(flag));
    let search: Vec<PathBuf> = flagged
        .map(|folder| root.join(folder))
        .chain(source.include_folders.clone())
        .collect();
    let home = source.path.parent().unwrap_or(root);

    let mut found = named_in_commands(recipe, root);
    let mut waiting: Vec<PathBuf> = [source.path.clone()]
        .into_iter()
        .chain(source.companions.clone())
        .collect();
    while let Some(path) = waiting.pop() {
        let path = resolve(&path);
        let (true, Ok(bytes)) = (
            found.insert(path.clone()),
            read_limited(&path, SOURCE_LIMIT),
        ) else {
            continue;
        };
        let (text, folder) = (decode(&bytes), path.parent().unwrap_or(root));
        waiting.extend(match recipe.family() {
            Family::C => c_includes(&text, folder, &search),
            Family::Rust => rust_modules(&text, &path),
            Family::Python => python_imports(&text, home),
            Family::Java => neighbours
                .iter()
                .filter(|other| words(&text).any(|word| word == stem(other)))
                .cloned()
                .collect(),
            Family::Other => neighbours
                .iter()
                .filter(|other| !found.contains(*other))
                .cloned()
                .collect(),
        });
    }
    found.retain(|path| !path.is_dir());
    found
}

/// The plain form of a path, unless a linked folder gives its `..` another meaning.
pub fn resolve(path: &Path) -> PathBuf {
    let plain = normalize(path);
    let real_folder = |path: &Path| path.parent()?.canonicalize().ok();
    if plain == path || real_folder(&plain) == real_folder(path) {
        return plain;
    }
    real_folder(path)
        .zip(path.file_name())
        .map_or(plain, |(folder, name)| folder.join(name))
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

fn c_includes(text: &str, folder: &Path, search: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let directives = text
        .lines()
        .filter(|line| line.trim_start().starts_with('#'));
    for rest in directives.flat_map(|line| line.split("include").skip(1)) {
        let quoted = between(rest, '"', '"');
        paths.extend(quoted.map(|name| folder.join(name)));
        for name in quoted.into_iter().chain(between(rest, '<', '>')) {
            paths.extend(search.iter().map(|folder| folder.join(name)));
        }
    }
    paths
}

fn rust_modules(text: &str, path: &Path) -> Vec<PathBuf> {
    let folder = path.parent().unwrap_or(path);
    let mut paths = Vec::new();
    for mark in ["#[path", "include!", "include_str!", "include_bytes!"] {
        let names = text
            .split(mark)
            .skip(1)
            .filter_map(|rest| between(rest, '"', '"'));
        paths.extend(names.map(|name| folder.join(name)));
    }
    let declared = text
        .split("mod ")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once(';')?.0.trim()));
    for name in declared.filter(|name| words(name).eq([*name])) {
        for base in [folder.to_owned(), path.with_extension("")] {
            paths.extend([
                base.join(format!("{name}.rs")),
                base.join(name).join("mod.rs"),
            ]);
        }
    }
    paths
}

fn python_imports(text: &str, home: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for line in text
        .lines()
        .map(str::trim_start)
        .filter(|line| line.starts_with("import ") || line.starts_with("from "))
    {
        // Each word may be a module, or a package that holds the next one.
        let mut packages = vec![home.to_owned()];
        for word in words(line).filter(|word| !["import", "from", "as"].contains(word)) {
            for package in packages.clone() {
                paths.push(package.join(format!("{word}.py")));
                if package.join(word).is_dir() {
                    paths.push(package.join(word).join("__init__.py"));
                    packages.push(package.join(word));
                }
            }
        }
    }
    paths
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
