//! Matches the fields of a layout to the items of a statement, and says how badly they agree.

use super::layout::{Cost, NOT_A_NUMBER, Scope, Size, are_equal};
use crate::format::expression::{Expression, INDEX, Name};
use crate::format::statement::{Certainty, Form, Item, Statement, Symbol};

/// The cost of a clear disagreement with the statement. A line of a layout costs about 200.
pub const CONFLICT: Cost = 600;
/// The cost of a disagreement that a loose wording may explain.
const DOUBT: Cost = 100;
/// How many ways to name a line's fields are followed.
const BEAM: usize = 3;

/// One field of a layout, as the search has found it.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub column: usize,
    /// Set for a list.
    pub length: Option<&'a Size>,
    /// Set in a block.
    pub times: Option<&'a Size>,
    /// Its first tokens in the examples.
    pub tokens: &'a [Token<'a>],
}

/// A token, and the scope of its line.
pub struct Token<'a> {
    pub text: &'a str,
    pub scope: &'a Scope,
}

/// Which items the fields so far stand for.
#[derive(Clone, Default)]
pub struct Naming {
    /// The item of each field, in the order of the input.
    pub items: Vec<Option<usize>>,
    /// The item of each token in scope, from slot 1.
    pub slots: Vec<Option<usize>>,
    /// A bit for each item that is taken.
    pub taken: u64,
}

impl Naming {
    /// The first item counts the rounds.
    pub fn of_counted(statement: &Statement) -> Self {
        Self {
            taken: (!statement.items.is_empty()).into(),
            ..Self::default()
        }
    }

    fn free<'a>(&self, statement: &'a Statement) -> impl Iterator<Item = (usize, &'a Item)> {
        let items = statement.items.iter().enumerate();
        items.filter(|(at, _)| !self.has_taken(*at))
    }

    /// The items that the next field may stand for.
    fn candidates(&self, statement: &Statement) -> impl Iterator<Item = usize> {
        (0..statement.items.len()).filter(|&at| !self.has_taken(at) || statement.has_repeats)
    }

    fn has_taken(&self, item: usize) -> bool {
        self.taken & (1 << item) != 0
    }

    /// The cost of the items that no field stands for.
    pub fn cost_of_rest(&self, statement: &Statement) -> Cost {
        let cost = |(_, item): (usize, &Item)| match item.certainty {
            // The story may draw something else in the way of a query.
            _ if item.place.sentence >= statement.story_start => DOUBT / 2,
            Certainty::Declared if item.tag.is_some() => CONFLICT / 2,
            Certainty::Declared => CONFLICT,
            Certainty::Bounded => CONFLICT / 2,
            Certainty::Possible => DOUBT,
        };
        self.free(statement).map(cost).sum()
    }

    /// A statement's `expression`, over the slots in scope.
    fn resolve(&self, expression: &Expression, statement: &Statement) -> Option<Size> {
        expression.substitute(&|name| self.slot_of(name, statement))
    }

    fn slot_of(&self, name: Name, statement: &Statement) -> Option<Expression> {
        let Symbol::Variable(variable) = statement.symbols.get(name) else {
            return None;
        };
        let is_called =
            |item: &Option<usize>| item.is_some_and(|it| statement.items[it].is_called(variable));
        match self.slots.iter().rposition(is_called) {
            Some(at) => Some(Expression::Name(at + 1)),
            None if variable.base == "i" => Some(Expression::Name(INDEX)),
            None => None,
        }
    }

    /// The lengths and counts that the statement gives for what is still to come.
    pub fn sizes(&self, statement: &Statement) -> Vec<Size> {
        let items = self
            .free(statement)
            .flat_map(|(_, item)| [&item.length, &item.rows]);
        let stated = items.flatten().chain(&statement.row_counts);
        stated
            .filter_map(|size| self.resolve(size, statement))
            .collect()
    }

    /// Takes the items of a block of queries, whose lines have no fixed fields.
    pub fn take_queries(&mut self, statement: &Statement, times: &Size) -> Cost {
        let is_counted = |item: &Item| self.agrees(&item.rows, Some(times), statement);
        let is_in_block =
            |(_, item): &(usize, &Item)| item.tag.is_some() || is_counted(item) == Some(true);
        let inside = Vec::from_iter(self.free(statement).filter(is_in_block));
        let first = statement.items.iter().find(|item| item.tag.is_some());
        let is_expected = statement.has_queries()
            && first.is_none_or(|it| it.rows.is_none() || is_counted(it) == Some(true));
        let start = inside.first().map_or(0, |(at, _)| *at);
        let is_passed =
            |(at, item): &(usize, &Item)| *at < start && item.certainty == Certainty::Declared;
        let disorder = DOUBT * self.free(statement).filter(is_passed).count();
        self.taken |= inside.iter().map(|(at, _)| 1 << at).sum::<u64>();
        if is_expected || statement.items.is_empty() {
            disorder
        } else if statement.may_have_queries() {
            disorder + CONFLICT
        } else {
            disorder + 3 * CONFLICT
        }
    }

    /// Whether a `stated` size is the one that was `found`. `None` if the statement does not say.
    fn agrees(
        &self,
        stated: &Option<Expression>,
        found: Option<&Size>,
        statement: &Statement,
    ) -> Option<bool> {
        let stated = self.resolve(stated.as_ref()?, statement)?;
        Some(found.is_some_and(|found| are_equal(&stated, found)))
    }
}

/// The cheapest ways to add `field` to each of `namings`.
pub fn extend(
    namings: Vec<(Cost, Naming)>,
    field: Found,
    statement: &Statement,
) -> Vec<(Cost, Naming)> {
    let mut choices = Vec::new();
    for (index, (cost, naming)) in namings.iter().enumerate() {
        // A statement that does not name a line's first field often names none of them.
        let is_usual =
            statement.items.is_empty() || (field.column > 0 && naming.items.last() == Some(&None));
        choices.push((
            cost + if is_usual { 0 } else { 2 * CONFLICT / 3 },
            index,
            None,
        ));
        for at in naming.candidates(statement) {
            let matching = Matching {
                naming,
                field,
                statement,
                at,
            };
            choices.push((cost + matching.cost(), index, Some(at)));
        }
    }
    choices.sort_by_key(|choice| choice.0);
    let cheapest = choices[0].0;
    choices.retain(|choice| choice.0 <= cheapest + 2 * DOUBT);
    let choose = |(cost, index, item): (Cost, usize, Option<usize>)| {
        let mut naming = namings[index].1.clone();
        naming.items.push(item);
        naming.taken |= item.map_or(0, |at| 1 << at);
        if field.length.is_none() {
            naming.slots.push(item);
        }
        (cost, naming)
    };
    choices.into_iter().take(BEAM).map(choose).collect()
}

/// A field, and the item at `at` that it may stand for.
struct Matching<'a> {
    naming: &'a Naming,
    field: Found<'a>,
    statement: &'a Statement,
    at: usize,
}

impl Matching<'_> {
    fn item(&self) -> &Item {
        &self.statement.items[self.at]
    }

    fn cost(&self) -> Cost {
        self.order_cost() + self.form_cost() + self.rows_cost() + self.values_cost()
    }

    fn agrees(&self, stated: &Option<Expression>, found: Option<&Size>) -> Option<bool> {
        self.naming.agrees(stated, found, self.statement)
    }

    /// Items come in the order of their mention, unless only their bounds mention them.
    fn order_cost(&self) -> Cost {
        let weight = |item: &Item| match item.certainty {
            Certainty::Declared => 2 * DOUBT,
            Certainty::Bounded | Certainty::Possible => DOUBT / 5,
        };
        let next = self
            .naming
            .items
            .iter()
            .flatten()
            .last()
            .map_or(0, |last| last + 1);
        let passed = self
            .naming
            .free(self.statement)
            .filter(|(at, _)| (next..self.at).contains(at));
        let mut cost = passed.map(|(_, item)| weight(item)).sum();
        if self.at < next {
            cost += weight(self.item());
        }
        if self.naming.has_taken(self.at) {
            cost += if self.at == next { DOUBT / 10 } else { DOUBT };
        }
        if self.item().tag.is_some() && self.statement.has_queries() {
            cost += 2 * DOUBT;
        }
        if self.item().starts_line && self.field.column > 0 {
            cost += DOUBT;
        }
        cost
    }

    fn form_cost(&self) -> Cost {
        let item = self.item();
        let is_indexed = item.variable.as_ref().is_some_and(|it| it.is_indexed());
        let Found { length, times, .. } = self.field;
        let has_words = self
            .field
            .tokens
            .iter()
            .any(|it| it.text.len() > 1 || !is_number(it.text));
        match (item.form, length) {
            (Form::TestCount, _) => CONFLICT,
            (Form::List | Form::Word, Some(_)) => match self.agrees(&item.length, length) {
                Some(true) => 0,
                Some(false) if self.naming.has_taken(self.at) => DOUBT / 2,
                Some(false) => CONFLICT,
                None if item.form == Form::List => DOUBT / 2,
                None => CONFLICT / 2,
            },
            // Its values are on lines of their own, or have no spaces between them.
            (Form::List, None) if self.agrees(&item.length, times) == Some(true) => DOUBT / 2,
            (Form::List, None) if has_words && self.is_word_of_length() => DOUBT / 2,
            (Form::List, None) if times.is_some() && item.length.is_none() => DOUBT,
            (Form::List, None) => CONFLICT,
            (_, Some(_)) if is_indexed => DOUBT,
            (_, Some(_)) if item.certainty == Certainty::Bounded => CONFLICT / 2,
            (_, Some(_)) => CONFLICT,
            (Form::Word, None) if item.length.is_some() && !self.is_word_of_length() => 2 * DOUBT,
            (_, None) if is_indexed && times.is_none() => DOUBT,
            (_, None) => 0,
        }
    }

    fn is_word_of_length(&self) -> bool {
        let length = self.item().length.as_ref();
        let length = length.and_then(|it| self.naming.resolve(it, self.statement));
        length.is_some_and(|length| {
            let mut tokens = self.field.tokens.iter();
            tokens.all(|it| it.text.chars().count() as i128 == length.value(it.scope))
        })
    }

    fn rows_cost(&self) -> Cost {
        let item = self.item();
        // "Two lines follow" may describe two different lines.
        let is_fixed = item
            .rows
            .as_ref()
            .is_some_and(|rows| rows.names().is_empty());
        match (self.agrees(&item.rows, self.field.times), self.field.times) {
            (Some(true), _) | (None, None) => 0,
            (Some(false), None) if is_fixed => 0,
            // Lines "in the same format" have a count of their own.
            (Some(false), Some(_)) if self.naming.has_taken(self.at) => 0,
            (Some(false), _) => CONFLICT,
            (None, Some(_)) if item.variable.as_ref().is_some_and(|it| it.is_indexed()) => {
                DOUBT / 2
            }
            (None, Some(_)) => DOUBT,
        }
    }

    fn values_cost(&self) -> Cost {
        let tokens = self.field.tokens;
        let is_text = tokens.iter().any(|token| !is_number(token.text));
        match self.item().form {
            Form::Word if is_text || self.is_word_of_length() => 0,
            Form::Word => DOUBT,
            Form::Number | Form::Real if is_text => CONFLICT,
            _ if tokens.iter().any(|token| self.breaks_bound(token)) => CONFLICT / 2,
            _ => 0,
        }
    }

    fn breaks_bound(&self, token: &Token) -> bool {
        let Ok(value) = token.text.parse::<i64>() else {
            return false;
        };
        // Where the values count from 1, a -1 often stands for "none".
        self.is_out_of_bounds(value, token) && (value != -1 || self.is_out_of_bounds(1, token))
    }

    fn is_out_of_bounds(&self, value: i64, token: &Token) -> bool {
        let replace = |name| match self.statement.symbols.get(name) {
            Symbol::Variable(it) if self.item().is_called(it) => {
                Some(Expression::Number(value.into()))
            }
            _ => self.naming.slot_of(name, self.statement).filter(|slot| {
                *slot != Expression::Name(INDEX) && slot.value(token.scope) != NOT_A_NUMBER
            }),
        };
        let mut bounds = self
            .item()
            .bounds
            .iter()
            .filter_map(|bound| bound.substitute(&replace));
        bounds.any(|bound| !bound.holds(token.scope))
    }
}

fn is_number(token: &str) -> bool {
    token.bytes().all(|byte| b"-.0123456789".contains(&byte)) && token.parse::<f64>().is_ok()
}
