//! The items of a Rust module, such as its functions, `use` lines and macros.

use std::ops::Range;

use super::tokens::{Token, last_text, list_parts, text_at};

/// One item of a module, or one of the module's inner attributes.
#[derive(Default)]
pub struct Item {
    pub span: Range<usize>,
    /// From each `#` to its bracket.
    pub attributes: Vec<Token>,
    /// The rest. It is empty for an inner attribute.
    pub body: Vec<Token>,
}

/// Cuts the tokens of a module into items.
pub fn items(tokens: Vec<Token>) -> Vec<Item> {
    let mut all = Vec::new();
    let mut item = Item::default();
    for token in tokens {
        if item.push(token) {
            all.push(std::mem::take(&mut item));
        }
    }
    if !item.body.is_empty() {
        all.push(item);
    }
    all
}

impl Item {
    /// Adds the next token. Returns whether that ends the item.
    fn push(&mut self, token: Token) -> bool {
        if self.attributes.is_empty() && self.body.is_empty() {
            self.span.start = token.span.start;
        }
        self.span.end = token.span.end;
        let last = last_text(&self.attributes);
        if self.body.is_empty() && (token.text == "#" || last == "#" || last == "!") {
            let is_inner_attribute = last == "!";
            self.attributes.push(token);
            return is_inner_attribute;
        }
        let ends = token.text == ";" || (token.text == "{" && self.ends_with_next_braces());
        self.body.push(token);
        ends
    }

    fn ends_with_next_braces(&self) -> bool {
        let is_generic_argument = matches!(last_text(&self.body), "<" | ",")
            && !self.body.iter().any(|token| token.text == "where");
        !is_generic_argument && !matches!(self.keyword(), "const" | "static" | "type" | "use")
    }

    /// Its body without modifiers such as `pub`, so that it starts with its keyword.
    pub fn bare(&self) -> &[Token] {
        let mut rest = &self.body[..];
        while starts_with_modifier(rest) {
            rest = &rest[1..];
        }
        rest
    }

    /// Such as `fn` or `use`.
    pub fn keyword(&self) -> &str {
        text_at(self.bare(), 0)
    }

    /// The name that it defines.
    pub fn name(&self) -> Option<&str> {
        const NAMING: &str = "fn struct enum union trait type const static mod macro_rules";
        let (keyword, rest) = self.bare().split_first()?;
        if !NAMING.split(' ').any(|word| word == keyword.text) {
            return None;
        }
        let name = rest
            .iter()
            .find(|token| token.is_word() && token.text != "mut")?;
        Some(&name.text)
    }

    /// The crate that it names, if it is an `extern crate`.
    pub fn extern_crate(&self) -> Option<&str> {
        match self.bare() {
            [keyword, _, name, ..] if keyword.text == "extern" => Some(&name.text),
            _ => None,
        }
    }

    pub fn is_macro_call(&self) -> bool {
        let mut tokens = self.bare().iter();
        let after_path = tokens.find(|token| !token.is_word() && token.text != "::");
        self.name().is_none()
            && self.keyword() != "impl"
            && after_path.is_some_and(|token| token.text == "!")
    }

    /// The brackets of each attribute called `name`.
    pub fn attributes_named(&self, name: &str) -> impl Iterator<Item = &Token> {
        self.attributes
            .iter()
            .filter(move |token| text_at(&token.inner, 0) == name)
    }

    /// The span of each attribute called `name`, with its `#`.
    pub fn attribute_spans(&self, name: &str) -> impl Iterator<Item = Range<usize>> {
        self.attributes
            .windows(2)
            .filter(move |pair| text_at(&pair[1].inner, 0) == name)
            .map(|pair| pair[0].span.start..pair[1].span.end)
    }

    /// Whether it has the attribute.
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes_named(attribute).next().is_some()
    }

    /// Whether it is surely left out of an online judge's build.
    pub fn is_inactive(&self, features: &[String]) -> bool {
        let mut conditions = self
            .attributes_named("cfg")
            .filter_map(|cfg| cfg.inner.get(1));
        self.has("test")
            || self.has("bench")
            || conditions.any(|group| evaluate(&group.inner, features) == Some(false))
    }
}

fn starts_with_modifier(tokens: &[Token]) -> bool {
    match (text_at(tokens, 0), text_at(tokens, 1)) {
        ("pub" | "(" | "unsafe" | "async" | "default", _) => true,
        ("const", "fn" | "unsafe" | "extern") => true,
        ("extern", next) => next != "crate",
        (text, _) => text.starts_with('"'),
    }
}

/// A `cfg` condition's value on an online judge, if that is known.
fn evaluate(condition: &[Token], features: &[String]) -> Option<bool> {
    let mut parts = Vec::new();
    if let Some(group) = condition.get(1) {
        parts.extend(list_parts(&group.inner).map(|part| evaluate(part, features)));
    }
    match text_at(condition, 0) {
        "all" if parts.contains(&Some(false)) => Some(false),
        "any" if parts.contains(&Some(true)) => Some(true),
        "all" | "any" if parts.contains(&None) => None,
        "all" | "ONLINE_JUDGE" => Some(true),
        "any" | "test" | "doc" | "doctest" | "LOCAL" => Some(false),
        "not" => parts.first()?.map(|value| !value),
        "feature" => {
            let name = condition.get(2)?.string()?;
            Some(features.iter().any(|own| own == name))
        }
        _ => None,
    }
}
