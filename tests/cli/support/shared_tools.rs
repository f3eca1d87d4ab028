//! Faster tools for the tests that are not about compilers or caches.
//!
//! They are made afresh for each run of the suite, so the real `rustc` still compiles every
//! distinct program in every run.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::Outcome;

static TOOLS: LazyLock<PathBuf> = LazyLock::new(install);

/// The user's `PATH`, with these tools first.
pub fn search_path() -> OsString {
    let mut folders = vec![TOOLS.clone()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    std::env::join_paths(folders).unwrap()
}

fn install() -> PathBuf {
    fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let tools = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    fs::create_dir(tools.join("builds")).unwrap();

    let sysroot = printed_path("rustc", &["--print", "sysroot"]).unwrap();
    let rustc = sysroot.join("bin/rustc");
    symlink(&rustc, tools.join("real-rustc")).unwrap();
    let mut compile = Command::new(rustc);
    compile.current_dir(env!("CARGO_MANIFEST_DIR"));
    compile.args(["--edition=2024", "tests/cli/support/caching_rustc.rs", "-o"]);
    Outcome::of(compile.arg(tools.join("rustc"))).exits(0);

    // A launcher such as pyenv's takes several times as long to start as Python does.
    if let Some(python) = printed_path("python3", &["-c", "import sys; print(sys.executable)"]) {
        symlink(python, tools.join("python3")).unwrap();
    }

    // SAFETY: the function is safe to call from any thread, and does not unwind.
    unsafe { libc::atexit(remove_tools) };
    tools
}

/// A static value is never dropped, so this runs when the process exits.
extern "C" fn remove_tools() {
    let _ = fs::remove_dir_all(&*TOOLS);
}

fn printed_path(program: &str, arguments: &[&str]) -> Option<PathBuf> {
    let output = Command::new(program).args(arguments).output().ok()?;
    let path = Path::new(str::from_utf8(&output.stdout).ok()?.trim_end());
    path.exists().then(|| path.to_owned())
}
