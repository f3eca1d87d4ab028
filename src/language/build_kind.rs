//! Why a program is built, and how that changes the build.

use serde::Serialize;

/// The kind of build that a run asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildKind {
    /// The program that an online judge would build.
    Exact,
    /// The quick first build in `watch`. It does not search for a standard that accepts the source.
    Draft,
    /// An exact build that shares the cores with a draft.
    BesideDraft,
    /// As `BesideDraft`, but it may reuse the work of the last build.
    Incremental,
    /// For `stress`, which starts the program thousands of times.
    QuickStart,
    /// The exact program, with line tables and a sampler of its stack.
    Sampled,
}

/// A way in which a build may differ from the exact one, to save time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum BuildShortcut {
    /// The build ends sooner.
    QuickBuild,
    /// The program starts sooner.
    QuickStart,
}

impl BuildKind {
    /// The shortcut that a build in the `judge` profile may take.
    pub fn shortcut(self) -> Option<BuildShortcut> {
        match self {
            Self::Incremental => Some(BuildShortcut::QuickBuild),
            Self::QuickStart => Some(BuildShortcut::QuickStart),
            Self::Exact | Self::Draft | Self::BesideDraft | Self::Sampled => None,
        }
    }

    /// The same kind of build, with no shortcut and no sampler.
    pub fn without_shortcut(self) -> Self {
        match self {
            Self::Incremental => Self::BesideDraft,
            Self::QuickStart | Self::Sampled => Self::Exact,
            other => other,
        }
    }
}
