//! The keys of `watch`.

use std::io::Read;
use std::sync::mpsc::Sender;
use std::thread;

use super::message::{Key, Message};
use crate::text::decode;

const KEYS: [(u8, Key, &str); 12] = [
    (b'r', Key::Rerun, "judge this problem again"),
    (b'a', Key::All, "judge all the problems"),
    (b'n', Key::Next, "go to the next problem"),
    (b'p', Key::Previous, "go to the previous problem"),
    (b'/', Key::Jump, "go to a problem by its name"),
    (
        b'd',
        Key::Expand,
        "show the whole diff, and all else that was cut",
    ),
    (b'g', Key::Debug, "open the failure in a debugger"),
    (
        b'i',
        Key::TakeHint,
        "add the hinted setting to problem.toml",
    ),
    (
        b's',
        Key::Stress,
        "stress: search for an input that the solution fails",
    ),
    (
        b'c',
        Key::Bundle,
        "copy the solution, bundled into one file",
    ),
    (b'h', Key::Help, "show these keys (? does too)"),
    (b'q', Key::Quit, "quit"),
];

/// A line for each key.
pub fn help() -> String {
    KEYS.iter()
        .map(|(letter, _, meaning)| format!("\n{}  {meaning}", char::from(*letter)))
        .collect()
}

/// When stdin ends there are simply no more keys.
pub fn read_in_background(sender: Sender<Message>) {
    const ESCAPE: u8 = 0x1b;
    thread::spawn(move || {
        let (mut chunk, mut typed) = ([0; 64], None::<Vec<u8>>);
        while let Ok(length @ 1..) = std::io::stdin().read(&mut chunk) {
            // What follows an escape is an arrow key or the like, and not letters.
            for &byte in chunk[..length]
                .split_inclusive(|&byte| byte == ESCAPE)
                .next()
                .unwrap_or_default()
            {
                let key = KEYS
                    .iter()
                    .find(|entry| entry.0 == if byte == b'?' { b'h' } else { byte })
                    .map(|entry| entry.1);
                let was_typing = typed.is_some();
                match (&mut typed, byte, key) {
                    (Some(name), b'\n' | b'\r', _) => {
                        let _ = sender.send(Message::Typing(None));
                        let _ = sender.send(Message::Jump(decode(name)));
                        typed = None;
                        continue;
                    }
                    (Some(_), ESCAPE, _) => typed = None,
                    (Some(name), 0x08 | 0x7f, _) => drop(name.pop()),
                    (Some(name), ..) => name.push(byte),
                    (None, _, Some(Key::Jump)) => typed = Some(Vec::new()),
                    (None, _, Some(key)) => {
                        // Nothing is read until the key has been dealt with, since a debugger may need stdin.
                        let (done, wait) = std::sync::mpsc::channel();
                        let _ = (sender.send(Message::Key(key, done)), wait.recv());
                    }
                    (None, _, None) => {}
                }
                if was_typing || typed.is_some() {
                    let _ = sender.send(Message::Typing(typed.as_deref().map(decode)));
                }
            }
        }
    });
}
