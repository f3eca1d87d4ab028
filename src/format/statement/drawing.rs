//! Finds the items of an input in a drawing of it, as AtCoder has:
//!
//! ```text
//! N M
//! a_1 b_1
//! :
//! a_M b_M
//! ```

use super::formula::{changing_parts, parse_expression};
use super::item::{Form, Item};
use super::sentence::{Content, Sentence};
use super::symbols::Symbols;
use super::tokens::{Kind, PLAIN_WORDS, Variable, Vocabulary};
use crate::format::expression::Expression;

/// One variable of a drawn line, or a run of them with dots.
struct Cell {
    first: Variable,
    last: Option<Variable>,
}

/// Whether `sentence` is a line of a drawing: only variables and dots.
pub fn is_drawn(sentence: &Sentence) -> bool {
    let is_comparison = |content: &Content| matches!(content, Content::Chain(_));
    !sentence.pieces.iter().any(|it| is_comparison(&it.content)) && cells(&sentence.text).is_some()
}

/// Empty for a line of dots.
fn cells(line: &str) -> Option<Vec<Cell>> {
    let mut cells: Vec<Cell> = Vec::new();
    let mut has_dots = false;
    for token in Vocabulary::default().tokenize(line) {
        let variable = match token.kind {
            Kind::Variable(variable) => variable,
            Kind::Word(word)
                if word.len() <= 3 && word.is_ascii() && !PLAIN_WORDS.contains(&word.as_str()) =>
            {
                Variable {
                    base: line[token.span].to_owned(),
                    ..Variable::default()
                }
            }
            Kind::Symbol('…' | '.' | ':' | '"') => {
                has_dots = true;
                continue;
            }
            _ => return None,
        };
        let run = cells
            .iter()
            .position(|cell| cell.first.base == variable.base);
        match run {
            Some(run) if has_dots => {
                cells.truncate(run + 1);
                cells[run].last = Some(variable);
            }
            _ => cells.push(Cell {
                first: variable,
                last: None,
            }),
        }
    }
    Some(cells)
}

/// The items of some drawn `lines`.
pub fn items(lines: &[&Sentence], symbols: &mut Symbols) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    // For each item, its variable as the first of its lines has it.
    let mut firsts: Vec<Variable> = Vec::new();
    let dots = Vec::from_iter(lines.iter().filter(|it| is_dots(it)).map(|it| it.number));
    for line in lines {
        let is_after_dots = dots.first().is_some_and(|&first| first < line.number);
        let is_before_dots = dots.last().is_some_and(|&last| last > line.number);
        let line_start = items.len();
        for cell in cells(&line.text).unwrap_or_default() {
            let known = firsts[..line_start]
                .iter()
                .rposition(|it| it.base == cell.first.base);
            if let Some(known) = known
                && let Some((first, rows)) = span(&firsts[known], &cell.first, symbols)
                && (!rows.names().is_empty() || is_after_dots)
            {
                items[known].rows = Some(rows);
                items[known].first_index = items[known].first_index.or(Some(first));
                index(&mut items[known]);
            } else if known.is_none() || !is_before_dots {
                items.push(item(&cell, line, items.len() == line_start, symbols));
                firsts.push(cell.first);
            }
        }
    }
    let is_test = |item: &Item| {
        item.variable
            .as_ref()
            .is_some_and(|it| it.base.contains("case") || it.base == "test")
    };
    if items.get(1).is_some_and(is_test) {
        items[0].form = Form::TestCount;
        items.remove(1);
    }
    items
}

/// Puts the items of each kind of query in place of the drawn `query_1` to `query_Q`.
pub fn with_queries(mut drawn: Vec<Item>, mut kinds: Vec<Item>) -> Vec<Item> {
    let is_query = |item: &Item| {
        item.variable
            .as_ref()
            .is_some_and(|it| it.base.eq_ignore_ascii_case("query"))
    };
    if let Some(at) = drawn.iter().position(is_query)
        && !kinds.is_empty()
    {
        for kind in &mut kinds {
            kind.rows.clone_from(&drawn[at].rows);
        }
        drawn.splice(at..=at, kinds);
    }
    drawn
}

fn is_dots(line: &Sentence) -> bool {
    cells(&line.text).is_some_and(|cells| cells.is_empty())
}

fn item(cell: &Cell, line: &Sentence, starts_line: bool, symbols: &mut Symbols) -> Item {
    let mut item = Item {
        variable: Some(cell.first.clone()),
        place: line.place(0),
        starts_line,
        ..Item::default()
    };
    if let Some(last) = &cell.last {
        item.form = Form::List;
        if let Some((first, length)) = span(&cell.first, last, symbols) {
            item.first_index = Some(first);
            item.length = Some(length);
        }
        index(&mut item);
    }
    item
}

/// Makes `a_1` stand for every `a_i`.
fn index(item: &mut Item) {
    if let Some(variable) = &mut item.variable {
        variable.subscript = "i".to_owned();
    }
}

/// The first subscript, and how many there are from `first` to `last`.
fn span(first: &Variable, last: &Variable, symbols: &mut Symbols) -> Option<(i128, Expression)> {
    let [from, to] = changing_parts(&first.subscript, &last.subscript);
    let from: i128 = from.parse::<u8>().ok()?.into();
    Some((from, parse_expression(to, symbols)?.plus(1 - from)))
}
