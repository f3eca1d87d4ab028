//! Typing a case, and accepting an output as its answer.

use crate::support::programs::{PRODUCT, SUM, on_numbers};
use crate::support::{Folder, text};

#[test]
fn a_typed_case_is_judged_at_once_and_y_saves_the_output_that_was_shown() {
    let folder = Folder::with_sum();
    let mut watch = folder.watch("");
    watch.press("t4 é\x7f5\n\x049\x04");
    watch.settles_on("a:AC");
    assert_eq!(folder.read("problems/a/tests/2.in"), "4 5\n");
    assert_eq!(folder.read("problems/a/tests/2.out"), "9\n");

    // Each run prints another number.
    let varying =
        r#"println!("{}", if v[0] < 9 { v[0] + v[1] } else { std::process::id().into() });"#;
    folder.write("problems/a/solution.rs", on_numbers(varying));
    watch.settles_on("a:AC");
    watch.press("t\x1b[200~9\r\n9\x1b[201~\x04\x04");
    watch.settles_on("a:AC");
    assert_eq!(folder.read("problems/a/tests/3.in"), "9\n9\n");
    let shown = folder.read(".judge/outputs/a/3.out");
    watch.press("y");
    watch.settles_on("a:WA");
    assert_eq!(folder.read("problems/a/tests/3.out"), shown);

    let before = folder.contents();
    for (keys, words) in [
        ("y", "no answer is ever replaced"),
        ("tq\x1bt\n\x04", "empty"),
    ] {
        watch.press(keys);
        assert!(text(&watch.until("error"), "message").contains(words));
    }
    assert_eq!(folder.contents(), before);
}

#[test]
fn y_takes_the_typed_case_even_if_another_fails_but_never_a_crash() {
    let folder = Folder::new();
    let mut watch = folder.problem("a", PRODUCT).watch("");
    watch.press("t6 7\x04\x04");
    watch.settles_on("a:WA");
    watch.press("y");
    watch.settles_on("a:WA");
    assert_eq!(folder.read("problems/a/tests/2.out"), "42\n");
    watch.press("tx\x04\x04");
    watch.settles_on("a:WA");
    watch.press("y");
    assert!(text(&watch.until("error"), "message").contains("case 3 gets RE"));
    assert!(!folder.path("problems/a/tests/3.out").exists());
}

#[test]
fn a_case_with_no_answer_shows_its_output_and_its_debug_prints() {
    let folder = Folder::new();
    let body = r#"#[cfg(LOCAL)] eprintln!("first {}", v[0]); println!("{}", v[0] + v[1]);"#;
    folder
        .problem("a", &on_numbers(body))
        .write("problems/a/tests/mine.in", "70 7");
    let shown = [
        "77",
        "debug prints of case mine: first 70",
        "`judge accept a --case mine`",
    ];
    folder.judge("test").exits(0).says_all(&shown);
}

#[test]
fn accept_answers_each_open_case_and_replaces_nothing() {
    let folder = Folder::new();
    folder
        .problem("a", PRODUCT)
        .write("problems/a/sum.rs", SUM)
        .write("problems/a/tests/2.in", "3 4")
        .write("problems/a/tests/3.in", "5 6")
        .write("problems/a/tests/bad.in", "x");
    folder
        .judge("accept --case 1")
        .exits(2)
        .says("no answer is ever replaced");
    folder
        .judge("accept --case 2")
        .exits(0)
        .says(".rs gets WA on case 1");
    let outcome = folder.judge("accept --solution sum.rs");
    outcome
        .exits(1)
        .says_all(&["case 3 as problems/a/tests/3.out", "case bad was not saved"]);
    let answers = ["1", "2", "3"].map(|name| folder.read(&format!("problems/a/tests/{name}.out")));
    assert_eq!(answers, ["3\n", "12\n", "11\n"]);
    assert!(!folder.path("problems/a/tests/bad.out").exists());
}

#[test]
fn an_accepted_answer_goes_where_the_layout_finds_it() {
    let cph = r#"{"name": "A", "tests": [{"input": "1 2", "output": ""}]}"#;
    for (files, answer) in [
        (&[("input1.txt", "1 2")][..], "output1.txt"),
        (&[("in/1.txt", "1 2")], "out/1.txt"),
        (&[("a.in", "1 2")], "a.ans"),
        (
            &[
                ("data/secret/1.in", "1 2"),
                ("problem.yaml", "limits: {time_limit: 2}"),
            ],
            "data/secret/1.ans",
        ),
        (&[(".cph/.solution.rs_0.prob", cph)], "tests/2.out"),
    ] {
        let folder = Folder::bare();
        for (path, text) in files {
            folder.write(path, text);
        }
        folder.write("solution.rs", SUM).judge("accept").exits(0);
        assert_eq!(folder.read(answer), "3\n");
        assert_eq!(folder.json("test").is("AC").events("case").len(), 1);
        assert_eq!(folder.read(files[0].0), files[0].1);
        folder.judge("accept").says("nothing was saved");
    }
}

#[test]
fn accept_saves_nothing_for_a_template_or_a_compile_error() {
    let folder = Folder::new();
    folder.judge("new a").exits(0);
    folder.write("problems/a/tests/1.in", "1 2");
    folder.judge("accept").exits(2).says("still the template");
    folder.write("problems/a/solution.rs", "fn main() { x }");
    folder.judge("accept").exits(1).says("does not compile");
    assert!(!folder.path("problems/a/tests/1.out").exists());
}
