//! What a Cargo package gives the programs in it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::{Table, Value};

use crate::language::definition::{FamilyName, anchor_paths};
use crate::language::languages::Languages;
use crate::model::Source;
use crate::text::read_toml;

/// The parts of a `Cargo.toml` that affect a solution.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: Package,
    dependencies: Table,
    #[serde(rename = "dev-dependencies")]
    dev_dependencies: Table,
    lib: Option<Table>,
    workspace: Option<Box<Manifest>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    name: Option<String>,
    /// A table says that it is the workspace's.
    edition: Option<Value>,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let mut manifest: Self = read_toml(&folder.join("Cargo.toml"))?;
        anchor_paths(&mut manifest.dependencies, folder);
        anchor_paths(&mut manifest.dev_dependencies, folder);
        if let Some(workspace) = &mut manifest.workspace {
            anchor_paths(&mut workspace.dependencies, folder);
        }
        Ok(manifest)
    }

    /// Fills in the keys that say `workspace = true`.
    fn inherit_from(&mut self, workspace: Self) {
        for (name, own) in self
            .dependencies
            .iter_mut()
            .chain(&mut self.dev_dependencies)
        {
            if own.get("workspace").is_some() {
                *own = inherit(workspace.dependencies.get(name), own);
            }
        }
        if self.package.edition.as_ref().is_some_and(Value::is_table) {
            self.package.edition = workspace.package.edition;
        }
    }
}

impl Languages {
    /// The folder of the Cargo package that `source` is a part of.
    pub fn package_of(&self, source: &Source) -> Option<PathBuf> {
        if self.of(&source.path)?.family != FamilyName::Rust {
            return None;
        }
        let mut nearby = source.home().ancestors().take(4);
        let folder = nearby.find(|folder| folder.join("Cargo.toml").is_file())?;
        match source.home().strip_prefix(folder).ok()?.iter().next() {
            Some(top) if top != "src" && top != "tests" && top != "examples" => None,
            _ => Some(folder.to_owned()),
        }
    }

    /// Gives Rust the edition, crates and library of the package in `folder`. Returns the files read.
    pub fn use_package(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut manifest = Manifest::read(folder)?;
        let mut files = vec![folder.join("Cargo.toml")];
        for above in folder.ancestors() {
            if let Some(workspace) = Manifest::read(above).ok().and_then(|one| one.workspace) {
                manifest.inherit_from(*workspace);
                files.push(above.join("Cargo.toml"));
                break;
            }
        }
        let mut rust = self.named("rust").cloned().unwrap_or_default();
        rust.dependencies.extend(manifest.dev_dependencies);
        rust.dependencies.extend(manifest.dependencies);
        let has_library = manifest.lib.is_some() || folder.join("src/lib.rs").is_file();
        if has_library && let Some(name) = manifest.package.name {
            let own = Table::from_iter([("path".into(), folder.display().to_string().into())]);
            rust.dependencies.insert(name, own.into());
        }
        let mut lock_files = files.iter().map(|file| file.with_file_name("Cargo.lock"));
        rust.lock_file = lock_files.rfind(|path| path.is_file());
        files.extend(rust.lock_file.clone());
        if let Some(Value::String(edition)) = manifest.package.edition {
            rust.standard = Some(edition);
        }
        self.put(rust);
        Ok(files)
    }
}

/// A `workspace = true` dependency: the workspace's entry, with the features of both.
fn inherit(shared: Option<&Value>, own: &Value) -> Value {
    let mut merged = match shared {
        Some(Value::Table(table)) => table.clone(),
        Some(version) => Table::from_iter([("version".to_owned(), version.clone())]),
        None => return own.clone(),
    };
    let mut features = Vec::new();
    for list in [merged.get("features"), own.get("features")] {
        if let Some(Value::Array(list)) = list {
            features.extend_from_slice(list);
        }
    }
    merged.insert("features".to_owned(), features.into());
    merged.into()
}

/// The name that the package in `folder` gives its library, if it gives one.
pub fn library_name(folder: &Path) -> Option<String> {
    let library = Manifest::read(folder).ok()?.lib?;
    library.get("name")?.as_str().map(str::to_owned)
}
