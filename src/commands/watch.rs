//! `judge watch`.

use anyhow::Result;

use crate::cli::Watch;
use crate::listener::Listener;
use crate::model::Status;
use crate::watch::{self, Options};

/// Runs until the user quits.
pub fn watch(arguments: Watch) -> Result<Status> {
    let listener = if arguments.listen {
        Some(Listener::bind(arguments.port)?)
    } else {
        None
    };
    let options = Options {
        problem: arguments.problem,
        poll: arguments.poll,
        json: arguments.output.json,
    };
    watch::run(&options, listener)?;
    Ok(Status::Success)
}
