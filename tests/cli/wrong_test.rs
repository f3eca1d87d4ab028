//! Naming the wrong test in a case that holds many.

use serde_json::Value;

use crate::support::programs::{FORGETS, MAXIMA, on_numbers, reading};
use crate::support::{Folder, text};

/// 100 tests, whose maxima rise except at test 62.
pub fn maxima(solution: &str) -> Folder {
    let value = |test: usize| if test == 62 { 7 } else { 100 + test };
    let (input, answer): (String, String) = (1..=100)
        .map(|test| {
            (
                format!(
                    "{}{}\n",
                    if test % 3 == 0 { "2\n5 " } else { "1\n" },
                    value(test)
                ),
                format!("Case #{test}: {}\n", value(test)),
            )
        })
        .unzip();
    let folder = Folder::new();
    folder
        .case("a", "1", format!("100\n{input}"), answer)
        .write("problems/a/solution.rs", reading(solution));
    folder
}

fn located(folder: &Folder, arguments: &str) -> Value {
    let mut events = folder
        .json(&format!("test {arguments}"))
        .exits(1)
        .events("located");
    assert_eq!(events.len(), 1);
    events.remove(0)
}

#[test]
fn the_wrong_test_is_named_from_a_guess() {
    for (solution, passes_alone) in [
        (MAXIMA.replace(FORGETS.0, FORGETS.1), true),
        (MAXIMA.replace("{ best = 0;", "{ best = 9;"), false),
        (
            MAXIMA.replace("best.max(x);", "best.max(x); assert!(x != 7);"),
            false,
        ),
    ] {
        let folder = maxima(&solution);
        let found = located(&folder, "");
        assert_eq!(
            [
                &found["test"],
                &found["tests"],
                &found["first_line"],
                &found["last_line"]
            ],
            [62, 100, 124, 125]
        );
        assert_eq!(found["passes_alone"], passes_alone);
        assert_eq!(
            std::fs::read_to_string(text(&found, "path")).unwrap(),
            "1\n1\n7\n"
        );
        folder
            .judge("test")
            .says("test 62 of 100, input lines 124–125")
            .says(if passes_alone {
                "keeps state"
            } else {
                "fails alone too"
            });
    }
}

#[test]
fn a_missing_line_is_found_by_the_labels() {
    let skips = MAXIMA
        .replace("println!", "if best != 7 { println!")
        .replace("{best}\");", "{best}\"); }");
    assert_eq!(located(&maxima(&skips), "")["test"], 62);
}

/// Each test prints its parity so many times. The second test, 7, also prints an extra `NO`.
fn with_extra_line(times: &str, answer: &str) -> Folder {
    let body = format!(
        r#"for n in list(next()) {{ if n == 7 {{ println!("NO"); }}
        for _ in 0..{times} {{ println!("{{}}", ["NO", "YES"][n as usize % 2]); }} }}"#
    );
    let folder = Folder::new();
    folder
        .write(
            "problems/a/problem.toml",
            "format = 'tests 1..9 { n: 1..9 }'",
        )
        .write("problems/a/solution.rs", reading(&body))
        .case("a", "1", "6\n1\n7\n3\n5\n2\n1\n", answer.replace(' ', "\n"));
    folder
}

#[test]
fn an_extra_line_is_blamed_on_the_test_that_prints_it() {
    let folder = with_extra_line("1", "YES NO YES YES NO YES");
    assert_eq!(located(&folder, "")["test"], 2);
    folder.write("judge.toml", "compare = 'tokens'");
    assert_eq!(located(&folder, "")["test"], 2);
}

#[test]
fn an_answer_that_splits_in_several_ways_needs_a_brute() {
    let folder = with_extra_line("1 + n % 2", "YES YES NO NO YES YES YES YES NO YES YES");
    // Test 2 should print `NO NO`, and prints `NO NO NO`: its first lines are right.
    folder.replace(
        "problems/a/solution.rs",
        "[n as usize % 2]",
        "[(n % 2 == 1 && n != 7) as usize]",
    );
    assert!(folder.json("test").is("WA").events("located").is_empty());
    folder
        .judge("test")
        .says("the first difference appears by test 2")
        .says("the cause may be earlier")
        .never_says("alone");
    let brute = folder
        .read("problems/a/solution.rs")
        .replace("if n == 7", "if false");
    assert_eq!(
        located(folder.write("problems/a/brute.rs", brute), "")["test"],
        2
    );
}

#[test]
fn debug_prints_and_the_kept_input_are_of_the_wrong_test() {
    let prints =
        r#"{ #[cfg(LOCAL)] for step in 0..9 { eprintln!("in {case} step {step}"); } best = 9;"#;
    let folder = maxima(&MAXIMA.replace("{ best = 0;", prints));
    folder
        .judge("test")
        .says("debug prints of test 62: in 62 step 0")
        .never_says("in 61 step")
        .never_says("in 63 step");
    folder.json("test --case 1.test-62").is("WA");
    folder.judge("run --case 1.test-62").says("Case #1: 9");
}

#[test]
fn no_test_is_named_if_the_tests_depend_on_each_other() {
    let folder = Folder::new();
    let totals = on_numbers(
        r#"let mut sum = 0; for x in &v[1..] { sum += x.min(&50); println!("{sum}"); }"#,
    );
    folder
        .problem("a", &totals)
        .case("a", "1", "4\n1\n2\n60\n4\n", "1\n3\n63\n67\n");
    assert!(folder.json("test").is("WA").events("located").is_empty());
}

#[test]
fn one_wrong_maze_among_500_is_named() {
    for (id, usual, odd, last, (old, new)) in [
        (
            "705-slash-maze",
            "1 1\n/\n",
            "2 2\n/\\\n\\/\n",
            "0 0\n",
            ("longest.max(length)", "longest.max(length + 1)"),
        ),
        (
            "816-abbotts-revenge",
            "A\n1 1 E 1 3\n1 2 EF *\n0\n",
            "B\n1 1 E 1 2\n0\n",
            "END\n",
            (
                "while queue[head].0 != self.goal {",
                "while head == 0 || queue[head].0 != self.goal {",
            ),
        ),
    ] {
        let folder = Folder::with_starters();
        folder.remove(&format!("problems/{id}/tests"));
        folder
            .judge_with_stdin(
                &format!("add {id}"),
                &[&usual.repeat(316), odd, &usual.repeat(183), last].concat(),
            )
            .exits(0);
        let found = located(
            folder.replace(&format!("problems/{id}/solution.rs"), old, new),
            id,
        );
        assert_eq!([&found["test"], &found["tests"]], [317, 500]);
        assert_eq!(found["passes_alone"], false);
    }
}

#[test]
fn a_hundred_thousand_tests_take_few_runs() {
    let folder = Folder::new();
    let counts = format!(
        "std::io::Write::write_all(&mut std::fs::File::options().append(true).create(true).open({:?}).unwrap(), b\"x\").unwrap();",
        folder.path("runs")
    );
    let (input, answer): (String, String) = (1..=100_000)
        .map(|test| {
            (
                format!("{test}\n"),
                format!("{}\n", test + usize::from(test == 77_777)),
            )
        })
        .unzip();
    folder.write("judge.toml", "confine = false\ntime_limit = 20").problem("a", &on_numbers(&format!(r#"{counts} print!("{{}}", v[1..].iter().map(|x| format!("{{x}}\n")).collect::<String>());"#)));
    folder.case("a", "1", format!("100000\n{input}"), answer);
    assert_eq!(located(&folder, "")["test"], 77_777);
    assert!(folder.read("runs").len() <= 26);
}

#[test]
fn an_answer_that_is_empty_does_not_shift_the_blame() {
    let folder = Folder::new();
    let body = r#"for n in list(next()) { for line in 0..n.max(1) { println!("{}", n + line); } }"#;
    folder
        .write(
            "problems/a/problem.toml",
            "format = 'tests 1..9 { n: 0..9 }'",
        )
        .write("problems/a/solution.rs", reading(body))
        .case("a", "1", "2\n2\n0\n", "2\n3\n");
    assert!(folder.json("test").is("WA").events("located").is_empty());
}
