//! Rust.

mod bundle;
mod cargo;
mod crates;
mod editor;
mod package;
mod references;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::build_kind::BuildShortcut;
use super::bundle::{Bundle, BundleOptions};
use super::definition::Language;
use super::family::{Additions, Family, ShortCuts, Unit};
use super::recipe::{Recipe, joined};
use super::source_file::between;
use super::toolchain::{BuildContext, MissingTool};
use crate::cache::{Lease, digest};
use crate::files::{Fingerprint, Stamp, children, extension, file_name};
use crate::model::Event;
use crate::text::shown;

pub use editor::describe_to_editor;

/// The family of Rust.
pub struct Rust;

impl Family for Rust {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        let mut paths = references::named_files(text, path);
        paths.extend(
            (path == unit.source.path)
                .then(|| crates::own_sources(&unit.recipe.language))
                .into_iter()
                .flatten(),
        );
        paths
    }

    /// Going through rustup takes longer than all the rest of a cached run.
    fn real_tool(
        &self,
        proxy: PathBuf,
        language: &Language,
        tools: BuildContext,
    ) -> Result<PathBuf> {
        if !is_rustup_proxy(&proxy) {
            return Ok(proxy);
        }
        let home = std::env::var_os("RUSTUP_HOME").map_or(
            std::env::home_dir().unwrap_or_default().join(".rustup"),
            PathBuf::from,
        );
        let pins = || {
            tools.root.ancestors().flat_map(|folder| {
                ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name))
            })
        };
        let inputs = || {
            pins()
                .chain(["settings.toml", "toolchains"].map(|name| home.join(name)))
                .collect()
        };
        let variables = ["RUSTUP_TOOLCHAIN", "RUSTUP_HOME", "HOME"].map(std::env::var_os);
        let key = (
            proxy.as_os_str(),
            Stamp::of(&proxy),
            tools.root.as_os_str(),
            variables,
        );
        let (sysroot, is_unpinned): (String, bool) = tools.cache.remember(&key, inputs, || {
            let ask = |root| BuildContext { root, ..tools }.ask(&proxy, &["--print", "sysroot"]);
            let pinned = ask(tools.root)?;
            let is_unpinned = !pinned.succeeded() && pins().any(|pin| pin.is_file());
            let answer = if is_unpinned {
                ask(Path::new("/"))?
            } else {
                pinned
            };
            let said = answer.stderr.text();
            let advice = format!("rustup says: {}", said.trim());
            ensure!(
                answer.succeeded(),
                MissingTool {
                    tool: "rustc".to_owned(),
                    advice
                }
            );
            Ok((
                said.trim().lines().last().unwrap_or_default().to_owned(),
                is_unpinned,
            ))
        })?;
        if let Some(pin) = pins().find(|pin| is_unpinned && pin.is_file()) {
            (tools.emit)(Event::Warning(format!(
                "{} asks for a toolchain that is not installed, so {} is used; `rustup \
                 toolchain install` gets it",
                shown(&pin),
                file_name(Path::new(&sysroot))
            )));
        }
        let real = Path::new(&sysroot).join("bin/rustc");
        ensure!(real.is_file(), MissingTool::new("rustc", language));
        Ok(real)
    }

    fn bundle(&self, unit: Unit, options: BundleOptions) -> Result<Bundle> {
        bundle::bundle(unit, options)
    }

    fn is_data(&self, language: &Language, path: &Path) -> bool {
        !language.owns(path)
    }

    fn libraries(&self, unit: Unit, sources: &Fingerprint, wants_all: bool) -> Result<Additions> {
        let language = &unit.recipe.language;
        let wanted = if wants_all {
            language.dependencies.clone()
        } else {
            crates::used(language, sources)
        };
        Ok(
            crates::build(unit, &wanted)?.map_or_else(Additions::default, |crates| Additions {
                flags: crates.flags(),
                entries: vec![crates.entry],
            }),
        )
    }

    fn lacks_library(&self, unit: Unit, said: &str) -> bool {
        let crates = &unit.recipe.language.dependencies;
        let lines = said.lines().filter(|line| {
            line.contains("unlinked crate `")
                || line.contains("undeclared crate")
                || line.contains("find crate for")
        });
        // `ac_library` may be any package whose name holds it, or that it holds.
        let squeeze = |name: &str| name.to_lowercase().replace(['-', '_'], "");
        let mut missing = lines
            .filter_map(|line| between(line, '`', '`'))
            .map(squeeze);
        missing.any(|missing| {
            missing.len() > 2
                && crates
                    .keys()
                    .map(|name| squeeze(name))
                    .any(|name| name.contains(&missing) || missing.contains(&name))
        })
    }

    fn judge_shortcut(&self) -> Option<BuildShortcut> {
        Some(BuildShortcut::QuickBuild)
    }

    /// `None` while another process builds the same source in the same way.
    fn short_cuts(
        &self,
        Unit {
            source,
            recipe,
            tools,
        }: Unit,
    ) -> Result<Option<ShortCuts>> {
        let name = digest(&(source.path.as_os_str(), recipe.identity()));
        let mut folder = Lease::open(&tools.cache.folder(Path::new("incremental").join(name))?)?;
        folder.keep();
        let Some(lock) = File::create(folder.path().join("lock"))
            .ok()
            .filter(|lock| lock.try_lock().is_ok())
        else {
            return Ok(None);
        };
        // Fewer units than the default of 256 are quicker to reuse and to link.
        let mut flags = vec![
            joined("-Cincremental=", &folder.path().join("work")),
            "-Ccodegen-units=16".into(),
        ];
        // A shared standard library need not be linked in.
        let is_shared = |file: PathBuf| ["so", "dylib"].contains(&extension(&file).as_str());
        if let Some(libraries) = printed_path(recipe, tools, "target-libdir")?
            .filter(|folder| children(folder).any(is_shared))
        {
            flags.extend([
                "-Cprefer-dynamic".into(),
                joined("-Clink-arg=-Wl,-rpath,", &libraries),
            ]);
        }
        Ok(Some(ShortCuts {
            flags,
            folder: Some((folder, lock)),
        }))
    }
}

/// The answer to `rustc --print WHAT`.
fn printed_path(recipe: &Recipe, tools: BuildContext, what: &str) -> Result<Option<PathBuf>> {
    let said = recipe
        .compiler
        .as_ref()
        .map(|rustc| tools.fact(rustc, &["--print", what]));
    Ok(said.transpose()?.flatten().map(PathBuf::from))
}

fn is_rustup_proxy(path: &Path) -> bool {
    let rustup = path
        .canonicalize()
        .map(|real| real.with_file_name("rustup"));
    path.ends_with("rustc") && rustup.is_ok_and(|rustup| Stamp::of(&rustup) == Stamp::of(path))
}
