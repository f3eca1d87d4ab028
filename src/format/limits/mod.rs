//! Gives a draft the limits of a statement. Each fact becomes rules, which are kept only if every
//! case obeys them.

mod apply;
mod catalog;
mod formulas;
mod phrases;
mod ranges;
mod rule;
mod words;

use super::draft::Draft;
use super::read::Strictness;
use super::statement::{Certainty, Claim, Class, Fact, Place, Shape, Statement, shown};
use super::syntax::{FAVOURED, Format, Kind, NOT_CHECKED};
use crate::model::Cancel;
use catalog::{Catalog, Entry};
use rule::{Demand, GraphKind, Rule};

/// A reading of the statement that an example breaks.
#[derive(Debug)]
pub struct Dropped {
    pub text: String,
    pub example: usize,
}

/// Why some rules were not kept.
enum Refusal {
    BrokenBy(usize),
    Unsuitable,
}

struct Fitting<'a> {
    draft: &'a Draft,
    catalog: &'a Catalog<'a>,
    inputs: &'a [&'a str],
    cancel: &'a Cancel,
    /// Whether a rule must also leave a format that gives inputs. That takes longer to see.
    tries_generating: bool,
    rules: Vec<Rule>,
    dropped: Vec<Dropped>,
    unchecked: Vec<String>,
}

/// `None` if the statement says nothing.
pub fn with_limits(
    draft: &Draft,
    statement: &Statement,
    inputs: &[&str],
    cancel: &Cancel,
) -> Option<(Format, Vec<Dropped>)> {
    if statement.items.is_empty() && statement.facts.is_empty() {
        return None;
    }
    let catalog = Catalog::new(draft, statement);
    [false, true].into_iter().find_map(|tries_generating| {
        let mut fitting = Fitting {
            draft,
            catalog: &catalog,
            inputs,
            cancel,
            tries_generating,
            rules: Vec::new(),
            dropped: Vec::new(),
            unchecked: Vec::new(),
        };
        fitting.add_all(statement);
        fitting.finish(statement)
    })
}

impl Fitting<'_> {
    /// Bounds come first, since a graph or a `distinct` list depends on them.
    fn add_all(&mut self, statement: &Statement) {
        let catalog = self.catalog;
        for word in catalog
            .entries
            .iter()
            .filter(|it| it.class() == Class::Word)
        {
            let _ = self.meet(&catalog.spellings(word));
        }
        let mut facts = Vec::from_iter(&statement.facts);
        facts.sort_by_key(|fact| match fact.claim {
            Claim::Decimals(_) => 0,
            Claim::Compare(..) | Claim::OneOf(..) => 1,
            Claim::DistinctRows(_) => 3,
            _ => 2,
        });
        for fact in &facts {
            self.add(fact);
        }
        // The bounds of `l` in one kind of query may be meant for the others too.
        for fact in facts
            .iter()
            .filter(|it| catalog.has_queries && matches!(it.claim, Claim::Compare(..)))
        {
            let place = Place {
                sentence: usize::MAX,
                piece: 0,
            };
            self.add(&Fact {
                place,
                is_hint: true,
                ..(*fact).clone()
            });
        }
        let mentions_tree = statement
            .facts
            .iter()
            .any(|it| matches!(it.claim, Claim::Graph(Shape::Tree)));
        let kind = if mentions_tree {
            GraphKind::Tree
        } else {
            GraphKind::GuessedTree
        };
        for first in catalog.edge_blocks() {
            let _ = self.meet(&Demand::of(vec![phrases::graph(first, kind)]));
        }
    }

    fn add(&mut self, fact: &Fact) {
        if self.cancel.is_cancelled() {
            return;
        }
        for demand in self.catalog.demands(fact, &self.rules) {
            let outcome = self.meet(&demand);
            if fact.is_hint || (outcome.is_ok() && demand.is_whole) {
                continue;
            }
            let text = shown(&fact.text);
            if let Err(Refusal::BrokenBy(example)) = outcome
                && self.dropped.iter().all(|other| other.text != text)
            {
                self.dropped.push(Dropped {
                    text: text.clone(),
                    example,
                });
            }
            self.unchecked.push(text);
        }
    }

    /// Keeps the first choice that the cases allow.
    fn meet(&mut self, demand: &Demand) -> Result<(), Refusal> {
        let mut refusal = None;
        for choice in &demand.choices {
            let mut rules = self.rules.clone();
            rules.extend(choice.iter().filter(|it| !self.rules.contains(it)).cloned());
            match self.check(&rules) {
                Ok(()) => {
                    self.rules = rules;
                    return Ok(());
                }
                Err(reason) => refusal = refusal.or(Some(reason)),
            }
        }
        Err(refusal.unwrap_or(Refusal::Unsuitable))
    }

    fn text(&self, rules: &[Rule]) -> Option<String> {
        Some(apply::apply(self.draft, self.catalog, rules)?.text())
    }

    fn check(&self, rules: &[Rule]) -> Result<(), Refusal> {
        let format = self.text(rules).and_then(|text| Format::parse(&text).ok());
        let format = format.ok_or(Refusal::Unsuitable)?;
        let breaks = |input: &&str| format.read(input, Strictness::Legal).is_err();
        if let Some(example) = self.inputs.iter().position(breaks) {
            return Err(Refusal::BrokenBy(example));
        }
        if self.tries_generating && !self.generates(&format) {
            return Err(Refusal::Unsuitable);
        }
        Ok(())
    }

    fn generates(&self, format: &Format) -> bool {
        [1, 5]
            .into_iter()
            .all(|size| format.generate(0, size, self.cancel).is_ok())
    }

    /// The quoted words that a case has too, in quotes. There are none unless some word is random.
    fn favoured_words(&self, statement: &Statement) -> Vec<String> {
        const MOST: usize = 8;
        let is_fixed = |word: &Entry| {
            self.rules
                .iter()
                .any(|it| matches!(it, Rule::OneOf(name, _) if *name == word.name))
        };
        let is_random = |it: &Entry| matches!(it.field.kind, Kind::Word { .. }) && !is_fixed(it);
        if !self.catalog.entries.iter().any(is_random) {
            return Vec::new();
        }
        let quotes = statement.quotes.iter();
        let seen = quotes.filter(|quote| self.inputs.iter().any(|input| input.contains(*quote)));
        seen.take(MOST)
            .map(|quote| format!("\"{quote}\""))
            .collect()
    }

    fn finish(self, statement: &Statement) -> Option<(Format, Vec<Dropped>)> {
        let mut text = self.text(&self.rules)?;
        let favoured = self.favoured_words(statement);
        if !favoured.is_empty() {
            text.extend(["\n", FAVOURED, &favoured.join(", ")]);
        }
        let mut listed = Vec::from_iter(&statement.unread);
        for condition in &self.unchecked {
            if !listed.iter().any(|other| other.contains(condition)) {
                listed.push(condition);
            }
        }
        for condition in listed {
            text.extend(["\n", NOT_CHECKED, condition]);
        }
        let is_only_bounded = |it: &&Entry| {
            it.is_scalar() && it.item.is_some_and(|it| it.certainty == Certainty::Bounded)
        };
        if statement.is_in_english
            && self.catalog.entries.iter().filter(is_only_bounded).count() > 1
        {
            text.extend([
                "\n",
                NOT_CHECKED,
                "that each name is on the right field, since no line is said to hold them",
            ]);
        }
        let format = Format::parse(&text).ok()?;
        if !self.generates(&format) {
            return None;
        }
        Some((format, self.dropped))
    }
}
