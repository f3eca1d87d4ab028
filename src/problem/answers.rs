//! Files that are named like answers, and cannot be used as one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::folder::is_tests;
use crate::text::shown;

/// The warning for an answer that has no input.
pub fn missing_input_warning(answer: &Path) -> String {
    let answer = shown(answer);
    format!(
        "{answer} is named like an answer, but has no input, so it is not used; add the input, or \
         rename it"
    )
}

/// Whether the file is a compiled program, such as a compiler's `a.out`.
pub fn is_executable(path: &Path) -> bool {
    // Opening every answer would slow a problem with thousands of cases.
    if path.parent().is_some_and(is_tests) || !path.is_file() {
        return false;
    }
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    // ELF, Mach-O or PE.
    read.is_ok()
        && matches!(
            &magic,
            b"\x7fELF" | b"\xcf\xfa\xed\xfe" | [b'M', b'Z', 0x90, _]
        )
}
