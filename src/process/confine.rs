//! Keeps a program from reading or writing anywhere but in the places that it is given.

use std::path::{Path, PathBuf};

use super::protocol::Request;

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The real paths of the system's temporary folders.
pub fn temporary_folders() -> Vec<PathBuf> {
    let folders = [std::env::temp_dir(), "/tmp".into(), "/dev/shm".into()];
    folders.iter().flat_map(|it| it.canonicalize()).collect()
}

impl Request {
    /// Lets the program write only in its folder, to its own output, and in the system's temporary
    /// folders. A temporary folder that contains a `protected` path is left out.
    pub fn confine(&mut self, protected: &[PathBuf]) {
        let is_unprotected = |place: &Path| {
            place
                .canonicalize()
                .is_ok_and(|real| !protected.iter().any(|path| path.starts_with(&real)))
        };
        if !is_unprotected(&std::env::temp_dir()) {
            self.set("TMPDIR", self.folder.clone());
        }
        let mut places = temporary_folders();
        places.retain(|place| is_unprotected(place));
        places.extend(DEVICES.map(PathBuf::from));
        places.push(self.folder.clone().into());
        self.writable = Some(places.into_iter().map(Into::into).collect());
    }

    /// Adds a file to what a confined program may write.
    pub fn allow_writing(&mut self, path: &Path) {
        if let Some(places) = &mut self.writable {
            places.push(path.into());
        }
    }
}

pub use system::{can_confine, pre_exec_hook};

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::OsString;
    use std::fs::File;
    use std::io;
    use std::os::fd::BorrowedFd;
    use std::sync::LazyLock;

    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
        RulesetCreatedAttr, path_beneath_rules,
    };

    use super::Request;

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

    /// Runs between `fork` and `exec`. It allows only the request's places, and the files behind
    /// `outputs`.
    pub fn pre_exec_hook(
        request: &Request,
        outputs: [BorrowedFd; 2],
    ) -> io::Result<impl FnMut() -> io::Result<()> + use<>> {
        let writes = AccessFs::from_write(ABI::V3);
        let reads = AccessFs::ReadFile | AccessFs::ReadDir;
        let mut handled = writes;
        if request.readable.is_some() {
            handled |= reads;
        }
        // Without a rule, Landlock would refuse to move a file to another folder.
        let everywhere = [OsString::from("/")];
        let writable = request.writable.as_deref().unwrap_or(&everywhere);
        let readable = request.readable.iter().flatten();
        let mut rules = Ruleset::default()
            .handle_access(handled)
            .and_then(Ruleset::create)
            .and_then(|rules| rules.add_rules(path_beneath_rules(writable, writes)))
            .and_then(|rules| rules.add_rules(path_beneath_rules(readable, reads)))
            .map_err(io::Error::other)?;
        // Writing to `/dev/stdout` opens the file again, which needs a rule.
        for output in outputs {
            let file = File::from(output.try_clone_to_owned()?);
            if file.metadata()?.is_file() {
                let rule = PathBeneath::new(file, AccessFs::WriteFile | AccessFs::Truncate);
                // This fails for a file that has no path, which needs no rule.
                let _ = (&mut rules).add_rule(rule);
            }
        }
        let mut rules = Some(rules);
        Ok(move || {
            if let Some(rules) = rules.take() {
                rules.restrict_self().map_err(io::Error::other)?;
            }
            Ok(())
        })
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::os::fd::BorrowedFd;

    use super::Request;

    /// Only Linux can.
    pub fn can_confine() -> bool {
        false
    }

    /// A hook that does nothing.
    pub fn pre_exec_hook(
        _request: &Request,
        _outputs: [BorrowedFd; 2],
    ) -> io::Result<impl FnMut() -> io::Result<()> + use<>> {
        Ok(|| Ok(()))
    }
}
