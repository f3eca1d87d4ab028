//! A compiler's warnings.

use super::crash::has_any;
use super::definition::Language;

impl Language {
    /// Each warning in what a compiler said, with its excerpt, but for the harmless kinds.
    pub fn warnings_in(&self, said: &str) -> Vec<String> {
        let mut warnings: Vec<String> = Vec::new();
        let mut is_open = false;
        for line in said
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with("= "))
        {
            let is_total = line
                .trim_start_matches("warning: ")
                .split_once(' ')
                .is_some_and(|(count, rest)| {
                    count.parse::<u32>().is_ok() && rest.starts_with("warning")
                });
            let is_start = line.starts_with("warning: ")
                || line.contains(": warning: ")
                || line.contains("Warning: ");
            // What is not indented and is no note is about where the next warning is.
            let is_excerpt = line
                .starts_with(|first: char| first.is_whitespace() || first.is_ascii_digit())
                && !line.trim_start().starts_with("inlined from");
            match warnings.last_mut() {
                _ if is_total => is_open = false,
                _ if is_start => {
                    is_open = !has_any(line, &self.harmless_warnings) && !line.starts_with("/usr/");
                    warnings.extend(is_open.then(|| line.to_owned()));
                }
                Some(last) if is_open && is_excerpt => last.extend(["\n", line]),
                _ => is_open = false,
            }
        }
        warnings
    }
}
