//! The jury's programs, and the verdicts that each is meant to get.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::folder::Folder;
use super::layouts::kattis::{self, Metadata};
use super::layouts::{polygon, yaml};
use super::{Problem, sources};
use crate::files::{extension, file_name};
use crate::language::read_source;
use crate::model::Source;
use crate::model::Verdict::{self, *};
use crate::text::shown;

/// Juries know fewer verdicts than we do, so each of theirs stands for several of ours.
/// An endless loop that prints, for one, meets our output limit before the time limit.
const RIGHT: &[Verdict] = &[Accepted];
const WRONG: &[Verdict] = &[WrongAnswer, Presentation, OutputLimit];
const SLOW: &[Verdict] = &[TimeLimit, OutputLimit];
const CRASHED: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

/// One of the jury's programs.
pub struct Submission {
    /// Its path in the problem's folder.
    pub name: String,
    /// Or why it cannot be run.
    pub source: Result<Source, String>,
    /// Every one must hold.
    pub expectations: Vec<Expectation>,
}

/// The verdicts that a submission is meant to get.
#[derive(Clone)]
pub struct Expectation {
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
}

impl Expectation {
    fn new(required: &[&[Verdict]], also_permitted: &[&[Verdict]]) -> Self {
        let required = required.concat();
        Self {
            permitted: [RIGHT, &required, &also_permitted.concat()].concat(),
            required,
        }
    }

    /// From a folder's name or a Polygon tag. The legacy format lets a worse verdict hide a lesser.
    fn named(name: &str, is_legacy: bool) -> Option<Self> {
        let lesser =
            |verdicts: &'static [&'static [Verdict]]| if is_legacy { verdicts } else { &[] };
        Some(match name.to_lowercase().replace('-', "_").as_str() {
            "accepted" | "main" | "ac" | "correct" => Self::new(&[RIGHT], &[]),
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

    fn verdicts(names: &[String]) -> Vec<Verdict> {
        let named = names.iter().filter_map(|name| Self::named(name, false));
        named.flat_map(|expectation| expectation.required).collect()
    }

    /// In the jury's words, such as "WA" or "TLE/RE".
    pub fn label(&self) -> String {
        let is_implied = |verdict: &Verdict| {
            [WRONG, SLOW, CRASHED]
                .iter()
                .any(|class| class[1..].contains(verdict) && self.required.contains(&class[0]))
        };
        let mut verdicts: Vec<Verdict> = self
            .required
            .iter()
            .copied()
            .filter(|verdict| !is_implied(verdict))
            .collect();
        verdicts.sort();
        verdicts.dedup();
        verdicts
            .iter()
            .map(|verdict| verdict.code())
            .collect::<Vec<_>>()
            .join("/")
    }
}

/// An entry of `submissions/submissions.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    permitted: Option<Vec<String>>,
    required: Option<Vec<String>>,
    entrypoint: Option<String>,
}

impl Rule {
    fn over(&self, default: Option<Expectation>) -> Option<Expectation> {
        if self.permitted.is_none() && self.required.is_none() {
            return default;
        }
        let any = [RIGHT, WRONG, SLOW, CRASHED].concat();
        let (permitted, required) = default
            .map(|default| (default.permitted, default.required))
            .unzip();
        let permitted = self
            .permitted
            .as_deref()
            .map(Expectation::verdicts)
            .or(permitted)
            .unwrap_or(any);
        let required = self
            .required
            .as_deref()
            .map(Expectation::verdicts)
            .or(required);
        // That some case passes is no demand once others may fail.
        let required = required
            .filter(|required| required != RIGHT)
            .unwrap_or(permitted.clone());
        Some(Expectation {
            permitted,
            required,
        })
    }
}

/// All that the problem has.
pub fn submissions(problem: &Problem) -> Result<Vec<Submission>> {
    let folder = Folder::read(&problem.folder)?;
    let mut all = Vec::new();
    for (tag, source) in polygon::solutions(&folder)? {
        let expectations = Vec::from_iter(Expectation::named(&tag, true));
        all.push(submission(
            problem,
            &source.path.clone(),
            Ok(source),
            expectations,
        ));
    }
    let Some(base) = folder.folder("submissions") else {
        return Ok(all);
    };
    let metadata = Metadata::read(&problem.folder)?;
    let is_legacy = kattis::is_package(&folder) && metadata.is_legacy();
    let rules_path = base.join("submissions.yaml");
    let rules: BTreeMap<String, Option<Rule>> = if rules_path.is_file() {
        yaml::read(&rules_path)?
    } else {
        BTreeMap::new()
    };

    for group in Folder::read(base)?.folders {
        let group_name = file_name(&group);
        let programs = Folder::read(&group)?;
        for path in programs
            .files
            .iter()
            .chain(&programs.folders)
            .filter(|path| !sources::is_header(path))
        {
            let mut expectations =
                vec![tagged(path).or(Expectation::named(&group_name, is_legacy))];
            let mut entry = None;
            for (pattern, rule) in rules
                .iter()
                .filter_map(|(pattern, rule)| Some((pattern, rule.as_ref()?)))
            {
                let glob = globset::GlobBuilder::new(pattern.trim_end_matches('/'))
                    .literal_separator(true)
                    .build();
                let glob = glob.with_context(|| shown(&rules_path))?.compile_matcher();
                if *pattern == group_name {
                    expectations[0] = rule.over(expectations[0].clone());
                } else if glob.is_match(&group_name)
                    || glob.is_match(Path::new(&group_name).join(file_name(path)))
                {
                    expectations.push(rule.over(None));
                } else {
                    continue;
                }
                entry = rule.entrypoint.as_deref().or(entry);
            }
            let source = sources::program_at(path, &problem.settings.languages, entry)
                .map(|source| Source {
                    constants: metadata.constants(),
                    ..kattis::with_kattis_language(source)
                })
                .map(with_python_version);
            all.push(submission(
                problem,
                path,
                source,
                expectations.into_iter().flatten().collect(),
            ));
        }
    }
    Ok(all)
}

fn submission(
    problem: &Problem,
    path: &Path,
    source: Result<Source>,
    expectations: Vec<Expectation>,
) -> Submission {
    let source = source
        .map_err(|error| format!("{error:#}"))
        .and_then(|source| {
            if expectations.is_empty() {
                Err("its folder or tag names no verdict that can be checked".to_owned())
            } else if source.path.is_file() && problem.language_of(&source).is_none() {
                let language = source.language.unwrap_or_else(|| extension(path));
                Err(format!(
                    "its language ({language}) is not set up; add it to judge.toml"
                ))
            } else {
                Ok(source)
            }
        });
    Submission {
        name: problem.name_of(&Source::file(path.to_owned())),
        source,
        expectations,
    }
}

fn with_python_version(source: Source) -> Source {
    let text = read_source(&source.path);
    let first_line = text.lines().next().filter(|line| line.starts_with("#!"));
    match first_line.is_some_and(|line| line.contains("python2")) {
        true => Source {
            language: Some("python2".to_owned()),
            ..source
        },
        false => source,
    }
}

/// DOMjudge lets a source list its own verdicts: `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn tagged(path: &Path) -> Option<Expectation> {
    let text = read_source(path);
    let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
    let names: Vec<String> = line.split([',', ' ']).map(str::to_owned).collect();
    let verdicts = Expectation::verdicts(&names);
    (!verdicts.is_empty()).then(|| Expectation::new(&[&verdicts], &[]))
}
