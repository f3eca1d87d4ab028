//! The C++ that is written from an opening.

use std::collections::BTreeSet;
use std::path::Path;

use super::opening::{Kind, Line};

/// The header to precompile. The source is compiled after it, and reads its opening a second time.
/// So the header takes back what the opening's own lines have defined and set.
pub fn header(lines: &[Line]) -> String {
    let mut text = String::from("#pragma GCC push_options\n");
    let mut defined = BTreeSet::new();
    for (index, line) in lines.iter().enumerate() {
        if line.is_include() {
            text += &format!("#line 1 \"{}\"\n", label(index));
        }
        text += &format!("{}\n", line.text);
        if let Kind::Define(name) = &line.kind {
            text += &format!("#define JUDGE_SET_{name}\n");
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

/// What the compiler's messages call the file of one line. Sources that share a header may have
/// that line in different places.
fn label(index: usize) -> String {
    format!("/<opening {index}>")
}

/// The replacements that make the compiler's messages name the user's own lines.
pub fn renames(lines: &[Line], source: &Path, root: &Path) -> Vec<(String, String)> {
    let name = |file: &Path| {
        file.strip_prefix(root)
            .unwrap_or(file)
            .display()
            .to_string()
    };
    // Clang says that the first line of the source includes the header.
    let extra_step = format!("{}:1:\nIn file included from /<", name(source));
    let mut renames = vec![(extra_step, "/<".to_owned())];
    for (index, line) in lines.iter().enumerate() {
        if line.is_include() {
            let place = format!("{}:{}", name(&line.file), line.number);
            renames.push((format!("{}:1", label(index)), place));
        }
    }
    renames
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
