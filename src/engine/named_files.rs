//! Solutions that open `ride.in` and `ride.out`, as USACO's and old UVa ones do.

use std::path::Path;

use crate::files::{file_name, stays_inside, stem};
use crate::language::read_source;
use crate::model::Data;
use crate::problem::{NamedFiles, Problem};

impl Problem {
    /// Makes `path` the solution.
    pub fn use_solution(&mut self, path: &Path) -> anyhow::Result<()> {
        let source = self.source_at(path)?;
        self.solutions.retain(|other| other.path != source.path);
        self.solutions.insert(0, source);
        self.has_default = true;
        Ok(())
    }

    /// Makes `path` the `brute`.
    pub fn use_brute(&mut self, path: &Path) -> anyhow::Result<()> {
        let source = self.source_at(path)?;
        self.helpers
            .retain(|helper| helper.0 != crate::problem::Role::Brute);
        self.helpers.push((crate::problem::Role::Brute, source));
        Ok(())
    }

    /// Sets `named_files` to those that the solution reopens its streams on, as many do off the judge.
    pub fn serve_local_files(&mut self) {
        let Some(source) = self.solutions.first() else {
            return;
        };
        let Some(language) = self.language_of(source).cloned() else {
            return;
        };
        let text = read_source(&source.path);
        let reopened = |stream: &str| {
            let name = language.reopened_file(&text, stream)?;
            stays_inside(Path::new(&name)).then_some(name)
        };
        self.named_files = self.named_files.take().or_else(|| {
            Some(NamedFiles {
                input: reopened("stdin")?,
                output: reopened("stdout"),
            })
        });
    }
    /// Sets `named_files`, if nothing states the streams and the solution names one of its own inputs.
    pub fn serve_named_files(&mut self) {
        let is_stated = self.states_streams
            || self.interactive
            || self.settings.input_file.is_some()
            || self.settings.output_file.is_some();
        let Some(source) = self.solutions.first().filter(|_| !is_stated) else {
            return;
        };
        let text = read_source(&source.path);
        let Some(language) = self.language_of(source).cloned() else {
            return;
        };
        let quotes = |words: &str| {
            language.has_string(&text, words) || language.has_string(&text, &format!("./{words}"))
        };
        // The name is often put together, as in `setIO("ride")`.
        let names = |name: &String| {
            quotes(name)
                || name
                    .rsplit_once('.')
                    .is_some_and(|(stem, ending)| quotes(stem) && quotes(&format!(".{ending}")))
        };
        self.named_files = self.cases.iter().find_map(|case| {
            let Data::File(path) = &case.input else {
                return None;
            };
            let input = Some(file_name(path)).filter(names)?;
            let outputs = case.files().skip(1).map(file_name).chain([
                format!("{}.out", stem(path)),
                input.replacen("in", "out", 1),
            ]);
            Some(NamedFiles {
                output: outputs.filter(|name| *name != input).find(names),
                input,
            })
        });
    }
}
