//! What one run chooses. A `Problem` never changes, so all that varies between runs is here.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::context::Context;
use super::named_files::NamedFiles;
use crate::build::Build;
use crate::language::{Language, ONLINE_JUDGE, Strictness, read_source};
use crate::model::{ByteSize, CaseReport, Limits, Profile, Source, Subject};
use crate::problem::{Case, Problem, Role, Scoring};

/// A solution of a problem, and how to run it. It is cheap to clone.
#[derive(Clone)]
pub struct Plan {
    pub problem: Arc<Problem>,
    pub source: Source,
    /// Where the user keeps the solution. No program may write there.
    pub solution_folder: PathBuf,
    /// `None` if the source is in no known language, which its build will report.
    pub language: Option<Arc<Language>>,
    pub profile: Profile,
    pub purpose: Purpose,
    pub cases: Arc<[Case]>,
    /// The input of the case to show first, unless it passes.
    pub focus: Option<PathBuf>,
    /// For the cases that have none of their own.
    pub time_limit: Duration,
    /// The files that the solution opens by name, in place of stdin and stdout.
    pub named_files: Option<NamedFiles>,
    /// What the jury expects the validator to say about the solution.
    pub expected_phrases: Arc<[String]>,
}

/// Why a solution is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Verdict,
    /// A verdict from an inexact build. A case is stopped at half of its time limit, since from
    /// there on only the exact build can decide.
    QuickVerdict,
    /// To measure a package's time limit. Points do not count.
    Calibration,
    /// To measure time and memory. No checker is built.
    Scaling,
    /// To check it at the limits. A crash prints the stack.
    Extremes,
    /// To see where it crashes. A crash prints the stack.
    Diagnosis,
    /// To see where its time goes. No checker is built.
    Sampling,
    /// To compare a bundle with its solution. Each report has the hash of its output.
    Proof,
}

impl Plan {
    /// The judge build of `source`, on every case.
    pub fn new(problem: &Arc<Problem>, source: Source) -> Self {
        Self {
            problem: problem.clone(),
            language: problem.language_of(&source).cloned().map(Arc::new),
            solution_folder: source.home().to_owned(),
            source,
            profile: Profile::Judge,
            purpose: Purpose::Verdict,
            cases: problem.cases.as_slice().into(),
            time_limit: problem.settings.limits.time,
            focus: None,
            named_files: None,
            expected_phrases: Arc::default(),
        }
    }

    /// The same plan, in another profile. A debug build also gets the files that it reads locally.
    pub fn with_profile(&self, profile: Profile) -> Self {
        let mut plan = self.clone();
        plan.profile = profile;
        if profile == Profile::Debug
            && plan.named_files.is_none()
            && let Some(language) = &self.language
        {
            plan.named_files = NamedFiles::reopened_by(&self.source, language);
        }
        plan
    }

    /// The same plan, with a build of another strictness.
    pub fn with_strictness(&self, strictness: Strictness) -> Self {
        let mut plan = self.clone();
        if let Some(language) = &self.language {
            plan.language = Some(Arc::new(language.with_strictness(strictness)));
            // The files that the source opens only without that macro are not on the site.
            if strictness == Strictness::Strict && self.misses_online_judge(&self.source.path) {
                plan.named_files = None;
            }
        }
        plan
    }

    /// Whether the file names `ONLINE_JUDGE`, which the site does not define.
    pub fn misses_online_judge(&self, path: &Path) -> bool {
        let language = self.language.as_ref();
        language.is_some_and(|language| language.site_lacks_online_judge())
            && read_source(path).contains(ONLINE_JUDGE)
    }

    /// The same plan, for another purpose.
    pub fn with_purpose(&self, purpose: Purpose) -> Self {
        Self {
            purpose,
            ..self.clone()
        }
    }

    /// The same plan, on other cases.
    pub fn with_cases<'a>(&self, cases: impl IntoIterator<Item = &'a Case>) -> Self {
        Self {
            cases: cases.into_iter().cloned().collect(),
            ..self.clone()
        }
    }

    /// The one of its cases that `report` is about.
    pub fn case_of(&self, report: &CaseReport) -> Result<&Case> {
        let case = self.cases.iter().find(|case| case.name == report.name);
        case.context("the report is about another case")
    }

    /// Builds the solution, unless the cache has it.
    pub fn build(&self, context: Context) -> Build {
        let language = self.language.as_deref();
        context.build(&self.problem, &self.source, language, self.profile)
    }

    /// Whether the solution's language has a build of its own for `profile`.
    pub fn has_profile(&self, profile: Profile) -> bool {
        let language = self.language.as_ref();
        language.is_some_and(|language| language.has_profile(profile))
    }

    /// The profile that the solution is really built in. A language may have only the judge build.
    pub fn built_profile(&self) -> Profile {
        if self.has_profile(self.profile) {
            self.profile
        } else {
            Profile::Judge
        }
    }

    /// Whether running out of time, memory or stack says nothing, since another build decides that.
    pub fn looks_only_for_faults(&self) -> bool {
        match self.built_profile() {
            Profile::Draft => true,
            Profile::Sanitize => matches!(self.purpose, Purpose::Scaling | Purpose::Extremes),
            Profile::Judge | Profile::Debug => false,
        }
    }

    /// What the run's events are about.
    pub fn subject(&self) -> Subject {
        self.problem.subject(&self.source, self.profile)
    }

    /// Why the solution cannot run, if the problem lacks a helper for that.
    pub fn no_helper(&self) -> Option<String> {
        let role = self.problem.missing_helper()?;
        let name = role.name();
        let target = self.subject().target;
        let new = target.problem_command("new").flag(&format!("--{name}"));
        let kind = match role {
            Role::Interactor => "is interactive",
            _ => "has several passes",
        };
        Some(format!(
            "the problem {kind}, and has no {name}; `{new}` adds one to fill in, or try it by hand \
             with `{}`",
            target.command("run")
        ))
    }

    /// How points are given, if they count.
    pub fn scoring(&self) -> Option<&Scoring> {
        if self.purpose == Purpose::Calibration {
            return None;
        }
        self.problem.scoring.as_ref()
    }

    /// The limits on `case`. A build with checks is slower and larger, so it gets more.
    pub fn limits(&self, case: &Case) -> Limits {
        let mut limits = self.problem.settings.limits;
        limits.time = case.time_limit.unwrap_or(self.time_limit);
        if self.built_profile() != Profile::Judge {
            limits.time *= self.profile.time_factor();
            limits.memory = ByteSize(limits.memory.0 * 3 + ByteSize::mib(512).0);
        }
        limits
    }

    /// The limits at which the solution fails `case` in this run.
    pub fn enforced_limits(&self, case: &Case) -> Limits {
        let mut limits = self.limits(case);
        if self.purpose == Purpose::QuickVerdict {
            limits.time /= 2;
        }
        limits
    }

    /// The user's files that the run depends on, as far as is known without building.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.problem.descriptions.clone();
        files.extend(self.source.files());
        for (_, helper) in &self.problem.helpers {
            files.extend(helper.files());
        }
        files.extend(self.cases.iter().flat_map(Case::files).map(Path::to_owned));
        files
    }
}
