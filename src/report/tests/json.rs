//! The exact line of each event. Scripts depend on these keys and values.

use std::time::Duration;

use super::{case, diagnosis, group, score, subject, wrong_answer};
use crate::model::{
    Alone, BuildReport, ByteSize, CaseReport, CheckRow, Checked, Counterexample, Event, Extreme,
    Finding, GeneratedInput, Growth, Hint, Hotspot, Hotspots, Listed, Located, Narrowed, Position,
    PracticeState, Profile, Score, Skipped, Subject, Summary, TestLines, Usage, Verdict, Verified,
};
use crate::report::json::line;

/// In `expected`, `SUBJECT` stands for the fields of `subject()`. Its line breaks are ignored.
#[track_caller]
fn assert_line(event: Event, expected: &str) {
    let fields = r#""problem":"sum","solution":"a.rs","profile":"judge""#;
    let expected: String = expected.lines().map(str::trim_start).collect();
    let expected = expected.replace("SUBJECT", fields) + "\n";
    assert_eq!(line(&event), Some(expected));
}

fn case_event(report: CaseReport) -> Event {
    Event::Case {
        subject: subject(),
        report: report.into(),
    }
}

fn result_event(summary: Summary) -> Event {
    let subject = subject();
    Event::Result { subject, summary }
}

fn finding_event(finding: Finding) -> Event {
    let subject = subject();
    Event::Finding { finding, subject }
}

#[test]
fn a_build_has_warnings_only_if_there_were_any() {
    let plain = BuildReport::new(
        subject(),
        Duration::from_micros(250_900),
        vec!["sample".into()],
    );
    let build = |warnings| {
        Event::Build(BuildReport {
            warnings,
            ..plain.clone()
        })
    };
    assert_line(
        build(Vec::new()),
        r#"{"event":"build",SUBJECT,"wall_ms":250,"cached":false}"#,
    );
    assert_line(
        build(vec!["unused x".into(), "unused y".into()]),
        r#"{"event":"build",SUBJECT,"wall_ms":250,"cached":false,"warnings":"unused x\nunused y"}"#,
    );
}

#[test]
fn a_passing_case_has_only_its_figures() {
    assert_line(
        case_event(case("sample", Verdict::Accepted, None)),
        r#"{"event":"case",SUBJECT,"case":"sample","verdict":"AC",
            "cpu_ms":12,"wall_ms":15,"memory_kib":3072,"time_limit_ms":2000}"#,
    );
}

#[test]
fn a_wrong_answer_names_its_files_and_the_place() {
    let mut report = wrong_answer("1 ", "42", "42.0");
    report.stderr.push(b"x = \xff\n");
    report.input_path = Some("tests/big.in".into());
    report.answer_path = Some("tests/big.ans".into());
    report.hint = Some(Hint {
        condition: "check it",
        key: "tolerance",
        value: "1e-6",
        file: "problem.toml".into(),
    });
    assert_line(
        case_event(report),
        r#"{"event":"case",SUBJECT,"case":"big","verdict":"WA",
            "cpu_ms":12,"wall_ms":15,"memory_kib":3072,"time_limit_ms":2000,
            "message":"line 2, token 2: expected 42, got 42.0","stderr":"x = �\n",
            "input_path":"tests/big.in","answer_path":"tests/big.ans","line":2,"token":2,
            "output_path":"big.out","hint":"tolerance = 1e-6"}"#,
    );
}

#[test]
fn a_difference_in_space_has_no_token() {
    let mut report = case("1", Verdict::Presentation, None);
    report.difference = Some(Position {
        line: 4,
        token: None,
    });
    assert_line(
        case_event(report),
        r#"{"event":"case",SUBJECT,"case":"1","verdict":"PE",
            "cpu_ms":12,"wall_ms":15,"memory_kib":3072,"time_limit_ms":2000,"line":4}"#,
    );
}

#[test]
fn scale_adds_sizes_to_its_cases_and_ends_with_the_growth() {
    let mut report = case("size-50", Verdict::Accepted, None);
    report.generated = Some(GeneratedInput {
        size: 50,
        input_bytes: ByteSize(900),
    });
    assert_line(
        case_event(report),
        r#"{"event":"case",SUBJECT,"case":"size-50","verdict":"AC","cpu_ms":12,"wall_ms":15,
            "memory_kib":3072,"time_limit_ms":2000,"size":50,"input_bytes":900}"#,
    );
    let growth = |time_exponent, memory_exponent| Event::Growth {
        subject: subject(),
        growth: Growth {
            time_exponent,
            memory_exponent,
            message: "it grows".into(),
        },
    };
    assert_line(
        growth(Some(2.0), Some(0.5)),
        r#"{"event":"growth",SUBJECT,"time_exponent":2.0,"memory_exponent":0.5,
            "message":"it grows"}"#,
    );
    assert_line(
        growth(None, None),
        r#"{"event":"growth",SUBJECT,"message":"it grows"}"#,
    );
}

#[test]
fn scores_are_rounded_and_whole_ones_have_no_fraction() {
    let event = Event::Group {
        subject: subject(),
        group: group("secret/1", Verdict::WrongAnswer, score(0.1 + 0.2, 30.0)),
    };
    assert_line(
        event,
        r#"{"event":"group",SUBJECT,"group":"secret/1","verdict":"WA","score":0.3,"max_score":30}"#,
    );
    let mut summary = Summary::new(Verdict::Accepted, None);
    summary.score = Some(Score {
        got: 70.0,
        max: None,
    });
    assert_line(
        result_event(summary),
        r#"{"event":"result",SUBJECT,"verdict":"AC","score":70}"#,
    );
}

#[test]
fn a_result_has_the_fault_of_the_draft_in_its_message() {
    let mut summary = Summary::new(Verdict::Accepted, None);
    summary.draft_fault = Some("overflow".into());
    assert_line(
        result_event(summary.clone()),
        r#"{"event":"result",SUBJECT,"verdict":"AC","message":"overflow"}"#,
    );
    summary.message = Some("slow".into());
    assert_line(
        result_event(summary),
        r#"{"event":"result",SUBJECT,"verdict":"AC","message":"slow\noverflow"}"#,
    );
}

#[test]
fn a_missing_solution_is_null() {
    let subject = Subject {
        solution: None,
        profile: Profile::Draft,
        ..subject()
    };
    let summary = Summary::new(Verdict::NotJudged, None);
    assert_line(
        Event::Result { subject, summary },
        r#"{"event":"result","problem":"sum","solution":null,"profile":"draft","verdict":"NA"}"#,
    );
}

#[test]
fn verify_gives_a_result_or_a_warning() {
    let verified = Verified {
        subject: subject(),
        verdict: Verdict::TimeLimit,
        message: Some("big: too slow".into()),
        score: Some(score(40.0, 100.0)),
        expected: "AC".into(),
        matches: false,
        slowest: Duration::from_secs(2),
    };
    assert_line(
        Event::Verified(verified),
        r#"{"event":"result",SUBJECT,"verdict":"TLE","message":"big: too slow",
            "score":40,"max_score":100,"expected":"AC","matches":false}"#,
    );
    let skipped = Skipped {
        subject: subject(),
        expected: "AC".into(),
        reason: "no compiler".into(),
        message: "skipped a.rs: no compiler".into(),
    };
    assert_line(
        Event::Skipped(skipped),
        r#"{"event":"warning",SUBJECT,"message":"skipped a.rs: no compiler"}"#,
    );
}

#[test]
fn a_listed_problem_has_what_is_known_of_it() {
    let bare = Listed {
        problem: "sum".into(),
        path: "/p/sum".into(),
        ..Listed::default()
    };
    assert_line(
        Event::Listed(bare.clone()),
        r#"{"event":"problem","problem":"sum","path":"/p/sum","cases":0,"state":"untouched",
            "edited":false,"solutions":[]}"#,
    );
    let full = Listed {
        title: Some("A + B".into()),
        language: Some("rust".into()),
        cases: 2,
        verdict: Some(Verdict::WrongAnswer),
        state: PracticeState::Failing,
        edited: true,
        solutions: vec!["/p/sum/a.rs".into(), "/p/sum/b.rs".into()],
        lack: Some("no answers".into()),
        explanation: vec!["by name".into()],
        ..bare
    };
    assert_line(
        Event::Listed(full),
        r#"{"event":"problem","problem":"sum","path":"/p/sum","title":"A + B","language":"rust",
            "cases":2,"verdict":"WA","state":"failing","edited":true,
            "solutions":["/p/sum/a.rs","/p/sum/b.rs"],"message":"no answers",
            "explanation":["by name"]}"#,
    );
}

#[test]
fn listening_and_watching() {
    assert_line(
        Event::Listening { port: 10043 },
        r#"{"event":"listening","port":10043}"#,
    );
    let received = Event::Received {
        problem: "sum".into(),
        path: "/p/sum".into(),
        message: "received sum".into(),
    };
    assert_line(
        received,
        r#"{"event":"problem","problem":"sum","path":"/p/sum","message":"received sum"}"#,
    );
    assert_line(Event::Idle, r#"{"event":"idle"}"#);
}

#[test]
fn stress_finds_a_counterexample_or_none() {
    let found = Counterexample {
        not_checked: Vec::new(),
        subject: subject(),
        case: wrong_answer("", "42", "41"),
        path: "/p/sum/big.in".into(),
        seed: u64::MAX,
        generator_seed: 9,
        size: 3,
        command: "judge stress sum".into(),
        is_new_case: true,
        findings: vec![Finding::Diagnosis(diagnosis().into())],
        message: "found after 5 inputs".into(),
    };
    assert_line(
        Event::Counterexample(found.into()),
        r#"{"event":"counterexample",SUBJECT,"case":"big","verdict":"WA",
            "message":"line 2, token 1: expected 42, got 41","path":"/p/sum/big.in",
            "seed":18446744073709551615,"generator_seed":9,"size":3,"command":"judge stress sum"}"#,
    );
    let survived = Event::Survived {
        subject: subject(),
        verdict: Verdict::Accepted,
        inputs: 100,
        tests: 400,
        seed: 7,
        message: "all passed".into(),
    };
    assert_line(
        survived,
        r#"{"event":"survived",SUBJECT,"verdict":"AC",
            "inputs":100,"tests":400,"seed":7,"message":"all passed"}"#,
    );
}

#[test]
fn a_finding_gives_the_event_its_name() {
    assert_line(
        finding_event(Finding::Diagnosis(diagnosis().into())),
        r#"{"event":"diagnosis","case":"big","message":"index out of bounds","stderr":"panicked",
            "frames":[{"file":"a.rs","line":7,"source":"v[i]"}],SUBJECT}"#,
    );
    let lines = TestLines {
        test: 2,
        tests: 9,
        first_line: 4,
        last_line: 5,
        text: String::new(),
    };
    let narrowed = Narrowed {
        case: "big".into(),
        message: "by test 2".into(),
        lines: lines.clone(),
    };
    assert_line(
        finding_event(Finding::Narrowed(narrowed)),
        r#"{"event":"note","message":"by test 2",SUBJECT}"#,
    );
    let located = Located {
        case: "big".into(),
        lines,
        alone: Alone::Passes,
        path: "big.test-2.in".into(),
        rests_on_guess: false,
    };
    assert_line(
        finding_event(Finding::Located(located.into())),
        r#"{"event":"located","case":"big","test":2,"tests":9,"first_line":4,"last_line":5,
            "passes_alone":true,"path":"big.test-2.in",SUBJECT}"#,
    );
}

#[test]
fn a_check_and_the_slow_lines() {
    let extreme = Extreme {
        shape: "n = 9, ascending".into(),
        verdict: Verdict::TimeLimit,
        usage: Usage::default(),
        input_bytes: ByteSize(20),
        message: None,
        path: Some("check-ascending.in".into()),
    };
    assert_line(
        Event::Extreme {
            subject: subject(),
            extreme: extreme.into(),
        },
        r#"{"event":"extreme",SUBJECT,"shape":"n = 9, ascending","verdict":"TLE","cpu_ms":0,
            "wall_ms":0,"memory_kib":0,"input_bytes":20,"path":"check-ascending.in"}"#,
    );
    let row = CheckRow {
        verdict: Verdict::Accepted,
        is_near_limit: true,
        inputs: "n = 9".into(),
        outcome: "1.5 s of 2 s".into(),
    };
    let checked = Checked {
        verdict: Verdict::NotJudged,
        rows: vec![row],
        notes: vec!["a".into()],
        not_checked: Vec::new(),
        case: Some("check-random".into()),
        command: None,
    };
    assert_line(
        finding_event(Finding::Checked(checked.into())),
        r#"{"event":"checked","verdict":"NA","rows":[{"verdict":"AC","is_near_limit":true,
            "inputs":"n = 9","outcome":"1.5 s of 2 s"}],"notes":["a"],"not_checked":[],
            "case":"check-random",SUBJECT}"#,
    );
    let hotspots = Hotspots {
        case: "big".into(),
        lines: vec![Hotspot {
            frame: diagnosis().frames.remove(0),
            share: 0.5,
        }],
        message: "where".into(),
    };
    assert_line(
        finding_event(Finding::Hotspots(hotspots)),
        r#"{"event":"hotspots","case":"big",
            "lines":[{"file":"a.rs","line":7,"source":"v[i]","share":0.5}],"message":"where",SUBJECT}"#,
    );
}

#[test]
fn notes_warnings_and_errors() {
    assert_line(Event::Note("a".into()), r#"{"event":"note","message":"a"}"#);
    assert_line(
        Event::Warning("b".into()),
        r#"{"event":"warning","message":"b"}"#,
    );
    assert_line(
        Event::Error("c".into()),
        r#"{"event":"error","message":"c"}"#,
    );
    let guess = Event::Guess {
        message: "a guess".into(),
        format: "n: 1..9".into(),
    };
    assert_line(
        guess,
        r#"{"event":"note","message":"a guess","format":"n: 1..9"}"#,
    );
}

#[test]
fn no_control_character_reaches_the_terminal() {
    assert_line(
        Event::Note("\x1b[2J \x7f \u{9b} é".into()),
        r#"{"event":"note","message":"\u001b[2J \u007f \u009b é"}"#,
    );
}

#[test]
fn drawings_and_comparisons_have_no_line() {
    let drawing = Finding::Drawing {
        case: "big".into(),
        bytes: b"#".into(),
    };
    assert_eq!(line(&finding_event(drawing)), None);
    assert_eq!(line(&Event::Compared(Vec::new())), None);
}
