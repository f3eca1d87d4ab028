//! One run of Cargo, which builds a language's crates into an entry of the cache.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message, MetadataCommand, PackageId, Resolve};

use super::crates::{Crate, GRAPH};
use crate::cache::{BuildScratch, Entry, Lease, store};
use crate::files::{children, extension, file_name, stem, walk};
use crate::language::family::Refusal;
use crate::language::inputs::read_depfile;
use crate::language::recipe::Recipe;
use crate::language::source_file::read_source;
use crate::language::toolchain::BuildContext;
use crate::model::ByteSize;
use crate::process::{self, Bounds, Request, Streams};

/// A judge's full set of crates takes minutes.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

/// What Cargo is run with.
pub struct Cargo<'a> {
    pub tools: BuildContext<'a>,
    pub recipe: &'a Recipe,
    pub rustc: &'a Path,
    /// Holds our package and Cargo's work, which later builds share.
    pub folder: &'a Path,
    pub bench: BuildScratch,
}

/// The files and the variables that went into the user's own crates.
#[derive(Default)]
struct Inputs {
    files: Vec<PathBuf>,
    variables: Vec<String>,
}

impl Cargo<'_> {
    /// Writes an empty package that depends on the crates.
    pub fn write_package(&self, manifest: &str, lock: Option<&str>) -> std::io::Result<()> {
        fs::write(self.folder.join("Cargo.toml"), manifest)?;
        fs::write(self.folder.join("lib.rs"), "")?;
        let _ = fs::remove_file(self.folder.join("Cargo.lock"));
        lock.map_or(Ok(()), |lock| {
            fs::write(self.folder.join("Cargo.lock"), lock)
        })
    }

    /// What Cargo prints.
    fn run(&self, arguments: &[&str], more: &[String]) -> Result<String> {
        let beside_rustc = Some(self.rustc.with_file_name("cargo")).filter(|path| path.is_file());
        let cargo =
            beside_rustc.map_or_else(|| self.tools.locate("cargo", &self.recipe.language), Ok)?;
        let words = arguments
            .iter()
            .map(OsStr::new)
            .chain(more.iter().map(OsStr::new));
        let mut request = Request::new(
            [cargo.as_os_str()].into_iter().chain(words),
            self.folder,
            Bounds::for_tool(TIME_LIMIT),
        );
        request.bounds.memory = ByteSize(u64::MAX);
        request.set("RUSTC", self.rustc);
        request.set("CARGO_TARGET_DIR", self.folder.join("target"));
        request.set("CARGO_TERM_COLOR", "never");
        request.set("CARGO_TERM_QUIET", "true");
        let printed = self.bench.folder.path().join("printed.json");
        let run = process::run(
            request,
            Streams::to(File::create(&printed)?),
            self.tools.cancel,
        )?;
        let printed = fs::read_to_string(printed)?;
        if run.succeeded() {
            return Ok(printed);
        }
        let errors = |own: bool| -> String {
            let rendered = messages(&printed).filter_map(|message| match message {
                Message::CompilerMessage(said)
                    if said.message.level == DiagnosticLevel::Error
                        && is_own(&said.package_id) == own =>
                {
                    said.message.rendered
                }
                _ => None,
            });
            rendered
                .collect::<String>()
                .replace(&*self.tools.root.join("").to_string_lossy(), "")
        };
        match errors(true).trim_end() {
            "" => bail!(
                "Cargo cannot build the crates; check [languages.rust.dependencies], \
                 and the network\n{}{}",
                errors(false),
                run.stderr.text().trim_end()
            ),
            said => bail!(Refusal(said.to_owned())),
        }
    }

    /// Builds into `lease`. With `is_checked`, the user's own crates check for overflows.
    pub fn build(&self, lease: Lease, is_checked: bool) -> Result<Entry> {
        let cache = self.tools.cache;
        let metadata = MetadataCommand::parse(self.run(
            &["metadata", "--format-version=1", "--filter-platform"],
            &[self.host()?],
        )?)?;
        let resolve = metadata
            .resolve
            .context("Cargo printed no metadata; update Cargo")?;
        let own: Vec<_> = metadata
            .packages
            .iter()
            .filter(|package| is_own(&package.id) && Some(&package.id) != resolve.root.as_ref())
            .collect();
        if !own.is_empty() {
            // Cargo goes by modification times, which miss a file that is put back.
            self.run(
                &["clean", "--release"],
                &Vec::from_iter(
                    own.iter()
                        .map(|package| format!("--package={}", package.name)),
                ),
            )?;
        }
        let checks = own.iter().filter(|_| is_checked).flat_map(|package| {
            ["overflow-checks", "debug-assertions", "debug"].map(|key| {
                format!(
                    "--config=profile.release.package.{}.{key}=true",
                    package.name
                )
            })
        });
        let printed = self.run(
            &["build", "--release", "--message-format=json"],
            &Vec::from_iter(checks),
        )?;

        let (mut inputs, mut artifacts) = (Inputs::default(), Vec::new());
        for message in messages(&printed) {
            match message {
                Message::CompilerArtifact(artifact)
                    if Some(&artifact.package_id) != resolve.root.as_ref() =>
                {
                    if is_own(&artifact.package_id) {
                        inputs.add_artifact(&artifact, self.folder);
                    }
                    artifacts.push(artifact);
                }
                Message::BuildScriptExecuted(script) => {
                    let package = own.iter().find(|package| package.id == script.package_id);
                    package.inspect(|package| {
                        inputs.add_script(
                            &script,
                            package.manifest_path.with_file_name("").as_std_path(),
                        )
                    });
                }
                _ => {}
            }
        }
        let graph =
            collect(artifacts, &resolve, lease.path()).with_context(|| cache.cannot_write())?;
        store(&lease.path().join(GRAPH), &graph)?;
        inputs.files.retain(|path| !path.starts_with(cache.path()));
        let files = self
            .bench
            .fingerprint(inputs.files)
            .context("a crate changed while it was built; try again")?;
        cache.finish(lease, files, &inputs.variables)
    }

    fn host(&self) -> Result<String> {
        let said = self.tools.ask(self.rustc, &["-vV"])?.stderr.text();
        let host = said.lines().find_map(|line| line.strip_prefix("host: "));
        host.map(str::to_owned)
            .context("`rustc -vV` names no host; check that rustc works")
    }
}

fn messages(printed: &str) -> impl Iterator<Item = Message> {
    Message::parse_stream(printed.as_bytes()).flatten()
}

fn is_own(package: &PackageId) -> bool {
    package.repr.contains("path+file:")
}

impl Inputs {
    /// `libNAME-HASH.rlib` has its list in `NAME-HASH.d`, and a build script in the only such file beside it.
    fn add_artifact(&mut self, artifact: &Artifact, folder: &Path) {
        let manifest = artifact.manifest_path.as_std_path();
        self.files
            .extend([manifest.to_owned(), manifest.with_file_name("build.rs")]);
        for built in artifact.filenames.iter().map(|path| path.as_std_path()) {
            let name = stem(built);
            let is_its_list = |path: &PathBuf| {
                extension(path) == "d"
                    && (artifact.target.is_custom_build() || name.ends_with(&stem(path)))
            };
            for list in children(&built.with_file_name("")).filter(is_its_list) {
                let (files, variables) = read_depfile(&fs::read(list).unwrap_or_default(), folder);
                self.files.extend(files);
                self.variables.extend(variables);
            }
        }
    }

    /// As for Cargo, a script that names nothing may have read anything in its package.
    fn add_script(&mut self, script: &BuildScript, package: &Path) {
        let said = read_source(script.out_dir.with_file_name("output").as_std_path());
        let named = |key: &'static str| {
            said.lines()
                .filter_map(move |line| Some(line.split_once(key)?.1))
        };
        self.variables
            .extend(named(":rerun-if-env-changed=").map(str::to_owned));
        let mut places: Vec<PathBuf> = named(":rerun-if-changed=")
            .map(|name| package.join(name))
            .collect();
        places.extend(places.is_empty().then(|| package.to_owned()));
        for place in places {
            self.files.extend(
                walk(&place)
                    .unwrap_or_default()
                    .into_iter()
                    .filter(|path| !path.starts_with(package.join("target"))),
            );
            self.files.extend((!place.exists()).then_some(place));
        }
    }
}

/// Copies the libraries into `entry`, and says which depends on which.
fn collect(
    artifacts: Vec<Artifact>,
    resolve: &Resolve,
    entry: &Path,
) -> std::io::Result<Vec<Crate>> {
    let (mut graph, mut places) = (Vec::new(), HashMap::new());
    for artifact in artifacts {
        let mut outputs = artifact.filenames.iter().map(|path| path.as_std_path());
        let Some(built) =
            outputs.find(|path| ["rlib", "so", "dylib"].contains(&extension(path).as_str()))
        else {
            continue;
        };
        let library = entry.join(file_name(built));
        fs::copy(built, &library)?;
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
    Ok(graph)
}
