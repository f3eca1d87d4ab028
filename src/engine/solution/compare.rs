//! Settings under which a wrong output would have passed.

use anyhow::Result;

use crate::model::{Comparison, Hint, Tolerance};
use crate::problem::Problem;

/// The tolerances that statements give, from the commonest up.
const TOLERANCES: [(&str, f64); 3] = [("1e-6", 1e-6), ("1e-4", 1e-4), ("1e-3", 1e-3)];

/// The first setting that makes the output pass, by `passes`.
pub fn find_hint(
    problem: &Problem,
    rules: Comparison,
    passes: impl Fn(Comparison) -> Result<bool>,
) -> Result<Option<Hint>> {
    let hint = |key, value| {
        Some(Hint {
            key,
            value,
            file: problem.settings_file(),
        })
    };
    if !rules.ignore_case
        && passes(Comparison {
            ignore_case: true,
            ..rules
        })?
    {
        return Ok(hint("ignore_case", "true"));
    }
    // A tolerance that someone has stated is not for us to loosen.
    for (text, error) in TOLERANCES.into_iter().filter(|_| rules.tolerance.is_none()) {
        if passes(Comparison {
            tolerance: Some(Tolerance {
                absolute: error,
                relative: error,
                covers_integers: false,
            }),
            ..rules
        })? {
            return Ok(hint("tolerance", text));
        }
    }
    Ok(None)
}
