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
        let mut pending = Vec::new();
        Box::new(iter::from_fn(move || read_from_stream(&mut pending)).flatten())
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

/// `pending` holds the start of a character or of a paste, from one read to the next.
fn read_from_stream(pending: &mut Vec<u8>) -> Option<Vec<Typed>> {
    let mut chunk = vec![0; 64 << 10];
    let length @ 1.. = stdin().read(&mut chunk).ok()? else {
        return None;
    };
    pending.extend(&chunk[..length]);
    Some(take_keys(pending))
}

fn take_keys(pending: &mut Vec<u8>) -> Vec<Typed> {
    let mut keys = Vec::new();
    let mut taken = 0;
    while let Some((key, length)) = first_key(&pending[taken..]) {
        keys.push(key);
        taken += length;
    }
    pending.drain(..taken);
    keys
}

/// With its length in bytes. `None` if it is not complete.
fn first_key(bytes: &[u8]) -> Option<(Typed, usize)> {
    const PASTE_START: &[u8] = b"\x1b[200~";
    const PASTE_END: &[u8] = b"\x1b[201~";
    if let Some(rest) = bytes.strip_prefix(PASTE_START) {
        let length = memchr::memmem::find(rest, PASTE_END)?;
        let text = String::from_utf8_lossy(&rest[..length]).into_owned();
        return Some((
            Typed::Paste(text),
            PASTE_START.len() + length + PASTE_END.len(),
        ));
    }
    let (code, length) = match bytes {
        [] => return None,
        [b'\x04', ..] => return Some((Typed::End, 1)),
        // A key such as an arrow. Its letter is no key of its own.
        [b'\x1b', b'[' | b'O', rest @ ..] => {
            (KeyCode::Null, 3 + rest.iter().position(|&it| it >= b'@')?)
        }
        [b'\x1b', ..] => (KeyCode::Esc, 1),
        [b'\r', b'\n', ..] => (KeyCode::Enter, 2),
        [b'\r' | b'\n', ..] => (KeyCode::Enter, 1),
        [b'\x08' | b'\x7f', ..] => (KeyCode::Backspace, 1),
        [first, ..] => {
            let length = (first.leading_ones() as usize).clamp(1, 4);
            let text = String::from_utf8_lossy(bytes.get(..length)?);
            (KeyCode::Char(text.chars().next()?), length)
        }
    };
    Some((Typed::Key(code), length))
}

#[cfg(test)]
mod tests {
    use super::KeyCode::{Backspace, Char, Enter, Esc, Null};
    use super::{Typed, take_keys};

    #[test]
    fn bytes_become_keys() {
        let mut bytes = "é\x7f\r\n\x1b[1;5Aa\x1b".as_bytes().to_vec();
        let wanted = [Char('é'), Backspace, Enter, Null, Char('a'), Esc];
        assert_eq!(take_keys(&mut bytes), wanted.map(Typed::Key));
    }

    #[test]
    fn a_character_or_a_paste_may_come_in_two_reads() {
        let bytes = "日\x1b[200~q\x04é\x1b[201~".as_bytes();
        // An escape at the end of a read is the key Esc.
        for split in (0..bytes.len()).filter(|&split| split != 4) {
            let mut pending = bytes[..split].to_vec();
            let mut keys = take_keys(&mut pending);
            pending.extend(&bytes[split..]);
            keys.extend(take_keys(&mut pending));
            let paste = Typed::Paste("q\x04é".to_owned());
            assert_eq!(keys, [Typed::Key(Char('日')), paste], "{split}");
        }
    }
}
