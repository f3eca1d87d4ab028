//! Turns LaTeX commands into plain text and symbols.

use regex::Captures;

use crate::format::statement::pattern::{regex, replace};

/// Deeper braces are left out, so that no text can overflow the stack.
const MAX_DEPTH: usize = 30;

/// Removes a document's comments, and the line breaks inside its paragraphs.
pub fn unwrap_lines(source: &str) -> String {
    let mut text = source.to_owned();
    replace(&mut text, regex!(r"(^|[^\\])%.*"), "$1");
    let paragraphs = regex!(r"\n\s*\n").split(&text);
    let unwrapped = paragraphs.map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
    Vec::from_iter(unwrapped).join("\n\n")
}

pub fn to_text(source: &str) -> String {
    let mut text = source.to_owned();
    let grouped = regex!(r"[0-9]((\\[,;: ]|\{,\})\s*[0-9]{3})+");
    replace(&mut text, grouped, |found: &Captures| {
        found[0].replace(|it: char| !it.is_ascii_digit(), "")
    });
    replace(&mut text, regex!(r"\\verb[+|!](.+?)[+|!]"), "\"$1\"");
    replace(&mut text, regex!(r"\{\\tt\b *"), r"\texttt{");
    replace(&mut text, regex!(r"\\not *="), "≠");
    let mut rest = text.as_str();
    let mut plain = String::new();
    while !rest.is_empty() {
        plain += &group(&mut rest, 0);
    }
    plain
}

/// The text up to the next `}` that has no `{`, which is consumed.
fn group(rest: &mut &str, depth: usize) -> String {
    let mut text = String::new();
    while let Some(next) = take(rest) {
        match next {
            '}' => break,
            '{' if depth == MAX_DEPTH => {}
            '{' if text.ends_with(['_', '^']) => text += &format!("{{{}}}", group(rest, depth + 1)),
            '{' if text.ends_with("min") || text.ends_with("max") => {
                let arguments = group(rest, depth + 1);
                let is_closed = regex!(r"^ *\((\([^,]*\)|[^()])*,.*\) *$").is_match(&arguments);
                text += &if is_closed {
                    arguments
                } else {
                    format!("({arguments})")
                };
            }
            '{' => text += &group(rest, depth + 1),
            '\\' if depth < MAX_DEPTH => text += &command(rest, depth + 1),
            '$' => {}
            '~' => text.push(' '),
            _ => text.push(next),
        }
    }
    text
}

fn take(rest: &mut &str) -> Option<char> {
    let mut characters = rest.chars();
    let next = characters.next();
    *rest = characters.as_str();
    next
}

/// A group in braces, or one character.
fn argument(rest: &mut &str, depth: usize) -> String {
    *rest = rest.trim_start_matches([' ', '*']);
    match take(rest) {
        Some('{') => group(rest, depth),
        other => String::from_iter(other),
    }
}

/// What the command after a backslash stands for.
fn command(rest: &mut &str, depth: usize) -> String {
    let length = rest.find(|next: char| !next.is_ascii_alphabetic());
    let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
    *rest = after;
    match name {
        "" => match take(rest) {
            Some('\\') => "\n".to_owned(),
            Some(',' | ';' | ':' | ' ') => " ".to_owned(),
            Some('(' | ')' | '[' | ']' | '!') | None => String::new(),
            Some(escaped) => escaped.to_string(),
        },
        "frac" | "dfrac" | "tfrac" | "cfrac" => {
            let dividend = argument(rest, depth).replace(' ', "");
            format!(
                "(({dividend})/({}))",
                argument(rest, depth).replace(' ', "")
            )
        }
        "binom" => format!(
            "binom({}, {})",
            argument(rest, depth),
            argument(rest, depth)
        ),
        "texttt" | "mathtt" | "t" => format!("\"{}\"", argument(rest, depth)),
        "section" | "subsection" | "subsubsection" | "paragraph" => {
            format!("\n\n{}\n\n", argument(rest, depth))
        }
        "begin" => format!("\n\n{}\n\n", argument(rest, depth)),
        "end" | "color" | "textcolor" | "hspace" | "vspace" | "label" | "includegraphics" => {
            argument(rest, depth);
            String::new()
        }
        _ => symbol(name).to_owned(),
    }
}

/// A command that only styles its text gives nothing, and an unknown one gives its name.
fn symbol(name: &str) -> &str {
    match name {
        "le" | "leq" | "leqq" | "leqslant" => "≤",
        "ge" | "geq" | "geqq" | "geqslant" => "≥",
        "ne" | "neq" => "≠",
        "lt" => "<",
        "gt" => ">",
        "cdot" | "times" | "ast" => "*",
        "dots" | "ldots" | "cdots" | "vdots" | "dotsc" | "dotsb" => "…",
        "lvert" | "rvert" | "vert" | "mid" => "|",
        "lfloor" => "⌊",
        "rfloor" => "⌋",
        "lceil" => "⌈",
        "rceil" => "⌉",
        "lbrace" => "{",
        "rbrace" => "}",
        "sum" | "Sigma" => "∑",
        "in" => "∈",
        "equiv" => "≡",
        "oplus" => "⊕",
        "sqrt" => "√",
        "pm" => "±",
        "ell" => "l",
        "mod" | "bmod" | "pmod" => " mod ",
        "item" => "\n\n- ",
        "InputFile" => "\n\nInput\n\n",
        "OutputFile" => "\n\nOutput\n\n",
        "quad" | "qquad" | "enspace" | "space" => " ",
        "left" | "right" | "big" | "Big" | "limits" | "displaystyle" | "emph" | "em" | "bf"
        | "it" | "rm" | "tt" | "boldsymbol" | "pmb" | "operatorname" | "underline" | "noindent" => {
            ""
        }
        _ if name.starts_with("text") || name.starts_with("math") => "",
        _ => name,
    }
}
