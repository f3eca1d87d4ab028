//! The crates that Rust solutions may use: built once by Cargo, and then given to plain `rustc`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Table;

use super::builder::{Builder, Job};
use super::cache::Entry;
use super::compile::{Workbench, joined};
use super::includes::read_depfile;
use super::recipe::Recipe;
use crate::files::{self, Lease, digest, extension};
use crate::model::ByteSize;
use crate::process::{self, Bounds, Request, Streams};
use crate::text::{list, read_settings};

const GRAPH: &str = "graph";
/// A judge's full set of crates takes minutes.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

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

pub struct Crates {
    pub entry: Entry,
    pub graph: Vec<Crate>,
}

impl Crates {
    pub fn build(builder: &Builder, recipe: &Recipe, job: Job) -> Result<Option<Self>> {
        // A draft and a judge build ask at the same moment, and one Cargo run serves both.
        static BUILDING: Mutex<()> = Mutex::new(());
        let dependencies = &recipe.language.dependencies;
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
                Err(TryLockError::WouldBlock) => job.cancel.sleep(Duration::from_millis(2))?,
                turn => break turn,
            }
        };
        let entry = match builder.cache.find(&key) {
            Some(entry) => entry,
            None => {
                (job.announce)(format!("building crates: {}", list(dependencies.keys())));
                builder.note_growth();
                let cargo = Cargo {
                    builder,
                    job,
                    recipe,
                    rustc: &rustc.path,
                    bench: Workbench::new(&builder.cache)?,
                };
                cargo
                    .write_package(&manifest, lock.as_deref())
                    .with_context(|| builder.cache.cannot_write())?;
                cargo.build(builder.cache.begin(&key)?)?
            }
        };
        job.record(&entry.inputs);
        let graph =
            files::load(&entry.path().join(GRAPH)).ok_or_else(|| builder.cache.vanished())?;
        Ok(Some(Self { entry, graph }))
    }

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
    builder: &'a Builder,
    job: Job<'a>,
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

    /// The JSON values that Cargo prints.
    fn run(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        let folder = self.bench.folder.path();
        let tools = self.builder.toolchains(self.job.settings, self.job.cancel);
        let beside_rustc = Some(self.rustc.with_file_name("cargo")).filter(|path| path.is_file());
        let cargo =
            beside_rustc.map_or_else(|| tools.locate("cargo", &self.recipe.language), Ok)?;
        let command = [cargo.into()]
            .into_iter()
            .chain(arguments.iter().map(OsString::from))
            .collect();
        let mut request = Request::new(
            command,
            folder,
            Bounds {
                memory: ByteSize(u64::MAX),
                ..Bounds::for_tool(TIME_LIMIT)
            },
        );
        request.set("RUSTC", self.rustc);
        request.set("CARGO_TARGET_DIR", folder.join("target"));
        request.set("CARGO_TERM_COLOR", "never");
        let printed = folder.join("printed.json");
        let streams = Streams {
            stdout: Some(File::create(&printed)?.into()),
            ..Streams::default()
        };
        let run = process::run(request, streams, self.job.cancel)?;
        let printed = fs::read_to_string(printed)?;
        ensure!(
            run.succeeded(),
            "Cargo cannot build the crates; check \
             [languages.rust.dependencies], and the network\n{}",
            run.stderr.text().trim_end()
        );
        Ok(printed
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect())
    }

    fn build(&self, lease: Lease) -> Result<Entry> {
        // A build that fails must still tell `watch` which files could mend it.
        let folders = self
            .recipe
            .language
            .dependencies
            .values()
            .filter_map(|one| one.get("path")?.as_str());
        let sources = folders
            .flat_map(|folder| files::walk(&Path::new(folder).join("src")).unwrap_or_default());
        self.job.record(&files::Fingerprint::take(
            sources.filter(|path| !path.iter().any(|part| part == "bin")),
        ));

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
        let resolve = &metadata
            .first()
            .context("Cargo printed no metadata; update Cargo")?["resolve"];

        let (mut graph, mut ids, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
        for message in messages
            .iter()
            .filter(|message| message["package_id"] != resolve["root"])
        {
            let mut outputs = strings(&message["filenames"]).map(PathBuf::from);
            let Some(built) =
                outputs.find(|path| ["rlib", "so", "dylib"].contains(&extension(path).as_str()))
            else {
                continue;
            };
            if text(&message["package_id"]).contains("path+file:") {
                inputs.extend(self.files_read_for(&built));
                inputs.push(text(&message["manifest_path"]).into());
            }
            let library = lease.path().join(built.file_name().unwrap_or_default());
            fs::copy(&built, &library).with_context(|| self.builder.cache.cannot_write())?;
            ids.push(text(&message["package_id"]));
            graph.push(Crate {
                root_module: text(&message["target"]["src_path"]).into(),
                edition: text(&message["target"]["edition"]),
                features: strings(&message["features"]).collect(),
                is_proc_macro: extension(&library) != "rlib",
                // Cargo optimises a crate only in the copy that is meant for the program.
                direct_name: (message["profile"]["opt_level"] != "0").then(String::new),
                library,
                ..Crate::default()
            });
        }
        link(&mut graph, &ids, resolve);
        files::store(&lease.path().join(GRAPH), &graph)?;
        let inputs = self
            .bench
            .fingerprint(inputs)
            .ok_or_else(|| anyhow!("a crate changed while it was built; try again"))?;
        self.builder.cache.finish(lease, inputs, &[])
    }

    fn host(&self) -> Result<String> {
        let tools = self.builder.toolchains(self.job.settings, self.job.cancel);
        let said = tools.ask(self.rustc, &["-vV"])?.stderr.text();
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
        read.retain(|path| !path.starts_with(self.builder.cache.path()));
        read
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn strings(value: &Value) -> impl Iterator<Item = String> {
    items(value).map(text)
}

/// Fills in who depends on whom. On entry, a `direct_name` marks the copies made for the program.
fn link(graph: &mut [Crate], ids: &[String], resolve: &Value) {
    let mut places: HashMap<&str, usize> = HashMap::new();
    for (place, one) in graph.iter_mut().enumerate() {
        if one.direct_name.take().is_some() || !places.contains_key(ids[place].as_str()) {
            places.insert(&ids[place], place);
        }
    }
    for node in items(&resolve["nodes"]) {
        let edge = |edge: &Value| Some((text(&edge["name"]), *places.get(edge["pkg"].as_str()?)?));
        let edges: Vec<(String, usize)> = items(&node["deps"]).filter_map(edge).collect();
        match places.get(text(&node["id"]).as_str()) {
            Some(&place) => graph[place].dependencies = edges,
            None if node["id"] == resolve["root"] => {
                edges
                    .into_iter()
                    .for_each(|(name, place)| graph[place].direct_name = Some(name));
            }
            None => {}
        }
    }
}
