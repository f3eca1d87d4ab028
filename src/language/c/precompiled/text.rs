//! The C++ that is written from an opening.

use std::collections::BTreeSet;

use super::opening::{Kind, Line};

/// The header to precompile. The source is compiled after it, and reads its opening a second time.
/// So the header takes back what the opening's own lines have defined and set.
pub fn header(prelude: &str, lines: &[Line]) -> String {
    let mut text = start(prelude);
    let mut defined = BTreeSet::new();
    for line in lines {
        text += &in_header(line);
        if let Kind::Define(name) = &line.kind {
            defined.insert(name);
        }
    }
    text += &missing_ends(lines);
    for name in defined {
        text +=
            &format!("#ifdef JUDGE_SET_{name}\n#undef JUDGE_SET_{name}\n#undef {name}\n#endif\n");
    }
    text + "#pragma GCC pop_options\n"
}

fn start(prelude: &str) -> String {
    format!("{prelude}#pragma GCC push_options\n")
}

fn in_header(line: &Line) -> String {
    match &line.kind {
        Kind::Define(name) => format!("{}\n#define JUDGE_SET_{name}\n", line.text),
        _ => format!("{}\n", line.text),
    }
}

/// The opening, as the source has it.
pub fn as_written(lines: &[Line]) -> String {
    let texts = lines.iter().map(|line| format!("{}\n", line.text));
    texts.collect::<String>() + &missing_ends(lines)
}

/// The opening's directives. Each line defines a macro too, which shows whether it was read.
pub fn marked_directives(lines: &[Line]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        if line.kind != Kind::Declaration {
            text += &format!("{}\n", line.text);
        }
        text += &format!("#define JUDGE_READ_{index}\n");
    }
    text + &missing_ends(lines)
}

/// An `#endif` for each condition that is still open.
fn missing_ends(lines: &[Line]) -> String {
    let count = |kind| lines.iter().filter(|line| line.kind == kind).count();
    "#endif\n".repeat(count(Kind::If).saturating_sub(count(Kind::EndIf)))
}

/// Each line's number in the `header`. It has no `#line`: after one, GCC no longer points inside a
/// format string.
pub fn numbers_in_header(prelude: &str, lines: &[Line]) -> Vec<usize> {
    let mut numbers = Vec::new();
    let mut next = start(prelude).lines().count() + 1;
    for line in lines {
        numbers.push(next);
        next += in_header(line).lines().count();
    }
    numbers
}
