//! Seeded properties of formats, and tables of syntax errors and guesses.

use super::{Example, Format, Strictness, guess};

const FORMATS: [&str; 12] = [
    "n: 1..50, k: 0..n; a[n]: -1e9..1e9",
    "tests 1..1e4 {\n n: 1..300\n p[n]: 1..n distinct\n a[2 * n - 1]: 0..10^18 sorted\n sum n <= 300\n}",
    r#"tests until "0 0" { w: 0..20, h: 0..20; repeat h { row: word("/\\", w) } }"#,
    r#"tests until eof { s: word("a-z", 1..10); l: 1..s, r: l..s }"#,
    "n: 1..60; c[n]: 0..1; tree(n), w: 1..9",
    "n: 1..30, m: 0..200; graph(n, m) connected; q: 0..5; repeat q { u: 1..n }",
    "n: 2..30, m: 1..1000; graph(n, m) sorted, x: -1.50..1.50",
    r#"n: 1..20, q: 1..20; repeat q { either { 1, i: 1..n } or { "2", op: "+" | "-", l: 1..n, r: l..n } }"#,
    r#"tests 1..9 { "Case #{index}:"; ""; n: 2..40; p[n - 1]: 1..index }"#,
    r#"tests until "END" { name: line("a-c ", 1..20); repeat until "0" { r: 1..9, s[1..4]: word("NS", 1, "LR", 1..2), "*" } }"#,
    r#"n: 0..12; a[n]: 1..20 distinct sorted; w[n]: word("ab", 4..6) distinct"#,
    "tests 2..50 { n: 1..40, m: 1..40; repeat n { a[m]: 0..min(n, 9) }; sum n * m <= 500 }",
];

fn each_input(seeds: u64, mut check: impl FnMut(&Format, &str)) {
    for text in FORMATS {
        let format = Format::parse(text).unwrap();
        for seed in 0..seeds {
            let size = [1, 2, 3, 5, 9, 14, 40, 100][seed as usize % 8];
            let input = format
                .generate(seed, size, None)
                .unwrap_or_else(|error| panic!("{text} at {size}: {error}"))
                .text;
            check(&format, &input);
        }
    }
}

#[test]
fn a_format_accepts_what_it_generates_and_the_tests_joined_are_the_input() {
    each_input(48, |format, input| {
        let split = format
            .read(input, Strictness::Legal)
            .unwrap_or_else(|mismatch| panic!("{}\n{mismatch}\n{input}", format.text));
        assert_eq!(split.tests.is_empty(), !format.has_tests());
        if format.has_tests() {
            assert_eq!(split.with_only(0..split.tests.len()), input);
            assert!(
                split
                    .tests
                    .windows(2)
                    .all(|pair| pair[0].bytes.end == pair[1].bytes.start)
            );
        }
    });
}

#[test]
fn shrinking_stays_legal_and_ends_as_short_as_the_smallest_inputs() {
    each_input(6, |format, input| {
        let mut input = input.to_owned();
        while let Some(smaller) = format
            .shrinks(&input)
            .and_then(|all| (0..all.count()).find_map(|place| all.get(place)))
        {
            assert!(format.read(&smaller, Strictness::Legal).is_ok());
            input = smaller;
        }
        let longest = (0..9)
            .map(|seed| format.generate(seed, 1, None).unwrap().text.len())
            .max();
        assert!(Some(input.len()) <= longest, "{}\n{input}", format.text);
    });
}

#[test]
fn no_damage_to_a_format_makes_it_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for text in FORMATS.repeat(150) {
        let mut characters: Vec<char> = text.chars().collect();
        let place = random.usize(..characters.len());
        characters[place] = random
            .choice("09n-{}\"\\;.^[( é".chars().collect::<Vec<_>>())
            .unwrap();
        if let Ok(format) = Format::parse(&String::from_iter(characters)) {
            let _ = format
                .generate(1, 3, None)
                .map(|input| format.read(&input.text, Strictness::Legal).is_ok());
        }
    }
}

#[test]
fn a_syntax_error_names_its_line_and_column() {
    for (text, start) in [
        ("n: 1..9\nx: 5..4", "line 2, column 4: this range is empty"),
        (
            "a[n]: 1..9; n: 1..9",
            "line 1, column 3: `n` is not defined here",
        ),
        (
            "n: 1..20\n  a[n]: 1..9 distinct",
            "line 2, column 14: there are too few values",
        ),
        (
            "n: 1..9; a[n + 1]: 1..n distinct",
            "line 1, column 25: there are too few values",
        ),
        ("n: 1..9; repeat n {", "line 1, column 20: expected a line"),
        (
            "n: 1e9..1e9; a[n]: 1..2",
            "line 1, column 14: at size 1 the input would be over 64 MiB",
        ),
        (
            &"repeat 1 { ".repeat(9),
            "line 1, column 98: blocks are nested more than 8 deep",
        ),
    ] {
        let error = Format::parse(text)
            .and_then(|format| format.generate(0, 1, None))
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with(start), "{text}: {error}");
    }
}

#[test]
fn guesses_keep_what_is_unlikely_to_be_chance() {
    for (input, answer, expected) in [
        ("3\n5 17 2\n", "1\n", "n: 1..100\na[n]: 1..100"),
        ("3\n3 1 2\n", "1\n", "n: 1..100\na[n]: 1..n"),
        ("6\n3 1 2 6 5 4\n", "1\n", "n: 1..100\na[n]: 1..n distinct"),
        (
            "2 4\n1 2 3 4\n4 5 6 7\n",
            "1\n",
            "n: 1..100, m: 1..100\nrepeat n { a[m]: 1..10 }",
        ),
        (
            "5 3\n9 8 70 6 5\n1 2\n2 2\n1 3\n",
            "1\n",
            "n: 1..100, m: 1..100\na[n]: 1..100\nrepeat m { b: 1..n, c: b..n }",
        ),
        ("4\n1 2\n3 2\n2 4\n", "1\n", "n: 2..100\ntree(n)"),
        (
            "2 3\n#..\n.#.\n",
            "1\n",
            "n: 1..100, m: 1..100\nrepeat n { a: word(\"#.\", m) }",
        ),
        (
            "2\n3\n11 12 9\n1\n70\n",
            "1\n2\n",
            "tests 1..100 {\n  n: 1..100\n  a[n]: 1..100\n}",
        ),
        (
            "1 20\n3 4\n0 0\n",
            "21\n7\n",
            "tests until \"0 0\" {\n  n: 1..10, a: 1..100\n}",
        ),
        (
            "1 20\n3 4\n5 6\n8 2\n",
            "21\n7\n11\n10\n",
            "tests until eof {\n  n: 1..10, a: 1..100\n}",
        ),
        (
            "2\nCase #1:\n15\nCase #2:\n7\n",
            "1\n2\n",
            "tests 1..100 {\n  \"Case\", \"#{index}:\"\n  a: 1..100\n}",
        ),
    ] {
        assert_eq!(
            guess(
                &[Example {
                    input,
                    answer: Some(answer)
                }],
                &crate::model::Cancel::default()
            )
            .unwrap()
            .text,
            expected
        );
    }
}
