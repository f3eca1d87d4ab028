//! Statements as they are written, and as a browser copies them.

use super::*;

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
fn notes_that_are_no_statement_change_nothing() {
    let format = |notes| guessed(notes, Markup::Text, "6/3 1 2 6 5 4").format.text;
    assert_eq!(
        format("My idea: sort the string s, and use a tree."),
        format("")
    );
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
fn a_copy_is_read_wherever_its_limits_are() {
    check(
        Markup::Text,
        &[
            (
                "There are N cows (1≤N≤2⋅105).\nInput\nThe first line contains N.",
                "4",
                "N: 1..2e5",
            ),
            (
                "The only line contains integers \nn, \nm \n(1≤n,m≤50).",
                "4 5",
                "n: 1..50, m: 1..50",
            ),
            (
                "Constraints\n1≤N≤2×10 \n5\n \n1≤A \ni\n\u{200b}\n ≤10 \n9\n \nInput\nThe input is given in the following format:\n\nN \nK\nA \n1\n\u{200b}\n  \n… \nA \nN\n\u{200b}\n \nOutput",
                "2 1/5 7",
                "N: 1..2e5, K: 1..N  # guess: bounds of K; A[N]: 1..1e9",
            ),
        ],
    );
}
