//! Starting a program in a debugger.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::text::command_line;

/// The file, in the debugger's folder, that holds the program's input. Debuggers hand the
/// redirection to a shell, so no name of the user's may be in it.
pub const DEBUGGER_INPUT: &str = ".input";

/// gdb, or else lldb, on a program in machine code. It stops at `main`, unless it is to run until it crashes.
pub fn native_debugger(run: &[OsString], is_rust: bool, will_crash: bool) -> Result<Vec<OsString>> {
    let words = |words: &[&str]| Vec::from_iter(words.iter().map(OsString::from));
    if which::which("gdb").is_ok() {
        let arguments: Vec<_> = run[1..].iter().map(|word| word.to_string_lossy()).collect();
        let input = format!(
            "set args {} < {DEBUGGER_INPUT}",
            command_line(&Vec::from_iter(arguments.iter().map(AsRef::as_ref)))
        );
        let start = if will_crash { "run" } else { "start" };
        return Ok([
            words(&[
                "gdb",
                "-q",
                "-ex",
                &input,
                "-ex",
                if is_rust { "break rust_panic" } else { "" },
                "-ex",
                start,
            ]),
            run[..1].to_vec(),
        ]
        .concat());
    }
    ensure!(
        which::which("lldb").is_ok(),
        "cannot find `gdb` or `lldb`; install one (`apt install gdb`, or `xcode-select \
         --install` on macOS)"
    );
    let stop = if will_crash {
        "breakpoint set --func-regex rust_panic$"
    } else {
        "breakpoint set --name main"
    };
    Ok([
        words(&[
            "lldb",
            "-o",
            &format!("settings set target.input-path {DEBUGGER_INPUT}"),
            "-o",
            stop,
            "-o",
            "run",
            "--",
        ]),
        run.to_vec(),
    ]
    .concat())
}
