//! Keeps text from programs, titles and paths from acting on the terminal.

use std::fmt::Write;
use std::io;

/// Appends `character`, as an escape code if it is invisible or would move the cursor.
fn escape_char(character: char, text: &mut String) {
    let code = u32::from(character);
    let _ = match character {
        '\n' => text.write_str("\\n"),
        '\r' => text.write_str("\\r"),
        '\t' => text.write_str("\\t"),
        _ if character.is_ascii_control() => write!(text, "\\x{code:02x}"),
        '\u{80}'..='\u{a0}'
        | '\u{ad}'
        | '\u{61c}'
        | '\u{200b}'..='\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => write!(text, "\\u{{{code:x}}}"),
        _ => text.write_char(character),
    };
}

/// `bytes` as one line that is safe to print.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    escape_except(bytes.as_ref(), &[])
}

fn escape_except(bytes: &[u8], kept: &[char]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if kept.contains(&character) {
                text.push(character);
            } else {
                escape_char(character, &mut text);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// `bytes` as lines that are safe to print, with tabs turned to spaces.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let mut lines = Vec::new();
    for line in bytes.as_ref().split_inclusive(|&byte| byte == b'\n') {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        lines.push(escape_except(line, &['\t']).replace('\t', "    "));
    }
    lines
}

/// Copies the bytes as they arrive, and escapes them. Line breaks and tabs are kept. So are
/// colours, if it `keeps_colours`; they end with the stream.
pub fn copy_escaped(
    mut source: impl io::Read,
    target: &mut impl io::Write,
    keeps_colours: bool,
) -> io::Result<()> {
    let mut chunk = [0; 16 << 10];
    let mut has_colours = false;
    let mut pending = Vec::new();
    loop {
        let length = source.read(&mut chunk)?;
        pending.extend(&chunk[..length]);
        let mut ready = pending.len();
        // The rest of a character may be in the next chunk.
        if length > 0
            && let Some(last) = pending.utf8_chunks().last()
        {
            ready -= last.invalid().len();
        }
        let mut text = String::new();
        for (code, rest) in split_colours(&pending[..ready]) {
            if keeps_colours {
                has_colours |= !code.is_empty();
                text += code;
            } else {
                text += &escape_except(code.as_bytes(), &[]);
            }
            text += &escape_except(rest, &['\n', '\t']);
        }
        if length == 0 && has_colours {
            text += "\x1b[0m";
        }
        target.write_all(text.as_bytes())?;
        target.flush()?;
        pending.drain(..ready);
        if length == 0 {
            return Ok(());
        }
    }
}

/// `text` in parts: a colour code, which may be empty, and the bytes up to the next escape.
pub fn split_colours(text: &[u8]) -> impl Iterator<Item = (&str, &[u8])> {
    text.chunk_by(|_, &next| next != 0x1b).map(|part| {
        let code = colour_code(part).unwrap_or_default();
        (code, &part[code.len()..])
    })
}

/// The escape sequence that `text` starts with, if it only sets the colour or the style.
fn colour_code(text: &[u8]) -> Option<&str> {
    const MAX_PARAMETER_BYTES: usize = 64;
    let rest = text.strip_prefix(b"\x1b[")?;
    let is_parameter = |byte: &u8| b"0123456789;:".contains(byte);
    let end = rest.iter().position(|byte| !is_parameter(byte))?;
    if rest[end] != b'm' || end > MAX_PARAMETER_BYTES {
        return None;
    }
    str::from_utf8(&text[..end + 3]).ok()
}
