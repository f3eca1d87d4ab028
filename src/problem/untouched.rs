//! Sources that are still as a template made them.

use super::definition::Problem;
use super::pairing::is_named_solution;
use crate::config::Workspace;
use crate::files::{children, stem};
use crate::language::{Language, read_source};
use crate::model::Source;
use crate::text::decode;

/// The variables that a template may hold.
pub const VARIABLES: [&str; 3] = ["title", "url", "date"];

/// The texts that a new source called `name` may start from: the user's, and ours.
pub fn templates_for(workspace: &Workspace, language: &Language, name: &str) -> Vec<String> {
    let own = children(&workspace.templates()).filter(|path| {
        language.owns(path)
            && (stem(path).eq_ignore_ascii_case(name)
                || (name == "solution" && is_named_solution(path)))
    });
    own.map(|path| read_source(&path))
        .chain(language.template(name).map(|bytes| decode(&bytes)))
        .collect()
}

/// Whether `text` is `template`, whatever its variables and its main class were filled in with.
pub fn is_filled_from(text: &str, template: &str) -> bool {
    let pattern = VARIABLES.iter().fold(
        template.replace("class Main", "class \0"),
        |pattern, name| pattern.replace(&format!("{{{{{name}}}}}"), "\0"),
    );
    let fits =
        |(line, pattern): (&str, &str)| match (pattern.split_once('\0'), pattern.rsplit_once('\0'))
        {
            (Some((start, _)), Some((_, end))) => line
                .strip_prefix(start)
                .is_some_and(|rest| rest.ends_with(end)),
            _ => line == pattern,
        };
    let mut lines = text.trim_end().lines();
    pattern
        .trim_end()
        .lines()
        .all(|pattern| lines.next().is_some_and(|line| fits((line, pattern))))
        && lines.next().is_none()
}

/// Whether nobody has written anything in a solution, a `brute` or a generator yet.
pub fn is_untouched(workspace: &Workspace, problem: &Problem, source: &Source) -> bool {
    let (text, names) = (
        read_source(&source.path),
        ["solution", "brute", "generator"],
    );
    let mut templates = problem
        .language_of(source)
        .into_iter()
        .flat_map(|language| names.map(|name| templates_for(workspace, language, name)))
        .flatten();
    templates.any(|template| is_filled_from(&text, &template))
}
