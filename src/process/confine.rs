//! Keeps a program from writing anywhere but in the places that it is given.

use std::path::{Path, PathBuf};

use super::protocol::Request;

impl Request {
    /// Lets it write only in its folder, to its own output, and in those of the system's scratch
    /// places that hold nothing of `protected`.
    pub fn confine(&mut self, protected: &[PathBuf]) {
        const DEVICES: [&str; 5] = [
            "/dev/null",
            "/dev/zero",
            "/dev/full",
            "/dev/random",
            "/dev/urandom",
        ];
        let is_free = |place: &Path| {
            place
                .canonicalize()
                .is_ok_and(|real| !protected.iter().any(|path| path.starts_with(&real)))
        };
        let temporary = std::env::temp_dir();
        if !is_free(&temporary) {
            self.set("TMPDIR", self.folder.clone());
        }
        let shared = [temporary, "/tmp".into(), "/dev/shm".into()]
            .into_iter()
            .filter(|place| is_free(place));
        let places = shared.map(Into::into).chain(DEVICES.map(Into::into));
        self.writable = Some(places.chain([self.folder.clone()]).collect());
    }

    /// Adds a file to what a confined program may write.
    pub fn allow_writing(&mut self, path: &Path) {
        self.writable
            .iter_mut()
            .for_each(|places| places.push(path.into()));
    }
}

pub use system::{can_confine, confiner};

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::OsString;
    use std::fs::File;
    use std::io;
    use std::os::fd::OwnedFd;
    use std::sync::LazyLock;

    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
        RulesetCreatedAttr, path_beneath_rules,
    };

    /// Whether this system has Landlock.
    pub fn can_confine() -> bool {
        static HAS_LANDLOCK: LazyLock<bool> = LazyLock::new(|| {
            let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
            strict
                .handle_access(AccessFs::WriteFile)
                .and_then(Ruleset::create)
                .is_ok()
        });
        *HAS_LANDLOCK
    }

    /// The step between `fork` and `exec` that allows only `places`, and the files behind `outputs`.
    pub fn confiner(
        places: &[OsString],
        outputs: [&OwnedFd; 2],
    ) -> io::Result<impl FnMut() -> io::Result<()> + use<>> {
        let writes = AccessFs::from_write(ABI::V3);
        let rules = Ruleset::default()
            .handle_access(writes)
            .and_then(Ruleset::create);
        let mut rules = rules
            .and_then(|rules| rules.add_rules(path_beneath_rules(places, writes)))
            .map_err(io::Error::other)?;
        // `/dev/stdout` opens the file anew.
        for output in outputs {
            let file = File::from(output.try_clone()?);
            if file.metadata()?.is_file() {
                let rule = PathBeneath::new(file, AccessFs::WriteFile | AccessFs::Truncate);
                // A file that no path leads to takes no rule, and needs none.
                let _ = (&mut rules).add_rule(rule);
            }
        }
        let mut rules = Some(rules);
        Ok(move || {
            rules
                .take()
                .map(|rules| rules.restrict_self())
                .transpose()
                .map(drop)
                .map_err(io::Error::other)
        })
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::ffi::OsString;
    use std::io;
    use std::os::fd::OwnedFd;

    /// Only Linux can.
    pub fn can_confine() -> bool {
        false
    }

    /// A step that does nothing.
    pub fn confiner(
        _places: &[OsString],
        _outputs: [&OwnedFd; 2],
    ) -> io::Result<impl FnMut() -> io::Result<()> + use<>> {
        Ok(|| Ok(()))
    }
}
