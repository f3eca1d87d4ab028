//! Finds where a sentence starts a line, a block, a list or a kind of query.

use super::formula::Term;
use super::item::Form;
use super::pattern::{phrase, regex};
use super::sentence::{Section, Sentence};
use crate::format::expression::{Expression, Operator};

/// So many numbers, or fewer, usually have a name each.
const FEW: i128 = 12;

/// What some piece of a sentence starts.
pub enum Mark {
    /// So many lines.
    Rows(Expression),
    /// A line that may be outside any block.
    Line,
    /// One of the lines that have been counted.
    Row,
    /// A query that is drawn, such as `2 l r`.
    Query(String),
    /// A query that is described, as after "if t = 2".
    Kind(String),
    /// So many numbers that have no names.
    Numbers(usize),
    /// A list or a word of this length.
    Counted(Form, Expression),
}

/// The marks of a sentence, each with its piece. The first at a piece counts.
pub fn marks(sentence: &Sentence) -> Vec<(usize, Mark)> {
    let mut marks = queries(sentence);
    if sentence.section != Section::Input {
        return marks;
    }
    marks.extend(kinds(sentence));
    marks.extend(matrix(sentence).into_iter().flatten());
    marks.extend(counts(sentence));
    marks.extend(unnamed_numbers(sentence));
    marks.extend(things(sentence));
    for found in sentence.find_all(phrase!("N , N , … , (V) in (?:some|any) order")) {
        let length = sentence.term(found.group(1));
        marks.extend(length.map(|it| (found.group(1).start, Mark::Counted(Form::List, it.value))));
    }
    let rows = phrase!("(?:next|following|follow|each of the) ([VE]) [a-z]+|([VE]) [a-z]+ follow");
    for found in sentence.find_all(rows) {
        let group = found.group(if found.has(1) { 1 } else { 2 });
        let count = sentence.term(group.clone());
        marks.extend(count.map(|count| (group.start, Mark::Rows(count.value))));
    }
    for found in sentence.find_all(phrase!(
        r"(?:(each|every|such|the|this|same|corresponding|per|W (?:in|on) a|[ijk]th|\S+-th)|\S+) (?:input )?line"
    )) {
        let mark = if found.has(1) { Mark::Row } else { Mark::Line };
        marks.push((found.group(0).end - 1, mark));
    }
    // "Lines 2..N+1:".
    for found in sentence.find_all(phrase!(r"lines [NEV] (?:\. \.|…) [NEV] :")) {
        if let [first, last] = &sentence.terms(found.group(0))[..] {
            let rows = last
                .value
                .clone()
                .with(Operator::Subtract, first.value.clone())
                .plus(1);
            marks.push((found.group(0).end - 1, Mark::Rows(rows)));
        }
    }
    for found in sentence.find_all(phrase!("the (following|next|last) lines")) {
        marks.push((found.group(0).end - 1, Mark::Line));
    }
    marks
}

/// The marks for "an n × m matrix follows".
fn matrix(sentence: &Sentence) -> Option<[(usize, Mark); 2]> {
    let found = sentence.find_all(phrase!(
        "(E) (?:matrix|table) follows|contains? an? (E) (?:matrix|table)"
    ));
    let size = found.first()?.group(if found[0].has(1) { 1 } else { 2 });
    let Expression::Binary(Operator::Multiply, sides) = sentence.term(size.clone())?.value else {
        return None;
    };
    let [rows, columns] = *sides;
    Some([
        (size.start, Mark::Rows(rows)),
        (size.end, Mark::Counted(Form::List, columns)),
    ])
}

/// The marks for `2 l r`, and for `"add x"` in quotes.
fn queries(sentence: &Sentence) -> Vec<(usize, Mark)> {
    let mut marks = Vec::new();
    for found in sentence.find_all(phrase!(r"(?:[NQ?+!*\-]|([a-z]+)) V(?: V)*")) {
        let at = found.group(0).start;
        let before = sentence.word(at.wrapping_sub(1));
        let follows_opening = ["", "'", ":", "format", "form"].contains(&before);
        if before == "\"" || (follows_opening && !found.has(1)) {
            let tag = sentence.text_of(at..at + 1).trim_matches(['"', '\'']);
            marks.push((at, Mark::Query(tag.to_owned())));
        }
    }
    marks
}

/// The marks for "m lines", "n integers" and "n letters".
fn counts(sentence: &Sentence) -> Vec<(usize, Mark)> {
    let counted = phrase!(
        r"([VENW]) (?:\( C \) )?<ADJECTIVES>(?:(<NUMBERS>|<WORDS>)|((?:- )?<LETTERS>|zeroe?s and ones)|lines|rows)"
    );
    let mut marks = Vec::new();
    for found in sentence.find_all(counted) {
        let at = found.group(0).start;
        let end = found.group(0).end;
        let is_bound = sentence.has_in(
            at.saturating_sub(2)..at,
            phrase!("most|least|than|to|exceed|integer|number"),
        );
        let Some(count) = sentence.term(found.group(1)) else {
            continue;
        };
        if is_bound || sentence.has_in(found.group(0), phrase!(r"each|where|which|[V)] ,")) {
            continue;
        }
        if found.has(2) {
            if count.constant().is_none_or(|it| it > FEW) || is_one_name(sentence, end, &count) {
                marks.push((at, Mark::Counted(Form::List, count.value)));
            }
        } else if !found.has(3) {
            marks.push((at, Mark::Rows(count.value)));
        } else if sentence.word(at) != "W" && sentence.word(end) != "after" {
            marks.push((at, Mark::Counted(Form::Word, count.value)));
        }
    }
    marks
}

/// The mark for "the line contains n heights", whatever the things are called.
fn things(sentence: &Sentence) -> Option<(usize, Mark)> {
    let things = phrase!("line(?: [a-z]+){0,4} contains ([VE]) (?:(pairs)|[a-z]{3,}s)");
    let found = sentence.find_all(things).into_iter().next()?;
    let mut length = sentence.term(found.group(1))?.value;
    if found.has(2) {
        length = Expression::Number(2).with(Operator::Multiply, length);
    }
    Some((found.group(1).start, Mark::Counted(Form::List, length)))
}

/// The mark for "starts with a room number" or "contains two integers", where no name follows.
fn unnamed_numbers(sentence: &Sentence) -> Option<(usize, Mark)> {
    let numbers = phrase!(
        "(?:contains?|with|by|and) (?:an? <ADJECTIVES>(?:integer|number)|(W) <ADJECTIVES>(?:integers|numbers))"
    );
    let found = sentence.find_all(numbers).into_iter().next()?;
    let count = sentence
        .term(found.group(1))
        .and_then(|it| it.constant())
        .unwrap_or(1);
    let end = found.group(0).end;
    if count > 2 || sentence.has_from(end, phrase!("[VSC]")) {
        return None;
    }
    Some((end - 1, Mark::Numbers(count as usize)))
}

/// Whether a few numbers, which are `count` and come after the piece `end`, have no names of their
/// own: "four integers c_i", or "three integers" alone.
fn is_one_name(sentence: &Sentence, end: usize, count: &Term) -> bool {
    let rest = end..sentence.pieces.len();
    let count = count.value.value(&[]);
    let is_alone = sentence.has_in(rest.clone(), regex!(r"^ V (\( C \) (—|\.|$)|—|\.|$)"));
    (count >= 2 && is_alone) || (count >= 3 && !sentence.has_in(rest, phrase!("[VSC]")))
}

/// The marks for "if t = 2", "the second type", and "it contains 2, and then".
fn kinds(sentence: &Sentence) -> Vec<(usize, Mark)> {
    const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let mut marks = Vec::new();
    let kind = phrase!(
        "(?:if|when|for) (?:(C)|(?:the )?(?:V|type) (?:is|equals|is equal to) ([NQ]))|",
        "type (N)|([a-z]+) type"
    );
    for found in sentence.find_all(kind) {
        let at = found.group(0).end - 1;
        let tag = if found.has(4) {
            let ordinal = ORDINALS.iter().position(|it| *it == sentence.word(at - 1));
            ordinal.map(|it| (it + 1).to_string())
        } else {
            let text = sentence.text_of(at..at + 1);
            let value = text
                .rsplit('=')
                .next()
                .unwrap_or(text)
                .trim_matches([' ', '"', '\'']);
            Some(value.to_owned()).filter(|it| it.len() == 1)
        };
        marks.extend(tag.map(|tag| (at, Mark::Kind(tag))));
    }
    let opening = phrase!(
        r"(?:contains|(?:starts|begins) with)(?: the| an?)?(?: character| letter| word| integer| number)? ",
        r"([NQ]) (?:\( [^()]+ \) )?(?:, )?(?:and|followed|then)"
    );
    for found in sentence.find_all(opening) {
        let tag = sentence.text_of(found.group(1)).trim_matches(['"', '\'']);
        marks.push((found.group(1).start, Mark::Kind(tag.to_owned())));
    }
    marks
}
