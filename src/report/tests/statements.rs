//! Markdown in `show`.

use insta::assert_snapshot;

use super::{page, plain};
use crate::report::markdown;

fn render(text: &str) -> String {
    plain(&markdown::lines(page(40), text))
}

#[test]
fn blocks_are_wrapped_and_indented() {
    let text = "# Sum\n\nAdd **two**\nnumbers, and print the *result* on one line.\n\n\
        1. first\n   - inner\n2. `second`\n\n> quoted\n\n```\n1  *2*\n```\n\n\
        | n | points |\n|---|--:|\n| small | 5 |\n";
    assert_snapshot!(render(text), @r"
    Sum

    Add two numbers, and print the result on
    one line.

    1. first
       • inner
    2. second

    ▐ quoted

    1  *2*

    n     │ points
    ──────┼───────
    small │      5
    ");
}

#[test]
fn maths_links_and_html_are_shown_as_they_are_written() {
    for text in [
        "2*3*4 and 2**3**4",
        "__gcd__ and _n_ and ~5~",
        r"$a_1 * b_1 * \{c\}$ and \(x_i * y_i\)",
        "f[i](x) and ![a maze](maze.png)",
        "[1]: https://example.com",
        "<b>x</b> if a<b and c>d",
    ] {
        assert_eq!(render(text), text);
    }
}

#[test]
fn an_entity_cannot_make_a_terminal_escape() {
    assert_eq!(render("&#27;c \x1bc \u{f001b}c"), r"\x1bc \x1bc \x1bc");
}
