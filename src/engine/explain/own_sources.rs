//! The user's own source files, and the lines in them that a program's reports point at.

use std::path::Path;

use crate::engine::plan::Plan;
use crate::files::Fingerprint;
use crate::language::{frames, is_header, read_source};
use crate::model::Frame;

/// The sources that a solution was built from.
pub struct OwnSources<'a> {
    plan: &'a Plan,
    root: &'a Path,
    pub paths: Vec<&'a Path>,
}

impl<'a> OwnSources<'a> {
    /// `inputs` are the files that the build read, and `root` is the workspace's folder.
    pub fn new(plan: &'a Plan, inputs: &'a Fingerprint, root: &'a Path) -> Self {
        let is_code = |path: &Path| plan.language.as_ref().is_some_and(|it| it.owns(path));
        let is_source = |path: &&Path| path.is_file() && (is_code(path) || is_header(path));
        Self {
            plan,
            root,
            paths: inputs.paths().filter(is_source).collect(),
        }
    }

    /// The frames among them in a crash report, innermost first.
    pub fn frames_in(&self, stderr: &str) -> Vec<Frame> {
        let lines = frames(stderr, &self.paths, self.root).into_iter();
        lines
            .filter_map(|(path, line)| self.frame(path, line))
            .collect()
    }

    /// `None` if the file has no such line.
    pub fn frame(&self, path: &Path, line: usize) -> Option<Frame> {
        let text = read_source(path);
        let source = text.lines().nth(line.checked_sub(1)?)?;
        Some(Frame {
            file: self.plan.problem.relative_name(path),
            line,
            source: source.trim().to_owned(),
        })
    }
}
