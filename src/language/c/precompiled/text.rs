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
