//! `judge list`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Error, Result, ensure};

use crate::cli::Output;
use crate::config::Workspace;
use crate::model::{Event, Listed, PracticeState, Source, Status};
use crate::problem::{Found, Problem, Reason, all_problems, find_workspace, no_problems};
use crate::report::{Reporter, View};
use crate::text::count;

/// Without `--explain`, no more warnings than this are given.
const WARNINGS: usize = 5;

/// Prints a row for each problem.
pub fn list(explain: bool, output: &Output) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = all_problems(&workspace);
    ensure!(!problems.is_empty(), no_problems(&workspace));
    let reporter = Reporter::new(View::Cases, output.json);
    let (rows, errors): (Vec<_>, Vec<_>) = problems
        .iter()
        .map(|found| listing(&workspace, found, explain))
        .unzip();
    for row in rows {
        reporter.report(Event::Listed(row));
    }
    reporter.finish();
    let mut folders = HashSet::new();
    let warnings: Vec<String> = problems
        .iter()
        .filter(|found| folders.insert(&found.folder))
        .filter_map(Found::leftover_warning)
        .collect();
    let most = if explain { usize::MAX } else { WARNINGS };
    warnings
        .iter()
        .take(most)
        .for_each(|warning| reporter.report(Event::Warning(warning.clone())));
    if warnings.len() > most {
        reporter.report(Event::Warning(format!(
            "files pair with nothing in {} too; --explain names them",
            count(warnings.len() - most, "more folder")
        )));
    }
    errors
        .iter()
        .flatten()
        .for_each(|error| reporter.report(Event::error(error)));
    Ok(if errors.iter().all(Option::is_none) {
        Status::Success
    } else {
        Status::Error
    })
}

/// A problem's row, and why it could not be read.
fn listing(workspace: &Workspace, found: &Found, explain: bool) -> (Listed, Option<Error>) {
    let record = workspace.cache.last_verdict(&found.key());
    let verdict = record.as_ref().map(|(verdict, _)| *verdict);
    let row = Listed {
        problem: found.id.clone(),
        path: found.folder.clone(),
        verdict,
        state: PracticeState::after(verdict),
        edited: record.is_some(),
        ..Listed::default()
    };
    let problem = match found.load(workspace) {
        Ok(problem) => problem,
        Err(error) => {
            return (
                Listed {
                    lack: Some("cannot be read".to_owned()),
                    ..row
                },
                Some(error),
            );
        }
    };
    let row = Listed {
        language: problem
            .solutions
            .first()
            .and_then(|source| problem.language_of(source))
            .map(|language| language.name.clone()),
        cases: problem.cases.len(),
        edited: record.is_some_and(|(_, judged)| {
            !judged.is_current() || !problem.files().iter().all(|path| judged.contains(path))
        }),
        solutions: problem
            .solutions
            .iter()
            .map(|source| source.path.clone())
            .collect(),
        lack: problem
            .lack()
            .or(found.pairing.lacks_entry.then_some("no main"))
            .map(str::to_owned),
        explanation: if explain {
            explanation(found, &problem)
        } else {
            Vec::new()
        },
        title: problem.title,
        ..row
    };
    (row, None)
}

fn explanation(found: &Found, problem: &Problem) -> Vec<String> {
    let pairing = &*found.pairing;
    let name = |path: &Path| problem.name_of(&Source::file(path.to_owned()));
    let mut lines = Vec::new();
    for (place, source) in problem.solutions.iter().enumerate() {
        let why = match pairing.default {
            _ if problem.solutions.len() == 1 && found.stem().is_some() => {
                "a program with a problem of its own"
            }
            _ if problem.solutions.len() == 1 => "the only program",
            _ if place > 0 || !problem.has_default => "a program that shares the cases",
            Some(Reason::Named | Reason::Sol) => "the default, by its name",
            Some(Reason::LikeFolder) => "the default, as it is named like its folder",
            Some(Reason::None) => "the default, by its language",
            Some(Reason::Chosen) | None => "the default, as the settings or a tool's files say",
        };
        lines.push(format!("solution {}: {why}", name(&source.path)));
    }
    lines.extend(problem.obstacle.clone());
    lines.extend(
        problem
            .helpers
            .iter()
            .map(|(role, source)| format!("{} {}", role.name(), name(&source.path))),
    );
    lines.extend(pairing.modules.iter().map(|path| {
        format!(
            "module {}: no program, or an untouched template",
            name(path)
        )
    }));
    lines.extend(
        pairing
            .package
            .iter()
            .map(|package| format!("cases: as the {package:?} package says")),
    );
    lines.extend(pairing.data.iter().map(|path| {
        format!(
            "cases in {}: its tool keeps them for this source",
            name(path)
        )
    }));
    let why = if found.stem().is_some() {
        "it carries the program's stem"
    } else {
        "this is the nearest folder with a program"
    };
    for case in &pairing.cases {
        let answer = case
            .answers
            .first()
            .map_or("no answer".to_owned(), |path| name(path));
        lines.push(format!("case {} with {answer}: {why}", name(&case.input)));
    }
    lines.extend(
        pairing
            .leftovers
            .iter()
            .filter(|_| found.stem().is_none())
            .map(|path| format!("left over: {}", name(path))),
    );
    lines
}
