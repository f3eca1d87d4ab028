//! Limits from a statement: which file is read, pasting, and what `stress` then says.

use crate::support::programs::reading;
use crate::support::{Folder, text};

const STATEMENT: &str = "## Input\n\
    The only line contains two integers $x$ and $y$ ($500 \\le x < y \\le 10^9$).\n\
    It is guaranteed that the answer exists.\n\
    ## Output\n";
const FORMAT: &str = "x: 500..999999999, y: x + 1..1e9\n# not checked: the answer exists\n";
pub const PASTED: &str = "The only line contains x\n and y\n (1≤x≤y≤105\n).";

/// The solution is wrong where `y` is `x + 1`.
fn folder() -> Folder {
    let folder = Folder::new();
    let brute = reading(r#"let x = next(); println!("{}", next() - x);"#);
    folder
        .case("a", "1", "600 700\n", "100\n")
        .write(
            "problems/a/solution.rs",
            brute.replace("next() - x", "(next() - x).max(2)"),
        )
        .write("problems/a/brute.rs", brute);
    folder
}

#[test]
fn stress_keeps_to_the_statement_and_repeats_what_it_did_not_check() {
    let folder = folder();
    folder.write("problems/a/statement.md", STATEMENT);
    let before = folder.contents();
    let outcome = folder.json("stress --seed 1");
    let found = outcome.exits(1).events("counterexample").remove(0);
    assert_eq!(
        std::fs::read_to_string(text(&found, "path")).unwrap(),
        "500 501\n"
    );
    assert_eq!(found["not_checked"][0], "the answer exists");
    assert_eq!(folder.contents(), before);

    folder.judge("format --save").exits(0);
    folder.remove("problems/a/statement.md");
    let saved = folder.judge("stress --seed 1");
    saved.exits(1).says("not checked: the answer exists");
    assert_eq!(folder.read("problems/a/tests/stress-1.in"), "500 501\n");
}

#[test]
fn a_format_that_was_read_gives_no_ac_until_it_is_saved() {
    let folder = folder();
    folder
        .write("problems/a/statement.md", STATEMENT)
        .write("problems/a/solution.rs", folder.read("problems/a/brute.rs"));
    let verdict = || {
        text(
            &folder.json("stress --runs 20").exits(0).events("survived")[0],
            "verdict",
        )
    };
    assert_eq!(verdict(), "NA");
    folder.judge("format --save").exits(0);
    assert_eq!(verdict(), "AC");
}

#[test]
fn a_statement_is_read_as_people_save_it() {
    let utf16: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(STATEMENT.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}{}", STATEMENT.replace('\n', "\r\n"));
    for (name, bytes) in [
        ("statement.txt", utf16),
        ("README.md", windows.into_bytes()),
    ] {
        let folder = folder();
        folder
            .write(&format!("problems/a/{name}"), bytes)
            .write("problems/a/statement.pdf", "%PDF-1.4");
        assert_eq!(folder.judge("format").exits(0).says(name).stdout, FORMAT);
    }
}

#[test]
fn a_package_is_read_from_its_latex_and_not_from_its_pdf() {
    let folder = Folder::new();
    let latex = STATEMENT
        .replace("## Input", "\\section*{Input}")
        .replace("## Output", "\\section*{Output}");
    folder
        .write("problems/a/problem.yaml", "name: A\n")
        .write("problems/a/data/sample/1.in", "600 700\n")
        .write("problems/a/data/sample/1.ans", "100\n")
        .write("problems/a/problem_statement/problem.en.pdf", "%PDF-1.4")
        .write("problems/a/problem_statement/problem.en.tex", latex);
    assert_eq!(folder.judge("format a").exits(0).stdout, FORMAT);
}

#[test]
fn a_statement_that_gives_no_limits_says_why_and_how_to_paste() {
    for (name, content, reason) in [
        ("statement.pdf", "%PDF-1.4".to_owned(), "is a PDF"),
        (
            "statement.md",
            "Add two numbers.".to_owned(),
            "no limits were found in",
        ),
        ("statement.txt", STATEMENT.repeat(10_000), "is over 1 MiB"),
    ] {
        let folder = folder();
        let path = format!("problems/a/{name}");
        folder.write(&path, content);
        let paste = "`judge format a --from -`";
        folder
            .judge("format")
            .exits(0)
            .says(reason)
            .says(paste)
            .says("a guess from the cases");
        folder
            .judge(&format!("format --from {path} --save"))
            .exits(2)
            .says(reason)
            .says(paste);
        assert!(!folder.path("problems/a/problem.toml").exists());
    }
}

#[test]
fn exponents_are_not_listed_if_no_limit_is_used() {
    let folder = folder();
    let misread = "The first line contains t (1 ≤ t ≤ 104) — the number of test cases. \
        Each test case is one line, made of a count and a string. The count is n (2 ≤ n ≤ 50).";
    folder
        .write("problems/a/statement.txt", misread)
        .case("a", "1", "3\n3 <<\n7 >><>><\n5 >>><\n", "1\n")
        .judge("format")
        .exits(0)
        .says("a guess from the cases")
        .never_says("104 as 10^4");
}

#[test]
fn a_stated_format_wins_until_a_paste_is_saved() {
    let folder = folder();
    let settings = "# mine\nformat = 'p: 1..999, q: 1..999'\n";
    folder
        .write("problems/a/statement.md", STATEMENT)
        .write("problems/a/problem.toml", settings);
    assert_eq!(
        folder.judge("format --save").exits(0).stdout,
        "p: 1..999, q: 1..999\n"
    );
    let shown = folder.judge_with_stdin("format --from -", PASTED);
    shown
        .exits(0)
        .says("105 as 10^5")
        .says("in place of the format in");
    assert_eq!(shown.stdout, "x: 1..1e5, y: x..1e5\n");
    assert_eq!(folder.read("problems/a/problem.toml"), settings);
    folder
        .judge_with_stdin("format --from - --save", PASTED)
        .exits(0);
    let saved = "# mine\nformat = '''\nx: 1..1e5, y: x..1e5\n'''\n";
    assert_eq!(folder.read("problems/a/problem.toml"), saved);
}

#[test]
fn a_reading_that_a_case_breaks_is_dropped_with_a_note() {
    let folder = folder();
    folder
        .write("problems/a/statement.md", STATEMENT)
        .case("a", "equal", "600 600\n", "0\n");
    let outcome = folder.judge("format");
    outcome
        .exits(0)
        .says("since case equal breaks")
        .says("# not checked: 500 ≤ x < y ≤ 10^9");
}

#[test]
fn stress_goes_on_when_the_limits_allow_an_input_that_is_too_long() {
    let folder = Folder::new();
    let program = reading(r#"println!("{}", next());"#);
    folder
        .case("a", "1", "2\n5 7\n", "2\n")
        .write("problems/a/solution.rs", &program)
        .write("problems/a/brute.rs", &program)
        .write("problems/a/statement.md", "The first line has n (1 ≤ n ≤ 10^30). The second line has n integers a_i (1 ≤ a_i ≤ 9).");
    folder
        .judge("stress --runs 4")
        .exits(0)
        .says("over 64 MiB")
        .says("going on with sizes up to");
}

#[test]
fn a_rare_condition_is_an_error_that_names_its_line() {
    let folder = folder();
    let format = "x: 1..1e18, y: 1..1e18\nwhere (x * 7919 + y * y) % 1000000007 == 5";
    folder.write(
        "problems/a/problem.toml",
        format!("format = '''\n{format}'''"),
    );
    folder
        .judge("generate")
        .exits(2)
        .says("line 2, column 1")
        .says("too rare");
}

#[test]
fn a_checker_that_fails_on_a_guessed_input_does_not_end_the_search() {
    let folder = folder();
    let checker = "fn main() { \
        let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap(); \
        assert!(!input.starts_with(\"500 \")); }";
    folder
        .write("problems/a/statement.md", STATEMENT)
        .write("problems/a/checker.rs", checker);
    folder
        .judge("stress --seed 1 --runs 40")
        .exits(0)
        .says("more refused");
    folder.judge("format --save").exits(0);
    folder
        .judge("stress --seed 1 --runs 40")
        .exits(2)
        .says("the checker");
}
