//! `init`, `test` and `list`: their flags, events and exit statuses.

use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::support::programs::{ECHO, PRODUCT, SUM, main_of, on_numbers};
use crate::support::{Folder, Outcome, text};

#[test]
fn init_then_test_passes_in_an_empty_folder() {
    let folder = Folder::with_starters().cold();
    folder
        .json("test")
        .exits(0)
        .results_are("705-slash-maze:AC 816-abbotts-revenge:AC");
    assert!(folder.read(".gitignore").contains(".judge"));
}

#[test]
fn init_overwrites_nothing() {
    let folder = Folder::bare();
    folder
        .write("x/judge.toml", "time_limit = 5\n")
        .write("x/.gitignore", "mine\n");
    folder.judge("init x").exits(0).says("kept x/judge.toml");
    folder.write("x/problems/705-slash-maze/solution.rs", "mine");
    let before = folder.contents();
    folder.judge("init x").exits(0);
    assert_eq!(folder.contents(), before);
    assert_eq!(folder.read("x/judge.toml"), "time_limit = 5\n");
}

#[test]
fn every_command_has_help_with_an_example() {
    let folder = Folder::bare();
    let help = folder.judge("--help");
    help.exits(0).says("Examples");
    let (_, list) = help.stdout.split_once("Commands:\n").unwrap();
    // A description that is wrapped goes on with a deeper indent, and so gives an empty name.
    let commands: Vec<&str> = list
        .lines()
        .map_while(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 20, "{commands:?}");
    for command in commands {
        folder
            .judge(&format!("{command} --help"))
            .exits(0)
            .says("Example");
    }
    folder.judge("tset").exits(2).says("test");
    folder.judge("test --jobs 0").exits(2).says("from 1 up");
}

#[test]
fn events_carry_their_fields() {
    let outcome = Folder::with_sum().json("test");
    let [build, case, result] =
        ["build", "case", "result"].map(|name| outcome.events(name).remove(0));
    for event in [&build, &case, &result] {
        assert_eq!(
            ["problem", "solution", "profile"].map(|field| text(event, field)),
            ["a", "solution.rs", "judge"]
        );
    }
    assert!(build["wall_ms"].is_u64() && build["cached"] == false);
    assert!(
        ["cpu_ms", "wall_ms", "memory_kib"]
            .iter()
            .all(|field| case[field].is_u64())
    );
    outcome.is("AC").cases_are("1:AC");
}

#[test]
fn a_case_event_names_the_users_own_files_whatever_the_verdict() {
    let folder = Folder::with_sum();
    folder
        .case("a", "2", "2 2\r\n", "5\r\n")
        .case("a", "3", "three", "3")
        .write("problems/a/tests/4.in", "4");
    let outcome = folder.json("test");
    for case in outcome.cases_are("1:AC 2:WA 3:RE 4:NA").events("case") {
        let name = text(&case, "case");
        let file = |extension| json!(folder.path(&format!("problems/a/tests/{name}.{extension}")));
        assert_eq!(case["input_path"], file("in"));
        if name == "4" {
            assert_eq!(case.get("answer_path"), None);
        } else {
            assert_eq!(case["answer_path"], file("out"));
        }
    }
}

#[test]
fn a_failing_case_with_no_files_names_copies_in_the_cache() {
    let folder = Folder::bare();
    let saved = json!({"name": "A", "srcPath": "A.rs", "tests": [
        {"id": 1, "input": "1 2\n", "output": "3\n"},
        {"id": 2, "input": "2 2\n", "output": "5\n"},
    ]});
    folder
        .write("round/.cph/A.rs_0f3a.prob", saved.to_string())
        .write("round/A.rs", SUM);
    let cases = folder.json("test").cases_are("1:AC 2:WA").events("case");
    for (field, content) in [("input_path", "2 2\n"), ("answer_path", "5\n")] {
        assert_eq!(cases[0].get(field), None);
        let copy = text(&cases[1], field);
        assert!(
            Path::new(&copy).starts_with(folder.path(".judge")),
            "{copy}"
        );
        assert_eq!(folder.read(&copy), content);
    }
}

#[test]
fn a_case_event_locates_the_first_difference() {
    let folder = Folder::new();
    let answer = "a b\nc d e\nf\n";
    folder
        .problem("a", ECHO)
        .case("a", "1", answer, answer)
        .case("a", "2", "a b\nc d X\nY\n", answer)
        .case("a", "3", "a b\nc  d e\nf\n", answer);
    let outcome = folder.json("test");
    let cases = outcome.cases_are("1:AC 2:WA 3:PE").events("case");
    let positions: Vec<_> = cases
        .iter()
        .map(|case| ["line", "token"].map(|field| Some(case.get(field)?.as_u64().unwrap())))
        .collect();
    assert_eq!(
        positions,
        [[None, None], [Some(2), Some(3)], [Some(2), None]]
    );
}

#[test]
fn the_first_failure_in_natural_order_decides_whatever_the_jobs() {
    let folder = Folder::new();
    let slow_wrong_then_crash = "if v[0] == 9 { std::thread::sleep(std::time::Duration::from_millis(200)); } assert!(v[0] != 10); println!(\"3\");";
    folder
        .problem("a", &on_numbers(slow_wrong_then_crash))
        .case("a", "9", "9", "9")
        .case("a", "10", "10", "10");
    for jobs in [1, 3] {
        folder
            .json(&format!("test --jobs {jobs}"))
            .is("WA")
            .cases_are("1:AC 9:WA 10:RE");
        folder
            .json(&format!("test --jobs {jobs} --fail-fast"))
            .is("WA")
            .cases_are("1:AC 9:WA");
    }
    folder.json("test --case 10").is("RE").cases_are("10:RE");
    folder
        .json("test --case 11")
        .is("JE")
        .says("has no case `11`");
}

#[test]
fn a_problem_is_named_by_id_prefix_path_or_place() {
    let folder = Folder::new();
    folder
        .problem("705-maze", SUM)
        .problem("icpc/2000/a", PRODUCT)
        .problem("icpc/2000/b", SUM);
    for name in [
        "705-maze",
        "705",
        "problems/705-maze",
        "problems/705-maze/solution.rs",
    ] {
        folder
            .json(&format!("test {name}"))
            .results_are("705-maze:AC");
    }
    folder
        .json("test icpc")
        .results_are("icpc/2000/a:WA icpc/2000/b:AC")
        .exits(1);
    Outcome::of(
        folder
            .command("test --json")
            .current_dir(folder.path("problems/icpc/2000/b/tests")),
    )
    .results_are("icpc/2000/b:AC");
    folder
        .judge("test ic")
        .exits(2)
        .says("could be icpc/2000/a, icpc/2000/b");
    folder
        .judge("test 750-maze")
        .exits(2)
        .says("did you mean `705-maze`");
    assert_eq!(
        folder.json("test nothing").exits(2).events("error").len(),
        1
    );
}

#[test]
fn another_solution_is_looked_up_in_the_problem_and_then_here() {
    let folder = Folder::with_sum();
    folder
        .write("other.rs", PRODUCT)
        .json("test a --solution other.rs")
        .is("WA");
    folder
        .write("problems/a/other.rs", SUM)
        .json("test a --solution other.rs")
        .is("AC");
    folder
        .json("test a --solution none.rs")
        .is("JE")
        .says("there is no none.rs");
}

#[test]
fn nothing_to_judge_is_never_a_pass() {
    Folder::new().judge("test").exits(2).says("no problems");
    Folder::bare().judge("list").exits(2).says("judge init");
    let folder = Folder::new();
    folder
        .write("problems/a/solution.rs", SUM)
        .json("test")
        .is("NA")
        .says("no cases");
    folder
        .write("problems/a/tests/1.in", "20 22")
        .json("test")
        .is("NA");
    folder.judge("test").says("42");
    folder
        .write("problems/a/tests/1.out", "42")
        .remove("problems/a/solution.rs")
        .json("test")
        .is("NA")
        .says("no solution");
}

#[test]
fn an_input_with_no_answer_counts_only_if_the_program_fails() {
    let folder = Folder::with_sum();
    folder
        .write("problems/a/tests/2.in", "5")
        .json("test")
        .is("AC")
        .cases_are("1:AC 2:NA");
    folder
        .write("problems/a/tests/2.in", "five")
        .json("test")
        .is("RE");
}

#[test]
fn one_broken_problem_does_not_stop_the_others() {
    let folder = Folder::with_sum();
    folder
        .problem("b", SUM)
        .write("problems/a/problem.toml", "time_limt = 1");
    folder.json("test").exits(2).results_are("a:JE b:AC");
    assert_eq!(folder.json("list").exits(2).events("problem").len(), 2);
}

#[test]
fn a_failed_build_is_ce_though_an_old_binary_exists() {
    let folder = Folder::with_sum();
    folder.json("test").is("AC");
    folder.write(
        "problems/a/solution.rs",
        "fn main() {\n    let x: u8 = \"\";\n}",
    );
    folder
        .json("test")
        .is("CE")
        .cases_are("")
        .says("problems/a/solution.rs:2:17");
}

#[test]
fn a_panic_points_to_the_users_line() {
    let folder = Folder::new();
    folder.problem("a", &on_numbers("println!(\"{}\", v[5]);"));
    folder
        .json("test")
        .is("RE")
        .says("panicked at problems/a/solution.rs:4:")
        .says("index out of bounds");
}

#[test]
fn a_missing_compiler_is_named_with_the_fix() {
    let folder = Folder::with_sum();
    Outcome::of(folder.command("test --json").env("PATH", "/nowhere"))
        .is("JE")
        .says("`rustc`")
        .says("rustup");
    Outcome::of(folder.command("doctor").env("PATH", "/nowhere"))
        .exits(0)
        .says("cpp missing")
        .says("apt install g++");
}

#[test]
fn what_a_program_writes_stays_out_of_the_users_files_and_the_next_case() {
    let folder = Folder::new();
    folder.problem("a", &main_of("assert!(fs::metadata(\"note\").is_err()); fs::write(\"note\", \"\").unwrap(); println!(\"3\");"));
    let before = folder.case("a", "2", "", "3").contents();
    folder.json("test --jobs 1").is("AC");
    assert_eq!(folder.contents(), before);
}

#[test]
fn list_shows_progress_and_builds_nothing() {
    let folder = Folder::with_sum();
    folder.problem("b", PRODUCT).problem("c", SUM);
    let row = folder.json("list").exits(0).events("problem").remove(0);
    assert_eq!(
        text(&row, "path"),
        folder.path("problems/a").to_str().unwrap()
    );
    assert!(row["language"] == "rust" && row["cases"] == 1 && !folder.path(".judge").exists());
    folder.judge("test a b");
    // A part of a problem, or another program, says nothing of the problem.
    folder.judge("test b --solution ../a/solution.rs").exits(0);
    folder.judge("test c --case 1").exits(0);
    folder
        .judge("list")
        .says("AC a rust 1 case WA b")
        .says("1 solved, 1 failing, 1 untouched")
        .never_says("edited");
    folder
        .write("problems/a/solution.rs", PRODUCT)
        .judge("list")
        .says("1 case (edited)");
}

#[test]
fn a_closed_stdout_is_no_panic() {
    let folder = Folder::with_sum();
    for arguments in ["test", "test --json", "list", "completions bash", "watch"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            Outcome::of(
                folder
                    .command(arguments)
                    .stdout(writer)
                    .stderr(Stdio::piped())
            )
            .stderr,
            ""
        );
    }
}

#[test]
fn the_language_of_a_contests_templates_can_change() {
    let folder = Folder::new();
    for id in ["cf/1/a", "cf/1/b", "cf/1/c"] {
        folder.judge(&format!("new {id}")).exits(0);
    }
    folder.write("problems/cf/1/a/solution.rs", SUM);
    folder
        .judge("new 1B --language python")
        .exits(0)
        .says("problems/cf/1/b/solution.py");
    folder.judge("new cf/1 --language cpp").exits(0);
    let listed = folder.json("list").events("problem");
    let languages = Vec::from_iter(listed.iter().map(|row| row["language"].as_str().unwrap()));
    assert_eq!(languages, ["rust", "cpp", "cpp"]);
    folder
        .judge("new cf/1 --language cpp")
        .exits(2)
        .never_says("practice");
}
