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
    let (text, file) = (&format.format.text, problem.settings_file());
    format.generate(0, 1, None)?;
    Console::default().print(&escape_lines(text));
    let note = match format.origin {
        Origin::Guessed if save => {
            let value = if text.contains("'''")
                || text.contains(|next: char| next.is_control() && next != '\n')
            {
                toml::Value::from(text.as_str()).to_string()
            } else {
                format!("'''\n{text}\n'''")
            };
            set_key(&file, "format", &value)?;
            format!(
                "saved this guess in {}; correct its limits by the statement",
                shown(&file)
            )
        }
        Origin::Guessed => format.guess_note(&problem),
        _ => {
            return format
                .misfit(&problem, Strictness::Legal)?
                .map_or(Ok(Status::Success), |misfit| bail!(misfit));
        }
    };
    Reporter::new(View::Aside, false).report(Event::Note(note));
    Ok(Status::Success)
}
