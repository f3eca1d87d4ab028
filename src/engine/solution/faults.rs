//! The verdicts that follow from how a program ran, whatever it printed.

use std::time::Duration;

use crate::build::Program;
use crate::language::cause;
use crate::model::{ByteSize, Limits, Profile, Verdict, show_duration};
use crate::process::{
    Bounds, Crash, Execution, ExitReason, blame_inherited_limit, describe_signal,
};

/// What went wrong with a run.
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    /// It ran out of time, memory or stack, which a checked build does sooner.
    pub is_exhaustion: bool,
    /// It met the wall limit without using up its CPU time.
    pub was_waiting: bool,
}

/// A checked build is slower and larger than the one that the limits were set for.
pub fn limits_for(profile: Profile, limits: Limits) -> Limits {
    match profile {
        Profile::Judge => limits,
        _ => Limits {
            time: limits.time * profile.time_factor(),
            memory: ByteSize(limits.memory.0 * 3 + ByteSize::mib(512).0),
            ..limits
        },
    }
}

/// A program is stopped a little past its limits, so that a near miss shows how near it was, and
/// so that a stack as large as the memory limit overflows before the program is stopped.
pub fn bounds(program: &Program, limits: Limits) -> Bounds {
    let memory = match program.language().limits_itself {
        true => limits.memory.0 * 2 + ByteSize::mib(64).0,
        false => limits.memory.0 + limits.memory.0 / 8 + ByteSize::mib(8).0,
    };
    Bounds {
        cpu: cpu_bound(limits.time),
        wall: limits.wall(),
        memory: ByteSize(memory),
        output: Some(limits.output),
        stack: None,
    }
}

/// The CPU time at which a program with this limit is stopped.
pub fn cpu_bound(limit: Duration) -> Duration {
    limit + (limit / 4).min(Duration::from_millis(500))
}

/// `printed` is the size of the output. The order of the tests is the order of the verdicts.
pub fn find_fault(
    run: &Execution,
    program: &Program,
    limits: Limits,
    printed: ByteSize,
) -> Option<Fault> {
    let fault = |verdict, message| Fault {
        verdict,
        message,
        is_exhaustion: true,
        was_waiting: false,
    };
    let (language, usage) = (program.language(), run.usage);
    let has_crashed = matches!(run.exit, ExitReason::Exited(1..) | ExitReason::Signalled(_));
    let said = if has_crashed {
        run.stderr.text()
    } else {
        String::new()
    };

    let is_unexplained = run.exit.crash() == Some(Crash::BadAccess)
        && !language.family().needs_tracing(program.profile());
    let may_be_overflow = run.exit == ExitReason::StackOverflow
        || is_unexplained
        || (run.exit.crash().is_some() && language.tells_of_overflow(&said));
    if (has_crashed || may_be_overflow)
        && let Some(message) = blame_inherited_limit(run, limits, may_be_overflow)
    {
        return Some(Fault {
            is_exhaustion: false,
            ..fault(Verdict::JudgeError, message)
        });
    }
    Some(
        if run.exit == ExitReason::StackOverflow || language.tells_of_overflow(&said) {
            let advice = language.family().stack_advice(limits.memory);
            fault(
                Verdict::RuntimeError,
                format!("stack overflow: the recursion is endless, or {advice}"),
            )
        } else if run.exit == ExitReason::OverMemory {
            fault(
                Verdict::MemoryLimit,
                format!(
                    "stopped at {}; the memory limit is {}",
                    usage.memory, limits.memory
                ),
            )
        } else if usage.memory > limits.memory {
            fault(
                Verdict::MemoryLimit,
                format!(
                    "used {}; the memory limit is {}",
                    usage.memory, limits.memory
                ),
            )
        } else if language.tells_of_no_memory(&said) {
            fault(
                Verdict::MemoryLimit,
                format!("ran out of memory; the limit is {}", limits.memory),
            )
        } else if printed > limits.output
            || run.exit == ExitReason::OverOutput
            || run.exit.crash() == Some(Crash::FileTooLarge)
        {
            let deed = if printed > limits.output || run.exit == ExitReason::OverOutput {
                "printed more"
            } else {
                "wrote a file far larger"
            };
            let message = format!("{deed} than the output limit of {}", limits.output);
            Fault {
                is_exhaustion: false,
                ..fault(Verdict::OutputLimit, message)
            }
        } else if usage.cpu > limits.time || run.exit == ExitReason::OverCpu {
            let state = if matches!(run.exit, ExitReason::Exited(_)) {
                "was computing for"
            } else {
                "was still computing after"
            };
            let (used, limit) = (show_duration(usage.cpu), show_duration(limits.time));
            fault(
                Verdict::TimeLimit,
                format!("{state} {used}; the time limit is {limit}"),
            )
        } else if run.exit == ExitReason::OverWall {
            let (wall, cpu) = (show_duration(usage.wall), show_duration(usage.cpu));
            let message = format!(
                "was still waiting after {wall}, asleep or blocked; it used {cpu} of CPU time"
            );
            Fault {
                was_waiting: true,
                ..fault(Verdict::TimeLimit, message)
            }
        } else if has_crashed {
            Fault {
                is_exhaustion: false,
                ..fault(Verdict::RuntimeError, crash(run.exit, program, &said))
            }
        } else {
            return None;
        },
    )
}

fn crash(ending: ExitReason, program: &Program, said: &str) -> String {
    let trap = program.language().family().trap_meaning(program.profile());
    let how = match ending {
        _ if ending.crash() == Some(Crash::Trap) && trap.is_some() => {
            trap.unwrap_or_default().to_owned()
        }
        ExitReason::Signalled(signal) => describe_signal(signal),
        ExitReason::Exited(code) => format!("exit code {code}"),
        _ => String::new(),
    };
    match cause(said) {
        Some(cause) => format!("{how}: {}", cause.chars().take(300).collect::<String>()),
        None => how,
    }
}
