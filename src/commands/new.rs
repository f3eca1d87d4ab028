//! `judge new`.

use anyhow::{Context as _, Result, ensure};

use super::driver::{describe_problems, say, with_context};
use super::scaffold::{self, Facts, NewProblem, Templates};
use crate::cli::New;
use crate::config::Workspace;
use crate::files::file_name;
use crate::model::Status;
use crate::problem::{Found, Role, all_problems, find_workspace, select_one};
use crate::report::{Reporter, View};
use crate::text::{command_line, count, shown};

/// Creates a problem, or adds helpers to one.
pub fn new(arguments: &New) -> Result<Status> {
    let workspace = find_workspace()?;
    let wishes = [
        (arguments.stress, Role::Generator),
        (arguments.stress, Role::Brute),
        (arguments.checker, Role::Checker),
        (arguments.interactor, Role::Interactor),
    ];
    let roles: Vec<Role> = wishes
        .into_iter()
        .filter(|wish| wish.0)
        .map(|wish| wish.1)
        .collect();
    let existing = (!roles.is_empty() && arguments.from.is_none())
        .then(|| select_one(&workspace, Some(&arguments.name)).ok())
        .flatten();
    let problems = match existing {
        Some(found) => vec![found],
        None => create(&workspace, arguments)?,
    };
    for found in problems.iter().filter(|_| !roles.is_empty()) {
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
            scaffold::add_helpers(&problem, &roles, &Templates::choose(&workspace, language)?)?;
        written
            .iter()
            .for_each(|path| say(format!("created {}", shown(path))));
        let next = if written.is_empty() {
            "it has those already; run"
        } else {
            "next: fill in what was created, and run"
        };
        say(format!(
            "{next} `{}`",
            command_line(&[
                "judge",
                if arguments.stress { "stress" } else { "test" },
                &problem.id
            ])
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

fn create(workspace: &Workspace, arguments: &New) -> Result<Vec<Found>> {
    let place = scaffold::place_for(workspace, &arguments.name)?;
    let templates = Templates::choose(workspace, arguments.language.as_deref())?;
    let new = NewProblem {
        workspace,
        templates: &templates,
        settings: None,
        files: Vec::new(),
        archive: arguments.from.as_deref(),
        facts: Facts {
            title: file_name(&place),
            ..Facts::default()
        },
    };
    ensure!(
        new.create(&place)?,
        "{} exists already, and is left as it is; choose another name",
        shown(&place)
    );
    let mut problems = all_problems(workspace);
    problems.retain(|found| found.folder.starts_with(&place));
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
