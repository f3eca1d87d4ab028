//! The answer against the output, from the first difference on.

use std::ops::Range;
use std::time::{Duration, Instant};

use owo_colors::Style;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::paint::{DIM, GREEN, Page, RED, paint, start_of, width_of};
use crate::model::{Line, Mismatch, Window};
use crate::text::{count, escape};

const ROWS: usize = 10;
const DIFF_TIMEOUT: Duration = Duration::from_millis(300);
/// How much of a line is kept to the left of a difference that is far to the right.
const LEAD: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Both,
    Answer,
    Output,
}

#[derive(Clone, Copy)]
struct Row {
    side: Side,
    /// In the output's window, unless the side is the answer's.
    index: usize,
    /// The line of the other side that this one replaces.
    partner: Option<usize>,
}

/// The differing lines, and a legend.
pub fn lines(page: Page, mismatch: &Mismatch) -> Vec<String> {
    let Mismatch { answer, output, .. } = mismatch;
    let deadline = Instant::now() + DIFF_TIMEOUT;
    let mut rows = rows(mismatch, deadline);
    // Where rows are few, they go to the difference.
    rows.drain(
        ..if page.is_cramped() {
            output
                .focus
                .min(output.lines.len())
                .saturating_sub(page.allowance(ROWS) / 5)
        } else {
            0
        },
    );
    let is_partial = |window: &Window| (window.lines.len() as u64) < window.total_lines;
    let differs = |row: &Row| row.side != Side::Both;
    let is_cut = rows
        .drain(page.allowance(ROWS).max(2).min(rows.len())..)
        .any(|row| differs(&row))
        || is_partial(answer)
        || is_partial(output);
    // After the last difference, one row that agrees is enough.
    if let Some(last) = rows.iter().rposition(differs).filter(|_| !page.is_expanded) {
        rows.truncate(last + 2);
    }
    let last_number = [answer, output]
        .map(|window| window.lines_before + window.lines.len().min(rows.len()) as u64);
    let gutter = last_number[0].max(last_number[1]).to_string().len().max(3);
    let drawer = Drawer {
        page,
        mismatch,
        gutter,
        deadline,
    };
    let mut lines: Vec<String> = rows.iter().flat_map(|row| drawer.draw(*row)).collect();

    let mut legend = format!(
        "  {}  {}",
        paint("- expected", RED),
        paint("+ yours", GREEN)
    );
    if let Some(differing) = mismatch.differing_lines.filter(|_| answer.total_lines > 1) {
        let verb = if differing == 1 { "differs" } else { "differ" };
        legend += &paint(
            format!(
                "   {differing} of {} lines {verb}{}",
                answer.total_lines,
                if is_cut { "; shown in part" } else { "" }
            ),
            DIM,
        );
    } else if is_cut || answer.total_lines != output.total_lines {
        let counts = format!(
            "expected {}, got {}",
            count(answer.total_lines, "line"),
            output.total_lines
        );
        legend += &paint(
            format!("   {counts}{}", if is_cut { "; shown in part" } else { "" }),
            DIM,
        );
    }
    lines.push(legend);
    lines
}

fn rows(mismatch: &Mismatch, deadline: Instant) -> Vec<Row> {
    let Mismatch {
        answer,
        output,
        in_space,
        differing_lines,
        ..
    } = mismatch;
    // Space that the comparison may have let pass must not look like the fault.
    let keys = |window: &Window| -> Vec<Vec<u8>> {
        let key = |line: &Line| {
            if *in_space {
                line.bytes.clone()
            } else {
                line.bytes.trim_ascii().to_vec()
            }
        };
        window.lines.iter().skip(window.focus).map(key).collect()
    };
    let (old, new) = (keys(answer), keys(output));
    let row = |side, index, partner| Row {
        side,
        index,
        partner,
    };
    let mut rows: Vec<Row> = (0..output.focus.min(output.lines.len()))
        .map(|index| row(Side::Both, index, None))
        .collect();
    let mut change = |removed: Range<usize>, added: Range<usize>, is_equal: bool| {
        for step in 0..removed.len().max(added.len()) {
            let left = removed.clone().nth(step).map(|index| answer.focus + index);
            let right = added.clone().nth(step).map(|index| output.focus + index);
            if is_equal {
                rows.extend(right.map(|index| row(Side::Both, index, None)));
            } else {
                rows.extend(left.map(|index| row(Side::Answer, index, right)));
                rows.extend(right.map(|index| row(Side::Output, index, left)));
            }
        }
    };
    // A line that is right in the wrong place is wrong.
    if differing_lines.is_some()
        && answer.lines_before + answer.focus as u64 == output.lines_before + output.focus as u64
    {
        for (at, (old, new)) in old.iter().zip(&new).enumerate() {
            change(at..at + 1, at..at + 1, at > 0 && old == new);
        }
        return rows;
    }
    let mut steps = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    let mut start = 0;
    // The first lines hold the fault, even if what was kept of them looks alike.
    if steps
        .first()
        .is_some_and(|step| step.tag() == DiffTag::Equal)
    {
        start = 1;
        change(0..1, 0..1, false);
        steps =
            capture_diff_slices_deadline(Algorithm::Myers, &old[1..], &new[1..], Some(deadline));
    }
    for (tag, removed, added) in steps.iter().map(|step| step.as_tag_tuple()) {
        change(
            removed.start + start..removed.end + start,
            added.start + start..added.end + start,
            tag == DiffTag::Equal,
        );
    }
    rows
}

struct Drawer<'a> {
    page: Page,
    mismatch: &'a Mismatch,
    gutter: usize,
    deadline: Instant,
}

/// A token, or one byte of space.
struct Piece {
    text: String,
    is_changed: bool,
    holds_first_difference: bool,
}

fn split(line: &Line) -> Vec<&[u8]> {
    line.bytes
        .chunk_by(|left, right| !left.is_ascii_whitespace() && !right.is_ascii_whitespace())
        .collect()
}

impl Drawer<'_> {
    fn draw(&self, row: Row) -> Vec<String> {
        let (window, other, sign, style) = match row.side {
            Side::Both => (
                &self.mismatch.output,
                &self.mismatch.answer,
                ' ',
                Style::new(),
            ),
            Side::Answer => (&self.mismatch.answer, &self.mismatch.output, '-', RED),
            Side::Output => (&self.mismatch.output, &self.mismatch.answer, '+', GREEN),
        };
        let line = &window.lines[row.index];
        let column =
            (row.index == window.focus && row.side != Side::Both).then_some(window.focus_column);
        let pieces = self.pieces(
            line,
            row,
            row.partner.map(|index| &other.lines[index]),
            column,
        );
        let margin = self.gutter + 5;
        let (text, caret) = fit(pieces, line, self.page.width - margin, style);
        let number = format!(
            "{:1$}",
            window.lines_before + row.index as u64 + 1,
            self.gutter
        );
        let mut lines = vec![format!(
            "  {} {} {text}",
            paint(number, DIM),
            paint(sign, style)
        )];
        if let Some(caret) = caret
            .filter(|_| !self.page.has_colour && row.side == Side::Output && row.partner.is_some())
        {
            lines.push(format!(
                "{}{}",
                " ".repeat(margin + caret.start),
                "^".repeat(caret.len().max(1))
            ));
        }
        lines
    }

    fn pieces(
        &self,
        line: &Line,
        row: Row,
        partner: Option<&Line>,
        column: Option<usize>,
    ) -> Vec<Piece> {
        let own = split(line);
        let mut is_changed = vec![false; own.len()];
        if let Some(partner) = partner {
            let other = split(partner);
            // Tokens that stand in the same places are best compared place by place.
            if own.len() == other.len() {
                is_changed = own
                    .iter()
                    .zip(&other)
                    .map(|(ours, theirs)| ours != theirs)
                    .collect();
            } else {
                let steps = capture_diff_slices_deadline(
                    Algorithm::Myers,
                    &own,
                    &other,
                    Some(self.deadline),
                );
                for step in steps.iter().filter(|step| step.tag() != DiffTag::Equal) {
                    is_changed[step.old_range()].fill(true);
                }
            }
        }
        let shows_space = self.mismatch.in_space && row.side != Side::Both;
        let mut pieces = Vec::new();
        let mut offset = 0;
        for (bytes, is_changed) in own.into_iter().zip(is_changed) {
            let place = offset..offset + bytes.len();
            offset = place.end;
            let holds_first_difference = column.is_some_and(|column| place.contains(&column));
            let is_before = column.is_some_and(|column| place.end <= column);
            let is_visible = shows_space || !bytes[0].is_ascii_whitespace();
            let is_changed = is_visible
                && !is_before
                && (is_changed || (holds_first_difference && partner.is_some()));
            // A long token is split at the difference, so that the line can be scrolled to there.
            let inside = column
                .filter(|_| holds_first_difference)
                .map_or(0, |column| column - place.start);
            let inside = (0..=inside)
                .rfind(|&at| bytes[at] & 0xc0 != 0x80)
                .unwrap_or(0);
            pieces.push(Piece {
                text: escape(&bytes[..inside]),
                is_changed,
                holds_first_difference: false,
            });
            pieces.push(Piece {
                text: spell(&bytes[inside..], shows_space),
                is_changed,
                holds_first_difference,
            });
        }
        pieces
    }
}

fn spell(bytes: &[u8], shows_space: bool) -> String {
    match (bytes, shows_space) {
        (b" ", true) => "·".to_owned(),
        (b"\t", true) => "→".to_owned(),
        (b"\n", true) => "↵".to_owned(),
        (b"\t", false) => " ".to_owned(),
        (b"\n" | b"\r", false) => String::new(),
        _ => escape(bytes),
    }
}

/// The coloured text of a line within `room` columns, and the columns of its first difference.
fn fit(
    pieces: Vec<Piece>,
    line: &Line,
    room: usize,
    style: Style,
) -> (String, Option<Range<usize>>) {
    let widths = || pieces.iter().map(|piece| width_of(&piece.text));
    let first = pieces.iter().position(|piece| piece.holds_first_difference);
    let before: usize = widths().take(first.unwrap_or(0)).sum();
    let fits = widths().sum::<usize>()
        + usize::from(line.cut_before > 0)
        + usize::from(line.cut_after > 0)
        <= room;
    let mut hidden = if fits || before + LEAD <= room {
        0
    } else {
        before.saturating_sub(LEAD)
    };

    let mut text = String::new();
    let mut used = 0;
    if hidden > 0 || line.cut_before > 0 {
        text += &paint("…", DIM);
        used = 1;
    }
    let room = if fits { room } else { room - 1 };
    let (mut caret, mut is_cut) = (None, line.cut_after > 0);
    let mut runs: Vec<(bool, String)> = Vec::new();
    for piece in &pieces {
        let skipped = start_of(&piece.text, hidden);
        hidden = if skipped.len() < piece.text.len() {
            0
        } else {
            hidden - width_of(skipped)
        };
        let rest = &piece.text[skipped.len()..];
        let kept = start_of(rest, room - used);
        if piece.holds_first_difference {
            caret = Some(used..used + width_of(kept));
        }
        used += width_of(kept);
        match runs.last_mut() {
            Some((is_changed, run)) if *is_changed == piece.is_changed || kept.is_empty() => {
                *run += kept
            }
            _ => runs.push((piece.is_changed, kept.to_owned())),
        }
        if kept.len() < rest.len() {
            is_cut = true;
            break;
        }
    }
    text.extend(runs.iter().map(|(is_changed, run)| {
        paint(
            run,
            if *is_changed {
                style.bold().reversed()
            } else {
                style
            },
        )
    }));
    text.extend(is_cut.then(|| paint("…", DIM)));
    (text, caret)
}
