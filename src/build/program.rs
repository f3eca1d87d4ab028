use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::cache::Entry;
use super::recipe::{Recipe, value};
use super::staging::Stage;
use crate::config::{Family, Language};
use crate::model::{ByteSize, Capture, Profile};
use crate::problem::Source;
use crate::process::{Bounds, Request};

/// The JVM refuses more, and a thread's stack must fit in the address space many times over.
const LARGEST_THREAD_STACK: ByteSize = ByteSize::mib(1024);

/// A built program. Its files stay in the cache for as long as this lives.
#[derive(Debug)]
pub struct Program {
    pub(super) source: Source,
    pub(super) recipe: Recipe,
    pub(super) stage: Stage,
    pub(super) entry: Entry,
    pub(super) root: PathBuf,
    pub was_cached: bool,
}

impl Program {
    pub fn language(&self) -> &Language {
        &self.recipe.language
    }

    pub fn profile(&self) -> Profile {
        self.recipe.profile
    }

    pub fn is_present(&self) -> bool {
        self.entry.is_present()
    }

    /// How to run it in `folder`. The stack may grow to `memory`.
    pub fn request(
        &self,
        arguments: &[OsString],
        folder: &Path,
        bounds: Bounds,
        memory: ByteSize,
    ) -> Request {
        let thread_stack = memory.min(LARGEST_THREAD_STACK);
        let home = self.source.path.parent().unwrap_or(&self.root);
        let mut command = self.recipe.run_command(&[
            value("source", [&self.stage.main]),
            value("program", [self.entry.path().join("program")]),
            value("dir", [home]),
            value("class", [&self.stage.class]),
            value("memory_mib", [(memory.0 >> 20).to_string()]),
            value("stack_mib", [(thread_stack.0 >> 20).to_string()]),
        ]);
        // The program runs in a scratch folder, where a path from the workspace would not lead.
        for word in command
            .iter_mut()
            .filter(|word| word.as_encoded_bytes().contains(&b'/'))
        {
            if Path::new(word).is_relative() && self.root.join(&word).is_file() {
                *word = self.root.join(&word).into();
            }
        }
        command.extend_from_slice(arguments);

        let mut request = Request::new(
            command,
            folder,
            Bounds {
                stack: Some(memory),
                ..bounds
            },
        );
        request.trace = self.recipe.family() == Family::C && self.profile() != Profile::Sanitize;
        match self.recipe.family() {
            Family::Rust => request.set("RUST_MIN_STACK", thread_stack.0.to_string()),
            // Nobody frees memory in a contest, and the leak check does not work under tracing.
            Family::C => request.set("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:color=never"),
            Family::Python => {
                request.set("PYTHONDONTWRITEBYTECODE", "1");
                request.set("PYTHONUTF8", "1");
                if self.stage.is_copy() {
                    request.set("PYTHONPATH", home);
                }
            }
            Family::Java | Family::Other => {}
        }
        request
    }

    /// Its stderr, naming the user's own files.
    pub fn explain(&self, stderr: Capture) -> Capture {
        if stderr.is_empty() {
            return stderr;
        }
        stderr.map(|bytes| self.stage.restore_names(bytes, &self.source, &self.root))
    }
}
