//! Guesses what a field's values may be. It keeps only what holds in every example, and is unlikely
//! to be chance.

use std::collections::{BTreeSet, HashSet};

use super::layout::{NOT_A_NUMBER, Scope};
use crate::format::expression::{Bounds, Expression, INDEX, Interval, Name, Operator};
use crate::format::long::nearest_value;
use crate::format::statement::Form;
use crate::format::syntax::{CLASSES, Field, Kind, MAX_DECIMALS, WordPart, are_alike};

/// One occurrence of a field in an example.
pub struct Occurrence<'a> {
    /// One token, or those of a list.
    pub tokens: &'a [&'a str],
    pub scope: &'a Scope,
}

/// All that is known of a field.
pub struct Evidence<'a> {
    pub occurrences: Vec<Occurrence<'a>>,
    /// The name in each slot that comes before it. It is `INDEX` if the token has no name, as the
    /// first word of a query has not.
    pub names: &'a [Name],
    /// What the statement says that it is.
    pub form: Form,
    /// The slots that could be its upper bound, such as a length.
    pub bounds: Vec<usize>,
    /// The slot of the token before it, if the two may be the ends of a range.
    pub partner: Option<usize>,
    pub is_list: bool,
    pub is_in_block: bool,
    /// The range that suits it, if it is used as a length.
    pub length: Option<Interval>,
    /// Whether to leave out all that ties it to other fields.
    pub is_loose: bool,
}

/// The characters to allow. If few of a class were seen, that is likely to be a rule.
pub fn alphabet(seen: impl Iterator<Item = char>) -> Vec<char> {
    let mut seen = BTreeSet::from_iter(seen);
    let mut characters = Vec::new();
    for class in CLASSES {
        if seen.range(class.clone()).count() > 4 {
            seen.retain(|character| !class.contains(character));
            characters.extend(class);
        }
    }
    characters.extend(seen);
    characters
}

/// The first power of ten, from ten, that is not below `number`.
fn round_up(number: i128) -> i128 {
    std::iter::successors(Some(10_i128), |power| power.checked_mul(10))
        .find(|&power| power >= number)
        .unwrap_or(number)
}

/// Whether it is an integer, written in the usual way.
fn is_integer(token: &str) -> bool {
    token.len() <= 20
        && token
            .parse()
            .is_ok_and(|number: i128| number.to_string() == token)
}

impl Evidence<'_> {
    /// The field, with no name and no length.
    pub fn field(&self) -> Field {
        if let Some(text) = self.numbered_text() {
            return Field::new(Kind::OneOf(vec![text]));
        }
        let word_length = self.word_length();
        let is_number = matches!(self.form, Form::Number | Form::Real | Form::TestCount);
        let is_row_of_digits = matches!(word_length, Some(Expression::Name(_)))
            && !self.is_list
            && self.tokens().any(|token| token.len() >= 3)
            && self.tokens().all(|token| !token.starts_with('-'));
        let is_word =
            self.length.is_none() && (self.form == Form::Word || (is_row_of_digits && !is_number));
        // A stated number may have leading zeros, as the minutes of a time do.
        let fits = |token: &str| is_integer(token) || (is_number && token.parse::<u32>().is_ok());
        if !is_word && self.form != Form::Real && self.tokens().all(fits) {
            return Integers::of(self).field();
        }
        let number = if is_word {
            None
        } else {
            self.long().or_else(|| self.reals())
        };
        Field::new(number.unwrap_or_else(|| self.words(word_length)))
    }

    fn tokens(&self) -> impl Iterator<Item = &str> {
        self.occurrences
            .iter()
            .flat_map(|seen| seen.tokens)
            .copied()
    }

    /// A text such as `#{index}:`, if each token holds the number of its block.
    fn numbered_text(&self) -> Option<String> {
        let first = self.tokens().next()?;
        if first.len() == 1 || self.occurrences.len() == 1 || self.is_list {
            return None;
        }
        for seen in &self.occurrences {
            let index = seen.scope[INDEX].to_string();
            let digits = seen.tokens[0].trim_matches(|next: char| !next.is_ascii_digit());
            if digits != index || seen.tokens[0] != first.replacen('1', &index, 1) {
                return None;
            }
        }
        Some(first.replacen('1', "{index}", 1))
    }

    /// The expression of an earlier value that is always the length of each token.
    fn word_length(&self) -> Option<Expression> {
        let lengths = BTreeSet::from_iter(self.tokens().map(|token| token.chars().count()));
        // Any value that is always 1 would be the length of single letters.
        if lengths.last() == Some(&1) {
            return None;
        }
        // With only one length to see, `n + 1` would fit by chance.
        let forms = if lengths.len() > 1 {
            &[(1, 0), (1, 1), (1, -1), (2, 0)][..]
        } else {
            &[(1, 0)]
        };
        for &(factor, offset) in forms {
            let is_length = |&slot: &usize| {
                self.occurrences.iter().all(|seen| {
                    let mut lengths = seen.tokens.iter().map(|token| token.chars().count());
                    lengths.all(|length| length as i128 == factor * seen.scope[slot] + offset)
                })
            };
            let mut named = (1..self.names.len()).filter(|&slot| self.names[slot] != INDEX);
            if let Some(slot) = named.find(is_length) {
                let mut length = Expression::Name(self.names[slot]);
                if factor > 1 {
                    length = Expression::Number(factor).with(Operator::Multiply, length);
                }
                return Some(length.plus(offset));
            }
        }
        None
    }

    /// Integers that the statement calls so, and that are too long for `Integers`.
    fn long(&self) -> Option<Kind> {
        if self.form != Form::Number || !self.tokens().all(|token| nearest_value(token).is_some()) {
            return None;
        }
        let digits = round_up(self.tokens().map(str::len).max()? as i128).max(100);
        let range = Bounds {
            low: Expression::Number(0),
            high: Expression::Number(10).with(Operator::Power, Expression::Number(digits)),
        };
        Some(Kind::Number { range, decimals: 0 })
    }

    fn reals(&self) -> Option<Kind> {
        let mut decimals = usize::from(self.form == Form::Real);
        let mut largest: f64 = 0.0;
        let mut has_negative = false;
        for token in self.tokens() {
            if !token.bytes().all(|byte| b"-.0123456789".contains(&byte)) {
                return None;
            }
            let real: f64 = token.parse().ok()?;
            largest = largest.max(real.abs());
            has_negative |= real < 0.0;
            if let Some((_, fraction)) = token.split_once('.') {
                decimals = decimals.max(fraction.len());
            }
        }
        if !(1..=MAX_DECIMALS as usize).contains(&decimals) {
            return None;
        }
        let decimals = decimals as u32;
        let whole = if largest <= 1.0 {
            1
        } else {
            round_up(largest.ceil() as i128)
        };
        let high = whole.checked_mul(10_i128.pow(decimals))?;
        let range = Bounds::between(if has_negative { -high } else { 0 }, high);
        Some(Kind::Number { range, decimals })
    }

    /// Words such as `e4` or `+ham`, whose first character is of another class than the rest.
    fn word_with_prefix(&self, lengths: &BTreeSet<usize>) -> Option<Kind> {
        let first = alphabet(self.tokens().flat_map(|it| it.chars().take(1)));
        let rest = alphabet(self.tokens().flat_map(|it| it.chars().skip(1)));
        let shortest = *lengths.first()? as i128;
        let longest = *lengths.last()? as i128;
        if shortest < 2
            || self.tokens().count() < 2
            || first
                .iter()
                .any(|&it| rest.iter().any(|&other| are_alike(it, other)))
        {
            return None;
        }
        let length = if shortest == longest {
            Bounds::between(longest - 1, longest - 1)
        } else {
            Bounds::between(1, round_up(longest))
        };
        let parts = vec![
            WordPart {
                characters: first,
                length: Bounds::between(1, 1),
            },
            WordPart {
                characters: rest,
                length,
            },
        ];
        Some(Kind::Word {
            parts,
            is_line: false,
        })
    }

    fn words(&self, exact_length: Option<Expression>) -> Kind {
        let count = self.tokens().count();
        let distinct = BTreeSet::from_iter(self.tokens());
        let lengths = BTreeSet::from_iter(self.tokens().map(|token| token.chars().count()));
        let longest = lengths.last().copied().unwrap_or(1);
        if exact_length.is_none()
            && distinct.len() <= 4
            && count >= 2 * distinct.len()
            && (longest > 1 || distinct.len() == 1)
        {
            return Kind::OneOf(distinct.into_iter().map(String::from).collect());
        }
        let longest = longest as i128;
        if exact_length.is_none()
            && let Some(kind) = self.word_with_prefix(&lengths)
        {
            return kind;
        }
        let length = match exact_length {
            Some(length) => Bounds::exactly(length),
            None if lengths.len() == 1 && (count >= 4 || longest == 1) => {
                Bounds::between(longest, longest)
            }
            None => Bounds::between(1, round_up(longest)),
        };
        Kind::word(alphabet(self.tokens().flat_map(str::chars)), length, false)
    }
}

/// A field whose tokens are all integers.
struct Integers<'a> {
    field: &'a Evidence<'a>,
    /// The values of each occurrence.
    lists: Vec<Vec<i128>>,
    least: i128,
    most: i128,
    count: usize,
}

impl<'a> Integers<'a> {
    fn of(field: &'a Evidence) -> Self {
        let parse =
            |seen: &Occurrence| seen.tokens.iter().flat_map(|token| token.parse()).collect();
        let lists: Vec<Vec<i128>> = field.occurrences.iter().map(parse).collect();
        let values = || lists.iter().flatten().copied();
        Self {
            field,
            least: values().min().unwrap_or(1),
            most: values().max().unwrap_or(1),
            count: values().count(),
            lists,
        }
    }

    fn field(&self) -> Field {
        let number = |range| Field::new(Kind::Number { range, decimals: 0 });
        let Self { least, most, .. } = *self;
        if let Some(Interval { low, high }) = self.field.length {
            return number(Bounds::between(least.min(low), most.max(high)));
        }
        let mut range = Bounds::between(least.min(1), round_up(most.max(-least)));
        if self.is_parent() {
            range.high = Expression::Name(INDEX);
            return number(range);
        }
        let mut is_permutation = false;
        if self.is_flag() {
            range.high = Expression::Number(most);
        } else if let Some(slot) = self.upper_bound() {
            if let Some(partner) = self.lower_bound() {
                range.low = Expression::Name(self.field.names[partner]);
            }
            let is_zero_based = self.is_zero_based(slot);
            is_permutation = (least == 1 || is_zero_based) && self.is_permutation(slot);
            range.high = Expression::Name(self.field.names[slot]).plus(-i128::from(is_zero_based));
        }
        // A lone -1 usually stands for "none".
        if least < -1 {
            range.low = range.high.clone().negated();
        }
        let may_have_modifier = self.field.is_list && !self.field.is_loose;
        Field {
            is_distinct: may_have_modifier && is_permutation,
            is_sorted: may_have_modifier && !is_permutation && self.is_sorted(),
            ..number(range)
        }
    }

    /// Whether `test` holds for each value, with its scope and its `index`. For a loose guess,
    /// nothing holds.
    fn always(&self, test: impl Fn(i128, &Scope, i128) -> bool) -> bool {
        if self.field.is_loose {
            return false;
        }
        self.lists
            .iter()
            .zip(&self.field.occurrences)
            .all(|(list, seen)| {
                list.iter().zip(1..).all(|(&value, at)| {
                    let index = if self.field.is_list {
                        at
                    } else {
                        seen.scope[INDEX]
                    };
                    test(value, seen.scope, index)
                })
            })
    }

    /// Whether it takes only the values 0 and 1, or only 1 and 2.
    fn is_flag(&self) -> bool {
        self.count >= 8 && (0..=1).contains(&self.least) && self.most - self.least == 1
    }

    /// Whether it looks like each vertex's parent in a tree.
    fn is_parent(&self) -> bool {
        (self.field.is_list || self.field.is_in_block)
            && self.count >= 8
            && self.most > 2
            && self.least >= 0
            && self.always(|value, _, index| value <= index)
            && !self.always(|value, _, index| value == index)
    }

    /// The slot of the smallest earlier value that it never exceeds.
    fn upper_bound(&self) -> Option<usize> {
        let is_bound =
            |&slot: &usize| self.least >= 0 && self.always(|value, scope, _| value <= scope[slot]);
        let total = |&slot: &usize| -> i128 {
            let occurrences = self.field.occurrences.iter();
            occurrences.map(|seen| seen.scope[slot]).sum()
        };
        let slots = self.field.bounds.iter().copied();
        slots.filter(is_bound).min_by_key(total)
    }

    /// The slot of its partner, if it is never below that.
    fn lower_bound(&self) -> Option<usize> {
        self.field.partner.filter(|&slot| {
            let follows =
                |value: i128, scope: &Scope, _| scope[slot] != NOT_A_NUMBER && value >= scope[slot];
            self.count >= 2 && self.always(follows)
        })
    }

    fn is_zero_based(&self, bound: usize) -> bool {
        self.least == 0 && self.count >= 3 && self.always(|value, scope, _| value < scope[bound])
    }

    fn is_permutation(&self, bound: usize) -> bool {
        let mut chance = 1.0;
        for (list, seen) in self.lists.iter().zip(&self.field.occurrences) {
            let distinct: HashSet<&i128> = list.iter().collect();
            if seen.scope[bound] != list.len() as i128 || distinct.len() < list.len() {
                return false;
            }
            for at in 1..=list.len() {
                chance *= at as f64 / list.len() as f64;
            }
        }
        chance < 0.02
    }

    fn is_sorted(&self) -> bool {
        let mut chance = 1.0;
        for list in &self.lists {
            if !list.is_sorted() {
                return false;
            }
            // People write `1 2 3` where any values would do, so such a list is no evidence.
            if list.windows(2).any(|pair| pair[1] - pair[0] > 1) {
                for at in 1..=list.len() {
                    chance *= 1.0 / at as f64;
                }
            }
        }
        chance < 0.001
    }
}
