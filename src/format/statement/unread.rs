//! Finds the sentences that sound like conditions, and that no rule has understood.

use super::pattern::{phrase, regex};
use super::sentence::{Section, Sentence};

/// Words that add no condition of their own to a guarantee.
const FILLER: &str = concat!(
    "_|[^a-zA-Z≤<≥>=≠]|[VS]|it|it's|is|are|be|that|the|an?|and|or|nor|also|all|any|of|in|on|for|over|across|",
    "you|we|may|can|assumed?|guarantee[ds]?|additional(ly)?|constraints?|holds?|given|these|this|there|",
    "inputs?|data|tests?|testcases?|cases?|sets?|file|single|each|every|both|values?|integers?|",
    "numbers?|elements?|array|strings?|graph|edges|vertices|undirected|no|not|does|doesn't|do|don't|",
    "contains?|has|have|without|between|pairs?|same|W|consists?|consisting|only|lowercase|uppercase|",
    "english|latin|letters?|characters?|digits|length|inclusive|note|moreover|furthermore|following|i.e."
);

/// Words that make a condition of any sentence about the input.
const CUES: &str = concat!(
    r"[≤<≥>≠≡∈]|distinct|different|unique|no|none|never|cannot|always|at (least|most)|(more|less|greater) than|exceeds?|",
    "exactly (W|once)|sorted|increasing|decreasing|non-increasing|non-decreasing|ascending|descending|chronological|",
    "primes?|coprime|(is|are) (even|odd)|(even|odd) (integers?|numbers?)|divisible|power of|palindrome|valid|correct|balanced|convex|",
    "counter-clockwise|counterclockwise|clockwise|acyclic|reachable|leading|non-zero|nonzero|must|",
    r"(do|does) not|don't|doesn't|\[ image \]"
);

/// Remarks that have such words, but promise nothing.
const REMARKS: &str = concat!(
    "lld|i64d|64-bit|hacks?|fit (in|into)|not (necessarily|guaranteed|bounded|limited)|no (additional )?(constraints?|limits?|bound)|",
    "(can|may) be (shown|proven|proved)|subproblems?|without (the )?quotes ."
);

pub fn is_unread(sentence: &Sentence) -> bool {
    let leftovers = sentence.leftovers();
    if sentence.has(phrase!(REMARKS)) || sentence.text.ends_with(':') {
        return false;
    }
    if sentence.is_guarantee() {
        let mut words = leftovers.split_whitespace();
        let promise = regex!(" (guarantee[ds]?|assume) ").find(&leftovers);
        if let Some(promise) = promise {
            words = leftovers[promise.start()..].split_whitespace();
        }
        return words.any(|word| !regex!("^(", FILLER, ")$").is_match(word))
            || phrase!("no W|distinct").is_match(&leftovers);
    }
    // After a dash, "the number of distinct colours" only describes a value.
    let described = regex!(r" (number|amount) of [^,.;(]*").replace_all(&leftovers, " ");
    let has_formula = regex!(r" \( (?:[^()]* )?C ").is_match(&leftovers);
    sentence.section == Section::Input && (has_formula || phrase!(CUES).is_match(&described))
}

/// A sentence as the user is shown it: short, and with no "It is guaranteed that".
pub fn shown(text: &str) -> String {
    const LONGEST: usize = 160;
    let opening =
        regex!(r"(?i)^(it is|it's|you (may|can)) (also )?(guaranteed|assume),? (that,? )?");
    let text = opening.replace(text.trim_end_matches(['.', ';', ' ']), "");
    let text = regex!(r"([_^])\{(\w+)\}").replace_all(&text, "$1$2");
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    let text = Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ");
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
