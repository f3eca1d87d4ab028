//! Exits 0 if stdin is a strictly legal Slash Maze input. Otherwise it names
//! the first line at fault and exits 1.

use std::io::{self, Read};
use std::process;
use std::str::SplitTerminator;

const MAX_SIDE: usize = 75;

struct Lines<'a> {
    rest: SplitTerminator<'a, char>,
    /// The number of the line last asked for, which is the one at fault.
    number: usize,
}

impl<'a> Lines<'a> {
    fn take(&mut self, wanted: &str) -> Result<&'a str, String> {
        self.number += 1;
        let line = self.rest.next();
        line.ok_or_else(|| format!("the input ends where {wanted} should be"))
    }
}

fn side(token: &str, name: &str) -> Result<usize, String> {
    match token.parse::<usize>() {
        // Printing it back rules out `+7` and `07`.
        Ok(side @ 1..=MAX_SIDE) if side.to_string() == token => Ok(side),
        _ => Err(format!("the {name} must be a number from 1 to {MAX_SIDE}")),
    }
}

fn validate_row(row: &str, width: usize) -> Result<(), String> {
    if let Some(stray) = row.chars().find(|&wall| wall != '/' && wall != '\\') {
        return Err(format!("a row holds only / and \\, not {stray:?}"));
    }
    if row.len() != width {
        return Err(format!("the row's width is {}, not {width}", row.len()));
    }
    Ok(())
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    loop {
        let header = lines.take("`w h` or `0 0`")?;
        if header == "0 0" {
            break;
        }
        let (width, height) = header.split_once(' ').ok_or("expected `w h` or `0 0`")?;
        let width = side(width, "width")?;
        for _ in 0..side(height, "height")? {
            validate_row(lines.take("a row")?, width)?;
        }
    }
    if lines.number == 1 {
        return Err("there is no maze before `0 0`".into());
    }
    match lines.take("nothing") {
        Ok(_) => Err("nothing may follow `0 0`".into()),
        Err(_) => Ok(()),
    }
}

fn main() {
    let mut bytes = Vec::new();
    if let Err(error) = io::stdin().read_to_end(&mut bytes) {
        eprintln!("cannot read the input: {error}");
        process::exit(1);
    }
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = Lines {
        rest: text.split_terminator('\n'),
        number: 0,
    };
    if let Err(reason) = validate(&mut lines) {
        eprintln!("line {}: {reason}", lines.number);
        process::exit(1);
    }
}
