//! The last lines of `watch`: the user's progress, and the keys that fit the result.

use super::block::Block;
use super::paint::{DIM, Page, cut_start};
use super::tables;
use crate::model::{PracticeState, Summary, Verdict};

const FAILURE_KEYS: &str = "d whole diff  g debug  t new case  s stress";

/// The problems that the footer counts.
#[derive(Clone)]
pub struct Progress {
    /// The contest or other set that they are in. `None` means the whole workspace.
    pub set: Option<String>,
    pub states: Vec<PracticeState>,
}

/// `keys` are those for what is shown above it.
pub fn lines(page: Page, progress: &Progress, keys: &str) -> Vec<String> {
    let mut status = format!(
        "{}; watching for changes",
        tables::progress(&progress.states)
    );
    if let Some(set) = &progress.set {
        let width = page.width.saturating_sub(status.len() + 2).max(10);
        status = format!("{}: {status}", cut_start(set, width));
    }
    let mut lines = vec![String::new()];
    lines.extend(page.wrap_in(DIM, "", &status));
    if page.has_keys {
        let keys = format!("r rerun  n next  {keys}  ? help  q quit");
        lines.extend(page.wrap_in(DIM, "", &keys));
    }
    lines
}

/// The keys for a screen with no result.
pub fn other_keys(has_counterexample: bool) -> &'static str {
    if has_counterexample {
        return FAILURE_KEYS;
    }
    "t new case  l paste limits"
}

/// The keys for a result. With the others, they fit in 80 columns.
pub fn result_keys(block: &Block, summary: &Summary) -> &'static str {
    let Some(shown) = block.shown() else {
        return match summary.verdict {
            Verdict::Accepted if block.has_failed_check() => "g debug  c copy  t new case",
            Verdict::Accepted => "c copy  x check  t new case  s stress",
            Verdict::CompileError => "d all errors",
            _ => other_keys(false),
        };
    };
    if shown.is_unanswered() {
        "y accept  d show all  t new case  c copy"
    } else if shown.hint.is_some() {
        "i add hint  d whole diff  g debug  s stress"
    } else if shown.is_undecided {
        "d whole diff  c copy  x check  t new case"
    } else if shown.difference.is_some() {
        FAILURE_KEYS
    } else if shown.verdict == Verdict::JudgeError || block.subject.is_interactive {
        "d show all  t new case"
    } else {
        "d show all  g debug  t new case  s stress"
    }
}
