//! `judge generate`.

use anyhow::{Context as _, Result, anyhow};

use super::inputs::{GeneratorArgs, Inputs};
use crate::cache::Slots;
use crate::cli::Generate;
use crate::commands::driver::with_context;
use crate::format::Format;
use crate::model::Status;
use crate::problem::{find_workspace, select_one};
use crate::report::{Reporter, View, print_made};

/// How many inputs a validator may refuse before one is printed.
const TRIES: usize = 200;

/// Prints one input. With `--format` and no problem named, it needs no workspace.
pub fn generate(arguments: &Generate) -> Result<Status> {
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 31));
    if let (None, Some(text)) = (&arguments.problem, &arguments.format.text) {
        let made = Format::parse(text)
            .and_then(|format| format.generate(seed % (1 << 31), arguments.size, None));
        print_made(
            made.map_err(|mistake| anyhow!("the format after --format, {mistake}"))?
                .text
                .as_bytes(),
        );
        return Ok(Status::Success);
    }
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, arguments.problem.as_ref())?.load(&workspace)?;
    let reporter = Reporter::new(View::Aside, false);
    with_context(&workspace, &reporter, None, |context| {
        let inputs = Inputs::find(context, &problem, arguments.format.text.as_deref(), None)?;
        let first = GeneratorArgs {
            seed: (seed % (1 << 31)) as u32,
            size: arguments.size,
            tests: None,
        };
        let mut all = [first]
            .into_iter()
            .chain((1..TRIES).map(|round| GeneratorArgs::new(seed, round, arguments.size)));
        let bytes = Slots::new(context.cache()).with(|slot| {
            let input = all.find_map(|args| inputs.generate_legal(args, slot, context.cancel).transpose());
            slot.read(&input.context("the validator refuses what the format gives; narrow the format, or write a \
                generator")??.path)
        })?;
        reporter.finish();
        print_made(&bytes);
        Ok(Status::Success)
    })
}
