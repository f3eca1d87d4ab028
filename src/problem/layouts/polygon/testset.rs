//! A package's test set: its limits and its cases.

use std::path::Path;

use anyhow::{Context, Result, bail};
use roxmltree::Node;

use super::groups;
use super::programs::checker_takes_group;
use super::xml::{child, elements, group_alias, resolve, text};
use crate::config::Settings;
use crate::files::{stays_inside, stem};
use crate::model::Data;
use crate::problem::definition::{Case, Problem};
use crate::text::{count, parse_duration, parse_size, shown};

const MAX_TESTS: usize = 100_000;

/// Reads the test set called `tests`, or else the first one.
pub fn read(root: Node, problem: &mut Problem) -> Result<()> {
    let Some(judging) = child(root, &["judging"]) else {
        bail!("it has no <judging>; add one with a <testset>");
    };
    let set = elements(judging, &[], "testset")
        .into_iter()
        .min_by_key(|set| set.attribute("name") != Some("tests"))
        .context("<judging> has no <testset>; add one")?;
    read_limits(set, &mut problem.settings)?;
    problem.settings.input_file = stream_file(judging, "input-file")?;
    problem.settings.output_file = stream_file(judging, "output-file")?;
    let names = read_cases(set, problem)?;
    problem.scoring = groups::read(judging, set, &names)?;
    warn_of_missing_files(names.len(), problem);
    Ok(())
}

fn read_limits(set: Node, settings: &mut Settings) -> Result<()> {
    if let Some(time) = text(set, "time-limit") {
        settings.limits.time = parse_duration(&format!("{time} ms"))
            .context("<time-limit> must be a number of milliseconds")?;
    }
    if let Some(memory) = text(set, "memory-limit") {
        settings.limits.memory = parse_size(&format!("{memory} B"))
            .context("<memory-limit> must be a number of bytes")?;
    }
    Ok(())
}

/// The file that replaces stdin or stdout, if there is one.
fn stream_file(judging: Node, attribute: &str) -> Result<Option<String>> {
    match judging.attribute(attribute).unwrap_or_default() {
        "" | "stdin" | "stdout" => Ok(None),
        name if stays_inside(Path::new(name)) && !name.contains('/') => Ok(Some(name.to_owned())),
        name => bail!("{attribute} cannot be `{name}`; it must be a file name without folders"),
    }
}

/// Adds a case for each test whose input exists. Returns the names of all the tests, in order.
fn read_cases(set: Node, problem: &mut Problem) -> Result<Vec<String>> {
    let tests = elements(set, &["tests"], "test");
    let total = match text(set, "test-count").map(str::parse) {
        None => tests.len(),
        Some(Ok(total @ ..=MAX_TESTS)) => total,
        Some(_) => bail!("<test-count> must be a number up to {MAX_TESTS}"),
    };
    let inputs = text(set, "input-path-pattern").unwrap_or("tests/%02d");
    let answers = text(set, "answer-path-pattern").unwrap_or("tests/%02d.a");
    let takes_group = checker_takes_group(problem);
    let set_name = set.attribute("name").unwrap_or("tests");
    if takes_group {
        problem.checker_arguments = checker_arguments(set_name, None);
    }
    let mut names = Vec::new();
    for index in 0..total {
        let input = resolve(&problem.folder, &fill_pattern(inputs, index + 1)?)?;
        let answer = resolve(&problem.folder, &fill_pattern(answers, index + 1)?)?;
        names.push(stem(&input));
        if !input.is_file() {
            continue;
        }
        let mut case = Case::new(stem(&input), Data::File(input), None);
        if answer.is_file() {
            case.answer = Some(Data::File(answer.clone()));
        }
        case.answer_path = Some(answer);
        if let Some(alias) = tests.get(index).copied().and_then(group_alias) {
            case.aliases.push(alias);
        }
        if takes_group {
            let group = tests.get(index).and_then(|test| test.attribute("group"));
            case.checker_arguments = Some(checker_arguments(set_name, group));
        }
        problem.cases.push(case);
    }
    Ok(names)
}

/// The options that tell a testlib checker where a test belongs.
fn checker_arguments(set: &str, group: Option<&str>) -> Vec<String> {
    let mut arguments = vec!["--testset".to_owned(), set.to_owned()];
    if let Some(group) = group {
        arguments.extend(["--group".to_owned(), group.to_owned()]);
    }
    arguments
}

/// Fills in a pattern such as `tests/%02d.a`.
fn fill_pattern(pattern: &str, number: usize) -> Result<String> {
    if let Some((before, rest)) = pattern.split_once('%')
        && let Some((width, after)) = rest.split_once('d')
        && let Ok(width) = if width.is_empty() { "0" } else { width }.parse::<u8>()
    {
        let width = usize::from(width);
        return Ok(format!("{before}{number:0width$}{after}"));
    }
    bail!("the pattern `{pattern}` needs a number in it, such as %02d")
}

fn warn_of_missing_files(total: usize, problem: &mut Problem) {
    let missing = total - problem.cases.len();
    let unanswered = problem.cases.iter().filter(|case| case.answer.is_none());
    let unanswered = unanswered.count();
    let mut parts = Vec::new();
    if missing > 0 {
        parts.push(format!("{} missing", count(missing, "test")));
    }
    if unanswered > 0 {
        parts.push(format!("{} without an answer", count(unanswered, "test")));
    }
    if !parts.is_empty() {
        problem.warnings.push(format!(
            "{} has {}, of {total}; download the full package, or generate them with its doall.sh",
            shown(&problem.folder),
            parts.join(" and ")
        ));
    }
}
