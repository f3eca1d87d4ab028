//! Turns events into terminal text or JSON. It never judges.
//!
//! `stream` and `screen` receive the events and print. The files that they use only return lines.

mod block;
mod check;
mod coloured;
mod console;
mod details;
mod diff;
mod findings;
mod footer;
mod json;
mod markdown;
mod messages;
mod paint;
mod plot;
mod quote;
mod screen;
mod statement;
mod stream;
mod tables;
#[cfg(test)]
mod tests;
mod view;

use std::collections::HashSet;
use std::sync::Mutex;

use crate::model::{Event, lock};
use screen::Screen;
use stream::Stream;

pub use console::{Console, output_failure, print_error, print_made, show_log};
pub use footer::Progress;
pub use screen::Redraw;
pub use statement::{Sample, Sheet};
pub use tables::toolchains;
pub use view::View;

enum Format {
    Json,
    Stream(Box<Stream>),
    Screen(Box<Screen>),
}

/// Takes events from any thread, and shows them.
pub struct Reporter {
    format: Mutex<Format>,
    /// The warnings of this run, so that each is shown only once.
    warnings: Mutex<HashSet<String>>,
}

impl Reporter {
    /// With `as_json`, the view makes no difference.
    pub fn new(view: View, as_json: bool) -> Self {
        let format = match view {
            _ if as_json => Format::Json,
            View::Watch { has_keys } => Format::Screen(Screen::new(has_keys).into()),
            _ => Format::Stream(Stream::new(view).into()),
        };
        Self {
            format: format.into(),
            warnings: Mutex::default(),
        }
    }

    /// Shows an event.
    pub fn report(&self, event: Event) {
        if let Event::Warning(message) = &event
            && !lock(&self.warnings).insert(message.clone())
        {
            return;
        }
        match &mut *lock(&self.format) {
            Format::Json => json::print(&event),
            Format::Stream(stream) => stream.report(event),
            Format::Screen(screen) => screen.report(event),
        }
    }

    /// Shows what the command is waiting for.
    pub fn announce(&self, activity: &str) {
        match &mut *lock(&self.format) {
            Format::Json => {}
            Format::Stream(stream) => stream.console.show_spinner(activity),
            Format::Screen(screen) => screen.console.show_spinner(activity),
        }
    }

    /// Updates the screen of `watch`.
    pub fn redraw(&self, redraw: Redraw) {
        if matches!(redraw, Redraw::Restart) {
            lock(&self.warnings).clear();
        }
        if let Format::Screen(screen) = &mut *lock(&self.format) {
            screen.redraw(redraw);
        }
    }

    /// Prints the totals at the end of a command.
    pub fn finish(&self) {
        self.end(false);
    }

    /// Ends a command that did not do all its work.
    pub fn abandon(&self) {
        self.end(true);
    }

    fn end(&self, was_interrupted: bool) {
        match &mut *lock(&self.format) {
            Format::Json => {}
            Format::Stream(stream) => stream.finish(was_interrupted),
            Format::Screen(screen) => screen.console.hide_spinner(),
        }
    }
}
