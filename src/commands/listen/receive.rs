//! From a received problem to its folder.

use std::path::Path;

use anyhow::Result;

use crate::commands::scaffold::{self, Facts, NewProblem, Templates};
use crate::config::Workspace;
use crate::engine::Sink;
use crate::files::safe_name;
use crate::model::{ByteSize, Data, Event};
use crate::problem::{Address, CompanionProblem, Found, Problem, all_problems};
use crate::text::{cleaned, count, read_limited, shown};

/// Creates the problem, or adds its new samples to the one that is there.
pub fn store(workspace: &Workspace, task: &CompanionProblem, emit: Sink) -> Result<()> {
    let all = all_problems(workspace);
    let (problem, path, message) = match all
        .iter()
        .find_map(|found| same_problem(workspace, found, task))
    {
        Some(problem) => {
            let added = add_new_samples(&problem, task)?;
            let message = format!(
                "{} is in {} already; added {}",
                task.name,
                shown(&problem.folder),
                count(added, "new case")
            );
            (problem.id, problem.folder, message)
        }
        None => {
            let id = create(workspace, task, &all)?;
            let path = workspace.problems.join(&id);
            let message = format!(
                "received {} with {}, in {}",
                task.name,
                count(task.tests.len(), "case"),
                shown(&path)
            );
            (id, path, message)
        }
    };
    emit(Event::Received {
        problem,
        path,
        message,
    });
    Ok(())
}

/// Some judges show a whole contest on one page, so a link alone does not tell problems apart.
fn same_problem(workspace: &Workspace, found: &Found, task: &CompanionProblem) -> Option<Problem> {
    let is_same = |problem: &Problem| {
        let [ours, theirs] = [problem.url.clone(), task.link()].map(|url| {
            url.map(|url| Address::of(&url))
                .filter(|address| address.in_contest.is_some())
        });
        let has_same_title = problem
            .title
            .as_ref()
            .map_or(problem.url.is_some(), |title| *title == task.name);
        (ours.is_some() && ours == theirs) || (problem.url == task.link() && has_same_title)
    };
    found.load(workspace).ok().filter(is_same)
}

fn samples(task: &CompanionProblem) -> impl Iterator<Item = (Vec<u8>, Option<Vec<u8>>)> {
    let clean = |text: &String| cleaned(text.as_bytes());
    task.tests
        .iter()
        .map(move |test| (clean(&test.input), test.output.as_ref().map(clean)))
}

fn add_new_samples(problem: &Problem, task: &CompanionProblem) -> Result<usize> {
    let holds = |data: &Data, wanted: &[u8]| match data {
        Data::Bytes(bytes) => cleaned(bytes) == wanted,
        Data::File(path) => read_limited(path, ByteSize(wanted.len() as u64 * 4 + 4))
            .is_ok_and(|bytes| cleaned(&bytes) == wanted),
    };
    let mut added = 0;
    for (input, answer) in samples(task)
        .filter(|(input, _)| !problem.cases.iter().any(|case| holds(&case.input, input)))
    {
        crate::problem::add_numbered_case(problem, "sample-", &input, answer.as_deref())?;
        added += 1;
    }
    Ok(added)
}

/// Returns the new problem's id.
fn create(workspace: &Workspace, task: &CompanionProblem, all: &[Found]) -> Result<String> {
    let mut files = Vec::new();
    for ((input, answer), number) in samples(task).zip(1_u32..) {
        files.push((format!("tests/sample-{number}.in"), input));
        files.extend(answer.map(|answer| (format!("tests/sample-{number}.out"), answer)));
    }
    let templates = Templates::choose(workspace, None)?;
    let new = NewProblem {
        workspace,
        templates: &templates,
        settings: Some(settings(task)),
        files,
        archive: None,
        facts: Facts {
            title: task.name.clone(),
            url: task.link().unwrap_or_default(),
            class: task.main_class().map(str::to_owned),
        },
    };

    let (set, name) = place(workspace, task);
    let set = set.map(|name| {
        let is_problem = |name: &String| {
            all.iter().any(|found| {
                found.stem().is_none() && found.folder == workspace.problems.join(name)
            })
        };
        variants(name)
            .find(|name| !is_problem(name) && !workspace.problems.join(name).is_file())
            .unwrap_or_default()
    });
    for name in variants(name) {
        let id = set
            .as_ref()
            .map_or(name.clone(), |set| format!("{set}/{name}"));
        if new.create(&scaffold::place_of(workspace, &id, Path::new(&id))?)? {
            return Ok(id);
        }
    }
    unreachable!("the names never run out")
}

/// The set that a new problem goes in, and its own name.
fn place(workspace: &Workspace, task: &CompanionProblem) -> (Option<String>, String) {
    let name = safe_name(&task.name).unwrap_or_else(|| "problem".to_owned());
    let group = task.group.as_deref().unwrap_or_default();
    let is_contest = task.batch.as_ref().is_some_and(|batch| batch.size > 1);
    let Some(pattern) = &workspace.receive_into else {
        return (
            is_contest.then(|| safe_name(group).unwrap_or_else(|| "contest".to_owned())),
            name,
        );
    };
    let address = Address::of(&task.link().unwrap_or_default());
    // As in "A. Sum", "C2 - Sum" and "Ex: Sum".
    let letter = task
        .name
        .split_once(['.', ':', '-'])
        .map(|(first, _)| first.trim())
        .filter(|first| {
            first.len() <= 2 && first.starts_with(|first: char| first.is_ascii_uppercase())
        });
    let round = group
        .split_once(" - ")
        .map(|(_, round)| round)
        .or(is_contest.then_some(group));
    let (contest, index) = address
        .in_contest
        .as_ref()
        .map_or((round, letter), |(contest, index)| {
            (Some(contest), letter.or(Some(index)))
        });
    let values = [
        ("site", Some(&*address.site)),
        ("contest", contest),
        ("index", index.or(Some(&name))),
        ("group", Some(group)),
        ("name", Some(&name)),
    ];
    let filled = values.iter().fold(pattern.clone(), |text, (key, value)| {
        text.replace(
            &format!("{{{key}}}"),
            &value.and_then(safe_name).unwrap_or_default(),
        )
    });
    let mut parts: Vec<&str> = filled.split('/').filter(|part| !part.is_empty()).collect();
    let own = parts.pop().map_or(name.clone(), str::to_owned);
    ((!parts.is_empty()).then(|| parts.join("/")), own)
}

/// `name`, `name-2`, `name-3`, and so on.
fn variants(name: String) -> impl Iterator<Item = String> {
    let is_reserved = name == "templates";
    (1_u64..).skip(is_reserved.into()).map(move |copy| {
        if copy == 1 {
            name.clone()
        } else {
            format!("{name}-{copy}")
        }
    })
}

fn settings(task: &CompanionProblem) -> String {
    let values = [
        ("title", Some(task.name.clone())),
        ("url", task.link()),
        (
            "time_limit",
            task.time_limit()
                .map(|limit| format!("{}ms", limit.as_millis())),
        ),
        (
            "memory_limit",
            task.memory_limit()
                .map(|limit| format!("{}MiB", limit.0 >> 20)),
        ),
        ("input_file", task.input_file()),
        ("output_file", task.output_file()),
    ];
    let lines = values
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", toml::Value::from(value?))));
    lines
        .chain((task.interactive == Some(true)).then(|| "interactive = true\n".to_owned()))
        .collect()
}
