//! Groups a folder's sources by stem, and gives each group the cases that are named after it.

use std::collections::{BTreeMap, HashSet};

use super::cases::{CaseFiles, carried_stem, plain_stem};
use super::gather::Contents;
use super::listing::SourceFile;
use super::programs::Sources;
use crate::files::{file_name, stem};
use crate::problem::layouts::competitest::InputName;

/// The sources that share a stem.
#[derive(Default)]
pub struct Group<'a> {
    pub sources: Vec<&'a SourceFile>,
    pub is_program: bool,
    /// Another tool made it a problem.
    pub is_stated: bool,
    pub cases: Vec<CaseFiles>,
}

/// A folder's groups, by their plain stems.
pub type Groups<'a> = BTreeMap<String, Group<'a>>;

/// Groups the sources. One that is not a program joins a program only if another tool names it.
pub fn group_by_stem<'a>(sources: &Sources<'a>, contents: &Contents) -> Groups<'a> {
    let mut owners: HashSet<String> = contents
        .data
        .iter()
        .map(|file| file.owner.clone())
        .collect();
    for case in &contents.cases {
        owners.extend(InputName::of(&case.input).map(|name| name.owner));
    }
    let is_stated = |source: &SourceFile| {
        if owners.contains(&file_name(&source.path)) {
            true
        } else if contents.is_cargo_compete {
            source.is_cargo_binary()
        } else {
            owners.contains(&stem(&source.path))
        }
    };
    let mut groups = Groups::new();
    for source in &sources.programs {
        let group = groups.entry(plain_stem(&stem(&source.path))).or_default();
        group.sources.push(source);
        group.is_program = true;
        group.is_stated |= is_stated(source);
    }
    for source in sources.others.iter().chain(&sources.helpers) {
        let group = groups.entry(plain_stem(&stem(&source.path))).or_default();
        if !group.is_program || (is_stated(source) && !group.is_stated) {
            group.sources.push(source);
        }
        group.is_stated |= is_stated(source);
    }
    groups
}

/// Gives each case to the group whose stem is in its name, and returns the rest.
/// `prefix` is the path from the groups' folder to the one that the cases are named from.
pub fn claim(cases: Vec<CaseFiles>, prefix: &str, groups: &mut Groups) -> Vec<CaseFiles> {
    let mut unclaimed = Vec::new();
    for case in cases {
        let name = format!("{prefix}{}", case.name);
        let key = carried_stem(&name, groups).cloned();
        match key.and_then(|key| groups.get_mut(&key)) {
            Some(group) => group.cases.push(CaseFiles { name, ..case }),
            None => unclaimed.push(case),
        }
    }
    unclaimed
}
