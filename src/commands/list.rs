//! `judge list`.

use anyhow::{Result, ensure};

use crate::cli::Output;
use crate::model::{Event, Status};
use crate::problem::{all_problems, find_workspace, listing, no_problems};
use crate::report::{Reporter, View};

/// Without `--explain`, no more warnings than this are given.
const MAX_WARNINGS: usize = 5;

/// Prints a row for each problem.
pub fn list(explain: bool, output: &Output) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = all_problems(&workspace);
    ensure!(!problems.is_empty(), no_problems(&workspace));
    let reporter = Reporter::new(View::Cases, output.json);
    let mut errors = Vec::new();
    for found in &problems {
        let loaded = found.load(&workspace);
        let mut row = listing::row(&workspace, found, loaded.as_ref().ok());
        match loaded {
            Ok(problem) if explain => row.explanation = listing::explanation(found, &problem),
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
        reporter.report(Event::Listed(row));
    }
    reporter.finish();
    let most = if explain { usize::MAX } else { MAX_WARNINGS };
    for warning in listing::leftover_warnings(&workspace, &problems, most) {
        reporter.report(Event::Warning(warning));
    }
    for error in &errors {
        reporter.report(Event::error(error));
    }
    if errors.is_empty() {
        Ok(Status::Success)
    } else {
        Ok(Status::Error)
    }
}
