//! `generator SEED SIZE` prints one Abbott's Revenge input: one or two mazes of
//! 2×2 or 3×3 crossings at size 1, and about 500 of 9×9 at size 100.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::env;
use std::io::{self, BufWriter, Write};
use std::process;

const FACINGS: [char; 4] = ['N', 'E', 'S', 'W'];
/// Each turn's letter, and its quarter turns clockwise.
const TURNS: [(char, usize); 3] = [('L', 3), ('F', 0), ('R', 1)];
/// Names that trip up a careless reader.
const AWKWARD_NAMES: [&str; 7] = [
    "0",
    "ENDLESS",
    "END 2",
    "end",
    "1 1 N 2 2",
    "Two Words",
    "A name of far more than twenty letters",
];

/// A row and a column.
type Crossing = (usize, usize);
/// A crossing and an index into `FACINGS`.
type State = (Crossing, usize);
/// The turns allowed in each state.
type Signs = BTreeMap<State, BTreeSet<(char, usize)>>;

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

/// Turns and takes one step, which may end just off the grid.
fn advance(((row, column), facing): State, quarter_turns: usize) -> State {
    let facing = (facing + quarter_turns) % 4;
    let crossing = match facing {
        0 => (row - 1, column),
        1 => (row, column + 1),
        2 => (row + 1, column),
        _ => (row, column - 1),
    };
    (crossing, facing)
}

/// A block of crossings, at times in the far corner, where indices run out.
fn random_area(random: &mut Random, height: usize, width: usize) -> Vec<Crossing> {
    let far = random.chance(25);
    let (top, left) = if far {
        (10 - height, 10 - width)
    } else {
        (1, 1)
    };
    (top..top + height)
        .flat_map(|row| (left..left + width).map(move |column| (row, column)))
        .collect()
}

/// Signs for one winding walk. Scattered signs alone seldom make a route that
/// is long or that crosses itself.
fn plant_walk(random: &mut Random, area: &[Crossing], mut state: State) -> Signs {
    let mut signs = Signs::new();
    while area.contains(&state.0) {
        let mut turns = TURNS;
        random.shuffle(&mut turns);
        let Some(&turn) = turns.iter().find(|turn| {
            let next = advance(state, turn.1);
            area.contains(&next.0) && !signs.contains_key(&next)
        }) else {
            break;
        };
        signs.entry(state).or_default().insert(turn);
        state = advance(state, turn.1);
    }
    signs
}

fn scatter_signs(random: &mut Random, area: &[Crossing], signs: &mut Signs) {
    let density = random.pick(&[0, 0, 3, 10, 30, 50, 70, 100]);
    let may_lead_out = random.chance(30);
    for &crossing in area {
        for facing in 0..4 {
            for turn in TURNS {
                let inside = area.contains(&advance((crossing, facing), turn.1).0);
                if (inside || may_lead_out) && random.chance(density) {
                    signs.entry((crossing, facing)).or_default().insert(turn);
                }
            }
        }
    }
}

/// The crossings of the area that can be reached, the nearest first.
fn reachable(area: &[Crossing], signs: &Signs, first: State) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    let mut seen = BTreeSet::new();
    let mut queue = VecDeque::from([first]);
    while let Some(state) = queue.pop_front() {
        if area.contains(&state.0) && seen.insert(state) {
            if !crossings.contains(&state.0) {
                crossings.push(state.0);
            }
            let turns = signs.get(&state).into_iter().flatten();
            queue.extend(turns.map(|turn| advance(state, turn.1)));
        }
    }
    crossings
}

/// The lines of signs, with the crossings, signs and turns in any order.
fn sign_lines(random: &mut Random, area: &[Crossing], signs: &Signs) -> Vec<String> {
    let mut lines = Vec::new();
    for &(row, column) in area {
        let mut words = Vec::new();
        for (facing, &letter) in FACINGS.iter().enumerate() {
            if let Some(turns) = signs.get(&((row, column), facing)) {
                let mut word = vec![letter];
                word.extend(turns.iter().map(|turn| turn.0));
                random.shuffle(&mut word[1..]);
                words.push(word.iter().collect::<String>());
            }
        }
        random.shuffle(&mut words);
        if !words.is_empty() {
            lines.push(format!("{row} {column} {} *", words.join(" ")));
        }
    }
    if random.chance(25) {
        random.shuffle(&mut lines);
    }
    lines
}

fn write_maze(out: &mut impl Write, random: &mut Random, area: &[Crossing]) -> io::Result<()> {
    let may_step_out = random.chance(10);
    let (start, first) = loop {
        let start = (random.pick(area), random.between(0, 3));
        let first = advance(start, 0);
        if may_step_out || area.contains(&first.0) {
            break (start.0, first);
        }
    };
    let mut signs = Signs::new();
    if random.chance(75) {
        signs = plant_walk(random, area, first);
    }
    scatter_signs(random, area, &mut signs);
    let reached = reachable(area, &signs, first);
    let goal = match (random.between(1, 100), reached.as_slice()) {
        (1..=50, &[.., farthest]) => farthest,
        (51..=55, &[nearest, ..]) => nearest,
        (56..=70, _) => start,
        _ => random.pick(area),
    };
    let facing = FACINGS[first.1];
    writeln!(
        out,
        "{} {} {facing} {} {}",
        start.0, start.1, goal.0, goal.1
    )?;
    for line in sign_lines(random, area, &signs) {
        writeln!(out, "{line}")?;
    }
    writeln!(out, "0")
}

fn main() -> io::Result<()> {
    let Some((seed, size)) = arguments() else {
        eprintln!("usage: generator SEED SIZE, with SIZE from 1 to 100");
        process::exit(2);
    };
    let mut random = Random(seed ^ ((size as u64) << 32));
    let limit = (3 + size / 10).min(9);
    let mut out = BufWriter::new(io::stdout().lock());
    // Small inputs vary freely. From size 13, more and more mazes are at the
    // limit, so that the cost follows SIZE and grows large enough to measure.
    let at_limit = size.pow(3) / 2000;
    for number in 1..=at_limit + random.between(1, 2) {
        if random.chance(20) {
            writeln!(out, "{}", random.pick(&AWKWARD_NAMES))?;
        } else {
            writeln!(out, "Maze{number}")?;
        }
        let least = if number <= at_limit {
            limit
        } else {
            limit.div_ceil(2)
        };
        let (height, width) = (random.between(least, limit), random.between(least, limit));
        let area = random_area(&mut random, height, width);
        write_maze(&mut out, &mut random, &area)?;
    }
    writeln!(out, "END")?;
    out.flush()
}
