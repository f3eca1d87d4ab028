//! `judge format`.

use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use crate::engine::{InputFormat, LARGEST_STATEMENT, Origin, Reading, saved_by};
use crate::format::Strictness;
use crate::model::{Event, Status};
use crate::problem::{Problem, find_workspace, select_one};
use crate::process::interruption;
use crate::report::{Console, Reporter, View};
use crate::text::escape_lines;

/// Prints the format alone on stdout. It is an error if a case does not fit a stated one.
pub fn format(name: Option<&String>, from: Option<&Path>, save: bool) -> Result<Status> {
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, name)?.load(&workspace)?;
    let reporter = Reporter::new(View::Aside, false);
    let format = match from {
        Some(path) => {
            InputFormat::read_from(&problem, &read(&problem, path, &reporter)?, &interruption())?
        }
        None => InputFormat::of(&problem, None, &interruption())?,
    };
    // Some errors, such as an empty range, show only when an input is generated.
    for size in 1..=10 {
        format.generate(size.into(), size.into(), &interruption())?;
    }
    Console::default().print(&escape_lines(&format.format.text));
    let mismatch = format.first_mismatch(&problem.cases, Strictness::Legal, &interruption())?;
    match (mismatch, format.origin) {
        // A guess comes from the smallest cases, so a larger one may not fit it.
        (Some(mismatch), Origin::Guessed) => reporter.report(Event::Warning(mismatch)),
        (Some(mismatch), _) => bail!(mismatch),
        (None, Origin::Guessed) => {}
        (None, _) => return Ok(Status::Success),
    }
    let note = if save {
        format.save(&problem)?
    } else {
        unsaved_note(&problem, &format, from)
    };
    for note in [note].into_iter().chain(format.notes) {
        reporter.report(Event::Note(note));
    }
    Ok(Status::Success)
}

fn read(problem: &Problem, path: &Path, reporter: &Reporter) -> Result<Reading> {
    if path != Path::new("-") {
        return Reading::of_file(problem, path);
    }
    if io::stdin().is_terminal() {
        let prompt = "paste the statement's input section and limits, then press Enter and Ctrl-D";
        reporter.report(Event::Note(prompt.to_owned()));
    }
    let mut bytes = Vec::new();
    let mut stdin = io::stdin().take(LARGEST_STATEMENT.0 + 1);
    stdin.read_to_end(&mut bytes).context("cannot read stdin")?;
    Reading::of_paste(problem, &bytes)
}

fn unsaved_note(problem: &Problem, format: &InputFormat, from: Option<&Path>) -> String {
    let mut command = problem.target.command("format");
    if let Some(path) = from {
        command = command.flag("--from").flag(&path.to_string_lossy());
    }
    format.guess_note(problem, &saved_by(command.flag("--save")))
}
