//! Setting one key of a settings file, and leaving the rest as it is.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow};
use toml::de::DeTable;

use crate::files::rewrite;
use crate::model::ByteSize;
use crate::text::{read_limited, shown};

/// Sets the top-level `key` to `value`, which is TOML text.
pub fn set_key(path: &Path, key: &str, value: &str) -> Result<()> {
    let bytes = if path.exists() {
        read_limited(path, ByteSize::mib(1))?
    } else {
        Vec::new()
    };
    let text = String::from_utf8(bytes).map_err(|_| {
        anyhow!(
            "{} is not UTF-8, so it is left as it is; add `{key} = {value}` yourself",
            shown(path)
        )
    })?;
    let edited = with_key(&text, key, value)
        .with_context(|| format!("{} has a mistake; correct it first", shown(path)))?;
    rewrite(path, edited.as_bytes())
}

fn with_key(text: &str, key: &str, value: &str) -> Result<String> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let byte_order_mark = &text[..text.len() - body.len()];
    let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let value = value.replace('\n', line_end);
    let mut edited = body.to_owned();
    if let Some(old) = DeTable::parse(body)?.get_ref().get(key) {
        edited.replace_range(old.span(), &value);
        return Ok(format!("{byte_order_mark}{edited}"));
    }
    let line = format!("{key} = {value}{line_end}");
    if !body.is_empty() && !body.ends_with('\n') {
        edited.push_str(line_end);
    }
    edited.push_str(&line);
    // If the file has a table, a line at the end belongs to that table. Then it must come first.
    if !DeTable::parse(&edited).is_ok_and(|table| table.get_ref().get(key).is_some()) {
        edited = line + body;
    }
    Ok(format!("{byte_order_mark}{edited}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rest_of_the_file_stays_as_it_was() {
        for (before, after) in [
            ("", "k = 1\n"),
            ("# mine\r\na = 2", "# mine\r\na = 2\r\nk = 1\r\n"),
            ("\u{feff}[t]\nk = 5\n", "\u{feff}k = 1\n[t]\nk = 5\n"),
            ("k   = 'old' # why\n[t]\n", "k   = 1 # why\n[t]\n"),
        ] {
            assert_eq!(super::with_key(before, "k", "1").unwrap(), after);
        }
    }
}
