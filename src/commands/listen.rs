//! `judge listen`.

use anyhow::Result;

use crate::cli::Output;
use crate::listener::Listener;
use crate::model::{Cancelled, Status};
use crate::problem::find_workspace;
use crate::process::interruption;
use crate::report::{Reporter, View};

/// Receives problems until it is interrupted.
pub fn listen(port: Option<u16>, output: &Output) -> Result<Status> {
    // Report broken settings at once, and not when a problem arrives.
    find_workspace()?;
    let cancel = interruption();
    let reporter = Reporter::new(View::Cases, output.json);
    let server = Listener::bind(port)?.serve(move |event| reporter.report(event));
    cancel.wait();
    server.close();
    Err(Cancelled.into())
}
