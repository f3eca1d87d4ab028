//! `judge bundle`.

mod proof;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::cli::BundleArguments;
use crate::commands::driver::with_context;
use crate::engine::{Context, Target, prepare};
use crate::files::{normalize, resolve, rewrite};
use crate::language::SOURCE_LIMIT;
use crate::model::{ByteSize, Event, Status};
use crate::problem::{Found, Problem, find_workspace, is_unedited_bundle, mark_bundle, select_one};
use crate::process::copy_to_clipboard;
use crate::report::{Reporter, View, print_made};
use crate::text::{count, read_limited, shown};

/// Many online judges take no larger source.
const COMMON_LIMIT: ByteSize = ByteSize(64_000);

/// Bundles one problem's solution.
pub fn bundle(arguments: &BundleArguments) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, arguments.problem.as_ref())?;
    with_context(
        &workspace,
        &Reporter::new(View::Aside, false),
        None,
        |context| bundle_problem(context, &found, arguments),
    )
}

/// Nothing is printed, written or copied unless the bundle is proved.
pub fn bundle_problem(
    context: Context,
    found: &Found,
    arguments: &BundleArguments,
) -> Result<Status> {
    let problem = prepare(
        context,
        found,
        Target::Solution(arguments.solution.path.as_deref()),
    )?;
    let target = arguments
        .output
        .as_deref()
        .map(std::path::absolute)
        .transpose()?
        .map(|path| normalize(&path));
    let check_target = || {
        target
            .iter()
            .try_for_each(|target| ensure_replaceable(context, &problem, target))
    };
    check_target()?;
    let proof::Proved {
        mut bytes,
        is_unchanged,
        notes,
        outcome,
    } = proof::prove(context, &problem, &arguments.inline)?;
    check_target()?;

    let mut done = String::new();
    if arguments.copy {
        done += &format!("; copied to {}", copy_to_clipboard(&bytes)?);
    }
    if let Some(target) = &target {
        // Among the problems, a plain copy would be a second solution.
        if is_unchanged
            && target.starts_with(&context.workspace.problems)
            && is_unedited_bundle(&bytes).is_none()
        {
            bytes = mark_bundle(&bytes, &problem.required_solution()?.path);
        }
        rewrite(target, &bytes)?;
        context.cache().note(
            &("bundle", target.as_os_str()),
            blake3::hash(&bytes).as_bytes(),
        );
        done += &format!("; written to {}", shown(target));
    }
    let size = ByteSize(bytes.len() as u64);
    notes
        .into_iter()
        .for_each(|note| (context.emit)(Event::Note(note)));
    if size > COMMON_LIMIT {
        context.warn(format!(
            "the bundle has {} bytes, and many judges take 64 kB at most",
            size.0
        ));
    }
    let verdict = match &outcome.summary.message {
        Some(message) => format!(
            "{}, as the solution is ({})",
            outcome.summary.verdict,
            message.lines().next().unwrap_or_default()
        ),
        None => format!(
            "{} on {}",
            outcome.summary.verdict,
            count(outcome.results.len() as u64, "case")
        ),
    };
    (context.emit)(Event::Note(format!(
        "the bundle of {} has {size}, and is {verdict}{done}",
        problem.id
    )));
    if done.is_empty() {
        print_made(&bytes);
    }
    Ok(outcome.status)
}

/// Only a bundle that nobody has edited may be replaced.
fn ensure_replaceable(context: Context, problem: &Problem, target: &Path) -> Result<()> {
    if target.symlink_metadata().is_err() {
        return Ok(());
    }
    let old = read_limited(target, SOURCE_LIMIT)?;
    let is_recorded = context.cache().recall(&("bundle", target.as_os_str()))
        == Some(*blake3::hash(&old).as_bytes());
    let is_solution = resolve(target) == resolve(&problem.required_solution()?.path);
    ensure!(
        !is_solution && (is_recorded || is_unedited_bundle(&old) == Some(true)),
        "{} is not an earlier bundle, or has been edited since, so it is left as it is; \
         give -o another name",
        shown(target)
    );
    Ok(())
}
