//! Keeps what the user will want to look at after a failure.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::{Context, Helper, Slot, Slots, Trial};
use crate::build::Cache;
use crate::check;
use crate::files::{digest, stays_inside};
use crate::model::{ByteSize, CaseReport, Evidence, Profile, Subject};
use crate::problem::{Case, Data, Problem, Role};
use crate::process::{Streams, is_cancelled};
use crate::text::read_limited;

/// Where the outputs of one problem and profile are kept until its next run.
pub struct Keeper<'a> {
    cache: &'a Cache,
    folder: PathBuf,
}

impl<'a> Keeper<'a> {
    pub fn new(cache: &'a Cache, subject: &Subject) -> Self {
        let mut name = as_path(&subject.problem);
        if subject.profile != Profile::Judge {
            name = format!("{name}.{}", subject.profile.name());
        }
        Self {
            cache,
            folder: Path::new("outputs").join(name),
        }
    }

    /// Moves the trial's files out of their slot.
    pub fn keep(&self, case: &Case, trial: Trial) -> Result<CaseReport> {
        let Trial {
            files,
            mismatch,
            dialogue,
            ..
        } = trial;
        let (input, output) = (
            check::first_lines(&files.input)?,
            check::first_lines(&files.output)?,
        );
        let name = as_path(&case.name);
        let kept = |path: &Path, ending: &str| {
            if !path.starts_with(self.cache.path()) {
                return Ok(path.to_owned());
            }
            let inside = self.folder.join(format!("{name}.{ending}"));
            self.cache.folder(inside.parent().unwrap_or(&self.folder))?;
            let target = self.cache.path().join(inside);
            fs::rename(path, &target).with_context(|| self.cache.cannot_write())?;
            anyhow::Ok(target)
        };
        let evidence = Evidence {
            mismatch,
            input,
            output,
            dialogue,
            drawing: None,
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
            evidence: Some(evidence),
            ..trial.report
        })
    }
}

/// A name from a package may be anything, and must not lead out of the cache.
fn as_path(name: &str) -> String {
    let is_plain = !name.contains("..") && !name.contains('\0') && name.len() < 200;
    match is_plain && stays_inside(Path::new(name)) {
        true => name.to_owned(),
        false => digest(&name),
    }
}

/// Runs a problem's visualizer.
pub struct Illustrator<'a> {
    pub context: Context<'a>,
    pub problem: &'a Problem,
}

impl Illustrator<'_> {
    /// `None` if there is no visualizer.
    pub fn draw(
        &self,
        [input, output, answer]: [&Data; 3],
        slot: &Slot,
    ) -> Result<Option<Vec<u8>>> {
        let Some(visualizer) = Helper::build(self.context, self.problem, Role::Visualizer)? else {
            return Ok(None);
        };
        let output = match output {
            Data::File(path) if path.starts_with(self.context.builder.cache.path()) => path.clone(),
            _ => slot.clean(output, Slot::OUTPUT)?,
        };
        let arguments = [
            slot.clean(input, "input")?,
            output,
            slot.clean(answer, "answer")?,
        ]
        .map(Into::into);
        let streams = Streams {
            stdout: Some(slot.create("drawing")?.into()),
            ..Streams::default()
        };
        let run = visualizer.run(
            &arguments,
            &slot.empty_folder("helper")?,
            streams,
            self.context.cancel,
        )?;
        if !run.succeeded() {
            return Err(visualizer.failure(&run, "asked for a drawing"));
        }
        read_limited(&slot.path("drawing"), ByteSize::mib(4))
            .context("the visualizer drew too much")
            .map(Some)
    }

    /// Adds a drawing to a failure. A broken visualizer is a warning, and never changes a verdict.
    pub fn illustrate(&self, report: &mut CaseReport) -> Result<()> {
        let Some(evidence) = &mut report.evidence else {
            return Ok(());
        };
        let [input, output] =
            [&evidence.input_path, &evidence.output_path].map(|path| Data::File(path.clone()));
        let answer = evidence
            .answer_path
            .clone()
            .map_or(Data::Bytes(Vec::new()), Data::File);
        if self
            .problem
            .helpers
            .iter()
            .any(|helper| helper.0 == Role::Visualizer)
        {
            self.context.announce(format!("drawing {}", report.name));
            match Slots::new(&self.context.builder.cache)
                .with(|slot| self.draw([&input, &output, &answer], slot))
            {
                Ok(drawing) => evidence.drawing = drawing,
                Err(error) if is_cancelled(&error) => return Err(error),
                Err(error) => self.context.warn(format!("{error:#}")),
            }
        }
        Ok(())
    }
}
