//! Abbott's Revenge by relaxation: lower each state's distance to the goal
//! until nothing changes, then walk downhill from the forced step.

use std::io::{self, BufWriter, Read, Write};

const UNREACHED: usize = usize::MAX;

#[derive(Clone, Copy)]
struct State {
    row: usize,
    column: usize,
    /// Quarter turns clockwise from north.
    facing: usize,
}

impl State {
    fn new(row: &str, column: &str, facing: &str) -> Option<State> {
        Some(State {
            row: row.parse().ok()?,
            column: column.parse().ok()?,
            facing: "NESW".find(facing)?,
        })
    }

    /// Turns and takes one step, unless that leaves the grid.
    fn after(self, turn: char) -> Option<State> {
        let facing = (self.facing + "FR.L".find(turn)?) % 4;
        let (row, column) = match facing {
            0 => (self.row - 1, self.column),
            1 => (self.row, self.column + 1),
            2 => (self.row + 1, self.column),
            _ => (self.row, self.column - 1),
        };
        let on_grid = (1..=9).contains(&row) && (1..=9).contains(&column);
        on_grid.then_some(State {
            row,
            column,
            facing,
        })
    }

    fn index(self) -> usize {
        ((self.row - 1) * 9 + self.column - 1) * 4 + self.facing
    }
}

struct Maze<'a> {
    name: &'a str,
    start: State,
    goal: State,
    /// Every move that a sign allows, from one state to another.
    moves: Vec<(State, State)>,
}

impl<'a> Maze<'a> {
    fn read(lines: &mut impl Iterator<Item = &'a str>) -> Option<Maze<'a>> {
        let name = lines.next().filter(|&name| name != "END")?;
        let header: Vec<&str> = lines.next()?.split_whitespace().collect();
        let start = State::new(header[0], header[1], header[2])?;
        let goal = State::new(header[3], header[4], "N")?;
        let mut moves = Vec::new();
        for line in lines.take_while(|&line| line != "0") {
            let words: Vec<&str> = line.trim_end_matches('*').split_whitespace().collect();
            for sign in &words[2..] {
                let (facing, turns) = sign.split_at(1);
                let from = State::new(words[0], words[1], facing)?;
                moves.extend(
                    turns
                        .chars()
                        .filter_map(|turn| Some((from, from.after(turn)?))),
                );
            }
        }
        Some(Maze {
            name,
            start,
            goal,
            moves,
        })
    }

    fn distances_to_goal(&self) -> Vec<usize> {
        let mut distance = vec![UNREACHED; 9 * 9 * 4];
        for facing in 0..4 {
            distance[State {
                facing,
                ..self.goal
            }
            .index()] = 0;
        }
        let mut settled = false;
        while !settled {
            settled = true;
            for &(from, to) in &self.moves {
                let through = distance[to.index()].saturating_add(1);
                if through < distance[from.index()] {
                    distance[from.index()] = through;
                    settled = false;
                }
            }
        }
        distance
    }

    fn shortest_route(&self) -> Option<Vec<State>> {
        let distance = self.distances_to_goal();
        let mut here = self.start.after('F')?;
        if distance[here.index()] == UNREACHED {
            return None;
        }
        let mut route = vec![self.start, here];
        while distance[here.index()] > 0 {
            let onward = self
                .moves
                .iter()
                .filter(|(from, _)| from.index() == here.index());
            here = onward
                .map(|&(_, to)| to)
                .min_by_key(|to| distance[to.index()])?;
            route.push(here);
        }
        Some(route)
    }
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut lines = input.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(maze) = Maze::read(&mut lines) {
        writeln!(out, "{}", maze.name)?;
        let Some(route) = maze.shortest_route() else {
            writeln!(out, "  No Solution Possible")?;
            continue;
        };
        let show = |stop: &State| format!("({},{})", stop.row, stop.column);
        let stops: Vec<String> = route.iter().map(show).collect();
        for line in stops.chunks(10) {
            writeln!(out, "  {}", line.join(" "))?;
        }
    }
    out.flush()
}
