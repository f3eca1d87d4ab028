//! Finds the parts of a statement that describe the input.

use crate::format::statement::pattern::regex;

/// Only so many bytes of a section are read. Real ones have a few thousand.
pub const LONGEST_SECTION: usize = 20_000;

#[derive(Default)]
pub struct Sections {
    /// What the problem is, and what to print.
    pub story: String,
    pub input: String,
    pub constraints: String,
    /// False if `input` is all the text, because no part of it is about the input.
    pub describes_input: bool,
    /// How each flattened exponent was read: `105 as 10^5`.
    pub exponents: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Story,
    Input,
    Constraints,
    Examples,
}

pub fn is_heading(line: &str) -> bool {
    topic_of(line).is_some()
}

fn topic_of(line: &str) -> Option<Topic> {
    let title = line
        .split(" (")
        .next()?
        .trim_matches(|next: char| !next.is_alphanumeric());
    if line.len() > 80 || line.trim_end().ends_with('.') {
        return None;
    }
    let topics = [
        (
            Topic::Input,
            regex!(
                "^((the )?input( format| specification| data| description| and output)?|",
                "входные данные|формат (ввода|входных данных)|输入(格式|描述)?|輸入(格式|說明)?|入力(形式)?|입력|",
                "entrada|eingabe|entrée|indata|wejście|dữ liệu( vào)?)$"
            ),
        ),
        (
            Topic::Constraints,
            regex!(
                "^((input )?(constraints?|limits|restrictions)|ограничения|数据(范围|规模)(与约定)?|说明/提示|",
                "制約|제한|restricciones|giới hạn)$"
            ),
        ),
        (
            Topic::Story,
            regex!(
                "^((the )?output( format| specification| data| description)?|description|",
                "(problem )?statement|выходные данные|формат (вывода|выходных данных)|输出(格式|描述)?|",
                "輸出(格式|說明)?|出力(形式)?|출력|salida|ausgabe|sortie|utdata|wyjście)$"
            ),
        ),
        (
            Topic::Examples,
            regex!(
                "^((samples?|examples?)( (input|output))?( ?#?[0-9]+)?|(in|out)put ?(copy|",
                "[0-9][0-9|,]*)|notes?|explanation|scoring|subtasks?|partial score|hint|",
                "interaction|примеры?|примечание|(输入输出)?样例.*|[入出]力例.*|예제.*)$"
            ),
        ),
    ];
    let title = title.to_lowercase();
    let found = topics.iter().find(|(_, names)| names.is_match(&title));
    found.map(|(topic, _)| *topic)
}

/// How much a text looks like the description of an input, and not like a sample of one.
fn score(text: &str) -> usize {
    regex!("[≤<_]|line|integer|given|contain|consist")
        .find_iter(text)
        .count()
}

impl Sections {
    pub fn of(text: &str) -> Self {
        let mut parts = vec![(Topic::Story, String::new())];
        for line in text.lines() {
            let run_in = line.split_once(": ").filter(|(title, _)| is_heading(title));
            let (title, rest) = run_in.unwrap_or((line, ""));
            let topic = topic_of(title);
            if let Some(topic) = topic {
                parts.push((topic, String::new()));
            }
            let last = parts.len() - 1;
            if parts[last].1.len() < LONGEST_SECTION {
                parts[last]
                    .1
                    .extend([if topic.is_some() { rest } else { line }, "\n"]);
            }
        }
        let best = |topic| {
            let texts = parts
                .iter()
                .filter(|part| part.0 == topic)
                .map(|part| &part.1);
            let best = texts.rev().max_by_key(|text| score(text));
            cut(best.map_or("", String::as_str))
        };
        let story = parts.iter().filter(|part| part.0 == Topic::Story);
        let mut sections = Self {
            story: cut(&String::from_iter(story.map(|part| part.1.as_str()))),
            input: best(Topic::Input),
            constraints: best(Topic::Constraints),
            describes_input: parts.iter().any(|part| part.0 == Topic::Input),
            exponents: Vec::new(),
        };
        if score(&sections.input) == 0 {
            sections.split_story(&cut(&parts[0].1));
        }
        sections
    }

    /// With no heading, the description starts where it mentions the input's first line.
    fn split_story(&mut self, opening: &str) {
        let first_line = regex!(r"(?im)^.*\b((first|only|single) line|the input|test cases)\b");
        self.describes_input |= first_line.is_match(opening);
        let start = match first_line.find(opening) {
            Some(found) => found.start(),
            None if self.constraints.is_empty() => 0,
            None => return,
        };
        self.story = self.story.replacen(&opening[start..], "", 1);
        self.input = opening[start..].to_owned();
    }
}

fn cut(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_SECTION)].to_owned()
}
