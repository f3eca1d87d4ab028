//! Makes a problem of each stem, for a folder that holds several problems.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cases::{CaseFiles, plain_stem};
use super::gather::{DataFile, take_data};
use super::groups::{Group, Groups};
use super::listing::{Listing, SourceFile, paths};
use super::programs::{Reason, rank};
use super::result::Pairing;
use crate::files::{extension, file_name, stem};
use crate::language::EntryPoint;
use crate::problem::folder::PROBLEM_FILE;
use crate::problem::layouts::competitest::{self, InputName};
use crate::problem::role::HelperName;

/// A problem for each group. Each starts as a copy of `blank`, and takes its own files from `data`.
pub fn by_stem(
    groups: Groups,
    helpers: &[&SourceFile],
    data: &mut Vec<DataFile>,
    blank: &Pairing,
    listing: &Listing,
) -> Vec<Pairing> {
    let is_toml = |path: &&PathBuf| extension(path) == "toml";
    let folder = SharedFolder {
        common: common_fields(&groups, data, blank),
        helpers,
        chosen: listing.chosen.as_deref(),
        toml_files: listing.files.iter().filter(is_toml).collect(),
        data_owners: data.iter().map(|file| file.owner.clone()).collect(),
    };
    let mut found = Vec::new();
    for (key, mut group) in groups {
        let mut pairing = folder.problem_of(&key, &mut group);
        // CPH keeps cases for each source, and not for each stem.
        let mut with_data = group.sources.clone();
        with_data.retain(|source| folder.has_own_data(source));
        if pairing.default.is_some() || with_data.len() < 2 {
            pairing.data = take_data(data, &group.sources[..1]);
            found.push(pairing);
            continue;
        }
        for source in with_data {
            found.push(Pairing {
                label: Some(file_name(&source.path)),
                solutions: vec![source.path.clone()],
                default: Some(Reason::Chosen),
                data: take_data(data, &[source]),
                ..pairing.clone()
            });
        }
    }
    found
}

/// `blank`, with the fields that are the same for every problem of the folder.
fn common_fields(groups: &Groups, data: &[DataFile], blank: &Pairing) -> Pairing {
    let mut neighbours = Vec::new();
    for group in groups.values() {
        neighbours.extend(paths(&group.sources));
    }
    neighbours.sort();
    let is_tool_made = groups.values().any(|group| group.is_stated);
    let is_data_beside = |file: &DataFile| extension(&file.path) != competitest::LAYOUT.extension;
    let is_case_beside = |case: &CaseFiles| {
        case.input.parent() == Some(&blank.folder) && InputName::of(&case.input).is_some()
    };
    let mut cases = groups.values().flat_map(|group| &group.cases);
    Pairing {
        neighbours: Arc::new(neighbours),
        is_tool_made,
        has_data_beside: is_tool_made
            && (data.iter().any(is_data_beside) || cases.any(is_case_beside)),
        ..blank.clone()
    }
}

/// What the problems of one folder share.
struct SharedFolder<'a> {
    common: Pairing,
    helpers: &'a [&'a SourceFile],
    chosen: Option<&'a Path>,
    toml_files: HashSet<&'a PathBuf>,
    data_owners: HashSet<String>,
}

impl SharedFolder<'_> {
    /// Ranks the sources of the group with the plain stem `key`, and takes its cases.
    fn problem_of(&self, key: &str, group: &mut Group) -> Pairing {
        let is_chosen = |source: &SourceFile| self.is_chosen(source);
        let default = rank(&mut group.sources, Path::new(""), is_chosen);
        let stem = stem(&group.sources[0].path);
        let mut cases = std::mem::take(&mut group.cases);
        for case in &mut cases {
            if let Some((folder, rest)) = case.name.split_once('/')
                && plain_stem(folder) == key
            {
                case.name = rest.to_owned();
            }
        }
        let lacks_entry = |source: &&SourceFile| source.entry == Some(EntryPoint::Absent);
        Pairing {
            solutions: paths(&group.sources),
            default,
            lacks_entry: !group.is_stated && group.sources.iter().all(lacks_entry),
            helpers: self.helpers_of(&stem),
            settings: self.settings_of(&stem),
            is_extra: !group.is_stated && cases.is_empty(),
            cases,
            label: Some(stem.clone()),
            stem: Some(stem),
            ..self.common.clone()
        }
    }

    fn has_own_data(&self, source: &SourceFile) -> bool {
        self.data_owners.contains(&file_name(&source.path))
    }

    /// Whether a settings file or another tool prefers it to the other sources with its stem.
    fn is_chosen(&self, source: &SourceFile) -> bool {
        match self.chosen {
            Some(chosen) if stem(chosen) == stem(&source.path) => chosen == source.path,
            _ => self.has_own_data(source) || source.is_cargo_binary(),
        }
    }

    fn helpers_of(&self, stem: &str) -> Vec<PathBuf> {
        let mut helpers = Vec::new();
        for SourceFile { path, .. } in self.helpers {
            if let Some(name) = HelperName::of(path)
                && name.owner.is_none_or(|owner| owner == stem)
                && self.common.neighbours.binary_search(path).is_err()
            {
                helpers.push(path.clone());
            }
        }
        helpers
    }

    fn settings_of(&self, stem: &str) -> Vec<PathBuf> {
        let mut settings = self.common.settings.clone();
        let own = self.common.folder.join(format!("{stem}.{PROBLEM_FILE}"));
        if self.toml_files.contains(&own) {
            settings.push(own);
        }
        settings
    }
}
