//! Writes to stdout and stderr, which may be a terminal or a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use super::messages;
use super::paint::Page;
use crate::model::Event;
use crate::process::{self, terminal_size};
use crate::text::{copy_escaped, escape};

const PIPE_WIDTH: usize = 80;
const MIN_WIDTH: usize = 40;
const MAX_WIDTH: usize = 160;

/// The first error in writing to stdout.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Stdout and stderr, with a spinner that stays below the output.
#[derive(Default)]
pub struct Console {
    spinner: Option<ProgressBar>,
}

impl Console {
    /// The page for the terminal's current size.
    pub fn page(&self) -> Page {
        let columns = terminal_size().map_or(PIPE_WIDTH, |(columns, _)| columns);
        Page {
            width: columns.clamp(MIN_WIDTH, MAX_WIDTH),
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            ..Page::default()
        }
    }

    /// Whether `clear` may be used.
    pub fn can_clear(&self) -> bool {
        !is_verbose()
            && io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    /// Clears the screen.
    pub fn clear(&mut self) {
        self.hide_spinner();
        write_stdout(b"\x1b[H\x1b[J");
    }

    /// Writes lines to stdout.
    pub fn print(&self, lines: &[String]) {
        let mut text = String::new();
        for line in lines {
            text += line.trim_end_matches(' ');
            text.push('\n');
        }
        if !text.is_empty() {
            self.above_spinner(|| check_write(anstream::stdout().write_all(text.as_bytes())));
        }
    }

    /// Writes a note, a warning or an error to stderr.
    pub fn eprint(&self, event: &Event) {
        let mut page = self.page();
        // In a pipe, warnings and errors are not wrapped, so that a search of the log finds them.
        if matches!(event, Event::Warning(_) | Event::Error(_)) && !io::stderr().is_terminal() {
            page.width = usize::MAX / 2;
        }
        let text = messages::lines(page, event).join("\n");
        self.above_spinner(|| drop(writeln!(anstream::stderr(), "{text}")));
    }

    /// Shows what the command is waiting for.
    pub fn show_spinner(&mut self, activity: &str) {
        if !io::stderr().is_terminal() || is_verbose() {
            return;
        }
        let spinner = self.spinner.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
                .expect("the template is valid");
            let spinner = ProgressBar::new_spinner().with_style(style);
            spinner.enable_steady_tick(Duration::from_millis(100));
            spinner
        });
        spinner.set_message(escape(activity));
    }

    /// Removes the spinner, if it is shown.
    pub fn hide_spinner(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    fn above_spinner(&self, print: impl FnOnce()) {
        match &self.spinner {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.hide_spinner();
    }
}

/// Stops the command if stdout is closed, as after `| head`, or if a write to it fails.
fn check_write(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::note_closed_output(),
        Err(error) => {
            let _ = FAILURE.set(error);
            process::interruption().cancel();
        }
    }
}

/// Writes `bytes` to stdout unchanged, and flushes it.
pub fn write_stdout(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    check_write(stdout.write_all(bytes).and_then(|()| stdout.flush()));
}

/// Writes what a command made, such as a bundle, to stdout. It is escaped only for a terminal.
pub fn print_made(bytes: &[u8]) {
    if io::stdout().is_terminal() {
        check_write(copy_escaped(bytes, &mut io::stdout(), false));
    } else {
        write_stdout(bytes);
    }
}

/// Why some of the output was lost, if it was.
pub fn output_failure() -> Option<&'static io::Error> {
    FAILURE.get()
}

/// Writes an error to stderr, when no spinner is shown.
pub fn print_error(message: &str) {
    Console::default().eprint(&Event::Error(message.to_owned()));
}

/// Prints the lines of `--verbose`.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let _ = writeln!(io::stderr(), "{}", escape(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// Prints our own log on stderr from now on.
pub fn show_log() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
}

/// Whether the log is shown. The screen must then not be cleared or overwritten.
fn is_verbose() -> bool {
    log::max_level() != log::LevelFilter::Off
}
