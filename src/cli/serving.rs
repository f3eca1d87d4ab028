//! The commands that run until they are stopped.

use std::io::IsTerminal;

use anyhow::Result;

use super::arguments::{Output, Watch};
use crate::companion::Listener;
use crate::config::Workspace;
use crate::model::Status;
use crate::process::{Cancelled, KeyMode, interruption};
use crate::report::{Reporter, View};
use crate::watch;

pub fn watch(arguments: Watch) -> Result<Status> {
    let listener = arguments
        .listen
        .then(|| Listener::bind(arguments.port))
        .transpose()?;
    let cancel = interruption();
    let key_mode = KeyMode::enter();
    let reporter = Reporter::new(
        View::Watch {
            has_keys: key_mode.is_some(),
        },
        arguments.output.json,
    );
    let options = watch::Options {
        name: arguments.problem,
        poll: arguments.poll,
        listener,
        // A background job that reads its terminal is stopped.
        reads_keys: key_mode.is_some() || !std::io::stdin().is_terminal(),
        draws: !arguments.output.json,
    };
    watch::watch(options, &|event| reporter.report(event), &cancel)?;
    Ok(Status::Success)
}

pub fn listen(port: Option<u16>, output: &Output) -> Result<Status> {
    let (workspace, cancel) = (Workspace::find()?, interruption());
    let reporter = Reporter::new(View::Cases, output.json);
    let server = Listener::bind(port)?.serve(workspace.root, move |event| reporter.report(event));
    cancel.wait();
    server.close();
    Err(Cancelled.into())
}
