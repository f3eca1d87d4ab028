//! A long dialogue, against the same two programs on plain pipes.

use crate::bench::{Bench, medians, report, time};

const SOLUTION: &str = r#"fn main() {
    for line in std::io::stdin().lines() {
        match line.unwrap().parse::<u32>().unwrap() { 0 => return, number => println!("{}", number + 1) }
    }
}"#;
const INTERACTOR: &str = r#"fn main() {
    let mut lines = std::io::stdin().lines();
    for number in 1..=200_000_u32 {
        println!("{number}");
        assert_eq!(lines.next().unwrap().unwrap().parse(), Ok(number + 1));
    }
    println!("0");
}"#;

pub fn round_trips() {
    let bench = Bench::new();
    bench.write("judge.toml", "time_limit = 30\nhelper_time_limit = 60");
    for (name, source) in [("solution", SOLUTION), ("interactor", INTERACTOR)] {
        bench.write(&format!("problems/a/{name}.rs"), source);
        time(bench.shell(&format!(
            "rustc --edition=2021 -O problems/a/{name}.rs; test -p pipe || mkfifo pipe"
        )));
        time(bench.judge(&["build", "a", "--solution", &format!("{name}.rs")]));
    }
    let [ours, baseline] = medians(3, |_| {
        [
            time(bench.judge(&["test"])),
            time(bench.shell("./solution < pipe | ./interactor > pipe")),
        ]
    });
    report("200,000 interactive round trips", ours, baseline, Some(1.1));
}
