//! The helpers that a solution needs for a verdict, and how they are put together with it.

use std::path::Path;

use anyhow::Result;

use super::batch::Batch;
use super::executor::Executor;
use super::helper::Helper;
use super::interactive::Interactive;
use super::passes::SeveralPasses;
use super::runner::Runner;
use crate::engine::context::Context;
use crate::engine::plan::{Plan, Purpose};
use crate::problem::{PassRule, Problem, Role};

/// A problem's checker, interactor and `nextpass`.
#[derive(Default)]
pub struct Checkers {
    checker: Option<Helper>,
    interactor: Option<Helper>,
    nextpass: Option<Helper>,
}

impl Checkers {
    /// Builds those that the problem has.
    pub fn build(
        context: Context,
        problem: &Problem,
        solution_folder: Option<&Path>,
    ) -> Result<Self> {
        let context = context.with_build_kind(context.build_kind.without_shortcut());
        let build = |role| Helper::build(context, problem, role, solution_folder);
        let mut checkers = Self::default();
        if problem.interactive {
            checkers.interactor = build(Role::Interactor)?;
        }
        if problem.pass_rule() == Some(PassRule::Helper) {
            checkers.nextpass = build(Role::Nextpass)?;
        }
        checkers.checker = build(Role::Checker)?;
        Ok(checkers)
    }

    /// A run that is only measured needs none, unless the solution cannot run without them.
    pub(super) fn for_plan(context: Context, plan: &Plan) -> Result<Self> {
        if matches!(plan.purpose, Purpose::Scaling | Purpose::Sampling) && plan.problem.is_batch() {
            return Ok(Self::default());
        }
        Self::build(context, &plan.problem, Some(&plan.solution_folder))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Helper> {
        let all = [&self.checker, &self.interactor, &self.nextpass];
        all.into_iter().flatten()
    }

    /// The way to run the program, and the checker for the output that it leaves.
    pub(super) fn assemble(mut self, runner: Runner) -> (Box<dyn Executor>, Option<Helper>) {
        let interactive = self.interactor.map(|interactor| Interactive {
            runner: runner.clone(),
            interactor,
        });
        let executor: Box<dyn Executor> = match (runner.plan.problem.passes, interactive) {
            (None, None) => Box::new(Batch(runner)),
            (None, Some(interactive)) => Box::new(interactive),
            (Some(passes), interactive) => Box::new(SeveralPasses {
                passes,
                batch: Batch(runner),
                interactive,
                reader: match passes.rule {
                    PassRule::Helper => self.nextpass,
                    PassRule::Kattis => self.checker.take(),
                    PassRule::Polygon { .. } => self.checker.clone(),
                },
            }),
        };
        (executor, self.checker)
    }
}
