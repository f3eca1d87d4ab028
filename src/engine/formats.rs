//! The format of a problem's input: given, stated or guessed.

use anyhow::{Result, anyhow, bail};

use crate::format::{Example, Format, Generated, Strictness, guess};
use crate::model::{ByteSize, Cancel, Data};
use crate::problem::{Case, Problem};
use crate::text::{command_line, decode, read_limited, shown};

/// A guess goes by the smallest cases, up to this much in all.
const ENOUGH_TO_GUESS: u64 = 200_000;
/// A case's tokens take ten times its size in memory.
const LARGEST_TO_GUESS: ByteSize = ByteSize::mib(32);
/// No larger case is read whole.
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
    Ok(match data {
        Data::File(path) => decode(&read_limited(path, LARGEST_CASE)?),
        Data::Bytes(bytes) => decode(bytes),
    }
    .replace("\r\n", "\n"))
}

fn size_of(case: &Case) -> u64 {
    match &case.input {
        Data::File(path) => path.metadata().map_or(u64::MAX, |metadata| metadata.len()),
        Data::Bytes(bytes) => bytes.len() as u64,
    }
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
        let format = Format::parse(text).map_err(|mistake| {
            anyhow!(
                "{title}, {mistake}\n{}",
                text.lines().nth(mistake.0.line - 1).unwrap_or_default()
            )
        })?;
        Ok(Some(Self {
            format,
            origin,
            title,
        }))
    }

    /// A guess from the smallest cases, and from the one called `also`.
    pub fn guessed(problem: &Problem, also: Option<&str>, cancel: &Cancel) -> Result<Self> {
        let (mut cases, mut total) = (Vec::from_iter(&problem.cases), 0_u64);
        cases.sort_by_cached_key(|case| size_of(case));
        cases.retain(|case| {
            let is_first = total == 0;
            total = total.saturating_add(size_of(case));
            (1..=LARGEST_TO_GUESS.0).contains(&size_of(case))
                && (is_first || total <= ENOUGH_TO_GUESS || Some(case.name.as_str()) == also)
        });
        let file = shown(&problem.settings_file());
        if cases.is_empty() {
            bail!(
                "{} has no format, and no case to guess one from; add a case, or write \
                 `format = 'n: 1..9; a[n]: 1..9'` in {file}",
                problem.id
            );
        }
        let texts: Vec<(String, Option<String>)> = cases
            .iter()
            .map(|case| {
                Ok((
                    text_of(&case.input)?,
                    case.answer.as_ref().map(text_of).transpose()?,
                ))
            })
            .collect::<Result<_>>()?;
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
        Self::written(problem, None)?.map_or_else(|| Self::guessed(problem, also, cancel), Ok)
    }

    /// Where it parts from the first case that does not fit, as a sentence.
    pub fn misfit(&self, problem: &Problem, strictness: Strictness) -> Result<Option<String>> {
        for case in problem
            .cases
            .iter()
            .filter(|case| size_of(case) <= ENOUGH_TO_GUESS * 10)
        {
            if let Err(misfit) = self.format.read(&text_of(&case.input)?, strictness) {
                return Ok(Some(format!(
                    "case {} does not fit {}: {misfit}; correct one of them",
                    case.name, self.title
                )));
            }
        }
        Ok(None)
    }

    /// As `Format::generate`.
    pub fn generate(&self, seed: u64, size: u32, tests: Option<u64>) -> Result<Generated> {
        self.format
            .generate(seed, size, tests)
            .map_err(|mistake| anyhow!("{}, {mistake}", self.title))
    }

    /// What to tell the user of a guess.
    pub fn guess_note(&self, problem: &Problem) -> String {
        let command = command_line(&["judge", "format", &problem.id, "--save"]);
        format!(
            "this format is a guess from the cases, which do not show the limits; \
             `{command}` keeps it for you to correct"
        )
    }
}
