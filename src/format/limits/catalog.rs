//! The fields of a draft, and which of them a statement's symbol means.

use crate::format::condition::Comparator;
use crate::format::draft::Draft;
use crate::format::expression::{Bounds, Expression, INDEX, Name};
use crate::format::statement::{
    Claim, Class, Fact, Form, Item, Place, Statement, Symbol, Variable,
};
use crate::format::syntax::{Count, Field, Kind, Repeat, Step};

/// A named field.
pub struct Entry<'a> {
    pub name: Name,
    pub field: &'a Field,
    pub item: Option<&'a Item>,
    /// Where the statement introduces it, or else the field before it.
    pub place: Place,
    /// How many earlier fields have the same item, as in "the second array in the same format".
    copy: usize,
    /// All the fields of its line.
    pub line: &'a [Field],
    /// The innermost block around it, unless that holds tests.
    pub block: Option<&'a Repeat>,
    /// For each block or alternative around it, a number that only the fields in that one share.
    scopes: Vec<usize>,
}

impl Entry<'_> {
    pub fn is_list(&self) -> bool {
        self.field.length.is_some()
    }

    pub fn class(&self) -> Class {
        match self.field.kind {
            Kind::Number { .. } | Kind::Long(_) => Class::Number,
            Kind::Word { .. } | Kind::OneOf(_) => Class::Word,
        }
    }

    pub fn is_real(&self) -> bool {
        matches!(self.field.kind, Kind::Number { decimals: 1.., .. })
    }

    /// Whether its name can stand in an expression for its value, or for its length.
    pub fn is_scalar(&self) -> bool {
        !self.is_list() && !self.is_real()
    }

    /// Whether it is in scope at the `later` field.
    pub fn is_seen_by(&self, later: &Entry) -> bool {
        self.name <= later.name && later.scopes.starts_with(&self.scopes)
    }

    /// Whether the two are in the same block.
    pub fn is_beside(&self, other: &Entry) -> bool {
        self.scopes == other.scopes
    }

    /// Whether it is in no block.
    pub fn is_outermost(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn counts_tests(&self) -> bool {
        self.item.is_some_and(|item| item.form == Form::TestCount)
    }

    pub fn variable(&self) -> Option<&Variable> {
        self.item?.variable.as_ref()
    }

    /// Whether `variable` means all its values, and not one of them, as `a_1` and `a_{i+1}` do.
    fn is_meant_by(&self, variable: &Variable, place: Place, entries: &[Entry]) -> bool {
        let Some(own) = self.variable().filter(|own| own.base == variable.base) else {
            return false;
        };
        let subscript = variable.subscript.as_str();
        if own.subscript == subscript {
            return true;
        }
        if !self.is_list() && self.block.is_none() {
            return false;
        }
        // Where one row of a table is introduced, `a_{1,i}` is each of its values.
        if self.is_list()
            && self.place.sentence == place.sentence
            && matches!(subscript.as_bytes(), [b'1'..=b'9', .., b'i' | b'j'])
        {
            return true;
        }
        // Where `a_v` is introduced, a `v` that comes later is only an index.
        let is_field = |entry: &Entry| {
            entry.variable().is_some_and(|it| it.base == subscript)
                && (entry.name < self.name || self.place.sentence != place.sentence)
        };
        let is_general = subscript.chars().all(|it| it.is_alphabetic() || it == ',');
        let own_is_general = own.is_indexed() || own.subscript.is_empty() || self.is_list();
        own_is_general && (variable.is_indexed() || (is_general && !entries.iter().any(is_field)))
    }
}

pub struct Catalog<'a> {
    pub statement: &'a Statement,
    pub entries: Vec<Entry<'a>>,
    pub has_tests: bool,
    pub has_queries: bool,
}

impl<'a> Catalog<'a> {
    pub fn new(draft: &'a Draft, statement: &'a Statement) -> Self {
        let mut catalog = Self {
            statement,
            entries: Vec::new(),
            has_tests: false,
            has_queries: false,
        };
        catalog.add(draft, &draft.steps, None, &[]);
        catalog
    }

    fn add(
        &mut self,
        draft: &'a Draft,
        steps: &'a [Step],
        block: Option<&'a Repeat>,
        scopes: &[usize],
    ) {
        for step in steps {
            let inner = |this: &Self| [scopes, &[this.entries.len()]].concat();
            match step {
                Step::Line(line) => {
                    for field in line {
                        let Some(name) = field.name else {
                            continue;
                        };
                        let item = draft.items.get(&name).map(|&at| &self.statement.items[at]);
                        let earlier = self.entries.last().map(|entry| entry.place);
                        let place = item.map(|item| item.place).or(earlier).unwrap_or_default();
                        let scopes = scopes.to_vec();
                        let is_copy = |it: &&Entry| {
                            item.is_some() && draft.items.get(&it.name) == draft.items.get(&name)
                        };
                        let copy = self.entries.iter().filter(is_copy).count();
                        self.entries.push(Entry {
                            name,
                            field,
                            item,
                            place,
                            copy,
                            line,
                            block,
                            scopes,
                        });
                    }
                }
                Step::Repeat(repeat) => {
                    self.has_tests |= repeat.is_tests;
                    let block = Some(repeat).filter(|repeat| !repeat.is_tests);
                    self.add(draft, &repeat.body, block, &inner(self));
                }
                Step::Either(alternatives) => {
                    self.has_queries = true;
                    for steps in alternatives {
                        self.add(draft, steps, block, &inner(self));
                    }
                }
                Step::Edges(_) | Step::Sum(_) | Step::Where(..) => {}
            }
        }
    }

    pub fn get(&self, name: Name) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// Of the entries that `suit`, the last that is introduced before `place`, or else the first.
    /// If some are in the sentence of `place`, only those count.
    pub fn nearest(&self, place: Place, suits: impl Fn(&Entry) -> bool) -> Option<&Entry<'a>> {
        let suitable = || self.entries.iter().filter(|entry| suits(entry));
        let is_own = |entry: &Entry| entry.place.sentence == place.sentence;
        let has_own = suitable().any(is_own);
        let near = || suitable().filter(|entry| !has_own || is_own(entry));
        let earlier = near().filter(|entry| entry.place <= place);
        earlier.max_by_key(|entry| entry.place).or(near().next())
    }

    /// The fields that `symbol` means, where it stands at `place`.
    pub fn fields(&self, symbol: &Symbol, place: Place) -> Vec<&Entry<'a>> {
        let all = self.entries.iter();
        match symbol {
            Symbol::Variable(variable) | Symbol::Absolute(variable) => {
                let mut called = self.called(variable, place);
                // In a sum over the tests, `|s_i|` is the length of each test's `s`.
                if called.is_empty()
                    && self.has_tests
                    && matches!(symbol, Symbol::Absolute(_))
                    && variable.is_indexed()
                {
                    called = self.called(
                        &Variable {
                            base: variable.base.clone(),
                            ..Variable::default()
                        },
                        place,
                    );
                }
                if called.is_empty() {
                    called.extend(self.word_of_length(variable));
                }
                if called.is_empty() && place.sentence < self.statement.story_start {
                    called = self.called(&variable.in_other_case(), place);
                }
                called
            }
            Symbol::Every(class) => {
                let mut fields =
                    Vec::from_iter(all.filter(|it| it.class() == *class && !it.counts_tests()));
                if fields.iter().any(|it| it.place <= place) {
                    fields.retain(|it| it.place <= place);
                }
                fields
            }
            Symbol::Lengths => {
                let words = self.fields(&Symbol::Every(Class::Word), place);
                if words.is_empty() {
                    Vec::from_iter(self.repeated_count())
                } else {
                    words
                }
            }
            Symbol::Repeated => all
                .filter(|it| it.class() == Class::Number && (it.is_list() || it.block.is_some()))
                .collect(),
            Symbol::Nearest(class) => match self.nearest(place, |entry| entry.class() == *class) {
                Some(list) if list.is_list() => vec![list],
                Some(nearest) => {
                    let is_beside = |entry: &&Entry| std::ptr::eq(entry.line, nearest.line);
                    all.filter(is_beside)
                        .filter(|it| it.class() == *class && !it.is_list())
                        .collect()
                }
                None => Vec::new(),
            },
        }
    }

    /// The field that is the length of a list or a block, in each test or row, if only one is.
    fn repeated_count(&self) -> Option<&Entry<'a>> {
        let mut counts = Vec::new();
        for entry in &self.entries {
            counts.extend(entry.field.length.iter().flat_map(Bounds::names));
            if let Some(Repeat {
                count: Count::Times(times),
                ..
            }) = entry.block
            {
                counts.extend(times.names());
            }
        }
        let is_repeated = |it: &&Entry| counts.contains(&it.name) && !it.is_outermost();
        match Vec::from_iter(self.entries.iter().filter(is_repeated))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The word in "a string of length n", where `n` is not in the input.
    fn word_of_length(&self, variable: &Variable) -> Option<&Entry<'a>> {
        let symbols = &self.statement.symbols;
        let names_it = |fact: &&Fact| match &fact.claim {
            Claim::LengthName(name) => symbols.variable(name) == Some(variable),
            Claim::Compare(length, Comparator::Equal, name) => {
                symbols.variable(&length.value).is_some()
                    && !symbols.is_plain(&length.value)
                    && symbols.variable(&name.value) == Some(variable)
            }
            _ => false,
        };
        let fact = self.statement.facts.iter().find(names_it)?;
        self.nearest(fact.place, |it| it.class() == Class::Word && it.is_scalar())
    }

    /// A variable may be used again. Its own sentence then says which field is meant.
    fn called(&self, variable: &Variable, place: Place) -> Vec<&Entry<'a>> {
        let all = self.entries.iter();
        let mut called = Vec::from_iter(
            all.clone()
                .filter(|it| it.is_meant_by(variable, place, &self.entries)),
        );
        if called.is_empty() && (variable.is_indexed() || variable.subscript.is_empty()) {
            // `x_i` stands for both `x_1` and `x_2`.
            let is_member = |it: &&Entry| {
                it.variable()
                    .is_some_and(|own| own.base == variable.base && !own.subscript.is_empty())
            };
            return all.filter(is_member).collect();
        }
        // `r_i ≤ r` and `x_i ≤ x_max` have two fields each.
        let is_plain =
            |it: &&Entry| it.block.is_none() && it.is_scalar() && it.variable() == Some(variable);
        if !variable.is_indexed() && called.iter().any(is_plain) {
            called.retain(|it| it.variable() == Some(variable));
        }
        let own = called
            .iter()
            .filter(|it| it.place.sentence == place.sentence);
        let earlier = own
            .clone()
            .filter(|it| it.place <= place)
            .max_by_key(|it| it.place);
        if let Some(own) = earlier.or(own.min_by_key(|it| it.place)) {
            let place = own.place;
            called.retain(|it| it.place == place);
            return called;
        }
        if called.iter().any(|it| it.place <= place)
            && called
                .iter()
                .all(|it| it.item.is_some_and(|it| it.tag.is_none()))
        {
            called.retain(|it| it.place <= place);
        }
        called
    }

    /// Each way to replace the `symbols` of a formula by fields that are in scope together.
    pub fn bindings(&self, symbols: &[Name], place: Place) -> Vec<Binding<'_, 'a>> {
        const MAX_BINDINGS: usize = 40;
        let mut bindings = vec![Binding::default()];
        let mut counts_rows = false;
        for (at, &name) in symbols.iter().enumerate() {
            if symbols[..at].contains(&name) {
                continue;
            }
            let symbol = self.statement.symbols.get(name);
            let fields = self.fields(symbol, place);
            if fields.is_empty()
                && matches!(symbol, Symbol::Variable(it) if ["i", "j"].contains(&it.base.as_str()))
            {
                counts_rows = true;
                continue;
            }
            let mut extended = Vec::new();
            for binding in &bindings {
                let matching = fields
                    .iter()
                    .filter(|it| binding.admits(it, fields.len() > 1));
                extended.extend(
                    matching.map(|entry| binding.with(name, symbol, entry, fields.len() > 1)),
                );
            }
            extended.truncate(MAX_BINDINGS);
            bindings = extended;
        }
        if counts_rows {
            bindings.retain(|it| {
                it.last()
                    .is_some_and(|last| last.is_list() != last.block.is_some())
            });
        }
        bindings
    }
}

/// The field of each symbol in one formula. A symbol with none is the `i` that counts rows.
#[derive(Clone, Default)]
pub struct Binding<'b, 'a> {
    fields: Vec<(Name, Expression, &'b Entry<'a>)>,
    /// The field that was chosen for `x_i`, among several. That for `y_i` must go with it.
    chosen: Option<&'b Entry<'a>>,
    /// Whether some symbol is a word itself, as in `s ≠ t`, and not its length.
    pub compares_text: bool,
}

impl<'b, 'a> Binding<'b, 'a> {
    fn admits(&self, entry: &Entry, is_one_of_many: bool) -> bool {
        let is_in_scope = |other: &Entry| other.is_seen_by(entry) || entry.is_seen_by(other);
        let key = |it: &Entry| (it.copy, it.variable().map(|it| it.subscript.clone()));
        let differs = is_one_of_many && self.chosen.is_some_and(|chosen| key(chosen) != key(entry));
        !differs && self.entries().all(is_in_scope)
    }

    fn with(
        &self,
        name: Name,
        symbol: &Symbol,
        entry: &'b Entry<'a>,
        is_one_of_many: bool,
    ) -> Self {
        let mut value = Expression::Name(entry.name);
        if matches!(symbol, Symbol::Absolute(_))
            && entry.class() == Class::Number
            && !entry.item.is_some_and(|it| it.is_length)
        {
            value = value.absolute();
        }
        let mut binding = self.clone();
        if let (Symbol::Variable(used), Some(own)) = (symbol, entry.variable()) {
            binding.compares_text |= used.base == own.base && entry.class() == Class::Word;
        }
        binding.fields.push((name, value, entry));
        if is_one_of_many {
            binding.chosen = Some(entry);
        }
        binding
    }

    pub fn entries(&self) -> impl Iterator<Item = &'b Entry<'a>> {
        self.fields.iter().map(|(.., entry)| *entry)
    }

    /// The field that comes last in the input.
    pub fn last(&self) -> Option<&'b Entry<'a>> {
        self.entries().max_by_key(|entry| entry.name)
    }

    /// What the symbol `name` stands for. `first_index` is the value of `i` in the first row.
    pub fn value(&self, name: Name, first_index: i128) -> Option<Expression> {
        let bound = self.fields.iter().find(|(symbol, ..)| *symbol == name);
        let index = || Expression::Name(INDEX).plus(first_index - 1);
        Some(bound.map_or_else(index, |(_, value, _)| value.clone()))
    }
}
