//! Finds the statement to read a problem's limits from.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use crate::files::extension;
use crate::format::{Markup, Statement};
use crate::model::ByteSize;
use crate::problem::Problem;
use crate::text::{read_limited, shown};

/// No larger statement is read. A saved web page has a few hundred KiB.
pub const LARGEST_STATEMENT: ByteSize = ByteSize::mib(1);

/// A statement that has been read.
#[derive(Default)]
pub struct Reading {
    pub statement: Statement,
    /// What to call it in a message.
    pub title: String,
    /// Set if some bytes could not be decoded.
    pub warning: Option<String>,
}

impl Reading {
    /// The first of the problem's statements that has limits, or else the first that can be read.
    /// `None` if it has no statement.
    pub fn of_problem(problem: &Problem) -> Option<Result<Self>> {
        let mut best = None;
        for path in problem.find_statements() {
            let reading = Self::of_file(problem, &path);
            if reading.as_ref().is_ok_and(|it| it.statement.has_limits()) {
                return Some(reading);
            }
            if best.is_none() || (reading.is_ok() && matches!(best, Some(Err(_)))) {
                best = Some(reading);
            }
        }
        best
    }

    pub fn of_file(problem: &Problem, path: &Path) -> Result<Self> {
        let title = shown(path);
        let markup = match extension(path).as_str() {
            "pdf" => return Err(is_a_pdf(problem, &title)),
            "html" | "htm" => Markup::Html,
            "tex" => Markup::Latex,
            _ => Markup::Text,
        };
        ensure!(
            !path.is_dir(),
            "{title} is a folder; name the statement's file"
        );
        let size = path.metadata().map_or(0, |metadata| metadata.len());
        check_size(problem, &title, size)?;
        Self::of_bytes(
            problem,
            title,
            &read_limited(path, LARGEST_STATEMENT)?,
            markup,
        )
    }

    /// What the user has pasted.
    pub fn of_paste(problem: &Problem, bytes: &[u8]) -> Result<Self> {
        let title = "the pasted text".to_owned();
        check_size(problem, &title, bytes.len() as u64)?;
        Self::of_bytes(problem, title, bytes, Markup::Text)
    }

    fn of_bytes(problem: &Problem, title: String, bytes: &[u8], markup: Markup) -> Result<Self> {
        if bytes.starts_with(b"%PDF-") {
            return Err(is_a_pdf(problem, &title));
        }
        let (text, warning) = decode_statement(problem, &title, bytes);
        let statement = Statement::read(&text, markup);
        Ok(Self {
            statement,
            title,
            warning,
        })
    }

    /// An error if it has no limits.
    pub fn check_limits(&self, problem: &Problem) -> Result<()> {
        ensure!(
            self.statement.has_limits(),
            "no limits were found in {}, such as `1 ≤ n ≤ 100`; {}",
            self.title,
            how_to_paste(problem)
        );
        Ok(())
    }
}

/// Its text, and a warning if it is not in the problem's `encoding`.
pub fn decode_statement(problem: &Problem, title: &str, bytes: &[u8]) -> (String, Option<String>) {
    let (text, encoding, has_errors) = problem.settings.encoding.decode(bytes);
    let mut warning = None;
    if has_errors {
        warning = Some(format!(
            "{title} is not {}; save it as UTF-8, or set its `encoding` in problem.toml, such as \
             `encoding = \"gbk\"`",
            encoding.name()
        ));
    }
    (text.into_owned(), warning)
}

fn is_a_pdf(problem: &Problem, title: &str) -> anyhow::Error {
    anyhow!(
        "{title} is a PDF, which cannot be read for limits; {}",
        how_to_paste(problem)
    )
}

fn check_size(problem: &Problem, title: &str, size: u64) -> Result<()> {
    ensure!(
        size <= LARGEST_STATEMENT.0,
        "{title} is over {LARGEST_STATEMENT}, which is too large to read for limits; {}",
        how_to_paste(problem)
    );
    Ok(())
}

pub fn how_to_paste(problem: &Problem) -> String {
    let command = problem.target.command("format").flag("--from").flag("-");
    format!(
        "copy the statement's input section and limits, and paste them into `{command}`, or \
         press l in watch"
    )
}
