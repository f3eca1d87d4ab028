//! The words that make a file an input or an answer.

use std::path::{Path, PathBuf};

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

/// The paths at which a new answer would pair with `input`, the most usual first. The folders that
/// hold the problem's own `folder` keep their names.
pub fn answer_paths(input: &Path, folder: &Path) -> [PathBuf; 2] {
    [["out", "output", "outputs"], ["ans", "answer", "answers"]].map(|words| {
        let mut path = PathBuf::new();
        for part in input {
            let is_above = folder.starts_with(path.join(part));
            match with_word(&part.to_string_lossy(), words) {
                Some(renamed) if !is_above => path.push(renamed),
                _ => path.push(part),
            }
        }
        path
    })
}

/// `name`, with the one of `words` that is most like its word for an input in that word's place.
fn with_word(name: &str, [short, long, plural]: [&str; 3]) -> Option<String> {
    let (Part::Input, pattern) = last_word(name)? else {
        return None;
    };
    let word = match name.len() + 1 - pattern.len() {
        6 => plural,
        5 => long,
        _ => short,
    };
    Some(pattern.replacen('*', word, 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_answer_is_named_like_its_input() {
        for (input, usual, other) in [
            ("tests/1.in", "tests/1.out", "tests/1.ans"),
            ("sign-in.IN", "sign-in.out", "sign-in.ans"),
            ("A_input0.txt", "A_output0.txt", "A_answer0.txt"),
            ("in/1.txt", "out/1.txt", "ans/1.txt"),
            ("inputs/input1", "outputs/output1", "answers/answer1"),
        ] {
            let folder = Path::new("/log-in/a");
            let wanted = [usual, other].map(|name| folder.join(name));
            assert_eq!(answer_paths(&folder.join(input), folder), wanted);
        }
    }
}
