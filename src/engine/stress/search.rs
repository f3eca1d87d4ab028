//! Tries generated inputs, from small ones upward, until one fails.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::inputs::{GeneratorArgs, Input};
use super::programs::Programs;
use crate::cache::Slot;
use crate::engine::{Context, Neighbours, NoAnswer, Workers, in_order, time_alone};
use crate::format::LARGEST_SIZE;
use crate::model::{Cancel, CaseReport, Data, Verdict};
use crate::problem::Case;
use crate::text::count;

/// Sizes reach the largest after this many rounds, and are mixed from then on.
pub const RAMP_ROUNDS: usize = 200;
/// Starting a program costs far more than a small test does, so a format packs this many together.
const PACKED_TESTS: u64 = 100;
const LARGEST_PACKED_SIZE: u32 = 30;
/// A checked run is slow. The first so many rounds get one, and then one round in `CHECKED_SHARE`.
const CHECKED_ROUNDS: usize = 40;
const CHECKED_SHARE: usize = 32;
const LARGEST_CHECKED: u64 = 20_000;
const SLOW_BRUTE: Duration = Duration::from_millis(250);

/// An input that the solution fails.
#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub report: Box<CaseReport>,
    /// What the generator was asked for the input that this came from.
    pub args: GeneratorArgs,
    /// Only the build with checks fails on it.
    pub needs_checks: bool,
}

/// What came of one input.
pub enum Attempt {
    /// With the time that `brute` took.
    Passed(Duration),
    Failed(Failure),
    Unanswered(NoAnswer),
    /// By the validator.
    Refused,
}

impl Attempt {
    /// Answers `input`, and judges the solution on it; and then its checked build too, if `with_checks`.
    pub fn on(
        programs: &Programs,
        input: &Path,
        args: GeneratorArgs,
        with_checks: bool,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Self> {
        match programs.solve(input, args, slot, cancel)? {
            Ok((case, brute_time)) => {
                Ok(
                    Failure::on(programs, &case, args, with_checks, slot, cancel)?
                        .map_or(Self::Passed(brute_time), Self::Failed),
                )
            }
            Err(no_answer) => Ok(Self::Unanswered(no_answer)),
        }
    }
}

impl Failure {
    /// How the solution fails `case`, if it does.
    pub fn on(
        programs: &Programs,
        case: &Case,
        args: GeneratorArgs,
        with_checks: bool,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        let mut graded = programs.grade(case, false, args, slot, cancel)?;
        let needs_checks =
            with_checks && programs.checked.is_some() && !graded.report.verdict.is_failure();
        if needs_checks {
            graded = programs.grade(case, true, args, slot, cancel)?;
        }
        if !graded.report.verdict.is_failure()
            || (needs_checks && graded.report.verdict != Verdict::RuntimeError)
        {
            return Ok(None);
        }
        let answer = graded
            .files
            .answer
            .map(|answer| slot.read(&answer))
            .transpose()?;
        Ok(Some(Self {
            input: slot.read(&graded.files.input)?,
            answer,
            report: graded.report.into(),
            args,
            needs_checks,
        }))
    }
    /// The input and its answer, as a case.
    pub fn case(&self, name: String) -> Case {
        Case::new(
            name,
            Data::Bytes(self.input.clone()),
            self.answer.clone().map(Data::Bytes),
        )
    }

    /// A `TLE` among other runs counts only if it holds alone.
    pub fn confirmed(
        self,
        context: Context,
        programs: &Programs,
        workers: &Workers,
    ) -> Result<Option<Self>> {
        let rerun = || {
            programs.slots.with(|slot| {
                programs.grade(
                    &self.case(String::new()),
                    self.needs_checks,
                    self.args,
                    slot,
                    context.cancel,
                )
            })
        };
        Ok(
            match time_alone(
                context,
                &self.report,
                true,
                Neighbours {
                    workers,
                    draft: None,
                },
                rerun,
            )? {
                Some(run) => run.report.verdict.is_failure().then_some(Self {
                    report: run.report.into(),
                    ..self
                }),
                None => Some(self),
            },
        )
    }
}

/// A search through generated inputs.
pub struct InputSearch<'a> {
    pub context: Context<'a>,
    pub programs: &'a Programs,
    pub seed: u64,
    pub rounds: usize,
    pub deadline: Option<Instant>,
}

/// How far a search has come.
#[derive(Default)]
pub struct Progress {
    /// Of the rounds, those that are over.
    pub next_round: usize,
    pub passed: u64,
    /// In the inputs that passed.
    pub tests: u64,
    /// Why the last input that was taken for illegal was, and how many were.
    pub illegal: Option<(anyhow::Error, u64)>,
    pub largest_passed: u32,
    /// Set once `brute` has become slow.
    pub size_cap: Option<u32>,
    quickest_brute: Option<Duration>,
    /// The first input at each size, until the generator is seen to vary.
    first_inputs: HashMap<u32, blake3::Hash>,
    has_varied: bool,
}

impl InputSearch<'_> {
    /// The first failure, if there is one within the rounds and the time.
    pub fn run(&self, progress: &mut Progress) -> Result<Option<Failure>> {
        loop {
            let cap = progress.size_cap;
            let failure = self.run_under_cap(progress)?;
            if failure.is_some() || progress.size_cap == cap {
                return Ok(failure);
            }
        }
    }

    fn args(&self, round: usize, cap: u32) -> GeneratorArgs {
        let ramp = self.rounds.min(RAMP_ROUNDS);
        let mixed = GeneratorArgs::new(!self.seed, round, 0).seed >> 8;
        let size =
            match 1 + (round * (LARGEST_SIZE as usize - 1) / (ramp - 1).max(1)).min(1000) as u32 {
                rising if round < ramp && rising <= cap => rising,
                // Small inputs are cheap, and hold most of the odd corners.
                _ if round.is_multiple_of(2) => 1 + mixed % cap.min(10),
                _ => 1 + mixed % cap,
            };
        // One illegal test would spoil all the rest, so a guess is not always packed.
        let is_packed = size <= LARGEST_PACKED_SIZE
            && (round % 4 >= 2
                || !self.programs.inputs.are_guessed() && self.programs.inputs.validator.is_none());
        GeneratorArgs {
            tests: is_packed.then_some(PACKED_TESTS),
            ..GeneratorArgs::new(self.seed, round, size)
        }
    }

    /// Ends early when the cap on sizes changes, since the rounds in hand went by the old one.
    fn run_under_cap(&self, progress: &mut Progress) -> Result<Option<Failure>> {
        let Self {
            context, programs, ..
        } = *self;
        let (cap, wants_hash) = (progress.size_cap, !progress.has_varied);
        let args = |round: usize| self.args(round, cap.unwrap_or(LARGEST_SIZE));
        let attempt = |round: usize, cancel: &Cancel| {
            if round > 0
                && self
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
            {
                return Ok(None);
            }
            programs.slots.with(|slot| {
                let Some(Input { path, tests }) =
                    programs.inputs.generate_legal(args(round), slot, cancel)?
                else {
                    return Ok(Some((Attempt::Refused, None, 0)));
                };
                let hash =
                    (wants_hash && round < RAMP_ROUNDS && programs.inputs.generator.is_some())
                        .then(|| slot.read(&path))
                        .transpose()?;
                let with_checks = (round < CHECKED_ROUNDS || round.is_multiple_of(CHECKED_SHARE))
                    && path.metadata()?.len() <= LARGEST_CHECKED;
                Ok(Some((
                    Attempt::on(programs, &path, args(round), with_checks, slot, cancel)?,
                    hash.map(|bytes| blake3::hash(&bytes)),
                    tests,
                )))
            })
        };

        let mut found = None;
        in_order(
            progress.next_round..self.rounds,
            context.jobs,
            context.cancel,
            attempt,
            |round, attempt, workers| {
                let Some((attempt, hash, tests)) = attempt else {
                    return Ok(ControlFlow::Break(()));
                };
                let size = args(round).size;
                progress.next_round = round + 1;
                progress.has_varied |= hash
                    .is_some_and(|hash| *progress.first_inputs.entry(size).or_insert(hash) != hash);
                match attempt {
                    Attempt::Passed(brute_time) => progress.count(size, tests, Some(brute_time)),
                    Attempt::Refused => progress.pass_over(anyhow!("the validator refuses it")),
                    Attempt::Failed(failure) => {
                        match failure.confirmed(context, programs, workers)? {
                            None => progress.count(size, tests, None),
                            failure => found = failure,
                        }
                    }
                    Attempt::Unanswered(none)
                        if none.was_too_slow && (1..size).contains(&progress.largest_passed) =>
                    {
                        context.warn(format!(
                            "{:#}; going on with sizes up to {}",
                            none.error, progress.largest_passed
                        ));
                        progress.size_cap = Some(progress.largest_passed);
                    }
                    Attempt::Unanswered(none) if programs.inputs.are_guessed() => {
                        progress.pass_over(none.error)
                    }
                    Attempt::Unanswered(none) => return Err(none.error),
                }
                context.announce(format!(
                    "{} passed, at sizes up to {}",
                    count(progress.passed, "input"),
                    progress.largest_passed
                ));
                let goes_on = found.is_none() && progress.size_cap == cap;
                Ok(if goes_on {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )?;
        Ok(found)
    }

    /// Whether the seed makes no difference to the generator.
    pub fn ignores_seed(&self, progress: &Progress) -> Result<bool> {
        const PROBES: usize = 6;
        if progress.has_varied || progress.passed == 0 || self.programs.inputs.generator.is_none() {
            return Ok(false);
        }
        let input = |round: usize| {
            let args = GeneratorArgs::new(self.seed, round, progress.largest_passed);
            self.programs.slots.with(|slot| {
                slot.read(
                    &self
                        .programs
                        .inputs
                        .generate(args, slot, self.context.cancel)?
                        .path,
                )
            })
        };
        let first = input(0)?;
        for round in 1..PROBES {
            if input(round)? != first {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Progress {
    fn pass_over(&mut self, reason: anyhow::Error) {
        self.illegal = Some((
            reason,
            self.illegal.as_ref().map_or(1, |illegal| illegal.1 + 1),
        ));
    }

    fn count(&mut self, size: u32, tests: u64, brute_time: Option<Duration>) {
        self.tests += tests;
        self.passed += 1;
        self.largest_passed = self.largest_passed.max(size);
        let Some(time) = brute_time else {
            return;
        };
        // A runtime that is slow to start is as slow on the smallest input.
        let quickest = *self.quickest_brute.insert(
            self.quickest_brute
                .map_or(time, |quickest| quickest.min(time)),
        );
        if time > quickest + SLOW_BRUTE && self.size_cap.is_none() {
            self.size_cap = Some(size);
        }
    }
}
