//! The entries of `submissions/submissions.yaml`.

use crate::problem::layouts::yaml;
use anyhow::{Context as _, Error, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::expectation::{Expectation, glob};

/// What is said of the submissions that a glob matches, or of some of their cases.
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
    /// Each is a glob of cases or groups, but for a few that have no effect.
    #[serde(flatten)]
    others: yaml::Table,
}

impl Rule {
    /// Its demands. The first is `default`, under this rule's own keys.
    pub fn expectations(&self, default: Expectation) -> Result<Vec<Expectation>> {
        let verdicts = |names: &Option<Vec<String>>| {
            let known = |name: &String| {
                Expectation::verdicts(name)
                    .with_context(|| format!("`{name}` is no verdict; use AC, WA, TLE or RTE"))
            };
            names
                .as_ref()
                .map(|names| {
                    Ok::<_, Error>(
                        names
                            .iter()
                            .map(known)
                            .collect::<Result<Vec<_>>>()?
                            .concat(),
                    )
                })
                .transpose()
        };
        let score = match yaml::numbers(&self.score).as_deref() {
            Some([]) => None,
            Some(&[exact]) => Some((exact, exact)),
            Some(&[least, most]) => Some((least, most)),
            _ => bail!(
                "`score` cannot be {}; it must be a number, or a list of two",
                self.score
            ),
        };
        let own = Expectation {
            permitted: verdicts(&self.permitted)?.or(default.permitted),
            required: verdicts(&self.required)?.or(default.required),
            score,
            message: self.message.clone(),
            is_untimed: self.use_for_time_limit == false,
            ..default
        };
        let names =
            |names: &[&str]| verdicts(&Some(names.iter().map(|name| name.to_string()).collect()));
        let timed = Expectation {
            scope: own.scope.clone(),
            ..Expectation::default()
        };
        let mut all = vec![own];
        match &self.use_for_time_limit {
            Value::Null | Value::Bool(_) => {}
            bound if *bound == "lower" => all.push(Expectation {
                permitted: names(&["AC", "WA", "RTE"])?,
                ..timed
            }),
            bound if *bound == "upper" => all.push(Expectation {
                required: names(&["TLE"])?,
                ..timed
            }),
            other => {
                bail!("`use_for_time_limit` cannot be {other}; it must be false, lower or upper")
            }
        }
        for (pattern, value) in self
            .others
            .iter()
            .filter(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()))
        {
            let inner: Self = serde_json::from_value(value.clone())
                .ok()
                .filter(|_| value.is_object())
                .with_context(|| {
                    format!(
                        "`{pattern}` is no key of a rule, nor a group with rules of its own; \
                         correct it"
                    )
                })?;
            all.extend(inner.expectations(Expectation {
                scope: Some(glob(pattern)?),
                ..Expectation::default()
            })?);
        }
        Ok(all)
    }
}
