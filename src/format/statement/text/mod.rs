//! Brings a statement to one plain form, in which a formula looks like `1 ≤ a_{i} ≤ 2*10^{5}`.

mod html;
mod latex;
mod pasted;
mod sections;

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use super::pattern::{regex, replace};
pub use sections::{LONGEST_SECTION, Sections};

/// The language that a statement is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Html,
    Latex,
    /// Markdown or text. It may hold HTML, LaTeX formulas, or what a browser has copied.
    Text,
}

/// The sections of a statement, in plain form.
pub fn sections(source: &str, markup: Markup) -> Sections {
    let mut text = source.replace("\r\n", "\n").replace('\r', "\n");
    let is_latex = markup == Markup::Latex || text.contains("\\section");
    let has_tags = html::has_tags(&text);
    let may_be_flat = !is_latex && !has_tags && !text.contains('$');
    if is_latex {
        text = latex::unwrap_lines(&text);
    } else if has_tags {
        text = html::to_text(&text, markup == Markup::Html);
    }
    if markup != Markup::Latex {
        text = html_escape::decode_html_entities(&text).into_owned();
    }
    text = pasted::join_formulas(&text);
    text = latex::to_text(&text);
    text = unify_symbols(&text);
    text = pasted::remove_repeats(&text);
    let mut sections = Sections::of(&unwrap_lines(&text));
    if may_be_flat {
        sections.exponents = pasted::restore(&mut sections);
    }
    sections
}

/// One spelling for each symbol, and for a number.
fn unify_symbols(text: &str) -> String {
    let mut text = text.to_owned();
    replace(&mut text, regex!("[⁰¹²³⁴-⁹ⁿ]+"), "^{$0}");
    replace(&mut text, regex!("[₀-₉ₐ-ₜᵢⱼ]+"), "_{$0}");
    text = text.nfkc().collect();
    for (pattern, symbol) in [
        (regex!("<=|[≦⩽]"), "≤"),
        (regex!(">=|[≧⩾]"), "≥"),
        (regex!("!=|\u{338}=|\u{e020}\\s*="), "≠"),
        (
            regex!(r"\*\*|^#+ |\n#+ |[\u{200b}\u{2061}-\u{2064}\u{feff}]"),
            "",
        ),
        (regex!(r"\.\.\.+|\. \. \.|[⋯⋮]|[·⋅・]{3}"), "…"),
        (regex!("[·⋅×∙∗]"), "*"),
        (regex!(" --+ ?|[–―]"), " — "),
        (regex!("−"), "-"),
        (regex!("[∣│]"), "|"),
        (regex!("[‘’`]"), "'"),
        (regex!(r#"[“”«»"]['"“”«»]*"|[“”«»]|''"#), "\""),
        (regex!(", *≤"), " ≤"),
        (regex!(r"\^\{(th|st|nd|rd)\}|\^th\b| - ?th\b"), "-th"),
        (regex!(r"\}_\{"), ""),
        (regex!("、"), ","),
        (regex!("。"), ". "),
    ] {
        replace(&mut text, pattern, |found: &Captures| {
            let line_break = if found[0].starts_with('\n') { "\n" } else { "" };
            format!("{line_break}{symbol}")
        });
    }
    // The letters in a set are characters, and no variables.
    let set = regex!(r"∈ ?\{? ?([^ |](?: ?, ?[^ |])+) ?\}?");
    replace(&mut text, set, |found: &Captures| {
        if regex!("^[0-9, ]+$").is_match(&found[1]) {
            return found[0].to_owned();
        }
        format!("∈ {{{}}}", regex!("[^ ,]").replace_all(&found[1], "\"$0\""))
    });
    let grouped = regex!(r"\b[1-9][0-9]{0,2}(([ '][0-9]{3})+|(, ?[0-9]{3})*, ?000)\b");
    replace(&mut text, grouped, |found: &Captures| {
        found[0].replace([' ', ',', '\''], "")
    });
    text
}

/// Joins each line that continues a sentence to the line before it.
fn unwrap_lines(text: &str) -> String {
    const WRAPPED_LENGTH: usize = 55;
    let continues = regex!(r"^( [^ *\-]|[),.;]|-[a-z]| - )");
    let starts_with_word = regex!(r"^ *(\(|a [a-z]{2}|[a-z]{2,}[ ,.])");
    let is_bullet = regex!(r"^ *([*•\-]|[0-9]\.) ");
    let mut joined = String::new();
    let mut previous = "";
    for line in text.lines() {
        let is_open = !previous.trim().is_empty() && !previous.trim_end().ends_with(['.', ':']);
        let is_wrapped = previous.len() > WRAPPED_LENGTH && !is_bullet.is_match(line);
        let is_apart = line.trim().is_empty() || sections::is_heading(line);
        if is_open && !is_apart && !sections::is_heading(previous) {
            if continues.is_match(line) {
                joined.pop();
            } else if is_wrapped || starts_with_word.is_match(line) {
                joined.pop();
                joined.push(' ');
            }
        }
        joined.extend([line, "\n"]);
        previous = line;
    }
    joined
}
