//! From the reports on the cases to a verdict and a score for the solution.

use std::path::Path;
use std::sync::Arc;

use crate::build::Program;
use crate::engine::context::Context;
use crate::engine::plan::Plan;
use crate::files::Fingerprint;
use crate::model::{CaseReport, Event, GroupReport, Score, Status, Summary, Verdict, rounded};

/// How the judging of one solution ended.
pub struct Outcome {
    pub summary: Summary,
    /// The cases that ran, in order. Only those with evidence keep their stderr.
    pub cases: Vec<CaseReport>,
    /// The whole problem is the last group. There is none unless a score was computed.
    pub groups: Vec<GroupReport>,
    /// The user's files that the builds read.
    pub inputs: Fingerprint,
    /// The solution, if it was built.
    pub program: Option<Arc<Program>>,
}

impl From<Summary> for Outcome {
    fn from(summary: Summary) -> Self {
        Self {
            summary,
            cases: Vec::new(),
            groups: Vec::new(),
            inputs: Fingerprint::default(),
            program: None,
        }
    }
}

impl Outcome {
    /// The outcome of `cases`, which are the first of the plan's. It emits the groups' scores.
    pub(super) fn of_cases(context: Context, plan: &Plan, cases: Vec<CaseReport>) -> Self {
        let groups = score(plan, &cases).unwrap_or_default();
        for group in &groups {
            report_group(context, plan, group);
        }
        let mut summary = summarize(plan, &cases);
        summary.score = groups.last().map(|whole| whole.score);
        Self {
            cases,
            groups,
            ..summary.into()
        }
    }

    /// It scores 0, unless a lower score is the better one.
    pub(super) fn of_compile_error(plan: &Plan, errors: String) -> Self {
        let mut summary = Summary::new(Verdict::CompileError, errors);
        if let Some(scoring) = plan.scoring()
            && scoring.least.is_none()
        {
            let max = scoring.root.max;
            summary.score = Some(Score { got: 0.0, max });
        }
        summary.into()
    }

    /// A `JE` in any case is an error, even after a failure of the solution.
    pub fn status(&self) -> Status {
        let mut verdicts = self.cases.iter().map(|case| case.verdict);
        if verdicts.any(|verdict| verdict == Verdict::JudgeError) {
            return Status::Error;
        }
        self.summary.verdict.into()
    }

    /// Whether the solution may have been built in another standard than the default one.
    pub(super) fn has_other_standard(&self) -> bool {
        let recipe = self.program.as_ref().map(|program| program.recipe());
        recipe.is_some_and(|recipe| recipe.is_fallback || recipe.is_strict)
    }

    /// The case that is shown in full, if that has evidence. It may be one that was not judged.
    pub fn shown(&self) -> Option<&CaseReport> {
        let cases = self.cases.iter().filter(|case| case.evidence.is_some());
        cases.min_by_key(|case| case.reading_order())
    }

    /// The failures that have evidence, the easiest to read first.
    pub fn failures(&self) -> Vec<&CaseReport> {
        let is_shown = |case: &&CaseReport| case.verdict.is_failure() && case.evidence.is_some();
        let mut failures: Vec<&CaseReport> = self.cases.iter().filter(is_shown).collect();
        failures.sort_by_key(|case| case.reading_order());
        failures
    }
}

/// The first failure gives the verdict.
fn summarize(plan: &Plan, cases: &[CaseReport]) -> Summary {
    if let Some(failure) = cases.iter().find(|case| case.verdict.is_failure()) {
        return Summary::new(failure.verdict, failure.named_message());
    }
    let message = if cases.iter().any(|case| case.is_inconclusive) {
        "some cases are too heavy for the draft build".to_owned()
    } else if let Some(other) = cases.iter().find(|case| case.has_other_answer()) {
        let command = plan.problem.target.problem_command("new").flag("--checker");
        format!("only a checker can judge {}: `{command}`", other.name)
    } else if let Some(undecided) = cases.iter().find(|case| case.is_undecided) {
        undecided.named_message()
    } else if cases.iter().any(|case| case.verdict == Verdict::Accepted) {
        return Summary::new(Verdict::Accepted, None);
    } else if cases.is_empty() {
        plan.problem.no_cases()
    } else {
        "no case has an answer; put NAME.out beside NAME.in".to_owned()
    };
    Summary::new(Verdict::NotJudged, message)
}

fn score(plan: &Plan, cases: &[CaseReport]) -> Option<Vec<GroupReport>> {
    let scoring = plan.scoring()?;
    let by_name = cases.iter().map(|case| (case.name.as_str(), case));
    scoring.evaluate(&by_name.collect())
}

fn report_group(context: Context, plan: &Plan, group: &GroupReport) {
    if let Some(max) = group.score.max
        && rounded(group.score.got) > rounded(max)
    {
        context.warn(format!(
            "{}: the package lets `{}` score {}; correct its groups",
            plan.problem.id,
            Path::new("data").join(&group.name).display(),
            group.score
        ));
    }
    if let Some(scoring) = plan.scoring()
        && scoring.is_shown(&group.name)
    {
        context.emit(Event::Group {
            subject: plan.subject(),
            group: group.clone(),
        });
    }
}
