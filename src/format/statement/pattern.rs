//! Regular expressions that are compiled once, when they are first used.

/// What a pattern may name, in place of writing it out.
const NAMED: [(&str, &str); 14] = [
    // The words for `≤`.
    (
        "<AT_MOST>",
        concat!(
            r"(?:(?:not|\S+'t|cannot|never|does no) (?:be )?(?:exceeds?|exceeding|(?:greater|more|",
            "longer|larger|bigger) tha[nt])|no (?:more|greater|longer|larger|bigger) than|",
            "at most|up to|(?:less|smaller) (?:than )?or equal(?: to)?|bounded by|",
            "limited (?:by|to)|≤)"
        ),
    ),
    (
        "<AT_LEAST>",
        "(?:at least|(?:no|not) (?:less|smaller|fewer|shorter) than)",
    ),
    // One variable or more, as in `n, m and k`.
    ("<VARIABLES>", "[VSE](?: (?:, and|,|and) [VSE])*"),
    (
        "<DISTINCT>",
        "(?:pairwise |mutually |all )*(?:distinct|different|unique)",
    ),
    (
        "<EDGES>",
        concat!(
            "edges?|roads?|arcs?|connections?|links?|bridges?|tunnels?|flights?|paths?|",
            "corridors?|friendships?|passages?|streets?|wires?|channels?|cables?|highways?|pipes?"
        ),
    ),
    // What one row of a block is usually called.
    (
        "<ROWS>",
        concat!(
            "points?|pairs?|cells?|segments?|strings?|words?|lines?|coordinates|",
            "positions?|locations?|tiles?|triples?|tuples?|cards?|rows?"
        ),
    ),
    (
        "<NAMES>",
        "names?|usernames?|nicknames?|surnames?|handles?|logins?|titles?|ids?|identifiers?",
    ),
    (
        "<ARE>",
        "(?:are|is|should be|must be|will be)(?: guaranteed to be)?|guaranteed to be",
    ),
    ("<VALUES>", "integers?|numbers?|elements?|values?"),
    (
        "<NUMBERS>",
        "integers?|numbers?|values?|elements?|coordinates?|ints?|reals?|indices|bits",
    ),
    ("<LETTERS>", "characters?|letters?|symbols?|digits?|chars?"),
    ("<WORDS>", "strings?|words?|names?|usernames?"),
    ("<LISTS>", "array|sequence|permutation|list"),
    // The words that may stand between a count and its noun.
    ("<ADJECTIVES>", r"(?:(?:[a-z\-]{4,}|non|odd|,) ){0,4}?"),
];

/// A `&'static Regex`. Its parts are joined, so that a long one can be written on several lines.
macro_rules! regex {
    ($($part:expr),+ $(,)?) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            $crate::format::statement::pattern::compile(&[$($part),+])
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

pub fn compile(parts: &[&str]) -> regex::Regex {
    let mut pattern = parts.concat();
    for (name, alternatives) in NAMED {
        pattern = pattern.replace(name, &format!("(?:{alternatives})"));
    }
    regex::Regex::new(&pattern).expect("the pattern is valid")
}

/// Replaces each match. `replacement` may use `$1`.
pub fn replace(text: &mut String, regex: &regex::Regex, replacement: impl regex::Replacer) {
    if let std::borrow::Cow::Owned(replaced) = regex.replace_all(text, replacement) {
        *text = replaced;
    }
}
