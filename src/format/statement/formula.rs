//! Parses the formulas among a sentence's tokens.

use super::symbols::{Symbol, Symbols};
use super::tokens::{Kind, Token, Variable, Vocabulary};
use crate::format::condition::Comparator;
use crate::format::expression::{Expression, HUGE, Operator};
use crate::format::lexer::{self, tokenize};

/// No formula has more factors, so that no text can overflow the stack.
const MAX_FACTORS: usize = 60;

/// A number, a variable or an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// In units of the last of `decimals`.
    pub value: Expression,
    pub decimals: u32,
    /// Whether it stands for the sum of `value`, as in `∑ n` or `a_1 + … + a_n`.
    pub is_total: bool,
    /// Set for `a_1, …, a_n`, whose `value` is then `a_i`.
    pub sequence: Option<Sequence>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// The first subscript, if it is a number.
    pub first: Option<i128>,
    pub length: Option<Expression>,
    /// What stands between its items, as in `a_1 < … < a_n`.
    pub order: Option<Comparator>,
}

/// Groups of terms, with a comparator between each two: `1 ≤ n, m ≤ 100`.
#[derive(Clone, Debug)]
pub struct Chain {
    pub groups: Vec<Vec<Term>>,
    pub comparators: Vec<Comparator>,
}

impl Term {
    pub fn new(value: Expression) -> Self {
        Self {
            value,
            decimals: 0,
            is_total: false,
            sequence: None,
        }
    }

    pub fn number(number: i128) -> Self {
        Self::new(Expression::Number(number))
    }

    /// Its value, if it has no variable.
    pub fn constant(&self) -> Option<i128> {
        if self.is_constant() {
            Some(self.value.value(&[]))
        } else {
            None
        }
    }

    pub fn is_constant(&self) -> bool {
        self.value.names().is_empty()
    }
}

pub struct FormulaParser<'a> {
    tokens: &'a [Token],
    pub at: usize,
    symbols: &'a mut Symbols,
    factors: usize,
}

impl<'a> FormulaParser<'a> {
    pub fn new(tokens: &'a [Token], at: usize, symbols: &'a mut Symbols) -> Self {
        Self {
            tokens,
            at,
            symbols,
            factors: 0,
        }
    }

    fn peek(&self) -> Option<&'a Kind> {
        self.tokens.get(self.at).map(|token| &token.kind)
    }

    fn take(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(&Kind::Symbol(symbol));
        self.at += usize::from(is_next);
        is_next
    }

    fn comparator(&self) -> Option<Comparator> {
        match self.peek()? {
            Kind::Comparator(comparator) => Some(*comparator),
            _ => None,
        }
    }

    /// Nothing is consumed if `parse` fails.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = parse(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    pub fn chain(&mut self) -> Option<Chain> {
        self.attempt(|this| {
            let first = this.terms();
            // In `n, 1 ≤ n`, the chain starts after the comma.
            if first.is_empty() || (first.len() > 1 && !are_different_variables(&first)) {
                return None;
            }
            let mut chain = Chain {
                groups: vec![first],
                comparators: Vec::new(),
            };
            while this.attempt(|this| this.extend(&mut chain)).is_some() {}
            Some(chain).filter(|chain| !chain.comparators.is_empty())
        })
    }

    /// Adds a comparator and a group. Only the second group may have commas, since a comma in a
    /// later one ends the chain: `1 ≤ n, m ≤ 9, 1 ≤ k ≤ n`.
    fn extend(&mut self, chain: &mut Chain) -> Option<()> {
        let comparator = self.comparator()?;
        self.at += 1;
        let start = self.at;
        let mut group = self.terms();
        let is_order = |it| ![Comparator::Equal, Comparator::NotEqual].contains(&it);
        let continues = match self.comparator() {
            // `a ≤ b, c ≤ d` is two chains.
            Some(next) => {
                let first = &chain.groups[0][0];
                let is_negated = matches!(&first.value, Expression::Binary(Operator::Subtract, sides) if sides[0] == Expression::Number(0));
                is_order(next)
                    && next.is_rising() == comparator.is_rising()
                    && (first.is_constant()
                        || is_negated
                        || self.is_before_number()
                        || self.is_introduced(start) && !self.is_introduced(start - 2))
            }
            None => chain.groups[0][0].is_constant() && !matches!(self.peek(), Some(Kind::Word(_))),
        };
        let is_list = chain.groups.len() == 1 && is_order(comparator) && continues;
        if !is_list || !are_different_variables(&group) {
            self.at = start;
            group = vec![self.term()?];
        }
        chain.groups.push(group);
        chain.comparators.push(comparator);
        Some(())
    }

    /// Whether the token `at` came earlier in the sentence too, as `a` does in "a and b (l ≤ a, b ≤ r)".
    fn is_introduced(&self, at: usize) -> bool {
        self.tokens[..at]
            .iter()
            .any(|it| it.kind == self.tokens[at].kind)
    }

    /// Whether a number follows the next token.
    fn is_before_number(&self) -> bool {
        matches!(
            self.tokens.get(self.at + 1),
            Some(Token {
                kind: Kind::Number(_),
                ..
            })
        )
    }

    /// Terms with commas between them.
    fn terms(&mut self) -> Vec<Term> {
        let mut terms = Vec::from_iter(self.term());
        while !terms.is_empty()
            && terms.len() < MAX_FACTORS
            && let Some(term) = self.attempt(|this| if this.take(',') { this.term() } else { None })
        {
            terms.push(term);
        }
        terms
    }

    pub fn term(&mut self) -> Option<Term> {
        self.factors = 0;
        let special = self
            .attempt(Self::sequence)
            .or_else(|| self.attempt(Self::real));
        special.or_else(|| {
            self.attempt(|this| {
                let is_total = this.take('∑');
                while is_total && (this.take('_') || this.take('^')) {
                    this.skip_script();
                }
                Some(Term {
                    is_total,
                    ..Term::new(this.sum()?)
                })
            })
        })
    }

    fn skip_script(&mut self) {
        if self.take('{') {
            while self.peek().is_some() && !self.take('}') {
                self.at += 1;
            }
        } else {
            self.at = self.tokens.len().min(self.at + 1);
        }
    }

    fn real(&mut self) -> Option<Term> {
        let sign = if self.take('-') { -1 } else { 1 };
        let (units, decimals) = self.number()?;
        if decimals == 0 || self.peek() == Some(&Kind::Symbol('*')) {
            return None;
        }
        Some(Term {
            decimals,
            ..Term::number(sign * units)
        })
    }

    fn number(&mut self) -> Option<(i128, u32)> {
        let Kind::Number(text) = self.peek()? else {
            return None;
        };
        self.at += 1;
        match tokenize(text).ok()?.first()? {
            (_, lexer::Token::Number { units, decimals }) => Some((*units, *decimals)),
            _ => None,
        }
    }

    /// `a_1, a_2, …, a_n`, with any one kind of separator.
    fn sequence(&mut self) -> Option<Term> {
        let Kind::Variable(first) = self.peek()? else {
            return None;
        };
        if first.subscript.is_empty() {
            return None;
        }
        let mut has_dots = false;
        let mut is_total = false;
        let mut order = None;
        for _ in 0..MAX_FACTORS {
            self.at += 1;
            match self.peek()? {
                Kind::Variable(last) if last.base == first.base && has_dots => {
                    self.at += 1;
                    if self.attempt(|this| this.next_item(&first.base)).is_some() {
                        self.at -= 1;
                        continue;
                    }
                    let mut term = self.sequence_between(first, last, order);
                    term.is_total = is_total;
                    return Some(term);
                }
                Kind::Variable(next) if next.base == first.base => {}
                Kind::Symbol('…' | '*' | '.') => has_dots = true,
                Kind::Symbol('+') => is_total = true,
                Kind::Symbol(',') => {}
                Kind::Comparator(comparator) => order = Some(*comparator),
                _ => return None,
            }
        }
        None
    }

    /// Moves to the next item, if the list goes on, as in `…, a_{n-1}, a_n`.
    fn next_item(&mut self, base: &str) -> Option<()> {
        if !self.take(',') && self.comparator().is_some() {
            self.at += 1;
        }
        match self.peek()? {
            Kind::Variable(next) if next.base == base && !next.is_indexed() => Some(()),
            _ => None,
        }
    }

    fn sequence_between(
        &mut self,
        first: &Variable,
        last: &Variable,
        order: Option<Comparator>,
    ) -> Term {
        let [from, to] = changing_parts(&first.subscript, &last.subscript);
        let [from, to] = [from, to].map(|text| parse_expression(text, self.symbols));
        let mut sequence = Sequence {
            first: None,
            length: None,
            order,
        };
        match (from, to) {
            (Some(Expression::Number(from)), Some(to)) => {
                sequence.first = Some(from);
                sequence.length = Some(to.plus(1 - from));
            }
            (Some(from), Some(Expression::Number(to))) => sequence.length = Some(from.plus(1 - to)),
            _ => {}
        }
        let item = Symbol::Variable(Variable {
            base: first.base.clone(),
            subscript: "i".to_owned(),
        });
        Term {
            sequence: Some(sequence),
            ..Term::new(self.symbols.expression(item))
        }
    }

    fn sum(&mut self) -> Option<Expression> {
        let mut left = self.product()?;
        loop {
            let operator = match self.peek() {
                Some(Kind::Symbol('+')) => Operator::Add,
                Some(Kind::Symbol('-')) => Operator::Subtract,
                _ => return Some(left),
            };
            match self.attempt(|this| this.after_operator(Self::product)) {
                Some(right) => left = left.with(operator, right),
                None => return Some(left),
            }
        }
    }

    fn after_operator(
        &mut self,
        operand: fn(&mut Self) -> Option<Expression>,
    ) -> Option<Expression> {
        self.at += 1;
        operand(self)
    }

    fn product(&mut self) -> Option<Expression> {
        let mut left = self.power()?;
        loop {
            let operator = match self.peek() {
                Some(Kind::Symbol('*')) => Some(Operator::Multiply),
                Some(Kind::Symbol('/')) => Some(Operator::Divide),
                Some(Kind::Word(word)) if word == "mod" => Some(Operator::Remainder),
                _ => None,
            };
            let right = match operator {
                Some(_) => self.attempt(|this| this.after_operator(Self::power)),
                None if self.is_at_factor() => self.attempt(Self::power),
                None => None,
            };
            let Some(right) = right else {
                return Some(left);
            };
            left = folded(left.with(operator.unwrap_or(Operator::Multiply), right));
        }
    }

    /// Whether a factor follows with no sign and no space, as in `2n` and `n(n - 1)`.
    fn is_at_factor(&self) -> bool {
        matches!(self.peek(), Some(Kind::Variable(_) | Kind::Symbol('(')))
            && self.tokens[self.at - 1].span.end == self.tokens[self.at].span.start
    }

    fn power(&mut self) -> Option<Expression> {
        let base = self.factor()?;
        if !self.take('^') {
            return Some(base);
        }
        Some(folded(base.with(Operator::Power, self.power()?)))
    }

    fn factor(&mut self) -> Option<Expression> {
        self.factors += 1;
        if self.factors > MAX_FACTORS {
            return None;
        }
        if let Some(Kind::Number(_)) = self.peek() {
            let (units, decimals) = self.number()?;
            return self.scientific(units, decimals);
        }
        let next = self.peek()?;
        self.at += 1;
        match next {
            Kind::Variable(variable) => {
                Some(self.symbols.expression(Symbol::Variable(variable.clone())))
            }
            Kind::Symbol('-') if !self.is_at_query() => Some(self.product()?.negated()),
            Kind::Symbol('(') => self.closed_by(')'),
            Kind::Symbol('{') => self.closed_by('}'),
            Kind::Symbol('⌊') => self.closed_by('⌋'),
            Kind::Symbol('⌈') => rounded_up(self.closed_by('⌉')?),
            Kind::Symbol('|') => self.absolute(),
            Kind::Word(word) if word == "min" => self.call(Operator::Min),
            Kind::Word(word) if word == "max" => self.call(Operator::Max),
            _ => None,
        }
    }

    /// Whether the dash before this is the tag of a query, as in `- l r`.
    fn is_at_query(&self) -> bool {
        let is_variable = |at: usize| {
            matches!(
                self.tokens.get(at),
                Some(Token {
                    kind: Kind::Variable(_),
                    ..
                })
            )
        };
        let follows_quote = self.at > 1 && self.tokens[self.at - 2].kind == Kind::Symbol('"');
        is_variable(self.at) && (follows_quote || is_variable(self.at + 1))
    }

    /// A whole number. One with decimals is whole only as in `2.5 * 10^5`.
    fn scientific(&mut self, units: i128, decimals: u32) -> Option<Expression> {
        if decimals == 0 {
            return Some(Expression::Number(units));
        }
        if self.take('*')
            && let Expression::Number(factor) = self.power()?
        {
            let product = units
                .checked_mul(factor)
                .filter(|product| *product <= HUGE)?;
            return Some(Expression::Number(product / 10_i128.pow(decimals)));
        }
        None
    }

    fn closed_by(&mut self, bracket: char) -> Option<Expression> {
        let inner = self.sum()?;
        if self.take(bracket) {
            Some(inner)
        } else {
            None
        }
    }

    fn absolute(&mut self) -> Option<Expression> {
        let inner = self.closed_by('|')?;
        match self.symbols.variable(&inner).cloned() {
            Some(variable) => Some(self.symbols.expression(Symbol::Absolute(variable))),
            None => Some(inner.absolute()),
        }
    }

    fn call(&mut self, operator: Operator) -> Option<Expression> {
        if !self.take('(') && !self.take('{') {
            return None;
        }
        let mut value = self.sum()?;
        while self.take(',') {
            value = value.with(operator, self.sum()?);
        }
        if self.take(')') || self.take('}') {
            Some(value)
        } else {
            None
        }
    }
}

/// The expression that all of `text` is, such as a subscript.
pub fn parse_expression(text: &str, symbols: &mut Symbols) -> Option<Expression> {
    let tokens = Vocabulary::default().tokenize(text);
    let mut parser = FormulaParser::new(&tokens, 0, symbols);
    let expression = parser.sum()?;
    if parser.at == tokens.len() {
        Some(expression)
    } else {
        None
    }
}

/// Where two subscripts differ: `1` and `m` for `i,1` and `i,m`.
pub fn changing_parts<'a>(first: &'a str, last: &'a str) -> [&'a str; 2] {
    let parts = |text: &'a str| match text.split_once(',') {
        Some((row, column)) => [row, column],
        // Two indexes may have no comma, as in `a_{1W}`.
        None if first.len() == 2 && last.len() == 2 && text.is_ascii() => [&text[..1], &text[1..]],
        None => [text, ""],
    };
    let [first, last] = [first, last].map(parts);
    let at = usize::from(first[0] == last[0]);
    [first[at], last[at]]
}

fn are_different_variables(terms: &[Term]) -> bool {
    let is_new = |(at, term): (usize, &Term)| !term.is_constant() && !terms[..at].contains(term);
    !terms.is_empty() && terms.iter().enumerate().all(is_new)
}

/// `2 * 10^5` as one number. Other constants, such as `2^30`, are clearer as they are.
fn folded(expression: Expression) -> Expression {
    if let Expression::Binary(operator, sides) = &expression
        && let [Expression::Number(left), Expression::Number(_)] = **sides
        && (*operator == Operator::Multiply || (*operator == Operator::Power && left == 10))
        && !matches!(sides[1], Expression::Number(..0))
        && expression.value(&[]) < HUGE
    {
        return Expression::Number(expression.value(&[]));
    }
    expression
}

fn rounded_up(fraction: Expression) -> Option<Expression> {
    let Expression::Binary(Operator::Divide, sides) = fraction else {
        return None;
    };
    let [dividend, divisor] = *sides;
    let raised = dividend.with(Operator::Add, divisor.clone()).plus(-1);
    Some(raised.with(Operator::Divide, divisor))
}
