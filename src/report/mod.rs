//! Turns events into terminal text or JSON. It never judges.

mod block;
mod console;
mod details;
mod diff;
mod json;
mod paint;
mod plot;
mod screen;
mod statement;
mod stream;
mod tables;

use std::sync::Mutex;

pub use console::{Console, print_error};
pub use statement::{Sample, Sheet};
pub use tables::toolchains;

use crate::model::Event;
use crate::process::lock;

/// How a command's events are laid out on a terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Each problem's cases, as they come.
    Cases,
    /// One line for each submission.
    Submissions,
    /// The last run alone. `has_keys` says whether to offer the keys.
    Watch { has_keys: bool },
}

enum Format {
    Json,
    Stream(Box<stream::Stream>),
    Screen(Box<screen::Screen>),
}

pub struct Reporter(Mutex<Format>);

impl Reporter {
    pub fn new(view: View, as_json: bool) -> Self {
        Self(Mutex::new(match view {
            _ if as_json => Format::Json,
            View::Watch { has_keys } => Format::Screen(screen::Screen::new(has_keys).into()),
            _ => Format::Stream(stream::Stream::new(view == View::Cases).into()),
        }))
    }

    pub fn report(&self, event: Event) {
        match &mut *lock(&self.0) {
            Format::Json => json::print(&event),
            Format::Stream(stream) => stream.report(event),
            Format::Screen(screen) => screen.report(event),
        }
    }

    /// Prints what is said once at the end of a command.
    pub fn finish(&self) {
        if let Format::Stream(stream) = &mut *lock(&self.0) {
            stream.finish();
        }
    }
}
