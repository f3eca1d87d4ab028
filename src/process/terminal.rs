//! Reading single keys, and putting the terminal back afterwards.

use std::io::{stdin, stdout};
use std::sync::Mutex;
use std::thread;

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGCONT, SIGSTOP, SIGTSTP};
use signal_hook::iterator::Signals;

use crate::model::lock;

static ORIGINAL: Mutex<Option<Termios>> = Mutex::new(None);

/// While this lives, keys arrive without Enter and are not echoed. Ctrl-C still interrupts.
pub struct KeyMode(());

impl KeyMode {
    /// `None` if stdin is no terminal, or this is a background job.
    pub fn enter() -> Option<Self> {
        let original = termios::tcgetattr(stdin())
            .ok()
            .filter(|_| is_in_foreground())?;
        *lock(&ORIGINAL) = Some(original);
        let mut signals = Signals::new([SIGTSTP, SIGCONT]).ok()?;
        change(single_keys);
        thread::spawn(move || {
            for signal in &mut signals {
                if signal == SIGTSTP {
                    change(|_| ());
                    let _ = signal_hook::low_level::raise(SIGSTOP);
                } else {
                    change(single_keys);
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

fn single_keys(mode: &mut Termios) {
    mode.local_modes
        .remove(LocalModes::ICANON | LocalModes::ECHO);
    mode.special_codes[SpecialCodeIndex::VMIN] = 1;
    mode.special_codes[SpecialCodeIndex::VTIME] = 0;
}

fn change(adjust: fn(&mut Termios)) {
    let original = lock(&ORIGINAL);
    if let Some(mut mode) = original.clone().filter(|_| is_in_foreground()) {
        adjust(&mut mode);
        let _ = termios::tcsetattr(stdin(), OptionalActions::Now, &mode);
    }
}

/// Does `work` with the terminal as it was found.
pub fn with_plain_terminal<T>(work: impl FnOnce() -> T) -> T {
    change(|_| ());
    let outcome = work();
    change(single_keys);
    outcome
}

/// Puts the terminal back as it was found.
pub(super) fn restore() {
    change(|_| ());
    lock(&ORIGINAL).take();
}

/// The columns and rows of stdout, if that is a terminal.
pub fn terminal_size() -> Option<(usize, usize)> {
    let size = termios::tcgetwinsize(stdout())
        .ok()
        .filter(|size| size.ws_col > 0)?;
    Some((size.ws_col.into(), size.ws_row.into()))
}
