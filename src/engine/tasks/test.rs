//! From a problem's folder to its result.

use std::path::Path;

use anyhow::Result;

use super::context::{Context, Stray};
use super::draft;
use super::explain::explain;
use super::judging::{Judging, Outcome};
use super::prepare::{Target, prepare, verdict_basis};
use crate::model::{
    Cancelled, CaseReport, Event, Profile, Source, Status, Subject, Summary, Verdict, is_cancelled,
};
use crate::problem::{Found, Problem, is_untouched};
use crate::text::shown;

/// What the user asked of a test.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub profile: Profile,
    pub solution: Option<&'a Path>,
    pub case: Option<&'a str>,
    pub fail_fast: bool,
    /// Whether a draft build gives a provisional result first.
    pub with_draft: bool,
    pub visualize: bool,
    /// Whether a failure is looked into after the verdict.
    pub explains: bool,
    /// Whether a solution is built even if there is no case to run it on.
    pub always_builds: bool,
}

impl Options<'_> {
    /// The problem's own solution, on all its cases.
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            solution: None,
            case: None,
            fail_fast: false,
            with_draft: false,
            visualize: false,
            explains: false,
            always_builds: true,
        }
    }
}

/// Emits exactly one result for the profile, whatever is wrong with the problem.
pub fn test(context: Context, found: &Found, options: Options) -> Result<Status, Cancelled> {
    let mut subject = Subject {
        problem: found.id.clone(),
        solution: None,
        profile: options.profile,
        has_alternatives: false,
    };
    match try_test(context, found, options, &mut subject) {
        Ok(status) => Ok(status),
        Err(error) if is_cancelled(&error) || context.cancel.is_cancelled() => Err(Cancelled),
        Err(error) if error.is::<Stray>() => {
            (context.emit)(Event::Result {
                subject,
                summary: Summary::new(Verdict::NotJudged, error.to_string()),
            });
            Ok(Status::Rejected)
        }
        Err(error) => {
            (context.emit)(Event::error(&error));
            (context.emit)(Event::Result {
                subject,
                summary: Summary::new(Verdict::JudgeError, format!("{error:#}")),
            });
            Ok(Status::Error)
        }
    }
}

fn try_test(
    context: Context,
    found: &Found,
    options: Options,
    subject: &mut Subject,
) -> Result<Status> {
    let mut problem = prepare(context, found, Target::Solution(options.solution))?;
    let chosen_case = options
        .case
        .map(|name| problem.case(name).cloned())
        .transpose()?;
    let Some(source) = problem.solution()?.cloned() else {
        (context.emit)(Event::Result {
            subject: subject.clone(),
            summary: Summary::new(Verdict::NotJudged, problem.no_solution()),
        });
        return Ok(Status::Rejected);
    };
    *subject = problem.subject(&source, options.profile);

    if problem.cases.is_empty() && !options.always_builds {
        (context.emit)(Event::Result {
            subject: subject.clone(),
            summary: Summary::new(Verdict::NotJudged, problem.no_cases()),
        });
        return Ok(Status::Rejected);
    }
    if is_untouched(context.workspace, &problem, &source)
        && !passes_quietly(context, &problem, &source)?
    {
        let message = format!(
            "{} is still the template; write your solution there",
            shown(&source.path)
        );
        (context.emit)(Event::Result {
            subject: subject.clone(),
            summary: Summary::new(Verdict::NotJudged, message),
        });
        return Ok(Status::Rejected);
    }
    if options.profile == Profile::Debug {
        problem.serve_local_files();
    }
    if let Some(case) = chosen_case {
        problem.cases = vec![case];
    }

    let is_own = (options.solution.is_none() && found.solution.is_none())
        || found.pairing.stands_for_problem(&source.path);
    let is_whole = options.profile == Profile::Judge && is_own && options.case.is_none();
    let judged = is_whole.then(|| verdict_basis(context.workspace, &problem));
    let deliver = |outcome: Outcome| {
        if let Some(mut files) = judged {
            files.absorb(&outcome.inputs);
            context
                .cache()
                .record_verdict(&found.key(), outcome.summary.verdict, &files);
        }
        (context.emit)(Event::Result {
            subject: subject.clone(),
            summary: outcome.summary.clone(),
        });
        outcome
    };
    let judging = Judging {
        context,
        problem: &problem,
        source: &source,
        profile: options.profile,

        draft: None,
        skips_decided: false,
        stops_at: &|report: &CaseReport| options.fail_fast && report.verdict.is_failure(),
    };
    let language = problem.language_of(&source);
    let has_profile = |profile| language.is_some_and(|language| language.has_profile(profile));
    if let Some(language) = language.filter(|_| !has_profile(options.profile)) {
        context.warn(format!(
            "{} has no {} build, so it runs as usual",
            language.name,
            options.profile.name()
        ));
    }
    let outcome = match options.with_draft && has_profile(Profile::Draft) {
        true => draft::race(judging, deliver)?,
        false => deliver(judging.run()?),
    };
    explain(judging, &outcome, options)?;
    Ok(outcome.status)
}

/// A template of the user's own may be a whole solution.
fn passes_quietly(context: Context, problem: &Problem, source: &Source) -> Result<bool> {
    let quiet = Judging {
        stops_at: &|report| report.verdict.is_failure(),
        ..Judging::new(
            Context {
                emit: &drop,
                ..context
            },
            problem,
            source,
        )
    };
    Ok(context.workspace.templates().is_dir() && quiet.run()?.summary.verdict == Verdict::Accepted)
}
