//! What a format does not know about the size of real inputs.

use super::roles::{Part, Roles};
use crate::format::syntax::{Count, Format, GUESS, Kind, Step};

impl Format {
    /// What its comments call a guess, such as "upper bound of k".
    pub fn guesses(&self) -> Vec<&str> {
        let comments = self.text.lines().filter_map(|line| line.split_once(GUESS));
        comments.flat_map(|(_, list)| list.split(", ")).collect()
    }

    /// The first length outside the rows whose upper bound is among those. With no such length, any
    /// parameter counts.
    pub fn guessed_size(&self) -> Option<String> {
        let roles = Roles::of(self);
        let is_length = |part: &Part| {
            !part.is_value && (part.is_length || matches!(part.field.kind, Kind::Word { .. }))
        };
        let has_length = roles.parts().any(is_length);
        let is_size = |label: &str| {
            let mut named = roles
                .parts()
                .filter(|it| it.field.label.as_deref() == Some(label));
            named.any(|part| is_length(part) || (!has_length && part.is_parameter()))
        };
        let size = self.guesses().into_iter().find_map(|guess| {
            let (what, label) = guess.rsplit_once(" of ")?;
            let is_upper = ["upper bound", "bounds", "length"]
                .iter()
                .any(|it| what.contains(it));
            if is_upper && is_size(label) {
                Some(label)
            } else {
                None
            }
        })?;
        Some(size.to_owned())
    }

    /// Whether some block ends with a line or with the input, and so has no limit on its rounds.
    pub fn has_unlimited_block(&self) -> bool {
        has_unlimited_block(&self.steps)
    }
}

fn has_unlimited_block(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Repeat(repeat) => {
            matches!(repeat.count, Count::Until(_) | Count::UntilEnd)
                || has_unlimited_block(&repeat.body)
        }
        Step::Either(alternatives) => alternatives.iter().any(|it| has_unlimited_block(it)),
        _ => false,
    })
}
