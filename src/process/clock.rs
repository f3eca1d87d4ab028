//! The wall time that is a program's own: what it computes, and what it sleeps or is blocked.
//! Waiting for a core is the machine's doing, and a suspended `judge` is the user's.

use std::time::Duration;

use super::protocol::ExitReason;

/// However little of the time is its own, a program is stopped at this many times its wall limit.
const MOST_STRETCH: u32 = 10;
/// A longer gap between samples means that the supervisor itself did not run.
const LONGEST_STEP: Duration = Duration::from_millis(50);

/// What a program was doing at one moment.
#[derive(Clone, Copy)]
pub enum State {
    /// On a core, or waiting for one.
    Runnable,
    /// Waiting for a side of a dialogue that does answer.
    Talking,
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
            State::Talking => {}
            State::Suspended => return,
        }
        self.elapsed += step;
    }

    /// How long a program that has used `cpu` has waited for a core.
    pub fn queued(&self, cpu: Duration) -> Duration {
        self.runnable.saturating_sub(cpu)
    }

    /// Why the program must be stopped, if it must.
    pub fn ending(&self, cpu: Duration, limit: Duration) -> Option<ExitReason> {
        let is_overdue = self.elapsed > limit.saturating_mul(MOST_STRETCH);
        if is_overdue && self.queued(cpu) > self.elapsed / 2 {
            return Some(ExitReason::Starved);
        }
        (is_overdue || self.elapsed.min(cpu + self.blocked) > limit).then_some(ExitReason::OverWall)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_programs_own_time_meets_its_limit() {
        let ms = Duration::from_millis;
        for (state, elapsed, cpu, ending) in [
            (State::Blocked, 1010, 0, Some(ExitReason::OverWall)),
            (State::Runnable, 1010, 1010, Some(ExitReason::OverWall)),
            (State::Runnable, 900, 1800, None),
            (State::Runnable, 9000, 900, None),
            (State::Runnable, 10_010, 900, Some(ExitReason::Starved)),
            (State::Talking, 9000, 0, None),
            (State::Talking, 10_010, 0, Some(ExitReason::OverWall)),
            (State::Suspended, 99_000, 0, None),
        ] {
            let mut clock = Clock::default();
            (0..elapsed / 10).for_each(|_| clock.advance(ms(10), state));
            assert_eq!(clock.ending(ms(cpu), ms(1000)), ending, "{elapsed} {cpu}");
        }
    }
}
