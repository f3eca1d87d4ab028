//! Tells a stack overflow from any other bad memory access, by looking at the stack pointer of a
//! program as it crashes. Where tracing is not allowed, the crash is simply not explained.

use crate::model::ByteSize;

/// Watches one program's signals.
pub struct Tracer {
    pid: i32,
    stack: Option<ByteSize>,
    started: bool,
    overflowed: bool,
}

impl Tracer {
    /// For a program whose stack may grow to `stack`.
    pub fn new(pid: i32, stack: Option<ByteSize>) -> Self {
        let most = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
        Self {
            pid,
            stack: stack.map(|stack| stack.min(ByteSize(most.unwrap_or(u64::MAX)))),
            started: false,
            overflowed: false,
        }
    }

    /// Whether its last bad access was past the end of its stack.
    pub fn saw_overflow(&self) -> bool {
        self.overflowed
    }

    /// Lets the program go on after a signal stopped it.
    pub fn resume(&mut self, status: i32) {
        let signal = libc::WSTOPSIG(status);
        let is_exec = !self.started || status >> 16 != 0;
        if signal == libc::SIGSEGV {
            self.overflowed = self.is_at_stack_limit().unwrap_or(false);
        }
        system::resume(self.pid, !self.started, if is_exec { 0 } else { signal });
        self.started = true;
    }

    fn is_at_stack_limit(&self) -> Option<bool> {
        /// The arguments and the environment count towards the limit too.
        const ABOVE_START: u64 = 512 << 10;
        let read = |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", self.pid)).ok();
        let start: u64 = read("stat")?
            .rsplit_once(") ")?
            .1
            .split(' ')
            .nth(25)?
            .parse()
            .ok()?;
        let registers = read("syscall")?;
        let pointer = registers
            .split_whitespace()
            .nth_back(1)?
            .strip_prefix("0x")?;
        let pointer = u64::from_str_radix(pointer, 16).ok()?;
        let used = start.checked_sub(pointer)?;
        // A program may have moved to a stack of its own, and then the bad access is elsewhere.
        let is_on_stack = (pointer.saturating_sub(ABOVE_START)..start)
            .contains(&system::fault_address(self.pid)?);
        // A pointer further off than any array is a smashed one.
        Some(is_on_stack && used + ABOVE_START >= self.stack?.0 && used < 1 << 44)
    }
}

pub use system::allow;

#[cfg(target_os = "linux")]
mod system {
    use std::mem::MaybeUninit;

    /// Called by the program's own process, before `exec`.
    pub fn allow() {
        // SAFETY: this request reads none of its arguments.
        unsafe { libc::ptrace(libc::PTRACE_TRACEME, 0, 0_usize, 0_usize) };
    }

    /// The address whose access stopped the program.
    pub fn fault_address(pid: i32) -> Option<u64> {
        let mut details = MaybeUninit::<libc::siginfo_t>::uninit();
        // SAFETY: the kernel fills `details` when the call succeeds.
        unsafe {
            (libc::ptrace(libc::PTRACE_GETSIGINFO, pid, 0_usize, details.as_mut_ptr()) == 0)
                .then(|| details.assume_init().si_addr() as u64)
        }
    }

    /// Passes a signal on.
    pub fn resume(pid: i32, is_first_stop: bool, signal: i32) {
        let mut details = MaybeUninit::<libc::siginfo_t>::uninit();
        // SAFETY: the only pointer passed is to `details`, which has the size the kernel writes.
        unsafe {
            if is_first_stop {
                libc::ptrace(
                    libc::PTRACE_SETOPTIONS,
                    pid,
                    0_usize,
                    libc::PTRACE_O_TRACEEXEC as usize,
                );
            }
            // No details means that the program stopped itself; untraced, it would stay so.
            if libc::ptrace(libc::PTRACE_GETSIGINFO, pid, 0_usize, details.as_mut_ptr()) == 0 {
                libc::ptrace(libc::PTRACE_CONT, pid, 0_usize, signal as usize);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    /// There is no tracing here.
    pub fn allow() {}

    /// There is no tracing here.
    pub fn fault_address(_pid: i32) -> Option<u64> {
        None
    }

    /// There is no tracing here.
    pub fn resume(_pid: i32, _is_first_stop: bool, _signal: i32) {}
}
