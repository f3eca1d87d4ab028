//! Hides maths, links and HTML from the Markdown parser, so that they are shown as they are written.
//!
//! Their punctuation is moved into a private range of Unicode before parsing, and moved back after
//! it. So no text is lost, even where something is mistaken for maths.

const DELIMITERS: [(&str, &str); 5] = [
    ("$$$", "$$$"),
    ("$$", "$$"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
];
/// Bounds the search for a closing delimiter.
const MAX_BYTES: usize = 1000;
const PRIVATE_RANGE: u32 = 0xf_0000;

/// Hides the punctuation and the line breaks of maths, and every `[` and `<`.
pub fn hide(mut text: &str) -> String {
    let mut hidden = String::new();
    while let Some(first) = text.chars().next() {
        let maths = maths_length(text);
        let (piece, rest) = text.split_at(maths.unwrap_or(first.len_utf8()));
        if maths.is_some() || matches!(first, '[' | '<') {
            hidden.extend(piece.chars().map(hide_character));
        } else {
            hidden += piece;
        }
        text = rest;
    }
    hidden
}

/// Undoes `hide`. The result still has to be escaped.
pub fn restore(text: &str) -> String {
    let restore_character = |character| match u32::from(character).checked_sub(PRIVATE_RANGE) {
        Some(code @ 0..0x80) => char::from(code as u8),
        _ => character,
    };
    text.chars().map(restore_character).collect()
}

fn hide_character(character: char) -> char {
    if !character.is_ascii_punctuation() && character != '\n' {
        return character;
    }
    char::from_u32(PRIVATE_RANGE + u32::from(character)).unwrap_or(character)
}

/// The length of the maths that `text` starts with, if it starts with any.
fn maths_length(text: &str) -> Option<usize> {
    let (open, close) = DELIMITERS.iter().find(|(open, _)| text.starts_with(open))?;
    let rest = &text[open.len()..text.floor_char_boundary(MAX_BYTES)];
    let (body, after) = rest.split_once(close)?;
    // Only display maths, whose delimiter ends its line, may have several lines.
    let is_display = open.len() > 1 && body.starts_with('\n');
    let boundary = if is_display { "\n\n" } else { "\n" };
    let is_price = after.starts_with(|next: char| next.is_ascii_digit());
    if is_price || body.contains(boundary) || body.contains('`') {
        return None;
    }
    Some(open.len() + body.len() + close.len())
}
