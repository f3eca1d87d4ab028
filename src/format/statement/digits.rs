//! Reads what is said of the digits of a long integer.

use super::fact::{Claim, Reader};
use super::pattern::phrase;
use super::sentence::Section;

impl Reader<'_> {
    pub fn read_digits(&mut self) {
        if self.sentence.section == Section::Story {
            return;
        }
        self.most_digits();
        self.leading_zeros();
        self.binary();
    }

    fn binary(&mut self) {
        let binary = phrase!("binary (representation|notation|form|integer|number)");
        for found in self.sentence.find_all(binary) {
            self.add(found.group(0), Claim::Binary);
        }
    }

    /// "At most 100 digits".
    fn most_digits(&mut self) {
        if self.sentence.has(phrase!("binary|after|past|sum|total")) {
            return;
        }
        for found in self
            .sentence
            .find_all(phrase!("<AT_MOST> (N) (?:decimal )?digits"))
        {
            if let Some(most) = self
                .sentence
                .term(found.group(1))
                .and_then(|it| it.constant())
            {
                let is_of_all = self
                    .sentence
                    .has(phrase!("(each|both) of|all|both|they|numbers|integers"));
                self.add(found.group(0), Claim::MostDigits { most, is_of_all });
            }
        }
    }

    /// "Without leading zeros". An "n-digit number" has none, unless the statement allows them.
    fn leading_zeros(&mut self) {
        let none = phrase!(
            r"(?:no|without|(?:not|\S+n't) (?:contain|have|has|be|start with))(?: any| extra)? leading (?:zeroe?s?|N)|",
            r"(?:not|\S+n't) (?:start|begin) with (?:a )?zero|",
            r"first (?:\( left \) )?digit(?: [a-zV]+){0,4} is not (?:a )?(?:zero|N)"
        );
        for found in self.sentence.find_all(none) {
            self.add(found.group(0), Claim::NoLeadingZeros);
        }
        for found in self.sentence.find_all(phrase!(
            "[VN] - digit (?:[a-z]+ )?(?:integer|number)|integer (?:V )?(?:with|of) (?:a )?length"
        )) {
            if !self.sentence.has(phrase!("leading")) {
                self.hint(found.group(0), Claim::NoLeadingZeros);
            }
        }
    }
}
