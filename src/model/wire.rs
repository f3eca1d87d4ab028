//! How the values inside events are written in JSON, where serde's default is not right.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::units::{Limits, Usage};

type Written<S> = Result<<S as Serializer>::Ok, <S as Serializer>::Error>;

/// A path that is not UTF-8 must not stop the event.
pub fn path<S: Serializer>(path: &Path, out: S) -> Written<S> {
    path.to_string_lossy().serialize(out)
}

/// As `path`.
pub fn optional_path<S: Serializer>(path: &Option<PathBuf>, out: S) -> Written<S> {
    path.as_deref().map(Path::to_string_lossy).serialize(out)
}

/// As `path`.
pub fn paths<S: Serializer>(paths: &[PathBuf], out: S) -> Written<S> {
    out.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

/// A value as the user reads it.
pub fn optional_text<S: Serializer>(value: &Option<impl Display>, out: S) -> Written<S> {
    value.as_ref().map(ToString::to_string).serialize(out)
}

/// One string, with a line break between the parts.
pub fn lines<S: Serializer>(parts: &[String], out: S) -> Written<S> {
    parts.join("\n").serialize(out)
}

/// An event that is only a message.
pub fn message<S: Serializer>(message: &str, out: S) -> Written<S> {
    json!({ "message": message }).serialize(out)
}

/// Whole milliseconds.
pub fn milliseconds<S: Serializer>(time: &Duration, out: S) -> Written<S> {
    time.as_millis().serialize(out)
}

/// The time limit alone.
pub fn time_limit<S: Serializer>(limits: &Limits, out: S) -> Written<S> {
    milliseconds(&limits.time, out)
}

/// The fields for the time and the memory.
pub fn usage<S: Serializer>(usage: &Usage, out: S) -> Written<S> {
    json!({
        "cpu_ms": usage.cpu.as_millis(),
        "wall_ms": usage.wall.as_millis(),
        "memory_kib": usage.memory.in_kib(),
    })
    .serialize(out)
}
