//! Bounds, sums and the spellings of a formula.

use super::*;

#[test]
fn bounds_are_read() {
    check(
        Markup::Text,
        &[
            (
                "The only line has integers $n$ and $k$ ($1 \\le k \\le n \\le 2 \\cdot 10^5$).",
                "5 2",
                "n: 1..2e5, k: 1..n",
            ),
            (
                "The only line has integers l and r (0 <= l < r <= 10^18).",
                "1 2",
                "l: 0..999999999999999999, r: l + 1..1e18",
            ),
            (
                "The only line has integers x, y (|x|, |y| ≤ 10^9, x ≠ y).",
                "1 2",
                "x: -1e9..1e9, y: -1e9..1e9; where x != y",
            ),
            (
                "The only line has integers n, m (1 ≤ n · m ≤ 10^6, n is even).",
                "2 3",
                "n: 1..1e6, m: 1..1e6; where n * m <= 1e6; where n % 2 == 0",
            ),
            (
                "The only line has an integer p (2 ≤ p < 2^30). It is guaranteed that p is prime.",
                "7",
                "p: 2..2^30 - 1; where prime(p)",
            ),
            (
                "The only line has an integer n ($1 \\le n \\le 10^{100}$).",
                "12",
                "n: 1..10^100",
            ),
            (
                "The only line has a real number x (0 < x ≤ 1) with at most 3 digits after the point.",
                "0.5",
                "x: 0.001..1.000",
            ),
            (
                "The first line has an integer n from 1 to 50. The second line has n integers, each either -1 or 1.",
                "2/1 -1",
                "n: 1..50; a[n]: \"-1\" | \"1\"",
            ),
            (
                "The only line has an integer n.\nSubtask 1: 1 ≤ n ≤ 10.\nSubtask 2: 1 ≤ n ≤ 5000.",
                "3",
                "n: 1..5000",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The second line has n - 1 integers p_2, …, p_n (1 ≤ p_i < i).",
                "4/1 1 3",
                "n: 1..9; p[n - 1]: 1..index",
            ),
        ],
    );
}

#[test]
fn tests_and_sums_are_read() {
    const TESTS: &str = "The first line contains t (1 ≤ t ≤ 1000), the number of test cases.\n\
                         The first line of a test contains n (1 ≤ n ≤ 10^5).\n\
                         The second line contains n integers a_1, a_2, …, a_n (0 ≤ a_i ≤ 10^6).\n";
    const START: &str = "tests 1..1000 { n: 1..1e5; a[n]: 0..1e6";
    for (sentence, end) in [
        (
            "The sum of n over all test cases does not exceed 2·10^5.",
            "; sum n <= 2e5 }",
        ),
        (
            "It is guaranteed that $\\sum n^2 \\le 10^7$.",
            "; sum n^2 <= 1e7 }",
        ),
        (
            "The sum of a_i over all tests is at most 10^6.",
            "; sum a <= 1e6 }",
        ),
        (
            "In each test case, the sum of a_i is at most 10^6.",
            "; where sum(a) <= 1e6 }",
        ),
    ] {
        let row = (
            &*format!("{TESTS}{sentence}"),
            "2/1/5/2/0 7",
            &*format!("{START}{end}"),
        );
        check(Markup::Text, &[row]);
    }
}

#[test]
fn neighbouring_words_and_chains_are_kept_apart() {
    check(
        Markup::Text,
        &[
            (
                "The only line has a string s (1 ≤ |s| ≤ 9) of characters 0 and/or 1.",
                "01",
                "s: word(\"01\", 1..9)",
            ),
            (
                "The only line has a, b, c and d (1 ≤ a, b, c, d ≤ 9, a ≤ b, c ≤ d).",
                "1 2 3 4",
                "a: 1..9, b: a..9, c: 1..9, d: c..9",
            ),
            (
                "The first line has n and m (2 ≤ n, m ≤ 9). The next m lines have u and v (1 ≤ u, v ≤ n). You may assume that the graph won't have loops.",
                "3 2/1 2/1 2",
                "n: 2..9, m: 2..9; repeat m { u: 1..n, v: 1..n; where u != v }",
            ),
        ],
    );
}

#[test]
fn formulas_are_read_in_each_spelling() {
    check(
        Markup::Text,
        &[
            (
                "The only line has integers n and pos (1 ≤ n ≤ 2.5 · 10^3, 0 ≤ pos ≤ n - 1).",
                "4 1",
                "n: 1..2500, pos: 0..n - 1",
            ),
            (
                "The only line has integers n, m, k (1 ≤ n, m, ≤ 9, 0 ≤ k ≤ nm).",
                "2 3 4",
                "n: 1..9, m: 1..9, k: 0..n * m",
            ),
            (
                "The only line has integers min and max (1 ≤ min < max ≤ 9).",
                "1 2",
                "min: 1..8, max: min + 1..9",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers b'_i (1 ≤ b'_i ≤ 50).",
                "2/7 9",
                "n: 1..9; b_prime[n]: 1..50",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers g(i) (1 ≤ g(i) ≤ 50). All g_i's are distinct.",
                "2/7 9",
                "n: 1..9; g[n]: 1..50 distinct",
            ),
            (
                "Input\nThe input contains a string s of lowercase letters. The length of s is at most 500.",
                "ab",
                "s: word(\"a-z\", 1..500)",
            ),
        ],
    );
}

#[test]
fn bounds_in_words_find_their_values() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers. Each integer is from the interval [1, 500].",
                "2/1 2",
                "n: 1..9; a[n]: 1..500",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n numbers. All numbers are integers and belong to the range from 5 to 70.",
                "2/5 6",
                "n: 1..9; a[n]: 5..70",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers. Ann has no more than 500 coins of any kind.",
                "2/1 2",
                "n: 1..9; a[n]: 1..500  # guess: bounds of a; # not checked: Ann has no more than 500 coins of any kind",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers, where 0 means white and 1 means black.",
                "3/1 0 1",
                "n: 1..9; a[n]: 0..1  # guess: bounds of a",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n characters. A character is 1 if the lamp is on, and 0 otherwise.",
                "3/111",
                "n: 1..9; a: word(\"01\", n)",
            ),
        ],
    );
}

#[test]
fn a_total_is_found_without_its_name() {
    check(
        Markup::Text,
        &[
            (
                "The first line has the number of tests t (1 ≤ t ≤ 9). A test has n and k (1 ≤ n, k ≤ 50). The sums of n and k over all tests do not exceed 70 and 80 respectively.",
                "2/1 2/3 4",
                "tests 1..9 { n: 1..50, k: 1..50; sum n <= 70; sum k <= 80 }",
            ),
            (
                "The first line has the number of tests t (1 ≤ t ≤ 9). A test has n and k (1 ≤ n, k ≤ 50). The next line has n integers a_i (1 ≤ a_i ≤ 9). The sum of array sizes does not exceed 70.",
                "2/1 2/5/2 4/6 7",
                "tests 1..9 { n: 1..50, k: 1..50; a[n]: 1..9; sum n <= 70 }",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next n lines have a string s of lowercase letters. The sum of lengths of all n strings does not exceed 70.",
                "2/ab/c",
                "n: 1..9; repeat n { s: word(\"a-z\", 1..70); sum s <= 70 }",
            ),
        ],
    );
}

#[test]
fn a_chain_gives_each_of_its_terms_both_bounds() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has u and v (1 ≤ u ≠ v ≤ n).",
                "3/1 2",
                "n: 1..9; u: 1..n, v: 1..n; where u != v",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has x and y (-n ≤ x, y ≤ n).",
                "3/1 2",
                "n: 1..9; x: -n..n, y: -n..n",
            ),
            (
                "The only line has a, b, n and m (1 ≤ a, b, n, m ≤ 9, a ≤ b, n · m ≥ 2).",
                "3 4 1 2",
                "a: 1..9, b: a..9, n: 1..9, m: 1..9; where 2 <= n * m",
            ),
            (
                "The only line has a sequence of n (1 ≤ n ≤ 50) lowercase letters.",
                "ab",
                "a: word(\"a-z\", 1..50)",
            ),
        ],
    );
}

#[test]
fn a_multiple_of_a_field_bounds_that_field() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n and k (2 ≤ 2k ≤ n ≤ 50). The next line has 2k distinct integers c_i (1 ≤ c_i ≤ n).",
                "3 1/1 2",
                "n: 2..50, k: 1..n / 2; c[2 * k]: 1..n distinct",
            ),
            (
                "The only line has n and k (1 ≤ n ≤ 2k ≤ 50).",
                "3 2",
                "n: 1..50, k: (n + 1) / 2..25",
            ),
        ],
    );
}

#[test]
fn slips_of_the_pen_are_read_as_they_are_meant() {
    check(
        Markup::Text,
        &[
            (
                "The only line has an integer n (1 ≤ n ≤ 400, 000).",
                "4",
                "n: 1..4e5",
            ),
            (
                "The only line has two integers n and k (2 ≤ N ≤ 50, 1 ≤ K ≤ N).",
                "4 2",
                "n: 2..50, k: 1..n",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers, each of them is either 0, or 2, or 4.",
                "2/0 4",
                "n: 1..9; a[n]: \"0\" | \"2\" | \"4\"",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers in the range {1, 2, …, n}.",
                "3/1 2 2",
                "n: 1..9; a[n]: 1..n",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has an integer a. This number consists of exactly n zeroes and ones.",
                "3/101",
                "n: 1..9; a: word(\"01\", n)",
            ),
        ],
    );
}

#[test]
fn an_exclusive_range_leaves_out_its_ends() {
    check(
        Markup::Text,
        &[(
            "The only line has an integer n between 0 and 100, exclusive.",
            "4",
            "n: 1..99",
        )],
    );
}

#[test]
fn a_limit_on_a_total_is_read_in_other_words() {
    check(
        Markup::Text,
        &[
            (
                "The first line has t (1 ≤ t ≤ 9), the number of test cases. Each test case has integers n and m (1 ≤ n, m ≤ 50). The sum of n over all test cases is smaller than 90.",
                "2/1 2/3 4",
                "tests 1..9 { n: 1..50, m: 1..50; sum n <= 89 }",
            ),
            (
                "The first line has t (1 ≤ t ≤ 9), the number of test cases. Each test case has integers n and m (1 ≤ n, m ≤ 50). Neither the sum of n nor the sum of m over all test cases exceeds 90.",
                "2/1 2/3 4",
                "tests 1..9 { n: 1..50, m: 1..50; sum n <= 90; sum m <= 90 }",
            ),
            (
                "Choose tasks whose total is at least l and at most r.\nInput\nThe only line has integers l and r (1 ≤ l ≤ r ≤ 50).",
                "2 4",
                "l: 1..50, r: l..50",
            ),
        ],
    );
}

#[test]
fn a_bound_goes_to_the_field_that_is_meant() {
    check(
        Markup::Text,
        &[
            (
                "The first line has l and r (1 ≤ l ≤ r ≤ 50). The second line has integers a and b (l ≤ a, b ≤ r).",
                "2 9/4 3",
                "l: 1..50, r: l..50; a: l..r, b: l..r",
            ),
            (
                "The only line has integers a, b, c and d (a ≤ b, c ≤ d, 1 ≤ a, b, c, d ≤ 9).",
                "5 9 1 3",
                "a: 1..9, b: a..9, c: 1..9, d: c..9",
            ),
            (
                "The only line has integers n and k (k ≤ n < 2k; 1 ≤ k ≤ 500).",
                "3 2",
                "n: 1..999, k: (n + 2) / 2..min(n, 500)",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers a_1, …, a_n (1 ≤ a_v ≤ 70). The last line has integer v (1 ≤ v ≤ n).",
                "3/5 1 9/2",
                "n: 1..9; a[n]: 1..70; v: 1..n",
            ),
            (
                "The first line has integers n and x_{max} (1 ≤ n, x_{max} ≤ 9). The next n lines have integer x_i (1 ≤ x_i ≤ x_{max}).",
                "2 5/1/2",
                "n: 1..9, x_max: 1..9; repeat n { x: 1..x_max }",
            ),
            (
                "The first line has a binary string s, its length (n) doesn't exceed 50. The next line has integer k (1 ≤ k ≤ n).",
                "0110/2",
                "s: word(\"01\", 1..50); k: 1..s",
            ),
            (
                "The first line has n (1 ≤ n ≤ 9). The next line has n integers a_i (1 ≤ a_i ≤ 70, a_i ≥ a_{i-1}).",
                "3/1 1 9",
                "n: 1..9; a[n]: 1..70 sorted",
            ),
            (
                "The only line has integer n. For 30 points, 1 ≤ n ≤ 9. For 100 points, 0 ≤ n ≤ 90.",
                "3",
                "n: 0..90",
            ),
        ],
    );
}

#[test]
fn the_area_of_a_grid_is_the_length_of_its_rows() {
    check(
        Markup::Text,
        &[(
            "The first line contains t (1 ≤ t ≤ 9) — the number of test cases. Each test case starts with a line containing n (1 ≤ n ≤ 50). Each of the next n lines contains a binary string of length n. The total area of the grids in all test cases does not exceed 4000.",
            "2/1/1/2/01/10",
            "tests 1..9 { n: 1..50; repeat n { a: word(\"01\", n); sum a <= 4000 } }",
        )],
    );
}
