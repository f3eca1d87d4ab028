//! `judge show`.

use anyhow::{Context as _, Result};

use super::driver::{for_each, with_context};
use crate::cache::Slots;
use crate::check::{first_lines, widen};
use crate::engine::{Context, Target, draw, prepare};
use crate::files::extension;
use crate::model::{ByteSize, Data, Status};
use crate::problem::{Case, Problem, find_workspace, select};
use crate::report::{Console, Reporter, Sample, Sheet, View};
use crate::text::{read_limited, shown};

/// Prints a problem's statement, limits and samples.
pub fn show(name: Option<String>, case: Option<&str>, editorial: bool) -> Result<Status> {
    let workspace = find_workspace()?;
    let problems = select(&workspace, name.as_slice())?;
    let (reporter, console) = (Reporter::new(View::Cases, false), Console::default());
    with_context(&workspace, &reporter, None, |context| {
        for_each(context, &problems, |context, found| {
            let problem = prepare(context, found, Target::Untimed(None))?;
            let mut lines = sheet(context, &problem, case, editorial)?.lines(console.page());
            lines.extend((problems.len() > 1).then(String::new));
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
    let missing = || {
        format!(
            "{} has no editorial; write one as {}",
            problem.id,
            shown(&problem.folder.join("editorial.md"))
        )
    };
    let text_file = if editorial {
        Some(problem.find_editorial().with_context(missing)?)
    } else {
        problem.find_statement()
    };
    let cases = match case {
        _ if editorial => Vec::new(),
        Some(name) => vec![problem.case(name)?],
        None => samples(problem),
    };
    let statement = text_file
        .filter(|_| case.is_none())
        .map(|owned| { let path = owned.as_path(); let is_text = ["md", "txt"].contains(&extension(path).as_str());
let bytes = is_text.then(|| read_limited(path, ByteSize::mib(4))).transpose()?;
let text = bytes.map(|bytes| {
let (text, encoding, has_errors) = problem.settings.encoding.decode(&bytes);
if has_errors {
context.warn(format!("{} is not {}; save it as UTF-8, or set its `encoding` in problem.toml, such as \
    `encoding = \"gbk\"`", shown(path), encoding.name()));
}
text.into_owned()
});
anyhow::Ok((owned, text)) });
    Ok(Sheet {
        problem: &problem.id,
        title: problem.title.as_deref(),
        url: problem.url.as_deref(),
        limits: problem.settings.limits,
        has_time_limit: problem.calibration.is_none(),
        statement: statement.transpose()?,
        other_cases: if case.is_some() || editorial {
            0
        } else {
            problem.cases.len() - cases.len()
        },
        samples: cases
            .into_iter()
            .map(|one| sample(context, problem, one, case.is_some()))
            .collect::<Result<_>>()?,
    })
}

/// The cases that are named as samples, or else the first few that are no secret.
fn samples(problem: &Problem) -> Vec<&Case> {
    let named = |word: &'static str| move |case: &&Case| case.name.to_lowercase().contains(word);
    let mut cases: Vec<&Case> = problem
        .cases
        .iter()
        .filter(|case| named("sample")(case) || named("example")(case))
        .take(10)
        .collect();
    if cases.is_empty() {
        cases.extend(
            problem
                .cases
                .iter()
                .filter(|case| !named("secret/")(case))
                .take(3),
        );
    }
    cases
}

fn sample(context: Context, problem: &Problem, case: &Case, is_whole: bool) -> Result<Sample> {
    Slots::new(context.cache()).with(|slot| {
        let window = |data: &Data| {
            let path = slot.clean(data, "shown")?;
            let start = first_lines(&path)?;
            anyhow::Ok(if is_whole {
                widen(&path, &start)?
            } else {
                start
            })
        };
        let answer = case.answer.clone().unwrap_or(Data::Bytes(Vec::new()));
        let drawing = is_whole.then(|| {
            draw(
                context,
                problem,
                &case.name,
                [&case.input, &answer, &answer],
            )
        });
        let drawing = drawing.transpose()?.flatten();
        Ok(Sample {
            name: case.name.clone(),
            input: window(&case.input)?,
            answer: case.answer.as_ref().map(window).transpose()?,
            input_path: if let Data::File(path) = &case.input {
                Some(shown(path))
            } else {
                None
            },
            drawing,
        })
    })
}
