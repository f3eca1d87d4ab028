//! The verdict of one program on one case.

use std::fs;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::confinement::refusal_hint;
use super::faults::find_fault;
use super::helper::Helper;
use super::hints::find_hint;
use super::interactive::Interaction;
use super::referees::{Decision, Files, Referees, decision_of, referee_call};
use super::runner::{FileUse, Runner};
use crate::cache::{Cache, Slot};
use crate::check::{self, differing_lines};
use crate::language::{cause, tells_of_exception};
use crate::model::{
    ByteSize, Cancel, CaseReport, Data, Evidence, Mismatch, Profile, Subject, Transcript, Verdict,
};
use crate::problem::{Case, Protocol, Role};
use crate::process::{self, Execution, Streams};

/// A hint and the count of differing lines each read the output again, which would delay the verdict.
const LARGEST_TO_STUDY: ByteSize = ByteSize::mib(8);

/// A solution, with the programs that judge it.
#[derive(Clone, Copy)]
pub struct Grader<'a> {
    pub runner: Runner<'a>,
    pub referees: &'a Referees,
}

/// A graded case, whose files are still in their slot.
pub struct CaseRun {
    pub report: CaseReport,
    pub files: Files,
    mismatch: Option<Mismatch>,
    transcript: Option<Transcript>,
}

impl CaseRun {
    /// Its report, with what the user will want to look at. The files move out of their slot.
    pub fn keep(self, case: &Case, subject: &Subject, cache: &Cache) -> Result<CaseReport> {
        let Self {
            files,
            mismatch,
            transcript,
            ..
        } = self;
        let kept = |path: &Path, ending: &str| cache.keep_output(subject, &case.name, ending, path);
        let evidence = Evidence {
            mismatch,
            input: check::first_lines(&files.input)?,
            output: check::first_lines(&files.output)?,
            transcript,
            input_size: ByteSize(files.input.metadata()?.len()),
            input_path: match &case.input {
                Data::File(path) => kept(path, "in")?,
                Data::Bytes(_) => kept(&files.input, "in")?,
            },
            output_path: kept(&files.output, "out")?,
            answer_path: files
                .answer
                .map(|answer| kept(&answer, "ans"))
                .transpose()?,
        };
        Ok(CaseReport {
            input_path: Some(evidence.input_path.clone()),
            answer_path: self.report.answer_path.or(evidence.answer_path.clone()),
            evidence: Some(evidence),
            ..self.report
        })
    }
}

impl Grader<'_> {
    /// Runs the solution on `case`, and decides.
    pub fn grade(&self, case: &Case, slot: &Slot, cancel: &Cancel) -> Result<CaseRun> {
        let runner = self.runner;
        let files = Files {
            input: slot.clean(&case.input, "input")?,
            output: slot.path(Slot::OUTPUT),
            answer: case
                .answer
                .as_ref()
                .map(|answer| slot.clean(answer, "answer"))
                .transpose()?,
        };
        let (run, decided, transcript, file_use) = match &self.referees.interactor {
            Some(interactor) => {
                let result = Interaction {
                    runner,
                    interactor,
                    case,
                    files: &files,
                    slot,
                }
                .run(cancel)?;
                // A checker has the last word on a dialogue that went well.
                let decision = Some(result.decision).filter(|decision| {
                    decision.verdict != Verdict::Accepted || self.referees.checker.is_none()
                });
                (
                    result.run,
                    decision,
                    Some(result.transcript),
                    FileUse::AsStated,
                )
            }
            None => {
                let (run, decision, file_use) = self.run_alone(case, &files, slot, cancel)?;
                (run, decision, None, file_use)
            }
        };
        let mut decision = decided.map_or_else(|| self.check(case, &files, slot, cancel), Ok)?;
        if decision.verdict != Verdict::Accepted {
            self.rule_out_our_faults(slot)?;
        }
        // An error that ends a thread leaves the exit code at 0.
        let said = run.stderr.text();
        if decision.verdict == Verdict::WrongAnswer
            && tells_of_exception(&said)
            && let Some(cause) = cause(&said)
        {
            decision.message = Some(format!(
                "an uncaught exception ended a thread: {cause:.300}\n{}",
                decision.message.unwrap_or_default()
            ));
        }
        let is_rejected = matches!(
            decision.verdict,
            Verdict::RuntimeError | Verdict::WrongAnswer
        );
        if let Some(message) = decision.message.as_mut().filter(|_| is_rejected) {
            *message += refusal_hint(runner.problem, runner.program.source(), &run);
        }
        let is_inconclusive = decision.is_exhaustion && runner.program.profile() == Profile::Draft;
        if is_inconclusive {
            decision = Decision::new(
                Verdict::NotJudged,
                "too heavy for the draft build".to_owned(),
            );
        }
        let report = CaseReport {
            usage: run.usage,
            stderr: run.stderr,
            input_path: self.users_file(Some(&case.input)),
            answer_path: self.users_file(case.answer.as_ref()),
            difference: decision.mismatch.as_ref().map(|mismatch| mismatch.position),
            hint: decision.hint,
            points: decision.points,
            is_inconclusive,
            used_named_files: file_use == FileUse::Named,
            ..CaseReport::new(
                case.name.clone(),
                decision.verdict,
                runner.limits(case),
                decision.message,
            )
        };
        Ok(CaseRun {
            report,
            files,
            mismatch: decision.mismatch,
            transcript,
        })
    }

    fn users_file(&self, data: Option<&Data>) -> Option<std::path::PathBuf> {
        match data {
            Some(Data::File(path)) if !path.starts_with(self.runner.cache.path()) => {
                Some(path.clone())
            }
            _ => None,
        }
    }

    /// With no interactor. A decision means that the program ran badly.
    fn run_alone(
        &self,
        case: &Case,
        files: &Files,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, Option<Decision>, FileUse)> {
        let Runner {
            problem,
            program,
            cache,
        } = self.runner;
        let limits = self.runner.limits(case);
        let request = self
            .runner
            .request(case, Some(&files.input), limits, slot)?;
        let (mut run, file_use) = self.runner.execute(request, &files.input, slot, cancel)?;
        run.stderr = program.restore_names(run.stderr);
        let printed = files
            .output
            .metadata()
            .with_context(|| cache.cannot_write())?
            .len();
        let fault = find_fault(&run, program, limits, ByteSize(printed));
        let missing = problem
            .settings
            .output_file
            .as_ref()
            .filter(|_| file_use == FileUse::NoOutput)
            .map(|name| {
                let message = format!(
                    "wrote no file {name}; this problem takes the output from there, not from \
                     stdout"
                );
                Decision::new(Verdict::WrongAnswer, message)
            });
        Ok((run, fault.map(Decision::from).or(missing), file_use))
    }

    /// Whether the output among `files` is right.
    pub(super) fn check(
        &self,
        case: &Case,
        files: &Files,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Decision> {
        match (
            &self.referees.checker,
            &self.referees.interactor,
            &files.answer,
        ) {
            (Some(checker), Some(_), _) | (Some(checker), _, Some(_)) => {
                self.ask(checker, case, files, slot, cancel)
            }
            (.., Some(answer)) => self.compare(case, answer, &files.output, slot),
            (.., None) => Ok(Decision::new(
                Verdict::NotJudged,
                "no answer to compare with".to_owned(),
            )),
        }
    }

    fn compare(&self, case: &Case, answer: &Path, output: &Path, slot: &Slot) -> Result<Decision> {
        let reader = |path: &Path| {
            slot.open(path)
                .map(|file| BufReader::with_capacity(64 << 10, file))
        };
        let rules = case
            .comparison
            .unwrap_or(self.runner.problem.settings.comparison);
        let Some(difference) = check::compare(reader(answer)?, reader(output)?, rules)? else {
            return Ok(Decision::new(Verdict::Accepted, None));
        };
        if is_saved_as(case, output) {
            return Ok(Decision::new(Verdict::Accepted, None));
        }
        let (sentence, mut mismatch) = check::explain(answer, output, difference)?;
        let is_small = output.metadata()?.len() <= LARGEST_TO_STUDY.0;
        if is_small && mismatch.answer.total_lines == mismatch.output.total_lines {
            mismatch.differing_lines =
                Some(differing_lines(reader(answer)?, reader(output)?, rules)?);
        }
        let passes = |rules| {
            Ok(is_small && check::compare(reader(answer)?, reader(output)?, rules)?.is_none())
        };
        Ok(Decision {
            mismatch: Some(mismatch),
            hint: find_hint(self.runner.problem, rules, passes)?,
            ..Decision::new(difference.verdict, sentence)
        })
    }

    fn ask(
        &self,
        checker: &Helper,
        case: &Case,
        files: &Files,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Decision> {
        let problem = self.runner.problem;
        let (arguments, folder) = referee_call(problem, case, files, slot)?;
        let stdin = (problem.protocol == Protocol::Kattis)
            .then(|| slot.open(&files.output))
            .transpose()?;
        let streams = Streams {
            stdin: stdin.map(Into::into),
            ..Streams::default()
        };
        let run = checker.run(&arguments, &folder, streams, cancel)?;
        let mut decision = decision_of(problem, case, Role::Checker, &run, &folder);
        if matches!(
            decision.verdict,
            Verdict::WrongAnswer | Verdict::Presentation
        ) {
            // Other outputs may be right too, but the known one is still worth seeing.
            if let (Some(answer), None) = (&files.answer, &self.referees.interactor) {
                decision.mismatch = self.compare(case, answer, &files.output, slot)?.mismatch;
            }
        }
        Ok(decision)
    }

    /// A program is never blamed for a deleted cache or a full disk.
    fn rule_out_our_faults(&self, slot: &Slot) -> Result<()> {
        let Runner { program, cache, .. } = self.runner;
        if !program.is_present() || !slot.path(Slot::OUTPUT).exists() {
            return Err(cache.vanished());
        }
        ensure!(!process::is_full(&slot.path("")), cache.disk_full());
        Ok(())
    }
}

/// Whether `output` is the answer byte for byte, as that was before it was cleaned.
fn is_saved_as(case: &Case, output: &Path) -> bool {
    let size = |path: &Path| path.metadata().map(|metadata| metadata.len()).ok();
    match &case.answer {
        Some(Data::File(path)) => {
            size(path) == size(output) && fs::read(path).ok() == fs::read(output).ok()
        }
        Some(Data::Bytes(bytes)) => {
            size(output) == Some(bytes.len() as u64)
                && fs::read(output).is_ok_and(|read| read == *bytes)
        }
        None => false,
    }
}
