//! Which layout a statement gives, and which field each name is.

use super::*;

#[test]
fn the_statement_chooses_the_layout() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n and m (1 ≤ n, m ≤ 9). The next m lines have x (1 ≤ x ≤ n).",
                "2 2/1/2",
                "n: 1..9, m: 1..9; repeat m { x: 1..n }",
            ),
            (
                "The first line has l and r (1 ≤ l ≤ r ≤ 9). The next line has r - l + 1 integers a_i (0 ≤ a_i ≤ 5).",
                "2 3/1 2",
                "l: 1..9, r: l..9; a[r - l + 1]: 0..5",
            ),
            (
                "The first line has n and q (1 ≤ n, q ≤ 9). Each of the next q lines is a query:\n- 1 x (1 ≤ x ≤ n)\n- 2 l r (1 ≤ l ≤ r ≤ n)",
                "3 2/2 1 3/1 2",
                "n: 1..9, q: 1..9; repeat q { either { \"1\", x: 1..n }; or { \"2\", l: 1..n, r: l..n } }",
            ),
            (
                "The first line has the number of tests t (1 ≤ t ≤ 9). A test has a line with n (1 ≤ n ≤ 9), and then n - 1 lines with u and v (1 ≤ u, v ≤ n), the edges of a tree.",
                "2/1/3/1 2/1 3",
                "tests 1..9 { n: 1..9; tree(n) }",
            ),
            (
                "1 ≤ K ≤ N ≤ 100\n0 ≤ A_i ≤ 10^9",
                "3 2/7 0 9",
                "N: 1..100, K: 1..N; A[N]: 0..1e9; # not checked: that each name is on the right field, since no line is said to hold them",
            ),
        ],
    );
}

#[test]
fn a_line_may_be_described_in_several_steps() {
    check(
        Markup::Text,
        &[
            (
                "You have t tests.\nInput\nProcess t test cases. The first line has t (1 ≤ t ≤ 7), the number of tests. Each test has a and b (0 ≤ a, b ≤ 9).",
                "2/1 2/4 8",
                "tests 1..7 { a: 0..9, b: 0..9 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines contain 3 integers each. The i-th line contains l_i, r_i and d_i (1 ≤ l ≤ r ≤ n, 0 ≤ d_i ≤ 5).",
                "3/1 3 2/2 2 1/1 1 0",
                "n: 1..9; repeat n { l: 1..n, r: l..n, d: 0..5 }",
            ),
            (
                "The first line has n and m (1 ≤ n, m ≤ 9). Each of the next n lines has m integers. The j-th integer on the i-th line is a_{i,j} (0 ≤ a_{i,j} ≤ 50).",
                "1 2/3 4",
                "n: 1..9, m: 1..9; repeat n { a[m]: 0..50 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers — the array p. It is guaranteed that p is a permutation.",
                "2/2 1",
                "n: 1..9; p[n]: 1..n distinct",
            ),
            (
                "The first line has r and n (1 ≤ n ≤ r ≤ 9). The next n lines have an integer r_i (1 ≤ r_i ≤ r).",
                "3 1/1",
                "r: 1..9, n: 1..r; repeat n { r_2: 1..r }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have x and y (0 ≤ x, y ≤ 50). The next line has m (1 ≤ m ≤ 7). The next m lines have the same format.",
                "2/1 1/3 3/2/1 9/4 4",
                "n: 1..9; repeat n { x: 0..50, y: 0..50 }; m: 1..7; repeat m { x: 0..50, y: 0..50 }",
            ),
            (
                "Find l and r such that a_l < … < a_r.\nInput\nThe first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 9).",
                "2/5 7",
                "n: 1..9; a[n]: 1..9",
            ),
        ],
    );
}

#[test]
fn kinds_of_query_are_read_from_words() {
    check(
        Markup::Text,
        &[
            (
                "The first line has q (1 ≤ q ≤ 9). Each of the next q lines has a query of one of two types. If t = 1, it adds. Then an integer x follows (1 ≤ x ≤ 50). If t = 2, it asks. Then integers l and r follow (1 ≤ l ≤ r ≤ 70).",
                "2/2 1 3/1 2",
                "q: 1..9; repeat q { either { \"1\", x: 1..50 }; or { \"2\", l: 1..70, r: l..70 } }",
            ),
            (
                "The first line has q (1 ≤ q ≤ 9). Each of the next q lines has a query of one of two types. An integer x (1 ≤ x ≤ 50) follows in a query that adds. Integers l and r (1 ≤ l ≤ r ≤ 70) follow in one that asks.",
                "2/2 1 3/1 2",
                "q: 1..9; repeat q { either { \"1\", x: 1..50 }; or { \"2\", l: 1..70, r: l..70 } }",
            ),
            (
                "The first line has q (1 ≤ q ≤ 9). Each of the next q lines has a query of one of two types. One contains the character '+' and then an integer x (1 ≤ x ≤ 50). The other contains the letter 's', and two integers l and r (1 ≤ l ≤ r ≤ 70).",
                "2/s 1 3/+ 2",
                "q: 1..9; repeat q { either { \"+\", x: 1..50 }; or { \"s\", l: 1..70, r: l..70 } }",
            ),
        ],
    );
}

#[test]
fn an_item_is_not_taken_for_another() {
    check(
        Markup::Text,
        &[
            (
                "The only line contains two digits a, b (0 ≤ a, b ≤ 9).",
                "1 2",
                "a: 0..9, b: 0..9",
            ),
            (
                "The only line contains two integers h and m (0 ≤ h ≤ 23, 0 ≤ m ≤ 59).",
                "07 05",
                "h: 0..23, m: 0..59",
            ),
            (
                "The only line contains a string of length n (1 ≤ n ≤ 50). Each character is either 'a' or 'b'.",
                "ab",
                "a: word(\"ab\", 1..50)",
            ),
            (
                "The only line contains a string s (1 ≤ |s| ≤ 50, s_i ∈ {W, A, S}).",
                "WA",
                "s: word(\"ASW\", 1..50)",
            ),
            (
                "The only line contains a string s of at most 50 characters 'a', 'b', …, 't'.",
                "ab",
                "s: word(\"a-t\", 1..50)",
            ),
            (
                "The only line contains integers x and x' (1 ≤ x, x' ≤ 50).",
                "1 2",
                "x: 1..50, x_prime: 1..50",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers, the elements of b (0 ≤ b_i ≤ 50).",
                "2/1 2",
                "n: 1..9; b[n]: 0..50",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines contain three tokens c_i, r_i and b_i. c_i is 'R' or 'B' (0 ≤ r_i, b_i ≤ 50).",
                "3/R 0 1/B 1 0/R 1 1",
                "n: 1..9; repeat n { c: word(\"BR\", 1), r: 0..50, b: 0..50 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines contain an integer k_j (1 ≤ k_j ≤ n + j).",
                "2/1/4",
                "n: 1..9; repeat n { k: 1..n + index }",
            ),
            (
                "The only line contains integers n, a and b (1 ≤ a, b ≤ 50, 2 ≤ n ≤ a + b).",
                "3 1 2",
                "n: 2..100, a: 1..50, b: 1..50; where n <= a + b",
            ),
            (
                "The first line has the number of tests t (1 ≤ t ≤ 9). A test has n (1 ≤ n ≤ 50). Let S be the sum of n over all tests. It is guaranteed that S ≤ 70.",
                "2/1/3",
                "tests 1..9 { n: 1..50; sum n <= 70 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have a string s of at most 5 digits. All strings have the same length.",
                "2/123/345",
                "n: 1..9; repeat n { s: word(\"0-9\", 1..5) }; # not checked: All strings have the same length",
            ),
        ],
    );
}

#[test]
fn numbers_with_no_names_keep_their_places() {
    check(
        Markup::Text,
        &[(
            "The first line contains n (2 ≤ n ≤ 9). The next n - 1 lines contain two integers each. The next line contains m (1 ≤ m ≤ 7). The next m lines contain two integers each.",
            "3/2 3/3 1/3/2 1/2 3/3 1",
            "n: 2..9; tree(n)  # guess: a tree; m: 1..7; repeat m { c: 1..n, d: 1..n }  # guess: bounds of c, bounds of d",
        )],
    );
}

#[test]
fn lines_may_be_given_by_their_numbers() {
    check(
        Markup::Text,
        &[(
            "Input\nLine 1: Two integers N and Q (1 ≤ N, Q ≤ 9).\nLines 2..N+1: A single integer, the height of a cow.\nLines N+2..N+Q+1: Two integers A and B (1 ≤ A ≤ B ≤ N).",
            "3 2/1/2/3/1 2/2 2",
            "N: 1..9, Q: 1..9; repeat N { a: 1..N }  # guess: bounds of a; repeat Q { A: 1..N, B: A..N }",
        )],
    );
}

#[test]
fn a_list_or_a_block_is_found_in_other_words() {
    check(
        Markup::Text,
        &[
            (
                "The first line contains n (1 ≤ n ≤ 9). The next line contains n-1 heights, each between 1 and 50.",
                "3/4 7",
                "n: 1..9; a[n - 1]: 1..50  # guess: bounds of a",
            ),
            (
                "The first line contains n (1 ≤ n ≤ 9). The next line contains n integers, where the i-th integer is the value of k (0 ≤ k ≤ 70).",
                "3/4 7 1",
                "n: 1..9; k[n]: 0..70",
            ),
            (
                "The first line contains n (1 ≤ n ≤ 9). Then follow n queries l_i, r_i (1 ≤ l_i ≤ r_i ≤ 70).",
                "1/4 7",
                "n: 1..9; repeat n { l: 1..70, r: l..70 }",
            ),
            (
                "The first line contains n (1 ≤ n ≤ 9). The next n lines hold queries, one per line. A query consists of integers a and b (1 ≤ a, b ≤ 70).",
                "1/4 7",
                "n: 1..9; repeat n { a: 1..70, b: 1..70 }",
            ),
            (
                "The first line has n and q (1 ≤ n, q ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 9). The next q lines have queries of two types.\n1 x v (1 ≤ x, v ≤ 9).\n2 l r (1 ≤ l ≤ r ≤ n).",
                "3 2/1 3 8/2 2 3/1 5 9",
                "n: 1..9, q: 1..9; a[n]: 1..9; repeat q { either { \"1\", x: 1..9, v: 1..9 }; or { \"2\", l: 1..n, r: l..n } }",
            ),
        ],
    );
}

#[test]
fn an_item_has_the_form_that_is_said_of_it() {
    check(
        Markup::Text,
        &[
            (
                "The line contains two integers and a string n, m, d (2 ≤ n, m ≤ 50).",
                "5 7 DR|3 3 DR",
                "n: 2..50, m: 2..50, d: \"DR\"  # guess: values of d",
            ),
            (
                "The first line contains n (2 ≤ n ≤ 40). The second line contains an integer x containing exactly n digits.",
                "5/02165|4/1357",
                "n: 2..40; x: word(\"0-9\", n)",
            ),
            (
                "The line contains the integer a, its length n is between 1 and 500.",
                "0709|1337",
                "a: word(\"0-9\", 1..500)  # guess: characters of a",
            ),
            (
                "The first line contains t (1 ≤ t ≤ 9) — the number of test cases. The next 2t lines contain t test cases. The first line of a test case contains n (1 ≤ n ≤ 50). The second line contains n integers a_i (1 ≤ a_i ≤ 7).",
                "2/1/4/2/5 6",
                "tests 1..9 { n: 1..50; a[n]: 1..7 }",
            ),
            (
                "The first line contains n (2 ≤ n ≤ 9). The second line contains the integer x. It is guaranteed that x has exactly n digits and no leading zeros.",
                "3/507",
                "n: 2..9; x: word(\"1-9\", 1, \"0-9\", n - 1)",
            ),
            (
                "The first line contains k (1 ≤ k ≤ 9). The second line contains a character c, which is 'C' or 'N'.",
                "1/C|1/N",
                "k: 1..9; c: word(\"CN\", 1)",
            ),
        ],
    );
}
