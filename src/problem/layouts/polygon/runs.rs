//! Run-twice problems, as in section 15 of purplesyringa/problem-xml-specs.

use anyhow::{Result, bail, ensure};
use roxmltree::Node;

use super::xml::{child, elements};
use crate::problem::definition::{PassRule, Passes, Problem};
use crate::problem::role::Role;

/// Reads how often the solution runs. The helpers must be read first.
pub fn read(root: Node, problem: &mut Problem) -> Result<()> {
    let is_tagged = elements(root, &["tags"], "tag")
        .iter()
        .any(|tag| tag.attribute("value") == Some("run-twice"));
    let count = child(root, &["judging"]).and_then(|judging| judging.attribute("run-count"));
    let mut is_interactive = match count {
        Some("2") => interactive_runs(root),
        None if is_tagged => [true, true],
        None | Some("1") => return Ok(()),
        Some(other) => bail!("run-count cannot be `{other}`; it must be 1 or 2"),
    };
    if !problem.has_helper(Role::Interactor) {
        is_interactive = [false, false];
    }
    ensure!(
        is_interactive[0] || problem.has_helper(Role::Checker),
        "it runs twice, and has no checker to make the second input; download the package again"
    );
    problem.passes = Some(Passes {
        count: 2,
        rule: PassRule::Polygon { is_interactive },
    });
    Ok(())
}

/// With no `<runs>`, only the first run has the interactor.
fn interactive_runs(root: Node) -> [bool; 2] {
    let runs = elements(root, &["assets", "interactor", "runs"], "run");
    if runs.is_empty() {
        return [true, false];
    }
    ["1", "2"].map(|number| {
        runs.iter()
            .any(|run| run.text().map(str::trim) == Some(number))
    })
}
