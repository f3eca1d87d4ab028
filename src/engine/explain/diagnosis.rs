//! Runs a failing case again with checks and symbols, for the user's own frames and debug prints.

use anyhow::{Context as _, Result};

use super::locate::Focus;
use super::own_sources::OwnSources;
use crate::cache::Slots;
use crate::engine::context::Context;
use crate::engine::plan::{Plan, Purpose};
use crate::engine::solution::Solution;
use crate::files::Fingerprint;
use crate::language::{Language, before_crash, cause, read_source};
use crate::model::{CaseReport, Diagnosis, Finding, Profile, Verdict};
use crate::problem::Case;

/// With a `focus`, it is about that test alone. `inputs` are the files that the solution was built
/// from. `None` if there is nothing to add.
pub fn diagnose(
    context: Context,
    plan: &Plan,
    case: &Case,
    focus: Option<&Focus>,
    failure: &CaseReport,
    inputs: &Fingerprint,
) -> Result<Option<Finding>> {
    let language = plan.language.as_deref().context("no language")?;
    let search = Search {
        context,
        plan,
        case,
        focus,
        sources: OwnSources::new(plan, inputs, &context.workspace.root),
    };
    let printed = search.run_for_prints(language, failure)?;
    // The debug build may need a header that is missing, or may take another path.
    let has_frames = printed.as_ref().is_some_and(|it| !it.frames.is_empty());
    if failure.verdict == Verdict::RuntimeError && !has_frames {
        let mut diagnosis = search.run_with_checks(failure)?;
        if let Some(printed) = printed {
            diagnosis.prints = printed.prints;
            diagnosis.prints_profile = printed.prints_profile;
        }
        return Ok(Some(Finding::Diagnosis(diagnosis.into())));
    }
    let useful = printed.filter(|printed| has_frames || !printed.prints.is_empty());
    Ok(useful.map(Box::new).map(Finding::Diagnosis))
}

struct Search<'a> {
    context: Context<'a>,
    plan: &'a Plan,
    case: &'a Case,
    focus: Option<&'a Focus>,
    sources: OwnSources<'a>,
}

/// What a run wrote to stderr.
struct Run {
    stderr: String,
    has_crashed: bool,
    profile: Profile,
    /// What `stderr` is about.
    title: String,
}

impl Run {
    fn new(report: &CaseReport, profile: Profile, title: String) -> Self {
        Self {
            stderr: report.stderr.text(),
            has_crashed: report.verdict == Verdict::RuntimeError,
            profile,
            title,
        }
    }
}

impl Search<'_> {
    /// Runs the debug build, if the sources have prints that only it turns on. Otherwise it runs
    /// the usual build, if one test's prints must be told from those of the others.
    fn run_for_prints(
        &self,
        language: &Language,
        failure: &CaseReport,
    ) -> Result<Option<Diagnosis>> {
        let whole = failure.stderr.text();
        let mut run = None;
        if self.plan.profile != Profile::Debug
            && language.has_profile(Profile::Debug)
            && language.has_local_prints(&self.source_texts())
        {
            run = self.rerun(Profile::Debug)?;
        } else if self.focus.is_some() && !before_crash(&whole).is_empty() {
            run = self.rerun(self.plan.profile)?;
            // The frames of a build with checks are more exact.
            if let Some(run) = &mut run {
                run.has_crashed = false;
            }
        }
        let Some(run) = run else {
            return Ok(None);
        };
        let mut diagnosis = self.read(run);
        let prints = before_crash(&diagnosis.stderr);
        if prints != before_crash(&whole) {
            diagnosis.prints = prints.to_owned();
        }
        Ok(Some(diagnosis))
    }

    fn source_texts(&self) -> Vec<String> {
        self.sources
            .paths
            .iter()
            .map(|path| read_source(path))
            .collect()
    }

    /// Reads the crash of the sanitize build; or `failure` itself, if that build does not crash.
    fn run_with_checks(&self, failure: &CaseReport) -> Result<Diagnosis> {
        if self.plan.has_profile(Profile::Sanitize)
            && let Some(checked) = self.rerun(Profile::Sanitize)?
            && checked.has_crashed
        {
            return Ok(self.read(checked));
        }
        let title = match self.focus {
            Some(focus) => format!("test {}", focus.number),
            None => format!("case {}", self.case.name),
        };
        Ok(self.read(Run::new(failure, self.plan.profile, title)))
    }

    /// `None` if the source does not compile in `profile`.
    fn rerun(&self, profile: Profile) -> Result<Option<Run>> {
        let Self { context, case, .. } = *self;
        context.announce(format!("running {} again", case.name));
        let plan = self
            .plan
            .with_profile(profile)
            .with_purpose(Purpose::Diagnosis);
        let Some(solution) = Solution::prepare(context.for_one_build(), &plan).ready()? else {
            return Ok(None);
        };
        let slots = Slots::new(context.cache());
        let run = |case: &Case| slots.with(|slot| solution.run(case, slot, context.cancel));
        let Some(focus) = self.focus else {
            let title = format!("case {}", case.name);
            return Ok(Some(Run::new(&run(case)?, profile, title)));
        };
        // A test's own prints are those that it adds after the earlier tests.
        if let Some(before) = &focus.before {
            let before = run(before)?;
            let with = run(&focus.with)?;
            if !before.verdict.is_failure()
                && with.stderr.is_whole()
                && let Some(stderr) = added_prints(&before.stderr.text(), &with.stderr.text())
            {
                let run = Run::new(&with, profile, format!("test {}", focus.number));
                return Ok(Some(Run { stderr, ..run }));
            }
        }
        Ok(Some(Run::new(
            &run(&focus.failing)?,
            profile,
            focus.title(),
        )))
    }

    /// Finds the cause and the frames of a crash in a run's stderr.
    fn read(&self, run: Run) -> Diagnosis {
        let input = self.focus.map_or(self.case, |focus| &focus.failing);
        let mut diagnosis = Diagnosis {
            case: self.case.name.clone(),
            cause: None,
            stderr: run.stderr,
            prints: String::new(),
            frames: Vec::new(),
            title: run.title,
            input_name: input.name.clone(),
            prints_profile: run.profile,
            has_checks: run.profile != Profile::Judge,
        };
        if run.has_crashed {
            diagnosis.cause = cause(&diagnosis.stderr);
            diagnosis.frames = self.sources.frames_in(&diagnosis.stderr);
        }
        diagnosis
    }
}

/// The lines of `later` after those of `earlier`. `None` if it does not start with them.
fn added_prints(earlier: &str, later: &str) -> Option<String> {
    let mut rest = later.split_inclusive('\n');
    for line in earlier.lines() {
        if !is_same_print(line, rest.next()?.trim_end_matches(['\r', '\n'])) {
            return None;
        }
    }
    Some(rest.collect())
}

/// The later run has one more test, so a number in its prints may be 1 higher.
fn is_same_print(earlier: &str, later: &str) -> bool {
    fn pieces(line: &str) -> impl Iterator<Item = &[u8]> {
        let is_alike = |left: &u8, right: &u8| left.is_ascii_digit() == right.is_ascii_digit();
        line.as_bytes().chunk_by(is_alike)
    }
    let number = |piece| str::from_utf8(piece).ok()?.parse::<u64>().ok();
    let is_same = |(earlier, later)| {
        let numbers = number(earlier).zip(number(later));
        earlier == later
            || numbers.is_some_and(|(earlier, later)| later.checked_sub(earlier) == Some(1))
    };
    pieces(earlier).count() == pieces(later).count()
        && pieces(earlier).zip(pieces(later)).all(is_same)
}

#[cfg(test)]
mod tests {
    use super::added_prints;

    #[test]
    fn a_tests_prints_follow_those_of_the_earlier_tests() {
        for (earlier, later, expected) in [
            ("a\n", "a\nb\n", Some("b\n")),
            ("", "b\n", Some("b\n")),
            ("T=9\n1 of 9\n", "T=10\n1 of 10\nb\n", Some("b\n")),
            ("took 52 us\n", "took 47 us\ntook 9 us\n", None),
            ("a\ndone\n", "a\nb\ndone\n", None),
            ("a b", "a b c", None),
        ] {
            assert_eq!(added_prints(earlier, later).as_deref(), expected, "{later}");
        }
    }
}
