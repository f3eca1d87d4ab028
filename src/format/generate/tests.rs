//! What each shape holds, and what is said of it.

use super::{Generated, Order, Shape};
use crate::format::syntax::{Format, Location};
use crate::model::Cancel;

fn shaped(text: &str, shape: Shape) -> Generated {
    let format = Format::parse(text).unwrap();
    assert!(format.shapes().contains(&shape), "{text} lacks {shape:?}");
    let order = Order {
        size: shape.size(),
        tests: None,
        shape: Some(shape),
    };
    format.generate(1, order, &Cancel::default()).unwrap()
}

#[test]
fn each_shape_has_its_values_and_says_so() {
    use Shape::*;
    const LIST: &str = "n: 1..4; a[n]: 1..9";
    const WORD: &str = r#"s: word("a-c", 1..6)"#;
    const TESTS: &str = "tests 1..3 { n: 1..3; a[n]: 7..7; sum n <= 3 }";
    const ROWS: &str = "n: 2..4, m: 1..3; repeat m { u: 1..n, v: 1..n, w: 5..5; where u != v }";
    const GRID: &str = r#"n: 1..4, m: 1..4; repeat n { word("x", m) }; sum n * m <= 4"#;
    let small = |column| Small(Location { line: 1, column });
    for (format, shape, input, description) in [
        (LIST, Smallest, "1/1", "n = 1, the smallest input"),
        (LIST, Highest, "4/9 9 9 9", "n = 4, all values 9"),
        (LIST, Lowest, "4/1 1 1 1", "n = 4, all values 1"),
        (LIST, Equal, "4/5 5 5 5", "n = 4, all values 5"),
        (LIST, Ascending, "4/1 3 5 7", "n = 4, ascending"),
        (LIST, Descending, "4/9 7 5 3", "n = 4, descending"),
        (LIST, Alternating, "4/1 9 1 9", "n = 4, alternating"),
        ("p[3]: 1..3 distinct", Descending, "3 2 1", "descending"),
        ("p[3]: 1..9 distinct", Highest, "7 8 9", "highest values"),
        ("a[2]: 0.0..1.5", Highest, "1.5 1.5", "all values 1.5"),
        (
            "a[2]: 1..9; where sum(a) <= 4",
            Highest,
            "3 1",
            "highest values",
        ),
        (WORD, Lowest, "aaaaaa", "|s| = 6, one letter"),
        (WORD, Alternating, "ababab", "|s| = 6, alternating"),
        (WORD, Descending, "ccbbaa", "|s| = 6, descending"),
        (TESTS, Highest, "1/3/7 7 7", "1 test, n = 3, all values 7"),
        (
            "tests 1..9 { n: 1..2; a[n]: 7..7; sum n <= 3 }",
            Highest,
            "2/2/7 7/1/7",
            "2 tests, n up to 2, all values 7",
        ),
        (TESTS, ManyTests, "3/1/7/1/7/1/7", "3 tests, n = 1"),
        (
            "tests 1..2 { n: 1..1e9 }",
            Random,
            "2/1000000000/1000000000",
            "2 tests, n = 1e9",
        ),
        ("tests until eof { n: 1..5 }", Random, "5", "1 test, n = 5"),
        ("n: 1..1e9", Primes, "999999937", "n = 999999937"),
        ("n: 1..9; where n % 2 == 0", Random, "8", "n = 8"),
        ("a: 1..9, b: 1..9", small(10), "9 1", "a = 9, b = 1"),
        (GRID, Random, "2 2/xx/xx", "n = 2, m = 2, random"),
        (GRID, small(1), "1 4/xxxx", "n = 1, m = 4, random"),
        (GRID, small(10), "4 1/x/x/x/x", "n = 4, m = 1, random"),
        (
            "n: 1..9; repeat 2 { l: 1..n, r: l..n, x: 1..5 }",
            WidestRanges,
            "9/1 9 5/1 9 5",
            "n = 9, widest ranges",
        ),
        (
            "l: 1..9, r: 1..9; where l < r",
            WidestRanges,
            "1 9",
            "l = 1, r = 9",
        ),
        (
            "n: 2..4; tree(n), w: 1..9",
            Path,
            "4/1 2 9/2 3 9/3 4 9",
            "n = 4, a path",
        ),
        (
            "n: 2..4, m: 0..6; graph(n, m)",
            Star,
            "4 3/1 2/1 3/1 4",
            "n = 4, m = 3, a star",
        ),
        (
            "n: 2..4; p[n - 1]: 1..index",
            Path,
            "4/1 2 3",
            "n = 4, a path",
        ),
        (ROWS, Path, "4 3/1 2 5/2 3 5/3 4 5", "n = 4, m = 3, a path"),
        (ROWS, Star, "4 3/1 2 5/1 3 5/1 4 5", "n = 4, m = 3, a star"),
    ] {
        let generated = shaped(format, shape);
        assert_eq!(
            generated.text.trim().replace('\n', "/"),
            input,
            "{format} {shape:?}"
        );
        assert_eq!(
            generated.description.unwrap(),
            description,
            "{format} {shape:?}"
        );
    }
}

#[test]
fn a_sorted_list_gets_no_input_of_its_own_for_another_order() {
    let input = |shape| shaped("a[9]: 1..99 sorted", shape).text;
    assert_eq!(input(Shape::Descending), input(Shape::Random));
    assert_eq!(input(Shape::Alternating), input(Shape::Random));
}

#[test]
fn ranges_are_no_edges() {
    let has_path = |second| {
        let text = format!("n: 2..9; repeat 5 {{ l: 1..n - 1, r: {second}..n }}");
        Format::parse(&text)
            .unwrap()
            .shapes()
            .contains(&Shape::Path)
    };
    assert!(!has_path("l") && has_path("l + 1") && has_path("1"));
}

#[test]
fn the_densest_graph_has_the_most_edges_on_the_fewest_vertices() {
    let generated = shaped("n: 1..999, m: 0..45; graph(n, m)", Shape::Densest);
    assert_eq!(generated.description.unwrap(), "n = 10, m = 45");
}

#[test]
fn a_shape_that_the_format_forbids_is_not_claimed() {
    let generated = shaped("repeat 50 distinct { x: 1..99, y: 1..99 }", Shape::Highest);
    assert_eq!(generated.description.unwrap(), "random");
}

#[test]
fn only_a_guessed_length_leaves_the_size_unknown() {
    for (text, size) in [
        ("n: 1..5  # guess: upper bound of n\na[n]: 1..9", Some("n")),
        (
            "n: 1..5  # guess: lower bound of n\na[n]: 1..9  # guess: bounds of a",
            None,
        ),
        ("n: 1..5, k: 1..5  # guess: bounds of k\na[n]: 1..9", None),
        ("k: 1..5  # guess: bounds of k", Some("k")),
        (
            "s: word(\"a\", 1..5)  # guess: characters and length of s",
            Some("s"),
        ),
    ] {
        let found = Format::parse(text).unwrap().guessed_size();
        assert_eq!(found.as_deref(), size, "{text}");
    }
}
