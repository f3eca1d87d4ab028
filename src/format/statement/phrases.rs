//! Reads the stock phrases: distinct, sorted, a permutation.

use super::fact::{Claim, Noun, Reader, Shape};
use super::pattern::phrase;
use super::sentence::{Match, Section};
use super::symbols::Class;
use crate::format::expression::Expression;

impl Reader<'_> {
    pub fn read_phrases(&mut self) {
        self.distinct_values();
        self.distinct_rows();
        self.distinct_things();
        self.sorted();
        self.permutation();
    }

    fn is_denied(&self, found: &Match) -> bool {
        let before = found.group(0).start.saturating_sub(4)..found.group(0).end;
        let denial = phrase!("not|necessarily|may|can|could|might|possibly|if|number of");
        self.sentence.has_in(before, denial)
    }

    /// Whether `found` is not denied, and no earlier rule has read its last word.
    fn is_new(&self, found: &Match) -> bool {
        !self.is_denied(found) && !self.sentence.pieces[found.group(0).end - 1].is_understood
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
            r"(?:\( )?(<VARIABLES>)(?: \)| values| numbers)? <ARE> (?:[a-z ]{1,30} and (?:are )?)?",
            "<DISTINCT>(?: <VALUES>)?|(?:<VALUES>)(?: (?:of|in|on)(?: [a-z]+){1,3})? <ARE> <DISTINCT>"
        );
        for found in self.sentence.find_all(said) {
            let is_tuple =
                self.sentence.word(found.group(0).start) == "(" && found.group(1).len() > 1;
            if !self.is_denied(&found) {
                let subject = self.subject(&found, 1);
                let claim = if is_tuple {
                    Claim::DistinctRows(Noun::Row)
                } else {
                    Claim::Distinct(subject)
                };
                self.add(found.group(0), claim);
            }
        }
        let introduced = phrase!(
            r"([VENW]|of|at|contains|—) (?:[a-z\-]+ (?:, )?){0,2}<DISTINCT> (?:[a-z\-]+ ){0,3}?(?:<VALUES>|",
            "vertices|indices|nodes|positions|(letters|characters|strings|",
            "words))(?: (?:: )?(<VARIABLES>))?"
        );
        for found in self.sentence.find_all(introduced) {
            // "The players have distinct numbers" is about the rows.
            let is_owned = self.sentence.has_in(found.group(0), phrase!("have|has"));
            let is_in_input = self.sentence.section != Section::Story || found.has(3);
            if self.is_new(&found) && is_in_input && !is_owned {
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
            r"(?:(<EDGES>)|<ROWS>)(?: \(? ?(?:V , V|of [a-z]+) ?\)?)?(?: in the input)? ",
            r"<ARE> <DISTINCT>|no (?:W )?(?:(?:\( )?(?:unordered|",
            r"ordered) (?:\) )?)?(?:(<EDGES>)|<ROWS>)(?: [^ .;]+){0,10}? (?:are (?:the same|",
            "equal|identical)|twice|more than once|(?:is |are )repeated)|",
            "no W(?: [a-z]+){1,2} (?:coincide|(?:[a-z]+ ){1,3}(?:the same|at W) (?:point|position|place|",
            "location|coordinates|cell|spot|square))|(?:each|every|",
            r"any) (?:\( )?(?:unordered )?(?:\) )?(?:(<EDGES>)|",
            "<ROWS>)(?: [^ .;]+){0,10}? (?:at most|exactly|only|no more than) once|",
            "no W (?:of them )?are (?:the same|equal|identical)|(?:[VE]|have) <DISTINCT> (?:<ROWS>)"
        );
        for found in self.sentence.find_all(rows) {
            if self.sentence.pieces[found.group(0).end - 1].is_understood {
                continue;
            }
            let is_edge = found.has(1)
                || found.has(2)
                || found.has(3)
                || self.sentence.has(phrase!("unordered"));
            let claim = if is_edge {
                Claim::Graph(Shape::NoRepeatedEdges)
            } else {
                Claim::DistinctRows(Noun::Row)
            };
            // "The n + m points" are those of two blocks.
            if self.sentence.word(found.group(0).start.wrapping_sub(1)) == "E" {
                self.hint(found.group(0), claim);
            } else if self.sentence.section != Section::Story || self.sentence.is_guarantee() {
                self.add(found.group(0), claim);
            }
        }
    }

    /// "All handles are distinct", "no id appears twice" and "no two stops have the same x".
    fn distinct_things(&mut self) {
        if self.sentence.section == Section::Story && !self.sentence.is_guarantee() {
            return;
        }
        let shared = phrase!("no W(?: [a-z]+){1,3} (?:have|has|share|with) the same (<VARIABLES>)");
        for found in self.sentence.find_all(shared) {
            let claim = match &self.variables(found.group(1))[..] {
                [only] => Claim::Distinct(vec![only.clone()]),
                _ => Claim::DistinctRows(Noun::Row),
            };
            self.add(found.group(0), claim);
        }
        let in_list = phrase!(
            "no W(?: [a-z]+){1,3} are (?:identical|equal|the same) in(?: [a-z']+){1,3} <LISTS>"
        );
        for found in self.sentence.find_all(in_list) {
            let subject = self.nearest(Class::Number);
            self.add(found.group(0), Claim::Distinct(vec![subject]));
        }
        let things = phrase!(
            r"(?:(?:all|the|each|every|these)(?: [a-z'V]+){1,7}?|that|which|they) <ARE>(?: located)?(?: at)? <DISTINCT>|",
            "no W (?:same|identical|equal) [a-z]+|",
            r"no (?:[a-z]+ ){1,2}(?:appears|occurs|is listed) (?:more than once|twice)|",
            r"no W (?:[a-z]+ ){1,3}(?:have|share) the same [a-z]+|[VE] (?:\S+ )?<DISTINCT> <NAMES>"
        );
        for found in self.sentence.find_all(things) {
            // "The answers" are no rows, and neither are "the first board and the second".
            let other_things = phrase!("answers?|solutions?|and the");
            if self.is_new(&found) && !self.sentence.has_in(found.group(0), other_things) {
                let is_name = self.sentence.has_in(found.group(0), phrase!("<NAMES>"));
                let noun = if is_name { Noun::Name } else { Noun::Other };
                self.add(found.group(0), Claim::DistinctRows(noun));
            }
        }
    }

    fn sorted(&mut self) {
        let sorted = phrase!(
            "(?:sorted |given |listed )?(?:in (?:the |an? )?)?(?:(strictly (?:increasing|increase|",
            "ascending))|(increasing|ascending)|non-decreasing|nondecreasing|",
            "non-descending|sorted (?:list|array|sequence))(?: order)?"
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
            // "In the order of increasing x".
            let end = found.group(0).end;
            let follows = self
                .sentence
                .find_all(phrase!("(?:increasing|non-decreasing|order|by|of) (V)"));
            let key = follows
                .iter()
                .find(|it| (end..=end + 1).contains(&it.group(1).start));
            let subject = match (key, named.pop()) {
                (Some(key), _) => self.variables(key.group(1)).remove(0),
                (None, Some(subject)) if named.is_empty() && is_own_sentence => subject,
                _ => self.nearest(Class::Number),
            };
            self.add(found.group(0), Claim::Sorted(subject.clone()));
            if found.has(1) {
                self.add(found.group(0), Claim::Increasing(subject));
            } else if found.has(2) {
                self.hint(found.group(0), Claim::Increasing(subject));
            }
        }
    }

    fn permutation(&mut self) {
        let said = phrase!(
            r"(?:(<VARIABLES>)(?: \))? )?(?:is|are|forms?) (?:an? |both )?(?:valid |",
            "correct )?permutations?(?: of (?:length |size |the |integers |",
            "numbers )*(?:from N to )?[VEN])?"
        );
        for found in self.sentence.find_all(said) {
            if !self.is_denied(&found) {
                for subject in self.subject(&found, 1) {
                    self.add(found.group(0), Claim::Permutation(subject));
                }
            }
        }
        let each_once = phrase!(
            "(?:each|every|all) [a-z ]{1,20} (?:from|between) N (?:to|",
            "and) [VE] (?:[a-z]+ ){1,5}exactly once|N , N , … , V in (?:some|any) order"
        );
        for found in self.sentence.find_all(each_once) {
            let subject = self.nearest(Class::Number);
            self.add(found.group(0), Claim::Permutation(subject));
        }
        for found in self
            .sentence
            .find_all(phrase!("permutations?(?: (<VARIABLES>))?"))
        {
            if found.has(1) || self.sentence.section != Section::Story {
                for subject in self.subject(&found, 1) {
                    self.hint(found.group(0), Claim::Permutation(subject));
                }
            }
        }
    }
}
