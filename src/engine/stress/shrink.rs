//! Makes a failing input smaller, for as long as the verdict stays the same.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::candidates::{BlindEdits, Candidate, Candidates, FormatEdits, List, SmallerSizes};
use super::programs::{Attempt, Failure, Programs};
use crate::cache::Slot;
use crate::engine::context::Context;
use crate::engine::parallel::{in_order, stop_if};
use crate::model::{Budget, ByteSize, Cancel, is_cancelled};

/// The budget of each source of candidates. A step is one candidate.
const TIME: Duration = Duration::from_secs(10);
const STEPS: u64 = 5000;

/// The smallest failure that is found. After Ctrl-C, it is the smallest so far.
pub fn shrink(context: Context, programs: &Programs, seed: u64, mut best: Failure) -> Failure {
    let inputs = &programs.inputs;
    let shrinker = || Shrinker::new(context, programs, Budget::new(TIME, STEPS));
    if inputs.generator.is_some() {
        best = shrinker().run(SmallerSizes { seed }, best);
    }
    if let Some(format) = &inputs.format {
        best = shrinker().run(FormatEdits::new(&format.format), best);
    }
    if inputs.validator.is_some() {
        best = shrinker().run(BlindEdits::default(), best);
    }
    best
}

/// Shrinks a failure with one source of candidates.
pub struct Shrinker<'a> {
    context: Context<'a>,
    programs: &'a Programs,
    budget: Budget,
    /// No candidate is tried twice.
    tried: HashSet<blake3::Hash>,
}

impl<'a> Shrinker<'a> {
    /// It stops when `budget` is spent.
    pub fn new(context: Context<'a>, programs: &'a Programs, budget: Budget) -> Self {
        Self {
            context,
            programs,
            budget,
            tried: HashSet::new(),
        }
    }

    /// Improves `best`, until no candidate in a whole list fails as it does.
    pub fn run(mut self, mut source: impl Candidates, mut best: Failure) -> Failure {
        let mut start = None;
        while !self.budget.is_spent() {
            match self.first_failing(source.list(&best, start), &best) {
                Ok(Some((position, smaller))) => {
                    let kept = smaller.input.len() as f64 / best.input.len() as f64;
                    start = source.resume(position, kept);
                    best = smaller;
                }
                Ok(None) if start.is_some() => start = None,
                // After an error, the best failure so far is still valid.
                Ok(None) | Err(_) => break,
            }
        }
        best
    }

    /// The first new candidate in `list` that gets the verdict of `best`.
    fn first_failing<P: Send>(
        &mut self,
        list: List<P>,
        best: &Failure,
    ) -> Result<Option<(P, Failure)>> {
        let context = self.context;
        let programs = self.programs;
        let Context { jobs, cancel, .. } = context;
        let verdict = best.report.verdict;
        let size = ByteSize(best.input.len() as u64);
        // The workers read ahead, so `tried` changes only afterwards. Then timing changes no result.
        let mut listed = HashSet::new();
        let list = list.map(|(position, candidate)| {
            let hashed = candidate.map(|candidate| (hash(&candidate), candidate));
            let new = hashed.filter(|(hash, _)| !self.tried.contains(hash) && listed.insert(*hash));
            (position, new)
        });
        let work = |(position, new), cancel: &Cancel| match new {
            Some((hash, candidate)) => {
                let failure = try_candidate(programs, &candidate, best, cancel)?;
                Ok(Some((position, hash, failure)))
            }
            None => Ok(None),
        };
        let mut taken = Vec::new();
        let mut found = None;
        in_order(list, jobs, cancel, work, |result, workers| {
            if let Some((position, hash, failure)) = result {
                self.budget.spend();
                taken.push(hash);
                context.announce(format!("found {verdict}; shrinking it, now {size}"));
                if let Some(failure) = failure
                    && let Some(failure) = programs.confirm(context, failure, workers)?
                    && failure.report.verdict == verdict
                {
                    found = Some((position, failure));
                }
            }
            stop_if(found.is_some() || self.budget.is_spent())
        })?;
        self.tried.extend(taken);
        Ok(found)
    }
}

fn hash(candidate: &Candidate) -> blake3::Hash {
    match candidate {
        Candidate::Generated(args) => blake3::hash(args.to_string().as_bytes()),
        Candidate::Text(text) => blake3::hash(text),
    }
}

/// A candidate on which a helper breaks is only useless, and not an error.
fn try_candidate(
    programs: &Programs,
    candidate: &Candidate,
    best: &Failure,
    cancel: &Cancel,
) -> Result<Option<Failure>> {
    let slots = &programs.slots;
    match slots.with(|slot| attempt(programs, candidate, best, slot, cancel)) {
        Ok(Some(Attempt::Failed(failure))) => Ok(Some(failure)),
        Err(error) if is_cancelled(&error) => Err(error),
        _ => Ok(None),
    }
}

/// `None` if the candidate is illegal, or is a generated one that is no shorter than `best`.
fn attempt(
    programs: &Programs,
    candidate: &Candidate,
    best: &Failure,
    slot: &Slot,
    cancel: &Cancel,
) -> Result<Option<Attempt>> {
    let inputs = &programs.inputs;
    let (path, args) = match candidate {
        Candidate::Text(text) => match inputs.write_legal(text, slot, cancel)? {
            Some(path) => (path, best.args),
            None => return Ok(None),
        },
        Candidate::Generated(args) => match inputs.generate_legal(*args, slot, cancel)? {
            Some(input) if input.path.metadata()?.len() < best.input.len() as u64 => {
                (input.path, *args)
            }
            _ => return Ok(None),
        },
    };
    programs
        .attempt(&path, args, best.needs_checks, slot, cancel)
        .map(Some)
}
