//! Slash Maze by the mirror method: each wall reflects a ray, and a ray that
//! comes back to where it started has gone round a cycle.

use std::io::{self, BufRead, BufWriter, Write};

/// The cells row by row, inside a frame one cell thick.
struct Maze {
    stride: usize,
    /// 1 for `\`, which keeps the sign of a ray (right becomes down, and left
    /// becomes up), -1 for `/`, which flips it, and 0 for the frame.
    mirrors: Vec<i8>,
    /// Whether a ray has crossed each cell's left side.
    crossed: Vec<bool>,
}

impl Maze {
    fn read(input: &mut impl BufRead) -> Option<Maze> {
        let mut line = String::new();
        let mut numbers = next_line(input, &mut line)?.split_whitespace();
        let width: usize = numbers.next()?.parse().ok()?;
        let height: usize = numbers.next()?.parse().ok()?;
        if width == 0 {
            return None;
        }
        let stride = width + 2;
        let mut mirrors = vec![0; stride * (height + 2)];
        for row in mirrors.chunks_mut(stride).skip(1).take(height) {
            let walls = next_line(input, &mut line)?.as_bytes();
            for (mirror, &wall) in row[1..=width].iter_mut().zip(walls) {
                *mirror = if wall == b'/' { -1 } else { 1 };
            }
        }
        Some(Maze {
            stride,
            crossed: vec![false; mirrors.len()],
            mirrors,
        })
    }

    /// The right-hand cell of each `/\`. Every cycle has one at its top.
    fn peaks(&self) -> Vec<usize> {
        let mut peaks = vec![0; self.mirrors.len() / 2];
        let mut count = 0;
        for (left, pair) in self.mirrors.windows(2).enumerate() {
            // Always writing is faster than a branch that cannot be predicted.
            peaks[count] = left + 1;
            count += usize::from(pair[1] - pair[0] == 2);
        }
        peaks.truncate(count);
        peaks
    }

    /// Sends a ray rightwards into `start`, and gives the length of its cycle.
    fn follow_ray(&mut self, start: usize) -> Option<usize> {
        let mut cell = start;
        let mut side = start;
        let mut sign = 1;
        let mut length = 0;
        // Moves alternate, so each round takes one vertical and one horizontal.
        while !self.crossed[side] {
            self.crossed[side] = true;
            sign *= isize::from(self.mirrors[cell]);
            cell = (cell as isize + sign * self.stride as isize) as usize;
            sign *= isize::from(self.mirrors[cell]);
            if sign == 0 {
                return None;
            }
            side = cell + usize::from(sign > 0);
            cell = (cell as isize + sign) as usize;
            length += 2;
        }
        // Any other crossed side belongs to a ray that has left the maze.
        (length > 0 && side == start).then_some(length)
    }
}

/// The next line that is not blank, trimmed.
fn next_line<'a>(input: &mut impl BufRead, line: &'a mut String) -> Option<&'a str> {
    line.clear();
    while line.trim().is_empty() {
        if input.read_line(line).ok()? == 0 {
            return None;
        }
    }
    Some(line.trim())
}

fn main() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut number = 0;
    while let Some(mut maze) = Maze::read(&mut input) {
        let mut cycles = 0;
        let mut longest = 0;
        for peak in maze.peaks() {
            if let Some(length) = maze.follow_ray(peak) {
                cycles += 1;
                longest = longest.max(length);
            }
        }
        number += 1;
        writeln!(out, "Maze #{number}:")?;
        if cycles == 0 {
            writeln!(out, "There are no cycles.")?;
        } else {
            writeln!(out, "{cycles} Cycles; the longest has length {longest}.")?;
        }
        writeln!(out)?;
    }
    out.flush()
}
