//! Abbott's Revenge by breadth-first search over (row, column, facing).

use std::io::{self, BufRead, BufWriter, Write};

/// Rows and columns 1 to 9, inside a frame so that no step needs a range check.
const SIDE: usize = 11;
const CROSSINGS: usize = SIDE * SIDE;
/// The steps north, east, south and west. Facings count in this order.
const STEPS: [isize; 4] = [-(SIDE as isize), 1, SIDE as isize, -1];
/// Forward, left and right, as quarter turns clockwise.
const TURNS: [usize; 3] = [0, 3, 1];

/// A crossing's signs are 16 bits, with bit `4 * facing + turn` set if that turn
/// is allowed. These are the bits that each letter speaks of.
const FACING_BITS: [u16; 256] = table(b"NESW", &[0x000f, 0x00f0, 0x0f00, 0xf000]);
const TURN_BITS: [u16; 256] = table(b"FRL", &[0x1111, 0x2222, 0x8888]);

const fn table(letters: &[u8], values: &[u16]) -> [u16; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < letters.len() {
        table[letters[index] as usize] = values[index];
        index += 1;
    }
    table
}

struct Maze {
    name: Vec<u8>,
    start: usize,
    facing: usize,
    goal: usize,
    /// The frame has no signs, so a step off the grid is a dead end.
    signs: [u16; CROSSINGS],
}

impl Maze {
    fn read(input: &mut impl BufRead) -> Option<Maze> {
        let mut line = Vec::new();
        let name = next_line(input, &mut line)?.to_vec();
        if name == b"END" {
            return None;
        }
        let mut header = next_line(input, &mut line)?.iter();
        let mut maze = Maze {
            name,
            start: next_crossing(&mut header)?,
            facing: next_facing(&mut header)?,
            goal: next_crossing(&mut header)?,
            signs: [0; CROSSINGS],
        };
        while let Some(text) = next_line(input, &mut line) {
            let mut bytes = text.iter();
            // The closing `0` is too short to be a crossing.
            let Some(crossing) = next_crossing(&mut bytes) else {
                break;
            };
            maze.signs[crossing] |= parse_signs(bytes.as_slice());
        }
        Some(maze)
    }

    /// The crossings on a shortest route, from the start to the goal.
    fn shortest_route(&self) -> Option<Vec<usize>> {
        let mut seen = [[false; 4]; CROSSINGS];
        // Each entry is a crossing, a facing, and the entry that led to it.
        let mut queue = [(0, 0, 0); 4 * CROSSINGS];
        let first = step(self.start, self.facing);
        seen[first][self.facing] = true;
        queue[0] = (first, self.facing, 0);
        let (mut head, mut tail) = (0, 1);
        while queue[head].0 != self.goal {
            let (crossing, facing, _) = queue[head];
            let allowed = (self.signs[crossing] >> (4 * facing)) & 0xf;
            if allowed != 0 {
                for turn in TURNS {
                    let facing = (facing + turn) % 4;
                    let next = step(crossing, facing);
                    let is_new = (allowed & (1 << turn) != 0) & !seen[next][facing];
                    // Always writing, and keeping only what is new, saves a branch.
                    seen[next][facing] |= is_new;
                    queue[tail] = (next, facing, head);
                    tail += usize::from(is_new);
                }
            }
            head += 1;
            if head == tail {
                return None;
            }
        }
        let mut route = vec![self.goal];
        while head != 0 {
            head = queue[head].2;
            route.push(queue[head].0);
        }
        route.push(self.start);
        route.reverse();
        Some(route)
    }
}

fn step(crossing: usize, facing: usize) -> usize {
    (crossing as isize + STEPS[facing]) as usize
}

/// Looks letters up, which is faster than branches that cannot be predicted.
fn parse_signs(text: &[u8]) -> u16 {
    let mut signs = 0;
    let mut facing = 0;
    for &byte in text {
        // A space ends a sign, and its facing with it.
        facing = (facing | FACING_BITS[byte as usize]) * u16::from(byte > b' ');
        signs |= facing & TURN_BITS[byte as usize];
    }
    signs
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

fn next_symbol<'a>(bytes: &mut impl Iterator<Item = &'a u8>) -> Option<u8> {
    bytes.find(|&&byte| byte > b' ').copied()
}

fn next_facing<'a>(bytes: &mut impl Iterator<Item = &'a u8>) -> Option<usize> {
    let letter = next_symbol(bytes)?;
    b"NESW".iter().position(|&known| known == letter)
}

fn next_crossing<'a>(bytes: &mut impl Iterator<Item = &'a u8>) -> Option<usize> {
    let row = next_symbol(bytes)? - b'0';
    let column = next_symbol(bytes)? - b'0';
    Some(row as usize * SIDE + column as usize)
}

fn main() -> io::Result<()> {
    let mut input = io::stdin().lock();
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(maze) = Maze::read(&mut input) {
        out.write_all(&maze.name)?;
        writeln!(out)?;
        let Some(route) = maze.shortest_route() else {
            writeln!(out, "  No Solution Possible")?;
            continue;
        };
        for stops in route.chunks(10) {
            write!(out, " ")?;
            for stop in stops {
                write!(out, " ({},{})", stop / SIDE, stop % SIDE)?;
            }
            writeln!(out)?;
        }
    }
    out.flush()
}
