//! The programs of a stress test, built and ready to try one input at a time.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::inputs::{GeneratorArgs, Inputs, Setup};
use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::parallel::{Workers, both};
use crate::engine::plan::{Plan, Purpose};
use crate::engine::solution::{Brute, NoAnswer, Prepared, Solution, check_brute};
use crate::files::{Fingerprint, extension};
use crate::language::BuildKind;
use crate::model::{Cancel, CaseReport, Data, Event, Profile, Summary, Verdict};
use crate::problem::{Case, Role};
use crate::text::shown;

const NO_CHECKER: &str = "the problem has several right answers and no checker";

/// A problem's solution and helpers, built.
pub struct Programs {
    pub solution: Solution,
    /// The solution with checks, which finds faults that a right output can hide.
    pub checked: Option<Solution>,
    pub(super) brute: Option<Brute>,
    pub inputs: Inputs,
    /// The user's files that the solution was built from.
    pub sources: Fingerprint,
    pub slots: Slots,
}

/// An input that the solution fails.
#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub report: Box<CaseReport>,
    /// The generator's arguments for the input that this one came from.
    pub args: GeneratorArgs,
    /// Only the build with checks fails on it.
    pub needs_checks: bool,
}

impl Failure {
    /// The input and its answer, as a case.
    pub fn case(&self, name: String) -> Case {
        let answer = self.answer.clone().map(Data::Bytes);
        Case::new(name, Data::Bytes(self.input.clone()), answer)
    }
}

/// The result of trying one input.
pub enum Attempt {
    /// With the time that `brute` took.
    Passed(Duration),
    Failed(Failure),
    Unanswered(NoAnswer),
}

impl Programs {
    /// `None` if the solution does not compile, which has then been reported.
    pub fn build(mut context: Context, plan: &Plan, setup: Setup) -> Result<Option<Self>> {
        if let Some(message) = plan.no_helper() {
            bail!("{}: {message}", plan.problem.id);
        }
        context.announce(format!("building the programs of {}", plan.problem.id));
        // In a search, nearly all of a small input's time is the start of its programs.
        if plan.purpose == Purpose::Verdict && setup.case.is_none() {
            context = context.with_build_kind(BuildKind::QuickStart);
        }
        let build_solutions = || {
            let preparation = Solution::prepare(context, plan);
            (preparation, build_brute(context, plan, setup))
        };
        let build_others = || {
            let inputs = Inputs::find(context, &plan.problem, setup, Some(&plan.solution_folder))?;
            anyhow::Ok((inputs, build_checked(context, plan, setup)?))
        };
        let ((preparation, brute), others) = both(build_solutions, build_others);
        let brute = brute?;
        let (inputs, checked) = others?;
        let solution = match preparation.outcome? {
            Prepared::Ready(solution) => *solution,
            Prepared::NoHelper(message) => bail!(message),
            Prepared::CompileError(errors) => {
                context.emit(Event::Result {
                    subject: plan.subject(),
                    summary: Summary::new(Verdict::CompileError, errors),
                });
                return Ok(None);
            }
        };
        if let Some(brute) = &brute {
            check_brute(context, plan, brute, solution.checker.as_ref())?;
        } else if plan.purpose == Purpose::Verdict && plan.problem.lacks_checker() {
            context.note(no_checker(plan));
        } else if needs_brute(plan) {
            context.note(no_brute(&solution));
        }
        Ok(Some(Self {
            solution,
            checked,
            brute,
            inputs,
            sources: preparation.inputs,
            slots: Slots::new(context.cache()),
        }))
    }

    /// Builds and checks the problem's `brute`, for a run that has not needed it so far.
    /// Returns whether there is one.
    pub fn add_brute(&mut self, context: Context) -> Result<bool> {
        let plan = &self.solution.plan;
        ensure!(!plan.problem.lacks_checker(), NO_CHECKER);
        let source = match plan.problem.helper(Role::Brute)? {
            Some(source) if !plan.problem.judges_itself() => source,
            _ => return Ok(false),
        };
        let brute = Brute::build(context.with_build_kind(BuildKind::QuickStart), plan, source)?;
        check_brute(context, plan, &brute, self.solution.checker.as_ref())?;
        self.brute = Some(brute);
        Ok(true)
    }

    /// Runs the build with checks on a large input, if there is such a build. It gets `RE` for a
    /// fault, and `NA` if it runs out of something, since it needs more than the optimised build.
    pub fn run_with_checks(
        &self,
        case: &Case,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<CaseReport>> {
        let Some(checked) = &self.checked else {
            return Ok(None);
        };
        let mut report = checked.run(case, slot, cancel)?;
        if report.verdict == Verdict::NotJudged && !report.is_inconclusive {
            report.verdict = Verdict::Accepted;
        } else if report.verdict != Verdict::RuntimeError {
            report.verdict = Verdict::NotJudged;
        }
        Ok(Some(report))
    }

    /// From now on, the solution is the exact build, and `brute` is started as usual.
    pub fn end_shortcuts(&mut self, context: Context) -> Result<()> {
        if let Some(brute) = &mut self.brute {
            brute.stop_forking();
        }
        if let Some(exact) = Solution::prepare(context, &self.solution.plan).ready()? {
            self.solution = exact;
        }
        Ok(())
    }

    /// Whether a new input's output is compared with an answer, or goes to an interactor.
    pub fn knows_answers(&self) -> bool {
        self.brute.is_some() || self.solution.plan.problem.interactive
    }

    /// Whether a wrong output can be noticed on a new input.
    pub fn judges_outputs(&self) -> bool {
        self.brute.is_some()
            || self.solution.plan.problem.judges_itself()
            || self.solution.has_checker()
    }

    /// How the solution fails a case that the user has. If that has no answer, `brute` is asked.
    pub fn failure_on(&self, case: &Case, cancel: &Cancel) -> Result<Option<Failure>> {
        let args = GeneratorArgs::default();
        self.slots.with(|slot| {
            let failure = self.find_failure(case, args, true, slot, cancel)?;
            let (None, None, Some(brute)) = (&failure, &case.answer, &self.brute) else {
                return Ok(failure);
            };
            let input = slot.clean(&case.input, "generated")?;
            let answer = brute.solve(&input, &format!("on case {}", case.name), slot, cancel)?;
            let answered = Case {
                answer: Some(Data::File(answer.map_err(|reason| reason.error)?.path)),
                ..case.clone()
            };
            self.find_failure(&answered, args, false, slot, cancel)
        })
    }

    /// Gets the answer for `input`, and then does as `find_failure`.
    pub fn attempt(
        &self,
        input: &Path,
        args: GeneratorArgs,
        with_checks: bool,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        let name = format!("size-{}", args.size);
        let mut case = Case::new(name, Data::File(input.to_owned()), None);
        let mut brute_time = Duration::ZERO;
        if let Some(brute) = &self.brute {
            let answer =
                match brute.solve(input, &format!("on the input for {args}"), slot, cancel)? {
                    Ok(answer) => answer,
                    Err(no_answer) => return Ok(Attempt::Unanswered(no_answer)),
                };
            case.answer = Some(Data::File(answer.path));
            brute_time = answer.cpu;
        }
        match self.find_failure(&case, args, with_checks, slot, cancel) {
            Ok(Some(failure)) => Ok(Attempt::Failed(failure)),
            Ok(None) => Ok(Attempt::Passed(brute_time)),
            // Like `brute`, a checker may fail because the input is invalid.
            Err(error) if error.is::<JudgeFault>() => Ok(Attempt::Unanswered(NoAnswer {
                was_too_large: false,
                error,
            })),
            Err(error) => Err(error),
        }
    }

    /// How the solution fails `case`, if it does. `with_checks` also tries the build with checks,
    /// for which only a crash counts.
    pub fn find_failure(
        &self,
        case: &Case,
        args: GeneratorArgs,
        with_checks: bool,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<Failure>> {
        let mut report = check_judge_error(self.solution.grade(case, slot, cancel)?, args)?;
        let needs_checks = !report.verdict.is_failure();
        if needs_checks {
            let checked = match &self.checked {
                Some(checked) if with_checks => checked,
                _ => return Ok(None),
            };
            report = check_judge_error(checked.grade(case, slot, cancel)?, args)?;
            if report.verdict != Verdict::RuntimeError {
                return Ok(None);
            }
        }
        let read = |data: &Data| slot.read(&slot.clean(data, "failed")?);
        Ok(Some(Failure {
            input: read(&case.input)?,
            answer: case.answer.as_ref().map(read).transpose()?,
            report: report.into(),
            args,
            needs_checks,
        }))
    }

    /// The build that `failure` comes from.
    pub fn solution_that_failed(&self, failure: &Failure) -> &Solution {
        match &self.checked {
            Some(checked) if failure.needs_checks => checked,
            _ => &self.solution,
        }
    }

    /// A `TLE` among other runs counts only if the solution fails alone too.
    pub fn confirm(
        &self,
        context: Context,
        mut failure: Failure,
        workers: &Workers,
    ) -> Result<Option<Failure>> {
        if failure.report.verdict != Verdict::TimeLimit || !workers.are_several() {
            return Ok(Some(failure));
        }
        context.announce(format!("timing {} alone", failure.report.name));
        let solution = self.solution_that_failed(&failure);
        let case = failure.case(String::new());
        let rerun = || {
            self.slots
                .with(|slot| solution.grade(&case, slot, context.cancel))
        };
        *failure.report = check_judge_error(workers.alone(rerun)?, failure.args)?;
        if failure.report.verdict.is_failure() {
            Ok(Some(failure))
        } else {
            Ok(None)
        }
    }
}

/// What went wrong with the checker or the interactor.
#[derive(Debug)]
struct JudgeFault(String);

impl fmt::Display for JudgeFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A fault of the checker or the interactor is an error, since it says nothing about the solution.
pub fn check_judge_error(report: CaseReport, args: GeneratorArgs) -> Result<CaseReport> {
    if report.verdict == Verdict::JudgeError || (report.is_undecided && !report.has_other_answer())
    {
        let message = report.message.unwrap_or_default();
        bail!(JudgeFault(format!("on the input for {args}, {message}")));
    }
    Ok(report)
}

fn build_checked(mut context: Context, plan: &Plan, setup: Setup) -> Result<Option<Solution>> {
    if !setup.with_checks || !plan.has_profile(Profile::Sanitize) {
        return Ok(None);
    }
    let checked = plan.with_profile(Profile::Sanitize);
    // A check is repeated after each edit, so its header is worth precompiling.
    if plan.purpose != Purpose::Extremes {
        context = context.for_one_build();
    }
    Solution::prepare(context, &checked).ready()
}

fn needs_brute(plan: &Plan) -> bool {
    plan.purpose == Purpose::Verdict
        && !plan.problem.judges_itself()
        && !plan.problem.lacks_checker()
}

fn build_brute(context: Context, plan: &Plan, setup: Setup) -> Result<Option<Brute>> {
    let named = setup
        .brute
        .map(|path| plan.problem.source_at(path))
        .transpose()?;
    if !needs_brute(plan) {
        return Ok(None);
    }
    let source = match &named {
        Some(named) => Some(named),
        None => plan.problem.helper(Role::Brute)?,
    };
    source
        .map(|source| Brute::build(context, plan, source))
        .transpose()
}

fn no_checker(plan: &Plan) -> String {
    let command = plan.problem.target.command("new").flag("--checker");
    format!(
        "{NO_CHECKER}, so only crashes and exceeded limits can be found; `{command}` adds one to \
         fill in"
    )
}

fn no_brute(solution: &Solution) -> String {
    let Plan {
        problem, source, ..
    } = &solution.plan;
    let consequence = if solution.has_checker() {
        "the checker is given the solution's own output as the answer, and an output that is \
         valid but not the best is not noticed"
    } else {
        "only crashes and exceeded limits can be found, and a wrong answer is not noticed"
    };
    format!(
        "{} has no brute, so {consequence}; write {}.{}, or use --brute FILE",
        problem.id,
        shown(&problem.folder.join(problem.helper_stem(Role::Brute))),
        extension(&source.path)
    )
}
