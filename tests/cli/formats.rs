//! Formats: guessing, generating, and stress with no generator.

use crate::support::programs::{FORGETS, MAXIMA, reading};
use crate::support::{Folder, Outcome, text};
use crate::wrong_test::maxima;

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

#[test]
fn state_left_over_between_tests() {
    assert_eq!(
        hunt(&["2\n3\n1 15 2\n2\n70 8\n"], MAXIMA, FORGETS),
        "2\n1\n2\n1\n1\n"
    );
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
fn no_line_is_blamed_if_the_search_did_not_stop_at_one() {
    Folder::new()
        .write("problems/a/solution.rs", "fn main() {}")
        .case("a", "1", "1 2\n\u{a0}\n", "1\n")
        .judge("format")
        .exits(2)
        .says("no format that works was found")
        .never_says("stop fitting");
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

#[test]
fn format_checks_a_case_of_any_size() {
    let folder = Folder::new();
    folder
        .write(
            "problems/a/problem.toml",
            "format = 'n: 1..2e6; a[n]: 1..9'",
        )
        .case(
            "a",
            "big",
            format!("1100000\n{}77", "7 ".repeat(1_099_999)),
            "",
        )
        .judge("format")
        .exits(2)
        .says("case big does not fit");
}

#[test]
fn an_input_that_is_too_long_is_refused_in_little_memory() {
    let folder = Folder::bare();
    for format in [
        "n: 1..2e5; s[n]: word(\"a-z\", 1..2e5)",
        "n: 1..5000, m: 1..5000; a[n*m]: 1..1e9",
    ] {
        let mut command = folder.launch(&["sh", "-c", r#"ulimit -v 1000000; exec "$0" "$@""#]);
        command.args([
            "generate", "--size", "100", "--seed", "1", "--format", format,
        ]);
        Outcome::of(&mut command).exits(2).says("over 64 MiB");
    }
}

#[test]
fn what_is_generated_ends_and_fits_its_format() {
    for (format, size) in [
        ("a[1..3]: 1..9, b[2]: 1..9", 100),
        ("s: word(\"a-z\", 0..2), k: 1..6", 1),
        (
            "tests 1..1e4 { n: 1..2e5, m: 1..2e5; repeat n { s: word(\".#\", m) }; sum n * m <= 2e5 }",
            100,
        ),
        (
            "tests 1..100 { n: 1..10, m: 1..10; repeat n { repeat m { repeat m { x: 2..n } } } }",
            4,
        ),
    ] {
        let folder = Folder::new();
        folder.write("problems/a/problem.toml", format!("format = '{format}'"));
        for seed in 1..=4 {
            let generated = folder.judge(&format!("generate a --seed {seed} --size {size}"));
            folder.case("a", &seed.to_string(), &generated.exits(0).stdout, "");
        }
        folder.judge("format a").exits(0);
    }
}

#[test]
fn with_guessed_limits_nothing_ends_in_ac() {
    let folder = Folder::with_sum();
    folder.write("problems/a/brute.rs", crate::support::programs::SUM);
    let survived = folder.json("stress --runs 9").exits(0).events("survived");
    assert_eq!(survived[0]["verdict"], "NA");
    folder.json("scale").exits(0).results_are("a:NA");
    for command in ["stress --runs 9", "scale"] {
        folder
            .judge(command)
            .says("the limits are unknown")
            .never_says("AC")
            .never_says("fits");
    }
    let stress = "stress --runs 9 --format 'a: 1..9, b: 1..9'";
    folder.judge(stress).says("AC 9 inputs passed");
    folder
        .remove("problems/a/brute.rs")
        .judge(stress)
        .exits(0)
        .says("no output was compared")
        .never_says("AC");
}

#[test]
fn a_search_in_which_most_inputs_are_refused_is_an_error() {
    let folder = Folder::new();
    let picky = "let (a, b) = (next(), next()); assert!(a == b); println!(\"{}\", a + b);";
    folder
        .case("a", "1", "900 900\n", "1800\n")
        .case("a", "2", "1 1\n", "2\n")
        .write("problems/a/solution.rs", reading(picky))
        .write("problems/a/validator.rs", reading(picky))
        .judge("stress --runs 60 --seed 1 --format 'a: 1..900, b: 1..900'")
        .exits(2)
        .says("of the format's 60 inputs were refused");
}

#[test]
fn tests_of_a_tree_and_queries_are_guessed() {
    let folder = Folder::new();
    let input = "3\n3 2\n1 2\n2 3\n1 2 3\n1 2 2\n2 3 1\n\
                 6 3\n1 2\n1 3\n3 4\n3 5\n2 6\n6 2 5 1 4 3\n1 4 3\n2 6 5\n3 3 1\n\
                 1 1\n1\n1 1 1\n";
    folder
        .problem("a", "fn main() {}")
        .case("a", "1", input, "YES\nNO\n\nYES\nYES\nNO\n\nYES\n");
    assert_eq!(
        folder.judge("format").exits(0).stdout,
        "tests 1..100 {\n  n: 1..100, m: 1..100\n  tree(n)\n  a[n]: 1..n distinct\n  \
         repeat m { b: 1..n, c: b..n, d: 1..n }\n}\n"
    );
}
