//! Paths in messages.

use std::collections::BTreeSet;
use std::ops::Bound::{Included, Unbounded};
use std::path::Path;
use std::sync::Mutex;

use crate::model::lock;

/// The paths with a space that `shown` has given. A message is plain text, so nothing else tells
/// such a path from several words.
static WITH_SPACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// A path as the user would type it from the current folder.
pub fn shown(path: &Path) -> String {
    let text = relative(path);
    if text.contains(' ') {
        lock(&WITH_SPACES).insert(text.clone());
    }
    text
}

fn relative(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    for (levels, base) in current.ancestors().take(3).enumerate() {
        if base.parent().is_some()
            && let Ok(rest) = path.strip_prefix(base)
        {
            if levels == 0 && rest.as_os_str().is_empty() {
                return ".".to_owned();
            }
            return format!("{}{}", "../".repeat(levels), rest.display());
        }
    }
    path.display().to_string()
}

/// The length of the longest path with a space that `text` starts with, of those that were shown.
pub fn spaced_path_length(text: &str) -> Option<usize> {
    let paths = lock(&WITH_SPACES);
    let mut start = text;
    // Every path that `text` starts with sorts before it.
    loop {
        let before = paths
            .range::<str, _>((Unbounded, Included(start)))
            .next_back()?;
        if start.starts_with(before) {
            return Some(before.len());
        }
        let common = start
            .bytes()
            .zip(before.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        start = &start[..start.floor_char_boundary(common)];
    }
}
