//! Folders as people keep them. The rule itself has its table in `src/problem/pairing`.

use serde_json::json;

use crate::support::programs::{PRODUCT, SUM, helper, main_of};
use crate::support::{Folder, Outcome, text};

fn with_files(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::bare();
    files
        .iter()
        .for_each(|(path, text)| _ = folder.write(path, text));
    folder
}

fn from(folder: &Folder, inside: &str, arguments: &str) -> Outcome {
    Outcome::of(folder.command(arguments).current_dir(folder.path(inside)))
}

fn two_solutions() -> Folder {
    with_files(&[
        ("a/sol.rs", SUM),
        ("a/other.rs", PRODUCT),
        ("a/samples/1.in", "1 2"),
        ("a/samples/1.ans", "3"),
    ])
}

#[test]
fn a_flat_folder_has_a_problem_for_each_program_and_takes_new_cases() {
    let folder = with_files(&[
        ("100.rs", SUM),
        ("705.rs", PRODUCT),
        ("705.in", "2 3"),
        ("705.out", "6"),
    ]);
    folder.json("test").results_are("100:NA 705:AC");
    folder.judge("list").says("100 rust 0 cases (no cases)");
    let mut watch = folder.watch("705");
    folder
        .write("tests/100/1.out", "3")
        .write("tests/100/1.in", "1 2");
    watch.settles_on("100:AC");
    folder.write("705.rs", SUM);
    watch.next_is("705:WA");
    folder
        .judge_with_stdin("add 705", "1 1")
        .says("tests/705/1.in");
    folder.json("test 705.rs").cases_are("1:NA 705:WA");
}

#[test]
fn several_solutions_are_named_compared_and_watched() {
    let folder = two_solutions();
    let judged = |arguments: &str| folder.json(arguments).pairs("result", "solution");
    assert_eq!(judged("test"), "sol.rs:AC");
    assert_eq!(judged("test a/other.rs"), "other.rs:WA");
    assert_eq!(
        judged("test a --solution other.rs --solution sol.rs"),
        "other.rs:WA sol.rs:AC"
    );
    folder
        .judge("test --all-solutions")
        .exits(1)
        .says("sol.rs other.rs samples/1 AC")
        .says("verdict AC WA");
    let row = folder.json("list").events("problem").remove(0);
    assert_eq!(
        row["solutions"],
        json!([folder.path("a/sol.rs"), folder.path("a/other.rs")])
    );
    assert_eq!(row["verdict"], "AC");

    let mut watch = folder.watch("a/other.rs");
    assert_eq!(watch.results(0, "judge"), "a:WA");
    for (file, source, result) in [("a/sol.rs", SUM, "a:AC"), ("a/other.rs", PRODUCT, "a:WA")] {
        folder.write(file, format!("{source}\n"));
        watch.next_is(result);
    }
}

#[test]
fn an_untouched_template_gives_way() {
    let folder = Folder::new();
    folder.judge("new a").exits(0);
    folder
        .case("a", "1", "1 2", "3")
        .write("problems/a/mine.rs", SUM)
        .json("test")
        .is("AC")
        .says("mine.rs");
}

#[test]
fn a_cargo_package_brings_its_edition_and_library() {
    let folder = with_files(&[
        (
            "Cargo.toml",
            "[workspace]\nmembers = ['p']\n[workspace.package]\nedition = '2018'",
        ),
        (
            "p/Cargo.toml",
            "[package]\nname = 'my-lib'\nedition.workspace = true",
        ),
        ("p/src/lib.rs", "pub const N: u8 = 3;"),
        (
            "p/src/main.rs",
            "fn main() { for n in [my_lib::N].into_iter() { println!(\"{}\", *n); } }",
        ),
        ("p/tests/1.in", ""),
        ("p/tests/1.out", "3"),
    ]);
    folder.json("test").results_are("p:AC").never_says("note");
    from(&folder, "p/src", "test --json").results_are("p:AC");
}

#[test]
fn named_files_are_served_with_a_note_unless_the_problem_states_stdin() {
    let named = main_of(r#"fs::write("ride.out", fs::read("ride.in").unwrap()).unwrap();"#);
    let folder = with_files(&[
        ("ride.rs", &named),
        ("ride.in", "3"),
        ("ride.out", "3"),
        ("tests/2.in", "4"),
        ("tests/2.out", "4"),
    ]);
    let before = folder.contents();
    for _ in 0..2 {
        let note = folder.json("test").is("AC").events("note").remove(0);
        assert!(text(&note, "message").contains("ride.in and ride.out"));
    }
    assert_eq!(folder.contents(), before);
    folder.judge("run --case 2").says("4");
    folder
        .write(
            "problem.toml",
            "title = 'Ride'\nurl = 'https://judge.example/1'",
        )
        .json("test")
        .is("RE");
    folder
        .remove("problem.toml")
        .write("ride.rs", format!("{SUM}// \"ride.in\""))
        .json("test")
        .is("AC")
        .never_says("note");
}

#[test]
fn a_header_in_a_folder_above_is_found_and_followed() {
    needs!("g++");
    let folder = with_files(&[
        (
            "c/a/main.cpp",
            "#include <cstdio>\n#include <atcoder/all>\nint main() { printf(\"%d\", N); }",
        ),
        ("c/a/1.in", ""),
        ("c/a/1.out", "3"),
        ("cstdio", "oops"),
    ]);
    folder
        .json("test")
        .is("CE")
        .says("put the `atcoder` folder");
    let mut watch = folder.watch("");
    folder.write("atcoder/all", "#define N 3");
    watch.settles_on("c/a:AC");
    folder.write("c/atcoder/all", "#define N 4");
    from(&folder, "c/a", "test --json").is("WA");
}

#[test]
fn each_tool_compares_in_its_own_way() {
    let saved = json!({"name": "A", "tests": [{"input": "", "output": "1 2\n3"}]}).to_string();
    let decimal = json!({"code_filename": "a.rs", "judge": {"judge_type": "decimal", "diff": 0.01, "error_type": "absolute"}}).to_string();
    let float = "type: Batch\nmatch: {Float: {absolute_error: 0.01}}\ncases: [{in: '', out: \"1 2\\n3\"}]\nextend: [{type: SystemTestCases}]";
    for (files, source, right, wrong) in [
        (
            &[(".cph/.a.rs_0.prob", saved.as_str())][..],
            "a.rs",
            r"\n 1 2 \n  3",
            r"1  2\n3",
        ),
        (
            &[
                ("testcases/a_input0.txt", ""),
                ("testcases/a_output0.txt", "1 2\n3"),
            ],
            "a.rs",
            r"1\n2 3",
            "12 3",
        ),
        (
            &[
                ("metadata.json", &decimal),
                ("b.rs", SUM),
                ("in_1.txt", ""),
                ("out_1.txt", "1 2"),
            ],
            "a.rs",
            r"1.001\n2",
            "1.1 2",
        ),
        (
            &[
                ("Cargo.toml", "[package]\nname = 'p'"),
                ("testcases/a.yml", float),
            ],
            "src/bin/a.rs",
            r" 1   2.001\n3",
            "1 2 3",
        ),
    ] {
        let folder = with_files(files);
        let prints = |output: &str| {
            folder
                .write(source, main_of(&format!("println!(\"{output}\");")))
                .json("test")
        };
        prints(right).is("AC");
        prints(wrong).exits(1);
    }
}

#[test]
fn competitests_single_file_is_read() {
    let folder = with_files(&[("A.rs", SUM)]);
    let case = b"\x82\xa5input\xa31 2\xa6output\xa13";
    folder
        .write("A.testcases", [&b"\x81\x00"[..], case].concat())
        .json("test")
        .cases_are("0:AC");
    folder
        .write("A.testcases", [&b"\x91"[..], case].concat())
        .json("test")
        .cases_are("1:AC");
    folder
        .write("A.testcases", "junk")
        .json("test")
        .is("JE")
        .says("A.testcases");
}

#[test]
fn cphs_checker_is_found_by_name_and_is_no_problem() {
    needs!("python3");
    let saved = json!({"name": "A", "customCheckerPath": "C:\\x\\even.py", "tests": [{"input": "1 3", "output": ""}]}).to_string();
    let folder = with_files(&[
        ("A.rs", SUM),
        (".cph/.A.rs_0.prob", &saved),
        (
            "even.py",
            "import sys\nsys.exit(5 * (int(open(sys.argv[2]).read()) % 2))",
        ),
    ]);
    assert_eq!(folder.json("list").events("problem").len(), 1);
    folder.json("test").is("AC");
    folder.write("A.rs", PRODUCT).json("test").is("WA");
    folder
        .remove("even.py")
        .json("test")
        .is("JE")
        .says("put even.py beside");
    folder
        .rename("A.rs", "B.rs")
        .json("test")
        .says("source that is not there");
}

#[test]
fn an_interactor_needs_no_case() {
    let interactor = helper(
        r#"println!("1 2"); process::exit((io::stdin().lines().next().unwrap().unwrap() != "3").into());"#,
    );
    with_files(&[
        ("interactor.rs", &interactor),
        ("main.rs", &main_of("println!(\"3\");")),
    ])
    .json("test")
    .is("AC");
}

#[test]
fn list_explains_and_names_what_it_cannot_judge() {
    let folder = two_solutions();
    folder
        .write("a/9.out", "")
        .write("b/1.in", "")
        .write("c/info.toml", "")
        .write("c/gen/random.rs", SUM);
    let outcome = folder.judge("list --explain");
    outcome
        .exits(2)
        .says("solution sol.rs: the default, by its name")
        .says("case samples/1.in with samples/1.ans")
        .says("left over: 9.out")
        .says("(no solution)")
        .never_says("c/gen");
    assert_eq!(outcome.stderr.matches("Library Checker").count(), 1);
}

#[test]
fn commands_find_the_problem_from_inside_it_and_agree_on_names() {
    let folder = two_solutions();
    from(&folder, "a/samples", "test --json").results_are("a:AC");
    let folder = Folder::new();
    folder
        .problem("edit", SUM)
        .judge("new e --stress")
        .says("problems/edit/generator.rs");
    folder
        .judge("new problems/x")
        .says("created problems/x/solution.rs");
}

#[test]
fn a_settings_file_hides_no_archive() {
    let folder = two_solutions();
    folder
        .write("judge.toml", "")
        .json("test")
        .results_are("a:AC");
    folder.judge("new b").exits(0);
    folder.judge("init").exits(0);
    assert_eq!(folder.json("list").events("problem").len(), 4);
}

#[test]
fn a_java_package_finds_its_own_classes_and_its_neighbours() {
    needs!("javac");
    with_files(&[
        ("a/A.java", "package a;\nimport lib.Two;\npublic class A { public static void main(String[] x) { System.out.println(One.N + Two.N); } }"),
        ("a/One.java", "package a;\nclass One { static int N = 1; }"),
        ("lib/Two.java", "package lib;\npublic class Two { public static int N = 2; }"),
        ("a/1.in", ""), ("a/1.out", "3"),
    ]).json("test").results_are("a:AC");
}
