//! `judge show`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::driver::{for_each, with_context};
use crate::cache::Slots;
use crate::check::{first_lines, widen};
use crate::engine::{self, Context, DrawnFiles};
use crate::files::extension;
use crate::model::{ByteSize, Data, Status, Window};
use crate::problem::{Case, Problem, find_workspace, select};
use crate::report::{Console, Reporter, Sample, Sheet, View};
use crate::text::{read_limited, shown};

const LARGEST_STATEMENT: ByteSize = ByteSize::mib(4);

/// Prints a problem's statement, limits and samples; or one whole case; or its editorial.
pub fn show(name: Option<String>, case: Option<&str>, editorial: bool) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, name.as_slice())?;
    let reporter = Reporter::new(View::Cases, false);
    let console = Console::default();
    with_context(&workspace, &reporter, None, |context| {
        for_each(context, &problems, |found| {
            let problem = engine::load(context, found)?;
            let mut lines = sheet(context, &problem, case, editorial)?.lines(console.page());
            if problems.len() > 1 {
                lines.push(String::new());
            }
            reporter.finish();
            console.print(&lines);
            Ok(Status::Success)
        })
    })
}

fn sheet<'a>(
    context: Context,
    problem: &'a Problem,
    case: Option<&str>,
    editorial: bool,
) -> Result<Sheet<'a>> {
    let mut text_file = None;
    let mut samples = Vec::new();
    let mut other_cases = 0;
    if editorial {
        text_file = Some(find_editorial(problem)?);
    } else if let Some(name) = case {
        samples.push(whole_case(context, problem, problem.case(name)?)?);
    } else {
        text_file = problem.find_statements().into_iter().next();
        for case in sample_cases(problem) {
            samples.push(sample(context, case, first_lines)?);
        }
        other_cases = problem.cases.len() - samples.len();
    }
    let mut statement = None;
    if let Some(path) = text_file {
        let text = read_statement(context, problem, &path)?;
        statement = Some((path, text));
    }
    Ok(Sheet {
        problem: &problem.id,
        title: problem.title.as_deref(),
        url: problem.url.as_deref(),
        limits: problem.settings.limits,
        has_time_limit: problem.calibration.is_none(),
        statement,
        other_cases,
        samples,
    })
}

fn find_editorial(problem: &Problem) -> Result<PathBuf> {
    problem.find_editorial().with_context(|| {
        let path = shown(&problem.folder.join("editorial.md"));
        format!("{} has no editorial; write one as {path}", problem.id)
    })
}

/// `None` if it is not a kind of file that a terminal can show.
fn read_statement(context: Context, problem: &Problem, path: &Path) -> Result<Option<String>> {
    if !["md", "txt"].contains(&extension(path).as_str()) {
        return Ok(None);
    }
    let bytes = read_limited(path, LARGEST_STATEMENT)?;
    let (text, warning) = engine::decode_statement(problem, &shown(path), &bytes);
    if let Some(warning) = warning {
        context.warn(warning);
    }
    Ok(Some(text))
}

/// The cases that are named as samples, or else the first few that are not secret.
fn sample_cases(problem: &Problem) -> Vec<&Case> {
    let has = |case: &Case, word: &str| case.name.to_lowercase().contains(word);
    let is_sample = |case: &&Case| has(case, "sample") || has(case, "example");
    let samples: Vec<&Case> = problem.cases.iter().filter(is_sample).take(10).collect();
    if !samples.is_empty() {
        return samples;
    }
    let public = problem.cases.iter().filter(|case| !has(case, "secret/"));
    public.take(3).collect()
}

/// As much of a case as can be shown, with its drawing.
fn whole_case(context: Context, problem: &Problem, case: &Case) -> Result<Sample> {
    let answer = case.answer.clone().unwrap_or(Data::Bytes(Vec::new()));
    let files = DrawnFiles {
        input: case.input.clone(),
        output: answer.clone(),
        answer,
    };
    Ok(Sample {
        drawing: engine::draw(context, problem, None, &case.name, &files)?,
        ..sample(context, case, |path| widen(path, &first_lines(path)?))?
    })
}

/// `excerpt` chooses the lines to show of each file.
fn sample(
    context: Context,
    case: &Case,
    excerpt: impl Fn(&Path) -> std::io::Result<Window>,
) -> Result<Sample> {
    Slots::new(context.cache()).with(|slot| {
        let window = |data: &Data| anyhow::Ok(excerpt(&slot.clean(data, "shown")?)?);
        Ok(Sample {
            name: case.name.clone(),
            input: window(&case.input)?,
            answer: case.answer.as_ref().map(window).transpose()?,
            input_path: match &case.input {
                Data::File(path) => Some(shown(path)),
                Data::Bytes(_) => None,
            },
            drawing: None,
        })
    })
}
