//! The ways to lay out a command's events on a terminal.

/// How a command's events are laid out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    /// Each problem's cases, as they come.
    #[default]
    Cases,
    /// The rows of each check, and no totals, since a check is no verdict.
    Checks,
    /// One line for each submission.
    Submissions,
    /// Only notes, warnings and errors, on stderr, since stdout is for what the command makes.
    Aside,
    /// Only the last run. `has_keys` says whether to list the keys.
    Watch { has_keys: bool },
}
