//! Mends the formulas in text that was copied from a browser.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::Captures;
use unicode_normalization::UnicodeNormalization;

use super::sections::Sections;
use crate::format::statement::pattern::{regex, replace};

/// No formula has more symbols.
const LONGEST_FORMULA: usize = 200;

/// Some renderers put each symbol on a line of its own, and KaTeX then repeats the formula.
pub fn join_formulas(text: &str) -> String {
    let lone_signs = |text: &str| regex!(r"\n[≤<≦]\n").find_iter(text).count();
    if lone_signs(text) == 0 {
        return join_single_copies(text);
    }
    let single = remove_first_copies(text);
    if 2 * lone_signs(&single) < lone_signs(text) {
        return restore_scripts(single);
    }
    let mut text = text.to_owned();
    replace(
        &mut text,
        regex!(r"\n(10)\n([1-9][0-9]*)\b|\n(2)\n([1-9][0-9]?)\b"),
        "\n$1$3^$2$4",
    );
    let formula = regex!(r"(\n([0-9.]+(\^\w+)?|[^\s0-9]|[a-z]{2,3}))+\n");
    replace(&mut text, formula, |found: &Captures| {
        found[0].replace('\n', "") + "\n"
    });
    text
}

/// A page may let only KaTeX's second copy be selected. Each formula then starts a line.
fn join_single_copies(text: &str) -> String {
    if !regex!(
        "\n\u{200b}\n|10 \n[0-9]+\n ",
        r"|([a-z]{2} |\()\n([a-zA-Z][ ,≤]|[0-9]+≤)"
    )
    .is_match(text)
    {
        return text.to_owned();
    }
    let mut text = restore_scripts(text.to_owned());
    replace(&mut text, regex!(r"([ (])\n(\S)"), "$1$2");
    text
}

/// In KaTeX's second copy, a subscript ends with a zero-width space, and an exponent does not.
fn restore_scripts(mut text: String) -> String {
    replace(&mut text, regex!("\n\u{e020}\n="), "≠");
    for _ in 0..2 {
        replace(
            &mut text,
            regex!("([^ ≤<=(,]) \n(.+)\n\u{200b}\n "),
            "${1}_{$2}",
        );
        replace(
            &mut text,
            regex!(r"([0-9a-zA-Z)]) \n([0-9a-zA-Z^{}+−]+)\n "),
            "$1^{$2}",
        );
    }
    replace(
        &mut text,
        regex!(" \n(.+)\n(.+)\n\u{200b}\n "),
        "(($2)/($1))",
    );
    text
}

/// Removes each run of one-symbol lines whose symbols are repeated right after it.
fn remove_first_copies(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(at) = rest.find('\n') {
        kept += &rest[..at];
        rest = &rest[at + 1..];
        match second_copy(rest) {
            Some(second) => {
                kept += &rest[second.clone()];
                rest = &rest[second.end..];
            }
            None => kept.push('\n'),
        }
    }
    kept + rest
}

/// Where the formula that `text` starts with is repeated.
fn second_copy(text: &str) -> Option<Range<usize>> {
    let is_symbol = |line: &&str| regex!(r"^([^a-zA-Z ]+|[a-zA-Z]{1,3}| )\n$").is_match(line);
    let mut symbols = Vec::new();
    let mut start = 0;
    let mut longest = None;
    for line in text
        .split_inclusive('\n')
        .take_while(is_symbol)
        .take(LONGEST_FORMULA)
    {
        start += line.len();
        symbols.extend(
            visible(line)
                .map(|(_, symbol)| symbol)
                .take(LONGEST_FORMULA),
        );
        let (ends, mut repeated): (Vec<usize>, Vec<char>) =
            visible(&text[start..]).take(symbols.len()).unzip();
        // A fraction is repeated in another order.
        repeated.sort_unstable();
        symbols.sort_unstable();
        if let Some(end) = ends.last()
            && repeated == symbols
        {
            longest = Some(start..start + end);
        }
    }
    longest
}

/// The characters that both copies of a formula have, each with the byte at which it ends.
fn visible(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter_map(|(at, symbol)| {
        let plain = symbol.nfkd().next()?;
        let is_shared =
            plain.is_alphanumeric() || plain.is_ascii_punctuation() || "≤≥−⋅".contains(plain);
        if is_shared {
            Some((at + symbol.len_utf8(), plain))
        } else {
            None
        }
    })
}

/// MathJax may write each formula twice, as in `nn (1≤n≤91≤n≤9)`.
pub fn remove_repeats(text: &str) -> String {
    let has_repeats = text
        .split(' ')
        .any(|it| it.contains('≤') && halved(it).is_some());
    if !has_repeats {
        return text.to_owned();
    }
    let mut text = text.to_owned();
    replace(&mut text, regex!(r"\S+"), |found: &Captures| {
        halved(&found[0]).unwrap_or_else(|| found[0].to_owned())
    });
    text
}

/// `word` with one copy of what it has twice, apart from the punctuation around that.
fn halved(word: &str) -> Option<String> {
    for before in ["", "("] {
        for after in ["", ",", ".", ";", ":", ")", "),", ").", ");", "-th"] {
            if let Some(inner) = word
                .strip_prefix(before)
                .and_then(|it| it.strip_suffix(after))
                && let Some((first, second)) = inner.split_at_checked(inner.len() / 2)
                && !first.is_empty()
                && first == second
            {
                return Some(format!("{before}{first}{after}"));
            }
        }
    }
    None
}

/// Restores the subscripts and exponents that are lost, as in `ai ≤ 105`. Returns how each
/// exponent was read, since a true 105 looks the same.
pub fn restore(sections: &mut Sections) -> Vec<String> {
    let whole = format!("{}\n{}", sections.input, sections.constraints);
    let mut readings = BTreeSet::new();
    for text in [&mut sections.input, &mut sections.constraints] {
        restore_in(text, &whole, &mut readings);
    }
    // In the story, only the limits matter.
    let whole = format!("{whole}\n{}", sections.story);
    let limits = regex!(r"\([^()]*[≤<][^()]*\)|[^\s(]*≤ ?[^\s)]*( ?[*≤] ?[^\s)]+)*");
    replace(&mut sections.story, limits, |found: &Captures| {
        let mut text = found[0].to_owned();
        restore_in(&mut text, &whole, &mut readings);
        text
    });
    Vec::from_iter(readings)
}

/// Nothing is flat in `text`, if the `whole` has an exponent or a subscript.
fn restore_in(text: &mut String, whole: &str, readings: &mut BTreeSet<String>) {
    if !whole.contains('^') {
        restore_powers(text, readings);
    }
    if !whole.contains("2^") {
        restore_powers_of_two(text, whole, readings);
    }
    if !whole.contains('_') {
        restore_squares(text, whole, readings);
        restore_subscripts(text, whole);
    }
}

fn restore_powers(text: &mut String, readings: &mut BTreeSet<String>) {
    let power = regex!(r"(^|[^0-9.\w])(?:(10)([2-9]|1[0-8]|100|1000)|(2)([1-5][0-9]|6[0-4]))\b");
    replace(text, power, |found: &Captures| {
        let (whole, [before, base, exponent]) = found.extract();
        // These are likelier to be what they seem.
        if ["40", "50", "55", "56"].contains(&exponent) {
            return whole.to_owned();
        }
        readings.insert(format!("{base}{exponent} as {base}^{exponent}"));
        format!("{before}{base}^{exponent}")
    });
}

/// `2k` is a power if `k` is small, as a number of bits is.
fn restore_powers_of_two(text: &mut String, whole: &str, readings: &mut BTreeSet<String>) {
    for bound in regex!(r"[≤<] ?([a-z]) ?[≤<] ?(1[1-9]|[2-6][0-9])[),;]").captures_iter(whole) {
        let (_, [name, most]) = bound.extract();
        let limit = if name == "n" { "22" } else { "62" };
        if most > limit {
            continue;
        }
        replace(text, regex!(r"\b2([a-z])\b"), |found: &Captures| {
            if found[1] != *name {
                return found[0].to_owned();
            }
            readings.insert(format!("2{name} as 2^{name}"));
            format!("2^{name}")
        });
    }
}

/// A 2 after a name or a bracket is a square in a sum, in a `min` or after `i`, and else a half.
fn restore_squares(text: &mut String, whole: &str, readings: &mut BTreeSet<String>) {
    let two = regex!(r"(?<sum>sum (?:of )?|min\([0-9, ]*)?(?<of>\b[a-zA-Z][im]?|\))2\b");
    replace(text, two, |found: &Captures| {
        let operand = &found["of"];
        let is_in_list = ["1", "3", "2,…", "2, …"]
            .iter()
            .any(|it| whole.contains(&format!("{operand}{it}")));
        if operand != ")" && is_in_list {
            return found[0].to_owned();
        }
        let sum = found.name("sum").map_or("", |it| it.as_str());
        let operator = if sum.is_empty() && !operand.ends_with('i') {
            "/"
        } else {
            "^"
        };
        readings.insert(format!("{operand}2 as {operand}{operator}2"));
        format!("{sum}{operand}{operator}2")
    });
}

fn restore_subscripts(text: &mut String, whole: &str) {
    // The last item of a list, as in `a1, a2, …, an-1`.
    let last = regex!(
        r"\b([a-zA-Z]+?)(i,? ?)?[0-9]( ?[,<≤+]? ?… ?[,<≤+]? ?)([a-zA-Z]+)((?:[0-9a-zA-Z]|",
        r" ?[+*-] ?[0-9a-zA-Z]\b|, ?[a-zA-Z]i?\b)*)"
    );
    replace(text, last, |found: &Captures| {
        let head = &found[0][..found[0].len() - found[4].len() - found[5].len()];
        let tail = format!("{}{}", &found[4], &found[5]);
        let Some(subscript) = tail.strip_prefix(&found[1]) else {
            return found[0].to_owned();
        };
        let (subscript, after) = match subscript.find(',') {
            Some(comma) if found.get(2).is_none() => subscript.split_at(comma),
            _ => (subscript, ""),
        };
        format!("{head}{}_{{{subscript}}}{after}", &found[1])
    });
    replace(text, regex!(r"\b([a-zA-Z])i, ?([jk0-9])\b"), "${1}_{i,$2}");
    replace(text, regex!(r"\b([a-zA-Z])i([0-9])\b"), "${1}_{i$2}");
    replace(
        text,
        regex!(r"\b([a-zA-Z])(ij|[ij])( ?[<≤>≥≠] ?[a-zA-Z])i ?\+ ?1\b"),
        "${1}_$2${3}_{i+1}",
    );
    replace(
        text,
        regex!(r"\b([a-zA-Z])i ?- ?1( ?[<≤>≥≠] ?[a-zA-Z]i\b)"),
        "${1}_{i-1}$2",
    );
    replace(text, regex!(r"\b([a-zA-Z])(ij|[ij])\b"), "${1}_$2");
    // Longer names, and other indexes, are only known in a formula.
    let compared = regex!(r"[≤<] ?\|?([a-zA-Z]{2,4})\|? ?[≤<,]");
    for found in compared.captures_iter(whole) {
        let (base, index) = found[1].split_at(found[1].len() - 1);
        if index == "i" || whole.contains(&format!("{base}1")) {
            replace(text, regex!(r"\b[a-zA-Z]+\b"), |word: &Captures| {
                if word[0] == found[1] {
                    format!("{base}_{index}")
                } else {
                    word[0].to_owned()
                }
            });
        }
    }
}
