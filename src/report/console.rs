//! The terminal, or the pipe that stands in for it.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use owo_colors::Style;

use super::details::quote;
use super::paint::{Page, RED, YELLOW, paint};
use super::verbose::is_verbose;
use crate::process::{self, terminal_size};
use crate::text::{copy_escaped, escape, escape_lines};

const PIPE_WIDTH: usize = 80;
const NARROWEST: usize = 40;
const WIDEST: usize = 160;

/// Stdout and stderr, with a spinner that output stays clear of.
#[derive(Default)]
pub struct Console {
    spinner: Option<ProgressBar>,
}

impl Console {
    /// What lines for it are drawn on.
    pub fn page(&self) -> Page {
        Page {
            width: terminal_size()
                .map_or(PIPE_WIDTH, |(columns, _)| columns.clamp(NARROWEST, WIDEST)),
            has_colour: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            is_expanded: false,
            ration: None,
        }
    }

    /// Whether what was printed can be wiped.
    pub fn is_screen(&self) -> bool {
        !is_verbose()
            && io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    /// Writes lines to stdout.
    pub fn print(&self, lines: &[String]) {
        let text: String = lines
            .iter()
            .flat_map(|line| [line.trim_end_matches(' '), "\n"])
            .collect();
        if !text.is_empty() {
            self.above_spinner(|| note_outcome(anstream::stdout().write_all(text.as_bytes())));
        }
    }

    /// Clears the screen.
    pub fn wipe(&mut self) {
        self.rest();
        let mut stdout = io::stdout();
        note_outcome(
            stdout
                .write_all(b"\x1b[H\x1b[J")
                .and_then(|()| stdout.flush()),
        );
    }

    /// Writes lines to stderr.
    pub fn print_aside(&self, lines: &[String]) {
        self.above_spinner(|| drop(writeln!(anstream::stderr(), "{}", lines.join("\n"))));
    }

    /// Writes a warning to stderr.
    pub fn warn(&self, message: &str) {
        self.above_spinner(|| print_notice("warning", YELLOW, message));
    }

    /// Writes an error to stderr.
    pub fn error(&self, message: &str) {
        self.above_spinner(|| print_error(message));
    }

    /// Shows what is being waited for, on a line that the next output replaces.
    pub fn busy(&mut self, activity: &str) {
        if !io::stderr().is_terminal() || is_verbose() {
            return;
        }
        let spinner = self.spinner.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}");
            let spinner =
                ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
            spinner.enable_steady_tick(Duration::from_millis(100));
            spinner
        });
        spinner.set_message(escape(activity));
    }

    /// Takes the spinner away.
    pub fn rest(&mut self) {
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
        self.rest();
    }
}

static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// With nobody left to read, as after `| head`, or no room to write, there is no reason to go on.
pub fn note_outcome(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::note_closed_output(),
        Err(error) => {
            let _ = FAILURE.set(error);
            process::interruption().cancel();
        }
    }
}

/// Writes what a command has made to stdout: as it is, unless a terminal would obey it.
pub fn print_made(bytes: &[u8]) {
    let mut stdout = io::stdout();
    let written = if stdout.is_terminal() {
        copy_escaped(bytes, &mut stdout).map(drop)
    } else {
        stdout.write_all(bytes)
    };
    note_outcome(written.and_then(|()| stdout.flush()));
}

/// Why some of the output was lost, if it was.
pub fn output_failure() -> Option<&'static io::Error> {
    FAILURE.get()
}

/// Writes an error to stderr, where there is no spinner.
pub fn print_error(message: &str) {
    print_notice("error", RED, message);
}

/// In a pipe the first line stays whole, for whoever searches a log.
fn print_notice(label: &str, style: Style, message: &str) {
    let page = Console::default().page();
    let width = if io::stderr().is_terminal() {
        page.width
    } else {
        usize::MAX / 2
    };
    let lines = notice(Page { width, ..page }, label, style, message);
    let _ = writeln!(anstream::stderr(), "{}", lines.join("\n"));
}

/// A message's first line is ours. Any more are what a program said.
pub fn notice(page: Page, label: &str, style: Style, message: &str) -> Vec<String> {
    const QUOTED_LINES: usize = 30;
    let (ours, quoted) = message.split_once('\n').unwrap_or((message, ""));
    let mut lines = page.wrap("", &format!("{label}: {ours}"));
    lines[0] = lines[0].replacen(label, &paint(label, style.bold()), 1);
    lines.extend(quote(
        page,
        &escape_lines(quoted),
        QUOTED_LINES,
        "--json has them all",
    ));
    lines
}
