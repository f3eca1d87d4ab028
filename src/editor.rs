//! Describes the Rust sources to rust-analyzer, which ignores files outside a Cargo package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::build::Crate;
use crate::config::Family;
use crate::engine::Context;
use crate::files::{self, digest, stem};
use crate::model::Profile;
use crate::problem::{Found, Problem, Source};

const PROJECT_FILE: &str = "rust-project.json";

/// What the description is made from. It is kept, so that an update costs only what changed.
#[derive(Default, Serialize, Deserialize)]
struct Known {
    sysroot: Option<PathBuf>,
    /// Each program's main file, and the key of the crates that it may use.
    sources: BTreeMap<PathBuf, String>,
    crates: BTreeMap<String, Vec<Crate>>,
}

/// Brings the description up to date for `problems`. It is a courtesy, so a failure is silent.
pub fn update(context: Context, problems: &[Found]) {
    let cache = &context.builder.cache;
    let memory = cache.path().join("facts/editor");
    let mut known: Known = files::load(&memory).unwrap_or_default();
    let before = digest(&known);
    let mut refreshed = Vec::new();
    let wanted = problems
        .iter()
        .take_while(|_| !context.cancel.is_cancelled());
    for problem in wanted.filter_map(|found| found.load(context.workspace).ok()) {
        let sources = rust_sources(&problem);
        let (Some(first), Some(rust)) = (sources.first(), problem.settings.languages.named("rust"))
        else {
            continue;
        };
        let key = digest(&rust.dependencies.to_string());
        if !refreshed.contains(&key) {
            let context = Context {
                inputs: &Default::default(),
                ..context
            };
            let environment = context.with_job(first, &problem.settings, Profile::Judge, |job| {
                context.builder.rust_environment(job)
            });
            if let Ok((sysroot, crates)) = environment {
                known.sysroot = sysroot;
                known.crates.insert(key.clone(), crates);
            }
            refreshed.push(key.clone());
        }
        let paths = sources
            .iter()
            .map(|source| &source.path)
            .filter(|path| path.to_str().is_some());
        known
            .sources
            .extend(paths.map(|path| (path.clone(), key.clone())));
    }
    known.sources.retain(|path, _| path.is_file());
    known
        .crates
        .retain(|key, _| known.sources.values().any(|used| used == key));

    let is_missing = !known.sources.is_empty() && !cache.path().join(PROJECT_FILE).exists();
    if (is_missing || digest(&known) != before)
        && cache.folder("facts").is_ok()
        && write(cache.path(), &known).is_ok()
    {
        let _ = files::store(&memory, &known);
    }
}

/// Those in a Cargo package are known to rust-analyzer already.
fn rust_sources(problem: &Problem) -> Vec<&Source> {
    let is_rust = |source: &&Source| {
        source
            .language_in(&problem.settings)
            .is_some_and(|language| language.family == Family::Rust)
    };
    let all = problem
        .solutions
        .iter()
        .chain(problem.helpers.iter().map(|helper| &helper.1));
    all.filter(is_rust)
        .filter(|source| !source.path.starts_with(problem.folder.join("src/bin")))
        .collect()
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
    crates.extend(known.sources.iter().map(|(path, key)| {
        json!({
            "display_name": stem(path).replace(|character: char| !character.is_alphanumeric(), "_"),
            "root_module": path.to_string_lossy(),
            "edition": "2021",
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
    files::replace(
        &folder.join(PROJECT_FILE),
        &serde_json::to_vec_pretty(&project)?,
    )?;
    Ok(())
}
