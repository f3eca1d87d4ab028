//! `judge practice`.

use anyhow::Result;

use super::driver::say;
use crate::files::Fingerprint;
use crate::model::{Status, Verdict};
use crate::problem::{find_workspace, select_one};
use crate::scaffold::reset_solution;
use crate::text::shown;

/// Sets a problem's solutions aside, and puts a template in their place.
pub fn practice(name: &String, language: Option<&str>) -> Result<Status> {
    let workspace = find_workspace()?;
    let found = select_one(&workspace, Some(name))?;
    let problem = found.load(&workspace)?;
    let path = reset_solution(&workspace, &problem, language, |from, to| {
        say(format!("moved {} to {}", shown(from), shown(to)));
    })?;
    workspace
        .cache
        .record_verdict(&found.key(), Verdict::NotJudged, &Fingerprint::default());
    say(format!(
        "write your solution in {}; `{}` shows the statement",
        shown(&path),
        problem.target.command("show")
    ));
    Ok(Status::Success)
}
