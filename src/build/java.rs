//! Java ties a file's name to its public class, and online judges do not.

#[derive(Debug, Default)]
pub struct Classes {
    /// The name that the file must have.
    pub public: Option<String>,
    /// The class to run, with its package.
    pub main: Option<String>,
}

/// The words and symbols of a source, without its comments and literals.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_word = |character: char| character.is_alphanumeric() || "_$.".contains(character);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let brackets = [
                ("//", "\n"),
                ("/*", "*/"),
                ("\"\"\"", "\"\"\""),
                ("\"", "\""),
                ("'", "'"),
            ];
            let Some((open, close)) = brackets.into_iter().find(|pair| rest.starts_with(pair.0))
            else {
                let word = rest
                    .find(|character| !is_word(character))
                    .unwrap_or(rest.len());
                let token;
                (token, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
                return Some(token);
            };
            let mut inside = rest[open.len()..].chars();
            while !inside.as_str().starts_with(close) {
                if inside.next()? == '\\' && !open.starts_with('/') {
                    inside.next();
                }
            }
            rest = &inside.as_str()[close.len()..];
        }
    })
}

pub fn classes(text: &str) -> Classes {
    let mut classes = Classes::default();
    let mut package = String::new();
    // For each open brace, the class that it opens, if it opens one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut previous, mut declared, mut is_public) = ("", None, false);
    for token in tokens(text) {
        match (previous, token) {
            (_, "{") => {
                scopes.push(declared.take());
                is_public = false;
            }
            (_, "}") => drop(scopes.pop()),
            (_, "public") if scopes.is_empty() => is_public = true,
            ("package", name) => package = format!("{name}."),
            ("class" | "interface" | "enum" | "record", name) => {
                declared = Some(name);
                if is_public {
                    classes.public = Some(name.to_owned());
                }
            }
            ("void", "main") => {
                let path: Vec<&str> = scopes.iter().flatten().copied().collect();
                let is_in_public = path == [classes.public.as_deref().unwrap_or_default()];
                if !path.is_empty() && (is_in_public || classes.main.is_none()) {
                    classes.main = Some(format!("{package}{}", path.join("$")));
                }
            }
            _ => {}
        }
        previous = token;
    }
    classes
}
