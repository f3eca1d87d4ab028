//! CompetiTest's single file of cases, `A.testcases`, in MessagePack.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::CASES_FILE_LIMIT;
use crate::model::{Data, Mode};
use crate::problem::definition::{Case, Problem};
use crate::text::{read_limited, shown};

#[derive(Deserialize)]
struct Saved {
    input: Option<String>,
    output: Option<String>,
}

/// Lua writes a table as a list if its keys run from 1.
#[derive(Deserialize)]
#[serde(untagged)]
enum Table {
    Numbered(BTreeMap<u64, Saved>),
    Listed(Vec<Option<Saved>>),
}

/// Adds the file's cases.
pub fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let table = rmp_serde::from_slice(&read_limited(path, CASES_FILE_LIMIT)?);
    let cases = match table.map_err(|_| {
        anyhow!(
            "{} is damaged, or is not CompetiTest's; save the cases again",
            shown(path)
        )
    })? {
        Table::Numbered(cases) => cases,
        Table::Listed(cases) => (1..)
            .zip(cases)
            .filter_map(|(number, case)| Some((number, case?)))
            .collect(),
    };
    let data = |text: String| Data::Bytes(text.into());
    problem
        .cases
        .extend(cases.into_iter().map(|(number, case)| {
            Case::new(
                number.to_string(),
                data(case.input.unwrap_or_default()),
                case.output.map(data),
            )
        }));
    problem.settings.compare_as(Mode::Tokens);
    Ok(())
}
