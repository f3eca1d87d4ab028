//! Judging many cases, with a scripted solution.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Judging, Outcome};
use crate::engine::solution::scripted::{Act, Fixture};
use crate::model::{CaseReport, Data, Event, Status, Verdict};
use crate::problem::{Aggregation, Group, Member, Problem, Scoring, Worth};

/// It repeats its input, or gets the verdict that the input names.
fn obey(input: &str) -> Act {
    match input.trim() {
        "RE" => Act::Fail(Verdict::RuntimeError),
        "TLE" => Act::Fail(Verdict::TimeLimit),
        _ => Act::Print(input.to_owned()),
    }
}

fn judge(
    fixture: &Fixture,
    problem: Problem,
    jobs: usize,
    adjust: impl FnOnce(&mut Judging),
    script: impl Fn(&str) -> Act + Send + Sync + 'static,
) -> (Outcome, Vec<Event>) {
    let plan = fixture.plan(problem);
    let solution = fixture.solution(&plan, script);
    fixture.run(jobs, |context| {
        let mut judging = Judging::new(context, &plan);
        adjust(&mut judging);
        judging.judge(&solution, &mut Vec::new()).unwrap()
    })
}

/// The cases and the groups, as they were emitted.
fn emitted(events: &[Event]) -> String {
    let words = events.iter().filter_map(|event| match event {
        Event::Case { report, .. } => Some(format!("{}:{}", report.name, report.verdict)),
        Event::Group { group, .. } => Some(format!("{}:{}", group.name, group.score.got)),
        _ => None,
    });
    words.collect::<Vec<_>>().join(" ")
}

const PASS: (&str, Option<&str>) = ("a", Some("a"));
const WRONG: (&str, Option<&str>) = ("a", Some("b"));
const CRASH: (&str, Option<&str>) = ("RE", Some("a"));
const NO_ANSWER: (&str, Option<&str>) = ("a", None);

#[test]
fn the_first_failure_gives_the_verdict_and_a_pass_needs_an_answer() {
    for (cases, verdict, expected) in [
        (&[PASS, PASS][..], "AC", "1:AC 2:AC"),
        (&[PASS, WRONG, CRASH], "WA", "1:AC 2:WA 3:RE"),
        (&[NO_ANSWER, CRASH, WRONG], "RE", "1:NA 2:RE 3:WA"),
        (&[NO_ANSWER, PASS], "AC", "1:NA 2:AC"),
        (&[NO_ANSWER], "NA", "1:NA"),
        (&[], "NA", ""),
    ] {
        for jobs in [1, 3] {
            let fixture = Fixture::new();
            let (outcome, events) = judge(&fixture, fixture.problem(cases), jobs, |_| (), obey);
            assert_eq!(outcome.summary.verdict.code(), verdict, "{cases:?}");
            assert_eq!(emitted(&events), expected);
            assert_eq!(outcome.status() == Status::Success, verdict == "AC");
        }
    }
}

#[test]
fn no_case_is_reported_after_the_one_that_stops_the_run() {
    let fixture = Fixture::new();
    let problem = fixture.problem(&[PASS, WRONG, CRASH, PASS]);
    let fail_fast = |judging: &mut Judging| {
        judging.stops_at = &|report: &CaseReport| report.verdict.is_failure()
    };
    let (_, events) = judge(&fixture, problem, 4, fail_fast, obey);
    assert_eq!(emitted(&events), "1:AC 2:WA");
}

#[test]
fn an_unreadable_case_is_an_error_and_the_others_still_run() {
    let fixture = Fixture::new();
    let mut problem = fixture.problem(&[WRONG, PASS, PASS]);
    problem.cases[1].input = Data::File(fixture.workspace.root.join("gone.in"));
    let (outcome, events) = judge(&fixture, problem, 1, |_| (), obey);
    assert_eq!(emitted(&events), "1:WA 2:JE 3:AC");
    assert_eq!(outcome.summary.verdict, Verdict::WrongAnswer);
    assert_eq!(outcome.status(), Status::Error);
}

#[test]
fn the_first_slow_case_counts_only_if_it_is_slow_alone() {
    for (jobs, expected, runs) in [(2, "1:AC 2:AC", 2), (1, "1:AC 2:TLE", 1)] {
        let fixture = Fixture::new();
        let counter = Arc::new(AtomicUsize::new(0));
        let shared = counter.clone();
        let slow_once = move |input: &str| {
            if input == "b\n" && shared.fetch_add(1, Ordering::Relaxed) == 0 {
                return Act::Fail(Verdict::TimeLimit);
            }
            obey(input)
        };
        let problem = fixture.problem(&[PASS, ("b", Some("b"))]);
        let (_, events) = judge(&fixture, problem, jobs, |_| (), slow_once);
        assert_eq!(emitted(&events), expected);
        assert_eq!(counter.load(Ordering::Relaxed), runs);
    }
}

#[test]
fn evidence_is_kept_for_the_first_failures_and_the_smallest_which_is_shown_first() {
    let fixture = Fixture::new();
    let mut cases = vec![("long input", Some("b")); 25];
    cases[23] = WRONG;
    let (outcome, _) = judge(&fixture, fixture.problem(&cases), 1, |_| (), obey);
    let names: Vec<&str> = outcome.failures().iter().map(|case| &*case.name).collect();
    assert_eq!(
        (names.len(), names[0], names[1], names[20]),
        (21, "24", "1", "20")
    );
}

/// Cases 1 and 2 are worth 30 together, and cases 3 and 4 are worth 70.
fn with_subtasks(mut problem: Problem) -> Problem {
    let subtask = |name: &str, cases: [&str; 2], points: f64| {
        let case = |name: &str| Member::Case {
            name: name.to_owned(),
            worth: Worth::UpTo(points),
        };
        Member::Group(Group {
            name: name.to_owned(),
            members: cases.map(case).into(),
            aggregation: Aggregation::Min,
            max: Some(points),
            stops_at_failure: true,
            ..Group::default()
        })
    };
    let root = Group {
        members: vec![
            subtask("small", ["1", "2"], 30.0),
            subtask("large", ["3", "4"], 70.0),
        ],
        aggregation: Aggregation::Sum,
        max: Some(100.0),
        ..Group::default()
    };
    problem.scoring = Some(Scoring {
        root,
        least: None,
        fails_partial: false,
        is_percent: false,
    });
    problem
}

#[test]
fn groups_are_scored_after_the_cases_and_decided_cases_may_be_skipped() {
    for (skips_decided, last) in [(false, "4:AC"), (true, "4:NA")] {
        let fixture = Fixture::new();
        let problem = with_subtasks(fixture.problem(&[PASS, PASS, WRONG, PASS]));
        let adjust = |judging: &mut Judging| judging.skips_decided = skips_decided;
        let (outcome, events) = judge(&fixture, problem, 1, adjust, obey);
        assert_eq!(
            emitted(&events),
            format!("1:AC 2:AC 3:WA {last} small:30 large:0")
        );
        assert_eq!(outcome.summary.score.unwrap().to_string(), "30 of 100");
    }
}
