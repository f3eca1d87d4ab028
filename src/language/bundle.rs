//! One file that holds a solution and all of the user's that it needs. Each family makes its own.

use std::ops::Range;
use std::path::Path;

use super::definition::Language;
use super::lexer::{Kind, Syntax};
use crate::files::Fingerprint;

/// What is asked of a bundle.
#[derive(Clone, Copy)]
pub struct BundleOptions<'a> {
    /// The files that the solution's build read.
    pub inputs: &'a Fingerprint,
    /// The registry crates to take in.
    pub inline: &'a [String],
    /// Whether to keep every module of a library, since a smaller bundle did not build.
    pub keeps_all: bool,
}

/// A source that stands alone.
#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub notes: Vec<String>,
    /// The registry crates that the libraries in it need.
    pub crates: toml::Table,
}

impl From<String> for Bundle {
    fn from(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

/// Changes to a text, by its byte offsets.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// Of two changes that overlap, the one that starts first counts, or else the longer.
    pub fn replace(&mut self, place: Range<usize>, new: impl Into<String>) {
        self.0.push((place, new.into()));
    }

    /// Removes a part of `text`, with its lines if it has them to itself.
    pub fn remove(&mut self, text: &str, place: Range<usize>) {
        let before = text[..place.start].trim_end_matches([' ', '\t']);
        let after = text[place.end..].trim_start_matches([' ', '\t', '\r']);
        match (before.is_empty() || before.ends_with('\n')) && after.starts_with('\n') {
            true => self.replace(before.len()..text.len() - after.len() + 1, ""),
            false => self.replace(place, ""),
        }
    }

    /// That part of `text`, changed.
    pub fn apply(mut self, text: &str, part: Range<usize>) -> String {
        self.0
            .sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        let (mut changed, mut at) = (String::new(), part.start);
        for (place, new) in self.0 {
            if place.start >= at {
                changed.extend([&text[at..place.start], &new]);
            }
            at = at.max(place.end);
        }
        changed + &text[at.min(part.end)..part.end]
    }
}

/// `text` without the `///` and `/** */` comments that start a line. A licence notice stays.
pub fn without_doc_comments(text: &str, syntax: Syntax) -> String {
    let mut edits = Edits::default();
    for token in syntax.tokens(text) {
        let is_doc = token.text.starts_with("///") || token.text.starts_with("/**");
        if token.kind != Kind::Comment || !is_doc {
            continue;
        }
        let before = text[..token.start].trim_end_matches([' ', '\t']);
        let lowercase = token.text.to_lowercase();
        let is_licence = lowercase.contains("copyright") || lowercase.contains("licen");
        if !is_licence && (before.is_empty() || before.ends_with('\n')) {
            edits.remove(text, before.len()..token.span().end);
        }
    }
    edits.apply(text, 0..text.len())
}

/// Whether the file or folder is a part of the system, which an online judge has too.
pub fn is_system(path: &Path) -> bool {
    const SYSTEM: [&str; 6] = [
        "/usr/include",
        "/usr/lib",
        "/usr/local/lib",
        "/nix",
        "/Library",
        "/Applications",
    ];
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// Whether a flag turns on code that is meant for the user's own machine.
pub fn is_local_define(flag: &str) -> bool {
    flag.starts_with("-D")
        && ["LOCAL", "DEBUG"].iter().any(|word| flag.contains(word))
        && flag != "-DNDEBUG"
}

impl Language {
    /// The language as an online judge has it: with no way to the user's own files.
    pub fn for_bundle(&self, bundle: &Bundle) -> Self {
        const SEARCH_FLAGS: [&str; 10] = [
            "-I",
            "-iquote",
            "-isystem",
            "-idirafter",
            "-include",
            "-L",
            "-cp",
            "-classpath",
            "--class-path",
            "-sourcepath",
        ];
        let mut language = self.clone();
        language.name += " bundle";
        let profiles = language.profiles.values_mut().map(|flags| &mut flags.0);
        for words in profiles.chain([&mut language.flags, &mut language.build]) {
            let mut old = std::mem::take(words).into_iter();
            while let Some(word) = old.next() {
                let attached = SEARCH_FLAGS.iter().find_map(|flag| word.strip_prefix(flag));
                let apart = attached
                    .filter(|value| value.is_empty())
                    .and_then(|_| old.next());
                let is_ours = |value: &str| {
                    is_system(Path::new(value)) || ["{program}", "bits/stdc++.h"].contains(&value)
                };
                if apart.as_deref().or(attached).is_none_or(is_ours) && !is_local_define(&word) {
                    words.extend([word].into_iter().chain(apart));
                }
            }
        }
        for variable in [
            "CPATH",
            "C_INCLUDE_PATH",
            "CPLUS_INCLUDE_PATH",
            "PYTHONPATH",
            "NODE_PATH",
        ] {
            language
                .environment
                .insert(variable.to_owned(), String::new());
        }
        language
            .dependencies
            .retain(|_, one| one.get("path").is_none());
        language.dependencies = bundle
            .crates
            .clone()
            .into_iter()
            .chain(language.dependencies)
            .collect();
        language
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_doc_comments_that_start_a_line_are_removed() {
        let kept = "/** Licence */\nint a; /// b\nauto s = R\"(\n/// c\n/** d */\n)\";\n";
        let text = format!("  /// one\r\n/** two\n */\n{kept}");
        assert_eq!(without_doc_comments(&text, Syntax::C), kept);
    }
}
