//! Reads what the user types after a key, and shows it as it is typed.

use std::sync::mpsc::{self, Sender};

use super::message::Message;
use crate::engine::LARGEST_STATEMENT;
use crate::process::{KeyCode, Typed};
use crate::text::count;

/// Of a case that is being typed, so many of the last lines are shown.
const SHOWN_LINES: usize = 6;
/// No screen shows more characters of a line.
const SHOWN_CHARACTERS: usize = 200;

fn show(sender: &Sender<Message>, text: String) {
    let _ = sender.send(Message::Prompt(Some(text)));
}

/// Reads a problem's name up to Enter, and shows it as it is typed. `None` if that is cancelled.
pub fn read_name(
    typed: &mut impl Iterator<Item = Typed>,
    sender: &Sender<Message>,
) -> Option<String> {
    let mut name = String::new();
    loop {
        show(sender, format!("go to: {name}"));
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
pub fn read_paste(
    typed: &mut impl Iterator<Item = Typed>,
    sender: &Sender<Message>,
) -> Option<String> {
    let prompt = |text: &str| show(sender, format!("{text}\n"));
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

/// Reads an input, and then its answer. `None` if there is no problem to add it to, or after Esc.
pub fn read_case(
    typed: &mut impl Iterator<Item = Typed>,
    sender: &Sender<Message>,
) -> Option<Message> {
    let (reply, problem) = mpsc::channel();
    let _ = sender.send(Message::BeginCase(reply));
    let title = format!("type or paste an input for {}", problem.recv().ok()?);
    let input = read_text(typed, sender, &title)?;
    let mut answer = String::new();
    if !input.trim().is_empty() {
        answer = read_text(
            typed,
            sender,
            "type or paste its answer, or leave that empty",
        )?;
    }
    Some(Message::Case(input, answer))
}

/// Reads lines up to Ctrl-D. A paste is added to them, whatever it holds.
fn read_text(
    typed: &mut impl Iterator<Item = Typed>,
    sender: &Sender<Message>,
    title: &str,
) -> Option<String> {
    let mut text = Lines::default();
    loop {
        show(
            sender,
            format!("{title}\n(Ctrl-D ends it, and Esc cancels)\n{}", text.end()),
        );
        match typed.next()? {
            Typed::End => return Some(text.joined()),
            Typed::Paste(pasted) => text.add(&pasted.replace("\r\n", "\n").replace('\r', "\n")),
            Typed::Key(KeyCode::Esc) => return None,
            Typed::Key(KeyCode::Backspace) => text.remove_character(),
            Typed::Key(KeyCode::Enter) => text.add("\n"),
            Typed::Key(KeyCode::Tab) => text.add("\t"),
            Typed::Key(KeyCode::Char(letter)) => text.current.push(letter),
            Typed::Key(_) => {}
        }
    }
}

/// A text that is being typed. No step takes longer as it grows.
#[derive(Default)]
struct Lines {
    finished: Vec<String>,
    current: String,
}

impl Lines {
    fn add(&mut self, text: &str) {
        for letter in text.chars() {
            if letter == '\n' {
                self.finished.push(std::mem::take(&mut self.current));
            } else {
                self.current.push(letter);
            }
        }
    }

    fn remove_character(&mut self) {
        if self.current.pop().is_none() {
            self.current = self.finished.pop().unwrap_or_default();
        }
    }

    fn joined(mut self) -> String {
        self.finished.push(self.current);
        self.finished.join("\n")
    }

    /// What is shown of it.
    fn end(&self) -> String {
        let mut text = String::new();
        let mut hidden = 0;
        if self.finished.len() >= SHOWN_LINES {
            hidden = self.finished.len() + 2 - SHOWN_LINES;
            text = format!("… {}\n", count(hidden, "earlier line"));
        }
        for line in &self.finished[hidden..] {
            text += &format!("{line:.SHOWN_CHARACTERS$}\n");
        }
        let start = self.current.char_indices().nth_back(SHOWN_CHARACTERS);
        text + &self.current[start.map_or(0, |(at, _)| at)..]
    }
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

    #[test]
    fn a_text_is_edited_by_characters_and_a_paste_is_only_text() {
        let mut typed = vec![Typed::Paste("q\x04\r\n日本\r".to_owned())];
        typed.extend([Backspace, Backspace, KeyCode::Left, Char('é'), Enter].map(Typed::Key));
        typed.push(Typed::End);
        let text = read_text(&mut typed.into_iter(), &mpsc::channel().0, "");
        assert_eq!(text.as_deref(), Some("q\x04\n日é\n"));
    }

    #[test]
    fn the_last_lines_of_a_text_are_shown() {
        let mut text = Lines::default();
        text.add("1\n2\n3\n4\n5\n6");
        assert_eq!(text.end(), "1\n2\n3\n4\n5\n6");
        text.add("\n7");
        assert_eq!(text.end(), "… 2 earlier lines\n3\n4\n5\n6\n7");
    }
}
