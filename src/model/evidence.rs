//! What a failed case leaves to look at. All of it is bounded in size.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::units::ByteSize;
use super::wire;

/// A failed case's files, and excerpts of them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    #[serde(skip)]
    pub mismatch: Option<Mismatch>,
    #[serde(skip)]
    pub input: Window,
    /// Shown when there is no mismatch to point at.
    #[serde(skip)]
    pub output: Window,
    #[serde(skip)]
    pub transcript: Option<Transcript>,
    #[serde(skip)]
    pub input_size: ByteSize,
    #[serde(skip)]
    pub input_path: PathBuf,
    /// The input of the last pass that ran, if that was not the first.
    #[serde(skip)]
    pub pass_input: Window,
    #[serde(serialize_with = "wire::optional_path")]
    pub pass_input_path: Option<PathBuf>,
    #[serde(serialize_with = "wire::path")]
    pub output_path: PathBuf,
    /// The answer as it was compared: a copy, if the user's file had to be cleaned.
    #[serde(skip)]
    pub answer_path: Option<PathBuf>,
}

/// A place in an output, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    pub line: u64,
    /// Within the line. `None` if only the white space differs.
    pub token: Option<u64>,
}

/// The lines around the first difference.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub position: Position,
    /// The difference is in white space alone.
    pub in_space: bool,
    /// How many lines differ, if both sides have as many.
    pub differing_lines: Option<u64>,
    pub answer: Window,
    pub output: Window,
}

/// Consecutive lines of a file.
#[derive(Clone, Debug, Default)]
pub struct Window {
    pub lines_before: u64,
    pub lines: Vec<Line>,
    pub total_lines: u64,
    /// The index in `lines` of the first difference.
    pub focus: usize,
    /// Where in that line's bytes the difference is.
    pub focus_column: usize,
}

impl Window {
    /// Moves the focus to the start of the next line.
    pub fn focus_next_line(&mut self) {
        self.focus += 1;
        self.focus_column = 0;
    }
}

/// A line, or as much of it as was kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Line {
    /// With its line break, if it has one.
    pub bytes: Vec<u8>,
    pub cut_before: u64,
    pub cut_after: u64,
}

/// The start and the end of a stream of any length.
#[derive(Clone, Debug, Default)]
pub struct Capture {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: u64,
}

impl Capture {
    const KEPT: usize = 32 << 10;

    /// Takes the next bytes of the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(Self::KEPT);
        self.tail.drain(..excess);
        self.dropped += excess as u64;
    }

    /// Whether the stream has been silent.
    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    /// Whether no byte is missing.
    pub fn is_whole(&self) -> bool {
        self.dropped == 0
    }

    /// What was kept, with a note where bytes are missing.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.head.clone();
        if self.dropped > 0 {
            bytes.extend(format!("\n… {} bytes left out …\n", self.dropped).bytes());
        }
        bytes.extend(&self.tail);
        bytes
    }

    /// Rewrites what was kept. Nothing may be pushed afterwards.
    pub fn map(mut self, rewrite: impl Fn(&[u8]) -> Vec<u8>) -> Self {
        Self {
            head: rewrite(&self.head),
            tail: rewrite(self.tail.make_contiguous()).into(),
            dropped: self.dropped,
        }
    }

    /// The same, as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }
}

impl Serialize for Capture {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(out)
    }
}

/// A side of an interaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// The first and the last lines that a solution and an interactor exchanged.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// How many lines are missing after the opening ones.
    pub left_out: u64,
    pub lines: VecDeque<(Speaker, Vec<u8>)>,
}

impl Transcript {
    /// These are always kept.
    pub const OPENING_LINES: usize = 6;
    const KEPT_LINES: usize = 200;
    const KEPT_LINE_BYTES: usize = 200;

    /// Takes what a side said next.
    pub fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let is_unfinished =
                |(last, line): &mut (Speaker, Vec<u8>)| *last == speaker && !line.ends_with(b"\n");
            let mut line = Vec::new();
            if self.lines.back_mut().is_some_and(is_unfinished)
                && let Some((_, start)) = self.lines.pop_back()
            {
                line = start;
            }
            let room = Self::KEPT_LINE_BYTES.saturating_sub(line.len());
            line.extend(piece.iter().take(room));
            if piece.len() > room && piece.ends_with(b"\n") {
                line.push(b'\n');
            }
            self.lines.push_back((speaker, line));
            if self.lines.len() > Self::KEPT_LINES {
                self.lines.remove(Self::OPENING_LINES);
                self.left_out += 1;
            }
        }
    }
}
