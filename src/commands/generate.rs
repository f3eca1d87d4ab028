//! `judge generate`.

use anyhow::{Result, anyhow};

use super::driver::with_context;
use crate::cli::Generate;
use crate::engine;
use crate::format::Format;
use crate::model::{Cancel, Status};
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View, print_made};

/// A generator's seed fits in an `int`.
const SEEDS: u64 = 1 << 31;

/// Prints one input. With `--format` and no problem named, it needs no workspace.
pub fn generate(arguments: &Generate) -> Result<Status> {
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..SEEDS));
    let format = arguments.format.text.as_deref();
    if arguments.problem.is_none()
        && let Some(text) = format
    {
        let input = Format::parse(text)
            .and_then(|format| format.generate(seed % SEEDS, arguments.size, &Cancel::default()))
            .map_err(|error| anyhow!("the format after --format, {error}"))?;
        print_made(input.text.as_bytes());
        return Ok(Status::Success);
    }
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, arguments.problem.as_ref())?.load(&workspace)?;
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        let input = engine::generate(context, &problem, format, seed, arguments.size)?;
        reporter.finish();
        print_made(&input);
        Ok(Status::Success)
    })
}
