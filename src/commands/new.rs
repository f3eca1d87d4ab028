//! `judge new`.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::driver::{say, with_context};
use crate::cli::New;
use crate::config::{Workspace, set_key};
use crate::engine;
use crate::files::file_name;
use crate::model::Status;
use crate::problem::{
    Found, PassRule, Problem, Role, all_problems, find_workspace, has_contest_name, is_untouched,
    select_existing, select_one,
};
use crate::report::{Reporter, View};
use crate::scaffold::{self, NewProblem, TemplateValues, Templates, reset_solution};
use crate::text::{count, shown};

/// Creates a problem, adds helpers to one, or changes the language of one that is not started.
pub fn new(arguments: &New) -> Result<Status> {
    let workspace = find_workspace()?;
    let roles = wanted_helpers(arguments);
    let problems = if !roles.is_empty()
        && arguments.from.is_none()
        && let Some(existing) = select_existing(&workspace, &arguments.name)
    {
        vec![existing]
    } else if roles.is_empty()
        && arguments.from.is_none()
        && let Some(language) = &arguments.language
        && let Some(changed) = change_language(&workspace, &arguments.name, language)?
    {
        changed
    } else {
        create(&workspace, arguments)?
    };
    if !roles.is_empty() {
        for found in &problems {
            add_helpers(&workspace, found, &roles, arguments)?;
        }
    }
    let reporter = Reporter::new(View::Cases, false);
    with_context(&workspace, &reporter, None, |context| {
        engine::describe_problems(context, &problems);
        Ok(Status::Success)
    })
}

/// Gives a template in `language` to each problem of that `name` that is still a template in
/// another. Returns those problems, or `None` if none was changed.
fn change_language(
    workspace: &Workspace,
    name: &str,
    language: &str,
) -> Result<Option<Vec<Found>>> {
    let templates = Templates::choose(workspace, Some(language), None)?;
    let place = scaffold::place_for(workspace, name)?;
    let mut has_changed = false;
    for found in problems_called(workspace, name, &place) {
        let problem = found.load(workspace)?;
        let Some(old) = problem.solutions.first() else {
            continue;
        };
        let is_blank = |source| is_untouched(workspace, &problem, source);
        if !problem.solutions.iter().all(is_blank) {
            let command = problem
                .target
                .command("practice")
                .option("--language", language);
            ensure!(
                found.folder != place || found.stem().is_some(),
                "{} exists already, and is left as it is; choose another name, or set that \
                 solution aside with `{command}`",
                shown(&old.path)
            );
        } else if !templates.are_for(&old.path) {
            let new = reset_solution(workspace, &problem, Some(language), |_, _| ())?;
            say(format!(
                "created {}, in place of the template {}",
                shown(&new),
                file_name(&old.path)
            ));
            has_changed = true;
        }
    }
    if !has_changed {
        return Ok(None);
    }
    Ok(Some(problems_called(workspace, name, &place)))
}

/// The problems at `place`; or else the one whose contest and index make `name`.
fn problems_called(workspace: &Workspace, name: &str, place: &Path) -> Vec<Found> {
    let (there, mut others): (Vec<_>, Vec<_>) = all_problems(workspace)
        .into_iter()
        .partition(|found| found.key().starts_with(place));
    others.retain(|found| has_contest_name(found, name));
    if there.is_empty() && others.len() == 1 {
        return others;
    }
    there
}

fn wanted_helpers(arguments: &New) -> Vec<Role> {
    let mut roles = Vec::new();
    if arguments.stress {
        roles.extend([Role::Generator, Role::Brute]);
    }
    if arguments.checker {
        roles.push(Role::Checker);
    }
    if arguments.interactor {
        roles.push(Role::Interactor);
    }
    if arguments.validator {
        roles.push(Role::Validator);
    }
    if arguments.nextpass {
        roles.push(Role::Nextpass);
    }
    roles
}

fn add_helpers(
    workspace: &Workspace,
    found: &Found,
    roles: &[Role],
    arguments: &New,
) -> Result<()> {
    let mut problem = found.load(workspace)?;
    if arguments.nextpass {
        ensure_passes(&problem)?;
        // A source that has that name already is now the helper.
        problem = select_one(workspace, Some(&problem.target.problem))?.load(workspace)?;
    }
    let templates = Templates::for_problem(workspace, &problem, arguments.language.as_deref())?;
    let written = scaffold::add_helpers(&problem, roles, &templates)?;
    for path in &written {
        say(format!("created {}", shown(path)));
    }
    let verb = if arguments.stress || roles == [Role::Validator] {
        "stress"
    } else {
        "test"
    };
    let next = problem.target.command(verb);
    if written.is_empty() {
        say(format!("the problem already has those files; run `{next}`"));
    } else {
        say(format!("next: fill in what was created, and run `{next}`"));
    }
    Ok(())
}

/// `nextpass` is a helper only where there are several passes.
fn ensure_passes(problem: &Problem) -> Result<()> {
    match problem.pass_rule() {
        None => {
            let path = problem.settings_file();
            set_key(&path, "passes", "2")?;
            say(format!("wrote `passes = 2` to {}", shown(&path)));
        }
        Some(PassRule::Helper) => {}
        Some(_) => bail!(
            "the package {} makes the next inputs itself, so it needs no nextpass",
            problem.id
        ),
    }
    Ok(())
}

fn create(workspace: &Workspace, arguments: &New) -> Result<Vec<Found>> {
    let place = scaffold::place_for(workspace, &arguments.name)?;
    let templates = Templates::choose(workspace, arguments.language.as_deref(), None)?;
    let new = NewProblem {
        workspace,
        templates: &templates,
        settings: None,
        files: Vec::new(),
        archive: arguments.from.as_deref(),
        values: TemplateValues {
            title: file_name(&place),
            ..TemplateValues::default()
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
        say(describe_created(&problem));
    }
    Ok(problems)
}

fn describe_created(problem: &Problem) -> String {
    let path = match problem.solutions.first() {
        Some(solution) => shown(&solution.path),
        None => shown(&problem.folder),
    };
    if problem.cases.is_empty() {
        let add = problem.target.command("add");
        return format!("created {path}; add a case with `{add}`");
    }
    format!(
        "created {path}, with {}",
        count(problem.cases.len(), "case")
    )
}
