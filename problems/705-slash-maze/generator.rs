//! `generator SEED SIZE` prints one Slash Maze input. It grows from one or two
//! mazes of at most 3×3 at size 1 to a hundred of 75×75 at size 100.

use std::env;
use std::io::{self, BufWriter, Write};
use std::process;

/// Row by row: true for `/`, and false for `\`.
type Maze = Vec<Vec<bool>>;

/// SplitMix64, which gives unrelated numbers even for neighbouring seeds.
struct Random(u64);

impl Random {
    fn between(&mut self, low: usize, high: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        low + (bits % (high - low + 1) as u64) as usize
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.between(1, 100) <= percent
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.between(0, items.len() - 1)]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.between(0, last));
        }
    }
}

fn arguments() -> Option<(u64, usize)> {
    let seed = env::args().nth(1)?.parse().ok()?;
    let size = env::args().nth(2)?.parse().ok()?;
    (1..=100).contains(&size).then_some((seed, size))
}

fn build(width: usize, height: usize, mut is_slash: impl FnMut(usize, usize) -> bool) -> Maze {
    (0..height)
        .map(|row| (0..width).map(|column| is_slash(row, column)).collect())
        .collect()
}

/// The most cycles that fit: a diamond at every other corner.
fn diamonds(width: usize, height: usize) -> Maze {
    build(width, height, |row, column| row % 2 == column % 2)
}

/// Cycles inside one another, around one corner.
fn nested(random: &mut Random, width: usize, height: usize) -> Maze {
    let middle_row = random.between(1, height - 1);
    let middle_column = random.between(1, width - 1);
    build(width, height, |row, column| {
        (row < middle_row) == (column < middle_column)
    })
}

/// Exactly one cycle: a diamond among parallel walls.
fn lone_diamond(random: &mut Random, width: usize, height: usize) -> Maze {
    let mut maze = vec![vec![random.chance(50); width]; height];
    let top = random.between(0, height - 2);
    let left = random.between(0, width - 2);
    maze[top][left..left + 2].copy_from_slice(&[true, false]);
    maze[top + 1][left..left + 2].copy_from_slice(&[false, true]);
    maze
}

/// One cycle through nearly every cell: diamonds joined along a random tree.
fn snake(random: &mut Random, width: usize, height: usize) -> Maze {
    let mut maze = diamonds(width, height);
    let corner = |row: usize, column: usize| row * (width + 1) + column;
    let mut parent: Vec<usize> = (0..=corner(height, width)).collect();
    let mut inner_cells: Vec<(usize, usize)> = (1..height - 1)
        .flat_map(|row| (1..width - 1).map(move |column| (row, column)))
        .collect();
    random.shuffle(&mut inner_cells);
    for (row, column) in inner_cells {
        // Turning a wall joins the diamonds at the two corners that it parted.
        let slash = usize::from(maze[row][column]);
        let upper = root(&mut parent, corner(row, column + 1 - slash));
        let lower = root(&mut parent, corner(row + 1, column + slash));
        if upper != lower {
            parent[upper] = lower;
            maze[row][column] ^= true;
        }
    }
    maze
}

fn root(parent: &mut [usize], mut corner: usize) -> usize {
    while parent[corner] != corner {
        parent[corner] = parent[parent[corner]];
        corner = parent[corner];
    }
    corner
}

fn random_maze(random: &mut Random, width: usize, height: usize) -> Maze {
    if width == 1 || height == 1 || random.chance(35) {
        return build(width, height, |_, _| random.chance(50));
    }
    let pattern = match random.between(1, 4) {
        1 => diamonds(width, height),
        2 => nested(random, width, height),
        3 => lone_diamond(random, width, height),
        _ => snake(random, width, height),
    };
    let noise = random.pick(&[0, 0, 3, 15]);
    build(width, height, |row, column| {
        pattern[row][column] != random.chance(noise)
    })
}

fn main() -> io::Result<()> {
    let Some((seed, size)) = arguments() else {
        eprintln!("usage: generator SEED SIZE, with SIZE from 1 to 100");
        process::exit(2);
    };
    let mut random = Random(seed ^ ((size as u64) << 32));
    let limit = 3 + (size - 1) * 72 / 99;
    // Small inputs vary freely. From size 10, more and more mazes are at the
    // limit, so that the cost follows SIZE and grows large enough to measure.
    let mut shapes = vec![(limit, limit); size * size / 100];
    for _ in 0..random.between(1, 2) {
        shapes.push((random.between(1, limit), random.between(1, limit)));
    }
    random.shuffle(&mut shapes);

    let mut out = BufWriter::new(io::stdout().lock());
    for (width, height) in shapes {
        writeln!(out, "{width} {height}")?;
        for row in random_maze(&mut random, width, height) {
            let walls = row.iter().map(|&slash| if slash { '/' } else { '\\' });
            writeln!(out, "{}", walls.collect::<String>())?;
        }
    }
    writeln!(out, "0 0")?;
    out.flush()
}
