//! File operations that have no portable form in the standard library.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The path that a tool has printed. It need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Makes `link` a symbolic link to `folder`.
pub fn link_folder(folder: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(folder, link)
}

/// Whether `path` is a regular file that has no other name.
pub fn is_only_name(path: &Path) -> bool {
    let metadata = path.symlink_metadata();
    metadata.is_ok_and(|metadata| metadata.is_file() && metadata.nlink() == 1)
}

/// A new file with no name. It is in memory, which is quicker than any folder.
#[cfg(target_os = "linux")]
pub fn unnamed_file(_folder: &Path) -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

/// A new file with no name, on the disk that holds `folder`.
#[cfg(not(target_os = "linux"))]
pub fn unnamed_file(folder: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder)
}
