//! What is found out about a solution after its verdict.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::check::Checked;
use super::verdict::Profile;
use super::wire;

/// One fact about a failure, or the check of a pass.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Finding {
    /// What the visualizer made of a case.
    #[serde(skip)]
    Drawing {
        case: String,
        bytes: Vec<u8>,
    },
    Diagnosis(Box<Diagnosis>),
    Located(Box<Located>),
    #[serde(rename = "note")]
    Narrowed(Narrowed),
    /// The search for the wrong test has ended, and names none.
    #[serde(skip)]
    NoTest,
    Hotspots(Hotspots),
    Checked(Box<Checked>),
    /// Why there is no other finding. It is shown quietly.
    #[serde(rename = "note")]
    Remark {
        message: String,
    },
}

impl Finding {
    /// Whether it shows the lines of one test of this case.
    pub fn names_test_of(&self, case: &str) -> bool {
        match self {
            Self::Located(located) => located.case == case,
            Self::Narrowed(narrowed) => narrowed.case == case,
            _ => false,
        }
    }

    /// An error, as a remark.
    pub fn remark(error: &anyhow::Error) -> Self {
        let message = headline(error);
        Self::Remark { message }
    }
}

/// The first line of an error with its causes.
pub fn headline(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    text.lines().next().unwrap_or_default().to_owned()
}

/// Where a solution's time goes on one case.
#[derive(Clone, Debug, Serialize)]
pub struct Hotspots {
    pub case: String,
    /// The user's own, the costliest first.
    pub lines: Vec<Hotspot>,
    /// What was sampled, or why there are no lines.
    pub message: String,
}

/// A line that takes time.
#[derive(Clone, Debug, Serialize)]
pub struct Hotspot {
    #[serde(flatten)]
    pub frame: Frame,
    /// Of all the samples, from 0 to 1.
    pub share: f64,
}

impl Hotspot {
    /// Such as "92%".
    pub fn percent(&self) -> String {
        format!("{:.0}%", self.share * 100.0)
    }
}

/// One test of a case that holds many.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TestLines {
    /// From 1.
    pub test: usize,
    pub tests: usize,
    pub first_line: usize,
    pub last_line: usize,
    /// The start of its lines in the case.
    #[serde(skip)]
    pub text: String,
}

impl TestLines {
    /// Such as "input lines 4–5".
    pub fn place(&self) -> String {
        if self.first_line == self.last_line {
            return format!("input line {}", self.first_line);
        }
        format!("input lines {}–{}", self.first_line, self.last_line)
    }
}

/// The wrong or slow test in a case that holds many.
#[derive(Clone, Debug, Serialize)]
pub struct Located {
    pub case: String,
    #[serde(flatten)]
    pub lines: TestLines,
    #[serde(rename = "passes_alone", serialize_with = "does_not_fail")]
    pub alone: Alone,
    /// That test, as an input of its own.
    #[serde(serialize_with = "wire::path")]
    pub path: PathBuf,
    /// Only a guessed format says that this is a test, which can be run alone.
    #[serde(skip)]
    pub rests_on_guess: bool,
}

/// How a test that fails or is slow among others does alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alone {
    Fails,
    Passes,
    /// It does not crash, and its own answer is not known.
    Survives,
    /// It exceeds the time limit.
    IsTooSlow,
    /// It takes this long, which is most of the case's time.
    Takes(Duration),
}

fn does_not_fail<S: Serializer>(alone: &Alone, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bool(!matches!(alone, Alone::Fails | Alone::IsTooSlow))
}

/// The test by which the first difference appears, if the wrong one cannot be known.
#[derive(Clone, Debug, Serialize)]
pub struct Narrowed {
    pub message: String,
    #[serde(skip)]
    pub case: String,
    #[serde(skip)]
    pub lines: TestLines,
}

/// What a failing case said when it ran again, with checks and symbols if its language has them.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub case: String,
    /// What went wrong, if it crashed.
    #[serde(rename = "message")]
    pub cause: Option<String>,
    pub stderr: String,
    /// What the user's own debug prints wrote, unless the case's stderr has shown just that.
    #[serde(skip)]
    pub prints: String,
    /// The user's own, innermost first.
    pub frames: Vec<Frame>,
    /// What it is about: such as "case big" or "test 3".
    #[serde(skip)]
    pub title: String,
    /// The name under which `--case` finds that input.
    #[serde(skip)]
    pub input_name: String,
    /// The build that wrote `prints`.
    #[serde(skip)]
    pub prints_profile: Profile,
    /// Whether the crash is that of a build with checks.
    #[serde(skip)]
    pub has_checks: bool,
}

/// A place in the user's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    /// The text of that line.
    pub source: String,
}

impl Frame {
    /// Such as "solution.cpp:15".
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

/// A setting under which a failed case would have passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub key: &'static str,
    pub value: &'static str,
    /// What the user must make sure of, since only the site knows it.
    pub condition: &'static str,
    /// The file that it belongs in.
    pub file: PathBuf,
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.key, self.value)
    }
}

/// The advice for a wrong answer that may be one of several right ones.
#[derive(Clone, Debug)]
pub struct ManyAnswers {
    /// Whether the statement has words such as "print any". If not, only the output looks so.
    pub is_in_statement: bool,
    /// The problem's settings file, as it is shown.
    pub file: String,
    /// It adds a checker.
    pub command: String,
}

impl ManyAnswers {
    /// The advice, for a user who can press a key.
    pub fn with_key(&self) -> String {
        format!("{} press m, or run `{}`", self.condition(), self.command)
    }

    fn condition(&self) -> &'static str {
        if self.is_in_statement {
            "the statement seems to allow several answers; if so,"
        } else {
            "if several answers are right,"
        }
    }
}

impl fmt::Display for ManyAnswers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} set `answers = \"many\"` in {} (or press m in watch), or run `{}`",
            self.condition(),
            self.file,
            self.command
        )
    }
}
