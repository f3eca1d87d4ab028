//! The supervisor's descendants: measuring them, and ending them.

use std::time::Duration;

use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use crate::model::{ByteSize, Usage};

/// A child that has been collected.
pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub cpu: Duration,
    pub memory: ByteSize,
}

/// Collects one child that has ended, or that has stopped under tracing.
pub fn reap() -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (
            libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage),
            usage,
        )
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    (pid > 0).then(|| Reaped {
        pid,
        status,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: ByteSize(usage.ru_maxrss as u64 * unit),
    })
}

/// Whether any child is left, living or not.
pub fn has_children() -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    process::waitid(WaitId::All, peek).is_ok()
}

/// Kills a process group.
pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = process::kill_process_group(leader, Signal::KILL);
    }
}

/// Kills until no descendant is left, since one may fork while the others die.
pub fn end_descendants() -> Vec<Reaped> {
    let mut ended = Vec::new();
    while has_children() {
        for pid in system::descendants() {
            // A descendant that leads a group made it, so the group holds only descendants.
            kill_group(pid);
            if let Some(pid) = Pid::from_raw(pid) {
                let _ = process::kill_process(pid, Signal::KILL);
            }
        }
        let before = ended.len();
        ended.extend(std::iter::from_fn(reap));
        if ended.len() == before {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
    ended.retain(|reaped| !libc::WIFSTOPPED(reaped.status));
    ended
}

pub use system::{adopt_orphans, is_parent_suspended, is_runnable, reads_and_writes};

/// The CPU time and the resident memory of the program and of all that it started.
pub fn measure(program: i32) -> Usage {
    system::measure(program)
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs;
    use std::path::Path;
    use std::time::Duration;

    use crate::model::{ByteSize, Usage};

    /// Makes this process the parent of every descendant whose own parent ends.
    pub fn adopt_orphans() {
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// The numbers of `/proc/PID/stat`, from its third field on.
    fn stat(pid: i32) -> Option<Vec<u64>> {
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let fields = stat.rsplit_once(") ")?.1.split(' ');
        Some(
            fields
                .map(|field| field.parse().unwrap_or(0))
                .collect::<Vec<u64>>(),
        )
        .filter(|fields| fields.len() > 21)
    }

    fn numbered_entries(folder: &str) -> impl Iterator<Item = i32> + use<> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
    }

    fn children(pid: i32) -> Vec<i32> {
        let of_thread = |thread: i32| {
            let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
            let list = list.unwrap_or_default();
            list.split(' ')
                .filter_map(|pid| pid.parse().ok())
                .collect::<Vec<i32>>()
        };
        numbered_entries(&format!("/proc/{pid}/task"))
            .flat_map(of_thread)
            .collect()
    }

    /// The ids of all this process's descendants.
    pub fn descendants() -> Vec<i32> {
        // Some kernels are built without the lists of children.
        let parents: Option<Vec<(i32, i32)>> = (!Path::new("/proc/thread-self/children").exists())
            .then(|| {
                let with_parent = |pid| Some((pid, stat(pid)?[1] as i32));
                numbered_entries("/proc").filter_map(with_parent).collect()
            });
        let mut found = vec![std::process::id() as i32];
        let mut next = 0;
        while let Some(&pid) = found.get(next) {
            match &parents {
                Some(all) => found.extend(all.iter().filter(|of| of.1 == pid).map(|of| of.0)),
                None => found.extend(children(pid)),
            }
            next += 1;
        }
        found.split_off(1)
    }

    fn state(task: &str) -> Option<u8> {
        let stat = fs::read(format!("{task}/stat")).ok()?;
        stat.get(memchr::memrchr(b')', &stat)? + 2).copied()
    }

    /// Whether any thread of a descendant has a core, or waits for one or for the disk.
    pub fn is_runnable() -> bool {
        descendants().iter().any(|pid| {
            let mut threads = numbered_entries(&format!("/proc/{pid}/task"));
            threads.any(|thread| {
                matches!(
                    state(&format!("/proc/{pid}/task/{thread}")),
                    Some(b'R' | b'D')
                )
            })
        })
    }

    /// Whether `judge` is stopped, as by Ctrl-Z.
    pub fn is_parent_suspended() -> bool {
        state(&format!("/proc/{}", std::os::unix::process::parent_id())) == Some(b'T')
    }

    /// How many calls to read and write the descendants have made.
    pub fn reads_and_writes() -> u64 {
        let counts = |pid: &i32| {
            let text = fs::read_to_string(format!("/proc/{pid}/io")).unwrap_or_default();
            let calls = text.lines().filter(|line| line.starts_with("sysc"));
            calls
                .filter_map(|line| line.split_once(' ')?.1.parse::<u64>().ok())
                .sum::<u64>()
        };
        descendants().iter().map(counts).sum()
    }

    /// Resident memory, with each shared page divided among those who share it.
    fn own_share(pid: i32) -> Option<u64> {
        let summary = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
        let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    }

    /// The use of all the descendants together.
    pub fn measure(_program: i32) -> Usage {
        const COSTLY_TO_DIVIDE: u64 = 1 << 30;
        let living = descendants();
        let (mut ticks, mut resident, mut largest) = (0, 0, 0);
        for fields in living.iter().filter_map(|&pid| stat(pid)) {
            let bytes = fields[21] * rustix::param::page_size() as u64;
            ticks += fields[11..15].iter().sum::<u64>();
            resident += bytes;
            largest = largest.max(bytes);
        }
        // Forked processes share most of their pages, and the plain sum counts those twice.
        if resident - largest > largest / 16 && largest < COSTLY_TO_DIVIDE {
            resident = largest.max(living.iter().filter_map(|&pid| own_share(pid)).sum());
        }
        Usage {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            memory: ByteSize(resident),
            ..Usage::default()
        }
    }
}

/// Elsewhere, only the program's process group is known, and only the program is measured.
#[cfg(not(target_os = "linux"))]
mod system {
    use crate::model::Usage;

    /// This system has no way to.
    pub fn adopt_orphans() {}

    /// Not known here, so all of a program's wall time is its own.
    pub fn is_runnable() -> bool {
        false
    }

    /// Not known here.
    pub fn is_parent_suspended() -> bool {
        false
    }

    /// Not known here.
    pub fn reads_and_writes() -> u64 {
        0
    }

    /// None is known here.
    pub fn descendants() -> Vec<i32> {
        Vec::new()
    }

    /// Nothing is known here.
    #[cfg(not(target_os = "macos"))]
    pub fn measure(_program: i32) -> Usage {
        Usage::default()
    }

    /// CPU time is left to the check after the exit, and to the wall limit.
    #[cfg(target_os = "macos")]
    pub fn measure(program: i32) -> Usage {
        // SAFETY: all zeros is a valid `proc_taskinfo`, and its size is passed with it.
        let task = unsafe {
            let mut task: libc::proc_taskinfo = std::mem::zeroed();
            let size = size_of_val(&task) as i32;
            libc::proc_pidinfo(
                program,
                libc::PROC_PIDTASKINFO,
                0,
                (&raw mut task).cast(),
                size,
            );
            task
        };
        Usage {
            memory: crate::model::ByteSize(task.pti_resident_size),
            ..Usage::default()
        }
    }
}
