//! The interactor says a number, and wants its double.

use crate::support::Folder;
use crate::support::programs::{helper, main_of};

const INTERACTOR: &str = r#"let n: i32 = file(1).trim().parse().unwrap();
    println!("{n}");
    let reply = io::stdin().lines().next().unwrap().unwrap();
    fs::write(std::env::args().nth(2).unwrap(), &reply).unwrap();
    if reply != (2 * n).to_string() { eprintln!("not the double"); process::exit(1); }"#;

fn problem(interactor: &str, solution: &str) -> Folder {
    let folder = Folder::new();
    let read =
        "let read = || io::stdin().lines().next().unwrap().unwrap().parse::<i32>().unwrap();";
    folder
        .write(
            "judge.toml",
            "time_limit = 0.5\nhelper_time_limit = 2\noutput_limit = 1",
        )
        .write("problems/a/tests/1.in", "21");
    folder
        .write("problems/a/interactor.rs", helper(interactor))
        .write(
            "problems/a/solution.rs",
            main_of(&format!("{read} {solution}")),
        );
    folder
}

#[test]
fn a_right_dialogue_passes_and_a_checker_may_have_the_last_word() {
    let folder = problem(INTERACTOR, "println!(\"{}\", 2 * read());");
    folder.json("test").is("AC");
    folder
        .write(
            "problems/a/checker.rs",
            helper("process::exit((file(2) == \"42\").into());"),
        )
        .json("test")
        .is("WA");
}

#[test]
fn a_refusal_outranks_the_crash_or_the_wait_that_follows() {
    for then in [
        "",
        "read();",
        "thread::park();",
        "loop { println!(\"0\"); }",
    ] {
        let folder = problem(
            INTERACTOR,
            &format!("println!(\"{{}}\", read() + 1); {then}"),
        );
        folder.json("test").is("WA").says("not the double");
        folder.judge("test").says("< 21 > 22");
    }
}

#[test]
fn the_solutions_own_fault_is_not_laid_on_the_interactor() {
    problem(INTERACTOR, "read(); panic!();")
        .json("test")
        .is("RE");
    problem(INTERACTOR, "println!(\"{}\", 2 * read()); panic!();")
        .json("test")
        .is("RE");
    problem(INTERACTOR, "loop { std::hint::spin_loop(); }")
        .json("test")
        .is("TLE");
    let slow_reader = "for _ in io::stdin().lines() { thread::sleep(Duration::from_millis(1)); println!(\"no\"); }";
    problem(slow_reader, "loop { println!(\"?\"); }")
        .json("test")
        .is("TLE");
    problem(
        "io::copy(&mut io::stdin(), &mut io::sink());",
        "loop { io::stdout().write_all(&[b'?'; 9999]); }",
    )
    .json("test")
    .is("OLE");
}

#[test]
fn when_both_wait_the_hint_is_to_flush() {
    let solution = "let mut out = io::BufWriter::new(io::stdout()); writeln!(out, \"{}\", 2 * read()); read();";
    problem(INTERACTOR, solution)
        .json("test")
        .is("TLE")
        .says("flush");
}

#[test]
fn an_interactor_that_crashes_or_hangs_is_a_judge_error() {
    problem("panic!();", "read();").json("test").is("JE");
    problem("thread::park();", "read();")
        .json("test")
        .is("JE")
        .says("hung");
    problem("thread::park();", "")
        .json("test")
        .is("JE")
        .says("hung");
}

#[test]
fn an_interactive_problem_with_no_interactor_is_not_judged() {
    Folder::with_sum()
        .write("problems/a/problem.toml", "interactive = true")
        .json("test")
        .is("NA")
        .says("judge new a --interactor");
}
