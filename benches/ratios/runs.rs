//! What `judge` itself costs, against a shell, and against online-judge-tools if that is on PATH.

use std::time::Duration;

use crate::bench::{Bench, ROUNDS, is_installed, medians, report, time};
use crate::saves::{RUST, RUSTC, routes};

pub const SUM: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", text.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum::<u64>());
}";

const GENERATOR: &str = "fn main() {
    let [seed, size]: [u64; 2] = [1, 2].map(|at| std::env::args().nth(at).unwrap().parse().unwrap());
    (1..=size).for_each(|step| print!(\"{} \", seed * step % 997));
    println!();
}";

/// `arguments` for `judge`, against `script`, and against the peer on the same cases.
fn compare(
    bench: &Bench,
    measure: &str,
    rounds: usize,
    arguments: &[&str],
    script: &str,
    target: f64,
) {
    let has_peer = is_installed("oj");
    time(bench.judge(arguments));
    let [ours, baseline, peer] = medians(rounds, |_| {
        let peer = bench.command("oj", &["test", "-c", "./plain", "-d", "problems/a/tests"]);
        [
            time(bench.judge(arguments)),
            time(bench.shell(script)),
            if has_peer { time(peer) } else { Duration::ZERO },
        ]
    });
    report(measure, ours, baseline, Some(target));
    if has_peer {
        report("  the same with online-judge-tools", peer, baseline, None);
    }
}

pub fn unchanged() {
    let bench = routes("solution.rs", RUST);
    bench.write("plain.rs", RUST);
    compare(
        &bench,
        "judge test with nothing changed",
        ROUNDS,
        &["test"],
        RUSTC,
        0.05,
    );
}

pub fn tiny_cases() {
    let bench = Bench::new();
    bench.write("problems/a/solution.rs", SUM);
    bench.write("plain.rs", SUM);
    time(bench.shell(RUSTC));
    for number in 0..1000 {
        bench.write(
            &format!("problems/a/tests/{number}.in"),
            &format!("{number} 1\n"),
        );
        bench.write(
            &format!("problems/a/tests/{number}.out"),
            &format!("{}\n", number + 1),
        );
    }
    let script = "for input in problems/a/tests/*.in; do ./plain < $input > /dev/null; done";
    compare(
        &bench,
        "1,000 tiny cases, --jobs 1",
        7,
        &["test", "--jobs", "1"],
        script,
        1.2,
    );
}

pub fn stress() {
    let bench = Bench::new();
    for (name, source) in [("solution", SUM), ("brute", SUM), ("generator", GENERATOR)] {
        bench.write(&format!("problems/a/{name}.rs"), source);
        time(bench.shell(&format!("rustc --edition=2021 -O problems/a/{name}.rs")));
    }
    let ours = || time(bench.judge(&["stress", "--runs", "500", "--jobs", "2"]));
    let script = "for ((round = 1; round <= 500; round++)); do
        ./generator $round $((round % 100 + 1)) > in; ./solution < in > out; ./brute < in > ans; cmp out ans
    done";
    ours();
    let [ours, baseline] = medians(7, |_| [ours(), time(bench.shell(script))]);
    report(
        "500 stress rounds, two at a time",
        ours,
        baseline,
        Some(0.6),
    );
}
