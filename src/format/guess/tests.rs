//! Tables of guesses, from cases alone and with a statement.

use super::{Example, Guess, guess};
use crate::format::{Markup, Statement, Strictness, on_one_line};
use crate::model::Cancel;

/// In `inputs`, a slash ends a line, and `|` an example.
fn guessed(statement: &str, markup: Markup, inputs: &str) -> Guess {
    let inputs = Vec::from_iter(inputs.split('|').map(|it| it.replace('/', "\n") + "\n"));
    let examples = inputs.iter().map(|input| Example {
        input,
        answer: None,
    });
    let statement = Statement::read(statement, markup);
    guess(&Vec::from_iter(examples), &statement, &Cancel::default()).unwrap()
}

/// Each row is a statement, its inputs, and the format with `; ` between its lines.
fn check(markup: Markup, rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (statement, inputs, expected) in rows {
        let text = guessed(statement, markup, inputs).format.text;
        let text = Vec::from_iter(text.lines().map(str::trim)).join("; ");
        let text = text.replace("{; ", "{ ").replace("; }", " }");
        if text != *expected {
            wrong.push(format!(
                "{statement}\n  expected {expected}\n  got      {text}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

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
        ],
    );
}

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
fn every_markup_gives_the_same_format() {
    const FORMAT: &str = "n: 1..2e5; a[n]: 0..1e9";
    let row = |statement| [(statement, "2/5 7", FORMAT)];
    check(
        Markup::Latex,
        &row(
            "% 5 \\le n\n\\section*{Input}\nThe first line has an integer\n$1 \\leq n \\leq 200\\,000$. Then $n$ integers\n$a_1, \\ldots, a_n$ follow ($0 \\le a_i \\le 10^{9}$).\n\\section*{Output}\nPrint $n \\le 5$.",
        ),
    );
    check(
        Markup::Html,
        &row(
            "<h3>Constraints</h3><ul><li><var>1 \\leq n \\leq 2 \\times 10^5</var></li>\n<li>0 &le; a<sub>i</sub> &le; 10<sup>9</sup></li></ul><h3>Input</h3><pre><var>n</var>\n<var>a_1</var> <var>\\ldots</var> <var>a_n</var>\n</pre><h3>Output</h3>",
        ),
    );
    for pasted in [
        "Input\r\nThe first line has n\r\n (1≤n≤2⋅105\r\n).\r\n\r\nThe next has n\r\n integers a1,…,an\r\n (0≤ai≤109\r\n).",
        "The first line has nn (1≤n≤2⋅1051≤n≤2⋅105). The next has nn integers aiai (0≤ai≤1090≤ai≤109).",
        "The first line has \nn\n (\n1\n≤\nn\n≤\n2\n⋅\n10\n5\n). The next has \nn\n integers \na\ni\n (\n0\n≤\na\ni\n≤\n10\n9\n).",
        "The first line has \n𝑛\nn (\n1\n≤\n𝑛\n≤\n200000\n1≤n≤200000). The next has \n𝑛\nn integers (\n0\n≤\n𝑎\n𝑖\n≤\n1\n0\n9\n0≤a \ni\n\u{200b}\n ≤10 \n9\n ).",
        "The first line has n (1 ≤ n ≤ 2×10⁵). The next has n integers aᵢ (0 ≤ aᵢ ≤ 10⁹).",
    ] {
        check(Markup::Text, &row(pasted));
    }
}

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
        ],
    );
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
fn notes_that_are_no_statement_change_nothing() {
    let format = |notes| guessed(notes, Markup::Text, "6/3 1 2 6 5 4").format.text;
    assert_eq!(
        format("My idea: sort the string s, and use a tree."),
        format("")
    );
}

#[test]
fn a_layout_that_fits_equally_well_is_named() {
    let tie = guessed("", Markup::Text, "3 3/7 9 8").tie.unwrap();
    assert_eq!(tie, "n: 1..10, m: 1..100; a[m]: 1..10");
    assert!(guessed("", Markup::Text, "3 3/7 9 8|2 5/7 9").tie.is_none());
}

#[test]
fn no_damage_to_a_statement_gives_a_panic_or_a_format_that_the_case_breaks() {
    const WORDS: &str = "The first line contains integers n , m ( 1 ≤ n , m ≤ 10^{5} ; n ≠ m ) . \
        The next m lines contain u_i and v_i ( 1 \\le u_i < v_i \\le \\frac{ n }{ 1 } ) , a tree . \
        The sum of | a_1 + … + a_n | is at most 2.5 * 10^9 \n <sup> </sup> \" distinct \" é ∑ min( - ^ \
        from 1 to n or prime characters even = ± 1 0.5";
    let words = Vec::from_iter(WORDS.split(' '));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..damaged.len());
            damaged[at] = ["", words[random.usize(..words.len())]][random.usize(..2)];
        }
        let text = damaged.join([" ", ""][usize::from(random.u8(..8) == 0)]);
        let format = guessed(&text, Markup::Text, "3 2/1 2/2 3").format;
        let is_legal = format.read("3 2\n1 2\n2 3\n", Strictness::Legal).is_ok();
        assert!(is_legal, "{text}\n{}", on_one_line(&format.text));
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
fn the_words_of_the_story_are_generated_often() {
    const STATEMENT: &str = "Count each \"meow\". For example, \"home\" has none.\nInput\n\
        The only line has a string s (1 ≤ |s| ≤ 50) of lowercase letters.";
    let format = guessed(STATEMENT, Markup::Text, "homeowner").format;
    assert_eq!(
        format.text,
        "s: word(\"a-z\", 1..50)\n# favoured words: \"meow\""
    );
    let input = |seed| {
        format
            .generate(seed, 8, None, &Cancel::default())
            .unwrap()
            .text
    };
    let inputs = Vec::from_iter((0..400).map(input));
    assert!(inputs.contains(&"meow\n".to_owned()));
    assert!(inputs.iter().any(|it| it.len() > 5 && it.contains("meow")));
    assert!(inputs.iter().any(|it| it.contains("mow")));
    assert!(inputs.iter().any(|it| it.len() < 4));
}

#[test]
fn flattened_scripts_are_restored() {
    check(
        Markup::Text,
        &[
            (
                "The first line has n (2≤n≤99). The next has n−1 integers p2,p3,…,pn (1≤pi<i).",
                "3/1 2",
                "n: 2..99; p[n - 1]: 1..index",
            ),
            (
                "The first line has n and m (1≤n,m≤99). The next n lines have m integers xi1,xi2,…,xim (0≤xij≤50).",
                "1 2/1 2",
                "n: 1..99, m: 1..99; repeat n { x[m]: 0..50 }",
            ),
            (
                "The only line has k, n, x and y (1≤k≤30, 1≤n≤50, 0≤x<2k, 0≤y≤2n).",
                "3 2 1 1",
                "k: 1..30, n: 1..50, x: 0..2^k - 1, y: 0..2 * n",
            ),
        ],
    );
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
