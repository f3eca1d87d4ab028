//! How long a search may go on.

use std::time::{Duration, Instant};

/// With this variable set, searches count steps and not time. The test suite sets it, so that no
/// expected value depends on the speed of the machine.
const STEPS_VARIABLE: &str = "JUDGE_STEP_BUDGET";

/// What is left for a search.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Until(Instant),
    Steps(u64),
}

impl Budget {
    /// `time` for a user, and `steps` in tests.
    pub fn new(time: Duration, steps: u64) -> Self {
        if cfg!(test) || std::env::var_os(STEPS_VARIABLE).is_some() {
            Self::Steps(steps)
        } else {
            Self::Until(Instant::now() + time)
        }
    }

    /// Counts one step.
    pub fn spend(&mut self) {
        if let Self::Steps(left) = self {
            *left = left.saturating_sub(1);
        }
    }

    /// Whether the search must stop.
    pub fn is_spent(&self) -> bool {
        match self {
            Self::Until(deadline) => Instant::now() >= *deadline,
            Self::Steps(left) => *left == 0,
        }
    }
}
