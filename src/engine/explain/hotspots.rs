//! Samples the optimised program on one case, for the user's own lines that take the time.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};

use super::own_sources::OwnSources;
use crate::build::Program;
use crate::cache::{Slot, Slots};
use crate::engine::context::Context;
use crate::engine::plan::{Plan, Purpose};
use crate::engine::solution::{Prepared, Solution, WORK_FOLDER, cpu_bound, samples_of_pass};
use crate::files::resolve;
use crate::language::{BuildKind, SAMPLES_FILE, Stack};
use crate::model::{CaseReport, Hotspot, Hotspots, Verdict, show_duration};
use crate::problem::Case;
use crate::text::decode;

/// The time limit of a sampled run stays within these. With the longer one, it is stopped at 2 s.
const SHORTEST: Duration = Duration::from_millis(800);
const LONGEST: Duration = Duration::from_millis(1600);
/// A short program runs again until there are so many samples.
const ENOUGH_SAMPLES: usize = 100;
/// Shares of fewer samples would be chance.
const FEWEST_SAMPLES: usize = 20;
const MOST_RUNS: u32 = 20;

/// An error if the lines of the plan's language cannot be found.
pub fn check_can_sample(plan: &Plan) -> Result<()> {
    let language = plan.language.as_deref().context("no language")?;
    ensure!(
        language.family().sampler().is_some(),
        "the slow lines cannot be found for {}; that works for Python, PyPy and Java, and on Linux \
         for C, C++ and Rust",
        language.name
    );
    Ok(())
}

/// Where the plan's solution spends its time on `case`.
pub fn find_hotspots(context: Context, plan: &Plan, case: &Case) -> Result<Hotspots> {
    check_can_sample(plan)?;
    context.announce(format!("looking for the slow lines on {}", case.name));
    let plan = &plan.with_purpose(Purpose::Sampling);
    let sampling = context.with_build_kind(BuildKind::Sampled).for_one_build();
    let preparation = Solution::prepare(sampling, plan);
    let solution = match preparation.outcome? {
        Prepared::Ready(solution) => solution,
        Prepared::NoHelper(message) => bail!(message),
        Prepared::CompileError(errors) => {
            bail!("the solution does not compile with the sampler; check your flags\n{errors}")
        }
    };
    let program = solution.program.as_deref().context("no program")?;
    let case = Case {
        time_limit: Some(plan.limits(case).time.clamp(SHORTEST, LONGEST)),
        ..case.clone()
    };
    let (samples, run) = sample(context, &solution, program, &case)?;
    let mut hotspots = Hotspots {
        case: case.name,
        lines: Vec::new(),
        message: describe(&run),
    };
    if samples.len() < FEWEST_SAMPLES {
        hotspots.message = too_short(&run);
        return Ok(hotspots);
    }
    let sources = OwnSources::new(plan, &preparation.inputs, &context.workspace.root);
    hotspots.lines = costliest_lines(plan, &sources, program, &samples);
    if hotspots.lines.is_empty() {
        hotspots.message = "no sample is in a line of your own; a flag such as `-s` may have \
                            removed the line tables"
            .to_owned();
    }
    Ok(hotspots)
}

/// The stacks of one or more runs, and the report on the last.
fn sample(
    context: Context,
    solution: &Solution,
    program: &Program,
    case: &Case,
) -> Result<(Vec<Stack>, CaseReport)> {
    Slots::new(context.cache()).with(|slot| {
        let mut stacks = Vec::new();
        let mut spent = Duration::ZERO;
        let mut runs = 0;
        loop {
            let run = solution.run(case, slot, context.cancel)?;
            let new = stacks_of(program, &run, slot)?;
            let is_too_short = new.is_empty();
            stacks.extend(new);
            spent += run.usage.wall;
            runs += 1;
            let has_time = spent + run.usage.wall < cpu_bound(LONGEST) && runs < MOST_RUNS;
            if is_too_short || stacks.len() >= ENOUGH_SAMPLES || !has_time {
                return Ok((stacks, run));
            }
        }
    })
}

/// The samples that `run` has left in `slot`, of all its passes.
fn stacks_of(program: &Program, run: &CaseReport, slot: &Slot) -> Result<Vec<Stack>> {
    let mut files = vec![slot.path(WORK_FOLDER).join(SAMPLES_FILE)];
    for earlier in 1..run.pass.unwrap_or(1) {
        files.push(slot.path(&samples_of_pass(earlier)));
    }
    let mut stacks = Vec::new();
    for path in files {
        let samples = std::fs::read(path).with_context(|| {
            let message = run.message.as_deref().unwrap_or("it wrote no samples");
            format!("the program could not be sampled; check its `run` command: {message}")
        })?;
        stacks.extend(program.stacks(&decode(&samples))?);
    }
    Ok(stacks)
}

/// A sample counts for its innermost line in the solution's own folder. So the time in a library,
/// even one of the user's, counts for the line that called it.
fn costliest_lines(
    plan: &Plan,
    sources: &OwnSources,
    program: &Program,
    samples: &[Stack],
) -> Vec<Hotspot> {
    let home = resolve(plan.source.home());
    let mut own = sources.paths.clone();
    own.retain(|path| resolve(path).parent() == Some(&home) || *path == plan.source.path);
    let mut files: BTreeMap<&Path, Option<&Path>> = BTreeMap::new();
    let mut counts: BTreeMap<(&Path, usize), usize> = BTreeMap::new();
    for stack in samples {
        let innermost = stack.iter().find_map(|it| {
            let find = || {
                own.iter()
                    .copied()
                    .find(|path| program.calls_it(path, &it.file))
            };
            Some(((*files.entry(&it.file).or_insert_with(find))?, it.line))
        });
        if let Some(line) = innermost {
            *counts.entry(line).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let hotspot = |((path, line), count)| {
        Some(Hotspot {
            frame: sources.frame(path, line)?,
            share: count as f64 / samples.len() as f64,
        })
    };
    counts.into_iter().filter_map(hotspot).collect()
}

fn describe(run: &CaseReport) -> String {
    let case = &run.name;
    let time = show_duration(Duration::from_millis(
        run.usage.cpu.as_millis() as u64 / 100 * 100,
    ));
    match run.verdict {
        Verdict::TimeLimit => format!("where the first {time} of case {case} go"),
        verdict if verdict.is_failure() => {
            format!("where the time of case {case} goes, until it gets {verdict}")
        }
        _ => format!("where the time of case {case} goes"),
    }
}

fn too_short(run: &CaseReport) -> String {
    let time = show_duration(run.usage.cpu);
    format!(
        "case {} computes for only {time}, which is too short to show where the time goes",
        run.name
    )
}
