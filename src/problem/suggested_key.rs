//! Works out a `cases` line that would give unused cases to the problems that have none.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::found::Found;
use super::pairing::is_case_folder;
use super::role::is_named_solution;
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{file_name, stem};
use crate::text::shown;

/// The problems by their names in lower case, each with the variable that stands for its name.
type ByName<'a> = HashMap<String, Vec<(&'static str, &'a Found)>>;

/// The advice for the first of `files` whose folder has the name of one such problem in its own.
pub fn suggest_key<'a>(
    workspace: &Workspace,
    problems: &[Found],
    mut files: impl Iterator<Item = &'a Path>,
) -> Option<String> {
    let by_name = by_name(problems);
    let own_folders = problems.iter().flat_map(|found| found.folder.ancestors());
    let own_folders: HashSet<&Path> = own_folders.collect();
    files.find_map(|file| {
        let folder = file.ancestors().skip(1).find(|it| !is_case_folder(it))?;
        let (name, found) = with_variable(&file_name(folder), &by_name)?;
        let pattern = folder
            .strip_prefix(&workspace.root)
            .ok()?
            .with_file_name(name);
        let pattern = pattern.display().to_string();
        // With a number in it, the line would give one contest's cases to the others.
        if own_folders.contains(folder)
            || found.pairing.has_cases()
            || pattern.contains(char::is_numeric)
        {
            return None;
        }
        Some(format!(
            "if {} holds the cases of {}, add `cases = {}` to {}",
            shown(folder),
            shown(&found.pairing.solutions[0]),
            toml::Value::from(pattern),
            shown(&workspace.root.join(WORKSPACE_FILE))
        ))
    })
}

fn by_name(problems: &[Found]) -> ByName<'_> {
    let mut by_name = ByName::new();
    for found in problems {
        let (name, variable) = match found.pairing.solutions.first() {
            Some(source) if is_named_solution(source) => {
                (file_name(&source.with_file_name("")), "{folder}")
            }
            Some(source) => (stem(source), "{stem}"),
            None => continue,
        };
        by_name
            .entry(name.to_ascii_lowercase())
            .or_default()
            .push((variable, found));
    }
    by_name
}

/// `name`, with a variable in place of the words that are the name of one problem. A single letter
/// says too little.
fn with_variable<'a>(name: &str, by_name: &ByName<'a>) -> Option<(String, &'a Found)> {
    let gaps = name.match_indices(['_', '-', ' ', '.']);
    let gaps: Vec<usize> = gaps.map(|(at, _)| at).collect();
    for start in [0].into_iter().chain(gaps.iter().map(|at| at + 1)) {
        let ends = [name.len()].into_iter().chain(gaps.iter().rev().copied());
        for end in ends.filter(|&end| end > start + 1) {
            let named = by_name.get(&name[start..end].to_ascii_lowercase());
            if let Some(&[(variable, found)]) = named.map(Vec::as_slice) {
                return Some((
                    format!("{}{variable}{}", &name[..start], &name[end..]),
                    found,
                ));
            }
        }
    }
    None
}
