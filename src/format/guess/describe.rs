//! Writes a layout in the notation, with the values that the examples suggest.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Frame, Layout, Line, Part, Scope, Shape, Size, Text};
use super::values::{Sighting, Surroundings, alphabet, kind, quoted};
use crate::format::graphs::{Edge, first_repeat, is_connected};

/// One time that a line was seen.
struct Row<'a> {
    line: &'a Line<'a>,
    scope: Scope,
    /// The number of its block, or else of its test.
    index: usize,
}

struct Describer<'a> {
    rows: HashMap<[usize; 2], Vec<Row<'a>>>,
    /// The names of the tokens in scope.
    names: Vec<String>,
    /// How many of those are outside any block.
    outer: usize,
    /// The sizes that go by each token in scope.
    sizes: Vec<Size>,
    /// The token that counts the block in hand.
    block_count: Option<usize>,
    unused: Vec<String>,
    has_data: bool,
    is_loose: bool,
}

/// With `is_loose`, no field is bounded by another.
pub fn describe<'a>(layout: &Layout, texts: &'a [Text<'a>], is_loose: bool) -> String {
    let (mut rows, mut most_times) = (HashMap::<_, Vec<Row>>::new(), 0);
    for text in texts {
        let mut observe = |test: usize, [part, inner, block]: [usize; 3], line, scope: &Scope| {
            let index = if matches!(layout.parts[part], Part::Line(_)) {
                test
            } else {
                block
            };
            rows.entry([part, inner]).or_default().push(Row {
                line,
                scope: scope.clone(),
                index,
            });
        };
        most_times = most_times.max(layout.read(text, &mut observe).unwrap_or(0));
    }
    let letters = "abcdefghijlopqrstuvwxyz".chars().map(String::from);
    let unused = ["n", "m", "k"]
        .map(String::from)
        .into_iter()
        .chain(letters)
        .chain((1..200).map(|number| format!("v{number}")))
        .collect();
    let mut describer = Describer {
        rows,
        names: Vec::new(),
        outer: 0,
        sizes: Vec::new(),
        block_count: None,
        unused,
        has_data: false,
        is_loose,
    };
    let body: String = (0..layout.parts.len())
        .map(|place| describer.part(&layout.parts, place))
        .collect();
    let keyword = if layout.has_tests(texts) {
        "tests"
    } else {
        "repeat"
    };
    let opening = match layout.frame {
        Frame::Once => return body,
        Frame::Counted if keyword == "tests" => format!("tests 1..{}", most_times.max(100)),
        Frame::Counted => format!("count: 1..{}\nrepeat count", most_times.max(100)),
        Frame::Closed => format!(
            "{keyword} until {}",
            quoted(&texts[0].lines[texts[0].lines.len() - 1].tokens.join(" "))
        ),
        Frame::ToEnd => format!("{keyword} until eof"),
    };
    block(&opening, &body)
}

fn block(opening: &str, body: &str) -> String {
    match body.lines().count() {
        1 if !opening.starts_with("tests") => format!("{opening} {{ {} }}\n", body.trim_end()),
        _ => format!(
            "{opening} {{\n{}}}\n",
            String::from_iter(body.lines().map(|line| format!("  {line}\n")))
        ),
    }
}

fn sizes_in(shapes: &[Shape]) -> impl Iterator<Item = Size> {
    shapes.iter().filter_map(|shape| {
        if let Shape::Values(_, size) = shape {
            *size
        } else {
            None
        }
    })
}

impl Describer<'_> {
    fn size(&self, size: Size) -> String {
        let name = |place: usize| &self.names[place];
        match size {
            Size::Linear(place, factor, offset) => {
                let term = if factor == 1 {
                    name(place).clone()
                } else {
                    format!("{factor} * {}", name(place))
                };
                if offset == 0 {
                    term
                } else {
                    format!(
                        "{term} {} {}",
                        if offset < 0 { '-' } else { '+' },
                        offset.abs()
                    )
                }
            }
            Size::Product(one, other) => format!("{} * {}", name(one), name(other)),
            Size::Sum(one, other) => format!("{} + {}", name(one), name(other)),
            Size::Power(place) => format!("2^{}", name(place)),
        }
    }

    /// Lengths are `n`, `m` and `k`, as far as those go.
    fn new_name(&mut self, is_length: bool) -> String {
        let place = self
            .unused
            .iter()
            .position(|name| is_length || !["n", "m", "k"].contains(&name.as_str()));
        place.map_or("v".to_owned(), |place| self.unused.remove(place))
    }

    fn part(&mut self, parts: &[Part], place: usize) -> String {
        self.outer = self.names.len();
        let rows = |describer: &mut Self, inner: usize| {
            describer.rows.remove(&[place, inner]).unwrap_or_default()
        };
        match &parts[place] {
            Part::Line(shape) => {
                // A block's own tokens share their places with those of later lines.
                let mut known = self.names.len();
                for part in &parts[place..] {
                    let (sizes, singles): (Vec<Size>, usize) = match part {
                        Part::Line(shape) => (
                            sizes_in(&[*shape]).collect(),
                            if let Shape::Values(singles, _) = shape {
                                *singles
                            } else {
                                0
                            },
                        ),
                        Part::Repeat(size, shapes) => (
                            sizes_in(shapes)
                                .filter(|size| size.places()[1] < known)
                                .chain([*size])
                                .collect(),
                            0,
                        ),
                    };
                    self.sizes.extend(sizes);
                    known += singles;
                }
                let rows = rows(self, 0);
                self.line(*shape, &Vec::from_iter(&rows), false, 0)
            }
            Part::Repeat(size, shapes) => {
                let outer_sizes = std::mem::take(&mut self.sizes);
                self.block_count = Some(size.places()[0]);
                self.sizes = outer_sizes
                    .iter()
                    .copied()
                    .filter(|size| size.places()[1] < self.outer)
                    .chain(sizes_in(shapes))
                    .collect();
                let all: Vec<Vec<Row>> = (0..shapes.len()).map(|inner| rows(self, inner)).collect();
                let first = Vec::from_iter(&all[0]);
                let text = match (&shapes[..], self.graph(*size, &first)) {
                    (&[shape @ Shape::Values(2.., _)], Some(graph)) => {
                        self.names.extend(["u", "v"].map(String::from));
                        format!("{graph}, {}", self.line(shape, &first, true, 2))
                            .replace(", \n", "\n")
                    }
                    _ => {
                        let body: String = shapes
                            .iter()
                            .zip(&all)
                            .map(|(shape, rows)| self.row(*shape, &Vec::from_iter(rows)))
                            .collect();
                        block(&format!("repeat {}", self.size(*size)), &body)
                    }
                };
                self.names.truncate(self.outer);
                (self.sizes, self.has_data) = (outer_sizes, true);
                text
            }
        }
    }

    /// `tree(n)` or `graph(n, m)`, if the rows always start with the edges of one.
    fn graph(&self, size: Size, rows: &[&Row]) -> Option<String> {
        let edges_of = |rows: &[&Row], vertices: usize| -> Option<Vec<Edge>> {
            let end = |row: &Row, at: usize| {
                row.line
                    .tokens
                    .get(at)?
                    .parse()
                    .ok()
                    .filter(|end| (1..=row.scope[vertices].max(0) as usize).contains(end))
            };
            rows.iter()
                .map(|row| Some((end(row, 0)?, end(row, 1)?)))
                .collect::<Option<Vec<Edge>>>()
                .filter(|edges| first_repeat(edges).is_none())
        };
        let lists: Vec<&[&Row]> = rows.chunk_by(|_, next| next.index > 1).collect();
        let (count, vertices) = match size {
            Size::Linear(place, 1, -1) => (None, place),
            Size::Linear(place @ 1.., 1, 0) => (Some(place), place - 1),
            _ => return None,
        };
        let graphs: Vec<(usize, Vec<Edge>)> = lists
            .iter()
            .map(|list| Some((list[0].scope[vertices] as usize, edges_of(list, vertices)?)))
            .collect::<Option<_>>()?;
        let are_connected = graphs
            .iter()
            .all(|(vertices, edges)| is_connected(*vertices, edges));
        let is_sorted = graphs
            .iter()
            .all(|(_, edges)| edges.iter().all(|edge| edge.0 < edge.1));
        match count {
            _ if self.is_loose || rows.len() < 2 => None,
            None => are_connected.then(|| format!("tree({})", self.names[vertices])),
            // After a list, such pairs are likelier ranges of it.
            Some(_) if self.has_data && is_sorted => None,
            Some(count) => {
                let adjectives = [
                    (are_connected && graphs.len() > 2, " connected"),
                    (is_sorted && rows.len() > 5, " sorted"),
                ];
                Some(format!(
                    "graph({}, {}){}",
                    self.names[vertices],
                    self.names[count],
                    String::from_iter(
                        adjectives
                            .into_iter()
                            .filter(|entry| entry.0)
                            .map(|entry| entry.1)
                    )
                ))
            }
        }
    }

    /// A line of a block. Queries of several kinds become alternatives.
    fn row(&mut self, shape: Shape, rows: &[&Row]) -> String {
        let mut kinds: BTreeMap<(&str, usize), Vec<&Row>> = BTreeMap::new();
        rows.iter().for_each(|row| {
            kinds
                .entry((row.line.tokens[0], row.line.tokens.len()))
                .or_default()
                .push(row)
        });
        let is_tag = |tag: &str| ["0", "1", "2", "3"].contains(&tag) || tag.parse::<f64>().is_err();
        let is_tagged = matches!(shape, Shape::Values(3.., None))
            && self.has_data
            && rows.len() >= 4
            && (2..=3).contains(&kinds.len())
            && kinds.keys().all(|key| is_tag(key.0))
            && self.sizes.iter().all(|size| size.places()[1] < self.outer);
        if shape != Shape::Query && !is_tagged {
            return self.line(shape, rows, true, 0);
        }
        let (known, mut alternatives) = (self.names.len(), Vec::new());
        for ((tag, width), rows) in kinds {
            let with_scope = |row: &&Row<'_>| {
                row.scope[..known]
                    .iter()
                    .copied()
                    .chain(
                        row.line
                            .tokens
                            .iter()
                            .map(|token| token.parse().unwrap_or(super::layout::NOT_A_NUMBER)),
                    )
                    .collect()
            };
            let rows: Vec<Row> = rows
                .iter()
                .map(|row| Row {
                    scope: with_scope(row),
                    ..**row
                })
                .collect();
            self.names.push(String::new());
            let rest = self.line(Shape::Values(width, None), &Vec::from_iter(&rows), true, 1);
            alternatives
                .push(format!("{{ {}, {} }}", quoted(tag), rest.trim_end()).replace(",  }", " }"));
            self.names.truncate(known);
        }
        self.names.extend(vec![
            String::new();
            if let Shape::Values(singles, _) = shape {
                singles
            } else {
                0
            }
        ]);
        format!("either {}\n", alternatives.join("\nor "))
    }

    /// The fields of a line, from the one at `skipped` on.
    fn line(&mut self, shape: Shape, rows: &[&Row], is_in_block: bool, skipped: usize) -> String {
        let has_gap = skipped == 0
            && rows.iter().any(|row| row.line.follows_blank)
            && rows.iter().all(|row| row.line.follows_blank);
        let widest = rows
            .iter()
            .map(|row| row.line.tokens.len())
            .max()
            .unwrap_or(1);
        let (singles, length) = match shape {
            Shape::Values(singles, size) => (singles, size.map(Ok)),
            _ if rows.iter().all(|row| {
                row.line
                    .tokens
                    .iter()
                    .all(|token| token.parse::<f64>().is_ok())
            }) =>
            {
                (0, Some(Err(format!("1..{}", widest.max(10)))))
            }
            _ => {
                let longest = rows
                    .iter()
                    .map(|row| {
                        row.line
                            .tokens
                            .iter()
                            .map(|token| token.len() + 4)
                            .sum::<usize>()
                    })
                    .max()
                    .unwrap_or(1);
                let characters = rows
                    .iter()
                    .flat_map(|row| &row.line.tokens)
                    .flat_map(|token| token.chars())
                    .chain([' ']);
                return format!(
                    "{}: line({}, 1..{longest})\n",
                    self.new_name(false),
                    alphabet(characters)
                );
            }
        };
        let mut fields = Vec::new();
        for at in skipped..singles + usize::from(length.is_some()) {
            let (is_list, place) = (at == singles, self.names.len());
            let sightings: Vec<Sighting> = rows
                .iter()
                .map(|row| Sighting {
                    tokens: &row.line.tokens[at..if is_list {
                        row.line.tokens.len()
                    } else {
                        at + 1
                    }],
                    scope: &row.scope,
                    index: row.index,
                })
                .collect();
            let range = |size: &Size| match size {
                Size::Power(_) => [1, 7],
                Size::Linear(_, _, ..0) => [2, 100],
                Size::Product(..) => [1, 10],
                _ => [1, if is_in_block { 10 } else { 100 }],
            };
            let as_length = self
                .sizes
                .iter()
                .filter(|size| !is_list && size.places().contains(&place))
                .map(range)
                .reduce(|one, other| [one[0].max(other[0]), one[1].min(other[1])]);
            let is_width = || {
                self.rows.values().any(|later| {
                    later.iter().all(|row| {
                        row.scope.get(place).is_some_and(|&width| {
                            row.line.tokens.iter().all(|token| {
                                token.len() as i64 == width && token.parse::<u8>().is_err()
                            })
                        })
                    })
                })
            };
            let as_length =
                as_length.or((!is_list && !is_in_block && is_width()).then_some([1, 100]));
            self.sizes
                .extend(as_length.map(|_| Size::Linear(place, 1, 0)));
            let is_length =
                |other: usize| self.sizes.iter().any(|size| size.places().contains(&other));
            // The first number of a test, such as a count of vertices, may bound values with no list of its own.
            let bounds: Vec<usize> = (0..place.min(if is_in_block { self.outer } else { place }))
                .filter(|&other| {
                    (is_length(other) && !(is_in_block && self.block_count == Some(other)))
                        || (other == 0 && (is_list || is_in_block))
                })
                .collect();
            let around = Surroundings {
                names: &self.names,
                bounds: &bounds,
                partner: (is_in_block && !is_list && at > skipped).then(|| place - 1),
                is_list,
                is_in_block,
                length: as_length,
                is_loose: self.is_loose,
            };
            let kind = kind(&sightings, &around);
            let is_fixed = !is_list && kind.starts_with('"') && !kind.contains("\" | \"");
            let name = if is_fixed {
                String::new()
            } else {
                self.new_name(
                    as_length.is_some()
                        || (place == 0 && !is_list && !kind.starts_with(['w', '"'])),
                )
            };
            fields.push(match length.clone().filter(|_| is_list) {
                Some(length) => format!(
                    "{name}[{}]: {kind}",
                    length.map_or_else(|range| range, |size| self.size(size))
                ),
                None if is_fixed => kind.clone(),
                None => format!("{name}: {kind}"),
            });
            self.has_data |= is_list || kind.starts_with("word");
            self.names.extend((!is_list).then_some(name));
        }
        format!(
            "{}{}\n",
            if has_gap { "\"\"\n" } else { "" },
            fields.join(", ")
        )
    }
}
