//! The lines of `--verbose`.

use std::io::{self, Write};

use crate::text::escape;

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
pub fn is_verbose() -> bool {
    log::max_level() != log::LevelFilter::Off
}
