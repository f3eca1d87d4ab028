//! From a format's text to its steps.

use std::collections::{HashMap, HashSet};

use super::expression::{Bounds, Expression, INDEX, Name, Operator};
use super::lexer::{Token, tokens, unescaped};
use super::syntax::{Count, Edges, Field, Format, Kind, Mistake, Place, Repeat, Step};

/// How deep blocks may be nested.
const DEEPEST: usize = 8;
/// How many terms one expression may have.
const MOST_TERMS: usize = 100;

type Parsed<T> = Result<T, Mistake>;

impl Format {
    /// Reads the notation.
    pub fn parse(text: &str) -> Parsed<Self> {
        let scope = HashMap::from([("index".to_owned(), Ok(INDEX))]);
        let mut parser = Parser {
            tokens: tokens(text)?,
            at: 0,
            scope,
            ranges: vec![[1, 1 << 60]],
            lengths: HashSet::new(),
            depth: 0,
            terms: 0,
            has_tests: false,
        };
        let steps = parser.steps()?;
        if *parser.peek(0) != Token::End {
            return parser.fail("this `}` closes nothing; remove it");
        }
        Ok(Self {
            text: text.trim_matches(['\n', '\r']).to_owned(),
            steps,
            name_count: parser.ranges.len(),
            lengths: parser.lengths,
        })
    }
}

struct Parser {
    tokens: Vec<(Place, Token)>,
    at: usize,
    /// The names so far. One that stands for no single number has what it is instead.
    scope: HashMap<String, Result<Name, &'static str>>,
    /// The least and the greatest value of each name.
    ranges: Vec<[i128; 2]>,
    lengths: HashSet<Name>,
    depth: usize,
    terms: usize,
    has_tests: bool,
}

impl Parser {
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)].1
    }

    fn word(&self, ahead: usize) -> &str {
        if let Token::Word(word) = self.peek(ahead) {
            word
        } else {
            ""
        }
    }

    fn place(&self) -> Place {
        self.tokens[self.at].0
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Mistake(self.place(), message.into()))
    }

    fn take(&mut self, word: &str) -> bool {
        let is_next = self.word(0) == word;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, word: &str, example: &str) -> Parsed<()> {
        if self.take(word) {
            Ok(())
        } else {
            self.fail(format!("expected `{word}`, as in `{example}`"))
        }
    }

    fn text(&mut self) -> Parsed<Vec<(char, bool)>> {
        let Token::Text(text) = self.peek(0).clone() else {
            return self.fail("expected a text in double quotes");
        };
        self.at += 1;
        Ok(unescaped(&text))
    }

    fn plain_text(&mut self) -> Parsed<String> {
        Ok(self
            .text()?
            .into_iter()
            .map(|(character, _)| character)
            .collect())
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            while self.take(";") {}
            if self.word(0) == "}" || *self.peek(0) == Token::End {
                let is_empty = steps.iter().all(|step| matches!(step, Step::Sum { .. }));
                return if is_empty {
                    self.fail("expected a line of the input, such as `n: 1..100`")
                } else {
                    Ok(steps)
                };
            }
            steps.push(self.step()?);
            if !["}", ";"].contains(&self.word(0)) {
                return self.fail("expected the end of the line, or a comma before the next field");
            }
        }
    }

    /// The names in a block end with it.
    fn block(&mut self) -> Parsed<Vec<Step>> {
        if self.depth == DEEPEST {
            return self.fail(format!(
                "blocks are nested more than {DEEPEST} deep; flatten them"
            ));
        }
        self.expect("{", "repeat n { x: 1..9 }")?;
        let outer = self.scope.clone();
        self.depth += 1;
        let steps = self.steps()?;
        (self.scope, self.depth) = (outer, self.depth - 1);
        self.expect("}", "repeat n { x: 1..9 }")?;
        Ok(steps)
    }

    fn step(&mut self) -> Parsed<Step> {
        let (place, keyword) = (self.place(), self.word(0).to_owned());
        if [":", "["].contains(&self.word(1))
            || !["repeat", "tests", "tree", "graph", "either", "sum"].contains(&keyword.as_str())
        {
            return self.fields().map(Step::Line);
        }
        if keyword == "tests" && (std::mem::replace(&mut self.has_tests, true) || self.depth > 0) {
            return self
                .fail("a format has one `tests` at most, outside any block; use `repeat` here");
        }
        self.at += 1;
        Ok(match keyword.as_str() {
            "sum" => {
                let term = self.expression()?;
                self.expect("<=", "sum n <= 2e5")?;
                Step::Sum {
                    place,
                    term,
                    most: self.expression()?,
                }
            }
            "either" => {
                let mut alternatives = vec![self.block()?];
                while let Some(ahead) = (0..2).find(|&ahead| {
                    self.word(ahead) == "or"
                        && self.word(ahead + 1) == "{"
                        && (ahead == 0 || self.word(0) == ";")
                }) {
                    self.at += ahead + 1;
                    alternatives.push(self.block()?);
                }
                Step::Either(alternatives)
            }
            "tree" | "graph" => Step::Edges(self.edges(place, keyword == "tree")?),
            _ => {
                let count = match self.take("until") {
                    true if self.take("eof") => Count::UntilEnd,
                    true => Count::Until(self.plain_text()?),
                    false if keyword == "tests" => Count::Announced(self.bounds()?),
                    false => Count::Times(self.length()?),
                };
                Step::Repeat(Repeat {
                    place,
                    count,
                    body: self.block()?,
                    is_tests: keyword == "tests",
                })
            }
        })
    }

    fn edges(&mut self, place: Place, is_tree: bool) -> Parsed<Edges> {
        let example = if is_tree { "tree(n)" } else { "graph(n, m)" };
        self.expect("(", example)?;
        let vertices = self.length()?;
        let count = match is_tree {
            true => vertices
                .clone()
                .with(Operator::Subtract, Expression::Number(1)),
            false => self.expect(",", example).and_then(|()| self.length())?,
        };
        self.expect(")", example)?;
        let [is_connected, is_sorted] = self.adjectives(["connected", "sorted"]);
        let kind = Kind::Number {
            range: Bounds {
                low: Expression::Number(1),
                high: vertices.clone(),
            },
            decimals: 0,
        };
        let mut fields = vec![
            Field {
                place,
                name: None,
                length: None,
                kind,
                is_distinct: false,
                is_sorted: false
            };
            2
        ];
        if self.take(",") {
            let outer = self.scope.clone();
            fields.extend(self.fields()?);
            self.scope = outer;
        }
        Ok(Edges {
            place,
            vertices,
            count,
            is_connected: is_connected || is_tree,
            is_sorted,
            fields,
        })
    }

    /// Which of `words` follow, in any order.
    fn adjectives(&mut self, words: [&str; 2]) -> [bool; 2] {
        let first = self.take(words[0]);
        let second = self.take(words[1]);
        [first || self.take(words[0]), second]
    }

    fn fields(&mut self) -> Parsed<Vec<Field>> {
        let mut fields = vec![self.field()?];
        while self.take(",") {
            fields.push(self.field()?);
        }
        Ok(fields)
    }

    fn field(&mut self) -> Parsed<Field> {
        let (place, mut length) = (self.place(), None);
        let label = Some(self.word(0).to_owned()).filter(|word| {
            word.starts_with(char::is_alphabetic) && [":", "["].contains(&self.word(1))
        });
        if label.is_some() {
            self.at += 1;
            if self.take("[") {
                length = Some(self.lengths()?);
                self.expect("]", "a[n]: 1..9")?;
            }
            self.expect(":", "a[n]: 1..9")?;
        } else if self.word(0).starts_with(char::is_alphabetic)
            && !["(", ".."].contains(&self.word(1))
        {
            return self.fail(format!(
                "expected `:` and a range after `{0}`, as in `{0}: 1..100`",
                self.word(0)
            ));
        }
        let kind = self.kind()?;
        let adjectives_place = self.place();
        let [is_distinct, is_sorted] = self.adjectives(["distinct", "sorted"]);
        match (&length, &kind) {
            (None, _) if is_distinct || is_sorted => {
                return Err(Mistake(
                    adjectives_place,
                    "only a list can be `distinct` or `sorted`, as in `a[n]: 1..9 sorted`"
                        .to_owned(),
                ));
            }
            (Some(length), Kind::Number { range, .. }) if is_distinct => {
                let (longest, values) = (
                    length.high.extent(&self.ranges)[1],
                    range.high.extent(&self.ranges)[1] - range.low.extent(&self.ranges)[0] + 1,
                );
                if longest > values {
                    return Err(Mistake(
                        adjectives_place,
                        format!(
                            "there are too few values for `distinct`: {values}, for a \
                             list of up to {longest}; widen the range, or shorten the \
                             list"
                        ),
                    ));
                }
            }
            _ => {}
        }
        let meaning = match &kind {
            _ if length.is_some() => Err("a list"),
            Kind::Number { range, decimals: 0 } => Ok([
                range.low.extent(&self.ranges)[0],
                range.high.extent(&self.ranges)[1],
            ]),
            Kind::Word { parts, .. } => Ok([
                0,
                parts
                    .iter()
                    .map(|part| part.1.high.extent(&self.ranges)[1])
                    .sum(),
            ]),
            _ => Err("no whole number"),
        };
        let name = meaning.map(|range| {
            self.ranges.push(range);
            self.ranges.len() - 1
        });
        self.scope.extend(label.map(|label| (label, name)));
        Ok(Field {
            place,
            name: name.ok(),
            length,
            kind,
            is_distinct,
            is_sorted,
        })
    }

    fn kind(&mut self) -> Parsed<Kind> {
        if let Token::Text(_) = self.peek(0) {
            let mut texts = vec![self.plain_text()?];
            while self.take("|") {
                texts.push(self.plain_text()?);
            }
            return Ok(Kind::OneOf(texts));
        }
        if let ("word" | "line", "(") = (self.word(0), self.word(1)) {
            let (is_line, mut parts) = (self.word(0) == "line", Vec::new());
            self.at += 2;
            while parts.is_empty() || self.take(",") {
                let characters = self.characters(is_line)?;
                self.expect(",", "word(\"a-z\", 1..10)")?;
                parts.push((characters, self.lengths()?));
            }
            self.expect(")", "word(\"a-z\", 1..10)")?;
            return Ok(Kind::Word { parts, is_line });
        }
        let place = self.place();
        let low = self.real_bound()?;
        let high = if self.take("..") {
            self.real_bound()?
        } else {
            low.clone()
        };
        let decimals = low.1.max(high.1);
        let [low, high] = [low, high].map(|(bound, own)| {
            if own == decimals {
                bound
            } else {
                bound.with(
                    Operator::Multiply,
                    Expression::Number(10_i128.pow(decimals - own)),
                )
            }
        });
        Ok(Kind::Number {
            range: self.not_empty(place, Bounds { low, high })?,
            decimals,
        })
    }

    /// A bound in units of its last decimal, and how many decimals it has.
    fn real_bound(&mut self) -> Parsed<(Expression, u32)> {
        let is_negative = self.word(0) == "-";
        let &Token::Number(units, decimals @ 1..) = self.peek(is_negative.into()) else {
            return Ok((self.expression()?, 0));
        };
        self.at += 1 + usize::from(is_negative);
        Ok((
            Expression::Number(if is_negative { -units } else { units }),
            decimals,
        ))
    }

    fn characters(&mut self, may_have_space: bool) -> Parsed<Vec<char>> {
        let (place, text, mut all) = (self.place(), self.text()?, Vec::new());
        let mut rest = &text[..];
        while let Some(&(first, _)) = rest.first() {
            let (last, length) = if let [_, ('-', false), (last, _), ..] = *rest {
                (last, 3)
            } else {
                (first, 1)
            };
            if last < first {
                return Err(Mistake(
                    place,
                    format!(
                        "the range `{first}-{last}` is empty; turn it round, or write `\\-` for a dash"
                    ),
                ));
            }
            all.extend(first..=last);
            rest = &rest[length..];
        }
        match all.iter().all(|character| character.is_whitespace())
            || (!may_have_space && all.iter().any(|character| character.is_whitespace()))
        {
            true => Err(Mistake(
                place,
                "a word needs some characters, and no space among them; use `line` for text \
                 with spaces"
                    .to_owned(),
            )),
            false => Ok(all),
        }
    }

    fn not_empty(&self, place: Place, bounds: Bounds) -> Parsed<Bounds> {
        let (least, most) = (
            bounds.low.extent(&self.ranges)[0],
            bounds.high.extent(&self.ranges)[1],
        );
        if least > most {
            Err(Mistake(
                place,
                "this range is empty; put the smaller bound first".to_owned(),
            ))
        } else {
            Ok(bounds)
        }
    }

    fn bounds(&mut self) -> Parsed<Bounds> {
        let (place, low) = (self.place(), self.expression()?);
        let high = if self.take("..") {
            self.expression()?
        } else {
            low.clone()
        };
        self.not_empty(place, Bounds { low, high })
    }

    fn lengths(&mut self) -> Parsed<Bounds> {
        let bounds = self.bounds()?;
        self.lengths
            .extend(bounds.low.names().into_iter().chain(bounds.high.names()));
        Ok(bounds)
    }

    fn length(&mut self) -> Parsed<Expression> {
        let length = self.expression()?;
        self.lengths.extend(length.names());
        Ok(length)
    }

    fn expression(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.operation(0)
    }

    /// An expression whose operators bind at least as tightly as `level`.
    fn operation(&mut self, level: u8) -> Parsed<Expression> {
        const OPERATORS: [(&str, Operator, u8); 5] = [
            ("+", Operator::Add, 0),
            ("-", Operator::Subtract, 0),
            ("*", Operator::Multiply, 1),
            ("/", Operator::Divide, 1),
            ("^", Operator::Power, 2),
        ];
        let mut left = self.term()?;
        while let Some(&(_, operator, own)) = OPERATORS
            .iter()
            .find(|entry| entry.0 == self.word(0) && entry.2 >= level)
        {
            self.at += 1;
            left = left.with(operator, self.operation((own + 1).min(2))?);
        }
        Ok(left)
    }

    fn term(&mut self) -> Parsed<Expression> {
        self.terms += 1;
        if self.terms > MOST_TERMS {
            return self.fail(format!(
                "this expression has more than {MOST_TERMS} terms; shorten it"
            ));
        }
        if self.take("-") {
            return Ok(Expression::Number(0).with(Operator::Subtract, self.operation(2)?));
        }
        if self.take("(") {
            let inner = self.operation(0)?;
            return self.expect(")", "(n + 1) / 2").map(|()| inner);
        }
        if let (name @ ("min" | "max"), "(") = (self.word(0), self.word(1)) {
            let operator = if name == "min" {
                Operator::Min
            } else {
                Operator::Max
            };
            self.at += 2;
            let mut value = self.operation(0)?;
            while self.take(",") {
                value = value.with(operator, self.operation(0)?);
            }
            return self.expect(")", "min(n, 9)").map(|()| value);
        }
        let term = match (self.peek(0), self.scope.get(self.word(0))) {
            (&Token::Number(number, 0), _) => Expression::Number(number),
            (_, Some(Ok(name))) => Expression::Name(*name),
            (Token::Word(word), Some(Err(what))) => {
                return self.fail(format!(
                    "`{word}` is {what}, so it cannot be a bound; use a number's name"
                ));
            }
            (Token::Word(word), None) if word.starts_with(char::is_alphabetic) => {
                return self.fail(format!(
                    "`{word}` has no value here; give it a field earlier, outside any block \
                     that has ended"
                ));
            }
            _ => return self.fail("expected a whole number or an earlier name"),
        };
        self.at += 1;
        Ok(term)
    }
}
