//! Writes a syntax tree in the notation.

use std::collections::HashMap;

use super::condition::Condition;
use super::expression::{Bounds, Expression, INDEX, Name, Operator};
use super::syntax::{Count, Edges, Field, GUESS, Kind, Location, Repeat, Step, number_text};

/// What is a guess about the field, block or graph at each location. It follows that line.
pub type Comments = HashMap<Location, String>;

/// The text of `steps`, with no line break at its end.
pub fn print(steps: &[Step], comments: &Comments) -> String {
    let mut printer = Printer {
        labels: HashMap::from([(INDEX, "index".to_owned())]),
        comments,
    };
    let lines = printer.steps(steps).into_iter();
    Vec::from_iter(lines.map(Line::with_comments)).join("\n")
}

struct Line<'a> {
    text: String,
    comments: Vec<&'a str>,
}

impl Line<'_> {
    fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            comments: Vec::new(),
        }
    }

    fn with_comments(self) -> String {
        if self.comments.is_empty() {
            return self.text;
        }
        format!("{}  {GUESS}{}", self.text, self.comments.join(", "))
    }
}

struct Printer<'a> {
    /// How each name is written.
    labels: HashMap<Name, String>,
    comments: &'a Comments,
}

impl<'a> Printer<'a> {
    fn steps(&mut self, steps: &'a [Step]) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        for step in steps {
            match step {
                Step::Line(fields) => lines.push(self.line(Vec::new(), fields)),
                Step::Repeat(repeat) => lines.extend(self.repeat(repeat)),
                Step::Edges(edges) => lines.push(self.edges(edges)),
                Step::Either(alternatives) => {
                    for (at, steps) in alternatives.iter().enumerate() {
                        let opening = Line::new(if at == 0 { "either" } else { "or" });
                        lines.extend(braced(opening, self.steps(steps), true));
                    }
                }
                Step::Sum(sum) => {
                    let term = self.expression(&sum.term);
                    let list = term
                        .strip_prefix("sum(")
                        .and_then(|it| it.strip_suffix(')'));
                    let term = list.filter(|it| !it.contains('(')).unwrap_or(&term);
                    let limit = self.expression(&sum.limit);
                    lines.push(Line::new(format!("sum {term} <= {limit}")));
                }
                Step::Where(_, condition) => {
                    lines.push(Line::new(format!("where {}", self.condition(condition))));
                }
            }
        }
        lines
    }

    fn comment(&self, location: Location) -> Option<&'a str> {
        self.comments.get(&location).map(String::as_str)
    }

    fn repeat(&mut self, repeat: &'a Repeat) -> Vec<Line<'a>> {
        let keyword = if repeat.is_tests { "tests" } else { "repeat" };
        let count = match &repeat.count {
            Count::Times(times) => self.expression(times),
            Count::Announced(bounds) => self.bounds(bounds),
            Count::Until(closing_line) => format!("until {}", quoted(closing_line)),
            Count::UntilEnd => "until eof".to_owned(),
        };
        let modifier = if repeat.is_distinct { " distinct" } else { "" };
        let mut opening = Line::new(format!("{keyword} {count}{modifier}"));
        opening.comments.extend(self.comment(repeat.location));
        braced(opening, self.steps(&repeat.body), !repeat.is_tests)
    }

    fn edges(&mut self, edges: &'a Edges) -> Line<'a> {
        let vertices = self.expression(&edges.vertices);
        let mut text = format!("tree({vertices})");
        if !edges.is_connected || edges.count != edges.vertices.clone().plus(-1) {
            text = format!("graph({vertices}, {})", self.expression(&edges.count));
            if edges.is_connected {
                text += " connected";
            }
        }
        if edges.is_sorted {
            text += " sorted";
        }
        if edges.first_vertex == 0 {
            text += " from 0";
        }
        let mut line = self.line(vec![text], &edges.fields);
        line.comments.extend(self.comment(edges.location));
        line
    }

    /// `texts`, and then `fields`.
    fn line(&mut self, mut texts: Vec<String>, fields: &'a [Field]) -> Line<'a> {
        texts.extend(fields.iter().map(|field| self.field(field)));
        let comments = fields.iter().filter_map(|it| self.comment(it.location));
        Line {
            text: texts.join(", "),
            comments: comments.collect(),
        }
    }

    fn field(&mut self, field: &'a Field) -> String {
        let mut text = self.kind(&field.kind);
        if field.is_distinct {
            text += " distinct";
        }
        if field.is_sorted {
            text += " sorted";
        }
        let Some(label) = &field.label else {
            return text;
        };
        let mut length = String::new();
        let mut written = label.clone();
        if let Some(bounds) = &field.length {
            length = format!("[{}]", self.bounds(bounds));
            written = format!("sum({label})");
        }
        if let Some(name) = field.name {
            self.labels.insert(name, written);
        }
        format!("{label}{length}: {text}")
    }

    fn kind(&self, kind: &Kind) -> String {
        match kind {
            Kind::Number { range, decimals } => {
                let [low, high] = [&range.low, &range.high].map(|it| self.scaled(it, *decimals));
                format!("{low}..{high}")
            }
            Kind::Long(range) => self.bounds(&range.bounds),
            Kind::Word { parts, is_line } => {
                let mut arguments = Vec::new();
                for part in parts {
                    arguments.extend([alphabet(&part.characters), self.bounds(&part.length)]);
                }
                let keyword = if *is_line { "line" } else { "word" };
                format!("{keyword}({})", arguments.join(", "))
            }
            Kind::OneOf(texts) => Vec::from_iter(texts.iter().map(|it| quoted(it))).join(" | "),
        }
    }

    /// A bound in units of the last of `decimals`. The parser multiplies a whole one to get those.
    fn scaled(&self, bound: &Expression, decimals: u32) -> String {
        match bound {
            _ if decimals == 0 => self.expression(bound),
            Expression::Binary(_, sides) if !bound.names().is_empty() => self.expression(&sides[0]),
            _ => number_text(bound.value(&[]), decimals),
        }
    }

    fn bounds(&self, bounds: &Bounds) -> String {
        let low = self.expression(&bounds.low);
        if bounds.exact().is_some() {
            return low;
        }
        format!("{low}..{}", self.expression(&bounds.high))
    }

    fn condition(&self, condition: &Condition) -> String {
        let join = |parts: &[Condition], word: &str| {
            let texts = parts.iter().map(|part| match part {
                Condition::Any(_) => format!("({})", self.condition(part)),
                _ => self.condition(part),
            });
            Vec::from_iter(texts).join(word)
        };
        match condition {
            Condition::Compare(left, comparator, right) => {
                let [left, right] = [left, right].map(|side| self.expression(side));
                format!("{left} {} {right}", comparator.symbol())
            }
            Condition::Prime(number) => format!("prime({})", self.expression(number)),
            Condition::All(parts) => join(parts, " and "),
            Condition::Any(parts) => join(parts, " or "),
        }
    }

    fn expression(&self, expression: &Expression) -> String {
        self.operand(expression, 0)
    }

    /// In brackets, if its operator has less than `min_precedence`.
    fn operand(&self, expression: &Expression, min_precedence: u8) -> String {
        let (text, precedence) = match expression {
            Expression::Number(number) => (short(*number), if *number < 0 { 1 } else { 3 }),
            Expression::Name(name) => (self.label(*name), 3),
            Expression::Binary(operator, sides) => self.operation(*operator, sides),
        };
        if precedence < min_precedence {
            return format!("({text})");
        }
        text
    }

    /// Its text, and its precedence.
    fn operation(&self, operator: Operator, [left, right]: &[Expression; 2]) -> (String, u8) {
        let call = |name| {
            format!(
                "{name}({}, {})",
                self.expression(left),
                self.expression(right)
            )
        };
        let (symbol, precedence) = match operator {
            Operator::Min => return (call("min"), 3),
            Operator::Max => return (call("max"), 3),
            Operator::Subtract if *left == Expression::Number(0) => {
                return (format!("-{}", self.operand(right, 2)), 1);
            }
            Operator::Power => {
                return (
                    format!("{}^{}", self.operand(left, 3), self.operand(right, 3)),
                    2,
                );
            }
            Operator::Add => ("+", 0),
            Operator::Subtract => ("-", 0),
            Operator::Multiply => ("*", 1),
            Operator::Divide => ("/", 1),
            Operator::Remainder => ("%", 1),
        };
        let left = self.operand(left, precedence);
        let right = self.operand(right, precedence + 1);
        (format!("{left} {symbol} {right}"), precedence)
    }

    /// A name with no label becomes `?`, which does not parse.
    fn label(&self, name: Name) -> String {
        self.labels
            .get(&name)
            .map_or("?", String::as_str)
            .to_owned()
    }
}

/// A block. If it `may_be_inline`, one line of a body stays on the line of its `opening`.
fn braced<'a>(
    mut opening: Line<'a>,
    mut body: Vec<Line<'a>>,
    may_be_inline: bool,
) -> Vec<Line<'a>> {
    if may_be_inline && let [only] = &mut body[..] {
        opening.text += &format!(" {{ {} }}", only.text);
        opening.comments.append(&mut only.comments);
        return vec![opening];
    }
    opening.text += " {";
    for line in &mut body {
        line.text.insert_str(0, "  ");
    }
    body.insert(0, opening);
    body.push(Line::new("}"));
    body
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// In quotes, with a dash for each run of five letters or digits, or more.
fn alphabet(characters: &[char]) -> String {
    let mut text = String::new();
    for run in characters.chunk_by(|&one, &next| next as u32 == one as u32 + 1) {
        let is_ascii = run == Vec::from_iter('!'..='~');
        if is_ascii || (run.len() > 4 && run.iter().all(|it| it.is_alphanumeric())) {
            text.extend([run[0], '-', run[run.len() - 1]]);
            continue;
        }
        for &character in run {
            if "\\\"-".contains(character) {
                text.push('\\');
            }
            text.push(character);
        }
    }
    format!("\"{text}\"")
}

/// Writes 10000 as `1e4`.
pub fn short(number: i128) -> String {
    let digits = number.to_string();
    let significant = digits.trim_end_matches('0');
    match digits.len() - significant.len() {
        zeros @ 4.. => format!("{significant}e{zeros}"),
        _ => digits,
    }
}
