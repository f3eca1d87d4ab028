//! For `watch`: shows only the last run, fitted to the terminal's height.

use std::mem::take;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::block::Block;
use super::console::Console;
use super::findings::findings_section;
use super::footer::{self, Progress};
use super::paint::{Page, YELLOW, height_of, paint};
use super::{check, messages};
use crate::model::{Counterexample, Event, Finding, Profile, Subject, Summary};
use crate::process::terminal_size;

/// The blank line, the progress, the keys, and the cursor's own line.
const FOOTER_LINES: usize = 4;
/// A run that starts later than this after some news was not caused by that news.
const NEWS_LIFETIME: Duration = Duration::from_secs(2);

/// A change to the screen that is not an event.
pub enum Redraw {
    /// A new run begins.
    Restart,
    /// Show the last result in full.
    Expand,
    /// Show this as the problem's result.
    Counterexample(Box<Counterexample>),
    /// Show the keys, and how many problems are solved.
    Footer(Progress),
    /// The same, but only on a screen where a later footer can replace it.
    InterimFooter(Progress),
    /// Show this while the user types. `None` removes the prompt.
    Prompt(Option<String>),
}

/// The terminal of `watch`.
#[derive(Default)]
pub struct Screen {
    pub console: Console,
    has_keys: bool,
    draft_block: Option<Block>,
    judge_block: Option<Block>,
    /// The result that `d` expands.
    last_result: Option<(Block, Summary)>,
    /// What `d` expands if there is no `last_result`.
    counterexample: Option<Box<Counterexample>>,
    last_error: Option<String>,
    shows_draft: bool,
    /// What this run has printed, except a draft's result. It is printed again after a clear.
    kept: Vec<String>,
    /// The lines of `kept` that show the last result.
    kept_result: Range<usize>,
    /// The footer that is on the screen, and its height. All else is printed above it.
    footer: Option<(Progress, usize)>,
    /// Messages that cause a run, such as a received problem. The run clears the screen, so they
    /// are repeated under its result.
    news: Vec<String>,
    /// How many lines of `news` are on the screen.
    shown_news: usize,
    news_time: Option<Instant>,
    has_result_since_news: bool,
}

impl Screen {
    /// `has_keys` says whether to list the keys.
    pub fn new(has_keys: bool) -> Self {
        Self {
            has_keys,
            ..Self::default()
        }
    }

    /// Applies a change.
    pub fn redraw(&mut self, redraw: Redraw) {
        let page = self.page();
        match redraw {
            Redraw::Restart => self.restart(),
            Redraw::Prompt(text) => self.console.set_prompt(text.as_deref()),
            Redraw::Expand => self.expand(page.expanded()),
            Redraw::Counterexample(found) => self.show_counterexample(page, found),
            Redraw::InterimFooter(progress) if self.console.can_clear() => {
                self.print_footer(progress);
            }
            Redraw::InterimFooter(_) => {}
            Redraw::Footer(progress) => self.print_footer(progress),
        }
    }

    /// Shows an event.
    pub fn report(&mut self, event: Event) {
        let page = self.page();
        match event {
            Event::Build(build) => self.build(Block::built(build)),
            Event::Case { subject, report } => {
                if let Some(block) = self.block_of(subject.profile) {
                    block.add(*report);
                    let progress = block.progress();
                    self.console.show_spinner(&progress);
                }
            }
            Event::Group { subject, group } => {
                if let Some(block) = self.block_of(subject.profile) {
                    block.groups.push(group);
                }
            }
            Event::Result { subject, summary } => self.result(page, subject, summary),
            Event::Extreme { .. }
            | Event::Finding {
                finding: Finding::NoTest,
                ..
            } => {}
            Event::Finding { finding, subject } => self.add_finding(page, &subject, finding),
            Event::Error(ref message) => {
                self.print_kept(messages::lines(page, &event));
                self.last_error = Some(message.clone());
            }
            // No details here: the saved case is about to be judged and shown.
            Event::Counterexample(found) if found.is_new_case => {
                let headline = format!("stress: {} {}", found.case.verdict, found.message);
                let mut lines = page.wrap("", &headline);
                lines.extend(check::not_checked(page, "    ", &found.not_checked));
                lines.extend(page.wrap("", &format!("again: {}", found.command)));
                self.print_news(lines);
            }
            // It comes again as a `Redraw`, if it still holds.
            Event::Counterexample(_) => {}
            Event::Received { .. } | Event::Listening { .. } | Event::Saved(_) => {
                self.print_news(messages::lines(page, &event));
            }
            _ => self.print_kept(messages::lines(page, &event)),
        }
    }

    fn page(&self) -> Page {
        Page {
            has_keys: self.has_keys,
            ..self.console.page()
        }
    }

    fn block_of(&mut self, profile: Profile) -> &mut Option<Block> {
        match profile {
            Profile::Draft => &mut self.draft_block,
            _ => &mut self.judge_block,
        }
    }

    fn restart(&mut self) {
        self.draft_block = None;
        self.judge_block = None;
        self.last_result = None;
        self.counterexample = None;
        self.shows_draft = false;
        let is_old = self
            .news_time
            .is_some_and(|time| time.elapsed() > NEWS_LIFETIME);
        if is_old || self.has_result_since_news {
            self.forget_news();
        }
        if self.console.can_clear() {
            self.clear();
        } else if !self.kept.is_empty() {
            self.console.print(&[String::new()]);
        }
        self.kept.clear();
        self.kept_result = 0..0;
    }

    fn clear(&mut self) {
        self.console.clear();
        self.footer = None;
        self.shown_news = 0;
    }

    /// Prints above the footer, if that is on the screen.
    fn print(&mut self, lines: &[String]) {
        if lines.is_empty() {
            return;
        }
        let footer = self.erase_footer();
        self.console.print(lines);
        if let Some(progress) = footer {
            self.print_footer(progress);
        }
    }

    fn print_kept(&mut self, lines: Vec<String>) {
        self.print(&lines);
        self.kept.extend(lines);
    }

    /// It is shown at once, with any earlier news that a clear has removed.
    fn print_news(&mut self, lines: Vec<String>) {
        self.has_result_since_news = false;
        self.news.extend(lines);
        self.news_time = Some(Instant::now());
        self.print_unshown_news();
        if !self.console.can_clear() {
            self.forget_news();
        }
    }

    fn print_unshown_news(&mut self) {
        let lines = self.news[self.shown_news..].to_vec();
        self.shown_news = self.news.len();
        self.print(&lines);
    }

    fn forget_news(&mut self) {
        self.news.clear();
        self.shown_news = 0;
    }

    fn build(&mut self, block: Block) {
        self.console.show_spinner(&block.progress());
        let profile = block.subject.profile;
        *self.block_of(profile) = Some(block);
    }

    fn result(&mut self, page: Page, subject: Subject, summary: Summary) {
        let block = self.block_of(subject.profile).take();
        let block = block.unwrap_or_else(|| Block::new(subject));
        let mut lines = self.result_lines(page, &block, &summary);
        if !self.kept.is_empty() {
            lines.insert(0, String::new());
        }
        if block.is_draft() {
            self.print_draft(lines, &block.verdict_line(&summary));
        } else {
            self.print_final(lines);
        }
        self.last_result = Some((block, summary));
    }

    /// Marks the verdict line as provisional. If the screen cannot be cleared, prints only that.
    fn print_draft(&mut self, mut lines: Vec<String>, verdict_line: &str) {
        lines.pop();
        if !self.console.can_clear() {
            lines.clear();
        }
        lines.push(format!("{verdict_line}   {}", paint("provisional", YELLOW)));
        self.console.print(&lines);
        self.console.show_spinner("waiting for the judge build");
        self.shows_draft = true;
    }

    /// Replaces the draft's result, if one is shown.
    fn print_final(&mut self, lines: Vec<String>) {
        self.console.hide_spinner();
        if take(&mut self.shows_draft) && self.console.can_clear() {
            self.clear();
            self.console.print(&self.kept);
        }
        self.print_result(lines);
        self.has_result_since_news = true;
        self.last_error = None;
    }

    /// Draws the result again if it can, so that the result and the finding both fit.
    fn add_finding(&mut self, page: Page, subject: &Subject, finding: Finding) {
        self.console.hide_spinner();
        let Some((mut block, summary)) = self.last_result.take() else {
            if matches!(finding, Finding::Checked(_)) {
                self.print_kept(messages::heading(page, subject));
                self.print_kept(findings_section(page, subject, &[finding]));
            }
            return;
        };
        let mut lines = findings_section(page, &block.subject, [&finding]);
        block.findings.push(finding);
        let footer = self.footer.take();
        if self.console.can_clear() {
            let later = self.kept.split_off(self.kept_result.end);
            self.kept.truncate(self.kept_result.start);
            self.clear();
            self.console.print(&self.kept);
            self.print_result(self.result_lines(page, &block, &summary));
            lines = later;
        }
        self.print_kept(lines);
        self.last_result = Some((block, summary));
        if let Some((progress, _)) = footer {
            self.print_footer(progress);
        }
    }

    fn print_result(&mut self, lines: Vec<String>) {
        self.kept_result = self.kept.len()..self.kept.len() + lines.len();
        self.print_kept(lines);
    }

    fn show_counterexample(&mut self, page: Page, found: Box<Counterexample>) {
        self.forget_news();
        let mut lines = Vec::new();
        if self.last_result.take().is_some() {
            lines = page.section(page.wrap("", "the last stress test found a failure:"));
        } else if !self.kept.is_empty() {
            lines.push(String::new());
        }
        let draw = |page| messages::counterexample(page, &found);
        // What is above it may scroll away.
        lines.extend(match self.free_height(&[]) {
            Some(height) => shorten(page, height, draw).1,
            None => draw(page),
        });
        self.print_final(lines);
        self.counterexample = Some(found);
    }

    fn result_lines(&self, page: Page, block: &Block, summary: &Summary) -> Vec<String> {
        let shown_error = self.last_error.as_deref();
        match self.free_height(&self.kept) {
            Some(height) => fit(page, height, block, summary, shown_error),
            None => block.lines(page, summary, shown_error),
        }
    }

    /// How many lines a result may have, under those that are `kept`. `None` with no terminal.
    fn free_height(&self, kept: &[String]) -> Option<usize> {
        let (_, rows) = terminal_size().filter(|&(_, rows)| rows > 0)?;
        let above = height_of(self.page(), kept).min(rows / 4) + usize::from(!kept.is_empty());
        let below = height_of(self.page(), &self.news) + FOOTER_LINES;
        Some(rows.saturating_sub(above + below).max(4))
    }

    fn expand(&mut self, page: Page) {
        let lines = match (&self.last_result, &self.counterexample) {
            (Some((block, summary)), _) => block.lines(page, summary, None),
            (None, Some(found)) => messages::counterexample(page, found),
            (None, None) => return,
        };
        self.print(&page.section(lines));
    }

    /// Returns what it counted, if it was on the screen.
    fn erase_footer(&mut self) -> Option<Progress> {
        let (progress, height) = self.footer.take()?;
        self.console.erase(height);
        Some(progress)
    }

    fn print_footer(&mut self, progress: Progress) {
        self.console.hide_spinner();
        self.erase_footer();
        if self.has_result_since_news {
            self.print_unshown_news();
        }
        let keys = match &self.last_result {
            Some((block, summary)) => footer::result_keys(block, summary),
            None => footer::other_keys(self.counterexample.is_some()),
        };
        let lines = footer::lines(self.page(), &progress, keys);
        self.console.print(&lines);
        if self.console.can_clear() {
            self.footer = Some((progress, height_of(self.page(), &lines)));
        }
    }
}

/// Draws less and less, until it fits. Returns the last drawing, and its page.
fn shorten(
    mut page: Page,
    height: usize,
    draw: impl Fn(Page) -> Vec<String>,
) -> (Page, Vec<String>) {
    let mut lines = draw(page);
    page.folded_height = Some(height);
    if height_of(page, &lines) > height {
        lines = draw(page);
    }
    for max_lines in (1..=8).rev() {
        if height_of(page, &lines) > height {
            page.max_lines = Some(max_lines);
            lines = draw(page);
        }
    }
    (page, lines)
}

/// Shortens a block until it fits. The heading and the verdict always stay.
pub fn fit(
    page: Page,
    height: usize,
    block: &Block,
    summary: &Summary,
    shown_error: Option<&str>,
) -> Vec<String> {
    let (page, mut lines) = shorten(page, height, |page| block.lines(page, summary, shown_error));
    // As a last resort, remove the lines just above the verdict.
    let mut verdict = lines.len() - block.later_findings(page).len() - 1;
    while height_of(page, &lines) > height && verdict > 1 {
        verdict -= 1;
        lines.remove(verdict);
    }
    lines
}
