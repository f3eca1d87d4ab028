//! Points and scores, for problems with subtasks.

use std::fmt;
use std::time::Duration;

use super::verdict::Verdict;

/// What a checker awards for one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    Absolute(f64),
    /// Of the case's most.
    Share(f64),
}

/// What a solution got, and the most that it could have, if that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub got: f64,
    pub max: Option<f64>,
}

/// `points` without the noise that adding fractions leaves.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max {
            Some(max) => formatter.pad(&format!("{} of {}", rounded(self.got), rounded(max))),
            None => formatter.pad(&format!("score {}", rounded(self.got))),
        }
    }
}

/// How one group of cases went.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupReport {
    pub name: String,
    pub verdict: Verdict,
    pub score: Score,
    /// The group that it depends on, if that failed.
    pub blocked_by: Option<String>,
}

/// As much of a case's report as scores and expectations go by.
#[derive(Clone, Debug)]
pub struct CaseResult {
    pub verdict: Verdict,
    pub points: Option<Points>,
    pub cpu: Duration,
    pub message: Option<String>,
}
