//! One program on all the cases of a problem.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::confinement::{check_unchanged, exposed_files};
use super::context::Context;
use super::faults;
use super::grader::Grader;
use super::parallel::in_order;
use super::referees::Referees;
use super::runner::Runner;
use super::timing::{Neighbours, time_alone};
use crate::build::Built;
use crate::cache::{Cache, Slots};
use crate::files::Fingerprint;
use crate::language::BuildKind;
use crate::model::{
    Cancel, CaseReport, Event, GroupReport, Profile, Score, Source, Status, Subject, Summary,
    Verdict, is_cancelled, lock, rounded,
};
use crate::problem::{Case, Problem, Scoring};
use crate::text::{command_line, shown};

/// Outputs can be large, so only those of the first few failures are kept, and of the smallest.
const KEPT_OUTPUTS: usize = 20;
const TRIES_IF_CACHE_VANISHES: usize = 4;

/// What to judge, and how.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub context: Context<'a>,
    pub problem: &'a Problem,
    pub source: &'a Source,
    pub profile: Profile,

    /// Stops a draft that is judged beside this, if a case must be timed alone.
    pub draft: Option<&'a Cancel>,
    /// Whether to leave out the cases that can no longer change the score.
    pub skips_decided: bool,
    /// Says when enough has been seen.
    pub stops_at: &'a (dyn Fn(&CaseReport) -> bool + Sync),
}

/// How the judging ended.
pub struct Outcome {
    pub summary: Summary,
    pub status: Status,
    /// Of the cases that ran, in order.
    pub results: Vec<CaseReport>,
    /// With the whole problem's last. There is none unless a score was computed.
    pub groups: Vec<GroupReport>,
    /// The user's files that the builds read.
    pub inputs: Fingerprint,
    /// The solution needs another standard than the default.
    pub is_fallback: bool,
    /// The failures that have evidence, the one most worth reading first.
    pub failures: Vec<CaseReport>,
}

impl From<Summary> for Outcome {
    fn from(summary: Summary) -> Self {
        Self {
            status: summary.verdict.into(),
            summary,
            results: Vec::new(),
            groups: Vec::new(),
            failures: Vec::new(),
            inputs: Fingerprint::default(),
            is_fallback: false,
        }
    }
}

/// What is known so far. It outlives a try, so that no case is reported twice.
#[derive(Default)]
struct Tally {
    has_built: bool,
    is_fallback: bool,
    inputs: Fingerprint,
    results: Vec<CaseReport>,
    first_failure: Option<Summary>,
    failures: Vec<CaseReport>,
    has_inconclusive: bool,
    has_used_named_files: bool,
    has_confirmed_slowness: bool,
}

impl<'a> Judging<'a> {
    /// The judge build of `source`, on every case.
    pub fn new(context: Context<'a>, problem: &'a Problem, source: &'a Source) -> Self {
        Self {
            context,
            problem,
            source,
            profile: Profile::Judge,

            draft: None,
            skips_decided: false,
            stops_at: &|_| false,
        }
    }
    /// What its events are about.
    pub fn subject(&self) -> Subject {
        self.problem.subject(self.source, self.profile)
    }

    /// Emits the build and the cases, and leaves the result to the caller.
    pub fn run(&self) -> Result<Outcome> {
        let mut tally = Tally::default();
        for tries in 1.. {
            match self.resume(&mut tally) {
                Err(error)
                    if Cache::may_have_vanished(&error) && tries < TRIES_IF_CACHE_VANISHES => {}
                outcome => {
                    return Ok(Outcome {
                        inputs: tally.inputs,
                        is_fallback: tally.is_fallback,
                        ..outcome?
                    });
                }
            }
        }
        unreachable!("the last try returns")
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
        tally.inputs = built.inputs;
        let built = built.outcome?;
        if !std::mem::replace(&mut tally.has_built, true) {
            let cached = matches!(&built, Built::Ready(program) if program.was_cached);
            let cases = problem.cases.iter().map(|case| case.name.clone()).collect();
            (context.emit)(Event::Build {
                subject: subject.clone(),
                wall,
                cached,
                cases,
                warnings: if let Built::Ready(program) = &built {
                    program.warnings()
                } else {
                    Vec::new()
                },
            });
        }
        let program = match built {
            Built::Ready(program) => program,
            Built::CompileError(said) => {
                let score = problem
                    .scoring
                    .as_ref()
                    .filter(|scoring| scoring.least.is_none())
                    .map(|scoring| Score {
                        got: 0.0,
                        max: scoring.root.max,
                    });
                return Ok(Summary {
                    score,
                    ..Summary::new(Verdict::CompileError, said)
                }
                .into());
            }
        };
        if let Some(standard) = program.fallback_standard()
            && !std::mem::replace(&mut tally.is_fallback, true)
            && context.build_kind != BuildKind::Draft
        {
            let name = &program.language().name;
            (context.emit)(Event::Note(format!(
                "built as {standard}, since the default standard refuses it; `standard \
                 = \"{standard}\"` under [languages.{name}] pins that"
            )));
        }
        let referees = referees.map_err(|_| anyhow!("lost the build of the checker"))??;
        [&referees.checker, &referees.interactor]
            .into_iter()
            .flatten()
            .for_each(|helper| tally.inputs.absorb(&helper.inputs));
        if problem.interactive && referees.interactor.is_none() {
            let advice = format!(
                "`{}` adds one to fill in, or try it by hand with `judge run`",
                command_line(&["judge", "new", &problem.id, "--interactor"])
            );
            let message = format!("the problem is interactive, and has no interactor; {advice}");
            return Ok(Summary::new(Verdict::NotJudged, message).into());
        }
        let runner = Runner {
            problem,
            program: &program,
            cache: context.cache(),
        };
        self.run_cases(
            Grader {
                runner,
                referees: &referees,
            },
            tally,
        )?;
        if let Some(named) = problem
            .named_files
            .as_ref()
            .filter(|_| tally.has_used_named_files && context.build_kind != BuildKind::Draft)
        {
            let files = named
                .output
                .iter()
                .fold(named.input.clone(), |input, output| {
                    format!("{input} and {output}")
                });
            (context.emit)(Event::Note(format!(
                "it uses {files}, as it was allowed to here; on a judge that uses stdin \
                 and stdout it would fail"
            )));
        }
        Ok(self.conclude(tally))
    }

    fn run_cases(&self, grader: Grader, tally: &mut Tally) -> Result<()> {
        let Self {
            context, problem, ..
        } = *self;
        let subject = self.subject();
        let slots = Slots::new(context.cache());
        let exposed = Fingerprint::skim(exposed_files(problem));
        let (kept, failed) = (Mutex::new(BTreeSet::new()), Mutex::new(HashSet::new()));
        let smallest = AtomicU64::new(u64::MAX);
        let is_kept = |place: usize, input: &Path| {
            let (mut kept, size) = (
                lock(&kept),
                input.metadata().map_or(u64::MAX, |metadata| metadata.len()),
            );
            kept.insert(place);
            (smallest.fetch_min(size, std::sync::atomic::Ordering::Relaxed) > size)
                | kept.range(..place).nth(KEPT_OUTPUTS - 1).is_none()
        };
        let grade = |place: usize, cancel: &Cancel| {
            let case = &problem.cases[place];
            let is_decided = |scoring: &Scoring| {
                scoring.is_decided(&case.name, |other| lock(&failed).contains(other))
            };
            if self.skips_decided && problem.scoring.as_ref().is_some_and(is_decided) {
                return Ok(self.ungraded(
                    case,
                    Verdict::NotJudged,
                    "not run, since its groups have failed".to_owned(),
                ));
            }
            let graded = slots.with(|slot| {
                let run = grader.grade(case, slot, cancel)?;
                check_unchanged(case, &exposed)?;
                let is_shown = run.report.verdict != Verdict::Accepted
                    && !run.report.is_inconclusive
                    && is_kept(place, &run.files.input);
                let report = if is_shown {
                    run.keep(case, &subject, context.cache())?
                } else {
                    run.report
                };
                Ok(report)
            });
            // An unreadable case spoils only itself.
            graded.or_else(
                |error| match is_cancelled(&error) || Cache::may_have_vanished(&error) {
                    true => Err(error),
                    false => Ok(self.ungraded(case, Verdict::JudgeError, format!("{error:#}"))),
                },
            )
        };

        let places = tally.results.len()..problem.cases.len();
        in_order(
            places,
            context.jobs,
            context.cancel,
            grade,
            |place, graded, workers| {
                let neighbours = Neighbours {
                    workers,
                    draft: self.draft,
                };
                let retimed = time_alone(
                    context,
                    &graded,
                    !tally.has_confirmed_slowness,
                    neighbours,
                    || grade(place, context.cancel),
                )?;
                let report = retimed.unwrap_or(graded);
                if report.verdict.is_failure() && tally.first_failure.is_none() {
                    tally.first_failure =
                        Some(Summary::new(report.verdict, report.named_message()));
                }
                tally.failures.extend(
                    (report.verdict.is_failure() && report.evidence.is_some())
                        .then(|| report.clone()),
                );
                tally.results.push(report.clone());
                lock(&failed).extend(report.verdict.is_failure().then(|| report.name.clone()));
                tally.has_used_named_files |= report.used_named_files;
                tally.has_inconclusive |= report.is_inconclusive;
                tally.has_confirmed_slowness |= report.verdict == Verdict::TimeLimit;
                let is_enough = (self.stops_at)(&report);
                (context.emit)(Event::Case {
                    subject: subject.clone(),
                    report: Box::new(report),
                });
                Ok(if is_enough {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        )
    }

    fn ungraded(&self, case: &Case, verdict: Verdict, message: String) -> CaseReport {
        let limits = faults::limits_for(self.profile, self.problem.limits_for(case));
        CaseReport::new(case.name.clone(), verdict, limits, Some(message))
    }

    /// Emits the groups' scores, and returns them all.
    fn score(&self, results: &[CaseReport]) -> Option<Vec<GroupReport>> {
        let scoring = self.problem.scoring.as_ref()?;
        let groups = scoring.evaluate(
            &self
                .problem
                .cases
                .iter()
                .map(|case| case.name.as_str())
                .zip(results)
                .collect(),
        )?;
        for group in &groups {
            if group
                .score
                .max
                .is_some_and(|most| rounded(group.score.got) > rounded(most))
            {
                self.context.warn(format!(
                    "{}: the package lets `{}` score {}; correct its groups",
                    self.problem.id,
                    Path::new("data").join(&group.name).display(),
                    group.score
                ));
            }
            if scoring.is_shown(&group.name) {
                (self.context.emit)(Event::Group {
                    subject: self.subject(),
                    group: group.clone(),
                });
            }
        }
        Some(groups)
    }

    fn conclude(&self, tally: &mut Tally) -> Outcome {
        let results = std::mem::take(&mut tally.results);
        tally.failures.sort_by_key(CaseReport::reading_order);
        let verdicts: Vec<Verdict> = results.iter().map(|result| result.verdict).collect();
        let groups = self.score(&results).unwrap_or_default();
        let not_judged = |message: String| Summary::new(Verdict::NotJudged, message);

        let summary = match tally.first_failure.take() {
            Some(failure) => failure,
            None if tally.has_inconclusive => {
                not_judged("some cases are too heavy for the draft build".to_owned())
            }
            None if verdicts.contains(&Verdict::Accepted) => Summary {
                verdict: Verdict::Accepted,
                message: None,
                draft_fault: None,
                score: None,
            },
            None if verdicts.is_empty() => not_judged(self.problem.no_cases()),
            None => not_judged("no case has an answer; put NAME.out beside NAME.in".to_owned()),
        };
        let status = if verdicts.contains(&Verdict::JudgeError) {
            Status::Error
        } else {
            summary.verdict.into()
        };
        Outcome {
            summary: Summary {
                score: groups.last().map(|whole| whole.score),
                ..summary
            },
            status,
            results,
            groups,
            failures: std::mem::take(&mut tally.failures),
            inputs: Fingerprint::default(),
            is_fallback: false,
        }
    }
}
