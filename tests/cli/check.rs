use serde_json::Value;

use crate::support::programs::{SUM, generator, helper, on_numbers};
use crate::support::{Folder, is_alive, text, wait_until};

const LIST: &str = "format = 'n: 1..2000; a[n]: 1..1e9'\n";
const TOTAL: &str = r#"println!("{}", v[1..].iter().sum::<i64>());"#;
/// It is right for the case, and overflows on large values.
const TOTAL_IN_32_BITS: &str = r#"let mut total = 0_i32;
    for &x in &v[1..] { total += x as i32; }
    println!("{total}");"#;

/// The problem `a`, which asks for the sum of a list.
fn list_problem(settings: &str, body: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("problems/a/problem.toml", settings)
        .write("problems/a/solution.rs", on_numbers(body))
        .case("a", "1", "3\n1 2 3\n", "6\n");
    folder
}

fn failing(events: &[Value]) -> Vec<String> {
    let failures = events.iter().filter(|it| it["verdict"] != "AC");
    failures
        .map(|it| format!("{} {}", text(it, "verdict"), text(it, "shape")))
        .collect()
}

#[test]
fn an_overflow_at_the_limits_gets_its_line_and_its_input_is_kept() {
    needs!("g++");
    let source = "#include <cstdio>
int main() {
    int n, x, seen[2] = {}, pairs = 0; scanf(\"%d\", &n);
    while (n--) scanf(\"%d\", &x), pairs += seen[x & 1]++;
    printf(\"%d\\n\", pairs);
}";
    let folder = Folder::new();
    folder
        .write(
            "problems/a/problem.toml",
            "format = 'n: 1..1e5; a[n]: 1..9'",
        )
        .write("problems/a/solution.cpp", source)
        .case("a", "1", "3\n1 2 3\n", "1\n");
    let before = folder.contents();
    folder
        .judge("check")
        .exits(1)
        .says("RE n = 100000, all values 9 signed overflow at solution.cpp:4")
        .says("ok n = 1, the smallest input")
        .says("answers were not compared")
        .says("next: judge test a --profile sanitize --case check-highest");
    assert_eq!(folder.contents(), before);
    folder
        .json("test a --profile sanitize --case check-highest")
        .is("RE");
    folder
        .judge("scale")
        .exits(1)
        .says("with runtime checks")
        .says("overflow");
}

#[test]
fn a_pass_says_what_it_does_not_prove() {
    let folder = list_problem(LIST, TOTAL);
    let outcome = folder.json("check");
    let runs = outcome.exits(0).results_are("a:NA").events("extreme");
    assert!(runs.len() > 20 && failing(&runs).is_empty());
    assert_eq!(runs[0]["profile"], "judge");
    assert_eq!(runs[1]["profile"], "sanitize");
    assert!(
        runs.iter()
            .all(|it| it["path"].is_null() && it["input_bytes"].is_u64())
    );

    let unchecked = "#[cfg(debug_assertions)] compile_error!(\"no\");";
    folder.write("other.rs", on_numbers(TOTAL) + unchecked);
    folder
        .judge("check --solution other.rs")
        .exits(0)
        .says("no overflow was looked for");

    folder.write("problems/a/brute.rs", on_numbers(TOTAL) + "// brute");
    let outcome = folder.json("check --for 5s");
    outcome
        .exits(0)
        .results_are("a:AC")
        .says("on the shapes were not compared");
}

#[test]
fn a_slow_shape_gets_its_line_and_one_near_the_limit_gets_a_warning() {
    needs!("python3");
    let source = "import time
n, a = int(input()), [*map(int, input().split())]
end = time.process_time() + (9 if a[0] < a[1 % n] < a[n // 2] == sorted(a)[n // 2] < a[-1] == max(a) > 1e8 else 0)
while time.process_time() < end: pass
heavy = b'x' * (40 << 20 if n == 1 else 1)";
    let folder = Folder::new();
    folder
        .write(
            "problems/a/problem.toml",
            format!("{LIST}time_limit = 0.5\nmemory_limit = 80"),
        )
        .write("problems/a/solution.py", source)
        .judge("check")
        .exits(1)
        .says("TLE n = 2000, ascending")
        .says("% of the time at solution.py:4 near n = 1, the smallest input")
        .says("MiB of 80 MiB ok")
        .says("next: judge hotspots a --case check-ascending");
    folder
        .judge("hotspots a --case check-ascending")
        .says("% solution.py:4");

    let endless = folder
        .write("problems/a/solution.py", "while True: pass")
        .json("check");
    assert_eq!(endless.is("TLE").events("extreme").len(), 3);
    endless.says("shapes left");
}

#[test]
fn a_crash_in_a_thread_is_found_although_the_exit_code_is_0() {
    let python = "import threading
def solve():
    print([0, 1][int(input())])
threading.Thread(target=solve).start()";
    let java = "class Main { public static void main(String[] args) { new Thread(() -> {
    int n = new java.util.Scanner(System.in).nextInt();
    System.out.println((new int[2])[n]);
}).start(); } }";
    for (tool, name, source, row) in [
        ("python3", "a.py", python, "RE n = 5 IndexError at a.py:3"),
        (
            "javac",
            "a.java",
            java,
            "RE n = 5 ArrayIndexOutOfBoundsException at a.java:3",
        ),
    ] {
        needs!(tool);
        let folder = Folder::new();
        folder.write("problems/a/problem.toml", "format = 'n: 1..5'");
        folder.write(&format!("problems/a/{name}"), source);
        folder.judge("check").exits(1).says(row);
    }
}

#[test]
fn keys_collide_in_the_real_hash_tables() {
    let cpp = "#include <cstdio>
#include <unordered_map>
int main() { std::unordered_map<int, int> seen; for (int x; scanf(\"%d\", &x) > 0;) seen[x]++; }";
    let python = "import collections\ninput()\ncollections.Counter(map(int, input().split()))";
    for (tool, name, source, table) in [
        ("g++", "a.cpp", cpp, "unordered_map"),
        ("python3", "a.py", python, "Python's dict"),
        (
            "pypy3",
            "a.py",
            &format!("#!/usr/bin/env pypy3\n{python}"),
            "Python's dict",
        ),
    ] {
        needs!(tool);
        let outcome = Folder::new()
            .write("problems/a/problem.toml", "time_limit = 0.4")
            .write(&format!("problems/a/{name}"), source)
            .json("check --format 'a[1]: 1..1; b[1e5]: 1..1e9'");
        let slow = format!("TLE keys that collide in {table}");
        assert_eq!(failing(&outcome.is("TLE").events("extreme")), [slow]);
    }
}

#[test]
fn a_validator_filters_the_inputs_and_a_checker_sees_the_outputs() {
    let folder = list_problem(LIST, &format!("assert!(v[1] < 1_000_000_000); {TOTAL}"));
    folder.json("check").is("RE");
    let refuses = |condition| on_numbers(&format!("std::process::exit(i32::from({condition}));"));
    folder
        .write("problems/a/validator.rs", refuses("v[1] == 1_000_000_000"))
        .judge("check")
        .exits(0)
        .says("shapes could not be tried: the validator refuses");
    let checker =
        helper(r#"if file(2).trim() == "2000" { eprintln!("too low"); process::exit(1); }"#);
    folder
        .write("problems/a/checker.rs", checker)
        .judge("check")
        .exits(1)
        .says("WA n = 2000, all values 1 too low");
    folder
        .write("problems/a/validator.rs", refuses("v[0] > 1"))
        .judge("check")
        .exits(2)
        .says("no input at the limits could be made")
        .says("(it exited with code 1)");
}

#[test]
fn a_counterexample_from_the_brute_does_not_become_a_case() {
    let wrong = r#"println!("{}", v[1..].iter().sum::<i64>() + i64::from(v[0] == 2));"#;
    let folder = list_problem(LIST, wrong);
    let before = folder
        .write("problems/a/brute.rs", on_numbers(TOTAL))
        .contents();
    let outcome = folder.judge("check --for 1m");
    outcome
        .exits(1)
        .says("WA an input of 6 B line 1, token 1: expected 2, got 3");
    assert_eq!(folder.contents(), before);
    folder.json("test --case check-counterexample").is("WA");

    folder
        .write("problems/a/brute.rs", SUM)
        .judge("check")
        .exits(0)
        .says("answers were not compared: the brute");
}

#[test]
fn the_limits_come_from_a_statement_or_a_generator_and_are_never_guessed() {
    let folder = list_problem("", TOTAL_IN_32_BITS);
    let outcome = folder.json("check");
    outcome
        .exits(2)
        .results_are("")
        .says("limits of a are not known")
        .says("judge format a --from -");

    let input = "# Input\nThe first line has $n$ BOUND. The second line has $n$ integers \
                 $a_i$ ($1 \\le a_i \\le 10^9$). It is guaranteed that an answer exists.";
    folder
        .write(
            "problems/a/statement.md",
            input.replace("BOUND", "($1 \\le n \\le 500$)"),
        )
        .judge("check")
        .exits(1)
        .says("RE n = 500, all values 1e9 attempt to add with overflow at solution.rs:5")
        .says("may be invalid")
        .says("were not compared not checked: an answer exists");
    folder
        .write("problems/a/solution.rs", on_numbers(TOTAL))
        .write("problems/a/statement.md", input.replace(" BOUND", ""))
        .judge("check")
        .exits(2)
        .says("no upper bound of n was found");

    let large = generator(r#"println!("3 {0} {0} {0}", size * 10_000_000);"#);
    folder
        .remove("problems/a/statement.md")
        .write("problems/a/solution.rs", on_numbers(TOTAL_IN_32_BITS))
        .write("problems/a/generator.rs", large)
        .judge("check")
        .exits(1)
        .says("RE the generator's seed 1 and size 100");
    folder
        .judge("check --format 'n: 1..9; a[n]: 1..9\n# not checked: a is odd'")
        .says("not checked: a is odd");
    let stated = "format = \"n: 1..9; a[n]: 1..9\\n# not checked: a is odd\"";
    folder
        .write("problems/a/problem.toml", stated)
        .judge("check")
        .says("not checked: a is odd");

    folder
        .write(
            "problems/a/problem.toml",
            format!("{LIST}interactive = true"),
        )
        .judge("check")
        .exits(2)
        .says("a is interactive");
    let statement = format!("This is an interactive problem.\n{input}");
    folder
        .write("problems/a/problem.toml", "")
        .write("problems/a/statement.md", statement)
        .judge("check")
        .exits(2)
        .says("a is interactive");
}

#[test]
fn watch_checks_after_a_pass_and_the_verdict_stays() {
    let folder = list_problem(LIST, TOTAL_IN_32_BITS);
    let mut watch = folder.watch("");
    let checks = |seen: &[Value]| {
        let checked = seen.iter().filter(|it| it["event"] == "checked");
        checked
            .map(|it| text(it, "verdict"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(watch.results(0, "judge"), "a:AC");
    assert_eq!(checks(&watch.seen), "RE");
    assert_eq!(folder.json("list").events("problem")[0]["state"], "solved");

    folder.write(
        "problems/a/problem.toml",
        format!("{LIST}auto_check = false"),
    );
    watch.next_is("a:AC");
    assert_eq!(checks(&watch.seen), "RE");
    watch.press("x");
    watch.next_is("");
    assert_eq!(checks(&watch.seen), "RE RE");

    folder.write("problems/a/problem.toml", "");
    assert!(text(&watch.until("note"), "message").contains("press l"));
}

#[test]
fn the_check_in_watch_has_a_low_priority_and_a_save_ends_it() {
    let waits = r#"if v[0] > 3 {
        let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
        std::fs::write("MARK", stat).unwrap();
        loop { std::thread::park(); }
    }"#;
    let marks = tempfile::TempDir::new().unwrap();
    let mark = marks.path().join("running");
    let body = waits.replace("MARK", mark.to_str().unwrap()) + TOTAL;
    let folder = list_problem(&format!("{LIST}time_limit = 900\nconfine = false"), &body);
    let mut watch = folder.start("watch");
    let stat = wait_until("the check runs", || {
        std::fs::read_to_string(&mark)
            .ok()
            .filter(|it| it.ends_with('\n'))
    });
    let fields = Vec::from_iter(stat.split(' '));
    assert_eq!(fields[18], "19", "{stat}");

    folder.write("problems/a/solution.rs", SUM);
    watch.next_is("a:AC a:WA");
    assert!(watch.seen.iter().all(|it| it["event"] != "checked"));
    let has_ended = || (!is_alive(fields[0])).then_some(());
    wait_until("the check's program ends", has_ended);
}
