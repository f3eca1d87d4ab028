//! Writing new cases. Nothing here overwrites a file, or leaves one half-written.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::definition::{Case, Problem};
use crate::files::{all_or_nothing, is_litter, stays_inside, write_new};
use crate::text::shown;

fn path_of(problem: &Problem, name: &str, extension: &str) -> PathBuf {
    problem.cases_folder().join(format!("{name}.{extension}"))
}

fn is_free(problem: &Problem, name: &str) -> bool {
    let is_unused = |extension| {
        path_of(problem, name, extension)
            .symlink_metadata()
            .is_err()
    };
    ["in", "out", "ans"].into_iter().all(is_unused)
        && problem
            .cases
            .iter()
            .all(|case| !case.name.eq_ignore_ascii_case(name))
}

/// Refuses a name that another case has, or under which the case would not be found.
pub fn check_name(problem: &Problem, name: &str) -> Result<()> {
    let is_visible = |part: &str| !part.is_empty() && !is_litter(part);
    ensure!(
        stays_inside(Path::new(name))
            && name.split('/').all(is_visible)
            && !name.contains(char::is_control),
        "`{name}` cannot name a case; use a plain name, such as `edge` or `large/1`"
    );
    ensure!(
        is_free(problem, name),
        "{} has a case `{name}` already; choose another --name",
        problem.id
    );
    Ok(())
}

/// Returns the input's path, or `None` if the name is taken. The input is written last, so that the
/// case never appears without its answer.
fn write(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Option<PathBuf>> {
    let input_path = path_of(problem, name, "in");
    let answer_path = path_of(problem, name, "out");
    all_or_nothing(|| {
        if !is_free(problem, name) {
            return Ok(None);
        }
        if let Some(answer) = answer
            && !write_new(&answer_path, answer)?
        {
            return Ok(None);
        }
        let written = write_new(&input_path, input);
        if answer.is_some() && !matches!(written, Ok(true)) {
            let _ = std::fs::remove_file(answer_path);
        }
        Ok(if written? { Some(input_path) } else { None })
    })
}

/// Returns the case's name, which is the first free number if none is given, and its input's path.
pub fn add_case(
    problem: &Problem,
    name: Option<&str>,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<(String, PathBuf)> {
    let Some(name) = name else {
        return add_numbered_case(problem, "", input, answer);
    };
    match write(problem, name, input, answer)? {
        Some(path) => Ok((name.to_owned(), path)),
        None => bail!(
            "{} exists already; choose another --name",
            shown(&path_of(problem, name, "in"))
        ),
    }
}

/// Names the case `name`, or `name-2` and so on if that is taken. Returns its input's path.
pub fn add_named_case(
    problem: &Problem,
    name: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf> {
    let mut free_name = name.to_owned();
    let mut copy = 1_u64;
    loop {
        if let Some(path) = write(problem, &free_name, input, answer)? {
            return Ok(path);
        }
        copy += 1;
        free_name = format!("{name}-{copy}");
    }
}

/// Saves a failing input as `stress-N`, unless it is saved already. Returns as `add_case` does.
pub fn keep_counterexample(
    problem: &Problem,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<(String, PathBuf)> {
    const PREFIX: &str = "stress-";
    let holds = |name: &str, extension: &str, bytes: &[u8]| {
        let path = path_of(problem, name, extension);
        path.is_file() && std::fs::read(path).is_ok_and(|saved| saved == bytes)
    };
    for Case { name, .. } in &problem.cases {
        let name = name.rsplit('/').next().unwrap_or(name);
        if name.starts_with(PREFIX)
            && holds(name, "in", input)
            && answer.is_none_or(|answer| holds(name, "out", answer))
        {
            return Ok((name.to_owned(), path_of(problem, name, "in")));
        }
    }
    add_numbered_case(problem, PREFIX, input, answer)
}

/// Names the case `prefix` and the first free number.
pub fn add_numbered_case(
    problem: &Problem,
    prefix: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<(String, PathBuf)> {
    let mut number = 1_u64;
    loop {
        let name = format!("{prefix}{number}");
        if let Some(path) = write(problem, &name, input, answer)? {
            return Ok((name, path));
        }
        number += 1;
    }
}
