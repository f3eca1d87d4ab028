//! Solutions that open `ride.in` and `ride.out`, as USACO's and old UVa ones do.

use std::path::Path;

use crate::files::{file_name, stays_inside, stem};
use crate::language::{Language, read_source};
use crate::model::{Data, Source};
use crate::problem::{Case, Problem};

/// The names under which a solution is also given its input, and may leave its output.
#[derive(Clone, Debug)]
pub struct NamedFiles {
    pub input: String,
    pub output: Option<String>,
}

impl NamedFiles {
    /// The files of a case that the source names. `None` if the problem states how to read and write.
    pub fn named_by(source: &Source, language: &Language, problem: &Problem) -> Option<Self> {
        let is_stated = problem.states_streams
            || problem.interactive
            || problem.settings.input_file.is_some()
            || problem.settings.output_file.is_some();
        if is_stated {
            return None;
        }
        let text = read_source(&source.path);
        let is_named = |name: &str| language.names_file(&text, name);
        let mut cases = problem.cases.iter();
        cases.find_map(|case| Self::of_case(case, is_named))
    }

    /// The files that the source reopens its streams on, as many do when they run locally.
    pub fn reopened_by(source: &Source, language: &Language) -> Option<Self> {
        let text = read_source(&source.path);
        let reopened = |stream: &str| {
            let name = language.reopened_file(&text, stream);
            name.filter(|name| stays_inside(Path::new(name)))
        };
        Some(Self {
            input: reopened("stdin")?,
            output: reopened("stdout"),
        })
    }

    fn of_case(case: &Case, is_named: impl Fn(&str) -> bool) -> Option<Self> {
        let Data::File(path) = &case.input else {
            return None;
        };
        let input = file_name(path);
        if !is_named(&input) {
            return None;
        }
        let mut outputs: Vec<String> = case.files().skip(1).map(file_name).collect();
        outputs.push(format!("{}.out", stem(path)));
        outputs.push(input.replacen("in", "out", 1));
        let output = outputs
            .into_iter()
            .find(|name| *name != input && is_named(name));
        Some(Self { input, output })
    }
}
