//! For `watch`: shows the last run alone, fitted to the terminal's height.

use std::time::{Duration, Instant};

use super::block::{Block, Room, afterword};
use super::console::{Console, notice};
use super::paint::{DIM, Page, RED, YELLOW, paint};
use super::stream::plain_lines;
use super::tables;
use crate::model::{Event, Finding, Profile, Subject, Summary, Verdict};
use crate::process::terminal_size;

/// The blank line, the progress and the keys, and the cursor's own line.
const FOOTER_LINES: usize = 4;
/// A run that starts later than this after some news was not caused by it.
const NEWS_LIFE: Duration = Duration::from_secs(2);

/// An order to the screen, which is no result.
pub enum Redraw {
    /// A new run begins.
    Restart,
    /// Show the last result whole.
    Expand,
    /// Show the keys, and how the problems with these last verdicts stand.
    Footer(Vec<Option<Verdict>>),
    /// Show what has been typed of a problem's name. `None` takes it away.
    Prompt(Option<String>),
}

/// The terminal of `watch`.
#[derive(Default)]
pub struct Screen {
    pub console: Console,
    has_keys: bool,
    draft: Option<Block>,
    real: Option<Block>,
    /// The result that `d` expands.
    last: Option<(Block, Summary)>,
    /// What has been printed since the last change, other than a provisional result.
    settled: Vec<String>,
    /// News causes a run, which wipes the screen, so it is told again under that run's result.
    news: Vec<String>,
    has_run_since_news: bool,
    told_at: Option<Instant>,
    /// How much of `settled` came before the last result.
    settled_before: usize,
    shows_draft: bool,
    last_error: Option<String>,
}

impl Screen {
    /// `has_keys` says whether to offer the keys.
    pub fn new(has_keys: bool) -> Self {
        Self {
            has_keys,
            ..Self::default()
        }
    }

    /// Carries out an order.
    pub fn redraw(&mut self, redraw: Redraw) {
        let page = self.console.page();
        match redraw {
            Redraw::Restart => self.restart(),
            Redraw::Prompt(Some(typed)) => self.console.busy(&format!("go to: {typed}")),
            Redraw::Prompt(None) => self.console.rest(),
            Redraw::Expand => self.expand(Page {
                is_expanded: true,
                ..page
            }),
            Redraw::Footer(verdicts) => self.footer(page, &verdicts),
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
                let mut block = Block::new(subject.clone(), Some((wall, cached)), cases);
                block.warnings = warnings;
                self.console.busy(&block.progress());
                *self.block_of(&subject) = Some(block);
            }
            Event::Case { subject, report } => {
                if let Some(block) = self.block_of(&subject) {
                    block.add(*report);
                    let progress = block.progress();
                    self.console.busy(&progress);
                }
            }
            Event::Group { subject, group } => self
                .block_of(&subject)
                .iter_mut()
                .for_each(|block| block.groups.push(group.clone())),
            Event::Result { subject, summary } => self.result(page, subject, summary),

            Event::Finding { finding, .. } => self.add_finding(page, finding),
            Event::Warning(message) => self.settle(notice(page, "warning", YELLOW, &message)),
            Event::Error(message) => {
                self.settle(notice(page, "error", RED, &message));
                self.last_error = Some(message);
            }
            // The saved case is about to be judged, and shown then.
            Event::Counterexample(found) => {
                self.tell(page.wrap(
                    "",
                    &format!(
                        "stress: {} {}\nagain: {}",
                        found.case.verdict, found.message, found.command
                    ),
                ));
            }
            Event::Received { .. } | Event::Listening { .. } => {
                self.tell(plain_lines(page, &event))
            }
            _ => self.settle(plain_lines(page, &event)),
        }
    }

    fn block_of(&mut self, subject: &Subject) -> &mut Option<Block> {
        if subject.profile == Profile::Draft {
            &mut self.draft
        } else {
            &mut self.real
        }
    }

    fn restart(&mut self) {
        (self.draft, self.real, self.last, self.shows_draft) = (None, None, None, false);
        if self.told_at.is_some_and(|time| time.elapsed() > NEWS_LIFE) {
            self.news.clear();
        }
        let had_printed = !std::mem::take(&mut self.settled).is_empty();
        if self.console.is_screen() {
            self.console.wipe();
        } else if had_printed {
            self.console.print(&[String::new()]);
        }
    }

    fn settle(&mut self, lines: Vec<String>) {
        self.console.print(&lines);
        self.settled.extend(lines);
    }

    fn tell(&mut self, lines: Vec<String>) {
        self.console.print(&lines);
        if self.console.is_screen() {
            self.news.extend(lines);
            (self.has_run_since_news, self.told_at) = (false, Some(Instant::now()));
        }
    }

    fn result(&mut self, page: Page, subject: Subject, summary: Summary) {
        let block = self
            .block_of(&subject)
            .take()
            .unwrap_or_else(|| Block::new(subject, None, Vec::new()));
        let gap = Vec::from_iter((!self.settled.is_empty()).then(String::new));
        let mut lines = [gap, self.fitted(page, &block, &summary)].concat();
        if block.subject.profile == Profile::Draft {
            let verdict = format!(
                "{}   {}",
                block.verdict_line(&summary),
                paint("provisional", YELLOW)
            );
            lines.truncate(if self.console.is_screen() {
                lines.len() - 1
            } else {
                0
            });
            lines.push(verdict);
            self.console.print(&lines);
            self.console.busy("waiting for the judge build");
            self.shows_draft = true;
        } else {
            self.console.rest();
            if std::mem::take(&mut self.shows_draft) && self.console.is_screen() {
                self.console.wipe();
                self.console.print(&self.settled);
            }
            self.settled_before = self.settled.len();
            self.settle(lines);
            self.has_run_since_news = true;
            self.last_error = None;
        }
        self.last = Some((block, summary));
    }

    /// On a screen, the result is drawn again, so that both fit.
    fn add_finding(&mut self, page: Page, finding: Finding) {
        self.console.rest();
        let Some((mut block, summary)) = self.last.take() else {
            return;
        };
        let lines = afterword(page, &finding);
        block.findings.push(finding);
        if self.console.is_screen() {
            self.settled.truncate(self.settled_before);
            self.console.wipe();
            self.console.print(&self.settled);
            self.settle(self.fitted(page, &block, &summary));
        } else {
            self.settle(lines);
        }
        self.last = Some((block, summary));
    }

    /// Each part gives way in turn, until the whole fits. The heading and the verdict always stay.
    fn fitted(&self, page: Page, block: &Block, summary: &Summary) -> Vec<String> {
        let draw = |(ration, room): (Option<usize>, Room)| {
            whole(
                Page { ration, ..page },
                room,
                block,
                summary,
                self.last_error.as_deref(),
            )
        };
        let Some((_, rows)) = terminal_size().filter(|(_, rows)| *rows > 0) else {
            return draw((None, Room::AMPLE));
        };
        let height = rows
            .saturating_sub(
                FOOTER_LINES
                    + self.news.len()
                    + self.settled.len().min(rows / 4)
                    + usize::from(!self.settled.is_empty()),
            )
            .max(4);
        let tight = Room {
            folds: true,
            compiler_lines: height.saturating_sub(5).max(8),
        };
        let choices = [(None, Room::AMPLE), (None, tight)]
            .into_iter()
            .chain((1..=8).rev().map(|ration| (Some(ration), tight)));
        choices
            .map(draw)
            .find(|lines| lines.len() <= height)
            .unwrap_or_else(|| {
                let mut lines = draw((Some(1), tight));
                let after: usize = block
                    .findings
                    .iter()
                    .map(|finding| {
                        afterword(
                            Page {
                                ration: Some(1),
                                ..page
                            },
                            finding,
                        )
                        .len()
                    })
                    .sum();
                let end = lines.len() - after - 1;
                lines.drain(end.saturating_sub(lines.len() - height).max(1)..end);
                lines
            })
    }

    fn expand(&mut self, page: Page) {
        if let Some((block, summary)) = &self.last {
            self.console.print(
                &[
                    vec![String::new()],
                    whole(page, Room::AMPLE, block, summary, None),
                ]
                .concat(),
            );
        }
    }

    fn footer(&mut self, page: Page, verdicts: &[Option<Verdict>]) {
        self.console.rest();
        let apt_keys = match &self.last {
            Some((_, summary)) if summary.verdict == Verdict::Accepted => "c copy",
            Some((block, _)) if block.has_hint() => "i add hint  d whole diff  g debug",
            _ => "d whole diff  g debug",
        };
        let mut lines = if self.has_run_since_news {
            std::mem::take(&mut self.news)
        } else {
            Vec::new()
        };
        lines.push(String::new());
        lines.extend(page.wrap_in(
            DIM,
            "",
            &format!("{}; watching for changes", tables::progress(verdicts)),
        ));
        lines.extend(page.wrap_in(
            DIM,
            "",
            &if self.has_keys {
                format!("r rerun  n next  {apt_keys}  s stress  ? help  q quit")
            } else {
                String::new()
            },
        ));
        self.console.print(&lines);
    }
}

fn whole(
    page: Page,
    room: Room,
    block: &Block,
    summary: &Summary,
    said: Option<&str>,
) -> Vec<String> {
    let findings = block
        .findings
        .iter()
        .flat_map(|finding| afterword(page, finding))
        .collect();
    [
        block.heading(page),
        block.rows(page, room),
        block.ending(page, room, summary, said),
        findings,
    ]
    .concat()
}
