//! Turns events into terminal text or JSON. It never judges.

mod block;
mod console;
mod details;
mod diff;
mod findings;
mod json;
mod paint;
mod plot;
mod screen;
mod statement;
mod stream;
mod tables;
mod verbose;

use std::collections::HashSet;
use std::sync::Mutex;

use crate::model::{Event, lock};

pub use console::{Console, output_failure, print_error, print_made};
pub use screen::Redraw;
pub use statement::{Sample, Sheet};
pub use tables::toolchains;
pub use verbose::show_log;

/// How a command's events are laid out on a terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Each problem's cases, as they come.
    Cases,
    /// One line for each submission.
    Submissions,
    /// Only notes and complaints, on stderr, since stdout is for what the command makes.
    Aside,
    /// The last run alone. `has_keys` says whether to offer the keys.
    Watch { has_keys: bool },
}

enum Format {
    Json,
    Stream(Box<stream::Stream>),
    Screen(Box<screen::Screen>),
}

/// Takes events from any thread, and shows them.
pub struct Reporter {
    format: Mutex<Format>,
    /// The warnings of this run, since each is given once.
    warnings: Mutex<HashSet<String>>,
}

impl Reporter {
    /// With `as_json`, the view makes no difference.
    pub fn new(view: View, as_json: bool) -> Self {
        let format = match view {
            _ if as_json => Format::Json,
            View::Watch { has_keys } => Format::Screen(screen::Screen::new(has_keys).into()),
            _ => Format::Stream(stream::Stream::new(view).into()),
        };
        Self {
            format: format.into(),
            warnings: Mutex::default(),
        }
    }

    /// Shows an event.
    pub fn report(&self, event: Event) {
        if matches!(&event, Event::Warning(message) if !lock(&self.warnings).insert(message.clone()))
        {
            return;
        }
        match &mut *lock(&self.format) {
            Format::Json => json::print(&event),
            Format::Stream(stream) => stream.report(event),
            Format::Screen(screen) => screen.report(event),
        }
    }

    /// Shows what is being waited for.
    pub fn announce(&self, activity: &str) {
        match &mut *lock(&self.format) {
            Format::Json => {}
            Format::Stream(stream) => stream.console.busy(activity),
            Format::Screen(screen) => screen.console.busy(activity),
        }
    }

    /// Passes an order to the screen of `watch`.
    pub fn redraw(&self, redraw: Redraw) {
        if matches!(redraw, Redraw::Restart) {
            lock(&self.warnings).clear();
        }
        if let Format::Screen(screen) = &mut *lock(&self.format) {
            screen.redraw(redraw);
        }
    }

    /// Prints what is said once at the end of a command.
    pub fn finish(&self) {
        match &mut *lock(&self.format) {
            Format::Json => {}
            Format::Stream(stream) => stream.finish(),
            Format::Screen(screen) => screen.console.rest(),
        }
    }
}
