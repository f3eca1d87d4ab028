//! Ten times the usual size. These read `/proc`, so they need Linux.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::bench::{Bench, medians, report, report_figure, time};
use crate::runs::SUM;

const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

pub fn outputs() {
    let lines: String = (0..5_000_000).map(|number| format!("{number}\n")).collect();
    for (name, same) in [
        ("5 million lines", lines),
        ("one 40 MB line", "1234567 ".repeat(5_000_000)),
    ] {
        // The output differs in harmless space at the start, and in a token at the very end.
        let bench = Bench::new();
        bench.write("judge.toml", "compare = 'tokens'");
        bench.write("problems/a/solution.rs", ECHO);
        bench.write("problems/a/tests/1.in", &format!(" {same}1\n"));
        bench.write("problems/a/tests/1.out", &format!("{same}2\n"));
        let start = Instant::now();
        let mut child = bench
            .judge(&["test"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("judge starts");
        let mut peak: f64 = 0.0;
        while child.try_wait().expect("a child").is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kib = status
                .split_once("VmHWM:")
                .and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
            peak = peak.max(kib.unwrap_or(0.0));
            std::thread::sleep(Duration::from_millis(1));
        }
        let (elapsed, screen) = (
            start.elapsed(),
            child.wait_with_output().expect("its output").stdout,
        );
        assert!(String::from_utf8_lossy(&screen).contains("expected 2, got 1"));
        report_figure(
            &format!("wrong output of {name}: time"),
            elapsed.as_secs_f64(),
            "s",
            3.0,
        );
        report_figure("  peak memory", peak / 1024.0, "MiB", 150.0);
        report_figure("  on the screen", screen.len() as f64 / 1000.0, "kB", 20.0);
    }
}

fn with_problems(count: usize) -> Bench {
    let bench = Bench::new();
    for number in 0..count {
        for (name, text) in [
            ("solution.rs", SUM),
            ("tests/1.in", "1 2\n"),
            ("tests/1.out", "3\n"),
        ] {
            bench.write(&format!("problems/{number}/{name}"), text);
        }
    }
    bench
}

fn cpu_time(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).expect("Linux");
    let fields = stat
        .rsplit_once(") ")
        .map_or("", |(_, rest)| rest)
        .split(' ');
    let ticks: u64 = fields
        .skip(11)
        .take(2)
        .filter_map(|field| field.parse::<u64>().ok())
        .sum();
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

pub fn problems() {
    const IDLE: Duration = Duration::from_secs(30);
    let (few, many) = (with_problems(300), with_problems(3000));
    let [large, small] = medians(7, |_| {
        [&many, &few].map(|bench| time(bench.judge(&["list"])))
    });
    report(
        "list, 3,000 problems against 10 times 300",
        large,
        small * 10,
        Some(1.25),
    );

    for (mode, arguments) in [("events", &["7"][..]), ("--poll", &["7", "--poll"])] {
        let mut watches = [&many, &few].map(|bench| bench.watch(arguments));
        let before = cpu_time(watches[0].child.id());
        std::thread::sleep(IDLE);
        let share = (cpu_time(watches[0].child.id()) - before).div_duration_f64(IDLE);
        report_figure(
            &format!("idle watch of 3,000 problems, {mode}"),
            share * 100.0,
            "%",
            1.0,
        );
        let [large, small] = medians(7, |round| {
            [0, 1].map(|side| {
                let start = Instant::now();
                [&many, &few][side]
                    .write("problems/7/solution.rs", &format!("{SUM}// {mode} {round}"));
                let results = watches[side].results(start);
                assert!(results.iter().all(|(_, result)| result["problem"] == "7"));
                results[0].0
            })
        });
        report(
            "  save to first result, against 300 problems",
            large,
            small,
            None,
        );
    }
}
