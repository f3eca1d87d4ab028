//! Parses a format's text into its syntax tree.

use std::collections::{HashMap, HashSet};

use super::expression::{Bounds, Expression, INDEX, Interval, Name, Operator};
use super::lexer::{Character, Token, tokenize};
use super::syntax::{
    Count, Edges, Field, Format, Kind, Location, Repeat, Step, Sum, SyntaxError, WordPart,
};

/// How deep blocks may be nested.
const MAX_DEPTH: usize = 8;
/// How many terms one expression may have.
const MAX_TERMS: usize = 100;
/// The precedence of `^`, which is the highest.
const POWER: u8 = 2;

type Parsed<T> = Result<T, SyntaxError>;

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
            spreads_values: false,
            steps,
            ranges: parser.ranges,
            sum_count: parser.sum_starts.len(),
            length_names: parser.length_names,
        })
    }
}

/// A `sum` that cannot be parsed where it stands. It counts wherever its names become defined.
struct LooseSum {
    /// The index of its first token.
    start: usize,
    error: SyntaxError,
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

/// What a field's label stands for in an expression.
#[derive(Clone, Copy)]
enum Binding {
    Number(Name),
    /// It cannot be used, because it is what this says.
    Unusable(&'static str),
}

/// One end of a range of numbers.
#[derive(Clone)]
struct DecimalBound {
    /// In units of its last decimal.
    units: Expression,
    decimals: u32,
}

impl DecimalBound {
    /// In units of the last of `decimals`, which must be at least its own.
    fn scaled_to(self, decimals: u32) -> Expression {
        if self.decimals == decimals {
            return self.units;
        }
        let factor = Expression::Number(10_i128.pow(decimals - self.decimals));
        self.units.with(Operator::Multiply, factor)
    }
}

#[derive(Default)]
struct Parser {
    tokens: Vec<(Location, Token)>,
    at: usize,
    scope: HashMap<String, Binding>,
    /// The least and the greatest value of each name.
    ranges: Vec<Interval>,
    length_names: HashSet<Name>,
    depth: usize,
    /// How many terms the current expression has so far.
    terms: usize,
    has_tests: bool,
    /// The first token of each sum that has been parsed.
    sum_starts: Vec<usize>,
    loose_sums: Vec<LooseSum>,
}

impl Parser {
    /// `loose_sums` are those that an earlier pass has found.
    fn new(tokens: Vec<(Location, Token)>, loose_sums: Vec<LooseSum>) -> Self {
        Self {
            tokens,
            loose_sums,
            scope: HashMap::from([("index".to_owned(), Binding::Number(INDEX))]),
            ranges: vec![Interval::new(1, 1 << 60)],
            ..Self::default()
        }
    }

    fn all_steps(&mut self) -> Parsed<Vec<Step>> {
        let steps = self.steps()?;
        if *self.peek(0) != Token::End {
            return self.fail("this `}` has no matching `{`; remove it");
        }
        Ok(steps)
    }

    fn peek(&self, ahead: usize) -> &Token {
        let (_, token) = &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)];
        token
    }

    /// Empty if the token is not a word.
    fn word(&self, ahead: usize) -> &str {
        match self.peek(ahead) {
            Token::Word(word) => word,
            _ => "",
        }
    }

    fn location(&self) -> Location {
        let (location, _) = self.tokens[self.at];
        location
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(SyntaxError::new(self.location(), message))
    }

    /// Consumes `word`, if it is next.
    fn take(&mut self, word: &str) -> bool {
        let is_next = self.word(0) == word;
        if is_next {
            self.at += 1;
        }
        is_next
    }

    fn expect(&mut self, word: &str, example: &str) -> Parsed<()> {
        if !self.take(word) {
            return self.fail(format!("expected `{word}`, as in `{example}`"));
        }
        Ok(())
    }

    /// One or more items, with `separator` between them.
    fn separated<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Which of `words` follow, in any order.
    fn modifiers(&mut self, words: [&str; 2]) -> [bool; 2] {
        let first = self.take(words[0]);
        let second = self.take(words[1]);
        [first || self.take(words[0]), second]
    }

    fn quoted(&mut self) -> Parsed<Vec<Character>> {
        let Token::Text(text) = self.peek(0).clone() else {
            return self.fail("expected a text in double quotes");
        };
        self.at += 1;
        Ok(text)
    }

    fn text(&mut self) -> Parsed<String> {
        Ok(self.quoted()?.iter().map(|next| next.value).collect())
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
            if !matches!(self.word(0), "}" | ";") {
                return self.fail("expected the end of the line, or a comma before the next field");
            }
        }
        if steps.iter().all(|step| matches!(step, Step::Sum(_))) {
            return self.fail("expected a line of the input, such as `n: 1..100`");
        }
        Ok(steps)
    }

    /// The names in a block go out of scope at its end.
    fn block(&mut self) -> Parsed<Vec<Step>> {
        if self.depth == MAX_DEPTH {
            let message = format!("blocks are nested more than {MAX_DEPTH} deep; flatten them");
            return self.fail(message);
        }
        self.expect("{", "repeat n { x: 1..9 }")?;
        let outer = self.scope.clone();
        self.depth += 1;
        let steps = self.steps()?;
        self.depth -= 1;
        self.scope = outer;
        self.expect("}", "repeat n { x: 1..9 }")?;
        Ok(steps)
    }

    /// Whether a field's label is next. A keyword may be a label too.
    fn is_at_label(&self) -> bool {
        self.word(0).starts_with(char::is_alphabetic) && matches!(self.word(1), ":" | "[")
    }

    fn step(&mut self) -> Parsed<Step> {
        let keyword = if self.is_at_label() { "" } else { self.word(0) };
        match keyword {
            "repeat" | "tests" => self.repeat().map(Step::Repeat),
            "tree" | "graph" => self.edges().map(Step::Edges),
            "either" => self.either().map(Step::Either),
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
        Ok(Repeat {
            location,
            count,
            first_name: self.ranges.len(),
            body: self.block()?,
            is_tests,
        })
    }

    fn either(&mut self) -> Parsed<Vec<Vec<Step>>> {
        self.at += 1;
        let mut alternatives = vec![self.block()?];
        loop {
            // `or` may start the next line.
            let ahead = usize::from(self.word(0) == ";");
            if self.word(ahead) != "or" || self.word(ahead + 1) != "{" {
                return Ok(alternatives);
            }
            self.at += ahead + 1;
            alternatives.push(self.block()?);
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
        let term = self.expression()?;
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
            Expression::with(vertices.clone(), Operator::Subtract, Expression::Number(1))
        } else {
            self.expect(",", example)?;
            self.length()?
        };
        self.expect(")", example)?;
        let [is_connected, is_sorted] = self.modifiers(["connected", "sorted"]);
        let mut fields = vec![vertex_field(location, &vertices); 2];
        if self.take(",") {
            let outer = self.scope.clone();
            fields.extend(self.separated(",", Self::field)?);
            self.scope = outer;
        }
        Ok(Edges {
            location,
            vertices,
            count,
            is_connected: is_connected || is_tree,
            is_sorted,
            fields,
        })
    }

    fn field(&mut self) -> Parsed<Field> {
        let location = self.location();
        let label = self.label()?;
        let mut length = None;
        if label.is_some() {
            if self.take("[") {
                length = Some(self.length_bounds()?);
                self.expect("]", "a[n]: 1..9")?;
            }
            self.expect(":", "a[n]: 1..9")?;
        }
        let kind = self.kind()?;
        let modifiers_location = self.location();
        let [is_distinct, is_sorted] = self.modifiers(["distinct", "sorted"]);
        let mut field = Field {
            location,
            name: None,
            length,
            kind,
            is_distinct,
            is_sorted,
        };
        self.check_modifiers(&field, modifiers_location)?;
        let binding = self.declare(&field);
        if let Binding::Number(name) = binding {
            field.name = Some(name);
        }
        if let Some(label) = label {
            self.scope.insert(label, binding);
        }
        Ok(field)
    }

    fn label(&mut self) -> Parsed<Option<String>> {
        let word = self.word(0).to_owned();
        if self.is_at_label() {
            self.at += 1;
            return Ok(Some(word));
        }
        if word.starts_with(char::is_alphabetic) && !matches!(self.word(1), "(" | "..") {
            let message =
                format!("expected `:` and a range after `{word}`, as in `{word}: 1..100`");
            return self.fail(message);
        }
        Ok(None)
    }

    fn check_modifiers(&self, field: &Field, location: Location) -> Parsed<()> {
        if field.length.is_none() && (field.is_distinct || field.is_sorted) {
            let message = "only a list can be `distinct` or `sorted`, as in `a[n]: 1..9 sorted`";
            return Err(SyntaxError::new(location, message));
        }
        if field.is_distinct
            && let Some(length) = &field.length
            && let Kind::Number { range, .. } = &field.kind
        {
            let longest = length.extent(&self.ranges).high;
            let range = range.extent(&self.ranges);
            let values = range.high - range.low + 1;
            if longest > values {
                let message = format!(
                    "there are too few values for `distinct`: {values}, for a list of up to \
                     {longest}; widen the range, or shorten the list"
                );
                return Err(SyntaxError::new(location, message));
            }
        }
        Ok(())
    }

    /// Gives a new name to a field that is a whole number or a word.
    fn declare(&mut self, field: &Field) -> Binding {
        let range = match &field.kind {
            _ if field.length.is_some() => return Binding::Unusable("a list"),
            Kind::Number { range, decimals: 0 } => range.extent(&self.ranges),
            Kind::Word { parts, .. } => {
                let longest = |part: &WordPart| part.length.extent(&self.ranges).high;
                Interval::new(0, parts.iter().map(longest).sum())
            }
            _ => return Binding::Unusable("not a whole number"),
        };
        self.ranges.push(range);
        Binding::Number(self.ranges.len() - 1)
    }

    fn kind(&mut self) -> Parsed<Kind> {
        if let Token::Text(_) = self.peek(0) {
            self.separated("|", Self::text).map(Kind::OneOf)
        } else if matches!(self.word(0), "word" | "line") && self.word(1) == "(" {
            self.word_kind()
        } else {
            self.number_kind()
        }
    }

    fn word_kind(&mut self) -> Parsed<Kind> {
        const EXAMPLE: &str = "word(\"a-z\", 1..10)";
        let is_line = self.word(0) == "line";
        self.at += 2;
        let mut parts = Vec::new();
        while parts.is_empty() || self.take(",") {
            let characters = self.characters(is_line)?;
            self.expect(",", EXAMPLE)?;
            let length = self.length_bounds()?;
            parts.push(WordPart { characters, length });
        }
        self.expect(")", EXAMPLE)?;
        Ok(Kind::Word { parts, is_line })
    }

    fn characters(&mut self, may_have_space: bool) -> Parsed<Vec<char>> {
        let location = self.location();
        let characters = expand_ranges(&self.quoted()?, location)?;
        let spaces = characters
            .iter()
            .filter(|next| next.is_whitespace())
            .count();
        if spaces == characters.len() || (spaces > 0 && !may_have_space) {
            let message = "a word needs at least one character, and cannot have spaces; use \
                           `line` for text with spaces";
            return Err(SyntaxError::new(location, message));
        }
        Ok(characters)
    }

    fn number_kind(&mut self) -> Parsed<Kind> {
        let location = self.location();
        let low = self.decimal_bound()?;
        let mut high = low.clone();
        if self.take("..") {
            high = self.decimal_bound()?;
        }
        let decimals = low.decimals.max(high.decimals);
        let range = self.non_empty(location, low.scaled_to(decimals), high.scaled_to(decimals))?;
        Ok(Kind::Number { range, decimals })
    }

    /// A number with decimals, or else an expression.
    fn decimal_bound(&mut self) -> Parsed<DecimalBound> {
        let is_negative = self.word(0) == "-";
        let ahead = usize::from(is_negative);
        if let Token::Number { units, decimals } = *self.peek(ahead)
            && decimals > 0
        {
            self.at += ahead + 1;
            let units = Expression::Number(if is_negative { -units } else { units });
            return Ok(DecimalBound { units, decimals });
        }
        let units = self.expression()?;
        Ok(DecimalBound { units, decimals: 0 })
    }

    fn bounds(&mut self) -> Parsed<Bounds> {
        let location = self.location();
        let low = self.expression()?;
        let mut high = low.clone();
        if self.take("..") {
            high = self.expression()?;
        }
        self.non_empty(location, low, high)
    }

    fn non_empty(&self, location: Location, low: Expression, high: Expression) -> Parsed<Bounds> {
        let bounds = Bounds { low, high };
        if bounds.extent(&self.ranges).is_empty() {
            let message = "this range is empty; put the smaller bound first";
            return Err(SyntaxError::new(location, message));
        }
        Ok(bounds)
    }

    fn length_bounds(&mut self) -> Parsed<Bounds> {
        let bounds = self.bounds()?;
        self.length_names.extend(bounds.names());
        Ok(bounds)
    }

    fn length(&mut self) -> Parsed<Expression> {
        let length = self.expression()?;
        self.length_names.extend(length.names());
        Ok(length)
    }

    fn expression(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.operation(0)
    }

    /// An expression whose operators have at least `min_precedence`.
    fn operation(&mut self, min_precedence: u8) -> Parsed<Expression> {
        let mut left = self.term()?;
        loop {
            let (operator, precedence) = match self.word(0) {
                "+" => (Operator::Add, 0),
                "-" => (Operator::Subtract, 0),
                "*" => (Operator::Multiply, 1),
                "/" => (Operator::Divide, 1),
                "^" => (Operator::Power, POWER),
                _ => return Ok(left),
            };
            if precedence < min_precedence {
                return Ok(left);
            }
            self.at += 1;
            // Only `^` groups to the right.
            left = left.with(operator, self.operation((precedence + 1).min(POWER))?);
        }
    }

    fn term(&mut self) -> Parsed<Expression> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let message = format!("this expression has more than {MAX_TERMS} terms; shorten it");
            return self.fail(message);
        }
        if self.take("-") {
            return Ok(Expression::Number(0).with(Operator::Subtract, self.operation(POWER)?));
        }
        if self.take("(") {
            let inner = self.operation(0)?;
            self.expect(")", "(n + 1) / 2")?;
            return Ok(inner);
        }
        match (self.word(0), self.word(1)) {
            ("min", "(") => self.call(Operator::Min),
            ("max", "(") => self.call(Operator::Max),
            _ => self.number_or_name(),
        }
    }

    fn call(&mut self, operator: Operator) -> Parsed<Expression> {
        self.at += 2;
        let mut value = self.operation(0)?;
        while self.take(",") {
            value = value.with(operator, self.operation(0)?);
        }
        self.expect(")", "min(n, 9)")?;
        Ok(value)
    }

    fn number_or_name(&mut self) -> Parsed<Expression> {
        if let Token::Number { units, decimals: 0 } = *self.peek(0) {
            self.at += 1;
            return Ok(Expression::Number(units));
        }
        let word = self.word(0);
        match self.scope.get(word) {
            Some(&Binding::Number(name)) => {
                self.at += 1;
                Ok(Expression::Name(name))
            }
            Some(Binding::Unusable(what)) => self.fail(format!(
                "`{word}` is {what}, so it cannot be a bound; use a number's name"
            )),
            None if word.starts_with(char::is_alphabetic) => self.fail(format!(
                "`{word}` is not defined here; define it in an earlier field, outside any block \
                 that has ended"
            )),
            None => self.fail("expected a whole number or an earlier name"),
        }
    }
}

/// The field for one end of an edge.
fn vertex_field(location: Location, vertices: &Expression) -> Field {
    let range = Bounds {
        low: Expression::Number(1),
        high: vertices.clone(),
    };
    Field {
        location,
        name: None,
        length: None,
        kind: Kind::Number { range, decimals: 0 },
        is_distinct: false,
        is_sorted: false,
    }
}

/// The characters that a text such as `a-z_` stands for.
fn expand_ranges(mut text: &[Character], location: Location) -> Parsed<Vec<char>> {
    let mut characters = Vec::new();
    while let [first, rest @ ..] = text {
        let first = first.value;
        let mut last = first;
        text = rest;
        if let [dash, end, rest @ ..] = text
            && dash.value == '-'
            && !dash.is_escaped
        {
            last = end.value;
            text = rest;
        }
        if last < first {
            let message = format!(
                "the range `{first}-{last}` is empty; swap its ends, or write `\\-` for a dash"
            );
            return Err(SyntaxError::new(location, message));
        }
        characters.extend(first..=last);
    }
    Ok(characters)
}
