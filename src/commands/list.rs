//! `judge list`.

use anyhow::Result;

use crate::cli::Output;
use crate::config::Workspace;
use crate::model::{Event, Listed, Status};
use crate::problem::{Found, Search, no_problems};
use crate::report::{Reporter, View};

/// Prints a row for each problem.
pub fn list(output: &Output) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = Search::all(&workspace);
    if problems.is_empty() {
        return Err(no_problems(&workspace));
    }
    let reporter = Reporter::new(View::Cases, output.json);
    let (rows, outcomes): (Vec<_>, Vec<_>) = problems
        .iter()
        .map(|found| listing(&workspace, found))
        .unzip();
    reporter.report(Event::Listed(rows));
    let errors: Vec<anyhow::Error> = outcomes.into_iter().filter_map(Result::err).collect();
    errors
        .iter()
        .for_each(|error| reporter.report(Event::error(error)));
    Ok(if errors.is_empty() {
        Status::Success
    } else {
        Status::Error
    })
}

/// A problem's row in the list, and whether the problem could be read.
fn listing(workspace: &Workspace, found: &Found) -> (Listed, Result<()>) {
    let record = workspace.cache.last_verdict(&found.key());
    let mut row = Listed {
        problem: found.id.clone(),
        path: found.folder.clone(),
        title: None,
        language: None,
        cases: 0,
        verdict: record.as_ref().map(|(verdict, _)| *verdict),
        edited: record.is_some(),
    };
    let read = found.load(workspace).map(|problem| {
        let language = problem
            .solutions
            .first()
            .and_then(|source| problem.language_of(source));
        row.language = language.map(|language| language.name.clone());
        row.cases = problem.cases.len();
        row.edited = record.is_some_and(|(_, judged)| {
            !judged.is_current() || !problem.files().iter().all(|path| judged.contains(path))
        });
        row.title = problem.title;
    });
    (row, read)
}
