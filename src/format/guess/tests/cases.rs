//! Guesses from the cases alone.

use super::*;

#[test]
fn layouts_are_found_from_the_cases_alone() {
    check(
        Markup::Text,
        &[
            (
                "",
                "3/2 10 20/1 7/3 5 5 40|2/1 9/3 8 1 6",
                "n: 1..100; repeat n { m: 1..10, a[m]: 1..100 }",
            ),
            (
                "",
                "4/5 9 2/7 1/8|3/11 2/6",
                "n: 2..100; repeat n - 1 { a[n - index]: 1..100 }",
            ),
            ("", "2/ABA|4/ABBAB", "n: 1..10; a: word(\"AB\", n + 1)"),
            (
                "",
                "4/#./#./../#.",
                "n: 1..100; repeat n { a: \"#.\" | \"..\" }",
            ),
            (
                "",
                "3/2/ab/3/abb/1/b",
                "tests 1..100 { n: 1..100; a: word(\"ab\", n) }",
            ),
            (
                "",
                "6/1 5 6/2 ab/1 3 4/2 cd/2 xy/1 7 7",
                "n: 1..100; repeat n { either { \"1\", a: 1..10, b: 1..10 }; or { \"2\", c: word(\"a-z\", 1..10) } }",
            ),
        ],
    );
}

#[test]
fn a_layout_that_fits_equally_well_is_named() {
    let tie = guessed("", Markup::Text, "3 3/7 9 8").tie.unwrap();
    assert_eq!(tie, "n: 1..10, m: 1..100; a[m]: 1..10");
    assert!(guessed("", Markup::Text, "3 3/7 9 8|2 5/7 9").tie.is_none());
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
                &Default::default(),
                &Cancel::default()
            )
            .unwrap()
            .format
            .text,
            expected
        );
    }
}
