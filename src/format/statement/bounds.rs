//! Reads bounds: chains of comparisons, and alternatives.

use std::ops::Range;

use super::fact::{Claim, Noun, Reader};
use super::formula::{Chain, Term};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Section};

use crate::format::condition::Comparator::{self, AtMost, Equal, Less, NotEqual};
use crate::format::condition::Condition;
use crate::format::expression::Expression;

impl Reader<'_> {
    pub fn read_bounds(&mut self) {
        self.chains();
        self.alternatives();
        self.unequal_pairs();
    }

    fn chains(&mut self) {
        for at in 0..self.sentence.pieces.len() {
            let piece = &self.sentence.pieces[at];
            if let Content::Term(term) = &piece.content {
                self.order_of_sequence(at, &term.clone());
            } else if let Content::Chain(chain) = &piece.content {
                let mut chain = chain.clone();
                if self.is_conditional(at) {
                    self.possible_chain(at, &chain);
                    // `i ≠ j` only says which rows are meant.
                    self.sentence.pieces[at].is_understood =
                        regex!("^[ijn0-9 ,≤<≠]*$").is_match(self.sentence.text_of(at..at + 1));
                    continue;
                }
                // A sum can be bounded, but it cannot be a bound.
                let is_bounded_by_total = chain.groups.last().is_some_and(|last| last[0].is_total);
                let is_whole = self.drop_partial_ends(at, &mut chain)
                    && !is_bounded_by_total
                    && !loosen_ends(&mut chain);
                self.chain(at, &chain);
                self.shared_bounds(at, &chain);
                self.sentence.pieces[at].is_understood &= is_whole;
            }
        }
    }

    /// A chain that holds only sometimes may still be the best bound: `a_i = -1 or 1 ≤ a_i ≤ k`.
    fn possible_chain(&mut self, at: usize, chain: &Chain) {
        if let ([low, terms, high], [first, second]) = (&chain.groups[..], &chain.comparators[..]) {
            for term in terms {
                self.hint(
                    at..at + 1,
                    Claim::Compare(low[0].clone(), *first, term.clone()),
                );
                self.hint(
                    at..at + 1,
                    Claim::Compare(term.clone(), *second, high[0].clone()),
                );
            }
        }
    }

    /// `a_i = 0 or a_i = 1`, `x_i ≠ x_j or y_i ≠ y_j`, and `a > 0 or b > 0`.
    fn alternatives(&mut self) {
        for found in self.sentence.find_all(phrase!("C(?: (?:or|, or) [CN])+")) {
            let is_conditional = self
                .sentence
                .has_in(0..found.group(0).start, regex!(" (if|when) [^(;]*$"))
                && !self.sentence.has(phrase!("if C ,? ?then either"));
            if !is_conditional && let Some(parts) = self.comparisons(found.group(0)) {
                let claim = self.any_of(parts);
                self.add(found.group(0), claim);
            }
        }
    }

    /// `None` unless each formula among `pieces` compares two terms. In `x = 1 or 2`, a number
    /// continues the comparison before it.
    fn comparisons(
        &self,
        pieces: Range<usize>,
    ) -> Option<Vec<(Expression, Comparator, Expression)>> {
        let mut parts: Vec<(Expression, Comparator, Expression)> = Vec::new();
        for piece in &self.sentence.pieces[pieces] {
            match &piece.content {
                Content::Chain(chain) => {
                    let ([left, right], [comparator]) =
                        (&chain.groups.concat()[..], &chain.comparators[..])
                    else {
                        return None;
                    };
                    parts.push((left.value.clone(), *comparator, right.value.clone()));
                }
                Content::Term(term) => {
                    let (left, comparator, _) = parts.last()?.clone();
                    parts.push((left, comparator, term.value.clone()));
                }
                _ => {}
            }
        }
        Some(parts)
    }

    fn any_of(&self, parts: Vec<(Expression, Comparator, Expression)>) -> Claim {
        let base = |side: &Expression| self.symbols.variable(side).map(|it| &it.base);
        if parts.iter().all(|(left, it, right)| {
            *it == NotEqual
                && base(left).is_some()
                && base(left) == base(right)
                && self.is_of_any_row(right)
        }) {
            return Claim::DistinctRows(Noun::Row);
        }
        let subject = &parts[0].0;
        if parts
            .iter()
            .all(|(left, it, right)| left == subject && *it == Equal && right.names().is_empty())
        {
            return Claim::OneOf(
                subject.clone(),
                parts.iter().map(|it| it.2.value(&[])).collect(),
            );
        }
        let conditions = parts
            .into_iter()
            .map(|(left, it, right)| Condition::Compare(left, it, right));
        Claim::Condition(Condition::Any(conditions.collect()))
    }

    /// Whether it is like `x_j`, and not like `x_2`.
    fn is_of_any_row(&self, value: &Expression) -> bool {
        let variable = self.symbols.variable(value);
        variable.is_some_and(|it| it.subscript.starts_with(['i', 'j', 'k', 'l']))
    }

    /// Whether the chain at `at` holds only in some cases, as after "if".
    fn is_conditional(&self, at: usize) -> bool {
        let sentence = &self.sentence;
        let before = sentence.word(at.wrapping_sub(1));
        if before == "or"
            || sentence.word(at + 1) == "or"
            || sentence.has(phrase!("pretests|hacks?|is allowed"))
        {
            return true;
        }
        // Brackets or commas after a name hold its bounds, whatever the sentence is about.
        let opens = |&it: &usize| {
            let words = [it, it + 1, it + 2].map(|it| sentence.word(it));
            matches!(words, ["(" | ";", ..] | ["V", ",", "C"])
        };
        let opening = (0..at).rev().find(opens);
        let condition = phrase!(
            "if|when|whenever|unless|otherwise|either|exists?|such that|some|(this|that|",
            "in) case|at (least|most) [NW]|there (is|are) (no|an?|W)"
        );
        let is_explained = sentence.has_from(at, regex!("^ C (means|denotes|indicates) "));
        is_explained || sentence.has_in(opening.unwrap_or(0)..at, condition)
    }

    /// Leaves out an end that belongs to something unknown, as `b` does in `a ⊕ b ≤ 5`.
    fn drop_partial_ends(&self, at: usize, chain: &mut Chain) -> bool {
        let is_operator = |at: usize| {
            let word = self.sentence.word(at);
            word.chars().count() == 1 && "+*/^_|!&⊕√≡∑⌊⌋⌈⌉=≠<≤>≥\u{fffd}".contains(word)
        };
        let length = chain.groups.len();
        if is_operator(at + 1) {
            chain.groups.pop();
            chain.comparators.pop();
        }
        if is_operator(at.wrapping_sub(1)) && !chain.comparators.is_empty() {
            chain.groups.remove(0);
            chain.comparators.remove(0);
        }
        chain.groups.len() == length
    }

    fn chain(&mut self, at: usize, chain: &Chain) {
        let sentence = &self.sentence;
        let is_bracketed = sentence.has_in(0..at, regex!(r" \( [^()]*$"));
        let is_of_fields = chain.groups[0][0].value.names().len() > 1
            && !sentence.has_in(0..at, phrase!("where|let|i.e."));
        let is_stated =
            is_bracketed || is_of_fields || sentence.is_guarantee() || sentence.pieces.len() <= 2;
        // In the story, `n = 7` belongs to an example.
        let is_example = sentence.section == Section::Story && !sentence.is_guarantee();
        if chain.comparators.contains(&Equal) && (is_example || !is_stated) {
            return;
        }
        for term in chain.groups.iter().flatten() {
            self.order_of_sequence(at, term);
        }
        for (index, &comparator) in chain.comparators.iter().enumerate() {
            for left in &chain.groups[index] {
                for right in &chain.groups[index + 1] {
                    if left.is_total {
                        self.total(at..at + 1, left.value.clone(), comparator, right);
                    } else if !right.is_total {
                        self.add(
                            at..at + 1,
                            Claim::Compare(left.clone(), comparator, right.clone()),
                        );
                    }
                }
            }
        }
    }

    /// `1 ≤ u ≠ v ≤ n` gives both bounds to both.
    fn shared_bounds(&mut self, at: usize, chain: &Chain) {
        if let ([low, one, other, high], &[first, NotEqual, last]) =
            (&chain.groups.concat()[..], &chain.comparators[..])
        {
            self.add(
                at..at + 1,
                Claim::Compare(low.clone(), first, other.clone()),
            );
            self.add(at..at + 1, Claim::Compare(one.clone(), last, high.clone()));
        }
    }

    /// `a_1 < … < a_n`.
    fn order_of_sequence(&mut self, at: usize, term: &Term) {
        let Some(order) = term.sequence.as_ref().and_then(|it| it.order) else {
            return;
        };
        // In the story, `a_l < … < a_r` is something to look for.
        if self.sentence.section == Section::Story
            && term.sequence.as_ref().is_some_and(|it| it.first.is_none())
        {
            return;
        }
        let claim = match order {
            Less => Claim::Increasing(term.value.clone()),
            AtMost => Claim::Sorted(term.value.clone()),
            _ => Claim::Compare(
                Term::new(term.value.clone()),
                order,
                Term::new(term.value.clone()),
            ),
        };
        self.add(at..at + 1, claim);
    }

    /// `(x, y) ≠ (1, 1)`, and `(x_i, y_i) ≠ (x_j, y_j)`.
    fn unequal_pairs(&mut self) {
        for found in self
            .sentence
            .find_all(phrase!(r"\( V , V \) ≠ \( [VN] , [VN] \)"))
        {
            let values = Vec::from_iter(
                self.sentence
                    .terms(found.group(0))
                    .into_iter()
                    .map(|it| it.value),
            );
            let differs = |at: usize| (values[at].clone(), NotEqual, values[at + 2].clone());
            let claim = self.any_of(vec![differs(0), differs(1)]);
            self.add(found.group(0), claim);
        }
    }
}

/// `x_1 < … < x_k = n` is read with `≤`. Returns whether the chain had such an end.
fn loosen_ends(chain: &mut Chain) -> bool {
    let has_sequence = chain
        .groups
        .iter()
        .flatten()
        .any(|it| it.sequence.is_some() && !it.is_total);
    if !has_sequence || !chain.comparators.contains(&Equal) {
        return false;
    }
    for comparator in chain.comparators.iter_mut().filter(|it| **it == Equal) {
        *comparator = AtMost;
    }
    true
}
