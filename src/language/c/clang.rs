//! Tells clang from GCC. The name does not: on macOS, `g++` is clang.

use anyhow::Result;

use crate::language::unit::Unit;

/// The built-in commands have `-x none` after the source, for any object files among the flags.
/// Without this flag, newer versions of clang warn of that if there are none.
pub const QUIET_FLAG: &str = "-Wno-unused-command-line-argument";

/// Whether the unit's compiler is clang.
pub fn is_clang(unit: Unit) -> Result<bool> {
    let Some(tool) = &unit.recipe.compiler else {
        return Ok(false);
    };
    let only_clang_knows = ["-Qunused-arguments", "-fsyntax-only", "-xc", "/dev/null"];
    let answer = unit.context.cached_query(tool, &only_clang_knows)?;
    Ok(answer.is_some())
}
