//! Warnings about helpers that do not do what their names suggest.

use super::definition::Problem;
use super::role::{HelperName, Role};
use super::untouched::is_filled_from;
use crate::language::read_source;
use crate::model::Source;
use crate::text::{decode, shown};

/// One for each helper that judges by a template's example, and one for an unused `nextpass`.
pub fn helper_warnings(problem: &Problem) -> Vec<String> {
    let mut warnings = Vec::new();
    for (role, source) in &problem.helpers {
        let decides = matches!(role, Role::Checker | Role::Interactor | Role::Nextpass);
        if decides && is_built_in_example(problem, *role, source) {
            warnings.push(format!(
                "{} is still the template, so the verdict is about its example; fill it in",
                shown(&source.path)
            ));
        }
    }
    for source in problem.solutions.iter().skip(1) {
        if HelperName::of(&source.path).is_some_and(|name| name.role == Role::Nextpass) {
            let path = shown(&source.path);
            warnings.push(match problem.passes {
                None => format!(
                    "{path} is not used, since the solution runs once; to run it twice, set \
                     `passes = 2` in {}",
                    shown(&problem.settings_file())
                ),
                Some(_) => format!(
                    "{path} is not used as a helper; that must be called nextpass, and be in {}",
                    shown(&problem.folder)
                ),
            });
        }
    }
    warnings
}

/// A template of the user's own may be a whole helper, so only ours count.
fn is_built_in_example(problem: &Problem, role: Role, source: &Source) -> bool {
    let template = problem
        .language_of(source)
        .and_then(|it| it.template(role.name()));
    template.is_some_and(|it| is_filled_from(&read_source(&source.path), &decode(&it)))
}
