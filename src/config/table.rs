//! Typed access to TOML values, with errors that name the file, the line and the key.

use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{parse_duration, parse_size};
use crate::model::ByteSize;
use crate::text::{nearest, shown};

#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> Document<'a> {
    pub fn parse(self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text)
            .map(Spanned::into_inner)
            .map_err(|error| {
                let offset = error.span().map_or(0, |span| span.start);
                let line = self
                    .text
                    .lines()
                    .nth(self.line(offset) - 1)
                    .unwrap_or_default();
                let line: String = line.trim().chars().take(60).collect();
                self.error(
                    offset,
                    &format!(
                        "{} in `{line}`; a setting looks like `time_limit = \"2s\"`",
                        error.message()
                    ),
                )
            })
    }

    /// In the order of the file, so that the first mistake is the one reported.
    pub fn entries(self, table: &'a DeTable<'a>) -> Vec<Entry<'a>> {
        let mut entries: Vec<Entry> = table
            .iter()
            .map(|(key, value)| Entry {
                document: self,
                offset: key.span().start,
                key: key.get_ref(),
                value: value.get_ref(),
            })
            .collect();
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    fn line(self, offset: usize) -> usize {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        memchr::memchr_iter(b'\n', before).count() + 1
    }

    fn error(self, offset: usize, message: &str) -> Error {
        anyhow!("{}:{}: {message}", shown(self.path), self.line(offset))
    }
}

/// One `key = value`.
pub struct Entry<'a> {
    document: Document<'a>,
    offset: usize,
    pub key: &'a str,
    value: &'a DeValue<'a>,
}

impl<'a> Entry<'a> {
    pub fn error(&self, message: &str) -> Error {
        self.document.error(self.offset, message)
    }

    pub fn must_be(&self, expectation: &str) -> Error {
        let found = match self.scalar() {
            Some(text) => format!("`{}`", text.chars().take(60).collect::<String>()),
            None => format!("this {}", self.value.type_str()),
        };
        self.error(&format!(
            "`{}` cannot be {found}; it must be {expectation}",
            self.key
        ))
    }

    pub fn unknown(&self, valid: impl IntoIterator<Item = &'static str>) -> Error {
        let hint = nearest(self.key, valid).unwrap_or_default();
        self.error(&format!(
            "unknown key `{}`; did you mean `{hint}`?",
            self.key
        ))
    }

    /// A string or a number, as text.
    fn scalar(&self) -> Option<String> {
        match self.value {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .ok(),
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        self.scalar()?.trim().parse().ok()
    }

    pub fn string(&self) -> Result<String> {
        let text = self
            .value
            .as_str()
            .ok_or_else(|| self.must_be("text in quotes"))?;
        Ok(text.to_owned())
    }

    pub fn boolean(&self) -> Result<bool> {
        self.value
            .as_bool()
            .ok_or_else(|| self.must_be("true or false, without quotes"))
    }

    fn quantity<T>(&self, parse: fn(&str) -> Option<T>) -> Option<T> {
        parse(
            &self
                .number()
                .map(|number| number.to_string())
                .or(self.scalar())?,
        )
    }

    pub fn duration(&self) -> Result<Duration> {
        self.quantity(parse_duration)
            .ok_or_else(|| self.must_be("a time from 1 ms to 24 h, such as \"2s\" or \"1500 ms\""))
    }

    pub fn size(&self, least: ByteSize) -> Result<ByteSize> {
        self.quantity(parse_size)
            .filter(|size| *size >= least)
            .ok_or_else(|| {
                self.must_be(&format!(
                    "a size from {least} to 1024 GiB, such as \"256MiB\""
                ))
            })
    }

    /// A list of strings, or one string that is split as a shell would. No shell runs it.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match self.value {
            DeValue::String(text) => shlex::split(text),
            DeValue::Array(items) => items
                .iter()
                .map(|item| item.get_ref().as_str().map(str::to_owned))
                .collect(),
            _ => None,
        };
        words.ok_or_else(|| self.must_be("a list of strings, such as [\"a\", \"b\"]"))
    }

    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.must_be("a table"))?;
        Ok(self.document.entries(table))
    }

    pub fn is_string_or_table(&self) -> bool {
        matches!(self.value, DeValue::String(_) | DeValue::Table(_))
    }
}
