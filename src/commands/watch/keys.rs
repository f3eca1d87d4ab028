//! The keys of `watch`.

use std::io::Read;
use std::sync::mpsc::Sender;
use std::thread;

use super::message::{Key, Message};

const KEYS: [(u8, Key, &str); 7] = [
    (b'r', Key::Rerun, "judge this problem again"),
    (b'a', Key::All, "judge all the problems"),
    (b'n', Key::Next, "go to the next problem"),
    (
        b'd',
        Key::Expand,
        "show the whole diff, and all else that was cut",
    ),
    (
        b's',
        Key::Stress,
        "stress: search for an input that the solution fails",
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
    thread::spawn(move || {
        let mut chunk = [0; 64];
        while let Ok(length @ 1..) = std::io::stdin().read(&mut chunk) {
            // What follows an escape is an arrow key or the like, and not letters.
            for &byte in chunk[..length].iter().take_while(|&&byte| byte != 0x1b) {
                let letter = if byte == b'?' { b'h' } else { byte };
                if let Some((_, key, _)) = KEYS.iter().find(|entry| entry.0 == letter) {
                    let _ = sender.send(Message::Key(*key));
                }
            }
        }
    });
}
