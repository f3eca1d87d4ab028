//! Formats: guessing, generating, naming the wrong test, and stress with no generator.

use serde_json::Value;

use crate::support::programs::on_numbers;
use crate::support::{Folder, text};

/// A program in which `next()` reads a number, and `word()` a word.
fn reading(body: &str) -> String {
    format!(
        "fn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let all = std::cell::RefCell::new(text.split_whitespace());
        let word = || all.borrow_mut().next().unwrap().as_bytes();
        let next = || std::str::from_utf8(word()).unwrap().parse::<i64>().unwrap();
        let list = |n: i64| (0..n).map(|_| next()).collect::<Vec<i64>>();
        {body} }}"
    )
}

/// With samples and a brute alone. Returns the counterexample.
#[track_caller]
fn hunt(samples: &[&str], right: &str, (old, new): (&str, &str)) -> String {
    let folder = Folder::new();
    folder
        .write("problems/a/brute.rs", reading(right))
        .write("problems/a/solution.rs", reading(right))
        .replace("problems/a/solution.rs", old, new);
    for sample in samples {
        folder.judge_with_stdin("add a", sample).exits(0);
    }
    folder.json("test").is("AC");
    let before = folder.contents();
    let outcome = folder.json("stress --seed 1 --runs 3000");
    let found = outcome
        .exits(1)
        .says("is a guess")
        .events("counterexample")
        .remove(0);
    assert_eq!(folder.contents(), before);
    std::fs::read_to_string(text(&found, "path")).unwrap()
}

#[test]
fn bugs_in_arrays() {
    let rises =
        r#"let a = list(next()); println!("{}", a.windows(2).filter(|p| p[0] < p[1]).count());"#;
    assert_eq!(
        hunt(&["3\n10 50 20\n"], rises, ("p[0] < p[1]", "p[0] <= p[1]")),
        "2\n1 1\n"
    );
    let sum = r#"let a = list(next()); println!("{}", a.iter().sum::<i64>());"#;
    assert!(
        hunt(
            &["3\n1 5 1000000000\n"],
            sum,
            (
                "sum::<i64>()",
                "fold(0_i32, |s, &x| s.wrapping_add(x as i32))"
            )
        )
        .split_whitespace()
        .count()
            <= 10
    );
    let best =
        r#"let a = list(next()); println!("{}", a.iter().fold(i64::MIN, |m, &x| m.max(x)));"#;
    assert_eq!(hunt(&["3\n-4 7 2\n"], best, ("i64::MIN", "0")), "1\n-1\n");
}

#[test]
fn bugs_in_strings_and_a_grid() {
    let palindrome =
        r#"let s = word(); println!("{}", (0..s.len() / 2).all(|i| s[i] == s[s.len() - 1 - i]));"#;
    assert_eq!(
        hunt(
            &["level\n", "judge\n"],
            palindrome,
            ("0..s.len() / 2", "0..(s.len() - 1) / 2")
        )
        .len(),
        3
    );
    let runs = r#"next(); let s = word(); println!("{}", s.chunk_by(|a, b| a == b).map(<[u8]>::len).max().unwrap());"#;
    assert_eq!(
        hunt(&["5\n00101\n", "4\n1110\n"], runs, (".max()", ".next()")).len(),
        6
    );
    let pairs = r#"let (h, w) = (next() as usize, next() as usize); let g: Vec<_> = (0..h).map(|_| word()).collect();
        println!("{}", (1..h).flat_map(|r| (0..w).map(move |c| (r, c))).filter(|&(r, c)| g[r][c] == b'#' && g[r - 1][c] == b'#').count());"#;
    assert_eq!(
        hunt(
            &["3 4\n#..#\n#...\n.#..\n"],
            pairs,
            ("(0..w)", "(0..w - 1)")
        ),
        "2 1\n#\n#\n"
    );
}

#[test]
fn bugs_in_a_tree_and_a_graph() {
    let degree = r#"let n = next(); let mut d = vec![0; n as usize + 1]; for x in list(2 * n - 2) { d[x as usize] += 1; } println!("{}", d[1..].iter().max().unwrap());"#;
    assert!(
        hunt(
            &["5\n1 2\n3 1\n3 4\n1 5\n"],
            degree,
            ("d[1..]", "d[1..n as usize]")
        )
        .starts_with("3\n")
    );
    let parts = r#"let (n, m) = (next(), next()); let mut c: Vec<i64> = (0..=n).collect(); let mut left = n;
        for e in list(2 * m).chunks(2) { let (a, b) = (c[e[0] as usize], c[e[1] as usize]); if a != b { left -= 1; } for x in &mut c { if *x == a { *x = b; } } } println!("{left}");"#;
    assert!(hunt(&["6 3\n1 2\n4 2\n5 6\n"], parts, ("if a != b", "if true")).starts_with("3 3\n"));
}

#[test]
fn a_bug_in_queries() {
    let sums = r#"let (n, q) = (next(), next()); let mut a = list(n);
        for _ in 0..q { if next() == 1 { let i = next() as usize; a[i - 1] = 0; } else { let (l, r) = (next() as usize, next() as usize); println!("{}", a[l - 1..r].iter().sum::<i64>()); } }"#;
    let found = hunt(
        &["5 4\n11 20 3 40 5\n2 1 3\n1 5\n2 2 4\n2 3 3\n"],
        sums,
        ("a[i - 1] = 0;", "a[i - 1] *= 1;"),
    );
    assert_eq!(found, "1 2\n1\n1 1\n2 1 1\n");
}

const MAXIMA: &str = r#"let mut best = 0; for case in 1..=next() { best = 0; for x in list(next()) { best = best.max(x); } println!("Case #{case}: {best}"); }"#;
const FORGETS: (&str, &str) = ("{ best = 0;", "{");

#[test]
fn state_left_over_between_tests() {
    assert_eq!(
        hunt(&["2\n3\n1 15 2\n2\n70 8\n"], MAXIMA, FORGETS),
        "2\n1\n2\n1\n1\n"
    );
}

/// 100 tests, whose maxima rise except at test 62.
fn maxima(solution: &str) -> Folder {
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
fn in_doubt_no_test_is_named() {
    let skips = MAXIMA
        .replace("println!", "if best != 7 { println!")
        .replace("{best}\");", "{best}\"); }");
    assert!(
        maxima(&skips)
            .json("test")
            .is("WA")
            .events("located")
            .is_empty()
    );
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
fn a_guess_is_saved_and_then_gives_cases() {
    let folder = maxima(&MAXIMA.replace(FORGETS.0, FORGETS.1));
    let guess = folder
        .write("problems/a/problem.toml", "# mine\n")
        .judge("format a");
    guess.exits(0).says("guess").says("tests 1..100");
    folder.judge("format a --save").exits(0);
    assert!(
        folder
            .read("problems/a/problem.toml")
            .starts_with("# mine\nformat = ")
    );
    assert_eq!(
        folder.judge("format a").never_says("guess").stdout,
        guess.stdout
    );
    folder
        .write("right.rs", reading(MAXIMA))
        .judge("stress --brute right.rs --case 1")
        .exits(1)
        .says("taken from 1");
    assert_eq!(
        folder.read("problems/a/tests/stress-1.in"),
        "2\n1\n2\n1\n1\n"
    );
    let survived = folder
        .json("stress --brute right.rs --solution right.rs --runs 20")
        .exits(0)
        .events("survived")
        .remove(0);
    assert!(survived["tests"].as_u64() > survived["inputs"].as_u64());
    folder.json("scale").is("AC");
}

#[test]
fn generate_needs_no_solution_and_follows_its_seed() {
    let folder = Folder::bare();
    let generate = |rest: &str| {
        folder
            .judge(&format!(
                "generate --format 'n: 1..500; p[n]: 1..n distinct' {rest}"
            ))
            .exits(0)
            .stdout
            .clone()
    };
    assert_eq!(generate("--size 1"), "1\n1\n");
    assert!(generate("--size 100").starts_with("500\n"));
    assert!(
        generate("--size 50 --seed 1") == generate("--size 50 --seed 1")
            && generate("--size 50 --seed 1") != generate("--size 50 --seed 2")
    );
    folder
        .judge("generate --format 'n: 9..1'")
        .exits(2)
        .says("line 1, column 4");
}

#[test]
fn a_format_that_does_not_fit_or_cannot_be_guessed_says_where() {
    let folder = Folder::with_sum();
    folder.write("problems/a/problem.toml", "format = 'n: 1..9; m: 1..9'");
    for command in ["format", "stress"] {
        folder
            .judge(command)
            .exits(2)
            .says("case 1 does not fit")
            .says("at its line 1");
    }
    folder.json("test").is("AC");
    folder
        .remove("problems/a/problem.toml")
        .case("a", "2", "1 2\n5 6 7\n8\n", "")
        .case("a", "3", "4 4\n9\n", "");
    folder
        .judge("format")
        .exits(2)
        .says("stop fitting at line 2 of case")
        .says("format = '''");
}

#[test]
fn with_no_brute_a_hidden_fault_is_still_found() {
    needs!("g++");
    let folder = Folder::new();
    folder.case("a", "1", "2\n", "0\n").write("problems/a/solution.cpp", "#include <cstdio>\n#include <vector>\nint main() { int n; scanf(\"%d\", &n); std::vector<int> v(5);\n  printf(\"%d\\n\", v[n] * 0); }\n");
    let stress = "stress --format 'n: 1..5' --runs 30 --seed 1";
    folder
        .judge(&format!("{stress} --profile judge"))
        .exits(0)
        .says("a wrong answer is not noticed");
    folder
        .judge(stress)
        .exits(1)
        .says("only a build with checks")
        .says("solution.cpp:4");
    assert_eq!(folder.read("problems/a/tests/stress-1.in"), "5\n");
}

#[test]
fn with_no_brute_a_checker_finds_an_invalid_output() {
    let folder = Folder::with_sum();
    folder.write(
        "problems/a/checker.rs",
        crate::support::programs::helper("process::exit(i32::from(file(2).trim() == \"7\"));"),
    );
    folder
        .json("stress --seed 1 --runs 999")
        .exits(1)
        .says("own output")
        .says("counterexample");
}

#[test]
fn an_unedited_brute_and_a_misnamed_generator_are_told() {
    let folder = Folder::with_sum();
    folder
        .write("problems/a/gen.py", "print(1)")
        .judge("stress --runs 1")
        .says("gen.py is not used; name it `generator`");
    folder.judge("new a --stress").exits(0);
    folder
        .judge("stress")
        .exits(2)
        .says("brute.rs is still the template");
}
