//! Reads the bounds that are written in words: "at most 100", "from 1 to n", "positive".

use std::collections::BTreeSet;
use std::ops::Range;

use super::fact::{Claim, Reader};
use super::formula::Term;
use super::pattern::{phrase, regex};
use super::sentence::{Match, Section};
use super::symbols::{Class, Symbol};
use crate::format::condition::Comparator::{self, AtLeast, AtMost, Equal, Greater, Less};
use crate::format::expression::Expression;

impl Reader<'_> {
    pub fn read_wording(&mut self) {
        self.decimals();
        self.choices();
        self.meanings();
        self.numbering();
        self.intervals();
        self.worded_bounds();
        self.lengths();
        self.related_lengths();
        self.signs();
    }

    /// "Between 1 and n", "from 1 to n" and "in the range [1, n]".
    fn intervals(&mut self) {
        let interval = phrase!(
            r"(?:between|from|range|interval|segment|∈|within)(?: of| from)?(?: \[| \{)? ([NEV]) (?:, N , … ,|and|to|through|",
            r"[,;…]|\. \.) ([NEV])(?: \])?(?: (?:, |\( )?(?:inclusive(?:ly)?|(exclusive)))?"
        );
        for found in self.sentence.find_all(interval) {
            let ends = [1, 2]
                .map(|it| self.sentence.terms(found.group(it)))
                .concat();
            let is_new = !self.sentence.pieces[found.group(0).start].is_understood;
            if let [low, high] = &ends[..]
                && low.is_constant()
                && is_new
            {
                self.bound_subject(&found, if found.has(3) { Greater } else { AtLeast }, low);
                self.bound_subject(&found, if found.has(3) { Less } else { AtMost }, high);
            }
        }
    }

    /// "The rooms are numbered from 0 to n - 1" may bound the values that have no other bounds.
    fn numbering(&mut self) {
        let numbered =
            phrase!("(?:numbered|indexed|labell?ed)(?: [a-z]+){0,4}? (N) (?:to|through) ([VE])");
        for found in self.sentence.find_all(numbered) {
            if let [first, last] = &self.sentence.terms(found.group(0))[..] {
                let values = Term::new(self.symbols.expression(Symbol::Repeated));
                self.hint(
                    found.group(0),
                    Claim::Compare(values.clone(), AtLeast, first.clone()),
                );
                self.hint(found.group(0), Claim::Compare(values, AtMost, last.clone()));
            }
        }
    }

    /// "Is either 0 or 1", `x ∈ {1, 2, 3}` and `x = ±1`.
    fn choices(&mut self) {
        let choices = phrase!(
            "(?:(?:is|are|either|be|equal to|equals|—|:|",
            r",) (?:to )?N(?: , N)*(?:(?: ,)? or (?:to )?N)+|∈ (?:\{ )?N(?: , N)+(?: \})?|= (±) N)"
        );
        for found in self.sentence.find_all(choices) {
            let terms = self.sentence.terms(found.group(0));
            let mut values = Vec::from_iter(terms.iter().map(|it| it.value.value(&[])));
            if found.has(1) {
                values.insert(0, -values[0]);
            }
            for subject in self.subjects(&found, 0..0) {
                self.add(found.group(0), Claim::OneOf(subject, values.clone()));
            }
        }
    }

    /// "0 is white and 1 is black" suggests which values, or which characters, there are.
    fn meanings(&mut self) {
        let meaning = phrase!(
            "N (?:, )?(?:represents|means|denotes|stands|indicates|corresponds|shows|is|if|for|otherwise|—)|",
            "(?:is|equals|equal to|and|or) N|equals (?:zero|W)|C"
        );
        let pieces = self
            .sentence
            .find_all(meaning)
            .into_iter()
            .flat_map(|it| it.group(0));
        let digits = BTreeSet::from_iter(pieces.filter_map(|at| self.sentence.digit(at)));
        let (Some(&least), Some(&most)) = (digits.first(), digits.last()) else {
            return;
        };
        if least == most || self.sentence.section != Section::Input {
            return;
        }
        let all = 0..self.sentence.pieces.len();
        let values = Term::new(self.symbols.expression(Symbol::Repeated));
        for (comparator, limit) in [(AtLeast, least), (AtMost, most)] {
            self.hint(
                all.clone(),
                Claim::Compare(values.clone(), comparator, Term::number(limit.into())),
            );
        }
        if self.sentence.has(phrase!("<LETTERS>|<WORDS>")) {
            self.hint(
                all,
                Claim::Alphabet(digits.iter().map(|it| char::from(b'0' + it)).collect()),
            );
        }
    }

    /// "At most 6 digits after the point".
    fn decimals(&mut self) {
        let decimals = phrase!(
            "(?:(?:<AT_MOST>|exactly) )?([NW]) (?:(?:digits|places) (?:after|past)|decimals|",
            "decimal (?:places|digits))"
        );
        for found in self.sentence.find_all(decimals) {
            if let Some(decimals @ 1..=18) = self
                .sentence
                .term(found.group(1))
                .and_then(|it| it.constant())
            {
                self.add(found.group(0), Claim::Decimals(decimals as u32));
            }
        }
    }

    fn worded_bounds(&mut self) {
        let bound = phrase!(
            "(?:(<AT_MOST>)|(<AT_LEAST>)|(less than)|(?:greater|more|larger) than) ([NEVW])"
        );
        for found in self.sentence.find_all(bound) {
            let group = (1..=3).find(|&group| found.has(group));
            let comparator = group.map_or(Greater, |group| [AtMost, AtLeast, Less][group - 1]);
            // "At least one letter L" is no length.
            let some_letters = regex!(
                r"^ ([a-z\-]+ ){0,3}<LETTERS> ([QNV]|is|are|that|which|equal|different|other) "
            );
            if comparator == AtLeast && self.sentence.has_from(found.group(0).end, some_letters) {
                continue;
            }
            if !self.sentence.pieces[found.group(4).start].is_understood
                && let Some(limit) = self.sentence.term(found.group(4))
            {
                self.bound_subject(&found, comparator, &limit);
            }
        }
    }

    /// Compares `limit` with whatever the words around `found` are about, if that is clear.
    fn bound_subject(&mut self, found: &Match, comparator: Comparator, limit: &Term) {
        let pieces = found.group(0);
        let sentence = &self.sentence;
        let after = pieces.end..sentence.pieces.len().min(pieces.end + 8);
        let is_absolute = sentence.has(phrase!("absolute|magnitude|modulus"));
        let claims = |subject: Expression| {
            let subject = Term::new(subject);
            let mut claims = vec![Claim::Compare(subject.clone(), comparator, limit.clone())];
            if is_absolute && comparator == AtMost {
                let least = Term {
                    value: limit.value.clone().negated(),
                    ..limit.clone()
                };
                claims.push(Claim::Compare(subject, AtLeast, least));
            }
            claims
        };
        let subjects = self.subjects(found, after);
        // A limit on something unknown is still better than a guess from the cases.
        if subjects.is_empty() && self.may_bound_values(found) {
            for claim in claims(self.symbols.expression(Symbol::Repeated)) {
                self.hint(pieces.clone(), claim);
            }
        }
        for claim in subjects.into_iter().flat_map(claims) {
            self.add(pieces.clone(), claim);
        }
    }

    /// False if `found` is in the story, or is about a total, the answer, or "at least one".
    fn may_bound_values(&self, found: &Match) -> bool {
        let sentence = &self.sentence;
        sentence.section != Section::Story
            && sentence.word(found.group(0).end - 1) != "W"
            && !sentence.has(phrase!("sum|total|answer|there (is|are)"))
    }

    /// What the words before `found` are about. `after` are the next few pieces.
    fn subjects(&mut self, found: &Match, after: Range<usize>) -> Vec<Expression> {
        /// What may stand between a subject and its bound.
        const LINK: &str = concat!(
            "(?: (?:(?:is|are|be) (?:an? )?(?:positive )?integers?|is|are|be|do|does|will|",
            "must|can|should|lies?|ranges?|belongs?|to|from|their|an?|in|the|each|both|all|which|that|whose|also|",
            "always|has|have|of|absolute|values?|by|with|either|equal|and|distinct|[,(]|",
            "positive|non-negative|not empty|non-empty|(?:at least|(?:no |not )?(?:less|",
            "greater) than) [NW]))* $"
        );
        let start = found.group(0).start;
        let sentence = &self.sentence;
        let ends_with = |phrase| sentence.find_before(start, phrase);
        let counts_letters = regex!(
            r"^ (and <AT_MOST> N )?([a-z\-]{4,} (and |or )?){0,4}(characters?|letters?|symbols?|digits) "
        );
        let is_length = ends_with(regex!(
            " (?:lengths?(?: of(?: (?:a|the))?(?: [a-zVW-]+){1,9}| V)?|number of (?:letters|characters|digits|",
            "symbols)(?: in(?: [a-zV]+){1,4})?)",
            LINK
        ))
        .is_some();
        let other_quantity = regex!(
            " (number|amount|sum|count|difference|distance|product) (of|between) [^,(—]*$|",
            " (numbered|indexed|if) [^(]*$"
        );
        let numbers = regex!(
            " (integers?|numbers?|values?|coordinates?|elements?|them|they)( (in|",
            "of) the (input|array|sequence|matrix))?",
            LINK
        );
        let about_all_numbers = regex!(
            "^ ([a-z' ]+ guaranteed that )?(all|each|every)( of)?( the| these)? <ADJECTIVES><VALUES>( [a-z,-]+)* $"
        );
        let all_named = regex!("^ all(?: the)? <VALUES> (<VARIABLES>)(?: [a-z,]+)* $");
        let class = if is_length || sentence.has_in(after, counts_letters) {
            Class::Word
        } else if let Some(formula) = ends_with(regex!(" (E)", LINK)) {
            return self.variables(formula.group(1));
        } else if let Some(named) = ends_with(all_named) {
            return self.variables(named.group(1));
        } else if sentence.has_in(0..start, other_quantity) {
            return Vec::new();
        } else if let Some(named) = ends_with(regex!(" (<VARIABLES>)", LINK)) {
            return self.variables(named.group(1));
        } else if ends_with(numbers).is_some() || sentence.has_in(0..start, about_all_numbers) {
            Class::Number
        } else {
            return Vec::new();
        };
        let is_general = sentence.has_in(
            0..start,
            phrase!("all|each|every|both|any|they|strings|lengths"),
        );
        let is_own_sentence = !sentence.has_in(0..start, phrase!("contains?|containing|follows?"));
        let symbol = if is_general && is_own_sentence {
            Symbol::Every(class)
        } else {
            Symbol::Nearest(class)
        };
        vec![self.symbols.expression(symbol)]
    }

    /// "Of length n" and "n characters".
    fn lengths(&mut self) {
        let length = phrase!(
            "(?:of|with|has|have) (?:the |an? )?(?:same |equal )?(?:length|size) (?:exactly |",
            r"of |equal to )?([VEN])|(?:exactly )?([VENW]) (?:\( C \) )?(?:[a-z\-]{4,} ",
            "){0,4}?(?:characters|letters|symbols|digits|- digit|zeroe?s and ones|(?:numbers|integers)(?: [^ .]+){0,6} without spaces)"
        );
        for found in self.sentence.find_all(length) {
            let group = found.group(if found.has(1) { 1 } else { 2 });
            if self.sentence.section != Section::Story
                && !["first", "last", "least"]
                    .contains(&self.sentence.word(group.start.wrapping_sub(1)))
                && !self.sentence.pieces[group.start].is_understood
                && let Some(length) = self.sentence.term(group.clone())
            {
                let word = Term::new(self.nearest(Class::Word));
                self.hint(found.group(0), Claim::LengthName(length.value.clone()));
                self.hint(found.group(0), Claim::Compare(word, Equal, length));
                self.sentence.understand(found.group(0).start..group.end);
            }
        }
    }

    /// "Where n is the length of s", and "of the same length".
    fn related_lengths(&mut self) {
        for found in self.sentence.find_all(phrase!(
            "(V) (?:is|be|denotes|—) (?:the )?length|length (?:of(?: [a-zV]+){1,3} is )?(V)"
        )) {
            for name in [1, 2].map(|it| self.variables(found.group(it))).concat() {
                self.hint(found.group(0), Claim::LengthName(name));
            }
        }
        for found in self.sentence.find_all(phrase!("S")) {
            if let Some(length) = self
                .sentence
                .term(found.group(0))
                .and_then(|it| it.sequence?.length)
                && self.sentence.section == Section::Input
            {
                self.hint(found.group(0), Claim::LengthName(length));
            }
        }
        for found in self.sentence.find_all(phrase!(
            "(same|equal) lengths?|lengths( [a-zVW]+){0,4} are equal"
        )) {
            self.add(found.group(0), Claim::SameLength);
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
            let is_general = self.sentence.has(regex!("^ all "));
            let symbol = if is_general {
                Symbol::Every(class)
            } else {
                Symbol::Nearest(class)
            };
            let subject = Term::new(self.symbols.expression(symbol));
            if self.sentence.section != Section::Story
                && !["length", "area"].contains(&self.sentence.word(found.group(0).end))
            {
                self.hint(end - 1..end, Claim::Compare(subject, AtLeast, least));
                self.sentence.understand(found.group(0));
            }
        }
    }
}
