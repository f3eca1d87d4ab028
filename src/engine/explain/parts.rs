//! Splits an answer into the parts of its tests, where the answer alone shows how.

use std::ops::Range;

/// An answer, with the part of each test.
pub struct Parts<'a> {
    answer: &'a str,
    /// The byte at which each part starts.
    starts: Vec<usize>,
    /// Set if the parts are numbered.
    label: Option<Label<'a>>,
}

/// What is around the number in a heading such as `Case #1:`.
#[derive(Clone, Copy)]
struct Label<'a> {
    before: &'a str,
    after: Option<char>,
}

impl<'a> Parts<'a> {
    /// The parts, if the answer has a numbered heading for each of the `tests`, or else exactly
    /// one line for each. If it may be split `by_tokens`, one token for each is enough.
    pub fn find(answer: &'a str, tests: usize, by_tokens: bool) -> Option<Self> {
        let mut lines = pieces(answer, |next| next == '\n');
        let mut label = lines.first().and_then(|(_, line)| Label::of(line));
        let headings = label.and_then(|label| label.headings(&lines, tests));
        if let Some(headings) = headings {
            lines = headings;
        } else {
            label = None;
        }
        if lines.len() != tests && by_tokens {
            lines = pieces(answer, char::is_whitespace);
        }
        if lines.len() != tests {
            return None;
        }
        let mut starts: Vec<usize> = lines.iter().map(|(start, _)| *start).collect();
        starts[0] = 0;
        Some(Self {
            answer,
            starts,
            label,
        })
    }

    /// Whether the parts come from headings, and not from counting.
    pub fn are_labelled(&self) -> bool {
        self.label.is_some()
    }

    /// The parts of these tests together.
    pub fn of(&self, tests: Range<usize>) -> &'a str {
        let start = |test: usize| self.starts.get(test).copied().unwrap_or(self.answer.len());
        &self.answer[start(tests.start)..start(tests.end)]
    }

    /// The answers that the test at `index` may have as the only one of an input. Its heading then
    /// has the number 1, unless that number is copied from the input.
    pub fn alone(&self, index: usize) -> Vec<String> {
        let part = self.of(index..index + 1);
        let mut answers = vec![part.to_owned()];
        if let Some(Label { before, .. }) = self.label {
            let heading = format!("{before}{}", index + 1);
            answers.insert(0, part.replacen(&heading, &format!("{before}1"), 1));
        }
        answers
    }
}

impl<'a> Label<'a> {
    /// The label of a line that may be the heading of test 1.
    fn of(line: &'a str) -> Option<Self> {
        let (before, rest) = line.split_at(line.find(|next: char| next.is_ascii_digit())?);
        let after = rest.strip_prefix('1')?.trim_end().chars().next();
        let has_word = before.contains(|next: char| next.is_alphabetic() || next == '#');
        let is_heading = has_word || (before.is_empty() && after.is_some());
        if !is_heading {
            return None;
        }
        Some(Self { before, after })
    }

    /// The number in `line`, if that has this label.
    fn number(self, line: &str) -> Option<usize> {
        let rest = line.strip_prefix(self.before)?;
        let after = rest.trim_start_matches(|next: char| next.is_ascii_digit());
        if after.trim_end().chars().next() != self.after {
            return None;
        }
        rest[..rest.len() - after.len()].parse().ok()
    }

    /// The lines that have this label, if their numbers are exactly those of the `tests`.
    fn headings<'b>(self, lines: &[Piece<'b>], tests: usize) -> Option<Vec<Piece<'b>>> {
        let numbers = lines.iter().filter_map(|(_, line)| self.number(line));
        if !numbers.eq(1..=tests) {
            return None;
        }
        let headings = lines.iter().filter(|(_, line)| self.number(line).is_some());
        Some(headings.copied().collect())
    }
}

/// A line or a token, after the byte at which it starts.
type Piece<'a> = (usize, &'a str);

/// The pieces of `text` that are not blank. Each ends with a character for which `is_end` holds.
fn pieces(text: &str, is_end: fn(char) -> bool) -> Vec<Piece<'_>> {
    let mut start = 0;
    let mut pieces = Vec::new();
    for piece in text.split_inclusive(is_end) {
        if !piece.trim().is_empty() {
            pieces.push((start, piece));
        }
        start += piece.len();
    }
    pieces
}

/// The start of `text`, up to the end of the token with this number.
pub fn first_tokens(text: &str, tokens: usize) -> &str {
    let mut rest = text;
    for _ in 0..tokens {
        rest = rest
            .trim_start()
            .trim_start_matches(|next: char| !next.is_whitespace());
    }
    &text[..text.len() - rest.len()]
}

#[cfg(test)]
mod tests {
    use super::Parts;

    #[test]
    fn an_answer_splits_by_its_headings_or_in_only_one_way() {
        for (answer, expected) in [
            ("a b\n\nc\n", Some(["a b\n\n", "c\n", "c\n"])),
            ("5 7\n", Some(["5 ", "7\n", "7\n"])),
            ("1\n2\n", Some(["1\n", "2\n", "2\n"])),
            (
                "#1\n2\n#2\n1\n1\n",
                Some(["#1\n2\n", "#2\n1\n1\n", "#1\n1\n1\n"]),
            ),
            ("1. a\n2. b\n", Some(["1. a\n", "2. b\n", "1. b\n"])),
            ("Case 1: a\nb\nCase 3: c\n", None),
            ("Case 1: a\nCase 2: b\nCase 1: c\n", None),
            ("a\nb\nc\n", None),
            ("a\nb\nc\nd\n", None),
            ("", None),
        ] {
            let parts = Parts::find(answer, 2, true);
            let found =
                parts.map(|it| [it.of(0..1), it.of(1..2), &it.alone(1)[0]].map(String::from));
            assert_eq!(found, expected.map(|all| all.map(String::from)), "{answer}");
        }
    }
}
