//! The verdict of one program on one case.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::faults::{self, Fault};
use super::{Context, Helper, Slot, interactive};
use crate::build::{Cache, Program};
use crate::check;
use crate::files::{self, Stamp};
use crate::model::{ByteSize, CaseReport, Dialogue, Limits, Mismatch, Profile, Verdict};
use crate::problem::{Case, Data, Problem, Protocol, Role};
use crate::process::{self, Cancel, Execution, Priority, Request, Streams};

/// The programs that decide in place of a comparison.
pub struct Referees {
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
}

impl Referees {
    pub const NONE: Self = Self {
        checker: None,
        interactor: None,
    };

    pub fn build(context: Context, problem: &Problem) -> Result<Self> {
        let interactor = match problem.interactive {
            true => Helper::build(context, problem, Role::Interactor)?,
            false => None,
        };
        Ok(Self {
            checker: Helper::build(context, problem, Role::Checker)?,
            interactor,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Grader<'a> {
    pub problem: &'a Problem,
    pub program: &'a Program,
    pub referees: &'a Referees,
    pub cache: &'a Cache,
}

/// The clean files of a case. They last until their slot is used again.
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: Option<PathBuf>,
}

pub struct Trial {
    pub report: CaseReport,
    pub files: Files,
    pub mismatch: Option<Mismatch>,
    pub dialogue: Option<Dialogue>,
    /// A draft ran out of time or memory, which says nothing about the judge build.
    pub is_inconclusive: bool,
}

/// What was decided about a run.
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub is_exhaustion: bool,
}

impl From<(Verdict, Option<String>)> for Ruling {
    fn from((verdict, message): (Verdict, Option<String>)) -> Self {
        Self {
            verdict,
            message,
            mismatch: None,
            is_exhaustion: false,
        }
    }
}

impl From<Fault> for Ruling {
    fn from(fault: Fault) -> Self {
        Self {
            is_exhaustion: fault.is_exhaustion,
            ..(fault.verdict, Some(fault.message)).into()
        }
    }
}

impl Grader<'_> {
    pub fn limits(&self, case: &Case) -> Limits {
        faults::limits_for(self.program.profile(), self.problem.limits_for(case))
    }

    pub fn grade(&self, case: &Case, slot: &Slot, cancel: &Cancel) -> Result<Trial> {
        let files = Files {
            input: slot.clean(&case.input, "input")?,
            output: slot.path(Slot::OUTPUT),
            answer: case
                .answer
                .as_ref()
                .map(|answer| slot.clean(answer, "answer"))
                .transpose()?,
        };
        let (run, fault, dialogue) = match &self.referees.interactor {
            Some(interactor) => {
                let talk = interactive::Meeting {
                    grader: self,
                    interactor,
                    case,
                    files: &files,
                    slot,
                }
                .hold(cancel)?;
                (talk.run, talk.ruling, Some(talk.dialogue))
            }
            None => {
                let (run, ruling) = self.run_alone(case, &files, slot, cancel)?;
                (run, ruling, None)
            }
        };
        let mut ruling = match fault {
            Some(ruling) => ruling,
            None => self.check(case, &files, slot, cancel)?,
        };
        if ruling.verdict != Verdict::Accepted {
            self.rule_out_our_faults(slot)?;
        }
        let is_inconclusive = ruling.is_exhaustion && self.program.profile() == Profile::Draft;
        if is_inconclusive {
            ruling = (
                Verdict::NotJudged,
                Some("too heavy for the draft build".to_owned()),
            )
                .into();
        }
        let report = CaseReport {
            name: case.name.clone(),
            verdict: ruling.verdict,
            usage: run.usage,
            limits: self.limits(case),
            message: ruling.message,
            stderr: run.stderr,
            evidence: None,
            generated: None,
        };
        Ok(Trial {
            report,
            files,
            mismatch: ruling.mismatch,
            dialogue,
            is_inconclusive,
        })
    }

    /// Prepares an empty folder for the program, with the files that the case puts there.
    pub fn request(
        &self,
        case: &Case,
        input: Option<&Path>,
        limits: Limits,
        slot: &Slot,
    ) -> Result<Request> {
        let folder = slot.empty_folder("work")?;
        let mut copies: Vec<(PathBuf, PathBuf)> = Vec::new();
        if let Some(attachments) = &case.attachments {
            for path in files::walk(attachments)?
                .into_iter()
                .filter(|path| path.is_file())
            {
                copies.push((folder.join(path.strip_prefix(attachments)?), path));
            }
        }
        if let (Some(name), Some(input)) = (&self.problem.settings.input_file, input) {
            copies.push((folder.join(name), input.to_owned()));
        }
        for (target, source) in copies {
            let copy = fs::create_dir_all(target.parent().unwrap_or(&folder))
                .and_then(|()| fs::copy(source, &target));
            copy.with_context(|| self.cache.cannot_write())?;
        }

        let arguments: Vec<OsString> = case.solution_arguments.iter().map(OsString::from).collect();
        let mut request = self.program.request(
            &arguments,
            &folder,
            faults::bounds(self.program, limits),
            limits.memory,
        );
        if self.program.profile() == Profile::Draft {
            request.priority = Priority::Fading;
        }
        Ok(request)
    }

    /// Runs the program, and leaves its output in the slot. `false` if it wrote no `output_file`.
    pub fn execute(
        &self,
        request: Request,
        input: &Path,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, bool)> {
        let settings = &self.problem.settings;
        let written = settings
            .output_file
            .as_ref()
            .map(|name| Path::new(&request.folder).join(name));
        let streams = Streams {
            stdin: settings
                .input_file
                .is_none()
                .then(|| slot.open(input))
                .transpose()?
                .map(Into::into),
            stdout: Some(slot.create(Slot::OUTPUT)?.into()),
            stderr: None,
        };
        let run = process::run(request, streams, cancel)?;
        match written {
            Some(path)
                if path
                    .symlink_metadata()
                    .is_ok_and(|metadata| metadata.is_file()) =>
            {
                fs::rename(path, slot.path(Slot::OUTPUT))
                    .with_context(|| self.cache.cannot_write())?;
                Ok((run, true))
            }
            missing => Ok((run, missing.is_none())),
        }
    }

    /// With no interactor. A ruling means that the program ran badly.
    fn run_alone(
        &self,
        case: &Case,
        files: &Files,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<(Execution, Option<Ruling>)> {
        let limits = self.limits(case);
        let request = self.request(case, Some(&files.input), limits, slot)?;
        let (mut run, has_output) = self.execute(request, &files.input, slot, cancel)?;
        run.stderr = self.program.explain(run.stderr);
        let printed = files
            .output
            .metadata()
            .with_context(|| self.cache.cannot_write())?
            .len();
        let fault = faults::find(&run, self.program, limits, ByteSize(printed));
        let output_file = self.problem.settings.output_file.as_ref();
        let missing = output_file.filter(|_| !has_output).map(|name| {
            let message = format!(
                "wrote no file {name}; this problem takes the output from there, \
                 not from stdout"
            );
            (Verdict::WrongAnswer, Some(message)).into()
        });
        Ok((run, fault.map(Ruling::from).or(missing)))
    }

    fn check(&self, case: &Case, files: &Files, slot: &Slot, cancel: &Cancel) -> Result<Ruling> {
        let has_interactor = self.referees.interactor.is_some();
        match (&self.referees.checker, &files.answer) {
            (None, _) if has_interactor => Ok((Verdict::Accepted, None).into()),
            (_, None) if !has_interactor => Ok((
                Verdict::NotJudged,
                Some("no answer to compare with".to_owned()),
            )
                .into()),
            (Some(checker), _) => self.ask(checker, case, files, slot, cancel),
            (None, answer) => self.compare(
                case,
                answer.as_deref().context("no answer")?,
                &files.output,
                slot,
            ),
        }
    }

    fn compare(&self, case: &Case, answer: &Path, output: &Path, slot: &Slot) -> Result<Ruling> {
        let reader = |file: File| BufReader::with_capacity(64 << 10, file);
        let rules = case.comparison.unwrap_or(self.problem.settings.comparison);
        let Some(difference) = check::compare(
            reader(slot.open(answer)?),
            reader(slot.open(output)?),
            rules,
        )?
        else {
            return Ok((Verdict::Accepted, None).into());
        };
        let (sentence, mismatch) = check::explain(answer, output, difference)?;
        Ok(Ruling {
            mismatch: Some(mismatch),
            ..(difference.verdict, Some(sentence)).into()
        })
    }

    fn ask(
        &self,
        checker: &Helper,
        case: &Case,
        files: &Files,
        slot: &Slot,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let protocol = self.problem.protocol;
        let (arguments, folder) = self.referee_call(case, files, slot)?;
        let stdin = (protocol == Protocol::Kattis)
            .then(|| slot.open(&files.output))
            .transpose()?;
        let streams = Streams {
            stdin: stdin.map(Into::into),
            ..Streams::default()
        };
        let run = checker.run(&arguments, &folder, streams, cancel)?;
        let mut ruling = Ruling::from(check::read_reply(protocol, Role::Checker, &run, &folder));
        if matches!(ruling.verdict, Verdict::WrongAnswer | Verdict::Presentation) {
            ruling
                .message
                .get_or_insert_with(|| "the checker refused the output".to_owned());
            // Other outputs may be right too, but the known one is still worth seeing.
            if let Some(answer) = files
                .answer
                .as_ref()
                .filter(|_| self.referees.interactor.is_none())
            {
                ruling.mismatch = self.compare(case, answer, &files.output, slot)?.mismatch;
            }
        }
        Ok(ruling)
    }

    /// The arguments of a checker or an interactor, and the folder that it runs in.
    pub(super) fn referee_call(
        &self,
        case: &Case,
        files: &Files,
        slot: &Slot,
    ) -> Result<(Vec<OsString>, PathBuf)> {
        let folder = slot.empty_folder("helper")?;
        let answer = match &files.answer {
            Some(answer) => answer.clone(),
            None => slot.clean(&Data::Bytes(Vec::new()), "answer")?,
        };
        let mut arguments = check::checker_arguments(
            self.problem.protocol,
            [&files.input, &files.output, &answer],
            &folder,
        );
        let extra = case
            .checker_arguments
            .as_ref()
            .unwrap_or(&self.problem.checker_arguments);
        arguments.extend(extra.iter().map(OsString::from));
        Ok((arguments, folder))
    }

    /// A program is never blamed for a deleted cache or a full disk.
    fn rule_out_our_faults(&self, slot: &Slot) -> Result<()> {
        if !self.program.is_present()
            || !slot.is_present()
            || Stamp::of(&slot.path(Slot::OUTPUT)).is_none()
        {
            return Err(self.cache.vanished());
        }
        match process::is_full(&slot.path("")) {
            true => Err(self.cache.disk_full()),
            false => Ok(()),
        }
    }
}
