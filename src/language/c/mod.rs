//! C and C++.

mod precompiled;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::family::{Additions, Family, ShortCuts, Unit};
use super::inputs::{between, read_source};
use super::recipe::joined;
use super::stage::Stage;
use super::toolchain::{Tool, Tools};
use crate::files::Fingerprint;
use crate::model::Profile;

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
            .collect();
        c_includes(text, path.parent().unwrap_or(path), &search)
    }

    fn knows_standard(&self, compiler: &Tool, flag: &str, tools: Tools) -> Result<bool> {
        let kind = if flag.contains("++") { "c++" } else { "c" };
        Ok(tools
            .fact(compiler, &[flag, "-x", kind, "-fsyntax-only", "/dev/null"])?
            .is_some())
    }

    fn links_sources(&self) -> bool {
        true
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
        // It is searched last, so the compiler's own wins.
        if sources
            .paths()
            .any(|path| read_source(path).contains(precompiled::HEADER))
        {
            fs::create_dir_all(entry.join("include/bits"))?;
            fs::write(
                entry.join("include").join(precompiled::HEADER),
                header_of_all_headers(),
            )?;
            flags.push(joined("-idirafter", &entry.join("include")));
        }
        Ok(Additions { flags, entries })
    }

    fn short_cuts(&self, _unit: Unit) -> Result<Option<ShortCuts>> {
        let linker = ["lld", "gold"]
            .into_iter()
            .find(|name| which::which(format!("ld.{name}")).is_ok());
        Ok(linker.map(|linker| ShortCuts {
            flags: vec![format!("-fuse-ld={linker}").into()],
            folder: None,
        }))
    }

    fn needs_tracing(&self, profile: Profile) -> bool {
        profile != Profile::Sanitize
    }

    fn trap_meaning(&self, profile: Profile) -> Option<&'static str> {
        (profile == Profile::Draft).then_some(
            "a signed integer overflow or an index out of range; \
             `judge test --profile sanitize` names the line",
        )
    }
}

fn c_includes(text: &str, folder: &Path, search: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let directives = text
        .lines()
        .filter(|line| line.trim_start().starts_with('#'));
    for rest in directives.flat_map(|line| line.split("include").skip(1)) {
        let quoted = between(rest, '"', '"');
        paths.extend(quoted.map(|name| folder.join(name)));
        for name in quoted.into_iter().chain(between(rest, '<', '>')) {
            paths.extend(search.iter().map(|folder| folder.join(name)));
        }
    }
    paths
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
