use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::Syntax::{self, *};
use super::*;

const KNOWN: [Syntax; 7] = [C, Rust, Java, Kotlin, Python, Go, JavaScript];

/// `text` with each comment in «» and each string in ‹›.
fn marked(syntax: Syntax, text: &str) -> String {
    let mark = |token: Token| match token.kind {
        Kind::Comment => format!("«{}»", token.text),
        Kind::String => format!("‹{}›", token.text),
        _ => token.text.to_owned(),
    };
    syntax.tokens(text).map(mark).collect()
}

#[test]
fn comments_and_strings_are_found_in_each_syntax() {
    let table = [
        (C, "a «// \"b»\nc «/* /* */» d ‹\"// \\\" e\"› ‹'\"'› f"),
        (C, "«// a \\\r\nb»\r\nc ‹\"d\\\ne\"› «/*/ f»"),
        (C, "1'000'000 + 0xF'F + L‹'x'› + u8‹\"y\"›"),
        (C, "‹R\"x(a)\" // \n)x\"› b FOR‹\"(\"› R‹\"no tag\"›"),
        (C, "# include ‹<a//b's.h>›\n#if __has_include(‹<c>›) < d >"),
        (C, "#error it‹'s wrong›\nint a;"),
        (Rust, "«/* /* a */ b */» c «// d \\»\ne"),
        (Rust, "&'a str, ‹'a'›, ‹'\\''›, ‹'\"'›, b‹'é'›, 'b: loop"),
        (Rust, "‹r#\"a\"b\"#› r#type ‹br\"\\\"› ‹\"c\nd\"›"),
        (Java, "‹\"\"\"\n a \" \\\"\"\" b\"\"\"› ‹\"\"› ‹'\\\\'› c"),
        (
            Kotlin,
            "‹\"\"\"a\\\"\"\"› ‹\"${›f(‹\"//\"›)‹}\"› «/*/**/*/» b",
        ),
        (Python, "a // b «# it's»\r‹'''c\n'd'''› rb‹'\\''› if‹\"#\"›"),
        (
            Python,
            "‹f\"{›a[‹\"#\"›]‹}\"› ‹F'{{'› b ‹'}}'› ‹f\"{c:'>9}\"› d",
        ),
        (Go, "‹`a\\`› b ‹`c\n// d`› ‹'`'›"),
        (Python, "‹f\"{›open(‹'a.in'›)‹} {›n:«#x»‹}\"› ‹\"{b}\"›"),
        (JavaScript, "‹`a${›b ? ‹`c${›e‹}`› : ‹'`'›‹}\n`› d"),
        (JavaScript, "‹`${›\n require(‹'./a'›)\n‹}`› ‹'${b}'›"),
        (JavaScript, "s.split(‹/[/\"]\\/*/›); return ‹/'/›"),
        (JavaScript, "a / b / (c) / d[0] / e++ / 2 «// f»"),
        // What is not closed ends with its line, or with the text.
        (C, "‹\"a›\nb ‹'c\\›"),
        (C, "a «/* b\nc»"),
        (C, "‹R\"(a\nb›"),
        (Rust, "a «/* /* */ b»"),
        (Python, "‹f'{a›\nb ‹\"\"\"c\nd›"),
        (JavaScript, "a = /b\n‹`${c\n›"),
        (Unknown, "a // b /* 'c' \"d\" # e"),
    ];
    for (syntax, expected) in table {
        let text = expected.replace(['«', '»', '‹', '›'], "");
        assert_eq!(marked(syntax, &text), expected, "{syntax:?}");
    }
}

#[test]
fn code_is_cut_into_words_and_punctuation() {
    let tokens = C.tokens("größe_2=1'5e3;");
    assert_eq!(
        Vec::from_iter(tokens.map(|token| (token.kind, token.span()))),
        [
            (Kind::Word, 0..9),
            (Kind::Punctuation, 9..10),
            (Kind::Word, 10..15),
            (Kind::Punctuation, 15..16),
        ]
    );
}

#[test]
fn a_string_has_the_value_between_its_quotes() {
    for (syntax, text, expected) in [
        (C, "\"a.in\"", Some("a.in")),
        (Python, "rf'''\"a\"'''", Some("\"a\"")),
        (Rust, "r#\"#a\"#", Some("#a")),
        (Python, "f'a{b}'", None),
        (Rust, "a", None),
    ] {
        let token = syntax.tokens(text).next().unwrap();
        assert_eq!(token.string_value(), expected, "{text}");
    }
}

/// Broken source, made of the pieces that the scanner treats specially.
fn any_text() -> impl Strategy<Value = String> {
    const PIECES: &str = "\" ' ` \"\"\" ''' \\ / * // /* */ # #include < > R r f b ( ) [ ] { } ${ \
                          = . 1 a é \u{a0} 𝄞 \n \r \t";
    let pieces = select(Vec::from_iter(PIECES.split(' ')));
    proptest::collection::vec(pieces, 0..24).prop_map(|pieces| pieces.concat())
}

#[test]
fn tokens_cover_any_text_exactly() {
    let property = |text: String| {
        for syntax in KNOWN.into_iter().chain([Unknown]) {
            let mut end = 0;
            for token in syntax.tokens(&text) {
                prop_assert!(token.start == end && !token.text.is_empty());
                prop_assert_eq!(&text[token.span()], token.text);
                end = token.span().end;
            }
            prop_assert_eq!(end, text.len());
            let code = syntax.code(&text);
            prop_assert_eq!(code.len(), text.len());
            prop_assert!(code.match_indices('\n').eq(text.match_indices('\n')));
        }
        Ok(())
    };
    let mut runner = TestRunner::deterministic();
    runner.run(&any_text(), property).unwrap();
}

/// `text` inside each kind of comment and string that `syntax` has.
fn hidden_forms(syntax: Syntax, text: &str) -> Vec<String> {
    let line = text.replace(['\n', '\r'], " ");
    let escaped = line.replace('\\', "\\\\").replace('"', "\\\"");
    let mut forms = vec![
        format!("{} {line}.\n", syntax.line_comment().unwrap()),
        format!("\"{}\"", escaped.replace('$', "\\$")),
    ];
    if syntax != Python {
        forms.push(format!("/* {} */", text.replace('*', " * ")));
    }
    match syntax {
        C => forms.push(format!("R\"tag({text})tag\"")),
        Rust => forms.push(format!("r#\"{}\"#", text.replace("\"#", "\" #"))),
        Java | Python => forms.push(format!("\"\"\"\n{escaped}\n\"\"\"")),
        Go => forms.push(format!("`{}`", text.replace('`', ""))),
        _ => {}
    }
    forms
}

#[test]
fn a_comment_or_a_string_hides_any_text_and_nothing_else() {
    let property = |text: String| {
        for syntax in KNOWN {
            for hidden in hidden_forms(syntax, &text) {
                let code = syntax.code(&format!("before {hidden} after"));
                let words = Vec::from_iter(code.split_whitespace());
                prop_assert_eq!(words, ["before", "after"], "{:?} {}", syntax, hidden);
            }
        }
        Ok(())
    };
    let mut runner = TestRunner::deterministic();
    runner.run(&any_text(), property).unwrap();
}
