//! One run of one solution: a heading, a row for each case, the details, and the verdict.

use std::path::Path;
use std::time::Duration;

use super::console::notice;
use super::details;
use super::findings::finding_lines;
use super::paint::{
    BOLD, DIM, Page, YELLOW, badge, cell, column_width, cut, paint, verdict_style, width_of,
};
use crate::files::file_name;
use crate::model::{
    CaseReport, Counterexample, Finding, GroupReport, Profile, Subject, Summary, Verdict, rounded,
    show_duration,
};
use crate::text::{count, escape, escape_lines};

/// With more cases than this, the passing ones fold into one line.
const UNFOLDED_CASES: usize = 12;
const FAILING_ROWS: usize = 12;
const COMPILER_LINES: usize = 40;
const WARNING_LINES: usize = 20;
const KEPT_REPORTS: usize = 40;

/// How much of a block there is room for.
#[derive(Clone, Copy)]
pub struct Room {
    pub folds: bool,

    pub compiler_lines: usize,
}

impl Room {
    /// As much as is ever shown.
    pub const AMPLE: Self = Self {
        folds: false,

        compiler_lines: COMPILER_LINES,
    };
}

/// What is known of one run.
pub struct Block {
    pub subject: Subject,
    build: Option<(Duration, bool)>,
    names: Vec<String>,
    /// Those that have a row or details. Of the rest, only the counts are kept.
    reports: Vec<CaseReport>,
    pub groups: Vec<GroupReport>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
    seen: usize,
    passed: usize,
    failed: usize,
    slowest: Option<(Duration, Duration)>,
}

impl Block {
    /// `build` is how long that took, and whether it was cached; `names` are the cases'.
    pub fn new(subject: Subject, build: Option<(Duration, bool)>, names: Vec<String>) -> Self {
        Self {
            subject,
            build,
            names,
            reports: Vec::new(),
            groups: Vec::new(),
            warnings: Vec::new(),
            findings: Vec::new(),
            seen: 0,
            passed: 0,
            failed: 0,
            slowest: None,
        }
    }

    /// Takes the next case.
    pub fn add(&mut self, report: CaseReport) {
        self.seen += 1;
        self.passed += usize::from(report.verdict == Verdict::Accepted);
        self.failed += usize::from(report.verdict.is_failure());
        self.slowest = self
            .slowest
            .max(Some((report.usage.cpu, self.shown_limit(&report))));
        let is_quiet = report.verdict == Verdict::Accepted && report.stderr.is_empty();
        let alike = self
            .reports
            .iter()
            .filter(|kept| kept.verdict.is_failure() == report.verdict.is_failure());
        if !self.is_long()
            || (!is_quiet
                && (alike.clone().count() < KEPT_REPORTS
                    || alike.map(CaseReport::reading_order).min() > Some(report.reading_order())))
        {
            self.reports.push(report);
        }
    }

    /// A draft gets longer than the problem allows, but it is the problem's limit that matters.
    fn shown_limit(&self, report: &CaseReport) -> Duration {
        report.limits.time
            / if self.subject.profile == Profile::Draft {
                Profile::Draft.time_factor()
            } else {
                1
            }
    }

    fn is_long(&self) -> bool {
        self.names.len() > UNFOLDED_CASES
    }

    /// Whether a setting would have made some case pass.
    pub fn has_hint(&self) -> bool {
        self.reports.iter().any(|report| report.hint.is_some())
    }

    /// How far the run has come, for the spinner.
    pub fn progress(&self) -> String {
        let first = self
            .reports
            .iter()
            .find(|report| report.verdict.is_failure());
        let so_far = first
            .map(|report| format!("; {} on {}", report.verdict, report.name))
            .unwrap_or_default();
        let draft = if self.subject.profile == Profile::Draft {
            "draft: "
        } else {
            ""
        };
        format!(
            "{draft}{} of {} run{so_far}",
            self.seen,
            count(self.names.len(), "case")
        )
    }

    /// The problem, the solution and the build.
    pub fn heading(&self, page: Page) -> Vec<String> {
        let profile = (self.subject.profile != Profile::Judge)
            .then(|| self.subject.profile.name().to_owned());
        let build = self.build.map(|(wall, cached)| match cached {
            true => "build cached".to_owned(),
            false => format!("built in {}", show_duration(wall)),
        });
        let rest: Vec<String> = [self.subject.solution.clone(), profile, build]
            .into_iter()
            .flatten()
            .collect();
        heading(page, &self.subject.problem, &rest.join("  "))
    }

    /// The row of a case that has just come, unless it is folded away.
    pub fn row_for_next(&self, page: Page, report: &CaseReport) -> Option<String> {
        let has_row = !self.is_long()
            || (report.verdict != Verdict::Accepted && self.seen - self.passed < FAILING_ROWS);
        has_row.then(|| self.row(page, report))
    }

    fn row(&self, page: Page, report: &CaseReport) -> String {
        let time = format!(
            "{:>7} / {}",
            show_duration(report.usage.cpu),
            show_duration(self.shown_limit(report))
        );
        let figures = format!("{time}  {:>7}", report.usage.memory);
        let width = column_width(
            self.names.iter().map(String::as_str),
            page.width.saturating_sub(figures.len() + 8),
        );
        format!(
            "  {} {} {}",
            badge(report.verdict),
            cell(&report.name, width),
            paint(figures, DIM)
        )
    }

    /// All the rows at once, for a screen that did not show them as they came.
    pub fn rows(&self, page: Page, room: Room) -> Vec<String> {
        let folds = room.folds || self.is_long();
        let most = if room.folds {
            page.allowance(6) / 2
        } else {
            FAILING_ROWS
        };
        let shown = self
            .reports
            .iter()
            .filter(|report| !folds || report.verdict != Verdict::Accepted);
        let mut lines: Vec<String> = shown
            .take(most)
            .map(|report| self.row(page, report))
            .collect();
        lines.extend(
            (folds && !page.is_cramped())
                .then(|| self.folded_rows(lines.len()))
                .into_iter()
                .flatten(),
        );
        lines
    }

    /// What follows the rows that `row_for_next` gave.
    pub fn last_rows(&self) -> Vec<String> {
        if self.is_long() {
            self.folded_rows((self.seen - self.passed).min(FAILING_ROWS))
        } else {
            Vec::new()
        }
    }

    fn folded_rows(&self, rows: usize) -> Vec<String> {
        let more = self.seen - self.passed - rows;
        let others = (more > 0).then(|| {
            paint(
                format!("  …   {} that did not pass", count(more, "more case")),
                DIM,
            )
        });
        let passed = (self.passed > 0).then(|| {
            format!(
                "  {} {}",
                badge(Verdict::Accepted),
                count(self.passed, "case")
            )
        });
        others.into_iter().chain(passed).collect()
    }

    /// Everything under the rows. `said` is an error that is on the screen already.
    pub fn ending(
        &self,
        page: Page,
        room: Room,
        summary: &Summary,
        said: Option<&str>,
    ) -> Vec<String> {
        let mut sections = self.case_sections(page, room);
        let message = summary
            .message
            .as_deref()
            .filter(|message| self.failed == 0 && Some(*message) != said);
        match (message, summary.verdict) {
            (Some(message), Verdict::CompileError) => {
                let whereabouts = if room.folds {
                    "d shows them all"
                } else {
                    "--json has them all"
                };
                let page = Page {
                    ration: None,
                    ..page
                };
                sections.push(details::quote(
                    page,
                    &escape_lines(message),
                    room.compiler_lines,
                    whereabouts,
                ));
            }
            (Some(message), _) => sections.push(page.wrap("  ", message)),
            (None, _) => {}
        }
        sections.extend(
            summary
                .draft_fault
                .iter()
                .map(|fault| notice(page, "warning", YELLOW, fault)),
        );
        if summary.verdict.is_failure() && !self.warnings.is_empty() {
            let said = self.warnings.iter().flat_map(escape_lines).map(|line| {
                if page.is_cramped() {
                    cut(&line, 2 * (page.width - 2))
                } else {
                    line
                }
            });
            sections.push(details::quote(
                page,
                &Vec::from_iter(said),
                WARNING_LINES,
                "--json has them all",
            ));
        }
        sections.push(self.group_rows(page));
        let mut lines = Vec::new();
        for section in sections.into_iter().filter(|section| !section.is_empty()) {
            lines.extend((!page.is_cramped()).then(String::new));
            lines.extend(section);
        }
        lines.extend((!lines.is_empty() && !page.is_cramped()).then(String::new));
        lines.push(self.verdict_line(summary));
        lines
    }

    fn case_sections(&self, page: Page, room: Room) -> Vec<Vec<String>> {
        let most = page.allowance(1);
        let with = |keep: fn(Verdict) -> bool| {
            self.reports
                .iter()
                .filter(move |report| keep(report.verdict))
        };
        let mut notable: Vec<&CaseReport> = with(Verdict::is_failure).collect();
        notable.sort_by_key(|report| report.reading_order());
        // With no failure, the outputs that nothing judged are what there is to read.
        let most = if notable.is_empty() && !room.folds {
            page.allowance(3)
        } else {
            most
        };
        let notable = notable
            .into_iter()
            .chain(with(|verdict| verdict == Verdict::NotJudged));
        let mut sections = Vec::new();
        let mut brief = Vec::new();
        for (place, report) in notable.take(page.allowance(FAILING_ROWS)).enumerate() {
            if place < most {
                sections.push(details::of_case(page, report));
            } else if !room.folds {
                brief.extend(page.wrap("  ", &report.named_message()).into_iter().take(2));
            }
        }
        sections.push(brief);
        let talkative =
            with(|verdict| verdict == Verdict::Accepted).filter(|report| !report.stderr.is_empty());
        for report in talkative.take(
            most.saturating_sub(self.seen - self.passed)
                .max(usize::from(!room.folds)),
        ) {
            sections.push(details::stderr(
                page,
                &format!("stderr of {}", report.name),
                report,
            ));
        }
        sections
    }

    fn group_rows(&self, page: Page) -> Vec<String> {
        if page.is_cramped() {
            let brief = |group: &GroupReport| {
                format!(
                    "{} {}",
                    file_name(Path::new(&group.name)),
                    rounded(group.score.got)
                )
            };
            return page.wrap(
                "  ",
                &self.groups.iter().map(brief).collect::<Vec<_>>().join(", "),
            );
        }
        let width = column_width(
            self.groups.iter().map(|group| group.name.as_str()),
            page.width / 3,
        );
        let row = |group: &GroupReport| {
            let why = group
                .blocked_by
                .as_ref()
                .map(|other| format!("  it needs {}", escape(other)));
            format!(
                "  {} {}  {:>10}{}",
                badge(group.verdict),
                cell(&group.name, width),
                group.score,
                paint(why.unwrap_or_default(), DIM)
            )
        };
        self.groups.iter().map(row).collect()
    }

    /// The verdict, with the score, the counts and the slowest time.
    pub fn verdict_line(&self, summary: &Summary) -> String {
        let (verdict, mut parts) = (summary.verdict, Vec::new());
        let counted = self.passed + self.failed;
        match verdict {
            Verdict::CompileError => parts.push("it does not compile".to_owned()),
            _ if counted > 0 => parts.push(format!("{} of {counted} passed", self.passed)),
            Verdict::JudgeError => parts.push("the judge could not do its part".to_owned()),
            _ => parts.push("nothing was judged".to_owned()),
        }
        if self.seen > 0 {
            let (unjudged, unrun) = (
                self.seen - counted,
                self.names.len().saturating_sub(self.seen),
            );
            parts[0]
                .extend((unjudged > 0 && counted > 0).then(|| format!(", {unjudged} unjudged")));
            parts[0].extend((unrun > 0).then(|| format!(", {unrun} not run")));
        }
        parts.extend(
            (!verdict.is_failure() && !self.warnings.is_empty())
                .then(|| paint(count(self.warnings.len(), "compiler warning"), YELLOW)),
        );
        parts.splice(..0, summary.score.map(|score| paint(score, BOLD)));
        parts.extend(self.slowest.map(|(time, limit)| {
            format!(
                "slowest {} of {}",
                show_duration(time),
                show_duration(limit)
            )
        }));
        format!(
            "{}  {}",
            paint(verdict, verdict_style(verdict)),
            parts.join("   ")
        )
    }
}

/// A finding's lines, set off from what is above.
pub fn afterword(page: Page, finding: &Finding) -> Vec<String> {
    let lines = finding_lines(page, finding);
    (!lines.is_empty() && !page.is_cramped())
        .then(String::new)
        .into_iter()
        .chain(lines)
        .collect()
}

/// A problem's name, with `rest` after or under it.
pub fn heading(page: Page, problem: &str, rest: &str) -> Vec<String> {
    let (name, plain) = (escape(problem), escape(rest));
    match width_of(&name) + width_of(&plain) + 2 <= page.width {
        true if plain.is_empty() => vec![paint(name, BOLD)],
        true => vec![format!("{}  {}", paint(name, BOLD), paint(plain, DIM))],
        false => [
            page.wrap_in(BOLD, "", problem),
            page.wrap_in(DIM, "  ", rest),
        ]
        .concat(),
    }
}

/// What `stress` found.
pub fn counterexample(page: Page, subject: &Subject, found: &Counterexample) -> Vec<String> {
    let mut lines = heading(
        page,
        &subject.problem,
        subject.solution.as_deref().unwrap_or_default(),
    );
    for section in [details::of_case(page, &found.case)].into_iter().chain(
        found
            .findings
            .iter()
            .map(|finding| finding_lines(page, finding)),
    ) {
        lines.extend((!section.is_empty()).then(String::new));
        lines.extend(section);
    }
    lines.push(String::new());
    lines.extend(conclusion(page, found.case.verdict, &found.message));
    // Unwrapped, so that it can be pasted.
    lines.push(format!(
        "    {} {}",
        paint("again:", DIM),
        escape(&found.command)
    ));
    lines
}

/// A verdict, and a sentence of any length after it.
pub fn conclusion(page: Page, verdict: Verdict, message: &str) -> Vec<String> {
    let mut lines = page.wrap("    ", message);
    if let Some(first) = lines.first_mut() {
        *first = format!("{} {}", badge(verdict), first.trim_start());
    }
    lines
}
