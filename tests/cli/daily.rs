//! `new`, `add`, `run`, `show`, `completions`, and what the editor is told.

use crate::support::programs::{PRODUCT, SUM, main_of, on_numbers};
use crate::support::{Folder, works};

#[test]
fn each_built_in_template_compiles_and_can_be_stressed() {
    for (language, tool) in [
        ("rust", "rustc"),
        ("c", "gcc"),
        ("cpp", "g++"),
        ("python", "python3"),
        ("java", "javac"),
    ] {
        if works(&[tool]) {
            let folder = Folder::new();
            // With this flag, no time goes on a precompiled header that nothing would use.
            folder.write(
                "judge.toml",
                "languages.cpp.flags = ['-include', '/dev/null']",
            );
            folder
                .judge(&format!("new a --language {language} --stress"))
                .exits(0);
            folder.json("test").is("NA");
            folder
                .touch_helpers("a")
                .json("stress --runs 3")
                .exits(0)
                .never_says("warning");
        }
    }
}

#[test]
fn the_only_template_decides_and_else_the_setting() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "language = 'python'")
        .judge("new a")
        .says("problems/a/solution.py");
    folder
        .write("templates/solution.cpp", "// mine")
        .judge("new set/b")
        .exits(0);
    assert_eq!(folder.read("problems/set/b/solution.cpp"), "// mine");
    folder
        .write("templates/solution.py", "# mine")
        .judge("new c")
        .exits(0);
    assert_eq!(folder.read("problems/c/solution.py"), "# mine");
    folder
        .judge("new d --language rsut")
        .exits(2)
        .says("did you mean `rust`");
}

#[test]
fn new_overwrites_nothing_and_stays_under_the_root() {
    let folder = Folder::with_sum();
    let before = folder.contents();
    for name in ["a", "../x", "/tmp/x", ".hidden", "a/inside", "''"] {
        folder.judge(&format!("new {name}")).exits(2);
    }
    assert_eq!(folder.contents(), before);
    folder
        .write("problems/a/brute.rs", "mine")
        .judge("new a --stress")
        .exits(0)
        .says("generator.rs");
    assert_eq!(
        [
            folder.read("problems/a/brute.rs"),
            folder.read("problems/a/solution.rs")
        ],
        ["mine", SUM]
    );
}

#[test]
fn add_takes_files_or_stdin_and_asks_brute() {
    let folder = Folder::with_sum();
    folder.write("in.txt", "2 3").write("answer.txt", "5");
    folder
        .judge("add --name edge --input in.txt --answer answer.txt")
        .exits(0);
    folder
        .judge("add --name edge --input in.txt")
        .exits(2)
        .says("already");
    folder.judge("add --name ../x --input in.txt").exits(2);
    folder.judge("add").exits(2).says("empty");
    folder
        .judge_with_stdin("add", "7")
        .exits(0)
        .says("no answer");
    folder
        .write("problems/a/brute.rs", PRODUCT)
        .judge_with_stdin("add", "4 5")
        .exits(0)
        .says("warning: the brute problems/a/brute.rs gets WA on case");
    assert_eq!(folder.read("problems/a/tests/3.out"), "20\n");
    folder
        .judge_with_stdin("add", "typed")
        .exits(2)
        .says("the brute");
    folder
        .judge("add --input judge.toml --answer none.txt")
        .exits(2)
        .says("none.txt");
    folder.json("test").cases_are("1:AC 2:NA 3:WA 4:RE edge:AC");
}

#[test]
fn a_case_can_be_added_to_another_tools_folder() {
    let folder = Folder::bare();
    folder
        .write("A.rs", SUM)
        .write("A_input0.txt", "1")
        .write("A_output0.txt", "1")
        .write("answer", "5");
    folder
        .write("B.rs", SUM)
        .write("B_input0.txt", "1")
        .write("B_output0.txt", "1");
    folder
        .judge_with_stdin("add A --answer answer", "2 2")
        .exits(0);
    folder.json("test").results_are("here/A:WA here/B:AC");
}

#[test]
fn run_puts_only_the_programs_output_on_stdout() {
    let folder = Folder::new();
    folder.problem(
        "a",
        &on_numbers("eprintln!(\"thinking\"); println!(\"{}\", v[0] + v[1]);"),
    );
    assert_eq!(
        folder
            .judge_with_stdin("run", "20 22")
            .exits(0)
            .says("thinking")
            .stdout,
        "42\n"
    );
    assert_eq!(folder.judge("run a --case 1").exits(0).stdout, "3\n");
    assert_eq!(
        folder
            .judge_with_stdin("run", "1")
            .exits(1)
            .says("RE: exit code 101")
            .stdout,
        ""
    );
    assert_eq!(
        folder
            .write("problems/a/solution.rs", "oops")
            .judge("run")
            .exits(1)
            .says("solution.rs:1")
            .stdout,
        ""
    );
    folder
        .write("judge.toml", "time_limit = 0.1")
        .problem("a", &main_of("loop { std::hint::spin_loop(); }"));
    folder.judge("run").exits(1).says("--no-time-limit");
}

#[test]
fn show_renders_markdown_and_names_other_formats() {
    let folder = Folder::with_sum();
    folder
        .write(
            "problems/a/statement.md",
            "# Sum\n\nAdd **two**\nnumbers.\n",
        )
        .case("a", "sample", "40 2", "42");
    let outcome = folder.judge("show");
    assert!(
        outcome
            .exits(0)
            .says("40 2 answer: 42")
            .says("1 other case")
            .stdout
            .contains("\nAdd two numbers.\n")
    );
    folder
        .remove("problems/a/statement.md")
        .write("problems/a/statement.pdf", "%PDF")
        .judge("show")
        .says("statement.pdf")
        .never_says("%PDF");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Folder::bare()
            .judge(&format!("completions {shell}"))
            .exits(0)
            .says("fail-fast");
    }
}

#[test]
fn the_editors_project_follows_the_sources() {
    let folder = Folder::with_sum();
    let mut watch = folder.problem("b", SUM).watch("a");
    assert!(
        folder
            .read(".judge/rust-project.json")
            .contains("problems/b/solution.rs")
    );
    folder
        .problem("../c", SUM)
        .remove("problems/b")
        .rename("c", "problems/c");
    watch.settles_on("c:AC");
    let project = folder.read(".judge/rust-project.json");
    assert!(
        project.contains("problems/c/solution.rs") && !project.contains("problems/b/"),
        "{project}"
    );
}
