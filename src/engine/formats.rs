//! The format of a problem's input: given, stated or guessed.

use anyhow::{Result, anyhow, bail};

use crate::format::{Example, Format, Generated, Strictness, guess};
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
        }))
    }

    /// A guess from the smallest cases, and from the one called `also`.
    pub fn guessed(problem: &Problem, also: Option<&str>, cancel: &Cancel) -> Result<Self> {
        let cases = cases_to_guess_from(problem, also);
        let file = shown(&problem.settings_file());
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
        let outcome = guess(&examples, cancel);
        cancel.check()?;
        match outcome {
            Ok(format) => Ok(Self {
                format,
                origin: Origin::Guessed,
                title: "the guessed format".to_owned(),
            }),
            Err(stop) => bail!(
                "cannot guess the format of {}: the cases stop fitting at line {} of \
                 case {}; write it in {file}, starting from this\nformat = '''\n{}'''",
                problem.id,
                stop.line,
                cases[stop.example].name,
                stop.start
            ),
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
    pub fn generate(
        &self,
        seed: u64,
        size: u32,
        tests: Option<u64>,
        cancel: &Cancel,
    ) -> Result<Generated> {
        let outcome = self.format.generate(seed, size, tests, cancel);
        cancel.check()?;
        outcome.map_err(|error| anyhow!("{}, {error}", self.title))
    }

    /// What to tell the user about a guess.
    pub fn guess_note(&self, problem: &Problem) -> String {
        let command = problem.target.command("format").flag("--save");
        format!(
            "this format is a guess from the cases, which do not show the limits; \
             `{command}` saves it, so that you can correct it"
        )
    }
}
