//! Trees and graphs: making them, and telling whether edges are one. Vertices count from 1.

use std::collections::HashSet;

use fastrand::Rng;

/// An edge's two ends.
pub type Edge = (usize, usize);

/// Which vertices are joined.
pub struct Components(Vec<usize>);

impl Components {
    /// Each of `vertices` on its own.
    pub fn new(vertices: usize) -> Self {
        Self((0..=vertices).collect())
    }

    /// The vertex that stands for the component of `vertex`.
    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Puts the component of `from` under that of `to`. Returns whether they were apart.
    pub fn join(&mut self, from: usize, to: usize) -> bool {
        let (from, to) = (self.root(from), self.root(to));
        self.0[from] = to;
        from != to
    }
}

/// The edge with its smaller end first.
pub fn sorted((one, other): Edge) -> Edge {
    (one.min(other), one.max(other))
}

/// The place of the first edge that is a loop, or is there twice.
pub fn first_repeat(edges: &[Edge]) -> Option<usize> {
    let mut seen = HashSet::new();
    edges
        .iter()
        .position(|&edge| edge.0 == edge.1 || !seen.insert(sorted(edge)))
}

/// Whether `edges` join all the vertices.
pub fn is_connected(vertices: usize, edges: &[Edge]) -> bool {
    edges.len() + 1 >= vertices && {
        let mut components = Components::new(vertices);
        edges
            .iter()
            .filter(|edge| components.join(edge.0, edge.1))
            .count()
            + 1
            >= vertices
    }
}

/// `count` edges with no loops or repeats. There must be room for them.
pub fn random_edges(
    random: &mut Rng,
    vertices: usize,
    count: usize,
    is_connected: bool,
) -> Vec<Edge> {
    let shape = random.u8(..6);
    let parent = |vertex: usize| match shape {
        0 => vertex - 1,
        1 => 1,
        2 => vertex / 2,
        3 => random.usize(vertex.saturating_sub(3).max(1)..vertex),
        _ => random.usize(1..vertex),
    };
    let tree = (2..=vertices).take(if is_connected { count } else { 0 });
    let mut edges: Vec<Edge> = tree.clone().map(parent).zip(tree).collect();
    let mut seen: HashSet<Edge> = edges.iter().copied().collect();
    while edges.len() < count {
        let edge = sorted((random.usize(1..=vertices), random.usize(1..=vertices)));
        edges.extend(Some(edge).filter(|edge| edge.0 != edge.1 && seen.insert(*edge)));
    }
    if random.u8(..4) == 0 {
        return edges;
    }
    let mut labels: Vec<usize> = (1..=vertices).collect();
    random.shuffle(&mut labels);
    random.shuffle(&mut edges);
    let relabel = |(one, other): Edge| {
        if random.bool() {
            (labels[one - 1], labels[other - 1])
        } else {
            (labels[other - 1], labels[one - 1])
        }
    };
    edges.into_iter().map(relabel).collect()
}
