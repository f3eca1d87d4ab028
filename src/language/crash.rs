//! Reading what a runtime says as a program dies.

use super::definition::Language;

impl Language {
    /// Whether `said` tells of a stack overflow.
    pub fn tells_of_overflow(&self, said: &str) -> bool {
        has_any(said, &self.stack_overflow)
    }

    /// Whether `said` tells that the heap ran out.
    pub fn tells_of_no_memory(&self, said: &str) -> bool {
        has_any(said, &self.out_of_memory)
    }
}

/// A mark that starts with `^` must start a line, since a traceback quotes the source too.
pub fn has_any(said: &str, marks: &[String]) -> bool {
    marks.iter().any(|mark| match mark.strip_prefix('^') {
        Some(start) => said.lines().any(|line| line.starts_with(start)),
        None => said.contains(mark),
    })
}

/// Whether `said` tells of an uncaught error. Python and Java then exit with testlib's code for WA.
pub fn tells_of_exception(said: &str) -> bool {
    said.contains("Traceback (most recent call last):") || said.contains("Exception in thread \"")
}

/// The line of a runtime's dying words that says what went wrong.
pub fn cause(said: &str) -> Option<String> {
    if let Some((_, panic)) = said.rsplit_once(" panicked at ") {
        let place_and_reason: Vec<&str> = panic.lines().take(2).collect();
        return Some(format!("panicked at {}", place_and_reason.join(" ")));
    }
    if said.contains("Traceback (most recent call last):") {
        return said.lines().last().map(str::to_owned);
    }
    said.lines().find_map(|line| {
        // A failed check in the C++ library quotes a long template before it.
        let assertion = line
            .find("Assertion ")
            .map(|at| match line.contains("operator[]") {
                true => format!("index out of range: {}", &line[at..]),
                false => line[at..].to_owned(),
            });
        let after = ["SUMMARY: ", "what():"]
            .iter()
            .find_map(|mark| line.split_once(mark));
        let after = after.or(line
            .strip_prefix("Exception in thread \"")
            .and_then(|rest| rest.split_once("\" ")));
        let is_thrown = line.split_once(": ").is_some_and(|(kind, _)| {
            !kind.contains(' ') && (kind.ends_with("Error") || kind == "panic")
        });
        let whole = (is_thrown || line.contains(": runtime error: ")).then(|| line.to_owned());
        assertion
            .or(whole)
            .or(after.map(|(_, rest)| rest.trim().to_owned()))
    })
}
