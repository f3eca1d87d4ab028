//! Points and scores, for problems with subtasks.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Number, json};

use super::verdict::Verdict;

/// What a checker awards for one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    Absolute(f64),
    /// A fraction of the case's maximum.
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

impl Serialize for Score {
    /// Whole numbers are written with no fraction.
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let number = |points: f64| {
            rounded(points)
                .to_string()
                .parse()
                .unwrap_or(Number::from(0))
        };
        json!({ "score": number(self.got), "max_score": self.max.map(number) }).serialize(out)
    }
}

/// How one group of cases went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupReport {
    #[serde(rename = "group")]
    pub name: String,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub score: Score,
    /// The group that it depends on, if that failed.
    #[serde(skip)]
    pub blocked_by: Option<String>,
}
