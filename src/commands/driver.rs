//! What the commands that run once have in common.

use anyhow::Result;

use crate::build::{Built, Program};
use crate::cli::Jobs;
use crate::config::Workspace;
use crate::engine::{Context, default_jobs};
use crate::language::{Background, BuildKind, describe_to_editor};
use crate::model::{Event, Profile, Status, Verdict, is_cancelled};
use crate::problem::{Found, Problem};
use crate::process::{Priority, interruption};
use crate::report::{Reporter, View};
use crate::text::shown;

/// Gives `work` a context, and afterwards does the chores that must not delay a verdict.
pub fn with_context<T>(
    workspace: &Workspace,
    reporter: &Reporter,
    jobs: Option<&Jobs>,
    work: impl FnOnce(Context) -> Result<T>,
) -> Result<T> {
    let cancel = interruption();
    // The command waits for its background work, which a busy machine would starve if it were idle.
    let background = Background::new(Priority::Lowered, &cancel);
    let context = Context {
        workspace,
        background: &background,
        jobs: jobs
            .and_then(|jobs| jobs.count)
            .map_or_else(default_jobs, Into::into),
        cancel: &cancel,
        emit: &|event| reporter.report(event),
        announce: &|activity| reporter.announce(&activity),
        on_build: &|_| (),
        build_kind: BuildKind::Exact,
    };
    let outcome = work(context);
    reporter.finish();
    if !cancel.is_cancelled() {
        background.wait(context.announce);
        workspace.cache.trim(workspace.cache_limit);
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
        let status = match work(context, found) {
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

/// Prints a line for the user.
pub fn say(message: String) {
    Reporter::new(View::Cases, false).report(Event::Note(message));
}

/// Tells the user's editor of the programs in `problems`.
pub fn describe_problems(context: Context, problems: &[Found]) {
    let loaded = problems
        .iter()
        .filter_map(|found| found.load(context.workspace).ok());
    let programs = loaded.flat_map(|problem| {
        Vec::from_iter(
            problem
                .programs()
                .map(|source| (source.clone(), problem.settings.languages.clone())),
        )
    });
    describe_to_editor(context.tools(&context.workspace.settings), programs);
}

/// The problem's solution, built. `None` if it does not compile, which has then been reported.
pub fn build_solution(
    context: Context,
    problem: &Problem,
    profile: Profile,
) -> Result<Option<Box<Program>>> {
    let source = problem.required_solution()?;
    context.announce(format!("building {}", shown(&source.path)));
    Ok(match context.build(problem, source, profile).outcome? {
        Built::Ready(program) => Some(program),
        Built::CompileError(said) => {
            (context.emit)(Event::Error(format!(
                "{}: it does not compile\n{said}",
                Verdict::CompileError
            )));
            None
        }
    })
}
