//! `judge new`.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::driver::{describe_problems, say, with_context};
use super::scaffold::{self, NewProblem, Templates};
use crate::cli::New;
use crate::config::Workspace;
use crate::model::Status;
use crate::problem::{Found, Search, select_one};
use crate::report::{Reporter, View};
use crate::text::{command_line, count, shown};

/// Creates a problem, or adds helpers to one.
pub fn new(arguments: &New) -> Result<Status> {
    let workspace = Workspace::find()?;
    let existing = (arguments.stress && arguments.from.is_none())
        .then(|| existing(&workspace, &arguments.name))
        .flatten();
    let problems = match existing {
        Some(found) => vec![found],
        None => create(&workspace, arguments)?,
    };
    for found in problems.iter().filter(|_| arguments.stress) {
        let problem = found.load(&workspace)?;
        let own = problem
            .solutions
            .first()
            .and_then(|source| problem.language_of(source));
        let language = arguments
            .language
            .as_deref()
            .or(own.map(|language| language.name.as_str()));
        let written =
            scaffold::add_stress_helpers(&problem, &Templates::choose(&workspace, language)?)?;
        written
            .iter()
            .for_each(|path| say(format!("created {}", shown(path))));
        let next = if written.is_empty() {
            "it has a generator and a brute already; run"
        } else {
            "next: fill in what was created, and run"
        };
        say(format!(
            "{next} `{}`",
            command_line(&["judge", "stress", &problem.id])
        ));
    }
    with_context(
        &workspace,
        &Reporter::new(View::Cases, false),
        None,
        |context| {
            describe_problems(context, &problems);
            Ok(Status::Success)
        },
    )
}

/// A prefix could be meant as a new name, so only a number, as in `705`, counts as one here.
fn existing(workspace: &Workspace, name: &String) -> Option<Found> {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_meant = |found: &Found| {
        found.id == name.trim_end_matches('/')
            || Path::new(name).exists()
            || (is_number && found.id.starts_with(&format!("{name}-")))
    };
    select_one(workspace, Some(name)).ok().filter(is_meant)
}

fn create(workspace: &Workspace, arguments: &New) -> Result<Vec<Found>> {
    let place = scaffold::place_for(workspace, &arguments.name)?;
    let templates = Templates::choose(workspace, arguments.language.as_deref())?;
    let new = NewProblem {
        workspace,
        templates: &templates,
        settings: None,
        files: Vec::new(),
        archive: arguments.from.as_deref(),
    };
    ensure!(
        new.create(&place)?,
        "{} exists already, and is left as it is; choose another name",
        shown(&place)
    );
    let problems = Search::new(workspace, &workspace.problems).under(&place);
    for found in &problems {
        let problem = found
            .load(workspace)
            .with_context(|| format!("created {}, but it cannot be judged", shown(&place)))?;
        let solution = problem
            .solutions
            .first()
            .map_or(&problem.folder, |source| &source.path);
        say(match problem.cases.len() {
            0 => format!(
                "created {}; add a case with `{}`",
                shown(solution),
                command_line(&["judge", "add", &problem.id])
            ),
            cases => format!("created {}, with {}", shown(solution), count(cases, "case")),
        });
    }
    Ok(problems)
}
