//! Reads what a problem's statement says about its input, by rules: which items the input has, and
//! which facts hold of them. It knows nothing of the cases.

mod alphabets;
mod answers;
mod bounds;
mod digits;
mod divisors;
mod drawing;
mod fact;
mod formula;
mod graphs;
mod item;
mod marks;
mod pattern;
mod phrases;
mod prose;
mod sentence;
mod symbols;
mod text;
mod tokens;
mod totals;
mod unread;
mod wording;

use std::collections::BTreeSet;

use super::condition::{Comparator, Condition};
use super::expression::Expression;
pub use answers::allows_many_answers;
use fact::Reader;
pub use fact::{Claim, Fact, Noun, Shape};
pub use formula::Term;
pub use item::{Certainty, Form, Item};
use pattern::{phrase, regex};
use prose::Outline;
pub use sentence::Place;
use sentence::{Section, Sentence};
pub use symbols::{Class, Symbol, Symbols};
use text::LONGEST_SECTION;
pub use text::Markup;
pub use tokens::Variable;
use tokens::Vocabulary;
pub use unread::shown;
use unread::unread_text;

/// No more items are kept, so that a set of them fits in a `u64`.
const MAX_ITEMS: usize = 64;
/// No more facts are kept. Real statements have a few dozen.
const MAX_FACTS: usize = 400;

/// What a statement says. The default says nothing.
#[derive(Default)]
pub struct Statement {
    pub(super) symbols: Symbols,
    /// In the order of the input.
    pub(super) items: Vec<Item>,
    /// Each `m` of an "m lines", even if it is not said what they hold.
    pub(super) row_counts: Vec<Expression>,
    pub(super) facts: Vec<Fact>,
    /// The number of the first sentence that is not about the input.
    pub(super) story_start: usize,
    /// The sentences that sound like conditions, and were not understood.
    pub(super) unread: Vec<String>,
    /// The words that it has in quotes.
    pub(super) quotes: BTreeSet<String>,
    /// How each flattened exponent was read.
    pub exponents: Vec<String>,
    /// In another language, only the formulas are understood.
    pub(super) is_in_english: bool,
    /// Whether it says that the problem is interactive.
    pub is_interactive: bool,
    pub(super) has_directed_edges: bool,
    mentions_kinds: bool,
    /// Whether it says something of the first character of a word.
    pub(super) has_prefixes: bool,
    /// Whether some lines are only said to be like earlier ones.
    pub(super) has_repeats: bool,
    /// Whether it describes an input in English, and nothing in it sounds like separate tests.
    pub(super) has_one_test: bool,
}

impl Statement {
    /// A text with no limits and no input section, such as someone's notes, says nothing.
    pub fn read(source: &str, markup: Markup) -> Self {
        let sections = text::sections(source, markup);
        let describes_input = sections.describes_input;
        let statement = Self::of_sections(sections);
        if describes_input || statement.has_limits() {
            return statement;
        }
        Self::default()
    }

    fn of_sections(sections: text::Sections) -> Self {
        let described = format!("{}\n{}", sections.input, sections.constraints);
        let mut symbols = Symbols::default();
        let mut sentences = parse_sentences(&sections, &Vocabulary::of(&described), &mut symbols);
        let (mut items, row_counts) = find_items(&sentences, &mut symbols);
        let mut facts = find_facts(&mut sentences, &mut symbols);

        let words = regex!(r"[^\W\d_]{3,}").find_iter(&described).count();
        let english =
            regex!(r"(?i)\b(the|and|line|integers?|are|all|is|of|each|input|contains|with)\b")
                .find_iter(&described)
                .count();
        let is_in_english = english * 10 >= words;
        let mut unread = Vec::from_iter(
            sentences
                .iter()
                .filter_map(|it| unread_text(it, is_in_english)),
        );
        if !is_in_english {
            unread.push(
                "all that the statement says in words, since only English is read".to_owned(),
            );
        }
        let interactive = phrase!("an interactive (problem|task)|(problem|task) is interactive");
        let denial = phrase!(r"(not|\S+'t) an interactive");
        let is_interactive = sentences
            .iter()
            .any(|it| it.has(interactive) && !it.has(denial));
        if is_interactive {
            unread.push(
                "the layout, since the statement says that the problem is interactive".to_owned(),
            );
        }
        if facts.len() > MAX_FACTS || described.len() >= LONGEST_SECTION {
            unread.push("the end of the input's description, which is too long".to_owned());
            facts.truncate(MAX_FACTS);
        }
        if regex!("(?i)sub(task|problem)|[0-9]+ points|group of tests|[0-9] ?%")
            .is_match(&described)
        {
            drop_partial_limits(&mut facts);
        }
        add_bounds(&mut items, &facts, &symbols);

        let repeats = regex!(
            "(same|similar) (format|form|way|manner)|similarly|likewise|analogous|",
            "descri[a-z]+ (of )?(the )?([a-z]+ of )?(two|both) "
        );
        let tests = regex!(
            r"(?i)test|\bcases|each case|quer|request|game|independ|data ?set|",
            "end of (the )?(file|input)|eof|series|per line|several lines|until"
        );
        let kinds = regex!(
            "(two|three|four|five) (types|kinds|formats|forms)|(type|kind) of (the )?([a-z-]+ )?",
            "(query|operation|event|request|action|command)|(query|operation|event) type|(first|second) type"
        );
        let prefixes = regex!(
            "(?i)first (letter|character|symbol)|(start|begin)s? with an? (upper|capital|letter)|",
            "capitali[sz]|followed by|letter.{1,40}digit"
        );
        Self {
            symbols,
            items,
            row_counts,
            facts,
            story_start: story_start(&sentences),
            unread,
            quotes: quotes(&sentences),
            exponents: sections.exponents,
            is_in_english,
            is_interactive,
            has_directed_edges: has_directed_edges(&sentences),
            mentions_kinds: kinds.is_match(&described),
            has_prefixes: prefixes.is_match(&described),
            has_repeats: repeats.is_match(&described),
            has_one_test: english >= 3 && !tests.is_match(&described),
        }
    }

    /// Whether it gives any bound.
    pub fn has_limits(&self) -> bool {
        let is_bound = |fact: &Fact| {
            matches!(
                fact.claim,
                Claim::Compare(..) | Claim::Total { .. } | Claim::MostDigits { .. }
            )
        };
        self.facts
            .iter()
            .any(|fact| is_bound(fact) && (!fact.is_hint || fact.is_bracketed))
    }

    /// Whether it describes two kinds of query, or more.
    pub(super) fn has_queries(&self) -> bool {
        let mut tags = self.items.iter().filter_map(|item| item.tag.as_ref());
        let first = tags.next();
        tags.any(|tag| Some(tag) != first)
    }

    /// Whether it speaks of kinds of query, even if those were not understood.
    pub(super) fn may_have_queries(&self) -> bool {
        self.mentions_kinds || self.has_queries()
    }

    /// The items of a query with this `tag`, which has `count` values. If no kind has that tag, it
    /// is the first kind with so many items, and none of them among the `used`.
    pub(super) fn query(&self, tag: &str, count: usize, used: &[usize]) -> Option<Vec<usize>> {
        let is_value = |&at: &usize| self.items[at].variable.is_some();
        let values = Vec::from_iter((0..self.items.len()).filter(is_value));
        let are_together = |&one: &usize, &next: &usize| {
            let [one, next] = [&self.items[one], &self.items[next]];
            !next.starts_line && one.tag == next.tag && one.place.sentence == next.place.sentence
        };
        let kinds = Vec::from_iter(values.chunk_by(are_together));
        let is_tagged = |kind: &&&[usize]| {
            self.items[kind[0]].tag.as_deref() == Some(tag) && kind.len() >= count
        };
        let is_alike = |kind: &&&[usize]| {
            let first = &self.items[kind[0]];
            kind.len() == count && !first.is_query_type() && first.place.sentence < self.story_start
        };
        let is_unused = |kind: &&&[usize]| !used.contains(&kind[0]);
        let kind = kinds
            .iter()
            .find(is_tagged)
            .or(kinds.iter().filter(is_alike).find(is_unused))?;
        Some(kind[..count].to_vec())
    }

    /// Whether some bound is the number of its row, as in `p_i ≤ i`. Such rows are no tests.
    pub(super) fn counts_rows(&self) -> bool {
        let is_index = |bound: &Expression| {
            let mut names = bound.names().into_iter();
            names.any(|it| matches!(self.symbols.get(it), Symbol::Variable(it) if it.base == "i"))
        };
        let mut bounds = self
            .items
            .iter()
            .filter(|it| it.form != Form::List)
            .flat_map(|it| &it.bounds);
        bounds.any(|it| matches!(it, Condition::Compare(_, _, high) if is_index(high)))
    }

    /// Whether it says that the input starts with a number of tests.
    pub(super) fn has_tests(&self) -> bool {
        self.items
            .first()
            .is_some_and(|item| item.form == Form::TestCount)
    }
}

/// The story comes last, and without the sentences that the other sections repeat.
fn parse_sentences(
    sections: &text::Sections,
    vocabulary: &Vocabulary,
    symbols: &mut Symbols,
) -> Vec<Sentence> {
    let mut sentences: Vec<Sentence> = Vec::new();
    for (section, text) in [
        (Section::Input, &sections.input),
        (Section::Constraints, &sections.constraints),
        (Section::Story, &sections.story),
    ] {
        let mut is_in_list = false;
        for text in sentence::split(text) {
            let mut sentence = Sentence::parse(text, sentences.len(), section, vocabulary, symbols);
            if section == Section::Story && sentences.iter().any(|it| it.text == sentence.text) {
                continue;
            }
            sentence.is_listed_condition = is_in_list && text.starts_with(['-', '*', '•']);
            is_in_list =
                sentence.is_listed_condition || (sentence.is_guarantee() && text.ends_with(':'));
            sentences.push(sentence);
        }
    }
    sentences
}

/// The items, and the counts of rows.
fn find_items(sentences: &[Sentence], symbols: &mut Symbols) -> (Vec<Item>, Vec<Expression>) {
    let is_drawn = |it: &&Sentence| it.section == Section::Input && drawing::is_drawn(it);
    let lines = Vec::from_iter(sentences.iter().filter(is_drawn));
    let drawn = drawing::items(&lines, symbols);
    let mut outline = Outline::new(&sentences[..story_start(sentences)], symbols);
    for sentence in sentences {
        outline.read(sentence);
    }
    let is_declared = |item: &&Item| item.certainty == Certainty::Declared && item.tag.is_none();
    let mut items = outline.items;
    if !drawn.is_empty() && drawn.len() >= items.iter().filter(is_declared).count() {
        items.retain(|item| item.tag.is_some());
        items = drawing::with_queries(drawn, items);
    }
    // A list of limits alone has no order, but `n` usually comes first.
    if items
        .iter()
        .all(|item| item.certainty != Certainty::Declared)
    {
        items.sort_by_key(|item| {
            item.variable
                .as_ref()
                .is_none_or(|it| !it.base.eq_ignore_ascii_case("n"))
        });
    }
    items.truncate(MAX_ITEMS);
    (items, outline.row_counts)
}

/// The input's description outranks the story, which may ask to give the edges a direction.
fn has_directed_edges(sentences: &[Sentence]) -> bool {
    let directed = phrase!("directed|one-way|unidirectional|arcs?|oriented");
    let undirected = phrase!("undirected|unordered|bidirectional|two-way");
    let first = sentences
        .iter()
        .find(|it| it.has(directed) || it.has(undirected));
    first.is_some_and(|it| !it.has(undirected))
}

/// The words in an example are not special.
fn quotes(sentences: &[Sentence]) -> BTreeSet<String> {
    let quoted = regex!(r#""([a-zA-Z]{3,}( [a-zA-Z]+)?)""#);
    let example = phrase!(r"examples?|instance|e\.g\.|suppose|say");
    let rules = sentences.iter().filter(|it| !it.has(example));
    let found = rules.flat_map(|it| quoted.captures_iter(&it.text));
    found.map(|found| found[1].to_owned()).collect()
}

fn story_start(sentences: &[Sentence]) -> usize {
    sentences.partition_point(|it| it.section != Section::Story)
}

/// A rule skips the words that an earlier one has understood.
fn find_facts(sentences: &mut [Sentence], symbols: &mut Symbols) -> Vec<Fact> {
    let mut facts = Vec::new();
    for sentence in sentences {
        let mut reader = Reader {
            sentence,
            symbols,
            facts: &mut facts,
        };
        reader.read_bounds();
        reader.read_totals();
        reader.read_digits();
        reader.read_wording();
        reader.read_divisors();
        reader.read_phrases();
        reader.read_graph();
        reader.read_alphabet();
    }
    facts
}

/// With subtasks, only the widest limits of each variable hold of every input.
fn drop_partial_limits(facts: &mut Vec<Fact>) {
    // A lower bound counts as an upper bound of the negated term.
    let limit_of = |fact: &Fact| match &fact.claim {
        Claim::Compare(less, Comparator::AtMost, more) if !fact.is_hint => match less.constant() {
            Some(low) => Some((more.value.clone().negated(), -low)),
            None => Some((less.value.clone(), more.constant()?)),
        },
        _ => None,
    };
    let limits = Vec::from_iter(facts.iter().filter_map(limit_of));
    facts.retain(|fact| {
        limit_of(fact).is_none_or(|(term, limit)| {
            limits
                .iter()
                .all(|other| other.0 != term || other.1 <= limit)
        })
    });
}

/// Gives each item the comparisons that are surely about it.
fn add_bounds(items: &mut [Item], facts: &[Fact], symbols: &Symbols) {
    for fact in facts.iter().filter(|fact| !fact.is_hint) {
        let Claim::Compare(left, comparator, right) = &fact.claim else {
            continue;
        };
        // `a_i < a_j` is about two rows.
        let [one, other] = [left, right].map(|it| symbols.variable(&it.value));
        let is_between_rows = one.zip(other).is_some_and(|(one, other)| {
            one.base == other.base && one.is_indexed()
                || one.is_indexed() && other.is_indexed() && one.subscript != other.subscript
        });
        if left.decimals > 0 || right.decimals > 0 || is_between_rows {
            continue;
        }
        for variable in [left, right]
            .into_iter()
            .filter_map(|it| symbols.variable(&it.value))
        {
            let called = items.iter_mut().filter(|item| item.is_called(variable));
            if let [item] = &mut Vec::from_iter(called)[..] {
                // "A digit d (0 ≤ d ≤ 9)" is a number.
                if item.form == Form::Word
                    && (left.constant() == Some(0) || right.constant() == Some(9))
                    && (symbols.is_plain(&left.value) || symbols.is_plain(&right.value))
                    && item.length.as_ref().is_none_or(|_| item.rows.is_none())
                {
                    item.form = Form::Unknown;
                }
                let condition =
                    Condition::Compare(left.value.clone(), *comparator, right.value.clone());
                item.bounds.push(condition);
            }
        }
    }
}
