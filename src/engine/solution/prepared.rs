//! A solution that is built and ready to run. Every command grades its cases with this.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::batch::Batch;
use super::checker::decide_on_output;
use super::checkers::Checkers;
use super::confinement::refusal_hint;
use super::executor::{Decision, Executed, Executor, Job, Pass};
use super::helper::Helper;
use super::many_answers::suspect_many_answers;
use super::runner::Runner;
use crate::build::{Built, Program};
use crate::cache::{Cache, Slot};
use crate::check;
use crate::engine::context::Context;
use crate::engine::parallel::both;
use crate::engine::plan::{Plan, Purpose};
use crate::files::{Fingerprint, hash_file};
use crate::language::{cause, tells_of_dead_thread, tells_of_exception};
use crate::model::{BuildReport, ByteSize, Cancel, CaseReport, Data, Evidence, Verdict};
use crate::problem::{Case, PassRule};
use crate::process;

/// A built solution, with the programs that judge it.
pub struct Solution {
    pub plan: Plan,
    pub(super) executor: Box<dyn Executor>,
    /// What the executor starts, if it starts a process.
    pub program: Option<Arc<Program>>,
    pub checker: Option<Helper>,
    /// The programs of its checker, interactor and `nextpass`.
    pub(super) helpers: Vec<Arc<Program>>,
    pub(super) cache: Cache,
}

/// The result of preparing a solution.
pub struct Preparation {
    /// An error is a fault on the judge's side.
    pub outcome: Result<Prepared>,
    /// `None` if the solution's compiler could not be run.
    pub build: Option<BuildReport>,
    /// The user's files that the builds read, even if one failed.
    pub inputs: Fingerprint,
}

/// A solution, or why it cannot be run.
pub enum Prepared {
    Ready(Box<Solution>),
    /// Holds the compiler's messages.
    CompileError(String),
    /// It lacks an interactor or a `nextpass`. Holds the message.
    NoHelper(String),
}

impl Preparation {
    /// The solution, if it can be run.
    pub fn ready(self) -> Result<Option<Solution>> {
        match self.outcome? {
            Prepared::Ready(solution) => Ok(Some(*solution)),
            Prepared::CompileError(_) | Prepared::NoHelper(_) => Ok(None),
        }
    }
}

impl Solution {
    /// Builds the plan's solution and the problem's checkers, at the same time.
    pub fn prepare(context: Context, plan: &Plan) -> Preparation {
        let started = Instant::now();
        let ((build, wall), checkers) = both(
            || (plan.build(context), started.elapsed()),
            || Checkers::for_plan(context, plan),
        );
        let mut inputs = build.inputs;
        let cases = plan.cases.iter().map(|case| case.name.clone()).collect();
        let mut report = BuildReport::new(plan.subject(), wall, cases);
        let (outcome, build) = match build.outcome {
            Err(error) => (Err(error), None),
            Ok(Built::CompileError(errors)) => (Ok(Prepared::CompileError(errors)), Some(report)),
            Ok(Built::Ready(program)) => {
                report.cached = program.was_cached;
                report.warnings = program.warnings();
                report.fallback_standard = program.fallback_standard().map(str::to_owned);
                report.draft_compiler = program.language().draft_compiler_in_use().cloned();
                let prepared = checkers.map(|checkers| {
                    for helper in checkers.all() {
                        inputs.absorb(&helper.inputs);
                    }
                    Self::assemble(plan, *program, checkers, context.cache())
                });
                (prepared, Some(report))
            }
        };
        Preparation {
            outcome,
            build,
            inputs,
        }
    }

    fn assemble(plan: &Plan, mut program: Program, checkers: Checkers, cache: &Cache) -> Prepared {
        if let Some(message) = plan.no_helper() {
            return Prepared::NoHelper(message);
        }
        program.prints_stack = matches!(plan.purpose, Purpose::Diagnosis | Purpose::Extremes);
        let program = Arc::new(program);
        let helpers = checkers.all().map(|it| it.program.clone()).collect();
        let (executor, checker) = checkers.assemble(Runner::new(plan, program.clone(), cache));
        Prepared::Ready(Box::new(Self {
            plan: plan.clone(),
            executor,
            program: Some(program),
            checker,
            helpers,
            cache: cache.clone(),
        }))
    }

    /// A `program` that is built already, to `run` on inputs that need no interactor.
    pub fn unchecked(plan: &Plan, program: Arc<Program>, cache: &Cache) -> Self {
        Self {
            plan: plan.clone(),
            executor: Box::new(Batch(Runner::new(plan, program.clone(), cache))),
            program: Some(program),
            checker: None,
            helpers: Vec::new(),
            cache: cache.clone(),
        }
    }

    /// The user's files that it and its helpers have loaded while they ran.
    pub fn loaded_files(&self) -> Fingerprint {
        let mut files = Fingerprint::default();
        for program in self.program.iter().chain(&self.helpers) {
            files.absorb(&program.loaded_files());
        }
        files
    }

    /// Whether a checker decides on its outputs.
    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    /// Runs the solution on `case`, and decides. Its output stays in the slot, as `Slot::OUTPUT`.
    pub fn grade(&self, case: &Case, slot: &Slot, cancel: &Cancel) -> Result<CaseReport> {
        self.grade_with_evidence(case, slot, cancel, |_, _| false)
    }

    /// As `grade`. If `is_wanted` says so for the report and the input's size, the report gets
    /// its evidence, and the case's files move from the slot to `.judge/outputs`.
    pub fn grade_with_evidence(
        &self,
        case: &Case,
        slot: &Slot,
        cancel: &Cancel,
        is_wanted: impl FnOnce(&CaseReport, ByteSize) -> bool,
    ) -> Result<CaseReport> {
        let job = Job::new(case, slot, cancel)?;
        let input_size = ByteSize(job.input.metadata()?.len());
        let mut executed = self.executor.execute(&job)?;
        let output_hash = self.output_hash(&job, &executed);
        let mut decision = self.decide(&job, &mut executed)?;
        let mut evidence = Evidence {
            mismatch: decision.mismatch.take(),
            transcript: executed.transcript.take(),
            input_size,
            ..Evidence::default()
        };
        let mut report = self.report(case, decision, &mut executed);
        report.output_hash = output_hash;
        report.difference = evidence.mismatch.as_ref().map(|mismatch| mismatch.position);
        if is_wanted(&report, input_size) {
            report.many_answers = suspect_many_answers(&self.plan.problem, &job, &report);
            if report.is_unanswered() {
                report.output_hash = report.output_hash.or_else(|| hash_file(&job.output));
            }
            self.keep_files(&job, executed.pass, &mut evidence)?;
            report.input_path = Some(evidence.input_path.clone());
            report.answer_path = report.answer_path.or(evidence.answer_path.clone());
            report.evidence = Some(evidence);
        }
        Ok(report)
    }

    /// As `grade`, but the output is not checked, so a run with no fault is `NA`.
    pub fn run(&self, case: &Case, slot: &Slot, cancel: &Cancel) -> Result<CaseReport> {
        let job = Job::new(case, slot, cancel)?;
        let mut executed = self.executor.execute(&job)?;
        let output_hash = self.output_hash(&job, &executed);
        let mut decision = Decision::new(Verdict::NotJudged, None);
        if executed.decision.is_some() {
            decision = self.decide(&job, &mut executed)?;
        }
        Ok(CaseReport {
            output_hash,
            ..self.report(case, decision, &mut executed)
        })
    }

    fn output_hash(&self, job: &Job, executed: &Executed) -> Option<[u8; 32]> {
        if self.plan.purpose != Purpose::Proof || executed.decision.is_some() {
            return None;
        }
        hash_file(&job.output)
    }

    /// Whether `output` would be right for `case`. The solution does not run.
    pub fn check_output(
        &self,
        case: &Case,
        output: &[u8],
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Decision> {
        slot.write(Slot::OUTPUT, output)?;
        self.check(&Job::new(case, slot, cancel)?)
    }

    fn decide(&self, job: &Job, executed: &mut Executed) -> Result<Decision> {
        let mut decision = match executed.decision.take() {
            // After an interactor has accepted, a checker may still refuse.
            Some(decision) if decision.verdict != Verdict::Accepted || !self.has_checker() => {
                decision
            }
            _ => self.check(&self.job_to_check(job, executed))?,
        };
        if decision.verdict != Verdict::Accepted {
            self.rule_out_our_faults(job)?;
            self.add_causes(&mut decision, &executed.stderr.text());
        }
        Ok(decision)
    }

    /// Polygon's checker reads the input of the last pass. Any other reads that of the case.
    fn job_to_check<'a>(&self, job: &Job<'a>, executed: &Executed) -> Job<'a> {
        let mut job = job.clone();
        if let Some(PassRule::Polygon { .. }) = self.plan.problem.pass_rule()
            && let Some(pass) = &executed.pass
        {
            job.input.clone_from(&pass.input);
        }
        job
    }

    fn check(&self, job: &Job) -> Result<Decision> {
        decide_on_output(self.checker.as_ref(), &self.plan, job)
    }

    /// A program is never blamed for a deleted cache or a full disk.
    fn rule_out_our_faults(&self, job: &Job) -> Result<()> {
        if !self.executor.is_present() || !job.output.exists() {
            return Err(self.cache.vanished());
        }
        ensure!(
            !process::is_full(&job.slot.path("")),
            self.cache.disk_full()
        );
        Ok(())
    }

    /// Adds the likely causes that stderr shows to the message of a failure.
    fn add_causes(&self, decision: &mut Decision, stderr: &str) {
        // An exception that ends a thread leaves the exit code at 0. With no answer, nothing else
        // would show it.
        if decision.verdict == Verdict::NotJudged && tells_of_dead_thread(stderr) {
            let cause = cause(stderr).unwrap_or_default();
            let message = format!("an exception ended a thread: {cause:.300}");
            *decision = Decision::new(Verdict::RuntimeError, message);
        }
        if decision.verdict == Verdict::WrongAnswer
            && tells_of_exception(stderr)
            && let Some(cause) = cause(stderr)
        {
            let message = decision.message.take().unwrap_or_default();
            decision.message = Some(format!(
                "stderr reports an exception: {cause:.300}\n{message}"
            ));
        }
        if [Verdict::RuntimeError, Verdict::WrongAnswer].contains(&decision.verdict)
            && let Some(message) = &mut decision.message
        {
            *message += refusal_hint(&self.plan, stderr);
        }
    }

    fn report(&self, case: &Case, mut decision: Decision, executed: &mut Executed) -> CaseReport {
        let is_inconclusive = decision.is_exhaustion && self.plan.looks_only_for_faults();
        if is_inconclusive {
            let message = format!("too heavy for the {} build", self.plan.profile.name());
            decision = Decision::new(Verdict::NotJudged, message);
        }
        let pass = executed.pass.as_ref().map(|pass| pass.number);
        if let (Some(pass), Some(message)) = (pass, &mut decision.message)
            && decision.verdict.is_failure()
        {
            message.insert_str(0, &format!("pass {pass}: "));
        }
        let limits = self.plan.limits(case);
        let input_path = self.users_file(&case.input);
        CaseReport {
            is_focus: input_path.is_some() && input_path == self.plan.focus,
            usage: executed.usage,
            stderr: std::mem::take(&mut executed.stderr),
            pass,
            input_path,
            answer_path: case.answer.as_ref().and_then(|data| self.users_file(data)),
            hint: decision.hint,
            points: decision.points,
            is_inconclusive,
            is_undecided: decision.is_undecided,
            used_named_files: executed.used_named_files,
            ..CaseReport::new(
                case.name.clone(),
                decision.verdict,
                limits,
                decision.message,
            )
        }
    }

    fn users_file(&self, data: &Data) -> Option<PathBuf> {
        match data {
            Data::File(path) if !path.starts_with(self.cache.path()) => Some(path.clone()),
            _ => None,
        }
    }

    /// Moves the job's files out of their slot, and adds them to `evidence`.
    fn keep_files(&self, job: &Job, pass: Option<Pass>, evidence: &mut Evidence) -> Result<()> {
        let subject = self.plan.subject();
        let keep = |path: &Path, extension: &str| {
            let name = &job.case.name;
            self.cache.keep_output(&subject, name, extension, path)
        };
        evidence.input = check::first_lines(&job.input)?;
        evidence.output = check::first_lines(&job.output)?;
        evidence.input_path = match &job.case.input {
            Data::File(path) => keep(path, "in")?,
            Data::Bytes(_) => keep(&job.input, "in")?,
        };
        if let Some(Pass { number: 2.., input }) = pass {
            evidence.pass_input = check::first_lines(&input)?;
            evidence.pass_input_path = Some(keep(&input, "pass.in")?);
        }
        evidence.output_path = keep(&job.output, "out")?;
        if let Some(answer) = &job.answer {
            evidence.answer_path = Some(keep(answer, "ans")?);
        }
        Ok(())
    }
}
