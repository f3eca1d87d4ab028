//! Runs a solution together with an interactor. They are joined directly, and only an interaction
//! that fails is run again through a relay, to record it.
//!
//! The interactor does not see the end of the solution's output until we have looked at how the
//! solution ended. So a refusal that comes before then is about what the solution printed, and
//! counts for more than whatever happened to the solution next.

use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::checker::{CheckerCall, read_decision};
use super::executor::{Decision, Executed, Executor, Job};
use super::helper::Helper;
use super::pipes::Link;
use super::runner::Runner;
use crate::cache::Slot;
use crate::engine::parallel::both;
use crate::model::{Limits, Transcript, Usage, Verdict};
use crate::problem::Role;
use crate::process::{self, Execution, ExitReason, Request, Streams, too_busy};

/// How long an interactor gets to refuse the last output of a solution that has failed.
const TIME_TO_REFUSE: Duration = Duration::from_millis(250);
/// An interactor that was only waiting for input ends within this time, once its input ends.
const TIME_TO_WAKE: Duration = Duration::from_secs(1);

/// Runs a solution of an interactive problem.
pub struct Interactive {
    pub runner: Runner,
    pub interactor: Helper,
}

/// How the two sides are joined.
#[derive(Clone, Copy)]
enum Connection {
    Direct,
    Relayed,
}

/// One run of both sides.
struct Interaction {
    run: Execution,
    decision: Decision,
    /// Only a relay records one.
    transcript: Option<Transcript>,
}

/// How the interactor's side went.
struct Reply {
    decision: Decision,
    usage: Usage,
}

/// What happened after the solution ended.
enum Finish {
    /// The interactor ended by itself, so its refusal counts for more than the solution's fault.
    InteractorEnded(Option<Decision>),
    SolutionFailed(Decision),
    InteractorHung,
}

impl Executor for Interactive {
    fn execute(&self, job: &Job) -> Result<Executed> {
        let interaction = self.interact_and_record(job)?;
        Ok(Executed {
            usage: interaction.run.usage,
            stderr: interaction.run.stderr,
            decision: Some(interaction.decision),
            transcript: interaction.transcript,
            ..Executed::default()
        })
    }

    fn is_present(&self) -> bool {
        self.runner.program.is_present()
    }
}

impl Interactive {
    fn interact_and_record(&self, job: &Job) -> Result<Interaction> {
        // Only the system's count of written bytes can enforce the output limit without a relay.
        if !process::counts_writes() {
            return self.interact(job, Connection::Relayed);
        }
        let direct = self.interact(job, Connection::Direct)?;
        let output_limit = self.runner.plan.enforced_limits(job.case).output;
        let is_within_limit = direct
            .run
            .written
            .is_some_and(|bytes| bytes <= output_limit.0);
        if direct.decision.verdict == Verdict::Accepted && is_within_limit {
            return Ok(direct);
        }
        let relayed = self.interact(job, Connection::Relayed)?;
        if should_keep_direct_run(direct.decision.verdict, relayed.decision.verdict) {
            Ok(direct)
        } else {
            Ok(relayed)
        }
    }

    /// Runs both sides to their end.
    fn interact(&self, job: &Job, connection: Connection) -> Result<Interaction> {
        let limits = self.runner.plan.enforced_limits(job.case);
        let mut request = self.runner.request(job.case, None, limits, job.slot)?;
        request.is_interactive = true;
        let interactor_request = self.interactor_request(job, limits)?;
        let link = Link::new(job.cancel, limits.output);
        let (solution, reply) = thread::scope(|scope| {
            let ends = match connection {
                Connection::Direct => link.connect(scope)?,
                Connection::Relayed => link.connect_by_relay(scope)?,
            };
            anyhow::Ok(both(
                || self.run_solution(request, ends.solution, limits, &link),
                || self.run_interactor(interactor_request, ends.interactor, job, &link),
            ))
        })?;
        job.cancel.check()?;
        let (run, finish) = solution?;
        let reply = reply?;
        // The solution is not blamed for its wait if the interactor was waiting for a core.
        ensure!(
            run.exit != ExitReason::OverWall || reply.usage.queued < run.usage.wall / 2,
            too_busy(reply.usage)
        );
        Ok(Interaction {
            run,
            decision: self.decide(finish, reply.decision),
            transcript: match connection {
                Connection::Direct => None,
                Connection::Relayed => Some(link.transcript()),
            },
        })
    }

    fn interactor_request(&self, job: &Job, limits: Limits) -> Result<Request> {
        let call = CheckerCall::new(&self.runner.plan, job, Role::Interactor)?;
        job.slot.create(Slot::OUTPUT)?;
        let mut request = self.interactor.request(&call.arguments, &call.folder);
        request.is_interactive = true;
        request.allow_writing(&job.output);
        request.bounds.wall += limits.wall() + TIME_TO_REFUSE + TIME_TO_WAKE;
        Ok(request)
    }

    /// When this returns, the interactor has had its time, and has been told to stop.
    fn run_solution(
        &self,
        request: Request,
        streams: Streams,
        limits: Limits,
        link: &Link,
    ) -> Result<(Execution, Finish)> {
        let run = process::run_until_stopped(request, streams, &link.stop_solution);
        link.solution_ended.set();
        let outcome = run.map(|mut run| {
            run.stderr = self.runner.program.restore_names(run.stderr);
            let finish = self.wait_for_interactor(&run, limits, link);
            (run, finish)
        });
        link.end_input.set();
        link.stop_interactor.cancel();
        outcome
    }

    /// Stops the solution too, if the interactor refuses it and gives it no points.
    fn run_interactor(
        &self,
        request: Request,
        streams: Streams,
        job: &Job,
        link: &Link,
    ) -> Result<Reply> {
        let folder = request.folder.clone();
        let reply = process::run_until_stopped(request, streams, &link.stop_interactor)
            .and_then(|run| self.read_reply(run, job, Path::new(&folder)));
        let may_go_on = reply.as_ref().is_ok_and(|Reply { decision, .. }| {
            !decision.verdict.is_failure() || decision.points.is_some()
        });
        if !may_go_on {
            link.stop_solution.cancel();
        }
        link.interactor_ended.set();
        reply
    }

    fn read_reply(&self, run: Execution, job: &Job, folder: &Path) -> Result<Reply> {
        let run = self.interactor.finish(run, folder)?;
        Ok(Reply {
            decision: read_decision(&self.runner.plan, job, Role::Interactor, &run, folder),
            usage: run.usage,
        })
    }

    /// Called once the solution has ended.
    fn wait_for_interactor(&self, run: &Execution, limits: Limits, link: &Link) -> Finish {
        let ended = &link.interactor_ended;
        let Some(mut fault) = self.runner.find_fault(run, limits, link.printed()) else {
            link.end_input.set();
            if ended.wait_timeout(self.interactor.time_limit) {
                return Finish::InteractorEnded(None);
            }
            return Finish::InteractorHung;
        };
        let traffic = link.traffic();
        if ended.wait_timeout(TIME_TO_REFUSE) {
            return Finish::InteractorEnded(Some(fault));
        }
        let was_waiting = fault.verdict == Verdict::TimeLimit
            && run.exit == ExitReason::OverWall
            && run.usage.cpu <= limits.time;
        // An interactor that is still reading the solution's output was not waiting.
        if was_waiting && link.traffic() == traffic {
            link.end_input.set();
            if ended.wait_timeout(TIME_TO_WAKE) {
                let message = "the solution and the interactor were both waiting; \
                    flush the output after each line, and check that the solution does not read \
                    when it must write";
                fault.message = Some(message.to_owned());
            } else if link.traffic() == traffic {
                return Finish::InteractorHung;
            }
        }
        Finish::SolutionFailed(fault)
    }

    fn decide(&self, finish: Finish, reply: Decision) -> Decision {
        match finish {
            Finish::InteractorEnded(Some(fault)) if !reply.verdict.is_failure() => fault,
            Finish::InteractorEnded(_) => reply,
            Finish::SolutionFailed(fault) => fault,
            Finish::InteractorHung => {
                let title = &self.interactor.title;
                let message =
                    format!("{title} hung: it neither replied nor ended when its input did");
                Decision::new(Verdict::JudgeError, message)
            }
        }
    }
}

/// A pass on the second run does not undo a failure, and a solution is not blamed for the time
/// that the relay takes.
fn should_keep_direct_run(direct: Verdict, relayed: Verdict) -> bool {
    match relayed {
        Verdict::Accepted => direct != Verdict::Accepted,
        Verdict::TimeLimit => !matches!(direct, Verdict::TimeLimit | Verdict::JudgeError),
        _ => false,
    }
}
