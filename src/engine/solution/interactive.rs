//! A solution and an interactor, talking. They are joined directly, and only a dialogue that fails is
//! run again through us, to see what was said.
//!
//! The interactor does not see the end of the solution's output until we have looked at how the
//! solution ended. So a refusal that comes before then is about what the solution said, and
//! outranks whatever happened to the solution next.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::faults::{Fault, find_fault};
use super::helper::Helper;
use super::referees::{Decision, Files, decision_of, referee_call};
use super::runner::Runner;
use crate::cache::Slot;
use crate::model::{ByteSize, Cancel, Speaker, Transcript, Usage, Verdict, lock};
use crate::problem::{Case, Role};
use crate::process::{self, Execution, ExitReason, Request, Streams, too_busy};

/// How long an interactor gets to refuse what a failed solution said last.
const LAST_WORD: Duration = Duration::from_millis(250);
/// An interactor that was only waiting for input ends within this, once the input ends.
const WAKE_UP: Duration = Duration::from_secs(1);

/// One case of an interactive problem.
pub struct Interaction<'a> {
    pub runner: Runner<'a>,
    pub interactor: &'a Helper,
    pub case: &'a Case,
    pub files: &'a Files,
    pub slot: &'a Slot,
}

/// How the solution ran, and what was said.
pub struct InteractionResult {
    pub run: Execution,
    pub decision: Decision,
    pub transcript: Transcript,
}

/// What the threads tell each other. Each `Cancel` is a flag that can be waited for.
struct Shared {
    stop_solution: Cancel,
    stop_interactor: Cancel,
    interactor_ended: Cancel,
    solution_ended: Cancel,
    end_input: Cancel,
    printed: AtomicU64,
    replied: AtomicU64,
    transcript: Mutex<Transcript>,
    interactor_usage: Mutex<Usage>,
}

impl Shared {
    fn interactor_ends_within(&self, time: Duration) -> bool {
        self.interactor_ended.sleep(time).is_err()
    }

    fn traffic(&self) -> u64 {
        self.printed.load(Ordering::Relaxed) + self.replied.load(Ordering::Relaxed)
    }

    /// Goes on reading when the listener has left, so that the speaker meets no broken pipe.
    fn relay(&self, speaker: Speaker, mut from: PipeReader, mut to: PipeWriter, limit: ByteSize) {
        let mut chunk = vec![0; 64 << 10];
        while let Ok(length @ 1..) = from.read(&mut chunk) {
            lock(&self.transcript).push(speaker, &chunk[..length]);
            let _ = to.write_all(&chunk[..length]);
            let said = if speaker == Speaker::Solution {
                &self.printed
            } else {
                &self.replied
            };
            let so_far = said.fetch_add(length as u64, Ordering::Relaxed) + length as u64;
            if speaker == Speaker::Solution && so_far > limit.0 {
                self.stop_solution.cancel();
            }
        }
        if speaker == Speaker::Solution {
            self.end_input.wait();
        }
    }
}

impl Interaction<'_> {
    /// Runs both sides to their end. A pass on the second try does not undo a failure.
    pub fn run(&self, cancel: &Cancel) -> Result<InteractionResult> {
        if !process::counts_writes() {
            return self.talk(true, cancel);
        }
        let direct = self.talk(false, cancel)?;
        let has_passed = |result: &InteractionResult| result.decision.verdict == Verdict::Accepted;
        if has_passed(&direct)
            && direct
                .run
                .written
                .is_some_and(|bytes| bytes <= self.runner.limits(self.case).output.0)
        {
            return Ok(direct);
        }
        let relayed = self.talk(true, cancel)?;
        // Relaying takes time, which must not be what the solution is blamed for.
        let is_slowed = relayed.decision.verdict == Verdict::TimeLimit
            && direct.decision.verdict != Verdict::TimeLimit
            && direct.decision.verdict != Verdict::JudgeError;
        Ok(
            if is_slowed || (has_passed(&relayed) && !has_passed(&direct)) {
                direct
            } else {
                relayed
            },
        )
    }

    fn talk(&self, is_relayed: bool, cancel: &Cancel) -> Result<InteractionResult> {
        let shared = &Shared {
            stop_solution: cancel.child(),
            stop_interactor: cancel.child(),
            interactor_ended: Cancel::default(),
            solution_ended: Cancel::default(),
            end_input: Cancel::default(),
            printed: AtomicU64::new(0),
            replied: AtomicU64::new(0),
            transcript: Mutex::default(),
            interactor_usage: Mutex::default(),
        };
        let limits = self.runner.limits(self.case);
        let mut request = self.runner.request(self.case, None, limits, self.slot)?;
        let (arguments, folder) =
            referee_call(self.runner.problem, self.case, self.files, self.slot)?;
        self.slot.create(Slot::OUTPUT)?;
        let mut interactor_request = self.interactor.request(&arguments, &folder);
        (request.is_interactive, interactor_request.is_interactive) = (true, true);
        interactor_request.allow_writing(&self.files.output);
        interactor_request.bounds.wall += limits.wall() + LAST_WORD + WAKE_UP;
        let ((from_solution, solution_out), (from_interactor, interactor_out)) =
            (io::pipe()?, io::pipe()?);
        // Whoever is in between keeps the pipes open, so that neither side meets their end too soon.
        let (solution_in, to_solution) = if is_relayed {
            io::pipe().map(|(reader, writer)| (reader, Some(writer)))?
        } else {
            (from_interactor.try_clone()?, None)
        };
        let (interactor_in, to_interactor) = if is_relayed {
            io::pipe()?
        } else {
            (from_solution.try_clone()?, solution_out.try_clone()?)
        };

        let (run, verdict, reply) = thread::scope(|scope| {
            if let Some(to_solution) = to_solution {
                scope.spawn(move || {
                    shared.relay(
                        Speaker::Solution,
                        from_solution,
                        to_interactor,
                        limits.output,
                    )
                });
                scope.spawn(move || {
                    shared.relay(
                        Speaker::Interactor,
                        from_interactor,
                        to_solution,
                        limits.output,
                    )
                });
            } else {
                scope.spawn(move || {
                    shared.end_input.wait();
                    drop(to_interactor);
                });
                scope.spawn(move || drain(from_solution, &shared.interactor_ended));
                scope.spawn(move || drain(from_interactor, &shared.solution_ended));
            }
            let interactor = scope.spawn(|| {
                let reply = self.interact(
                    interactor_request,
                    Streams::new(interactor_in, interactor_out),
                    &folder,
                    shared,
                );
                if !reply
                    .as_ref()
                    .is_ok_and(|reply| reply.verdict == Verdict::Accepted || reply.points.is_some())
                {
                    shared.stop_solution.cancel();
                }
                shared.interactor_ended.cancel();
                reply
            });
            let run = process::run_until_stopped(
                request,
                Streams::new(solution_in, solution_out),
                &shared.stop_solution,
            );
            let run = run.map(|run| Execution {
                stderr: self.runner.program.restore_names(run.stderr),
                ..run
            });
            shared.solution_ended.cancel();
            let verdict = run
                .as_ref()
                .ok()
                .map(|run| self.wait_for_interactor(run, shared));
            shared.end_input.cancel();
            shared.stop_interactor.cancel();
            (run, verdict, interactor.join())
        });
        cancel.check()?;
        let (run, reply) = (run?, reply.map_err(|_| anyhow!("lost the interactor"))??);
        let interactor_usage = *lock(&shared.interactor_usage);
        // The solution's wait for a reply was then not of its own making.
        ensure!(
            run.exit != ExitReason::OverWall || interactor_usage.queued < run.usage.wall / 2,
            too_busy(interactor_usage)
        );
        let decision = match verdict {
            Some(Finish::Hung) => self.hung(),
            Some(Finish::SolutionFailed(fault)) => fault.into(),
            Some(Finish::InteractorEnded(Some(fault))) if reply.verdict == Verdict::Accepted => {
                fault.into()
            }
            _ => reply,
        };
        let transcript = std::mem::take(&mut *lock(&shared.transcript));
        Ok(InteractionResult {
            run,
            decision,
            transcript,
        })
    }

    fn interact(
        &self,
        request: Request,
        streams: Streams,
        folder: &Path,
        shared: &Shared,
    ) -> Result<Decision> {
        let run = process::run_until_stopped(request, streams, &shared.stop_interactor)?;
        *lock(&shared.interactor_usage) = run.usage;
        let run = self.interactor.reviewed(run, folder)?;
        Ok(decision_of(
            self.runner.problem,
            self.case,
            Role::Interactor,
            &run,
            folder,
        ))
    }

    /// Called once the solution has ended. Gives the interactor the time that it is due.
    fn wait_for_interactor(&self, run: &Execution, shared: &Shared) -> Finish {
        let printed = ByteSize(shared.printed.load(Ordering::Relaxed));
        let Some(mut fault) = find_fault(
            run,
            self.runner.program,
            self.runner.limits(self.case),
            printed,
        ) else {
            shared.end_input.cancel();
            return match shared.interactor_ends_within(self.interactor.time_limit) {
                true => Finish::InteractorEnded(None),
                false => Finish::Hung,
            };
        };
        let traffic = shared.traffic();
        if shared.interactor_ends_within(LAST_WORD) {
            return Finish::InteractorEnded(Some(fault));
        }
        // An interactor that is still working through what the solution said was not waiting.
        if fault.was_waiting && shared.traffic() == traffic {
            shared.end_input.cancel();
            if !shared.interactor_ends_within(WAKE_UP) {
                return if shared.traffic() == traffic {
                    Finish::Hung
                } else {
                    Finish::SolutionFailed(fault)
                };
            }
            fault.message = "the solution and the interactor were both waiting; \
                flush the output after each line"
                .to_owned();
        }
        Finish::SolutionFailed(fault)
    }

    fn hung(&self) -> Decision {
        let message = format!(
            "{} hung: it neither replied nor ended when its input did",
            self.interactor.title
        );
        Decision::new(Verdict::JudgeError, message)
    }
}

/// Reads on once the listener has left, so that the speaker neither blocks nor meets a broken pipe.
fn drain(mut from: PipeReader, listener_ended: &Cancel) {
    listener_ended.wait();
    let _ = io::copy(&mut from, &mut io::sink());
}

enum Finish {
    /// The interactor ended by itself, so a refusal outranks the solution's fault.
    InteractorEnded(Option<Fault>),
    SolutionFailed(Fault),
    Hung,
}
