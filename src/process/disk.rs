//! Free space and file permissions.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Whether writing in `folder` fails because the disk is full. A trial write also catches quotas.
pub fn is_full(folder: &Path) -> bool {
    use std::io::ErrorKind::{QuotaExceeded, StorageFull};
    let trial = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 16 << 10]));
    trial.is_err_and(|error| matches!(error.kind(), StorageFull | QuotaExceeded))
}

/// Lets everyone read and run the file.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}
