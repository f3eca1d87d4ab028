//! Receives problems from the Competitive Companion browser extension.

mod http;
mod listener;
mod receive;

use anyhow::Result;

use crate::cli::Output;
use crate::config::Workspace;
use crate::model::{Cancelled, Status};
use crate::process::interruption;
use crate::report::{Reporter, View};

pub use listener::Listener;

/// Receives problems until it is interrupted.
pub fn listen(port: Option<u16>, output: &Output) -> Result<Status> {
    let (workspace, cancel) = (Workspace::find()?, interruption());
    let reporter = Reporter::new(View::Cases, output.json);
    let server = Listener::bind(port)?.serve(workspace.root, move |event| reporter.report(event));
    cancel.wait();
    server.close();
    Err(Cancelled.into())
}
