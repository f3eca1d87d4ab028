//! Packages with subtasks, scores and graders.

use serde_json::Value;

use crate::support::programs::{SUM, helper, main_of, on_numbers};
use crate::support::{Folder, Outcome, text, works};

const NEW: &str = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n";

/// Each case's input and answer is its number. The sample is 1, group `a` has 1 and 2, and `b` has 3 and 4.
fn package(yaml: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::bare();
    folder.write("problem.yaml", yaml).write(".timelimit", "5");
    for (group, number) in [
        ("sample", 1),
        ("secret/a", 2),
        ("secret/b", 3),
        ("secret/b", 4),
    ] {
        for ending in ["in", "ans"] {
            folder.write(
                &format!("data/{group}/{number}.{ending}"),
                number.to_string(),
            );
        }
    }
    folder
        .link("data/secret/a/1.in", "../../sample/1.in")
        .link("data/secret/a/1.ans", "../../sample/1.ans");
    files
        .iter()
        .for_each(|(path, text)| _ = folder.write(path, text));
    folder
}

fn wrong_on(number: u8) -> String {
    on_numbers(&format!(
        "println!(\"{{}}\", if v[0] == {number} {{ 0 }} else {{ v[0] }});"
    ))
}

/// Such as "a:AC:30 b:WA:0 = 30/100".
fn scores(outcome: &Outcome) -> String {
    let group = |event: &Value| {
        format!(
            "{}:{}:{} ",
            text(event, "group").replace("secret/", ""),
            text(event, "verdict"),
            event["score"]
        )
    };
    let groups: String = outcome
        .events("group")
        .iter()
        .filter(|event| event["group"] != "sample")
        .map(group)
        .collect();
    let result = &outcome.events("result")[0];
    format!("{groups}= {}/{}", result["score"], result["max_score"])
}

fn olympiad() -> Folder {
    package(
        "type: scoring",
        &[
            (
                "data/testdata.yaml",
                "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
            ),
            (
                "data/secret/testdata.yaml",
                "grader_flags: first_error accept_if_any_accepted",
            ),
            (
                "data/secret/a/testdata.yaml",
                "on_reject: break\naccept_score: 30\ngrader_flags: min",
            ),
            (
                "data/secret/b/testdata.yaml",
                "on_reject: break\naccept_score: 1\naccept_score: 70\ngrader_flags: min",
            ),
        ],
    )
}

#[test]
fn subtasks_get_a_line_each_and_a_shared_case_runs_once() {
    let folder = olympiad();
    let outcome = folder.write("a.rs", wrong_on(4)).json("test");
    outcome
        .is("WA")
        .cases_are("sample/1:AC secret/a/2:AC secret/b/3:AC secret/b/4:WA")
        .never_says("warning");
    assert_eq!(scores(&outcome), "a:AC:30 b:WA:0 = 30/100");
    folder
        .judge("test")
        .says("AC secret/a 30 of 30 WA secret/b 0 of 70")
        .says("WA 30 of 100");
    folder
        .json("test --case secret/a/1")
        .is("AC")
        .never_says("score");
    assert_eq!(
        scores(&folder.write("a.rs", wrong_on(1)).json("test")),
        "a:WA:0 b:AC:70 = 70/100"
    );
}

#[test]
fn the_default_grader_takes_all_its_flags() {
    let folder = olympiad();
    folder.write("a.rs", wrong_on(3));
    for (keys, group) in [
        ("grader_flags: sum", "b:WA:0"),
        ("grader_flags: always_accept", "b:AC:10"),
        ("grader_flags: always_accept\non_reject: break", "b:AC:0"),
        ("grader_flags: min avg accept_if_any_accepted", "b:AC:5"),
        ("grader_flags: always_accept max", "b:AC:10"),
        ("grader_flags: always_accept min\nreject_score: 2", "b:AC:2"),
    ] {
        let found = scores(
            &folder
                .write(
                    "data/secret/b/testdata.yaml",
                    format!("accept_score: 10\n{keys}"),
                )
                .json("test"),
        );
        assert!(found.contains(&format!("{group} ")), "{keys}: {found}");
    }
    folder
        .write("data/secret/b/testdata.yaml", "grader_flags: median")
        .json("test")
        .is("JE")
        .says("`median`");
    folder
        .write("data/secret/b/testdata.yaml", "grading: custom\nweight: 2")
        .json("test")
        .is("WA")
        .says("no score is computed")
        .says("`weight`")
        .never_says("max_score");
}

/// It accepts anything, and writes `text` to the feedback file `name` on the case 3.
fn awarding(name: &str, text: &str) -> String {
    helper(&format!(
        "if file(1) == \"3\\n\" {{ fs::write(std::env::args().nth(3).unwrap() + \"{name}\", \"{text}\").unwrap(); }} process::exit(42);"
    ))
}

#[test]
fn the_current_format_aggregates_multiplies_and_requires() {
    let folder = package(
        NEW,
        &[
            ("data/secret/a/test_group.yaml", "max_score: 40"),
            ("a.rs", &wrong_on(2)),
        ],
    );
    let with = |keys: &str| {
        folder
            .write(
                "data/secret/b/test_group.yaml",
                format!("max_score: 60\n{keys}"),
            )
            .json("test")
    };
    assert_eq!(scores(&with("")), "a:WA:0 b:AC:60 = 60/100");
    assert_eq!(
        scores(&with("require_pass: secret/a")),
        "a:WA:0 b:NA:0 = 0/100"
    );
    with("require_pass: secret/c").is("JE").says("`secret/c`");
    folder.write(
        "output_validator/v.rs",
        awarding("score_multiplier.txt", "0.5"),
    );
    assert_eq!(
        scores(&with("score_aggregation: sum")),
        "a:AC:40 b:AC:45 = 85/100"
    );
    assert_eq!(
        scores(&with("score_aggregation: min")),
        "a:AC:40 b:AC:30 = 70/100"
    );
    with("").is("JE").says("only passes or fails");
    folder.write("output_validator/v.rs", awarding("score.txt", "31"));
    with("score_aggregation: sum").is("JE").says("worth 30");
}

#[test]
fn an_interactor_gives_scores_too() {
    let folder = olympiad();
    folder
        .write(
            "problem.yaml",
            "type: scoring\nvalidation: custom interactive score",
        )
        .write("output_validators/v.rs", awarding("score.txt", "12.5"));
    assert_eq!(
        scores(folder.write("a.rs", main_of("")).json("test").is("AC")),
        "a:AC:30 b:AC:12.5 = 42.5/100"
    );
}

#[test]
fn verify_knows_partial_scores_and_passes_over_compiled_files() {
    let folder = olympiad();
    folder
        .write("submissions/partially_accepted/a.rs", wrong_on(3))
        .write("submissions/partially_accepted/A.class", "")
        .write("submissions/accepted/a.rs", SUM)
        .write("submissions/accepted/a", b"\x7fELF");
    folder
        .judge("verify")
        .exits(0)
        .says("30 of 100")
        .never_says("skipped");
    folder
        .write("submissions/partially_accepted/a.rs", SUM)
        .judge("verify")
        .exits(1)
        .says("less than the best score");
}

#[test]
fn verify_obeys_every_rule() {
    let folder = package(
        NEW,
        &[
            ("data/secret/a/test_group.yaml", "max_score: 40"),
            ("data/secret/b/test_group.yaml", "max_score: 60"),
            ("submissions/wrong_answer/a.txt", &wrong_on(3)),
        ],
    );
    for (rule, code, words) in [
        (
            "score: 40, secret/a: {permitted: [AC], score: [1, 40]}, 'secret/*/3': {required: [WA]}",
            0,
            "ok",
        ),
        ("score: [50, 99]", 1, "from 50 to 99"),
        (
            "secret/b: {permitted: [AC]}",
            1,
            "WA is not permitted in secret/b",
        ),
        (
            "secret/a: {required: [WA]}",
            1,
            "no case in secret/a got WA",
        ),
        (
            "secret/z: {permitted: [AC]}",
            1,
            "no case was judged in secret/z",
        ),
        ("message: expected 3", 0, "ok"),
        ("message: too short", 1, "never said `too short`"),
        ("use_for_time_limit: upper", 1, "got TLE"),
        ("permited: [AC]", 2, "`permited`"),
    ] {
        folder
            .write(
                "submissions/submissions.yaml",
                format!("wrong_answer/a.*: {{language: rust, {rule}}}"),
            )
            .judge("verify")
            .exits(code)
            .says(words);
    }
}

#[test]
fn a_wrong_submission_bounds_the_time_limit_unless_it_opts_out() {
    let slow = on_numbers(
        "extern \"C\" { fn clock() -> i64; } while v[0] == 3 && unsafe { clock() } < 600_000 {}",
    );
    let folder = package(
        "problem_format_version: draft",
        &[
            ("a.rs", SUM),
            ("submissions/accepted/a.rs", SUM),
            ("submissions/wrong_answer/a.rs", &slow),
        ],
    );
    let limit =
        || folder.remove(".timelimit").json("test").events("case")[0]["time_limit_ms"].clone();
    assert_eq!(limit(), 2000);
    folder.write(".timelimit", "").write(
        "submissions/submissions.yaml",
        "wrong_answer: {use_for_time_limit: false}",
    );
    assert_eq!(limit(), 1000);
}

#[test]
fn a_packages_included_files_are_built_with_the_solution() {
    for (tool, files) in [
        (
            "g++",
            &[
                (
                    "include/cpp/grader.cpp",
                    "#include <cstdio>\n#include \"f.h\"\nint main() { putchar(f(getchar())); }",
                ),
                ("include/cpp/f.h", "int f(int);"),
                ("a.cpp", "#include \"f.h\"\nint f(int n) { return n; }"),
            ][..],
        ),
        (
            "python3",
            &[
                (
                    "include/python3/__main__.py",
                    "import solution\nprint(solution.f(input()))",
                ),
                ("include/default/main.py", "oops("),
                ("a.py", "def f(n): return n"),
            ],
        ),
        (
            "javac",
            &[
                (
                    "include/java/Main.java",
                    "public class Main { public static void main(String[] a) { System.out.println(A.f(new java.util.Scanner(System.in).nextInt())); } }",
                ),
                ("A.java", "class A { static int f(int n) { return n; } }"),
            ],
        ),
    ] {
        if !works(&[tool]) {
            continue;
        }
        let folder = package("", files);
        folder.json("test").is("AC");
        folder
            .write(files[0].0, files[0].1.replace("f(", "f(0 * "))
            .json("test")
            .is("WA");
    }
}

fn polygon(tests: &str, rest: &str, assets: &str) -> Folder {
    let folder = Folder::bare();
    folder.write("problem.xml", format!("<problem><judging><testset name='tests'><tests>{tests}</tests>{rest}</testset></judging>{assets}</problem>"));
    for number in 1..=4 {
        folder
            .write(&format!("tests/0{number}"), number.to_string())
            .write(&format!("tests/0{number}.a"), number.to_string());
    }
    folder
}

#[test]
fn polygon_has_points_policies_dependencies_and_exit_code_7() {
    let tests = "<test points='10' group='1'/><test points='20' group='1'/><test points='30' group='2'/><test points='40' group='2'/>";
    let groups = "<groups><group name='1' points-policy='complete-group'/><group name='2' points-policy='each-test'><dependencies><dependency group='1'/></dependencies></group></groups>";
    let folder = polygon(tests, groups, "");
    assert_eq!(
        scores(&folder.write("a.rs", wrong_on(4)).json("test")),
        "1:AC:30 2:WA:30 = 60/100"
    );
    assert_eq!(
        scores(&folder.write("a.rs", wrong_on(1)).json("test")),
        "1:WA:0 2:NA:0 = 0/100"
    );
    let checker =
        helper("if file(1) > \"3\".into() { eprintln!(\"points 30 fair\"); process::exit(7); }");
    let outcome = folder.write("checker.rs", checker).json("test");
    assert_eq!(
        scores(outcome.cases_are("01:AC 02:AC 03:AC 04:WA")),
        "1:AC:30 2:WA:60 = 90/100"
    );
}

#[test]
fn polygon_links_its_resources_and_builds_as_the_source_type_says() {
    needs!("g++");
    let assets = "<files><resources><file path='files/grader.cpp' for-types='cpp.*'><assets><asset name='solution'/></assets></file></resources></files>\
        <assets><solutions><solution tag='main'><source path='solutions/a.cpp' type='cpp.g++17'/></solution></solutions></assets>";
    let folder = polygon("<test/>", "", assets);
    folder.write(
        "files/grader.cpp",
        "#include <cstdio>\nint f();\nint main() { printf(\"%d\", f()); }",
    );
    folder
        .write(
            "solutions/a.cpp",
            "int f() { return __cplusplus == 201703; }",
        )
        .judge("verify")
        .exits(0);
}
