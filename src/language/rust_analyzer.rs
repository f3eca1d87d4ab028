//! Describes the Rust sources to rust-analyzer, which ignores files outside a Cargo package.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::definition::FamilyName;
use super::languages::Languages;
use super::recipe::Recipe;
use super::rust::crates;
use super::rust::graph::{Crate, Dependency, direct_dependencies};
use super::rust::toolchain::printed_path;
use super::toolchain::BuildContext;
use crate::cache::{Cache, digest, replace};
use crate::files::stem;
use crate::model::{Profile, Source};

const PROJECT_FILE: &str = "rust-project.json";

/// What the description is made from. It is kept, so that an update costs only what changed.
#[derive(Default, Serialize, Deserialize)]
struct Project {
    sysroot: Option<PathBuf>,
    /// By main file.
    programs: BTreeMap<PathBuf, Program>,
    /// Each set of dependencies, by its digest.
    graphs: BTreeMap<String, Vec<Crate>>,
}

#[derive(Serialize, Deserialize)]
struct Program {
    /// The key of the crates that it may use.
    graph: String,
    edition: String,
}

/// Brings the description up to date for `programs`. Judging does not need it, so a failure is silent.
pub fn describe_to_editor(
    context: BuildContext,
    programs: impl Iterator<Item = (Source, Languages)>,
) {
    let cache = context.cache;
    let mut project: Project = cache.recall(&PROJECT_FILE).unwrap_or_default();
    let before = digest(&project);
    let mut refreshed = HashSet::new();
    for (source, languages) in programs {
        let Some(recipe) = recipe_to_describe(&source, &languages, context) else {
            continue;
        };
        let graph = digest(&recipe.language.dependencies.to_string());
        if refreshed.insert(graph.clone()) {
            let _ = project.refresh(&graph, &recipe, context);
        }
        let default = recipe.standard_in_use().unwrap_or("2021").to_owned();
        let edition = recipe.last_fallback(&source.path, cache).unwrap_or(default);
        project
            .programs
            .insert(source.path, Program { graph, edition });
    }
    let Project {
        programs, graphs, ..
    } = &mut project;
    programs.retain(|path, _| path.is_file());
    graphs.retain(|key, _| programs.values().any(|program| program.graph == *key));
    let is_missing = !programs.is_empty() && !cache.path().join(PROJECT_FILE).exists();
    if (is_missing || digest(&project) != before) && project.write(cache).is_ok() {
        cache.note(&PROJECT_FILE, &project);
    }
}

/// `None` unless the source is Rust, outside a Cargo package, and has a path that JSON can hold.
fn recipe_to_describe(
    source: &Source,
    languages: &Languages,
    context: BuildContext,
) -> Option<Recipe> {
    let language = languages.of_source(source)?;
    if language.family != FamilyName::Rust
        || languages.package_of(source).is_some()
        || source.path.to_str().is_none()
    {
        return None;
    }
    Recipe::new(language, Profile::Judge, context.root, context).ok()
}

impl Project {
    fn refresh(&mut self, key: &str, recipe: &Recipe, context: BuildContext) -> Result<()> {
        self.sysroot = printed_path(recipe, context, "sysroot")?;
        let built = crates::build(recipe, context, &recipe.language.dependencies)?;
        let graph = built.map(|built| built.graph).unwrap_or_default();
        self.graphs.insert(key.to_owned(), graph);
        Ok(())
    }

    fn write(&self, cache: &Cache) -> Result<()> {
        let mut crates = Vec::new();
        let mut direct = BTreeMap::new();
        for (key, graph) in &self.graphs {
            let offset = crates.len();
            direct.insert(key, edges(&direct_dependencies(graph), offset));
            crates.extend(graph.iter().map(|one| describe_library(one, offset)));
        }
        for (path, program) in &self.programs {
            let dependencies = direct.get(&program.graph).cloned().unwrap_or_default();
            crates.push(describe_program(path, program, dependencies));
        }
        let sysroot = self.sysroot.as_ref().map(|path| path.to_string_lossy());
        // rust-analyzer does not derive this from the sysroot, and knows no `std` without it.
        let library = sysroot
            .as_ref()
            .map(|root| format!("{root}/lib/rustlib/src/rust/library"));
        let project = json!({ "sysroot": sysroot, "sysroot_src": library, "crates": crates });
        let text = serde_json::to_vec_pretty(&project)?;
        Ok(replace(&cache.folder("")?.join(PROJECT_FILE), &text)?)
    }
}

/// `offset` is the index, among all the crates, of the first one of this graph.
fn edges(dependencies: &[Dependency], offset: usize) -> Vec<Value> {
    let edge = |one: &Dependency| json!({ "name": one.name, "crate": offset + one.index });
    dependencies.iter().map(edge).collect()
}

fn describe_library(library: &Crate, offset: usize) -> Value {
    let features = library.features.iter();
    let cfg: Vec<String> = features.map(|name| format!("feature=\"{name}\"")).collect();
    let mut dylib = None;
    if library.is_proc_macro {
        dylib = Some(library.library.to_string_lossy());
    }
    json!({
        "root_module": library.root_module.to_string_lossy(),
        "edition": library.edition,
        "deps": edges(&library.dependencies, offset),
        "cfg": cfg,
        "is_workspace_member": false,
        "is_proc_macro": library.is_proc_macro,
        "proc_macro_dylib_path": dylib,
    })
}

fn describe_program(path: &Path, program: &Program, dependencies: Vec<Value>) -> Value {
    json!({
        "display_name": stem(path).replace(|next: char| !next.is_alphanumeric(), "_"),
        "root_module": path.to_string_lossy(),
        "edition": program.edition,
        "deps": dependencies,
        "cfg": ["ONLINE_JUDGE"],
        "is_workspace_member": true,
    })
}
