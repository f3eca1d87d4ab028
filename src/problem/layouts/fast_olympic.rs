//! FastOlympicCoding's cases, for Sublime Text: `A.cpp:tests`, or `A.cpp__tests` on Windows.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::layout::{FileLayout, read_cases_file};
use crate::files::file_name;
use crate::model::Data;
use crate::problem::definition::{Case, Problem};
use crate::text::{decode, shown};

pub const LAYOUT: FileLayout = FileLayout {
    is_file: |path| source_name(path).is_some(),
    source_name,
    read,
};

#[derive(Deserialize)]
struct SavedCase {
    test: String,
    /// The outputs that the user has accepted.
    #[serde(default)]
    correct_answers: Vec<String>,
}

fn source_name(path: &Path) -> Option<String> {
    let name = file_name(path);
    let source = name.strip_suffix(":tests");
    let source = source.or(name.strip_suffix("__tests"))?;
    if source.contains('.') {
        Some(source.to_owned())
    } else {
        None
    }
}

/// Adds the file's cases.
fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let file = shown(path);
    let saved: Vec<SavedCase> = serde_json::from_str(&decode(&read_cases_file(path)?))
        .map_err(|error| anyhow!("{file}: {error}; correct the file, or save the cases again"))?;
    for (mut case, number) in saved.into_iter().zip(1_u32..) {
        if case.correct_answers.len() > 1 {
            problem.warnings.push(format!(
                "{file} accepts several answers for case {number}, so none is used; keep one, \
                 and add a checker if others are right too"
            ));
            case.correct_answers.clear();
        }
        let input = Data::Bytes(case.test.into());
        let answer = case.correct_answers.pop();
        let answer = answer.map(|answer| Data::Bytes(answer.into()));
        let case = Case::new(number.to_string(), input, answer);
        problem.cases.push(case);
    }
    Ok(())
}
