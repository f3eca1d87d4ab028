//! Finds the wrong test in a case that holds many.
//!
//! The output for the first tests is a prefix of the whole output, so a binary search finds the
//! shortest prefix of the input that fails. In doubt, it finds nothing.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::formats::{InputFormat, Origin, text_of};
use crate::engine::plan::Plan;
use crate::engine::solution::{Decision, Solution};
use crate::format::{Split, Strictness};
use crate::model::{Cancel, CaseReport, Data, Located, Verdict};
use crate::problem::Case;

/// `None` if the case has only one test, or if the result is in doubt.
pub fn locate(context: Context, plan: &Plan, failure: &CaseReport) -> Result<Option<Located>> {
    let is_locatable =
        failure.verdict.is_wrong_output() || failure.verdict == Verdict::RuntimeError;
    let evidence = match &failure.evidence {
        Some(evidence) if is_locatable && !plan.problem.interactive => evidence,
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
    let tests = split.tests.len();
    context.announce(format!("looking for the wrong test among {tests}"));
    let output = text_of(&Data::File(evidence.output_path.clone()))?;
    let answer = case.answer.as_ref().map(text_of).transpose()?;
    Slots::new(context.cache()).with(|slot| {
        let search = Search {
            solution: &solution,
            case,
            failure,
            split: &split,
            is_guess: format.origin == Origin::Guessed,
            input: &input,
            output: &output,
            answer: answer.as_deref().unwrap_or_default(),
            slot,
            cancel: context.cancel,
        };
        search.locate(context)
    })
}

struct Search<'a> {
    solution: &'a Solution,
    case: &'a Case,
    failure: &'a CaseReport,
    split: &'a Split<'a>,
    /// Whether the split comes from a guessed format.
    is_guess: bool,
    /// These three are of the whole case.
    input: &'a str,
    output: &'a str,
    answer: &'a str,
    slot: &'a Slot,
    cancel: &'a Cancel,
}

/// A run on some of the tests.
#[derive(Default)]
struct Trial {
    output: String,
    has_crashed: bool,
}

/// The last test of the shortest prefix that fails.
struct Suspect {
    index: usize,
    /// The output for the tests before it.
    output_before: String,
    /// The output for those tests and this one.
    output_with: String,
}

impl Suspect {
    /// The lines that this test added to the output.
    fn own_lines(&self) -> Vec<&str> {
        let earlier = lines(&self.output_before).len();
        lines(&self.output_with).into_iter().skip(earlier).collect()
    }
}

impl Search<'_> {
    fn locate(&self, context: Context) -> Result<Option<Located>> {
        let Some(suspect) = self.bisect()? else {
            return Ok(None);
        };
        let alone = self.run(suspect.index..suspect.index + 1)?;
        let mut passes_alone = !alone.has_crashed;
        if !self.is_crash() {
            if !self.explains_wrong_output(&suspect)? {
                return Ok(None);
            }
            passes_alone &= self.is_right_alone(&suspect, &alone.output)?;
        }
        if self.is_guess && !self.are_tests_independent(&suspect, &alone, passes_alone)? {
            return Ok(None);
        }
        self.describe(context, &suspect, passes_alone).map(Some)
    }

    fn is_crash(&self) -> bool {
        self.failure.verdict == Verdict::RuntimeError
    }

    /// `None` if a prefix crashes, although the whole case does not.
    fn bisect(&self) -> Result<Option<Suspect>> {
        // The first `suspect.index` tests pass together, and the first `failing` do not.
        let mut failing = self.split.tests.len();
        let mut suspect = Suspect {
            index: 0,
            output_before: String::new(),
            output_with: self.output.to_owned(),
        };
        while failing - suspect.index > 1 {
            let middle = suspect.index.midpoint(failing);
            let trial = self.run(0..middle)?;
            let has_failed = if self.is_crash() {
                trial.has_crashed
            } else if trial.has_crashed {
                return Ok(None);
            } else {
                self.check_prefix(middle, &trial.output)?.is_some()
            };
            if has_failed {
                failing = middle;
                suspect.output_with = trial.output;
            } else {
                suspect.index = middle;
                suspect.output_before = trial.output;
            }
        }
        Ok(Some(suspect))
    }

    /// The case with another input and answer.
    fn case_with(&self, input: String, answer: Option<&str>) -> Case {
        Case {
            input: Data::Bytes(input.into()),
            answer: answer.map(|answer| Data::Bytes(answer.into())),
            ..self.case.clone()
        }
    }

    fn run(&self, tests: Range<usize>) -> Result<Trial> {
        if tests.is_empty() {
            return Ok(Trial::default());
        }
        let case = self.case_with(self.split.with_only(tests), None);
        let verdict = self.solution.grade(&case, self.slot, self.cancel)?.verdict;
        let has_crashed = verdict == Verdict::RuntimeError;
        ensure!(
            has_crashed || !verdict.is_failure(),
            "a part of the case fails in another way"
        );
        Ok(Trial {
            output: text_of(&Data::File(self.slot.path(Slot::OUTPUT)))?,
            has_crashed,
        })
    }

    /// What is wrong with `output` for the first `tests`, if anything is.
    fn check_prefix(&self, tests: usize, output: &str) -> Result<Option<Decision>> {
        let line_count = output.split_inclusive('\n').count();
        let prefix: String = self.answer.split_inclusive('\n').take(line_count).collect();
        let mut input = String::new();
        let mut answers = vec![prefix.as_str()];
        if self.solution.has_checker() {
            input = self.split.with_only(0..tests);
            // A checker may read the answer test by test, or to its end.
            answers.push(self.answer);
        }
        let mut fault: Option<Decision> = None;
        for answer in answers {
            let case = self.case_with(input.clone(), Some(answer));
            let solution = self.solution;
            let decision =
                solution.check_output(&case, output.as_bytes(), self.slot, self.cancel)?;
            if decision.verdict == Verdict::Accepted {
                return Ok(None);
            }
            if !fault
                .as_ref()
                .is_some_and(|fault| self.is_same_failure(fault))
            {
                fault = Some(decision);
            }
        }
        Ok(fault)
    }

    fn is_same_failure(&self, decision: &Decision) -> bool {
        decision.message == self.failure.message
    }

    /// Whether the suspect's lines are a part of the whole output, and fail as that does.
    fn explains_wrong_output(&self, suspect: &Suspect) -> Result<bool> {
        if self.solution.has_checker() {
            let fault = self.check_prefix(suspect.index + 1, &suspect.output_with)?;
            if !fault.is_some_and(|fault| self.is_same_failure(&fault)) {
                return Ok(false);
            }
        }
        let before = lines(&suspect.output_before);
        let with = lines(&suspect.output_with);
        Ok(with.len() > before.len()
            && with.starts_with(&before)
            && lines(self.output).starts_with(&with)
            && !self.is_shifted(before.len()))
    }

    /// Whether the output from line `start` on is the answer from a few lines later. Then an
    /// earlier test printed too little, and nothing says which.
    fn is_shifted(&self, start: usize) -> bool {
        const COMPARED_LINES: usize = 4;
        const LARGEST_SHIFT: usize = 20;
        let output = lines(self.output);
        let answer = lines(self.answer);
        let window = &output[start.min(output.len())..output.len().min(start + COMPARED_LINES)];
        if window.first() == answer.get(start) || output.len() >= answer.len() {
            return false;
        }
        let mut shifted = (1..=LARGEST_SHIFT).filter_map(|shift| answer.get(start + shift..));
        shifted.any(|rest| rest.starts_with(window))
    }

    /// Whether what the suspect prints alone would have been right in its place in the output.
    fn is_right_alone(&self, suspect: &Suspect, alone: &str) -> Result<bool> {
        let alone = alone.trim_start_matches('\n');
        if alone.trim().is_empty() {
            return Ok(false);
        }
        let number = suspect.index + 1;
        let mut before = lines(&suspect.output_before);
        before.extend(
            suspect
                .own_lines()
                .iter()
                .take_while(|line| line.is_empty()),
        );
        let before = join_lines(&before);
        let mut outputs = vec![alone.to_owned()];
        // Alone, it is `Case #1`.
        if alone.starts_with(char::is_alphabetic) {
            outputs.push(alone.replacen('1', &number.to_string(), 1));
        }
        for output in outputs {
            if self
                .check_prefix(number, &format!("{before}{output}"))?
                .is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Queries on one state look like tests to a guess. But without the first query, the output
    /// for the others would change.
    fn are_tests_independent(
        &self,
        suspect: &Suspect,
        alone: &Trial,
        passes_alone: bool,
    ) -> Result<bool> {
        let is_same_alone = unnumbered(&lines(&alone.output)) == unnumbered(&suspect.own_lines());
        if is_same_alone || (self.is_crash() && alone.has_crashed) {
            return Ok(true);
        }
        let without_first = self.run(1.min(suspect.index)..suspect.index)?;
        let before = unnumbered(&lines(&suspect.output_before));
        Ok(passes_alone
            && !without_first.has_crashed
            && before.ends_with(&unnumbered(&lines(&without_first.output))))
    }

    /// Keeps the suspect as an input of its own, and cuts out its parts of the case's files.
    fn describe(&self, context: Context, suspect: &Suspect, passes_alone: bool) -> Result<Located> {
        const SHOWN_LINES: usize = 200;
        let index = suspect.index;
        let span = &self.split.tests[index];
        let alone = Data::Bytes(self.split.with_only(index..index + 1).into());
        let path = context.cache().keep_output(
            &self.solution.plan.subject(),
            &self.case.name,
            &format!("test-{}.in", index + 1),
            &self.slot.clean(&alone, "alone")?,
        )?;
        let input = self.input[span.bytes.clone()]
            .trim_matches('\n')
            .lines()
            .take(SHOWN_LINES);
        let own_lines = suspect.own_lines();
        let output = skip_blank(&own_lines);
        let answer = lines(self.answer);
        let earlier = lines(&suspect.output_before).len();
        let answer = skip_blank(answer.get(earlier..).unwrap_or_default());
        Ok(Located {
            case: self.case.name.clone(),
            test: index + 1,
            tests: self.split.tests.len(),
            first_line: span.first_line,
            last_line: span.last_line,
            passes_alone,
            path,
            lines: input.map(|line| format!("{line:.500}\n")).collect(),
            output: output.join("\n") + "\n",
            answer: join_lines(&answer[..output.len().min(answer.len())]),
        })
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn join_lines(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Without the blank lines at the start.
fn skip_blank<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let blank = lines.iter().take_while(|line| line.is_empty()).count();
    &lines[blank..]
}

/// The lines that are not blank, without the number in a heading such as `Case #7:`.
fn unnumbered(lines: &[&str]) -> Vec<String> {
    let is_digit = |next: char| next.is_ascii_digit();
    let mut result = Vec::new();
    for line in lines.iter().filter(|line| !line.is_empty()) {
        if line.starts_with(char::is_alphabetic)
            && let Some(start) = line.find(is_digit)
        {
            let (heading, rest) = line.split_at(start);
            result.push(format!("{heading}{}", rest.trim_start_matches(is_digit)));
        } else {
            result.push((*line).to_owned());
        }
    }
    result
}
