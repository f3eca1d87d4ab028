//! A seeded test: faults are planted in a scripted solution, and no right test is ever named.

use std::fs;

use fastrand::Rng;

use super::parts::Parts;
use super::search::{Answers, Conclusion, search};
use super::trials::Trials;
use crate::cache::{Slot, Slots};
use crate::engine::solution::scripted::{Act, Fixture};
use crate::format::{Format, Strictness};
use crate::model::{Alone, Mode, Verdict};

/// The solution goes wrong on a test with this value.
const TRIGGER: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    ExtraLine,
    MissingLine,
    /// Its last line ends with a space, or with nothing.
    MissingLineBreak,
    WrongToken,
    Crash,
    /// The test prints a wrong token, unless it is the first.
    LeftOverState,
}

/// What the right answer looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    OneLine,
    /// The solution prints spaces in place of line breaks.
    OneLineJoined,
    Labelled,
    /// With a blank line between the tests.
    Separated,
    OneToThreeLines,
}

/// The answers have only two words, so that shifted lines often match by chance.
fn lines_for(value: u32, shape: Shape) -> Vec<&'static str> {
    let count = match shape {
        Shape::OneLine | Shape::OneLineJoined | Shape::Separated => 1,
        Shape::Labelled | Shape::OneToThreeLines => 1 + value % 3,
    };
    (0..count)
        .map(|at| ["YES", "NO"][(value >> at) as usize % 2])
        .collect()
}

fn solve(input: &str, shape: Shape, fault: Fault) -> Act {
    let mut output = String::new();
    for (line, number) in input.lines().skip(1).zip(1..) {
        let value = line.parse().unwrap();
        let mut lines = lines_for(value, shape);
        match if value == TRIGGER { fault } else { Fault::None } {
            Fault::ExtraLine => lines.push("NO"),
            Fault::MissingLine => _ = lines.pop(),
            Fault::WrongToken => lines[0] = "NO",
            Fault::LeftOverState if number > 1 => lines[0] = "NO",
            Fault::Crash => return Act::Fail(Verdict::RuntimeError),
            Fault::None | Fault::LeftOverState | Fault::MissingLineBreak => {}
        }
        match shape {
            Shape::Labelled => output += &format!("Case #{number}:\n"),
            Shape::Separated if number > 1 => output += "\n",
            _ => {}
        }
        let is_joined = shape == Shape::OneLineJoined
            && ![Fault::None, Fault::MissingLineBreak].contains(&fault);
        for line in lines {
            output.extend([line, if is_joined { " " } else { "\n" }]);
        }
        if value == TRIGGER && fault == Fault::MissingLineBreak {
            output.pop();
            output += &" ".repeat(number % 2);
        }
    }
    Act::Print(output)
}

fn right_answer(input: &str, shape: Shape) -> String {
    let Act::Print(answer) = solve(input, shape, Fault::None) else {
        unreachable!()
    };
    answer
}

/// Searches one case. Returns whether a test was named, having checked all that was said.
fn check(values: &[u32], shape: Shape, fault: Fault, mode: Mode, has_brute: bool) -> bool {
    let lines: String = values.iter().map(|value| format!("{value}\n")).collect();
    let input = format!("{}\n{lines}", values.len());
    let answer = right_answer(&input, shape);
    let fixture = Fixture::new();
    let mut problem = fixture.problem(&[(&input, Some(&answer))]);
    problem.settings.comparison.mode = mode;
    let plan = fixture.plan(problem);
    let solution = fixture.solution(&plan, move |input| solve(input, shape, fault));
    let format = Format::parse("tests 1..99 { n: 0..99 }").unwrap();
    let brute = |input: &str| Ok(right_answer(input, shape));
    let conclusion = Slots::new(&fixture.workspace.cache).with(|slot| {
        let failure = solution.grade(&plan.cases[0], slot, &fixture.cancel)?;
        if !failure.verdict.is_failure() {
            return Ok(None);
        }
        let trials = Trials {
            solution: &solution,
            case: &plan.cases[0],
            failure: &failure,
            split: &format.read(&input, Strictness::Layout).unwrap(),
            output: &fs::read_to_string(slot.path(Slot::OUTPUT))?,
            answer: &answer,
            slot,
            cancel: &fixture.cancel,
        };
        let mut answers = Parts::find(&answer, values.len(), true).map(Answers::Parts);
        if has_brute {
            answers = Some(Answers::Brute(&brute));
        }
        search(&trials, answers.as_ref())
    });
    let about = format!("{values:?} {shape:?} {fault:?} {mode:?} {has_brute}");
    let first = values.iter().position(|&value| value == TRIGGER).unwrap();
    match conclusion.unwrap() {
        Some(Conclusion::Test(test)) => {
            assert_eq!(test.index, first, "{about}");
            let passes = fault == Fault::LeftOverState;
            assert_eq!(
                test.alone,
                if passes { Alone::Passes } else { Alone::Fails },
                "{about}"
            );
            true
        }
        Some(Conclusion::ByTest(index)) => {
            assert!(index >= first, "{about}");
            false
        }
        None => false,
    }
}

#[test]
fn no_right_test_is_ever_named_and_the_wrong_one_is_named_where_its_answer_is_known() {
    use Fault::{Crash, ExtraLine, LeftOverState, MissingLine, MissingLineBreak, WrongToken};
    use Shape::{Labelled, OneLine, OneLineJoined, OneToThreeLines, Separated};
    let mut random = Rng::with_seed(1);
    for mode in [
        Mode::Exact,
        Mode::Lines,
        Mode::Tokens,
        Mode::Trimmed,
        Mode::Words,
    ] {
        for shape in [OneLine, OneLineJoined, Labelled, Separated, OneToThreeLines] {
            for fault in [
                ExtraLine,
                MissingLine,
                MissingLineBreak,
                WrongToken,
                Crash,
                LeftOverState,
            ] {
                for round in 0..6 {
                    let mut values =
                        Vec::from_iter((0..random.usize(2..12)).map(|_| random.u32(1..99)));
                    for _ in 0..random.usize(1..3) {
                        let at = random.usize(usize::from(fault == LeftOverState)..values.len());
                        values[at] = TRIGGER;
                    }
                    let has_brute = round % 3 == 0;
                    let is_named = check(&values, shape, fault, mode, has_brute);
                    let triggers = values.iter().filter(|&&value| value == TRIGGER).count();
                    let is_known = match fault {
                        MissingLineBreak => false,
                        Crash => true,
                        _ if has_brute || shape == Labelled => true,
                        ExtraLine | MissingLine if triggers > 1 => false,
                        _ => shape != OneToThreeLines,
                    };
                    assert!(
                        is_named || !is_known,
                        "{values:?} {shape:?} {fault:?} {mode:?}"
                    );
                }
            }
        }
    }
}
