//! C and C++.

mod bundle;
mod includes;
mod precompiled;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::build_kind::BuildShortcut;
use super::bundle::{Bundle, BundleOptions, is_system};
use super::family::{Additions, Family, ShortCuts, Unit};
use super::lexer::Syntax;
use super::recipe::joined;
use super::source_file::read_source;
use super::stage::Stage;
use super::toolchain::{BuildContext, Tool};
use crate::files::Fingerprint;
use crate::model::Profile;
use includes::includes;

/// The family of C and C++.
pub struct C;

impl Family for C {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        let flagged = ["-I", "-iquote", "-isystem"]
            .into_iter()
            .flat_map(|flag| unit.recipe.flag_values(flag));
        let search: Vec<PathBuf> = flagged
            .map(|folder| unit.tools.root.join(folder))
            .chain(unit.source.include_folders.clone())
            .chain(
                ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"]
                    .iter()
                    .filter_map(std::env::var_os)
                    .flat_map(|list| Vec::from_iter(std::env::split_paths(&list)))
                    .filter(|folder| folder.is_absolute() && !is_system(folder)),
            )
            .collect();
        let mut paths = Vec::new();
        for include in includes(text) {
            if include.is_quoted {
                paths.push(path.with_file_name(&include.name));
            }
            paths.extend(search.iter().map(|folder| folder.join(&include.name)));
            for folder in include.folders_above(unit.source.home()) {
                // A header that appears in the workspace later may fix a failed build.
                let header = folder.join(&include.name);
                if header.is_file() || header.starts_with(unit.tools.root) {
                    paths.push(header);
                }
            }
        }
        paths
    }

    fn bundle(&self, unit: Unit, _options: BundleOptions) -> Result<Bundle> {
        bundle::bundle(unit).map(Into::into)
    }

    fn advice(&self, said: &str) -> &'static str {
        match said
            .lines()
            .any(|line| line.contains("fatal error") && line.contains("atcoder/"))
        {
            true => {
                "\nput the `atcoder` folder of the AtCoder Library beside the source, \
                 or in any folder above it"
            }
            false => "",
        }
    }

    fn knows_standard(&self, compiler: &Tool, flag: &str, tools: BuildContext) -> Result<bool> {
        let kind = if flag.contains("++") { "c++" } else { "c" };
        Ok(tools
            .fact(compiler, &[flag, "-x", kind, "-fsyntax-only", "/dev/null"])?
            .is_some())
    }

    fn additions(
        &self,
        unit: Unit,
        stage: &Stage,
        entry: &Path,
        sources: &Fingerprint,
    ) -> Result<Additions> {
        let entries = Vec::from_iter(precompiled::header_for(unit, stage, sources));
        let folders = unit
            .source
            .include_folders
            .iter()
            .flat_map(|folder| [stage.copy_of(folder), folder.clone()]);
        let folders = folders.chain(entries.iter().map(|header| header.path().to_owned()));
        let mut flags: Vec<OsString> = folders.map(|folder| joined("-I", &folder)).collect();
        flags.extend(
            stage
                .is_copy()
                .then(|| joined("-iquote", unit.source.home())),
        );
        let texts: Vec<String> = sources.paths().map(read_source).collect();
        let includes: Vec<_> = texts.iter().flat_map(|text| includes(text)).collect();
        let mut above = BTreeSet::new();
        for include in &includes {
            let mut folders = include.folders_above(unit.source.home());
            folders.retain(|folder| folder.join(&include.name).is_file());
            above.extend(folders);
        }
        // The nearest comes first, and all come after the system's.
        flags.extend(
            above
                .iter()
                .rev()
                .map(|folder| joined("-idirafter", folder)),
        );
        // Old versions of testlib count on other headers to bring this one in.
        if includes.iter().any(|include| include.name == "testlib.h") {
            flags.extend(["-include", "stdint.h"].map(OsString::from));
        }
        flags.extend(
            (!unit.source.included.is_empty())
                .then(|| joined("-I", &stage.copy_of(unit.source.home()))),
        );
        // It is searched last, so the compiler's own wins.
        if texts.iter().any(|text| {
            Syntax::C
                .without_comments(text)
                .contains(precompiled::HEADER)
        }) {
            fs::create_dir_all(entry.join("include/bits"))?;
            fs::write(
                entry.join("include").join(precompiled::HEADER),
                header_of_all_headers(),
            )?;
            flags.push(joined("-idirafter", &entry.join("include")));
        }
        Ok(Additions { flags, entries })
    }

    fn judge_shortcut(&self) -> Option<BuildShortcut> {
        Some(BuildShortcut::QuickStart)
    }

    fn short_cuts(&self, unit: Unit) -> Result<Option<ShortCuts>> {
        if unit.shortcut() == Some(BuildShortcut::QuickStart) {
            return Ok(Some(ShortCuts {
                flags: vec!["-static".into()],
                folder: None,
            }));
        }
        let linker = ["lld", "gold"]
            .into_iter()
            .find(|name| which::which(format!("ld.{name}")).is_ok());
        Ok(linker.map(|linker| ShortCuts {
            flags: vec![format!("-fuse-ld={linker}").into()],
            folder: None,
        }))
    }

    fn needs_tracing(&self, profile: Profile) -> bool {
        matches!(profile, Profile::Judge | Profile::Draft)
    }

    fn trap_meaning(&self, profile: Profile) -> Option<&'static str> {
        (profile == Profile::Draft).then_some(
            "a signed integer overflow or an index out of range; \
             `judge test --profile sanitize` names the line",
        )
    }
}

/// A `bits/stdc++.h` for a library that has none.
fn header_of_all_headers() -> String {
    const NAMES: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
        cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal \
        cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception expected \
        format forward_list fstream functional future initializer_list iomanip ios iostream istream \
        iterator limits list locale map memory mutex new numbers numeric optional ostream print queue \
        random ranges ratio regex set span sstream stack stdexcept string string_view thread tuple \
        type_traits typeinfo unordered_map unordered_set utility valarray variant vector";
    NAMES
        .split(' ')
        .map(|name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"))
        .collect()
}
