//! A command that a message suggests works if it is pasted.

use crate::support::programs::{PRODUCT, SUM, on_numbers};
use crate::support::{Folder, Outcome, text};

/// Two problems, so that a command must name its own. `my a` has two solutions.
fn two_problems() -> Folder {
    let folder = Folder::new();
    folder
        .problem("b", SUM)
        .problem("my a", SUM)
        .write("problems/my a/brute.rs", SUM);
    folder
}

/// Runs the command in backticks that starts with `start`.
#[track_caller]
fn paste(folder: &Folder, outcome: &Outcome, start: &str) -> Outcome {
    let printed = format!("{}{}", outcome.stdout, outcome.stderr);
    let mut quoted = printed.split('`').skip(1).step_by(2);
    let command = quoted.find(|it| it.starts_with(start)).expect(&printed);
    assert!(!command.contains('\n'), "{command}");
    folder.judge(command.strip_prefix("judge ").unwrap())
}

#[test]
fn a_command_names_the_problem_and_the_solution() {
    let folder = two_problems();
    let guess = folder.judge("stress 'my a' --runs 1");
    paste(&folder, &guess, "judge format").exits(0);
    assert!(folder.path("problems/my a/problem.toml").exists());

    let noisy = on_numbers(r#"for n in 0..99 { eprintln!("print {n}."); }"#);
    let failure = folder
        .write("problems/my a/other.rs", noisy)
        .judge("test 'my a' --solution other.rs");
    failure.never_says("print 50.");
    paste(&folder, &failure, "judge run").says("print 50.");
}

#[test]
fn a_comment_in_a_format_does_not_end_the_command() {
    let folder = two_problems();
    let format = "'# two numbers\na: 1..9, b: 1..9'";
    let mut stress = format!("stress 'my a' --solution other.rs --format {format}");
    folder.write("problems/my a/other.rs", PRODUCT);
    for _ in 0..2 {
        let found = folder.json(&stress).events("counterexample").remove(0);
        stress = text(&found, "command").replacen("judge ", "", 1);
        assert!(!stress.contains('\n'), "{stress}");
        assert_eq!(text(&found, "case"), "stress-1");
    }
    assert_eq!(folder.read("problems/my a/tests/stress-1.in"), "1 1\n");
}
