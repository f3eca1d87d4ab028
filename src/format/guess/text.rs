//! An example, split into lines and tokens.

/// A case to guess from.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub input: &'a str,
    /// It helps to tell independent tests from the rows of one test.
    pub answer: Option<&'a str>,
}

/// An example's lines that are not blank.
pub struct Text<'a> {
    pub lines: Vec<Line<'a>>,
    pub answer: Option<Answer>,
}

pub struct Line<'a> {
    pub tokens: Vec<&'a str>,
    pub number: usize,
    pub follows_blank: bool,
}

/// What matters about an example's answer.
#[derive(Clone, Copy)]
pub struct Answer {
    /// How many lines are not blank.
    pub lines: usize,
    /// Whether the first line looks like `Case #1:`.
    pub is_numbered: bool,
}

impl<'a> Text<'a> {
    pub fn of(example: &Example<'a>) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for (line, number) in example.input.lines().zip(1..) {
            if line.trim_ascii().is_empty() {
                continue;
            }
            lines.push(Line {
                tokens: line.split_ascii_whitespace().collect(),
                number,
                follows_blank: lines.last().is_some_and(|last| last.number + 1 < number),
            });
        }
        let answer = example.answer.map(Answer::of);
        Self { lines, answer }
    }

    pub fn first_line(&self) -> String {
        self.lines.first().map(Line::text).unwrap_or_default()
    }

    pub fn last_line(&self) -> String {
        self.lines.last().map(Line::text).unwrap_or_default()
    }
}

impl Line<'_> {
    fn text(&self) -> String {
        self.tokens.join(" ")
    }
}

impl Answer {
    fn of(text: &str) -> Self {
        let first = text.lines().next().unwrap_or_default();
        Self {
            lines: text.lines().filter(|line| !line.trim().is_empty()).count(),
            is_numbered: first.starts_with(char::is_alphabetic) && first.contains('1'),
        }
    }
}
