//! Chooses each case's answer among the files that are named like one.

use std::path::{Path, PathBuf};

use super::definition::Problem;
use super::folder::is_executable;
use super::pairing::{Pairing, is_output_name};
use crate::files::{FileState, file_name};
use crate::language::read_source;
use crate::text::shown;

/// The answer of each of the pairing's cases. Adds what there is to say about them to `problem`.
pub fn choose_answers(pairing: &Pairing, problem: &mut Problem) -> Vec<Option<PathBuf>> {
    let written = written_files(pairing, problem);
    let mut answers = Vec::new();
    for case in &pairing.cases {
        let mut files = case
            .answers
            .iter()
            .filter(|path| !written.contains(path) && !is_executable(path));
        let chosen = files.next();
        if let (Some(chosen), Some(other)) = (chosen, files.next()) {
            problem.warnings.extend(rival_warning(chosen, other));
        }
        answers.push(chosen.cloned());
    }
    let has_others = answers.iter().any(Option::is_some) || !pairing.data.is_empty();
    for (case, answer) in pairing.cases.iter().zip(&mut answers) {
        if answer.is_none()
            && let Some(output) = case.answers.iter().find(|path| written.contains(path))
        {
            // With no other answers, it is better than none.
            if !has_others && output.metadata().is_ok_and(|file| file.len() > 0) {
                *answer = Some(output.clone());
            }
            problem
                .case_notes
                .push(own_output_note(output, answer.is_some()));
        }
    }
    answers
}

fn rival_warning(chosen: &Path, other: &Path) -> Option<String> {
    if FileState::read(chosen).same_content(&FileState::read(other)) {
        return None;
    }
    let other = shown(other);
    Some(format!(
        "{} is the answer, and {other} differs from it; if {other} is the right one, rename the \
         first",
        shown(chosen)
    ))
}

/// The files such as `ride.out` that a solution names, and so may have written in an earlier run.
fn written_files<'a>(pairing: &'a Pairing, problem: &Problem) -> Vec<&'a PathBuf> {
    let mut written = Vec::new();
    let sources = problem.solutions.iter();
    for source in sources.filter(|it| pairing.stands_for_problem(&it.path)) {
        let is_near = |path: &Path| source.path.starts_with(path.with_file_name(""));
        let answers = pairing.cases.iter().flat_map(|case| &case.answers);
        let mut outputs: Vec<&PathBuf> = answers.collect();
        outputs.retain(|path| is_near(path) && is_output_name(path));
        if !outputs.is_empty()
            && let Some(language) = problem.language_of(source)
        {
            let text = read_source(&source.path);
            outputs.retain(|path| language.names_file(&text, &file_name(path)));
            written.append(&mut outputs);
        }
    }
    written
}

fn own_output_note(output: &Path, is_used: bool) -> String {
    let effect = if is_used {
        "so a pass may prove nothing"
    } else {
        "so it is not used as an answer"
    };
    format!(
        "the solution names {}, which may be its own earlier output, {effect}; if that file is \
         right, move it and its input to the `tests` folder",
        shown(output)
    )
}
