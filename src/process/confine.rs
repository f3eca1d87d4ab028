//! Keeps a program from reading or writing anywhere but in the places that it is given.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::protocol::Request;

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// The user's temporary folder comes first. One that is missing is `None`.
static TEMPORARY: LazyLock<[Option<PathBuf>; 3]> = LazyLock::new(|| {
    let folders = [std::env::temp_dir(), "/tmp".into(), "/dev/shm".into()];
    folders.map(|folder| folder.canonicalize().ok())
});

/// The real paths of the system's temporary folders.
pub fn temporary_folders() -> Vec<PathBuf> {
    TEMPORARY.iter().flatten().cloned().collect()
}

impl Request {
    /// Lets the program write only in its folder, to its own output, and in the system's temporary
    /// folders. A temporary folder that contains a `protected` path is left out.
    pub fn confine(&mut self, protected: &[PathBuf]) {
        let is_unprotected =
            |place: &PathBuf| !protected.iter().any(|path| path.starts_with(place));
        if !TEMPORARY[0].as_ref().is_some_and(is_unprotected) {
            self.set("TMPDIR", self.folder.clone());
        }
        let mut places = temporary_folders();
        places.retain(is_unprotected);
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
    use std::fs::{self, File, Metadata};
    use std::io;
    use std::os::fd::BorrowedFd;
    use std::os::unix::fs::MetadataExt;
    use std::sync::{LazyLock, Mutex};

    use landlock::{
        ABI, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, path_beneath_rules,
    };

    use super::Request;
    use crate::model::lock;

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
        /// The rules take a tenth of a small case's time, and the next case usually has the same.
        static LAST: Mutex<Option<(Identity, RulesetCreated)>> = Mutex::new(None);
        let mut files = Vec::new();
        for output in outputs {
            let file = File::from(output.try_clone_to_owned()?);
            if file.metadata()?.is_file() {
                files.push(file);
            }
        }
        let identity = identity(request, &files);
        let mut last = lock(&LAST);
        let rules = match last.take() {
            Some((same, rules)) if same == identity => rules,
            _ => rules(request, files)?,
        };
        let mut copy = Some(rules.try_clone()?);
        *last = Some((identity, rules));
        Ok(move || {
            if let Some(rules) = copy.take() {
                rules.restrict_self().map_err(io::Error::other)?;
            }
            Ok(())
        })
    }

    /// The devices and inodes of the writable places, of the readable ones, and of the outputs.
    /// Rules keep their inodes in use, so no new file can have the same numbers.
    type Identity = [Option<Vec<(u64, u64)>>; 3];

    fn identity(request: &Request, outputs: &[File]) -> Identity {
        let inode = |metadata: Metadata| (metadata.dev(), metadata.ino());
        let of_places =
            |places: &Vec<OsString>| places.iter().flat_map(fs::metadata).map(inode).collect();
        [
            request.writable.as_ref().map(of_places),
            request.readable.as_ref().map(of_places),
            Some(outputs.iter().flat_map(File::metadata).map(inode).collect()),
        ]
    }

    fn rules(request: &Request, outputs: Vec<File>) -> io::Result<RulesetCreated> {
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
        for file in outputs {
            let rule = PathBeneath::new(file, AccessFs::WriteFile | AccessFs::Truncate);
            // This fails for a file that has no path, which needs no rule.
            let _ = (&mut rules).add_rule(rule);
        }
        Ok(rules)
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
