//! `check`, against a plain compile; and what the check in `watch` costs the next verdict.

use std::time::Instant;

use crate::bench::{Bench, ROUNDS, is_installed, medians, report, time};

const LINEAR: &str = include_str!("programs/linear.cpp");
const SOLUTION: &str = "problems/a/solution.cpp";

fn linear_problem() -> Bench {
    let bench = Bench::new();
    bench.write(
        "problems/a/problem.toml",
        "format = 'n: 1..2e5; a[n]: 1..1e9'",
    );
    bench.write("problems/a/tests/1.in", "3\n1 2 3\n");
    bench.write("problems/a/tests/1.out", "1\n");
    bench.write(SOLUTION, LINEAR);
    // What is made once, such as the precompiled headers, is not measured.
    time(bench.judge(&["test", "--profile", "draft"]));
    time(bench.judge(&["check"]));
    bench
}

fn edited(round: usize) -> String {
    LINEAR.replace("1000000", &(2_000_000 + round).to_string())
}

pub fn check() {
    if !is_installed("g++") {
        return;
    }
    let bench = linear_problem();
    let [after_edit, unchanged, plain] = medians(7, |round| {
        bench.write(SOLUTION, &edited(round));
        [
            time(bench.judge(&["check"])),
            time(bench.judge(&["check"])),
            time(bench.command("g++", &["-O2", SOLUTION, "-o", "plain"])),
        ]
    });
    report(
        "check, n = 200,000, builds cached",
        unchanged,
        plain,
        Some(2.0),
    );
    report(
        "check, n = 200,000, after an edit",
        after_edit,
        plain,
        Some(2.0),
    );
    save_during_check();
}

/// Each save comes when the check has run a few of its inputs, which differ from round to round.
fn save_during_check() {
    let [with, without] = [(); 2].map(|()| linear_problem());
    without.write("judge.toml", "auto_check = false");
    let mut checking = with.watch(&[]);
    let mut idle = without.watch(&[]);
    let [during_check, alone] = medians(ROUNDS, |round| {
        with.write(SOLUTION, &edited(ROUNDS + round));
        for _ in 0..=round {
            checking.skip_to("extreme");
        }
        let start = Instant::now();
        with.write(SOLUTION, &edited(round));
        let during_check = checking.verdict(start);
        let start = Instant::now();
        without.write(SOLUTION, &edited(round));
        [during_check, idle.verdict(start)]
    });
    report(
        "save to verdict, during a check, against none",
        during_check,
        alone,
        Some(1.05),
    );
}
