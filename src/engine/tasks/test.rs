//! `test`: one result for a solution, and then what can be found out about its failure.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::load::{choose_solution, load, verdict_basis};
use super::site::warn_of_refusals;
use crate::engine::context::{Context, NothingToJudge};
use crate::engine::explain::{Explaining, explain};
use crate::engine::judging::{Judging, Outcome, judge_with_draft, time_limit};
use crate::engine::plan::Plan;
use crate::language::read_source;
use crate::model::{
    Cancelled, CaseReport, Event, Profile, Status, Subject, Summary, Tested, Verdict, is_cancelled,
};
use crate::problem::{Found, is_untouched};
use crate::text::shown;

/// What the user asked of a test.
#[derive(Clone, Copy)]
pub struct TestOptions<'a> {
    pub profile: Profile,
    pub case: Option<&'a str>,
    /// The input of the case to show first, unless it passes.
    pub focus: Option<&'a Path>,
    pub fail_fast: bool,
    /// Whether a draft build gives a provisional result first.
    pub with_draft: bool,
    pub explaining: Explaining,
    /// Whether a solution is built even if there is no case to run it on.
    pub always_builds: bool,
}

impl Default for TestOptions<'_> {
    /// The judge build, on all the cases.
    fn default() -> Self {
        Self {
            profile: Profile::Judge,
            case: None,
            focus: None,
            fail_fast: false,
            with_draft: false,
            explaining: Explaining::default(),
            always_builds: true,
        }
    }
}

/// Emits exactly one result for the profile, whatever is wrong with the problem.
pub fn test(context: Context, found: &Found, options: TestOptions) -> Result<Status, Cancelled> {
    let (_, outcome) = test_solution(context, found, options)?;
    Ok(outcome.status())
}

/// Tests each of `solutions`, and then emits a table that compares them.
pub fn test_each(
    context: Context,
    found: &Found,
    solutions: &[PathBuf],
    mut options: TestOptions,
) -> Result<Status, Cancelled> {
    options.explaining.finds_cause = false;
    let mut worst = Status::Success;
    let mut columns = Vec::new();
    for solution in solutions {
        let found = found.with_solution(Some(solution));
        let (subject, outcome) = test_solution(context, &found, options)?;
        worst = worst.max(outcome.status());
        columns.push(Tested {
            subject,
            verdict: outcome.summary.verdict,
            cases: outcome.cases,
        });
    }
    context.emit(Event::Compared(columns));
    Ok(worst)
}

/// Turns an error into the result.
fn test_solution(
    context: Context,
    found: &Found,
    options: TestOptions,
) -> Result<(Subject, Outcome), Cancelled> {
    let mut subject = Subject {
        problem: found.id.clone(),
        profile: options.profile,
        ..Subject::default()
    };
    let outcome = plan_test(context, found, options).and_then(|plan| {
        subject = plan.problem.subject(&plan.source, options.profile);
        check_worth_running(context, found, &plan, options)?;
        judge(context, found, plan, options)
    });
    let summary = match outcome {
        Ok(outcome) => return Ok((subject, outcome)),
        Err(error) if is_cancelled(&error) || context.cancel.is_cancelled() => {
            return Err(Cancelled);
        }
        Err(error) if error.is::<NothingToJudge>() => {
            Summary::new(Verdict::NotJudged, error.to_string())
        }
        Err(error) => {
            context.emit(Event::error(&error));
            Summary::new(Verdict::JudgeError, format!("{error:#}"))
        }
    };
    context.emit(Event::Result {
        subject: subject.clone(),
        summary: summary.clone(),
    });
    Ok((subject, summary.into()))
}

/// The judge build, on all the cases.
fn plan_test(context: Context, found: &Found, options: TestOptions) -> Result<Plan> {
    let problem = load(context, found)?;
    let plan = choose_solution(&problem, found)?;
    // A wrong name is an error, even where there is nothing to judge.
    if let Some(name) = options.case {
        context.case(&problem, name)?;
    }
    let Some(mut plan) = plan else {
        bail!(NothingToJudge(problem.no_solution()));
    };
    plan.time_limit = time_limit(context, &problem)?.time;
    Ok(plan)
}

fn check_worth_running(
    context: Context,
    found: &Found,
    plan: &Plan,
    options: TestOptions,
) -> Result<()> {
    if plan.cases.is_empty() && options.case.is_none() && !options.always_builds {
        bail!(NothingToJudge(plan.problem.no_cases()));
    }
    let Some(reason) = why_unstarted(context, found, plan)? else {
        return Ok(());
    };
    if let Some(files) = verdict_basis(context, found, plan) {
        context
            .cache()
            .record_verdict(&found.key(), Verdict::NotJudged, &files);
    }
    bail!(NothingToJudge(format!(
        "{} {reason}",
        shown(&plan.source.path)
    )))
}

/// What shows that nobody has written the solution yet, if anything does.
fn why_unstarted(context: Context, found: &Found, plan: &Plan) -> Result<Option<&'static str>> {
    let path = &plan.source.path;
    if is_untouched(context.workspace, &plan.problem, &plan.source) {
        if read_source(path).trim().is_empty() {
            return Ok(Some("is empty; write your solution there"));
        }
        // A template of the user's own may be a whole solution.
        if !context.workspace.templates().is_dir()
            || try_silently(context, plan)? != Verdict::Accepted
        {
            return Ok(Some("is still the template; write your solution there"));
        }
    } else if found.pairing.copies.contains(path) && is_own_failure(try_silently(context, plan)?) {
        return Ok(Some(
            "fails, and has the same text as the sources of other problems, so it is taken for a \
             template; change it to have it judged",
        ));
    }
    Ok(None)
}

fn is_own_failure(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::JudgeError
}

fn try_silently(context: Context, plan: &Plan) -> Result<Verdict> {
    let is_failure = |report: &CaseReport| report.verdict.is_failure();
    let judging = Judging::new(context.without_events(), plan);
    Ok(judging.until(&is_failure).run()?.summary.verdict)
}

/// Emits the result as soon as it is known, and then the findings.
fn judge(context: Context, found: &Found, plan: Plan, options: TestOptions) -> Result<Outcome> {
    let mut plan = plan.with_profile(options.profile);
    plan.focus = options.focus.map(Path::to_owned);
    let mut basis = None;
    if let Some(name) = options.case {
        plan = plan.with_cases([&context.case(&plan.problem, name)?]);
    } else if options.profile == Profile::Judge {
        basis = verdict_basis(context, found, &plan);
    }
    warn_of_missing_profile(context, &plan);

    let deliver = |outcome: &Outcome| {
        let mut summary = outcome.summary.clone();
        summary.awaits_test = options.explaining.names_test_soon(outcome);
        if let Some(mut files) = basis {
            files.absorb(&outcome.inputs);
            context
                .cache()
                .record_verdict(&found.key(), summary.verdict, &files);
        }
        let subject = plan.subject();
        context.emit(Event::Result { subject, summary });
    };
    let is_last = |report: &CaseReport| options.fail_fast && report.verdict.is_failure();
    let judging = Judging::new(context, &plan).until(&is_last);
    let outcome = if options.with_draft && plan.has_profile(Profile::Draft) {
        judge_with_draft(judging, deliver)?
    } else {
        judging.run().inspect(deliver)?
    };
    // The result is out, so an error here must not become a second one.
    if let Err(error) = warn_of_refusals(context, &plan, &outcome) {
        context.cancel.check()?;
        log::info!("the solution was not tried as on its site: {error:#}");
    }
    explain(context, &plan, &outcome, options.explaining)?;
    Ok(outcome)
}

fn warn_of_missing_profile(context: Context, plan: &Plan) {
    if let Some(language) = &plan.language
        && !language.has_profile(plan.profile)
    {
        context.warn(format!(
            "{} has no {} build, so it runs as usual",
            language.name,
            plan.profile.name()
        ));
    }
}
