//! Regular expressions that are compiled once, when they are first used.

/// A `&'static Regex`. Its parts are joined, so that a long one can be written on several lines.
macro_rules! regex {
    ($($part:expr),+ $(,)?) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(&[$($part),+].concat()).expect("the pattern is valid")
        });
        &*REGEX
    }};
}

/// As `regex`, for whole pieces of a sentence's outline. See `Sentence`.
macro_rules! phrase {
    ($($part:expr),+ $(,)?) => {
        $crate::format::statement::pattern::regex!(" (?:", $($part),+, ") ")
    };
}

pub(super) use {phrase, regex};

/// Replaces each match. `replacement` may use `$1`.
pub fn replace(text: &mut String, regex: &regex::Regex, replacement: impl regex::Replacer) {
    if let std::borrow::Cow::Owned(replaced) = regex.replace_all(text, replacement) {
        *text = replaced;
    }
}
