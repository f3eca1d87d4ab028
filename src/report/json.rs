//! One object per line, for scripts and editor plug-ins. `docs/events.md` lists them.

use super::console::write_stdout;
use crate::model::Event;

/// Prints the line for `event`, if it has one.
pub fn print(event: &Event) {
    if let Some(line) = line(event) {
        write_stdout(line.as_bytes());
    }
}

/// A field with no value is left out. Only `solution` may be `null`.
pub fn line(event: &Event) -> Option<String> {
    if event.is_terminal_only() {
        return None;
    }
    let mut object = serde_json::json!(event);
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, value| !value.is_null() || key == "solution");
    }
    Some(escape_controls(&object.to_string()) + "\n")
}

/// JSON allows some control characters unescaped, but a terminal would act on them.
fn escape_controls(json: &str) -> String {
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
