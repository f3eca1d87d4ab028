//! Works out a `cases` line that would give unused cases to the problems that have none.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::found::Found;
use super::pairing::is_case_folder;
use super::role::is_named_solution;
use crate::config::{WORKSPACE_FILE, Workspace};
use crate::files::{file_name, stem};
use crate::text::shown;

/// The advice for the first of `files` whose folder has the name of one such problem in its own.
pub fn suggest_key<'a>(
    workspace: &Workspace,
    problems: &[Found],
    mut files: impl Iterator<Item = &'a Path>,
) -> Option<String> {
    let mut programs: HashMap<String, Vec<(&str, &Path)>> = HashMap::new();
    for found in problems.iter().filter(|found| !found.pairing.has_cases()) {
        let Some(source) = found.pairing.solutions.first() else {
            continue;
        };
        let stem = stem(source).to_ascii_lowercase();
        let folder = file_name(source.parent()?).to_ascii_lowercase();
        if is_named_solution(source) {
            programs
                .entry(folder)
                .or_default()
                .push(("{folder}", source));
        } else {
            programs.entry(stem).or_default().push(("{stem}", source));
        }
    }
    let problem_folders: HashSet<&Path> = problems.iter().map(|it| it.folder.as_path()).collect();
    files.find_map(|file| {
        let mut folders = file.ancestors().skip(1);
        let folder = folders.find(|folder| !is_case_folder(folder))?;
        if problem_folders.contains(folder) {
            return None;
        }
        let (pattern, program) = pattern_for(folder, &programs)?;
        if program.starts_with(folder) {
            return None;
        }
        let pattern = pattern
            .strip_prefix(&workspace.root)
            .ok()?
            .display()
            .to_string();
        Some(format!(
            "if {} is a case of {}, add `cases = {}` to {}",
            shown(file),
            shown(program),
            toml::Value::from(pattern),
            shown(&workspace.root.join(WORKSPACE_FILE))
        ))
    })
}

/// `folder`, with a variable in place of the words that are the name of one program.
fn pattern_for<'a>(
    folder: &Path,
    programs: &HashMap<String, Vec<(&str, &'a Path)>>,
) -> Option<(PathBuf, &'a Path)> {
    let name = file_name(folder);
    let gaps: Vec<usize> = name
        .match_indices(['_', '-', ' ', '.'])
        .map(|(at, _)| at)
        .collect();
    for start in [0].into_iter().chain(gaps.iter().map(|at| at + 1)) {
        for &end in [name.len()]
            .iter()
            .chain(gaps.iter().rev())
            .filter(|&&end| end > start)
        {
            let named = programs.get(&name[start..end].to_ascii_lowercase());
            if let Some(&[(variable, program)]) = named.map(Vec::as_slice) {
                let pattern = format!("{}{variable}{}", &name[..start], &name[end..]);
                return Some((folder.with_file_name(pattern), program));
            }
        }
    }
    None
}
