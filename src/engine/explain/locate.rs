//! Finds the wrong test in a case that holds many. The output for the first tests is the start of the
//! whole output, so bisection finds the shortest run of them that fails. In doubt, it finds nothing.

use std::ops::Range;

use anyhow::{Context as _, Result};

use super::formats::{InputFormat, Origin, text_of};
use super::grader::Grader;
use super::judging::Judging;
use super::referees::{Decision, Files, Referees};
use super::runner::Runner;
use crate::build::Built;
use crate::cache::{Slot, Slots};
use crate::format::{Split, Strictness};
use crate::model::{Cancel, CaseReport, Data, Located, Verdict};
use crate::problem::Case;

/// `None` if the case has one test, or if the cut is in doubt.
pub fn locate(judging: Judging, failure: &CaseReport) -> Result<Option<Located>> {
    let Judging {
        context,
        problem,
        source,
        profile,
        ..
    } = judging;
    let is_locatable = [
        Verdict::WrongAnswer,
        Verdict::Presentation,
        Verdict::RuntimeError,
    ]
    .contains(&failure.verdict);
    let Some(evidence) = failure
        .evidence
        .as_ref()
        .filter(|_| is_locatable && !problem.interactive)
    else {
        return Ok(None);
    };
    let (case, format) = (
        problem.case(&failure.name)?,
        InputFormat::of(problem, Some(&failure.name), context.cancel)?,
    );
    if !format.format.has_tests() {
        return Ok(None);
    }
    let input = text_of(&case.input)?;
    let Some(split) = format
        .format
        .read(&input, Strictness::Layout)
        .ok()
        .filter(|split| split.tests.len() > 1)
    else {
        return Ok(None);
    };
    let Built::Ready(program) = context.build(problem, source, profile).outcome? else {
        return Ok(None);
    };
    context.announce(format!(
        "looking for the wrong test among {}",
        split.tests.len()
    ));
    let referees = Referees::build(context, problem)?;
    let grader = Grader {
        runner: Runner {
            problem,
            program: &program,
            cache: context.cache(),
        },
        referees: &referees,
    };
    let (output, answer) = (
        text_of(&Data::File(evidence.output_path.clone()))?,
        case.answer
            .as_ref()
            .map(text_of)
            .transpose()?
            .unwrap_or_default(),
    );
    Slots::new(context.cache()).with(|slot| {
        let search = Bisection {
            grader,
            case,
            failure,
            split: &split,
            output: &output,
            answer: &answer,
            slot,
            cancel: context.cancel,
        };
        let Some(mut located) = search.find(format.origin == Origin::Guessed)? else {
            return Ok(None);
        };
        let alone = slot.clean(
            &Data::Bytes(split.with_only(located.test - 1..located.test).into_bytes()),
            "alone",
        )?;
        located.path = context.cache().keep_output(
            &judging.subject(),
            &case.name,
            &format!("test-{}.in", located.test),
            &alone,
        )?;
        located.lines = input[split.tests[located.test - 1].0.clone()]
            .trim_matches('\n')
            .lines()
            .take(200)
            .map(|line| format!("{line:.500}\n"))
            .collect();
        Ok(Some(located))
    })
}

struct Bisection<'a> {
    grader: Grader<'a>,
    case: &'a Case,
    failure: &'a CaseReport,
    split: &'a Split<'a>,
    /// Those of the whole case.
    output: &'a str,
    answer: &'a str,
    slot: &'a Slot,
    cancel: &'a Cancel,
}

/// A run on some of the tests.
struct Trial {
    output: String,
    has_crashed: bool,
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// The lines that say something, without the number in a heading such as `Case #7:`.
fn unnumbered(all: &[&str]) -> Vec<String> {
    let strip = |line: &&str| match line
        .find(|next: char| next.is_ascii_digit())
        .filter(|_| line.starts_with(char::is_alphabetic))
    {
        Some(at) => [
            &line[..at],
            line[at..].trim_start_matches(|next: char| next.is_ascii_digit()),
        ]
        .concat(),
        None => (*line).to_owned(),
    };
    all.iter()
        .filter(|line| !line.is_empty())
        .map(strip)
        .collect()
}

impl Bisection<'_> {
    fn run(&self, tests: Range<usize>) -> Result<Trial> {
        if tests.is_empty() {
            return Ok(Trial {
                output: String::new(),
                has_crashed: false,
            });
        }
        let case = Case {
            input: Data::Bytes(self.split.with_only(tests).into_bytes()),
            answer: None,
            ..self.case.clone()
        };
        let run = self.grader.grade(&case, self.slot, self.cancel)?;
        let has_crashed = run.report.verdict == Verdict::RuntimeError;
        (has_crashed || !run.report.verdict.is_failure())
            .then_some(())
            .context("a part of the case fails in another way")?;
        Ok(Trial {
            output: text_of(&Data::File(run.files.output))?,
            has_crashed,
        })
    }

    /// What is wrong with `output` for the first `tests`, if anything is.
    fn fault(&self, tests: usize, output: &str) -> Result<Option<Decision>> {
        let own: String = self
            .answer
            .split_inclusive('\n')
            .take(output.split_inclusive('\n').count())
            .collect();
        let mut fault = None;
        // A checker may read the answer test by test, or to its end.
        for answer in [own.as_str()]
            .into_iter()
            .chain(self.grader.referees.checker.as_ref().map(|_| self.answer))
        {
            let write = |text: &str, name: &str| -> Result<std::path::PathBuf> {
                std::io::Write::write_all(&mut self.slot.create(name)?, text.as_bytes())?;
                Ok(self.slot.path(name))
            };
            let input = self
                .grader
                .referees
                .checker
                .as_ref()
                .map(|_| self.split.with_only(0..tests))
                .unwrap_or_default();
            let files = Files {
                input: write(&input, "input")?,
                output: write(output, Slot::OUTPUT)?,
                answer: Some(write(answer, "answer")?),
            };
            let decision = self.grader.check(
                &Case {
                    answer: None,
                    ..self.case.clone()
                },
                &files,
                self.slot,
                self.cancel,
            )?;
            if decision.verdict == Verdict::Accepted {
                return Ok(None);
            }
            fault = fault
                .filter(|first: &Decision| first.message == self.failure.message)
                .or(Some(decision));
        }
        Ok(fault)
    }

    fn find(&self, is_guess: bool) -> Result<Option<Located>> {
        let (is_crash, count) = (
            self.failure.verdict == Verdict::RuntimeError,
            self.split.tests.len(),
        );
        // The first `good` tests pass together, and the first `bad` do not.
        let (mut good, mut bad, mut before, mut with) =
            (0, count, String::new(), self.output.to_owned());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            let trial = self.run(0..middle)?;
            match (is_crash, trial.has_crashed) {
                (false, true) => return Ok(None),
                (true, true) => (bad, with) = (middle, trial.output),
                (false, false) if self.fault(middle, &trial.output)?.is_some() => {
                    (bad, with) = (middle, trial.output)
                }
                _ => (good, before) = (middle, trial.output),
            }
        }
        let (earlier, alone) = (lines(&before), self.run(good..bad)?);
        let (own, answer) = (
            lines(&with).split_off(earlier.len().min(lines(&with).len())),
            lines(self.answer),
        );
        let mut passes_alone = !alone.has_crashed;
        if !is_crash {
            let is_same_fault = self.grader.referees.checker.is_none()
                || self
                    .fault(bad, &with)?
                    .is_some_and(|fault| fault.message == self.failure.message);
            if own.is_empty()
                || !is_same_fault
                || !lines(&with).starts_with(&earlier)
                || !lines(self.output).starts_with(&lines(&with))
                || self.is_shifted(earlier.len())
            {
                return Ok(None);
            }
            passes_alone &= self.is_right_alone(bad, &earlier, &own, &alone.output)?;
        }
        // Queries on one state look like tests. Without the first of them, the others would change.
        if is_guess
            && unnumbered(&lines(&alone.output)) != unnumbered(&own)
            && !(is_crash && alone.has_crashed)
        {
            let later = self.run(1.min(good)..good)?;
            if !passes_alone
                || later.has_crashed
                || !unnumbered(&earlier).ends_with(&unnumbered(&lines(&later.output)))
            {
                return Ok(None);
            }
        }
        let expected = answer
            .iter()
            .skip(earlier.len())
            .skip_while(|line| line.is_empty())
            .take(own.iter().skip_while(|line| line.is_empty()).count());
        let [first_line, last_line] = self.split.tests[good].1;
        let (output, answer) = (
            own.join("\n").trim_start_matches('\n').to_owned() + "\n",
            expected.map(|line| format!("{line}\n")).collect(),
        );
        Ok(Some(Located {
            case: self.case.name.clone(),
            test: bad,
            tests: count,
            first_line,
            last_line,
            passes_alone,
            output,
            answer,
            ..Located::default()
        }))
    }

    /// Whether the output from line `start` on is the answer from a little further on. Then an
    /// earlier test printed too little, and nothing says which.
    fn is_shifted(&self, start: usize) -> bool {
        let (output, answer) = (lines(self.output), lines(self.answer));
        let window = &output[start.min(output.len())..output.len().min(start + 4)];
        let first_is_wrong = window.first() != answer.get(start);
        first_is_wrong
            && output.len() < answer.len()
            && (1..=20).any(|shift| {
                answer
                    .get(start + shift..)
                    .is_some_and(|rest| rest.starts_with(window))
            })
    }

    /// Whether what test `number` prints alone would have been right in the place of `own`.
    fn is_right_alone(
        &self,
        number: usize,
        earlier: &[&str],
        own: &[&str],
        alone: &str,
    ) -> Result<bool> {
        let gap = own.iter().take_while(|line| line.is_empty());
        let start: String = earlier
            .iter()
            .chain(gap)
            .map(|line| format!("{line}\n"))
            .collect();
        let alone = alone.trim_start_matches('\n');
        let renumbered = alone
            .starts_with(char::is_alphabetic)
            .then(|| alone.replacen('1', &number.to_string(), 1));
        for text in [alone]
            .into_iter()
            .chain(renumbered.as_deref())
            .filter(|text| !text.trim().is_empty())
        {
            if self.fault(number, &format!("{start}{text}"))?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
