//! First verdicts, from nothing built. Each side runs once, since it takes minutes.

use std::time::Duration;

use crate::bench::{Bench, report, time};

/// The larger of the crates that AtCoder offers.
const CRATES: &str = "ac-library-rs@0.1 proconio@0.4 itertools@0.11 num@0.4 ndarray@0.15 nalgebra@0.32 alga@0.9 libm@0.2 \
    rand@0.8 rand_distr@0.4 petgraph@0.6 indexmap@2 regex@1 lazy_static@1 ordered-float@3 ascii@1 permutohedron@0.2 \
    superslice@1 either@1 im-rc@15 fixedbitset@0.4 bitset-fixed@0.1 text_io@0.1 rustc-hash@1 smallvec@1 bitvec@1 \
    pathfinding@4 multimap@0.9 maplit@1 counter@0.5";
/// The release that the README's first command is held against.
const RELEASE: &str = "2b4f1ee";
/// The release that installing is held against.
const LATER_RELEASE: &str = "f88a543";

pub fn package() {
    let bench = Bench::new();
    let crates: String = CRATES
        .split(' ')
        .map(|entry| entry.replace('@', " = \"") + "\"\n")
        .collect();
    bench.write("problems/abc/Cargo.toml", &format!("[package]\nname = \"abc\"\nedition = \"2021\"\n[package.metadata.cargo-compete.bin]\nabc-a = {{ alias = \"a\" }}\n[[bin]]\nname = \"abc-a\"\npath = \"src/bin/a.rs\"\n[dependencies]\n{crates}"));
    bench.write(
        "problems/abc/src/bin/a.rs",
        "fn main() { proconio::input! { a: u8, b: u8 } println!(\"{}\", a + b); }",
    );
    bench.write("problems/abc/testcases/a.yml", "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n  - name: sample1\n    in: \"1 2\\n\"\n    out: \"3\\n\"\n");
    time(bench.shell("cd problems/abc; cargo fetch"));
    let ours = time(bench.judge(&["test"]));
    let baseline =
        time(bench.shell("cd problems/abc; cargo build --release --target-dir ../../target"));
    report(
        "first verdict in a cargo-compete package",
        ours,
        baseline,
        Some(0.3),
    );
}

pub fn clone() {
    let command = "cargo run --target-dir target";
    report(
        "the README's first command, from a clone",
        in_clone("HEAD", &format!("{command} -- test")),
        in_clone(RELEASE, &format!("{command} --release -- test")),
        Some(0.6),
    );
}

pub fn install() {
    let command = "cargo install --locked --path . --root installed --target-dir target";
    let [ours, baseline] = ["HEAD", LATER_RELEASE].map(|revision| in_clone(revision, command));
    report("cargo install, against f88a543", ours, baseline, Some(0.6));
}

/// The time of `command` in a new clone, whose crates have been downloaded.
fn in_clone(revision: &str, command: &str) -> Duration {
    let bench = Bench::new();
    time(bench.command("git", &["clone", env!("CARGO_MANIFEST_DIR"), "clone"]));
    time(bench.shell(&format!(
        "cd clone; git checkout --detach {revision}; cargo fetch"
    )));
    time(bench.shell(&format!("cd clone; {command}")))
}
