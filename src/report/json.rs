//! One object a line, for scripts and editor plug-ins. `docs/events.md` lists them.

use std::io::Write;

use super::console::note_outcome;
use crate::model::Event;

/// Prints the line for `event`, if it has one.
pub fn print(event: &Event) {
    if event.is_terminal_only() {
        return;
    }
    let mut stdout = std::io::stdout().lock();
    let written = stdout.write_all(line(event).as_bytes());
    note_outcome(written.and_then(|()| stdout.flush()));
}

/// A field with no value is left out. Only `solution` may be `null`.
fn line(event: &Event) -> String {
    let mut object = serde_json::json!(event);
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, value| !value.is_null() || key == "solution");
    }
    without_controls(&object.to_string()) + "\n"
}

/// JSON allows these as they are, but a terminal would obey them.
fn without_controls(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}
