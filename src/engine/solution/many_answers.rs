//! Notices that a wrong answer may be one of several right ones.

use std::path::Path;

use super::compare::LARGEST_TO_STUDY;
use super::executor::Job;
use crate::check::has_same_shape;
use crate::engine::statements::LARGEST_STATEMENT;
use crate::files::extension;
use crate::format::allows_many_answers;
use crate::model::{CaseReport, ManyAnswers, Verdict};
use crate::problem::Problem;
use crate::text::{decode, read_limited, shown};

/// `None` if the failure has another likely cause, or if the problem says how it is judged.
pub fn suspect_many_answers(
    problem: &Problem,
    job: &Job,
    report: &CaseReport,
) -> Option<ManyAnswers> {
    let is_plain_difference = report.verdict == Verdict::WrongAnswer
        && report.difference.is_some()
        && report.hint.is_none();
    if !is_plain_difference || !problem.may_have_many_answers() {
        return None;
    }
    let is_in_statement = problem.find_statements().iter().any(|path| says_so(path));
    let read = |path: &Path| read_limited(path, LARGEST_TO_STUDY).ok();
    if !is_in_statement && !has_same_shape(&read(job.answer.as_ref()?)?, &read(&job.output)?) {
        return None;
    }
    let command = problem.target.problem_command("new").flag("--checker");
    Some(ManyAnswers {
        is_in_statement,
        file: shown(&problem.settings_file()),
        command: command.to_string(),
    })
}

fn says_so(statement: &Path) -> bool {
    extension(statement) != "pdf"
        && read_limited(statement, LARGEST_STATEMENT)
            .is_ok_and(|bytes| allows_many_answers(&decode(&bytes)))
}
