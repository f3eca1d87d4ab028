//! Writes to stdout and stderr, which may be a terminal or a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use super::messages;
use super::paint::{Page, cut, cut_start};
use crate::model::Event;
use crate::process::{self, terminal_size};
use crate::text::{copy_escaped, escape, escape_lines};

const PIPE_WIDTH: usize = 80;
const MIN_WIDTH: usize = 40;
const MAX_WIDTH: usize = 160;

/// The first error in writing to stdout.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Stdout and stderr, with a spinner or a prompt that stays below the output.
#[derive(Default)]
pub struct Console {
    spinner: Option<ProgressBar>,
    /// While the user types, there is no spinner.
    prompt: Option<ProgressBar>,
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
        self.above_spinner(|| write_stdout(b"\x1b[H\x1b[J"));
    }

    /// Removes the last `rows` that were printed.
    pub fn erase(&self, rows: usize) {
        self.above_spinner(|| write_stdout(format!("\r\x1b[{rows}A\x1b[J").as_bytes()));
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
        if !io::stderr().is_terminal() || is_verbose() || self.prompt.is_some() {
            return;
        }
        let spinner = self
            .spinner
            .get_or_insert_with(|| live_text("{spinner} {elapsed:>3} {wide_msg}"));
        spinner.set_message(escape(activity));
    }

    /// Shows `text` and a cursor, until it is called with `None`. A long last line shows its end.
    pub fn set_prompt(&mut self, text: Option<&str>) {
        self.hide_spinner();
        let Some(text) = text else {
            if let Some(prompt) = self.prompt.take() {
                prompt.finish_and_clear();
            }
            return;
        };
        let width = self.page().width - 2;
        let escaped = |line: &str| escape_lines(line).concat();
        let mut parts = text.split('\n');
        let last = escaped(parts.next_back().unwrap_or_default());
        let mut lines = Vec::from_iter(parts.map(|line| cut(&escaped(line), width)));
        lines.push(cut_start(&last, width) + "█");
        let prompt = self.prompt.get_or_insert_with(|| live_text("{msg}"));
        prompt.set_message(lines.join("\n"));
    }

    /// Removes the spinner, if it is shown.
    pub fn hide_spinner(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
    }

    fn above_spinner(&self, print: impl FnOnce()) {
        match self.prompt.as_ref().or(self.spinner.as_ref()) {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.set_prompt(None);
    }
}

/// Text on stderr that is drawn again as it changes.
fn live_text(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let text = ProgressBar::new_spinner().with_style(style);
    text.enable_steady_tick(Duration::from_millis(100));
    text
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
