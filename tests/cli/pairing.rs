//! Cases that are away from their programs, and files that only look like cases or solutions.
//! The rule itself has its tables in `src/problem/pairing`.

use crate::support::Folder;
use crate::support::programs::{PRODUCT, SUM};
use crate::support::rows::Row;

const PYTHON: &[&str] = &["python3", "--version"];
const DOUBLE: &str = "print(2 * int(input()))";
const TRIPLE: &str = "print(3 * int(input()))";
const WITH_FILES: &str = "open('a.out', 'w').write(str(2 * int(open('a.in').read())))";

fn row<'a>(
    name: &'a str,
    files: &'a [(&'a str, &'a str)],
    command: &'a str,
    status: i32,
    says: &'a [&'a str],
) -> Row<'a> {
    Row {
        name,
        needs: PYTHON,
        files,
        command,
        status,
        says,
    }
}

#[test]
fn cases_in_another_tree_are_judged_explained_and_added_to() {
    let base = [
        ("code/set/4A.py", DOUBLE),
        ("code/set/5A.py", TRIPLE),
        ("samples/4A/1.in", "1"),
        ("samples/4A/1.out", "2"),
    ];
    for row in [
        row(
            "by the path",
            &[("samples/6A/1.in", "1")],
            "judge list --explain",
            0,
            &[
                "case samples/4A/1.in with samples/4A/1.out: its path has the name of this problem",
                "no matching program, so they are not used: samples/6A/1.in",
                "!no solution",
            ],
        ),
        row(
            "from the programs",
            &[],
            "cd code/set && judge test 4A",
            0,
            &["AC samples/4A/1"],
        ),
        row(
            "from the cases",
            &[],
            "cd samples/4A && judge test",
            0,
            &["AC samples/4A/1", "!5A"],
        ),
        row(
            "a new case",
            &[],
            "echo 4 | judge add 4A && cat samples/4A/2.in",
            0,
            &["added samples/4A/2.in"],
        ),
        row(
            "a tie",
            &[("old/4A.py", TRIPLE)],
            "judge list",
            0,
            &["could belong to code/set/4A.py, old/4A.py", "!1 case"],
        ),
        row(
            "a habit that needs the key",
            &[("io/for_5A/1.in", "1"), ("io/for_5A/1.out", "3")],
            "judge list",
            0,
            &[
                "if io/for_5A holds the cases of code/set/5A.py, add `cases = \"io/for_{stem}\"` to judge.toml",
            ],
        ),
        row(
            "the key",
            &[
                ("judge.toml", "cases = 'io/for_{stem}'"),
                ("io/for_5A/1.in", "1"),
                ("io/for_5A/1.out", "3"),
            ],
            "judge test && judge list --explain",
            0,
            &[
                "2 of 2 problems accepted",
                "the `cases` key names its folder",
                "!warning",
            ],
        ),
        row(
            "the key, for a first case",
            &[("judge.toml", "cases = '.io/{stem}'")],
            "echo 1 | judge add 5A && judge test 5A",
            1,
            &["added .io/5A/1.in", "NA 1"],
        ),
        row(
            "the key, for a name that other contests have",
            &[
                ("judge.toml", "cases = 't/{folder}'"),
                ("abc1/a/main.py", DOUBLE),
            ],
            "judge list; echo 1 | judge add abc1/a && judge list --explain",
            0,
            &[
                "gives no program a case yet",
                "added t/abc1/a/1.in",
                "case t/abc1/a/1.in",
            ],
        ),
        row(
            "a wrong key",
            &[("judge.toml", "cases = 'io/{name}'")],
            "judge list",
            2,
            &["judge.toml:1", "{stem}, {folder}"],
        ),
    ] {
        row.run(&base);
    }
}

#[test]
fn watch_follows_the_cases_key_out_of_the_problems() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "cases = 'data/{folder}'")
        .write("problems/sum/main.rs", SUM);
    let mut watch = folder.watch("");
    folder
        .write("data/sum/1.out", "3")
        .write("data/sum/1.in", "1 2");
    watch.settles_on("sum:AC");
    folder.write("data/sum/1.out", "4");
    watch.settles_on("sum:WA");
}

#[test]
fn the_root_moves_up_only_to_the_rest_of_a_problem() {
    let case = [("x/y/1.in", "1"), ("x/y/1.out", "2")];
    for row in [
        row(
            "a script far above",
            &[("script.py", TRIPLE)],
            "cd x/y; judge test; test ! -e ../../.judge",
            0,
            &["no solution"],
        ),
        row(
            "the solution just above",
            &[("x/main.py", DOUBLE)],
            "cd x/y; judge test",
            0,
            &["AC y/1"],
        ),
        row(
            "a repository's top",
            &[("x/main.py", DOUBLE), ("x/y/.git/HEAD", "")],
            "cd x/y; judge test",
            1,
            &["no solution"],
        ),
        row(
            "the solution below",
            &[("x/y/python/a.py", DOUBLE)],
            "cd x/y/python; judge test",
            0,
            &["y python/a.py", "AC 1"],
        ),
        row(
            "a library under a script",
            &[("script.py", TRIPLE), ("lib/dsu.hpp", "")],
            "rm -r x; cd lib; judge list",
            2,
            &["no problems in this folder"],
        ),
    ] {
        row.run(&case);
    }
}

#[test]
fn a_solutions_own_output_is_its_answer_only_for_lack_of_others() {
    let base = [("a.py", WITH_FILES), ("a.in", "1")];
    for row in [
        row(
            "alone",
            &[("a.out", "2")],
            "judge test",
            0,
            &["AC a", "a pass may prove nothing"],
        ),
        row(
            "empty",
            &[("a.out", "")],
            "judge test",
            1,
            &["NA a", "not used as an answer"],
        ),
        row(
            "with other cases",
            &[("a.out", "7"), ("1.in", "2"), ("1.out", "4")],
            "judge test && judge list --explain",
            0,
            &["AC 1", "NA a", "no answer, since the solution names a.out"],
        ),
        row(
            "above several programs",
            &[("a.out", "")],
            "mkdir src; mv a.py src; echo 'print()' > src/b.py; judge test src/a.py",
            1,
            &["NA a", "not used as an answer"],
        ),
        row(
            "with a real answer",
            &[("a.out", "7"), ("a.ans", "2")],
            "judge test",
            0,
            &["AC a", "!warning", "!earlier output"],
        ),
        row(
            "two answers",
            &[("a.py", DOUBLE), ("a.out", "7"), ("a.ans", "2")],
            "judge test",
            0,
            &["a.ans is the answer, and a.out differs", "!delete"],
        ),
    ] {
        row.run(&base);
    }
}

#[test]
fn other_files_that_hold_or_make_cases_are_named() {
    const SAVED: &str = r#"[{"test": "1", "correct_answers": ["2"]}, {"test": "2"},
        {"test": "3", "correct_answers": ["5", "6"]}]"#;
    for row in [
        row(
            "FastOlympicCoding",
            &[("done/B.py:tests", SAVED)],
            "judge test",
            0,
            &["AC 1", "NA 2", "NA 3", "several answers for case 3"],
        ),
        row(
            "a moved source",
            &[(".cph/.B.py_0.prob", "{}")],
            "judge test",
            1,
            &[
                ".cph/.B.py_0.prob holds the cases of a source that is not there",
                "!delete",
            ],
        ),
        row(
            "several programs",
            &[("done/fast.py", DOUBLE), ("done/1.in", "1")],
            "judge list",
            0,
            &[
                "which of the folder's programs they are for: done/1.in",
                "!no matching program",
            ],
        ),
        row(
            "a dangling input",
            &[("done/1.out", "2")],
            "ln -s nowhere done/1.in; judge list --explain",
            0,
            &["not a regular file: 1.in", "!the solution names"],
        ),
        row(
            "unread names",
            &[("done/tests/case1.txt", "1")],
            "judge list",
            0,
            &["do not say `in` or `out`", "case1.txt"],
        ),
        row(
            "generate.py",
            &[
                ("done/generate.py", "print(1)"),
                ("done/1.in", "1"),
                ("done/1.out", "2"),
            ],
            "judge test --all-solutions && judge stress --runs 1",
            0,
            &["AC 1", "generate.py is not used; name it `generator`"],
        ),
    ] {
        row.run(&[("done/B.py", DOUBLE)]);
    }
}

#[test]
fn a_named_source_is_the_solution_unless_it_is_a_module_of_one() {
    let base = [
        ("p/1.in", "1"),
        ("p/1.out", "2"),
        ("p/main.py", "import util\nprint(util.N)"),
        ("p/util.py", "N = 2"),
    ];
    for row in [
        row("a module", &[], "judge test p/util.py", 0, &["p main.py"]),
        row(
            "a tool's name",
            &[("p/test.py", TRIPLE)],
            "judge test p/test.py",
            1,
            &["p test.py", "WA 1"],
        ),
        row(
            "no main",
            &[("p/a.rs", "fn f() {}")],
            "judge test p/a.rs",
            1,
            &["p a.rs", "CE"],
        ),
        row(
            "in no problem",
            &[("q/gen.py", DOUBLE), ("q/test.py", DOUBLE)],
            "echo 1 | judge add q/test.py && judge test q/test.py",
            1,
            &["added q/tests/test/1.in", "NA test/1"],
        ),
    ] {
        row.run(&base);
    }
}

#[test]
fn an_unstarted_problem_is_untouched_and_not_failing() {
    let folder = Folder::new();
    folder
        .problem("a", PRODUCT)
        .problem("b", PRODUCT)
        .problem("empty", "\n");
    folder.json("test").results_are("a:WA b:WA empty:NA");
    for (id, source) in [("c", PRODUCT), ("d", SUM), ("e", SUM), ("f", SUM)] {
        folder.problem(id, source);
    }
    folder
        .json("test")
        .results_are("a:NA b:NA c:NA d:AC e:AC empty:NA f:AC");
    folder
        .judge("list")
        .says("3 solved, 0 failing, 4 untouched");

    let mut watch = folder.watch("a");
    assert_eq!(watch.results(0, "judge"), "a:NA");
    folder.write("problems/a/solution.rs", format!("{PRODUCT}// Started."));
    watch.next_is("a:WA");
    folder.write("problems/a/solution.rs", PRODUCT);
    watch.next_is("a:NA");
}
