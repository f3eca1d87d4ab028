//! Small Rust programs that many tests use.

macro_rules! with_numbers {
    ($body:literal) => {
        concat!(
            "fn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n",
            "    let v: Vec<i64> = text.split_whitespace().map(|t| t.parse().unwrap()).collect();\n    ",
            $body,
            "\n}\n"
        )
    };
}

pub const SUM: &str = with_numbers!(r#"println!("{}", v.iter().sum::<i64>());"#);
pub const PRODUCT: &str = with_numbers!(r#"println!("{}", v.iter().product::<i64>());"#);
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
pub const ENDLESS: &str = "fn main() { loop { std::hint::spin_loop(); } }";

/// Settings that add Perl as a language of the user's own.
pub const PERL: &str = "[languages.perl]\nextensions = ['pl']\nbuild = ['perl', '-c', '{source}']\nrun = ['perl', '{source}']";

/// A program in which `v` holds the numbers of the input.
pub fn on_numbers(body: &str) -> String {
    with_numbers!("BODY").replace("BODY", body)
}

pub fn main_of(body: &str) -> String {
    format!(
        "use std::{{fs, io, io::Write, process, thread, time::Duration}};\nfn main() {{\n    {body}\n}}\n"
    )
}

/// A checker or an interactor, in which `file(n)` is the text of its argument `n`.
pub fn helper(body: &str) -> String {
    main_of(&format!(
        "let file = |n: usize| fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap();\n    {body}"
    ))
}

/// A generator, with `seed`, `size` and `next(bound)`.
pub fn generator(body: &str) -> String {
    main_of(&format!(
        "let [seed, size]: [u64; 2] = [1, 2].map(|n| std::env::args().nth(n).unwrap().parse().unwrap());
    assert!(seed < 1 << 31 && (1..=100).contains(&size));
    let mut state = seed;
    let mut next = |bound: u64| {{
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % bound
    }};
    {body}"
    ))
}

/// A program in which `next()` reads a number, and `word()` a word.
pub fn reading(body: &str) -> String {
    format!(
        "fn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let all = std::cell::RefCell::new(text.split_whitespace());
        let word = || all.borrow_mut().next().unwrap().as_bytes();
        let next = || std::str::from_utf8(word()).unwrap().parse::<i64>().unwrap();
        let list = |n: i64| (0..n).map(|_| next()).collect::<Vec<i64>>();
        {body} }}"
    )
}

/// For `reading`: the largest number of each test, and the edit that makes it keep state.
pub const MAXIMA: &str = r#"let mut best = 0; for case in 1..=next() { best = 0; for x in list(next()) { best = best.max(x); } println!("Case #{case}: {best}"); }"#;
pub const FORGETS: (&str, &str) = ("{ best = 0;", "{");
