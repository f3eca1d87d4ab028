//! What the text of a source says about the files that it opens, and about its debug prints.

use std::path::Path;

use super::definition::Language;
use crate::files::extension;

/// Whether it has the extension of a C or C++ header.
pub fn is_header(path: &Path) -> bool {
    ["h", "hpp", "hh", "hxx", "inc"].contains(&extension(path).as_str())
}

impl Language {
    /// The file that `text` reopens `stream` on, as in `freopen("in.txt", "r", stdin)`.
    pub fn reopened_file(&self, text: &str, stream: &str) -> Option<String> {
        for call in text.split("freopen").skip(1) {
            let arguments = call.split(')').next().unwrap_or_default();
            if arguments.contains(stream)
                && let Some(name) = call.split('"').nth(1)
            {
                return Some(name.to_owned());
            }
        }
        None
    }

    /// Whether `text` has a string literal with exactly this value.
    pub fn has_string(&self, text: &str, value: &str) -> bool {
        text.contains(&format!("\"{value}\"")) || text.contains(&format!("'{value}'"))
    }

    /// Whether `text` opens a file for writing outside the folder that it runs in.
    pub fn writes_outside(&self, text: &str) -> bool {
        const WRITES: [&str; 4] = ["\"w", "\"a", "ofstream", "O_WRONLY"];
        text.lines().any(|line| {
            let is_absolute = line.contains("(\"/") && !line.contains("\"/dev/");
            let leads_out = is_absolute || line.contains("(\"../");
            leads_out && WRITES.iter().any(|mark| line.contains(mark))
        })
    }

    /// Whether a program with these sources may print more in the `debug` profile.
    pub fn has_local_prints(&self, texts: &[String]) -> bool {
        const SWITCHES: [&str; 5] = [
            "LOCAL",
            "ONLINE_JUDGE",
            "ATCODER",
            "atcoder)",
            "debug_assertions",
        ];
        const PRINTS: [&str; 7] = [
            "cerr",
            "clog",
            "stderr",
            "eprint",
            "dbg",
            "debug",
            "System.err",
        ];
        let all = texts.concat();
        SWITCHES.iter().any(|word| all.contains(word))
            && PRINTS.iter().any(|word| all.contains(word))
    }
}
