//! From a save to its results, against compiling and running by hand.

use std::time::Instant;

use crate::bench::{Bench, ROUNDS, is_installed, medians, report, time};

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
    measure("Rust", "rs", RUST, "1_000_000", RUSTC, [0.22, 0.55]);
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
    measure_in(
        &bench,
        "Rust with crates",
        "rs",
        &source,
        "1_000_000",
        compile,
        [0.3, 0.7],
    );
}

pub fn cpp() {
    if !is_installed("g++") {
        return;
    }
    // Instantiating templates is most of a build, so the kinds of container decide the ratios.
    for (name, source) in [
        ("C++, 7 containers", include_str!("programs/routes.cpp")),
        (
            "C++, 3 containers",
            include_str!("programs/routes-light.cpp"),
        ),
    ] {
        let compile = "g++ -O2 plain.cpp -o plain";
        measure(name, "cpp", source, "1000000", compile, [0.35, 0.6]);
    }
}

fn measure(
    language: &str,
    ending: &str,
    source: &str,
    constant: &str,
    compile: &str,
    targets: [f64; 2],
) {
    measure_in(
        &routes(&format!("solution.{ending}"), source),
        language,
        ending,
        source,
        constant,
        compile,
        targets,
    );
}

fn measure_in(
    bench: &Bench,
    language: &str,
    ending: &str,
    source: &str,
    constant: &str,
    compile: &str,
    targets: [f64; 2],
) {
    // What is made once, such as the precompiled header, is no part of a save.
    for profile in ["draft", "judge"] {
        time(bench.judge(&["test", "--profile", profile]));
    }
    let mut watch = bench.watch(&[]);
    let [first, last, plain] = medians(ROUNDS, |round| {
        let edited = source.replace(constant, &(2_000_000 + round).to_string());
        bench.write(&format!("plain.{ending}"), &edited);
        let plain = time(bench.shell(&format!("{compile}; ./plain < problems/a/tests/1.in")));
        let start = Instant::now();
        bench.write(&format!("problems/a/solution.{ending}"), &edited);
        let results = watch.results(start);
        [results[0].0, results[results.len() - 1].0, plain]
    });
    report(
        &format!("{language}, save to first result"),
        first,
        plain,
        Some(targets[0]),
    );
    report(
        &format!("{language}, save to final result"),
        last,
        plain,
        Some(targets[1]),
    );
}
