//! Runs both builds on each input of a check.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::probes::{Made, Probe};
use super::validators::PackageValidators;
use crate::cache::Slot;
use crate::engine::context::Context;
use crate::engine::parallel::{Workers, in_order, stop_if};
use crate::engine::stress::Programs;
use crate::model::{ByteSize, Cancel, CaseReport, Data, Event, Extreme, Verdict, lock};
use crate::problem::Case;
use crate::text::count;

/// Each such input takes the whole time limit, and more of them would say little more.
const MOST_TOO_SLOW: usize = 3;

/// What a check has run.
#[derive(Default)]
pub struct Runs {
    pub tried: Vec<Tried>,
    /// For each shape that had no valid input, the reason.
    pub skipped: Vec<anyhow::Error>,
    /// How many shapes were left when it stopped.
    pub untried: usize,
    /// What the inputs have passed, beside the problem's own validator.
    pub validators: PackageValidators,
}

/// The runs on one input.
pub struct Tried {
    pub description: String,
    pub is_large: bool,
    pub is_from_generator: bool,
    pub optimised: CaseReport,
    /// `NA` if the build with checks ran out of time, memory or stack, which says nothing.
    pub checked: Option<CaseReport>,
    /// The input, if it is kept.
    pub kept: Option<Case>,
}

impl Tried {
    /// The run that fails. The crash of a build with checks says the most.
    pub fn failure(&self) -> Option<&CaseReport> {
        let mut reports = self.checked.iter().chain([&self.optimised]);
        reports.find(|report| report.verdict.is_failure())
    }

    /// Whether the optimised build used over half of the time limit.
    pub fn is_slow(&self) -> bool {
        self.optimised.usage.cpu > self.optimised.limits.time / 2
    }

    /// Whether the optimised build used over half of the memory limit.
    pub fn is_heavy(&self) -> bool {
        self.optimised.usage.memory.0 > self.optimised.limits.memory.0 / 2
    }
}

/// What a worker has done with a probe.
enum Progress {
    Skipped(anyhow::Error),
    /// An earlier probe has the same input.
    Repeated,
    /// The runs are `None` if the input is slow, and so must be timed with nothing beside it.
    Ran(Made, Option<Box<Tried>>),
}

/// Runs each probe, and emits its `extreme` events. After `deadline`, it starts no new one.
pub fn run_all(context: Context, programs: &Programs, deadline: Option<Instant>) -> Result<Runs> {
    let probes = Probe::all(&programs.inputs);
    let validators = PackageValidators::build(context, &programs.solution.plan)?;
    let runner = Runner {
        validators: &validators,
        context,
        programs,
        first_with: Mutex::default(),
    };
    let mut runs = Runs {
        untried: probes.len(),
        ..Runs::default()
    };
    let mut seen = HashSet::new();
    let work = |(index, &probe), cancel: &Cancel| {
        let progress = programs
            .slots
            .with(|slot| runner.start(index, probe, slot, cancel))?;
        Ok((probe, progress))
    };
    context.announce(runs.progress());
    let all = probes.iter().enumerate();
    in_order(
        all,
        context.jobs,
        context.cancel,
        work,
        |(probe, progress), workers| {
            runs.untried -= 1;
            match progress {
                Progress::Skipped(reason) => runs.skipped.push(reason),
                Progress::Ran(made, tried) if seen.insert(blake3::hash(&made.bytes)) => {
                    let tried = runner.finish(probe, &made, tried, workers)?;
                    runner.record(probe, &made, tried, &mut runs)?;
                }
                Progress::Ran(..) | Progress::Repeated => {}
            }
            context.announce(runs.progress());
            stop_if(runs.has_enough(deadline))
        },
    )?;
    Ok(Runs { validators, ..runs })
}

impl Runs {
    /// Whether any input was at the limits.
    pub fn has_large(&self) -> bool {
        self.tried.iter().any(|tried| tried.is_large)
    }

    /// The spinner's text.
    fn progress(&self) -> String {
        let mut text = format!(
            "checking at the limits: {} left",
            count(self.untried, "shape")
        );
        if let Some(failure) = self.tried.iter().find_map(Tried::failure) {
            text += &format!("; {} so far", failure.verdict);
        }
        text
    }

    fn has_enough(&self, deadline: Option<Instant>) -> bool {
        let is_too_slow = |tried: &&Tried| tried.optimised.verdict == Verdict::TimeLimit;
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        (is_late && self.has_large())
            || self.tried.iter().filter(is_too_slow).count() >= MOST_TOO_SLOW
    }
}

struct Runner<'a> {
    context: Context<'a>,
    programs: &'a Programs,
    validators: &'a PackageValidators,
    /// The first probe that is known to have each input.
    first_with: Mutex<HashMap<blake3::Hash, usize>>,
}

impl Runner<'_> {
    /// Beside other runs, a program is slower. So it is stopped at half of its limit.
    fn start(&self, index: usize, probe: Probe, slot: &Slot, cancel: &Cancel) -> Result<Progress> {
        let made = match probe.make(&self.programs.inputs, self.validators, slot, cancel)? {
            Ok(made) => made,
            Err(reason) => return Ok(Progress::Skipped(reason)),
        };
        let hash = blake3::hash(&made.bytes);
        if *lock(&self.first_with).entry(hash).or_insert(index) < index {
            return Ok(Progress::Repeated);
        }
        let limit = self.programs.solution.plan.time_limit;
        let is_alone = self.context.jobs == 1;
        let allowed = if is_alone { limit } else { limit / 2 };
        let mut tried = self.run(probe, &made, allowed, slot, cancel)?;
        if !is_alone && tried.optimised.verdict == Verdict::TimeLimit {
            return Ok(Progress::Ran(made, None));
        }
        tried.optimised.limits.time = limit;
        Ok(Progress::Ran(made, Some(tried.into())))
    }

    fn finish(
        &self,
        probe: Probe,
        made: &Made,
        tried: Option<Box<Tried>>,
        workers: &Workers,
    ) -> Result<Tried> {
        if let Some(tried) = tried {
            return Ok(*tried);
        }
        self.context
            .announce(format!("timing this alone: {}", made.description));
        let limit = self.programs.solution.plan.time_limit;
        let run = |slot: &Slot| self.run(probe, made, limit, slot, self.context.cancel);
        workers.alone(|| self.programs.slots.with(run))
    }

    fn run(
        &self,
        probe: Probe,
        made: &Made,
        time_limit: Duration,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Tried> {
        let programs = self.programs;
        let input = Data::File(slot.write("extreme", &made.bytes)?);
        let mut case = Case::new(probe.case_name(), input, None);
        case.time_limit = Some(time_limit);
        let mut optimised = programs.solution.grade(&case, slot, cancel)?;
        let mut checked = None;
        // An overflow often shows as a crash or a wrong output. Running out of a resource would
        // only take longer with checks.
        if !optimised.verdict.is_over_limit() {
            // Its profile multiplies this, and a fault seldom needs a long run.
            case.time_limit = Some(programs.solution.plan.time_limit / 2);
            checked = programs.run_with_checks(&case, slot, cancel)?;
        }
        if optimised.verdict == Verdict::NotJudged {
            optimised.verdict = Verdict::Accepted;
            optimised.message = None;
        }
        Ok(Tried {
            description: made.description.clone(),
            is_large: probe.is_large(),
            is_from_generator: probe.is_from_generator(),
            optimised,
            checked,
            kept: None,
        })
    }

    /// Keeps the input if it is worth a look, and emits the runs.
    fn record(&self, probe: Probe, made: &Made, mut tried: Tried, runs: &mut Runs) -> Result<()> {
        if tried.optimised.verdict == Verdict::JudgeError {
            let error = anyhow!(
                "on {}, {}",
                made.description,
                tried.optimised.named_message()
            );
            // A checker may fail because the input is invalid.
            if !self.programs.inputs.are_guessed() {
                return Err(error);
            }
            runs.skipped.push(error);
            return Ok(());
        }
        let plan = &self.programs.solution.plan;
        let mut path = None;
        if tried.failure().is_some() || tried.is_slow() || tried.is_heavy() {
            let name = probe.case_name();
            let cache = self.context.cache();
            let kept = cache.keep_input(&plan.problem.id, &name, &made.bytes, None)?;
            tried.kept = Some(Case::new(name, Data::File(kept.clone()), None));
            path = Some(kept);
        }
        let builds = [
            Some(&self.programs.solution),
            self.programs.checked.as_ref(),
        ];
        let reports = [Some(&tried.optimised), tried.checked.as_ref()];
        for (build, report) in builds
            .into_iter()
            .flatten()
            .zip(reports.into_iter().flatten())
        {
            self.context.emit(Event::Extreme {
                subject: build.plan.subject(),
                extreme: Box::new(Extreme {
                    shape: made.description.clone(),
                    verdict: report.verdict,
                    usage: report.usage,
                    input_bytes: ByteSize(made.bytes.len() as u64),
                    message: report.message.clone(),
                    path: path.clone(),
                }),
            });
        }
        runs.tried.push(tried);
        Ok(())
    }
}
