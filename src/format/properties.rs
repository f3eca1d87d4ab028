//! Seeded properties of formats, and a table of syntax errors.

use super::print::print;
use super::{Format, Order, Strictness, on_one_line};
use crate::model::Cancel;

const FORMATS: &[&str] = &[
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
    "n: 2..60, m: 1..60; where n % 2 == 0 and n * m <= 200; repeat m { u: 1..n, v: 1..n; where u != v }",
    "where: 1..1e9, from: 1..1e9; where (where + from) % 2 == 0 or (from < where <= 5 and from != 2)",
    "p: 1..1e18, q: 1..100; where prime(p) and prime(q + 2)",
    "n: 2..40, m: 1..60; tree(n) from 0; graph(n, m) from 0 connected, w: 0..n - 1",
    "n: 2..12, m: 0..n * (n - 1); repeat m distinct { u: 1..n, v: 1..n; where u != v }",
    "tests 1..9 { n: 1..30; repeat n { t: 0..1e9 sorted, id: 1..n distinct, x: id..n }; tree(n), w: 1..99 distinct }",
    "tests 1..9 { n: 1..40, m: n..500; a[n]: 1..m; where sum(a) == m; b[n]: 0..1e9; where sum(b) % 2 == 0; sum b <= 1e4 }",
    "l: 1..1e60, r: l..10^60, k: 1..l; a[2]: -10^40..10^40 - 1",
];

fn each_input(seeds: u64, mut check: impl FnMut(&Format, &str)) {
    for &text in FORMATS {
        let format = Format::parse(text).unwrap();
        for seed in 0..seeds {
            let size = [1, 2, 3, 5, 9, 14, 40, 100][seed as usize % 8];
            let input = format
                .generate(seed, size, &Cancel::default())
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
fn every_shape_of_a_format_can_be_generated() {
    for &text in FORMATS {
        let format = Format::parse(text).unwrap();
        for shape in format.shapes() {
            let order = Order {
                size: shape.size(),
                tests: None,
                shape: Some(shape),
            };
            let input = format.generate(1, order, &Cancel::default());
            let input = input.unwrap_or_else(|error| panic!("{text} {shape:?}: {error}"));
            assert!(format.read(&input.text, Strictness::Legal).is_ok());
        }
    }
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
            .map(|seed| {
                format
                    .generate(seed, 1, &Cancel::default())
                    .unwrap()
                    .text
                    .len()
            })
            .max();
        assert!(Some(input.len()) <= longest, "{}\n{input}", format.text);
    });
}

#[test]
fn a_printed_format_gives_the_same_inputs() {
    for &text in FORMATS {
        let printed = print(&Format::parse(text).unwrap().steps, &Default::default());
        for seed in 0..4 {
            assert_eq!(
                generate(&printed, seed, 12),
                generate(text, seed, 12),
                "{printed}"
            );
        }
    }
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
                .generate(1, 3, &Cancel::default())
                .map(|input| format.read(&input.text, Strictness::Legal).is_ok());
        }
    }
}

fn generate(text: &str, seed: u64, size: u32) -> Result<String, String> {
    let format = Format::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    match format.generate(seed, size, &Cancel::default()) {
        Ok(input) => Ok(input.text),
        Err(error) => Err(error.to_string()),
    }
}

/// Random steps, which use `names` and add to them.
fn random_steps(random: &mut fastrand::Rng, mut names: Vec<String>, depth: u32) -> String {
    let mut steps = Vec::new();
    for _ in 0..random.usize(1..4) {
        let fields: Vec<String> = (0..random.usize(1..4))
            .map(|_| random_field(random, &mut names))
            .collect();
        steps.push(fields.join(", "));
        let n = random.choice(&names).unwrap().clone();
        let m = random.choice(&names).unwrap().clone();
        let kind = random.u8(..14);
        let mut block = || random_steps(random, names.clone(), depth + 1);
        steps.push(match kind {
            0 => format!("sum {n} * {m} <= 300"),
            1 => format!("graph({n} + 3, 2), w: 1..9"),
            2 | 3 if depth < 2 => format!("repeat {n} {{ {} }}", block()),
            4 if depth < 2 => format!("repeat until \"0\" {{ {} }}", block()),
            5 if depth < 2 => format!("either {{ {} }} or {{ {} }}", block(), block()),
            _ => String::new(),
        });
    }
    steps.join("; ")
}

fn random_field(random: &mut fastrand::Rng, names: &mut Vec<String>) -> String {
    let n = random.choice(names.iter()).unwrap().clone();
    let new = format!("v{}", names.len());
    let kind = random.u8(..16);
    if kind < 8 {
        names.push(new.clone());
    }
    match kind {
        0..4 => format!("{new}: {}..6", random.u8(..3)),
        4 => format!("{new}: 1..max({n}, 1)"),
        5 => format!("{new}: word(\"ab\", {}..3)", random.u8(..2)),
        6 => format!("{new}: word(\"a\", 1..2, \"ab\", 0..{n})"),
        7 => format!("{new}: word(\"01\", {n})"),
        8 | 9 => format!("a[{n}]: -9..9"),
        10 => format!("a[{}..3]: 1..9", random.u8(..2)),
        11 => "a[2]: 1..9 distinct sorted".to_owned(),
        12 => "x: -1.5..1.5".to_owned(),
        13 => "op: \"+\" | \"a b\" | \"#{index}\"".to_owned(),
        14 => "s[2]: word(\"a-c\", 1..2) distinct".to_owned(),
        _ => "t: line(\"ab \", 1..4)".to_owned(),
    }
}

#[test]
fn a_random_format_accepts_what_it_generates_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut accepted = 0;
    for seed in 0..400 {
        let mut text = random_steps(&mut random, vec!["2".to_owned()], 0);
        if seed % 3 == 0 {
            text = format!("tests 1..4 {{ {text} }}");
        }
        match generate(&text, seed, [1, 4, 10, 100][seed as usize % 4]) {
            Ok(input) => {
                let read = Format::parse(&text)
                    .unwrap()
                    .read(&input, Strictness::Legal);
                assert!(read.is_ok(), "{text}\n{input}");
                accepted += 1;
            }
            Err(error) => assert!(
                error.contains("is ambiguous") || error.contains("within this bound"),
                "{text}: {error}"
            ),
        }
    }
    assert!((340..400).contains(&accepted), "{accepted}");
}

#[test]
fn fields_of_no_fixed_width_are_told_apart_where_that_is_possible() {
    for (text, input) in [
        ("a[1..3]: 1..9, b[2]: 1..9", "1 2 3 4 5"),
        ("a[1..3]: 1..9, b[1..3]: 1..9", "1 2 3 4 5 6"),
        (r#"s: word("a-z", 0..2), k: 1..6"#, "4"),
        (r#"n: 0..2, s: word("01", n), k: 1..6"#, "0 4"),
        (r#"name: line("a-z ", 1..9), k: 1..6"#, "ab c 4"),
        (r#"a[0..2]: 1..9, "THE END""#, "1 THE END"),
        (
            r#"either { n: 1..9; sum n <= 5; "a" } or { n: 1..9; "b" }"#,
            "9\nb",
        ),
    ] {
        let format = Format::parse(text).unwrap();
        assert!(format.read(input, Strictness::Legal).is_ok(), "{text}");
    }
    let error = generate(r#"repeat until eof { x: 1..9 }; "END""#, 0, 5).unwrap_err();
    assert!(error.contains("is ambiguous"), "{error}");
}

#[test]
fn a_remainder_is_met_by_large_values_too() {
    let value = |seed| generate("n: 1..1e9; where n % 1000003 == 17", seed, 100).unwrap();
    assert!((0..20).map(value).any(|text| text.len() > 8));
}

#[test]
fn a_dead_end_is_tried_again_where_its_cause_was_drawn() {
    for text in [
        "tests 1..100 { n: 1..10, m: 1..10; repeat n { repeat m { repeat m { x: 2..n } } } }",
        "tests 1..100 { n: 1..4; repeat 2 { k: 1..n; repeat 2 { repeat 2 { x: 3..k } } } }",
        "tests 1..20 { n: 1..4; repeat 2 { repeat 2 { k: 1..n; x: 3..k } } }",
        "tests 1..20 { n: 1..9; repeat n { x: index..5 } }",
        "tests 20..20 { n: 2..5, m: 100..200; a[n]: 1..200 distinct; where sum(a) == m }",
    ] {
        for size in [1, 2, 5, 20] {
            assert!(generate(text, 1, size).is_ok(), "{text} at {size}");
        }
    }
}

#[test]
fn an_impossible_format_is_refused_and_does_not_hang() {
    let nested = |step: &str| "repeat 9 { k: 1..9; ".repeat(7) + step + &" }".repeat(7);
    for (text, cause) in [
        (nested("x: k..k - min(k, 1)"), "is empty"),
        (nested("sum 1 + k - k <= 5"), "within this bound"),
        (nested("where k % 2 == 3"), "meet this condition"),
        (
            "repeat 10 distinct { x: 1..3, y: 1..3 }".into(),
            "too few `distinct` rounds",
        ),
        (
            "repeat 1e9 { repeat 1e9 { repeat 0 { 1 } } }".into(),
            "without a line",
        ),
        (
            r#"n: 1..2e5; s[n]: word("a-z", 1..2e5)"#.into(),
            "over 64 MiB",
        ),
        (
            "n: 1..5000, m: 1..5000; a[n * m]: 1e8..1e9".into(),
            "over 64 MiB",
        ),
        ("p[1e7]: 1..1e7 distinct".into(), "over 64 MiB"),
        (
            "repeat 1e4 { repeat 1e4 { x: 1..9 } }".into(),
            "over 64 MiB",
        ),
        ("n: 1..1e7; tree(n)".into(), "over 64 MiB"),
    ] {
        let error = generate(&text, 1, 100).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(generate("n: 2..1e9, m: 1..9; graph(n, m)", 1, 100).is_ok());
}

#[test]
fn generating_stops_when_it_is_cancelled() {
    let cancel = Cancel::default();
    cancel.cancel();
    for text in ["a[9]: 1..9", "repeat 9 { 1 }", "tree(9)"] {
        let format = Format::parse(text).unwrap();
        assert!(format.generate(1, 5, &cancel).is_err(), "{text}");
    }
}

#[test]
fn a_sum_bounds_a_product_wherever_it_stands() {
    for text in [
        "tests 1..1e4 { n: 1..2e5, m: 1..2e5; GRID; SUM }",
        "tests 1..1e4 { n: 1..2e5, m: 1..2e5; SUM; GRID }",
        "tests 1..1e4 { SUM; n: 1..2e5; m: 1..2e5; GRID }",
        "tests 1..1e4 { n: 1..2e5, m: 1..2e5; GRID }; SUM",
        "SUM; tests 3..3 { n: 1..2e5, m: 1..2e5; GRID }",
        "n: 1..2e5, m: 1..2e5; GRID; SUM",
        r#"tests 1..9 { n: 1..2e5, m: 1..2e5; repeat n { s: word("x", m); SUM } }"#,
        r#"n: 1..2e5, m: 1..2e5; repeat n { s: word("x", m); sum m <= 2000 }"#,
        r#"n: 1..2e5; repeat n { s: word("x", 1..2e5); sum s <= 2000 }"#,
    ] {
        let text = text
            .replace("GRID", r#"repeat n { s: word("x", m) }"#)
            .replace("SUM", "sum n * m <= 2000");
        for seed in 0..8 {
            let cells = |size| generate(&text, seed, size).unwrap().matches('x').count();
            assert!(cells(75) <= 2000, "{text}");
            assert!((1900..=2000).contains(&cells(100)), "{text}");
        }
    }
}

#[test]
fn a_format_on_one_line_loses_only_its_comments() {
    let text = "n: 1..9 # \"rows\n\nrepeat n {\n\ts: word(\"\\\"#\", n) # cells\n}";
    let line = on_one_line(text);
    assert_eq!(line, r##"n: 1..9; repeat n { s: word("\"#", n) }"##);
    assert_eq!(generate(&line, 1, 9), generate(text, 1, 9));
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
        (
            "n: 1..9; sum k <= 9",
            "line 1, column 14: `k` is not defined",
        ),
        (
            "n: 1..1e40; where n % 2 == 1",
            "line 1, column 19: a condition cannot use",
        ),
        (
            "n: 1..9 where n > 2",
            "line 1, column 9: `where` starts a line",
        ),
        (
            "n: 1..9; where gcd(n, 2) == 1",
            "line 1, column 16: the notation has no `gcd`",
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
            .and_then(|format| format.generate(0, 1, &Cancel::default()))
            .err()
            .unwrap()
            .to_string();
        assert!(error.starts_with(start), "{text}: {error}");
    }
}

#[test]
fn the_newer_notation_refuses_what_breaks_it() {
    for (text, legal, illegal) in [
        (
            "a: 1..9, b: 1..9; where a != b and (a % 2 == 0 or b > 5)",
            "2 1",
            "1 2",
        ),
        ("p: 1..1e18; where prime(p)", "1000000007", "1000000005"),
        (
            "repeat 2 distinct { a: 1..9, b: 1..9 }",
            "1 2\n2 1",
            "1 2\n1  2",
        ),
        (
            "repeat 2 { repeat 2 { a: 1..9 distinct } }",
            "1\n2\n1\n2",
            "1\n2\n2\n2",
        ),
        (
            "repeat 2 { a: 1..99 sorted, b: 1..9 }",
            "9 2\n10 1",
            "10 1\n9 2",
        ),
        ("tree(3) from 0", "0 1\n2 1", "1 2\n2 3"),
        (
            "repeat 2 { a[2]: 0..9; sum a <= 9 }",
            "1 2\n3 3",
            "1 2\n3 4",
        ),
        ("m: 1..9; a[2]: 0..9; where sum(a) == m", "3\n1 2", "3\n1 1"),
        (
            "l: 1..10^40, r: l..10^40",
            &format!("9 1{:040}", 0),
            &format!("2{:039} 1{:039}", 0, 0),
        ),
        (
            "l: 1..10^40, r: l + 1..10^40",
            &format!("{} 1{:040}", "9".repeat(40), 0),
            &format!("2{:039} 2{:039}", 8, 8),
        ),
        ("x: 0..10^40 - 1", &"9".repeat(40), &format!("1{:040}", 0)),
    ] {
        let format = Format::parse(text).unwrap();
        assert!(format.read(legal, Strictness::Legal).is_ok(), "{text}");
        assert!(format.read(illegal, Strictness::Legal).is_err(), "{text}");
    }
}

#[test]
fn long_integers_sort_by_value() {
    let format = Format::parse("a[5]: -10^100..10^100 sorted").unwrap();
    let fits = |input| format.read(input, Strictness::Legal).is_ok();
    assert!(fits("-20 -11 -3 5 10"));
    assert!(!fits("5 -3 10 -11 -20"));
}
