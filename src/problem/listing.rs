//! What `judge list` says about each problem.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::definition::Problem;
use super::folder::is_executable;
use super::found::Found;
use super::layouts::Package;
use super::leftovers::Leftovers;
use super::pairing::{Evidence, Reason};
use super::suggested_key::suggest_key;
use super::untouched::may_be_undecided;
use crate::config::Workspace;
use crate::model::{Listed, PracticeState};
use crate::text::count;

const UNUSED_KEY: &str = "`cases` in judge.toml gives no program a case yet; it must name a folder \
    that holds inputs and answers, as \"tests/{stem}\" does. If several programs have one name, it \
    needs {folder} too";

/// A problem's row, with no explanation. `problem` is `None` if it cannot be read.
pub fn row(workspace: &Workspace, found: &Found, problem: Option<&Problem>) -> Listed {
    let record = workspace.cache.last_verdict(&found.key());
    let verdict = record.as_ref().map(|(verdict, _)| *verdict);
    let mut row = Listed {
        problem: found.id.clone(),
        path: found.folder.clone(),
        verdict,
        state: PracticeState::after(
            verdict,
            problem.is_some_and(|it| may_be_undecided(workspace, it)),
        ),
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

/// The first `most` warnings about unpaired files, and one for all the rest.
pub fn leftover_warnings(workspace: &Workspace, problems: &[Found], most: usize) -> Vec<String> {
    let mut folders = HashSet::new();
    let in_folders = problems
        .iter()
        .filter(|found| folders.insert(&found.folder));
    let mut lists: Vec<&Leftovers> = problems
        .iter()
        .take(1)
        .map(|it| &*it.pairing.strays)
        .collect();
    lists.extend(in_folders.map(|found| &*found.pairing.leftovers));
    let mut warnings: Vec<String> = lists.iter().flat_map(|it| it.warnings()).cloned().collect();
    let cases = lists
        .iter()
        .flat_map(|it| it.files())
        .filter(|it| it.lacks_program());
    if let Some(advice) = suggest_key(workspace, problems, cases.map(|it| it.path.as_path())) {
        warnings.insert(0, advice);
    }
    let mut cases = problems.iter().flat_map(|found| &found.pairing.cases);
    if workspace.cases.is_some() && !cases.any(|case| case.evidence == Some(Evidence::Key)) {
        warnings.insert(0, UNUSED_KEY.to_owned());
    }
    if warnings.len() > most {
        let rest = count(warnings.len() - most, "more warning");
        warnings.truncate(most);
        warnings.push(format!(
            "--explain gives {rest} about files that are not used"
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
    let why = "not a program, or a tool, or an untouched template";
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
    let answers: HashMap<&Path, Option<&Path>> = problem
        .cases
        .iter()
        .filter_map(|case| {
            let mut files = case.files();
            Some((files.next()?, files.next()))
        })
        .collect();
    for case in &pairing.cases {
        let Some(answer) = answers.get(case.input.as_path()) else {
            lines.push(format!("not a regular file: {}", name(&case.input)));
            continue;
        };
        let answer = match answer {
            Some(path) => name(path),
            None => match case.answers.iter().find(|path| !is_executable(path)) {
                Some(path) => format!("no answer, since the solution names {}", name(path)),
                None => "no answer".to_owned(),
            },
        };
        let why = why_case(case.evidence);
        lines.push(format!("case {} with {answer}: {why}", name(&case.input)));
    }
    if found.stem().is_none() {
        for file in pairing.leftovers.files() {
            lines.push(format!("left over: {}", name(&file.path)));
        }
    }
    lines
}

fn why_case(evidence: Option<Evidence>) -> &'static str {
    match evidence {
        Some(Evidence::Key) => "the `cases` key names its folder",
        Some(Evidence::Stem) => "its name has a program's stem or id",
        Some(Evidence::Beside) => "it is in the problem's folder",
        Some(Evidence::Below) => "its folder has no program, and the program is below it",
        Some(Evidence::Path) => "its path has the name of this problem",
        Some(Evidence::Above) => "this is the nearest folder above it with a program",
        None => "it is in this folder, and no program takes it",
    }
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
        Some(Reason::HasCases) => "the default, as only it has cases named after it",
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
