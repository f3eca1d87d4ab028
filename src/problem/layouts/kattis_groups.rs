//! How a Kattis package with scores groups its cases, in each version of the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};
use serde_json::Value;

use super::kattis::Metadata;
use super::kattis_data::DataFiles;
use super::yaml;
use crate::files::{file_name, stem};
use crate::problem::definition::Problem;
use crate::problem::scoring::{Acceptance, Aggregation, Group, Member, Scoring, Worth};
use crate::text::{list, shown};

/// Each input's path, and the name of the case that stands for it.
type Names = BTreeMap<PathBuf, String>;

/// Sets the problem's scoring, or says why it has none.
pub fn read(
    files: &DataFiles,
    names: &Names,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<()> {
    let custom = names.keys().find_map(|input| {
        input.ancestors().find_map(|place| {
            files
                .inherited(place, &["grading"])
                .filter(|(_, value)| *value == "custom")
        })
    });
    if let Some((path, _)) = custom {
        problem.warnings.push(format!(
            "{} asks for a custom grader, which is not run; the cases are judged, and no \
             score is computed",
            shown(path)
        ));
        return Ok(());
    }
    let reader = Reader {
        files,
        names,
        awards_points: metadata.says("score"),
    };
    let mut root = if metadata.is_legacy() {
        reader.legacy(files.data)?
    } else {
        reader.current()?
    };
    let least = metadata
        .minimises()
        .then(|| reader.range(files.data))
        .transpose()?
        .map(|range| range.0);
    if least.is_some() {
        forget_most(&mut root);
    }
    problem.scoring = Some(Scoring {
        root,
        least,
        fails_partial: false,
        is_percent: false,
    });
    Ok(())
}

fn forget_most(group: &mut Group) {
    group.max = None;
    group.members.iter_mut().for_each(|member| {
        if let Member::Group(inner) = member {
            forget_most(inner)
        }
    });
}

struct Reader<'a> {
    files: &'a DataFiles<'a>,
    names: &'a Names,
    /// Whether a legacy validator gives scores of its own.
    awards_points: bool,
}

fn refuse((path, value): (&PathBuf, &Value), key: &str, expected: &str) -> Error {
    anyhow!(
        "{}: `{key}` cannot be {value}; it must be {expected}",
        shown(path)
    )
}

impl Reader<'_> {
    fn name(&self, folder: &Path) -> String {
        folder
            .strip_prefix(self.files.data)
            .unwrap_or(folder)
            .display()
            .to_string()
    }

    fn cases_under<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a String)> {
        self.names
            .range(folder.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(folder))
    }

    /// The inputs and the folders of inputs that are directly in `folder`, in the format's order.
    fn inside(&self, folder: &Path) -> Vec<PathBuf> {
        let mut inside: Vec<PathBuf> = self
            .cases_under(folder)
            .filter_map(|(path, _)| {
                Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?))
            })
            .collect();
        inside.dedup();
        inside.sort_by_cached_key(|path| {
            if self.names.contains_key(path) {
                stem(path)
            } else {
                file_name(path)
            }
        });
        inside
    }

    fn number(&self, folder: &Path, key: &str, default: f64) -> Result<f64> {
        let parse = |found: (&PathBuf, &Value)| {
            yaml::scalar(found.1)
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .ok_or_else(|| refuse(found, key, "a number"))
        };
        self.files
            .inherited(folder, &[key])
            .map_or(Ok(default), parse)
    }

    fn range(&self, folder: &Path) -> Result<(f64, f64)> {
        let Some(found) = self.files.inherited(folder, &["range"]) else {
            return Ok((f64::NEG_INFINITY, f64::INFINITY));
        };
        match Vec::from_iter(yaml::words(found.1).iter().map(|word| word.parse().ok()))[..] {
            [Some(least), Some(most)] if least <= most => Ok((least, most)),
            _ => Err(refuse(found, "range", "two numbers, such as 0 100")),
        }
    }

    fn legacy(&self, folder: &Path) -> Result<Group> {
        let (accepted, rejected) = (
            self.number(folder, "accept_score", 1.0)?,
            self.number(folder, "reject_score", 0.0)?,
        );
        let mut group = Group {
            name: self.name(folder),
            acceptance: Acceptance::WorstError,
            rejected_score: Some(rejected),
            ..Group::default()
        };
        group.stops_at_failure = match self.files.inherited(folder, &["on_reject"]) {
            Some(found) if *found.1 != "break" && *found.1 != "continue" => {
                return Err(refuse(found, "on_reject", "break or continue"));
            }
            found => found.is_none_or(|(_, value)| *value == "break"),
        };
        let mut ignores_sample = false;
        if let Some(found) = self.files.inherited(folder, &["grader_flags"]) {
            for flag in yaml::words(found.1) {
                match flag.as_str() {
                    "worst_error" => group.acceptance = Acceptance::WorstError,
                    "first_error" => group.acceptance = Acceptance::FirstError,
                    "always_accept" => group.acceptance = Acceptance::Always,
                    "sum" => group.aggregation = Aggregation::Sum,
                    "avg" => group.aggregation = Aggregation::Average,
                    "min" => group.aggregation = Aggregation::Min,
                    "max" => group.aggregation = Aggregation::Max,
                    "accept_if_any_accepted" => group.accepts_if_any = true,
                    "ignore_sample" => ignores_sample = true,
                    _ => {
                        return Err(refuse(
                            found,
                            "grader_flags",
                            &format!("flags of the default grader, which has no `{flag}`"),
                        ));
                    }
                }
            }
        }
        let mut most = Vec::new();
        for path in self.inside(folder) {
            let member = match self.names.get(&path) {
                Some(name) => Member::Case {
                    name: name.clone(),
                    worth: Worth::Default { accepted, rejected },
                },
                None => Member::Group(Group {
                    is_ignored: ignores_sample && path == self.files.data.join("sample"),
                    ..self.legacy(&path)?
                }),
            };
            match &member {
                Member::Case { .. } => most.push(if self.awards_points {
                    f64::INFINITY
                } else {
                    accepted.max(rejected)
                }),
                Member::Group(inner) => {
                    most.extend((!inner.is_ignored).then(|| inner.max.unwrap_or(f64::INFINITY)))
                }
            }
            group.members.push(member);
        }
        // A range that it only inherits is that of a larger group.
        let is_own = self
            .files
            .of_group(folder)
            .is_some_and(|(_, keys)| keys.contains_key("range"));
        let (stated, reachable) = (self.range(folder)?.1, group.aggregation.of(&most));
        group.max = Some(if is_own && stated.is_finite() {
            stated
        } else {
            stated.min(reachable)
        })
        .filter(|most| most.is_finite());
        Ok(group)
    }

    fn current(&self) -> Result<Group> {
        let [sample, secret] = ["sample", "secret"].map(|name| self.files.data.join(name));
        let cases = self.cases_under(&sample).map(|(_, name)| Member::Case {
            name: name.clone(),
            worth: Worth::Default {
                accepted: 0.0,
                rejected: 0.0,
            },
        });
        let sample = Group {
            name: "sample".to_owned(),
            members: cases.collect(),
            aggregation: Aggregation::Complete,
            max: Some(0.0),
            is_ignored: true,
            ..Group::default()
        };
        let secret = self.group(&secret)?;
        let root = Group {
            max: secret.max,
            members: [sample, secret]
                .into_iter()
                .filter(|group| !group.members.is_empty())
                .map(Member::Group)
                .collect(),
            ..Group::default()
        };
        for group in root.all() {
            let is_missing = |name: &&String| {
                *name != "sample" && !root.all().iter().any(|other| other.name == **name)
            };
            if let Some(name) = group.requires.iter().find(is_missing) {
                bail!(
                    "{}: `require_pass` names `{name}`, which is no group; correct it",
                    shown(&self.files.data.join(&group.name).join("test_group.yaml"))
                );
            }
        }
        Ok(root)
    }

    fn group(&self, folder: &Path) -> Result<Group> {
        let is_secret = folder.parent() == Some(self.files.data);
        let own = |key: &str| {
            self.files
                .of_group(folder)
                .and_then(|(path, keys)| Some((path, keys.get(key)?)))
        };
        let max =
            match own("max_score") {
                None => is_secret.then_some(100.0),
                Some((_, value)) if *value == "unbounded" => None,
                Some(found) => Some(found.1.as_f64().filter(|most| *most >= 0.0).ok_or_else(
                    || refuse(found, "max_score", "a number from 0 up, or unbounded"),
                )?),
            };
        let aggregation = match own("score_aggregation") {
            None if is_secret => Aggregation::Sum,
            None => Aggregation::Complete,
            Some((_, value)) if *value == "pass-fail" => Aggregation::Complete,
            Some((_, value)) if *value == "sum" => Aggregation::Sum,
            Some((_, value)) if *value == "min" => Aggregation::Min,
            Some(found) => return Err(refuse(found, "score_aggregation", "pass-fail, sum or min")),
        };
        let file = shown(&folder.join("test_group.yaml"));
        ensure!(
            max.is_some() || aggregation != Aggregation::Complete,
            "{file}: a group that only passes or fails needs a `max_score`; add one"
        );
        let inner: Vec<PathBuf> = self
            .inside(folder)
            .into_iter()
            .filter(|path| is_secret && self.files.of_group(path).is_some())
            .collect();
        let loose: Vec<&String> = self
            .cases_under(folder)
            .filter(|(path, _)| !inner.iter().any(|group| path.starts_with(group)))
            .map(|(_, name)| name)
            .collect();
        ensure!(
            inner.is_empty() || loose.is_empty(),
            "{} has both groups and cases, such as {}; put each case in a group",
            shown(folder),
            list(loose.first())
        );
        let worth = match (aggregation, max) {
            (Aggregation::Complete, _) => Worth::PassFail,
            (_, None) => Worth::Unbounded,
            (Aggregation::Sum, Some(most)) => Worth::UpTo(most / loose.len() as f64),
            (_, Some(most)) => Worth::UpTo(most),
        };
        let mut members: Vec<Member> = loose
            .into_iter()
            .map(|name| Member::Case {
                name: name.clone(),
                worth,
            })
            .collect();
        for path in inner {
            members.push(Member::Group(self.group(&path)?));
        }
        Ok(Group {
            name: self.name(folder),
            members,
            aggregation,
            max,
            requires: own("require_pass")
                .iter()
                .flat_map(|(_, value)| yaml::words(value))
                .collect(),
            ..Group::default()
        })
    }
}
