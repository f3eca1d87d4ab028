//! The entries of `submissions/submissions.yaml`.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::expectation::{Expectation, glob};
use crate::model::Verdict;
use crate::problem::layouts::yaml;

/// The keys of a rule that have no effect here.
const IGNORED_KEYS: [&str; 2] = ["authors", "model_solution"];

/// The requirements on the submissions that a glob matches, or on some of their cases.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rule {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    score: Value,
    message: Option<String>,
    use_for_time_limit: Value,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    /// Apart from `IGNORED_KEYS`, each key is a glob of cases or groups, and holds a rule for them.
    #[serde(flatten)]
    others: yaml::Table,
}

impl Rule {
    /// Its requirements. The first is `base`, overridden by this rule's own keys.
    pub fn expectations(&self, base: Expectation) -> Result<Vec<Expectation>> {
        let mut own = Expectation {
            score: self.score()?,
            message: self.message.clone(),
            is_untimed: self.use_for_time_limit == false,
            ..base
        };
        if let Some(names) = &self.permitted {
            own.permitted = Some(verdicts(names)?);
        }
        if let Some(names) = &self.required {
            own.required = Some(verdicts(names)?);
        }
        let time_bound = self.time_bound(&own)?;
        let mut all = vec![own];
        all.extend(time_bound);
        for (key, value) in &self.others {
            if !IGNORED_KEYS.contains(&key.as_str()) {
                all.extend(scoped_expectations(key, value)?);
            }
        }
        Ok(all)
    }

    fn score(&self) -> Result<Option<RangeInclusive<f64>>> {
        match yaml::numbers(&self.score).as_deref() {
            Some([]) => Ok(None),
            Some(&[exact]) => Ok(Some(exact..=exact)),
            Some(&[min, max]) => Ok(Some(min..=max)),
            _ => bail!(
                "`score` cannot be {}; it must be a number, or a list of two",
                self.score
            ),
        }
    }

    /// What `use_for_time_limit` adds to `own`, for the same cases.
    fn time_bound(&self, own: &Expectation) -> Result<Option<Expectation>> {
        let mut bound = Expectation {
            scope: own.scope.clone(),
            ..Expectation::default()
        };
        match &self.use_for_time_limit {
            Value::Null | Value::Bool(_) => return Ok(None),
            value if *value == "lower" => bound.permitted = Some(verdicts(&["AC", "WA", "RTE"])?),
            value if *value == "upper" => bound.required = Some(verdicts(&["TLE"])?),
            other => {
                bail!("`use_for_time_limit` cannot be {other}; it must be false, lower or upper")
            }
        }
        Ok(Some(bound))
    }
}

/// The requirements of a rule inside another, which is about the cases that match `pattern`.
fn scoped_expectations(pattern: &str, value: &Value) -> Result<Vec<Expectation>> {
    match Rule::deserialize(value) {
        Ok(rule) if value.is_object() => rule.expectations(Expectation {
            scope: Some(glob(pattern)?),
            ..Expectation::default()
        }),
        _ => bail!(
            "`{pattern}` is neither a key of a rule nor a group with rules of its own; correct it"
        ),
    }
}

fn verdicts(names: &[impl AsRef<str>]) -> Result<Vec<Verdict>> {
    let mut all = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        match Expectation::verdicts(name) {
            Some(verdicts) => all.extend(verdicts),
            None => bail!("`{name}` is not a verdict; use AC, WA, TLE or RTE"),
        }
    }
    Ok(all)
}
