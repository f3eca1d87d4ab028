//! `judge verify`.

use anyhow::{Result, ensure};

use super::driver::{for_each, with_context};
use crate::cli::{Jobs, Output};
use crate::engine;
use crate::model::Status;
use crate::problem::{find_workspace, select};
use crate::report::{Reporter, View};
use crate::text::list;

/// Verifies each problem that has submissions. It is an error if none has any.
pub fn verify(names: &[String], jobs: &Jobs, output: &Output) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, names)?;
    let reporter = Reporter::new(View::Submissions, output.json);
    with_context(&workspace, &reporter, Some(jobs), |context| {
        let mut without = Vec::new();
        let status = for_each(context, &problems, |found| {
            let status = engine::verify(context, found)?;
            if status.is_none() {
                without.push(found.id.clone());
            }
            Ok(status.unwrap_or(Status::Success))
        })?;
        let message = format!(
            "no submissions to verify in {}; put programs in submissions/accepted/, \
             submissions/wrong_answer/ and so on",
            list(&without)
        );
        ensure!(without.len() < problems.len(), message);
        if !without.is_empty() {
            context.warn(message);
        }
        Ok(status)
    })
}
