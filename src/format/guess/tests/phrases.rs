//! Stock phrases, characters and graphs.

use super::*;

#[test]
fn stock_phrases_are_read() {
    const LIST: &str = "The first line contains n (1 ≤ n ≤ 99). The second line contains n integers a_i (1 ≤ a_i ≤ 500). ";
    const EDGES: &str = "The first line contains n and m (2 ≤ n, m ≤ 99). Each of the next m lines contains u and v (1 ≤ u, v ≤ n). ";
    const PAIRS: &str = "u: 1..n, v: 1..n";
    for (opening, sentence, inputs, end) in [
        (
            LIST,
            "All a_i are distinct.",
            "2/5 3",
            "a[n]: 1..500 distinct",
        ),
        (
            LIST,
            "They are in strictly increasing order.",
            "2/3 5",
            "a[n]: 1..500 distinct sorted",
        ),
        (
            LIST,
            "It is guaranteed that a is a permutation.",
            "2/2 1",
            "a[n]: 1..n distinct",
        ),
        (
            LIST,
            "The numbers are not necessarily distinct.",
            "7/3 1 2 7 6 5 4",
            "a[n]: 1..500",
        ),
        (
            EDGES,
            "The graph is connected, and has no loops or multiple edges.",
            "3 2/1 2/3 2",
            "graph(n, m) connected",
        ),
        (
            EDGES,
            "The graph is directed. It has no multiple edges.",
            "3 2/1 2/2 1",
            &format!("repeat m distinct {{ {PAIRS} }}"),
        ),
        (
            EDGES,
            "The graph may have loops and multiple edges.",
            "3 2/1 2/3 2",
            &format!("repeat m {{ {PAIRS} }}"),
        ),
        (
            EDGES,
            "All u are different.",
            "3 2/1 2/3 2",
            "repeat m { u: 1..n distinct, v: 1..n }",
        ),
    ] {
        let start = if opening == LIST {
            "n: 1..99"
        } else {
            "n: 2..99, m: 2..99"
        };
        check(
            Markup::Text,
            &[(
                &format!("{opening}{sentence}"),
                inputs,
                &format!("{start}; {end}"),
            )],
        );
    }
    check(
        Markup::Text,
        &[
            (
                "The first line has n (2 ≤ n ≤ 99). The next n - 1 lines have u, v and w (0 ≤ u, v < n, 1 ≤ w ≤ 9). The edges form a tree.",
                "3/0 1 5/2 1 5",
                "n: 2..99; tree(n) from 0, w: 1..9",
            ),
            (
                "The only line has a string s (1 ≤ |s| ≤ 100) of lowercase letters.",
                "ab",
                "s: word(\"a-z\", 1..100)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The second line has a binary string s of length n + 1.",
                "2/101",
                "n: 1..9; s: word(\"01\", n + 1)",
            ),
            (
                "The only line has a string s of length n (2 ≤ n ≤ 50). It has only the letters 'L' and 'R'.",
                "LL",
                "s: word(\"LR\", 2..50)",
            ),
            (
                "The first line contains n and m (1 ≤ n, m ≤ 9). The second line contains a strictly increasing sequence of n integers a_i (1 ≤ a_i ≤ 50). The third line contains a strictly increasing sequence of m integers b_i (1 ≤ b_i ≤ 50).",
                "3 2/1 4 7/2 9",
                "n: 1..9, m: 1..9; a[n]: 1..50 distinct sorted; b[m]: 1..50 distinct sorted",
            ),
        ],
    );
}

#[test]
fn digits_and_whole_words_are_read() {
    check(
        Markup::Text,
        &[
            (
                "The only line has a positive integer n. It has at most 100 digits, and no leading zeros.",
                "127",
                "n: 1..10^100 - 1",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has an n-digit integer s.",
                "2/12",
                "n: 1..9; s: word(\"1-9\", 1, \"0-9\", n - 1)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has a string s of n digits.",
                "2/12",
                "n: 1..9; s: word(\"0-9\", n)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has a string s, which is \"Alice\" or \"Bob\".",
                "2/Bob",
                "n: 1..9; s: \"Alice\" | \"Bob\"",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have a name s_i of at most 8 uppercase and lowercase letters.",
                "2/Ann/Bob",
                "n: 1..9; repeat n { s: word(\"A-Za-z\", 1..8) }",
            ),
        ],
    );
}

#[test]
fn what_differs_is_found_by_its_noun() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have a string s of at most 5 lowercase letters, and an integer r (0 ≤ r ≤ 9). All handles are distinct.",
                "2/a 1/b 1",
                "n: 1..9; repeat n { s: word(\"a-z\", 1..5) distinct, r: 0..9 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x_i and y_i (1 ≤ x_i, y_i ≤ 50). No id appears more than once.",
                "2/1 1/2 1",
                "n: 1..9; repeat n { x: 1..50 distinct, y: 1..50 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x_i and y_i (1 ≤ x_i, y_i ≤ 50). No two stops have the same y_i, and they are in the order of increasing y_i.",
                "2/1 1/1 2",
                "n: 1..9; repeat n { x: 1..50, y: 1..50 distinct sorted }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x_i and y_i (1 ≤ x_i, y_i ≤ 50). All x_i are distinct numbers and all y_i are distinct numbers.",
                "2/1 1/2 2",
                "n: 1..9; repeat n { x: 1..50 distinct, y: 1..50 distinct }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x_i and y_i (1 ≤ x_i, y_i ≤ 50). All prices are distinct.",
                "2/1 1/2 2",
                "n: 1..9; repeat n distinct { x: 1..50, y: 1..50 }; # not checked: All prices are distinct",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers r_i (1 ≤ r_i ≤ 50). No two rooms are identical in this list.",
                "2/1 2",
                "n: 1..9; r[n]: 1..50 distinct",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers r_i (1 ≤ r_i ≤ 50). All circles are different.",
                "2/1 2",
                "n: 1..9; r[n]: 1..50 distinct",
            ),
        ],
    );
}

#[test]
fn a_graph_is_read_from_other_words_and_keeps_its_marks() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n and m (2 ≤ n, m ≤ 9). The next m lines have u and v (1 ≤ u, v ≤ n). No two passages connect the same pair of rooms. There is a route (of passages) between any two rooms.",
                "3 2/1 2/3 2",
                "n: 2..9, m: 2..9; graph(n, m) connected",
            ),
            (
                "The first line has n and m (2 ≤ n, m ≤ 9). The next m lines have u and v. The graph has no loops or multiple edges.",
                "3 2/1 2/3 2",
                "n: 2..9, m: 2..9; graph(n, m)  # guess: numbers of the vertices",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n - 1 lines have u and v (1 ≤ u, v ≤ n). It is possible to travel between any two cities.",
                "3/1 2/3 2",
                "n: 1..9; tree(n)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has p_2, …, p_n (1 ≤ p_i < i). The graph has no multiple edges.",
                "3/1 1",
                "n: 1..9; p[n - 1]: 1..index; # not checked: The graph has no multiple edges",
            ),
        ],
    );
}

#[test]
fn a_length_may_have_any_name() {
    check(
        Markup::Text,
        &[
            (
                "The only line has a string s of lowercase letters. Let n be the length of s. It is guaranteed that n is even and 2 ≤ n ≤ 50.",
                "ab",
                "s: word(\"a-z\", 2..50); where s % 2 == 0",
            ),
            (
                "The first line has an integer |s| (1 ≤ |s| ≤ 50). The next line has a string s of |s| lowercase letters.",
                "2/ab",
                "s: 1..50; s_2: word(\"a-z\", s)",
            ),
            (
                "The only line has integers cost and width (1 ≤ cost ≤ width ≤ 50).",
                "1 2",
                "cost: 1..50, width: cost..50",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has the integers 1, 2, …, n in some order.",
                "2/2 1",
                "n: 1..9; a[n]: 1..n distinct",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have l_i and r_i (1 ≤ l_i ≤ r_i ≤ 50). It is guaranteed that l_i < l_j for i < j.",
                "2/1 5/2 9",
                "n: 1..9; repeat n { l: 1..50 distinct sorted, r: l..50 }",
            ),
        ],
    );
}

#[test]
fn the_words_of_the_story_are_generated_often() {
    const STATEMENT: &str = "Count each \"meow\". For example, \"home\" has none.\nInput\n\
        The only line has a string s (1 ≤ |s| ≤ 50) of lowercase letters.";
    let format = guessed(STATEMENT, Markup::Text, "homeowner").format;
    assert_eq!(
        format.text,
        "s: word(\"a-z\", 1..50)\n# favoured words: \"meow\""
    );
    let input = |seed| format.generate(seed, 8, &Cancel::default()).unwrap().text;
    let inputs = Vec::from_iter((0..400).map(input));
    assert!(inputs.contains(&"meow\n".to_owned()));
    assert!(inputs.iter().any(|it| it.len() > 5 && it.contains("meow")));
    assert!(inputs.iter().any(|it| it.contains("mow")));
    assert!(inputs.iter().any(|it| it.len() < 4));
}

#[test]
fn a_word_gets_its_stated_length_and_characters() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n and m (1 ≤ n, m ≤ 9). The next n lines have m numbers from 0 to 9 without spaces.",
                "3 3/123/456/789",
                "n: 1..9, m: 1..9; repeat n { a: word(\"0-9\", m) }",
            ),
            (
                "Input\nThe only line has a string s (1 ≤ |s| ≤ 9).\nOutput\nPrint YES in uppercase letters.",
                "UD",
                "s: word(\"DU\", 1..9)  # guess: characters of s",
            ),
        ],
    );
}

#[test]
fn a_condition_on_a_length_or_a_row_is_read() {
    check(
        Markup::Text,
        &[
            (
                "The only line has a string s (2 ≤ |s| ≤ 50). It has only digits zero and one, and its length is even.",
                "11",
                "s: word(\"01\", 2..50); where s % 2 == 0",
            ),
            (
                "The first line has n and k (1 ≤ n, k ≤ 9). The next n lines have k integers c_j (0 ≤ c_j ≤ 2). All cards are distinct.",
                "2 3/0 0 1/0 1 1",
                "n: 1..9, k: 1..9; repeat n distinct { c[k]: 0..2 }",
            ),
            (
                "The first line has N and M (1 ≤ N, M ≤ 9). Each of the next N lines has M integers. The j^{th} element in the i^{th} line is A_{i,j} (0 ≤ A_{i,j} ≤ 5).",
                "2 2/1 2/3 4",
                "N: 1..9, M: 1..9; repeat N { A[M]: 0..5 }",
            ),
        ],
    );
}

#[test]
fn a_remainder_is_read() {
    check(
        Markup::Text,
        &[
            (
                "The only line has n (1 ≤ n ≤ 50). The value n is not divisible by 3.",
                "4",
                "n: 1..50; where n % 3 != 0",
            ),
            (
                "The only line has n (4 ≤ n ≤ 80, n ≡ 0 mod 4).",
                "8",
                "n: 4..80; where n % 4 == 0",
            ),
            (
                "The only line has P (5 ≤ P ≤ 99), with P guaranteed to be prime.",
                "7",
                "P: 5..99; where prime(P)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (0 ≤ a_i ≤ 50). The sum of a_i is divisible by n.",
                "3/1 7 4",
                "n: 1..9; a[n]: 0..50; where sum(a) % n == 0",
            ),
        ],
    );
}

#[test]
fn a_graph_is_only_what_is_said_of_the_input() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n and m (2 ≤ n, m ≤ 9). The next m lines have integers u and v (1 ≤ u, v ≤ n). The graph doesn't have to be connected.",
                "3 2/1 2/2 3",
                "n: 2..9, m: 2..9; repeat m { u: 1..n, v: 1..n }",
            ),
            (
                "Connected weighted graph is given.\nInput\nThe first line has n and m (2 ≤ n, m ≤ 9). The next m lines have integers u and v (1 ≤ u, v ≤ n).",
                "3 2/1 2/2 3",
                "n: 2..9, m: 2..9; graph(n, m) connected",
            ),
            (
                "No player fights himself.\nInput\nThe first line has n and m (2 ≤ n, m ≤ 9). The next m lines have integers u and v (1 ≤ u ≤ n, 1 ≤ v ≤ 500).",
                "3 2/1 2/2 3",
                "n: 2..9, m: 2..9; repeat m { u: 1..n, v: 1..500 }",
            ),
            (
                "The first line has n and m (2 ≤ n, m ≤ 9). The next m lines have integers u and v (1 ≤ u, v ≤ 50). They are in strictly increasing order.",
                "3 2/1 2/2 3",
                "n: 2..9, m: 2..9; repeat m { u: 1..50, v: 1..50 }; # not checked: They are in strictly increasing order",
            ),
            (
                "Choose a set of roads such that one can get from any city to any other.\nInput\nThe first line contains n and m (2 ≤ n ≤ 9, 1 ≤ m ≤ 20). Each of the next m lines contains a road, u and v (1 ≤ u, v ≤ n). There are no loops or multiple edges.",
                "4 5/1 2/2 3/3 4/1 3/1 4",
                "n: 2..9, m: 1..20; graph(n, m)",
            ),
        ],
    );
}

#[test]
fn the_characters_of_a_word_may_be_given_as_values() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (2 ≤ n ≤ 50). The second line has the string s (|s| = n; s_i ∈ {1, 2}).",
                "3/111",
                "n: 2..50; s: word(\"12\", n)",
            ),
            (
                "The only line has a character d (\"L\" or \"R\", for \"left\" and \"right\") and integer x (1 ≤ x ≤ 9).",
                "L 3",
                "d: \"L\" | \"R\", x: 1..9",
            ),
            (
                "The first line has n and m (1 ≤ n, m ≤ 9). The next n lines have a_i — distinct binary strings of length m.",
                "2 3/010/110",
                "n: 1..9, m: 1..9; repeat n distinct { a: word(\"01\", m) }",
            ),
        ],
    );
}

#[test]
fn a_word_gets_only_the_characters_that_are_said() {
    check(
        Markup::Text,
        &[
            (
                "The line contains a string s (1 ≤ |s| ≤ 9) consisting of characters 'D' and 'R', — the path.",
                "DRD",
                "s: word(\"DR\", 1..9)",
            ),
            (
                "The line contains a string s (2 ≤ |s| ≤ 9) that consists only of digits and doesn't start with a zero.",
                "2023",
                "s: word(\"1-9\", 1, \"0-9\", 1..8)",
            ),
            (
                "The first line contains n (2 ≤ n ≤ 9). The second line contains a string s of n characters 'A' and 'B'. It is a record of a game between the players 'X' and 'Y'.",
                "3/ABA",
                "n: 2..9; s: word(\"AB\", n)",
            ),
        ],
    );
}
