//! Parses a format's text into its syntax tree.

mod expressions;
mod fields;
mod parser;

use super::expression::{INDEX, Name};
use super::lexer::{Token, tokenize};
use super::syntax::{Count, Edges, FAVOURED, Format, Repeat, Step, Sum};
use parser::{LooseSum, Parsed, Parser};

/// How deep blocks may be nested.
const MAX_DEPTH: usize = 8;

impl Format {
    pub fn parse(text: &str) -> Parsed<Self> {
        let tokens = tokenize(text)?;
        let mut parser = Parser::new(tokens.clone(), Vec::new());
        let mut steps = parser.all_steps()?;
        if !parser.loose_sums.is_empty() {
            parser = Parser::new(tokens, parser.loose_sums);
            steps = parser.all_steps()?;
        }
        let mut loose_sums = parser.loose_sums.into_iter();
        if let Some(unplaced) = loose_sums.find(|sum| !parser.sum_starts.contains(&sum.start)) {
            return Err(unplaced.error);
        }
        Ok(Self {
            text: text.trim_matches(['\n', '\r']).to_owned(),
            favoured_words: favoured_words(text),
            steps,
            ranges: parser.ranges,
            sum_count: parser.sum_starts.len(),
            length_names: parser.length_names,
        })
    }
}

fn favoured_words(text: &str) -> Vec<String> {
    let lists = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix(FAVOURED));
    let words = lists.flat_map(|list| list.split('"').skip(1).step_by(2));
    words.map(str::to_owned).collect()
}

/// Takes out of a `repeat n` each sum such as `n * m`, which already covers all the rounds.
fn take_outer_sums(step: &mut Step) -> Vec<Step> {
    let Step::Repeat(Repeat {
        count: Count::Times(times),
        body,
        first_name,
        ..
    }) = step
    else {
        return Vec::new();
    };
    let is_outer = |step: &mut Step| {
        let Step::Sum(sum) = step else {
            return false;
        };
        let names = sum.term.names();
        let is_defined_outside = |name: &Name| *name != INDEX && name < first_name;
        names.len() > 1
            && times.names().iter().any(|name| names.contains(name))
            && names
                .iter()
                .chain(&sum.limit.names())
                .all(is_defined_outside)
    };
    body.extract_if(.., is_outer).collect()
}

impl Parser {
    fn all_steps(&mut self) -> Parsed<Vec<Step>> {
        let steps = self.steps()?;
        if *self.peek(0) != Token::End {
            return self.fail("this `}` has no matching `{`; remove it");
        }
        Ok(steps)
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            while self.take(";") {}
            if self.word(0) == "}" || *self.peek(0) == Token::End {
                break;
            }
            if self.word(0) == "sum" && !self.is_at_label() {
                steps.extend(self.sum_in_place().map(Step::Sum));
            } else {
                let mut undefined: Vec<usize> = self.loose_sums.iter().map(|it| it.start).collect();
                undefined.retain(|&start| self.sum_at(start).is_none());
                let mut step = self.step()?;
                let outer_sums = take_outer_sums(&mut step);
                steps.push(step);
                steps.extend(outer_sums);
                let defined = undefined.into_iter().filter_map(|start| self.sum_at(start));
                steps.extend(defined.map(Step::Sum));
            }
            if self.word(0) == "where" {
                return self.fail("`where` starts a line of its own; write `;` before it");
            }
            if !matches!(self.word(0), "}" | ";") {
                return self.fail("expected the end of the line, or a comma before the next field");
            }
        }
        if steps
            .iter()
            .all(|step| matches!(step, Step::Sum(_) | Step::Where(..)))
        {
            return self.fail("expected a line of the input, such as `n: 1..100`");
        }
        Ok(steps)
    }

    /// The names in a block go out of scope at its end.
    fn block(&mut self, round_start: Option<Name>) -> Parsed<Vec<Step>> {
        if self.depth == MAX_DEPTH {
            let message = format!("blocks are nested more than {MAX_DEPTH} deep; flatten them");
            return self.fail(message);
        }
        self.expect("{", "repeat n { x: 1..9 }")?;
        let outer = self.scope.clone();
        let outer_start = std::mem::replace(&mut self.round_start, round_start);
        self.depth += 1;
        let steps = self.steps()?;
        self.round_start = outer_start;
        self.depth -= 1;
        self.scope = outer;
        self.expect("}", "repeat n { x: 1..9 }")?;
        Ok(steps)
    }

    fn step(&mut self) -> Parsed<Step> {
        let keyword = if self.is_at_label() { "" } else { self.word(0) };
        match keyword {
            "repeat" | "tests" => self.repeat().map(Step::Repeat),
            "tree" | "graph" => self.edges().map(Step::Edges),
            "either" => self.either().map(Step::Either),
            "where" if self.word(1) != ".." => {
                let location = self.location();
                self.at += 1;
                Ok(Step::Where(location, self.condition()?))
            }
            _ => self.separated(",", Self::field).map(Step::Line),
        }
    }

    fn repeat(&mut self) -> Parsed<Repeat> {
        let location = self.location();
        let is_tests = self.word(0) == "tests";
        if is_tests && (self.has_tests || self.depth > 0) {
            let message = "a format has one `tests` at most, outside any block; use `repeat` here";
            return self.fail(message);
        }
        self.has_tests |= is_tests;
        self.at += 1;
        let count = if self.take("until") {
            if self.take("eof") {
                Count::UntilEnd
            } else {
                Count::Until(self.text()?)
            }
        } else if is_tests {
            Count::Announced(self.bounds()?)
        } else {
            Count::Times(self.length()?)
        };
        let first_name = self.ranges.len();
        Ok(Repeat {
            location,
            count,
            first_name,
            is_distinct: self.take("distinct"),
            body: self.block(Some(first_name))?,
            is_tests,
        })
    }

    fn either(&mut self) -> Parsed<Vec<Vec<Step>>> {
        self.at += 1;
        let mut alternatives = vec![self.block(None)?];
        loop {
            // `or` may start the next line.
            let ahead = usize::from(self.word(0) == ";");
            if self.word(ahead) != "or" || self.word(ahead + 1) != "{" {
                return Ok(alternatives);
            }
            self.at += ahead + 1;
            alternatives.push(self.block(None)?);
        }
    }

    /// The sum that is next. `None` if it is a loose one, which is then skipped.
    fn sum_in_place(&mut self) -> Option<Sum> {
        let start = self.at;
        let error = match self.sum() {
            Ok(sum) => return Some(sum),
            Err(error) => error,
        };
        if self.loose_sums.iter().all(|sum| sum.start != start) {
            self.loose_sums.push(LooseSum { start, error });
        }
        while !matches!(self.word(0), ";" | "}") {
            self.at += 1;
        }
        None
    }

    /// The sum whose first token is at `start`, if its names are defined here.
    fn sum_at(&mut self, start: usize) -> Option<Sum> {
        let here = std::mem::replace(&mut self.at, start);
        let sum = self.sum().ok();
        self.at = here;
        sum
    }

    fn sum(&mut self) -> Parsed<Sum> {
        let location = self.location();
        let start = self.at;
        self.at += 1;
        self.is_in_sum = true;
        let term = self.expression();
        self.is_in_sum = false;
        let term = term?;
        self.expect("<=", "sum n <= 2e5")?;
        let limit = self.expression()?;
        if !matches!(self.word(0), ";" | "}") {
            return self.fail("expected the end of the line");
        }
        if !self.sum_starts.contains(&start) {
            self.sum_starts.push(start);
        }
        let earlier = self.sum_starts.iter().take_while(|&&other| other != start);
        Ok(Sum {
            id: earlier.count(),
            location,
            term,
            limit,
        })
    }

    fn edges(&mut self) -> Parsed<Edges> {
        let location = self.location();
        let is_tree = self.word(0) == "tree";
        let example = if is_tree { "tree(n)" } else { "graph(n, m)" };
        self.at += 1;
        self.expect("(", example)?;
        let vertices = self.length()?;
        let count = if is_tree {
            vertices.clone().plus(-1)
        } else {
            self.expect(",", example)?;
            self.length()?
        };
        self.expect(")", example)?;
        // `from` may stand before the other words, or after them.
        let early = self.first_vertex()?;
        let [is_connected, is_sorted] = self.modifiers(["connected", "sorted"]);
        let first_vertex = early.min(self.first_vertex()?);
        let mut fields = Vec::new();
        if self.take(",") {
            let outer = self.scope.clone();
            let outer_start = self.round_start.replace(self.ranges.len());
            fields = self.separated(",", Self::field)?;
            self.round_start = outer_start;
            self.scope = outer;
        }
        Ok(Edges {
            location,
            vertices,
            count,
            is_connected: is_connected || is_tree,
            is_sorted,
            first_vertex,
            fields,
        })
    }

    /// The number after `from`, or else 1.
    fn first_vertex(&mut self) -> Parsed<usize> {
        if !self.take("from") {
            return Ok(1);
        }
        let Token::Number {
            units: first @ 0..=1,
            decimals: 0,
        } = *self.peek(0)
        else {
            return self.fail("vertices count from 0 or from 1, as in `tree(n) from 0`");
        };
        self.at += 1;
        Ok(first as usize)
    }
}
