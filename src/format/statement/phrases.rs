//! Reads the stock phrases: distinct, sorted, a permutation, a tree, lowercase letters.

use std::collections::BTreeSet;

use super::fact::{Claim, Reader, Shape};
use super::pattern::{phrase, regex};
use super::sentence::{Content, Match, Section};
use super::symbols::Class;
use super::wording::VARIABLES;
use crate::format::expression::Expression;

const DISTINCT: &str = "(?:pairwise |mutually |all )*(?:distinct|different|unique)";
const EDGES: &str = "edges?|roads?|arcs?|connections?|links?|bridges?|tunnels?|flights?|paths?|corridors?|friendships?";
/// What one row of a block is usually called.
const ROWS: &str = "points?|pairs?|cells?|segments?|strings?|words?|names?|lines?|coordinates|positions?|locations?|tiles?|triples?";
const NEGATIONS: &str = r"no|not|\S+n't|without|neither|never";
const VALUES: &str = "integers?|numbers?|elements?|values?";

impl Reader<'_> {
    pub fn read_phrases(&mut self) {
        self.distinct_values();
        self.distinct_rows();
        self.sorted();
        self.permutation();
        self.graph();
        self.alphabet();
    }

    fn is_denied(&self, found: &Match) -> bool {
        let before = found.group(0).start.saturating_sub(4)..found.group(0).end;
        let denial = phrase!("not|necessarily|may|can|could|might|possibly|if|number of");
        self.sentence.has_in(before, denial)
    }

    /// The variables among the pieces of `group`, or else the nearest numbers.
    fn subject(&mut self, found: &Match, group: usize) -> Vec<Expression> {
        let named = self.variables(found.group(group));
        if named.is_empty() {
            return vec![self.nearest(Class::Number)];
        }
        named
    }

    fn distinct_values(&mut self) {
        let said = phrase!(
            r"(?:\( )?(",
            VARIABLES,
            r")(?: \)| values| 's)? (?:are|is|should be|must be|will be) (?:[a-z ]{1,30} and (?:are )?)?",
            DISTINCT,
            "|(?:",
            VALUES,
            ")(?: (?:of|in|on)(?: [a-z]+){1,3})? (?:are|is|will be|must be) ",
            DISTINCT
        );
        for found in self.sentence.find_all(said) {
            let is_tuple =
                self.sentence.word(found.group(0).start) == "(" && found.group(1).len() > 1;
            if !self.is_denied(&found) {
                let subject = self.subject(&found, 1);
                let claim = if is_tuple {
                    Claim::DistinctRows
                } else {
                    Claim::Distinct(subject)
                };
                self.add(found.group(0), claim);
            }
        }
        let introduced = phrase!(
            "([VENW]) (?:[a-z\\-]+ (?:, )?){0,2}",
            DISTINCT,
            " (?:[a-z\\-]+ ){0,3}?(?:",
            VALUES,
            "|vertices|indices|nodes|(letters|characters|strings|words))(?: (?:: )?(",
            VARIABLES,
            "))?"
        );
        for found in self.sentence.find_all(introduced) {
            if !self.is_denied(&found) && (self.sentence.section != Section::Story || found.has(3))
            {
                let mut subject = self.subject(&found, 3);
                if found.has(2) && !found.has(3) {
                    subject = vec![self.nearest(Class::Word)];
                }
                self.add(found.group(0), Claim::Distinct(subject));
            }
        }
    }

    fn distinct_rows(&mut self) {
        let rows = phrase!(
            "(?:(",
            EDGES,
            ")|",
            ROWS,
            r")(?: \(? ?(?:V , V|of [a-z]+) ?\)?)?(?: in the input)? (?:are|is) ",
            DISTINCT,
            r"|no (?:W )?(?:(?:\( )?(?:unordered|ordered) (?:\) )?)?(?:(",
            EDGES,
            ")|",
            ROWS,
            r")(?: [^ .;]+){0,7}? ",
            "(?:are (?:the same|equal|identical)|twice|more than once|(?:is |are )repeated)",
            "|no W [a-z]+ (?:coincide|(?:[a-z]+ ){1,3}the same (?:point|position|place|location|coordinates|cell|spot))",
            "|(?:each|every|any) (?:\\( )?(?:unordered )?(?:\\) )?(?:(",
            EDGES,
            ")|",
            ROWS,
            r")(?: [^ .;]+){0,7}? (?:at most|exactly|only|no more than) once",
            "|no W (?:of them )?are (?:the same|equal|identical)|[VE] ",
            DISTINCT,
            " (?:",
            ROWS,
            ")"
        );
        for found in self.sentence.find_all(rows) {
            let is_edge = found.has(1)
                || found.has(2)
                || found.has(3)
                || self.sentence.has(phrase!("unordered"));
            let claim = if is_edge {
                Claim::Graph(Shape::NoRepeatedEdges)
            } else {
                Claim::DistinctRows
            };
            // "The n + m points" are those of two blocks.
            if self.sentence.word(found.group(0).start.wrapping_sub(1)) == "E" {
                self.hint(found.group(0), claim);
            } else if self.sentence.section != Section::Story || self.sentence.is_guarantee() {
                self.add(found.group(0), claim);
            }
        }
    }

    fn sorted(&mut self) {
        let sorted = phrase!(
            "(?:sorted |given |listed )?(?:in (?:the |an? )?)?(?:(strictly (?:increasing|ascending))|(increasing|ascending)|",
            "non-decreasing|nondecreasing|non-descending)(?: order)?"
        );
        for found in self.sentence.find_all(sorted) {
            if self.is_denied(&found) || self.sentence.section == Section::Story {
                continue;
            }
            let indexed = |value: &Expression| {
                self.symbols
                    .variable(value)
                    .is_some_and(|it| it.is_indexed() || it.subscript.is_empty())
            };
            let mut named = self.variables(0..self.sentence.pieces.len());
            named.retain(indexed);
            named.dedup();
            let is_own_sentence = !self.sentence.has(phrase!("line|lines"));
            let subject = match named.pop() {
                Some(subject) if named.is_empty() && is_own_sentence => subject,
                _ => self.nearest(Class::Number),
            };
            self.add(found.group(0), Claim::Sorted(subject.clone()));
            if found.has(1) {
                self.add(found.group(0), Claim::Distinct(vec![subject]));
            } else if found.has(2) {
                self.hint(found.group(0), Claim::Distinct(vec![subject]));
            }
        }
    }

    fn permutation(&mut self) {
        let said = phrase!(
            "(?:(",
            VARIABLES,
            r")(?: \))? )?(?:is|are|forms?) (?:an? |both )?(?:valid |correct )?permutations?",
            r"(?: of (?:length |size |the |integers |numbers )*(?:from N to )?[VEN])?"
        );
        for found in self.sentence.find_all(said) {
            if !self.is_denied(&found) {
                for subject in self.subject(&found, 1) {
                    self.add(found.group(0), Claim::Permutation(subject));
                }
            }
        }
        let each_once = phrase!(
            "(?:each|every|all) [a-z ]{1,20} (?:from|between) N (?:to|and) [VE] (?:[a-z]+ ){1,3}exactly once"
        );
        for found in self.sentence.find_all(each_once) {
            let subject = self.nearest(Class::Number);
            self.add(found.group(0), Claim::Permutation(subject));
        }
        for found in self
            .sentence
            .find_all(phrase!("permutations?(?: (", VARIABLES, "))?"))
        {
            if found.has(1) || self.sentence.section != Section::Story {
                for subject in self.subject(&found, 1) {
                    self.hint(found.group(0), Claim::Permutation(subject));
                }
            }
        }
    }

    fn graph(&mut self) {
        let is_negative = self.sentence.has(phrase!(NEGATIONS));
        let is_allowed = self
            .sentence
            .has(phrase!("may|can|might|could|possible|possibly|necessarily"));
        let are_absent = is_negative && !(is_allowed && !self.sentence.has(phrase!("no|without")));
        let shapes = [
            (
                Shape::Tree,
                true,
                phrase!(
                    "(forms?|is|are|denotes?|describes?|constitutes?|represents?|defines?|makes?)( [a-z]+){0,3} trees?"
                ),
            ),
            (
                Shape::Connected,
                true,
                phrase!(
                    "(is|be|a|an|simple|undirected|weighted) (, )?connected|",
                    "(reach|get|travel|go|walk|move|path|way|reachable)( [a-z]+){0,4} (any|every|each|all)( [a-z]+){0,4} (any|every|each|all) other|",
                    "(reach|(there (is|exists) an? )?(path|way) between) (any|every|each|all) (other|pair|W)|(any|every|each) ([a-z]+ ){1,4}(reached|reachable) from (any|every|each)"
                ),
            ),
            (
                Shape::NoLoops,
                are_absent,
                phrase!("self-loops?|loops?|(itself|themselves|himself)"),
            ),
            (
                Shape::NoRepeatedEdges,
                are_absent,
                phrase!(
                    "(multiple|parallel|duplicate|repeated|repeating|multi|double) (",
                    EDGES,
                    ")|multi-edges|multiedges|",
                    "more than W ([a-z]+ )?(",
                    EDGES,
                    ")|W (",
                    EDGES,
                    ") (connect|between|share the same (endpoints|ends))"
                ),
            ),
            (
                Shape::NoRepeatedEdges,
                true,
                phrase!(
                    "(connected by )?(at most|no more than) W ([a-z]+ )?(",
                    EDGES,
                    ")|simple( [a-z,]+){0,3} graph|graph is simple"
                ),
            ),
            (
                Shape::NoLoops,
                true,
                phrase!("simple( [a-z,]+){0,3} graph|graph is simple"),
            ),
        ];
        for (shape, holds, phrase) in shapes {
            for found in self.sentence.find_all(phrase) {
                let is_positive = matches!(shape, Shape::Tree | Shape::Connected);
                let is_joined = self.sentence.has_in(
                    found.group(0).end..self.sentence.pieces.len(),
                    regex!("^ (by|to|with|components?) "),
                );
                let is_denied = self.sentence.has_in(
                    found.group(0).start.saturating_sub(4)..found.group(0).end,
                    phrase!("not|necessarily|if"),
                );
                if holds && !(is_positive && (is_denied || is_joined)) {
                    self.add(found.group(0), Claim::Graph(shape));
                    for negation in self.sentence.find_all(phrase!(NEGATIONS)) {
                        self.sentence.understand(negation.group(0));
                    }
                }
            }
        }
        let is_declared =
            self.sentence.section == Section::Input && self.sentence.has(phrase!("V (,|and) V"));
        for found in self
            .sentence
            .find_all(phrase!("(W|pair of) (distinct|different) [a-z]+"))
        {
            if is_declared && !self.sentence.pieces[found.group(0).start].is_understood {
                self.add(found.group(0), Claim::Graph(Shape::NoLoops));
            }
        }
        for found in self.sentence.find_all(phrase!("trees?")) {
            self.hint(found.group(0), Claim::Graph(Shape::Tree));
        }
    }

    /// All the characters that the sentence names are one alphabet.
    fn alphabet(&mut self) {
        let mut characters = BTreeSet::new();
        let mut pieces = Vec::new();
        for (phrase, class) in [
            (
                phrase!(
                    "lowercase|lower-case|lower case|(small|lower) (latin|english|letters|and|or)"
                ),
                'a'..='z',
            ),
            (
                phrase!(
                    "uppercase|upper-case|upper case|capital|(big|large|upper) (latin|english|letters|and|or)"
                ),
                'A'..='Z',
            ),
            (phrase!("(of|only|and|or|,|decimal) digits"), '0'..='9'),
            (phrase!("question marks?"), '?'..='?'),
            (phrase!("dots|periods"), '.'..='.'),
            (phrase!("commas"), ','..=','),
            (phrase!("underscores"), '_'..='_'),
            (
                phrase!("parentheses|round brackets|bracket sequence"),
                '('..=')',
            ),
            (
                phrase!("binary|zeros (and|or) ones|zeroes (and|or) ones|ones (and|or) zeroe?s"),
                '0'..='1',
            ),
        ] {
            for found in self.sentence.find_all(phrase) {
                characters.extend(class.clone());
                pieces.push(found.group(0));
            }
        }
        if let Some(found) = self
            .sentence
            .find_all(phrase!("(latin|english) (letters|alphabet)"))
            .first()
            && !characters.iter().any(char::is_ascii_alphabetic)
        {
            characters.extend(('a'..='z').chain('A'..='Z'));
            pieces.push(found.group(0));
        }
        let listed = self.listed_characters(&mut pieces);
        // "The lowercase letters a, b and c" are only those.
        for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
            if listed.range(class.clone()).count() > 1 {
                characters.retain(|it| !class.contains(it));
            }
        }
        characters.extend(listed);
        if !pieces.is_empty() {
            self.hint(
                0..self.sentence.pieces.len(),
                Claim::Alphabet(Vec::from_iter(characters)),
            );
        }
        if self.sentence.has(phrase!(
            "only|consists?|consisting|(is|are)( either| one of)? Q (,|or)"
        )) && !self.sentence.has(phrase!("first|last|no"))
        {
            pieces
                .into_iter()
                .for_each(|it| self.sentence.understand(it));
        }
    }

    /// The characters in quotes, in a range, or in a list such as "characters 0 and 1".
    fn listed_characters(&self, pieces: &mut Vec<std::ops::Range<usize>>) -> BTreeSet<char> {
        let sentence = &self.sentence;
        let single = |at: usize| {
            let text = match &sentence.pieces[at].content {
                Content::Quote(quote) => quote,
                _ => sentence.text_of(at..at + 1),
            };
            text.parse::<char>().ok()
        };
        let mut listed = BTreeSet::new();
        let list = phrase!(
            r"Q|(?:characters?|letters?|symbols?|digits?|either|only|of|is|are)(?: :| \(| —)? ",
            r"((?:\S|a)(?: \( [^()]+ \))?(?: (?:, or|, and|,|and / or|and|or) \S(?: \( [^()]+ \))?)+)"
        );
        for found in sentence.find_all(list) {
            let mut group = found.group(usize::from(found.has(1)));
            // Where some characters have quotes, a letter with none is a variable.
            if found.has(1)
                && sentence.has(phrase!("Q"))
                && !sentence.has_in(group.clone(), phrase!("Q"))
            {
                group = 0..0;
            }
            let is_item = |&at: &usize| {
                at == group.start || [",", "and", "or"].contains(&sentence.word(at - 1))
            };
            let items = Vec::from_iter(group.clone().filter(is_item).filter_map(single));
            if items.len() > usize::from(found.has(1)) {
                listed.extend(items);
                pieces.push(group);
            }
        }
        let range = regex!(
            r#"(?:from|between) ["']*(\w)["']* (?:to|and) ["']*(\w)\b|\b(\w)["']*(?:-| - | — |…)["']*(\w)\b["']"#
        );
        for found in range.captures_iter(&sentence.text) {
            let (_, ends) = found.extract();
            let [first, last] = ends.map(|end: &str| end.chars().next().unwrap_or(' '));
            if ['a'..='z', 'A'..='Z', '0'..='9']
                .iter()
                .any(|it| it.contains(&first) && it.contains(&last))
            {
                listed.extend(first..=last);
                pieces.push(0..0);
            }
        }
        for found in sentence.find_all(phrase!("ascii[^N]* N [^N]*N")) {
            let codes = sentence.terms(found.group(0));
            if let [Ok(first @ b' '..), Ok(last @ ..=b'~')] = Vec::from_iter(
                codes
                    .iter()
                    .map(|it| u8::try_from(it.constant().unwrap_or(0))),
            )[..]
            {
                listed.extend((first..=last).map(char::from));
                pieces.push(found.group(0));
            }
        }
        listed
    }
}
