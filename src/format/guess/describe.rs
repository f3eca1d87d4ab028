//! Writes a layout in the notation, with the values that the examples suggest.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Address, Frame, Layout, Part, Row, Rows, Shape, Size, extend_scope};
use super::text::Text;
use super::values::{Evidence, Occurrence, alphabet, quoted};
use crate::format::expression::Interval;
use crate::format::graphs::{Edge, first_invalid, is_connected};

/// The names that are kept for lengths.
const LENGTH_NAMES: [&str; 3] = ["n", "m", "k"];

#[derive(Default)]
struct Describer<'a> {
    /// The lines of the parts that are still to be described.
    rows: Rows<'a>,
    /// The names of the tokens in scope.
    names: Vec<String>,
    /// The sizes that use the tokens in scope.
    sizes: Vec<Size>,
    block: Option<Block>,
    unused_names: Vec<String>,
    /// Whether a list, a word or a block has been described.
    has_data: bool,
    is_loose: bool,
}

/// The block that is being described.
#[derive(Clone, Copy)]
struct Block {
    /// The slot of the token that counts it.
    count: usize,
    /// How many tokens in scope are from outside it.
    outer: usize,
}

/// With `is_loose`, no field is bounded by another.
pub fn describe<'a>(layout: &Layout, texts: &'a [Text<'a>], is_loose: bool) -> String {
    let mut unused_names = Vec::from(LENGTH_NAMES.map(String::from));
    unused_names.extend("abcdefghijlopqrstuvwxyz".chars().map(String::from));
    unused_names.extend((1..200).map(|number| format!("v{number}")));
    let mut describer = Describer {
        rows: layout.rows(texts),
        unused_names,
        is_loose,
        ..Describer::default()
    };
    let body: String = (0..layout.parts.len())
        .map(|part| describer.part(&layout.parts, part))
        .collect();
    let has_tests = layout.has_tests(texts);
    let keyword = if has_tests { "tests" } else { "repeat" };
    let rounds = texts.iter().filter_map(|text| layout.rounds(text));
    let most_rounds = rounds.fold(100, usize::max);
    let opening = match layout.frame {
        Frame::Once => return body,
        Frame::Counted if has_tests => format!("tests 1..{most_rounds}"),
        Frame::Counted => format!("count: 1..{most_rounds}\nrepeat count"),
        Frame::Closed => format!("{keyword} until {}", quoted(&texts[0].last_line())),
        Frame::ToEnd => format!("{keyword} until eof"),
    };
    braced(&opening, &body)
}

fn braced(opening: &str, body: &str) -> String {
    if body.lines().count() == 1 && !opening.starts_with("tests") {
        return format!("{opening} {{ {} }}\n", body.trim_end());
    }
    let indented: String = body.lines().map(|line| format!("  {line}\n")).collect();
    format!("{opening} {{\n{indented}}}\n")
}

fn list_sizes(shapes: &[Shape]) -> impl Iterator<Item = Size> {
    shapes.iter().filter_map(|shape| shape.list())
}

fn all_tokens<'a>(rows: &[Row<'a>]) -> impl Iterator<Item = &'a str> {
    rows.iter().flat_map(|row| &row.line.tokens).copied()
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

impl<'a> Describer<'a> {
    fn size(&self, size: Size) -> String {
        let [first, last] = size.slots().map(|slot| &self.names[slot]);
        match size {
            Size::Linear { factor, offset, .. } => {
                let term = match factor {
                    1 => first.clone(),
                    _ => format!("{factor} * {first}"),
                };
                match offset {
                    0 => term,
                    1.. => format!("{term} + {offset}"),
                    _ => format!("{term} - {}", -offset),
                }
            }
            Size::Product(..) => format!("{first} * {last}"),
            Size::Sum(..) => format!("{first} + {last}"),
            Size::Power(_) => format!("2^{first}"),
        }
    }

    fn new_name(&mut self, is_length: bool) -> String {
        let suits = |name: &String| is_length || !LENGTH_NAMES.contains(&name.as_str());
        match self.unused_names.iter().position(suits) {
            Some(at) => self.unused_names.remove(at),
            None => "v".to_owned(),
        }
    }

    fn take_rows(&mut self, part: usize, line: usize) -> Vec<Row<'a>> {
        let rows = self.rows.remove(&Address { part, line });
        rows.unwrap_or_default()
    }

    fn part(&mut self, parts: &[Part], part: usize) -> String {
        match &parts[part] {
            Part::Line(shape) => {
                self.add_sizes(&parts[part..]);
                let rows = self.take_rows(part, 0);
                self.line(*shape, &rows, 0)
            }
            Part::Repeat { times, shapes } => {
                let [count, _] = times.slots();
                let outer = self.names.len();
                let outer_sizes = self.sizes.clone();
                self.sizes.retain(|size| size.is_before(outer));
                self.sizes.extend(list_sizes(shapes));
                self.block = Some(Block { count, outer });
                let text = self.repeat(part, *times, shapes);
                self.block = None;
                self.sizes = outer_sizes;
                self.names.truncate(outer);
                self.has_data = true;
                text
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
                    self.sizes.extend(shape.list());
                    known += shape.singles();
                }
                Part::Repeat { times, shapes } => {
                    let outer = list_sizes(shapes).filter(|size| size.is_before(known));
                    self.sizes.extend(outer);
                    self.sizes.push(*times);
                }
            }
        }
    }

    fn repeat(&mut self, part: usize, times: Size, shapes: &[Shape]) -> String {
        let mut body = String::new();
        for (line, &shape) in shapes.iter().enumerate() {
            let rows = self.take_rows(part, line);
            if shapes.len() == 1
                && shape.singles() >= 2
                && let Some(graph) = self.graph(times, &rows)
            {
                self.names.extend(["u", "v"].map(String::from));
                return format!("{graph}, {}", self.line(shape, &rows, 2)).replace(", \n", "\n");
            }
            if shape == Shape::Query || self.are_tagged(shape, &rows) {
                body += &self.either(shape, &rows);
            } else {
                body += &self.line(shape, &rows, 0);
            }
        }
        braced(&format!("repeat {}", self.size(times)), &body)
    }

    /// `tree(n)` or `graph(n, m)`, if the rows always start with the edges of one.
    fn graph(&self, times: Size, rows: &[Row]) -> Option<String> {
        let [count, _] = times.slots();
        let is_tree = times == Size::linear(count, 1, -1);
        let is_graph = times == Size::token(count) && count > 0;
        if self.is_loose || rows.len() < 2 || !(is_tree || is_graph) {
            return None;
        }
        let vertices_slot = if is_tree { count } else { count - 1 };
        let mut graphs = 0;
        let mut are_connected = true;
        let mut are_sorted = true;
        for graph in rows.chunk_by(|_, next| next.index > 1) {
            let vertices = graph[0].scope[vertices_slot].max(0) as usize;
            let edges = read_edges(graph, vertices)?;
            graphs += 1;
            are_connected &= is_connected(vertices, &edges);
            are_sorted &= edges.iter().all(|edge| edge.from < edge.to);
        }
        let vertices = &self.names[vertices_slot];
        if is_tree && are_connected {
            return Some(format!("tree({vertices})"));
        }
        // After a list, sorted pairs are likelier to be ranges of it.
        if is_tree || (self.has_data && are_sorted) {
            return None;
        }
        let mut text = format!("graph({vertices}, {})", self.names[count]);
        if are_connected && graphs > 2 {
            text += " connected";
        }
        if are_sorted && rows.len() > 5 {
            text += " sorted";
        }
        Some(text)
    }

    /// Whether rows of the same width look like queries of a few kinds, known by their first token.
    fn are_tagged(&self, shape: Shape, rows: &[Row]) -> bool {
        let tags: BTreeSet<&str> = rows.iter().map(|row| row.line.tokens[0]).collect();
        let is_tag = |tag: &&str| ["0", "1", "2", "3"].contains(tag) || tag.parse::<f64>().is_err();
        shape.singles() >= 3
            && shape.list().is_none()
            && self.has_data
            && rows.len() >= 4
            && (2..=3).contains(&tags.len())
            && tags.iter().all(is_tag)
            && self.sizes.iter().all(|size| size.is_before(self.outer()))
    }

    /// How many tokens in scope are from outside any block.
    fn outer(&self) -> usize {
        self.block.map_or(self.names.len(), |block| block.outer)
    }

    /// One alternative for each first token and width.
    fn either(&mut self, shape: Shape, rows: &[Row]) -> String {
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
            self.names.push(String::new());
            let fields = self.line(Shape::values(width, None), &rows, 1);
            let text = format!("{{ {}, {} }}", quoted(tag), fields.trim_end());
            alternatives.push(text.replace(",  }", " }"));
            self.names.truncate(known);
        }
        self.names.resize(known + shape.singles(), String::new());
        format!("either {}\n", alternatives.join("\nor "))
    }

    /// The fields of a line, from the one at `first_column` on.
    fn line(&mut self, shape: Shape, rows: &[Row], first_column: usize) -> String {
        let has_any_width = !matches!(shape, Shape::Values { .. });
        if has_any_width && all_tokens(rows).any(|token| token.parse::<f64>().is_err()) {
            return self.text_line(rows);
        }
        let mut fields = Vec::new();
        for column in first_column..shape.singles() {
            fields.push(self.single(rows, column, column > first_column));
        }
        if let Some(size) = shape.list() {
            fields.push(self.list(rows, shape.singles(), self.size(size)));
        } else if has_any_width {
            let widths = rows.iter().map(|row| row.line.tokens.len());
            fields.push(self.list(rows, 0, format!("1..{}", widths.fold(10, usize::max))));
        }
        let follows_blank = !rows.is_empty() && rows.iter().all(|row| row.line.follows_blank);
        let has_blank_line = first_column == 0 && follows_blank;
        let blank_line = if has_blank_line { "\"\"\n" } else { "" };
        format!("{blank_line}{}\n", fields.join(", "))
    }

    fn text_line(&mut self, rows: &[Row]) -> String {
        let length = |row: &Row| row.line.tokens.iter().map(|token| token.len() + 4).sum();
        let longest: usize = rows.iter().map(length).max().unwrap_or(1);
        let characters = alphabet(all_tokens(rows).flat_map(str::chars).chain([' ']));
        let name = self.new_name(false);
        format!("{name}: line({characters}, 1..{longest})\n")
    }

    /// The field for the tokens from `column` on.
    fn list(&mut self, rows: &[Row], column: usize, length: String) -> String {
        let kind = self.evidence(rows, column, true).kind();
        self.has_data = true;
        format!("{}[{length}]: {kind}", self.new_name(false))
    }

    /// The field for the token at `column`. It adds a name to the scope.
    fn single(&mut self, rows: &[Row], column: usize, follows_field: bool) -> String {
        let slot = self.names.len();
        let length = self.range_as_length(slot);
        if length.is_some() {
            self.sizes.push(Size::token(slot));
        }
        let mut evidence = self.evidence(rows, column, false);
        evidence.length = length;
        if self.block.is_some() && follows_field {
            evidence.partner = Some(slot - 1);
        }
        let kind = evidence.kind();
        let is_word = kind.starts_with("word");
        let is_text = kind.starts_with('"');
        self.has_data |= is_word;
        if is_text && !kind.contains("\" | \"") {
            // A fixed text needs no name.
            self.names.push(String::new());
            return kind;
        }
        let name = self.new_name(length.is_some() || (slot == 0 && !is_word && !is_text));
        self.names.push(name.clone());
        format!("{name}: {kind}")
    }

    fn evidence<'b>(&'b self, rows: &'b [Row], column: usize, is_list: bool) -> Evidence<'b> {
        let mut occurrences = Vec::new();
        for row in rows {
            let tokens = &row.line.tokens[column..];
            occurrences.push(Occurrence {
                tokens: if is_list { tokens } else { &tokens[..1] },
                scope: &row.scope,
                index: row.index,
            });
        }
        let is_in_block = self.block.is_some();
        let is_bound = |&slot: &usize| {
            let counts_block = self.block.is_some_and(|block| block.count == slot);
            let is_length = self.sizes_using(slot).next().is_some() && !counts_block;
            // A test's first number, such as a count of vertices, may be a bound and not a length.
            is_length || (slot == 0 && (is_list || is_in_block))
        };
        Evidence {
            occurrences,
            names: &self.names,
            bounds: (0..self.outer()).filter(is_bound).collect(),
            partner: None,
            is_list,
            is_in_block,
            length: None,
            is_loose: self.is_loose,
        }
    }

    fn sizes_using(&self, slot: usize) -> impl Iterator<Item = &Size> {
        let uses_slot = move |size: &&Size| size.slots().contains(&slot);
        self.sizes.iter().filter(uses_slot)
    }

    /// The range that suits the token in `slot`, if it is used as a length.
    fn range_as_length(&self, slot: usize) -> Option<Interval> {
        let ranges = self.sizes_using(slot).map(|size| match size {
            Size::Power(_) => Interval::new(1, 7),
            Size::Linear { offset: ..0, .. } => Interval::new(2, 100),
            Size::Product(..) => Interval::new(1, 10),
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
                row.scope.get(slot) == Some(&(token.len() as i64)) && token.parse::<u8>().is_err()
            })
        };
        self.rows.values().any(|rows| rows.iter().all(has_width))
    }
}
