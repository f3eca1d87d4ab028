//! Finds the items of an input in sentences such as "The next m lines contain u and v".

use std::collections::HashSet;

use super::formula::Term;
use super::item::{Certainty, Form, Item};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Section, Sentence};
use super::symbols::{Symbol, Symbols};
use super::tokens::Variable;
use crate::format::expression::Expression;

const NUMBERS: &str = "integers?|numbers?|values?|elements?|coordinates?|ints?|reals?|indices|bits";
const LETTERS: &str = "characters?|letters?|symbols?|digits?|chars?";
const WORDS: &str = "strings?|words?|names?";
const LISTS: &str = "array|sequence|permutation|list";
/// Up to three words that may stand between a count and its noun.
const ADJECTIVES: &str = r"(?:(?:[a-z\-]{4,}|non|odd|,) ){0,4}?";

/// The items so far, and what is known of the line that is being described.
pub struct Outline<'a> {
    pub items: Vec<Item>,
    symbols: &'a Symbols,
    /// The bases of the variables that some comparison bounds.
    bounded: HashSet<String>,
    rows: Option<Expression>,
    /// The first item of the line.
    line_start: usize,
    tag: Option<String>,
}

/// What some piece of a sentence starts.
enum Mark {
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
    /// A list or a word of this length.
    Counted(Form, Expression),
}

/// What the words before a variable say about it.
#[derive(Default)]
struct Context {
    /// Set while the variables that follow are being introduced.
    declares: Option<Form>,
    /// After a dash, a sentence only says what the values mean.
    is_description: bool,
    /// In `2 l r`, any word or comma ends the query.
    is_query: bool,
    depth: usize,
}

impl<'a> Outline<'a> {
    pub fn new(sentences: &[Sentence], symbols: &'a Symbols) -> Self {
        let mut bounded = HashSet::new();
        for piece in sentences.iter().flat_map(|sentence| &sentence.pieces) {
            if let Content::Chain(chain) = &piece.content {
                let terms = chain.groups.iter().flatten();
                let variables = terms.filter_map(|term| symbols.variable(&term.value));
                bounded.extend(variables.map(|variable| variable.base.clone()));
            }
        }
        bounded.retain(|base| base != "i" && base != "j");
        Self {
            items: Vec::new(),
            symbols,
            bounded,
            rows: None,
            line_start: 0,
            tag: None,
        }
    }

    pub fn read(&mut self, sentence: &Sentence) {
        let marks = marks(sentence);
        if sentence.section == Section::Story
            && !marks.iter().any(|it| matches!(it.1, Mark::Query(_)))
        {
            return;
        }
        let mut context = Context::default();
        let is_first = self
            .items
            .iter()
            .all(|it| it.certainty == Certainty::Possible);
        if sentence.section != Section::Input {
            self.rows = None;
        }
        for (at, piece) in sentence.pieces.iter().enumerate() {
            if let Some((_, mark)) = marks.iter().find(|mark| mark.0 == at) {
                self.mark(mark, sentence, at, &mut context);
                continue;
            }
            if sentence.section == Section::Story
                && (self.tag.is_none() || context.declares.is_none())
            {
                continue;
            }
            match &piece.content {
                Content::Term(term) => self.term(term, sentence, at, context.declares),
                Content::Chain(chain) => {
                    let declares = if context.depth == 0 {
                        context.declares
                    } else {
                        None
                    };
                    let groups = chain.groups.iter().filter(|group| !group[0].is_constant());
                    for (index, group) in groups.enumerate() {
                        for term in group {
                            self.term(term, sentence, at, if index == 0 { declares } else { None });
                        }
                    }
                }
                Content::Word | Content::Quote(_) => self.word(sentence, at, &mut context),
            }
        }
        self.tag = None;
        if is_first && sentence.section == Section::Input {
            self.find_test_count(sentence);
        }
    }

    fn mark(&mut self, mark: &Mark, sentence: &Sentence, at: usize, context: &mut Context) {
        match mark {
            Mark::Counted(_, _) if context.is_description => return,
            Mark::Counted(form, length) => {
                let last = self.items[self.line_start..].last_mut();
                match last {
                    Some(last) if last.form == *form && last.length.is_none() => {}
                    // An integer of so many digits may have leading zeros.
                    Some(last)
                        if *form == Form::Word
                            && sentence.has_in(0..at, regex!(" V consisting of (exactly )?$")) =>
                    {
                        last.form = *form
                    }
                    _ => self.push(*form, sentence, at, Certainty::Possible),
                }
                let last = self.items.len() - 1;
                self.items[last].length = Some(length.clone());
                return;
            }
            Mark::Rows(rows) => self.rows = Some(rows.clone()),
            Mark::Line => self.rows = None,
            Mark::Row | Mark::Query(_) | Mark::Kind(_) => {}
        }
        *context = Context::default();
        self.line_start = self.items.len();
        self.tag = None;
        if let Mark::Query(tag) | Mark::Kind(tag) = mark {
            self.tag = Some(tag.clone());
        }
        if let Mark::Query(_) = mark {
            context.declares = Some(Form::Unknown);
            context.is_query = true;
        }
    }

    fn word(&mut self, sentence: &Sentence, at: usize, context: &mut Context) {
        let is = |phrase| sentence.has_in(at..at + 1, phrase);
        let is_object = sentence.has_in(
            at.saturating_sub(3)..at,
            regex!(" (of|in|on|to|from|for)( (the|a|each)( [a-z]+)?)? $"),
        ) && !sentence.has_in(
            at.saturating_sub(4)..at,
            phrase!("consists?|consisting|pairs?|sequence|list|described|given"),
        );
        match sentence.word(at) {
            "(" => context.depth += 1,
            ")" => context.depth = context.depth.saturating_sub(1),
            _ if context.depth > 0 => {}
            _ if context.is_query => context.declares = None,
            "," | "and" | ":" | "each" => {}
            "of" if sentence.word(at.wrapping_sub(1)) == "integers" => {}
            "—" | "-"
                if context.declares.is_some()
                    && !"VSC)".contains(sentence.word(at.wrapping_sub(1))) => {}
            "—" | "-" => {
                context.declares = None;
                context.is_description = true;
            }
            _ if is(phrase!(
                "contains?|containing|follows?|followed|given|consists?|has|holds"
            )) =>
            {
                context.declares = Some(Form::Unknown);
                context.is_description &= !is(phrase!("contains?|containing"));
            }
            _ if context.is_description
                || is_object
                || ["after", "past"].contains(&sentence.word(at + 1)) =>
            {
                context.declares = None
            }
            _ if is(phrase!(NUMBERS)) => {
                let is_real = sentence.has_in(
                    at.saturating_sub(2)..at + 1,
                    phrase!("reals?|decimal|floating|floating-point"),
                );
                context.declares = Some(if is_real { Form::Real } else { Form::Number });
            }
            _ if is(phrase!(LISTS)) => context.declares = Some(Form::List),
            _ if is(phrase!(WORDS, "|", LETTERS)) => {
                context.declares = Some(Form::Word);
                if self.items[self.line_start..]
                    .iter()
                    .all(|it| it.form != Form::Word)
                {
                    self.push(Form::Word, sentence, at, Certainty::Possible);
                }
            }
            _ => context.declares = None,
        }
    }

    fn term(&mut self, term: &Term, sentence: &Sentence, at: usize, declares: Option<Form>) {
        let Some(variable) = self.symbols.variable(&term.value) else {
            return;
        };
        let is_list = term.sequence.is_some();
        let mut form = if is_list {
            Form::List
        } else {
            declares.unwrap_or_default()
        };
        if matches!(term.value, Expression::Name(name) if matches!(self.symbols.get(name), Symbol::Absolute(_)))
        {
            form = Form::Unknown;
        }
        let is_promised = sentence.section == Section::Constraints
            || sentence.promise().is_some_and(|start| start <= at);
        let is_new = self.items[..self.line_start].iter().all(|it| {
            it.variable.as_ref() != Some(variable)
                && (it.form != Form::List || !it.is_called(variable))
        });
        let has_bounds =
            sentence.has_in(at..sentence.pieces.len(), regex!(r"^ V( (,|and) V)* \( C "));
        let is_declared = (declares.is_some() || is_list || (is_new && has_bounds)) && !is_promised;
        let known = self.items.iter().rposition(|item| {
            item.is_called(variable) || (!is_declared && is_member(item, variable))
        });
        let is_owner = sentence.has_in(
            at.saturating_sub(1)..at,
            phrase!("of|in|", LISTS, "|", WORDS),
        );
        match known {
            _ if term.is_total => return,
            Some(known) if !is_declared || known >= self.line_start => {
                self.items[known].first_index = self.items[known]
                    .first_index
                    .or(term.sequence.as_ref().and_then(|it| it.first));
                return;
            }
            Some(known) if self.items[known].certainty == Certainty::Bounded => {
                self.items.remove(known);
                self.line_start -= 1;
            }
            None if !is_declared
                && (is_owner || !self.bounded.contains(&variable.base))
                && !self.may_name_last(variable, form) =>
            {
                return;
            }
            _ => {}
        }
        let is_repeated = self
            .items
            .iter()
            .any(|item| item.is_called(variable) && item.form == form);
        if !self.may_name_last(variable, form) {
            let certainty = if is_repeated && self.tag.is_none() {
                Certainty::Possible
            } else if is_declared {
                Certainty::Declared
            } else {
                Certainty::Bounded
            };
            self.push(form, sentence, at, certainty);
        } else if let Some(last) = self.items.last_mut() {
            last.certainty = Certainty::Declared;
        }
        let last = self.items.len() - 1;
        let item = &mut self.items[last];
        item.variable = Some(variable.clone());
        if let Some(sequence) = &term.sequence {
            item.first_index = sequence.first;
            item.length = item.length.take().or(sequence.length.clone());
        }
    }

    /// Whether the line ends with a list or a word that has no name yet, and `variable` may be it.
    fn may_name_last(&self, variable: &Variable, form: Form) -> bool {
        let Some(last) = self.items[self.line_start..].last() else {
            return false;
        };
        let fits = match last.form {
            Form::List => form == Form::List || !variable.subscript.is_empty(),
            _ => {
                matches!(form, Form::Word | Form::List)
                    || variable.is_indexed()
                    || form == Form::Unknown && self.bounded.contains(&variable.base)
            }
        };
        last.variable.is_none() && fits
    }

    fn push(&mut self, form: Form, sentence: &Sentence, at: usize, certainty: Certainty) {
        self.items.push(Item {
            place: sentence.place(at),
            form,
            certainty,
            rows: self.rows.clone(),
            starts_line: self.items.len() == self.line_start && certainty != Certainty::Bounded,
            tag: self.tag.clone(),
            ..Item::default()
        });
    }

    /// The first item counts the tests, if its sentence says so.
    fn find_test_count(&mut self, sentence: &Sentence) {
        let counts_tests = phrase!(
            "(number|amount|count) of ([a-z]+ ){0,2}(tests?|testcases?|test-cases|cases|sets|datasets|",
            "scenarios)|V (independent )?(test|testcases|tests)"
        );
        let named = self.items.iter().filter(|it| it.variable.is_some());
        if named.count() > 1 || !sentence.has(counts_tests) {
            return;
        }
        self.items.retain(|it| it.variable.is_some());
        if self.items.is_empty() {
            self.push(Form::TestCount, sentence, 0, Certainty::Declared);
        }
        self.items[0].form = Form::TestCount;
        self.items[0].certainty = Certainty::Declared;
        self.line_start = 0;
    }
}

/// Whether `variable` is like `x_i`, and `item` is one of those that it stands for, such as `x_1`.
fn is_member(item: &Item, variable: &Variable) -> bool {
    let has_base = item
        .variable
        .as_ref()
        .is_some_and(|own| own.base == variable.base);
    has_base && (variable.is_indexed() || variable.subscript.is_empty())
}

/// Each number of lines that a sentence has.
pub fn row_counts(sentence: &Sentence) -> impl Iterator<Item = Expression> {
    marks(sentence)
        .into_iter()
        .filter_map(|(_, mark)| match mark {
            Mark::Rows(rows) => Some(rows),
            _ => None,
        })
}

/// Whether a few numbers, which are `count` and come after the piece `end`, have no names of their
/// own: "four integers c_i", or "three integers" alone.
fn is_one_name(sentence: &Sentence, end: usize, count: &Term) -> bool {
    let rest = end..sentence.pieces.len();
    let count = count.value.value(&[]);
    let is_alone = sentence.has_in(rest.clone(), regex!(r"^ V (\( C \) (—|\.|$)|—|\.|$)"));
    (count >= 2 && is_alone) || (count >= 3 && !sentence.has_in(rest, phrase!("[VSC]")))
}

/// The marks for "if t = 2", "if t is 2" and "the second type".
fn kinds(sentence: &Sentence) -> Vec<(usize, Mark)> {
    const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
    let mut marks = Vec::new();
    let kind = phrase!(
        "(?:if|when|for) (?:(C)|(?:the )?(?:V|type) (?:is|equals|is equal to) ([NQ]))|type (N)|([a-z]+) type"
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
    marks
}

/// The marks of a sentence, each with its piece.
fn marks(sentence: &Sentence) -> Vec<(usize, Mark)> {
    let mut marks = Vec::new();
    let query = phrase!(r#"([NQ]|[?+!*\-]|[a-z]+) V(?: V)*"#);
    for found in sentence.find_all(query) {
        let at = found.group(1).start;
        let follows_opening =
            at == 0 || ["\"", "'", ":", "format", "form"].contains(&sentence.word(at - 1));
        let is_word = sentence
            .word(at)
            .starts_with(|it: char| it.is_ascii_lowercase());
        let is_quoted = at > 0 && sentence.word(at - 1) == "\"";
        if (follows_opening && !is_word) || is_quoted {
            let tag = sentence.text_of(at..at + 1).trim_matches(['"', '\'']);
            marks.push((at, Mark::Query(tag.to_owned())));
        }
    }
    if sentence.section != Section::Input {
        return marks;
    }
    marks.extend(kinds(sentence));
    for found in sentence.find_all(phrase!(
        "([VENW]) ",
        ADJECTIVES,
        "(?:(",
        NUMBERS,
        "|",
        WORDS,
        ")|(",
        LETTERS,
        ")|(lines|rows))"
    )) {
        let at = found.group(1).start;
        let Some(count) = sentence.term(found.group(1)) else {
            continue;
        };
        let is_few = count.is_constant() && count.value.value(&[]) <= 12;
        let is_bound = sentence.has_in(
            at.saturating_sub(2)..at,
            phrase!("most|least|than|to|exceed|integer|number"),
        );
        if found.has(4) && !is_bound {
            marks.push((at, Mark::Rows(count.value)));
        } else if found.has(3)
            && !is_bound
            && sentence.word(at) != "W"
            && sentence.word(found.group(0).end) != "after"
        {
            marks.push((at, Mark::Counted(Form::Word, count.value)));
        } else if found.has(2)
            && (!is_few || is_one_name(sentence, found.group(0).end, &count))
            && !is_bound
        {
            marks.push((at, Mark::Counted(Form::List, count.value)));
        }
    }
    for found in sentence.find_all(phrase!(
        "(?:next|following|each of the) ([VE]) [a-z]+|([VE]) [a-z]+ follow"
    )) {
        let group = found.group(if found.has(1) { 1 } else { 2 });
        marks.extend(
            sentence
                .term(group.clone())
                .map(|count| (group.start, Mark::Rows(count.value))),
        );
    }
    for found in sentence.find_all(phrase!(r"(?:(each|every|such|\S+-th)|\S+) (?:input )?line")) {
        let mark = if found.has(1) { Mark::Row } else { Mark::Line };
        marks.push((found.group(0).end - 1, mark));
    }
    marks
}
