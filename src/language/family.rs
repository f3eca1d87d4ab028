//! What a language needs beyond its row of data.

use std::ffi::OsString;
use std::fmt;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::background::Hold;
use super::bundle::Bundler;
use super::debugger::Debugger;
use super::definition::Language;
use super::recipe::Recipe;
use super::sampler::Sampler;
use super::stage::Stage;
use super::toolchain::{BuildContext, Tool};
use super::unit::Unit;
use crate::cache::{Cache, Entry, Lease};
use crate::files::Fingerprint;
use crate::model::Profile;
use crate::process::Request;

/// How a group of languages is built.
pub trait Family: Runtime + Bundler + Debugger + Sync {
    /// The files that `text`, at `path`, may make the compiler or the runtime read, present or not.
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf>;

    /// The compiler that `path` would start, if starting it directly is quicker.
    fn real_tool(&self, path: PathBuf, _: &Language, _: BuildContext) -> Result<PathBuf> {
        Ok(path)
    }

    /// Whether `compiler` accepts the flag of a standard, or of a site.
    fn knows_flag(
        &self,
        _compiler: &Tool,
        _: &Language,
        _flag: &str,
        _: BuildContext,
    ) -> Result<bool> {
        Ok(true)
    }

    /// The folders that its tools need, other than those that they are installed in.
    fn tool_folders(&self, _: Unit) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    /// The folder in which the compiler runs. `scratch` is an empty one.
    fn build_folder(&self, unit: Unit, _scratch: &Path) -> Result<PathBuf> {
        Ok(unit.context.root.to_owned())
    }

    /// Adapts a new recipe to its package, and to the folders in which its commands run.
    fn adjust(&self, _: &mut Recipe, _: BuildContext) -> Result<()> {
        Ok(())
    }

    /// Builds the libraries that `sources` name, or all that there are. If one of the user's own
    /// does not compile, the error is a `LibraryCompileError`.
    fn libraries(&self, _: Unit, _sources: &Fingerprint, _wants_all: bool) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// Whether the compiler may have failed because the sources call a library by another name.
    fn lacks_library(&self, _: Unit, _output: &str) -> bool {
        false
    }

    /// Prepares the folder `entry` for one run of the compiler on `sources`.
    fn additions(
        &self,
        _: Unit,
        _: &Stage,
        _entry: &Path,
        _sources: &Fingerprint,
    ) -> Result<Additions> {
        Ok(Additions::default())
    }

    /// Whether a shortcut could change what the program of these `sources` does.
    fn needs_exact_build(&self, _: Unit, _sources: &Fingerprint) -> bool {
        false
    }

    /// How to take the shortcut that the unit asks for.
    fn shortcuts(&self, _: Unit) -> Result<Option<Shortcuts>> {
        Ok(None)
    }
}

/// How a family's programs start, and what their crashes mean.
pub trait Runtime {
    /// A command like `run` that forks for each input, so that the runtime starts only once.
    fn fork_server(&self, _run: &[OsString], _source: &Path) -> Option<Vec<OsString>> {
        None
    }

    /// What finds the modules that its programs load while they run, if they do.
    fn module_finder(&self) -> Option<&'static dyn ModuleFinder> {
        None
    }

    /// What finds the lines that take its time, if anything can.
    fn sampler(&self) -> Option<&'static dyn Sampler> {
        None
    }

    /// Whether a stack overflow looks like any other crash, so that only tracing can tell.
    fn needs_tracing(&self, _profile: Profile) -> bool {
        false
    }

    /// What a stack overflow may mean, other than endless recursion.
    fn stack_advice(&self) -> &'static str {
        "too deep, or a local array is too large"
    }

    /// Whether its integers cannot overflow.
    fn has_unbounded_integers(&self) -> bool {
        false
    }

    /// What a trap means in `profile`, if that has checks that end in one.
    fn trap_meaning(&self, _profile: Profile) -> Option<&'static str> {
        None
    }
}

/// A program runs from a copy, in an empty folder. This lets it find the modules that it would find
/// from its own folder, and lists them, since only a run knows for sure which they are.
pub trait ModuleFinder {
    /// Adds the finder to a run of the program in `entry`. `folders` are those in which the user
    /// may start it. It will add lines to the file `log`.
    fn install(&self, request: &mut Request, entry: &Path, folders: [&Path; 2], log: &Path);

    /// The user's files that a log names, present or not.
    fn files_in(&self, log: &str) -> Vec<PathBuf>;
}

/// Flags that we add to a build, and the cache entries that they name.
#[derive(Default)]
pub struct Additions {
    pub flags: Vec<OsString>,
    pub entries: Vec<Entry>,
    /// The user's sources that the compiler must be given, since it would not find them.
    pub sources: Vec<PathBuf>,
    pub header: Option<PrecompiledHeader>,
    /// Background work that waits for this build, since it would slow the build even from another core.
    pub hold: Option<Hold>,
}

/// A precompiled header that a build may use. It must never make a build fail.
pub struct PrecompiledHeader {
    pub flags: Vec<OsString>,
    pub entry: Entry,
    /// Each name that the compiler's messages get from it, and the user's name for that place.
    pub renames: Vec<(String, String)>,
}

impl PrecompiledHeader {
    /// Whether the header could be the cause of these errors. It does not keep all of a compiler's
    /// state: its switches for warnings, its built-in functions, and the files that it has read.
    pub fn may_cause(&self, errors: &str) -> bool {
        const MARKS: [&str; 8] = [
            "PCH",
            "precompiled",
            "internal compiler error",
            "frontend command failed",
            "-Werror",
            "always_inline",
            "__builtin_ia32",
            "redefinition",
        ];
        MARKS.iter().any(|mark| errors.contains(mark))
    }
}

/// The compiler's output for a library of the user's that does not compile.
#[derive(Debug)]
pub struct LibraryCompileError(pub String);

impl fmt::Display for LibraryCompileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What makes a build quick, or its program quick to start. It must never make a build fail.
pub struct Shortcuts {
    pub flags: Vec<OsString>,
    /// Where the compiler must write, to reuse its earlier work.
    pub folder: Option<WorkFolder>,
}

/// A folder in the cache in which a compiler keeps its work between builds.
pub struct WorkFolder {
    lease: Lease,
    lock: File,
}

impl WorkFolder {
    pub fn open(cache: &Cache, name: &str) -> Result<Self> {
        let mut lease = Lease::open(&cache.folder(Path::new("incremental").join(name))?)?;
        lease.keep();
        let lock = File::create(lease.path().join("lock"))?;
        Ok(Self { lease, lock })
    }

    /// Keeps other builds out, until this is dropped.
    pub(super) fn try_lock(&self) -> Result<(), TryLockError> {
        self.lock.try_lock()
    }

    pub fn path(&self) -> &Path {
        self.lease.path()
    }
}
