//! Compares the tokens that the preprocessor gives for two sources.

use std::collections::HashSet;

use anyhow::Result;

use super::preprocess::Preprocessor;
use super::visits::lines;
use crate::language::c::line_marker::LineMarker;
use crate::language::lexer::{Kind, Syntax};
use crate::text::exact_bytes;

/// These differ between any two files, or any two moments.
const FIXED_MACROS: [&str; 4] = [
    "-D__LINE__=1",
    "-D__DATE__=\"\"",
    "-D__TIME__=\"\"",
    "-D__TIMESTAMP__=\"\"",
];

/// A token of preprocessed text, and the line that it is in.
struct Placed<'a> {
    text: &'a str,
    line: &'a str,
    /// It is the name of one of the files, as `__FILE__` gives it.
    is_file_name: bool,
}

/// The first lines that differ, as a message. File names and line numbers do not count.
pub fn first_difference(solution: &Preprocessor, bundle: &Preprocessor) -> Result<Option<String>> {
    let before = solution.run(&FIXED_MACROS)?.text;
    let after = bundle.run(&FIXED_MACROS)?.text;
    Ok(difference(&before, &after))
}

fn difference(solution: &str, bundle: &str) -> Option<String> {
    let before = tokens(solution);
    let after = tokens(bundle);
    let is_same = |(one, other): &(&Placed, &Placed)| {
        one.text == other.text || (one.is_file_name && other.is_file_name)
    };
    let same = before.iter().zip(&after).take_while(is_same).count();
    if same == before.len() && same == after.len() {
        return None;
    }
    let line = |tokens: &[Placed]| {
        let line = tokens.get(same).map_or("(nothing)", |token| token.line);
        format!(
            "{:.200}",
            String::from_utf8_lossy(&exact_bytes(line.trim()))
        )
    };
    Some(format!(
        "solution: {}\nbundle:   {}",
        line(&before),
        line(&after)
    ))
}

fn tokens(preprocessed: &str) -> Vec<Placed<'_>> {
    let mut files = HashSet::new();
    let mut all = Vec::new();
    for line in lines(preprocessed) {
        if let Some(LineMarker { file, .. }) = LineMarker::parse(line) {
            files.extend([file, file.rsplit('/').next().unwrap_or(file)]);
            continue;
        }
        for token in Syntax::C.significant_tokens(line) {
            let is_file_name =
                token.kind == Kind::String && files.contains(token.text.trim_matches('"'));
            all.push(Placed {
                text: token.text,
                line,
                is_file_name,
            });
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_file_names_and_layout_may_differ() {
        let solution = "# 1 \"lib/a.h\"\nf(\"lib/a.h\",\n R\"(\n# 1 \"x\"\n)\");\n";
        let bundle = "# 1 \"main.c\"\nf(\"main.c\", R\"(\n# 1 \"x\"\n)\");\n";
        assert_eq!(difference(solution, bundle), None);
        for (old, new) in [
            ("\"x\"", "\"y\""),
            ("(\"main.c", "(\"other.c"),
            (";\n", ";\ng\n"),
            (";", ""),
        ] {
            assert!(
                difference(solution, &bundle.replace(old, new)).is_some(),
                "{new}"
            );
        }
    }
}
