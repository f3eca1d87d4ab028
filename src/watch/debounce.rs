//! How long to wait after a hint: no longer than it takes to know that a save is whole.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::message::Change;
use crate::files::extension;

/// For the next step of a save that has several.
const AFTER_WRITE: Duration = Duration::from_millis(3);
const AFTER_UNKNOWN: Duration = Duration::from_millis(30);
/// Some editors empty a file, close it, and then write it.
const AFTER_EMPTYING: Duration = Duration::from_millis(100);
/// For a file to be closed, or for one that was moved to a backup to come back.
const PATIENCE: Duration = Duration::from_millis(300);

struct Pending {
    due: Instant,
    change: Change,
    /// While it waits, so does the rest of its problem.
    holds_others: bool,
}

/// The hints not yet acted on, grouped by the problem folder that they fall in.
#[derive(Default)]
pub struct Debounce(HashMap<PathBuf, HashMap<PathBuf, Pending>>);

impl Debounce {
    /// `is_known` says that a verdict rests on the file.
    pub fn add(&mut self, group: &Path, path: PathBuf, change: Change, is_known: bool) {
        let group = self.0.entry(group.to_owned()).or_default();
        if change == Change::Touched
            && group
                .get(&path)
                .is_some_and(|pending| pending.change == Change::Writing)
        {
            return;
        }
        let size = path.metadata().ok().map(|metadata| metadata.len());
        let delay = match (change, size) {
            (Change::Writing, _) => PATIENCE,
            (_, None) if is_known => PATIENCE,
            (_, Some(0)) => AFTER_EMPTYING,
            (Change::Unknown, _) => AFTER_UNKNOWN,
            _ => AFTER_WRITE,
        };
        let holds_others = is_known || ["in", "out", "ans"].contains(&extension(&path).as_str());
        group.insert(
            path,
            Pending {
                due: Instant::now() + delay,
                change,
                holds_others,
            },
        );
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0
            .values()
            .flat_map(|group| group.keys().map(PathBuf::as_path))
    }

    pub fn next_due(&self) -> Option<Instant> {
        let of_group = |group: &HashMap<PathBuf, Pending>| {
            group
                .values()
                .map(|pending| pending.due)
                .min()
                .max(held_until(group))
        };
        self.0.values().filter_map(of_group).min()
    }

    pub fn take_due(&mut self) -> Vec<PathBuf> {
        let now = Instant::now();
        let free = self
            .0
            .values_mut()
            .filter(|group| held_until(group).is_none_or(|until| until <= now));
        let due = free
            .flat_map(|group| group.extract_if(|_, pending| pending.due <= now))
            .map(|(path, _)| path)
            .collect();
        self.0.retain(|_, group| !group.is_empty());
        due
    }
}

fn held_until(group: &HashMap<PathBuf, Pending>) -> Option<Instant> {
    group
        .values()
        .filter(|pending| pending.holds_others)
        .map(|pending| pending.due)
        .max()
}
