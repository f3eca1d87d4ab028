//! One program on all the cases of a problem.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::evidence::Keeper;
use super::{Context, Grader, Illustrator, Referees, Slots, faults, in_order};
use crate::build::{Built, Cache};
use crate::model::{CaseReport, Event, Profile, Status, Subject, Summary, Verdict};
use crate::problem::{Problem, Role, Source};
use crate::process::{Cancel, is_cancelled, lock};
use crate::text::shown;

/// Outputs can be large, so only those of the first few failures are kept.
const KEPT_OUTPUTS: usize = 20;
const TRIES_IF_CACHE_VANISHES: usize = 4;

#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub context: Context<'a>,
    pub problem: &'a Problem,
    pub source: &'a Source,
    pub profile: Profile,
    /// Whether the first failure goes to the visualizer.
    pub draws: bool,
    /// Other work on the machine, which is stopped if a case must be timed alone.
    pub rival: Option<&'a Cancel>,
    /// Says when enough has been seen.
    pub stops_at: &'a (dyn Fn(&CaseReport) -> bool + Sync),
}

pub struct Outcome {
    pub summary: Summary,
    pub status: Status,
    /// Of the cases that ran, in order.
    pub verdicts: Vec<Verdict>,
    pub slowest: Duration,
}

impl From<Summary> for Outcome {
    fn from(summary: Summary) -> Self {
        Self {
            status: summary.verdict.into(),
            summary,
            verdicts: Vec::new(),
            slowest: Duration::ZERO,
        }
    }
}

/// What is known so far. It outlives a try, so that no case is reported twice.
#[derive(Default)]
struct Tally {
    has_built: bool,
    verdicts: Vec<Verdict>,
    slowest: Duration,
    first_failure: Option<Summary>,
    has_inconclusive: bool,
    has_confirmed_slowness: bool,
}

struct Graded {
    report: CaseReport,
    is_inconclusive: bool,
}

impl Judging<'_> {
    pub fn subject(&self) -> Subject {
        self.problem.subject(Some(self.source), self.profile)
    }

    /// Emits the build and the cases, and leaves the result to the caller.
    pub fn run(&self) -> Result<Outcome> {
        let mut tally = Tally::default();
        for _ in 1..TRIES_IF_CACHE_VANISHES {
            match self.resume(&mut tally) {
                Err(error) if Cache::may_have_vanished(&error) => {}
                outcome => return outcome,
            }
        }
        self.resume(&mut tally)
    }

    fn resume(&self, tally: &mut Tally) -> Result<Outcome> {
        let Self {
            context, problem, ..
        } = *self;
        let subject = self.subject();
        context.announce(format!("building {}", shown(&self.source.path)));
        let started = Instant::now();
        let (built, wall, referees) = thread::scope(|scope| {
            let referees = scope.spawn(|| Referees::build(context, problem));
            (
                context.build(problem, self.source, self.profile),
                started.elapsed(),
                referees.join(),
            )
        });
        let built = built?;
        if !std::mem::replace(&mut tally.has_built, true) {
            let cached = matches!(&built, Built::Ready(program) if program.was_cached);
            let cases = problem.cases.iter().map(|case| case.name.clone()).collect();
            (context.emit)(Event::Build {
                subject: subject.clone(),
                wall,
                cached,
                cases,
            });
        }
        let program = match built {
            Built::Ready(program) => program,
            Built::Refused(said) => return Ok(Summary::new(Verdict::CompileError, said).into()),
        };
        let referees = referees.map_err(|_| anyhow!("lost the build of the checker"))??;
        if problem.interactive && referees.interactor.is_none() {
            let advice = format!(
                "write {}.rs, or try it by hand with `judge run`",
                problem.helper_stem(Role::Interactor)
            );
            let message = format!("the problem is interactive, and has no interactor; {advice}");
            return Ok(Summary::new(Verdict::NotJudged, message).into());
        }
        self.run_cases(
            Grader {
                problem,
                program: &program,
                referees: &referees,
                cache: &context.builder.cache,
            },
            tally,
        )?;
        Ok(self.conclude(tally))
    }

    fn run_cases(&self, grader: Grader, tally: &mut Tally) -> Result<()> {
        let Self {
            context, problem, ..
        } = *self;
        let subject = self.subject();
        let (slots, keeper) = (
            Slots::new(grader.cache),
            Keeper::new(grader.cache, &subject),
        );
        let kept = Mutex::new(BTreeSet::new());
        let is_kept = |place: usize| {
            let mut kept = lock(&kept);
            kept.insert(place);
            context.builder.note_growth();
            kept.range(..place).nth(KEPT_OUTPUTS - 1).is_none()
        };
        let grade = |place: usize, cancel: &Cancel| {
            let case = &problem.cases[place];
            let graded = slots.with(|slot| {
                let trial = grader.grade(case, slot, cancel)?;
                let is_inconclusive = trial.is_inconclusive;
                let is_shown =
                    trial.report.verdict != Verdict::Accepted && !is_inconclusive && is_kept(place);
                let report = if is_shown {
                    keeper.keep(case, trial)?
                } else {
                    trial.report
                };
                Ok(Graded {
                    report,
                    is_inconclusive,
                })
            });
            graded.or_else(|error| self.as_judge_error(error, place))
        };

        let places = tally.verdicts.len()..problem.cases.len();
        in_order(
            places,
            context.jobs,
            context.cancel,
            grade,
            |place, mut graded, workers| {
                let has_company =
                    workers.are_several() || self.rival.is_some_and(|rival| !rival.is_cancelled());
                if has_company && may_be_false_alarm(&graded.report, tally) {
                    context.announce(format!("timing {} alone", graded.report.name));
                    self.rival.inspect(|rival| rival.cancel());
                    graded = workers.alone(|| grade(place, context.cancel))?;
                }
                let Graded {
                    mut report,
                    is_inconclusive,
                } = graded;
                if report.verdict.is_failure() && tally.first_failure.is_none() {
                    if self.draws {
                        Illustrator { context, problem }.illustrate(&mut report)?;
                    }
                    tally.first_failure =
                        Some(Summary::new(report.verdict, report.named_message()));
                }
                tally.verdicts.push(report.verdict);
                tally.slowest = tally.slowest.max(report.usage.cpu);
                tally.has_inconclusive |= is_inconclusive;
                tally.has_confirmed_slowness |= report.verdict == Verdict::TimeLimit;
                let is_enough = (self.stops_at)(&report);
                (context.emit)(Event::Case(subject.clone(), Box::new(report)));
                Ok(if is_enough {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        )
    }

    /// An unreadable case spoils only itself.
    fn as_judge_error(&self, error: anyhow::Error, place: usize) -> Result<Graded> {
        if is_cancelled(&error) || Cache::may_have_vanished(&error) {
            return Err(error);
        }
        let case = &self.problem.cases[place];
        let report = CaseReport::unmeasured(
            case.name.clone(),
            Verdict::JudgeError,
            faults::limits_for(self.profile, self.problem.limits_for(case)),
            format!("{error:#}"),
        );
        Ok(Graded {
            report,
            is_inconclusive: false,
        })
    }

    fn conclude(&self, tally: &mut Tally) -> Outcome {
        let verdicts = std::mem::take(&mut tally.verdicts);
        let not_judged = |message: String| Summary::new(Verdict::NotJudged, message);
        let example =
            |ending: &str| shown(&self.problem.cases_folder().join(format!("1.{ending}")));
        let summary = match tally.first_failure.take() {
            Some(failure) => failure,
            None if tally.has_inconclusive => {
                not_judged("some cases are too heavy for the draft build".to_owned())
            }
            None if verdicts.contains(&Verdict::Accepted) => Summary {
                verdict: Verdict::Accepted,
                message: None,
                draft_fault: None,
            },
            None if verdicts.is_empty() => not_judged(format!(
                "no cases; write {} and {}, or run `judge add`",
                example("in"),
                example("out")
            )),
            None => not_judged("no case has an answer; put NAME.out beside NAME.in".to_owned()),
        };
        let status = if verdicts.contains(&Verdict::JudgeError) {
            Status::Error
        } else {
            summary.verdict.into()
        };
        Outcome {
            summary,
            status,
            verdicts,
            slowest: tally.slowest,
        }
    }
}

/// Programs that run side by side slow each other. The first `TLE` decides the problem's verdict,
/// so it is always checked; a later one only if it was near, or was kept from the CPU.
fn may_be_false_alarm(report: &CaseReport, tally: &Tally) -> bool {
    let (used, limit) = (report.usage.cpu, report.limits.time);
    let is_near = limit / 10 < used && used < faults::cpu_bound(limit);
    report.verdict == Verdict::TimeLimit && (is_near || !tally.has_confirmed_slowness)
}
