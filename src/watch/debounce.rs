//! How long to wait after a hint: only until the save is sure to be complete.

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
const AFTER_UNFINISHED: Duration = Duration::from_millis(300);

struct Pending {
    due: Instant,
    change: Change,
    /// While it waits, so does the rest of its problem.
    holds_others: bool,
}

/// The hints not yet acted on, grouped by the problem folder that they fall in.
#[derive(Default)]
pub struct Debounce(HashMap<PathBuf, Group>);

type Group = HashMap<PathBuf, Pending>;

impl Debounce {
    /// `is_known` says that a verdict depends on the file.
    pub fn add(
        &mut self,
        group: &Path,
        path: PathBuf,
        change: Change,
        is_known: bool,
        now: Instant,
    ) {
        let group = self.0.entry(group.to_owned()).or_default();
        let is_open = group
            .get(&path)
            .is_some_and(|it| it.change == Change::Writing);
        if is_open && change == Change::Touched {
            return;
        }
        let size = path.metadata().ok().map(|metadata| metadata.len());
        let delay = match (change, size) {
            (Change::Writing, _) => AFTER_UNFINISHED,
            (_, None) if is_known => AFTER_UNFINISHED,
            (_, Some(0)) => AFTER_EMPTYING,
            (Change::Unknown, _) => AFTER_UNKNOWN,
            _ => AFTER_WRITE,
        };
        let holds_others = is_known || ["in", "out", "ans"].contains(&extension(&path).as_str());
        let pending = Pending {
            due: now + delay,
            change,
            holds_others,
        };
        group.insert(path, pending);
    }

    /// The paths that are waiting.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0
            .values()
            .flat_map(|group| group.keys().map(PathBuf::as_path))
    }

    /// When `take_due` will next have something.
    pub fn next_due(&self) -> Option<Instant> {
        let of_group = |group: &Group| {
            let earliest = group.values().map(|pending| pending.due).min();
            earliest.max(held_until(group))
        };
        self.0.values().filter_map(of_group).min()
    }

    /// Removes the paths that have waited long enough.
    pub fn take_due(&mut self, now: Instant) -> Vec<PathBuf> {
        let mut due = Vec::new();
        for group in self.0.values_mut() {
            if held_until(group).is_none_or(|until| until <= now) {
                let taken = group.extract_if(|_, pending| pending.due <= now);
                due.extend(taken.map(|(path, _)| path));
            }
        }
        self.0.retain(|_, group| !group.is_empty());
        due
    }
}

fn held_until(group: &Group) -> Option<Instant> {
    group
        .values()
        .filter(|pending| pending.holds_others)
        .map(|pending| pending.due)
        .max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_waits_as_long_as_its_save_may_take() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("full"), "x").unwrap();
        std::fs::write(folder.path().join("empty"), "").unwrap();
        for (name, changes, delay) in [
            ("full", &[Change::Written][..], AFTER_WRITE),
            ("full", &[Change::Unknown], AFTER_UNKNOWN),
            (
                "full",
                &[Change::Writing, Change::Touched],
                AFTER_UNFINISHED,
            ),
            ("full", &[Change::Writing, Change::Written], AFTER_WRITE),
            ("empty", &[Change::Written], AFTER_EMPTYING),
            ("absent", &[Change::Gone], AFTER_UNFINISHED),
        ] {
            let mut debounce = Debounce::default();
            let now = Instant::now();
            for change in changes {
                debounce.add(folder.path(), folder.path().join(name), *change, true, now);
            }
            assert_eq!(debounce.next_due(), Some(now + delay), "{name}");
        }
    }

    #[test]
    fn an_unfinished_save_holds_back_its_own_problem_alone() {
        let mut debounce = Debounce::default();
        let now = Instant::now();
        debounce.add(Path::new("a"), "a/1.in".into(), Change::Writing, false, now);
        debounce.add(
            Path::new("a"),
            "a/notes".into(),
            Change::Written,
            false,
            now,
        );
        debounce.add(
            Path::new("b"),
            "b/notes".into(),
            Change::Written,
            false,
            now,
        );
        assert_eq!(debounce.take_due(now + AFTER_WRITE), [Path::new("b/notes")]);
        assert_eq!(debounce.take_due(now + AFTER_UNFINISHED).len(), 2);
        assert_eq!(debounce.next_due(), None);
    }
}
