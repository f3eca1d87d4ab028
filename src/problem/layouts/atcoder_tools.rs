//! The `metadata.json` of atcoder-tools.

use std::path::Path;

use serde::Deserialize;

use crate::model::{Mode, Tolerance};
use crate::problem::definition::Problem;
use crate::text::read_settings;

/// What it says of the solution, and of how to judge it.
#[derive(Deserialize)]
pub struct Metadata {
    pub code_filename: String,
    #[serde(default)]
    judge: Judge,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Judge {
    judge_type: String,
    diff: f64,
    error_type: String,
}

impl Metadata {
    /// `None` if the file is some other tool's.
    pub fn read(path: &Path) -> Option<Self> {
        serde_json::from_str(&read_settings(path).ok()?).ok()
    }

    /// Gives the problem its tolerance.
    pub fn apply(&self, problem: &mut Problem) {
        let Judge {
            judge_type,
            diff,
            error_type,
        } = &self.judge;
        if judge_type == "decimal" {
            let bound = |kind: &str| {
                if error_type.contains(kind) {
                    *diff
                } else {
                    0.0
                }
            };
            problem.settings.compare_as(Mode::Tokens);
            problem.settings.comparison.tolerance = Some(Tolerance {
                absolute: bound("absolute"),
                relative: bound("relative"),
                covers_integers: true,
            });
        }
    }
}
