//! What is typed or pasted on stdin, from a terminal or a pipe.

use std::io::{Read, stdin};
use std::iter;

pub use crossterm::event::KeyCode;
use crossterm::event::{self, Event, KeyModifiers};

use super::terminal::has_key_events;

#[derive(Clone, Debug, PartialEq)]
pub enum Typed {
    Key(KeyCode),
    /// A paste that the terminal has marked as one.
    Paste(String),
    /// Ctrl-D.
    End,
}

/// Each key as it is pressed, until stdin ends.
pub fn keys() -> Box<dyn Iterator<Item = Typed>> {
    if has_key_events() {
        Box::new(iter::from_fn(read_from_terminal))
    } else {
        Box::new(iter::from_fn(read_from_stream).flatten())
    }
}

fn read_from_terminal() -> Option<Typed> {
    loop {
        let key = match event::read().ok()? {
            Event::Key(key) => key,
            Event::Paste(text) => return Some(Typed::Paste(text)),
            _ => continue,
        };
        match (key.modifiers, key.code) {
            (KeyModifiers::NONE | KeyModifiers::SHIFT, code) => return Some(Typed::Key(code)),
            // Some terminals send Ctrl-H for Backspace.
            (KeyModifiers::CONTROL, KeyCode::Char('h')) => {
                return Some(Typed::Key(KeyCode::Backspace));
            }
            (KeyModifiers::CONTROL, KeyCode::Char('d')) => return Some(Typed::End),
            _ => {}
        }
    }
}

fn read_from_stream() -> Option<Vec<Typed>> {
    let mut chunk = vec![0; 64 << 10];
    match stdin().read(&mut chunk) {
        Ok(0) | Err(_) => None,
        Ok(length) => Some(parse(&chunk[..length])),
    }
}

fn parse(bytes: &[u8]) -> Vec<Typed> {
    let mut keys = Vec::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        keys.push(match character {
            '\n' | '\r' => Typed::Key(KeyCode::Enter),
            '\x08' | '\x7f' => Typed::Key(KeyCode::Backspace),
            '\x04' => Typed::End,
            '\x1b' => Typed::Key(KeyCode::Esc),
            _ => Typed::Key(KeyCode::Char(character)),
        });
        // What follows an escape is part of a key such as an arrow, and not letters.
        if character == '\x1b' {
            break;
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::KeyCode::{Backspace, Char, Enter, Esc};
    use super::{Typed, parse};

    #[test]
    fn bytes_become_keys_up_to_an_escape() {
        assert_eq!(
            parse("é\x7f\r".as_bytes()),
            [Char('é'), Backspace, Enter].map(Typed::Key)
        );
        assert_eq!(parse(b"a\x1b[A"), [Char('a'), Esc].map(Typed::Key));
    }
}
