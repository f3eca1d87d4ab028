//! For commands that run once: prints each event as it comes.

use std::mem::take;

use super::block::Block;
use super::console::Console;
use super::findings::findings_section;
use super::paint::Page;
use super::view::View;
use super::{messages, plot, tables};
use crate::model::{
    CaseReport, Event, Finding, Growth, Listed, Subject, Summary, Verdict, Verified,
};

/// The terminal of a command that runs once.
#[derive(Default)]
pub struct Stream {
    pub console: Console,
    view: View,
    block: Option<Block>,
    /// A result that waits for its wrong test, which is shown in place of the input's first lines.
    waiting: Option<(Block, Summary)>,
    /// The cases of `scale`, which are plotted together.
    measured: Vec<CaseReport>,
    last_error: Option<String>,
    /// The problem whose table of submissions is being printed.
    verifying: Option<String>,
    /// The problem of the last result or finding.
    last_problem: Option<String>,
    has_printed: bool,
    totals: Totals,
}

/// What is printed at the end.
#[derive(Default)]
struct Totals {
    /// Each problem's name and verdict.
    results: Vec<(String, Verdict)>,
    /// The rows of `list`, whose columns are measured together.
    listed: Vec<Listed>,
    verified: Vec<Verified>,
    skipped: usize,
    errors: usize,
}

impl Stream {
    /// In a view other than `Cases`, only the spinner shows the cases.
    pub fn new(view: View) -> Self {
        Self {
            view,
            ..Self::default()
        }
    }

    /// Shows an event.
    pub fn report(&mut self, event: Event) {
        let page = self.console.page();
        match event {
            Event::Build(build) => self.build(page, Block::built(build)),
            Event::Case { report, .. } if report.generated.is_some() => self.measured.push(*report),
            Event::Case { report, .. } => self.case(page, *report),
            Event::Group { group, .. } => {
                if let Some(block) = &mut self.block {
                    block.groups.push(group);
                }
            }
            // It only repeats what the rows of the check have said.
            Event::Result { summary, .. }
                if self.view == View::Checks && summary.verdict != Verdict::CompileError => {}
            Event::Result { subject, summary } => self.result(page, subject, &summary),
            Event::Growth { subject, growth } => self.growth(page, subject, &growth),
            Event::Compared(columns) => {
                self.merge_last_results(columns.len());
                self.print_paragraph(tables::comparison(page, &columns));
            }
            Event::Finding { finding, subject } => self.finding(page, &subject, finding),
            Event::Verified(row) => {
                self.submission(page, &row.subject, &tables::submission(page, &row));
                self.totals.verified.push(row);
            }
            Event::Skipped(row) => {
                self.submission(page, &row.subject, &tables::skipped(page, &row));
                self.totals.skipped += 1;
            }
            Event::Extreme { .. } => {}
            Event::Listed(row) => self.totals.listed.push(row),
            Event::Warning(_) => self.console.eprint(&event),
            Event::Error(ref message) => {
                self.console.eprint(&event);
                self.last_error = Some(message.clone());
                self.totals.errors += 1;
            }
            Event::Note(_) | Event::Guess { .. } if self.view == View::Aside => {
                self.console.eprint(&event);
            }
            Event::Counterexample(..) | Event::Survived { .. } => {
                self.print_paragraph(messages::lines(page, &event));
            }
            _ => self.print(&messages::lines(page, &event)),
        }
    }

    /// Prints in place of the spinner.
    fn print(&mut self, lines: &[String]) {
        self.console.hide_spinner();
        self.console.print(lines);
    }

    /// Puts a blank line before every paragraph but the first.
    fn print_paragraph(&mut self, mut lines: Vec<String>) {
        if self.has_printed {
            lines.insert(0, String::new());
        }
        self.has_printed = true;
        self.console.print(&lines);
    }

    fn build(&mut self, page: Page, block: Block) {
        if self.view == View::Cases {
            self.print_paragraph(block.heading(page));
        }
        self.console.show_spinner(&block.progress());
        self.block = Some(block);
    }

    fn case(&mut self, page: Page, report: CaseReport) {
        let Some(block) = &mut self.block else {
            return;
        };
        let mut row = None;
        let mut label = String::new();
        if self.view == View::Cases {
            row = block.next_row(page, &report);
        } else if let Some(solution) = &block.subject.solution {
            label = format!("{solution}: ");
        }
        block.add(report);
        self.console.show_spinner(&(label + &block.progress()));
        self.console.print(row.as_slice());
    }

    fn result(&mut self, page: Page, subject: Subject, summary: &Summary) {
        self.console.hide_spinner();
        let problem = subject.problem.clone();
        self.last_problem = Some(problem.clone());
        self.totals.results.push((problem, summary.verdict));
        let block = self.block.take().unwrap_or_else(|| {
            let block = Block::new(subject);
            self.print_paragraph(block.heading(page));
            block
        });
        let shown_error = self.last_error.take();
        if let Some(last) = take(&mut self.measured).last() {
            self.console
                .print(&plot::ending(page, &block.subject, last, summary));
            return;
        }
        self.console.print(&block.last_rows());
        if summary.awaits_test {
            self.waiting = Some((block, summary.clone()));
        } else {
            self.console
                .print(&block.ending(page, summary, shown_error.as_deref()));
        }
    }

    /// Prints the result that waits, if there is one.
    fn end_waiting(&mut self, page: Page) {
        if let Some((block, summary)) = self.waiting.take() {
            self.print(&block.ending(page, &summary, None));
        }
    }

    /// It gets a heading, unless it follows a result or another finding of its problem.
    fn finding(&mut self, page: Page, subject: &Subject, finding: Finding) {
        if let Some((block, _)) = &mut self.waiting {
            block.findings.push(finding);
            return self.end_waiting(page);
        }
        self.console.hide_spinner();
        if self.last_problem.as_ref() != Some(&subject.problem) {
            self.print_paragraph(messages::heading(page, subject));
            self.last_problem = Some(subject.problem.clone());
        }
        self.print(&findings_section(page, subject, &[finding]));
    }

    fn growth(&mut self, page: Page, subject: Subject, growth: &Growth) {
        let block = Block::new(subject);
        let mut lines = block.heading(page);
        lines.extend(plot::lines(page, &self.measured, growth));
        self.print_paragraph(lines);
        self.block = Some(block);
    }

    /// Several solutions count as one problem, with the verdict of the first that fails.
    fn merge_last_results(&mut self, solutions: usize) {
        let results = &mut self.totals.results;
        let own = results.split_off(results.len().saturating_sub(solutions));
        let failing = own
            .iter()
            .find(|(_, verdict)| *verdict != Verdict::Accepted);
        results.extend(failing.or(own.first()).cloned());
    }

    fn submission(&mut self, page: Page, subject: &Subject, row: &[String]) {
        if self.verifying.as_ref() != Some(&subject.problem) {
            self.print_paragraph(tables::submissions_heading(page, &subject.problem));
            self.verifying = Some(subject.problem.clone());
        }
        self.console.print(row);
    }

    /// Prints the totals, if there were several results. After Ctrl-C they would look complete,
    /// and are not.
    pub fn finish(&mut self, was_interrupted: bool) {
        self.console.hide_spinner();
        let page = self.console.page();
        self.end_waiting(page);
        let totals = take(&mut self.totals);
        if was_interrupted {
            return;
        }
        if !totals.listed.is_empty() {
            self.console.print(&tables::problems(page, &totals.listed));
        } else if !totals.verified.is_empty() || totals.skipped > 0 {
            let total = tables::submissions_total(&totals.verified, totals.skipped, totals.errors);
            self.print_paragraph(vec![total]);
        } else if totals.results.len() > 1 && self.view != View::Checks {
            self.print_paragraph(tables::results_total(page, &totals.results));
        }
    }
}
