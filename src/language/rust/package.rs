//! What a Cargo package gives the programs in it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::{Table, Value};

use crate::language::definition::{Languages, anchor_paths};
use crate::language::family::FamilyName;
use crate::model::Source;
use crate::text::read_toml;

/// As much of a `Cargo.toml` as bears on a solution.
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
}

impl Languages {
    /// The folder of the Cargo package that `source` is a part of.
    pub fn package_of(&self, source: &Source) -> Option<PathBuf> {
        let is_rust = self.of(&source.path)?.family == FamilyName::Rust;
        let folder = source
            .home()
            .ancestors()
            .take(4)
            .find(|folder| is_rust && folder.join("Cargo.toml").is_file())?;
        let first = source.home().strip_prefix(folder).ok()?.iter().next();
        first
            .is_none_or(|first| ["src", "tests", "examples"].iter().any(|own| first == *own))
            .then(|| folder.to_owned())
    }

    /// Gives Rust the edition, crates and library of the package in `folder`. Returns the files read.
    pub fn use_package(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Manifest {
            package,
            dependencies: needed,
            dev_dependencies: mut dependencies,
            lib,
            ..
        } = Manifest::read(folder)?;
        dependencies.extend(needed);
        let (mut edition, mut files) = (package.edition, vec![folder.join("Cargo.toml")]);
        if let Some((above, workspace)) = folder
            .ancestors()
            .find_map(|above| Some((above, Manifest::read(above).ok()?.workspace?)))
        {
            for (name, own) in dependencies
                .iter_mut()
                .filter(|entry| entry.1.get("workspace").is_some())
            {
                *own = inherit(workspace.dependencies.get(name), own);
            }
            if edition.as_ref().is_some_and(Value::is_table) {
                edition = workspace.package.edition;
            }
            files.push(above.join("Cargo.toml"));
        }
        if let Some(name) = package
            .name
            .filter(|_| lib.is_some() || folder.join("src/lib.rs").is_file())
        {
            let own = Table::from_iter([("path".into(), folder.display().to_string().into())]);
            dependencies.insert(name, own.into());
        }
        let mut rust = self.named("rust").cloned().unwrap_or_default();
        rust.dependencies.extend(dependencies);
        rust.lock_file = files
            .iter()
            .map(|manifest| manifest.with_file_name("Cargo.lock"))
            .rfind(|path| path.is_file());
        files.extend(rust.lock_file.clone());
        if let Some(edition) = edition.as_ref().and_then(Value::as_str) {
            rust.standard = Some(edition.to_owned());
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
    let lists = [merged.get("features"), own.get("features")];
    let features: Vec<Value> = lists
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
        .flatten()
        .cloned()
        .collect();
    merged.insert("features".to_owned(), features.into());
    merged.into()
}

/// The name that the package in `folder` gives its library, if it gives one.
pub fn library_name(folder: &Path) -> Option<String> {
    Some(
        Manifest::read(folder)
            .ok()?
            .lib?
            .get("name")?
            .as_str()?
            .to_owned(),
    )
}
