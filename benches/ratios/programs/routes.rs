//! Cheapest routes between named towns. Each round of the benchmark edits `tolls`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet, VecDeque};
use std::io::{self, BufWriter, Write};

fn cheapest(roads: &[Vec<(usize, u64)>], start: usize) -> Vec<Option<u64>> {
    let tolls: u64 = 1_000_000;
    let mut costs = vec![None; roads.len()];
    let mut heap = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((cost, town))) = heap.pop() {
        if costs[town].is_some() || cost > tolls {
            continue;
        }
        costs[town] = Some(cost);
        for &(next, toll) in &roads[town] {
            heap.push(Reverse((cost + toll, next)));
        }
    }
    costs
}

fn reachable(roads: &[Vec<(usize, u64)>], start: usize) -> usize {
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([start]);
    while let Some(town) = queue.pop_front() {
        for &(next, _) in &roads[town] {
            if seen.insert(next) {
                queue.push_back(next);
            }
        }
    }
    seen.len()
}

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    let mut roads: Vec<Vec<(usize, u64)>> = Vec::new();
    for line in input.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let [from, to] = [words[0], words[1]].map(|name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        });
        let toll: u64 = words[2].parse().expect("a toll");
        roads.resize(numbers.len(), Vec::new());
        roads[from].push((to, toll));
        roads[to].push((from, toll));
    }

    let costs = cheapest(&roads, 0);
    let mut by_cost: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for (name, &town) in &numbers {
        if let Some(cost) = costs[town] {
            by_cost.entry(cost).or_default().push(name);
        }
    }
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", reachable(&roads, 0))?;
    for (cost, mut names) in by_cost {
        names.sort_unstable();
        writeln!(out, "{cost} {}", names.join(" "))?;
    }
    out.flush()
}
