//! The values of a language's keys, as users may write them.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::recipe::PLACEHOLDERS;

/// A list of strings, or one string that is split as a shell would. No shell runs it.
pub fn word_list<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    let words = match toml::Value::deserialize(value)? {
        toml::Value::String(text) => shlex::split(&text),
        other => other.try_into().ok(),
    };
    words.ok_or_else(|| D::Error::custom("expected a list of strings, such as [\"a\", \"b\"]"))
}

/// Endings in lower case, without their dots.
pub fn endings<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    let plain = |ending: &String| ending.trim_start_matches('.').to_lowercase();
    Ok(word_list(value)?.iter().map(plain).collect())
}

/// A command's words. Braces in an inline script are no placeholders, so only a near miss is refused.
pub fn command<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<String>, D::Error> {
    const SYNONYMS: [&str; 6] = ["src", "file", "exe", "bin", "out", "output"];
    let words = word_list(value)?;
    let is_slip = |name: &&str| {
        let is_near = |known: &&str| strsim::damerau_levenshtein(name, known) <= 2;
        !PLACEHOLDERS.contains(name)
            && (SYNONYMS.contains(name)
                || (name.len() > 2 && PLACEHOLDERS[..11].iter().any(is_near)))
    };
    let placeholders = words.iter().flat_map(|word| word.split('{').skip(1));
    match placeholders
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .find(is_slip)
    {
        Some(name) => Err(D::Error::custom(format!(
            "unknown placeholder {{{name}}}; use {{source}}, {{program}} or {{dir}}"
        ))),
        None => Ok(words),
    }
}

/// Crates, as Cargo takes them.
pub fn crates<'de, D: Deserializer<'de>>(value: D) -> Result<toml::Table, D::Error> {
    let crates = toml::Table::deserialize(value)?;
    match crates.values().all(|one| one.is_str() || one.is_table()) {
        true => Ok(crates),
        false => Err(D::Error::custom(
            "expected versions in quotes or tables, as in Cargo.toml",
        )),
    }
}

/// The flags of one profile.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Flags(#[serde(deserialize_with = "word_list")] pub Vec<String>);

/// A string, or a number such as `2024`.
pub fn text_or_number<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    match toml::Value::deserialize(value)? {
        toml::Value::String(text) => Ok(Some(text)),
        toml::Value::Integer(number) => Ok(Some(number.to_string())),
        _ => Err(D::Error::custom("expected a string")),
    }
}
