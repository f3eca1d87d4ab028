//! Puts the terminal in key mode ("cbreak"), and restores it afterwards.
//!
//! The raw mode of `crossterm` would also turn off signals and output processing. Ctrl-C and Ctrl-Z
//! would then not work while we are busy, and a newline would not return to the first column.

use std::io::{IsTerminal, stdin, stdout};
use std::sync::Mutex;
use std::thread;

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::execute;
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGCONT, SIGSTOP, SIGTSTP};
use signal_hook::iterator::Signals;

use super::disposition::is_ignored;
use crate::model::lock;

static ORIGINAL: Mutex<Option<Termios>> = Mutex::new(None);

/// While this lives, keys arrive without Enter and are not echoed. Ctrl-C still interrupts.
pub struct KeyMode(());

impl KeyMode {
    /// `None` if stdin is not a terminal, or this is a background job.
    pub fn enter() -> Option<Self> {
        if !is_in_foreground() {
            return None;
        }
        *lock(&ORIGINAL) = Some(termios::tcgetattr(stdin()).ok()?);
        let mut signals = Signals::new([SIGTSTP, SIGCONT]).ok()?;
        set_mode(Mode::Keys);
        thread::spawn(move || {
            for signal in &mut signals {
                if signal == SIGTSTP {
                    set_mode(Mode::Original);
                    let _ = signal_hook::low_level::raise(SIGSTOP);
                } else {
                    set_mode(Mode::Keys);
                }
            }
        });
        Some(Self(()))
    }
}

impl Drop for KeyMode {
    fn drop(&mut self) {
        restore();
    }
}

/// A terminal that is not our controlling one has no foreground to ask about.
fn is_in_foreground() -> bool {
    termios::tcgetpgrp(stdin()).map_or(true, |group| group == rustix::process::getpgrp())
}

/// `crossterm` reads only terminals, and it spins once a terminal has closed. So we use it only if
/// closing the terminal ends this process, by SIGHUP.
pub(super) fn has_key_events() -> bool {
    termios::tcgetpgrp(stdin()).is_ok() && !is_ignored(libc::SIGHUP)
}

#[derive(PartialEq)]
enum Mode {
    Original,
    Keys,
}

/// Does nothing unless a `KeyMode` exists and we are in the foreground.
fn set_mode(mode: Mode) {
    let original = lock(&ORIGINAL);
    if let Some(mut settings) = original.clone()
        && is_in_foreground()
    {
        if mode == Mode::Keys {
            settings.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            // Otherwise a pasted CRLF would arrive as two line breaks.
            settings.input_modes -= InputModes::ICRNL;
            settings.special_codes[SpecialCodeIndex::VMIN] = 1;
            settings.special_codes[SpecialCodeIndex::VTIME] = 0;
        }
        let _ = termios::tcsetattr(stdin(), OptionalActions::Now, &settings);
        // The terminal then marks a paste, so that its letters are not taken for keys.
        if has_key_events() && stdout().is_terminal() {
            let _ = match mode {
                Mode::Keys => execute!(stdout(), EnableBracketedPaste),
                Mode::Original => execute!(stdout(), DisableBracketedPaste),
            };
        }
    }
}

/// Does `work` with the terminal as it was found.
pub fn with_plain_terminal<T>(work: impl FnOnce() -> T) -> T {
    set_mode(Mode::Original);
    let outcome = work();
    set_mode(Mode::Keys);
    outcome
}

/// Puts the terminal back as it was found.
pub(super) fn restore() {
    set_mode(Mode::Original);
    lock(&ORIGINAL).take();
}

/// The columns and rows of stdout, if that is a terminal. (`crossterm` measures `/dev/tty`, which
/// may be another terminal.)
pub fn terminal_size() -> Option<(usize, usize)> {
    let size = termios::tcgetwinsize(stdout()).ok()?;
    (size.ws_col > 0).then_some((size.ws_col.into(), size.ws_row.into()))
}
