//! Each figure of `docs/performance.md`. `cargo bench -- WORD` runs the groups with that word.
//! A path names material that is not in the repository.

mod bench;
mod cpp;
mod dialogue;
mod first;
mod guesses;
mod large;
mod limits;
mod runs;
mod saves;
mod stress;

use std::path::Path;

fn main() {
    let groups: [(&str, fn()); 16] = [
        ("crates", saves::crates),
        ("dialogue", dialogue::round_trips),
        ("formatted", stress::from_a_format),
        ("refusals", stress::refusals),
        ("package", first::package),
        ("clone", first::clone),
        ("install", first::install),
        ("rust", saves::rust),
        ("cpp", cpp::openings),
        ("cold", cpp::cold),
        ("unchanged", runs::unchanged),
        ("cases", runs::tiny_cases),
        ("stress", runs::stress),
        ("check", limits::check),
        ("outputs", large::outputs),
        ("problems", large::problems),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    println!(
        "{:48} {:>10} {:>10} {:>7} {:>7}",
        "measure", "judge", "baseline", "ratio", "target"
    );
    for word in &wanted {
        let path = Path::new(word);
        if word.ends_with(".jsonl") {
            guesses::measure(word);
        } else if word.contains('/') && path.ends_with("atcoder") {
            cpp::atcoder(path);
        } else if word.contains('/') {
            cpp::real(path);
        }
    }
    for (name, measure) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            measure();
        }
    }
}
