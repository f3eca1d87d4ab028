//! What a submission is meant to get, and whether it did.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::model::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, Presentation, RuntimeError, TimeLimit,
    WrongAnswer,
};
use crate::model::{CaseReport, GroupReport, rounded};
use crate::problem::definition::{Case, Problem};

/// Juries know fewer verdicts than we do, so each of theirs stands for several of ours.
/// An endless loop that prints, for one, meets our output limit before the time limit.
const RIGHT: &[Verdict] = &[Accepted];
const WRONG: &[Verdict] = &[WrongAnswer, Presentation, OutputLimit];
const SLOW: &[Verdict] = &[TimeLimit, OutputLimit];
const CRASHED: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

/// One demand on a submission. The default demands nothing.
#[derive(Clone, Default)]
pub struct Expectation {
    /// The cases and groups that it is about. `None` is all of them.
    pub scope: Option<globset::GlobMatcher>,
    /// Every case must get one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case must get one of these.
    pub required: Option<Vec<Verdict>>,
    /// The least and the most that it may score.
    pub score: Option<(f64, f64)>,
    /// The checker must say this of some case.
    pub message: Option<String>,
    /// It must be accepted as a whole, with less than the best score.
    pub is_partial: bool,
    pub is_untimed: bool,
}

/// A glob as the format has them, in which `*` stays within one name.
pub fn glob(pattern: &str) -> Result<globset::GlobMatcher> {
    Ok(globset::GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(true)
        .build()?
        .compile_matcher())
}

impl Expectation {
    /// Some case gets one of `required`, and the rest pass or get one of `also_permitted`.
    pub fn new(required: &[&[Verdict]], also_permitted: &[&[Verdict]]) -> Self {
        Self {
            permitted: Some([RIGHT, &required.concat(), &also_permitted.concat()].concat()),
            required: Some(required.concat()),
            ..Self::default()
        }
    }

    /// From a folder's name or a Polygon tag. The legacy format lets a worse verdict hide a lesser.
    pub fn named(name: &str, is_legacy: bool) -> Option<Self> {
        let lesser =
            |verdicts: &'static [&'static [Verdict]]| if is_legacy { verdicts } else { &[] };
        Some(match name.to_lowercase().replace('-', "_").as_str() {
            "accepted" | "main" | "ac" | "correct" => Self {
                required: None,
                ..Self::new(&[], &[])
            },
            "partially_accepted" => Self {
                is_partial: true,
                ..Self::default()
            },
            "wrong_answer" | "wa" | "no_output" => Self::new(&[WRONG], &[]),
            "time_limit_exceeded" | "tle" | "timelimit" => Self::new(&[SLOW], lesser(&[WRONG])),
            "run_time_error" | "runtime_error" | "rte" | "re" | "run_error" => {
                Self::new(&[CRASHED], lesser(&[WRONG, SLOW]))
            }
            "presentation_error" | "pe" => Self::new(&[&[Presentation]], &[]),
            "memory_limit_exceeded" | "mle" => Self::new(&[&[MemoryLimit]], &[]),
            "output_limit_exceeded" | "ole" | "output_limit" => Self::new(&[&[OutputLimit]], &[]),
            "compile_error" | "compiler_error" | "ce" => Self::new(&[&[CompileError]], &[]),
            "rejected" => Self::new(&[WRONG, SLOW, CRASHED], &[]),
            "brute_force" | "time_limit_exceeded_or_memory_limit_exceeded" => {
                Self::new(&[SLOW, CRASHED], &[])
            }
            "time_limit_exceeded_or_accepted" => Self::new(&[RIGHT, SLOW], &[]),
            _ => return None,
        })
    }

    /// Our verdicts for a jury's, such as `RTE`.
    pub fn verdicts(name: &str) -> Option<Vec<Verdict>> {
        Self::named(name, false).and_then(|own| own.required.or(own.permitted))
    }

    /// Whether the submission's times on its cases say how high the limit must be.
    pub fn bounds_from_below(&self) -> bool {
        !self.is_untimed
            && self
                .permitted
                .as_ref()
                .is_some_and(|permitted| !permitted.contains(&TimeLimit))
    }

    /// Whether they say how low it must be.
    pub fn bounds_from_above(&self) -> bool {
        !self.is_untimed && self.required.as_deref() == Some(SLOW)
    }

    /// Whether it permits nothing but a pass.
    pub fn is_right(&self) -> bool {
        self.permitted
            .as_ref()
            .is_some_and(|permitted| permitted.iter().all(|verdict| *verdict == Accepted))
    }

    fn covers_name(&self, name: &str) -> bool {
        self.scope
            .as_ref()
            .is_none_or(|scope| Path::new(name).ancestors().any(|part| scope.is_match(part)))
    }

    /// Whether it is about `case`.
    pub fn covers(&self, case: &Case) -> bool {
        case.aliases
            .iter()
            .chain([&case.name])
            .any(|name| self.covers_name(name))
    }

    /// Whether it rules out `verdict`.
    pub fn forbids(&self, verdict: Verdict) -> bool {
        verdict != Verdict::NotJudged
            && self.permitted.as_ref().map_or(
                matches!(verdict, CompileError | Verdict::JudgeError),
                |permitted| !permitted.contains(&verdict),
            )
    }

    /// Whether `verdict` is a failure that it asks for.
    pub fn wants(&self, verdict: Verdict) -> bool {
        verdict.is_failure()
            && self
                .required
                .as_ref()
                .is_some_and(|required| required.contains(&verdict))
    }

    /// How the results of a problem's cases and groups fall short of it, if they do.
    pub fn complaint(
        &self,
        problem: &Problem,
        results: &[CaseReport],
        groups: &[GroupReport],
    ) -> Option<String> {
        let place = self
            .scope
            .as_ref()
            .map(|scope| format!(" in {}", scope.glob()))
            .unwrap_or_default();
        let own: Vec<(&Case, &CaseReport)> = problem
            .cases
            .iter()
            .zip(results)
            .filter(|(case, _)| self.covers(case))
            .collect();
        if let Some((case, result)) = own.iter().find(|(_, result)| self.forbids(result.verdict)) {
            return Some(format!(
                "{} is not permitted{place}; {}: {}",
                result.verdict,
                case.name,
                result.message.as_deref().unwrap_or_default()
            ));
        }
        if own
            .iter()
            .all(|(_, result)| result.verdict == Verdict::NotJudged)
        {
            return Some(format!("no case was judged{place}"));
        }
        if self.required.as_ref().is_some_and(|required| {
            !own.iter()
                .any(|(_, result)| required.contains(&result.verdict))
        }) {
            return Some(format!("no case{place} got {}", self.label()));
        }
        let is_said = |words: &&String| {
            own.iter().any(|(_, result)| {
                result
                    .message
                    .as_ref()
                    .is_some_and(|said| said.contains(*words))
            })
        };
        if let Some(words) = self.message.as_ref().filter(|words| !is_said(words)) {
            return Some(format!("the validator never said `{words}`{place}"));
        }
        if self.score.is_none() && !self.is_partial {
            return None;
        }
        let mut scored = groups
            .iter()
            .filter(|group| {
                self.scope
                    .as_ref()
                    .map_or(group.name.is_empty(), |scope| scope.is_match(&group.name))
            })
            .peekable();
        if scored.peek().is_none() {
            return Some(format!("no score was computed{place}"));
        }
        scored.find_map(|GroupReport { verdict, score, .. }| {
            let is_best = problem
                .scoring
                .as_ref()
                .and_then(|scoring| scoring.least)
                .or(score.max)
                .is_some_and(|best| rounded(best) == rounded(score.got));
            let is_rejected = *verdict != Accepted
                && (score.got == 0.0
                    || problem
                        .scoring
                        .as_ref()
                        .is_some_and(|scoring| scoring.root.rejected_score.is_some()));
            match self.score {
                Some((least, most))
                    if !(rounded(least)..=rounded(most)).contains(&rounded(score.got)) =>
                {
                    Some(format!(
                        "it got {score}{place}, and must get {}",
                        if least == most {
                            least.to_string()
                        } else {
                            format!("from {least} to {most}")
                        }
                    ))
                }
                None if is_best || is_rejected => Some(format!(
                    "it got {verdict} with {score}, and must be accepted with less than the \
                     best score"
                )),
                _ => None,
            }
        })
    }

    /// In the jury's words, such as "WA" or "TLE/RE".
    pub fn label(&self) -> String {
        let Some(wanted) = self.required.as_ref().or(self.permitted.as_ref()) else {
            return if self.is_partial { "partial" } else { "" }.to_owned();
        };
        let is_implied = |verdict: &&Verdict| {
            [WRONG, SLOW, CRASHED]
                .iter()
                .any(|class| class[1..].contains(verdict) && wanted.contains(&class[0]))
        };
        let verdicts: BTreeSet<&Verdict> = wanted
            .iter()
            .filter(|verdict| !is_implied(verdict))
            .collect();
        verdicts
            .iter()
            .map(|verdict| verdict.code())
            .collect::<Vec<_>>()
            .join("/")
    }
}
