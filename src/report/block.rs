//! One run of one solution: a heading, a row for each case, the details, and the verdict.

use std::path::Path;
use std::time::Duration;

use super::findings::findings_section;
use super::paint::{BOLD, DIM, Page, YELLOW, badge, cell, column_width, cut, paint, verdict_style};
use super::{details, messages, quote};
use crate::files::file_name;
use crate::model::{
    BuildReport, CaseReport, Finding, GroupReport, Profile, Subject, Summary, Verdict, rounded,
    show_duration,
};
use crate::text::{count, escape, escape_lines};

/// With more cases than this, the passing ones share one row.
const UNFOLDED_CASES: usize = 12;
const FAILING_ROWS: usize = 12;
const COMPILER_LINES: usize = 40;
const WARNING_LINES: usize = 20;
const KEPT_REPORTS: usize = 40;
const SEE_JSON: &str = "use --json to see them all";

/// What is known of one run.
pub struct Block {
    pub subject: Subject,
    pub groups: Vec<GroupReport>,
    pub findings: Vec<Finding>,
    /// What the heading says about the build.
    build: Option<String>,
    warnings: Vec<String>,
    case_names: Vec<String>,
    /// The cases that may get a row or details. The others are only counted.
    reports: Vec<CaseReport>,
    seen: usize,
    passed: usize,
    failed: usize,
    undecided: usize,
    /// The longest CPU time, and its limit.
    slowest: Option<(Duration, Duration)>,
}

impl Block {
    /// For a result that had no build event.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            groups: Vec::new(),
            findings: Vec::new(),
            build: None,
            warnings: Vec::new(),
            case_names: Vec::new(),
            reports: Vec::new(),
            seen: 0,
            passed: 0,
            failed: 0,
            undecided: 0,
            slowest: None,
        }
    }

    /// For a run that starts with a build event.
    pub fn built(report: BuildReport) -> Self {
        let build = if report.cached {
            "build cached".to_owned()
        } else {
            format!("built in {}", show_duration(report.wall))
        };
        Self {
            build: Some(build),
            warnings: report.warnings,
            case_names: report.cases,
            ..Self::new(report.subject)
        }
    }

    /// Records the next case.
    pub fn add(&mut self, report: CaseReport) {
        self.seen += 1;
        self.passed += usize::from(report.verdict == Verdict::Accepted);
        self.failed += usize::from(report.verdict.is_failure());
        self.undecided += usize::from(report.has_other_answer());
        let time = (report.usage.cpu, self.time_limit(&report));
        self.slowest = self.slowest.max(Some(time));
        if self.should_keep(&report) {
            self.reports.push(report);
        }
    }

    /// A long run keeps only its first failures, its first other cases with something to show,
    /// and the failure with the smallest input.
    fn should_keep(&self, report: &CaseReport) -> bool {
        if !self.is_long() {
            return true;
        }
        if report.verdict == Verdict::Accepted && report.stderr.is_empty() {
            return false;
        }
        let similar = self.reports_with(|kept| kept.is_failure() == report.verdict.is_failure());
        let is_larger = |kept: &&CaseReport| kept.reading_order() > report.reading_order();
        similar.len() < KEPT_REPORTS || similar.iter().all(is_larger)
    }

    fn reports_with(&self, is_wanted: impl Fn(Verdict) -> bool) -> Vec<&CaseReport> {
        let reports = self.reports.iter();
        reports.filter(|report| is_wanted(report.verdict)).collect()
    }

    /// A draft gets extra time, but the user needs to see the problem's own limit.
    fn time_limit(&self, report: &CaseReport) -> Duration {
        if self.is_draft() {
            return report.limits.time / Profile::Draft.time_factor();
        }
        report.limits.time
    }

    fn is_long(&self) -> bool {
        self.case_names.len() > UNFOLDED_CASES
    }

    fn not_passed(&self) -> usize {
        self.seen - self.passed
    }

    /// Whether the result is only provisional.
    pub fn is_draft(&self) -> bool {
        self.subject.profile == Profile::Draft
    }

    /// The case that is shown in full, if any did not pass.
    pub fn shown(&self) -> Option<&CaseReport> {
        self.not_passed_reports().first().copied()
    }

    fn not_passed_reports(&self) -> Vec<&CaseReport> {
        let mut reports = self.reports_with(|verdict| verdict != Verdict::Accepted);
        reports.sort_by_key(|report| report.reading_order());
        reports
    }

    /// Whether the check after its verdict found a failure.
    pub fn has_failed_check(&self) -> bool {
        let has_failed =
            |it: &Finding| matches!(it, Finding::Checked(it) if it.verdict.is_failure());
        self.findings.iter().any(has_failed)
    }

    /// The spinner's text.
    pub fn progress(&self) -> String {
        let draft = if self.is_draft() { "draft: " } else { "" };
        let cases = count(self.case_names.len(), "case");
        let mut text = format!("{draft}{} of {cases} run", self.seen);
        if let Some(first) = self.reports_with(Verdict::is_failure).first() {
            text += &format!("; {} on {}", first.verdict, first.name);
        }
        text
    }

    /// The whole block. `shown_error` is as for `ending`.
    pub fn lines(&self, page: Page, summary: &Summary, shown_error: Option<&str>) -> Vec<String> {
        let mut lines = self.heading(page);
        lines.extend(self.rows(page));
        lines.extend(self.ending(page, summary, shown_error));
        lines.extend(self.later_findings(page));
        lines
    }

    /// The findings that come after the verdict.
    pub fn later_findings(&self, page: Page) -> Vec<String> {
        let mut findings = Vec::from_iter(&self.findings);
        if let Some(shown) = self.shown() {
            findings.retain(|finding| !finding.names_test_of(&shown.name));
        }
        findings_section(page, &self.subject, findings)
    }

    /// The problem, the solution and the build.
    pub fn heading(&self, page: Page) -> Vec<String> {
        let mut parts = Vec::from_iter(self.subject.solution.as_deref());
        if self.subject.profile != Profile::Judge {
            parts.push(self.subject.profile.name());
        }
        parts.extend(self.build.as_deref());
        page.heading(&self.subject.problem, &parts.join("  "))
    }

    /// The row of the case that is about to be added, unless it gets no row of its own.
    pub fn next_row(&self, page: Page, report: &CaseReport) -> Option<String> {
        let earlier = match report.verdict {
            Verdict::Accepted => FAILING_ROWS,
            Verdict::NotJudged => self.not_passed() - self.failed,
            _ => self.failed,
        };
        if self.is_long() && earlier >= FAILING_ROWS {
            return None;
        }
        Some(self.row(page, report))
    }

    /// The rows for the cases to which `next_row` gave none.
    pub fn last_rows(&self) -> Vec<String> {
        if !self.is_long() {
            return Vec::new();
        }
        let unjudged = self.not_passed() - self.failed;
        self.count_rows(self.failed.min(FAILING_ROWS) + unjudged.min(FAILING_ROWS))
    }

    fn row(&self, page: Page, report: &CaseReport) -> String {
        let time = show_duration(report.usage.cpu);
        let limit = show_duration(self.time_limit(report));
        let figures = format!("{time:>7} / {limit}  {:>7}", report.usage.memory);
        let widest = page.width.saturating_sub(figures.len() + 8);
        let name = cell(&report.name, column_width(&self.case_names, widest));
        format!("  {} {name} {}", badge(report.verdict), paint(figures, DIM))
    }

    fn rows(&self, page: Page) -> Vec<String> {
        let row = |report| self.row(page, report);
        if !page.is_folded() && !self.is_long() {
            return self.reports.iter().take(FAILING_ROWS).map(row).collect();
        }
        let mut most = if page.is_folded() {
            page.line_limit(6) / 2
        } else {
            FAILING_ROWS
        };
        let mut not_passed = self.reports_with(Verdict::is_failure);
        not_passed.extend(self.reports_with(|verdict| verdict == Verdict::NotJudged));
        if !page.is_cramped() {
            most = quote::lines_to_show(self.not_passed(), most);
        }
        let mut lines: Vec<String> = not_passed.into_iter().take(most).map(row).collect();
        if !page.is_cramped() {
            lines.extend(self.count_rows(lines.len()));
        }
        lines
    }

    /// Counts the cases that have no row, when `shown` of those that did not pass have one.
    fn count_rows(&self, shown: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if self.not_passed() > shown {
            let cases = count(self.not_passed() - shown, "more case");
            lines.push(paint(format!("  …   {cases} that did not pass"), DIM));
        }
        if self.passed > 0 {
            let cases = count(self.passed, "case");
            lines.push(format!("  {} {cases}", badge(Verdict::Accepted)));
        }
        lines
    }

    /// Everything under the rows. `shown_error` is already on the screen, so it is not repeated.
    pub fn ending(&self, page: Page, summary: &Summary, shown_error: Option<&str>) -> Vec<String> {
        let mut lines = self.case_sections(page);
        if let Some(message) = summary.message.as_deref()
            && self.failed == 0
            && Some(message) != shown_error
        {
            lines.extend(page.section(summary_message(page, summary.verdict, message)));
        }
        if let Some(fault) = &summary.draft_fault {
            lines.extend(page.section(messages::warning(page, fault)));
        }
        if summary.verdict.is_failure() {
            lines.extend(page.section(self.compiler_warnings(page)));
        }
        lines.extend(page.section(self.group_rows(page)));
        if !lines.is_empty() && !page.is_cramped() {
            lines.push(String::new());
        }
        lines.push(self.verdict_line(summary));
        lines
    }

    /// The details of the smallest failure, a line for each other one, and the stderr of passes.
    fn case_sections(&self, page: Page) -> Vec<String> {
        let mut cases = self.not_passed_reports();
        // With no failure, there is space for several outputs that were not judged.
        let has_space = self.failed == 0 && !page.is_folded();
        let detailed = page.line_limit(if has_space { 3 } else { 1 });
        cases.truncate(page.line_limit(FAILING_ROWS));

        let mut lines = Vec::new();
        for (index, report) in cases.iter().take(detailed).enumerate() {
            lines.extend(page.section(match index {
                0 => self.first_case(page, report),
                _ => details::of_case(page, &self.subject, report, None),
            }));
        }
        let mut stderr_sections = detailed.saturating_sub(self.not_passed());
        if !page.is_folded() {
            let mut brief = Vec::new();
            for report in cases.iter().skip(detailed) {
                brief.extend(page.wrap("  ", &report.named_message()).into_iter().take(2));
            }
            lines.extend(page.section(brief));
            stderr_sections = stderr_sections.max(1);
        }
        let mut passes = self.reports_with(|verdict| verdict == Verdict::Accepted);
        passes.retain(|report| !report.stderr.is_empty());
        for report in passes.iter().take(stderr_sections) {
            let label = format!("stderr of {}", report.name);
            lines.extend(page.section(details::stderr(page, &label, &self.subject, report)));
        }
        lines
    }

    /// The findings and the keys are about this case.
    fn first_case(&self, page: Page, report: &CaseReport) -> Vec<String> {
        let test = self
            .findings
            .iter()
            .find(|it| it.names_test_of(&report.name));
        let mut lines = details::of_case(page, &self.subject, report, test);
        lines.extend(details::how_to_accept(page, &self.subject, report));
        lines
    }

    fn compiler_warnings(&self, page: Page) -> Vec<String> {
        let mut text: Vec<String> = self.warnings.iter().flat_map(escape_lines).collect();
        if page.is_cramped() {
            for line in &mut text {
                *line = cut(line, 2 * (page.width - 2));
            }
        }
        quote::head(page, &text, WARNING_LINES, Some(SEE_JSON))
    }

    fn group_rows(&self, page: Page) -> Vec<String> {
        let mut rows = Vec::new();
        if page.is_cramped() {
            for group in &self.groups {
                let name = file_name(Path::new(&group.name));
                rows.push(format!("{name} {}", rounded(group.score.got)));
            }
            return page.wrap("  ", &rows.join(", "));
        }
        let width = column_width(self.groups.iter().map(|group| &group.name), page.width / 3);
        for group in &self.groups {
            let name = cell(&group.name, width);
            let mut row = format!("  {} {name}  {:>10}", badge(group.verdict), group.score);
            if let Some(other) = &group.blocked_by {
                let reason = format!("  depends on {}, which did not pass", escape(other));
                row += &paint(reason, DIM);
            }
            rows.push(row);
        }
        rows
    }

    /// The verdict, with the score, the counts and the slowest time.
    pub fn verdict_line(&self, summary: &Summary) -> String {
        let verdict = summary.verdict;
        let mut parts = Vec::new();
        if let Some(score) = summary.score {
            parts.push(paint(score, BOLD));
        }
        parts.push(self.counts(verdict));
        if !verdict.is_failure() && !self.warnings.is_empty() {
            let warnings = count(self.warnings.len(), "compiler warning");
            parts.push(paint(warnings, YELLOW));
        }
        if let Some((time, limit)) = self.slowest {
            let time = show_duration(time);
            parts.push(format!("slowest {time} of {}", show_duration(limit)));
        }
        let verdict = paint(verdict, verdict_style(verdict));
        format!("{verdict}  {}", parts.join("   "))
    }

    /// Such as "3 of 4 passed, 2 not run".
    fn counts(&self, verdict: Verdict) -> String {
        let judged = self.passed + self.failed + self.undecided;
        let mut text = match verdict {
            Verdict::CompileError => "it does not compile".to_owned(),
            _ if judged > 0 => format!("{} of {judged} passed", self.passed),
            Verdict::JudgeError => "an error prevented judging".to_owned(),
            _ => "nothing was judged".to_owned(),
        };
        if self.undecided > 0 {
            text += &format!(", {} undecided", self.undecided);
        }
        if judged > 0 && self.seen > judged {
            text += &format!(", {} not judged", self.seen - judged);
        }
        if self.seen > 0 && self.case_names.len() > self.seen {
            text += &format!(", {} not run", self.case_names.len() - self.seen);
        }
        text
    }
}

/// The message of a result in which no case failed.
fn summary_message(mut page: Page, verdict: Verdict, message: &str) -> Vec<String> {
    if verdict != Verdict::CompileError {
        return page.wrap("  ", message);
    }
    // The compiler's errors are all that there is to show, so they may fill the screen.
    page.max_lines = None;
    let text = escape_lines(message);
    if let Some(height) = page.folded_height {
        let most = height.saturating_sub(5).max(8);
        return quote::head(page, &text, most, Some("press d to see them all"));
    }
    quote::head(page, &text, COMPILER_LINES, Some(SEE_JSON))
}
