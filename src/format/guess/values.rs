//! Guesses what a field's values may be. It keeps only what holds in every example, and is unlikely
//! to be chance.

use std::collections::{BTreeSet, HashSet};

use super::layout::{NOT_A_NUMBER, Scope};
use crate::format::expression::Interval;
use crate::format::syntax::MAX_DECIMALS;

/// One occurrence of a field in an example.
pub struct Occurrence<'a> {
    /// One token, or those of a list.
    pub tokens: &'a [&'a str],
    pub scope: &'a Scope,
    /// The number of its block or test, from 1.
    pub index: usize,
}

/// All that is known of a field.
pub struct Evidence<'a> {
    pub occurrences: Vec<Occurrence<'a>>,
    /// The names of the tokens in scope that come before it.
    pub names: &'a [String],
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

/// A text in quotes, as a format has it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// The characters to allow, in quotes. If few of a class were seen, that is likely to be a rule.
pub fn alphabet(seen: impl Iterator<Item = char>) -> String {
    let mut seen = BTreeSet::from_iter(seen);
    let mut classes = String::new();
    for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
        if seen.range(class.clone()).count() > 4 {
            classes += &format!("{}-{}", class.start(), class.end());
            seen.retain(|character| !class.contains(character));
        }
    }
    let rest = quoted(&String::from_iter(seen)).replace('-', "\\-");
    format!("\"{classes}{}", &rest[1..])
}

/// Writes 10000 as `1e4`.
fn short(number: i128) -> String {
    let digits = number.to_string();
    let significant = digits.trim_end_matches('0');
    match digits.len() - significant.len() {
        zeros @ 4.. => format!("{significant}e{zeros}"),
        _ => digits,
    }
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
    /// What follows the colon in the field's description.
    pub fn kind(&self) -> String {
        if let Some(text) = self.numbered_text() {
            return quoted(&text);
        }
        let length_name = self.word_length_name();
        let is_row_of_digits = length_name.is_some()
            && self.length.is_none()
            && !self.is_list
            && self.tokens().any(|token| token.len() >= 3)
            && self.tokens().all(|token| !token.starts_with('-'));
        if self.tokens().all(is_integer) && !is_row_of_digits {
            return Integers::of(self).kind();
        }
        self.reals().unwrap_or_else(|| self.words(length_name))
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
            let index = seen.index.to_string();
            let digits = seen.tokens[0].trim_matches(|next: char| !next.is_ascii_digit());
            if digits != index || seen.tokens[0] != first.replacen('1', &index, 1) {
                return None;
            }
        }
        Some(first.replacen('1', "{index}", 1))
    }

    /// The name of an earlier value that is always the length of each token.
    fn word_length_name(&self) -> Option<&str> {
        let is_length = |&slot: &usize| {
            self.occurrences.iter().all(|seen| {
                let mut lengths = seen.tokens.iter().map(|token| token.chars().count());
                lengths.all(|length| length as i64 == seen.scope[slot])
            })
        };
        Some(&self.names[(0..self.names.len()).find(is_length)?])
    }

    fn reals(&self) -> Option<String> {
        let mut decimals = 0;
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
        let high = if largest <= 1.0 {
            1.0
        } else {
            round_up(largest.ceil() as i128) as f64
        };
        let low = if has_negative { -high } else { 0.0 };
        Some(format!("{low:.decimals$}..{high:.decimals$}"))
    }

    fn words(&self, length_name: Option<&str>) -> String {
        let count = self.tokens().count();
        let distinct = BTreeSet::from_iter(self.tokens());
        let lengths = BTreeSet::from_iter(self.tokens().map(|token| token.chars().count()));
        let longest = lengths.last().copied().unwrap_or(1);
        if length_name.is_none()
            && distinct.len() <= 4
            && count >= 2 * distinct.len()
            && (longest > 1 || distinct.len() == 1)
        {
            return Vec::from_iter(distinct.into_iter().map(quoted)).join(" | ");
        }
        let length = match length_name {
            Some(name) => name.to_owned(),
            None if lengths.len() == 1 && (count >= 4 || longest == 1) => longest.to_string(),
            None => format!("1..{}", round_up(longest as i128)),
        };
        let characters = alphabet(self.tokens().flat_map(str::chars));
        format!("word({characters}, {length})")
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

    fn kind(&self) -> String {
        let Self { least, most, .. } = *self;
        if let Some(Interval { low, high }) = self.field.length {
            return format!("{}..{}", least.min(low), short(most.max(high)));
        }
        if self.is_parent() {
            return format!("{}..index", least.min(1));
        }
        let mut low = least.min(1).to_string();
        let mut is_permutation = false;
        let high = if self.is_flag() {
            most.to_string()
        } else if let Some(slot) = self.upper_bound() {
            if let Some(partner) = self.lower_bound() {
                low = self.field.names[partner].clone();
            }
            let is_zero_based = self.is_zero_based(slot);
            is_permutation = (least == 1 || is_zero_based) && self.is_permutation(slot);
            let suffix = if is_zero_based { " - 1" } else { "" };
            format!("{}{suffix}", self.field.names[slot])
        } else {
            short(round_up(most.max(-least)))
        };
        if least < 0 {
            low = format!("-{high}");
        }
        let may_have_modifier = self.field.is_list && !self.field.is_loose;
        if may_have_modifier && is_permutation {
            format!("{low}..{high} distinct")
        } else if may_have_modifier && self.is_sorted() {
            format!("{low}..{high} sorted")
        } else {
            format!("{low}..{high}")
        }
    }

    /// Whether `test` holds for each value, with its scope and its `index`. For a loose guess,
    /// nothing holds.
    fn always(&self, test: impl Fn(i128, &Scope, usize) -> bool) -> bool {
        if self.field.is_loose {
            return false;
        }
        self.lists
            .iter()
            .zip(&self.field.occurrences)
            .all(|(list, seen)| {
                list.iter().zip(1..).all(|(&value, at)| {
                    let index = if self.field.is_list { at } else { seen.index };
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
            && self.always(|value, _, index| value <= index as i128)
            && !self.always(|value, _, index| value == index as i128)
    }

    /// The slot of the smallest earlier value that it never exceeds.
    fn upper_bound(&self) -> Option<usize> {
        let is_bound = |&slot: &usize| {
            self.least >= 0 && self.always(|value, scope, _| value <= scope[slot].into())
        };
        let total = |&slot: &usize| -> i128 {
            let occurrences = self.field.occurrences.iter();
            occurrences.map(|seen| i128::from(seen.scope[slot])).sum()
        };
        let slots = self.field.bounds.iter().copied();
        slots.filter(is_bound).min_by_key(total)
    }

    /// The slot of its partner, if it is never below that.
    fn lower_bound(&self) -> Option<usize> {
        self.field.partner.filter(|&slot| {
            let follows = |value: i128, scope: &Scope, _| {
                scope[slot] != NOT_A_NUMBER && value >= scope[slot].into()
            };
            self.count >= 2 && self.always(follows)
        })
    }

    fn is_zero_based(&self, bound: usize) -> bool {
        self.least == 0
            && self.count >= 6
            && self.always(|value, scope, _| value < scope[bound].into())
    }

    fn is_permutation(&self, bound: usize) -> bool {
        let mut chance = 1.0;
        for (list, seen) in self.lists.iter().zip(&self.field.occurrences) {
            let distinct: HashSet<&i128> = list.iter().collect();
            if seen.scope[bound] != list.len() as i64 || distinct.len() < list.len() {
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
