//! What a bundle needs to know of one Java source.

use std::collections::HashMap;
use std::ops::Range;

use crate::language::java_classes::{CLASS_KEYWORDS, java_tokens};
use crate::language::lexer::Token;

/// A `package` or an `import` statement.
pub struct Declaration<'a> {
    /// The name in a wildcard import ends in a dot.
    pub name: &'a str,
    pub span: Range<usize>,
}

/// The names that a source declares and uses.
#[derive(Default)]
pub struct Outline<'a> {
    pub text: &'a str,
    pub package: Option<Declaration<'a>>,
    pub imports: Vec<Declaration<'a>>,
    /// The words outside the package and the imports.
    words: Vec<&'a str>,
    /// The `public` of each top-level class.
    pub publics: Vec<Range<usize>>,
    /// Where each top-level class starts, by its name.
    pub classes: HashMap<&'a str, usize>,
    /// The names that those classes declare, each with whether it is static.
    pub members: HashMap<&'a str, bool>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut outline = Self {
            text,
            ..Self::default()
        };
        let mut depth = 0;
        let mut statement = Vec::new();
        for token in java_tokens(text) {
            match depth {
                0 => outline.read_top_level(&statement, &token),
                1 => outline.read_member(&statement, token.text),
                _ => outline.words.push(token.text),
            }
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            match token.text {
                "{" | "}" | ";" => statement.clear(),
                _ => statement.push(token),
            }
        }
        outline
    }

    /// `before` holds the earlier tokens of the same statement.
    fn read_top_level(&mut self, before: &[Token<'a>], token: &Token<'a>) {
        match before {
            [keyword, rest @ ..] if matches!(keyword.text, "package" | "import") => {
                if token.text == ";"
                    && let Some(name) = rest.iter().rfind(|word| word.text != "*")
                {
                    let declaration = Declaration {
                        name: name.text,
                        span: keyword.start..token.span().end,
                    };
                    match keyword.text {
                        "package" => self.package = Some(declaration),
                        _ => self.imports.push(declaration),
                    }
                }
            }
            _ if token.text == "public" => self.publics.push(token.span()),
            [modifiers @ .., keyword] if CLASS_KEYWORDS.contains(&keyword.text) => {
                let mut modifiers = modifiers.iter();
                let first =
                    modifiers.find(|word| matches!(word.text, "public" | "final" | "abstract"));
                self.classes
                    .insert(token.text, first.unwrap_or(keyword).start);
            }
            _ => self.words.push(token.text),
        }
    }

    fn read_member(&mut self, before: &[Token<'a>], token: &'a str) {
        let has = |text: &str| before.iter().any(|earlier| earlier.text == text);
        let last = before.last().map_or("", |last| last.text);
        let is_class = CLASS_KEYWORDS.contains(&last);
        if !(is_class || matches!(token, "(" | "=" | ";")) || has("=") || has("(") {
            self.words.push(token);
        } else if is_class {
            self.members.insert(token, true);
        } else {
            self.members.insert(last, has("static"));
        }
    }

    pub fn package_name(&self) -> Option<&'a str> {
        Some(self.package.as_ref()?.name)
    }

    /// `name` without its package, if it starts with the full name of a class of this source.
    pub fn unqualified<'b>(&self, name: &'b str) -> Option<&'b str> {
        let short = name.strip_prefix(self.package_name()?)?.strip_prefix('.')?;
        Some(short).filter(|short| self.classes.contains_key(first_part(short)))
    }

    /// Whether its code names the class `name` of `package`.
    pub fn uses_class(&self, package: Option<&str>, name: &str) -> bool {
        let imports = || self.imports.iter().map(|import| import.name);
        let words = || self.words.iter().copied();
        let mut is_visible = self.package_name() == package;
        if let Some(package) = package {
            let full_name = format!("{package}.{name}");
            if imports()
                .chain(words())
                .any(|word| starts_with_name(word, &full_name))
            {
                return true;
            }
            is_visible |= imports().any(|import| import.strip_suffix('.') == Some(package));
        }
        let is_hidden = self.members.contains_key(name)
            || imports().any(|import| import.rsplit('.').next() == Some(name));
        is_visible && !is_hidden && words().any(|word| starts_with_name(word, name))
    }
}

/// The part of a name before its first dot.
pub fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

fn starts_with_name(word: &str, name: &str) -> bool {
    word.strip_prefix(name)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
