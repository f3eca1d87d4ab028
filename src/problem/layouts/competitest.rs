//! CompetiTest's cases: `A.testcases` in MessagePack, or text files such as `A_input0.txt`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::layout::{FileLayout, read_cases_file};
use crate::files::{extension, stem};
use crate::model::{Data, Mode};
use crate::problem::definition::{Case, Problem};
use crate::text::shown;

pub const LAYOUT: FileLayout = FileLayout {
    is_file: |path| extension(path) == "testcases",
    source_name: |path| Some(stem(path)),
    read,
};

/// The name of an input in a file of its own, such as `A_input0.txt`.
pub struct InputName {
    /// The stem of its source.
    pub owner: String,
    pub number: String,
}

impl InputName {
    /// `None` if the file is not named in this way.
    pub fn of(path: &Path) -> Option<Self> {
        if extension(path) != "txt" {
            return None;
        }
        let stem = stem(path);
        let (owner, rest) = stem.rsplit_once('_')?;
        let number = rest.to_lowercase().strip_prefix("input")?.to_owned();
        if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let owner = owner.to_owned();
        Some(Self { owner, number })
    }
}

#[derive(Deserialize)]
struct SavedCase {
    input: Option<String>,
    output: Option<String>,
}

/// Lua writes a table as a list if its keys run from 1.
#[derive(Deserialize)]
#[serde(untagged)]
enum Table {
    Numbered(BTreeMap<u64, SavedCase>),
    Listed(Vec<Option<SavedCase>>),
}

/// Adds the file's cases.
fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let Ok(table) = rmp_serde::from_slice(&read_cases_file(path)?) else {
        let file = shown(path);
        bail!("{file} is damaged, or is not CompetiTest's; save the cases again");
    };
    let cases = match table {
        Table::Numbered(cases) => cases,
        Table::Listed(cases) => (1..)
            .zip(cases)
            .filter_map(|(number, case)| Some((number, case?)))
            .collect(),
    };
    for (number, saved) in cases {
        let input = Data::Bytes(saved.input.unwrap_or_default().into());
        let answer = saved.output.map(|answer| Data::Bytes(answer.into()));
        let case = Case::new(number.to_string(), input, answer);
        problem.cases.push(case);
    }
    problem.settings.compare_as(Mode::Tokens);
    Ok(())
}
