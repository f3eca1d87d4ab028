//! Renders a Markdown statement. Links, HTML and maths are shown as they are written.

mod literal;
mod table;

use std::mem::take;
use std::ops::Range;

use owo_colors::Style;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use unicode_width::UnicodeWidthStr;

use super::paint::{CYAN, DIM, Page, break_line, paint, prefix, wrapping};
use crate::text::escape_lines;
use table::Table;

/// The lines of `markdown`, escaped and wrapped to the page.
pub fn lines(page: Page, markdown: &str) -> Vec<String> {
    let source = literal::hide(&markdown.replace("\r\n", "\n"));
    let mut renderer = Renderer {
        source: &source,
        width: page.width,
        ..Renderer::default()
    };
    // The parser's own maths covers a formula that continues on the next line.
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        renderer.handle(event, range);
    }
    renderer.lines
}

#[derive(Default)]
struct Renderer<'a> {
    source: &'a str,
    width: usize,
    lines: Vec<String>,
    /// The current paragraph or cell, escaped and coloured.
    text: String,
    /// The current code block, not yet escaped.
    code: Option<String>,
    /// The style inside each open span.
    styles: Vec<Style>,
    /// The whole indent inside each open quote and list item.
    indents: Vec<String>,
    /// Replaces the indent on the first line of a list item.
    marker: Option<String>,
    /// The next number of each open list. `None` is for bullets.
    numbers: Vec<Option<u64>>,
    table: Table,
    /// Where the last table cell ends in the source.
    cell_end: usize,
    needs_blank_line: bool,
}

impl Renderer<'_> {
    fn handle(&mut self, event: Event, range: Range<usize>) {
        let source = self.source;
        // In `2*3*4` and `(a+b)**2**c`, the stars are part of a formula.
        let is_formula = source[..range.start]
            .ends_with(|last: char| last.is_ascii_alphanumeric() || ")]".contains(last));
        // In `__gcd__` and `~5~`, the marks are part of a name or a range.
        let rest = &source[range.start..];
        let keeps_marks = is_formula || rest.starts_with('_');
        match event {
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !rest.starts_with("~~") =>
            {
                self.write("~")
            }
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if keeps_marks => {
                self.write(prefix(&source[range], 1));
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if keeps_marks => {
                self.write(prefix(&source[range], 2));
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => match &mut self.code {
                Some(code) => *code += &text,
                None => self.write(&text),
            },
            Event::Code(code) => self.write_in(CYAN, &code),
            Event::InlineMath(text) => self.write(&format!("${}$", text.replace('\n', " "))),
            Event::DisplayMath(text) => self.write(&format!("$${text}$$")),
            // The rows of a malformed table stay on their own lines.
            Event::SoftBreak if !source[range.end..].starts_with('|') => self.text.push(' '),
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::Rule => {
                self.start_block();
                self.add_line(&paint("─".repeat(self.inner_width()), DIM));
                self.end_block();
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        let style = self.style();
        match tag {
            Tag::Emphasis => self.styles.push(style.italic()),
            Tag::Strong => self.styles.push(style.bold()),
            Tag::Strikethrough => self.styles.push(style.strikethrough()),
            Tag::TableHead | Tag::TableRow => self.table.rows.push(Vec::new()),
            Tag::TableCell if self.table.rows.len() == 1 => self.styles.push(style.bold()),
            Tag::TableCell => self.styles.push(style),
            block => {
                self.start_block();
                self.open_block(block);
            }
        }
    }

    fn open_block(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.styles.push(Style::new().bold().underline()),
            Tag::CodeBlock(_) => self.code = Some(String::new()),
            Tag::Table(alignments) => self.table.alignments = alignments,
            Tag::BlockQuote(_) => self.nest("▐ ", "▐ "),
            Tag::List(first_number) => self.numbers.push(first_number),
            Tag::Item => {
                let mut marker = "• ".to_owned();
                if let Some(Some(number)) = self.numbers.last_mut() {
                    marker = format!("{number}. ");
                    *number += 1;
                }
                self.nest(&marker, &" ".repeat(marker.width()));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => drop(self.styles.pop()),
            TagEnd::TableCell => self.end_cell(range),
            TagEnd::TableHead | TagEnd::TableRow => self.end_row(range),
            TagEnd::Item | TagEnd::BlockQuote(_) => {
                self.flush();
                if self.marker.is_some() {
                    self.add_line("");
                }
                self.indents.pop();
            }
            TagEnd::List(_) => {
                self.numbers.pop();
                self.needs_blank_line |= self.numbers.is_empty();
            }
            _ => self.end_block(),
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        self.write_in(self.style(), text);
    }

    /// Escaping comes after parsing, since an entity such as `&#27;` may stand for any character.
    fn write_in(&mut self, style: Style, text: &str) {
        let text = literal::restore(text).replace('\u{a0}', " ");
        let mut lines = Vec::new();
        for line in text.split('\n') {
            // Each word is painted alone, so that no style reaches the next line's indent.
            let line = escape_lines(line).concat();
            let words: Vec<String> = line.split(' ').map(|word| paint(word, style)).collect();
            lines.push(words.join(" "));
        }
        self.text += &lines.join("\n");
    }

    fn end_cell(&mut self, range: Range<usize>) {
        self.styles.pop();
        self.cell_end = range.end;
        if let Some(row) = self.table.rows.last_mut() {
            row.push(take(&mut self.text));
        }
    }

    /// The parser drops the cells of a row that has too many, so they are added to the last one.
    fn end_row(&mut self, range: Range<usize>) {
        let rest = self.source.get(self.cell_end..range.end).unwrap_or("");
        let extra = rest.trim_end().trim_end_matches('|').trim_end();
        self.write(extra);
        if let Some(cell) = self.table.rows.last_mut().and_then(|row| row.last_mut()) {
            *cell += &take(&mut self.text);
        }
    }

    fn indent(&self) -> &str {
        self.indents.last().map_or("", String::as_str)
    }

    fn inner_width(&self) -> usize {
        self.width.saturating_sub(self.indent().width())
    }

    /// Enters a quote or a list item. Indenting stops at half of the page.
    fn nest(&mut self, marker: &str, indent: &str) {
        let outer = self.indent().to_owned();
        if outer.width() >= self.width / 2 {
            self.indents.push(outer);
            return;
        }
        self.marker = Some(self.marker.take().unwrap_or(outer.clone()) + marker);
        self.indents.push(outer + indent);
    }

    fn add_line(&mut self, line: &str) {
        let indent = self.marker.take().unwrap_or(self.indent().to_owned());
        self.lines.push(indent + line);
    }

    fn start_block(&mut self) {
        self.flush();
        if take(&mut self.needs_blank_line) {
            self.add_line("");
        }
    }

    fn end_block(&mut self) {
        self.styles.clear();
        self.flush();
        self.needs_blank_line = true;
    }

    /// Turns the pending text, code or table into lines.
    fn flush(&mut self) {
        let width = self.inner_width();
        for line in take(&mut self.text).lines() {
            for piece in textwrap::wrap(line, wrapping(width)) {
                self.add_line(&piece);
            }
        }
        for line in escape_lines(literal::restore(&self.code.take().unwrap_or_default())) {
            for piece in break_line(&line, width) {
                self.add_line(&paint(piece, CYAN));
            }
        }
        for line in take(&mut self.table).lines(width) {
            self.add_line(&line);
        }
    }
}
