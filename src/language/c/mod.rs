//! C and C++.

mod all_headers;
mod bundle;
mod clang;
mod includes;
mod line_marker;
mod precompiled;
mod search_flags;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_kind::BuildShortcut;
use super::bundle::{Bundle, BundleOptions, Bundler};
use super::debugger::Debugger;
use super::definition::Language;
use super::family::{Additions, Family, Runtime, Shortcuts};
use super::native::ForC;
use super::sampler::Sampler;
use super::source_file::{is_system, read_source};
use super::stage::Stage;
use super::toolchain::{BuildContext, Tool};
use super::unit::Unit;
use crate::files::Fingerprint;
use crate::model::Profile;
use crate::process::IS_ELF;

/// The family of C and C++.
pub struct C;

impl Family for C {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        includes::named_files(unit, path, text)
    }

    fn knows_flag(
        &self,
        compiler: &Tool,
        language: &Language,
        flag: &str,
        context: BuildContext,
    ) -> Result<bool> {
        // Only these depend on the compiler's maker or version. Others may need the next word.
        if !flag.starts_with("-f") && !flag.starts_with("-std=") {
            return Ok(true);
        }
        let is_cpp = flag.contains("++") || language.owns(Path::new("a.cpp"));
        let language = if is_cpp { "c++" } else { "c" };
        let arguments = [flag, "-x", language, "-fsyntax-only", "/dev/null"];
        Ok(context.cached_query(compiler, &arguments)?.is_some())
    }

    fn additions(
        &self,
        unit: Unit,
        stage: &Stage,
        entry: &Path,
        sources: &Fingerprint,
    ) -> Result<Additions> {
        search_flags::additions(unit, stage, entry, sources)
    }

    fn shortcuts(&self, unit: Unit) -> Result<Option<Shortcuts>> {
        let is_installed = |name: &&str| which::which(format!("ld.{name}")).is_ok();
        // Apple's systems have one linker, which cannot link statically.
        if !IS_ELF {
            return Ok(None);
        }
        let flag = if unit.shortcut() == Some(BuildShortcut::QuickStart) {
            "-static".to_owned()
        } else if let Some(linker) = ["lld", "gold"].into_iter().find(is_installed) {
            format!("-fuse-ld={linker}")
        } else {
            return Ok(None);
        };
        Ok(Some(Shortcuts {
            flags: vec![flag.into()],
            folder: None,
        }))
    }
}

impl Runtime for C {
    fn sampler(&self) -> Option<&'static dyn Sampler> {
        if IS_ELF { Some(&ForC) } else { None }
    }

    fn needs_tracing(&self, profile: Profile) -> bool {
        matches!(profile, Profile::Judge | Profile::Draft)
    }

    fn trap_meaning(&self, profile: Profile) -> Option<&'static str> {
        match profile {
            Profile::Draft => Some(
                "a check failed, such as for a signed integer overflow, an index out of range or \
                 a missing return",
            ),
            _ => None,
        }
    }
}

impl Bundler for C {
    fn bundle(&self, unit: Unit, options: BundleOptions) -> Result<Bundle> {
        bundle::bundle(unit, self, options)
    }

    /// The files of a program that has several are compiled apart, so they have other tokens.
    fn compares_tokens(&self, solution: Unit) -> bool {
        solution.source.companions.is_empty()
    }

    fn token_difference(&self, solution: Unit, bundle: Unit) -> Result<Option<String>> {
        bundle::token_difference(solution, bundle, self)
    }

    /// A bundle holds the user's own headers, but not those of the system.
    fn missing_libraries(&self, unit: Unit, read: &Fingerprint) -> Vec<String> {
        if read_source(&unit.source.path).contains("__has_include") {
            return Vec::new();
        }
        let headers = read.paths().filter(|path| is_system(path));
        let names = headers.flat_map(Path::iter).filter_map(OsStr::to_str);
        unit.language().missing_on_site(names)
    }
}

impl Debugger for C {}
