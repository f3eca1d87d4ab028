//! Grading one case, with a scripted solution.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use super::scripted::{Act, Fixture};
use crate::cache::Slots;
use crate::engine::plan::{Plan, Purpose};
use crate::model::{CaseReport, Data, Position, Profile, Source, Verdict};

fn grade(
    fixture: &Fixture,
    plan: &Plan,
    act: impl Fn(&str) -> Act + Send + Sync + 'static,
) -> CaseReport {
    let solution = fixture.solution(plan, act);
    let is_wanted = |report: &CaseReport, _| report.verdict.is_failure();
    Slots::new(&fixture.workspace.cache)
        .with(|slot| solution.grade_with_evidence(&plan.cases[0], slot, &fixture.cancel, is_wanted))
        .unwrap()
}

fn grade_output(answer: Option<&str>, output: &'static str) -> CaseReport {
    let fixture = Fixture::new();
    let plan = fixture.plan(fixture.problem(&[("1\n", answer)]));
    grade(&fixture, &plan, |_| Act::Print(output.to_owned()))
}

#[test]
fn an_output_gets_its_verdict_its_first_difference_and_a_hint() {
    for (answer, output, verdict, difference, hint) in [
        (Some("1 2\n"), "1 2 \n\n", "AC", None, None),
        (Some("\u{feff}1\r\n2"), "1\n2\n", "AC", None, None),
        (Some("\u{feff}1\n"), "\u{feff}1\n", "AC", None, None),
        (None, "1\n", "NA", None, None),
        (Some("1\n2 3\n"), "1\n2 4\n", "WA", Some((2, Some(2))), None),
        (
            Some("1 2\n"),
            "1  2\n",
            "PE",
            Some((1, None)),
            Some("compare = \"tokens\""),
        ),
        (
            Some("1073741824\n"),
            "1073741824.0\n",
            "WA",
            Some((1, Some(1))),
            None,
        ),
        (
            Some("1073741824\n"),
            "1.07374e+09\n",
            "WA",
            Some((1, Some(1))),
            None,
        ),
        (
            Some("Yes\n"),
            "YES\n",
            "WA",
            Some((1, Some(1))),
            Some("ignore_case = true"),
        ),
        (
            Some("0.5\n"),
            "0.50002\n",
            "WA",
            Some((1, Some(1))),
            Some("tolerance = 1e-4"),
        ),
    ] {
        let report = grade_output(answer, output);
        let difference = difference.map(|(line, token)| Position { line, token });
        assert_eq!(report.verdict.code(), verdict, "{output:?}");
        assert_eq!(report.difference, difference, "{output:?}");
        assert_eq!(report.hint.map(|hint| hint.to_string()).as_deref(), hint);
    }
}

#[test]
fn a_fault_wins_over_a_right_output() {
    let fixture = Fixture::new();
    let plan = fixture.plan(fixture.problem(&[("1\n", Some(""))]));
    let report = grade(&fixture, &plan, |_| Act::Fail(Verdict::RuntimeError));
    assert_eq!(report.verdict, Verdict::RuntimeError);
}

#[test]
fn a_draft_that_runs_out_of_time_decides_nothing() {
    let fixture = Fixture::new();
    let plan = fixture.plan(fixture.problem(&[("1\n", Some("1\n"))]));
    let draft = plan.with_profile(Profile::Draft);
    let slow = grade(&fixture, &draft, |_| Act::Fail(Verdict::TimeLimit));
    assert_eq!(
        (slow.verdict, slow.is_inconclusive),
        (Verdict::NotJudged, true)
    );
    assert_eq!(slow.limits.time, Duration::from_secs(8));
    let crash = grade(&fixture, &draft, |_| Act::Fail(Verdict::RuntimeError));
    assert_eq!(
        (crash.verdict, crash.is_inconclusive),
        (Verdict::RuntimeError, false)
    );
}

#[test]
fn a_language_with_no_draft_build_keeps_its_limits_and_its_verdict() {
    let fixture = Fixture::new();
    let problem = Arc::new(fixture.problem(&[("1\n", Some("1\n"))]));
    let plan = Plan::new(&problem, Source::file("solution.py".into()));
    let draft = plan.with_profile(Profile::Draft);
    let slow = grade(&fixture, &draft, |_| Act::Fail(Verdict::TimeLimit));
    assert_eq!(slow.verdict, Verdict::TimeLimit);
    assert_eq!(slow.limits.time, Duration::from_secs(2));
}

#[test]
fn a_quick_verdict_stops_at_half_of_the_limit_and_reports_the_whole() {
    let fixture = Fixture::new();
    let plan = fixture.plan(fixture.problem(&[("1\n", Some("1\n"))]));
    let quick = plan.with_purpose(Purpose::QuickVerdict);
    assert_eq!(
        quick.enforced_limits(&quick.cases[0]).time,
        Duration::from_secs(1)
    );
    let report = grade(&fixture, &quick, |input| Act::Print(input.to_owned()));
    assert_eq!(report.limits.time, Duration::from_secs(2));
}

#[test]
fn an_exception_in_a_thread_is_named_in_a_wrong_answer() {
    let fixture = Fixture::new();
    let plan = fixture.plan(fixture.problem(&[("1\n", Some("1\n"))]));
    let stderr = "Traceback (most recent call last):\n  File\nKeyError: 7\n";
    let report = grade(&fixture, &plan, |_| {
        Act::PrintBoth(String::new(), stderr.to_owned())
    });
    assert_eq!(report.verdict, Verdict::WrongAnswer);
    let message = report.message.unwrap();
    assert!(
        message.starts_with("stderr reports an exception: KeyError: 7\n"),
        "{message}"
    );
}

#[test]
fn a_failure_names_the_users_own_files_and_keeps_copies_of_the_rest() {
    let fixture = Fixture::new();
    let input = fixture.workspace.root.join("1.in");
    fs::write(&input, "5\r\n").unwrap();
    let mut problem = fixture.problem(&[("", Some("6\n"))]);
    problem.cases[0].input = Data::File(input.clone());
    let report = grade(&fixture, &fixture.plan(problem), |input| {
        Act::Print(input.to_owned())
    });
    assert_eq!(fs::read(&input).unwrap(), b"5\r\n");
    assert_eq!(report.input_path, Some(input));
    assert_eq!(fs::read(report.answer_path.unwrap()).unwrap(), b"6\n");
    assert_eq!(
        fs::read(report.evidence.unwrap().output_path).unwrap(),
        b"5\n"
    );
}
