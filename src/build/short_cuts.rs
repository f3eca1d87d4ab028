//! What makes a draft build quick. None of it may be why a build fails, and none is used for a
//! verdict.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builder::{Builder, Job};
use super::compile::joined;
use super::includes::SOURCE_LIMIT;
use super::recipe::Recipe;
use crate::config::Family;
use crate::files::{Fingerprint, Lease, children, digest, extension};
use crate::model::Profile;
use crate::text::{decode, read_limited};

pub struct ShortCuts {
    pub flags: Vec<OsString>,
    state: Option<State>,
}

/// What `rustc` keeps from one draft to the next.
struct State {
    folder: Lease,
    _lock: File,
}

impl ShortCuts {
    pub fn find(builder: &Builder, job: Job, recipe: &Recipe) -> Result<Option<Self>> {
        match (recipe.profile, recipe.family()) {
            (Profile::Draft, Family::Rust) => Self::for_rust(builder, job, recipe),
            (Profile::Draft, Family::C) => Ok(Self::quicker_linker()),
            _ => Ok(None),
        }
    }

    /// Where the compiler must write. `rustc` reuses its work only if the paths stay the same.
    pub fn fixed_folder(&self) -> Option<&Path> {
        self.state.as_ref().map(|state| state.folder.path())
    }

    pub fn forget(self) {
        if let Some(state) = self.state {
            let _ = fs::remove_dir_all(state.folder.path());
        }
    }

    fn quicker_linker() -> Option<Self> {
        let linker = ["lld", "gold"]
            .into_iter()
            .find(|name| which::which(format!("ld.{name}")).is_ok())?;
        Some(Self {
            flags: vec![format!("-fuse-ld={linker}").into()],
            state: None,
        })
    }

    /// `None` while another process builds a draft of the same source.
    fn for_rust(builder: &Builder, job: Job, recipe: &Recipe) -> Result<Option<Self>> {
        let name = digest(&(job.source.path.as_os_str(), recipe.identity()));
        let mut folder = Lease::open(&builder.cache.folder(Path::new("incremental").join(name))?)?;
        folder.keep();
        let Some(lock) = File::create(folder.path().join("lock"))
            .ok()
            .filter(|lock| lock.try_lock().is_ok())
        else {
            return Ok(None);
        };
        // Fewer units than the default of 256 are quicker to reuse and to link.
        let mut flags = vec![
            joined("-Cincremental=", &folder.path().join("work")),
            "-Ccodegen-units=16".into(),
        ];
        if let Some(libraries) = shared_standard_library(builder, job, recipe)? {
            flags.extend([
                "-Cprefer-dynamic".into(),
                joined("-Clink-arg=-Wl,-rpath,", &libraries),
            ]);
        }
        Ok(Some(Self {
            flags,
            state: Some(State {
                folder,
                _lock: lock,
            }),
        }))
    }
}

/// The folder of a standard library that need not be linked in.
fn shared_standard_library(
    builder: &Builder,
    job: Job,
    recipe: &Recipe,
) -> Result<Option<PathBuf>> {
    let tools = builder.toolchains(job.settings, job.cancel);
    let said = recipe
        .compiler
        .as_ref()
        .map(|rustc| tools.fact(rustc, &["--print", "target-libdir"]));
    let holds_one = |folder: &PathBuf| {
        children(folder).any(|file| ["so", "dylib"].contains(&extension(&file).as_str()))
    };
    Ok(said
        .transpose()?
        .flatten()
        .map(PathBuf::from)
        .filter(holds_one))
}

/// The parts of `bits/stdc++.h` that a draft can do without. Even precompiled, these two have
/// their templates instantiated in every build.
pub fn needless_headers(recipe: &Recipe, sources: &Fingerprint) -> &'static [&'static str] {
    /// Every name that they declare holds one of these.
    const MARKS: [&str; 6] = [
        "filesystem",
        "future",
        "promise",
        "packaged_task",
        "async",
        "launch",
    ];
    let has_mark = |text: &str| MARKS.iter().any(|mark| text.contains(mark));
    let file_has_mark =
        |path: &Path| read_limited(path, SOURCE_LIMIT).is_ok_and(|bytes| has_mark(&decode(&bytes)));
    if recipe.profile != Profile::Draft
        || recipe.flags.iter().any(|flag| has_mark(flag))
        || sources.paths().any(file_has_mark)
    {
        &[]
    } else {
        &["filesystem", "future"]
    }
}
