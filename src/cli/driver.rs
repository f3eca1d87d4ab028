//! What the commands that run once have in common.

use std::sync::Mutex;

use anyhow::Result;

use super::arguments::Jobs;
use crate::build::Builder;
use crate::config::Workspace;
use crate::engine::{Context, default_jobs};
use crate::model::{Event, Status};
use crate::problem::Found;
use crate::process::{Priority, interruption, is_cancelled};
use crate::report::Reporter;

/// Gives `work` a context, and afterwards does the chores that must not delay a verdict.
pub fn with_context<T>(
    workspace: &Workspace,
    reporter: &Reporter,
    jobs: Option<&Jobs>,
    work: impl FnOnce(Context) -> Result<T>,
) -> Result<T> {
    let cancel = interruption();
    // The command waits for its background work, which a busy machine would starve if it were idle.
    let builder = Builder::new(workspace, Priority::Lowered, &cancel);
    let context = Context {
        workspace,
        builder: &builder,
        jobs: jobs
            .and_then(|jobs| jobs.count)
            .map_or_else(default_jobs, Into::into),
        cancel: &cancel,
        emit: &|event| reporter.report(event),
        inputs: &Mutex::default(),
        build_priority: Priority::Normal,
    };
    let outcome = work(context);
    reporter.finish();
    if !cancel.is_cancelled() {
        builder.finish(|step| context.announce(step));
        builder.trim(workspace.cache_limit);
    }
    reporter.finish();
    outcome
}

/// A broken problem is reported, and the rest still run.
pub fn for_each(
    context: Context,
    problems: &[Found],
    mut work: impl FnMut(Context, &Found) -> Result<Status>,
) -> Result<Status> {
    let mut worst = Status::Success;
    for found in problems {
        context.cancel.check()?;
        let status = match work(
            Context {
                inputs: &Mutex::default(),
                ..context
            },
            found,
        ) {
            Err(error) if !is_cancelled(&error) => {
                (context.emit)(Event::error(&error));
                Status::Error
            }
            status => status?,
        };
        worst = worst.max(status);
    }
    Ok(worst)
}
