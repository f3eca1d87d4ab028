//! Hard limits that `judge` inherits, and cannot lift for the programs that it runs.

use std::fmt::Display;

use rustix::process::{Resource, getrlimit};

use super::run::Execution;
use super::signals::Crash;
use crate::model::{ByteSize, Limits};

fn hard(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

fn blame(flag: char, limit: impl Display) -> String {
    format!(
        "the hard limit `ulimit -{flag}` of {limit} is too low to judge this; start \
         from a shell that lacks it"
    )
}

/// The limit on memory, if there is one and `is_cause` says that it explains a failure.
pub fn blame_memory_limit(is_cause: impl Fn(ByteSize) -> bool) -> Option<String> {
    [('v', Resource::As), ('d', Resource::Data)]
        .into_iter()
        .find_map(|(flag, resource)| {
            hard(resource)
                .map(ByteSize)
                .filter(|limit| is_cause(*limit))
                .map(|limit| blame(flag, limit))
        })
}

/// The limit that may have made a program fail which was promised `limits`.
pub fn blame_inherited_limit(
    run: &Execution,
    limits: Limits,
    may_be_overflow: bool,
) -> Option<String> {
    const REFUSALS: [&str; 5] = [
        "alloc",
        "reserve",
        "MemoryError",
        "out of memory",
        "Resource temporarily unavailable",
    ];
    let below = |resource, wanted: u64| hard(resource).filter(|limit| *limit < wanted);
    let stack = below(Resource::Stack, limits.memory.0).filter(|_| may_be_overflow);
    let cpu = below(Resource::Cpu, limits.time.as_secs() + 1)
        .filter(|limit| run.usage.cpu.as_secs_f64() + 0.1 > *limit as f64);
    let file = below(Resource::Fsize, limits.output.0)
        .filter(|_| run.exit.crash() == Some(Crash::FileTooLarge));
    let was_refused = || {
        REFUSALS
            .iter()
            .any(|words| run.stderr.text().contains(words))
    };
    (stack.map(|limit| blame('s', ByteSize(limit))))
        .or(cpu.map(|limit| blame('t', format!("{limit} s"))))
        .or(file.map(|limit| blame('f', ByteSize(limit))))
        .or_else(|| {
            blame_memory_limit(|limit| {
                was_refused() || (run.exit.crash().is_some() && limit.0 < limits.memory.0 * 2)
            })
        })
}
