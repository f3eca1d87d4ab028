//! From a save to its results, against compiling and running by hand.

use std::time::{Duration, Instant};

use crate::bench::{Bench, ROUNDS, medians, report, time};

pub const RUST: &str = include_str!("programs/routes.rs");
pub const RUSTC: &str = "rustc --edition=2021 -O plain.rs -o plain";

/// The problem `a`, with its sample.
pub fn routes(file: &str, source: &str) -> Bench {
    let bench = Bench::new();
    bench.write(&format!("problems/a/{file}"), source);
    bench.write(
        "problems/a/tests/1.in",
        "a b 4\nb c 1\na c 9\na d 5\ne f 1\n",
    );
    bench.write("problems/a/tests/1.out", "4\n0 a\n4 b\n5 c d\n");
    bench
}

pub fn rust() {
    let bench = routes("solution.rs", RUST);
    let times = Saves::new(&bench, "rs", RUSTC).warm(ROUNDS, |round| edited(RUST, round));
    report_both("Rust", times, [0.23, 0.43]);
    let [verdict, plain] = Saves::new(&bench, "rs", RUSTC).cold(|round| edited(RUST, round));
    report("Rust, cold cache, verdict", verdict, plain, Some(1.05));
}

/// The same program, with a line that reads through `proconio` and one that uses `ac-library-rs`.
pub fn crates() {
    const CRATES: &str = "proconio = \"0.4\"\nac-library-rs = \"0.1\"\n";
    let uses = "fn main() {\n    proconio::input! { from proconio::source::auto::AutoSource::from(\"3\"), size: usize }\n    assert_eq!(ac_library::Dsu::new(size).groups().len(), 3);";
    let source = RUST.replace("fn main() {", uses);
    let bench = routes("solution.rs", &source);
    bench.write(
        "judge.toml",
        &format!("[languages.rust.dependencies]\n{CRATES}"),
    );
    bench.write("Cargo.toml", &format!("[package]\nname = \"plain\"\nedition = \"2021\"\n[[bin]]\nname = \"plain\"\npath = \"plain.rs\"\n[dependencies]\n{CRATES}"));
    bench.write("plain.rs", &source);
    let compile =
        "cargo build --release --quiet --target-dir target; ln -sf target/release/plain plain";
    time(bench.shell(compile));
    let times = Saves::new(&bench, "rs", compile).warm(ROUNDS, |round| edited(&source, round));
    report_both("Rust with crates", times, [0.3, 0.7]);
}

/// One of our programs, with another constant in each round.
pub fn edited(source: &str, round: usize) -> String {
    let constant = (2_000_000 + round).to_string();
    source
        .replace("1_000_000", &constant)
        .replace("1000000", &constant)
}

/// `times` are those of the first result, of the verdict and of the baseline.
pub fn report_both(name: &str, times: [Duration; 3], targets: [f64; 2]) {
    let [first, verdict, plain] = times;
    report(
        &format!("{name}, first result"),
        first,
        plain,
        Some(targets[0]),
    );
    report(
        &format!("{name}, verdict"),
        verdict,
        plain,
        Some(targets[1]),
    );
}

/// The saves of the solution of problem `a`.
pub struct Saves<'a> {
    bench: &'a Bench,
    extension: &'a str,
    /// The baseline's command. It builds `plain`.
    compile: &'a str,
}

impl<'a> Saves<'a> {
    pub fn new(bench: &'a Bench, extension: &'a str, compile: &'a str) -> Self {
        Self {
            bench,
            extension,
            compile,
        }
    }

    /// The medians of the first result, the verdict and the baseline.
    pub fn warm(&self, rounds: usize, source: impl Fn(usize) -> String) -> [Duration; 3] {
        let mut watch = self.bench.watch(&[]);
        // What is made once, such as a precompiled header, is no part of a save.
        self.save(&source(rounds));
        watch.results(Instant::now());
        watch.wait_for_background();
        medians(rounds, |round| {
            let plain = self.baseline(&source(round));
            let start = self.save(&source(round));
            let results = watch.results(start);
            [results[0].0, results[results.len() - 1].0, plain]
        })
    }

    /// The medians of the verdict and the baseline, if nothing is cached.
    pub fn cold(&self, source: impl Fn(usize) -> String) -> [Duration; 2] {
        medians(7, |round| {
            let plain = self.baseline(&source(round));
            let _ = std::fs::remove_dir_all(self.bench.path(".judge"));
            // An empty solution is not built.
            self.save("");
            let mut watch = self.bench.start_watch(&[]);
            watch.skip_to("idle");
            let verdict = watch.verdict(self.save(&source(round)));
            watch.wait_for_background();
            [verdict, plain]
        })
    }

    fn baseline(&self, source: &str) -> Duration {
        self.bench
            .write(&format!("plain.{}", self.extension), source);
        let script = format!("{}; ./plain < problems/a/tests/1.in", self.compile);
        time(self.bench.shell(&script))
    }

    /// Returns the time just before the save.
    fn save(&self, source: &str) -> Instant {
        let start = Instant::now();
        self.bench
            .write(&format!("problems/a/solution.{}", self.extension), source);
        start
    }
}
