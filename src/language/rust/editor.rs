//! Describes the Rust sources to rust-analyzer, which ignores files outside a Cargo package.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::crates::Crate;
use crate::cache::{digest, replace};
use crate::files::stem;
use crate::language::definition::Languages;
use crate::language::family::{FamilyName, Unit};
use crate::language::recipe::Recipe;
use crate::language::toolchain::BuildContext;
use crate::model::{Profile, Source};

const PROJECT_FILE: &str = "rust-project.json";

/// What the description is made from. It is kept, so that an update costs only what changed.
#[derive(Default, Serialize, Deserialize)]
struct Known {
    sysroot: Option<PathBuf>,
    /// Each program's main file, the key of the crates that it may use, and its edition.
    sources: BTreeMap<PathBuf, (String, String)>,
    crates: BTreeMap<String, Vec<Crate>>,
}

/// Brings the description up to date for `programs`. It is a courtesy, so a failure is silent.
pub fn describe_to_editor(
    tools: BuildContext,
    programs: impl Iterator<Item = (Source, Languages)>,
) {
    let cache = tools.cache;
    let mut known: Known = cache.recall(&PROJECT_FILE).unwrap_or_default();
    let before = digest(&known);
    let mut refreshed = HashSet::new();
    for (source, languages) in programs {
        // rust-analyzer knows those in a Cargo package already.
        let is_loose = languages.package_of(&source).is_none() && source.path.to_str().is_some();
        let Some(rust) = languages
            .of_source(&source)
            .filter(|language| language.family == FamilyName::Rust && is_loose)
        else {
            continue;
        };
        let key = digest(&rust.dependencies.to_string());
        let Ok(recipe) = &Recipe::new(rust, Profile::Judge, tools.root, tools) else {
            continue;
        };
        let needed = cache
            .needed_standard(&source.path)
            .filter(|needed| recipe.other_standards().any(|other| other == needed));
        let edition = needed.unwrap_or(recipe.standard_in_use().unwrap_or("2021").to_owned());
        let mut refresh = || {
            known.sysroot = super::printed_path(recipe, tools, "sysroot")?;
            let crates = super::crates::build(
                Unit {
                    source: &source,
                    recipe,
                    tools,
                },
                &rust.dependencies,
            )?;
            known.crates.insert(
                key.clone(),
                crates.map(|crates| crates.graph).unwrap_or_default(),
            );
            anyhow::Ok(())
        };
        if refreshed.insert(key.clone()) {
            let _ = refresh();
        }
        known.sources.insert(source.path, (key, edition));
    }
    known.sources.retain(|path, _| path.is_file());
    known
        .crates
        .retain(|key, _| known.sources.values().any(|(used, _)| used == key));
    let is_missing = !known.sources.is_empty() && !cache.path().join(PROJECT_FILE).exists();
    if (is_missing || digest(&known) != before)
        && cache
            .folder("")
            .and_then(|folder| write(&folder, &known))
            .is_ok()
    {
        cache.note(&PROJECT_FILE, &known);
    }
}

fn write(folder: &Path, known: &Known) -> Result<()> {
    let mut crates: Vec<Value> = Vec::new();
    let mut direct: BTreeMap<&String, Vec<Value>> = BTreeMap::new();
    for (key, graph) in &known.crates {
        let first = crates.len();
        let edge = |name: &String, place: usize| json!({ "name": name, "crate": first + place });
        let named = graph
            .iter()
            .enumerate()
            .filter_map(|(place, one)| Some(edge(one.direct_name.as_ref()?, place)));
        direct.insert(key, named.collect());
        crates.extend(graph.iter().map(|one| {
            json!({
                "root_module": one.root_module.to_string_lossy(),
                "edition": one.edition,
                "deps": one.dependencies.iter().map(|(name, place)| edge(name, *place)).collect::<Vec<_>>(),
                "cfg": one.features.iter().map(|feature| format!("feature=\"{feature}\"")).collect::<Vec<_>>(),
                "is_workspace_member": false,
                "is_proc_macro": one.is_proc_macro,
                "proc_macro_dylib_path": one.is_proc_macro.then(|| one.library.to_string_lossy()),
            })
        }));
    }
    crates.extend(known.sources.iter().map(|(path, (key, edition))| {
        json!({
            "display_name": stem(path).replace(|character: char| !character.is_alphanumeric(), "_"),
            "root_module": path.to_string_lossy(),
            "edition": edition,
            "deps": direct.get(key).cloned().unwrap_or_default(),
            "cfg": ["ONLINE_JUDGE"],
            "is_workspace_member": true,
        })
    }));
    let sysroot = known.sysroot.as_ref().map(|path| path.to_string_lossy());
    // rust-analyzer does not derive this from the sysroot, and knows no `std` without it.
    let library = sysroot
        .as_ref()
        .map(|root| format!("{root}/lib/rustlib/src/rust/library"));
    let project = json!({ "sysroot": sysroot, "sysroot_src": library, "crates": crates });
    replace(
        &folder.join(PROJECT_FILE),
        &serde_json::to_vec_pretty(&project)?,
    )?;
    Ok(())
}
