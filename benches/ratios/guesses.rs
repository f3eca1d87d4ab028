//! How often `judge format` guesses right, on problems whose formats are known.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::bench::{Bench, report_figure};

/// One line of the file.
#[derive(Deserialize)]
struct Known {
    problem: String,
    samples: Vec<String>,
    format: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    /// Each a name and a type.
    fields: Vec<(String, String)>,
    times: Option<String>,
}

/// A sum of products of names and numbers. Brackets only ever group what is added.
fn evaluate(expression: &str, values: &HashMap<&str, i64>) -> Option<i64> {
    let factor = |text: &str| text.parse().ok().or(values.get(text).copied());
    let terms = expression.replace(['(', ')'], "").replace('-', "+-1*");
    terms
        .split('+')
        .map(|term| term.split('*').map(factor).product::<Option<i64>>())
        .sum()
}

/// How many tokens the input has, if they are those of `format`.
fn count_tokens(input: &str, format: &[Part]) -> Option<usize> {
    let (mut tokens, mut values) = (input.split_whitespace(), HashMap::new());
    for part in format {
        for _ in 0..part
            .times
            .as_ref()
            .map_or(Some(1), |times| evaluate(times, &values))?
        {
            for (name, kind) in &part.fields {
                let token = tokens.next()?;
                match kind.as_str() {
                    "int" => values.extend([(name.as_str(), token.parse::<i128>().ok()? as i64)]),
                    "float" if token.parse::<f64>().is_err() => return None,
                    _ => {}
                }
            }
        }
    }
    tokens
        .next()
        .is_none()
        .then(|| input.split_whitespace().count())
}

/// `path` has a JSON object on each line. A guess is right if its inputs have the known tokens, in several lengths.
pub fn measure(path: &str) {
    let text = std::fs::read_to_string(path).expect("a file of known formats");
    let (mut times, mut wrong) = (Vec::<Duration>::new(), Vec::new());
    for line in text.lines() {
        let (known, bench): (Known, Bench) = (
            serde_json::from_str(line).expect("a known format"),
            Bench::new(),
        );
        for (number, sample) in known.samples.iter().enumerate() {
            bench.write(&format!("problems/a/tests/{number}.in"), sample);
        }
        bench.write("problems/a/solution.rs", "fn main() {}");
        let printed = |arguments: &[&str]| {
            String::from_utf8_lossy(
                &bench
                    .judge(arguments)
                    .output()
                    .expect("judge starts")
                    .stdout,
            )
            .into_owned()
        };
        let start = Instant::now();
        let guess = printed(&["format", "a"]);
        times.push(start.elapsed());
        let count = |size: &str| {
            count_tokens(
                &printed(&[
                    "generate", "--format", &guess, "--seed", size, "--size", size,
                ]),
                &known.format,
            )
        };
        let counts: Option<HashSet<usize>> = ["2", "5", "8", "12", "25", "60"]
            .into_iter()
            .map(count)
            .collect();
        let is_fixed = known.format.iter().all(|part| {
            part.times
                .as_ref()
                .is_none_or(|times| evaluate(times, &HashMap::new()).is_some())
        });
        wrong.extend(
            counts
                .is_none_or(|counts| counts.len() < 2 && !is_fixed)
                .then_some(known.problem),
        );
    }
    times.sort();
    report_figure(
        &format!("wrong guesses, of {}", times.len()),
        100.0 * wrong.len() as f64 / times.len() as f64,
        "%",
        3.0,
    );
    report_figure(
        "median time of `judge format`",
        times[times.len() / 2].as_secs_f64() * 1000.0,
        " ms",
        10.0,
    );
    println!("  wrong: {}", wrong.join(" "));
}
