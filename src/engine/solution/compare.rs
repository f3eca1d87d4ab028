//! Comparing an output with its answer, and finding a setting under which a wrong one would pass.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::Result;

use super::executor::{Decision, Job};
use crate::check;
use crate::model::{ByteSize, Comparison, Data, Hint, Integers, Mode, Tolerance, Verdict};
use crate::problem::Problem;

/// A hint and the count of differing lines each read the output again, which would delay the verdict.
pub const LARGEST_TO_STUDY: ByteSize = ByteSize::mib(8);
/// The tolerances that statements give, the most common first.
const TOLERANCES: [(&str, f64); 3] = [("1e-6", 1e-6), ("1e-4", 1e-4), ("1e-3", 1e-3)];

/// Compares the job's output with `answer`.
pub fn compare(problem: &Problem, job: &Job, answer: &Path) -> Result<Decision> {
    let rules = job.case.comparison.unwrap_or(problem.settings.comparison);
    let difference = check::compare(open(job, answer)?, open(job, &job.output)?, rules)?;
    let difference = match difference {
        Some(difference) if !equals_saved_answer(job) => difference,
        _ => return Ok(Decision::new(Verdict::Accepted, None)),
    };
    let (message, mut mismatch) = check::explain(answer, &job.output, difference)?;
    let mut decision = Decision::new(difference.verdict, message);
    if job.output.metadata()?.len() <= LARGEST_TO_STUDY.0 {
        if mismatch.answer.total_lines == mismatch.output.total_lines {
            let lines = check::differing_lines(open(job, answer)?, open(job, &job.output)?, rules)?;
            mismatch.differing_lines = Some(lines);
        }
        decision.hint = find_hint(problem, job, answer, rules, difference.verdict)?;
    }
    decision.mismatch = Some(mismatch);
    Ok(decision)
}

fn open(job: &Job, path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(64 << 10, job.slot.open(path)?))
}

/// Whether the output is byte for byte the answer as the user saved it, before it was cleaned.
fn equals_saved_answer(job: &Job) -> bool {
    let size = |path: &Path| path.metadata().map(|metadata| metadata.len()).ok();
    let output = &job.output;
    match &job.case.answer {
        Some(Data::File(path)) => {
            size(path) == size(output) && fs::read(path).ok() == fs::read(output).ok()
        }
        Some(Data::Bytes(bytes)) => {
            size(output) == Some(bytes.len() as u64)
                && fs::read(output).is_ok_and(|read| read == *bytes)
        }
        None => false,
    }
}

/// The first setting under which the output passes.
fn find_hint(
    problem: &Problem,
    job: &Job,
    answer: &Path,
    rules: Comparison,
    verdict: Verdict,
) -> Result<Option<Hint>> {
    for (setting, looser) in looser_rules(rules, verdict) {
        if check::compare(open(job, answer)?, open(job, &job.output)?, looser)?.is_none() {
            let [key, value, condition] = setting;
            return Ok(Some(Hint {
                key,
                value,
                condition,
                file: problem.settings_file(),
            }));
        }
    }
    Ok(None)
}

/// Each setting that makes `rules` looser: its key, value and condition; and the rules with it.
fn looser_rules(rules: Comparison, verdict: Verdict) -> Vec<([&'static str; 3], Comparison)> {
    if verdict == Verdict::Presentation {
        let mut looser = rules;
        looser.mode = Mode::Tokens;
        let condition = "check that the site ignores white space";
        return vec![(["compare", "\"tokens\"", condition], looser)];
    }
    let mut settings = Vec::new();
    if !rules.ignore_case {
        let mut looser = rules;
        looser.ignore_case = true;
        let condition = "check that the statement allows any letter case";
        settings.push((["ignore_case", "true", condition], looser));
    }
    // A tolerance that the problem states is never loosened.
    if rules.tolerance.is_none() {
        for (value, error) in TOLERANCES {
            let mut looser = rules;
            // An integer that is nearly right is a mistake, which a tolerance would only hide.
            looser.tolerance = Some(Tolerance {
                absolute: error,
                relative: error,
                integers: Integers::SameText,
            });
            let condition = "check that the statement allows this error";
            settings.push((["tolerance", value, condition], looser));
        }
    }
    settings
}
