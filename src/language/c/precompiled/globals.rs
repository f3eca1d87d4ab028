//! Finds the global variables that need code to be initialised or destroyed. Clang runs that code in
//! another order if it comes from a precompiled header.

use std::path::Path;

use crate::language::source_file::{is_cpp_library, read_source};

/// They make clang warn of each such variable, and of nothing else.
pub const FLAGS: [&str; 5] = [
    "-Wno-everything",
    "-Wsystem-headers",
    "-Wglobal-constructors",
    "-fno-color-diagnostics",
    "-fno-caret-diagnostics",
];
/// One such variable. Its warning shows that no flag or pragma has hidden the others.
pub const EXAMPLE: &str = "int judge_function();\nint judge_global = judge_function();\n";

/// Where a variable's name is.
pub struct Place<'a> {
    pub file: &'a Path,
    pub line: usize,
    column: usize,
}

/// The first variable in clang's `warnings` whose order matters. The C++ library has only the one
/// that starts the streams. Paths are from `root`.
pub fn first_ordered<'a>(warnings: &'a str, root: &Path) -> Option<Place<'a>> {
    let is_exempt = |place: &Place| {
        is_cpp_library(place.file) || is_of_template(&read_source(&root.join(place.file)), place)
    };
    let mut places = warnings.lines().filter_map(place_in);
    places.find(|place| !is_exempt(place))
}

fn place_in(warning: &str) -> Option<Place<'_>> {
    let (start, _) = warning.rsplit_once(": declaration requires a global")?;
    let mut parts = start.rsplitn(4, ':').skip(1);
    Some(Place {
        column: parts.next()?.parse().ok()?,
        line: parts.next()?.parse().ok()?,
        file: Path::new(parts.next()?),
    })
}

/// Whether it is a template's static member, which has no fixed order in a plain compile either.
fn is_of_template(text: &str, place: &Place) -> bool {
    let lines = text
        .split_inclusive('\n')
        .take(place.line.saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + place.column.saturating_sub(1);
    let before = text.get(..offset).unwrap_or_default();
    let declaration = before.rsplit([';', '}']).next().unwrap_or_default();
    let declaration: String = declaration.split_whitespace().collect();
    declaration.ends_with(">::") && !declaration.contains("template<>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_library_and_the_members_of_templates_are_exempt() {
        let folder = tempfile::tempdir().unwrap();
        for (name, text, is_found) in [
            ("a: b.h", "int a;\r\nint x = f();", true),
            ("a.h", "vector<int>::iterator x = f();", true),
            ("a.h", "int A::x = f();", true),
            ("a.h", "template <>\nint A<1>::x = f();", true),
            ("a.h", "int a;\r\nB A<N>::x = f();", false),
            ("include/c++/a", "int x = f();", false),
        ] {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
            let line = text.lines().count();
            let column = text.lines().last().unwrap().find("x =").unwrap() + 1;
            let warning = format!(
                "{name}:{line}:{column}: warning: declaration requires a global constructor"
            );
            let found =
                first_ordered(&warning, folder.path()).map(|place| (place.file, place.line));
            assert_eq!(found, is_found.then_some((Path::new(name), line)), "{text}");
        }
    }
}
