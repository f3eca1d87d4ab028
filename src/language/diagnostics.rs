//! Reading a compiler's errors and warnings.

use anyhow::{Result, bail};

use super::definition::{Language, has_any_mark};

impl Language {
    /// Each warning in a compiler's output, with its excerpt. The harmless kinds are left out.
    pub fn warnings_in(&self, output: &str) -> Vec<String> {
        let mut lines = output
            .lines()
            .filter(|line| !is_blank_or_note(line))
            .peekable();
        let mut warnings = Vec::new();
        while let Some(line) = lines.next() {
            if !starts_warning(line)
                || line.starts_with("/usr/")
                || has_any_mark(line, &self.harmless_warnings)
            {
                continue;
            }
            let mut warning = line.to_owned();
            while let Some(excerpt) = lines.next_if(|line| is_excerpt(line)) {
                warning.extend(["\n", excerpt]);
            }
            warnings.push(warning);
        }
        warnings
    }
}

fn is_blank_or_note(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("= ")
}

fn starts_warning(line: &str) -> bool {
    let has_mark =
        line.starts_with("warning: ") || line.contains(": warning: ") || line.contains("Warning: ");
    has_mark && !is_total(line)
}

/// Such as `2 warnings generated`.
fn is_total(line: &str) -> bool {
    match line.trim_start_matches("warning: ").split_once(' ') {
        Some((count, rest)) => count.parse::<u32>().is_ok() && rest.starts_with("warning"),
        None => false,
    }
}

/// Whether the line belongs to the warning above it. Other lines say where the next warning is.
fn is_excerpt(line: &str) -> bool {
    line.starts_with(|first: char| first.is_whitespace() || first.is_ascii_digit())
        && !line.trim_start().starts_with("inlined from")
        && !is_total(line)
        && !starts_warning(line)
}

/// Whether an error names a line of the source. One from a linker or a broken compiler does not.
pub fn blames_source(output: &str) -> bool {
    output.contains(" --> ") || output.contains("SyntaxError") || output.lines().any(has_location)
}

fn has_location(line: &str) -> bool {
    let Some((location, message)) = line.split_once(": ") else {
        return false;
    };
    location.contains(':')
        && location.ends_with(|last: char| last.is_ascii_digit())
        && !message.starts_with("undefined reference")
}

/// Fails if the compiler could not start its linker, or another of its own programs.
pub fn ensure_compiler_is_complete(output: &str) -> Result<()> {
    if output.starts_with("error: linker `") || output.contains("fatal error: cannot execute") {
        bail!(
            "the compiler lacks one of its parts; \
             install gcc and g++ (`apt install build-essential`)\n{output}"
        );
    }
    Ok(())
}
