//! Problems that run twice. `put N` must print a code, from which `get CODE` finds `N` again.

use crate::support::programs::{helper, main_of};
use crate::support::{Folder, text, works};

const NEXTPASS: &str = r#"assert!(file(1).starts_with("put") && std::env::args().nth(3).unwrap() == "1");
    if file(2).len() > 9 { eprintln!("too long"); process::exit(1); }
    print!("get {}", file(2));"#;

/// `put` and `get` are expressions, in which `n` is the number that was read.
fn solution(put: &str, get: &str) -> String {
    main_of(&format!(
        r#"let line = io::stdin().lines().next().unwrap().unwrap();
    let n: i64 = line[4..].trim().parse().unwrap();
    let printed: i64 = if line.starts_with("put") {{ {put} }} else {{ {get} }};
    println!("{{printed}}");"#
    ))
}

fn right() -> String {
    solution("n + 100", "n - 100")
}

fn problem(solution: &str) -> Folder {
    let folder = Folder::new();
    folder
        .case("a", "1", "put 7\n", "7\n")
        .write("problems/a/problem.toml", "passes = 2\ntime_limit = 1")
        .write("problems/a/nextpass.rs", helper(NEXTPASS))
        .write("problems/a/solution.rs", solution);
    folder
}

#[test]
fn a_failure_names_its_pass_and_shows_the_input_of_that_pass() {
    problem(&right()).json("test").is("AC");
    for (put, get, verdict, shown) in [
        (
            "n + 100",
            "n",
            "WA",
            &["pass 2: line 1", "input of pass 2", "get 107"][..],
        ),
        (
            "n << 40",
            "n >> 40",
            "WA",
            &[
                "pass 1: the nextpass refused the output: too long",
                "put 7",
                "!input of pass",
            ],
        ),
        (
            "n",
            "panic!()",
            "RE",
            &["pass 2: exit code", "get 7", "solution.rs:5"],
        ),
        ("loop {}", "n", "TLE", &["pass 1: was still computing"]),
    ] {
        let folder = problem(&solution(put, get));
        folder.json("test").is(verdict);
        folder.judge("test").says_all(shown);
    }
    let case = &problem(&solution("n", "0")).json("test").events("case")[0];
    assert_eq!(case["pass"], 2);
    assert!(text(case, "input_path").ends_with("tests/1.in"));
    assert!(text(case, "pass_input_path").ends_with("1.pass.in"));
}

#[test]
fn the_time_limit_holds_for_each_pass() {
    // The wall-clock limit is 3 s.
    let slow = "thread::sleep(Duration::from_millis(1600)); n";
    problem(&solution(slow, slow)).json("test").is("AC");
}

#[test]
fn no_file_lasts_until_the_next_pass() {
    let shared = tempfile::tempdir().unwrap();
    let mut places = vec!["secret".to_owned()];
    if Folder::new().judge("doctor").stdout.contains("Landlock") {
        places.extend([
            "../secret".to_owned(),
            shared.path().join("secret").display().to_string(),
        ]);
    }
    let put = format!("for path in {places:?} {{ let _ = fs::write(path, n.to_string()); }} 0");
    let get = format!(
        "{places:?}.iter().flat_map(fs::read_to_string).map(|it| it.parse().unwrap()).next().unwrap_or(n)"
    );
    let folder = problem(&solution(&put, &get));
    // With the workspace elsewhere, the temporary folder is open to a program of one pass.
    let mut command = folder.command("test --json");
    crate::support::Outcome::of(command.env("TMPDIR", shared.path()))
        .is("WA")
        .says("got 0");
}

#[test]
fn the_checker_gets_the_cases_input_and_what_nextpass_has_left() {
    let folder = problem(&right());
    let checker = r#"assert_eq!(fs::read_to_string("note").unwrap(), "kept");
    process::exit((file(1) != format!("put {}", file(2))).into());"#;
    folder
        .replace(
            "problems/a/nextpass.rs",
            "print!",
            "fs::write(\"note\", \"kept\").unwrap(); print!",
        )
        .write("problems/a/checker.rs", helper(checker))
        .write(
            "problems/a/problem.toml",
            "passes = 2\nformat = '\"put\", n: 1..99'",
        );
    folder.json("test").is("AC");
    folder.judge("check").exits(0);
    folder.write("problems/a/solution.rs", solution("n % 50", "n"));
    let stress = folder.json("stress --runs 200 --seed 1");
    assert_eq!(stress.pairs("counterexample", "problem"), "a:WA");
    assert_eq!(folder.read("problems/a/tests/stress-1.in"), "put 50\n");
}

#[test]
fn watch_follows_a_module_that_nextpass_loads_while_it_runs() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .case("a", "1", "put 7\n", "7\n")
        .write("problems/a/problem.toml", "passes = 2")
        .write("problems/a/solution.rs", right())
        .write("kit/second.py", "print('get 107')\n")
        .write(
            "problems/a/nextpass.py",
            "import sys\nsys.path.insert(0, __file__.rsplit('/', 3)[0] + '/k' + 'it')\n__import__('dnoces'[::-1])\n",
        );
    let mut watch = folder.watch("");
    assert_eq!(watch.results(0, "judge"), "a:AC");
    folder.replace("kit/second.py", "107", "108");
    watch.settles_on("a:WA");
}

#[test]
fn nextpass_is_a_helper_only_with_several_passes() {
    let folder = Folder::new();
    for stem in ["A", "nextpass"] {
        folder
            .write(&format!("problems/r/{stem}.rs"), right())
            .write(&format!("problems/r/{stem}.in"), "get 101")
            .write(&format!("problems/r/{stem}.out"), "1");
    }
    folder.json("test").results_are("r/A:AC r/nextpass:AC");

    let folder = problem(&right());
    folder.write("problems/a/problem.toml", "");
    folder.judge("test").says("nextpass.rs is not used");
    folder
        .judge("new a --nextpass --language python")
        .says("already has those files");
    folder.remove("problems/a/nextpass.rs");
    folder.json("test").is("NA").says("judge new a --nextpass");
    folder.write("problems/a/nextpass.rs", helper("panic!();"));
    folder.json("test").is("JE").says("pass 1: the nextpass");
    folder.write("problems/a/problem.toml", "passes = 0");
    folder.judge("test").exits(2).says("a whole number from 1");
}

#[test]
fn a_nextpass_in_another_folder_is_not_blamed_on_the_settings() {
    let folder = Folder::new();
    folder
        .case("a", "1", "put 7\n", "7\n")
        .write("problems/a/problem.toml", "passes = 2")
        .write("problems/a/src/main.rs", right())
        .write("problems/a/src/nextpass.rs", helper(NEXTPASS));
    folder
        .judge("test")
        .says("be in problems/a")
        .never_says("runs once");
}

#[test]
fn the_templates_of_nextpass_and_the_validator_work() {
    let echo = crate::support::programs::ECHO;
    for (language, tool, extension) in [
        ("rust", "rustc", "rs"),
        ("cpp", "g++", "cpp"),
        ("python", "python3", "py"),
    ] {
        if !works(&[tool]) {
            continue;
        }
        let folder = Folder::new();
        folder
            .write("problems/r/A.rs", echo)
            .write("problems/r/B.rs", echo)
            .write("problems/r/A1.in", "1 5\n")
            .write("problems/r/A1.out", "second\n1 5\n")
            .write("problems/r/B1.in", "2 5\n")
            .write("problems/r/B1.out", "2 5\n");
        folder
            .judge(&format!("new r/A --nextpass --language {language}"))
            .exits(0);
        folder.json("test").results_are("r/A:AC r/B:AC");
        for id in ["A", "B"] {
            folder
                .judge(&format!("new r/{id} --validator --language {language}"))
                .exits(0);
        }
        folder
            .judge("verify")
            .says_all(&["still the template", "!refuses"]);
        for id in ["A", "B"] {
            folder.replace(
                &format!("problems/r/{id}_validator.{extension}"),
                "An example",
                "Mine",
            );
        }
        folder
            .judge("verify")
            .exits(2)
            .says_all(&["refuses problems/r/B1.in", "!A1.in"]);
    }
}

/// Accepts, or asks for another pass. With `SAY`, it first tells the solution its input.
const KATTIS_VALIDATOR: &str = r#"let feedback = std::env::args().nth(3).unwrap();
    let input = file(1);
    if SAY { print!("{input}"); }
    let output = io::stdin().lines().next().unwrap().unwrap();
    assert!(fs::metadata(feedback.clone() + "nextpass.in").is_err());
    if input.starts_with("put") {
        fs::write(feedback.clone() + "note", "kept").unwrap();
        fs::write(feedback + "nextpass.in", format!("get {output}\n")).unwrap();
        process::exit(42);
    }
    fs::remove_file(feedback + "note").unwrap();
    process::exit(if output == file(2).trim() { 42 } else { 43 });"#;

fn kattis(yaml: &str) -> Folder {
    let folder = Folder::bare();
    let says = yaml.contains("interactive").to_string();
    folder
        .write("problem.yaml", yaml)
        .write(".timelimit", "2")
        .write("data/secret/1.in", "put 7\n")
        .write("data/secret/1.ans", "7\n")
        .write(
            "output_validator/v.rs",
            helper(&KATTIS_VALIDATOR.replace("SAY", &says)),
        )
        .write("solution.rs", solution("n + 100", "n"))
        .write("submissions/accepted/a.rs", right())
        .write("submissions/wrong_answer/b.rs", solution("n + 100", "n"))
        .write("submissions/run_time_error/c.rs", solution("n", "panic!()"));
    folder
}

#[test]
fn kattis_packages_run_in_passes() {
    for yaml in [
        "problem_format_version: 2025-09\ntype: multi-pass",
        "problem_format_version: 2025-09\ntype: [interactive, multi-pass]\nlimits: {validation_passes: 5}",
        "validation: custom multi-pass",
    ] {
        let folder = kattis(yaml);
        folder
            .judge("verify")
            .exits(0)
            .says_all(&["3 of 3 submissions", "!warning"]);
        folder
            .judge("test")
            .exits(1)
            .says_all(&["pass 2:", "get 107"]);
    }
}

#[test]
fn a_kattis_validator_that_misuses_nextpass_is_a_judge_error() {
    for (old, new, words) in [
        (
            "process::exit(42)",
            "process::exit(43)",
            "refused the output, but wrote nextpass.in",
        ),
        ("input.starts_with(\"put\")", "true", "after the last pass"),
    ] {
        let folder = kattis("validation: custom multi-pass");
        folder
            .replace("output_validator/v.rs", old, new)
            .json("test")
            .is("JE")
            .says(words);
    }
    let folder = kattis("validation: custom multi-pass");
    folder
        .write("problem.toml", "passes = 1")
        .judge("test")
        .exits(2)
        .says("the package has 2 passes");
}

#[test]
fn only_the_last_pass_of_a_kattis_package_scores() {
    let folder = kattis("problem_format_version: 2025-09\ntype: [scoring, multi-pass]");
    let score = "fs::write(feedback.clone() + \"score.txt\", \"12\").unwrap(); fs::remove_file";
    folder
        .write(
            "data/secret/test_group.yaml",
            "max_score: unbounded\nscore_aggregation: sum",
        )
        .write("solution.rs", right())
        .replace("output_validator/v.rs", "fs::remove_file", score);
    assert_eq!(
        folder.json("test").is("AC").events("result")[0]["score"],
        12.0
    );
}

#[test]
fn polygon_packages_run_twice() {
    let checker = r#"if file(1).starts_with("put") { return print!("get {}", file(2)); }
    process::exit((file(2) != file(3)).into());"#;
    let interactor = r#"print!("{}", file(1));
    let word = if file(1).starts_with("put") { "get " } else { "" };
    let output = io::stdin().lines().next().unwrap().unwrap();
    fs::write(std::env::args().nth(2).unwrap(), format!("{word}{output}\n")).unwrap();"#;
    let with_runs = |runs| format!("<interactor><source path='files/i.rs'/>{runs}</interactor>");
    let tag = "<tags><tag value='run-twice'/></tags>";
    for (count, tags, asset, interactions) in [
        ("run-count='2'", "", String::new(), 0),
        ("run-count='2'", "", with_runs(""), 1),
        (
            "run-count='2'",
            "",
            with_runs("<runs><run>1</run><run>2</run></runs>"),
            2,
        ),
        ("", tag, String::new(), 0),
        ("", tag, with_runs(""), 2),
    ] {
        let xml = format!(
            "<problem><judging {count}><testset name='tests'><test-count>1</test-count></testset></judging>
            <assets><checker><source path='files/c.rs'/></checker>{asset}<solutions>
            <solution tag='main'><source path='solutions/a.rs'/></solution>
            <solution tag='wrong-answer'><source path='solutions/b.rs'/></solution>
            </solutions></assets>{tags}</problem>"
        );
        // A pass is interactive if its stdin is no file.
        let counts =
            "if !fs::metadata(\"/dev/stdin\").unwrap().is_file() { eprintln!(\"piped\"); } n";
        let folder = Folder::bare();
        folder
            .write("problem.xml", xml)
            .write("tests/01", "put 7\n")
            .write("tests/01.a", "7\n")
            .write("files/c.rs", helper(checker))
            .write("files/i.rs", helper(interactor))
            .write("solutions/a.rs", right())
            .write("solutions/b.rs", solution("n + 100", "n"))
            .write("solution.rs", solution(counts, counts));
        folder.judge("verify").exits(0).says("2 of 2 submissions");
        let stderr = text(&folder.json("test").is("AC").events("case")[0], "stderr");
        assert_eq!(
            stderr.matches("piped").count(),
            interactions,
            "{count} {asset}"
        );
    }
}

#[test]
fn a_brute_runs_in_passes_too() {
    let folder = problem(&solution("n % 50", "n"));
    folder.write("problems/a/brute.rs", right());
    folder
        .judge_with_stdin("add", "put 9")
        .exits(0)
        .never_says("warning");
    assert_eq!(folder.read("problems/a/tests/2.out"), "9\n");
    let stress = folder.judge("stress --runs 200 --seed 1 --format '\"put\", n: 1..99'");
    stress
        .exits(1)
        .says("pass 2: line 1, token 1: expected 50, got 0");
}

#[test]
fn each_pass_can_be_an_interaction() {
    let interactor = r#"print!("{}", file(1));
    let reply = io::stdin().lines().next().unwrap().unwrap();
    fs::write(std::env::args().nth(2).unwrap(), reply.clone() + "\n").unwrap();
    process::exit((file(1).starts_with("get") && reply != file(3).trim()).into());"#;
    let folder = problem(&right());
    folder.write("problems/a/interactor.rs", helper(interactor));
    folder.json("test").is("AC");
    folder.write("problems/a/solution.rs", solution("n + 100", "n"));
    folder
        .judge("test")
        .exits(1)
        .says_all(&["pass 2: the interactor refused", "< get 107 > 107"]);
}
