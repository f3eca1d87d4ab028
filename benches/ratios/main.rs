//! Each figure of `docs/performance.md`. `cargo bench -- WORD` runs the groups with that word.

mod bench;
mod dialogue;
mod first;
mod guesses;
mod large;
mod limits;
mod runs;
mod saves;
mod stress;

fn main() {
    let groups: [(&str, fn()); 13] = [
        ("crates", saves::crates),
        ("dialogue", dialogue::round_trips),
        ("formatted", stress::from_a_format),
        ("package", first::package),
        ("clone", first::clone),
        ("rust", saves::rust),
        ("cpp", saves::cpp),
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
    wanted
        .iter()
        .filter(|word| word.ends_with(".jsonl"))
        .for_each(|path| guesses::measure(path));
    for (name, measure) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            measure();
        }
    }
}
