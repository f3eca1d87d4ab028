//! Runs a failing case again with checks and symbols, for the user's own frames and debug prints.

use std::path::Path;

use anyhow::{Context as _, Result};

use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::plan::{Plan, Purpose};
use crate::engine::solution::Solution;
use crate::files::Fingerprint;
use crate::language::{Language, before_crash, cause, frames, is_header, read_source};
use crate::model::{CaseReport, Diagnosis, Finding, Frame, Profile, Verdict};
use crate::problem::Case;

/// `inputs` are the files that the solution was built from. `None` if there is nothing to add.
pub fn diagnose(
    context: Context,
    plan: &Plan,
    case: &Case,
    failure: &CaseReport,
    inputs: &Fingerprint,
) -> Result<Option<Finding>> {
    let language = plan.language.as_deref().context("no language")?;
    let is_source = |path: &&Path| path.is_file() && (language.owns(path) || is_header(path));
    let search = Search {
        context,
        plan,
        case,
        sources: inputs.paths().filter(is_source).collect(),
    };
    let local = search.run_with_local_prints(language, failure)?;
    // The debug build may need a header that is missing, or may take another path.
    let has_frames = local.as_ref().is_some_and(|local| !local.frames.is_empty());
    if failure.verdict == Verdict::RuntimeError && !has_frames {
        let mut diagnosis = search.run_with_checks(failure)?;
        diagnosis.prints = local.map(|local| local.prints).unwrap_or_default();
        return Ok(Some(Finding::Diagnosis(diagnosis)));
    }
    let useful = local.filter(|local| has_frames || !local.prints.is_empty());
    Ok(useful.map(Finding::Diagnosis))
}

struct Search<'a> {
    context: Context<'a>,
    plan: &'a Plan,
    case: &'a Case,
    /// The user's own source files.
    sources: Vec<&'a Path>,
}

impl Search<'_> {
    /// Runs the debug build, if the sources have prints that only it turns on.
    fn run_with_local_prints(
        &self,
        language: &Language,
        failure: &CaseReport,
    ) -> Result<Option<Diagnosis>> {
        if self.plan.profile == Profile::Debug || !language.has_profile(Profile::Debug) {
            return Ok(None);
        }
        let texts: Vec<String> = self.sources.iter().map(|path| read_source(path)).collect();
        if !language.has_local_prints(&texts) {
            return Ok(None);
        }
        let Some(report) = self.rerun(Profile::Debug)? else {
            return Ok(None);
        };
        let mut diagnosis = self.read(&report);
        let prints = before_crash(&diagnosis.stderr);
        if prints != before_crash(&failure.stderr.text()) {
            diagnosis.prints = prints.to_owned();
        }
        Ok(Some(diagnosis))
    }

    /// Reads the crash of the sanitize build; or `failure` itself, if that build does not crash.
    fn run_with_checks(&self, failure: &CaseReport) -> Result<Diagnosis> {
        if self.plan.has_profile(Profile::Sanitize)
            && let Some(checked) = self.rerun(Profile::Sanitize)?
            && checked.verdict == Verdict::RuntimeError
        {
            return Ok(self.read(&checked));
        }
        Ok(self.read(failure))
    }

    /// `None` if the source does not compile in `profile`.
    fn rerun(&self, profile: Profile) -> Result<Option<CaseReport>> {
        let Self { context, case, .. } = *self;
        context.announce(format!("running {} with checks", case.name));
        let plan = self
            .plan
            .with_profile(profile)
            .with_purpose(Purpose::Diagnosis);
        let Some(solution) = Solution::prepare(context.for_one_build(), &plan).ready()? else {
            return Ok(None);
        };
        Slots::new(context.cache())
            .with(|slot| solution.grade(case, slot, context.cancel).map(Some))
    }

    /// Finds the cause and the frames of a crash in a run's stderr.
    fn read(&self, report: &CaseReport) -> Diagnosis {
        let mut diagnosis = Diagnosis {
            case: self.case.name.clone(),
            cause: None,
            stderr: report.stderr.text(),
            prints: String::new(),
            frames: Vec::new(),
        };
        if report.verdict == Verdict::RuntimeError {
            diagnosis.cause = cause(&diagnosis.stderr);
            let root = &self.context.workspace.root;
            for (path, line) in frames(&diagnosis.stderr, &self.sources, root) {
                diagnosis.frames.extend(self.frame(path, line));
            }
        }
        diagnosis
    }

    fn frame(&self, path: &Path, line: usize) -> Option<Frame> {
        let text = read_source(path);
        let source = text.lines().nth(line.checked_sub(1)?)?;
        Some(Frame {
            file: self.plan.problem.relative_name(path),
            line,
            source: source.trim().to_owned(),
        })
    }
}
