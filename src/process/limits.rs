//! Sets up a program's process: its group, its resource limits and its priority.

use std::io;
use std::num::NonZero;
use std::sync::LazyLock;

use rustix::process::{self, Pid, Resource, Rlimit};

use super::protocol::{Priority, Request};
use super::trace;
use crate::model::ByteSize;

const IDLE_NICENESS: i32 = 19;
const LOWERED_NICENESS: i32 = 5;

/// Files other than stdout may pass the output limit by this much.
const FILE_ALLOWANCE: u64 = 64 << 20;

/// The steps to take between `fork` and `exec`.
pub fn pre_exec_hook(request: &Request) -> impl FnMut() -> io::Result<()> + Send + Sync + 'static {
    let Request {
        bounds,
        priority,
        trace,
        on_terminal,
        ..
    } = *request;
    move || {
        // A background group may not read its terminal, but another session may.
        if on_terminal {
            process::setsid()?;
        } else {
            process::setpgid(None, None)?;
        }
        #[cfg(target_os = "linux")]
        process::set_parent_process_death_signal(Some(process::Signal::KILL))?;

        set(Resource::Core, 0);
        for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Fsize] {
            set(resource, libc::RLIM_INFINITY);
        }
        if let Some(stack) = bounds.stack {
            set(Resource::Stack, stack.0);
        }
        if let Some(output) = bounds.output {
            set(Resource::Fsize, output.0 + FILE_ALLOWANCE);
        }
        let _ = match priority {
            Priority::Normal | Priority::Fading => Ok(0),
            Priority::Lowered => process::nice(LOWERED_NICENESS),
            Priority::Idle => process::nice(IDLE_NICENESS),
        };
        if trace {
            trace::allow();
        }
        Ok(())
    }
}

/// A hook that sets only the stack's size.
pub fn stack_hook(
    stack: Option<ByteSize>,
) -> impl FnMut() -> io::Result<()> + Send + Sync + 'static {
    move || {
        if let Some(stack) = stack {
            set(Resource::Stack, stack.0);
        }
        Ok(())
    }
}

/// Gives a process group the lowest priority.
pub fn make_idle(group: i32) {
    let _ = process::setpriority_pgrp(Pid::from_raw(group), IDLE_NICENESS);
}

/// Sets the soft limit to `wanted`, or to the hard limit if that is lower.
fn set(resource: Resource, wanted: u64) {
    let maximum = process::getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    let _ = process::setrlimit(resource, Rlimit { current, maximum });
}

/// How many cores this process may use.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}
