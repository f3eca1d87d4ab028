//! Folder names and rules, against tables of results.

use super::*;
use crate::model::Verdict::{
    Accepted, CompileError, MemoryLimit, NotJudged, OutputLimit, RuntimeError, TimeLimit,
    WrongAnswer,
};
use crate::model::{CaseReport, Data, GroupReport, Limits, Score};
use crate::problem::Case;

const CASES: [&str; 3] = ["sample/1", "secret/small/1", "secret/large/1"];
const AC: Verdict = Accepted;

/// What `rules` expect of a submission in `folder`, in the current format.
fn expectations(folder: &str, rules: &str) -> Result<Vec<Expectation>> {
    let rules: Rules = yaml::parse(rules, Path::new("submissions.yaml"))?;
    let path = Path::new(folder).join("a.py");
    let default = Expectation::named(folder, false);
    Ok(apply_rules(&rules, &path, default)?.expectations)
}

/// The first complaint about these verdicts on `CASES` and this total out of 100, or "ok".
fn check(expectations: &[Expectation], verdicts: [Verdict; 3], total: Option<f64>) -> String {
    let mut problem = Problem::default();
    let mut results = Vec::new();
    for (name, verdict) in CASES.into_iter().zip(verdicts) {
        let case = Case::new(name.to_owned(), Data::Bytes(Vec::new()), None);
        problem.cases.push(case);
        let mut result = CaseReport::new(name.to_owned(), verdict, Limits::default(), None);
        result.message = Some(format!("about {name}"));
        results.push(result);
    }
    let total = total.map(|got| GroupReport {
        name: String::new(),
        verdict: verdicts[2],
        score: Score {
            got,
            max: Some(100.0),
        },
        blocked_by: None,
    });
    let complaint = |own: &Expectation| own.complaint(&problem, &results, total.as_slice());
    let complaint = expectations.iter().find_map(complaint);
    complaint.unwrap_or("ok".to_owned())
}

#[track_caller]
fn assert_contains(actual: &str, expected: &str) {
    assert!(actual.contains(expected), "`{expected}` not in `{actual}`");
}

#[test]
fn a_folder_name_permits_and_requires_verdicts() {
    for (folder, verdicts, expected) in [
        ("accepted", [AC, AC, AC], "ok"),
        ("accepted", [AC, AC, NotJudged], "ok"),
        ("accepted", [AC, WrongAnswer, AC], "; secret/small/1: about"),
        ("accepted", [NotJudged; 3], "no case was judged"),
        ("wrong_answer", [AC, WrongAnswer, AC], "ok"),
        ("wrong_answer", [AC, AC, AC], "no case got WA"),
        (
            "wrong-answer",
            [AC, WrongAnswer, TimeLimit],
            "not permitted",
        ),
        ("time_limit_exceeded", [AC, AC, OutputLimit], "ok"),
        ("run_time_error", [AC, AC, MemoryLimit], "ok"),
        ("rejected", [WrongAnswer, TimeLimit, RuntimeError], "ok"),
        ("rejected", [AC, AC, AC], "no case got WA/TLE/RE"),
        ("rejected", [CompileError; 3], "not permitted"),
    ] {
        let expectations = expectations(folder, "").unwrap();
        assert_contains(&check(&expectations, verdicts, None), expected);
    }
    assert!(expectations("other", "").unwrap().is_empty());
}

#[test]
fn only_the_legacy_format_permits_milder_failures() {
    let verdicts = [AC, WrongAnswer, TimeLimit];
    for (is_legacy, expected) in [(true, "ok"), (false, "not permitted")] {
        let slow = Expectation::named("time_limit_exceeded", is_legacy);
        assert_contains(&check(slow.as_slice(), verdicts, None), expected);
    }
}

#[test]
fn a_folders_own_rule_replaces_its_default_and_other_rules_add_to_it() {
    for (rules, expected) in [
        ("accepted: {permitted: [AC, TLE]}", "ok"),
        ("accepted/*: {permitted: [AC, TLE]}", "not permitted"),
        ("accepted:", "not permitted"),
        ("other: {permitted: [AC, TLE]}", "not permitted"),
    ] {
        let expectations = expectations("accepted", rules).unwrap();
        assert_contains(&check(&expectations, [AC, AC, TimeLimit], None), expected);
    }
}

#[test]
fn a_rule_may_be_about_some_cases_or_a_message() {
    for (rule, expected) in [
        ("secret/small: {permitted: [AC]}", "ok"),
        ("secret/l*: {permitted: [AC]}", "not permitted in secret/l*"),
        ("sample: {required: [TLE]}", "no case in sample got TLE"),
        ("absent: {permitted: [AC]}", "no case was judged in absent"),
        ("message: about sample", "ok"),
        ("secret: {message: sample}", "never said `sample` in secret"),
    ] {
        let expectations = expectations("x", &format!("x: {{{rule}}}")).unwrap();
        assert_contains(&check(&expectations, [AC, AC, TimeLimit], None), expected);
    }
}

#[test]
fn a_score_must_be_in_its_range_or_partial() {
    let partial = "partially_accepted";
    for (folder, rules, last, total, expected) in [
        ("x", "x: {score: 40}", AC, Some(40.0), "ok"),
        ("x", "x: {score: 40}", AC, Some(41.0), "must get 40"),
        ("x", "x: {score: [1, 9]}", AC, Some(9.0), "ok"),
        ("x", "x: {score: [1, 9]}", AC, Some(0.0), "from 1 to 9"),
        ("x", "x: {score: 40}", AC, None, "no score was computed"),
        (partial, "", WrongAnswer, Some(40.0), "ok"),
        (partial, "", WrongAnswer, Some(0.0), "must be accepted"),
        (partial, "", AC, Some(100.0), "less than the best score"),
    ] {
        let expectations = expectations(folder, rules).unwrap();
        assert_contains(&check(&expectations, [AC, AC, last], total), expected);
    }
}

#[test]
fn expectations_bound_the_time_limit() {
    for (folder, rules, below, above) in [
        ("accepted", "", true, false),
        ("tle", "", false, true),
        ("rejected", "", false, false),
        ("ac", "ac: {use_for_time_limit: false}", false, false),
        ("x", "x: {use_for_time_limit: lower}", true, false),
        ("x", "x: {use_for_time_limit: upper}", false, true),
    ] {
        let all = expectations(folder, rules).unwrap();
        let from_below = all.iter().any(Expectation::bounds_from_below);
        let from_above = all.iter().any(Expectation::bounds_from_above);
        assert_eq!((from_below, from_above), (below, above), "{folder} {rules}");
    }
}

#[test]
fn a_mistake_in_a_rule_is_named() {
    for (rule, expected) in [
        ("permitted: [OK]", "`OK` is not a verdict"),
        ("score: [1, 2, 3]", "`score` cannot be"),
        ("use_for_time_limit: both", "`use_for_time_limit` cannot be"),
        ("permited: [AC]", "`permited` is neither a key"),
    ] {
        let error = expectations("x", &format!("x: {{{rule}}}")).err().unwrap();
        assert_contains(&error.to_string(), expected);
    }
}
