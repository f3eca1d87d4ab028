//! What the preprocessor's output shows of an opening.

use std::collections::BTreeSet;

use crate::language::c::line_marker::LineMarker;

/// A line that is neither blank nor a directive.
pub struct CodeLine<'a> {
    pub text: &'a str,
    /// As the last line marker names it.
    pub file: &'a str,
}

/// The code in the preprocessor's `output`.
pub fn code_lines(output: &str) -> Vec<CodeLine<'_>> {
    let mut lines = Vec::new();
    let mut file = "";
    for text in output.lines().map(str::trim) {
        if let Some(marker) = LineMarker::parse(text) {
            file = marker.file;
        } else if !text.is_empty() && !text.starts_with("#pragma") {
            lines.push(CodeLine { text, file });
        }
    }
    lines
}

/// The first header that adds code in the `second` reading of an opening. C's `assert.h` has no
/// guard by design, and many versions declare their functions each time. That changes no program.
pub fn unguarded_header(second: &str) -> Option<&str> {
    let is_assert = |file: &str| file.ends_with("/assert.h") || file.ends_with("/_assert.h");
    let mut files = code_lines(second).into_iter().map(|line| line.file);
    files.find(|file| !is_assert(file))
}

/// The pragmas of preprocessed `code` whose effect on the program lasts to its end. `depth` is how
/// many `push_options` are around all of it.
pub fn lasting_pragmas(code: &str, depth: i32) -> Vec<String> {
    let mut lasting = Vec::new();
    let mut packing = None;
    let mut open = 0;
    for line in code.lines() {
        let Some(rest) = line.trim_start().strip_prefix("#pragma") else {
            continue;
        };
        let pragma: String = rest.split_whitespace().collect();
        let is_option = pragma.starts_with("GCCoptimize") || pragma.starts_with("GCCtarget");
        if pragma == "GCCpush_options" {
            open += 1;
        } else if pragma == "GCCpop_options" {
            open -= 1;
        } else if pragma == "pack()" || pragma.starts_with("pack(pop") {
            packing = None;
        } else if pragma.starts_with("pack(") {
            packing = Some(pragma);
        } else if is_option && open <= depth {
            lasting.push(pragma);
        }
    }
    lasting.extend(packing);
    lasting
}

/// The lines that turn the macros of one `-dM` list into those of another.
pub fn corrections(actual: &str, wanted: &str) -> String {
    let actual = definitions(actual);
    let wanted = definitions(wanted);
    let mut text = String::new();
    for definition in actual.difference(&wanted) {
        let name = definition.split([' ', '(']).nth(1).unwrap_or_default();
        text += &format!("#undef {name}\n");
    }
    for definition in wanted.difference(&actual) {
        text += &format!("{definition}\n");
    }
    text
}

/// A `__need_` macro only passes a request from one of the C library's headers to the next.
fn definitions(list: &str) -> BTreeSet<&str> {
    let counts = |line: &&str| line.starts_with("#define ") && !line.starts_with("#define __need_");
    list.lines().filter(counts).collect()
}
