//! Reads bounds: chains of comparisons, sums, and the same in words.

use std::ops::Range;

use super::fact::{Claim, Reader};
use super::formula::{Chain, Term};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Match, Section};
use super::symbols::{Class, Symbol};
use crate::format::condition::Comparator::{self, AtLeast, AtMost, Equal, Less, NotEqual};
use crate::format::condition::Condition;
use crate::format::expression::{Expression, Operator};

const AT_MOST: &str = concat!(
    r"(?:(?:not|\S+n't|cannot|never) (?:be )?(?:exceeds?|exceeding|(?:greater|more|longer|larger|bigger) than)|",
    r"no (?:more|greater|longer|larger|bigger) than|at most|up to|(?:less|smaller) (?:than )?or equal(?: to)?|",
    "bounded by|limited (?:by|to)|≤)"
);
const AT_LEAST: &str = r"(?:at least|(?:no|not) (?:less|smaller|fewer|shorter) than)";
/// One variable or more, as in `n, m and k`.
pub const VARIABLES: &str = "[VSE](?: (?:, and|,|and) [VSE])*";

impl Reader<'_> {
    pub fn read_bounds(&mut self) {
        self.chains();
        self.totals();
        self.intervals();
        self.worded_bounds();
        self.lengths();
        self.signs();
        self.remainders();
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
                    continue;
                }
                let is_whole = self.drop_partial_ends(at, &mut chain);
                self.chain(at, &chain);
                self.sentence.pieces[at].is_understood &= is_whole;
            }
        }
    }

    /// Whether the chain at `at` holds only in some cases, as after "if".
    fn is_conditional(&self, at: usize) -> bool {
        let sentence = &self.sentence;
        let is_bracketed =
            sentence.word(at.wrapping_sub(1)) == "(" && sentence.word(at + 1) != "or";
        let opening = (0..at)
            .rev()
            .find(|&it| ["(", ";"].contains(&sentence.word(it)));
        let is_for_all = sentence.has_in(at..sentence.pieces.len(), phrase!("C (if|when) C"));
        let condition = phrase!("if|when|whenever|unless|otherwise|either|exists?|such|some|case");
        let has_condition = sentence.has_in(opening.unwrap_or(0)..at, condition)
            && !sentence.has_in(
                opening.unwrap_or(0)..at,
                phrase!("test case|each case|lower case|each such"),
            );
        let is_alternative =
            sentence.word(at + 1) == "or" || sentence.word(at.wrapping_sub(1)) == "or";
        is_alternative || (has_condition && !is_bracketed && !is_for_all)
    }

    /// Leaves out an end that belongs to something unknown, as `b` does in `a ⊕ b ≤ 5`.
    fn drop_partial_ends(&self, at: usize, chain: &mut Chain) -> bool {
        let is_operator = |at: usize| {
            let word = self.sentence.word(at);
            word.chars().count() == 1 && "+*/^_|!&⊕√≡∑⌊⌋⌈⌉=≠<≤>≥".contains(word)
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
        let is_stated = is_bracketed || sentence.is_guarantee() || sentence.pieces.len() <= 2;
        if chain.comparators.contains(&Equal) && !is_stated {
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

    /// `a_1 < … < a_n`.
    fn order_of_sequence(&mut self, at: usize, term: &Term) {
        let Some(order) = term.sequence.as_ref().and_then(|it| it.order) else {
            return;
        };
        let claim = match order {
            Less | AtMost => Claim::Sorted(term.value.clone()),
            _ => Claim::Compare(
                Term::new(term.value.clone()),
                order,
                Term::new(term.value.clone()),
            ),
        };
        self.add(at..at + 1, claim);
        if order == Less {
            self.add(at..at + 1, Claim::Distinct(vec![term.value.clone()]));
        }
    }

    /// "The sum of n over all test cases does not exceed 10^5".
    fn totals(&mut self) {
        let total = phrase!(
            r"(?:sums?|total|summary|overall|combined)((?: [^ .;]+){1,30}?) (?:(",
            AT_MOST,
            r")|(less than|<)|(is equal to|equals(?: to)?|is exactly)) ([NEV])"
        );
        for found in self.sentence.find_all(total) {
            let subject = found.group(1);
            let Some(limit) = self.sentence.term(found.group(5)) else {
                continue;
            };
            let over = subject.clone().find(|&at| {
                self.sentence.word(at) == "all"
                    && self.sentence.has_in(
                        at..subject.end.min(at + 3),
                        phrase!("all (the )?V (test|testcases|queries)"),
                    )
            });
            let mut terms = self.variables(subject.start..over.unwrap_or(subject.end));
            if terms.is_empty() {
                if self
                    .sentence
                    .has_in(subject.clone(), phrase!("lengths?|characters|letters"))
                {
                    terms.push(self.symbols.expression(Symbol::Every(Class::Word)));
                } else if self.sentence.has_in(
                    subject.clone(),
                    phrase!("of (all )?(the |these )?(elements|numbers|integers)"),
                ) {
                    terms.push(self.nearest(Class::Number));
                }
            }
            let comparator = if found.has(2) {
                AtMost
            } else if found.has(3) {
                Less
            } else {
                Equal
            };
            for term in terms {
                self.total(found.group(0), term, comparator, &limit);
            }
        }
        // "The sum of n ≤ 10^5" is read as a chain, which is true of each `n` too.
        for found in self.sentence.find_all(phrase!("sum of (?:all )?(C)")) {
            if let Content::Chain(chain) = &self.sentence.pieces[found.group(1).start].content
                && let ([terms, limit], [comparator]) =
                    (&chain.groups.clone()[..], &chain.comparators.clone()[..])
            {
                self.total(
                    found.group(0),
                    terms[0].value.clone(),
                    *comparator,
                    &limit[0],
                );
            }
        }
    }

    fn total(
        &mut self,
        pieces: Range<usize>,
        term: Expression,
        comparator: Comparator,
        limit: &Term,
    ) {
        let all_tests = phrase!(
            "(over|across|all|among|overall|of) (all )?(the )?(V )?(given )?(tests?|testcases?|cases|sets|input|queries)|file"
        );
        let claim = Claim::Total {
            term,
            comparator,
            limit: limit.value.clone(),
            is_per_test: !self.sentence.has(all_tests),
        };
        self.add(pieces, claim);
    }

    /// "Between 1 and n", "from 1 to n", "in the range [1, n]" and `x ∈ {0, 1}`.
    fn intervals(&mut self) {
        let interval = phrase!(
            r"(?:between|from|range|∈|within)(?: of| from)?(?: \[| \{)? ([NEV]) (?:and|to|through|,|…|\. \.) ([NEV])",
            r"(?: \]| \})?(?: (?:, |\( )?inclusive(?:ly)?)?"
        );
        for found in self.sentence.find_all(interval) {
            let ends = self
                .sentence
                .terms(found.group(1).start..found.group(2).end);
            let is_set = self.sentence.has_in(found.group(0), phrase!(r"\{"));
            if let [low, high] = &ends[..]
                && low.is_constant()
                && (!is_set || high.value == low.value.clone().plus(1))
            {
                self.bound_subject(&found, AtLeast, low);
                self.bound_subject(&found, AtMost, high);
            }
        }
        for found in self
            .sentence
            .find_all(phrase!("(?:either |is |are |, )([N]) or ([N])"))
        {
            if let [low, high] = &self.sentence.terms(found.group(0))[..]
                && high.value == low.value.clone().plus(1)
            {
                self.bound_subject(&found, AtLeast, low);
                self.bound_subject(&found, AtMost, high);
            }
        }
    }

    fn worded_bounds(&mut self) {
        let bound = phrase!("(?:(", AT_MOST, ")|(", AT_LEAST, ")|less than) ([NEVW])");
        for found in self.sentence.find_all(bound) {
            let comparator = if found.has(1) {
                AtMost
            } else if found.has(2) {
                AtLeast
            } else {
                Less
            };
            if !self.sentence.pieces[found.group(3).start].is_understood
                && let Some(limit) = self.sentence.term(found.group(3))
            {
                self.bound_subject(&found, comparator, &limit);
            }
        }
    }

    /// Compares `limit` with whatever the words around `found` are about, if that is clear.
    fn bound_subject(&mut self, found: &Match, comparator: Comparator, limit: &Term) {
        let pieces = found.group(0);
        let sentence = &self.sentence;
        let after = pieces.end..sentence.pieces.len().min(pieces.end + 5);
        if sentence.has_in(
            after.clone(),
            phrase!("(digits|places|decimals?) (after|past)|decimals|decimal (places|digits)"),
        ) {
            if let Expression::Number(decimals @ 1..=18) = limit.value {
                self.add(pieces, Claim::Decimals(decimals as u32));
            }
            return;
        }
        let is_absolute = sentence.has(phrase!("absolute|magnitude|modulus"));
        for subject in self.subjects(found, after) {
            let subject = Term::new(subject);
            self.add(
                pieces.clone(),
                Claim::Compare(subject.clone(), comparator, limit.clone()),
            );
            if is_absolute && comparator == AtMost {
                let least = Term {
                    value: limit.value.clone().negated(),
                    ..limit.clone()
                };
                self.add(pieces.clone(), Claim::Compare(subject, AtLeast, least));
            }
        }
    }

    fn subjects(&mut self, found: &Match, after: Range<usize>) -> Vec<Expression> {
        const LINK: &str = concat!(
            r"(?: (?:is|are|be|do|does|will|must|can|should|lies?|ranges?|an?|in|the|integers?|each|both|all|",
            r"which|that|whose|also|always|has|have|of|absolute|values?|[,(]|positive|non-negative|at least [NW] and))*"
        );
        let before = 0..found.group(0).start;
        let sentence = &self.sentence;
        let ends_with = |phrase| sentence.find_before(before.end, phrase);
        let is_general = sentence.has_in(before.clone(), phrase!("all|each|every|both|any"));
        let counts_letters = sentence.has_in(
            after,
            regex!(r"^ ([a-z\-]{4,} ){0,3}(characters?|letters?|symbols?|digits) "),
        );
        let is_length =
            ends_with(regex!(r" lengths?(?: of(?: [a-zV]+){1,5})?", LINK, " $")).is_some();
        let named = ends_with(regex!(" (", VARIABLES, ")", LINK, " $"));
        let is_count = sentence.has_in(before.clone(), phrase!("(number|amount|sum|count|difference|distance|product) (of|between)|numbered|indexed|if"));
        let class = if counts_letters || is_length {
            Class::Word
        } else if let Some(named) = named.filter(|_| !is_count) {
            return self.variables(named.group(1));
        } else if !is_count
            && ends_with(regex!(
                " (integers?|numbers?|values?|coordinates?|elements?|them)(?: in the input)?",
                LINK,
                " $"
            ))
            .is_some()
        {
            Class::Number
        } else {
            return Vec::new();
        };
        let symbol = if is_general {
            Symbol::Every(class)
        } else {
            Symbol::Nearest(class)
        };
        vec![self.symbols.expression(symbol)]
    }

    /// "Of length n" and "n characters".
    fn lengths(&mut self) {
        let length = phrase!(
            r"(?:of|with|has|have) (?:the )?(?:length|size) (?:exactly )?([VEN])|",
            r"(?:exactly )?([VENW]) (?:[a-z\-]{4,} ){0,4}?(?:characters|letters|symbols|digits)"
        );
        for found in self.sentence.find_all(length) {
            let group = found.group(if found.has(1) { 1 } else { 2 });
            if self.sentence.section != Section::Story
                && !self.sentence.pieces[group.start].is_understood
                && let Some(length) = self.sentence.term(group)
            {
                let word = Term::new(self.nearest(Class::Word));
                self.hint(found.group(0), Claim::Compare(word, Equal, length));
                self.sentence.understand(found.group(0));
            }
        }
    }

    /// "Positive", "non-negative" and "non-empty".
    fn signs(&mut self) {
        let sign =
            phrase!("(positive|natural)|(non-negative|nonnegative)|non-empty|nonempty|not empty");
        for found in self.sentence.find_all(sign) {
            let class = if found.has(1) || found.has(2) {
                Class::Number
            } else {
                Class::Word
            };
            let least = Term::number(if found.has(2) { 0 } else { 1 });
            let end = self.sentence.pieces.len().min(found.group(0).end + 3);
            let subject = Term::new(self.nearest(class));
            if self.sentence.section != Section::Story {
                self.hint(end - 1..end, Claim::Compare(subject, AtLeast, least));
                self.sentence.understand(found.group(0));
            }
        }
    }

    /// "Even", "odd" and "divisible by k".
    fn remainders(&mut self) {
        let remainder = phrase!(
            "(",
            VARIABLES,
            r") (?:is|are|must be|—|-) (?:always |both |an? )?",
            "(?:(even)|(odd)|(?:divisible by|multiples? of) ([NVWE]))|",
            r"(?:(even)|(odd)) (?:positive )?(?:integers?|numbers?|integer number) (",
            VARIABLES,
            ")|",
            "([VE]) (?:divides|is a divisor of) ([VE])"
        );
        for found in self.sentence.find_all(remainder) {
            let start = found.group(0).start;
            if self.sentence.has_in(0..start, phrase!("if|or|when|of"))
                && !self.sentence.has_in(0..start, phrase!(r"\(|—|contains"))
            {
                continue;
            }
            let divisor = [4, 8]
                .into_iter()
                .find_map(|group| self.sentence.term(found.group(group)));
            let divisor = divisor.map_or(Expression::Number(2), |term| term.value);
            let rest = Expression::Number((found.has(3) || found.has(6)).into());
            for subject in [1, 7, 9]
                .into_iter()
                .flat_map(|group| self.variables(found.group(group)))
                .collect::<Vec<_>>()
            {
                let remainder = subject.with(Operator::Remainder, divisor.clone());
                self.add(
                    found.group(0),
                    Claim::Compare(Term::new(remainder), Equal, Term::new(rest.clone())),
                );
            }
        }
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
            let is_other_row = self
                .symbols
                .variable(&values[2])
                .is_some_and(|it| it.subscript == "j");
            let differs = |at: usize| {
                Condition::Compare(values[at].clone(), NotEqual, values[at + 2].clone())
            };
            let claim = if is_other_row {
                Claim::DistinctRows
            } else {
                Claim::Condition(Condition::Any(vec![differs(0), differs(1)]))
            };
            self.add(found.group(0), claim);
        }
    }
}
