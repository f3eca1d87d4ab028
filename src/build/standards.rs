//! The search for a standard in which a source compiles.

use anyhow::Result;

use super::compile::Built;
use crate::language::{BuildKind, Recipe, Unit, comparable_error};

/// Tries `recipes` in order, but not those that must fail. The unit has the default recipe, and
/// `last_needed` is the other standard of its last build. `None` if a file changed meanwhile.
pub fn first_that_compiles(
    unit: Unit,
    recipes: &[Recipe],
    last_needed: Option<&String>,
    build_in: impl Fn(&Recipe) -> Result<Option<Built>>,
) -> Result<Option<Built>> {
    let default = unit.recipe;
    let older = default.older_site_standard();
    // A source that has needed another standard probably fails here only for that reason.
    let expects_mistake = unit.context.kind != BuildKind::Draft && last_needed.is_none();
    let mut failure = None;
    let mut is_plain = false;
    let mut hopeless = Vec::new();
    for recipe in recipes {
        let standard = recipe.standard.as_ref();
        let is_sites = older.is_some() && standard == older;
        if (is_plain && !is_sites) || standard.is_some_and(|one| hopeless.contains(&one)) {
            continue;
        }
        let built = build_in(recipe)?;
        let Some(Built::CompileError(output)) = &built else {
            return Ok(built);
        };
        is_plain |= recipe.standard == default.standard && recipe.is_plain_error(output);
        if expects_mistake && !is_plain && recipe.builds_like(default) {
            hopeless = hopeless_standards(default, output, &build_in)?;
        }
        // The errors in the source's own standard are the most useful.
        if !recipe.is_fallback || standard == last_needed {
            failure = built;
        }
    }
    Ok(failure)
}

/// Older standards that do not accept a source which has these `errors` in the `default` one. The
/// oldest are the quickest to try. If one has the same error, so do all those in between.
fn hopeless_standards<'a>(
    default: &'a Recipe,
    errors: &str,
    build_in: impl Fn(&Recipe) -> Result<Option<Built>>,
) -> Result<Vec<&'a String>> {
    let mut hopeless = Vec::new();
    let Some(error) = comparable_error(errors) else {
        return Ok(hopeless);
    };
    let mut older = default.older_standards();
    while let Some(oldest) = older.pop() {
        let Some(Built::CompileError(output)) = build_in(&default.in_standard(oldest))? else {
            break;
        };
        hopeless.push(oldest);
        if output.lines().any(|line| line == error) {
            hopeless.append(&mut older);
        }
    }
    Ok(hopeless)
}
