//! Programming languages that are not built in, so that their sources are not taken for notes.

use std::path::Path;

use crate::files::extension;
use crate::text::shown;

const OTHERS: [(&str, &str); 30] = [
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

/// What to tell the user about a source in such a language.
pub fn not_set_up(path: &Path) -> Option<String> {
    let extension = extension(path);
    let (_, name) = OTHERS.iter().find(|(other, _)| *other == extension)?;
    let table = name.to_lowercase().replace('#', "sharp").replace(' ', "");
    Some(format!(
        "{} is {name}, which is not set up; add [languages.{table}] to judge.toml, with \
         `extensions = [\"{extension}\"]` and a `build` or `run` command",
        shown(path)
    ))
}
