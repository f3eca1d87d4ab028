//! Slash Maze by the mirror method: each wall reflects a ray, and a ray that
//! comes back to where it started has gone round a cycle.

use std::io::{self, BufRead, BufReader, BufWriter, Write};

const FRAME: u8 = 0;

/// The cells row by row, inside a frame one cell thick.
struct Maze {
    stride: usize,
    cells: Vec<u8>,
    /// Whether a ray has crossed each cell's left side.
    crossed: Vec<bool>,
}

impl Maze {
    fn read(input: &mut impl BufRead) -> Option<Maze> {
        let mut line = Vec::new();
        let header = String::from_utf8_lossy(next_line(input, &mut line)?);
        let mut numbers = header.split_whitespace();
        let width: usize = numbers.next()?.parse().ok()?;
        let height: usize = numbers.next()?.parse().ok()?;
        if width == 0 {
            return None;
        }
        let stride = width + 2;
        let mut cells = vec![FRAME; stride * (height + 2)];
        for row in cells.chunks_mut(stride).skip(1).take(height) {
            row[1..=width].copy_from_slice(next_line(input, &mut line)?);
        }
        Some(Maze {
            stride,
            crossed: vec![false; cells.len()],
            cells,
        })
    }

    /// The right-hand cell of each `/\`. Every cycle has one at its top.
    fn peaks(&self) -> Vec<usize> {
        let mut peaks = vec![0; self.cells.len() / 2];
        let mut count = 0;
        for (left, pair) in self.cells.windows(2).enumerate() {
            // Always writing is faster than a branch that cannot be predicted.
            peaks[count] = left + 1;
            count += usize::from(pair == b"/\\");
        }
        peaks.truncate(count);
        peaks
    }

    /// Sends a ray rightwards into `start`, and gives the length of its cycle.
    fn follow_ray(&mut self, start: usize) -> Option<usize> {
        let mut cell = start;
        let mut side = start;
        // Whether the ray runs left or up. `\` keeps that, and `/` flips it.
        let mut backwards = false;
        let mut length = 0;
        // Moves alternate, so each round takes one vertical and one horizontal.
        while !self.crossed[side] {
            self.crossed[side] = true;
            let first = self.cells[cell];
            if first == FRAME {
                return None;
            }
            backwards ^= is_slash(first);
            cell = if backwards {
                cell - self.stride
            } else {
                cell + self.stride
            };
            let second = self.cells[cell];
            if second == FRAME {
                return None;
            }
            backwards ^= is_slash(second);
            side = cell + usize::from(!backwards);
            cell = side - usize::from(backwards);
            length += 2;
        }
        // Any other crossed side belongs to a ray that has left the maze.
        (length > 0 && side == start).then_some(length)
    }
}

/// The code of `/` is odd and that of `\` even. One bit is quicker to test.
fn is_slash(wall: u8) -> bool {
    wall & 1 == 1
}

/// The next line that is not blank, trimmed.
fn next_line<'a>(input: &mut impl BufRead, line: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        line.clear();
        if input.read_until(b'\n', line).ok()? == 0 {
            return None;
        }
        if let Some(first) = line.iter().position(|&byte| byte > b' ') {
            let last = line.iter().rposition(|&byte| byte > b' ')?;
            return Some(&line[first..=last]);
        }
    }
}

fn main() -> io::Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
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
