//! Scratch folders. Each serves one case at a time, and is used again for the next.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};

use super::folder::Cache;
use super::lease::Lease;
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

    /// A place for a program to run in, with nothing left from the last one.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path(name);
        if !path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
        {
            let _ = fs::remove_dir_all(&path);
            fs::create_dir(&path).with_context(|| self.cache.cannot_write())?;
        }
        Ok(path)
    }

    /// The path of the clean form of `data`: the user's own file if that is clean, else `name`.
    pub fn clean(&self, data: &Data, name: &str) -> Result<PathBuf> {
        match data {
            Data::Bytes(bytes) => self.write_clean(bytes.as_slice(), name),
            Data::File(path) => {
                let mut file = self.open(path)?;
                match is_clean(&mut file).map_err(|cause| unreadable(path, &cause))? {
                    true => Ok(path.clone()),
                    false => self.write_clean(file, name),
                }
            }
        }
    }

    /// A copy of a file, to hand to a program that must neither change nor find the original.
    pub fn copy(&self, path: &Path, name: &str) -> Result<PathBuf> {
        io::copy(&mut self.open(path)?, &mut self.create(name)?)
            .with_context(|| self.cache.cannot_write())?;
        Ok(self.path(name))
    }

    /// Opens a case's file, or one of the slot's, with an error that says whose it is.
    pub fn open(&self, path: &Path) -> Result<File> {
        // Opening a named pipe would block.
        let opened = path
            .metadata()
            .and_then(|metadata| match metadata.is_file() {
                true => File::open(path),
                false => Err(io::Error::other("it is not a regular file")),
            });
        opened.map_err(|cause| match path.starts_with(self.cache.path()) {
            true => anyhow!(cause).context(self.cache.cannot_write()),
            false => unreadable(path, &cause),
        })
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

/// Plain text, so that a missing file of the user's is not taken for a deleted cache.
fn unreadable(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!(
        "cannot read {}: {cause}; make it a readable file, or delete it",
        shown(path)
    )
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

    /// A slot in which `work` fails is not used again, since it may be the cause.
    pub fn with<T>(&self, work: impl FnOnce(&Slot) -> Result<T>) -> Result<T> {
        let idle = || lock(&self.idle);
        let kept = idle().pop();
        let slot = match kept {
            Some(slot) => slot,
            None => Slot {
                lease: self.cache.scratch()?,
                cache: self.cache.clone(),
            },
        };
        let result = work(&slot)?;
        idle().push(slot);
        Ok(result)
    }
}
