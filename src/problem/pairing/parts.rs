//! The words that make a file an input or an answer.

use std::path::Path;

use crate::files::file_name;

/// What a file is to its case. An `Answer` is preferred to an `Output`, because `NAME.out` is also
/// what people call their program's own output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Input,
    Answer,
    Output,
}

impl Part {
    pub fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "inputs" | "input" | "inp" | "in" => Some(Self::Input),
            "answers" | "answer" | "ans" | "correct" | "expected" | "expected_output" => {
                Some(Self::Answer)
            }
            "outputs" | "output" | "out" => Some(Self::Output),
            _ => None,
        }
    }
}

/// Whether it is named like `in` or `OUTPUT`. Such a file on its own is a scratch file or a note.
pub fn is_bare_word(path: &Path) -> bool {
    Part::named(&file_name(path)).is_some()
}

/// Whether a folder is named like `sample_input`, so that its files pair with its sibling's.
pub fn has_word(path: &Path) -> bool {
    last_word(&file_name(path)).is_some()
}

/// Whether it is named like `1.out` or `output.txt`, and not like `1.ans`.
pub fn is_output_name(path: &Path) -> bool {
    last_word(&file_name(path)).is_some_and(|(part, _)| part == Part::Output)
}

/// The last word in `name` that names a `Part`, and the name with `*` in its place.
pub fn last_word(name: &str) -> Option<(Part, String)> {
    // USACO's old archives have `I.1` and `O.1`.
    for (letter, part) in [("I.", Part::Input), ("O.", Part::Answer)] {
        if let Some(rest) = name.to_uppercase().strip_prefix(letter)
            && is_digits(rest)
        {
            return Some((part, format!("*.{rest}")));
        }
    }
    let mut end = name.len();
    for run in name.rsplit(|character: char| !character.is_alphabetic()) {
        let start = end - run.len();
        if let Some(part) = Part::named(run) {
            // `expected_output` counts as one word.
            let longer = start.saturating_sub("expected_".len());
            return Some(match name.get(longer..end).and_then(Part::named) {
                Some(part) => (part, format!("{}*{}", &name[..longer], &name[end..])),
                None => (part, format!("{}*{}", &name[..start], &name[end..])),
            });
        }
        let separator = name[..start].char_indices().next_back();
        end = separator.map_or(0, |(at, _)| at);
    }
    None
}

pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
