//! `judge init`.

use std::path::PathBuf;

use anyhow::Result;

use super::driver::say;
use crate::config::Workspace;
use crate::files::normalize;
use crate::model::{Status, command_line};
use crate::scaffold;
use crate::text::shown;

/// Sets up `folder` as a workspace.
pub fn init(folder: Option<PathBuf>) -> Result<Status> {
    let root = normalize(&Workspace::current_folder()?.join(folder.clone().unwrap_or_default()));
    for (path, was_written) in scaffold::init(&root)? {
        if was_written {
            say(format!("created {}", shown(&path)));
        } else {
            say(format!("kept {}, which already exists", shown(&path)));
        }
    }
    let cd = match folder {
        Some(folder) => command_line(&["cd", &folder.to_string_lossy()]) + " && ",
        None => String::new(),
    };
    say(format!(
        "\nnext: `{cd}judge test`, then `judge watch` beside your editor"
    ));
    Ok(Status::Success)
}
