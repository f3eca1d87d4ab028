//! CompetiTest's single file of cases, `A.testcases`, in MessagePack.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::layout::read_cases_file;
use crate::model::{Data, Mode};
use crate::problem::definition::{Case, Problem};
use crate::text::shown;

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
pub fn read(path: &Path, problem: &mut Problem) -> Result<()> {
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
