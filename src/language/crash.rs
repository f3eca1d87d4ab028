//! Reading what a runtime prints when a program crashes: where its report starts, the cause, and
//! the stack trace.

use std::path::Path;

use super::definition::{Language, has_any_mark};
use crate::files::file_name;

/// Variables under which a crashing program prints its stack.
pub const STACK_VARIABLES: [(&str, &str); 3] = [
    ("RUST_BACKTRACE", "1"),
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:print_legend=0:color=never:handle_abort=1:handle_sigill=1:allow_addr2line=1",
    ),
    (
        "UBSAN_OPTIONS",
        "print_stacktrace=1:color=never:allow_addr2line=1",
    ),
];

const PYTHON_TRACE: &str = "Traceback (most recent call last):";
const JAVA_EXCEPTION: &str = "Exception in thread \"";
const UNDEFINED_BEHAVIOUR: &str = ": runtime error: ";
const ASSERTION: &str = "Assertion ";

/// The first line of a crash report has one of these.
const REPORT_STARTS: [&str; 11] = [
    PYTHON_TRACE,
    JAVA_EXCEPTION,
    UNDEFINED_BEHAVIOUR,
    ASSERTION,
    "' panicked at ",
    ") panicked at ",
    "has overflowed its stack",
    "terminate called",
    "AddressSanitizer",
    "=========",
    "panic: ",
];

impl Language {
    /// Whether `stderr` reports a stack overflow.
    pub fn tells_of_overflow(&self, stderr: &str) -> bool {
        has_any_mark(stderr, &self.stack_overflow)
    }

    /// Whether its runtime checks the depth of the main thread's stack by itself.
    pub fn checks_main_stack(&self) -> bool {
        self.run
            .iter()
            .any(|word| word.contains("{main_stack_kib}"))
    }

    /// Whether `stderr` reports that the heap ran out.
    pub fn tells_of_no_memory(&self, stderr: &str) -> bool {
        has_any_mark(stderr, &self.out_of_memory)
    }
}

/// Whether `stderr` reports an uncaught error. Python and Java then exit with testlib's code for WA.
pub fn tells_of_exception(stderr: &str) -> bool {
    stderr.contains(PYTHON_TRACE) || stderr.contains(JAVA_EXCEPTION)
}

/// Whether `stderr` may report a failed `assert`. In Rust, one with a message looks like any panic.
pub fn tells_of_assertion(stderr: &str) -> bool {
    ["Assertion", " panicked at "]
        .iter()
        .any(|mark| stderr.contains(mark))
}

/// Whether `stderr` reports that an exception has ended a thread. The exit code may still be 0.
pub fn tells_of_dead_thread(stderr: &str) -> bool {
    stderr
        .lines()
        .any(|line| line.starts_with("Exception in thread "))
}

/// What the program itself wrote, before the crash report.
pub fn before_crash(stderr: &str) -> &str {
    let marks = REPORT_STARTS.iter().filter_map(|mark| stderr.find(mark));
    match marks.min() {
        Some(at) => &stderr[..stderr[..at].rfind('\n').map_or(0, |end| end + 1)],
        // Node's report has no first line that can be recognised.
        None if stderr.contains("\n    at ") => "",
        None => stderr,
    }
}

/// The line of a crash report that says what went wrong.
pub fn cause(stderr: &str) -> Option<String> {
    if let Some((_, panic)) = stderr.rsplit_once(" panicked at ") {
        let location_and_reason: Vec<&str> = panic.lines().take(2).collect();
        return Some(format!("panicked at {}", location_and_reason.join(" ")));
    }
    if stderr.contains(PYTHON_TRACE) {
        return stderr.lines().last().map(str::to_owned);
    }
    let report = &stderr[before_crash(stderr).len()..];
    report.lines().find_map(cause_in_line)
}

/// As `cause`, without the place and the values, which differ from input to input.
pub fn brief_cause(stderr: &str) -> Option<String> {
    let cause = cause(stderr)?;
    let mut brief = cause.as_str();
    if let Some((_, what)) = cause.split_once(UNDEFINED_BEHAVIOUR) {
        brief = what;
    } else if let Some(what) = cause.strip_prefix("AddressSanitizer: ") {
        brief = what.split(' ').next().unwrap_or(what);
    } else if cause.starts_with("panicked at ") {
        brief = cause.split_once(": ").map_or(brief, |(_, what)| what);
    }
    let brief = brief.split_once(": ").map_or(brief, |(kind, _)| kind);
    Some(match brief {
        "signed integer overflow" => "signed overflow".to_owned(),
        _ if brief.starts_with("index ") => "index out of range".to_owned(),
        _ if brief.contains(" 0x") => "a bad memory access".to_owned(),
        _ => brief.trim_start_matches("java.lang.").to_owned(),
    })
}

fn cause_in_line(line: &str) -> Option<String> {
    // A failed check in the C++ library starts with the long name of a template.
    if let Some(at) = line.find(ASSERTION) {
        if line.contains("operator[]") && line.contains("std::") {
            return Some(format!("index out of range: {}", &line[at..]));
        }
        return Some(line[at..].to_owned());
    }
    let is_thrown = line.split_once(": ").is_some_and(|(kind, _)| {
        !kind.contains(' ') && (kind.ends_with("Error") || kind == "panic")
    });
    if is_thrown || line.contains(UNDEFINED_BEHAVIOUR) {
        return Some(line.to_owned());
    }
    let (_, cause) = line
        .split_once("SUMMARY: ")
        .or_else(|| line.split_once("what():"))
        .or_else(|| line.strip_prefix(JAVA_EXCEPTION)?.split_once("\" "))?;
    Some(cause.trim().to_owned())
}

/// The files among `own` that the stack trace names, each with its line number, innermost first.
/// The trace's paths may be relative to `root`.
pub fn frames<'a>(stderr: &str, own: &[&'a Path], root: &Path) -> Vec<(&'a Path, usize)> {
    let mut frames = Vec::new();
    for line in trace_lines(stderr) {
        let mentions = own.iter().filter_map(|path| find_mention(line, path, root));
        if let Some(first) = mentions.min()
            && !frames.contains(&(first.path, first.line_number))
        {
            frames.push((first.path, first.line_number));
        }
    }
    frames
}

/// The lines of the crash report, with the innermost call first.
fn trace_lines(stderr: &str) -> Vec<&str> {
    let report = &stderr[before_crash(stderr).len()..];
    let mut lines: Vec<&str> = match report.rsplit_once(PYTHON_TRACE) {
        Some((_, last)) => last.lines().rev().collect(),
        // A sanitizer goes on to say where the memory was allocated.
        None => report
            .lines()
            .take_while(|line| !line.contains(" is located "))
            .collect(),
    };
    // In Java, the exception that caused another is the inner one.
    let inner = lines
        .iter()
        .rposition(|line| line.starts_with("Caused by: "));
    lines.rotate_left(inner.unwrap_or(0));
    lines
}

/// A file that a line of a trace names. The leftmost one sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mention<'a> {
    offset: usize,
    path: &'a Path,
    line_number: usize,
}

fn find_mention<'a>(line: &str, path: &'a Path, root: &Path) -> Option<Mention<'a>> {
    let relative = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    let is_name_part = |last: char| last.is_alphanumeric() || "_-".contains(last);
    let split_at_path = |suffix: &str| {
        let parts = line.rsplit_once(&format!("{relative}{suffix}"));
        parts.filter(|(before, _)| !before.ends_with(is_name_part))
    };
    // Python writes `"path", line 1`, and Java `(name:1)`.
    let (before, after) = split_at_path(":")
        .or_else(|| split_at_path("\", line "))
        .or_else(|| line.rsplit_once(&format!("({}:", file_name(path))))?;
    let digits = after.split(|next: char| !next.is_ascii_digit()).next()?;
    Some(Mention {
        offset: before.len(),
        path,
        line_number: digits.parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_comes_from_the_crash_report_and_not_from_a_debug_print() {
        for (stderr, wanted) in [
            ("maxError: 0.5\n", None),
            ("maxError: 0.5\n=========\nSUMMARY: SEGV\n", Some("SEGV")),
            (
                "a.js:1\nTypeError: no\n    at f (a.js:1)\n",
                Some("TypeError: no"),
            ),
            (
                "int T::operator[](int): Assertion `ok' failed",
                Some("Assertion `ok' failed"),
            ),
        ] {
            assert_eq!(cause(stderr).as_deref(), wanted, "{stderr}");
        }
    }

    #[test]
    fn a_brief_cause_has_no_place_and_no_values() {
        for (stderr, wanted) in [
            (
                "a.cpp:3:9: runtime error: signed integer overflow: 7 + 9 cannot",
                "signed overflow",
            ),
            (
                "a.cpp:3:9: runtime error: index 5 out of bounds for type",
                "index out of range",
            ),
            (
                "a.cpp:3:9: runtime error: load of address 0x5 with too",
                "a bad memory access",
            ),
            (
                "=========\nSUMMARY: AddressSanitizer: heap-buffer-overflow a.c:4 in f",
                "heap-buffer-overflow",
            ),
            (
                "thread 'main' panicked at a.rs:3:5:\nattempt to add with overflow",
                "attempt to add with overflow",
            ),
            (
                "thread 'main' panicked at a.rs:3:5:\nindex out of bounds: the len is 3",
                "index out of range",
            ),
            (
                "Traceback (most recent call last):\nKeyError: 7",
                "KeyError",
            ),
            (
                "Exception in thread \"main\" java.lang.ArithmeticException: / by zero",
                "ArithmeticException",
            ),
        ] {
            assert_eq!(brief_cause(stderr).as_deref(), Some(wanted), "{stderr}");
        }
    }

    #[test]
    fn each_runtimes_trace_gives_the_users_own_lines_innermost_first() {
        let own = ["/w/a/main.x", "/w/lib/main.x", "/w/a/Main.java"].map(Path::new);
        for (stderr, wanted) in [
            (
                "a/main.x:1 printed\n/usr/vector.h:9: Assertion failed\n #0 f \
                 /usr/vector.h:9\n #1 g lib/main.x:4\n #2 g lib/main.x:4\n #3 main \
                 a/main.x:7:3\n0x1 is located here\n #0 a/main.x:2",
                vec![(1, 4), (0, 7)],
            ),
            (
                "thread 'main' panicked at a/main.x:3:5:\n  at ../../a/main.x:3:5\n  at \
                 /rustc/data/main.x:8\n  at a/main.x:9:1",
                vec![(0, 3), (0, 9)],
            ),
            (
                "Traceback (most recent call last):\n  File \"a/main.x\", line 9, in \
                 <module>\n  File \"lib/main.x\", line 2, in f\nKeyError",
                vec![(1, 2), (0, 9)],
            ),
            (
                "Exception in thread \"main\" E\n\tat \
                 java.util.List.get(List.java:4)\n\tat Main.main(Main.java:5)\nCaused \
                 by: F\n\tat Main.f(Main.java:8)",
                vec![(2, 8), (2, 5)],
            ),
        ] {
            assert_eq!(
                frames(stderr, &own, Path::new("/w")),
                Vec::from_iter(wanted.into_iter().map(|(file, line)| (own[file], line))),
                "{stderr}"
            );
        }
    }
}
