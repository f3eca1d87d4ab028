//! Scratch folders. Each serves one case at a time, and is used again for the next.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use walkdir::WalkDir;

use super::folder::Cache;
use super::lease::Lease;
use crate::files::{is_only_name, unnamed_file};
use crate::model::{Data, lock};
use crate::text::{copy_clean, is_clean, shown};

/// The scratch files of one case.
pub struct Slot {
    lease: Lease,
    cache: Cache,
}

impl Slot {
    /// The name of the file that holds the last program's output.
    pub const OUTPUT: &str = "output";

    /// The path of the file `name` in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.lease.path().join(name)
    }

    /// An empty file, in place of any earlier one.
    pub fn create(&self, name: &str) -> Result<File> {
        let path = self.path(name);
        // Truncating a file makes some file systems write it to the disk.
        let _ = fs::remove_file(&path);
        File::create(path).with_context(|| self.cache.cannot_write())
    }

    /// The file `OUTPUT`, empty. It is the same file for each run, if that is safe, since a new one
    /// costs more and needs new rules for confinement.
    pub fn empty_output(&self) -> Result<File> {
        let path = self.path(Self::OUTPUT);
        // Some file systems write a file to the disk when the handle that emptied it is closed.
        // So another handle does the writing.
        if is_only_name(&path)
            && File::create(&path).is_ok()
            && let Ok(file) = File::options().write(true).open(&path)
        {
            return Ok(file);
        }
        self.create(Self::OUTPUT)
    }

    /// A copy of a file, with no name, for a program to read as its stdin.
    pub fn unnamed_copy(&self, path: &Path) -> Result<File> {
        let mut source = self.open(path)?;
        let copy = unnamed_file(self.lease.path()).and_then(|mut copy| {
            io::copy(&mut source, &mut copy)?;
            copy.rewind()?;
            Ok(copy)
        });
        copy.with_context(|| self.cache.cannot_write())
    }

    /// Writes `bytes` to the file `name`, and returns its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let written = self.create(name)?.write_all(bytes);
        written.with_context(|| self.cache.cannot_write())?;
        Ok(self.path(name))
    }

    /// A place for a program to run in, with nothing left from the last one.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        let is_empty = path.read_dir().is_ok_and(|mut all| all.next().is_none());
        if !is_empty {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| self.cache.cannot_write())?;
        }
        Ok(path)
    }

    /// The path of the clean form of `data`: the user's own file if that is clean, else `name`.
    pub fn clean(&self, data: &Data, name: &str) -> Result<PathBuf> {
        let path = match data {
            Data::Bytes(bytes) => return self.write_clean(bytes.as_slice(), name),
            Data::File(path) => path,
        };
        let mut file = self.open(path)?;
        if is_clean(&mut file).map_err(|cause| unreadable(path, &cause))? {
            return Ok(path.clone());
        }
        self.write_clean(file, name)
    }

    /// A copy of a file, to hand to a program that must neither change nor find the original.
    pub fn copy(&self, path: &Path, name: &str) -> Result<PathBuf> {
        io::copy(&mut self.open(path)?, &mut self.create(name)?)
            .with_context(|| self.cache.cannot_write())?;
        Ok(self.path(name))
    }

    /// Copies all that is in its folder `name`, if it has that, into `target`.
    pub fn copy_folder(&self, name: &str, target: &Path) -> Result<()> {
        let source = self.path(name);
        for entry in WalkDir::new(&source).min_depth(1).into_iter().flatten() {
            let path = target.join(entry.path().strip_prefix(&source)?);
            if entry.file_type().is_dir() {
                fs::create_dir(path).with_context(|| self.cache.cannot_write())?;
            } else if entry.path().is_file() {
                fs::copy(entry.path(), path).with_context(|| self.cache.cannot_write())?;
            }
        }
        Ok(())
    }

    /// Moves one of its files or folders to `name`, in place of what is there.
    pub fn rename(&self, path: &Path, name: &str) -> Result<PathBuf> {
        let target = self.path(name);
        // Renaming over a file makes some file systems write it to the disk.
        let _ = fs::remove_dir_all(&target).or_else(|_| fs::remove_file(&target));
        fs::rename(path, &target).with_context(|| self.cache.cannot_write())?;
        Ok(target)
    }

    /// Opens a case's file, or one of the slot's, with an error that says whose it is.
    pub fn open(&self, path: &Path) -> Result<File> {
        match open_regular_file(path) {
            Ok(file) => Ok(file),
            Err(cause) if path.starts_with(self.cache.path()) => {
                Err(cause).context(self.cache.cannot_write())
            }
            Err(cause) => Err(unreadable(path, &cause)),
        }
    }

    /// The bytes of one of the slot's files.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        fs::read(path).with_context(|| self.cache.cannot_write())
    }

    fn write_clean(&self, source: impl Read, name: &str) -> Result<PathBuf> {
        let mut target = BufWriter::new(self.create(name)?);
        let written = copy_clean(source, &mut target).and_then(|()| target.flush());
        written.with_context(|| self.cache.cannot_write())?;
        Ok(self.path(name))
    }
}

/// Opening a named pipe would block, so that is refused.
fn open_regular_file(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// The cause becomes text, so that a user's missing file is not taken for a deleted cache.
fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    let path = shown(path);
    anyhow!("cannot read {path}: {cause}; make it a readable file, or delete it")
}

/// A pool of slots.
pub struct Slots {
    cache: Cache,
    idle: Mutex<Vec<Slot>>,
}

impl Slots {
    /// An empty pool.
    pub fn new(cache: &Cache) -> Self {
        Self {
            cache: cache.clone(),
            idle: Mutex::default(),
        }
    }

    /// Runs `work` in a free slot. If it fails, the slot is removed, since it may be the cause.
    pub fn with<T>(&self, work: impl FnOnce(&Slot) -> Result<T>) -> Result<T> {
        let kept = lock(&self.idle).pop();
        let slot = match kept {
            Some(slot) => slot,
            None => Slot {
                lease: self.cache.scratch()?,
                cache: self.cache.clone(),
            },
        };
        let result = work(&slot)?;
        lock(&self.idle).push(slot);
        Ok(result)
    }
}
