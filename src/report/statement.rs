//! The page of `show`.

use std::path::{Path, PathBuf};

use super::paint::{BOLD, DIM, Page, paint};
use super::{markdown, quote};
use crate::files::{extension, stem};
use crate::model::{Limits, Window, show_duration};
use crate::text::{count, escape_lines, shown};

/// A case that `show` prints.
pub struct Sample {
    pub name: String,
    pub input: Window,
    pub answer: Option<Window>,
    pub input_path: Option<String>,
    pub drawing: Option<Vec<u8>>,
}

/// Everything that `show` prints about a problem.
pub struct Sheet<'a> {
    pub problem: &'a str,
    pub title: Option<&'a str>,
    pub url: Option<&'a str>,
    pub limits: Limits,
    /// False if the time limit has yet to be measured.
    pub has_time_limit: bool,
    /// The file, and its text if it is Markdown or plain text.
    pub statement: Option<(PathBuf, Option<String>)>,
    pub samples: Vec<Sample>,
    pub other_cases: usize,
}

impl Sheet<'_> {
    /// The page's text.
    pub fn lines(&self, page: Page) -> Vec<String> {
        let mut lines = page.heading(self.problem, self.title.unwrap_or_default());
        let time = if self.has_time_limit {
            show_duration(self.limits.time)
        } else {
            "measured from the jury's solutions".to_owned()
        };
        let limits = format!("time limit {time}, memory limit {}", self.limits.memory);
        lines.extend(page.wrap("", &limits));
        lines.extend(escape_lines(self.url.unwrap_or_default()));
        if let Some((path, text)) = &self.statement {
            let text = text.as_deref().unwrap_or_default();
            lines.extend(page.section(statement_lines(page, path, text)));
        }
        for sample in &self.samples {
            lines.push(String::new());
            lines.extend(sample_lines(page.expanded(), sample));
        }
        if self.other_cases > 0 {
            let cases = count(self.other_cases, "other case");
            let note = format!("{cases}; add --case NAME to see one");
            lines.extend([String::new(), paint(note, DIM)]);
        }
        lines
    }
}

fn statement_lines(page: Page, path: &Path, text: &str) -> Vec<String> {
    let mut lines = if extension(path) == "md" {
        markdown::lines(page, text)
    } else {
        page.wrap("", text)
    };
    let label = match stem(path).as_str() {
        "editorial" => "editorial",
        _ => "statement",
    };
    lines.extend(page.wrap_in(DIM, "", &format!("{label}: {}", shown(path))));
    lines
}

fn sample_lines(page: Page, sample: &Sample) -> Vec<String> {
    let mut lines = page.wrap_in(BOLD, "", &sample.name);
    let path = sample.input_path.as_deref().unwrap_or_default();
    lines.extend(page.wrap_in(DIM, "  ", &format!("input: {path}")));
    lines.extend(quote::excerpt(page, &sample.input, usize::MAX));
    if let Some(answer) = &sample.answer {
        lines.push(paint("  answer:", DIM));
        lines.extend(quote::excerpt(page, answer, usize::MAX));
    }
    if let Some(drawing) = &sample.drawing {
        let see_more = "run the visualizer for the rest";
        lines.push(String::new());
        lines.extend(quote::drawing(page, drawing, usize::MAX, see_more));
    }
    lines
}
