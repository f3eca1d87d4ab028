//! The keys of `watch`.

use std::sync::mpsc::{self, Sender};
use std::thread;

use super::message::{Key, Message};
use crate::engine::LARGEST_STATEMENT;
use crate::process::{self, KeyCode, Typed};

const KEYS: [(char, Key, &str); 16] = [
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

/// Reads a problem's name up to Enter, and shows it as it is typed. `None` if that is cancelled.
fn read_name(typed: &mut impl Iterator<Item = Typed>, sender: &Sender<Message>) -> Option<String> {
    let mut name = String::new();
    loop {
        let _ = sender.send(Message::Prompt(Some(format!("go to: {name}"))));
        match typed.next()? {
            Typed::Key(KeyCode::Char(letter)) => name.push(letter),
            Typed::Key(KeyCode::Backspace) => _ = name.pop(),
            Typed::Key(KeyCode::Enter) => return Some(name),
            Typed::Paste(text) => name += text.trim(),
            _ => return None,
        }
    }
}

/// Reads one paste. If the terminal does not mark it, it ends with Ctrl-D. `None` after Esc.
fn read_paste(typed: &mut impl Iterator<Item = Typed>, sender: &Sender<Message>) -> Option<String> {
    let prompt = |text: &str| _ = sender.send(Message::Prompt(Some(text.to_owned())));
    prompt("paste the statement's input section and limits; Esc cancels");
    let mut text = String::new();
    for next in typed {
        let letter = match next {
            Typed::Paste(pasted) => return Some(text + &pasted),
            Typed::End => break,
            Typed::Key(KeyCode::Esc) => return None,
            Typed::Key(KeyCode::Enter) => '\n',
            Typed::Key(KeyCode::Backspace) => {
                text.pop();
                continue;
            }
            Typed::Key(code) => code.as_char().unwrap_or(' '),
        };
        if text.is_empty() {
            prompt("press Ctrl-D at the end of the text; Esc cancels");
        }
        if text.len() as u64 <= LARGEST_STATEMENT.0 {
            text.push(letter);
        }
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use KeyCode::{Backspace, Char, Enter, Esc};

    #[test]
    fn a_name_is_typed_until_enter_or_escape() {
        let read = |keys: &[KeyCode]| {
            read_name(
                &mut keys.iter().copied().map(Typed::Key),
                &mpsc::channel().0,
            )
        };
        let typed = [Char('q'), Char('é'), Backspace, Char('1'), Enter];
        assert_eq!(read(&typed).as_deref(), Some("q1"));
        assert_eq!(read(&[Char('a'), Esc, Enter]), None);
        assert_eq!(read(&[Char('a')]), None);
    }
}
