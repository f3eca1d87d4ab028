//! Chooses what each field is called.

use std::collections::HashSet;

use crate::format::statement::{Item, Statement};

/// The labels that are kept for lengths.
const LENGTH_LABELS: [&str; 3] = ["n", "m", "k"];

pub struct Labels {
    /// For the fields that the statement does not name.
    unused: Vec<String>,
    /// The statement's labels that are in scope.
    pub stated: HashSet<String>,
}

impl Labels {
    pub fn new(statement: &Statement) -> Self {
        let mut unused = Vec::from(LENGTH_LABELS.map(String::from));
        unused.extend("abcdefghijlopqrstuvwxyz".chars().map(String::from));
        unused.extend((1..200).map(|number| format!("v{number}")));
        let variables = || {
            statement
                .items
                .iter()
                .filter_map(|item| item.variable.as_ref())
        };
        unused.retain(|label| variables().all(|variable| variable.base != *label));
        Self {
            unused,
            stated: HashSet::from(["index".to_owned()]),
        }
    }

    /// If the field `is_many`, as a list is, the `i` of `a_i` is left out.
    pub fn take(&mut self, item: Option<&Item>, is_length: bool, is_many: bool) -> String {
        let Some(variable) = item.and_then(|item| item.variable.as_ref()) else {
            let suits = |label: &String| is_length || !LENGTH_LABELS.contains(&label.as_str());
            let at = self.unused.iter().position(suits);
            return at.map_or("v".to_owned(), |at| self.unused.remove(at));
        };
        let mut label = variable.base.replace('\'', "_prime");
        let parts = variable.subscript.split(|it: char| !it.is_alphanumeric());
        for part in parts.filter(|part| !part.is_empty()) {
            if part.starts_with(|it: char| it.is_ascii_digit()) {
                label += part;
            } else if !is_many || !["i", "j", "k", "ij"].contains(&part) {
                label += &format!("_{part}");
            }
        }
        let mut labels = [label.clone()]
            .into_iter()
            .chain((2..).map(|copy| format!("{label}_{copy}")));
        labels
            .find(|label| self.stated.insert(label.clone()))
            .unwrap_or_default()
    }
}
