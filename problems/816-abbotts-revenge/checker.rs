//! `checker INPUT OUTPUT ANSWER` accepts any shortest legal route. It exits 0
//! for AC, 1 for WA, 2 for PE, and 3 if the input or the answer is at fault.

use std::cmp::Ordering;
use std::env;
use std::fs;
use std::process;

const NO_SOLUTION: &str = "No Solution Possible";
/// The step and the name of each facing, clockwise from north.
const FACINGS: [(Stop, &str); 4] = [
    ((-1, 0), "north"),
    ((0, 1), "east"),
    ((1, 0), "south"),
    ((0, -1), "west"),
];
/// The letter and the name of each turn, by quarter turns clockwise.
const TURNS: [(Option<char>, &str); 4] = [
    (Some('F'), "going forward"),
    (Some('R'), "a right turn"),
    (None, "turning back"),
    (Some('L'), "a left turn"),
];

enum Failure {
    WrongAnswer(String),
    Presentation(String),
    Jury(String),
}

/// A row and a column, which in an output may lie off the grid.
type Stop = (i64, i64);

fn show((row, column): Stop) -> String {
    format!("({row},{column})")
}

fn on_grid((row, column): Stop) -> bool {
    (1..=9).contains(&row) && (1..=9).contains(&column)
}

fn parse_stop(token: &str) -> Option<Stop> {
    let (row, column) = token
        .strip_prefix('(')?
        .strip_suffix(')')?
        .split_once(',')?;
    let number = |text: &str| text.parse::<i32>().ok().map(i64::from);
    // Printing it back rules out `+7` and `07`.
    Some((number(row)?, number(column)?)).filter(|&stop| show(stop) == token)
}

fn parse_crossing(row: &str, column: &str) -> Option<Stop> {
    Some((row.parse().ok()?, column.parse().ok()?)).filter(|&stop| on_grid(stop))
}

fn parse_facing(letter: &str) -> Option<usize> {
    ["N", "E", "S", "W"]
        .iter()
        .position(|&known| known == letter)
}

struct Maze<'a> {
    name: &'a str,
    start: Stop,
    facing: usize,
    goal: Stop,
    /// Whether a turn is allowed, by row, column, facing and quarter turns.
    signs: [[[[bool; 4]; 4]; 10]; 10],
}

impl<'a> Maze<'a> {
    /// Reads what follows the name.
    fn read(name: &'a str, lines: &mut impl Iterator<Item = &'a str>) -> Option<Maze<'a>> {
        let header: Vec<&str> = lines.next()?.split_whitespace().collect();
        let [row, column, facing, goal_row, goal_column] = header[..] else {
            return None;
        };
        let mut maze = Maze {
            name,
            start: parse_crossing(row, column)?,
            facing: parse_facing(facing)?,
            goal: parse_crossing(goal_row, goal_column)?,
            signs: Default::default(),
        };
        for line in lines.take_while(|&line| line != "0") {
            let mut words = line.strip_suffix('*')?.split_whitespace();
            let (row, column) = parse_crossing(words.next()?, words.next()?)?;
            for sign in words {
                let facing = parse_facing(sign.get(..1)?)?;
                for letter in sign[1..].chars() {
                    let turn = TURNS.iter().position(|turn| turn.0 == Some(letter))?;
                    maze.signs[row as usize][column as usize][facing][turn] = true;
                }
            }
        }
        Some(maze)
    }

    /// The facing after a step, or why it is illegal. `facing` is `None` before
    /// the first step, which is forced.
    fn try_step(&self, from: Stop, to: Stop, facing: Option<usize>) -> Result<usize, String> {
        if !on_grid(to) {
            return Err("it leaves the grid".into());
        }
        let offset = (to.0 - from.0, to.1 - from.1);
        let Some(heading) = FACINGS.iter().position(|facing| facing.0 == offset) else {
            return Err("the two stops are not neighbours".into());
        };
        let Some(facing) = facing else {
            if heading != self.facing {
                return Err(format!("the first step must go {}", FACINGS[self.facing].1));
            }
            return Ok(heading);
        };
        let turn = (heading + 4 - facing) % 4;
        if self.signs[from.0 as usize][from.1 as usize][facing][turn] {
            return Ok(heading);
        }
        let (place, action, facing) = (show(from), TURNS[turn].1, FACINGS[facing].1);
        Err(format!(
            "no sign at {place} allows {action} when facing {facing}"
        ))
    }

    /// The index of the first stop that is reached illegally, and why.
    fn first_illegal_step(&self, route: &[Stop]) -> Option<(usize, String)> {
        if *route.first()? != self.start {
            let (found, start) = (show(route[0]), show(self.start));
            return Some((
                0,
                format!("step 0 is illegal: the route starts at {found}, not at {start}"),
            ));
        }
        let mut facing = None;
        for (step, pair) in (1..).zip(route.windows(2)) {
            match self.try_step(pair[0], pair[1], facing) {
                Ok(heading) => facing = Some(heading),
                Err(reason) => {
                    let (from, to) = (show(pair[0]), show(pair[1]));
                    return Some((
                        step,
                        format!("step {step}, {from} to {to}, is illegal: {reason}"),
                    ));
                }
            }
        }
        None
    }

    /// The goal counts only after the first step.
    fn ends_at_goal(&self, route: &[Stop]) -> bool {
        route.len() > 1 && route.last() == Some(&self.goal)
    }
}

/// What is left to read of an output, taken word by word whatever the layout.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn peek(self) -> Option<&'a str> {
        self.0.split_ascii_whitespace().next()
    }

    fn take(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        let rest = self.0.trim_start_matches(|c: char| c.is_ascii_whitespace());
        self.0 = &rest[word.len()..];
        Some(word)
    }

    /// Takes all the words of a phrase, or none.
    fn take_phrase(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let found = phrase
            .split_ascii_whitespace()
            .all(|word| ahead.take() == Some(word));
        if found {
            *self = ahead;
        }
        found
    }

    fn take_stops(&mut self) -> Vec<Stop> {
        let mut stops = Vec::new();
        while let Some(stop) = self.peek().and_then(parse_stop) {
            stops.push(stop);
            self.take();
        }
        stops
    }
}

/// A legal route to the goal, or `None` for `No Solution Possible`.
type Reply = Option<Vec<Stop>>;

/// Makes foreign text safe for a one-line message.
fn quote(text: &str) -> String {
    const LIMIT: usize = 40;
    let printable = |c: char| {
        if c.is_ascii_graphic() || c == ' ' {
            c
        } else {
            '?'
        }
    };
    let shown: String = text.chars().take(LIMIT).map(printable).collect();
    let cut = if text.chars().nth(LIMIT).is_some() {
        "..."
    } else {
        ""
    };
    format!("`{shown}{cut}`")
}

fn about(index: usize, maze: &Maze, message: &str) -> String {
    format!("maze {} {}: {message}", index + 1, quote(maze.name))
}

fn read_mazes(input: &str) -> Result<Vec<Maze<'_>>, String> {
    let mut lines = input.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut mazes = Vec::new();
    while let Some(name) = lines.next().filter(|&name| name != "END") {
        let malformed = || format!("maze {} {} is malformed", mazes.len() + 1, quote(name));
        let maze = Maze::read(name, &mut lines).ok_or_else(malformed)?;
        mazes.push(maze);
    }
    if mazes.is_empty() {
        return Err("there is no maze".into());
    }
    Ok(mazes)
}

fn read_reply(maze: &Maze, words: &mut Words) -> Result<Reply, String> {
    let found = |words: &Words| words.peek().map_or("nothing".to_string(), quote);
    for word in maze.name.split_ascii_whitespace() {
        if !words.take_phrase(word) {
            return Err(format!("expected the maze's name, found {}", found(words)));
        }
    }
    if words.take_phrase(NO_SOLUTION) {
        return Ok(None);
    }
    let route = words.take_stops();
    let Some(&end) = route.last() else {
        return Err(format!(
            "expected a route or `{NO_SOLUTION}`, found {}",
            found(words)
        ));
    };
    if let Some((_, reason)) = maze.first_illegal_step(&route) {
        return Err(reason);
    }
    if maze.ends_at_goal(&route) {
        return Ok(Some(route));
    }
    let step = route.len();
    Err(if words.peek().is_some_and(|word| word.starts_with('(')) {
        format!("step {step} is illegal: {} is not a stop", found(words))
    } else if step == 1 {
        "step 1 is missing: the first step is forced".to_string()
    } else {
        let (end, goal) = (show(end), show(maze.goal));
        format!(
            "step {} ends the route at {end}, but the goal is {goal}",
            step - 1
        )
    })
}

fn expect_end(mazes: &[Maze], words: Words) -> Result<(), String> {
    let Some(extra) = words.peek() else {
        return Ok(());
    };
    let last = mazes.len() - 1;
    let message = format!("{} follows the last maze", quote(extra));
    Err(about(last, &mazes[last], &message))
}

fn read_answers(mazes: &[Maze], answer: &str) -> Result<Vec<Reply>, String> {
    let mut words = Words(answer);
    let mut replies = Vec::new();
    for (index, maze) in mazes.iter().enumerate() {
        replies.push(read_reply(maze, &mut words).map_err(|why| about(index, maze, &why))?);
    }
    expect_end(mazes, words)?;
    Ok(replies)
}

fn compare(index: usize, maze: &Maze, reply: &Reply, answer: &Reply) -> Result<(), Failure> {
    let wrong = |why: String| Err(Failure::WrongAnswer(about(index, maze, &why)));
    let jury = |why: String| Err(Failure::Jury(about(index, maze, &why)));
    let steps = |reply: &Reply| reply.as_ref().map(|route| route.len() - 1);
    match (steps(reply), steps(answer)) {
        (None, None) => Ok(()),
        (None, Some(best)) => wrong(format!(
            "`{NO_SOLUTION}`, but a route reaches the goal at step {best}"
        )),
        (Some(taken), None) => jury(format!(
            "the answer has no route, but the output's is legal and ends at step {taken}"
        )),
        (Some(taken), Some(best)) => match taken.cmp(&best) {
            Ordering::Equal => Ok(()),
            Ordering::Greater => wrong(format!(
                "the route takes {taken} steps, but the shortest takes {best}"
            )),
            Ordering::Less => jury(format!(
                "the answer takes {best} steps, but the output's legal route takes {taken}"
            )),
        },
    }
}

/// The lines that a reply should take, each with words for where it is.
fn layout(maze: &Maze, reply: &Reply) -> Vec<(String, String)> {
    let mut lines = vec![(maze.name.to_string(), "the name alone".to_string())];
    let Some(route) = reply else {
        lines.push((
            format!("  {NO_SOLUTION}"),
            format!("two spaces and `{NO_SOLUTION}`"),
        ));
        return lines;
    };
    for (first, chunk) in (1..).step_by(10).zip(route.chunks(10)) {
        let stops: Vec<String> = chunk.iter().map(|&stop| show(stop)).collect();
        let last = first + stops.len() - 1;
        let description = format!("two spaces and stops {first} to {last}, one space apart");
        lines.push((format!("  {}", stops.join(" ")), description));
    }
    lines
}

/// Every word is known to be right, so only white space can follow these lines.
fn check_layout(mazes: &[Maze], replies: &[Reply], output: &str) -> Result<(), String> {
    let mut lines = output.lines().map(str::trim_end);
    let mut number = 0;
    for (index, (maze, reply)) in mazes.iter().zip(replies).enumerate() {
        for (expected, description) in layout(maze, reply) {
            number += 1;
            if lines.next() != Some(&expected) {
                return Err(about(
                    index,
                    maze,
                    &format!("line {number} should be {description}"),
                ));
            }
        }
    }
    Ok(())
}

fn read_argument(position: usize, role: &str) -> Result<String, Failure> {
    let usage = || Failure::Jury("usage: checker INPUT OUTPUT ANSWER".into());
    let bytes = fs::read(env::args_os().nth(position).ok_or_else(usage)?)
        .map_err(|error| Failure::Jury(format!("cannot read the {role}: {error}")))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn check() -> Result<(), Failure> {
    let input = read_argument(1, "input")?;
    let output = read_argument(2, "output")?;
    let answer = read_argument(3, "answer")?;
    let mazes = read_mazes(&input).map_err(|why| Failure::Jury(format!("bad input: {why}")))?;
    let answers =
        read_answers(&mazes, &answer).map_err(|why| Failure::Jury(format!("bad answer: {why}")))?;

    let mut words = Words(&output);
    let mut replies = Vec::new();
    for (index, (maze, answer)) in mazes.iter().zip(&answers).enumerate() {
        let reply = read_reply(maze, &mut words)
            .map_err(|why| Failure::WrongAnswer(about(index, maze, &why)))?;
        compare(index, maze, &reply, answer)?;
        replies.push(reply);
    }
    expect_end(&mazes, words).map_err(Failure::WrongAnswer)?;
    // The layout comes last, because a wrong answer anywhere outranks it.
    check_layout(&mazes, &replies, &output).map_err(Failure::Presentation)
}

fn main() {
    let (status, message) = match check() {
        Ok(()) => return,
        Err(Failure::WrongAnswer(message)) => (1, message),
        Err(Failure::Presentation(message)) => (2, message),
        Err(Failure::Jury(message)) => (3, message),
    };
    eprintln!("{message}");
    process::exit(status);
}
