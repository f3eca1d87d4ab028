//! For commands that run once: prints each thing as it comes.

use super::block::{self, Block, Room, afterword};
use super::console::Console;
use super::paint::{BOLD, Page, paint};
use super::{View, plot, tables};
use crate::model::{CaseReport, Event, Listed, Subject, Summary, Verdict, Verified};
use crate::text::{count, escape_lines, list};

/// The terminal of a command that runs once.
#[derive(Default)]
pub struct Stream {
    pub console: Console,
    shows_cases: bool,
    is_aside: bool,
    block: Option<Block>,
    /// The cases of `scale`, which are plotted together.
    measured: Vec<CaseReport>,
    last_error: Option<String>,
    results: Vec<(String, Verdict)>,
    /// The rows of `list`, whose columns are measured together.
    listed: Vec<Listed>,
    verified: Vec<Verified>,
    skipped: usize,
    /// The problem whose table of submissions is being printed.
    verifying: Option<String>,
    has_printed: bool,
}

impl Stream {
    /// In any view but that of cases, only the spinner tells of them.
    pub fn new(view: View) -> Self {
        Self {
            shows_cases: view == View::Cases,
            is_aside: view == View::Aside,
            ..Self::default()
        }
    }

    /// Shows an event.
    pub fn report(&mut self, event: Event) {
        let page = self.console.page();
        match event {
            Event::Build {
                subject,
                wall,
                cached,
                cases,
                warnings,
            } => {
                let mut block = Block::new(subject, Some((wall, cached)), cases);
                block.warnings = warnings;
                if self.shows_cases {
                    self.begin(&block.heading(page));
                }
                self.console.busy(&block.progress());
                self.block = Some(block);
            }
            Event::Case { report, .. } if report.generated.is_some() => self.measured.push(*report),
            Event::Case { report, .. } => self.case(page, *report),
            Event::Group { group, .. } => self
                .block
                .iter_mut()
                .for_each(|block| block.groups.push(group.clone())),
            Event::Result { subject, summary } => self.result(page, subject, &summary),
            Event::Growth { subject, growth } => {
                let block = Block::new(subject, None, Vec::new());
                self.begin(
                    &[
                        block.heading(page),
                        plot::lines(page, &self.measured, &growth),
                    ]
                    .concat(),
                );
                self.block = Some(block);
            }
            Event::Compared(columns) => {
                // Several solutions count as one problem, with the verdict of the first that fails.
                let own = self
                    .results
                    .split_off(self.results.len().saturating_sub(columns.len()));
                self.results.extend(
                    own.into_iter()
                        .min_by_key(|(_, verdict)| *verdict == Verdict::Accepted),
                );
                self.begin(&tables::comparison(page, &columns));
            }
            Event::Finding { finding, .. } => {
                self.console.rest();
                self.console.print(&afterword(page, &finding));
            }
            Event::Note(_) | Event::Guess { .. } if self.is_aside => {
                self.console.print_aside(&plain_lines(page, &event))
            }
            Event::Verified(row) => {
                self.submission(page, &row.subject, &tables::submission(page, &row));
                self.verified.push(row);
            }
            Event::Skipped(row) => {
                self.submission(page, &row.subject, &tables::skipped(page, &row));
                self.skipped += 1;
            }
            Event::Listed(row) => self.listed.push(row),
            Event::Warning(message) => self.console.warn(&message),
            Event::Error(message) => {
                self.console.error(&message);
                self.last_error = Some(message);
            }
            Event::Counterexample(..) | Event::Survived { .. } => {
                self.begin(&plain_lines(page, &event))
            }
            _ => {
                self.console.rest();
                self.console.print(&plain_lines(page, &event));
            }
        }
    }

    /// Starts a paragraph.
    fn begin(&mut self, lines: &[String]) {
        let gap = std::mem::replace(&mut self.has_printed, true).then(String::new);
        self.console.print(&[gap.as_slice(), lines].concat());
    }

    fn case(&mut self, page: Page, report: CaseReport) {
        let Some(block) = &mut self.block else {
            return;
        };
        let row = block
            .row_for_next(page, &report)
            .filter(|_| self.shows_cases);
        block.add(report);
        let name = block
            .subject
            .solution
            .as_deref()
            .filter(|_| !self.shows_cases);
        self.console.busy(&format!(
            "{}{}",
            name.map(|name| format!("{name}: ")).unwrap_or_default(),
            block.progress()
        ));
        self.console.print(row.as_slice());
    }

    fn result(&mut self, page: Page, subject: Subject, summary: &Summary) {
        self.console.rest();
        self.results
            .push((subject.problem.clone(), summary.verdict));
        let block = self.block.take().unwrap_or_else(|| {
            let block = Block::new(subject, None, Vec::new());
            self.begin(&block.heading(page));
            block
        });
        let said = self.last_error.take();
        self.console
            .print(&match std::mem::take(&mut self.measured).last() {
                Some(last) => plot::ending(page, last, summary),
                None => [
                    block.last_rows(),
                    block.ending(page, Room::AMPLE, summary, said.as_deref()),
                ]
                .concat(),
            });
    }

    fn submission(&mut self, page: Page, subject: &Subject, row: &[String]) {
        if self.verifying.as_ref() != Some(&subject.problem) {
            let mut heading = block::heading(page, &subject.problem, "");
            heading.push(tables::submissions_heading());
            self.begin(&heading);
            self.verifying = Some(subject.problem.clone());
        }
        self.console.print(row);
    }

    /// Prints the totals, if there were several results.
    pub fn finish(&mut self) {
        self.console.rest();
        let page = self.console.page();
        let (verified, results) = (
            std::mem::take(&mut self.verified),
            std::mem::take(&mut self.results),
        );
        let skipped = std::mem::take(&mut self.skipped);
        let listed = std::mem::take(&mut self.listed);
        if !listed.is_empty() {
            self.console.print(&tables::problems(page, &listed));
        } else if !verified.is_empty() || skipped > 0 {
            self.begin(&[tables::submissions_total(&verified, skipped)]);
        } else if results.len() > 1 {
            let failing = results
                .iter()
                .filter(|(_, verdict)| *verdict != Verdict::Accepted);
            let failing: Vec<String> = failing
                .map(|(problem, verdict)| format!("{problem} ({verdict})"))
                .collect();
            let total = format!(
                "{} of {} accepted",
                results.len() - failing.len(),
                count(results.len(), "problem")
            );
            let rest = if failing.is_empty() {
                Vec::new()
            } else {
                page.wrap("", &format!("not accepted: {}", list(&failing)))
            };
            self.begin(&[vec![paint(total, BOLD)], rest].concat());
        }
    }
}

/// The events that look the same in every command.
pub fn plain_lines(page: Page, event: &Event) -> Vec<String> {
    match event {
        Event::Note(message) | Event::Received { message, .. } => page.wrap("", message),
        Event::Guess { format, message } => [
            page.wrap("", message),
            escape_lines(format)
                .iter()
                .map(|line| format!("    {line}"))
                .collect(),
        ]
        .concat(),
        Event::Listening { port } => page.wrap(
            "",
            &format!("listening for Competitive Companion on port {port}"),
        ),
        Event::Counterexample(found) => block::counterexample(page, &found.subject, found),
        Event::Survived {
            subject, message, ..
        } => {
            let heading = block::heading(
                page,
                &subject.problem,
                subject.solution.as_deref().unwrap_or_default(),
            );
            [heading, block::conclusion(page, Verdict::Accepted, message)].concat()
        }
        _ => Vec::new(),
    }
}
