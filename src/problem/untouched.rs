//! Sources that are still as a template made them.

use super::definition::Problem;
use super::role::is_named_solution;
use crate::config::Workspace;
use crate::files::{children, stem};
use crate::language::{Language, read_source, rename_main_class};
use crate::model::Source;
use crate::text::decode;

/// The variables that a template may hold.
pub const VARIABLES: [&str; 3] = ["title", "url", "date"];

/// Stands for any text in a line of a template.
const WILDCARD: &str = "\0";

/// The texts that a new source called `name` may start from: the user's, and ours.
pub fn templates_for(workspace: &Workspace, language: &Language, name: &str) -> Vec<String> {
    let mut templates = Vec::new();
    for path in children(&workspace.templates()) {
        let has_name = stem(&path).eq_ignore_ascii_case(name)
            || (name == "solution" && is_named_solution(&path));
        if has_name && language.owns(&path) {
            templates.push(read_source(&path));
        }
    }
    if let Some(built_in) = language.template(name) {
        templates.push(decode(&built_in));
    }
    templates
}

/// Whether `text` is `template`, whatever its variables and its main class were filled in with.
pub fn is_filled_from(text: &str, template: &str) -> bool {
    let mut pattern = rename_main_class(template, WILDCARD);
    for name in VARIABLES {
        pattern = pattern.replace(&format!("{{{{{name}}}}}"), WILDCARD);
    }
    let mut lines = text.trim_end().lines();
    for pattern in pattern.trim_end().lines() {
        if !lines.next().is_some_and(|line| matches(line, pattern)) {
            return false;
        }
    }
    lines.next().is_none()
}

/// Only the text before the first wildcard and after the last is compared.
fn matches(line: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(WILDCARD) else {
        return line == pattern;
    };
    let end = rest.rsplit(WILDCARD).next().unwrap_or_default();
    line.strip_prefix(start)
        .is_some_and(|rest| rest.ends_with(end))
}

/// Whether nobody has written anything in a solution, a `brute`, a generator or a validator yet.
pub fn is_untouched(workspace: &Workspace, problem: &Problem, source: &Source) -> bool {
    let Some(language) = problem.language_of(source) else {
        return false;
    };
    let text = read_source(&source.path);
    let names = ["solution", "brute", "generator", "validator"].iter();
    let mut templates = names.flat_map(|name| templates_for(workspace, language, name));
    let is_empty = text.trim().is_empty() && source.path.is_file();
    is_empty || templates.any(|template| is_filled_from(&text, &template))
}

/// Whether an `NA` of the problem comes from an output that may be right, and not from a template.
pub fn may_be_undecided(workspace: &Workspace, problem: &Problem) -> bool {
    let is_written = |source| !is_untouched(workspace, problem, source);
    problem.lacks_checker() && problem.solutions.iter().any(is_written)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filled_template_differs_only_in_its_variables_and_main_class() {
        let template = "// {{title}} at {{url}}.\nclass Main {\n}\n";
        for (text, expected) in [
            ("// Sum at a.b.\nclass Sum {\n}", true),
            ("// Sum at a.b\nclass Sum {\n}", false),
            ("// Sum at a.b.\nclass Sum {\n}\nint a;", false),
            ("// Sum at a.b.\nclass Sum {", false),
        ] {
            assert_eq!(is_filled_from(text, template), expected, "{text}");
        }
    }
}
