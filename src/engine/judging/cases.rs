//! Runs one solution on all the cases of a plan, and emits an event for each.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use anyhow::Result;

use super::outcome::Outcome;
use crate::cache::{Cache, Slots};
use crate::engine::context::Context;
use crate::engine::parallel::{Workers, in_order, stop_if};
use crate::engine::plan::Plan;
use crate::engine::solution::{Prepared, Solution, check_unchanged, cpu_bound, exposed_files};
use crate::files::Fingerprint;
use crate::language::BuildKind;
use crate::model::{
    BuildReport, ByteSize, Cancel, Capture, CaseReport, Event, Summary, Verdict, is_cancelled, lock,
};
use crate::problem::Case;
use crate::text::shown;

/// Outputs can be large, so only those of the first few failures are kept, and of the smallest.
const KEPT_OUTPUTS: usize = 20;
const TRIES_IF_CACHE_VANISHES: usize = 4;

/// What to judge, and when to stop.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub context: Context<'a>,
    pub plan: &'a Plan,
    /// Stops a draft that is judged at the same time, if a case must be timed alone.
    pub draft: Option<&'a Cancel>,
    /// Whether to skip the cases that can no longer change the score.
    pub skips_decided: bool,
    /// Says whether a case is the last one to run.
    pub stops_at: &'a (dyn Fn(&CaseReport) -> bool + Sync),
}

/// What is known so far. It lasts from one try to the next, so that nothing is reported twice.
#[derive(Default)]
struct Progress {
    has_reported_build: bool,
    inputs: Fingerprint,
    cases: Vec<CaseReport>,
}

impl<'a> Judging<'a> {
    /// Every case of `plan`.
    pub fn new(context: Context<'a>, plan: &'a Plan) -> Self {
        Self {
            context,
            plan,
            draft: None,
            skips_decided: false,
            stops_at: &|_| false,
        }
    }

    /// The same, up to the first case for which `stops_at` is true.
    pub fn until(self, stops_at: &'a (dyn Fn(&CaseReport) -> bool + Sync)) -> Self {
        Self { stops_at, ..self }
    }

    /// Emits the build, the cases and the groups. The caller emits the result.
    pub fn run(&self) -> Result<Outcome> {
        let mut progress = Progress::default();
        let mut outcome = self.try_once(&mut progress);
        for _ in 1..TRIES_IF_CACHE_VANISHES {
            if outcome.as_ref().is_err_and(Cache::may_have_vanished) {
                outcome = self.try_once(&mut progress);
            }
        }
        Ok(Outcome {
            inputs: progress.inputs,
            ..outcome?
        })
    }

    fn try_once(&self, progress: &mut Progress) -> Result<Outcome> {
        let path = shown(&self.plan.source.path);
        self.context.announce(format!("building {path}"));
        let preparation = Solution::prepare(self.context, self.plan);
        progress.inputs = preparation.inputs;
        if let Some(build) = preparation.build
            && !progress.has_reported_build
        {
            progress.has_reported_build = true;
            self.report_build(build);
        }
        match preparation.outcome? {
            Prepared::Ready(solution) => {
                let outcome = self.judge(&solution, &mut progress.cases);
                progress.inputs.absorb(&solution.loaded_files());
                (self.context.on_build)(&progress.inputs);
                outcome
            }
            Prepared::CompileError(errors) => Ok(Outcome::of_compile_error(self.plan, errors)),
            Prepared::NoHelper(message) => {
                self.report_case_notes();
                Ok(Summary::new(Verdict::NotJudged, message).into())
            }
        }
    }

    /// Runs the cases that come after those in `reports`.
    pub(super) fn judge(
        &self,
        solution: &Solution,
        reports: &mut Vec<CaseReport>,
    ) -> Result<Outcome> {
        let context = self.context;
        let grader = Grader::new(*self, solution);
        let indexes = reports.len()..self.plan.cases.len();
        let work = |index, cancel: &Cancel| grader.grade(index, cancel);
        let take = |report, workers: &Workers| {
            let report = grader.confirm(report, reports, workers)?;
            let is_last = (self.stops_at)(&report);
            reports.push(without_unused_stderr(&report));
            context.emit(Event::Case {
                subject: self.plan.subject(),
                report: Box::new(report),
            });
            stop_if(is_last)
        };
        in_order(indexes, context.jobs, context.cancel, work, take)?;
        if reports.iter().any(|report| report.used_named_files) {
            self.report_named_files();
        }
        self.report_case_notes();
        let cases = std::mem::take(reports);
        Ok(Outcome {
            program: solution.program.clone(),
            ..Outcome::of_cases(context, self.plan, cases)
        })
    }

    fn report_build(&self, build: BuildReport) {
        let standard = build.fallback_standard.clone();
        self.context.emit(Event::Build(build));
        if let Some(standard) = standard
            && let Some(language) = &self.plan.language
        {
            self.note_unless_draft(format!(
                "built as {standard}, since it does not compile in the default standard; \
                 `standard = \"{standard}\"` under [languages.{}] always uses it",
                language.name
            ));
        }
    }

    fn report_named_files(&self) {
        let Some(named) = &self.plan.named_files else {
            return;
        };
        let files = match &named.output {
            Some(output) => format!("{} and {output}", named.input),
            None => named.input.clone(),
        };
        self.note_unless_draft(format!(
            "it seems to use {files}, which is allowed here; if the site uses stdin and \
             stdout, check that it works with those too"
        ));
    }

    /// The judge build that runs beside a draft gives the same note, and one is enough.
    fn note_unless_draft(&self, message: String) {
        if self.context.build_kind != BuildKind::Draft {
            self.context.note(message);
        }
    }

    fn report_case_notes(&self) {
        for note in &self.plan.problem.case_notes {
            self.note_unless_draft(note.clone());
        }
    }
}

/// The stderr of thousands of cases would fill the memory.
fn without_unused_stderr(report: &CaseReport) -> CaseReport {
    let mut report = report.clone();
    if report.evidence.is_none() {
        report.stderr = Capture::default();
    }
    report
}

/// What the threads that grade the cases share.
struct Grader<'a> {
    judging: Judging<'a>,
    solution: &'a Solution,
    slots: Slots,
    /// The cases' files before any program ran, if a program could change them.
    exposed: Fingerprint,
    started_beside_draft: bool,
    failed: Mutex<HashSet<String>>,
    kept_failures: Mutex<KeptOutputs>,
    /// The cases with no answer have a share of their own, so that they leave that of failures.
    kept_unjudged: Mutex<KeptOutputs>,
}

impl<'a> Grader<'a> {
    fn new(judging: Judging<'a>, solution: &'a Solution) -> Self {
        Self {
            judging,
            solution,
            slots: Slots::new(judging.context.cache()),
            exposed: Fingerprint::skim(exposed_files(&judging.plan.problem)),
            started_beside_draft: judging.draft.is_some_and(|draft| !draft.is_cancelled()),
            failed: Mutex::default(),
            kept_failures: Mutex::default(),
            kept_unjudged: Mutex::default(),
        }
    }

    /// An error in one case, such as an unreadable file, gives that case alone a `JE`.
    fn grade(&self, index: usize, cancel: &Cancel) -> Result<CaseReport> {
        let plan = self.judging.plan;
        let case = &plan.cases[index];
        let ungraded = |verdict, message| {
            CaseReport::new(case.name.clone(), verdict, plan.limits(case), Some(message))
        };
        if self.is_decided(case) {
            let message = "not run, since its groups have failed".to_owned();
            return Ok(ungraded(Verdict::NotJudged, message));
        }
        let is_wanted = |report: &CaseReport, input_size| {
            let kept = match report.verdict {
                Verdict::Accepted => return false,
                Verdict::NotJudged => &self.kept_unjudged,
                _ => &self.kept_failures,
            };
            !report.is_inconclusive
                // A deleted file cannot be kept, and that error would hide the real one.
                && check_unchanged(case, &self.exposed).is_ok()
                && (report.is_focus || lock(kept).admit(index, input_size))
        };
        let graded = self.slots.with(|slot| {
            let report = self
                .solution
                .grade_with_evidence(case, slot, cancel, is_wanted)?;
            check_unchanged(case, &self.exposed)?;
            Ok(report)
        });
        match graded {
            Err(error) if !is_cancelled(&error) && !Cache::may_have_vanished(&error) => {
                Ok(ungraded(Verdict::JudgeError, format!("{error:#}")))
            }
            graded => graded,
        }
    }

    fn is_decided(&self, case: &Case) -> bool {
        if self.judging.skips_decided
            && let Some(scoring) = self.judging.plan.scoring()
        {
            return scoring.is_decided(&case.name, |other| lock(&self.failed).contains(other));
        }
        false
    }

    /// The final report on the case that comes after `earlier`. A doubtful `TLE` is run again alone.
    fn confirm(
        &self,
        mut report: CaseReport,
        earlier: &[CaseReport],
        workers: &Workers,
    ) -> Result<CaseReport> {
        let Judging { context, draft, .. } = self.judging;
        let ran_with_others = workers.are_several() || self.started_beside_draft;
        if ran_with_others && is_doubtful_tle(&report, earlier) {
            context.announce(format!("timing {} alone", report.name));
            if let Some(draft) = draft {
                draft.cancel();
            }
            report = workers.alone(|| self.grade(earlier.len(), context.cancel))?;
        }
        if report.verdict.is_failure() {
            lock(&self.failed).insert(report.name.clone());
        }
        Ok(report)
    }
}

/// Programs that run at the same time slow each other down. The first `TLE` decides a verdict, so
/// it is always in doubt; a later one only if it was close to the limit.
fn is_doubtful_tle(report: &CaseReport, earlier: &[CaseReport]) -> bool {
    let is_slow = |report: &CaseReport| report.verdict == Verdict::TimeLimit;
    let used = report.usage.cpu;
    let limit = report.limits.time;
    let is_close = limit / 10 < used && used < cpu_bound(limit);
    is_slow(report) && (is_close || !earlier.iter().any(is_slow))
}

/// Chooses the cases whose outputs are kept.
#[derive(Default)]
struct KeptOutputs {
    indexes: BTreeSet<usize>,
    smallest_input: Option<ByteSize>,
}

impl KeptOutputs {
    /// Whether the case is among the first, or has the smallest input so far.
    fn admit(&mut self, index: usize, input_size: ByteSize) -> bool {
        self.indexes.insert(index);
        if self
            .smallest_input
            .is_none_or(|smallest| input_size < smallest)
        {
            self.smallest_input = Some(input_size);
            return true;
        }
        self.indexes.range(..index).nth(KEPT_OUTPUTS - 1).is_none()
    }
}
