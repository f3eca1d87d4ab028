//! The wall time that counts against a program: the time that it computes, sleeps or is blocked.
//! Time spent waiting for a core, or while `judge` is suspended, does not count.

use std::time::Duration;

use super::protocol::ExitReason;

/// A program is always stopped at this many times its wall limit, however little time counts.
const HARD_LIMIT_FACTOR: u32 = 10;
/// A longer gap between samples means that the supervisor itself did not run.
const LONGEST_STEP: Duration = Duration::from_millis(50);

/// What a program was doing at one moment.
#[derive(Clone, Copy)]
pub enum State {
    /// On a core, or waiting for one.
    Runnable,
    /// Waiting for the other side of an interaction, which is still replying.
    Interacting,
    Blocked,
    Suspended,
}

/// The time that a program has spent in each state.
#[derive(Default)]
pub struct Clock {
    runnable: Duration,
    blocked: Duration,
    elapsed: Duration,
}

impl Clock {
    /// Counts the time since the last sample.
    pub fn advance(&mut self, step: Duration, state: State) {
        let step = step.min(LONGEST_STEP);
        match state {
            State::Runnable => self.runnable += step,
            State::Blocked => self.blocked += step,
            State::Interacting => {}
            State::Suspended => return,
        }
        self.elapsed += step;
    }

    /// How long a program that has used `cpu` has waited for a core.
    pub fn queued(&self, cpu: Duration) -> Duration {
        self.runnable.saturating_sub(cpu)
    }

    /// Why the program must be stopped, if it must.
    pub fn stop_reason(&self, cpu: Duration, limit: Duration) -> Option<ExitReason> {
        let is_overdue = self.elapsed > limit.saturating_mul(HARD_LIMIT_FACTOR);
        if is_overdue && self.queued(cpu) > self.elapsed / 2 {
            return Some(ExitReason::Starved);
        }
        let counted = self.elapsed.min(cpu + self.blocked);
        (is_overdue || counted > limit).then_some(ExitReason::OverWall)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_programs_own_time_meets_its_limit() {
        let ms = Duration::from_millis;
        for (state, elapsed, cpu, stop_reason) in [
            (State::Blocked, 1010, 0, Some(ExitReason::OverWall)),
            (State::Runnable, 1010, 1010, Some(ExitReason::OverWall)),
            (State::Runnable, 900, 1800, None),
            (State::Runnable, 9000, 900, None),
            (State::Runnable, 10_010, 900, Some(ExitReason::Starved)),
            (State::Interacting, 9000, 0, None),
            (State::Interacting, 10_010, 0, Some(ExitReason::OverWall)),
            (State::Suspended, 99_000, 0, None),
        ] {
            let mut clock = Clock::default();
            for _ in 0..elapsed / 10 {
                clock.advance(ms(10), state);
            }
            assert_eq!(
                clock.stop_reason(ms(cpu), ms(1000)),
                stop_reason,
                "{elapsed} {cpu}"
            );
        }
    }
}
