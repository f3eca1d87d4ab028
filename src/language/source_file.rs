//! Reading a source, and what its file name says about it.

use std::path::Path;

use anyhow::Result;

use super::lexer::Syntax;
use crate::files::{extension, stem};
use crate::model::ByteSize;
use crate::text::{decode, has_mark, read_limited, shown};

/// No larger source is read.
pub const SOURCE_LIMIT: ByteSize = ByteSize::mib(256);

/// A source's text, to be searched. An unreadable one is empty.
pub fn read_source(path: &Path) -> String {
    decode(&read_limited(path, SOURCE_LIMIT).unwrap_or_default())
}

/// A source's bytes, as a compiler gets them: only one with a byte-order mark is converted.
pub fn read_code(path: &Path) -> Result<Vec<u8>> {
    Ok(as_code(&read_limited(path, SOURCE_LIMIT)?))
}

/// The same, from the bytes that were saved.
pub fn as_code(saved: &[u8]) -> Vec<u8> {
    if has_mark(saved) {
        return decode(saved).into_bytes();
    }
    saved.to_vec()
}

/// Whether it has the extension of a C or C++ header.
pub fn is_header(path: &Path) -> bool {
    ["h", "hpp", "hh", "hxx", "inc"].contains(&extension(path).as_str())
}

/// Whether it has the extension of C, and not of C++.
pub fn is_plain_c(path: &Path) -> bool {
    extension(path) == "c"
}

/// Whether it is the module that Python runs in a folder.
pub fn is_main_module(path: &Path) -> bool {
    stem(path) == "__main__"
}

/// One line of `text` as a comment for the source at `path`, if its syntax is known.
pub fn as_comment(text: &str, path: &Path) -> Option<String> {
    // C89 has no line comments.
    if is_plain_c(path) {
        return Some(format!("/* {text} */"));
    }
    let start = Syntax::of_extension(&extension(path))?.line_comment()?;
    Some(format!("{start} {text}"))
}

/// Whether the file or folder is a part of the system, which an online judge has too.
pub fn is_system(path: &Path) -> bool {
    const SYSTEM: [&str; 6] = [
        "/usr/include",
        "/usr/lib",
        "/usr/local/lib",
        "/nix",
        "/Library",
        "/Applications",
    ];
    SYSTEM.iter().any(|folder| path.starts_with(folder)) || is_cpp_library(path)
}

/// Whether it is a part of the C++ standard library. A compiler from Homebrew or conda keeps that in
/// its own folder.
pub(super) fn is_cpp_library(path: &Path) -> bool {
    path.ancestors()
        .any(|folder| folder.ends_with("include/c++"))
}

/// Programming languages that are not built in, so that their sources are not taken for notes.
const OTHER_LANGUAGES: [(&str, &str); 31] = [
    ("adb", "Ada"),
    ("bf", "Brainfuck"),
    ("clj", "Clojure"),
    ("cr", "Crystal"),
    ("cs", "C#"),
    ("d", "D"),
    ("dart", "Dart"),
    ("dpr", "Delphi"),
    ("erl", "Erlang"),
    ("ex", "Elixir"),
    ("f90", "Fortran"),
    ("fs", "F#"),
    ("gleam", "Gleam"),
    ("hs", "Haskell"),
    ("jl", "Julia"),
    ("lisp", "Lisp"),
    ("lua", "Lua"),
    ("ml", "OCaml"),
    ("nim", "Nim"),
    ("pas", "Pascal"),
    ("php", "PHP"),
    ("pl", "Perl"),
    ("r", "R"),
    ("rb", "Ruby"),
    ("rkt", "Racket"),
    ("scala", "Scala"),
    ("scm", "Scheme"),
    ("swift", "Swift"),
    ("ts", "TypeScript"),
    ("vb", "Visual Basic"),
    ("zig", "Zig"),
];

/// What to tell the user about a source in a language that is not built in.
pub fn not_set_up(path: &Path) -> Option<String> {
    let extension = extension(path);
    let (_, name) = OTHER_LANGUAGES
        .iter()
        .find(|(other, _)| *other == extension)?;
    let table = name.to_lowercase().replace('#', "sharp").replace(' ', "");
    Some(format!(
        "{} is {name}, which is not set up; add [languages.{table}] to judge.toml, with \
         `extensions = [\"{extension}\"]` and a `build` or `run` command",
        shown(path)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cpp_library_is_the_systems_wherever_it_is_installed() {
        for (path, expected) in [
            ("/usr/include/stdio.h", true),
            (
                "/opt/homebrew/opt/gcc/include/c++/15/bits/stl_vector.h",
                true,
            ),
            ("/home/me/c++/include/graph.h", false),
        ] {
            assert_eq!(is_system(Path::new(path)), expected, "{path}");
        }
    }
}
