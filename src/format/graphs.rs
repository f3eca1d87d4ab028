//! Generates and checks trees and graphs. Vertices count from 1.

use std::collections::HashSet;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
}

impl Edge {
    pub fn new(from: usize, to: usize) -> Self {
        Self { from, to }
    }

    /// The edge in two tokens of an input whose vertices count from `first`.
    pub fn parse(from: &str, to: &str, first: usize) -> Option<Self> {
        let vertex = |token: &str| token.parse::<usize>().ok()?.checked_add(1 - first);
        Some(Self::new(vertex(from)?, vertex(to)?))
    }

    /// The reverse of `parse`.
    pub fn words(self, first: usize) -> Vec<String> {
        Vec::from([self.from, self.to].map(|vertex| (vertex - (1 - first)).to_string()))
    }

    /// The same edge, with its smaller end first.
    pub fn sorted(self) -> Self {
        Self::new(self.from.min(self.to), self.from.max(self.to))
    }
}

/// The edges of a graph with no self-loops and no duplicates.
#[derive(Default)]
pub struct EdgeSet(HashSet<Edge>);

impl EdgeSet {
    /// Returns `false` for a self-loop or a duplicate.
    pub fn insert(&mut self, edge: Edge) -> bool {
        edge.from != edge.to && self.0.insert(edge.sorted())
    }
}

/// A union-find structure.
pub struct Components {
    parents: Vec<usize>,
}

impl Components {
    /// Each of `vertices` on its own.
    pub fn new(vertices: usize) -> Self {
        let parents = (0..=vertices).collect();
        Self { parents }
    }

    /// The vertex that stands for the component of `vertex`.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Puts the component of `from` under that of `to`. Returns whether they were separate.
    pub fn join(&mut self, from: usize, to: usize) -> bool {
        let from = self.root(from);
        let to = self.root(to);
        self.parents[from] = to;
        from != to
    }
}

/// The index of the first self-loop or duplicate.
pub fn first_invalid(edges: &[Edge]) -> Option<usize> {
    let mut seen = EdgeSet::default();
    edges.iter().position(|&edge| !seen.insert(edge))
}

/// Whether `edges` connect all the vertices.
pub fn is_connected(vertices: usize, edges: &[Edge]) -> bool {
    if edges.len() + 1 < vertices {
        return false;
    }
    let mut components = Components::new(vertices);
    let joins = edges
        .iter()
        .filter(|edge| components.join(edge.from, edge.to));
    joins.count() + 1 >= vertices
}

/// The tree that connects a graph.
#[derive(Clone, Copy, PartialEq)]
pub enum Spine {
    Path,
    Star,
    Binary,
    Deep,
    Random,
}

impl Spine {
    fn parent(self, vertex: usize, random: &mut Rng) -> usize {
        match self {
            Self::Path => vertex - 1,
            Self::Star => 1,
            Self::Binary => vertex / 2,
            Self::Deep => random.usize(vertex.saturating_sub(3).max(1)..vertex),
            Self::Random => random.usize(1..vertex),
        }
    }
}

/// `count` edges with no self-loops or duplicates. There must be enough vertices for them.
/// A `wanted` path or star starts at vertex 1, which is the usual root.
pub fn random_edges(
    random: &mut Rng,
    vertices: usize,
    count: usize,
    connected: bool,
    wanted: Option<Spine>,
) -> Vec<Edge> {
    use Spine::{Binary, Deep, Path, Random, Star};
    let drawn = [Path, Star, Binary, Deep, Random, Random][usize::from(random.u8(..6))];
    let spine = wanted.unwrap_or(drawn);
    let mut edges = Vec::new();
    let mut seen = EdgeSet::default();
    if connected || wanted.is_some_and(|spine| spine != Random) {
        for vertex in (2..=vertices).take(count) {
            let parent = spine.parent(vertex, random);
            edges.push(Edge::new(parent, vertex));
            seen.insert(Edge::new(parent, vertex));
        }
    }
    while edges.len() < count {
        let edge = Edge::new(random.usize(1..=vertices), random.usize(1..=vertices));
        if seen.insert(edge) {
            edges.push(edge.sorted());
        }
    }
    let is_shuffled = match wanted {
        Some(spine) => spine == Random || spine == Deep,
        None => random.u8(..4) > 0,
    };
    if is_shuffled {
        // The ends of the other edges are random already, and there may be 1e9 vertices.
        if connected {
            renumber(random, vertices, &mut edges);
        }
        shuffle(random, &mut edges);
    }
    edges
}

/// Shuffles the vertices' numbers.
fn renumber(random: &mut Rng, vertices: usize, edges: &mut [Edge]) {
    let mut labels: Vec<usize> = (1..=vertices).collect();
    random.shuffle(&mut labels);
    for edge in edges {
        *edge = Edge::new(labels[edge.from - 1], labels[edge.to - 1]);
    }
}

/// Shuffles the order of the edges, and the two ends of each.
fn shuffle(random: &mut Rng, edges: &mut [Edge]) {
    random.shuffle(edges);
    for edge in edges {
        if random.bool() {
            *edge = Edge::new(edge.to, edge.from);
        }
    }
}
