//! The keys that arrive on stdin, from a terminal or a pipe.

use std::io::{Read, stdin};
use std::iter;

pub use crossterm::event::KeyCode;
use crossterm::event::{self, Event, KeyModifiers};

use super::signals::is_ignored;

/// Each key as it is pressed, until stdin ends.
pub fn keys() -> Box<dyn Iterator<Item = KeyCode>> {
    // `crossterm` reads only terminals, and it spins once a terminal has closed. So we use it only
    // if closing the terminal ends this process, by SIGHUP.
    let is_controlling_terminal = rustix::termios::tcgetpgrp(stdin()).is_ok();
    if is_controlling_terminal && !is_ignored(libc::SIGHUP) {
        Box::new(iter::from_fn(read_from_terminal))
    } else {
        Box::new(iter::from_fn(read_from_stream).flatten())
    }
}

fn read_from_terminal() -> Option<KeyCode> {
    loop {
        let Event::Key(key) = event::read().ok()? else {
            continue;
        };
        match (key.modifiers, key.code) {
            (KeyModifiers::NONE | KeyModifiers::SHIFT, code) => return Some(code),
            // Some terminals send Ctrl-H for Backspace.
            (KeyModifiers::CONTROL, KeyCode::Char('h')) => return Some(KeyCode::Backspace),
            _ => {}
        }
    }
}

fn read_from_stream() -> Option<Vec<KeyCode>> {
    let mut chunk = [0; 1024];
    match stdin().read(&mut chunk) {
        Ok(0) | Err(_) => None,
        Ok(length) => Some(parse(&chunk[..length])),
    }
}

fn parse(bytes: &[u8]) -> Vec<KeyCode> {
    let mut keys = Vec::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        match character {
            '\n' | '\r' => keys.push(KeyCode::Enter),
            '\x08' | '\x7f' => keys.push(KeyCode::Backspace),
            // What follows an escape is part of a key such as an arrow, and not letters.
            '\x1b' => {
                keys.push(KeyCode::Esc);
                break;
            }
            _ => keys.push(KeyCode::Char(character)),
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::KeyCode::{Backspace, Char, Enter, Esc};
    use super::parse;

    #[test]
    fn bytes_become_keys_up_to_an_escape() {
        assert_eq!(parse("é\x7f\r".as_bytes()), [Char('é'), Backspace, Enter]);
        assert_eq!(parse(b"a\x1b[A"), [Char('a'), Esc]);
    }
}
