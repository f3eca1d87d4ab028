//! What a language needs beyond its row of data.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::build_kind::BuildShortcut;
use super::bundle::{Bundle, BundleOptions};
use super::debugger::native_debugger;
use super::definition::Language;
use super::recipe::Recipe;
use super::source_file::read_source;
use super::stage::Stage;
use super::toolchain::{BuildContext, Tool};
use crate::cache::{Entry, Lease};
use crate::files::{Fingerprint, extension, resolve};
use crate::model::{ByteSize, Profile, Source};
use crate::text::{list, shown};

/// A source, with all that is needed to build it.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub source: &'a Source,
    pub recipe: &'a Recipe,
    pub tools: BuildContext<'a>,
}

impl Unit<'_> {
    /// What its build takes short cuts for, if it takes any.
    pub fn shortcut(&self) -> Option<BuildShortcut> {
        match self.recipe.profile {
            Profile::Draft => Some(BuildShortcut::QuickBuild),
            Profile::Judge => self
                .tools
                .kind
                .shortcut()
                .filter(|&aim| self.recipe.language.has_shortcut(aim)),
            _ => None,
        }
    }
    /// Whether the file is one of a package's, which the judge has too.
    pub fn is_given(&self, path: &Path) -> bool {
        self.source
            .included
            .iter()
            .any(|(given, _)| resolve(given) == path)
    }

    /// Whether the file is data, which names no other file and must stay as it is.
    pub fn is_data(&self, path: &Path) -> bool {
        path != self.source.path && self.recipe.family().is_data(&self.recipe.language, path)
    }
}

/// Flags of ours for a build, and the cached things that they name.
#[derive(Default)]
pub struct Additions {
    pub flags: Vec<OsString>,
    pub entries: Vec<Entry>,
}

/// The error for a library of the user's that does not compile. Holds what the compiler said.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What makes a build quick, or its program quick to start. None of it may be why a build fails.
pub struct ShortCuts {
    pub flags: Vec<OsString>,
    /// Where the compiler must write, to reuse its earlier work; and the lock on that folder.
    pub folder: Option<(Lease, File)>,
}

/// How a group of languages names other files, and what its tools need.
pub trait Family: Sync {
    /// The files that `text`, at `path`, may make the compiler or the runtime read, present or not.
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf>;

    /// Whether the compiler runs in a scratch folder, since it may leave files where it runs.
    fn litters(&self) -> bool {
        false
    }

    /// Makes the recipe fit for where its commands run.
    fn adjust(&self, _recipe: &mut Recipe, _root: &Path) {}

    /// The compiler that `path` would start, if going straight there is quicker.
    fn real_tool(
        &self,
        path: PathBuf,
        _language: &Language,
        _tools: BuildContext,
    ) -> Result<PathBuf> {
        Ok(path)
    }

    /// Whether `compiler` takes the flag of a standard.
    fn knows_standard(&self, _compiler: &Tool, _flag: &str, _tools: BuildContext) -> Result<bool> {
        Ok(true)
    }

    /// Whether the file is read as data, so that it must stay as it is.
    fn is_data(&self, _language: &Language, _path: &Path) -> bool {
        false
    }

    /// The stem that the main file must have, and the class to run, where the language has such rules.
    fn main_class(&self, _path: &Path) -> Option<(String, String)> {
        None
    }

    /// Builds the libraries that `sources` name, or all that there are. If one of the user's own does
    /// not compile, the error is a `Refusal`.
    fn libraries(
        &self,
        _unit: Unit,
        _sources: &Fingerprint,
        _wants_all: bool,
    ) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// Whether a refusal may be for want of a library that goes by another name in the sources.
    fn lacks_library(&self, _unit: Unit, _said: &str) -> bool {
        false
    }

    /// Prepares `entry` for one run of the compiler on `sources`.
    fn additions(
        &self,
        _unit: Unit,
        _stage: &Stage,
        _entry: &Path,
        _sources: &Fingerprint,
    ) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// What its short cuts can do for a judge build.
    fn judge_shortcut(&self) -> Option<BuildShortcut> {
        None
    }

    /// The command that runs the program that `run` starts on one input after another, by forking.
    fn fork_server(&self, _run: &[OsString], _source: &Path) -> Option<Vec<OsString>> {
        None
    }

    /// For a build that has an aim.
    fn short_cuts(&self, _unit: Unit) -> Result<Option<ShortCuts>> {
        Ok(None)
    }

    /// The command that opens the program that `run` starts in a debugger, with `DEBUGGER_INPUT` on its stdin.
    fn debugger(&self, run: &[OsString], source: &Path, will_crash: bool) -> Result<Vec<OsString>> {
        ensure!(
            run.first()
                .is_some_and(|program| Path::new(program).ends_with("program")),
            "no debugger is known for this language; `judge build --profile debug` \
             gives the program for one of your own"
        );
        native_debugger(run, extension(source) == "rs", will_crash)
    }

    /// The source, with all of the user's that it needs in the one file.
    fn bundle(&self, unit: Unit, options: BundleOptions) -> Result<Bundle> {
        let (language, main) = (&unit.recipe.language, resolve(&unit.source.path));

        let others = options.inputs.paths().filter(|path| {
            *path != main && language.owns(path) && path.is_file() && !unit.is_given(path)
        });
        let others = list(others.map(shown));
        ensure!(
            others.is_empty(),
            "{} uses {others}, and {} cannot be bundled; copy that code into it",
            shown(&main),
            language.name
        );
        Ok(read_source(&main).into())
    }

    /// What to add to a compiler's refusal, from a line break on.
    fn advice(&self, _said: &str) -> &'static str {
        ""
    }

    /// Whether a stack overflow looks like any other crash, so that only tracing can tell.
    fn needs_tracing(&self, _profile: Profile) -> bool {
        false
    }

    /// What an overflow of a stack of `size` may mean, other than endless recursion.
    fn stack_advice(&self, size: ByteSize) -> String {
        format!("its local variables need more than {size}")
    }

    /// What a trap means in `profile`, if it has checks that end in one.
    fn trap_meaning(&self, _profile: Profile) -> Option<&'static str> {
        None
    }
}

/// The value of a language's `family` key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FamilyName {
    Rust,
    C,
    Java,
    Python,
    #[default]
    Generic,
}

impl FamilyName {
    /// The family's code.
    pub(super) fn get(self) -> &'static dyn Family {
        match self {
            Self::Rust => &super::rust::Rust,
            Self::C => &super::c::C,
            Self::Java => &super::java::Java,
            Self::Python => &super::python::Python,
            Self::Generic => &super::generic::Generic,
        }
    }
}
