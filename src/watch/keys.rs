//! The keys of `watch`.

use std::sync::mpsc::{self, Sender};
use std::thread;

use super::message::{Key, Message};
use crate::process::{self, KeyCode};

const KEYS: [(char, Key, &str); 12] = [
    ('r', Key::Rerun, "judge this problem again"),
    ('a', Key::All, "judge all the problems"),
    ('n', Key::Next, "go to the next problem"),
    ('p', Key::Previous, "go to the previous problem"),
    ('/', Key::Jump, "go to a problem by its name"),
    (
        'd',
        Key::Expand,
        "show the whole diff, and everything else that was cut",
    ),
    ('g', Key::Debug, "open the failure in a debugger"),
    ('i', Key::TakeHint, "add the hinted setting to problem.toml"),
    (
        's',
        Key::Stress,
        "stress: search for an input that the solution fails",
    ),
    ('c', Key::Bundle, "copy the solution, bundled into one file"),
    ('h', Key::Help, "show these keys (? does too)"),
    ('q', Key::Quit, "quit"),
];

/// A line for each key.
pub fn help() -> String {
    KEYS.iter()
        .map(|(letter, _, meaning)| format!("\n{letter}  {meaning}"))
        .collect()
}

/// Sends a message for each key, until stdin ends.
pub fn read_in_background(sender: Sender<Message>) {
    thread::spawn(move || forward(process::keys(), &sender));
}

fn forward(mut pressed: impl Iterator<Item = KeyCode>, sender: &Sender<Message>) {
    while let Some(code) = pressed.next() {
        match code.as_char().and_then(key_for) {
            Some(Key::Jump) => {
                let name = read_name(&mut pressed, sender);
                let _ = sender.send(Message::Typing(None));
                if let Some(name) = name {
                    let _ = sender.send(Message::Jump(name));
                }
            }
            Some(key) => {
                // Read nothing until the key has been handled, since a debugger may need stdin.
                let (done, wait) = mpsc::channel();
                let _ = sender.send(Message::Key(key, done));
                let _ = wait.recv();
            }
            None => {}
        }
    }
}

fn key_for(pressed: char) -> Option<Key> {
    if pressed == '?' {
        return Some(Key::Help);
    }
    let (_, key, _) = KEYS.iter().find(|(letter, ..)| *letter == pressed)?;
    Some(*key)
}

/// Reads a problem's name up to Enter, and shows it as it is typed. `None` if that is cancelled.
fn read_name(
    pressed: &mut impl Iterator<Item = KeyCode>,
    sender: &Sender<Message>,
) -> Option<String> {
    let mut name = String::new();
    loop {
        let _ = sender.send(Message::Typing(Some(name.clone())));
        match pressed.next()? {
            KeyCode::Char(letter) => name.push(letter),
            KeyCode::Backspace => _ = name.pop(),
            KeyCode::Enter => return Some(name),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::{Backspace, Char, Enter, Esc};

    #[test]
    fn a_name_is_typed_until_enter_or_escape() {
        let read = |keys: &[KeyCode]| read_name(&mut keys.iter().copied(), &mpsc::channel().0);
        let typed = [Char('q'), Char('é'), Backspace, Char('1'), Enter];
        assert_eq!(read(&typed).as_deref(), Some("q1"));
        assert_eq!(read(&[Char('a'), Esc, Enter]), None);
        assert_eq!(read(&[Char('a')]), None);
    }
}
