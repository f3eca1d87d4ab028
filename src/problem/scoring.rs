//! Groups of cases, and the score that follows from their results. Every layout's rules fit this one model.

use std::collections::HashMap;

use crate::model::{CaseReport, GroupReport, Points, Score, Verdict, rounded};

/// How a group's score follows from its members'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's most, scaled by its worst member's share. A failed one has none.
    Complete,
}

/// When a group counts as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    /// If all its members are. Otherwise it has the first failure's verdict.
    #[default]
    FirstError,
    /// The same, with the worst failure's.
    WorstError,
    Always,
}

/// A set of cases, or of smaller groups.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    pub accepts_if_any: bool,
    /// The members after its first failure do not count.
    pub stops_at_failure: bool,
    /// Its score if it is not accepted, where that is fixed.
    pub rejected_score: Option<f64>,
    /// `None` if it is unbounded.
    pub max: Option<f64>,
    /// It scores nothing unless all the cases of these groups pass.
    pub requires: Vec<String>,
    /// It is reported, and adds nothing to the group that it is in.
    pub is_ignored: bool,
}

/// A part of a group.
#[derive(Clone, Debug)]
pub enum Member {
    Case { name: String, worth: Worth },
    Group(Group),
}

/// What a case scores.
#[derive(Clone, Copy, Debug)]
pub enum Worth {
    /// It only passes or fails, and a checker must award nothing.
    PassFail,
    /// This much, or the part of it that a checker awards.
    UpTo(f64),
    /// Whatever a checker awards, which it must.
    Unbounded,
    /// Whatever a checker awards, or else one of these.
    Default { accepted: f64, rejected: f64 },
}

/// How a problem is scored.
#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    /// The best total, where that is the least and not the most.
    pub least: Option<f64>,
    /// Whether a case with only a part of its points has failed, as with testlib's checkers.
    pub fails_partial: bool,
    /// Whether testlib's points are hundredths of the case's.
    pub is_percent: bool,
}

/// Each case's result, by name.
pub type Results<'a> = HashMap<&'a str, &'a CaseReport>;

impl Worth {
    fn score(self, verdict: Verdict, points: Option<Points>) -> f64 {
        let has_passed = verdict == Verdict::Accepted;
        match (self, points) {
            (Self::UpTo(most), Some(Points::Share(share))) => most * share,
            (_, Some(Points::Absolute(points))) => points,
            (Self::UpTo(accepted) | Self::Default { accepted, .. }, _) if has_passed => accepted,
            (Self::Default { rejected, .. }, _) => rejected,
            _ => 0.0,
        }
    }

    /// What is wrong with the `points` that a checker gave.
    fn objection(self, has_passed: bool, points: Option<Points>) -> Option<String> {
        Some(match (self, points) {
            (Self::Default { .. }, _) => return None,
            (Self::Unbounded, None) if has_passed => {
                "gave no score to a case that has no most".to_owned()
            }
            (_, None) => return None,
            (_, Some(_)) if !has_passed => "gave a score to an output that it refused".to_owned(),
            (Self::PassFail, Some(_)) => {
                "gave a score in a group that only passes or fails".to_owned()
            }
            (Self::Unbounded, Some(Points::Share(_))) => {
                "gave a multiplier to a case that has no most".to_owned()
            }
            (_, Some(Points::Share(share))) if !(0.0..=1.0).contains(&share) => {
                format!("gave the multiplier {share}, which is not from 0 to 1")
            }
            (Self::UpTo(most), Some(Points::Absolute(points)))
                if rounded(points) > rounded(most) =>
            {
                format!("gave {points} points to a case that is worth {most}")
            }
            (_, Some(Points::Absolute(points))) if points < 0.0 => {
                format!("gave {points} points, which is below 0")
            }
            _ => return None,
        })
    }
}

impl Aggregation {
    /// Combines scores. `Complete` takes shares, and gives one.
    pub fn of(self, scores: &[f64]) -> f64 {
        let all = scores.iter().copied();
        match self {
            Self::Sum => all.sum(),
            Self::Average => all.sum::<f64>() / scores.len().max(1) as f64,
            Self::Min | Self::Complete => all.reduce(f64::min).unwrap_or(0.0),
            Self::Max => all.reduce(f64::max).unwrap_or(0.0),
        }
    }
}

impl Group {
    /// Itself, and every group in it.
    pub fn all(&self) -> Vec<&Self> {
        let inner = self.members.iter().flat_map(|member| {
            if let Member::Group(group) = member {
                group.all()
            } else {
                Vec::new()
            }
        });
        [self].into_iter().chain(inner).collect()
    }

    fn own_cases(&self) -> impl Iterator<Item = (&str, Worth)> {
        self.members.iter().filter_map(|member| {
            if let Member::Case { name, worth } = member {
                Some((name.as_str(), *worth))
            } else {
                None
            }
        })
    }
}

impl Scoring {
    /// The groups that are worth a line: not the whole, nor a wrapper of every scored group.
    pub fn is_shown(&self, name: &str) -> bool {
        let is_wrapper = |group: &&Group| group.name == name && group.own_cases().next().is_none();
        !name.is_empty() && (name.contains('/') || !self.root.all().iter().any(is_wrapper))
    }

    /// Holds what a checker gave `case` to the rules. An error is the checker's fault, in words that follow its name.
    pub fn validate_points(
        &self,
        case: &str,
        verdict: &mut Verdict,
        points: &mut Option<Points>,
    ) -> Result<Option<Score>, String> {
        let worths: Vec<Worth> = self
            .root
            .all()
            .into_iter()
            .flat_map(Group::own_cases)
            .filter(|own| own.0 == case)
            .map(|own| own.1)
            .collect();
        if let (true, Some(Points::Absolute(percent))) = (self.is_percent, *points) {
            *points = Some(Points::Share(percent / 100.0));
        }
        let has_passed = *verdict == Verdict::Accepted;
        let scored = worths
            .iter()
            .filter(|worth| worths.len() == 1 || !matches!(worth, Worth::PassFail));
        match (self.fails_partial, worths.first(), *points) {
            (true, Some(&worth @ Worth::UpTo(most)), Some(_)) if has_passed => {
                let got = worth.score(*verdict, *points);
                // Where a case is worth nothing of its own, any points are a pass.
                let is_partial = rounded(got) < rounded(most);
                (*verdict, *points) = if is_partial {
                    (Verdict::WrongAnswer, *points)
                } else {
                    (*verdict, None)
                };
                Ok(is_partial.then_some(Score {
                    got,
                    max: Some(most),
                }))
            }
            _ => {
                let objection = scored
                    .filter_map(|worth| worth.objection(has_passed, *points))
                    .next();
                *points = points.filter(|_| has_passed);
                objection.map_or(Ok(None), Err)
            }
        }
    }

    /// Whether the result of `case` can no longer change any score.
    pub fn is_decided(&self, case: &str, has_failed: impl Fn(&str) -> bool) -> bool {
        let mut around = self
            .root
            .all()
            .into_iter()
            .filter(|group| group.own_cases().any(|own| own.0 == case));
        around.all(|group| {
            group.stops_at_failure
                && group
                    .own_cases()
                    .take_while(|own| own.0 != case)
                    .any(|own| has_failed(own.0))
        })
    }

    /// Every group's report, with the whole problem's last. `None` if a case that counts was not judged.
    pub fn evaluate(&self, results: &Results) -> Option<Vec<GroupReport>> {
        let mut reports = Vec::new();
        self.report(&self.root, results, &mut reports)?;
        Some(reports)
    }

    /// The first group that `group` depends on, however remotely, in which a case did not pass.
    fn blocker(&self, group: &Group, results: &Results) -> Option<String> {
        let (all, mut needed, mut next) = (self.root.all(), group.requires.clone(), 0);
        while let Some(name) = needed.get(next).cloned() {
            let own = all.iter().find(|other| other.name == name)?;
            if own
                .all()
                .into_iter()
                .flat_map(Group::own_cases)
                .any(|(case, _)| {
                    results
                        .get(case)
                        .is_none_or(|result| result.verdict != Verdict::Accepted)
                })
            {
                return Some(name);
            }
            needed.extend(Vec::from_iter(
                own.requires
                    .iter()
                    .filter(|other| !needed.contains(other))
                    .cloned(),
            ));
            next += 1;
        }
        None
    }

    fn report(
        &self,
        group: &Group,
        results: &Results,
        reports: &mut Vec<GroupReport>,
    ) -> Option<(Verdict, f64)> {
        const WORST_FIRST: [Verdict; 4] = [
            Verdict::RuntimeError,
            Verdict::MemoryLimit,
            Verdict::TimeLimit,
            Verdict::OutputLimit,
        ];
        let (mut verdicts, mut scores, mut has_stopped) = (Vec::new(), Vec::new(), false);
        for member in &group.members {
            let (verdict, score, most) = match member {
                Member::Case { .. } if has_stopped => continue,
                Member::Case { name, worth } => {
                    let result = results.get(name.as_str()).filter(|result| {
                        !matches!(result.verdict, Verdict::JudgeError | Verdict::NotJudged)
                    })?;
                    (
                        result.verdict,
                        worth.score(result.verdict, result.points),
                        if let Worth::UpTo(most) = worth {
                            *most
                        } else {
                            0.0
                        },
                    )
                }
                Member::Group(inner) => match self.report(inner, results, reports) {
                    _ if has_stopped || inner.is_ignored => continue,
                    outcome => (outcome?.0, outcome?.1, inner.max.unwrap_or(0.0)),
                },
            };
            let share = if verdict == Verdict::Accepted && score >= most {
                1.0
            } else if most > 0.0 {
                score / most
            } else {
                0.0
            };
            scores.push(if group.aggregation == Aggregation::Complete {
                share
            } else {
                score
            });
            verdicts.push(verdict);
            has_stopped = group.stops_at_failure && verdict != Verdict::Accepted;
        }
        let mut failures = verdicts
            .iter()
            .copied()
            .filter(|verdict| *verdict != Verdict::Accepted);
        let failure = match group.acceptance {
            _ if group.accepts_if_any && verdicts.contains(&Verdict::Accepted) => None,
            Acceptance::Always => None,
            Acceptance::FirstError => failures.next(),
            Acceptance::WorstError => WORST_FIRST
                .into_iter()
                .find(|worst| verdicts.contains(worst))
                .or(failures.next()),
        };
        let blocked_by = self.blocker(group, results);
        let scale = if group.aggregation == Aggregation::Complete {
            group.max.unwrap_or(0.0)
        } else {
            1.0
        };
        let earned = failure
            .and(group.rejected_score)
            .unwrap_or(group.aggregation.of(&scores) * scale);
        let (verdict, got) = match blocked_by {
            Some(_) => (failure.unwrap_or(Verdict::NotJudged), 0.0),
            None => (failure.unwrap_or(Verdict::Accepted), earned),
        };
        reports.push(GroupReport {
            name: group.name.clone(),
            verdict,
            score: Score {
                got,
                max: group.max,
            },
            blocked_by,
        });
        Some((verdict, got))
    }
}
