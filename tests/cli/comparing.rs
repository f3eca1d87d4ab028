//! Comparisons and checkers. The solution echoes, so each case's input is the output to judge.

use crate::support::Folder;
use crate::support::programs::{ECHO, helper, main_of};

/// Each row is an output, an answer and the verdict.
#[track_caller]
fn check(settings: &str, rows: &[(&str, &str, &str)]) {
    let folder = Folder::new();
    // `$` ends the output early, and `^` is a carriage return, since inputs are cleaned.
    let solution = main_of(
        r#"print!("{}", io::read_to_string(io::stdin()).unwrap().split('$').next().unwrap().replace('^', "\r"));"#,
    );
    folder
        .write("judge.toml", settings)
        .write("problems/a/solution.rs", solution);
    for (number, (output, answer, _)) in rows.iter().enumerate() {
        folder.case("a", &number.to_string(), format!("{output}$"), answer);
    }
    let expected: Vec<String> = rows
        .iter()
        .enumerate()
        .map(|(number, row)| format!("{number}:{}", row.2))
        .collect();
    folder.json("test").cases_are(&expected.join(" "));
}

#[test]
fn lines_forgives_only_space_at_the_ends() {
    check(
        "",
        &[
            ("1 2  \n3\n\n\n", "1 2\n3\n", "AC"),
            ("1 2^\n3", "1 2 \n3\n\n", "AC"),
            (" 1 2\n", "1 2\n", "PE"),
            ("1  2\n", "1 2\n", "PE"),
            ("1\n\n2\n", "1\n2\n", "PE"),
            (" 1 3\n", "1 2\n", "WA"),
            ("1\n", "1\n2\n", "WA"),
            ("1\n2\n", "1\n", "WA"),
            ("yes\n", "YES\n", "WA"),
            ("1.0\n", "1.00\n", "WA"),
            ("", "", "AC"),
            ("0\n", "", "WA"),
            ("", "0\n", "WA"),
        ],
    );
}

#[test]
fn exact_forgives_nothing_and_tokens_all_layout() {
    check(
        "compare = 'exact'",
        &[
            ("1\n", "1\n", "AC"),
            ("1", "1\n", "PE"),
            ("1 \n", "1\n", "PE"),
            ("1\n", "1\n\n", "PE"),
        ],
    );
    check(
        "compare = 'tokens'",
        &[("\n 1\t\n2", "1 2\n", "AC"), ("12", "1 2", "WA")],
    );
    check(
        "ignore_case = true",
        &[("yEs\n", "YES\n", "AC"), ("no\n", "YES\n", "WA")],
    );
}

#[test]
fn a_tolerance_covers_finite_decimals_alone() {
    check(
        "tolerance = 1e-6",
        &[
            ("0.3333335", "0.333333", "AC"),
            ("0.333335", "0.333333", "WA"),
            ("1000000.5", "1000000.0", "AC"),
            ("1e3", "1000.0", "AC"),
            ("-0.0", "0.0", "AC"),
            ("2", "2.0000001", "AC"),
            ("nan", "1.0", "WA"),
            ("inf", "1e308", "WA"),
            ("1e999", "1e308", "WA"),
            ("1000001", "1000000", "WA"),
            (
                "123456789012345678901234567891",
                "123456789012345678901234567890",
                "WA",
            ),
            ("Case 1.0", "case 1.0", "WA"),
        ],
    );
}

#[test]
fn output_that_is_not_utf8_is_compared_as_bytes_and_shown_escaped() {
    let folder = Folder::new();
    folder
        .problem("a", ECHO)
        .case("a", "1", b"a\xff\n", b"a\xff\n")
        .case("a", "2", b"a\xfe\n", b"a\xff\n");
    folder.json("test").cases_are("1:AC 2:WA");
    folder.judge("test").says(r"expected a\xff, got a\xfe");
}

#[test]
fn a_checker_speaks_by_testlibs_exit_codes() {
    let folder = Folder::new();
    let checker = r#"assert_eq!((file(1), file(3).as_str()), (file(2), "jury\n")); eprintln!("my reason");
        match file(2).trim().parse() { Ok(code) => process::exit(code), _ => process::abort() }"#;
    folder
        .write("problems/a/solution.rs", ECHO)
        .write("problems/a/checker.rs", helper(checker));
    for name in ["0", "1", "2", "3", "4", "7", "8", "crash"] {
        folder.case("a", name, name, "jury");
    }
    folder
        .json("test")
        .cases_are("0:AC 1:WA 2:PE 3:JE 4:PE 7:JE 8:PE crash:JE")
        .results_are("a:WA")
        .exits(2);
    folder.judge("test --case 1").exits(1).says("1: my reason");
}

#[test]
fn a_checker_that_hangs_or_does_not_compile_is_a_judge_error() {
    let folder = Folder::with_sum();
    folder.write("judge.toml", "helper_time_limit = '300ms'");
    folder
        .write("problems/a/checker.rs", main_of("thread::park();"))
        .json("test")
        .is("JE")
        .says("the checker hung");
    folder
        .write("problems/a/checker.rs", "oops")
        .json("test")
        .is("JE")
        .says("checker.rs does not compile");
}

#[test]
fn a_checker_that_throws_is_no_wrong_answer() {
    needs!("python3");
    let folder = Folder::with_sum();
    folder
        .write("problems/a/checker.py", "import sys\nsys.exit(0)")
        .json("test")
        .is("AC");
    folder
        .write("problems/a/checker.py", "int('x')")
        .json("test")
        .is("JE")
        .says("ValueError");
}

#[test]
fn named_files_stand_in_for_stdin_and_stdout() {
    let folder = Folder::new();
    folder.write("judge.toml", "input_file = 'a.in'\noutput_file = 'a.out'");
    folder
        .problem(
            "a",
            &main_of(
                r#"println!("noise"); fs::write("a.out", fs::read("a.in").unwrap()).unwrap();"#,
            ),
        )
        .case("a", "1", "7\r\n", "7");
    folder.json("test").is("AC");
    folder.judge("run --case 1").exits(0).says("7");
    folder
        .write("problems/a/solution.rs", main_of("println!(\"7\");"))
        .json("test")
        .is("WA")
        .says("wrote no file a.out");
}

#[test]
fn huge_unlike_outputs_give_a_bounded_diff() {
    let folder = Folder::new();
    let lines = |first: u32, count: u32| {
        (first..first + count)
            .map(|number| format!("{number}\n"))
            .collect::<String>()
    };
    folder.problem("a", ECHO).case(
        "a",
        "1",
        lines(0, 1000) + &lines(5_000_000, 200_000),
        lines(0, 300_000),
    );
    let line = "7 ".repeat(2_000_000);
    folder.case(
        "a",
        "2",
        format!("{line}8 {line}"),
        format!("{line}9 {line}"),
    );
    let outcome = folder.judge("test");
    outcome
        .says("line 1001, token 1: expected 1000, got 5000000")
        .says("expected 300000 lines, got 201000");
    outcome.says("line 1, token 2000001: expected 9, got 8");
    folder.judge("test --case 2").says("7 7 8 7 7");
    assert!(outcome.stdout.len() < 4000, "{}", outcome.stdout);
}

#[test]
fn a_checker_can_refuse_a_case_with_no_answer_but_cannot_pass_it() {
    Folder::with_sum()
        .write("problems/a/tests/odd.in", "3 4")
        .write("problems/a/tests/even.in", "4 4")
        .write(
            "problems/a/checker.rs",
            helper(r#"process::exit(i32::from(file(2) == "7\n"));"#),
        )
        .json("test")
        .cases_are("1:AC even:NA odd:WA")
        .is("WA");
}
