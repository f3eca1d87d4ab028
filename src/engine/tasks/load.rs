//! The first steps of every task: from a folder that was found to a plan.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::config::WORKSPACE_FILE;
use crate::engine::context::Context;
use crate::engine::judging::time_limit;
use crate::engine::named_files::NamedFiles;
use crate::engine::plan::Plan;
use crate::files::{Fingerprint, stem};
use crate::language::Strictness;
use crate::problem::{Found, Problem, archive_warnings, helper_warnings};
use crate::text::encoding_warning;

/// Reads a problem, and emits its warnings.
pub fn load(context: Context, found: &Found) -> Result<Arc<Problem>> {
    let problem = found.load(context.workspace)?;
    let mut warnings = problem.warnings.clone();
    for path in &problem.descriptions {
        if stem(path) == "problem" {
            warnings.extend(encoding_warning(path));
        }
    }
    warnings.extend(encoding_warning(
        &context.workspace.root.join(WORKSPACE_FILE),
    ));
    warnings.extend(found.leftover_warnings());
    warnings.extend(helper_warnings(&problem));
    if found.pairing.package.is_none() {
        warnings.extend(archive_warnings(&problem));
    }
    for warning in warnings {
        context.warn(warning);
    }
    Ok(Arc::new(problem))
}

/// The plan for the solution that the user named, or else the problem's own. `None` if it has none.
/// A time limit that must be measured is not measured yet.
pub fn choose_solution(problem: &Arc<Problem>, found: &Found) -> Result<Option<Plan>> {
    let source = match &found.solution {
        Some(path) => problem.source_at(path)?,
        None => match problem.solution()? {
            Some(source) => source.clone(),
            None => return Ok(None),
        },
    };
    let mut plan = Plan::new(problem, source).with_strictness(Strictness::SiteFirst);
    if let Some(language) = &plan.language {
        plan.named_files = NamedFiles::named_by(&plan.source, language, problem);
    }
    Ok(Some(plan))
}

/// The plan for a task that needs a solution, but no measured time limit.
pub fn untimed_plan(context: Context, found: &Found) -> Result<Plan> {
    let problem = load(context, found)?;
    let plan = choose_solution(&problem, found)?;
    plan.ok_or_else(|| anyhow!("{} has {}", problem.id, problem.no_solution()))
}

/// The plan for a task that needs a solution and the time limit.
pub fn timed_plan(context: Context, found: &Found) -> Result<Plan> {
    let mut plan = untimed_plan(context, found)?;
    plan.time_limit = time_limit(context, &plan.problem)?.time;
    Ok(plan)
}

/// The files that the problem's recorded verdict will rest on, as far as is known without building.
/// `None` if the plan's solution is not the problem's own, so that its verdict is not recorded.
pub fn verdict_basis(context: Context, found: &Found, plan: &Plan) -> Option<Fingerprint> {
    if found.solution.is_some() && !found.pairing.stands_for_problem(&plan.source.path) {
        return None;
    }
    let mut files = plan.problem.files();
    files.extend(plan.source.files());
    files.push(context.workspace.root.join(WORKSPACE_FILE));
    Some(Fingerprint::skim(files))
}
