//! Finds the sentences that sound like conditions, and that no rule has understood.

use regex::Captures;

use super::pattern::{phrase, regex};
use super::sentence::{Section, Sentence};

/// No longer text is shown, in characters.
const LONGEST: usize = 160;

/// Words that add no condition of their own to a guarantee.
const FILLER: &str = concat!(
    "_|[^a-zA-Z≤<≥>=≠]|[VS]|it|it's|is|are|be|that|the|an?|and|or|nor|also|all|any|",
    "of|in|on|for|over|across|you|we|may|can|assumed?|guarantee[ds]?|additional(ly)?|",
    "constraints?|holds?|given|these|this|there|inputs?|data|tests?|testcases?|",
    "cases?|sets?|file|single|each|every|both|values?|integers?|numbers?|elements?|",
    "array|strings?|graph|edges|vertices|undirected|no|not|does|doesn't|do|don't|",
    "contains?|has|have|without|between|pairs?|same|W|consists?|consisting|only|",
    "lowercase|uppercase|english|latin|letters?|characters?|digits|length|inclusive|",
    "note|moreover|furthermore|following|i.e.|difference|order|arbitrary|sequence|",
    "network|ones|zeros|neither"
);

/// Words that make a condition of any sentence about the input.
const CUES: &str = concat!(
    "[≤<≥>≠≡∈]|distinct|different|unique|no|none|never|cannot|always|at (least|most)|",
    "(more|less|greater) than|exceeds?|exactly (W|once)|sorted|increasing|decreasing|",
    "non-increasing|non-decreasing|non-ascending|nonincreasing|positive (length|",
    "area)|ascending|descending|chronological|primes?|coprime|(is|are|V) (even|odd)|",
    "(even|odd) (integers?|numbers?)|divis[ia]?ble|powers? of [NW]|are adjacent|palindrome|valid|correct|",
    "regular (bracket|_)|balanced|convex|counter-clockwise|counterclockwise|clockwise|acyclic|cycles?|cyclical|",
    "strongly connected|biconnected|bipartite|planar|up to N|reachable|possible to (reach|get)|",
    "(answer|solution) (always )?exists|exactly [EV] zeroe?s|leading|non-zero|nonzero|must|",
    "(do not|does not|don't|doesn't) (contain|intersect|overlap|coincide|repeat|have|touch|start)|",
    "(first|second|last) (character|letter|symbol|digit) (is|of)|",
    r"first [NVW] ([a-z]+ ){0,2}(letters|alphabets)|to (the )?\S+-th ([a-z]+ )?letter|\[ image \]"
);

/// Remarks that have such words, but promise nothing.
const REMARKS: &str = concat!(
    "(is|are) allowed|(can|may) be (connected|equal|repeated|more than)|may (appear|occur)|",
    "exactly W (space|lines?)|specificator|specifier|(can|may) (have|be|contain) (the same|",
    "leading)|(may|can) exceed|(we|W) can show|(could|can|may) be more than|possible that|64-bit|hacks?|fit (in|into)|",
    "do(es)?(n't| not) have to|not (necessarily|guaranteed|bounded|limited)|no (additional )?(constraints?|",
    "limits?|bound)|(can|may) be (shown|proven|proved)|subproblems?|",
    "without (the )?quotes ."
);

/// The part of the sentence to show, if it has a condition that was not understood.
pub fn unread_text(sentence: &Sentence, is_in_english: bool) -> Option<String> {
    let is_remark = sentence.has(phrase!(REMARKS))
        && (sentence.promise().is_none() || sentence.has(phrase!("64-bit|not guaranteed")));
    if is_remark || sentence.text.ends_with(':') {
        return None;
    }
    let leftovers = sentence.leftovers();
    if !is_in_english && !phrase!("[C≤<≥>≠]").is_match(&leftovers) {
        return None;
    }
    if sentence.is_guarantee() {
        return unread_promise(sentence, &leftovers);
    }
    if sentence.section == Section::Input {
        return unread_cue(sentence, &leftovers);
    }
    None
}

fn unread_promise(sentence: &Sentence, leftovers: &str) -> Option<String> {
    let end = sentence.pieces.len();
    // "The array is guaranteed to be sorted" needs its subject.
    let start = sentence
        .promise()
        .filter(|&it| it < end && sentence.word(it) != "to")
        .unwrap_or(0);
    let promised = Vec::from_iter(leftovers.split_whitespace().skip(start)).join(" ");
    // "For queries of type 2," and "if i ≠ j" only say which values are meant.
    let promised = regex!("^for [^_C,]+ , _|if _").replace_all(&promised, "_");
    // What follows "that is" says the same again.
    let promised = regex!(r" , (so|i\.e\.|that is|it means) [^_C]*$").replace(&promised, "");
    if regex!(" (and|but|[,;]) ")
        .split(&promised)
        .any(is_unread_clause)
    {
        return Some(shown(sentence.text_of(start..end)));
    }
    None
}

fn unread_cue(sentence: &Sentence, leftovers: &str) -> Option<String> {
    /// So many pieces before a cue are shown.
    const CONTEXT: usize = 10;
    let end = sentence.pieces.len();
    // "The number of distinct colours" only describes a value.
    let described = regex!(" (number|amount) of [^,.;(]*")
        .replace_all(leftovers, |found: &Captures| {
            " _".repeat(found[0].split_whitespace().count()) + " "
        });
    let mut cue = regex!(r" \( (?:[^()]* )?C | , C (?:[,.] |$)").find(&described);
    // The words after a query such as `2 l r` say what it does.
    if !sentence.has(regex!(r#"^ (" )?[NQ] V "#)) {
        cue = phrase!(CUES).find(&described).or(cue);
    }
    let limits_count = regex!("^ the number of [^_,]* <AT_MOST> ").is_match(leftovers);
    if limits_count || is_general_claim(leftovers) {
        return Some(shown(&sentence.text));
    }
    let cue = cue?;
    let at = described[..cue.start()].split_whitespace().count();
    if sentence.text.len() <= LONGEST || at <= CONTEXT {
        return Some(shown(&sentence.text));
    }
    Some(shown(&format!("… {}", sentence.text_of(at - CONTEXT..end))))
}

/// Whether it is like "each tree lies inside an island": it holds of everything, describes no line,
/// and no part of it was understood.
fn is_general_claim(leftovers: &str) -> bool {
    let describes = phrase!(
        "_|lines?|tests?|testcases?|input|contains?|consists?|descri[a-z]+|represent[a-z]*|denote[a-z]*|",
        "given|separated|numbered|indexed|integers?|follows?|formats?|forms?|types?|may|can|query|queries|",
        "<LETTERS>|bidirectional|two-way|independent|means|corresponds|specified"
    );
    regex!("^ (each|every|all|any) ").is_match(leftovers) && !describes.is_match(leftovers)
}

/// A clause that a rule has read may have other words, such as "these roads", but no other cue.
fn is_unread_clause(clause: &str) -> bool {
    if clause.contains('_') {
        return phrase!(CUES, "|C|except|if").is_match(&format!(" {clause} "));
    }
    let mut words = clause.split_whitespace();
    words.any(|word| !regex!("^(", FILLER, ")$").is_match(word))
        || phrase!("no W|contains? (at|no)").is_match(&format!(" {clause} "))
}

/// A sentence as the user is shown it: short, and with no "It is guaranteed that".
pub fn shown(text: &str) -> String {
    let opening =
        regex!("(?i)^(it is|it's|you (may|can)) (also )?(guaranteed|assume),? (that,? )?");
    let text = opening.replace(text.trim_matches([',', '.', ';', ' ']), "");
    let text = regex!(r"([_^])\{(\w+)\}").replace_all(&text, "$1$2");
    let text = regex!(r#""'(.)'"|'"(.)"'"#).replace_all(&text, "'$1$2'");
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    let text = Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ");
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
