//! Writes one word.

use super::patterns::Place;
use super::state::{Generator, SMALL, Stop, Style};
use crate::format::expression::Interval;
use crate::format::syntax::{Field, Step, WordPart};

impl Generator<'_> {
    pub fn word(
        &mut self,
        field: &Field,
        parts: &[WordPart],
        later: &[Step],
    ) -> Result<String, Stop> {
        let mut word = String::new();
        for part in parts {
            let favoured = self.favoured_text(part);
            let wanted = favoured.as_ref().map(|it| it.chars().count());
            let length = self.part_length(field, part, word.chars().count(), wanted, later)?;
            let start = word.len();
            self.extend_word(&mut word, field, part, length);
            if let Some(text) = favoured {
                self.overwrite(&mut word, start, &text);
            }
        }
        let length = word.chars().count() as i128;
        field.bind(length, &mut self.values);
        self.note(field, length);
        Ok(word)
    }

    /// Half of the time, one of the format's favoured words that suits `part`. It may have typos.
    fn favoured_text(&mut self, part: &WordPart) -> Option<String> {
        let words = self.format.favoured_words.iter();
        let suitable =
            Vec::from_iter(words.filter(|it| it.chars().all(|it| part.characters.contains(&it))));
        if suitable.is_empty() || self.pattern.is_some() || self.random.bool() {
            return None;
        }
        let mut text = Vec::from_iter(self.random.choice(suitable)?.chars());
        while text.len() > 1 && self.random.u8(..3) == 0 {
            let at = self.random.usize(..text.len());
            let other = *self.random.choice(&part.characters)?;
            match self.random.u8(..4) {
                0 => text.insert(at, other),
                1 => text[at] = other,
                2 => text.swap(at, at.saturating_sub(1)),
                _ => drop(text.remove(at)),
            }
        }
        Some(String::from_iter(text).trim().to_owned())
    }

    /// Puts `text` in place of as many bytes of `word`, after `start`, if there is room.
    fn overwrite(&mut self, word: &mut String, start: usize, text: &str) {
        if word.is_ascii() && text.is_ascii() && start + text.len() <= word.len() {
            let at = self.random.usize(start..=word.len() - text.len());
            word.replace_range(at..at + text.len(), text);
        }
    }

    /// The length of the next `part` of a word that has `earlier` characters. In a small input,
    /// it is at least the `wanted` one if that is allowed.
    fn part_length(
        &mut self,
        field: &Field,
        part: &WordPart,
        earlier: usize,
        wanted: Option<usize>,
        later: &[Step],
    ) -> Result<usize, Stop> {
        let earlier = earlier as i128;
        let Interval { low, high } = self.non_empty(field, &part.length)?;
        let mut whole = Interval::new(earlier + low.max(0), earlier + high.max(0));
        let mut demands = None;
        if let Some(name) = field.name {
            whole = self.within_sums(name, whole, later)?;
            demands = self.demands(name, later);
        }
        if let Some(wanted) = wanted
            && self.size <= 3 * SMALL
            && whole.contains(earlier + wanted as i128)
        {
            whole.low = earlier + wanted as i128;
            if self.random.bool() {
                whole.high = whole.low;
            }
        }
        let length = match demands {
            Some(demands) => self.draw_to_meet(demands, whole, Self::draw_length),
            None => self.draw_length(whole),
        };
        self.check_room(field.location, length as f64)?;
        Ok((length - earlier) as usize)
    }

    fn extend_word(&mut self, word: &mut String, field: &Field, part: &WordPart, length: usize) {
        let style = self.style(field);
        let mut last = part.characters.len() - 1;
        if last >= 4 && (self.size <= SMALL || style == Style::Small) {
            // Use only a few letters, so that they repeat.
            last = 1 + self.size.min(SMALL) as usize / 4;
        }
        for at in 0..length {
            let place = Place {
                index: at as i128,
                count: length as i128,
            };
            let chosen = if let Some(letter) = self.shaped_letter(field, last + 1, place) {
                letter
            } else if let Style::Equal { .. } = style {
                self.draw_value(field, Interval::new(0, last as i128)) as usize
            } else {
                self.random.usize(..=last)
            };
            let may_be_space = at > 0 && at + 1 < length;
            let mut candidates = part.characters[chosen..].iter().chain(&part.characters);
            word.extend(candidates.find(|next| may_be_space || !next.is_whitespace()));
        }
    }
}
