//! `visualizer INPUT OUTPUT ANSWER` draws each maze with the route from OUTPUT,
//! or else from ANSWER, and marks the first illegal step. The mazes at fault
//! come first.

use std::env;
use std::fs;
use std::io::{self, Write};
use std::process;

const COLUMNS: usize = 76;
const MOST_LINES: usize = 40;
/// A crossing takes five columns, and the arrow to the next one three.
const LABEL_WIDTH: usize = 5;
const PITCH: i64 = 8;
/// Without a bound, every maze would search all of a huge garbled output.
const MOST_BYTES_SEARCHED: usize = 8192;
const LEGEND: &str = "S start, G goal, X illegal, o has signs. Numbers are steps; + means more.\n";

const PLAIN: &str = "0";
const DIM: &str = "2";
const ROUTE_COLOUR: &str = "36";
const END_COLOUR: &str = "1;33";
const FAULT_COLOUR: &str = "1;31";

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

/// What an output says about one maze.
#[derive(Default)]
struct Reply<'a> {
    route: Vec<Stop>,
    no_solution: bool,
    /// A word after the route that starts like a stop but is not one.
    broken_stop: Option<&'a str>,
    /// The reply as it was written, from the end of the one before.
    text: &'a str,
}

impl<'a> Reply<'a> {
    /// Searches ahead for the name, so that one garbled reply spoils no other.
    fn find(name: &str, words: &mut Words<'a>) -> Reply<'a> {
        let mut end = words.0.len().min(MOST_BYTES_SEARCHED + name.len());
        while !words.0.is_char_boundary(end) {
            end -= 1;
        }
        let mut window = Words(&words.0[..end]);
        while !window.take_phrase(name) {
            if window.take().is_none() {
                return Reply::default();
            }
        }
        let mut ahead = Words(&words.0[end - window.0.len()..]);
        let no_solution = ahead.take_phrase(NO_SOLUTION);
        let route = ahead.take_stops();
        let text = &words.0[..words.0.len() - ahead.0.len()];
        *words = ahead;
        let broken_stop = ahead.peek().filter(|word| word.starts_with('('));
        Reply {
            route,
            no_solution,
            broken_stop,
            text,
        }
    }

    fn lines(&self) -> impl Iterator<Item = &'a str> {
        self.text.lines().map(str::trim_end)
    }
}

/// What is wrong with a reply's own route, in words.
fn route_fault(maze: &Maze, reply: &Reply) -> Option<String> {
    if let Some((_, reason)) = maze.first_illegal_step(&reply.route) {
        return Some(reason);
    }
    if let Some(word) = reply.broken_stop {
        let step = reply.route.len();
        return Some(format!(
            "step {step} is illegal: `{}` is not a stop",
            excerpt(word, 30)
        ));
    }
    let end = show(*reply.route.last()?);
    if reply.route.len() == 1 {
        return Some("step 1 is missing: the first step is forced".into());
    }
    (!maze.ends_at_goal(&reply.route))
        .then(|| format!("the route ends at {end}, which is not the goal"))
}

/// How an output's reply compares with the answer's, in the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Route,
    Layout,
    None,
}

fn compare(maze: &Maze, output: &Reply, answer: &Reply) -> (Fault, String) {
    if let Some(reason) = route_fault(maze, output) {
        return (Fault::Route, reason);
    }
    let steps = |reply: &Reply| reply.route.len().checked_sub(1);
    let reason = match (steps(output), steps(answer)) {
        (None, _) if !output.no_solution => "the output has no reply for this maze".into(),
        (None, Some(_)) => format!("the output says `{NO_SOLUTION}`, but there is a route"),
        (Some(_), None) if answer.no_solution => format!("the answer says `{NO_SOLUTION}`"),
        (Some(taken), Some(best)) if taken != best => {
            format!("the route takes {taken} steps, but the answer takes {best}")
        }
        _ => {
            // Tied routes differ only in their digits, so mask those.
            let shape = |line: &str| line.replace(|c: char| c.is_ascii_digit(), "0");
            if answer.text.is_empty() || output.lines().map(shape).eq(answer.lines().map(shape)) {
                return (Fault::None, String::new());
            }
            return (
                Fault::Layout,
                "the reply is right, but the text around it is not".into(),
            );
        }
    };
    (Fault::Route, reason)
}

/// The whole grid, with room around it for a step that leads off it.
struct Canvas([[Glyph; COLUMNS]; 19]);

impl Canvas {
    /// Writes `text` centred between two stops, or on one if they are the same.
    fn write(&mut self, from: Stop, to: Stop, text: &str, colour: &'static str) {
        let y = (from.0 + to.0 - 1) as usize;
        let centre = ((from.1 + to.1) * PITCH / 2 - 2) as usize;
        for (x, character) in (centre - text.len() / 2..).zip(text.chars()) {
            if character != ' ' {
                self.0[y][x] = (character, colour);
            }
        }
    }
}

/// The steps at which the route is at a crossing, as far as they fit.
fn label(maze: &Maze, legal: &[Stop], crossing: Stop, illegal: bool) -> String {
    let marks = [
        (crossing == maze.start, 'S'),
        (crossing == maze.goal, 'G'),
        (illegal, 'X'),
    ];
    let marks: String = marks
        .iter()
        .filter(|mark| mark.0)
        .map(|mark| mark.1)
        .collect();
    let visits = (1..legal.len()).filter(|&step| legal[step] == crossing);
    let steps: Vec<String> = visits
        .take(LABEL_WIDTH)
        .map(|step| step.to_string())
        .collect();
    let separator = if marks.is_empty() || steps.is_empty() {
        ""
    } else {
        ":"
    };
    for shown in (1..=steps.len()).rev() {
        let more = if shown < steps.len() { "+" } else { "" };
        let text = format!("{marks}{separator}{}{more}", steps[..shown].join(","));
        if text.len() <= LABEL_WIDTH {
            return text;
        }
    }
    marks + if steps.is_empty() { "" } else { "+" }
}

fn draw_arrows(canvas: &mut Canvas, legal: &[Stop]) {
    let mut steps: Vec<(Stop, Stop)> = legal.windows(2).map(|pair| (pair[0], pair[1])).collect();
    steps.sort_unstable();
    steps.dedup();
    for &(from, to) in &steps {
        let arrow = match (to.0 - from.0, to.1 - from.1, steps.contains(&(to, from))) {
            (0, _, true) => "<->",
            (0, 1, _) => "-->",
            (0, _, _) => "<--",
            (_, _, true) => "^v",
            (1, _, _) => "v",
            _ => "^",
        };
        canvas.write(from, to, arrow, ROUTE_COLOUR);
    }
}

/// Draws the route up to its first illegal step, on the part of the grid in use.
fn draw_grid(maze: &Maze, route: &[Stop]) -> String {
    let illegal_step = maze.first_illegal_step(route).map(|(step, _)| step);
    let legal = &route[..illegal_step.unwrap_or(route.len())];
    let illegal_stop = illegal_step.map(|step| route[step]);
    let has_signs =
        |(row, column): Stop| maze.signs[row as usize][column as usize] != [[false; 4]; 4];

    let crossings = (1..=9).flat_map(|row| (1..=9).map(move |column| (row, column)));
    let mut used: Vec<Stop> = crossings.filter(|&crossing| has_signs(crossing)).collect();
    used.extend([maze.start, maze.goal].iter().chain(legal));
    used.extend(illegal_stop.filter(|&stop| on_grid(stop)));
    let (mut top, mut bottom, mut left, mut right) = (9, 1, 9, 1);
    for (row, column) in used {
        (top, bottom) = (row.min(top), row.max(bottom));
        (left, right) = (column.min(left), column.max(right));
    }
    let place = |(row, column): Stop| (row - top + 1, column - left + 1);

    let mut canvas = Canvas([[(' ', PLAIN); COLUMNS]; 19]);
    draw_arrows(
        &mut canvas,
        &legal.iter().map(|&stop| place(stop)).collect::<Vec<_>>(),
    );
    // An illegal step to a neighbour is marked on the way there, and any other
    // at its end or, if that is off the grid, at its start.
    let mut marked = illegal_stop.filter(|&stop| on_grid(stop));
    if let (Some(&from), Some(to)) = (legal.last(), illegal_stop) {
        let offset = (to.0 - from.0, to.1 - from.1);
        match FACINGS.iter().position(|facing| facing.0 == offset) {
            Some(heading) => {
                let arrow = ["^X^", "XX>", "vXv", "<XX"][heading];
                canvas.write(place(from), place(to), arrow, FAULT_COLOUR);
                marked = None;
            }
            None => marked = marked.or(Some(from)),
        }
    }
    for row in top..=bottom {
        canvas.0[2 * (row - top) as usize + 1][0] = ((b'0' + row as u8) as char, DIM);
        for column in left..=right {
            let crossing = (row, column);
            let text = label(maze, legal, crossing, marked == Some(crossing));
            let (text, colour) = match text.as_str() {
                "" if has_signs(crossing) => ("o", DIM),
                "" => (".", DIM),
                text if text.contains('X') => (text, FAULT_COLOUR),
                text if text.starts_with(['S', 'G']) => (text, END_COLOUR),
                text => (text, PLAIN),
            };
            canvas.write(place(crossing), place(crossing), text, colour);
        }
    }

    let heading: String = (left..=right)
        .map(|column| format!("{column:7} "))
        .collect();
    let mut drawing = format!("\x1b[{DIM}m{}\x1b[0m\n", heading.trim_end());
    let last = 2 * (bottom - top + 1) as usize;
    for (y, glyphs) in canvas.0[..=last].iter().enumerate() {
        let line = paint(glyphs);
        if line != "\n" || (1..last).contains(&y) {
            drawing += &line;
        }
    }
    drawing
}

/// A fault as a sentence in red, broken after the colon if it is too wide.
fn draw_note(note: &str) -> String {
    let sentence = format!("{}{}.", note[..1].to_uppercase(), &note[1..]);
    let parts = if sentence.len() > COLUMNS { 2 } else { 1 };
    let text = sentence.replacen(": ", ":\n", parts - 1);
    let paint_line = |line| format!("\x1b[{FAULT_COLOUR}m{}\x1b[0m\n", excerpt(line, COLUMNS));
    text.lines().map(paint_line).collect()
}

/// `output` is `None` when there is no output at all, as before a first run.
fn draw(number: usize, maze: &Maze, output: Option<&Reply>, answer: &Reply) -> (Fault, String) {
    let (fault, note) = match output {
        Some(output) => compare(maze, output, answer),
        None => (Fault::None, route_fault(maze, answer).unwrap_or_default()),
    };
    let (route, source) = match output {
        Some(output) if !output.route.is_empty() => (&output.route, "the output's route"),
        _ if !answer.route.is_empty() => (&answer.route, "the answer's route"),
        _ if answer.no_solution => (&answer.route, "no solution"),
        _ => (&answer.route, "no route given"),
    };
    let name = excerpt(maze.name, 24);
    let facing = FACINGS[maze.facing].1;
    let mut drawing = format!("Maze {number}, {name}: leaving S {facing}, {source}\n");
    if !note.is_empty() {
        drawing += &draw_note(&note);
    }
    (fault, drawing + &draw_grid(maze, route))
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
    let mut lines = input.lines().map(str::trim).filter(|line| !line.is_empty());
    let (mut output_words, mut answer_words) = (Words(&output), Words(&answer));
    let mut drawings = Vec::new();
    while let Some(name) = lines.next().filter(|&name| name != "END") {
        let Some(maze) = Maze::read(name, &mut lines) else {
            break;
        };
        let given = Reply::find(name, &mut output_words);
        let given = (!output.is_empty()).then_some(&given);
        let expected = Reply::find(name, &mut answer_words);
        drawings.push(draw(drawings.len() + 1, &maze, given, &expected));
    }
    drawings.sort_by_key(|&(fault, _)| fault);
    if let Some((_, first)) = drawings.first_mut() {
        *first += LEGEND;
    }
    let page = gather(drawings.into_iter().map(|(_, text)| text));
    // A reader that has seen enough may close the pipe, which is no failure.
    let _ = io::stdout().write_all(page.as_bytes());
}
