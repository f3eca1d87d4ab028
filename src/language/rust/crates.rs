//! The crates that Rust solutions may use: built once by Cargo, and then given to plain `rustc`.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, MetadataCommand, PackageId};
use serde::{Deserialize, Serialize};
use toml::Table;

use crate::cache::{Entry, Lease, Workbench, digest, load, store};
use crate::files::{self, extension, file_name};
use crate::language::definition::Language;
use crate::language::family::Unit;
use crate::language::inputs::read_depfile;
use crate::language::recipe::{Recipe, joined};
use crate::language::toolchain::Tools;
use crate::model::ByteSize;
use crate::process::{self, Bounds, Request, Streams};
use crate::text::{list, read_settings};

const GRAPH: &str = "graph";
/// A judge's full set of crates takes minutes.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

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

/// The sources of the user's own crates. Any of them may mend a build that fails.
pub fn own_sources(language: &Language) -> Vec<PathBuf> {
    let folders = language
        .dependencies
        .values()
        .filter_map(|one| one.get("path")?.as_str());
    let sources =
        folders.flat_map(|folder| files::walk(&Path::new(folder).join("src")).unwrap_or_default());
    sources
        .filter(|path| !path.iter().any(|part| part == "bin"))
        .collect()
}

/// `None` if the language has no crates.
pub fn build(Unit { recipe, tools, .. }: Unit) -> Result<Option<Crates>> {
    // A draft and a judge build ask at the same moment, and one Cargo run serves both.
    static BUILDING: Mutex<()> = Mutex::new(());
    let (cache, dependencies) = (tools.cache, &recipe.language.dependencies);
    let Some(rustc) = recipe
        .compiler
        .as_ref()
        .filter(|_| !dependencies.is_empty())
    else {
        return Ok(None);
    };
    let (manifest, lock) = (manifest(dependencies), locked_versions(recipe)?);
    let key = digest(&(
        &rustc.identity,
        &manifest,
        &lock,
        std::env::var_os("RUSTFLAGS"),
    ));
    let _turn = loop {
        match BUILDING.try_lock() {
            Err(TryLockError::WouldBlock) => tools.cancel.sleep(Duration::from_millis(2))?,
            turn => break turn,
        }
    };
    let entry = match cache.find(&key) {
        Some(entry) => entry,
        None => {
            (tools.announce)(format!("building crates: {}", list(dependencies.keys())));
            let cargo = Cargo {
                tools,
                recipe,
                rustc: &rustc.path,
                bench: Workbench::new(cache)?,
            };
            cargo
                .write_package(&manifest, lock.as_deref())
                .with_context(|| cache.cannot_write())?;
            cargo.build(cache.begin(&key)?)?
        }
    };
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

struct Cargo<'a> {
    tools: Tools<'a>,
    recipe: &'a Recipe,
    rustc: &'a Path,
    bench: Workbench,
}

impl Cargo<'_> {
    fn write_package(&self, manifest: &str, lock: Option<&str>) -> std::io::Result<()> {
        let folder = self.bench.folder.path();
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("lib.rs"), "")?;
        lock.map_or(Ok(()), |lock| fs::write(folder.join("Cargo.lock"), lock))
    }

    /// What Cargo prints.
    fn run(&self, arguments: &[&str]) -> Result<String> {
        let folder = self.bench.folder.path();
        let beside_rustc = Some(self.rustc.with_file_name("cargo")).filter(|path| path.is_file());
        let cargo =
            beside_rustc.map_or_else(|| self.tools.locate("cargo", &self.recipe.language), Ok)?;
        let command = [cargo.as_os_str()]
            .into_iter()
            .chain(arguments.iter().map(OsStr::new));
        let mut request = Request::new(command, folder, Bounds::for_tool(TIME_LIMIT));
        request.bounds.memory = ByteSize(u64::MAX);
        request.set("RUSTC", self.rustc);
        request.set("CARGO_TARGET_DIR", folder.join("target"));
        request.set("CARGO_TERM_COLOR", "never");
        let printed = folder.join("printed.json");
        let run = process::run(
            request,
            Streams::to(File::create(&printed)?),
            self.tools.cancel,
        )?;
        ensure!(
            run.succeeded(),
            "Cargo cannot build the crates; check \
             [languages.rust.dependencies], and the network\n{}",
            run.stderr.text().trim_end()
        );
        Ok(fs::read_to_string(printed)?)
    }

    fn build(&self, lease: Lease) -> Result<Entry> {
        let cache = self.tools.cache;
        let messages = self.run(&[
            "build",
            "--quiet",
            "--release",
            "--message-format=json-render-diagnostics",
        ])?;
        let metadata = self.run(&[
            "metadata",
            "--quiet",
            "--format-version=1",
            "--filter-platform",
            &self.host()?,
        ])?;
        let resolve = MetadataCommand::parse(metadata)?
            .resolve
            .context("Cargo printed no metadata; update Cargo")?;

        let (mut graph, mut inputs) = (Vec::new(), Vec::new());
        let mut places: HashMap<PackageId, usize> = HashMap::new();
        for message in Message::parse_stream(messages.as_bytes()).flatten() {
            let Message::CompilerArtifact(artifact) = message else {
                continue;
            };
            let mut outputs = artifact.filenames.iter().map(|path| path.as_std_path());
            let built =
                outputs.find(|path| ["rlib", "so", "dylib"].contains(&extension(path).as_str()));
            let Some(built) = built.filter(|_| Some(&artifact.package_id) != resolve.root.as_ref())
            else {
                continue;
            };
            if artifact.package_id.repr.contains("path+file:") {
                inputs.extend(self.files_read_for(built));
                inputs.push(artifact.manifest_path.into());
            }
            let library = lease.path().join(file_name(built));
            fs::copy(built, &library).with_context(|| cache.cannot_write())?;
            // Cargo optimises a crate only in the copy that is meant for the program.
            if artifact.profile.opt_level != "0" || !places.contains_key(&artifact.package_id) {
                places.insert(artifact.package_id, graph.len());
            }
            graph.push(Crate {
                root_module: artifact.target.src_path.into(),
                edition: artifact.target.edition.to_string(),
                features: artifact.features,
                is_proc_macro: extension(&library) != "rlib",
                library,
                ..Crate::default()
            });
        }
        for node in &resolve.nodes {
            let edges = node
                .deps
                .iter()
                .filter_map(|edge| Some((edge.name.clone(), *places.get(&edge.pkg)?)));
            match places.get(&node.id) {
                Some(&place) => graph[place].dependencies = edges.collect(),
                None if Some(&node.id) == resolve.root.as_ref() => {
                    edges.for_each(|(name, place)| graph[place].direct_name = Some(name))
                }
                None => {}
            }
        }
        store(&lease.path().join(GRAPH), &graph)?;
        let inputs = self
            .bench
            .fingerprint(inputs)
            .context("a crate changed while it was built; try again")?;
        cache.finish(lease, inputs, &[])
    }

    fn host(&self) -> Result<String> {
        let said = self.tools.ask(self.rustc, &["-vV"])?.stderr.text();
        let host = said.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned)
            .context("`rustc -vV` names no host; check that rustc works")
    }

    /// `libNAME-HASH.rlib` has its list of sources in `NAME-HASH.d`.
    fn files_read_for(&self, library: &Path) -> Vec<PathBuf> {
        let name = files::stem(library);
        let depfile =
            library.with_file_name(format!("{}.d", name.strip_prefix("lib").unwrap_or(&name)));
        let (mut read, _) = read_depfile(
            &fs::read(depfile).unwrap_or_default(),
            self.bench.folder.path(),
        );
        read.retain(|path| !path.starts_with(self.tools.cache.path()));
        read
    }
}
