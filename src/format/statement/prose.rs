//! Finds the items of an input in sentences such as "The next m lines contain u and v".

use std::collections::HashSet;

use super::formula::Term;
use super::item::{Certainty, Form, Item};
use super::marks::{Mark, marks};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Place, Section, Sentence};
use super::symbols::{Symbol, Symbols};
use super::tokens::Variable;
use crate::format::expression::Expression;

/// The items so far, and what is known of the line that is being described.
pub struct Outline<'a> {
    pub items: Vec<Item>,
    /// Each `m` of an "m lines", even if it is not said what they hold.
    pub row_counts: Vec<Expression>,
    symbols: &'a Symbols,
    /// The variables that some comparison bounds.
    bounded: HashSet<&'a Variable>,
    /// The variables that name the length of a word.
    lengths: Vec<&'a Variable>,
    rows: Option<Expression>,
    /// The first item of the line.
    line_start: usize,
    tag: Option<String>,
    /// Whether the sentence speaks of each value of a list.
    is_about_each: bool,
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
                bounded.extend(variables);
            }
        }
        bounded.retain(|it| it.base != "i" && it.base != "j");
        Self {
            items: Vec::new(),
            row_counts: Vec::new(),
            symbols,
            bounded,
            lengths: Vec::new(),
            rows: None,
            line_start: 0,
            tag: None,
            is_about_each: false,
        }
    }

    pub fn read(&mut self, sentence: &Sentence) {
        let marks = marks(sentence);
        let has_query = marks.iter().any(|it| matches!(it.1, Mark::Query(_)));
        if (sentence.section == Section::Story && !has_query)
            || sentence.has(regex!("^ for example "))
        {
            return;
        }
        self.row_counts
            .extend(marks.iter().filter_map(|(_, mark)| match mark {
                Mark::Rows(rows) => Some(rows.clone()),
                _ => None,
            }));
        self.is_about_each = sentence.has(phrase!("([ij]-th|each) (<VALUES>)|in the i-th row"));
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
        self.name_list_by_owner(sentence);
        // After "if t = 2, it is a query", the next sentence has the values.
        if self.tag.is_some() && (has_query || self.items.len() > self.line_start) {
            self.tag = None;
            self.line_start = self.items.len();
        }
        if is_first && sentence.section == Section::Input {
            self.find_test_count(sentence);
        }
    }

    fn mark(&mut self, mark: &Mark, sentence: &Sentence, at: usize, context: &mut Context) {
        match mark {
            Mark::Counted(_, _) if context.is_description => return,
            Mark::Counted(form, length) => {
                if *form == Form::Word {
                    self.lengths.extend(self.symbols.variable(length));
                }
                let last = self.items[self.line_start..].last_mut();
                match last {
                    Some(last) if last.form == *form && last.length.is_none() => {}
                    Some(last)
                        if last.variable.is_none() && last.length.as_ref() == Some(length) => {}
                    // An integer of so many digits may have leading zeros.
                    Some(last)
                        if *form == Form::Word
                            && sentence.has_in(
                                0..at,
                                regex!(" (V|number|integer) (, )?(consist(s|ing) of|containing|has) (exactly )?$"),
                            ) =>
                    {
                        last.form = *form
                    }
                    _ => self.push(*form, sentence.place(at), Certainty::Possible),
                }
                let last = self.items.len() - 1;
                self.items[last].length = Some(length.clone());
                return;
            }
            Mark::Numbers(count) => {
                for _ in 0..*count {
                    self.push(Form::Number, sentence.place(at), Certainty::Possible);
                }
                return;
            }
            // It describes the same line again, and may give the names this time.
            Mark::Row
                if self.items[self.line_start..]
                    .iter()
                    .all(|it| it.variable.is_none()) =>
            {
                *context = Context::default();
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
            "-" if sentence.word(at + 1) == "digit" => {}
            "of" if sentence.word(at.wrapping_sub(1)) == "integers" => {}
            "—" | "-"
                if context.declares.is_some()
                    && !"VSC)".contains(sentence.word(at.wrapping_sub(1))) => {}
            "—" | "-" => {
                context.declares = None;
                context.is_description = self.items.len() > self.line_start;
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
            _ if is(phrase!("<NUMBERS>"))
                && (sentence.word(at.wrapping_sub(1)) == "digit"
                    || sentence.has_from(
                        at,
                        regex!("^ (integer|number) (V )?((with|of)( a)?|, its|(, )?whose) length "),
                    )
                    || sentence.has(phrase!(
                        "(written|given) (in|as) (the |its )?binary|an? binary (number|integer)"
                    ))) =>
            {
                context.declares = Some(Form::Word);
            }
            _ if is(phrase!("<NUMBERS>")) => {
                let is_real = sentence.has_in(
                    at.saturating_sub(2)..at + 1,
                    phrase!("reals?|decimal|floating|floating-point"),
                );
                context.declares = Some(if is_real { Form::Real } else { Form::Number });
            }
            "sequence" if sentence.word(at.wrapping_sub(1)) == "bracket" => {
                context.declares = Some(Form::Word)
            }
            _ if is(phrase!("<LISTS>")) => context.declares = Some(Form::List),
            // "Two integers and a string n, m, s".
            _ if sentence.has_from(
                at.saturating_sub(3),
                regex!("^ <NUMBERS> and (a|W) <WORDS> V , V "),
            ) =>
            {
                context.declares = Some(Form::Unknown);
            }
            _ if is(phrase!("<WORDS>|<LETTERS>")) => {
                context.declares = Some(Form::Word);
                if self.items[self.line_start..]
                    .iter()
                    .all(|it| it.form != Form::Word)
                {
                    self.push(Form::Word, sentence.place(at), Certainty::Possible);
                }
            }
            // "Three tokens a, b and c".
            _ if sentence.has_from(at.saturating_sub(1), regex!("^ W [a-z]+s V (,|and) V ")) => {
                context.declares = Some(Form::Unknown);
            }
            _ => context.declares = None,
        }
    }

    fn term(&mut self, term: &Term, sentence: &Sentence, at: usize, declares: Option<Form>) {
        let Some(variable) = self.symbols.variable(&term.value) else {
            return;
        };
        if sentence.has_in(0..at, regex!(" (string|word|number|V) (of|with) length $")) {
            self.lengths.push(variable);
        }
        let is_length = self.lengths.contains(&variable) && declares != Some(Form::Number);
        if term.is_total || is_length || self.is_only_counting(variable, sentence, at) {
            return;
        }
        let sequence = term.sequence.as_ref();
        let form = match term.value {
            _ if sequence.is_some() => Form::List,
            Expression::Name(name) if matches!(self.symbols.get(name), Symbol::Absolute(_)) => {
                Form::Unknown
            }
            _ => declares.unwrap_or_default(),
        };
        let is_promised = sentence.section == Section::Constraints
            || sentence.promise().is_some_and(|start| start <= at);
        let is_declared = !is_promised
            && (declares.is_some()
                || sequence.is_some()
                || self.is_new_with_bounds(variable, sentence, at));
        if is_declared && sentence.has_from(at, regex!("^ V (,|and) V ")) {
            self.remove_unnamed_few();
        }
        let is_it =
            |item: &Item| item.is_called(variable) || (!is_declared && is_member(item, variable));
        match self.items.iter().rposition(is_it) {
            // It was mentioned before its line.
            Some(known)
                if known < self.line_start
                    && self.items[known].certainty == Certainty::Bounded
                    && (is_declared || self.may_name_last(variable, form)) =>
            {
                self.items.remove(known);
                self.line_start -= 1;
            }
            Some(known) if !is_declared || known >= self.line_start => {
                let first_index = &mut self.items[known].first_index;
                *first_index = first_index.or(sequence.and_then(|it| it.first));
                return;
            }
            None if !is_declared && !self.may_name_last(variable, form) => {
                let is_owner = sentence.has_in(
                    at.saturating_sub(1)..at,
                    phrase!("of|in|matrix|table|<LISTS>|<WORDS>"),
                );
                if is_owner || !self.is_bounded(variable) {
                    return;
                }
            }
            _ => {}
        }
        let is_length_field = declares == Some(Form::Number) && !self.symbols.is_plain(&term.value);
        let item = self.item_for(variable, form, is_declared, sentence.place(at));
        item.variable = Some(variable.clone());
        item.is_length = is_length_field;
        if let Some(sequence) = sequence {
            item.first_index = sequence.first;
            item.length = item.length.take().or(sequence.length.clone());
        }
    }

    /// "Three integers" are no items of their own, if each of them is then given a name.
    fn remove_unnamed_few(&mut self) {
        let is_few = |it: &Item| {
            let has_fixed_length = it.length.as_ref().is_some_and(|it| it.names().is_empty());
            it.variable.is_none()
                && (it.form == Form::Number || (it.form == Form::List && has_fixed_length))
        };
        while self.items[self.line_start..].last().is_some_and(is_few) {
            self.items.pop();
        }
    }

    /// In "n integers — the array a", the list has the name of what it makes up.
    fn name_list_by_owner(&mut self, sentence: &Sentence) {
        let owners = sentence.find_all(phrase!("(?:matrix|table|elements of|<LISTS>) (V)"));
        let owner = owners.first().and_then(|it| sentence.term(it.group(1)));
        if let Some(variable) = owner.and_then(|it| self.symbols.variable(&it.value))
            && !self.items.iter().any(|it| it.is_called(variable))
            && let Some(last) = self.items.last_mut()
            && last.form == Form::List
            && last.variable.is_none()
            && last.place.sentence == sentence.number
        {
            last.variable = Some(variable.clone());
            last.certainty = Certainty::Declared;
        }
    }

    fn is_bounded(&self, variable: &Variable) -> bool {
        self.bounded.iter().any(|it| it.base == variable.base)
    }

    /// Whether no earlier line has `variable`, and its bounds follow in brackets.
    fn is_new_with_bounds(&self, variable: &Variable, sentence: &Sentence, at: usize) -> bool {
        let has_it = |it: &Item| {
            it.variable.as_ref() == Some(variable)
                || (it.form == Form::List && it.is_called(variable))
        };
        !self.items[..self.line_start].iter().any(has_it)
            && sentence.has_from(at, regex!(r"^ V( (,|and) V)* \( C "))
            && (self.is_bounded(variable) || self.is_in_next_chain(variable, sentence, at))
    }

    fn is_in_next_chain(&self, variable: &Variable, sentence: &Sentence, at: usize) -> bool {
        let chain = sentence.pieces[at..]
            .iter()
            .find_map(|it| match &it.content {
                Content::Chain(chain) => Some(chain),
                _ => None,
            });
        let mut terms = chain.into_iter().flat_map(|it| it.groups.iter().flatten());
        terms.any(|it| self.symbols.variable(&it.value) == Some(variable))
    }

    /// The last item if `variable` names that, or else a new one.
    fn item_for(
        &mut self,
        variable: &Variable,
        form: Form,
        is_declared: bool,
        place: Place,
    ) -> &mut Item {
        let is_repeated = self
            .items
            .iter()
            .any(|item| item.is_called(variable) && [form, Form::Unknown].contains(&item.form));
        let mut certainty = Certainty::Declared;
        if !self.may_name_last(variable, form) {
            if is_repeated && self.tag.is_none() {
                certainty = Certainty::Possible;
            } else if !is_declared {
                certainty = Certainty::Bounded;
            }
            self.push(form, place, certainty);
        }
        let last = self.items.len() - 1;
        self.items[last].certainty = certainty;
        &mut self.items[last]
    }

    /// Whether the line ends with a list or a word that has no name yet, and `variable` may be it.
    fn may_name_last(&self, variable: &Variable, form: Form) -> bool {
        let Some(last) = self.items[self.line_start..].last() else {
            return false;
        };
        let fits = match last.form {
            Form::List => {
                let has_values = |it: &&Variable| it.base == variable.base && it.is_indexed();
                form == Form::List
                    || !variable.subscript.is_empty()
                    || (form == Form::Unknown && self.bounded.iter().any(has_values))
                    || self.is_each_value(variable, last)
            }
            Form::Number => false,
            _ if matches!(form, Form::Number | Form::Real) => false,
            _ => {
                matches!(form, Form::Word | Form::List)
                    || variable.is_indexed()
                    || form == Form::Unknown && self.is_bounded(variable)
            }
        };
        last.variable.is_none() && fits
    }

    /// Whether `variable` is as in "person number i" or "t test cases", which introduce nothing.
    fn is_only_counting(&self, variable: &Variable, sentence: &Sentence, at: usize) -> bool {
        let is_index = ["i", "j"].contains(&variable.base.as_str())
            && sentence.has_in(0..at, regex!(" [a-z]{4,} number $"));
        let first = self.items.first();
        let is_test_count = first.is_some_and(|it| it.form == Form::TestCount)
            && sentence.has_from(at, regex!("^ V (test|tests|testcases) "));
        is_index || is_test_count
    }

    /// Whether `variable` is like the `x` of "n integers. The i-th of them is x (1 ≤ x ≤ 9)".
    fn is_each_value(&self, variable: &Variable, list: &Item) -> bool {
        self.is_about_each
            && list.length.is_some()
            && self.is_bounded(variable)
            && !self.items.iter().any(|it| it.is_called(variable))
    }

    fn push(&mut self, form: Form, place: Place, certainty: Certainty) {
        self.items.push(Item {
            place,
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
            "(number|amount|count) of ([a-z]+ ){0,2}(tests?|testcases?|test-cases|cases|",
            "(input|data|test) sets|sets of (input|test)|",
            "datasets|scenarios)|V (independent )?(test|testcases|tests)"
        );
        let named = self.items.iter().filter(|it| it.variable.is_some());
        if named.count() > 1 || !sentence.has(counts_tests) {
            return;
        }
        // "Process t tests" only announces the line that has `t`.
        if self
            .items
            .iter()
            .any(|it| it.certainty == Certainty::Bounded)
            && !sentence.has(phrase!("C|line"))
        {
            self.items.clear();
            self.line_start = 0;
            return;
        }
        self.items.retain(|it| it.variable.is_some());
        if self.items.is_empty() {
            self.push(Form::TestCount, sentence.place(0), Certainty::Declared);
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
