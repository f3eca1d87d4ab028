//! The system's clipboard, or the terminal's.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

/// Each clipboard program, after the variable that is set where it can work.
const COMMANDS: [(&str, &[&str]); 5] = [
    ("WAYLAND_DISPLAY", &["wl-copy"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
    ("DISPLAY", &["xsel", "--clipboard", "--input"]),
    ("WSL_DISTRO_NAME", &["clip.exe"]),
    ("PATH", &["pbcopy"]),
];

/// Copies `bytes`, and says what was done. A terminal does not tell whether it has copied them.
pub fn copy_to_clipboard(bytes: &[u8]) -> Result<&'static str> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // Over SSH, only the terminal is on the user's own machine.
    if !is_set("SSH_TTY") && !is_set("SSH_CONNECTION") {
        for (variable, command) in COMMANDS {
            if is_set(variable) && pipe_to(command, bytes).is_ok() {
                return Ok("copied to the clipboard");
            }
        }
    }
    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(bytes));
    File::options()
        .write(true)
        .open("/dev/tty")
        .and_then(|mut terminal| terminal.write_all(request.as_bytes()))
        .context(
            "there is no clipboard and no terminal to copy to; install wl-clipboard or \
             xclip, or use -o FILE",
        )?;
    Ok("asked the terminal to copy it (OSC 52), which some terminals ignore")
}

/// These programs keep running to serve the clipboard, so no supervisor may end them.
fn pipe_to(command: &[&str], bytes: &[u8]) -> Result<()> {
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let written = child.stdin.take().context("no stdin")?.write_all(bytes);
    ensure!(child.wait()?.success());
    Ok(written?)
}
