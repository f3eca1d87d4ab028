//! Problems with several right answers. This one wants any two numbers with a given sum.

use crate::support::Folder;
use crate::support::programs::{helper, on_numbers};

const CHECKER: &str = r#"let sum = |n| file(n).split_whitespace().map(|t| t.parse::<i64>().unwrap()).sum::<i64>();
    process::exit((sum(1) != sum(2)).into());"#;

fn problem(body: &str) -> Folder {
    let folder = Folder::new();
    folder
        .case("a", "1", "0\n", "0 0\n")
        .case("a", "2", "5\n", "2 3\n")
        .write("problems/a/solution.rs", on_numbers(body));
    folder
}

fn right() -> Folder {
    problem(r#"println!("0 {}", v[0]);"#)
}

fn with_many(folder: Folder) -> Folder {
    folder.write(
        "problems/a/problem.toml",
        "answers = 'many'\nformat = 'n: 0..9'",
    );
    folder
}

#[test]
fn another_output_is_shown_and_never_passes_without_a_checker() {
    let folder = with_many(right());
    folder.json("test").is("NA").cases_are("1:AC 2:NA");
    let shown = [
        "may be right too",
        "NA 1 of 2 passed, 1 undecided",
        "- 2 3",
        "+ 0 5",
        "judge new a --checker",
        "!expected",
    ];
    folder.judge("test").says_all(&shown);
    assert_eq!(
        folder.json("list").events("problem")[0]["state"],
        "undecided"
    );
    folder.judge("accept").exits(0).says("nothing was saved");

    folder.write("problems/a/checker.rs", helper(CHECKER));
    folder.json("test").is("AC");
    folder.write(
        "problems/a/solution.rs",
        on_numbers(r#"println!("1 {}", v[0]);"#),
    );
    folder.json("test").is("WA");
}

#[test]
fn stress_and_check_compare_no_outputs_but_find_a_crash() {
    let folder = with_many(right());
    folder.write(
        "problems/a/brute.rs",
        on_numbers(r#"println!("{} 0", v[0]);"#),
    );
    let stress = folder.json("stress --runs 9");
    assert_eq!(stress.exits(0).pairs("survived", "problem"), "a:NA");
    stress.says("judge new a --checker");
    folder
        .judge("stress --case 2")
        .exits(2)
        .says("no failure was found");
    folder
        .judge("check")
        .exits(0)
        .says("answers were not compared: the problem has several");
    folder
        .judge_with_stdin("add", "4")
        .exits(0)
        .never_says("warning");

    folder.replace(
        "problems/a/solution.rs",
        "println",
        "assert!(v[0] != 7); println",
    );
    let stress = folder.json("stress --runs 200 --seed 1");
    assert_eq!(stress.pairs("counterexample", "problem"), "a:RE");
}

#[test]
fn a_wrong_answer_offers_it_only_where_it_is_likely() {
    const OFFER: &str = "`judge new a --checker`";
    let folder = right();
    folder
        .judge("test")
        .says_all(&["if several answers are right", "press m", OFFER]);
    folder.write("problems/a/problem.toml", "answers = 'one'");
    folder.judge("test").exits(1).never_says(OFFER);

    let folder = problem(r#"println!("0 0 {}", v[0]);"#);
    folder.judge("test").exits(1).never_says(OFFER);
    folder.write(
        "problems/a/statement.md",
        "If there are several pairs, print any.",
    );
    folder
        .judge("test")
        .says_all(&["the statement seems to allow", OFFER]);
}

#[test]
fn m_sets_it_and_keeps_the_other_settings() {
    let folder = right();
    folder.write("problems/a/problem.toml", "# mine\ntime_limit = 3\n");
    let mut watch = folder.watch("");
    watch.press("m");
    watch.settles_on("a:NA");
    let wanted = "# mine\ntime_limit = 3\nanswers = \"many\"\n";
    assert_eq!(folder.read("problems/a/problem.toml"), wanted);
    watch.press("m");
    assert!(
        watch.until("error")["message"]
            .to_string()
            .contains("already")
    );
}

#[test]
fn a_template_refuses_with_one_call_and_a_failed_assert_shows_that_call() {
    const REFUSAL: &str = "refuse(\"the output is not the answer\")";
    for (language, tool, extension, assertion) in [
        ("rust", "rustc", "rs", "assert!(false, \"no\")"),
        ("cpp", "g++", "cpp", "assert(false)"),
        ("python", "python3", "py", "assert False"),
    ] {
        if crate::support::works(&[tool]) {
            let folder = right();
            folder
                .judge(&format!("new a --checker --language {language}"))
                .exits(0);
            folder
                .json("test")
                .cases_are("1:AC 2:WA")
                .says("is still the template");
            folder.replace(
                &format!("problems/a/checker.{extension}"),
                REFUSAL,
                assertion,
            );
            folder.judge("test").exits(2).says("`refuse(\"why\")`");
        }
    }
}
