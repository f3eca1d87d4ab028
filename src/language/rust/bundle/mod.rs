//! A Rust solution, followed by the modules and the crates that it needs.

mod modules;
mod needs;
mod print;
mod tokens;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};

use super::crates::{self, Crate};
use crate::files::{Fingerprint, children, file_name};
use crate::language::bundle::{Bundle, BundleOptions};
use crate::language::family::Unit;
use crate::language::inputs::scan;
use crate::language::source_file::read_source;
use crate::text::{list, read_toml};
use modules::{Library, Modules};
use needs::Needs;
use print::Printer;

/// A built crate, with the `[package]` of its manifest.
struct Package<'a> {
    built: &'a Crate,
    folder: PathBuf,
    keys: Table,
    is_own: bool,
    is_inlined: bool,
}

impl<'a> Package<'a> {
    fn read(built: &'a Crate, own_files: &Fingerprint) -> Result<Self> {
        let folder = built
            .root_module
            .ancestors()
            .find(|folder| folder.join("Cargo.toml").is_file())
            .context("a crate has lost its Cargo.toml; try again")?;
        let keys = read_toml::<Table>(&folder.join("Cargo.toml"))?
            .remove("package")
            .and_then(|keys| keys.try_into().ok());
        let is_own = own_files.contains(&folder.join("Cargo.toml"));
        Ok(Self {
            built,
            folder: folder.to_owned(),
            keys: keys.unwrap_or_default(),
            is_own,
            is_inlined: is_own,
        })
    }

    fn key(&self, name: &str) -> &str {
        self.keys
            .get(name)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// Why it cannot be a module, if it cannot.
    fn obstacle(&self) -> Option<&'static str> {
        let has_script = self
            .keys
            .get("build")
            .map_or(self.folder.join("build.rs").is_file(), Value::is_str);
        [
            (self.built.is_proc_macro, "is a procedural macro"),
            (has_script, "has a build script"),
        ]
        .into_iter()
        .find(|entry| entry.0)
        .map(|entry| entry.1)
    }

    /// A comment with its shortest licence file, or the copyright lines of a long one.
    fn notice(&self) -> String {
        let is_licence = |path: &PathBuf| {
            ["LICEN", "COPYING"]
                .iter()
                .any(|start| file_name(path).to_uppercase().starts_with(start))
        };
        let text = children(&self.folder)
            .filter(is_licence)
            .map(|path| read_source(&path))
            .min_by_key(String::len)
            .unwrap_or_default();
        let lines = text
            .lines()
            .filter(|line| text.len() < 2000 || line.trim_start().starts_with("Copyright"));
        let title = format!(
            "{} {}, under {}",
            self.key("name"),
            self.key("version"),
            Some(self.key("license"))
                .filter(|name| !name.is_empty())
                .unwrap_or("its own licence")
        );
        [title.as_str()]
            .into_iter()
            .chain(lines)
            .map(|line| format!("// {line}\n"))
            .collect()
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    one.replace('-', "_")
        .eq_ignore_ascii_case(&other.replace('-', "_"))
}

/// Marks the crates called `names` as inlined, and all that those depend on.
fn mark_inlined(packages: &mut [Package], names: &[String]) -> Result<()> {
    let mut waiting = Vec::new();
    for name in names {
        let is_it = |package: &Package| {
            is_same_name(package.key("name"), name)
                || package
                    .built
                    .direct_name
                    .as_ref()
                    .is_some_and(|own| is_same_name(own, name))
        };
        ensure!(
            packages.iter().any(is_it),
            "the solution uses no crate `{name}`; check the name after --inline"
        );
        waiting.extend((0..packages.len()).filter(|&at| is_it(&packages[at])));
    }
    while let Some(at) = waiting.pop() {
        if !std::mem::replace(&mut packages[at].is_inlined, true) {
            waiting.extend(packages[at].built.dependencies.iter().map(|edge| edge.1));
        }
    }
    Ok(())
}

/// The solution is library 0, and each package is one further on than in its own list.
fn load(main: &Path, packages: &[Package]) -> Result<Modules> {
    let direct = packages
        .iter()
        .zip(1..)
        .filter_map(|(package, place)| Some((package.built.direct_name.clone()?, place)));
    let mut modules = Modules {
        libraries: vec![Library {
            externs: direct.collect(),
            ..Library::default()
        }],
        ..Modules::default()
    };
    modules.libraries[0].root = Some(modules.load(main, main.with_file_name(""), 0, None)?);
    for (at, package) in packages.iter().enumerate() {
        let Crate {
            direct_name,
            root_module,
            features,
            edition,
            dependencies,
            ..
        } = package.built;
        let edge = packages
            .iter()
            .flat_map(|user| &user.built.dependencies)
            .find(|edge| edge.1 == at);
        let mut name = direct_name
            .clone()
            .or(edge.map(|edge| edge.0.clone()))
            .unwrap_or_default();
        let is_taken = |name: &String| {
            modules.libraries.iter().any(|other| other.name == *name)
                || modules.libraries[0].externs.contains_key(name)
                || modules.all[0]
                    .items
                    .iter()
                    .any(|item| item.name() == Some(name))
        };
        if direct_name.is_none() && package.is_inlined && is_taken(&name) {
            name += &format!("_{at}");
        }
        let externs = dependencies
            .iter()
            .map(|(name, place)| (name.clone(), place + 1))
            .collect();
        modules.libraries.push(Library {
            name,
            root: None,
            features: features.clone(),
            is_before_2024: edition.as_str() < "2024",
            externs,
        });
        if package.is_inlined && package.obstacle().is_none() {
            modules.libraries[at + 1].root =
                Some(modules.load(root_module, root_module.with_file_name(""), at + 1, None)?);
        }
    }
    Ok(modules)
}

/// Makes the bundle.
pub fn bundle(unit: Unit, options: BundleOptions) -> Result<Bundle> {
    let language = &unit.recipe.language;
    let mut wanted = crates::used(language, &Fingerprint::take(scan(unit)));
    wanted.extend(
        language
            .dependencies
            .clone()
            .into_iter()
            .filter(|(name, _)| options.inline.iter().any(|other| is_same_name(name, other))),
    );
    let built = crates::build(unit, &wanted)?;
    let packages = built.iter().flat_map(|built| {
        built
            .graph
            .iter()
            .map(|one| Package::read(one, &built.entry.inputs))
    });
    let mut packages: Vec<Package> = packages.collect::<Result<_>>()?;
    mark_inlined(&mut packages, options.inline)?;
    let modules = load(&unit.source.path, &packages)?;
    let needs = Needs::of(&modules, options.keeps_all);

    let mut bundle = Bundle::default();
    for &library in &needs.outside {
        let package = &packages[library - 1];
        if let Some(obstacle) = package.obstacle().filter(|_| package.is_inlined) {
            bail!(
                "the crate `{}` {obstacle}, so it cannot be inlined; write the solution without it",
                package.key("name")
            );
        }
        let keys: [(&str, Value); 3] = [
            ("package", package.key("name").into()),
            ("version", format!("={}", package.key("version")).into()),
            ("features", package.built.features.clone().into()),
        ];
        let is_listed = language
            .dependencies
            .keys()
            .any(|name| is_same_name(name, package.key("name")));
        if !is_listed && package.built.direct_name.is_none() {
            bundle.crates.insert(
                modules.libraries[library].name.clone(),
                Table::from_iter(keys.map(|(key, value)| (key.to_owned(), value))).into(),
            );
        }
    }
    let outside = list(
        needs
            .outside
            .iter()
            .map(|library| packages[library - 1].key("name")),
    );
    bundle.notes.extend((!outside.is_empty()).then(|| {
        format!("it uses {outside}, which only some judges have; `--inline CRATE` takes one in")
    }));

    let mut printer = Printer {
        modules: &modules,
        needs: &needs,
        root_lines: Default::default(),
        moved: Vec::new(),
    };
    bundle.text = printer.module(0);
    let mut parts = std::mem::take(&mut printer.moved);
    for (package, (at, library)) in packages
        .iter()
        .zip(modules.libraries.iter().enumerate().skip(1))
    {
        if let Some(root) = library.root.filter(|root| needs.present.contains(root)) {
            let notice = if package.is_own {
                String::new()
            } else {
                package.notice()
            };
            parts.push(format!(
                "{notice}#[allow(warnings)]\npub mod {} {{\n{}\n{}}}",
                library.name,
                printer.module(root).trim(),
                printer.exports(at)
            ));
        }
    }
    bundle.text.extend(
        printer
            .root_lines
            .into_iter()
            .chain(parts)
            .map(|part| format!("\n{part}\n")),
    );
    Ok(bundle)
}
