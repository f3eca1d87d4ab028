//! Groups of cases, and the score that follows from their results. Every layout's rules are
//! translated into this one model.

use std::collections::HashMap;

use crate::model::{CaseReport, GroupReport, Points, Score, Verdict, rounded};

/// How a group's score follows from its members' scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's maximum, times the smallest share that a member got of its own maximum.
    Complete,
}

/// When a group counts as accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acceptance {
    /// If all its members are. Otherwise it has the first failure's verdict.
    #[default]
    FirstError,
    /// The same, with the worst failure's verdict.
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
    /// One accepted member is enough to accept the group.
    pub accepts_if_any: bool,
    /// The members after its first failure do not count.
    pub stops_at_failure: bool,
    /// Its score when it is not accepted, if the layout fixes one.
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
    /// Whatever a checker awards. The checker must award something.
    Unbounded,
    /// Whatever a checker awards, or else one of these.
    Default { accepted: f64, rejected: f64 },
}

/// How a problem is scored.
#[derive(Clone, Debug)]
pub struct Scoring {
    pub root: Group,
    /// The best possible total, if a lower score is better.
    pub least: Option<f64>,
    /// Whether a case with only a part of its points has failed, as with testlib's checkers.
    pub fails_partial: bool,
    /// Whether a checker's points are a percentage of the case's points.
    pub is_percent: bool,
}

/// Each case's result, by name.
pub type Results<'a> = HashMap<&'a str, &'a CaseReport>;

/// What one member contributes to its group.
struct Outcome {
    verdict: Verdict,
    score: f64,
    /// 0 if the member has no maximum.
    max: f64,
}

impl Outcome {
    /// The part of its maximum that it got.
    fn share(&self) -> f64 {
        if self.verdict == Verdict::Accepted && self.score >= self.max {
            1.0
        } else if self.max > 0.0 {
            self.score / self.max
        } else {
            0.0
        }
    }
}

impl Worth {
    fn score(self, verdict: Verdict, points: Option<Points>) -> f64 {
        let has_passed = verdict == Verdict::Accepted;
        match (self, points) {
            (Self::UpTo(max), Some(Points::Share(share))) => max * share,
            (_, Some(Points::Absolute(points))) => points,
            (Self::UpTo(accepted) | Self::Default { accepted, .. }, _) if has_passed => accepted,
            (Self::Default { rejected, .. }, _) => rejected,
            _ => 0.0,
        }
    }

    /// `None` if the case was not judged.
    fn outcome(self, result: &CaseReport) -> Option<Outcome> {
        if matches!(result.verdict, Verdict::JudgeError | Verdict::NotJudged) {
            return None;
        }
        Some(Outcome {
            verdict: result.verdict,
            score: self.score(result.verdict, result.points),
            max: if let Self::UpTo(max) = self { max } else { 0.0 },
        })
    }

    /// Refuses `points` that a checker may not give to such a case.
    fn check_points(self, verdict: Verdict, points: Option<Points>) -> Result<(), String> {
        let has_passed = verdict == Verdict::Accepted;
        let error = match (self, points) {
            (Self::Unbounded, None) if has_passed => "gave no score to a case with no maximum",
            (Self::Default { .. }, _) | (_, None) => return Ok(()),
            _ if !has_passed => "gave a score to an output that it rejected",
            (Self::PassFail, _) => "gave a score in a group that only passes or fails",
            (Self::Unbounded, Some(Points::Share(_))) => {
                "gave a multiplier to a case with no maximum"
            }
            (_, Some(Points::Share(share))) if !(0.0..=1.0).contains(&share) => {
                &format!("gave the multiplier {share}, which is not from 0 to 1")
            }
            (Self::UpTo(max), Some(Points::Absolute(points))) if rounded(points) > rounded(max) => {
                &format!("gave {points} points to a case that is worth {max}")
            }
            (_, Some(Points::Absolute(points))) if points < 0.0 => {
                &format!("gave {points} points, which is below 0")
            }
            _ => return Ok(()),
        };
        Err(error.to_owned())
    }
}

impl Aggregation {
    /// Combines scores. `Complete` takes shares, and gives a share.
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
    /// This group, and every group in it.
    pub fn all(&self) -> Vec<&Self> {
        let mut all = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                all.extend(group.all());
            }
        }
        all
    }

    /// The cases that are directly in it.
    fn own_cases(&self) -> impl Iterator<Item = (&str, Worth)> {
        self.members.iter().filter_map(|member| match member {
            Member::Case { name, worth } => Some((name.as_str(), *worth)),
            Member::Group(_) => None,
        })
    }

    /// The cases in it at any depth.
    fn all_cases(&self) -> impl Iterator<Item = (&str, Worth)> {
        self.all().into_iter().flat_map(Self::own_cases)
    }

    /// The group's verdict, if it is not accepted.
    fn failure(&self, members: &[Outcome]) -> Option<Verdict> {
        use Verdict::{Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
        const WORST_FIRST: [Verdict; 4] = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit];
        let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
        if self.accepts_if_any && has(&Accepted) {
            return None;
        }
        let first = members.iter().find(|member| member.verdict != Accepted)?;
        match self.acceptance {
            Acceptance::Always => None,
            Acceptance::FirstError => Some(first.verdict),
            Acceptance::WorstError => WORST_FIRST.into_iter().find(has).or(Some(first.verdict)),
        }
    }

    fn aggregate(&self, members: &[Outcome]) -> f64 {
        if self.aggregation == Aggregation::Complete {
            let shares: Vec<f64> = members.iter().map(Outcome::share).collect();
            return self.aggregation.of(&shares) * self.max.unwrap_or(0.0);
        }
        let scores: Vec<f64> = members.iter().map(|member| member.score).collect();
        self.aggregation.of(&scores)
    }
}

impl Scoring {
    /// Whether a group gets a line in the report. The root does not, nor does a top-level group
    /// that only holds other groups.
    pub fn is_shown(&self, name: &str) -> bool {
        let is_wrapper = |group: &&Group| group.name == name && group.own_cases().next().is_none();
        !name.is_empty() && (name.contains('/') || !self.root.all().iter().any(is_wrapper))
    }

    /// Checks the points that a checker gave `case`, and adjusts them and the verdict to the rules.
    /// Returns the score if partial points fail the case. An error is the checker's fault, and its
    /// text follows the checker's name.
    pub fn validate_points(
        &self,
        case: &str,
        verdict: &mut Verdict,
        points: &mut Option<Points>,
    ) -> Result<Option<Score>, String> {
        if self.is_percent
            && let Some(Points::Absolute(percent)) = *points
        {
            *points = Some(Points::Share(percent / 100.0));
        }
        let awarded = *points;
        if *verdict != Verdict::Accepted {
            *points = None;
        }
        // A case may be in several groups, and be worth a different amount in each.
        let places = self.root.all_cases().filter(|(name, _)| *name == case);
        let worths: Vec<Worth> = places.map(|(_, worth)| worth).collect();
        if self.fails_partial
            && points.is_some()
            && let Some(&worth @ Worth::UpTo(max)) = worths.first()
        {
            let got = worth.score(*verdict, *points);
            // If the case is worth nothing by itself, any points pass.
            if rounded(got) < rounded(max) {
                *verdict = Verdict::WrongAnswer;
                let max = Some(max);
                return Ok(Some(Score { got, max }));
            }
            *points = None;
            return Ok(None);
        }
        for worth in &worths {
            // The points of a shared case may be meant for another of its groups.
            if worths.len() == 1 || !matches!(worth, Worth::PassFail) {
                worth.check_points(*verdict, awarded)?;
            }
        }
        Ok(None)
    }

    /// Whether the result of `case` cannot change any score, given the cases that have failed.
    pub fn is_decided(&self, case: &str, has_failed: impl Fn(&str) -> bool) -> bool {
        for group in self.root.all() {
            let names = || group.own_cases().map(|(name, _)| name);
            if !names().any(|name| name == case) {
                continue;
            }
            let mut earlier = names().take_while(|name| *name != case);
            if !group.stops_at_failure || !earlier.any(&has_failed) {
                return false;
            }
        }
        true
    }

    /// Every group's report, with the root's last. `None` if a case that counts was not judged.
    pub fn evaluate(&self, results: &Results) -> Option<Vec<GroupReport>> {
        let mut reports = Vec::new();
        self.evaluate_group(&self.root, results, &mut reports)?;
        Some(reports)
    }

    /// Adds the reports of the groups in `group`, and then its own.
    fn evaluate_group(
        &self,
        group: &Group,
        results: &Results,
        reports: &mut Vec<GroupReport>,
    ) -> Option<Outcome> {
        let members = self.evaluate_members(group, results, reports)?;
        let failure = group.failure(&members);
        let blocked_by = self.failed_dependency(group, results);
        let mut verdict = failure.unwrap_or(Verdict::Accepted);
        let mut got = group.aggregate(&members);
        if blocked_by.is_some() {
            verdict = failure.unwrap_or(Verdict::NotJudged);
            got = 0.0;
        } else if failure.is_some() {
            got = group.rejected_score.unwrap_or(got);
        }
        let max = group.max;
        reports.push(GroupReport {
            name: group.name.clone(),
            verdict,
            score: Score { got, max },
            blocked_by,
        });
        Some(Outcome {
            verdict,
            score: got,
            max: max.unwrap_or(0.0),
        })
    }

    /// The outcomes of the members that count.
    fn evaluate_members(
        &self,
        group: &Group,
        results: &Results,
        reports: &mut Vec<GroupReport>,
    ) -> Option<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let outcome = match member {
                Member::Case { .. } if has_stopped => continue,
                Member::Case { name, worth } => worth.outcome(results.get(name.as_str())?)?,
                Member::Group(inner) => {
                    // A group is reported even if it does not count.
                    let outcome = self.evaluate_group(inner, results, reports);
                    if has_stopped || inner.is_ignored {
                        continue;
                    }
                    outcome?
                }
            };
            has_stopped = group.stops_at_failure && outcome.verdict != Verdict::Accepted;
            outcomes.push(outcome);
        }
        Some(outcomes)
    }

    /// The first direct or indirect dependency of `group` in which a case did not pass.
    fn failed_dependency(&self, group: &Group, results: &Results) -> Option<String> {
        let has_passed = |case: &str| {
            let result = results.get(case);
            result.is_some_and(|result| result.verdict == Verdict::Accepted)
        };
        let groups = self.root.all();
        let mut queue: Vec<&String> = group.requires.iter().collect();
        let mut next = 0;
        while let Some(&name) = queue.get(next) {
            let dependency = groups.iter().find(|other| other.name == *name)?;
            if !dependency.all_cases().all(|(case, _)| has_passed(case)) {
                return Some(name.clone());
            }
            for indirect in &dependency.requires {
                if !queue.contains(&indirect) {
                    queue.push(indirect);
                }
            }
            next += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Points::{Absolute, Share};
    use super::Verdict::{Accepted, NotJudged, RuntimeError, TimeLimit, WrongAnswer};
    use super::*;
    use crate::model::Limits;

    /// Each letter of `cases` names a case.
    fn group(name: &str, cases: &str, worth: Worth) -> Group {
        let case = |name: char| Member::Case {
            name: name.to_string(),
            worth,
        };
        Group {
            name: name.to_owned(),
            members: cases.chars().map(case).collect(),
            max: Some(30.0),
            ..Group::default()
        }
    }

    fn scoring(groups: Vec<Group>) -> Scoring {
        let root = Group {
            members: groups.into_iter().map(Member::Group).collect(),
            ..Group::default()
        };
        Scoring {
            root,
            least: None,
            fails_partial: false,
            is_percent: false,
        }
    }

    /// Evaluates the results of the cases `a`, `b` and so on. A number is an accepted case's points.
    fn evaluate(scoring: &Scoring, results: &str) -> String {
        let mut cases = Vec::new();
        for (name, result) in ('a'..).zip(results.split(' ')) {
            let failures = [WrongAnswer, TimeLimit, RuntimeError, NotJudged];
            let failure = failures.into_iter().find(|verdict| match verdict {
                NotJudged => result == "-",
                _ => result == verdict.code(),
            });
            let verdict = failure.unwrap_or(Accepted);
            let mut case = CaseReport::new(name.to_string(), verdict, Limits::default(), None);
            case.points = result.parse().ok().map(Absolute);
            cases.push(case);
        }
        let results = cases.iter().map(|case| (&*case.name, case)).collect();
        let Some(reports) = scoring.evaluate(&results) else {
            return "no score".to_owned();
        };
        let describe = |report: &GroupReport| match &report.blocked_by {
            Some(other) => format!("needs {other} {}", report.score.got),
            None => format!("{} {}", report.verdict.code(), report.score.got),
        };
        reports.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_group_combines_the_scores_of_its_cases() {
        for (aggregation, results, expected) in [
            (Aggregation::Sum, "AC AC AC", "AC 30, AC 30"),
            (Aggregation::Sum, "AC WA 4", "WA 14, WA 14"),
            (Aggregation::Sum, "AC - AC", "no score"),
            (Aggregation::Average, "AC WA 5", "WA 5, WA 5"),
            (Aggregation::Min, "AC 7 4", "AC 4, AC 4"),
            (Aggregation::Min, "AC TLE AC", "TLE 0, TLE 0"),
            (Aggregation::Max, "WA 7 4", "WA 7, WA 7"),
            (Aggregation::Complete, "AC AC AC", "AC 30, AC 30"),
            (Aggregation::Complete, "AC 5 8", "AC 15, AC 15"),
            (Aggregation::Complete, "AC WA AC", "WA 0, WA 0"),
        ] {
            let mut only = group("g", "abc", Worth::UpTo(10.0));
            only.aggregation = aggregation;
            let actual = evaluate(&scoring(vec![only]), results);
            assert_eq!(actual, expected, "{aggregation:?} of {results}");
        }
    }

    #[test]
    fn a_groups_verdict_follows_its_rule() {
        for (acceptance, accepts_if_any, results, expected) in [
            (Acceptance::FirstError, false, "WA TLE RE", "WA -1, WA -1"),
            (Acceptance::WorstError, false, "WA TLE RE", "RE -1, RE -1"),
            (Acceptance::WorstError, false, "AC WA AC", "WA -1, WA -1"),
            (Acceptance::Always, false, "WA WA WA", "AC 0, AC 0"),
            (Acceptance::FirstError, true, "WA AC RE", "AC 10, AC 10"),
            (Acceptance::FirstError, true, "WA WA RE", "WA -1, WA -1"),
        ] {
            let only = Group {
                acceptance,
                accepts_if_any,
                rejected_score: Some(-1.0),
                ..group("g", "abc", Worth::UpTo(10.0))
            };
            let actual = evaluate(&scoring(vec![only]), results);
            assert_eq!(actual, expected, "{acceptance:?} of {results}");
        }
    }

    #[test]
    fn a_failed_dependency_blocks_a_group_even_indirectly() {
        let mut groups = vec![
            group("x", "a", Worth::UpTo(10.0)),
            group("y", "b", Worth::UpTo(20.0)),
            group("z", "c", Worth::UpTo(30.0)),
        ];
        groups[1].requires = vec!["x".to_owned()];
        groups[2].requires = vec!["y".to_owned()];
        let scoring = scoring(groups);
        for (results, expected) in [
            ("AC AC AC", "AC 10, AC 20, AC 30, AC 60"),
            ("AC AC WA", "AC 10, AC 20, WA 0, WA 30"),
            ("AC WA AC", "AC 10, WA 0, needs y 0, WA 10"),
            ("WA AC AC", "WA 0, needs x 0, needs x 0, WA 0"),
        ] {
            assert_eq!(evaluate(&scoring, results), expected);
        }
    }

    #[test]
    fn the_cases_after_a_failure_do_not_count_in_a_group_that_stops() {
        let mut stopping = group("x", "abc", Worth::UpTo(10.0));
        stopping.stops_at_failure = true;
        let alone = scoring(vec![stopping.clone()]);
        assert_eq!(evaluate(&alone, "AC WA AC"), "WA 10, WA 10");
        assert_eq!(evaluate(&alone, "AC WA -"), "WA 10, WA 10");

        let b_failed = |case: &str| case == "b";
        assert!(alone.is_decided("c", b_failed));
        assert!(!alone.is_decided("a", b_failed));
        let shared = scoring(vec![stopping, group("y", "c", Worth::UpTo(10.0))]);
        assert!(!shared.is_decided("c", b_failed));
    }

    #[test]
    fn partial_points_fail_a_case_under_testlibs_rules() {
        for (is_percent, awarded, expected_verdict, expected_score) in [
            (false, 4.0, WrongAnswer, Some(4.0)),
            (false, 10.0, Accepted, None),
            (true, 50.0, WrongAnswer, Some(5.0)),
            (true, 100.0, Accepted, None),
        ] {
            let mut scoring = scoring(vec![group("g", "a", Worth::UpTo(10.0))]);
            scoring.fails_partial = true;
            scoring.is_percent = is_percent;
            let mut verdict = Accepted;
            let score = scoring.validate_points("a", &mut verdict, &mut Some(Absolute(awarded)));
            assert_eq!(score.unwrap().map(|score| score.got), expected_score);
            assert_eq!(verdict, expected_verdict);
        }
    }

    #[test]
    fn a_checkers_illegal_points_are_refused() {
        let ten = Worth::UpTo(10.0);
        for (worth, mut verdict, mut points, expected) in [
            (ten, Accepted, Some(Absolute(10.0)), None),
            (ten, Accepted, Some(Share(0.5)), None),
            (ten, Accepted, Some(Absolute(11.0)), Some("is worth 10")),
            (ten, Accepted, Some(Absolute(-1.0)), Some("below 0")),
            (ten, Accepted, Some(Share(1.5)), Some("not from 0 to 1")),
            (ten, WrongAnswer, Some(Share(0.5)), Some("it rejected")),
            (Worth::PassFail, Accepted, Some(Share(1.0)), Some("only")),
            (Worth::Unbounded, Accepted, None, Some("gave no score")),
            (Worth::Unbounded, Accepted, Some(Share(1.0)), Some("no max")),
            (Worth::Unbounded, WrongAnswer, None, None),
        ] {
            let scoring = scoring(vec![group("g", "a", worth)]);
            let result = scoring.validate_points("a", &mut verdict, &mut points);
            match expected {
                Some(words) => assert!(result.unwrap_err().contains(words), "{words}"),
                None => assert_eq!(result, Ok(None)),
            }
        }
    }
}
