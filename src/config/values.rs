//! Deserializers for the values of a settings file. Each error says what was expected.

use std::path::Path;
use std::time::Duration;

use encoding_rs::Encoding;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::cases_pattern::CasesPattern;
use crate::files::stays_inside;
use crate::model::ByteSize;
use crate::text::{is_identifier, parse_duration, parse_size};

/// A string or a number, as text. A number is written out in full: `1e3` becomes `1000`.
fn scalar<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    let text = match toml::Value::deserialize(value)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    match text.trim().parse::<f64>() {
        Ok(number) => Ok(number.to_string()),
        Err(_) => Ok(text),
    }
}

fn expected<T, E: Error>(what: &str) -> Result<T, E> {
    Err(E::custom(format!("expected {what}")))
}

pub fn time<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Duration>, D::Error> {
    match parse_duration(&scalar(value)?) {
        Some(time) => Ok(Some(time)),
        None => expected("a time from 1 ms to 24 h, such as \"2s\" or \"1500 ms\""),
    }
}

pub fn size<'de, D: Deserializer<'de>, const MIN: u64>(
    value: D,
) -> Result<Option<ByteSize>, D::Error> {
    let min = ByteSize(MIN);
    match parse_size(&scalar(value)?) {
        Some(size) if size.0 >= MIN => Ok(Some(size)),
        _ => expected(&format!(
            "a size from {min} to 1024 GiB, such as \"256MiB\""
        )),
    }
}

pub fn passes<'de, D: Deserializer<'de>>(value: D) -> Result<Option<u32>, D::Error> {
    match scalar(value)?.parse() {
        Ok(count @ 1..=1000) => Ok(Some(count)),
        _ => expected("a whole number from 1 to 1000"),
    }
}

pub fn tolerance<'de, D: Deserializer<'de>>(value: D) -> Result<Option<f64>, D::Error> {
    match scalar(value)?.parse::<f64>() {
        Ok(error @ 0.0..1.0) => Ok(Some(error)),
        Ok(error @ 10.0..f64::INFINITY) => expected(&format!(
            "below 1, or any number would pass; did you mean 1e-{}?",
            error.log10().round()
        )),
        _ => expected("a number from 0 to below 1, such as 1e-6"),
    }
}

pub fn encoding<'de, D: Deserializer<'de>>(
    value: D,
) -> Result<Option<&'static Encoding>, D::Error> {
    match Encoding::for_label_no_replacement(scalar(value)?.as_bytes()) {
        Some(encoding) => Ok(Some(encoding)),
        None => expected("the name of an encoding, such as \"gbk\" or \"windows-1251\""),
    }
}

pub fn folder_pattern<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    const VARIABLES: [&str; 5] = ["{site}", "{contest}", "{index}", "{group}", "{name}"];
    let pattern = scalar(value)?;
    let mut example = pattern.clone();
    for variable in VARIABLES {
        example = example.replace(variable, "x");
    }
    if !stays_inside(Path::new(&example)) || example.contains(['{', '}']) {
        let variables = VARIABLES.join(", ");
        return expected(&format!("a relative path, which may hold {variables}"));
    }
    Ok(Some(pattern))
}

pub fn cases_pattern<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let pattern = String::deserialize(value)?;
    if !CasesPattern::is_valid(&pattern) {
        return expected(
            "a folder, such as \"tests/{stem}\", which may hold {stem}, {folder} and *, but not **",
        );
    }
    Ok(Some(pattern))
}

pub fn file_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(value)?;
    if !stays_inside(Path::new(&name)) || name.contains(['/', '\0']) {
        return expected("a file name without folders, such as \"data.in\"");
    }
    Ok(Some(name))
}

pub fn class_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(value)?;
    if !is_identifier(&name) {
        return expected("the name of a class, without a package, such as \"Solution\"");
    }
    Ok(Some(name))
}
