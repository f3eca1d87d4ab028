//! Builds the syntax tree of a layout, with the values that the examples suggest.

use std::collections::{BTreeMap, BTreeSet};

use super::labels::Labels;
use super::layout::{Address, Frame, Part, Row, Rows, Shape, Size, extend_scope};
use super::search::Found;
use super::text::Text;
use super::values::{Evidence, Occurrence, alphabet};
use crate::format::draft::{Draft, location_of};
use crate::format::expression::{Bounds, Expression, INDEX, Interval, Name, Operator};
use crate::format::graphs::{Edge, first_invalid, is_connected};
use crate::format::statement::{Form, Item, Statement};
use crate::format::syntax::{Count, Edges, Field, Kind, Repeat, Step};

struct Describer<'a> {
    statement: &'a Statement,
    /// The items of the fields that are still to be described, last first.
    items: Vec<Option<usize>>,
    /// The items of all the fields that are not in a query.
    line_items: Vec<usize>,
    /// The lines of the parts that are still to be described.
    rows: Rows<'a>,
    /// The name in each slot.
    names: Vec<Name>,
    /// The sizes that use the tokens in scope.
    sizes: Vec<Size>,
    block: Option<Block>,
    labels: Labels,
    draft: Draft,
    last_name: Name,
    /// Whether a list, a word or a block has been described.
    has_data: bool,
    has_rounds: bool,
    is_loose: bool,
}

/// The block that is being described.
#[derive(Clone, Copy)]
struct Block {
    /// The slot of the token that counts it.
    count: Option<usize>,
    /// How many slots are from outside it.
    outer: usize,
}

/// With `is_loose`, no field is bounded by another.
pub fn describe<'a>(
    found: &Found,
    texts: &'a [Text<'a>],
    statement: &'a Statement,
    is_loose: bool,
) -> Draft {
    let layout = &found.layout;
    let mut describer = Describer {
        statement,
        items: found.naming.items.iter().rev().copied().collect(),
        line_items: found.naming.items.iter().flatten().copied().collect(),
        rows: layout.rows(texts),
        names: vec![INDEX],
        sizes: Vec::new(),
        block: None,
        labels: Labels::new(statement),
        draft: Draft::default(),
        last_name: INDEX,
        has_data: false,
        has_rounds: layout.frame != Frame::Once,
        is_loose,
    };
    let mut steps = Vec::new();
    let count = match layout.frame {
        Frame::Once => None,
        Frame::Counted => {
            let most = texts
                .iter()
                .filter_map(|it| layout.rounds(it))
                .fold(100, usize::max);
            let field = describer.round_count(most);
            steps.push(Step::Line(vec![field]));
            Some(Count::Times(Expression::Name(describer.last_name)))
        }
        Frame::Closed => Some(Count::Until(texts[0].last_line())),
        Frame::ToEnd => Some(Count::UntilEnd),
    };
    let parts = 0..layout.parts.len();
    let body = parts
        .flat_map(|part| describer.part(&layout.parts, part))
        .collect();
    if let Some(count) = count {
        let is_tests =
            (layout.has_tests(texts) && !statement.has_one_test && !statement.counts_rows())
                || (layout.frame == Frame::Counted && statement.has_tests());
        steps.push(describer.repeated(count, body, is_tests));
    } else {
        steps = body;
    }
    Draft {
        steps,
        ..describer.draft
    }
}

fn all_tokens<'a>(rows: &[Row<'a>]) -> impl Iterator<Item = &'a str> {
    rows.iter().flat_map(|row| &row.line.tokens).copied()
}

/// Whether `size` uses only the slots before `end`.
fn is_before(size: &Size, end: usize) -> bool {
    size.names().iter().all(|&slot| slot < end)
}

/// The edges that `rows` start with, if they are a graph with so many `vertices`.
fn read_edges(rows: &[Row], vertices: usize) -> Option<Vec<Edge>> {
    let mut edges = Vec::new();
    for row in rows {
        let edge = Edge::parse(row.line.tokens[0], row.line.tokens.get(1)?, 1)?;
        if edge.sorted().from == 0 || edge.sorted().to > vertices {
            return None;
        }
        edges.push(edge);
    }
    if first_invalid(&edges).is_some() {
        return None;
    }
    Some(edges)
}

/// Whether its first two tokens may be `l` and `r`.
fn starts_with_range(row: &Row) -> bool {
    let [first, second] = [0, 1].map(|at| row.line.tokens[at].parse::<u64>());
    matches!((first, second), (Ok(first), Ok(second)) if first <= second)
}

fn literal(text: &str) -> Field {
    Field::new(Kind::OneOf(vec![text.to_owned()]))
}

impl<'a> Describer<'a> {
    /// `size`, over names and not slots.
    fn size(&self, size: &Size) -> Expression {
        let named = size.substitute(&|slot| self.names.get(slot).copied().map(Expression::Name));
        named.unwrap_or(Expression::Number(0))
    }

    fn new_name(&mut self) -> Name {
        self.last_name += 1;
        self.last_name
    }

    /// The item of the next field.
    fn item(&self) -> Option<&'a Item> {
        Some(&self.statement.items[(*self.items.last()?)?])
    }

    /// Gives `field` a name, and the label of its item. It takes that item.
    fn named(&mut self, mut field: Field, is_length: bool) -> Field {
        let name = self.new_name();
        let is_fixed_text = matches!(&field.kind, Kind::OneOf(texts) if texts.len() == 1);
        if field.length.is_some() || !is_fixed_text || !self.statement.items.is_empty() {
            let is_many = field.length.is_some() || self.block.is_some() || self.has_rounds;
            field.label = Some(self.labels.take(self.item(), is_length, is_many));
        }
        if let Some(item) = self.items.pop().flatten() {
            self.draft.items.insert(name, item);
        }
        field.name = Some(name);
        field.location = location_of(name);
        field
    }

    fn round_count(&mut self, most: usize) -> Field {
        let range = Bounds::between(1, most as i128);
        let mut field = Field::new(Kind::Number { range, decimals: 0 });
        if !self.statement.items.is_empty() {
            self.items.push(Some(0));
            return self.named(field, false);
        }
        let name = self.new_name();
        field.name = Some(name);
        field.location = location_of(name);
        field.label = Some("count".to_owned());
        field
    }

    fn repeated(&mut self, count: Count, body: Vec<Step>, is_tests: bool) -> Step {
        Step::Repeat(Repeat {
            location: location_of(self.new_name()),
            count,
            body,
            first_name: INDEX,
            is_tests,
            is_distinct: false,
        })
    }

    fn take_rows(&mut self, part: usize, line: usize) -> Vec<Row<'a>> {
        let rows = self.rows.remove(&Address { part, line });
        rows.unwrap_or_default()
    }

    fn part(&mut self, parts: &[Part], part: usize) -> Vec<Step> {
        match &parts[part] {
            Part::Line(shape) => {
                self.add_sizes(&parts[part..]);
                let rows = self.take_rows(part, 0);
                self.line(shape, &rows)
            }
            Part::Repeat { times, shapes } => {
                let count = times.names().first().copied();
                let outer = self.names.len();
                let outer_sizes = self.sizes.clone();
                let outer_labels = self.labels.stated.clone();
                self.sizes.retain(|size| is_before(size, outer));
                self.sizes
                    .extend(shapes.iter().filter_map(Shape::list).cloned());
                self.block = Some(Block { count, outer });
                let step = self.repeat(part, times, shapes);
                self.block = None;
                self.sizes = outer_sizes;
                self.labels.stated = outer_labels;
                self.names.truncate(outer);
                self.has_data = true;
                vec![step]
            }
        }
    }

    /// Adds the sizes in `parts`, except those that use a block's own tokens. Such tokens share
    /// their slots with those of later lines.
    fn add_sizes(&mut self, parts: &[Part]) {
        let mut known = self.names.len();
        for part in parts {
            match part {
                Part::Line(shape) => {
                    self.sizes.extend(shape.list().cloned());
                    known += shape.singles();
                }
                Part::Repeat { times, shapes } => {
                    let lists = shapes.iter().filter_map(Shape::list);
                    self.sizes
                        .extend(lists.filter(|size| is_before(size, known)).cloned());
                    self.sizes.push(times.clone());
                }
            }
        }
    }

    /// With a statement, a graph or a kind of query is not guessed from the values.
    fn repeat(&mut self, part: usize, times: &Size, shapes: &[Shape]) -> Step {
        let is_alone = self.statement.items.is_empty();
        let mut body = Vec::new();
        for (line, shape) in shapes.iter().enumerate() {
            let rows = self.take_rows(part, line);
            if is_alone
                && shapes.len() == 1
                && shape.singles() >= 2
                && let Some(mut edges) = self.graph(times, &rows)
            {
                self.names.extend([INDEX; 2]);
                edges.fields = self.fields(shape, &rows, 2);
                return Step::Edges(edges);
            }
            if *shape == Shape::Query || (is_alone && self.are_tagged(shape, &rows)) {
                body.push(self.either(shape, &rows));
            } else {
                body.extend(self.line(shape, &rows));
            }
        }
        self.repeated(Count::Times(self.size(times)), body, false)
    }

    /// A tree or a graph, if the rows always start with the edges of one.
    fn graph(&mut self, times: &Size, rows: &[Row]) -> Option<Edges> {
        let count = self.block?.count?;
        let is_tree = *times == Expression::Name(count).plus(-1);
        let is_graph = *times == Expression::Name(count) && count > 1;
        if self.is_loose || rows.len() < 2 || !(is_tree || is_graph) {
            return None;
        }
        let vertices_slot = if is_tree { count } else { count - 1 };
        let mut graphs = 0;
        let mut are_connected = true;
        let mut are_sorted = true;
        for graph in rows.chunk_by(|_, next| next.scope[INDEX] > 1) {
            let vertices = graph[0].scope[vertices_slot].max(0) as usize;
            let edges = read_edges(graph, vertices)?;
            graphs += 1;
            are_connected &= is_connected(vertices, &edges);
            are_sorted &= edges.iter().all(|edge| edge.from < edge.to);
        }
        // After a list, sorted pairs are likelier to be ranges of it.
        if (is_tree && !are_connected) || (is_graph && self.has_data && are_sorted) {
            return None;
        }
        Some(Edges {
            location: location_of(self.new_name()),
            vertices: Expression::Name(self.names[vertices_slot]),
            count: self.size(times),
            is_connected: is_tree || (are_connected && graphs > 2),
            is_sorted: is_graph && are_sorted && rows.len() > 5,
            first_vertex: 1,
            fields: Vec::new(),
        })
    }

    /// Whether rows of the same width look like queries of a few kinds, known by their first token.
    fn are_tagged(&self, shape: &Shape, rows: &[Row]) -> bool {
        let tags: BTreeSet<&str> = rows.iter().map(|row| row.line.tokens[0]).collect();
        let is_tag = |tag: &&str| ["0", "1", "2", "3"].contains(tag) || tag.parse::<f64>().is_err();
        // The first column of a grid has no values of its own.
        let others = BTreeSet::from_iter(rows.iter().flat_map(|row| &row.line.tokens[1..]));
        shape.singles() >= 3
            && shape.list().is_none()
            && self.has_data
            && rows.len() >= 4
            && (2..=3).contains(&tags.len())
            && tags.iter().all(is_tag)
            && others.into_iter().any(|token| !tags.contains(token))
            && !rows.iter().all(starts_with_range)
            && self.sizes.iter().all(|size| is_before(size, self.outer()))
    }

    /// How many slots are from outside any block.
    fn outer(&self) -> usize {
        self.block.map_or(self.names.len(), |block| block.outer)
    }

    /// One alternative for each first token and width.
    fn either(&mut self, shape: &Shape, rows: &[Row]) -> Step {
        let known = self.names.len();
        let mut kinds: BTreeMap<_, Vec<Row>> = BTreeMap::new();
        for row in rows {
            let tokens = &row.line.tokens;
            let mut scope = row.scope[..known].to_vec();
            extend_scope(&mut scope, tokens);
            let kind = kinds.entry((tokens[0], tokens.len())).or_default();
            kind.push(Row { scope, ..*row });
        }
        let mut alternatives = Vec::new();
        for ((tag, width), rows) in kinds {
            let outer_labels = self.labels.stated.clone();
            self.names.push(INDEX);
            let items = self.query_items(tag, width - 1);
            self.items.extend(items.into_iter().rev());
            let fields = self.fields(&Shape::values(width, None), &rows, 1);
            alternatives.push(vec![Step::Line([vec![literal(tag)], fields].concat())]);
            self.names.truncate(known);
            self.labels.stated = outer_labels;
        }
        self.names.resize(known + shape.singles(), INDEX);
        Step::Either(alternatives)
    }

    /// The item of each value of a query. Two kinds may share one description.
    fn query_items(&self, tag: &str, count: usize) -> Vec<Option<usize>> {
        let used = Vec::from_iter(
            self.draft
                .items
                .values()
                .copied()
                .chain(self.line_items.iter().copied()),
        );
        let unshared = self.statement.query(tag, count, &used);
        match unshared.or_else(|| self.statement.query(tag, count, &self.line_items)) {
            Some(items) => items.into_iter().map(Some).collect(),
            None => vec![None; count],
        }
    }

    /// A line, after the blank one that the examples always have before it.
    fn line(&mut self, shape: &Shape, rows: &[Row]) -> Vec<Step> {
        let mut steps = Vec::new();
        if !rows.is_empty() && rows.iter().all(|row| row.line.follows_blank) {
            steps.push(Step::Line(vec![literal("")]));
        }
        steps.push(Step::Line(self.fields(shape, rows, 0)));
        steps
    }

    /// The fields of a line, from the one at `first_column` on.
    fn fields(&mut self, shape: &Shape, rows: &[Row], first_column: usize) -> Vec<Field> {
        let has_any_width = !matches!(shape, Shape::Values { .. });
        if has_any_width && all_tokens(rows).any(|token| token.parse::<f64>().is_err()) {
            return vec![self.text_line(rows)];
        }
        let mut fields = Vec::new();
        for column in first_column..shape.singles() {
            fields.push(self.single(rows, column, column > first_column));
        }
        if let Some(size) = shape.list() {
            fields.push(self.list(rows, shape.singles(), Bounds::exactly(self.size(size))));
        } else if has_any_width {
            let widest = rows
                .iter()
                .map(|row| row.line.tokens.len())
                .fold(10, usize::max);
            fields.push(self.list(rows, 0, Bounds::between(1, widest as i128)));
        }
        fields
    }

    fn text_line(&mut self, rows: &[Row]) -> Field {
        let length = |row: &Row| row.line.tokens.iter().map(|token| token.len() + 4).sum();
        let longest: usize = rows.iter().map(length).max().unwrap_or(1);
        let characters = alphabet(all_tokens(rows).flat_map(str::chars).chain([' ']));
        let kind = Kind::word(characters, Bounds::between(1, longest as i128), true);
        self.named(Field::new(kind), false)
    }

    /// The field for the tokens from `column` on.
    fn list(&mut self, rows: &[Row], column: usize, length: Bounds) -> Field {
        let mut field = self.evidence(rows, column, true).field();
        field.length = Some(length);
        self.has_data = true;
        self.named(field, false)
    }

    /// The field for the token at `column`. It adds a name to the scope.
    fn single(&mut self, rows: &[Row], column: usize, follows_field: bool) -> Field {
        let slot = self.names.len();
        let length = self.range_as_length(slot);
        if length.is_some() {
            self.sizes.push(Expression::Name(slot));
        }
        let mut evidence = self.evidence(rows, column, false);
        evidence.length = length;
        if self.block.is_some() && follows_field {
            evidence.partner = Some(slot - 1);
        }
        let field = evidence.field();
        self.has_data |= matches!(field.kind, Kind::Word { .. });
        let is_first_number = slot == 1 && matches!(field.kind, Kind::Number { .. });
        let field = self.named(field, length.is_some() || is_first_number);
        self.names.push(self.last_name);
        field
    }

    fn evidence<'b>(&'b self, rows: &'b [Row], column: usize, is_list: bool) -> Evidence<'b> {
        let mut occurrences = Vec::new();
        for row in rows {
            let tokens = &row.line.tokens[column..];
            occurrences.push(Occurrence {
                tokens: if is_list { tokens } else { &tokens[..1] },
                scope: &row.scope,
            });
        }
        let is_in_block = self.block.is_some();
        let is_bound = |&slot: &usize| {
            let counts_block = self.block.is_some_and(|block| block.count == Some(slot));
            let is_length = self.sizes_using(slot).next().is_some() && !counts_block;
            // A test's first number, such as a count of vertices, may be a bound and not a length.
            is_length || (slot == 1 && (is_list || is_in_block))
        };
        let form = match self.item() {
            Some(item) if item.form == Form::List && !is_list && item.rows.is_some() => {
                Form::Unknown
            }
            item => item.map_or(Form::Unknown, |item| item.form),
        };
        Evidence {
            occurrences,
            names: &self.names,
            form,
            bounds: (1..self.outer()).filter(is_bound).collect(),
            partner: None,
            is_list,
            is_in_block,
            length: None,
            is_loose: self.is_loose,
        }
    }

    fn sizes_using(&self, slot: usize) -> impl Iterator<Item = &Size> {
        let uses_slot = move |size: &&Size| size.names().contains(&slot);
        self.sizes.iter().filter(uses_slot)
    }

    /// The range that suits the token in `slot`, if it is used as a length.
    fn range_as_length(&self, slot: usize) -> Option<Interval> {
        let ranges = self.sizes_using(slot).map(|size| match size {
            _ if size.clone().plus(1).is_power() || size.is_power() => Interval::new(1, 7),
            Expression::Binary(Operator::Subtract, _) => Interval::new(2, 100),
            Expression::Binary(Operator::Multiply, _) if size.names().len() > 1 => {
                Interval::new(1, 10)
            }
            _ if self.block.is_some() => Interval::new(1, 10),
            _ => Interval::new(1, 100),
        });
        let range = ranges.reduce(Interval::intersect);
        if range.is_none() && self.block.is_none() && self.is_grid_width(slot) {
            return Some(Interval::new(1, 100));
        }
        range
    }

    /// Whether the token in `slot` is always the length of the words on some later line.
    fn is_grid_width(&self, slot: usize) -> bool {
        let has_width = |row: &Row| {
            row.line.tokens.iter().all(|token| {
                row.scope.get(slot) == Some(&(token.len() as i128)) && token.parse::<u8>().is_err()
            })
        };
        self.rows.values().any(|rows| rows.iter().all(has_width))
    }
}
