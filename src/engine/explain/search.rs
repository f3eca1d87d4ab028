//! Decides which test of a failed case may be named. In doubt, it names none.

use std::ops::Range;

use anyhow::Result;

use super::parts::{Parts, first_tokens};
use super::trials::{Suspect, Trials, added};
use crate::model::Alone;

/// Where the answers of single tests come from.
pub enum Answers<'a> {
    Parts(Parts<'a>),
    /// Gives the answer for an input.
    Brute(&'a dyn Fn(&str) -> Result<String>),
}

/// What the search has found.
pub enum Conclusion {
    Test(WrongTest),
    /// The first difference appears by the test at this index.
    ByTest(usize),
}

/// A test that is known to fail after the earlier ones.
pub struct WrongTest {
    pub index: usize,
    pub alone: Alone,
    /// What it printed in the case.
    pub output: String,
    /// Its answer as the only test of an input, if that is known.
    pub answer: Option<String>,
}

impl Answers<'_> {
    /// The answer for so many tests from the start.
    fn for_first(&self, trials: &Trials, tests: usize) -> Result<String> {
        match self {
            Self::Parts(parts) => Ok(parts.of(0..tests).to_owned()),
            Self::Brute(_) if tests == 0 => Ok(String::new()),
            Self::Brute(solve) => solve(&trials.split.with_only(0..tests)),
        }
    }

    /// The answers that the test at `index` may have alone, the likeliest first.
    fn alone(&self, trials: &Trials, index: usize) -> Result<Vec<String>> {
        match self {
            Self::Parts(parts) => Ok(parts.alone(index)),
            Self::Brute(solve) => Ok(vec![solve(&trials.split.with_only(only(index)))?]),
        }
    }

    /// Whether they come only from counting lines or tokens.
    pub fn are_counted(&self) -> bool {
        matches!(self, Self::Parts(parts) if !parts.are_labelled())
    }
}

fn only(index: usize) -> Range<usize> {
    index..index + 1
}

/// Searches the case of `trials`.
pub fn search(trials: &Trials, answers: Option<&Answers>) -> Result<Option<Conclusion>> {
    if trials.is_crash() {
        return Ok(find_crash(trials, answers)?.map(Conclusion::Test));
    }
    if let Some(answers) = answers
        && let Some(test) = find_wrong_output(trials, answers)?
    {
        return Ok(Some(Conclusion::Test(test)));
    }
    // A checker may accept an output that is not a start of the answer.
    if trials.solution.has_checker() {
        return Ok(None);
    }
    find_first_difference(trials)
}

/// The test at whose end the run crashes just as the whole case does.
fn find_crash(trials: &Trials, answers: Option<&Answers>) -> Result<Option<WrongTest>> {
    let suspect = trials.bisect(|_, trial| Ok(trial.crash.is_some()))?;
    if suspect.with.crash != trials.failure.message || suspect.with.output != trials.output {
        return Ok(None);
    }
    let output = suspect.own_output().unwrap_or_default();
    try_alone(trials, answers, suspect.index, output).map(Some)
}

/// The test whose output is not its own part of the answer.
fn find_wrong_output(trials: &Trials, answers: &Answers) -> Result<Option<WrongTest>> {
    let Some(suspect) = trials.bisect_output(|tests, _| answers.for_first(trials, tests))? else {
        return Ok(None);
    };
    if !is_own_fault(trials, answers, &suspect)? {
        return Ok(None);
    }
    // If a right test needs the earlier ones, they are not separate tests at all.
    if suspect.index > 1 {
        let right = try_alone(trials, Some(answers), suspect.index - 1, String::new())?;
        if right.alone != Alone::Passes {
            return Ok(None);
        }
    }
    let output = suspect.own_output().unwrap_or_default();
    try_alone(trials, Some(answers), suspect.index, output).map(Some)
}

/// Whether the difference is in the suspect's own lines, and not in the space between two tests,
/// nor in the way that the answer was split.
fn is_own_fault(trials: &Trials, answers: &Answers, suspect: &Suspect) -> Result<bool> {
    // A checker cannot be asked about a part of an output.
    if trials.solution.has_checker() {
        return Ok(!suspect.continues_a_line());
    }
    let index = suspect.index;
    let with = answers.for_first(trials, index + 1)?;
    let Some(part) = added(&answers.for_first(trials, index)?, &with) else {
        return Ok(false);
    };
    let own = suspect.own_output().unwrap_or_default();
    if !trials.is_wrong(only(index), &own, &part)? {
        return Ok(false);
    }
    if !answers.are_counted() || differs(trials, index + 1, &suspect.with.output)? {
        return Ok(true);
    }
    // Only the length is wrong. That is no fault if one test's answer is empty, and another's is
    // longer. So it counts only if the later tests then get their own parts.
    let later_output = added(&suspect.with.output, trials.output).unwrap_or_default();
    let later_answer = added(&with, trials.answer).unwrap_or_default();
    Ok(!trials.is_wrong(0..trials.count(), &later_output, &later_answer)?)
}

/// Runs the test at `index` as an input of its own. `output` is what it printed in the case.
fn try_alone(
    trials: &Trials,
    answers: Option<&Answers>,
    index: usize,
    output: String,
) -> Result<WrongTest> {
    let trial = trials.run(only(index))?;
    let mut test = WrongTest {
        index,
        alone: Alone::Fails,
        output,
        answer: None,
    };
    let Some(answers) = answers else {
        if trial.crash.is_none() {
            test.alone = Alone::Survives;
        }
        return Ok(test);
    };
    let output = added("", &trial.output).unwrap_or_default();
    for answer in answers.alone(trials, index)? {
        let bare = added("", &answer).unwrap_or_default();
        if trial.crash.is_none() && !trials.is_wrong(only(index), &output, &bare)? {
            test.alone = Alone::Passes;
            test.answer = Some(answer);
            break;
        }
        test.answer.get_or_insert(answer);
    }
    Ok(test)
}

/// With no answers of single tests, it is only known where the output stops being a start of the
/// answer. An earlier test may have printed too much or too little.
fn find_first_difference(trials: &Trials) -> Result<Option<Conclusion>> {
    if !differs(trials, trials.count(), trials.output)? {
        return Ok(None);
    }
    let suspect = trials.bisect_output(|_, output| Ok(answer_like(trials, output).to_owned()))?;
    Ok(suspect.map(|suspect| match suspect.index {
        // No test is earlier, and the run on this prefix was a run on the test alone.
        0 => Conclusion::Test(WrongTest {
            index: 0,
            alone: Alone::Fails,
            output: suspect.with.output,
            answer: None,
        }),
        index => Conclusion::ByTest(index),
    }))
}

/// Whether `output`, for so many tests, is not a start of the answer.
fn differs(trials: &Trials, tests: usize, output: &str) -> Result<bool> {
    trials.is_wrong(0..tests, output, answer_like(trials, output))
}

/// The start of the answer with as many tokens as `output`, and the spaces at the end of its line.
fn answer_like<'a>(trials: &Trials<'a>, output: &str) -> &'a str {
    let answer = trials.answer;
    let start = first_tokens(answer, count_tokens(output));
    let rest = answer[start.len()..].trim_start_matches([' ', '\t']);
    if rest.starts_with('\n') {
        return &answer[..answer.len() - rest.len()];
    }
    start
}

fn count_tokens(text: &str) -> usize {
    text.split_whitespace().count()
}
