//! `judge format`.

use anyhow::{Result, bail};

use crate::config::set_key;
use crate::engine::{InputFormat, Origin};
use crate::format::Strictness;
use crate::model::{Event, Status};
use crate::problem::{find_workspace, select_one};
use crate::process::interruption;
use crate::report::{Console, Reporter, View};
use crate::text::{escape_lines, shown};

/// Prints the format alone on stdout. It is an error if a case does not fit a stated one.
pub fn format(name: Option<&String>, save: bool) -> Result<Status> {
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, name)?.load(&workspace)?;
    let format = InputFormat::of(&problem, None, &interruption())?;
    let text = &format.format.text;
    // Some errors, such as an empty range, show only when an input is generated.
    for size in 1..=10 {
        format.generate(size.into(), size, None, &interruption())?;
    }
    Console::default().print(&escape_lines(text));
    let mismatch = format.first_mismatch(&problem.cases, Strictness::Legal, &interruption())?;
    let reporter = Reporter::new(View::Aside, false);
    match (mismatch, format.origin) {
        // A guess comes from the smallest cases, so a larger one may not fit it.
        (Some(mismatch), Origin::Guessed) => reporter.report(Event::Warning(mismatch)),
        (Some(mismatch), _) => bail!(mismatch),
        (None, Origin::Guessed) => {}
        (None, _) => return Ok(Status::Success),
    }
    let note = if save {
        let file = problem.settings_file();
        set_key(&file, "format", &toml_string(text))?;
        format!(
            "saved this guess in {}; correct its limits from the statement",
            shown(&file)
        )
    } else {
        format.guess_note(&problem)
    };
    reporter.report(Event::Note(note));
    Ok(Status::Success)
}

/// A literal string of several lines where that is possible, since it is the easiest to edit.
fn toml_string(text: &str) -> String {
    if text.contains("'''") || text.contains(|next: char| next.is_control() && next != '\n') {
        return toml::Value::from(text).to_string();
    }
    format!("'''\n{text}\n'''")
}
