//! The system's clipboard, or the terminal's.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use base64::Engine;

/// Each with the variable that says that it has a desktop to talk to.
const COMMANDS: [(&str, &[&str]); 5] = [
    ("WAYLAND_DISPLAY", &["wl-copy"]),
    ("DISPLAY", &["xclip", "-selection", "clipboard"]),
    ("DISPLAY", &["xsel", "--clipboard", "--input"]),
    ("WSL_DISTRO_NAME", &["clip.exe"]),
    ("PATH", &["pbcopy"]),
];

/// Copies `bytes`, and says where to. Over SSH, only the terminal is on the user's own machine.
pub fn copy_to_clipboard(bytes: &[u8]) -> Result<&'static str> {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_remote = is_set("SSH_TTY") || is_set("SSH_CONNECTION");
    if !is_remote
        && COMMANDS
            .iter()
            .any(|(variable, command)| is_set(variable) && feed(command, bytes).is_some())
    {
        return Ok("the clipboard");
    }
    let request = format!(
        "\x1b]52;c;{}\x07",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    );
    File::options()
        .write(true)
        .open("/dev/tty")
        .and_then(|mut terminal| terminal.write_all(request.as_bytes()))
        .context(
            "there is no clipboard and no terminal to copy to; install wl-clipboard or \
             xclip, or use -o FILE",
        )?;
    Ok("the terminal's clipboard, if it allows OSC 52")
}

/// These stay behind to serve the clipboard, so they run with no supervisor.
fn feed(command: &[&str], bytes: &[u8]) -> Option<()> {
    let mut child = Command::new(command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let written = child.stdin.take()?.write_all(bytes);
    (child.wait().ok()?.success() && written.is_ok()).then_some(())
}
