//! What is marked as a guess, or listed as not checked.

use super::*;

#[test]
fn what_is_not_known_is_said() {
    const LINE: &str = "The only line has integers n and k (1 ≤ n ≤ 9";
    for (rest, end) in [
        (").", "k: 1..10  # guess: bounds of k"),
        (", k ≥ 2).", "k: 2..10  # guess: upper bound of k"),
        (
            ", 1 ≤ k ≤ 9). It is guaranteed that the answer exists.",
            "k: 1..9; # not checked: the answer exists",
        ),
        (
            ", 1 ≤ k ≤ 9).\nGuaranteed that gcd(n, k) = 1.",
            "k: 1..9; # not checked: gcd(n, k) = 1",
        ),
        (", 1 ≤ k ≤ 9, k < n).", "k: 1..9; # not checked: k < n"),
    ] {
        check(
            Markup::Text,
            &[(&format!("{LINE}{rest}"), "2 3", &format!("n: 1..9, {end}"))],
        );
    }
    let broken = guessed(&format!("{LINE}, k < n)."), Markup::Text, "3 2|2 3").dropped;
    assert_eq!((broken[0].text.as_str(), broken[0].example), ("k < n", 1));
    check(
        Markup::Text,
        &[(
            "Входные данные\nВ первой строке даны целые числа n и k (1 ≤ k ≤ n ≤ 10^5).",
            "3 2",
            "n: 1..1e5, k: 1..n; # not checked: all that the statement says in words, since only English is read",
        )],
    );
}

#[test]
fn no_condition_is_lost_or_listed_in_vain() {
    const LIST: &str =
        "The first line has n (1 ≤ n ≤ 9). The second line has n integers a_i (1 ≤ a_i ≤ 9)";
    for (rest, end) in [
        (
            ", in non-ascending order.",
            "; # not checked: The second line has n integers a_i (1 ≤ a_i ≤ 9), in non-ascending order",
        ),
        (".\nConstraints\na_i ≠ a_j if i ≠ j", " distinct"),
        (
            ". It is guaranteed that these numbers are distinct and the answer exists.",
            " distinct; # not checked: these numbers are distinct and the answer exists",
        ),
    ] {
        check(
            Markup::Text,
            &[(
                &format!("{LIST}{rest}"),
                "2/5 3",
                &format!("n: 1..9; a[n]: 1..9{end}"),
            )],
        );
    }
    check(
        Markup::Text,
        &[
            (
                "The only line has A and B (|A|, |B| ≤ 9). It is guaranteed that A^2 + B^2 > 0.",
                "1 0",
                "A: -9..9, B: -9..9; where 0 < A^2 + B^2",
            ),
            (
                "The only line has strings s and t (1 ≤ |s|, |t| ≤ 5, s ≠ t) of lowercase letters.",
                "a bc",
                "s: word(\"a-z\", 1..5), t: word(\"a-z\", 1..5); # not checked: s ≠ t",
            ),
            (
                "The first line has k (1 ≤ k ≤ 26). The next line has k distinct lowercase letters.",
                "2/a c",
                "k: 1..26; a[k]: word(\"a-z\", 1) distinct",
            ),
            (
                "The first line has n and m (1 ≤ n ≤ 9, 0 ≤ m ≤ 9). The next m lines have u and v (1 ≤ u < v ≤ n).",
                "2 1/1 2|1 0",
                "n: 1..9, m: 0..9; repeat m { u: 1..n - 1, v: u + 1..n }",
            ),
            (
                "Suppose that n = 7 (n = 7).\nInput\nThe only line has n (1 ≤ n ≤ 99).",
                "7",
                "n: 1..99",
            ),
            (
                "There are N cows (1 ≤ N ≤ 10^5).\nINPUT FORMAT (from stdin):\nThe first line contains N.",
                "7",
                "N: 1..1e5",
            ),
            (
                "Constraints\n1 ≤ N, Q ≤ 9\n1 ≤ A_i ≤ 5\n1 ≤ k, l ≤ N\nInput\nN Q\nA_1 … A_N\nquery_1\n:\nquery_Q\nA query is one of:\n1 k\n2 l",
                "2 2/1 2/1 2/2 1",
                "N: 1..9, Q: 1..9; A[N]: 1..5; repeat Q { either { \"1\", k: 1..N }; or { \"2\", l: 1..N } }",
            ),
        ],
    );
}

#[test]
fn what_holds_of_every_row_is_listed() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x (1 ≤ x ≤ 9). Each tree lies inside an island. Each line ends with a line break.",
                "2/1/3",
                "n: 1..9; repeat n { x: 1..9 }; # not checked: Each tree lies inside an island",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). Then follow n lines. Each line starts with a room number. The second integer on the line is p (1 ≤ p ≤ 9). The rest of the line contains p numbers.",
                "2/1 2 1 2/2 2 2 1",
                "n: 1..9; repeat n { a: 1..n, p: 1..9, b[p]: 1..n }  # guess: bounds of a, bounds of b",
            ),
        ],
    );
}

#[test]
fn a_stock_condition_that_cannot_be_said_is_listed() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (2 ≤ n ≤ 9). The next line has p_2, …, p_n (1 ≤ p_i ≤ n). Here p_i is the parent of i.",
                "3/3 1",
                "n: 2..9; p[n - 1]: 1..n; # not checked: Here p_i is the parent of i",
            ),
            (
                "The first line has n (2 ≤ n ≤ 9). The next n lines have u and v (1 ≤ u, v ≤ n). The graph is strongly connected.",
                "2/1 2/2 1",
                "n: 2..9; repeat n { u: 1..n, v: 1..n }; # not checked: The graph is strongly connected",
            ),
            (
                "The only line has a regular bracket sequence s (2 ≤ |s| ≤ 9).",
                "()",
                "s: word(\"()\", 2..9); # not checked: The only line has a regular bracket sequence s (2 ≤ |s| ≤ 9)",
            ),
            (
                "The input contains a single floating-point number x with exactly 2 decimal places (0 < x < 5).",
                "1.20",
                "x: 0.01..4.99",
            ),
            (
                "The only line has a string s (1 ≤ |s| ≤ 8) of lowercase letters and dots, such as \"...\".",
                "a.b",
                "s: word(\".a-z\", 1..8)",
            ),
            (
                "Input\nThe line contains an integer n (1 ≤ n < 2^100). It is given in binary notation.",
                "101",
                "n: 1..2^100 - 1; # not checked: It is given in binary notation",
            ),
            (
                "Input\nThe line contains a binary string s (1 ≤ |s| ≤ 9). It is a number in binary notation.",
                "101",
                "s: word(\"01\", 1..9)",
            ),
            (
                "Input\nThe first line contains n and m (1 ≤ n, m ≤ 9). Each of the next n lines contains m integers a_{i,j} (1 ≤ a_{i,j} ≤ 99). All a_{i,j} are different.",
                "2 3/1 5 9/7 2 4",
                "n: 1..9, m: 1..9; repeat n { a[m]: 1..99 distinct }; # not checked: All a_{i,j} are different",
            ),
            (
                "Input\nThe first line contains n (1 ≤ n ≤ 9). Each of the next n lines contains x and y (1 ≤ x, y ≤ 9). It is guaranteed that the first board and the last board will be different.",
                "2/1 5/7 2",
                "n: 1..9; repeat n { x: 1..9, y: 1..9 }; # not checked: the first board and the last board will be different",
            ),
            (
                "This is an interactive problem.\nInput\nThe line contains n (1 ≤ n ≤ 9).",
                "3",
                "n: 1..9; # not checked: the layout, since the statement says that the problem is interactive",
            ),
            (
                "Input\nThe first line contains n (2 ≤ n ≤ 9). The second line contains a string s of n characters 'L' and 'O'. It has at least one letter 'L'.",
                "3/LOL",
                "n: 2..9; s: word(\"LO\", n); # not checked: It has at least one letter 'L'",
            ),
            (
                "This is not an interactive problem.\nInput\nThe line contains n (1 ≤ n ≤ 9).",
                "3",
                "n: 1..9",
            ),
            (
                "Input\nThe first line contains n and m (1 ≤ n, m ≤ 9). Then n teams follow. The first line of a team contains m integers a_i (1 ≤ a_i ≤ 99). The second line of a team contains x (1 ≤ x ≤ 9). All ids are distinct.",
                "2 3/1 5 9/4/7 2 4/6|1 2/8 3/5",
                "n: 1..9, m: 1..9; repeat n { a[m]: 1..99 distinct; x: 1..9 }; # not checked: All ids are distinct",
            ),
        ],
    );
}

#[test]
fn what_the_story_asks_for_is_no_condition() {
    check(
        Markup::Text,
        &[
            (
                "Find the largest remainder, where a_i ≥ a_j.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50).",
                "3/3 4 5",
                "n: 1..9; a[n]: 1..50",
            ),
            (
                "An array is sorted if it meets this condition:\na_1 ≤ a_2 ≤ … ≤ a_n.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50).",
                "3/3 4 5",
                "n: 1..9; a[n]: 1..50",
            ),
            (
                "This array is bad, because the parities of i and a_i are different.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50).",
                "3/3 4 5",
                "n: 1..9; a[n]: 1..50",
            ),
            (
                "It is guaranteed that the answer is unique.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50).",
                "3/3 4 5",
                "n: 1..9; a[n]: 1..50; # not checked: the answer is unique",
            ),
            (
                "All the values are different.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50). The last line has integers x and y (1 ≤ x, y ≤ 9).",
                "3/3 4 5/1 2",
                "n: 1..9; a[n]: 1..50; x: 1..9, y: 1..9",
            ),
            (
                "All a_i are distinct.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 50).",
                "3/3 4 5",
                "n: 1..9; a[n]: 1..50 distinct",
            ),
        ],
    );
}

#[test]
fn a_condition_outside_brackets_is_not_lost() {
    check(
        Markup::Text,
        &[
            (
                "The first line contains n (2 ≤ n ≤ 9). Each of the next n lines contains a and b, which means that there is a road between a and b, 1 ≤ a, b ≤ n, a ≠ b.",
                "2/1 2/2 1",
                "n: 2..9; repeat n { a: 1..n, b: 1..n; where a != b }",
            ),
            (
                "Input\nThe line contains s and t (1 ≤ s, t ≤ 9). If s is odd, s < t.",
                "3 4",
                "s: 1..9, t: 1..9; # not checked: If s is odd, s < t",
            ),
            (
                "Input\nThe line contains s and t (1 ≤ s, t ≤ 9). It is possible to reach t from s.",
                "3 4",
                "s: 1..9, t: 1..9; # not checked: It is possible to reach t from s",
            ),
            (
                "Find a way. A solution is guaranteed to exist.\nInput\nThe line contains n (1 ≤ n ≤ 9).",
                "3",
                "n: 1..9; # not checked: A solution is guaranteed to exist",
            ),
        ],
    );
}

#[test]
fn a_misread_statement_leaves_the_guess_from_the_cases() {
    check(
        Markup::Text,
        &[(
            "The first line contains t (1 ≤ t ≤ 9) — the number of test cases. Each test case is one line, made of a count and a string. The count is n (2 ≤ n ≤ 50).",
            "3/3 <</7 >><>></5 >>><",
            "n: 1..100; repeat n { a: 1..10, b: word(\"<>\", a - 1) }; # not checked: all that the statement says, since no layout was found that fits both it and the cases",
        )],
    );
}

#[test]
fn a_promise_in_plain_words_is_listed() {
    let line = "Input\nThe line contains a binary string s (1 ≤ |s| ≤ 9).";
    for promise in [
        "It is chosen so that the answer exists",
        "It has exactly n/2 zeros",
        "The number of blocks in it is not greater than 4",
    ] {
        let expected = format!("s: word(\"01\", 1..9); # not checked: {promise}");
        check(
            Markup::Text,
            &[(&format!("{line} {promise}."), "0110", &expected)],
        );
    }
}
