//! What `judge list` says about each problem.

use std::collections::HashSet;
use std::path::Path;

use super::definition::Problem;
use super::found::Found;
use super::layouts::Package;
use super::pairing::Reason;
use crate::config::Workspace;
use crate::model::{Listed, PracticeState};
use crate::text::count;

/// A problem's row, with no explanation. `problem` is `None` if it cannot be read.
pub fn row(workspace: &Workspace, found: &Found, problem: Option<&Problem>) -> Listed {
    let record = workspace.cache.last_verdict(&found.key());
    let verdict = record.as_ref().map(|(verdict, _)| *verdict);
    let mut row = Listed {
        problem: found.id.clone(),
        path: found.folder.clone(),
        verdict,
        state: PracticeState::after(verdict),
        ..Listed::default()
    };
    let Some(problem) = problem else {
        row.edited = record.is_some();
        row.lack = Some("cannot be read".to_owned());
        return row;
    };
    row.title = problem.title.clone();
    row.cases = problem.cases.len();
    row.solutions = problem.solutions.iter().map(|it| it.path.clone()).collect();
    if let Some(solution) = problem.solutions.first() {
        row.language = problem.language_of(solution).map(|it| it.name.clone());
    }
    if let Some((_, judged)) = record {
        row.edited =
            !judged.is_current() || !problem.files().iter().all(|path| judged.contains(path));
    }
    row.lack = problem.lack().map(str::to_owned);
    if row.lack.is_none() && found.pairing.lacks_entry {
        row.lack = Some("no main".to_owned());
    }
    row
}

/// A warning for each of the first `most` folders with unpaired files, and one for all the rest.
pub fn leftover_warnings(problems: &[Found], most: usize) -> Vec<String> {
    let mut folders = HashSet::new();
    let mut warnings: Vec<String> = problems
        .iter()
        .filter(|found| folders.insert(&found.folder))
        .filter_map(Found::leftover_warning)
        .collect();
    if warnings.len() > most {
        let rest = count(warnings.len() - most, "more folder");
        warnings.truncate(most);
        warnings.push(format!(
            "there are unmatched files in {rest} too; --explain names them"
        ));
    }
    warnings
}

/// A line for each of the problem's files, which gives its role and the reason.
pub fn explanation(found: &Found, problem: &Problem) -> Vec<String> {
    let pairing = &*found.pairing;
    let name = |path: &Path| problem.relative_name(path);
    let mut lines = Vec::new();
    for (index, source) in problem.solutions.iter().enumerate() {
        let why = why_solution(found, problem, index);
        lines.push(format!("solution {}: {why}", name(&source.path)));
    }
    lines.extend(problem.obstacle.clone());
    for (role, source) in &problem.helpers {
        lines.push(format!("{} {}", role.name(), name(&source.path)));
    }
    let why = "not a program, or an untouched template";
    for path in &pairing.modules {
        lines.push(format!("module {}: {why}", name(path)));
    }
    if let Some(Package::Known(layout)) = pairing.package {
        lines.push(format!("cases: as the {} package says", layout.name));
    }
    let why = "another tool stores them there for this source";
    for path in &pairing.data {
        lines.push(format!("cases in {}: {why}", name(path)));
    }
    let why = match found.stem() {
        Some(_) => "its name has the program's stem",
        None => "this is the nearest folder with a program",
    };
    for case in &pairing.cases {
        let answer = match case.answers.first() {
            Some(path) => name(path),
            None => "no answer".to_owned(),
        };
        lines.push(format!("case {} with {answer}: {why}", name(&case.input)));
    }
    if found.stem().is_none() {
        for path in pairing.leftovers.iter() {
            lines.push(format!("left over: {}", name(path)));
        }
    }
    lines
}

fn why_solution(found: &Found, problem: &Problem, index: usize) -> &'static str {
    if problem.solutions.len() == 1 {
        return match found.stem() {
            Some(_) => "a program with a problem of its own",
            None => "the only program",
        };
    }
    if index > 0 || !problem.has_default {
        return "a program that shares the cases";
    }
    match found.pairing.default {
        Some(Reason::Named | Reason::Sol) => "the default, by its name",
        Some(Reason::LikeFolder) => "the default, as it is named like its folder",
        Some(Reason::None) => "the default, by its language",
        Some(Reason::Chosen) | None => "the default, as the settings or a tool's files say",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::discover::problems_under;

    #[test]
    fn the_explanation_names_a_packages_layout() {
        for (file, name) in [("problem.yaml", "Kattis"), ("problem.xml", "Polygon")] {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(file), "").unwrap();
            let found = problems_under(&Workspace::with_defaults(folder.path()), folder.path());
            let lines = explanation(&found[0], &Problem::default());
            assert_eq!(lines, [format!("cases: as the {name} package says")]);
        }
    }
}
