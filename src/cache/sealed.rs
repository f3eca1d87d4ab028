//! Small cache files that read as absent when they are damaged or from another version.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::ByteSize;
use crate::text::read_limited;

/// Raise the number when a stored type changes shape.
const FORMAT: &str = concat!("judge ", env!("CARGO_PKG_VERSION"), " cache 2");

fn seal(bytes: &[u8]) -> blake3::Hash {
    blake3::Hasher::new()
        .update(FORMAT.as_bytes())
        .update(bytes)
        .finalize()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("cache values are plain data")
}

/// A file name that stands for `value`.
pub fn digest(value: &impl Serialize) -> String {
    seal(&encode(value)).to_hex()[..32].to_owned()
}

/// Writes `value`, with a checksum.
pub fn store(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let mut bytes = encode(value);
    bytes.extend(seal(&bytes).as_bytes());
    replace(path, &bytes)
}

/// Writes a cache file whole, over any earlier one.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// What `store` wrote, if it is whole.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = read_limited(path, ByteSize::mib(256)).ok()?;
    let (body, stored) = bytes.split_last_chunk()?;
    (seal(body).as_bytes() == stored).then(|| postcard::from_bytes(body).ok())?
}
