//! The programs of a stress test, built and ready to try one input at a time.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::counterexample::Options;
use super::inputs::{GeneratorArgs, Inputs};
use crate::build::{Build, Built, Program};
use crate::cache::{Cache, Slot, Slots};
use crate::check::FAULT_IN_ANSWER;
use crate::engine::{Brute, CaseRun, Context, Grader, NoAnswer, Referees, Runner};
use crate::files::{Fingerprint, extension};
use crate::language::BuildKind;
use crate::model::{Cancel, Data, Event, Profile, Subject, Summary, Verdict};
use crate::problem::{Case, Problem, Role};
use crate::text::{command_line, shown};

/// A problem's solution and helpers, built.
pub struct Programs {
    pub problem: Problem,
    pub subject: Subject,
    pub slots: Slots,
    pub inputs: Inputs,
    /// The user's files that the solution was built from.
    pub sources: Fingerprint,
    pub brute: Option<Brute>,
    /// The solution with checks, which finds the faults that an output hides.
    pub checked: Option<Program>,
    solution: Program,
    referees: Referees,
    cache: Cache,
}

impl Programs {
    /// `None` if the solution does not compile, which has then been reported.
    pub fn build(
        context: Context,
        problem: Problem,
        options: Options,
        needs_answers: bool,
    ) -> Result<Option<Self>> {
        let adding = |flag: &str| command_line(&["judge", "new", &problem.id, flag]);
        ensure!(
            !problem.interactive || problem.helper(Role::Interactor)?.is_some(),
            "{} has no interactor; `{}` adds a template to fill in",
            problem.id,
            adding("--interactor")
        );
        let (source, profile) = (
            problem.required_solution()?.clone(),
            options.profile.unwrap_or(Profile::Judge),
        );
        let subject = problem.subject(&source, profile);
        context.announce(format!("building the programs of {}", problem.id));

        // Nearly all of a small input's time is the start of its programs.
        let context = if needs_answers && options.case.is_none() {
            context.with_build_kind(BuildKind::QuickStart)
        } else {
            context
        };
        let needs_brute = needs_answers && !problem.interactive;
        let has_checks = needs_answers
            && options.profile.is_none()
            && problem
                .language_of(&source)
                .is_some_and(|language| language.has_profile(Profile::Sanitize));
        let (
            helpers,
            Build {
                outcome,
                inputs: sources,
            },
            brute,
        ) = std::thread::scope(|scope| {
            let helpers = scope.spawn(|| {
                let inputs = Inputs::find(context, &problem, options.format, options.case)?;
                anyhow::Ok((
                    inputs,
                    has_checks
                        .then(|| {
                            context
                                .for_one_build()
                                .build(&problem, &source, Profile::Sanitize)
                                .outcome
                        })
                        .transpose()?,
                ))
            });
            let (solution, brute) = (
                context.build(&problem, &source, profile),
                needs_brute.then(|| Brute::build(context, &problem)),
            );
            (helpers.join(), solution, brute)
        });
        let brute = brute.transpose()?.flatten();
        let (inputs, checked) =
            helpers.map_err(|_| anyhow!("lost the build of the generator"))??;
        let solution = match outcome? {
            Built::Ready(program) => *program,
            Built::CompileError(said) => {
                (context.emit)(Event::Result {
                    subject,
                    summary: Summary::new(Verdict::CompileError, said),
                });
                return Ok(None);
            }
        };
        let checked = if let Some(Built::Ready(program)) = checked {
            Some(*program)
        } else {
            None
        };
        let referees = if needs_answers || problem.interactive {
            Referees::build(context, &problem)?
        } else {
            Referees::default()
        };
        if needs_brute && brute.is_none() {
            let unseen = match referees.checker {
                Some(_) => {
                    "the checker is given the solution's own output as the answer, so \
                     an output that is valid and not the best goes unseen"
                }
                None => {
                    "only crashes and broken limits can be found, and a wrong answer goes unseen"
                }
            };
            (context.emit)(Event::Note(format!(
                "{} has no brute, so {unseen}; write {}.{}, or use --brute FILE",
                problem.id,
                shown(&problem.folder.join(problem.helper_stem(Role::Brute))),
                extension(&source.path)
            )));
        }
        Ok(Some(Self {
            slots: Slots::new(context.cache()),
            cache: context.cache().clone(),
            problem,
            subject,
            inputs,
            sources,
            brute,
            checked,
            solution,
            referees,
        }))
    }

    /// From now on, the solution is the exact build, and `brute` is started as usual.
    pub fn end_short_cuts(&mut self, context: Context) -> Result<()> {
        self.brute.iter_mut().for_each(Brute::stop_forking);
        if let Built::Ready(program) = context
            .build(
                &self.problem,
                self.problem.required_solution()?,
                self.subject.profile,
            )
            .outcome?
        {
            self.solution = *program;
        }
        Ok(())
    }

    /// The case for `input`, with `brute`'s answer if there is a `brute`, and the time that took.
    pub fn solve(
        &self,
        input: &Path,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Result<(Case, Duration), NoAnswer>> {
        let mut case = Case::new(
            format!("size-{}", args.size),
            Data::File(input.to_owned()),
            None,
        );
        let Some(brute) = &self.brute else {
            // A checker can still tell whether an output is valid.
            if self.referees.checker.is_some() && !self.problem.interactive {
                let run = self.grade(&case, false, args, slot, cancel)?;
                case.answer = Some(Data::File(slot.copy(&run.files.output, "solved")?));
            }
            return Ok(Ok((case, Duration::ZERO)));
        };
        let answer = brute.solve(
            &self.problem,
            input,
            &format!("on the input for {args}"),
            slot,
            cancel,
        )?;
        Ok(answer.map(|answer| {
            case.answer = Some(Data::File(answer.path));
            (case, answer.cpu)
        }))
    }

    /// A fault of the checker or the interactor is an error, since it says nothing of the solution.
    pub fn grade(
        &self,
        case: &Case,
        with_checks: bool,
        args: GeneratorArgs,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<CaseRun> {
        let program = self
            .checked
            .as_ref()
            .filter(|_| with_checks)
            .unwrap_or(&self.solution);
        let grader = Grader {
            runner: Runner {
                problem: &self.problem,
                program,
                cache: &self.cache,
            },
            referees: &self.referees,
        };
        let mut graded = grader.grade(case, slot, cancel)?;
        if graded.report.verdict == Verdict::JudgeError {
            let message = graded.report.message.as_deref().unwrap_or_default();
            // With no brute, the answer that a checker finds fault with is the solution's.
            if self.brute.is_some()
                || self.problem.interactive
                || !message.contains(FAULT_IN_ANSWER)
            {
                bail!("on the input for {args}, {message}");
            }
            graded.report.verdict = Verdict::WrongAnswer;
        }
        Ok(graded)
    }
}
