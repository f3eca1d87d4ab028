//! What the commands that run once have in common.

use anyhow::Result;

use crate::cli::Jobs;
use crate::config::Workspace;
use crate::engine::Context;
use crate::language::Background;
use crate::model::{Event, Status, is_cancelled};
use crate::problem::Found;
use crate::process::{Priority, interruption};
use crate::report::{Reporter, View};

/// Gives `work` a context, and afterwards does the chores that must not delay a verdict.
pub fn with_context<T>(
    workspace: &Workspace,
    reporter: &Reporter,
    jobs: Option<&Jobs>,
    work: impl FnOnce(Context) -> Result<T>,
) -> Result<T> {
    let cancel = interruption();
    // The command waits for its background work. At idle priority, that could wait for ever.
    let background = Background::new(Priority::Lowered, &cancel);
    let mut context = Context {
        emit: &|event| reporter.report(event),
        announce: &|activity| reporter.announce(&activity),
        ..Context::new(workspace, &background, &cancel)
    };
    if let Some(count) = jobs.and_then(|jobs| jobs.count) {
        context.jobs = count.into();
    }
    let outcome = work(context);
    if cancel.is_cancelled() {
        reporter.abandon();
        return outcome;
    }
    reporter.finish();
    background.wait(context.announce);
    workspace.cache.trim();
    reporter.finish();
    outcome
}

/// Returns the worst status. A broken problem is reported, and the rest still run.
pub fn for_each(
    context: Context,
    problems: &[Found],
    mut work: impl FnMut(&Found) -> Result<Status>,
) -> Result<Status> {
    let mut worst = Status::Success;
    for found in problems {
        context.cancel.check()?;
        let status = match work(found) {
            Err(error) if !is_cancelled(&error) => {
                context.emit(Event::error(&error));
                Status::Error
            }
            status => status?,
        };
        worst = worst.max(status);
    }
    Ok(worst)
}

/// Prints a line for the user.
pub fn say(message: String) {
    Reporter::new(View::Cases, false).report(Event::Note(message));
}
