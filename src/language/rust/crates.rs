//! The crates that Rust solutions may use: built once by Cargo, and then given to plain `rustc`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::cargo::Cargo;
use super::package::library_name;
use crate::cache::{BuildScratch, Entry, Lease, digest, load};
use crate::files::{self, Fingerprint};
use crate::language::definition::Language;
use crate::language::family::Unit;
use crate::language::lexer::Syntax;
use crate::language::recipe::{Recipe, joined};
use crate::language::source_file::read_source;
use crate::model::Profile;
use crate::text::{list, read_settings, words};

/// The file of an entry that holds its list of crates.
pub const GRAPH: &str = "graph";

/// One built crate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Crate {
    /// The name that solutions know it by, if they may use it directly.
    pub direct_name: Option<String>,
    pub root_module: PathBuf,
    pub edition: String,
    pub features: Vec<String>,
    /// Names, and places in the same list.
    pub dependencies: Vec<(String, usize)>,
    pub library: PathBuf,
    pub is_proc_macro: bool,
}

/// A language's crates, built.
pub struct Crates {
    pub entry: Entry,
    pub graph: Vec<Crate>,
}

fn own_folders(dependencies: &Table) -> impl Iterator<Item = &Path> {
    dependencies
        .values()
        .filter_map(|one| Some(Path::new(one.get("path")?.as_str()?)))
}

/// The sources of the user's own crates. Any of them may mend a build that fails.
pub fn own_sources(language: &Language) -> Vec<PathBuf> {
    let of_crate = |folder: &Path| {
        let mut sources = files::walk(&folder.join("src")).unwrap_or_default();
        sources.retain(|path| !path.starts_with(folder.join("src/bin")));
        sources
            .into_iter()
            .chain(["Cargo.toml", "build.rs"].map(|name| folder.join(name)))
    };
    own_folders(&language.dependencies)
        .flat_map(of_crate)
        .collect()
}

/// The language's crates that `sources` name. A judge's full set takes minutes to build.
pub fn used(language: &Language, sources: &Fingerprint) -> Table {
    let own = own_sources(language);
    let texts: Vec<String> = sources
        .paths()
        .filter(|path| !language.dependencies.is_empty() && !own.iter().any(|other| other == path))
        .map(|path| Syntax::Rust.code(&read_source(path)))
        .collect();
    let named: HashSet<&str> = texts.iter().flat_map(|text| words(text)).collect();
    // A library's name may differ from its package's, as `ac_library` does from `ac-library-rs`.
    let is_named = |name: &str, crate_: &toml::Value| {
        let name = name.to_lowercase().replace('-', "_");
        let short = name.trim_start_matches("rust_").trim_end_matches("_rs");
        let own_name = crate_
            .get("path")
            .and_then(|path| library_name(Path::new(path.as_str()?)));
        named.iter().any(|word| {
            [&name, short, &short.replace('_', "")]
                .iter()
                .any(|form| word.eq_ignore_ascii_case(form))
                || Some(*word) == own_name.as_deref()
        })
    };
    language
        .dependencies
        .clone()
        .into_iter()
        .filter(|(name, crate_)| is_named(name, crate_))
        .collect()
}

/// Builds `dependencies`. `None` if there is none.
pub fn build(Unit { recipe, tools, .. }: Unit, dependencies: &Table) -> Result<Option<Crates>> {
    let cache = tools.cache;
    let Some(rustc) = recipe
        .compiler
        .as_ref()
        .filter(|_| !dependencies.is_empty())
    else {
        return Ok(None);
    };
    let (manifest, lock) = (manifest(dependencies), locked_versions(recipe)?);
    let is_checked = recipe.profile != Profile::Judge && own_folders(dependencies).next().is_some();
    let toolchain = digest(&(&rustc.identity, std::env::var_os("RUSTFLAGS")));
    let key = digest(&(&toolchain, &manifest, &lock, is_checked));
    let make = || {
        let mut folder = Lease::open(&cache.folder(Path::new("incremental").join(&toolchain))?)?;
        folder.keep();
        // A draft and a judge build ask at the same moment, and one Cargo run may serve both.
        let turn = File::create(folder.path().join("lock"))?;
        while matches!(turn.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            tools.cancel.sleep(Duration::from_millis(2))?;
        }
        if let Some(entry) = cache.find(&key) {
            return Ok(entry);
        }
        (tools.announce)(format!("building crates: {}", list(dependencies.keys())));
        let cargo = Cargo {
            tools,
            recipe,
            rustc: &rustc.path,
            folder: folder.path(),
            bench: BuildScratch::new(cache)?,
        };
        cargo
            .write_package(&manifest, lock.as_deref())
            .with_context(|| cache.cannot_write())?;
        cargo.build(cache.begin(&key)?, is_checked)
    };
    let entry = cache.find(&key).map_or_else(make, Ok)?;
    let graph = load(&entry.path().join(GRAPH)).ok_or_else(|| cache.vanished())?;
    Ok(Some(Crates { entry, graph }))
}

impl Crates {
    /// What tells `rustc` of them.
    pub fn flags(&self) -> Vec<OsString> {
        let direct = self.graph.iter().filter_map(|one| {
            Some(joined(
                &format!("--extern={}=", one.direct_name.as_ref()?),
                &one.library,
            ))
        });
        direct
            .chain([joined("-Ldependency=", self.entry.path())])
            .collect()
    }
}

fn manifest(dependencies: &Table) -> String {
    let dependencies = Table::from_iter([("dependencies".to_owned(), dependencies.clone().into())]);
    format!(
        "[package]\nname = \"judge-crates\"\nversion = \"0.0.0\"\nedition = \"2021\"\nresolver = \"3\"\n\n\
         [lib]\npath = \"lib.rs\"\n\n[workspace]\n\n{dependencies}"
    )
}

/// The package's lock file without the package itself, so that contests can share one build.
fn locked_versions(recipe: &Recipe) -> Result<Option<String>> {
    let Some(path) = &recipe.language.lock_file else {
        return Ok(None);
    };
    let mut lock: Table = read_settings(path)?.parse().unwrap_or_default();
    if let Some(toml::Value::Array(packages)) = lock.get_mut("package") {
        packages.retain(|package| package.get("source").is_some());
    }
    Ok(Some(lock.to_string()))
}
