//! A built program, and how to start it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::Entry;
use crate::language::{
    BuildContext, BuildShortcut, Bundle, BundleOptions, Language, Recipe, STACK_VARIABLES, Stage,
    Unit, read_source, value,
};
use crate::model::{ByteSize, Capture, Profile, Source};
use crate::process::{Bounds, Request};

/// The JVM refuses more, and a thread's stack must fit in the address space many times over.
const LARGEST_THREAD_STACK: ByteSize = ByteSize::mib(1024);

/// The file of an entry that holds what the compiler said.
pub const COMPILER_OUTPUT: &str = "said";

/// A built program. Its files stay in the cache for as long as this lives.
#[derive(Debug)]
pub struct Program {
    source: Source,
    recipe: Recipe,
    stage: Stage,
    pub(super) entry: Entry,
    root: PathBuf,
    /// Tracing only words a crash better, and slows every start.
    may_be_traced: bool,
    pub was_cached: bool,
    /// Whether a crash is to print the stack.
    pub prints_stack: bool,
}

impl Program {
    /// The program that `entry` holds.
    pub(super) fn new(unit: Unit, entry: Entry, was_cached: bool) -> Self {
        let (source, recipe, root) = (
            unit.source.clone(),
            unit.recipe.clone(),
            unit.tools.root.to_owned(),
        );
        Self {
            source,
            recipe,
            stage: Stage::of(unit, entry.path()),
            entry,
            root,
            may_be_traced: unit.shortcut() != Some(BuildShortcut::QuickStart),
            was_cached,
            prints_stack: false,
        }
    }

    /// The language that it was built in.
    pub fn language(&self) -> &Language {
        &self.recipe.language
    }

    /// The package's files that it was built with, each with its path from its folder.
    pub fn included(&self) -> &[(PathBuf, PathBuf)] {
        &self.source.included
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> Vec<String> {
        self.language()
            .warnings_in(&read_source(&self.entry.path().join(COMPILER_OUTPUT)))
    }

    /// What was built; or the source, if that is what runs.
    pub fn path(&self) -> PathBuf {
        let built = ["program", "program.jar"].map(|name| self.entry.path().join(name));
        built
            .into_iter()
            .find(|path| path.exists())
            .unwrap_or(self.source.path.clone())
    }

    /// Turns a request to run it into one that opens it in a debugger.
    pub fn debug(&self, request: &mut Request, will_crash: bool) -> Result<()> {
        request.command =
            self.recipe
                .family()
                .debugger(&request.command, &self.stage.main, will_crash)?;
        // A sanitizer exits by itself, unless it is told to stop where a debugger can see.
        for variable in ["ASAN_OPTIONS", "UBSAN_OPTIONS"] {
            request.set(variable, "detect_leaks=0:abort_on_error=1");
        }
        Ok(())
    }

    /// Its source as one file, and the language that an online judge would build that in.
    pub fn bundle(
        &self,
        tools: BuildContext,
        options: BundleOptions,
    ) -> Result<(Bundle, Language)> {
        let unit = Unit {
            source: &self.source,
            recipe: &self.recipe,
            tools,
        };
        let bundle = self.recipe.family().bundle(unit, options)?;
        let language = self.language().for_bundle(&bundle);
        Ok((bundle, language))
    }

    /// Turns a request to run it into one for a server that runs it again and again, if its language has one.
    pub fn fork_server(&self, request: Request) -> Option<Request> {
        Some(Request {
            command: self
                .recipe
                .family()
                .fork_server(&request.command, &self.stage.main)?,
            ..request
        })
    }

    /// The standard that it was built in, if the default refused it.
    pub fn fallback_standard(&self) -> Option<&str> {
        self.recipe
            .standard
            .as_deref()
            .filter(|_| self.recipe.is_fallback)
    }

    /// How it was built.
    pub fn profile(&self) -> Profile {
        self.recipe.profile
    }

    /// False once someone has deleted the cache.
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
        let values = [
            value("source", [&self.stage.main]),
            value("program", [self.entry.path().join("program")]),
            value("dir", [self.source.home()]),
            value("class", [&self.stage.class]),
            value("memory_mib", [(memory.0 >> 20).to_string()]),
            value("stack_mib", [(thread_stack.0 >> 20).to_string()]),
            value("stack_bytes", [thread_stack.0.to_string()]),
        ];
        let mut command = self.recipe.run_command(&values);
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

        let mut request = Request::new(command, folder, bounds);
        request.bounds.stack = Some(memory);
        request.trace = self.may_be_traced && self.recipe.family().needs_tracing(self.profile());
        self.recipe.set_environment(&mut request, &values);
        STACK_VARIABLES
            .iter()
            .filter(|_| self.prints_stack)
            .for_each(|(name, value)| request.set(name, value));
        request
    }

    /// Rewrites its stderr, which names the copies of the sources, to name the user's own files.
    pub fn restore_names(&self, stderr: Capture) -> Capture {
        if stderr.is_empty() {
            return stderr;
        }
        stderr.map(|bytes| self.stage.restore_names(bytes, &self.source, &self.root))
    }
}
