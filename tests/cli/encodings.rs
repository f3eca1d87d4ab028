//! No encoding is guessed: bytes pass as they are, and a file that is not UTF-8 gets one warning.

use crate::support::programs::{SUM, main_of};
use crate::support::{Folder, Outcome, text, works};

/// `£5` in Latin-1, and `是` in GBK.
const FOREIGN: [&[u8]; 2] = [b"\xa35", b"\xca\xc7"];

/// There is one warning, as an event or a line, and it has all these words.
#[track_caller]
pub fn warns_once(outcome: &Outcome, words: &[&str]) {
    let warnings: Vec<String> = match outcome.stdout.starts_with('{') {
        true => outcome
            .events("warning")
            .iter()
            .map(|event| text(event, "message"))
            .collect(),
        false => [&outcome.stdout, &outcome.stderr]
            .iter()
            .flat_map(|said| said.split("warning:").skip(1).map(str::to_owned))
            .collect(),
    };
    assert!(
        warnings.len() == 1 && words.iter().all(|word| warnings[0].contains(word)),
        "{outcome:#?}"
    );
}

#[test]
fn a_source_that_its_compiler_refuses_is_not_rewritten_by_a_guess() {
    for (tool, file, before, after) in [
        ("python3", "main.py", "print(\"", "\")"),
        ("rustc", "main.rs", "fn main() { println!(\"", "\"); }"),
    ] {
        if !works(&[tool]) {
            continue;
        }
        for bytes in FOREIGN {
            let source = [before.as_bytes(), bytes, after.as_bytes()].concat();
            let outcome = Folder::new()
                .case("a", "1", "", bytes)
                .write(&format!("problems/a/{file}"), source)
                .json("test");
            warns_once(outcome.is("CE"), &[file, "UTF-8"]);
        }
    }
}

#[test]
fn a_source_that_its_compiler_takes_keeps_its_bytes_and_its_warning() {
    needs!("gcc");
    for bytes in FOREIGN {
        let source = [
            b"#include <stdio.h>\nint main(void) { puts(\"",
            bytes,
            b"\"); }",
        ]
        .concat();
        let folder = Folder::new();
        folder
            .case("a", "1", "", bytes)
            .case("a", "2", "", bytes)
            .write("problems/a/main.c", source);
        for is_cached in [false, true] {
            let outcome = folder.json("test");
            warns_once(outcome.is("AC"), &["main.c", "UTF-8"]);
            assert_eq!(outcome.was_cached(), is_cached);
        }
    }
}

#[test]
fn a_python_source_may_declare_its_encoding() {
    needs!("python3");
    Folder::new()
        .case("a", "1", "", "26159")
        .write(
            "problems/a/main.py",
            b"# coding: gbk\nprint(ord('\xca\xc7'))",
        )
        .json("test")
        .is("AC");
}

#[test]
fn an_input_that_looks_like_utf16_is_left_whole() {
    let body = r#"println!("{:?}", io::read_to_string(io::stdin()).unwrap());"#;
    Folder::new()
        .problem("a", &main_of(body))
        .case(
            "a",
            "1",
            "a\0b\0c\0d\0e\0f\0g\0h\0\n",
            r#""a\0b\0c\0d\0e\0f\0g\0h\0\n""#,
        )
        .case("a", "2", "a\0b\0", r#""a\0b\0\n""#)
        .case("a", "3", "\0a\0b", r#""\0a\0b\n""#)
        .json("test")
        .cases_are("1:AC 2:AC 3:AC");
}

#[test]
fn a_statement_is_read_in_the_encoding_that_is_set() {
    let words = "给定一个由斜线组成的迷宫，请你计算其中有多少个环。";
    let folder = Folder::with_sum();
    folder.write("problems/a/statement.txt", encoding_rs::GBK.encode(words).0);
    let outcome = folder.judge("show");
    outcome.exits(0).never_says("迷宫");
    warns_once(&outcome, &["statement.txt", "UTF-8", "encoding"]);
    for settings in ["problems/a/problem.toml", "judge.toml"] {
        folder.write(settings, "encoding = 'gbk'");
        folder.judge("show").says("迷宫").never_says("warning");
        folder.write(settings, "");
    }
    folder
        .write("judge.toml", "encoding = 'gbk'")
        .write("problems/a/statement.txt", format!("\u{feff}{words}"))
        .judge("show")
        .says("迷宫");
    folder.write("judge.toml", "encoding = 'klingon'");
    folder.judge("show").exits(2).says("judge.toml:1");
}

#[test]
fn a_settings_file_that_is_not_utf8_gets_one_warning() {
    for (path, name) in [
        ("judge.toml", "judge.toml"),
        ("problems/a/problem.toml", "problem.toml"),
    ] {
        let folder = Folder::with_sum();
        folder
            .problem("b", SUM)
            .write(path, b"# caf\xe9\ntime_limit = 7");
        let outcome = folder.json("test");
        outcome.exits(0).says("\"time_limit_ms\":7000");
        warns_once(&outcome, &[name, "UTF-8"]);
    }
}
