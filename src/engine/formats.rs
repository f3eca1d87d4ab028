//! The format of a problem's input: given, stated, or guessed from its cases and its statement.

use std::fmt::Display;

use anyhow::{Result, anyhow, bail};

use super::statements::{Reading, how_to_paste};
use crate::config::set_key;
use crate::format::{Example, Format, Generated, Guess, Order, Strictness, guess};
use crate::model::{ByteSize, Cancel, Data};
use crate::problem::{Case, Problem};
use crate::text::{decode, read_limited, shown};

/// A guess uses the smallest cases, up to this many bytes in all.
const ENOUGH_TO_GUESS: u64 = 200_000;
/// A case's tokens take ten times its size in memory.
const LARGEST_TO_GUESS: ByteSize = ByteSize::mib(32);
/// No larger case is read whole, except to check it against a format.
const LARGEST_CASE: ByteSize = ByteSize::mib(256);

/// Where a format comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Flag,
    Stated,
    Guessed,
}

/// A problem's format.
pub struct InputFormat {
    pub format: Format,
    pub origin: Origin,
    /// What to call it in a message.
    title: String,
    /// The statement that a guess has its limits from, as a message calls it.
    pub limits_from: Option<String>,
    /// What else the user should know of a guess.
    pub notes: Vec<String>,
}

/// A case's input or answer, as text.
pub fn text_of(data: &Data) -> Result<String> {
    text_within(data, LARGEST_CASE)
}

fn text_within(data: &Data, limit: ByteSize) -> Result<String> {
    let text = match data {
        Data::File(path) => decode(&read_limited(path, limit)?),
        Data::Bytes(bytes) => decode(bytes),
    };
    if text.contains('\r') {
        return Ok(text.replace("\r\n", "\n"));
    }
    Ok(text)
}

/// The length of a case's input.
pub fn size_of(case: &Case) -> u64 {
    match &case.input {
        Data::File(path) => path.metadata().map_or(u64::MAX, |metadata| metadata.len()),
        Data::Bytes(bytes) => bytes.len() as u64,
    }
}

/// The smallest cases, and the one called `also`.
fn cases_to_guess_from<'a>(problem: &'a Problem, also: Option<&str>) -> Vec<&'a Case> {
    let mut by_size: Vec<&Case> = problem.cases.iter().collect();
    by_size.sort_by_cached_key(|case| size_of(case));
    let mut chosen = Vec::new();
    let mut total = 0;
    for case in by_size {
        let size = size_of(case);
        if !(1..=LARGEST_TO_GUESS.0).contains(&size) {
            continue;
        }
        total += size;
        if chosen.is_empty() || total <= ENOUGH_TO_GUESS || Some(case.name.as_str()) == also {
            chosen.push(case);
        }
    }
    chosen
}

impl InputFormat {
    /// The one after `--format`, or else the one that the problem states.
    pub fn written(problem: &Problem, flag: Option<&str>) -> Result<Option<Self>> {
        let (text, origin, title) = match (flag, &problem.format) {
            (Some(text), _) => (text, Origin::Flag, "the format after --format".to_owned()),
            (None, Some(text)) => (
                text.as_str(),
                Origin::Stated,
                format!("the format in {}", shown(&problem.settings_file())),
            ),
            (None, None) => return Ok(None),
        };
        let format = Format::parse(text).map_err(|error| {
            let line = text
                .lines()
                .nth(error.location.line - 1)
                .unwrap_or_default();
            anyhow!("{title}, {error}\n{line}")
        })?;
        Ok(Some(Self {
            format,
            origin,
            title,
            limits_from: None,
            notes: Vec::new(),
        }))
    }

    /// A guess from the problem's statement, its smallest cases, and the case called `also`.
    pub fn guessed(problem: &Problem, also: Option<&str>, cancel: &Cancel) -> Result<Self> {
        let (reading, failure) = match Reading::of_problem(problem) {
            Some(Ok(reading)) => {
                let failure = reading.check_limits(problem).err();
                (reading, failure.map(|error| format!("{error:#}")))
            }
            Some(Err(error)) => (Reading::default(), Some(format!("{error:#}"))),
            None => (
                Reading::default(),
                Some(format!("to get the limits, {}", how_to_paste(problem))),
            ),
        };
        let mut format = Self::guessed_with(problem, &reading, also, cancel)?;
        format.notes.extend(failure);
        Ok(format)
    }

    /// A guess from `reading`, in place of the problem's statement. It must have limits.
    pub fn read_from(problem: &Problem, reading: &Reading, cancel: &Cancel) -> Result<Self> {
        reading.check_limits(problem)?;
        Self::guessed_with(problem, reading, None, cancel)
    }

    fn guessed_with(
        problem: &Problem,
        reading: &Reading,
        also: Option<&str>,
        cancel: &Cancel,
    ) -> Result<Self> {
        let cases = cases_to_guess_from(problem, also);
        let file = shown(&problem.settings_file());
        if cases.is_empty() && reading.statement.has_limits() {
            bail!(
                "{} has limits, but the layout comes from a case; add a sample with `{}`",
                reading.title,
                problem.target.command("add")
            );
        }
        if cases.is_empty() {
            bail!(
                "{} has no format, and no case to guess one from; add a case, or write \
                 `format = 'n: 1..9; a[n]: 1..9'` in {file}",
                problem.id
            );
        }
        let mut texts = Vec::new();
        for case in &cases {
            let answer = case.answer.as_ref().map(text_of).transpose()?;
            texts.push((text_of(&case.input)?, answer));
        }
        let examples: Vec<Example> = texts
            .iter()
            .map(|(input, answer)| Example {
                input,
                answer: answer.as_deref(),
            })
            .collect();
        let outcome = guess(&examples, &reading.statement, cancel);
        cancel.check()?;
        match outcome {
            Ok(guess) => Ok(Self {
                limits_from: if guess.has_limits {
                    Some(reading.title.clone())
                } else {
                    None
                },
                notes: notes_on(&guess, reading, &cases),
                format: guess.format,
                origin: Origin::Guessed,
                title: "the guessed format".to_owned(),
            }),
            Err(stop) => {
                let reason = match stop.place {
                    Some((example, line)) => {
                        let case = &cases[example].name;
                        format!("the cases stop fitting at line {line} of case {case}")
                    }
                    None => "no format that works was found".to_owned(),
                };
                bail!(
                    "cannot guess the format of {}: {reason}; write it in {file}, starting from \
                     this\nformat = '''\n{}\n'''",
                    problem.id,
                    stop.start
                )
            }
        }
    }

    /// The stated one, or else a guess.
    pub fn of(problem: &Problem, also: Option<&str>, cancel: &Cancel) -> Result<Self> {
        match Self::written(problem, None)? {
            Some(stated) => Ok(stated),
            None => Self::guessed(problem, also, cancel),
        }
    }

    /// A message about the first of `cases` that does not fit the format, if there is one.
    pub fn first_mismatch<'a>(
        &self,
        cases: impl IntoIterator<Item = &'a Case>,
        strictness: Strictness,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        for case in cases {
            cancel.check()?;
            let input = text_within(&case.input, ByteSize(u64::MAX))?;
            if let Err(mismatch) = self.format.read(&input, strictness) {
                return Ok(Some(format!(
                    "case {} does not fit {}: {mismatch}; correct one of them",
                    case.name, self.title
                )));
            }
        }
        Ok(None)
    }

    /// As `Format::generate`.
    pub fn generate(&self, seed: u64, order: Order, cancel: &Cancel) -> Result<Generated> {
        let outcome = self.format.generate(seed, order, cancel);
        cancel.check()?;
        outcome.map_err(|error| anyhow!("{}, {error}", self.title))
    }

    /// What to tell the user about a guess. `save` says how to save it.
    pub fn guess_note(&self, problem: &Problem, save: &str) -> String {
        let Some(title) = &self.limits_from else {
            return format!(
                "this format is a guess from the cases, which do not show the limits; {save}, \
                 so that you can correct it"
            );
        };
        let mut note = format!("this format is a guess from {title}, so check it; {save}");
        if problem.format.is_some() {
            note += &format!(
                ", in place of the format in {}",
                shown(&problem.settings_file())
            );
        }
        note
    }

    /// Writes it to the problem's settings, and says so.
    pub fn save(&self, problem: &Problem) -> Result<String> {
        let file = problem.settings_file();
        set_key(&file, "format", &toml_string(&self.format.text))?;
        let file = shown(&file);
        Ok(match self.limits_from {
            Some(_) => format!("saved this format in {file}; it now counts as your own"),
            None => format!("saved this guess in {file}; correct its limits from the statement"),
        })
    }
}

/// The words for `guess_note` when a command saves the guess.
pub fn saved_by(command: impl Display) -> String {
    format!("`{command}` saves it")
}

/// What was dropped, what may be misread, and what else the cases allow.
fn notes_on(guess: &Guess, reading: &Reading, cases: &[&Case]) -> Vec<String> {
    let mut notes = Vec::from_iter(reading.warning.clone());
    let exponents = &reading.statement.exponents;
    if guess.has_limits && !exponents.is_empty() {
        notes.push(format!(
            "copying flattens exponents, so these were read as such: {}; correct any that is wrong",
            exponents.join(", ")
        ));
    }
    for dropped in &guess.dropped {
        let case = &cases[dropped.example].name;
        notes.push(format!(
            "dropped, since case {case} breaks what was read in it: {}",
            dropped.text
        ));
    }
    if let Some(tie) = &guess.tie {
        notes.push(format!(
            "another layout fits the cases equally well: `{tie}`"
        ));
    }
    notes
}

/// A literal string of several lines where that is possible, since it is the easiest to edit.
fn toml_string(text: &str) -> String {
    if text.contains("'''") || text.contains(|next: char| next.is_control() && next != '\n') {
        return toml::Value::from(text).to_string();
    }
    format!("'''\n{text}\n'''")
}
