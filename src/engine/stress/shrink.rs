//! Makes a failing input smaller, for as long as the verdict stays the same.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::edits::{Document, Edit, Pass};
use super::inputs::{GeneratorArgs, Input};
use super::programs::Programs;
use super::search::{Attempt, Failure};
use crate::cache::Slot;
use crate::engine::{Context, in_order};
use crate::format::Format;
use crate::model::{ByteSize, Cancel, is_cancelled, lock};

/// For each stage.
const BUDGET: Duration = Duration::from_secs(10);
const SEEDS_FOR_A_SIZE: usize = 100;
const EDITS_AT_ONCE: usize = 128;

/// A search for a smaller failure.
pub struct Shrinker<'a> {
    pub context: Context<'a>,
    pub programs: &'a Programs,
    pub seed: u64,
    /// It is sound at every moment, so that an interruption loses nothing.
    pub best: Failure,
}

impl Shrinker<'_> {
    /// Improves `best`, until nothing helps or the time is up.
    pub fn run(&mut self) {
        // Whatever stops a stage, the best so far still stands.
        let inputs = &self.programs.inputs;
        if inputs.generator.is_some() {
            let _ = self.try_smaller_sizes(Instant::now() + BUDGET);
        }
        if let Some(format) = &inputs.format {
            let _ = self.try_format(&format.format, Instant::now() + BUDGET);
        }
        if inputs.validator.is_some() {
            let _ = self.try_edits(Instant::now() + BUDGET);
        }
    }

    /// Tries `count` inputs in order. Each that fails alike and is no longer becomes the best, and
    /// `wants_more` says whether to go on. Returns the place of the last such input.
    fn try_each(
        &mut self,
        count: usize,
        deadline: Instant,
        wants_more: bool,
        attempt: impl Fn(usize, &Slot, &Cancel) -> Result<Option<Attempt>> + Sync,
    ) -> Result<Option<usize>> {
        let (context, programs) = (self.context, self.programs);
        let work = |place: usize, cancel: &Cancel| match programs
            .slots
            .with(|slot| attempt(place, slot, cancel))
        {
            // An input that breaks a helper is simply of no use.
            Err(error) if !is_cancelled(&error) => Ok(None),
            attempt => attempt,
        };
        let mut adopted = None;
        in_order(
            0..count,
            context.jobs,
            context.cancel,
            work,
            |place, attempt, workers| {
                if let Some(Attempt::Failed(failure)) = attempt
                    && (!wants_more || failure.input.len() < self.best.input.len())
                    && let Some(failure) = failure.confirmed(context, programs, workers)?
                    && failure.report.verdict == self.best.report.verdict
                {
                    self.best = failure;
                    adopted = Some(place);
                }
                context.announce(format!(
                    "found {}; shrinking it, now {}",
                    self.best.report.verdict,
                    ByteSize(self.best.input.len() as u64)
                ));
                let goes_on = (wants_more || adopted.is_none()) && Instant::now() < deadline;
                Ok(if goes_on {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            },
        )?;
        Ok(adopted)
    }

    fn try_smaller_sizes(&mut self, deadline: Instant) -> Result<()> {
        let (programs, seed, found_at) = (self.programs, self.seed, self.best.args.size);
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < found_at).then(|| (size + 1 + size / 3).min(found_at))
        });
        for size in sizes.take_while(|_| Instant::now() < deadline) {
            let (longest, with_checks) = (self.best.input.len() as u64, self.best.needs_checks);
            let shorter =
                self.try_each(SEEDS_FOR_A_SIZE, deadline, true, |place, slot, cancel| {
                    let args =
                        GeneratorArgs::new(seed.wrapping_add(u64::from(size) << 32), place, size);
                    let Some(Input { path, .. }) =
                        programs.inputs.generate_legal(args, slot, cancel)?
                    else {
                        return Ok(None);
                    };
                    (path.metadata()?.len() < longest)
                        .then(|| Attempt::on(programs, &path, args, with_checks, slot, cancel))
                        .transpose()
                })?;
            if shorter.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// After a step that holds, it goes on from the same place; and ends once a whole round brings nothing.
    fn try_format(&mut self, format: &Format, deadline: Instant) -> Result<()> {
        let (programs, useless, mut from) = (self.programs, Mutex::new(HashSet::new()), 0);
        while Instant::now() < deadline {
            let (input, args, with_checks) = (
                String::from_utf8_lossy(&self.best.input).into_owned(),
                self.best.args,
                self.best.needs_checks,
            );
            let Some(shrinks): Option<crate::format::Shrinks> = format.shrinks(&input) else {
                break;
            };
            let count = shrinks.count();
            let adopted = self.try_each(count, deadline, false, |place, slot, cancel| {
                let Some(text) = shrinks.get((from + place) % count) else {
                    return Ok(None);
                };
                let hash = blake3::hash(text.as_bytes());
                if lock(&useless).contains(&hash) {
                    return Ok(None);
                }
                let legal = programs.inputs.propose(text.as_bytes(), slot, cancel)?;
                let attempt = legal
                    .map(|input| Attempt::on(programs, &input, args, with_checks, slot, cancel))
                    .transpose()?;
                lock(&useless)
                    .extend((!matches!(attempt, Some(Attempt::Failed(_)))).then_some(hash));
                Ok(attempt)
            })?;
            let Some(place) = adopted else { break };
            // A step that gains much changes what is worth trying.
            from = if self.best.input.len() * 8 < input.len() * 7 {
                0
            } else {
                (from + place) % count
            };
        }
        Ok(())
    }

    fn try_edits(&mut self, deadline: Instant) -> Result<()> {
        let mut tried = HashSet::new();
        loop {
            let before = self.best.input.clone();
            for pass in Pass::ALL {
                for stride in Document::new(&self.best.input).strides(pass) {
                    self.sweep(pass, stride, deadline, &mut tried)?;
                }
            }
            if self.best.input == before {
                return Ok(());
            }
        }
    }

    /// After an edit that holds, what follows has moved up, so the sweep goes on from near there.
    fn sweep(
        &mut self,
        pass: Pass,
        stride: usize,
        deadline: Instant,
        tried: &mut HashSet<blake3::Hash>,
    ) -> Result<()> {
        const STEP_BACK: usize = 12;
        let (programs, mut from) = (self.programs, 0);
        'documents: while Instant::now() < deadline {
            let (input, args, with_checks) = (
                self.best.input.clone(),
                self.best.args,
                self.best.needs_checks,
            );
            let document = Document::new(&input);
            let mut edits = document.edits(pass, stride).enumerate().skip(from);
            while Instant::now() < deadline {
                let batch: Vec<(usize, Edit)> = edits.by_ref().take(EDITS_AT_ONCE).collect();
                if batch.is_empty() {
                    return Ok(());
                }
                let mut fresh = HashSet::new();
                let hashed = batch
                    .into_iter()
                    .map(|(at, edit)| (at, blake3::hash(&document.apply(&edit)), edit));
                let batch: Vec<_> = hashed
                    .filter(|(_, hash, _)| !tried.contains(hash) && fresh.insert(*hash))
                    .collect();
                let adopted =
                    self.try_each(batch.len(), deadline, false, |place, slot, cancel| {
                        let legal = programs.inputs.propose(
                            &document.apply(&batch[place].2),
                            slot,
                            cancel,
                        )?;
                        legal
                            .map(|input| {
                                Attempt::on(programs, &input, args, with_checks, slot, cancel)
                            })
                            .transpose()
                    })?;
                tried.extend(
                    batch
                        .iter()
                        .take(adopted.map_or(batch.len(), |place| place + 1))
                        .map(|(_, hash, _)| *hash),
                );
                if let Some(place) = adopted {
                    from = batch[place].0.saturating_sub(STEP_BACK);
                    continue 'documents;
                }
            }
        }
        Ok(())
    }
}
