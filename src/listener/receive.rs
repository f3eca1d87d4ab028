//! Stores a received problem in its folder.

use std::path::Path;

use anyhow::Result;

use crate::config::Workspace;
use crate::files::safe_name;
use crate::model::Event;
use crate::problem::{Address, CompanionProblem, Found, Problem, add_numbered_case, all_problems};
use crate::scaffold::{self, NewProblem, TemplateValues, Templates};
use crate::text::{cleaned, count, shown};

/// Creates the problem, or adds its new samples to the existing one. Returns the event to report.
pub fn store(workspace: &Workspace, task: &CompanionProblem) -> Result<Event> {
    let all = all_problems(workspace);
    let mut problems = all.iter().filter_map(|found| found.load(workspace).ok());
    let title = &task.name;
    if let Some(problem) = problems.find(|problem| is_same_problem(problem, task)) {
        let added = count(add_new_samples(&problem, task)?, "new case");
        let folder = shown(&problem.folder);
        return Ok(Event::Received {
            message: format!("{title} is in {folder} already; added {added}"),
            problem: problem.id,
            path: problem.folder,
        });
    }
    let id = create(workspace, task, &all)?;
    let path = workspace.problems.join(&id);
    let cases = count(task.tests.len(), "case");
    let mut message = format!("received {title} with {cases}, in {}", shown(&path));
    if task.interactive == Some(true) && !task.tests.is_empty() {
        message += "; it is interactive, so a sample is a transcript, and not an input";
    }
    Ok(Event::Received {
        message,
        problem: id,
        path,
    })
}

/// Some judges show a whole contest on one page, so a link alone does not identify a problem.
fn is_same_problem(problem: &Problem, task: &CompanionProblem) -> bool {
    if let (Some(ours), Some(theirs)) = (&problem.url, task.link()) {
        let address = Address::of(ours);
        if address.in_contest.is_some() && address == Address::of(&theirs) {
            return true;
        }
    }
    let has_same_title = match &problem.title {
        Some(title) => *title == task.name,
        None => problem.url.is_some(),
    };
    problem.url == task.link() && has_same_title
}

/// The input and the answer of each sample.
fn samples(task: &CompanionProblem) -> impl Iterator<Item = (Vec<u8>, Option<Vec<u8>>)> {
    let clean = |text: &String| cleaned(text.as_bytes());
    task.tests
        .iter()
        .map(move |test| (clean(&test.input), test.output.as_ref().map(clean)))
}

fn add_new_samples(problem: &Problem, task: &CompanionProblem) -> Result<usize> {
    let mut added = 0;
    for (input, answer) in samples(task) {
        if !problem.cases.iter().any(|case| case.has_input(&input)) {
            add_numbered_case(problem, "sample-", &input, answer.as_deref())?;
            added += 1;
        }
    }
    Ok(added)
}

/// Returns the new problem's id.
fn create(workspace: &Workspace, task: &CompanionProblem, all: &[Found]) -> Result<String> {
    let mut files = Vec::new();
    for ((input, answer), number) in samples(task).zip(1_u32..) {
        files.push((format!("tests/sample-{number}.in"), input));
        if let Some(answer) = answer {
            files.push((format!("tests/sample-{number}.out"), answer));
        }
    }
    let new = NewProblem {
        workspace,
        templates: &Templates::choose(workspace, None, task.link().as_deref())?,
        settings: Some(settings(task)),
        files,
        archive: None,
        values: TemplateValues {
            title: task.name.clone(),
            url: task.link().unwrap_or_default(),
            class: task.unusual_main_class(),
        },
    };
    let wanted = wanted_id(workspace.receive_into.as_deref(), task);
    let (prefix, name) = match wanted.rsplit_once('/') {
        Some((set, name)) => (free_set_name(workspace, set, all) + "/", name),
        None => (String::new(), wanted.as_str()),
    };
    for name in variants(name) {
        let id = format!("{prefix}{name}");
        if new.create(&scaffold::place_of(workspace, &id, Path::new(&id))?)? {
            return Ok(id);
        }
    }
    unreachable!("the names never run out")
}

/// The first variant of `set` that is neither a file nor a problem.
fn free_set_name(workspace: &Workspace, set: &str, all: &[Found]) -> String {
    let is_free = |name: &String| {
        let path = workspace.problems.join(name);
        let is_problem = |found: &Found| found.stem().is_none() && found.folder == path;
        !all.iter().any(is_problem) && !path.is_file()
    };
    variants(set).find(is_free).unwrap_or_default()
}

/// `name`, `name-2`, `name-3`, and so on. The name of the templates' folder is left out.
fn variants(name: &str) -> impl Iterator<Item = String> {
    let numbered = (2_u64..).map(move |copy| format!("{name}-{copy}"));
    let all = std::iter::once(name.to_owned()).chain(numbered);
    all.filter(|name| name != "templates")
}

/// The new problem's id, if that is free. `pattern` is the `receive_into` setting.
fn wanted_id(pattern: Option<&str>, task: &CompanionProblem) -> String {
    let name = safe_name(&task.name).unwrap_or_else(|| "problem".to_owned());
    let group = task.group.as_deref().unwrap_or_default();
    let is_contest = task.batch.as_ref().is_some_and(|batch| batch.size > 1);
    let Some(pattern) = pattern else {
        if !is_contest {
            return name;
        }
        let set = safe_name(group).unwrap_or_else(|| "contest".to_owned());
        return format!("{set}/{name}");
    };
    let address = Address::of(&task.link().unwrap_or_default());
    let letter = letter_of(&task.name);
    let (contest, index) = match (&address.in_contest, group.split_once(" - ")) {
        (Some((contest, index)), _) => (Some(contest.as_str()), letter.unwrap_or(index)),
        (None, Some((_, round))) => (Some(round), letter.unwrap_or(&name)),
        (None, None) => (is_contest.then_some(group), letter.unwrap_or(&name)),
    };
    let mut id = pattern.to_owned();
    for (key, value) in [
        ("{site}", Some(&*address.site)),
        ("{contest}", contest),
        ("{index}", Some(index)),
        ("{group}", Some(group)),
        ("{name}", Some(&name)),
    ] {
        id = id.replace(key, &value.and_then(safe_name).unwrap_or_default());
    }
    let parts: Vec<&str> = id.split('/').filter(|part| !part.is_empty()).collect();
    if parts.is_empty() {
        name
    } else {
        parts.join("/")
    }
}

/// The problem's letter in a title such as "A. Sum", "C2 - Sum" or "Ex: Sum".
fn letter_of(title: &str) -> Option<&str> {
    let (first, _) = title.split_once(['.', ':', '-'])?;
    let letter = first.trim();
    let is_capital = letter.starts_with(|first: char| first.is_ascii_uppercase());
    (is_capital && letter.len() <= 2).then_some(letter)
}

/// The text of `problem.toml`.
fn settings(task: &CompanionProblem) -> String {
    let time = task.time_limit().map(|it| format!("{}ms", it.as_millis()));
    let memory = task.memory_limit().map(|it| format!("{}MiB", it.0 >> 20));
    let mut text = String::new();
    for (key, value) in [
        ("title", Some(task.name.clone())),
        ("url", task.link()),
        ("time_limit", time),
        ("memory_limit", memory),
        ("input_file", task.input_file()),
        ("output_file", task.output_file()),
        ("main_class", task.unusual_main_class()),
    ] {
        if let Some(value) = value {
            text += &format!("{key} = {}\n", toml::Value::from(value));
        }
    }
    if task.interactive == Some(true) {
        text += "interactive = true\n";
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_may_start_with_a_letter() {
        for (title, letter) in [
            ("A. Sum", Some("A")),
            ("C2 - Sum", Some("C2")),
            ("Ex: Sum", Some("Ex")),
            ("Two-sum", None),
            ("1. Sum", None),
            ("A", None),
        ] {
            assert_eq!(letter_of(title), letter, "{title}");
        }
    }

    #[test]
    fn a_taken_name_gets_a_number() {
        assert!(variants("a").take(3).eq(["a", "a-2", "a-3"]));
        assert_eq!(variants("templates").next().unwrap(), "templates-2");
    }
}
