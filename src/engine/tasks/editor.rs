//! Describes the problems' programs to the user's editor.

use crate::engine::context::Context;
use crate::language::describe_to_editor;
use crate::problem::Found;

/// A problem that cannot be read is left out.
pub fn describe_problems(context: Context, problems: &[Found]) {
    let mut programs = Vec::new();
    for found in problems {
        if let Ok(problem) = found.load(context.workspace) {
            for source in problem.programs() {
                programs.push((source.clone(), problem.settings.languages.clone()));
            }
        }
    }
    let build_context = context.build_context(&context.workspace.settings);
    describe_to_editor(build_context, programs.into_iter());
}
