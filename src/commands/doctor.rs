//! `judge doctor`.

use anyhow::{Context as _, Result};

use super::driver::with_context;
use crate::cache::Cache;
use crate::language::Language;
use crate::model::Status;
use crate::problem::find_workspace;
use crate::process;
use crate::report::{self, Console, Reporter, View};

/// Says what is installed, and how to get the rest.
pub fn doctor() -> Result<Status> {
    let mut workspace = find_workspace()?;
    // Fresh answers, and no `.judge` left in a folder that has nothing to do with judging.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    workspace.cache = Cache::new(scratch.path());
    with_context(
        &workspace,
        &Reporter::new(View::Cases, false),
        None,
        |context| {
            let tools = context.tools(&workspace.settings);
            let describe = |language: &Language| {
                (
                    language.name.clone(),
                    tools
                        .describe(language)
                        .map_err(|error| format!("{error:#}")),
                )
            };
            let mut rows: Vec<_> = workspace.settings.languages.all().map(describe).collect();
            let confinement = match (process::can_confine(), workspace.settings.confine) {
(true, true) => Ok("Landlock keeps programs from writing among your files".to_owned()),
(true, false) => Ok("Landlock is there, but `confine = false` turns it off".to_owned()),
(false, _) => Err("programs can write anywhere; confining them takes Linux 5.13 or later, with Landlock".to_owned()),
};
            rows.push(("confinement".to_owned(), confinement));
            context.cancel.check()?;
            let console = Console::default();
            console.print(&report::toolchains(console.page(), &rows));
            Ok(Status::Success)
        },
    )
}
