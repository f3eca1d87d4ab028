//! Tries generated inputs, from small ones upward, until one fails.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::inputs::GeneratorArgs;
use super::programs::{Attempt, Failure, Programs};
use crate::cache::Slot;
use crate::engine::context::Context;
use crate::engine::parallel::{Workers, in_order, stop_if};
use crate::engine::solution::NoAnswer;
use crate::format::LARGEST_SIZE;
use crate::model::{Cancel, Data, Event, Verdict, is_cancelled, show_duration};
use crate::text::count;

/// Sizes reach the largest after this many rounds, and are mixed from then on.
pub const RAMP_ROUNDS: usize = 200;
const DEFAULT_DURATION: Duration = Duration::from_secs(10);
/// Starting a program costs far more than a small test does, so a format packs this many together.
const PACKED_TESTS: u64 = 100;
const LARGEST_PACKED_SIZE: u32 = 30;
/// A run with checks is slow. The first rounds each get one, and then one round in `CHECKED_SHARE`.
const CHECKED_ROUNDS: usize = 40;
const CHECKED_SHARE: usize = 32;
const LARGEST_CHECKED: u64 = 20_000;
/// Sizes stop growing once `brute` needs this much longer than on its quickest input.
const SLOW_BRUTE: Duration = Duration::from_millis(250);

/// A search through generated inputs. Each round tries one.
pub struct Search<'a> {
    context: Context<'a>,
    schedule: Schedule,
    started: Instant,
    progress: Progress,
}

/// Which input each round gets, and when the search ends.
#[derive(Clone, Copy)]
struct Schedule {
    seed: u64,
    rounds: usize,
    deadline: Option<Instant>,
    /// Set once `brute` has become slow.
    size_cap: Option<u32>,
}

/// How far a search has come.
#[derive(Default)]
struct Progress {
    rounds_done: usize,
    passed: u64,
    /// In the inputs that passed.
    tests: u64,
    largest_passed: u32,
    /// How many inputs the validator or `brute` refused, and the reason for the last.
    refused: u64,
    last_refusal: Option<anyhow::Error>,
    quickest_brute: Option<Duration>,
    /// The first input at each size, until the generator is seen to use its seed.
    first_inputs: HashMap<u32, blake3::Hash>,
    has_varied: bool,
}

/// The result of one round.
struct Round {
    size: u32,
    tests: u64,
    /// Of the input, while it is not known whether the generator uses its seed.
    hash: Option<blake3::Hash>,
    /// `None` if the validator refused the input.
    attempt: Option<Attempt>,
}

impl<'a> Search<'a> {
    /// Its time starts now. With neither `runs` nor `duration`, it takes the default time.
    pub fn new(
        context: Context<'a>,
        seed: u64,
        runs: Option<usize>,
        duration: Option<Duration>,
    ) -> Self {
        let started = Instant::now();
        let duration = match runs {
            Some(_) => duration,
            None => Some(duration.unwrap_or(DEFAULT_DURATION)),
        };
        let schedule = Schedule {
            seed,
            rounds: runs.unwrap_or(usize::MAX),
            deadline: duration.map(|duration| started + duration),
            size_cap: None,
        };
        Self {
            context,
            schedule,
            started,
            progress: Progress::default(),
        }
    }

    /// How many inputs have passed.
    pub fn passed(&self) -> u64 {
        self.progress.passed
    }

    /// How many inputs have been tried.
    pub fn rounds_done(&self) -> usize {
        self.progress.rounds_done
    }

    /// The first failure. `None` if every input passed, which has then been reported.
    pub fn run(&mut self, programs: &mut Programs) -> Result<Option<Failure>> {
        match self.find_repeatable_failure(programs) {
            Ok(None) => self.report_survival(programs).map(|()| None),
            Err(error) if is_cancelled(&error) => {
                self.context.note(format!("stopped; {}", self.summary()));
                Err(error)
            }
            outcome => outcome,
        }
    }

    /// A failure that was found with the shortcuts counts only if an ordinary run fails too.
    fn find_repeatable_failure(&mut self, programs: &mut Programs) -> Result<Option<Failure>> {
        let context = self.context;
        let Some(failure) = self.find_failure(programs)? else {
            return Ok(None);
        };
        programs.end_shortcuts(context)?;
        let again = programs.slots.with(|slot| {
            let input = slot.clean(&Data::Bytes(failure.input.clone()), "generated")?;
            programs.attempt(
                &input,
                failure.args,
                failure.needs_checks,
                slot,
                context.cancel,
            )
        })?;
        if let Attempt::Failed(failure) = again {
            return Ok(Some(failure));
        }
        context.warn(format!(
            "the input for {} got {} once, and not in a second run; the solution or brute may \
             not do the same each time",
            failure.args, failure.report.verdict
        ));
        self.find_failure(programs)
    }

    /// When the cap on sizes changes, the rounds in progress are dropped and started again under it.
    pub(super) fn find_failure(&mut self, programs: &Programs) -> Result<Option<Failure>> {
        let Context { jobs, cancel, .. } = self.context;
        loop {
            let schedule = self.schedule;
            let wants_hash = programs.inputs.generator.is_some() && !self.progress.has_varied;
            let rounds = self.progress.rounds_done..schedule.rounds;
            let rounds = rounds.take_while(|&round| round == 0 || !schedule.is_over());
            let work = |round, cancel: &Cancel| {
                let slots = &programs.slots;
                slots.with(|slot| schedule.try_round(programs, round, wants_hash, slot, cancel))
            };
            let mut found = None;
            in_order(rounds, jobs, cancel, work, |round, workers| {
                found = self.record(programs, round, workers)?;
                stop_if(found.is_some() || self.schedule.size_cap != schedule.size_cap)
            })?;
            if found.is_some() || self.schedule.size_cap == schedule.size_cap {
                return Ok(found);
            }
        }
    }

    /// Counts a round, and returns its failure.
    fn record(
        &mut self,
        programs: &Programs,
        round: Round,
        workers: &Workers,
    ) -> Result<Option<Failure>> {
        let progress = &mut self.progress;
        progress.rounds_done += 1;
        if let Some(hash) = round.hash {
            progress.has_varied |= *progress.first_inputs.entry(round.size).or_insert(hash) != hash;
        }
        match round.attempt {
            None => progress.skip(anyhow!("the validator refuses it")),
            Some(Attempt::Passed(brute_time)) => {
                progress.pass(round.size, round.tests);
                self.cap_if_slow(round.size, brute_time);
            }
            Some(Attempt::Failed(failure)) => {
                match programs.confirm(self.context, failure, workers)? {
                    Some(failure) => return Ok(Some(failure)),
                    None => progress.pass(round.size, round.tests),
                }
            }
            Some(Attempt::Unanswered(reason)) => {
                self.record_unanswered(programs, round.size, reason)?
            }
        }
        let passed = count(self.progress.passed, "input");
        let largest = self.progress.largest_passed;
        self.context
            .announce(format!("{passed} passed, at sizes up to {largest}"));
        Ok(None)
    }

    fn cap_if_slow(&mut self, size: u32, brute_time: Duration) {
        // A runtime that is slow to start is just as slow on the smallest input.
        let quickest = self.progress.quickest_brute.get_or_insert(brute_time);
        *quickest = brute_time.min(*quickest);
        if brute_time > *quickest + SLOW_BRUTE {
            self.schedule.size_cap.get_or_insert(size);
        }
    }

    /// It is an error if `brute` fails, unless the input is too large for it or may be illegal.
    fn record_unanswered(
        &mut self,
        programs: &Programs,
        size: u32,
        reason: NoAnswer,
    ) -> Result<()> {
        let largest = self.progress.largest_passed;
        let error = reason.error;
        if reason.was_too_large && (1..size).contains(&largest) {
            self.context
                .warn(format!("{error:#}; going on with sizes up to {largest}"));
            self.schedule.size_cap = Some(largest);
        } else if programs.inputs.are_guessed() {
            self.progress.skip(error);
        } else {
            return Err(error);
        }
        Ok(())
    }

    fn report_survival(&self, programs: &Programs) -> Result<()> {
        let progress = &self.progress;
        if progress.refused > 3 * progress.passed
            && let Some(reason) = &progress.last_refusal
        {
            bail!(
                "{} of the format's {} were refused, so too little was tested; correct the \
                 format or the program that refuses them, or write a generator. For one of them: {reason:#}",
                progress.refused,
                count(progress.refused + progress.passed, "input")
            );
        }
        let mut verdict = Verdict::Accepted;
        let mut message = self.summary();
        if !programs.knows_answers() {
            verdict = Verdict::NotJudged;
            message += "; no output was compared with an answer";
        }
        if let Some(doubt) = programs.inputs.doubt() {
            verdict = Verdict::NotJudged;
            message += &format!("; they come from the guessed format, and {doubt}");
        }
        if self.ignores_seed(programs)? {
            self.context.warn(format!(
                "{} prints the same input for every seed; seed it with its first argument",
                programs.inputs.title()
            ));
        }
        self.context.emit(Event::Survived {
            subject: programs.solution.plan.subject(),
            verdict,
            inputs: progress.passed,
            tests: progress.tests,
            seed: self.schedule.seed,
            message,
        });
        Ok(())
    }

    fn summary(&self) -> String {
        let progress = &self.progress;
        let mut text = count(progress.passed, "input");
        if progress.tests > progress.passed {
            text += &format!(" with {}", count(progress.tests, "test"));
        }
        let time = show_duration(self.started.elapsed());
        text += &format!(
            " passed in {time}, at sizes up to {}",
            progress.largest_passed
        );
        if self.schedule.size_cap.is_some() {
            text += ", where brute gets slow or needs too much memory";
        }
        if progress.refused > 0 {
            text += &format!("; {} more refused", progress.refused);
        }
        format!("{text} (--seed {})", self.schedule.seed)
    }

    /// Whether the seed makes no difference to the generator.
    fn ignores_seed(&self, programs: &Programs) -> Result<bool> {
        const PROBES: usize = 6;
        let progress = &self.progress;
        if progress.has_varied || progress.passed == 0 || programs.inputs.generator.is_none() {
            return Ok(false);
        }
        let input = |round: usize| {
            let args = GeneratorArgs::for_round(self.schedule.seed, round, progress.largest_passed);
            let cancel = self.context.cancel;
            programs
                .slots
                .with(|slot| slot.read(&programs.inputs.generate(args, slot, cancel)?.path))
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

impl Schedule {
    fn is_over(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn size(&self, round: usize) -> u32 {
        let cap = self.size_cap.unwrap_or(LARGEST_SIZE);
        let ramp = self.rounds.min(RAMP_ROUNDS);
        if round < ramp {
            let rising = 1 + round as u32 * (LARGEST_SIZE - 1) / (ramp as u32 - 1).max(1);
            if rising <= cap {
                return rising;
            }
        }
        let random = GeneratorArgs::for_round(!self.seed, round, 0).seed >> 8;
        // Small inputs are cheap, and hold most of the corner cases.
        if round.is_multiple_of(2) {
            1 + random % cap.min(10)
        } else {
            1 + random % cap
        }
    }

    fn args(&self, programs: &Programs, round: usize) -> GeneratorArgs {
        let mut args = GeneratorArgs::for_round(self.seed, round, self.size(round));
        // One illegal test spoils its whole input. If that can happen, only half of the inputs are packed.
        let may_be_illegal = programs.inputs.are_guessed() || programs.inputs.validator.is_some();
        if args.size <= LARGEST_PACKED_SIZE && (!may_be_illegal || round % 4 >= 2) {
            args.tests = Some(PACKED_TESTS);
        }
        args
    }

    /// Generates the input of round `number`, and tries it.
    fn try_round(
        &self,
        programs: &Programs,
        number: usize,
        wants_hash: bool,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Round> {
        let args = self.args(programs, number);
        let mut round = Round {
            size: args.size,
            tests: 0,
            hash: None,
            attempt: None,
        };
        // A guess may lack the limit that keeps a large input possible.
        let may_lack_limit = programs.inputs.are_guessed() && programs.inputs.validator.is_none();
        let input = match programs.inputs.generate_legal(args, slot, cancel) {
            Ok(Some(input)) => input,
            Ok(None) => return Ok(round),
            Err(error) if may_lack_limit && !cancel.is_cancelled() => {
                let was_too_large = true;
                round.attempt = Some(Attempt::Unanswered(NoAnswer {
                    error,
                    was_too_large,
                }));
                return Ok(round);
            }
            Err(error) => return Err(error),
        };
        round.tests = input.tests;
        if wants_hash && number < RAMP_ROUNDS {
            round.hash = Some(blake3::hash(&slot.read(&input.path)?));
        }
        let with_checks = (number < CHECKED_ROUNDS || number.is_multiple_of(CHECKED_SHARE))
            && input.path.metadata()?.len() <= LARGEST_CHECKED;
        round.attempt = Some(programs.attempt(&input.path, args, with_checks, slot, cancel)?);
        Ok(round)
    }
}

impl Progress {
    fn pass(&mut self, size: u32, tests: u64) {
        self.passed += 1;
        self.tests += tests;
        self.largest_passed = self.largest_passed.max(size);
    }

    fn skip(&mut self, reason: anyhow::Error) {
        self.refused += 1;
        self.last_refusal = Some(reason);
    }
}
