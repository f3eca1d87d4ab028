//! Starting a program in a debugger.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::files::extension;
use crate::model::command_line;

/// The file, in the debugger's folder, that holds the program's input. Debuggers pass the
/// redirection to a shell, so it must not have a name that the user chose.
pub const DEBUGGER_INPUT: &str = ".input";

/// Variables that make a sanitizer abort, so that a debugger stops there. By default it exits.
pub const DEBUGGER_VARIABLES: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"),
    ("UBSAN_OPTIONS", "detect_leaks=0:abort_on_error=1"),
];

/// How a family's programs are debugged. The default is gdb, or else lldb.
pub trait Debugger {
    /// A command like `run` that opens the program in a debugger, with `DEBUGGER_INPUT` on its
    /// stdin. It stops at the start, unless the program is known to crash.
    fn debugger(&self, run: &[OsString], source: &Path, will_crash: bool) -> Result<Vec<OsString>> {
        ensure!(
            run.first()
                .is_some_and(|first| Path::new(first).ends_with("program")),
            "no debugger is known for this language; build the program with the `build` command and \
             `--profile debug`, and open it in your own debugger"
        );
        if which::which("gdb").is_ok() {
            Ok(gdb(run, source, will_crash))
        } else if which::which("lldb").is_ok() {
            Ok(lldb(run, will_crash))
        } else {
            bail!(
                "cannot find `gdb` or `lldb`; install one (`apt install gdb`, or `xcode-select \
                 --install` on macOS)"
            )
        }
    }
}

fn gdb(run: &[OsString], source: &Path, will_crash: bool) -> Vec<OsString> {
    let arguments: Vec<_> = run[1..].iter().map(|word| word.to_string_lossy()).collect();
    let arguments: Vec<&str> = arguments.iter().map(AsRef::as_ref).collect();
    let input = format!("set args {} < {DEBUGGER_INPUT}", command_line(&arguments));
    let is_rust = extension(source) == "rs";
    let stop = if is_rust { "break rust_panic" } else { "" };
    let start = if will_crash { "run" } else { "start" };
    let gdb = ["gdb", "-q", "-ex", &input, "-ex", stop, "-ex", start];
    [&gdb.map(OsString::from), &run[..1]].concat()
}

fn lldb(run: &[OsString], will_crash: bool) -> Vec<OsString> {
    let input = format!("settings set target.input-path {DEBUGGER_INPUT}");
    let stop = if will_crash {
        "breakpoint set --func-regex rust_panic$"
    } else {
        "breakpoint set --name main"
    };
    let lldb = ["lldb", "-o", &input, "-o", stop, "-o", "run", "--"];
    [&lldb.map(OsString::from), run].concat()
}
