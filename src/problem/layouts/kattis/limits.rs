//! A package's limits on time, memory, output, passes and source code.

use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::metadata::{Metadata, language_of_code};
use crate::model::ByteSize;
use crate::problem::definition::{Calibration, PassRule, Passes, Problem};
use crate::problem::folder::Folder;
use crate::problem::layouts::yaml;
use crate::text::{list, parse_duration, parse_size, read_settings, shown};

const DEFAULT_MEMORY: ByteSize = ByteSize::mib(2048);
const DEFAULT_PASSES: u32 = 2;
const DEFAULT_VALIDATION_TIME: Duration = Duration::from_secs(60);

/// Applies the limits in `problem.yaml`. With no time limit there, it will be measured.
pub fn read(metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let settings = &mut problem.settings;
    let memory = metadata.limit("memory", parse_size)?;
    settings.limits.memory = memory.unwrap_or(DEFAULT_MEMORY);
    if let Some(output) = metadata.limit("output", parse_size)? {
        settings.limits.output = output;
    }
    let validation_time = metadata.limit("validation_time", parse_duration)?;
    settings.helper_time_limit = validation_time.unwrap_or(DEFAULT_VALIDATION_TIME);
    if let Some(time) = metadata.limit("compilation_time", parse_duration)? {
        settings.build_time_limit = settings.build_time_limit.max(time);
    }
    if metadata.has_type("multi-pass") {
        let count = metadata.limit("validation_passes", |text| text.parse().ok())?;
        problem.passes = Some(Passes {
            count: count.map_or(DEFAULT_PASSES, NonZero::get),
            rule: PassRule::Kattis,
        });
    }
    match metadata.limit("time_limit", parse_duration)? {
        Some(time) => settings.limits.time = time,
        None => problem.calibration = Some(calibration(metadata)?),
    }
    Ok(())
}

fn calibration(metadata: &Metadata) -> Result<Calibration> {
    let factor = |key| metadata.limit(key, parse_factor);
    let multiplier = if metadata.is_legacy() {
        factor("time_multiplier")?.unwrap_or(5.0)
    } else {
        factor("time_multipliers.ac_to_time_limit")?.unwrap_or(2.0)
    };
    let step = metadata.limit("time_resolution", parse_duration)?;
    let margin = factor("time_multipliers.time_limit_to_tle")?.unwrap_or(1.5);
    Ok(Calibration {
        multiplier,
        step: step.unwrap_or(Duration::from_secs(1)),
        margin: if metadata.is_legacy() {
            None
        } else {
            Some(margin)
        },
    })
}

fn parse_factor(text: &str) -> Option<f64> {
    match text.parse() {
        Ok(factor @ 0.001..=1000.0) => Some(factor),
        _ => None,
    }
}

/// DOMjudge keeps the time limit outside `problem.yaml`.
pub fn read_domjudge_time_limit(folder: &Folder, problem: &mut Problem) -> Result<()> {
    for name in [".timelimit", "domjudge-problem.ini"] {
        let path = folder.path.join(name);
        problem.descriptions.push(path.clone());
        if problem.calibration.is_none() || !path.exists() {
            continue;
        }
        let text = read_settings(&path)?;
        let value = match name {
            ".timelimit" => Some(text.as_str()),
            _ => ini_value(&text, "timelimit"),
        };
        let Some(value) = value else { continue };
        let Some(time) = parse_duration(value.trim().trim_matches(['\'', '"'])) else {
            let file = shown(&path);
            bail!("{file}: the time limit must be a number of seconds");
        };
        problem.settings.limits.time = time;
        problem.calibration = None;
    }
    Ok(())
}

fn ini_value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(own, _)| own.trim() == key)?;
    Some(value)
}

/// Warns of each solution that the real judge would refuse for its language or its size.
pub fn warn_of_refused_solutions(metadata: &Metadata, path: &Path, problem: &mut Problem) {
    let allowed = yaml::words(&metadata.languages);
    let max_size = metadata.limit("code", |text| text.parse().ok().map(ByteSize::kib));
    for source in &problem.solutions {
        let language = problem.language_of(source);
        let allows = |code: &String| {
            code == "all" || language.is_some_and(|own| own.goes_by(language_of_code(code)))
        };
        let mut reasons = Vec::new();
        if !allowed.is_empty() && !allowed.iter().any(allows) {
            reasons.push(format!("`languages` allows only {}", list(&allowed)));
        }
        if let Ok(Some(max)) = max_size
            && source.path.metadata().is_ok_and(|file| file.len() > max.0)
        {
            reasons.push(format!("`limits.code` is {max}"));
        }
        for reason in reasons {
            problem.warnings.push(format!(
                "{}: {reason}, so the judge would refuse {}",
                shown(path),
                shown(&source.path)
            ));
        }
    }
}
