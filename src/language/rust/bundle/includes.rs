//! Puts the files of `include!`, `include_str!` and `include_bytes!` in place of the calls.

use std::path::Path;

use anyhow::{Result, ensure};

use super::items::{Item, items};
use super::tokens::{Token, last_text, levels, parse, text_at};
use crate::language::edits::Edits;
use crate::language::source_file::{SOURCE_LIMIT, read_source};
use crate::text::{read_limited, shown};

/// A file with all that it includes.
pub struct Expanded {
    pub text: String,
    pub tokens: Vec<Token>,
}

/// Reads the file at `path`, which `depth` other files include.
pub fn expand(path: &Path, depth: usize) -> Result<Expanded> {
    ensure!(depth < 32, "{} includes itself; correct it", shown(path));
    let original = read_source(path);
    let mut tokens = parse(&original, path)?;
    let mut edits = Edits::default();
    for level in levels(&tokens) {
        for at in 0..level.len() {
            expand_call(level, at, path, depth, &mut edits)?;
        }
    }
    let text = edits.apply(&original, 0..original.len());
    if text != original {
        tokens = parse(&text, path)?;
    }
    Ok(Expanded { text, tokens })
}

/// Replaces the call whose macro is named at `at`, if there is such a call.
fn expand_call(
    level: &[Token],
    at: usize,
    path: &Path,
    depth: usize,
    edits: &mut Edits,
) -> Result<()> {
    let [name, bang, arguments, rest @ ..] = &level[at..] else {
        return Ok(());
    };
    let file = match arguments.inner.first().and_then(Token::string) {
        Some(file) if bang.text == "!" && name.text.starts_with("include") => {
            path.with_file_name(file)
        }
        _ => return Ok(()),
    };
    let is_qualified = at > 1 && level[at - 1].text == "::";
    let first = if is_qualified { &level[at - 2] } else { name };
    let mut span = first.span.start..arguments.span.end;
    let bytes = || read_limited(&file, SOURCE_LIMIT);
    let new = match name.text.as_str() {
        _ if !file.is_file() => return Ok(()),
        "include_str" => format!("{:?}", String::from_utf8_lossy(&bytes()?)),
        "include_bytes" => format!("b\"{}\"", bytes()?.escape_ascii()),
        "include" => {
            let Expanded { text, tokens } = expand(&file, depth + 1)?;
            if is_expression(tokens) {
                format!("({text}\n)")
            } else {
                if text_at(rest, 0) == ";" {
                    span.end = rest[0].span.end;
                }
                text + "\n"
            }
        }
        _ => return Ok(()),
    };
    edits.replace(span, new);
    Ok(())
}

fn is_expression(tokens: Vec<Token>) -> bool {
    let is_item = |item: &Item| {
        item.name().is_some()
            || matches!(item.keyword(), "impl" | "use")
            || last_text(&item.body) == ";"
    };
    !tokens.is_empty() && !items(tokens).iter().any(is_item)
}
