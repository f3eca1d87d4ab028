//! Stress from a format, against a shell loop of generator, solution, brute and `cmp`.

use serde_json::Value;

use crate::bench::{Bench, is_installed, medians, report, time};

const ROUNDS: u32 = 500;
const LIST: &str = "n: 1..100; a[n]: 1..1000";
/// With `TESTS`, a count of tests comes first.
const SUM: &str = r#"#include <iostream>
int main() {
    int tests = 1;
    if (TESTS) std::cin >> tests;
    while (tests--) {
        long long n, sum = 0, value;
        for (std::cin >> n; n--; sum += value) std::cin >> value;
        std::cout << sum << '\n';
    }
}"#;
const GENERATOR: &str = r#"#include <iostream>
#include <string>
int main(int, char** words) {
    int seed = std::stoi(words[1]), size = std::stoi(words[2]);
    std::cout << (TESTS ? "1\n" : "") << size << '\n';
    for (int step = 1; step <= size; step++) std::cout << 1 + seed * step % 997 << ' ';
}"#;

pub fn from_a_format() {
    if !is_installed("g++") || !is_installed("python3") {
        return;
    }
    measure("stress from a format, C++ brute", false, false, 0.15);
    measure("stress from a format, Python brute", true, false, 0.15);
    measure("stress with `tests`, for each test", false, true, 0.01);
}

fn measure(name: &str, has_python: bool, has_tests: bool, target: f64) {
    let (bench, flag) = (Bench::new(), has_tests.to_string());
    bench.write("problems/a/solution.cpp", &SUM.replace("TESTS", &flag));
    bench.write("generator.cpp", &GENERATOR.replace("TESTS", &flag));
    time(bench.shell("g++ -O2 generator.cpp -o generator; g++ -O2 problems/a/solution.cpp -o solution; cp solution brute"));
    let brute = if has_python {
        bench.write(
            "problems/a/brute.py",
            "input()\nprint(sum(map(int, input().split())))\n",
        );
        "$python problems/a/brute.py"
    } else {
        bench.write("problems/a/brute.cpp", &SUM.replace("TESTS", &flag));
        "./brute"
    };
    let format = if has_tests {
        format!("tests 1..100 {{ {LIST} }}")
    } else {
        LIST.to_owned()
    };
    bench.write("problems/a/problem.toml", &format!("format = '{format}'"));
    let script = format!(
        "python=$(python3 -c 'import sys; print(sys.executable)')
        for ((round = 1; round <= {ROUNDS}; round++)); do
            ./generator $round $((round % 100 + 1)) > in; ./solution < in > out; {brute} < in > ans; cmp out ans
        done"
    );
    let stress = || {
        bench.judge(&[
            "stress",
            "--json",
            "--seed",
            "1",
            "--runs",
            &ROUNDS.to_string(),
        ])
    };
    let survived: Value = serde_json::from_slice(&stress().output().expect("judge starts").stdout)
        .expect("one event");
    let tests = survived["tests"].as_f64().expect("a count of tests");
    let [ours, baseline] = medians(3, |_| [time(stress()), time(bench.shell(&script))]);
    report(
        name,
        ours.mul_f64(f64::from(ROUNDS) / tests),
        baseline,
        Some(target),
    );
}

/// A guessed format has inputs that the problem does not allow, and a `brute` may refuse them.
pub fn refusals() {
    if !is_installed("g++") || !is_installed("python3") {
        return;
    }
    let bench = Bench::new();
    bench.write("problems/a/solution.cpp", &SUM.replace("TESTS", "false"));
    bench.write("problems/a/tests/1.in", "3\n10 20 70\n");
    bench.write("problems/a/tests/1.out", "100\n");
    bench.write("problems/a/tests/2.in", "2\n30 2\n");
    bench.write("problems/a/tests/2.out", "32\n");
    let stress = |divisor: u32| {
        let brute = format!(
            "input()\ns = sum(map(int, input().split()))\nassert s % {divisor} == 0\nprint(s)\n"
        );
        bench.write("problems/a/brute.py", &brute);
        time(bench.judge(&["stress", "--seed", "1", "--runs", &ROUNDS.to_string()]))
    };
    stress(1);
    let [refusing, baseline] = medians(3, |_| [stress(2), stress(1)]);
    report(
        "a Python brute that refuses half of the inputs",
        refusing,
        baseline,
        Some(1.2),
    );
}
