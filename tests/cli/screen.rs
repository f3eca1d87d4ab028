//! Snapshots of what is printed. Review a change with `cargo insta review`.

use unicode_width::UnicodeWidthStr;

use crate::support::programs::{ECHO, helper, main_of, on_numbers};
use crate::support::{Folder, Outcome};

fn snapshot(name: &str, outcome: &Outcome) {
    let text = outcome.stdout.replace('\x1b', "␛");
    let figures = vec![
        (r"built in [\d.]+ m?s", "built in T"),
        (r" +\d+ ms( /| of)", " T$1"),
        (r" +\d+ [KM]iB", " M"),
    ];
    insta::with_settings!({ filters => figures, omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, text);
    });
}

fn plain(name: &str, folder: &Folder) {
    plain_snapshot(name, &folder.judge("test"));
}

/// Each case alone, since only one failure of a run is shown in full.
fn each_alone(name: &str, cases: &[(&str, &str, &str)]) {
    let folder = echoing(cases);
    let stdout = cases
        .iter()
        .map(|case| folder.judge(&format!("test --case {}", case.0)).stdout)
        .collect();
    plain_snapshot(
        name,
        &Outcome {
            stdout,
            code: None,
            stderr: String::new(),
        },
    );
}

fn plain_snapshot(name: &str, outcome: &Outcome) {
    assert!(
        !outcome
            .stdout
            .contains(|character: char| character.is_control() && character != '\n')
    );
    assert!(
        outcome.stdout.lines().all(|line| line.width() <= 80),
        "{}",
        outcome.stdout
    );
    snapshot(name, outcome);
}

fn echoing(cases: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("problems/a/solution.rs", ECHO);
    for (name, output, answer) in cases {
        folder.case("a", name, output, answer);
    }
    folder
}

#[test]
fn a_wrong_token() {
    let folder = echoing(&[
        ("sample", "ok", "ok"),
        (
            "long-route",
            "Route\n(3,1) (2,1)\n(2,2) (2,1) (1,3)",
            "Route\n(3,1) (2,1)\n(2,2) (1,2) (1,3)",
        ),
    ]);
    plain("wrong_token", &folder);
    snapshot(
        "wrong_token_in_colour",
        &Outcome::of(folder.command("test").env("CLICOLOR_FORCE", "1")),
    );
}

#[test]
fn space_is_visible_where_it_is_the_difference() {
    each_alone(
        "space",
        &[
            ("indent", "a\n  b c", "a\nb c"),
            ("tab", "a\tb", "a b"),
            ("blank-line", "a\n\nb", "a\nb"),
        ],
    );
}

#[test]
fn missing_and_extra_lines() {
    each_alone(
        "line_counts",
        &[
            ("extra", "1\n2\n3", "1\n2"),
            ("missing", "1\n3\n4", "1\n2\n3\n4"),
            ("none", "", "1\n2"),
        ],
    );
}

#[test]
fn long_lines_scroll_to_the_difference() {
    let numbers = |odd: &str| {
        (100..140)
            .map(|number| {
                if number == 130 {
                    odd.to_owned()
                } else {
                    number.to_string()
                }
            })
            .collect::<Vec<_>>()
            .join(" ")
    };
    let word = |odd: &str| format!("{}{odd}{}", "迷宫".repeat(300), "宫迷".repeat(300));
    each_alone(
        "long_lines",
        &[
            ("tokens", &numbers("7"), &numbers("130")),
            ("word", &word("a"), &word("b")),
        ],
    );
}

#[test]
fn many_passing_cases_fold() {
    let folder = echoing(&[("7", "no", "yes")]);
    for number in 10..50 {
        folder.case("a", &number.to_string(), "", "");
    }
    plain("folded", folder.problem("b", ECHO).case("b", "1", "", ""));
}

#[test]
fn stderr_is_shown_for_a_pass_and_for_a_crash() {
    let folder = Folder::new();
    folder.problem(
        "a",
        &on_numbers(
            "eprintln!(\"v = {v:?}\"); if v.len() < 2 { std::process::exit(3); } println!(\"3\");",
        ),
    );
    plain("stderr", folder.case("a", "2", "1", "1"));
}

#[test]
fn no_text_from_a_program_or_a_name_is_an_escape() {
    let folder = Folder::new();
    let evil = "\x1b]0;title\x07\x1b[2J\u{9b}31m\u{202e}";
    folder.problem(
        "a\x1b[2J",
        &main_of(&format!(
            "println!({0:?}); eprintln!({0:?});",
            evil.replace("{", "{{")
        )),
    );
    folder
        .case("a\x1b[2J", "1", evil, "3")
        .write("problems/a\x1b[2J/problem.toml", r#"title = "\u001b[2J""#)
        .write("problems/a\x1b[2J/statement.md", evil);
    plain("escapes", &folder);
    for arguments in ["list", "show", "test --json", "test \x1b[2Jb"] {
        let outcome = Outcome::of(folder.command(arguments).env("CLICOLOR_FORCE", "1"));
        outcome
            .never_says("\x1b[2J")
            .never_says("\x1b]")
            .never_says("\u{9b}");
    }
}

#[test]
fn a_visualizer_draws_under_the_diff_with_its_colours_alone() {
    let folder = echoing(&[("1", "a", "b")]);
    folder.write(
        "problems/a/visualizer.rs",
        helper(r#"println!("\x1b[31m{}\x1b[0m for {}\x1b[2J", file(2).trim(), file(3).trim());"#),
    );
    plain("drawing", &folder);
    Outcome::of(folder.command("test").env("CLICOLOR_FORCE", "1"))
        .says("\x1b[31ma\x1b[0m for b\\x1b[2J");
    folder.judge("show --case 1").exits(0).says("b for b");
    folder
        .write("problems/a/visualizer.rs", main_of("panic!();"))
        .judge("test")
        .exits(1)
        .says("warning: the visualizer");
}
