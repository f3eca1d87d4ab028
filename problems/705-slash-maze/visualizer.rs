//! `visualizer INPUT OUTPUT ANSWER` draws each maze with its cycles in colour,
//! starting with the mazes on which OUTPUT differs from ANSWER.

use std::cmp::Reverse;
use std::env;
use std::fs;
use std::io::{self, Write};
use std::process;

const COLUMNS: usize = 76;
const MOST_LINES: usize = 40;
/// A taller maze, once enlarged, would not fit under a failing case.
const TALLEST_ENLARGED: usize = 17;
/// A taller maze is cut down to the rows at the top of its longest cycle.
const TALLEST_COMPACT: usize = 24;

const PLAIN: &str = "0";
const DIM: &str = "2";
const LONGEST_COLOUR: &str = "1;33";
const CYCLE_COLOURS: [&str; 4] = ["36", "35", "32", "94"];

/// A character and the SGR code of its colour.
type Glyph = (char, &'static str);

/// One line of a drawing, with a code only where the colour changes.
fn paint(glyphs: &[Glyph]) -> String {
    let end = glyphs.iter().rposition(|glyph| glyph.0 != ' ');
    let mut line = String::new();
    let mut current = PLAIN;
    for &(character, colour) in &glyphs[..end.map_or(0, |last| last + 1)] {
        if colour != current && character != ' ' {
            line += &format!("\x1b[0;{colour}m");
            current = colour;
        }
        line.push(character);
    }
    line + if current == PLAIN { "\n" } else { "\x1b[0m\n" }
}

/// Makes foreign text safe to show: printable, and at most `limit` wide.
fn excerpt(text: &str, limit: usize) -> String {
    let printable = |c: char| {
        if c.is_ascii_graphic() || c == ' ' {
            c
        } else {
            '?'
        }
    };
    let mut shown: String = text.chars().take(limit + 1).map(printable).collect();
    if shown.len() > limit {
        shown.replace_range(limit - 3.., "...");
    }
    shown
}

/// A file that is missing or unreadable counts as empty.
fn read_argument(position: usize) -> String {
    let path = env::args_os().nth(position).unwrap_or_default();
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// Half of a cell, as a row and a column of the maze drawn at twice the size.
/// There a wall takes two of the cell's four squares and each half takes one.
type Half = (usize, usize);

struct Maze<'a> {
    width: usize,
    rows: Vec<&'a [u8]>,
}

impl<'a> Maze<'a> {
    fn read(tokens: &mut impl Iterator<Item = &'a str>) -> Option<Maze<'a>> {
        let width: usize = tokens.next()?.parse().ok()?;
        let height: usize = tokens.next()?.parse().ok()?;
        let rows: Vec<&[u8]> = tokens.take(height).map(str::as_bytes).collect();
        let is_row = |row: &&[u8]| row.len() == width && row.iter().all(|c| b"/\\".contains(c));
        let legal = width <= COLUMNS && height > 0 && rows.len() == height;
        (legal && rows.iter().all(is_row)).then_some(Maze { width, rows })
    }

    /// The half of a cell that lies along its top or its bottom side.
    fn half(&self, row: usize, column: usize, top: bool) -> Option<Half> {
        let slash = *self.rows.get(row)?.get(column)? == b'/';
        Some((
            2 * row + usize::from(!top),
            2 * column + usize::from(top != slash),
        ))
    }

    /// The half reached through the top or bottom side, or else the left or
    /// right side, unless that side is on the border.
    fn neighbour(&self, (y, x): Half, vertically: bool) -> Option<Half> {
        let (row, column) = (y / 2, x / 2);
        let (top, left) = (y == 2 * row, x == 2 * column);
        if vertically {
            let row = if top { row.checked_sub(1)? } else { row + 1 };
            return self.half(row, column, !top);
        }
        let column = if left {
            column.checked_sub(1)?
        } else {
            column + 1
        };
        let slash = *self.rows[row].get(column)? == b'/';
        self.half(row, column, left != slash)
    }

    /// The halves that make up each cycle, the longest cycle first.
    fn cycles(&self) -> Vec<Vec<Half>> {
        let mut seen = vec![vec![false; 2 * self.width]; 2 * self.rows.len()];
        let mut cycles = Vec::new();
        for row in 0..self.rows.len() {
            for column in 0..self.width {
                let start = self.half(row, column, false);
                let mut next = start;
                let mut path = Vec::new();
                let mut vertically = true;
                while let Some((y, x)) = next.filter(|&(y, x)| !seen[y][x]) {
                    seen[y][x] = true;
                    path.push((y, x));
                    next = self.neighbour((y, x), vertically);
                    vertically = !vertically;
                }
                if next == start && !path.is_empty() {
                    cycles.push(path);
                }
            }
        }
        cycles.sort_by_key(|cycle| Reverse(cycle.len()));
        cycles
    }

    /// Twice the size, with one mark for each step of a cycle.
    fn draw_enlarged(&self, cycles: &[Vec<Half>]) -> Vec<Vec<Glyph>> {
        let mut canvas = vec![vec![(' ', PLAIN); 2 * self.width]; 2 * self.rows.len()];
        for (row, walls) in self.rows.iter().enumerate() {
            for (column, &wall) in walls.iter().enumerate() {
                let slash = usize::from(wall == b'/');
                canvas[2 * row][2 * column + slash] = (wall as char, PLAIN);
                canvas[2 * row + 1][2 * column + 1 - slash] = (wall as char, PLAIN);
            }
        }
        for (rank, cycle) in cycles.iter().enumerate() {
            for &(y, x) in cycle {
                canvas[y][x] = cycle_glyph(rank);
            }
        }
        canvas
    }

    /// One character a cell. Walls that touch no cycle shrink to dots, so that
    /// the cycles stand out even without colour.
    fn draw_compact(&self, cycles: &[Vec<Half>]) -> Vec<Vec<Glyph>> {
        let background = |&wall: &u8| (if cycles.is_empty() { wall as char } else { '.' }, DIM);
        let draw_row = |walls: &&[u8]| walls.iter().map(background).collect();
        let mut canvas: Vec<Vec<Glyph>> = self.rows.iter().map(draw_row).collect();
        // Two cycles can share a cell. The longer is drawn last, and keeps it.
        for (rank, cycle) in cycles.iter().enumerate().rev() {
            let (mark, colour) = cycle_glyph(rank);
            for &(y, x) in cycle {
                let wall = self.rows[y / 2][x / 2] as char;
                canvas[y / 2][x / 2] = (if rank == 0 { mark } else { wall }, colour);
            }
        }
        canvas
    }

    fn draw(&self, number: usize, notes: &str) -> String {
        let (width, height) = (self.width, self.rows.len());
        let cycles = self.cycles();
        let summary = match cycles.as_slice() {
            [] => "no cycles".to_string(),
            [only] => format!("1 cycle (#), of length {}", only.len()),
            [longest, ..] => format!(
                "{} cycles, the longest (#) of length {}",
                cycles.len(),
                longest.len()
            ),
        };
        let mut drawing = format!("Maze {number}, {width}x{height}: {summary}\n{notes}");
        let canvas = if 2 * width <= COLUMNS && height <= TALLEST_ENLARGED {
            self.draw_enlarged(&cycles)
        } else {
            if !cycles.is_empty() {
                drawing += "One character a cell. A dot is a wall that touches no cycle.\n";
            }
            let mut canvas = self.draw_compact(&cycles);
            if height > TALLEST_COMPACT {
                let longest = cycles.iter().take(1).flatten();
                let peak = longest.map(|&(y, _)| y / 2).min().unwrap_or(0);
                let top = peak.min(height - TALLEST_COMPACT);
                let bottom = top + TALLEST_COMPACT;
                drawing += &format!("Rows {} to {bottom} of {height}:\n", top + 1);
                canvas = canvas[top..bottom].to_vec();
            }
            canvas
        };
        drawing.extend(canvas.iter().map(|line| paint(line)));
        drawing
    }
}

fn cycle_glyph(rank: usize) -> Glyph {
    match rank.checked_sub(1) {
        None => ('#', LONGEST_COLOUR),
        Some(other) => (
            (b'a' + (other % 26) as u8) as char,
            CYCLE_COLOURS[other % CYCLE_COLOURS.len()],
        ),
    }
}

/// How a maze's output compares with its answer, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Words,
    Layout,
    None,
}

/// The text for each maze, from one `Maze #` up to the next.
fn sections(text: &str) -> Vec<&str> {
    let mut starts: Vec<usize> = text.match_indices("Maze #").map(|(at, _)| at).collect();
    // Stray text at the top counts against the first maze.
    starts.splice(..starts.len().min(1), [0]);
    starts.push(text.len());
    starts.windows(2).map(|at| &text[at[0]..at[1]]).collect()
}

fn compare(output: &str, answer: &str) -> (Fault, String) {
    let quote = |text: &str| {
        let words: Vec<&str> = text.split_whitespace().take(COLUMNS).collect();
        match words.as_slice() {
            [] => "(nothing)".to_string(),
            _ => excerpt(&words.join(" "), COLUMNS - "output: ".len()),
        }
    };
    if output == answer {
        (Fault::None, String::new())
    } else if output.split_whitespace().eq(answer.split_whitespace()) {
        let note = "The output has the right words, but its spaces or blank lines differ.\n";
        (Fault::Layout, note.to_string())
    } else {
        let note = format!("output: {}\nanswer: {}\n", quote(output), quote(answer));
        (Fault::Words, note)
    }
}

/// As many drawings as fit, the first always, and a count of those left out.
fn gather(drawings: impl ExactSizeIterator<Item = String>) -> String {
    let mut left_out = drawings.len();
    let mut page = String::new();
    for drawing in drawings {
        if !page.is_empty() {
            page.push('\n');
            if page.lines().count() + drawing.lines().count() >= MOST_LINES {
                let noun = if left_out == 1 {
                    "maze is"
                } else {
                    "mazes are"
                };
                return page + &format!("{left_out} more {noun} not drawn.\n");
            }
        }
        page += &drawing;
        left_out -= 1;
    }
    if page.is_empty() {
        page += "The input holds no maze that can be drawn.\n";
    }
    page
}

fn main() {
    if env::args_os().count() != 4 {
        eprintln!("usage: visualizer INPUT OUTPUT ANSWER");
        process::exit(2);
    }
    let (input, output, answer) = (read_argument(1), read_argument(2), read_argument(3));
    let comparable = !output.is_empty() && !answer.is_empty();
    let mut outputs = sections(&output).into_iter();
    let mut answers = sections(&answer).into_iter();
    let mut tokens = input.split_whitespace();
    let mut mazes = Vec::new();
    while let Some(maze) = Maze::read(&mut tokens) {
        let (fault, notes) = if comparable {
            compare(outputs.next().unwrap_or(""), answers.next().unwrap_or(""))
        } else {
            (Fault::None, String::new())
        };
        mazes.push((fault, mazes.len() + 1, maze, notes));
    }
    mazes.sort_by_key(|&(fault, ..)| fault);
    let drawings = mazes
        .iter()
        .map(|(_, number, maze, notes)| maze.draw(*number, notes));
    // A reader that has seen enough may close the pipe, which is no failure.
    let _ = io::stdout().write_all(gather(drawings).as_bytes());
}
