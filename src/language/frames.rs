//! Reading a stack trace, in whatever runtime's words.

use std::path::Path;

use crate::files::file_name;

/// Variables under which a dying program prints its stack.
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

/// The lines of `own` files that `said` names, innermost first. Its paths may start from `root`.
pub fn frames<'a>(said: &str, own: &[&'a Path], root: &Path) -> Vec<(&'a Path, usize)> {
    const MOST: usize = 8;
    let trace = &said[before_crash(said).len()..];
    let mut lines: Vec<&str> = match trace.rsplit_once(PYTHON_TRACE) {
        Some((_, last)) => last.lines().rev().collect(),
        // A sanitizer goes on to say where the memory came from.
        None => trace
            .lines()
            .take_while(|line| !line.contains(" is located "))
            .collect(),
    };
    // The exception that a Java one was caused by is the inner one.
    let cause = lines
        .iter()
        .rposition(|line| line.starts_with("Caused by: "))
        .unwrap_or(0);
    lines.rotate_left(cause);
    let mut found = Vec::new();
    for line in lines {
        let place = |path: &&'a Path| {
            let (inside, name) = (
                path.strip_prefix(root).unwrap_or(path).to_string_lossy(),
                file_name(path),
            );
            let marks = [
                format!("{inside}:"),
                format!("{inside}\", line "),
                format!("({name}:"),
            ];
            let (before, rest) = marks.iter().find_map(|mark| {
                line.rsplit_once(mark.as_str()).filter(|(before, _)| {
                    mark.starts_with('(')
                        || !before
                            .ends_with(|last: char| last.is_alphanumeric() || "_-".contains(last))
                })
            })?;
            Some((
                before.len(),
                *path,
                rest.split(|next: char| !next.is_ascii_digit())
                    .next()?
                    .parse()
                    .ok()?,
            ))
        };
        let place = own
            .iter()
            .filter_map(place)
            .min()
            .map(|(_, path, number)| (path, number));
        found.extend(place.filter(|place| !found.contains(place)));
    }
    found.truncate(MOST);
    found
}

/// What a program wrote to stderr before its runtime began to tell of a crash.
pub fn before_crash(said: &str) -> &str {
    const STARTS: [&str; 11] = [
        "' panicked at ",
        ") panicked at ",
        PYTHON_TRACE,
        "Exception in thread \"",
        ": runtime error: ",
        "Assertion ",
        "terminate called",
        "AddressSanitizer",
        "=========",
        "panic: ",
        "has overflowed its stack",
    ];
    let start = STARTS
        .iter()
        .filter_map(|mark| said.find(mark))
        .min()
        .or(said.find("\n    at ").map(|_| 0));
    start.map_or(said, |at| {
        &said[..said[..at].rfind('\n').map_or(0, |end| end + 1)]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtimes_trace_gives_the_users_own_lines_innermost_first() {
        let own = ["/w/a/main.x", "/w/lib/main.x", "/w/a/Main.java"].map(Path::new);
        for (said, wanted) in [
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
                frames(said, &own, Path::new("/w")),
                Vec::from_iter(wanted.into_iter().map(|(file, line)| (own[file], line))),
                "{said}"
            );
        }
    }
}
