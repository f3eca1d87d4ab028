//! Makes a failing input smaller, for as long as the verdict stays the same.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::edits::{Document, Edit, Pass};
use super::rig::{Draw, Rig};
use super::search::{Attempt, Failure};
use crate::engine::{Context, Slot, in_order};
use crate::model::ByteSize;
use crate::process::{Cancel, is_cancelled};

/// For each of the two stages.
const BUDGET: Duration = Duration::from_secs(10);
const SEEDS_FOR_A_SIZE: usize = 100;
const EDITS_AT_ONCE: usize = 128;

pub struct Shrinker<'a> {
    pub context: Context<'a>,
    pub rig: &'a Rig,
    pub seed: u64,
    /// It is sound at every moment, so that an interruption loses nothing.
    pub best: Failure,
}

impl Shrinker<'_> {
    pub fn run(&mut self) {
        // Whatever stops a stage, the best so far still stands.
        let _ = self.try_smaller_sizes(Instant::now() + BUDGET);
        if self.rig.validator.is_some() {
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
        let (context, rig) = (self.context, self.rig);
        let work = |place: usize, cancel: &Cancel| match rig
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
                    && let Some(failure) = failure.confirmed(rig, workers, context.cancel)?
                    && failure.verdict == self.best.verdict
                {
                    self.best = failure;
                    adopted = Some(place);
                }
                context.announce(format!(
                    "found {}; shrinking it, now {}",
                    self.best.verdict,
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
        let (rig, seed, found_at) = (self.rig, self.seed, self.best.draw.size);
        let sizes = std::iter::successors(Some(1), |&size| {
            (size < found_at).then(|| (size + 1 + size / 3).min(found_at))
        });
        for size in sizes.take_while(|_| Instant::now() < deadline) {
            let longest = self.best.input.len() as u64;
            let shorter =
                self.try_each(SEEDS_FOR_A_SIZE, deadline, true, |place, slot, cancel| {
                    let draw = Draw::new(seed.wrapping_add(u64::from(size) << 32), place, size);
                    let input = rig.generate_legal(draw, slot, cancel)?;
                    (input.metadata()?.len() < longest)
                        .then(|| Attempt::on(rig, &input, draw, slot, cancel))
                        .transpose()
                })?;
            if shorter.is_some() {
                break;
            }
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
        let (rig, mut from) = (self.rig, 0);
        'documents: while Instant::now() < deadline {
            let (input, draw) = (self.best.input.clone(), self.best.draw);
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
                        let legal = rig.propose(&document.apply(&batch[place].2), slot, cancel)?;
                        legal
                            .map(|input| Attempt::on(rig, &input, draw, slot, cancel))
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
