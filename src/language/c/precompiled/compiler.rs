//! The flags with which GCC and clang make and use a precompiled header.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::language::c::clang;
use crate::language::recipe::Recipe;
use crate::language::unit::Unit;
use crate::model::Profile;

/// The files of an entry. GCC is told to include `EMPTY`, and finds `PRECOMPILED` by its name. If
/// it refuses that, it reads the empty file, and the build is a plain one.
pub const PRECOMPILED: &str = "empty.h.gch";
pub const EMPTY: &str = "empty.h";
pub const HEADER: &str = "opening.h";
pub const CORRECTIONS: &str = "corrections.h";

/// Who made the compiler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    Gcc,
    Clang,
}

impl Compiler {
    pub fn of(unit: Unit) -> Result<Self> {
        if clang::is_clang(unit)? {
            return Ok(Self::Clang);
        }
        Ok(Self::Gcc)
    }

    /// The flags that only precompile.
    pub fn precompile_flags(self, recipe: &Recipe) -> Vec<OsString> {
        let mut flags = vec!["-c"];
        if self == Self::Clang {
            // The cache compares the headers by their content.
            flags.extend(["-Xclang", "-fno-pch-timestamp"]);
            // This moves the place where a template is instantiated, which a program could notice.
            if recipe.profile == Profile::Draft {
                flags.push("-fpch-instantiate-templates");
            }
        }
        flags.into_iter().map(OsString::from).collect()
    }

    /// The flags that load the header in `entry`.
    pub fn flags_to_use(self, entry: &Path) -> Vec<OsString> {
        let file = |name| entry.join(name).into();
        match self {
            Self::Gcc => vec![
                "-include".into(),
                file(EMPTY),
                "-include".into(),
                file(CORRECTIONS),
            ],
            Self::Clang => vec!["-include-pch".into(), file(PRECOMPILED)],
        }
    }

    /// They turn off warnings that the build itself gives, or that are about the linker's flags.
    pub fn quiet_flags(self) -> &'static [&'static str] {
        match self {
            Self::Gcc => &["-Wno-unknown-pragmas", "-Wno-pragmas"],
            Self::Clang => &["-Wno-unknown-pragmas", clang::QUIET_FLAG],
        }
    }
}
