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
    /// Whether its subscript is like `i` or `i,j`, and so stands for any position.
    pub fn is_indexed(&self) -> bool {
        regex!("^[ijk](,?[ijk])?$").is_match(&self.subscript)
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
    /// Those that are a product of two letters, such as `nm`.
    products: HashSet<String>,
}

/// Short words that may stand beside a formula.
pub const PLAIN_WORDS: [&str; 30] = [
    "and", "or", "is", "are", "of", "the", "in", "on", "to", "at", "as", "an", "if", "it", "be",
    "by", "no", "not", "min", "max", "mod", "for", "all", "that", "with", "has", "then", "each",
    "gcd", "sum",
];

impl Vocabulary {
    /// A name is a variable if it stands right beside a comparison.
    pub fn of(text: &str) -> Self {
        let beside = regex!(
            r"[0-9}a-zA-Z|] ?[≤<≥] ?\|?(?:[a-zA-Z_{}0-9]+, ?)*[a-zA-Z_{}0-9]+\|? ?[≤<≥]|",
            r"[≤<] ?(?:min\()?[a-zA-Z]{2,5}[),;]|sum of [a-zA-Z]{2} "
        );
        let is_letter = |letter: &str| {
            let mut words = regex!("[a-zA-Z]+").find_iter(text);
            words.any(|word| word.as_str() == letter)
        };
        let mut vocabulary = Self::default();
        for formula in beside.find_iter(text).take(200) {
            for found in regex!("[_{]?[a-zA-Z]{2,}").find_iter(formula.as_str()) {
                let name = found.as_str();
                if name.starts_with(['_', '{']) || PLAIN_WORDS.contains(&name) {
                    continue;
                }
                if name.len() == 2 && is_letter(&name[..1]) && is_letter(&name[1..]) {
                    vocabulary.products.insert(name.to_owned());
                } else {
                    vocabulary.names.insert(name.to_owned());
                }
            }
        }
        vocabulary
    }

    pub fn tokenize(&self, text: &str) -> Vec<Token> {
        let token = regex!(
            r"(?<word>(?:\([a-z][ +\-0-9]*\)|[0-9a-zA-Z]+)-?(?:th|st|nd|rd)\b|i\.e\.|e\.g\.|",
            r"[a-zA-Z]{2,}(?:-[a-zA-Z]{2,})*(?:'[st]\b|-[a-zA-Z]{2,}))|",
            r#"["']+(?<quote>[^\s"']{1,30}| )["']+|(?<name>[a-zA-Z]+|"#,
            r"[α-ω])(?:_\{(?<long>(?:[^{}]|\{[^{}]*\})*)\}|_(?<short>[0-9]+|[a-zA-Z]+\b|",
            r"[a-zA-Z])|(?<digits>[0-9]{1,2})\b|\[(?<index>[a-z0-9]+(?:\]\[[a-z0-9]+)?)\])?|",
            r"(?<number>[0-9]+(?:\.[0-9]+)?(?:e[0-9]+)?)|(?<foreign>[^\x00-\x7f\W]+)|\S"
        );
        let mut tokens = Vec::new();
        for found in token.captures_iter(text) {
            let span = found.get_match().range();
            let group = |name| found.name(name).map(|it| it.as_str().to_owned());
            let subscript = ["long", "short", "digits", "index"]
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
        let is_single = name.chars().count() == 1;
        let is_named = ["array ", "string ", "integer ", "sequence "]
            .iter()
            .any(|it| before.ends_with(it));
        if (is_single && (is_named || !is_article(name, after))) || self.names.contains(name) {
            return variable(name, "");
        }
        Kind::Word(name.to_lowercase())
    }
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
        r"contains|denotes|lines|integers|numbers)\b"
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
