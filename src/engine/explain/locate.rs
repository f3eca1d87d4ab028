//! Looks for the wrong test in a case that holds many, and keeps it as an input of its own.

use anyhow::Result;

use super::parts::Parts;
use super::search::{Answers, Conclusion, WrongTest, search};
use super::trials::Trials;
use super::visualizer::DrawnFiles;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::formats::{InputFormat, Origin, text_of};
use crate::engine::plan::Plan;
use crate::engine::solution::{Brute, Solution};
use crate::format::{Split, Strictness};
use crate::model::{Alone, CaseReport, Data, Finding, Located, Narrowed, TestLines, Verdict};
use crate::problem::{Case, Role};

/// What is known of the place of a failure in its case.
pub struct Place {
    pub finding: Finding,
    /// Set if the wrong test is known.
    pub focus: Option<Focus>,
}

/// The wrong test, for the steps that follow.
pub struct Focus {
    /// From 1.
    pub number: usize,
    /// The smallest input that is known to fail: the test alone, or else the tests up to it.
    /// `--case` finds it by its name.
    pub failing: Case,
    pub fails_alone: bool,
    /// The tests before it, if there are any.
    pub before: Option<Case>,
    /// Those tests and this one.
    pub with: Case,
    pub drawn: DrawnFiles,
}

impl Focus {
    /// What `failing` holds.
    pub fn title(&self) -> String {
        if self.fails_alone {
            return format!("test {}", self.number);
        }
        format!("tests 1–{}", self.number)
    }
}

/// Whether one test can cause such a failure.
pub fn is_locatable(failure: &CaseReport) -> bool {
    failure.verdict.is_wrong_output() || failure.verdict == Verdict::RuntimeError
}

/// `None` if the case has only one test, or if nothing is certain.
pub fn locate(context: Context, plan: &Plan, failure: &CaseReport) -> Result<Option<Place>> {
    let evidence = match &failure.evidence {
        Some(evidence) if is_locatable(failure) && plan.problem.is_batch() => evidence,
        _ => return Ok(None),
    };
    let case = plan.case_of(failure)?;
    let format = InputFormat::of(&plan.problem, Some(&case.name), context.cancel)?;
    if !format.format.has_tests() {
        return Ok(None);
    }
    let input = text_of(&case.input)?;
    let split = match format.format.read(&input, Strictness::Layout) {
        Ok(split) if split.tests.len() > 1 => split,
        _ => return Ok(None),
    };
    let Some(solution) = Solution::prepare(context, plan).ready()? else {
        return Ok(None);
    };
    context.announce(format!(
        "looking for the wrong test among {}",
        split.tests.len()
    ));
    let output = text_of(&Data::File(evidence.output_path.clone()))?;
    let mut answer = None;
    // One of several right answers cannot show that a test passes.
    if !plan.problem.lacks_checker() {
        answer = case.answer.as_ref().map(text_of).transpose()?;
    }
    Slots::new(context.cache()).with(|slot| {
        let trials = Trials {
            solution: &solution,
            case,
            failure,
            split: &split,
            output: &output,
            answer: answer.as_deref().unwrap_or_default(),
            slot,
            cancel: context.cancel,
        };
        search_case(context, &trials, format.origin == Origin::Guessed)
    })
}

/// Headings are the surest source of the tests' answers, then a `brute`, and then counting.
fn search_case(context: Context, trials: &Trials, is_guess: bool) -> Result<Option<Place>> {
    let parts = Parts::find(trials.answer, trials.count(), !trials.is_in_space());
    let mut brute = None;
    if !parts.as_ref().is_some_and(Parts::are_labelled) {
        brute = trusted_brute(context, trials).unwrap_or_default();
    }
    let solve = brute.map(|brute| move |input: &str| ask(&brute, input, trials));
    let answers = match &solve {
        Some(solve) => Some(Answers::Brute(solve)),
        None => parts.map(Answers::Parts),
    };
    match search(trials, answers.as_ref())? {
        None => Ok(None),
        Some(Conclusion::ByTest(index)) => Ok(Some(narrowed(trials, index))),
        Some(Conclusion::Test(test)) => {
            let rests_on_guess = is_guess && answers.as_ref().is_none_or(Answers::are_counted);
            keep(context, trials, test, rests_on_guess).map(Some)
        }
    }
}

/// The problem's `brute`, if it soon gives a right answer for the whole case.
fn trusted_brute(context: Context, trials: &Trials) -> Result<Option<Brute>> {
    let plan = &trials.solution.plan;
    let source = match plan.problem.helper(Role::Brute)? {
        Some(source) if !trials.answer.is_empty() => source,
        _ => return Ok(None),
    };
    let brute = Brute::build(context, plan, source)?;
    let all = 0..trials.count();
    let answer = ask(&brute, &trials.split.with_only(all.clone()), trials)?;
    if trials.is_wrong(all, &answer, trials.answer)? {
        return Ok(None);
    }
    Ok(Some(brute))
}

fn ask(brute: &Brute, input: &str, trials: &Trials) -> Result<String> {
    let input = trials.slot.write("part", input.as_bytes())?;
    match brute.try_briefly(&input, "on a part of the case", trials.slot, trials.cancel)? {
        Ok(answer) => text_of(&Data::File(answer.path)),
        Err(no_answer) => Err(no_answer.error),
    }
}

/// Where the test at `index` is, and how it starts.
pub fn test_lines(split: &Split, index: usize) -> TestLines {
    const SHOWN_LINES: usize = 200;
    let span = &split.tests[index];
    let lines = split.text_of(index).trim_matches('\n').lines();
    let shown = lines.take(SHOWN_LINES).map(|line| format!("{line:.500}\n"));
    TestLines {
        test: index + 1,
        tests: split.tests.len(),
        first_line: span.first_line,
        last_line: span.last_line,
        text: shown.collect(),
    }
}

fn narrowed(trials: &Trials, index: usize) -> Place {
    let lines = test_lines(trials.split, index);
    let message = format!(
        "the first difference appears by test {} ({}); the cause may be earlier",
        lines.test,
        lines.place()
    );
    Place {
        finding: Finding::Narrowed(Narrowed {
            message,
            case: trials.case.name.clone(),
            lines,
        }),
        focus: None,
    }
}

/// Keeps the inputs that show the failure under `.judge`.
fn keep(context: Context, trials: &Trials, test: WrongTest, rests_on_guess: bool) -> Result<Place> {
    let index = test.index;
    let number = index + 1;
    let problem = &trials.solution.plan.problem.id;
    let keep = |suffix: String, first: usize, answer: Option<&str>| {
        let name = format!("{}.{suffix}", trials.case.name);
        let input = trials.split.with_only(first..number);
        let cache = context.cache();
        let path = cache.keep_input(problem, &name, input.as_bytes(), answer.map(str::as_bytes))?;
        let case = Case {
            name,
            ..trials.case_with(input, answer)
        };
        anyhow::Ok((case, path))
    };
    let (mut failing, path) = keep(format!("test-{number}"), index, test.answer.as_deref())?;
    if test.alone != Alone::Fails {
        (failing, _) = keep(format!("tests-1-{number}"), 0, None)?;
    }
    let mut focus = Focus {
        number,
        failing,
        fails_alone: test.alone == Alone::Fails,
        before: None,
        with: trials.case_of(0..number),
        drawn: DrawnFiles {
            input: Data::File(path.clone()),
            output: Data::Bytes(test.output.into()),
            answer: Data::Bytes(test.answer.unwrap_or_default().into()),
        },
    };
    if index > 0 {
        focus.before = Some(trials.case_of(0..index));
    }
    let finding = Finding::Located(Box::new(Located {
        case: trials.case.name.clone(),
        lines: test_lines(trials.split, index),
        alone: test.alone,
        path,
        rests_on_guess,
    }));
    let focus = Some(focus);
    Ok(Place { finding, focus })
}
