//! The page of `show`.

use std::path::PathBuf;

use termimad::MadSkin;

use super::paint::{BOLD, DIM, Page, paint};
use super::{block, details};
use crate::files::{extension, stem};
use crate::model::{Limits, Window, show_duration};
use crate::text::{count, escape_lines, shown};

/// A case, as `show` has it.
pub struct Sample {
    pub name: String,
    pub input: Window,
    pub answer: Option<Window>,
    pub input_path: Option<String>,
    pub drawing: Option<Vec<u8>>,
}

/// All that `show` says of a problem.
pub struct Sheet<'a> {
    pub problem: &'a str,
    pub title: Option<&'a str>,
    pub url: Option<&'a str>,
    /// The time limit is left out if it is still to be measured.
    pub limits: Limits,
    pub has_time_limit: bool,
    /// With its text, if it is Markdown or plain text.
    pub statement: Option<(PathBuf, Option<String>)>,
    pub samples: Vec<Sample>,
    pub other_cases: usize,
}

impl Sheet<'_> {
    /// The page's text.
    pub fn lines(&self, page: Page) -> Vec<String> {
        let mut lines = block::heading(page, self.problem, self.title.unwrap_or_default());
        let time = match self.has_time_limit {
            true => show_duration(self.limits.time),
            false => "measured from the jury's solutions".to_owned(),
        };
        lines.extend(page.wrap(
            "",
            &format!("time limit {time}, memory limit {}", self.limits.memory),
        ));
        lines.extend(self.url.iter().flat_map(escape_lines));
        if let Some((path, text)) = &self.statement {
            lines.push(String::new());
            lines.extend(match text {
                Some(text) if extension(path) == "md" => markdown(page, text),
                Some(text) => page.wrap("", text),
                None => Vec::new(),
            });
            lines.extend(page.wrap_in(
                DIM,
                "",
                &format!(
                    "{}: {}",
                    if stem(path) == "editorial" {
                        "editorial"
                    } else {
                        "statement"
                    },
                    shown(path)
                ),
            ));
        }
        for sample in &self.samples {
            lines.push(String::new());
            lines.extend(sample.lines(Page {
                is_expanded: true,
                ..page
            }));
        }
        if self.other_cases > 0 {
            let note = format!(
                "{}; `judge show --case NAME` shows one",
                count(self.other_cases, "other case")
            );
            lines.extend([String::new(), paint(note, DIM)]);
        }
        lines
    }
}

impl Sample {
    fn lines(&self, page: Page) -> Vec<String> {
        let mut lines = page.wrap_in(BOLD, "", &self.name);
        lines.extend(page.wrap_in(
            DIM,
            "  ",
            &format!("input: {}", self.input_path.as_deref().unwrap_or_default()),
        ));
        lines.extend(details::excerpt(page, &self.input, usize::MAX));
        if let Some(answer) = &self.answer {
            lines.push(paint("  answer:", DIM));
            lines.extend(details::excerpt(page, answer, usize::MAX));
        }
        if let Some(drawing) = &self.drawing {
            lines.push(String::new());
            lines.extend(details::drawing(
                page,
                drawing,
                usize::MAX,
                "run the visualizer for the rest",
            ));
        }
        lines
    }
}

fn markdown(page: Page, text: &str) -> Vec<String> {
    let text = join_paragraphs(&escape_lines(text));
    let mut skin = if page.has_colour {
        MadSkin::default()
    } else {
        MadSkin::no_style()
    };
    skin.headers
        .iter_mut()
        .for_each(|header| header.align = termimad::Alignment::Left);
    skin.text(&text, Some(page.width))
        .to_string()
        .lines()
        .map(str::to_owned)
        .collect()
}

/// The renderer keeps each line break, where Markdown joins the lines of a paragraph.
fn join_paragraphs(lines: &[String]) -> String {
    let mut text = String::new();
    let (mut is_fenced, mut is_open) = (false, false);
    for line in lines {
        let start = line.trim_start();
        let is_fence = start.starts_with("```");
        is_fenced ^= is_fence;
        let is_code = is_fenced || is_fence || (!is_open && line.starts_with("    "));
        let stands_alone = is_code
            || start.is_empty()
            || start.starts_with(['#', '|'])
            || start.starts_with("---")
            || start.starts_with("===");
        let after_number = start.trim_start_matches(|character: char| character.is_ascii_digit());
        let is_item = ["- ", "* ", "+ ", ">"]
            .iter()
            .any(|mark| start.starts_with(mark))
            || (after_number.len() < start.len() && after_number.starts_with(". "));
        match is_open && !stands_alone && !is_item {
            true => text.extend([" ", start]),
            false => text.extend([if text.is_empty() { "" } else { "\n" }, line]),
        }
        is_open = !stands_alone && !line.ends_with("  ");
    }
    text
}
