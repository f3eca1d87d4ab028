//! Kattis packages, and `verify`.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::layouts::holds;
use crate::support::programs::{ECHO, ENDLESS, PRODUCT, SUM, helper, main_of, on_numbers};
use crate::support::running::reset_signals;
use crate::support::{Folder, wait_until};

const NEW: &str =
    "problem_format_version: 2025-09\nname: {en: Sum, sv: Summa}\nlimits: {time_limit: 0.5}\n";

fn package(yaml: &str) -> Folder {
    let folder = Folder::bare();
    folder
        .write("p/problem.yaml", yaml)
        .write("p/data/sample/1.in", "1 2")
        .write("p/data/sample/1.ans", "3");
    folder
        .write("p/data/secret/big/1.in", "2 2")
        .write("p/data/secret/big/1.ans", "4");
    folder
}

#[test]
fn check_uses_the_input_validators_that_run() {
    let folder = package(NEW);
    let check = "check --format 'a: 1..9, b: 1..9'";
    let crashes = on_numbers("assert!(v[0] + v[1] < 18);");
    folder.write("p/solution.rs", crashes).judge(check).exits(1);
    let exits = |code: &str| on_numbers(&format!("std::process::exit({code});"));
    folder
        .write(
            "p/input_validators/small.rs",
            exits("42 + i32::from(v[0] + v[1] == 18)"),
        )
        .write("p/input_validators/broken.rs", exits("1"))
        .write("p/input_validators/layout.ctd", "EOF")
        .judge(check)
        .exits(0)
        .says("1 shape could not be tried: the validator refuses the input")
        .says("do not run here: broken.rs");
}

#[test]
fn both_versions_are_read() {
    for (yaml, statement) in [
        ("name: Sum\n", "problem_statement/problem.en.tex"),
        (NEW, "statement/problem.en.pdf"),
    ] {
        let folder = package(yaml);
        folder
            .write("p/.timelimit", "0.5")
            .write(&format!("p/{statement}"), "")
            .write("p/submissions/accepted/a.rs", SUM);
        folder.json("test").is("NA");
        holds(&folder, "p", "p/solution.rs", "sample/1:AC secret/big/1:AC");
        folder
            .judge("show")
            .says("Sum time limit 500 ms")
            .says(statement)
            .never_says("secret/big");
    }
}

#[test]
fn the_default_validator_takes_its_flags() {
    for (flags, output, answer, verdict) in [
        ("", "yes\n\n  NO", "YES no", "AC"),
        ("case_sensitive", "yes", "YES", "WA"),
        ("space_change_sensitive", "a  b", "a b", "WA"),
        ("", "1.0", "1.00", "WA"),
        ("float_tolerance 1e-3", "1.0005e0", "1.0", "AC"),
        ("float_absolute_tolerance 1e-3", "1000.5", "1000.0", "WA"),
        ("float_relative_tolerance 1e-3", "1000.5", "1000.0", "AC"),
        ("float_relative_tolerance 1e-3", "0.0001", "0.0", "WA"),
    ] {
        let folder = package(&format!("validator_flags: {flags}\n"));
        folder
            .remove("p/data/secret")
            .write("p/domjudge-problem.ini", "timelimit='2'")
            .write("p/a.rs", ECHO);
        folder
            .write("p/data/sample/1.in", output)
            .write("p/data/sample/1.ans", answer)
            .json("test")
            .is(verdict);
    }
}

#[test]
fn a_test_group_has_flags_of_its_own() {
    let folder = package(NEW);
    folder
        .write("p/a.rs", SUM)
        .write("p/data/sample/1.ans", "3.01")
        .write("p/data/secret/big/1.ans", "4.01");
    folder.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, '0.1']",
    );
    folder.json("test").cases_are("sample/1:WA secret/big/1:AC");
}

#[test]
fn a_custom_validator_speaks_by_42_and_43() {
    let validator = helper(
        r#"let arguments: Vec<String> = std::env::args().collect();
        assert!(arguments[3].ends_with('/') && arguments[4] == "flag" && file(1).contains(' '));
        fs::write(format!("{}judgemessage.txt", arguments[3]), "my reason").unwrap();
        process::exit(if io::read_to_string(io::stdin()).unwrap() == file(2) { codes::RIGHT } else { 43 });"#,
    );
    let folder = package("validation: custom\nvalidator_flags: flag\n");
    folder.write("p/.timelimit", "2").write(
        "p/output_validators/v/main.rs",
        format!("mod codes;\n{validator}"),
    );
    folder.write(
        "p/output_validators/v/codes.rs",
        "pub const RIGHT: i32 = 42;",
    );
    holds(&folder, "p", "p/solution.rs", "sample/1:AC secret/big/1:AC");
    folder.json("test").is("WA").says("my reason");
    folder
        .write("p/solution.rs", SUM)
        .replace("p/output_validators/v/codes.rs", "42", "0")
        .json("test")
        .is("JE");
}

#[test]
fn an_interactive_validator_talks_to_the_solution() {
    let folder = package(&format!("{NEW}type: [interactive]\n"));
    let validator = r#"print!("{}", file(1)); let reply = io::stdin().lines().next().unwrap().unwrap();
        process::exit(if reply == file(2).trim() { 42 } else { 43 });"#;
    folder.write("p/output_validator/nested/validate.rs", helper(validator));
    let one_line = |source: &str| {
        source.replace(
            "std::io::read_to_string(std::io::stdin())",
            "std::io::stdin().lines().next().unwrap()",
        )
    };
    folder.write("p/a.rs", one_line(SUM)).json("test").is("AC");
    folder
        .write("p/a.rs", one_line(PRODUCT))
        .json("test")
        .is("WA");
}

#[test]
fn verify_holds_each_submission_to_its_folder() {
    let folder = package(&NEW.replace("0.5", "0.2"));
    folder
        .write("p/submissions/accepted/a.rs", SUM)
        .write("p/submissions/accepted/b/main.rs", SUM)
        .write("p/submissions/accepted/c.hs", "");
    folder
        .write("p/submissions/wrong_answer/a.rs", PRODUCT)
        .write("p/submissions/time_limit_exceeded/a.rs", ENDLESS);
    folder.write("p/submissions/run_time_error/a.rs", main_of("panic!();"));
    let outcome = folder.judge("verify");
    outcome
        .exits(0)
        .says("ok TLE TLE")
        .says("skipped AC - - accepted/c.hs")
        .says("5 of 5 submissions got the expected verdict; 1 skipped");
    folder
        .write("p/submissions/wrong_answer/a.rs", SUM)
        .judge("verify")
        .exits(1)
        .says("MISMATCH WA AC");
    Folder::with_sum()
        .judge("verify")
        .exits(2)
        .says("no submissions");
}

#[test]
fn an_unstated_time_limit_is_measured_from_the_jury() {
    let burning = |ms: u32| {
        SUM.replace("println", &format!("extern \"C\" {{ fn clock() -> i64; }} while unsafe {{ clock() }} < {ms}000 {{}} println"))
    };
    let limit = |folder: &Folder| {
        folder.json("test --case sample/1").events("case")[0]["time_limit_ms"].clone()
    };
    let folder = package("");
    folder
        .write("p/a.rs", SUM)
        .json("test")
        .is("AC")
        .says("states no time limit");
    assert_eq!(
        limit(folder.write("p/submissions/accepted/a.rs", burning(1))),
        1000
    );
    assert_eq!(
        limit(folder.write("p/submissions/accepted/a.rs", burning(450))),
        3000
    );
}

#[test]
fn what_is_malformed_or_unsupported_is_named_and_spares_the_rest() {
    let folder = package("");
    folder
        .write("p/a.rs", SUM)
        .write("q/a.rs", SUM)
        .write("q/1.in", "1")
        .write("q/1.out", "1");
    for (yaml, cause) in [
        ("name: [", "p/problem.yaml"),
        ("type: submit-answer", "`submit-answer`"),
        (
            "type: [multi-pass]\nlimits: {validation_passes: 0}",
            "limits.validation_passes",
        ),
        ("limits: {memory: lots}", "limits.memory"),
        ("validator_flags: roughly", "roughly"),
    ] {
        folder
            .write("p/problem.yaml", yaml)
            .json("test")
            .exits(2)
            .results_are("p:JE q:AC")
            .says(cause);
    }
}

#[test]
fn verify_runs_the_validator_on_each_case() {
    let folder = Folder::with_sum();
    folder
        .write("problems/a/submissions/accepted/a.rs", SUM)
        .write(
            "problems/a/validator.rs",
            on_numbers("assert!(v[0] <= 100);"),
        );
    folder.judge("verify").exits(0);
    folder
        .case("a", "big", "5000 1\n", "5001\n")
        .judge("verify")
        .exits(2)
        .says("validator.rs refuses problems/a/tests/big.in")
        .never_says("1.in");
}

#[test]
fn an_interrupted_verify_has_no_total() {
    let folder = Folder::with_sum();
    let started = folder.path("started");
    let stall = format!("fs::write({started:?}, \"\"); thread::park();");
    folder
        .write("judge.toml", "confine = false\ntime_limit = 900")
        .write("problems/a/submissions/accepted/a.rs", SUM)
        .write("problems/a/submissions/accepted/b.rs", main_of(&stall));
    let mut command = folder.command("verify --jobs 1");
    reset_signals(&mut command);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    wait_until("the second one runs", || started.exists().then_some(()));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        printed.contains("a.rs") && !printed.contains(" of "),
        "{printed}"
    );
}
