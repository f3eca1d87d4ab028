//! Rust source as tokens and items, each with its place, so that the user's own text is kept.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::language::edits::Edits;
use crate::language::source_file::{SOURCE_LIMIT, read_source};
use crate::text::{read_limited, shown};

/// A word, a literal, a symbol or `::`; or a group, whose text is its opening bracket.
#[derive(Clone)]
pub struct Token {
    pub text: String,
    pub place: Range<usize>,
    pub inner: Vec<Token>,
}

impl Token {
    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !self.text.contains(['"', '\''])
    }

    /// The value of a string literal without escapes.
    pub fn string(&self) -> Option<&str> {
        self.text
            .trim_start_matches('r')
            .trim_matches('#')
            .strip_prefix('"')?
            .strip_suffix('"')
    }
}

/// The text of the token at `index`. It is empty if there is none.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// Calls `visit` with `tokens`, and with the inside of every group in them.
pub fn each_level<'a>(tokens: &'a [Token], visit: &mut impl FnMut(&'a [Token])) {
    visit(tokens);
    tokens
        .iter()
        .filter(|token| !token.inner.is_empty())
        .for_each(|token| each_level(&token.inner, visit));
}

/// The words in `tokens`, at any depth.
pub fn words_in(tokens: &[Token]) -> Vec<&str> {
    let mut words = Vec::new();
    each_level(tokens, &mut |level| {
        words.extend(
            level
                .iter()
                .filter(|token| token.is_word())
                .map(|token| token.text.as_str()),
        )
    });
    words
}

fn convert(stream: TokenStream) -> Vec<Token> {
    let (mut tokens, mut after_colon) = (Vec::<Token>::new(), false);
    for tree in stream {
        let (place, is_colon) = (
            tree.span().byte_range(),
            matches!(&tree, TokenTree::Punct(mark) if mark.as_char() == ':'),
        );
        let (text, inner) = match &tree {
            TokenTree::Group(group) => {
                let open = match group.delimiter() {
                    Delimiter::Brace => "{",
                    Delimiter::Bracket => "[",
                    _ => "(",
                };
                (open.to_owned(), convert(group.stream()))
            }
            other => (other.to_string(), Vec::new()),
        };
        match tokens.last_mut().filter(|_| after_colon && is_colon) {
            Some(first) => (first.text, first.place.end) = ("::".to_owned(), place.end),
            None => tokens.push(Token { text, place, inner }),
        }
        after_colon = !after_colon
            && is_colon
            && matches!(&tree, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
    }
    tokens
}

/// A file's text with what it includes put in place, and the tokens of that.
pub fn read(path: &Path, depth: usize) -> Result<(String, Vec<Token>)> {
    ensure!(depth < 32, "{} includes itself; correct it", shown(path));
    let lex = |text: &str| {
        text.parse().map(convert).map_err(|_| {
            anyhow!(
                "{} has an unclosed bracket or quote; correct it",
                shown(path)
            )
        })
    };
    let text = read_source(path);
    let (tokens, mut levels, mut edits) = (lex(&text)?, Vec::new(), Edits::default());
    each_level(&tokens, &mut |level| levels.push(level));
    for (level, at) in levels
        .iter()
        .flat_map(|level| (0..level.len()).map(move |at| (level, at)))
    {
        let [name, bang, arguments, rest @ ..] = &level[at..] else {
            continue;
        };
        let file = arguments
            .inner
            .first()
            .filter(|_| bang.text == "!" && name.text.starts_with("include"));
        let Some(file) = file
            .and_then(Token::string)
            .map(|name| path.with_file_name(name))
            .filter(|file| file.is_file())
        else {
            continue;
        };
        let start = if at > 1 && level[at - 1].text == "::" {
            at - 2
        } else {
            at
        };
        let mut place = level[start].place.start..arguments.place.end;
        let new = match name.text.as_str() {
            "include_str" => format!(
                "{:?}",
                String::from_utf8_lossy(&read_limited(&file, SOURCE_LIMIT)?)
            ),
            "include_bytes" => {
                format!("b\"{}\"", read_limited(&file, SOURCE_LIMIT)?.escape_ascii())
            }
            "include" => {
                let (inner, tokens) = read(&file, depth + 1)?;
                let is_item = |item: &Item| {
                    item.name().is_some()
                        || ["impl", "use"].contains(&item.keyword())
                        || text_at(&item.body, item.body.len().wrapping_sub(1)) == ";"
                };
                if tokens.is_empty() || items(tokens).iter().any(is_item) {
                    place.end = rest
                        .first()
                        .filter(|next| next.text == ";")
                        .map_or(place.end, |end| end.place.end);
                    inner + "\n"
                } else {
                    format!("({inner}\n)")
                }
            }
            _ => continue,
        };
        edits.replace(place, new);
    }
    let expanded = edits.apply(&text, 0..text.len());
    let tokens = if expanded == text {
        tokens
    } else {
        lex(&expanded)?
    };
    Ok((expanded, tokens))
}

/// One item of a module, or one of the module's inner attributes.
#[derive(Default)]
pub struct Item {
    pub place: Range<usize>,
    /// From each `#` to its bracket.
    pub attributes: Vec<Token>,
    /// The rest. It is empty for an inner attribute.
    pub body: Vec<Token>,
}

/// Cuts the tokens of a module into items.
pub fn items(tokens: Vec<Token>) -> Vec<Item> {
    let (mut all, mut item) = (Vec::new(), Item::default());
    for token in tokens {
        if item.attributes.is_empty() && item.body.is_empty() {
            item.place.start = token.place.start;
        }
        item.place.end = token.place.end;
        let last = text_at(&item.attributes, item.attributes.len().wrapping_sub(1));
        let ends = if item.body.is_empty() && (token.text == "#" || last == "#" || last == "!") {
            let ends = last == "!";
            item.attributes.push(token);
            ends
        } else {
            let is_argument = ["<", ","]
                .contains(&text_at(&item.body, item.body.len().wrapping_sub(1)))
                && !item.body.iter().any(|token| token.text == "where");
            let ends = token.text == ";"
                || (token.text == "{"
                    && !is_argument
                    && !["const", "static", "type", "use"].contains(&item.keyword()));
            item.body.push(token);
            ends
        };
        all.extend(ends.then(|| std::mem::take(&mut item)));
    }
    all.extend((!item.body.is_empty()).then_some(item));
    all
}

impl Item {
    /// Its body from the word that says what it is.
    pub fn bare(&self) -> &[Token] {
        let is_modifier = |at: usize| match (text_at(&self.body, at), text_at(&self.body, at + 1)) {
            ("pub" | "(" | "unsafe" | "async" | "default", _)
            | ("const", "fn" | "unsafe" | "extern") => true,
            ("extern", next) => next != "crate",
            (text, _) => text.starts_with('"'),
        };
        &self.body[(0..self.body.len())
            .take_while(|&at| is_modifier(at))
            .count()..]
    }

    /// Such as `fn` or `use`.
    pub fn keyword(&self) -> &str {
        text_at(self.bare(), 0)
    }

    /// The name that it defines.
    pub fn name(&self) -> Option<&str> {
        const NAMING: [&str; 10] = [
            "fn",
            "struct",
            "enum",
            "union",
            "trait",
            "type",
            "const",
            "static",
            "mod",
            "macro_rules",
        ];
        let name = self
            .bare()
            .iter()
            .skip(1)
            .find(|token| token.is_word() && token.text != "mut");
        name.filter(|_| NAMING.contains(&self.keyword()))
            .map(|token| token.text.as_str())
    }

    /// What is in the brackets of each attribute called `name`.
    pub fn attributes_named(&self, name: &str) -> impl Iterator<Item = &Token> {
        self.attributes
            .iter()
            .filter(move |token| text_at(&token.inner, 0) == name)
    }

    /// Whether it has the attribute.
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes_named(attribute).next().is_some()
    }

    /// Whether it is surely left out of an online judge's build.
    pub fn is_inactive(&self, features: &[String]) -> bool {
        self.has("test")
            || self.has("bench")
            || self.attributes_named("cfg").any(|cfg| {
                cfg.inner
                    .get(1)
                    .is_some_and(|group| holds(&group.inner, features) == Some(false))
            })
    }
}

/// A `cfg` condition's value on an online judge, if that is known.
fn holds(condition: &[Token], features: &[String]) -> Option<bool> {
    let parts = || {
        condition
            .get(1)
            .into_iter()
            .flat_map(|group| group.inner.split(|token| token.text == ","))
            .filter(|part| !part.is_empty())
            .map(|part| holds(part, features))
    };
    let settled_by = |value: bool| {
        if parts().any(|part| part == Some(value)) {
            Some(value)
        } else {
            parts().all(|part| part.is_some()).then_some(!value)
        }
    };
    match text_at(condition, 0) {
        "all" => settled_by(false),
        "any" => settled_by(true),
        "not" => parts().next()?.map(|value| !value),
        "feature" => condition
            .get(2)?
            .string()
            .map(|name| features.iter().any(|own| own == name)),
        "test" | "doc" | "doctest" | "LOCAL" => Some(false),
        "ONLINE_JUDGE" => Some(true),
        _ => None,
    }
}

/// Each path of a `use` tree, with the name that it goes by. That of a glob is `*`.
pub fn use_leaves(tree: &[Token], prefix: &[String]) -> Vec<(Vec<String>, String)> {
    let mut leaves = Vec::new();
    for part in tree
        .split(|token| token.text == ",")
        .filter(|part| !part.is_empty())
    {
        let (mut path, last) = (prefix.to_vec(), &part[part.len() - 1]);
        let words = part
            .iter()
            .take_while(|token| token.text != "as")
            .filter(|token| token.is_word());
        path.extend(
            words
                .filter(|word| word.text != "self" || prefix.is_empty())
                .map(|word| word.text.clone()),
        );
        match last.text.as_str() {
            "{" => leaves.extend(use_leaves(&last.inner, &path)),
            "self" if part.len() == 1 => {
                leaves.push((path, prefix.last().cloned().unwrap_or_default()))
            }
            name => leaves.push((path, name.to_owned())),
        }
    }
    leaves
}
