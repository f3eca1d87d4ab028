//! The keys of `watch`.

use std::sync::mpsc::{self, Sender};
use std::thread;

use super::message::{Key, Message};
use super::prompts::{read_case, read_name, read_paste};
use crate::process::{self, KeyCode, Typed};

const KEYS: [(char, Key, &str); 18] = [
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
    ('t', Key::TypeCase, "type or paste a new case"),
    (
        'y',
        Key::Accept,
        "save the output that is shown as its case's answer",
    ),
    ('i', Key::TakeHint, "add the hinted setting to problem.toml"),
    (
        'm',
        Key::ManyAnswers,
        "say that this problem has several right answers",
    ),
    (
        's',
        Key::Stress,
        "stress: search for an input that the solution fails",
    ),
    (
        'x',
        Key::Check,
        "check the solution at the problem's limits",
    ),
    (
        'l',
        Key::Paste,
        "paste the statement's limits, and see the input format",
    ),
    ('w', Key::SaveFormat, "write that format to problem.toml"),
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

fn forward(mut typed: impl Iterator<Item = Typed>, sender: &Sender<Message>) {
    while let Some(next) = typed.next() {
        let Typed::Key(KeyCode::Char(letter)) = next else {
            continue;
        };
        let answer = match key_for(letter) {
            Some(Key::Jump) => read_name(&mut typed, sender).map(Message::Jump),
            Some(Key::Paste) => read_paste(&mut typed, sender).map(Message::Paste),
            Some(Key::TypeCase) => read_case(&mut typed, sender),
            Some(key) => {
                // Read nothing until the key has been handled, since a debugger may need stdin.
                let (done, wait) = mpsc::channel();
                let _ = sender.send(Message::Key(key, done));
                let _ = wait.recv();
                continue;
            }
            None => continue,
        };
        let _ = sender.send(Message::Prompt(None));
        if let Some(answer) = answer {
            let _ = sender.send(answer);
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
