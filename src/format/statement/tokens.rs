//! Splits plain text into words, variables, numbers and symbols.

use std::collections::HashSet;
use std::ops::Range;

use super::pattern::regex;
use crate::format::condition::Comparator;

/// A name in a formula, such as `a` with the subscript `i`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variable {
    pub base: String,
    pub subscript: String,
}

impl Variable {
    /// `N` for `n`, and the reverse. Statements mix them up.
    pub fn in_other_case(&self) -> Self {
        let mut base = self.base.to_lowercase();
        if base == self.base {
            base = self.base.to_uppercase();
        }
        Self {
            base,
            subscript: self.subscript.clone(),
        }
    }

    /// Whether its subscript is like `i` or `i,j`, and so stands for any position.
    pub fn is_indexed(&self) -> bool {
        matches!(
            self.subscript.as_bytes(),
            [b'i'..=b'k'] | [b'i'..=b'k', b'i'..=b'k'] | [b'i'..=b'k', b',', b'i'..=b'k']
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// In lower case.
    Word(String),
    Variable(Variable),
    Number(String),
    Comparator(Comparator),
    /// A short text in quotes, or in a typewriter font.
    Quote(String),
    Symbol(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Which runs of letters are variables in one statement.
#[derive(Default)]
pub struct Vocabulary {
    /// Those of several letters, such as `cnt`.
    names: HashSet<String>,
    /// Those that are a product of letters, such as `nm`.
    products: HashSet<String>,
}

/// Short words that may stand beside a formula.
pub const PLAIN_WORDS: [&str; 30] = [
    "and", "or", "is", "are", "of", "the", "in", "on", "to", "at", "as", "an", "if", "it", "be",
    "by", "no", "not", "min", "max", "mod", "for", "all", "that", "with", "has", "then", "each",
    "gcd", "sum",
];

impl Vocabulary {
    /// A word is a variable if it stands in a formula.
    pub fn of(text: &str) -> Self {
        let words = Vec::from_iter(regex!("[a-zA-Z]+").find_iter(text));
        let mut letters = String::from_iter(
            words
                .iter()
                .filter(|it| it.len() == 1)
                .map(|it| it.as_str()),
        );
        letters.retain(|it| it != 'i' && it != 'j');
        let mut vocabulary = Self::default();
        for word in words.iter().filter(|it| it.len() > 1) {
            let name = word.as_str();
            let before = &text[..word.start()];
            let after = &text[word.end()..];
            let factors =
                HashSet::<char>::from_iter(name.chars().filter(|&it| letters.contains(it)));
            let is_product =
                name.len() <= 3 && factors.len() == name.len() && !PLAIN_WORDS.contains(&name);
            let is_compared = is_compared(before, name, after);
            if is_product && (is_compared || regex!(r"(sum of |\(\(|[0-9*] ?)$").is_match(before)) {
                vocabulary.products.insert(name.to_owned());
            } else if is_compared {
                vocabulary.names.insert(name.to_owned());
            }
        }
        vocabulary
    }

    pub fn tokenize(&self, text: &str) -> Vec<Token> {
        let token = regex!(
            r"(?<word>(?:\([a-z][ +\-0-9]*\)|[0-9]*[0-9a-zA-Z]|[0-9a-zA-Z]+-)-?(?:th|st|nd|rd)\b|i\.e\.|e\.g\.|",
            r"[a-zA-Z]{2,}(?:-[a-zA-Z]{2,})*(?:'[st]\b|-[a-zA-Z]{2,}))|",
            r#"["']+(?<quote>[^\s"']{1,30}| )["']+|(?<name>[a-zA-Z]+|"#,
            r"[α-ω])(?:(?<prime>')?(?:_\{(?<long>(?:[^{}]|\{[^{}]*\})*)\}|_(?<short>[0-9]+|[a-zA-Z]+\b|",
            r"[a-zA-Z]))(?:'s\b)?|(?<digits>[0-9]{1,2})\b|\((?<argument>[ij])\)|",
            r"\[(?<index>[a-z0-9]+(?:\]\[[a-z0-9]+)?)\]|(?<last_prime>')\B)?|",
            r"(?<number>[0-9]+(?:\.[0-9]+)?(?:e[0-9]+)?)(?:'s\b)?|(?<foreign>[^\x00-\x7f\W]+)|\S"
        );
        let mut tokens = Vec::new();
        for found in token.captures_iter(text) {
            let span = found.get_match().range();
            let group = |name| found.name(name).map(|it| it.as_str().to_owned());
            let subscript = ["long", "short", "digits", "argument", "index"]
                .into_iter()
                .find_map(group);
            let kind = if let Some(name) = group("name") {
                if subscript.is_none() && self.products.contains(&name) {
                    tokens.extend(span.map(|at| Token {
                        kind: variable(&text[at..=at], ""),
                        span: at..at + 1,
                    }));
                    continue;
                }
                let prime = group("prime")
                    .or(group("last_prime"))
                    .filter(|_| name.len() == 1);
                let name = name + &prime.unwrap_or_default();
                self.name(&name, subscript, &text[..span.start], &text[span.end..])
            } else if let Some(word) = group("word").or(group("foreign")) {
                Kind::Word(word.to_lowercase().replace(' ', ""))
            } else if let Some(number) = group("number") {
                Kind::Number(number)
            } else {
                group("quote").map_or_else(|| symbol(&found[0]), Kind::Quote)
            };
            tokens.push(Token { kind, span });
        }
        tokens
    }

    fn name(&self, name: &str, subscript: Option<String>, before: &str, after: &str) -> Kind {
        if let Some(subscript) = subscript {
            return variable(name, &subscript.replace(' ', "").replace("][", ","));
        }
        let is_single = name.trim_end_matches('\'').chars().count() == 1;
        let is_named = ["array ", "string ", "integer ", "sequence "]
            .iter()
            .any(|it| before.ends_with(it));
        let is_known = self.names.contains(name)
            && !(["min", "max"].contains(&name) && after.starts_with('('));
        if (is_single && (is_named || !is_article(name, after))) || is_known {
            return variable(name, "");
        }
        Kind::Word(name.to_lowercase())
    }
}

/// Whether the word `name` is a side of a comparison, alone or in a list.
fn is_compared(before: &str, name: &str, after: &str) -> bool {
    let follows_sign = regex!(r"[≤<≥] ?(min\()?\|?([\w{}]+, ?)*$").is_match(before);
    let precedes_sign = regex!(r"^(_\w|_\{\w+\})?(, ?[\w{}]+)*\|? ?[≤<≥]").is_match(after);
    if PLAIN_WORDS.contains(&name) {
        return ["min", "max", "mod", "sum"].contains(&name) && follows_sign && precedes_sign;
    }
    let is_first = regex!(r"[(,;] ?$").is_match(before);
    let is_last = !regex!("[a-zA-Z}], ?$").is_match(before)
        && regex!(r"^ ?([),;*+]|- ?[0-9]|\.?\n)").is_match(after);
    (follows_sign && (precedes_sign || is_last)) || (is_first && precedes_sign)
}

fn variable(base: &str, subscript: &str) -> Kind {
    Kind::Variable(Variable {
        base: base.to_owned(),
        subscript: subscript.to_owned(),
    })
}

fn is_article(name: &str, after: &str) -> bool {
    let follows_variable = regex!(
        "^ +(and|or|is|are|of|in|on|to|as|if|has|do|does|doesn|forms?|only|must|will|can|",
        "over|with|that|which|where|[a-z]+(ing|ed)( a| an| the| of| by)|consists|",
        r"contains|denotes|lines|(distinct |space-separated )?(integers|numbers))\b"
    );
    ["a", "A"].contains(&name)
        && regex!(r#"^ +([a-zA-Z]{2}|["'0-9]|[a-z]-)"#).is_match(after)
        && !follows_variable.is_match(after)
}

fn symbol(text: &str) -> Kind {
    Kind::Comparator(match text {
        "=" => Comparator::Equal,
        "≠" => Comparator::NotEqual,
        "<" => Comparator::Less,
        "≤" => Comparator::AtMost,
        ">" => Comparator::Greater,
        "≥" => Comparator::AtLeast,
        _ => return Kind::Symbol(text.chars().next().unwrap_or(' ')),
    })
}
