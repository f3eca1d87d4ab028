//! Parses bounds, lengths and conditions.

use super::parser::{Binding, Parsed, Parser};
use crate::format::condition::{Comparator, Condition};
use crate::format::expression::{Bounds, Expression, Operator};
use crate::format::lexer::Token;
use crate::format::syntax::{Location, SyntaxError};

/// How many terms one expression may have.
const MAX_TERMS: usize = 100;
/// The precedence of `^`, which is the highest.
const POWER: u8 = 2;

impl Parser {
    pub fn bounds(&mut self) -> Parsed<Bounds> {
        let location = self.location();
        let low = self.expression()?;
        let mut high = low.clone();
        if self.take("..") {
            high = self.expression()?;
        }
        self.non_empty(location, low, high)
    }

    pub fn non_empty(
        &self,
        location: Location,
        low: Expression,
        high: Expression,
    ) -> Parsed<Bounds> {
        let bounds = Bounds { low, high };
        if bounds.extent(&self.ranges).is_empty() {
            let message = "this range is empty; put the smaller bound first";
            return Err(SyntaxError::new(location, message));
        }
        Ok(bounds)
    }

    pub fn length_bounds(&mut self) -> Parsed<Bounds> {
        let bounds = self.bounds()?;
        self.length_names.extend(bounds.names());
        Ok(bounds)
    }

    pub fn length(&mut self) -> Parsed<Expression> {
        let length = self.expression()?;
        self.length_names.extend(length.names());
        Ok(length)
    }

    pub fn expression(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.operation(0)
    }

    pub fn condition(&mut self) -> Parsed<Condition> {
        self.terms = 0;
        let location = self.location();
        let condition = self.alternatives()?;
        if condition
            .names()
            .iter()
            .any(|it| self.long_names.contains(it))
        {
            let message = "a condition cannot use an integer that may be over 1e36; lower its \
                           bound, or write a generator";
            return Err(SyntaxError::new(location, message));
        }
        if matches!(self.word(0), "&" | "|") {
            return self.fail("write `and` or `or` between two conditions");
        }
        Ok(condition)
    }

    /// `and` binds more tightly than `or`.
    fn alternatives(&mut self) -> Parsed<Condition> {
        let all = |this: &mut Self| this.separated("and", Self::comparison).map(Condition::all);
        self.separated("or", all).map(Condition::any)
    }

    /// A comparison, a chain such as `l < m < r`, `prime(p)`, or a condition in brackets.
    fn comparison(&mut self) -> Parsed<Condition> {
        if self.is_at_condition_in_brackets() {
            self.count_term()?;
            self.at += 1;
            let inner = self.alternatives()?;
            self.expect(")", "(a == 1 or b == 1)")?;
            return Ok(inner);
        }
        if self.word(0) == "prime" && self.word(1) == "(" {
            self.at += 1;
            return self.term().map(Condition::Prime);
        }
        let mut left = self.operation(0)?;
        let mut chain = Vec::new();
        while let Some(comparator) = comparator(self.word(0)) {
            self.at += 1;
            let right = self.operation(0)?;
            chain.push(Condition::Compare(left, comparator, right.clone()));
            left = right;
        }
        if chain.is_empty() {
            return self.fail("expected one of `== != < <= > >=`, as in `where n % 2 == 0`");
        }
        Ok(Condition::all(chain))
    }

    fn is_at_condition_in_brackets(&self) -> bool {
        let mut depth = 0;
        for ahead in 0..self.tokens.len() - self.at {
            match self.word(ahead) {
                "(" => depth += 1,
                ")" => depth -= 1,
                word if depth > 0 && comparator(word).is_some() => return true,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        false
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
                "%" => (Operator::Remainder, 1),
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

    fn count_term(&mut self) -> Parsed<()> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let message = format!("this expression has more than {MAX_TERMS} terms; shorten it");
            return self.fail(message);
        }
        Ok(())
    }

    fn term(&mut self) -> Parsed<Expression> {
        self.count_term()?;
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
            ("sum", "(") => self.sum_of_list(),
            _ => self.number_or_name(),
        }
    }

    fn sum_of_list(&mut self) -> Parsed<Expression> {
        self.at += 2;
        let Some(&Binding::List(name)) = self.scope.get(self.word(0)) else {
            return self.fail("expected an earlier list of whole numbers, as in `sum(a)`");
        };
        self.at += 1;
        self.expect(")", "sum(a)")?;
        Ok(Expression::Name(name))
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
        if let Token::PowerOfTen(exponent) = *self.peek(0) {
            self.at += 1;
            let exponent = Expression::Number(exponent.into());
            return Ok(Expression::Number(10).with(Operator::Power, exponent));
        }
        let word = self.word(0);
        let is_function =
            word == "not" || (word.starts_with(char::is_alphabetic) && self.word(1) == "(");
        match self.scope.get(word) {
            Some(&Binding::Number(name)) => {
                self.at += 1;
                Ok(Expression::Name(name))
            }
            Some(&Binding::List(name)) if self.is_in_sum => {
                self.at += 1;
                Ok(Expression::Name(name))
            }
            Some(Binding::List(_)) => self.fail(format!(
                "`{word}` is a list, so it cannot be a bound or in a condition; use a number's \
                 name, or `sum({word})`"
            )),
            Some(Binding::Unusable(what)) => self.fail(format!(
                "`{word}` is {what}, so it cannot be a bound or in a condition; use a number's name"
            )),
            None if is_function => self.fail(format!(
                "the notation has no `{word}`; it has `min`, `max` and `sum`, and `prime` in a \
                 condition"
            )),
            None if word.starts_with(char::is_alphabetic) => self.fail(format!(
                "`{word}` is not defined here; define it in an earlier field, outside any block \
                 that has ended"
            )),
            None => self.fail("expected a whole number or an earlier name"),
        }
    }
}

fn comparator(word: &str) -> Option<Comparator> {
    Comparator::ALL.into_iter().find(|it| it.symbol() == word)
}
