//! Exits 0 if stdin is a strictly legal Abbott's Revenge input. Otherwise it
//! names the first line at fault and exits 1.

use std::io::{self, Read};
use std::process;
use std::str::SplitTerminator;

const FACINGS: [&str; 4] = ["N", "E", "S", "W"];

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

fn validate_name(name: &str) -> Result<(), String> {
    let is_stray = |&c: &char| c != ' ' && !c.is_ascii_alphanumeric();
    if let Some(stray) = name.chars().find(is_stray) {
        return Err(format!(
            "a name holds only letters, digits and spaces, not {stray:?}"
        ));
    }
    if name.is_empty() || name.trim() != name {
        return Err("a name must start and end with a letter or a digit".into());
    }
    Ok(())
}

fn validate_crossing(row: &str, column: &str) -> Result<(), String> {
    match (row.as_bytes(), column.as_bytes()) {
        ([b'1'..=b'9'], [b'1'..=b'9']) => Ok(()),
        _ => Err("a row and a column must be numbers from 1 to 9".into()),
    }
}

fn validate_header(line: &str) -> Result<(), String> {
    let words: Vec<&str> = line.split(' ').collect();
    let [row, column, facing, goal_row, goal_column] = words[..] else {
        return Err("expected `row column direction goal_row goal_column`".into());
    };
    if !FACINGS.contains(&facing) {
        return Err("the direction must be N, E, S or W".into());
    }
    validate_crossing(row, column)?;
    validate_crossing(goal_row, goal_column)
}

fn validate_signs(signs: &[&str]) -> Result<(), String> {
    if signs.is_empty() {
        return Err("a crossing that is listed needs a sign".into());
    }
    for (index, sign) in signs.iter().enumerate() {
        let Some(facing) = FACINGS.iter().find(|&&facing| sign.starts_with(facing)) else {
            return Err("a sign must start with N, E, S or W".into());
        };
        if signs[..index].iter().any(|other| other.starts_with(facing)) {
            return Err(format!("there are two signs for {facing}"));
        }
        let turns = &sign[1..];
        let distinct = "LFR".chars().filter(|&turn| turns.contains(turn)).count();
        if turns.is_empty() || turns.len() != distinct {
            return Err("a sign needs turns among L, F and R, each at most once".into());
        }
    }
    Ok(())
}

fn validate_crossings(lines: &mut Lines) -> Result<(), String> {
    let mut listed = Vec::new();
    loop {
        let words: Vec<&str> = lines.take("a crossing or `0`")?.split(' ').collect();
        match words[..] {
            ["0"] => return Ok(()),
            [row, column, ref signs @ .., "*"] => {
                validate_crossing(row, column)?;
                if listed.contains(&(row, column)) {
                    return Err(format!("({row},{column}) is listed twice"));
                }
                listed.push((row, column));
                validate_signs(signs)?;
            }
            _ => return Err("expected `row column SIGN... *` or `0`".into()),
        }
    }
}

fn validate(lines: &mut Lines) -> Result<(), String> {
    loop {
        let name = lines.take("a name or `END`")?;
        if name == "END" {
            break;
        }
        validate_name(name)?;
        validate_header(lines.take("the start and the goal")?)?;
        validate_crossings(lines)?;
    }
    if lines.number == 1 {
        return Err("there is no maze before `END`".into());
    }
    match lines.take("nothing") {
        Ok(_) => Err("nothing may follow `END`".into()),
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
