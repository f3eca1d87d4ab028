//! The names that a Java source declares. They decide its file's name, and the class to run.

use std::ops::Range;

use super::entry::main_offsets;
use super::lexer::{Kind, Syntax};

/// The words that declare a class.
pub const CLASS_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];

/// The names and symbols of a source's code, with their spans. A name includes its dots.
pub fn java_tokens(text: &str) -> Vec<(&str, Range<usize>)> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut is_in_name = false;
    for token in Syntax::Java.tokens(text) {
        let is_name_part =
            matches!(token.kind, Kind::Word | Kind::Number) || matches!(token.text, "." | "$");
        match spans.last_mut() {
            Some(name) if is_in_name && is_name_part => name.end = token.span().end,
            _ if is_name_part || token.kind == Kind::Punctuation => spans.push(token.span()),
            _ => {}
        }
        is_in_name = is_name_part;
    }
    let with_text = |span: Range<usize>| (&text[span.clone()], span);
    spans.into_iter().map(with_text).collect()
}

/// The package that a source declares.
pub fn package_name(text: &str) -> Option<&str> {
    match java_tokens(text)[..] {
        [("package", _), (name, _), ..] => Some(name),
        _ => None,
    }
}

/// The classes of a source that matter to its build.
#[derive(Default)]
pub struct Classes {
    /// The name that the file must have.
    pub public: Option<String>,
    /// The class to run, with its package.
    pub main: Option<String>,
}

impl Classes {
    /// Those of `text`. Of several classes with a `main`, the public one or else the first runs.
    pub fn of(text: &str) -> Self {
        let mains: Vec<usize> = main_offsets(&Syntax::Java.code(text)).collect();
        let mut classes = Self::default();
        let mut package = String::new();
        // For each open brace, the class that it opens, if it opens one.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut previous = "";
        let mut declared = None;
        let mut is_public = false;
        for (token, span) in java_tokens(text) {
            match token {
                "{" => {
                    scopes.push(declared.take());
                    is_public = false;
                }
                "}" => _ = scopes.pop(),
                "public" if scopes.is_empty() => is_public = true,
                name if previous == "package" => package = format!("{name}."),
                name if CLASS_KEYWORDS.contains(&previous) => {
                    declared = Some(name);
                    if is_public {
                        classes.public = Some(name.to_owned());
                    }
                }
                _ if previous == "void" && mains.contains(&span.start) => {
                    let path: Vec<&str> = scopes.iter().flatten().copied().collect();
                    classes.add_main(&package, path.join("$"));
                }
                _ => {}
            }
            previous = token;
        }
        classes
    }

    fn add_main(&mut self, package: &str, class: String) {
        if !class.is_empty() && (self.main.is_none() || self.public.as_ref() == Some(&class)) {
            self.main = Some(format!("{package}{class}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_and_the_one_to_run_are_found() {
        for (text, public, main) in [
            ("class A { void main() {} }", None, Some("A")),
            ("/* public class B */ class A { }", None, None),
            (
                "package p.q; public class A { class B { void main() {} } }",
                Some("A"),
                Some("p.q.A$B"),
            ),
            (
                "class A { void main() {} } public class B { char c = '}'; void main() {} }",
                Some("B"),
                Some("B"),
            ),
        ] {
            let classes = Classes::of(text);
            assert_eq!(classes.public.as_deref(), public, "{text}");
            assert_eq!(classes.main.as_deref(), main, "{text}");
        }
    }
}
