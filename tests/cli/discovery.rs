//! Which folders are problems, and which files are their solutions and cases.

use std::process::Command;

use crate::support::Folder;
use crate::support::programs::{PRODUCT, SUM};

#[test]
fn without_settings_the_current_folder_is_the_root_or_the_problem() {
    let folder = Folder::bare();
    folder
        .write("x/main.rs", SUM)
        .write("x/1.in", "1 2")
        .write("x/1.ans", "3")
        .json("test")
        .results_are("x:AC");
    let folder = Folder::bare();
    folder
        .write("sum.rs", SUM)
        .write("1.in", "1 2")
        .write("1.out", "3")
        .json("test")
        .results_are("here:AC");
}

#[test]
fn several_candidates_are_named_with_the_key_that_chooses() {
    let folder = Folder::new();
    folder
        .case("a", "1", "1 2", "3")
        .write("problems/a/fast.rs", PRODUCT)
        .write("problems/a/slow.rs", SUM)
        .write("problems/a/brute.rs", SUM);
    assert_eq!(
        folder.json("test").exits(1).pairs("result", "solution"),
        "fast.rs:WA slow.rs:AC"
    );
    folder
        .judge("run --case 1")
        .exits(2)
        .says("fast.rs, slow.rs;")
        .says("`solution =");
    folder
        .write("problems/a/problem.toml", "solution = 'slow.rs'")
        .json("test")
        .is("AC");
}

#[test]
fn a_comment_or_a_string_does_not_make_a_script_a_module() {
    let folder = Folder::new();
    folder
        .case("a", "1", "1 2", "3")
        .write("problems/a/guess.py", "print(4)")
        .write(
            "problems/a/sum.py",
            "'We do not import guess.'\nprint(3)  # Never use a guess.",
        );
    assert_eq!(
        folder.json("test").exits(1).pairs("result", "solution"),
        "guess.py:WA sum.py:AC"
    );
}

#[test]
fn other_sources_are_modules_and_their_folders_are_no_problems() {
    let folder = Folder::new();
    folder.problem(
        "a",
        "mod util; mod deep; fn main() { println!(\"{}\", util::ONE + deep::TWO); }",
    );
    folder
        .write("problems/a/util.rs", "pub const ONE: u8 = 1;")
        .write("problems/a/deep/mod.rs", "pub const TWO: u8 = 2;");
    folder.json("test").results_are("a:AC");
}

#[test]
fn endings_match_in_any_letter_case_and_cases_nest() {
    let folder = Folder::new();
    folder.write("problems/a/solution.RS", SUM);
    folder
        .write("problems/a/Tests/big/1.IN", "1 2")
        .write("problems/a/Tests/big/1.Ans", "3");
    folder
        .write("problems/a/2.in", "2")
        .write("problems/a/2.OUT", "2");
    folder.json("test").is("AC").cases_are("2:AC big/1:AC");
}

#[test]
fn litter_is_never_a_source_or_a_case() {
    let folder = Folder::new();
    folder
        .case("a", "1", "1 2", "3")
        .write("problems/a/sum.rs", SUM);
    for name in [
        "._sum.rs",
        "sum.rs~",
        "#sum.rs#",
        ".DS_Store",
        "tests/._1.in",
        "tests/.2.in",
        "__MACOSX/x.in",
        "tests/__MACOSX/3.in",
    ] {
        folder.write(&format!("problems/a/{name}"), "\0junk");
    }
    folder.link("problems/a/.#sum.rs", "me@host.123");
    folder
        .json("test")
        .is("AC")
        .cases_are("1:AC")
        .never_says("warning");
}

#[test]
fn an_answer_with_no_input_is_named() {
    Folder::with_sum()
        .write("problems/a/tests/2.out", "")
        .json("test")
        .is("AC")
        .says("tests/2.out is named like an answer, but has no input");
}

#[test]
fn awkward_names_work_and_reach_no_shell() {
    for (id, source) in [
        ("迷宫 one", "1900 A.v2.rs"),
        ("$(touch x); 'a\"", "-O.rs"),
        ("a,b=c#:", "@a b.rs"),
    ] {
        let folder = Folder::new().cold();
        folder
            .case(id, "例 1", "1 2", "3")
            .write(&format!("problems/{id}/{source}"), SUM);
        let before = folder.contents();
        folder.json("test").is("AC");
        assert!(folder.json("test").was_cached());
        assert_eq!(folder.contents(), before);
    }
}

#[test]
fn link_loops_dangling_links_and_named_pipes_change_nothing() {
    let folder = Folder::with_sum();
    folder
        .link("problems/loop", ".")
        .link("problems/a/tests/up", "..")
        .link("problems/self", "self");
    folder
        .link("problems/a/tests/gone.in", "nowhere")
        .link("problems/a/old.rs", "nowhere");
    for name in ["problems/a/tests/pipe.in", "problems/a/pipe.rs"] {
        assert!(
            Command::new("mkfifo")
                .arg(folder.path(name))
                .status()
                .unwrap()
                .success()
        );
    }
    folder
        .json("test")
        .is("AC")
        .cases_are("1:AC")
        .says("gone.in")
        .says("pipe.in");
    folder.watch("").press("q");
}

#[test]
fn an_unreadable_answer_is_a_judge_error() {
    let folder = Folder::with_sum();
    folder
        .write("problems/a/tests/0.in", "1")
        .link("problems/a/tests/0.out", "nowhere");
    folder
        .json("test")
        .is("JE")
        .cases_are("0:JE 1:AC")
        .says("cannot read problems/a/tests/0.out");
}

#[test]
fn folders_past_the_depth_limit_are_refused() {
    let folder = Folder::with_sum();
    folder
        .problem(&["d"; 40].join("/"), SUM)
        .json("test")
        .exits(2)
        .says("more than 32 deep")
        .says("\"verdict\":\"AC\"");
}

#[test]
fn a_unique_part_of_an_id_or_a_title_finds_a_problem() {
    let folder = Folder::new();
    for id in ["usaco/green-pasture", "usaco/green-barn", "cf/1/a"] {
        folder.problem(id, SUM);
    }
    folder.write(
        "problems/cf/1/a/problem.toml",
        "title = 'A. Theatre Square'",
    );
    folder
        .json("test pasture")
        .results_are("usaco/green-pasture:AC");
    folder.json("test SQUARE").results_are("cf/1/a:AC");
    folder
        .judge("test een")
        .exits(2)
        .says("could be usaco/green-barn, usaco/green-pasture");
    folder.judge("test rn").exits(2).says("there is no problem");
    folder
        .judge("new barn --checker")
        .exits(0)
        .says("created problems/barn/checker.rs");
}
