//! `judge doctor`.

use anyhow::{Context as _, Result};

use super::driver::with_context;
use crate::cache::Cache;
use crate::config::Workspace;
use crate::model::Status;
use crate::problem::find_workspace;
use crate::process;
use crate::report::{self, Console, Reporter, View};

/// Says what is installed, and how to get the rest.
pub fn doctor() -> Result<Status> {
    let mut workspace = find_workspace()?;
    // A temporary cache gives fresh answers, and leaves no `.judge` in an unrelated folder.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    workspace.cache = Cache::new(scratch.path(), workspace.cache.limit());
    let reporter = Reporter::new(View::Cases, false);
    with_context(&workspace, &reporter, None, |context| {
        let build_context = context.build_context(&workspace.settings);
        let mut rows = Vec::new();
        for language in workspace.settings.languages.all() {
            let found = build_context
                .describe(language)
                .map_err(|error| format!("{error:#}"));
            rows.push((language.name.clone(), found));
        }
        rows.push(("confinement".to_owned(), confinement(&workspace)));
        context.cancel.check()?;
        let console = Console::default();
        console.print(&report::toolchains(console.page(), &rows));
        Ok(Status::Success)
    })
}

fn confinement(workspace: &Workspace) -> Result<String, String> {
    if !process::can_confine() {
        let reason = "programs can write anywhere; \
                      confinement needs Linux 5.13 or later, with Landlock";
        Err(reason.to_owned())
    } else if workspace.settings.confine {
        Ok("Landlock keeps programs from writing among your files".to_owned())
    } else {
        Ok("Landlock is available, but `confine = false` turns it off".to_owned())
    }
}
