//! `judge init`.

use std::path::PathBuf;

use anyhow::Result;

use super::driver::say;
use super::scaffold;
use crate::config::Workspace;
use crate::files::normalize;
use crate::model::Status;
use crate::text::{command_line, shown};

/// Sets up `folder` as a workspace.
pub fn init(folder: Option<PathBuf>) -> Result<Status> {
    let root = normalize(&Workspace::current_folder()?.join(folder.clone().unwrap_or_default()));
    for (path, was_written) in scaffold::init(&root)? {
        say(if was_written {
            format!("created {}", shown(&path))
        } else {
            format!("kept {}, which was there", shown(&path))
        });
    }
    let first =
        folder.map(|folder| format!("{} && ", command_line(&["cd", &folder.to_string_lossy()])));
    say(format!(
        "\nnext: `{}judge test`, then `judge watch` beside your editor",
        first.unwrap_or_default()
    ));
    Ok(Status::Success)
}
