//! What people see of a result.

use std::path::Path;
use std::time::Duration;

use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use super::{case, diagnosis, evidence, group, page, plain, score, subject, window, wrong_answer};
use crate::model::{
    BuildReport, CaseReport, Event, Finding, Narrowed, Summary, TestLines, Verdict,
};
use crate::report::block::Block;
use crate::report::{messages, quote, screen};
use crate::text::shown;

fn block(cases: impl IntoIterator<Item = CaseReport>) -> Block {
    let cases = Vec::from_iter(cases);
    let names = cases.iter().map(|case| case.name.clone()).collect();
    let wall = Duration::from_millis(250);
    let mut block = Block::built(BuildReport::new(subject(), wall, names));
    for case in cases {
        block.add(case);
    }
    block
}

fn pass(name: &str) -> CaseReport {
    case(name, Verdict::Accepted, None)
}

fn render(block: &Block, verdict: Verdict, width: usize) -> String {
    plain(&block.lines(page(width), &Summary::new(verdict, None), None))
}

#[test]
fn a_pass_has_a_row_for_each_case() {
    let mut slow = pass("big");
    slow.usage.cpu = Duration::from_millis(1500);
    assert_snapshot!(render(&block([pass("sample"), slow]), Verdict::Accepted, 80), @r"
    sum  a.rs  built in 250 ms
      AC  sample   12 ms / 2 s    3 MiB
      AC  big      1.5 s / 2 s    3 MiB
    AC  2 of 2 passed   slowest 1.5 s of 2 s
    ");
}

#[test]
fn many_passes_share_one_row() {
    let block = block((1..=13).map(|number| pass(&number.to_string())));
    assert_snapshot!(render(&block, Verdict::Accepted, 80), @r"
    sum  a.rs  built in 250 ms
      AC  13 cases
    AC  13 of 13 passed   slowest 12 ms of 2 s
    ");
}

#[test]
fn a_wrong_answer_has_a_diff_that_points_at_the_token() {
    let block = block([pass("sample"), wrong_answer("1 ", "42", "41")]);
    assert_snapshot!(render(&block, Verdict::WrongAnswer, 80), @r"
    sum  a.rs  built in 250 ms
      AC  sample   12 ms / 2 s    3 MiB
      WA  big      12 ms / 2 s    3 MiB

      big: line 2, token 2: expected 42, got 41
        1   YES
        2 - 1 42
        2 + 1 41
              ^^
        3   end
      - expected  + yours   1 of 3 lines differs
      output: big.out
      input: big.in
        40 2

    WA  1 of 2 passed   slowest 12 ms of 2 s
    ");
}

#[test]
fn a_crash_has_both_ends_of_stderr_and_then_the_diagnosis() {
    let mut crash = case("big", Verdict::RuntimeError, Some("exit code 101"));
    crash.evidence = Some(evidence("40 2\n"));
    for step in 1..=20 {
        crash.stderr.push(format!("step {step}\n").as_bytes());
    }
    let mut block = block([crash]);
    block.findings.push(Finding::Diagnosis(diagnosis().into()));
    assert_snapshot!(render(&block, Verdict::RuntimeError, 80), @r"
    sum  a.rs  built in 250 ms
      RE  big   12 ms / 2 s    3 MiB

      big: exit code 101
      input: big.in
        40 2
      stderr:
        step 1
        step 2
        step 3
        step 4
        step 5
        step 6
        … at least 8 more lines; `judge run sum --case big` prints them all
        step 15
        step 16
        step 17
        step 18
        step 19
        step 20

    RE  0 of 1 passed   slowest 12 ms of 2 s

      debug prints of big:
        i = 3
      big with checks: index out of bounds
        a.rs:7  v[i]
    ");
}

#[test]
fn scores_have_a_row_for_each_group() {
    let mut block = block([pass("1"), case("2", Verdict::TimeLimit, Some("too slow"))]);
    let mut blocked = group("all", Verdict::NotJudged, score(0.0, 50.0));
    blocked.blocked_by = Some("medium".into());
    block.groups = vec![
        group("small", Verdict::Accepted, score(12.5, 12.5)),
        group("medium", Verdict::TimeLimit, score(0.0, 37.5)),
        blocked,
    ];
    let mut summary = Summary::new(Verdict::TimeLimit, None);
    summary.score = Some(score(12.5, 100.0));
    assert_snapshot!(plain(&block.lines(page(80), &summary, None)), @r"
    sum  a.rs  built in 250 ms
      AC  1   12 ms / 2 s    3 MiB
      TLE 2   12 ms / 2 s    3 MiB

      2: too slow

      AC  small   12.5 of 12.5
      TLE medium   0 of 37.5
      NA  all        0 of 50  depends on medium, which did not pass

    TLE  12.5 of 100   1 of 2 passed   slowest 12 ms of 2 s
    ");
}

/// `plain` would remove a sequence that was not escaped, so each one here proves an escape.
#[test]
fn terminal_escapes_are_shown_as_text() {
    let mut report = wrong_answer("", "42", "\x1b[2J");
    report.name = "a\x1b[1m".into();
    report.stderr.push(b"\x1b]0;title\x07 \xff\rover\n");
    let mut block = block([report]);
    block.subject.problem = "sum\u{202e}".into();
    assert_snapshot!(render(&block, Verdict::WrongAnswer, 80), @r"
    sum\u{202e}  a.rs  built in 250 ms
      WA  a\x1b[1m   12 ms / 2 s    3 MiB

      a\x1b[1m: line 2, token 1: expected 42, got \x1b[2J
        1   YES
        2 - 42
        2 + \x1b[2J
            ^^^^^^^
        3   end
      - expected  + yours   1 of 3 lines differs
      output: big.out
      input: big.in
        40 2
      stderr:
        \x1b]0;title\x07 \xff\rover

    WA  0 of 1 passed   slowest 12 ms of 2 s
    ");
    let warning = messages::lines(page(80), &Event::Warning("a\x1b[2J\nb\u{9b}".into()));
    assert_eq!(plain(&warning), "warning: a\\x1b[2J\n  b\\u{9b}");
}

#[test]
fn debug_prints_keep_their_colours_on_each_row_and_no_other_escape() {
    let stderr = format!("\x1b[33m{}\x1b[0mc\x1b[2J\nplain\n", "a".repeat(37));
    let lines = quote::head_and_tail(page(40), "stderr", stderr.as_bytes(), None);
    let first = format!("    \x1b[33m{}\x1b[0m", "a".repeat(36));
    let second = "    \x1b[33ma\x1b[0mc\\x1b[2J\x1b[0m";
    assert_eq!(lines[1..], [&first, second, "    plain"]);
}

#[test]
fn a_command_is_never_broken_across_lines() {
    let command = "`judge run 'a long name' --solution other.cpp --case 12`";
    let lines = page(40).wrap("", &format!("so `x y` and {command} prints them"));
    assert_eq!(lines, ["so `x y` and", command, "prints them"]);
}

#[test]
fn a_drawing_keeps_its_colours_and_no_other_escape() {
    let bytes = format!("\x1b[31m#\x1b[2J\n\x1b[1m{}\x1b[32m!\n..\n", "#".repeat(50));
    let expected = [
        "  \x1b[31m#\\x1b[2J\x1b[0m".to_owned(),
        format!("  \x1b[1m{}\x1b[0m", "#".repeat(38)),
        "  ..".to_owned(),
    ];
    assert_eq!(quote::drawing(page(40), bytes.as_bytes(), 9, ""), expected);
}

#[test]
fn a_narrow_screen_wraps_prose_cuts_names_and_scrolls_to_the_difference() {
    let wrong = wrong_answer(&"1000 ".repeat(20), "42", "41");
    let block = block([pass("secret/group-1/random-07"), wrong]);
    let text = render(&block, Verdict::WrongAnswer, 44);
    assert!(text.lines().all(|line| line.width() <= 44), "{text}");
    assert_snapshot!(text, @r"
    sum  a.rs  built in 250 ms
      AC  …p-1/random-07   12 ms / 2 s    3 MiB
      WA  big              12 ms / 2 s    3 MiB

      big: line 2, token 21: expected 42, got 41
        1   YES
        2 - … 1000 1000 1000 42
        2 + … 1000 1000 1000 41
                             ^^
        3   end
      - expected  + yours   1 of 3 lines differs
      output: big.out
      input: big.in
        40 2

    WA  1 of 2 passed   slowest 12 ms of 2 s
    ");
    let note = Event::Note("run it with --no-time-limit, and then with --fail-fast".into());
    let wrapped = messages::lines(page(44), &note);
    assert_eq!(
        wrapped,
        ["run it with --no-time-limit, and then with", "--fail-fast"]
    );
}

#[test]
fn a_short_screen_keeps_the_heading_and_the_verdict() {
    let block = block([pass("1"), pass("2"), wrong_answer("1 ", "42", "41")]);
    let summary = Summary::new(Verdict::WrongAnswer, None);
    for height in 4..20 {
        let text = plain(&screen::fit(page(80), height, &block, &summary, None));
        assert!(text.lines().count() <= height, "{height}:\n{text}");
        assert!(text.starts_with("sum  a.rs"), "{text}");
        assert!(text.ends_with("\nWA  2 of 3 passed   slowest 12 ms of 2 s"));
        assert!(text.contains("expected 42, got 41"), "{text}");
    }
}

#[test]
fn a_named_test_takes_the_place_of_the_inputs_first_lines() {
    let mut block = block([wrong_answer("1 ", "42", "41")]);
    block.findings.push(Finding::Narrowed(Narrowed {
        message: "by test 9".into(),
        case: "big".into(),
        lines: TestLines {
            first_line: 7,
            last_line: 7,
            text: "5 5\n".into(),
            ..TestLines::default()
        },
    }));
    let text = render(&block, Verdict::WrongAnswer, 80);
    assert!(
        text.contains("input: big.in\n  by test 9\n    5 5\n\nWA"),
        "{text}"
    );
    assert!(text.ends_with("of 2 s") && !text.contains("40 2"), "{text}");
}

#[test]
fn no_line_is_spent_to_hide_one_line() {
    for total in 1..40 {
        let text = "x\n".repeat(total);
        let lines = vec!["x".to_owned(); total];
        for shown in [
            quote::head(page(80), &lines, 5, None),
            quote::excerpt(page(80), &window(&text), 5),
            quote::drawing(page(80), text.as_bytes(), 5, ""),
            quote::head_and_tail(page(80), "stderr", text.as_bytes(), None),
        ] {
            assert!(!plain(&shown).contains(" 1 more"), "{shown:?}");
        }
    }
}

#[test]
fn rusts_backtrace_is_left_out_of_stderr() {
    let stderr = "  mine\nboom\nstack backtrace:\n   0: main\n        at a.rs:1:2\n\
                  note: Some details are omitted, run with `RUST_BACKTRACE=full`\nlast\n";
    let lines = quote::head_and_tail(page(80), "stderr", stderr.as_bytes(), None);
    assert_eq!(plain(&lines), "  stderr:\n      mine\n    boom\n    last");
}

#[test]
fn a_path_is_never_broken_across_lines() {
    let long = format!("{}1.in", "folder/".repeat(9));
    let spaced = shown(Path::new("Round 900/A. Two Sums/1.in"));
    shown(Path::new("Round 900/A. Two Sums/1.ans"));
    for indent in 0..40 {
        let words = "a ".repeat(indent);
        for path in [&long, &spaced] {
            let lines = page(40).wrap("  ", &format!("{words}{path}; and more"));
            assert!(lines.iter().any(|line| line.contains(path)), "{lines:?}");
        }
        let lines = quote::head(page(40), &[format!("{words}{long}:3: error")], 9, None);
        assert!(lines.iter().any(|line| line.contains(&long)), "{lines:?}");
    }
}
