//! A clean file has LF line ends, a last line break, and no byte-order mark or UTF-16.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::shown;
use crate::model::ByteSize;

const SETTINGS_LIMIT: ByteSize = ByteSize::mib(1);
const CHUNK: usize = 16 << 10;

/// The encoding that the first bytes of a file give away, if any.
fn sniff(start: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Some(encoding);
    }
    // UTF-16 without a mark: every other byte of plain text is zero.
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let pairs = || start.chunks_exact(2).take(8);
    if start.len() < 4 {
        None
    } else if pairs().all(|pair| is_text(pair[0]) && pair[1] == 0) {
        Some(UTF_16LE)
    } else if pairs().all(|pair| pair[0] == 0 && is_text(pair[1])) {
        Some(UTF_16BE)
    } else {
        None
    }
}

pub fn is_utf16(bytes: &[u8]) -> bool {
    sniff(bytes).is_some_and(|encoding| encoding != UTF_8)
}

/// Whether the file can be used as it is. Rewinds it.
pub fn is_clean(file: &mut File) -> io::Result<bool> {
    let mut chunk = [0; CHUNK];
    let mut last = None;
    let clean = loop {
        let length = file.read(&mut chunk)?;
        let bytes = &chunk[..length];
        if bytes.is_empty() {
            break last.is_none_or(|byte| byte == b'\n');
        }
        if (last.is_none() && sniff(bytes).is_some()) || memchr::memchr(b'\r', bytes).is_some() {
            break false;
        }
        last = bytes.last().copied();
    };
    file.rewind()?;
    Ok(clean)
}

/// Writes the clean form of `source`. Bytes that are not UTF-8 pass unchanged.
pub fn copy_clean(mut source: impl Read, target: &mut impl Write) -> io::Result<()> {
    let mut start = Vec::new();
    source.by_ref().take(16).read_to_end(&mut start)?;
    let encoding = sniff(&start);
    let mark = Encoding::for_bom(&start).map_or(0, |(_, length)| length);
    let mut source = DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|&encoding| encoding != UTF_8))
        .bom_sniffing(false)
        .build(start[mark..].chain(source));

    let mut chunk = [0; CHUNK];
    let mut cleaned = Vec::with_capacity(CHUNK);
    let mut returns = 0;
    let mut last = b'\n';
    loop {
        let length = source.read(&mut chunk)?;
        cleaned.clear();
        for &byte in &chunk[..length] {
            if byte == b'\r' {
                returns += 1;
                continue;
            }
            // A return on its own is the line break of classic Mac OS.
            if byte != b'\n' {
                cleaned.resize(cleaned.len() + returns, b'\n');
            }
            returns = 0;
            cleaned.push(byte);
        }
        last = cleaned.last().copied().unwrap_or(last);
        target.write_all(&cleaned)?;
        if length == 0 {
            let missing = returns.max(usize::from(last != b'\n'));
            return target.write_all(&vec![b'\n'; missing]);
        }
    }
}

/// The clean text of `bytes`, guessing the encoding if it is not Unicode.
pub fn decode(bytes: &[u8]) -> String {
    let mut clean = Vec::with_capacity(bytes.len() + 1);
    copy_clean(bytes, &mut clean).expect("copying in memory cannot fail");
    String::from_utf8(clean).unwrap_or_else(|error| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(error.as_bytes(), true);
        let encoding = detector.guess(None, Utf8Detection::Deny);
        encoding.decode(error.as_bytes()).0.into_owned()
    })
}

/// The bytes of a regular file. Opening a named pipe would block, so that is refused.
pub fn read_limited(path: &Path, limit: ByteSize) -> Result<Vec<u8>> {
    let unreadable = || {
        format!(
            "cannot read {}; check that it exists and is readable",
            shown(path)
        )
    };
    let metadata = path.metadata().with_context(unreadable)?;
    ensure!(
        metadata.is_file(),
        "{} is not a regular file; replace it with one",
        shown(path)
    );
    ensure!(
        metadata.len() <= limit.0,
        "{} is too large: the limit for such a file is {limit}; check that it is the right file",
        shown(path)
    );
    std::fs::read(path).with_context(unreadable)
}

pub fn read_settings(path: &Path) -> Result<String> {
    Ok(decode(&read_limited(path, SETTINGS_LIMIT)?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::decode;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn every_way_of_saving_reads_as_the_clean_text(line in "[a-z0-9 é迷\n]{0,40}[a-z]", copies in 1..900_usize, line_end in "\n|\r\n|\r") {
            let clean = format!("{line}\n").repeat(copies);
            let saved = format!("\u{feff}{}", clean.trim_end().replace('\n', &line_end));
            let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            prop_assert_eq!(&decode(saved.as_bytes()), &clean);
            prop_assert_eq!(&decode(&utf16), &clean);
        }
    }
}
