//! Slash Maze by flood fill: each cell becomes 3×3 squares, and an open region
//! that touches no border is a cycle.

use std::io::{self, BufWriter, Read, Write};

const SCALE: usize = 3;

struct Picture {
    width: usize,
    height: usize,
    /// Row by row: the squares that are neither wall nor filled.
    open: Vec<bool>,
}

impl Picture {
    fn read<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Option<Picture> {
        let width = SCALE * tokens.next()?.parse::<usize>().ok()?;
        let height = SCALE * tokens.next()?.parse::<usize>().ok()?;
        if width == 0 {
            return None;
        }
        let mut open = vec![true; width * height];
        for top in (0..height).step_by(SCALE) {
            for (column, wall) in tokens.next()?.bytes().enumerate() {
                for down in 0..SCALE {
                    let across = if wall == b'/' { SCALE - 1 - down } else { down };
                    open[(top + down) * width + column * SCALE + across] = false;
                }
            }
        }
        Some(Picture {
            width,
            height,
            open,
        })
    }

    /// Fills the region around a square, and gives its area if it is enclosed.
    fn fill(&mut self, row: usize, column: usize) -> Option<usize> {
        let mut area = 0;
        let mut enclosed = true;
        let mut pending = vec![(row, column)];
        self.open[row * self.width + column] = false;
        while let Some((row, column)) = pending.pop() {
            area += 1;
            // A step back from 0 wraps round, so one test covers both borders.
            let neighbours = [
                (row.wrapping_sub(1), column),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
                (row, column + 1),
            ];
            for (row, column) in neighbours {
                if row >= self.height || column >= self.width {
                    enclosed = false;
                } else if self.open[row * self.width + column] {
                    self.open[row * self.width + column] = false;
                    pending.push((row, column));
                }
            }
        }
        enclosed.then_some(area)
    }

    fn cycle_lengths(&mut self) -> Vec<usize> {
        let mut lengths = Vec::new();
        for row in 0..self.height {
            for column in 0..self.width {
                if self.open[row * self.width + column] {
                    // Each step crosses half a cell, which has three squares.
                    lengths.extend(self.fill(row, column).map(|area| area / 3));
                }
            }
        }
        lengths
    }
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut tokens = input.split_ascii_whitespace();
    let mut out = BufWriter::new(io::stdout().lock());
    let mut number = 0;
    while let Some(mut picture) = Picture::read(&mut tokens) {
        let lengths = picture.cycle_lengths();
        let cycles = lengths.len();
        number += 1;
        writeln!(out, "Maze #{number}:")?;
        match lengths.iter().max() {
            Some(longest) => writeln!(out, "{cycles} Cycles; the longest has length {longest}.")?,
            None => writeln!(out, "There are no cycles.")?,
        }
        writeln!(out)?;
    }
    out.flush()
}
