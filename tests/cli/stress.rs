//! Planted bugs that pass the samples are found, shrunk and saved.

use rustix::process::Signal;

use crate::support::programs::{PRODUCT, SUM, generator, main_of, on_numbers};
use crate::support::{Folder, text, wait_until};

/// Returns the saved input, having checked that it fails as a case from now on.
#[track_caller]
fn hunt(folder: &Folder, id: &str, verdict: &str) -> String {
    folder.json(&format!("test {id}")).is("AC");
    let found = folder
        .json(&format!("stress {id} --seed 1 --runs 3000"))
        .exits(1)
        .events("counterexample")
        .remove(0);
    assert_eq!(
        [text(&found, "verdict"), text(&found, "case")],
        [verdict, "stress-1"]
    );
    let listed = folder.json("list").events("problem");
    let row = listed.iter().find(|row| row["problem"] == id).unwrap();
    assert!(row["verdict"] == verdict && row["edited"] == false, "{row}");
    folder
        .json(&format!("test {id} --case stress-1"))
        .is(verdict);
    let input = std::fs::read_to_string(text(&found, "path")).unwrap();
    folder
        .remove(&format!("problems/{id}/tests/stress-1.in"))
        .remove(&format!("problems/{id}/tests/stress-1.out"));
    input
}

/// Each bug is the text to replace, its replacement, the verdict, and the most bytes left.
fn plant(id: &str, bugs: &[(&str, &str, &str, usize)]) -> Vec<String> {
    let folder = Folder::with_starters();
    let file = |name: &str| format!("problems/{id}/{name}");
    let [right, input, answer] =
        ["solution.rs", "tests/sample.in", "tests/sample.out"].map(|name| folder.read(&file(name)));
    folder
        .remove(&file("tests"))
        .case(id, "sample", input, answer);
    let hunt_one = |&(old, new, verdict, most): &(&str, &str, &str, usize)| {
        let input = hunt(
            folder
                .write(&file("solution.rs"), &right)
                .replace(&file("solution.rs"), old, new),
            id,
            verdict,
        );
        assert!(input.len() <= most, "{new} shrank only to:\n{input}");
        input
    };
    bugs.iter().map(hunt_one).collect()
}

#[test]
fn bugs_in_705() {
    let inputs = plant(
        "705-slash-maze",
        &[
            (
                "{cycles} Cycles; the longest has length {longest}.\"",
                "{cycles} Cycle{}; the longest has length {longest}.\", if cycles == 1 { \"\" } else { \"s\" }",
                "WA",
                14,
            ),
            ("if width == 0 {", "if width <= 1 {", "WA", 10),
            ("self.cells.len() / 2]", "self.cells.len() / 8]", "RE", 60),
            (
                "longest = longest.max(length);",
                "if longest == 0 { longest = length; }",
                "WA",
                60,
            ),
        ],
    );
    assert_eq!(inputs[0], "2 2\n/\\\n\\/\n0 0\n");
}

#[test]
fn bugs_in_816() {
    plant(
        "816-abbotts-revenge",
        &[
            (
                "if name == b\"END\" {",
                "if name.starts_with(b\"END\") {",
                "WA",
                40,
            ),
            (
                "while queue[head].0 != self.goal {",
                "while head == 0 || queue[head].0 != self.goal {",
                "WA",
                40,
            ),
            (
                "const SIDE: usize = 11;",
                "const SIDE: usize = 10;",
                "RE",
                80,
            ),
            (
                "for stops in route.chunks(10) {",
                "if route.len() == 10 { writeln!(out)?; } for stops in route.chunks(10) {",
                "PE",
                200,
            ),
        ],
    );
}

/// The count of rises in an array. The generator always prints 50 numbers.
fn rises(solution: &str) -> Folder {
    let folder = Folder::new();
    folder
        .case("a", "sample", "3\n1 5 2\n", "1\n")
        .write("problems/a/solution.rs", on_numbers(solution));
    folder.write("problems/a/brute.rs", on_numbers(RISES));
    let numbers = r#"let v: Vec<String> = (0..50).map(|_| (1 + next(1000)).to_string()).collect(); println!("50\n{}", v.join(" "));"#;
    folder.write("problems/a/generator.rs", generator(numbers));
    let rules = "assert!(text.lines().count() == 2 && v[0] >= 1 && v[0] == v.len() as i64 - 1 && v.iter().all(|&x| x >= 1));";
    folder.write("problems/a/validator.rs", on_numbers(rules));
    folder
}

const RISES: &str =
    r#"println!("{}", v[1..].windows(2).filter(|pair| pair[0] < pair[1]).count());"#;

#[test]
fn two_equal_neighbours_shrink_to_two_numbers() {
    assert_eq!(
        hunt(&rises(&RISES.replace('<', "<=")), "a", "WA"),
        "2\n1 1\n"
    );
}

#[test]
fn a_crash_and_each_limit_count_and_keep_their_verdict() {
    let shrunk = |fault: &str, settings: &str, verdict: &str| {
        let folder = rises(&format!("{fault} {RISES}"));
        // Each step of shrinking meets the limit, so the search starts from fewer numbers.
        folder
            .replace("problems/a/generator.rs", "0..50", "0..12")
            .replace("problems/a/generator.rs", "\"50", "\"12");
        hunt(folder.write("judge.toml", settings), "a", verdict)
    };
    for (fault, verdict) in [
        ("panic!()", "RE"),
        ("std::hint::black_box(vec![1_u8; 20 << 20])", "MLE"),
    ] {
        let fault = format!("if v.iter().any(|&x| x >= 990) {{ {fault}; }}");
        assert_eq!(shrunk(&fault, "memory_limit = 16", verdict), "1\n990\n");
    }
    let endless = "while v.len() > 9 { std::hint::spin_loop(); }";
    assert!(shrunk(endless, "time_limit = 0.05", "TLE").starts_with("9\n"));
}

#[test]
fn with_no_validator_only_generated_inputs_are_reported() {
    let folder = rises(&RISES.replace('<', "<="));
    assert_eq!(
        hunt(folder.remove("problems/a/validator.rs"), "a", "WA")
            .split_whitespace()
            .count(),
        51
    );
}

#[test]
fn a_seed_gives_one_counterexample_whatever_the_cores() {
    let folder = rises(&RISES.replace('<', "<="));
    folder.remove("problems/a/validator.rs");
    let first = folder
        .json("stress --runs 999 --jobs 1")
        .events("counterexample")
        .remove(0);
    let again = text(&first, "command").replace("judge ", "") + " --jobs 4";
    assert_eq!(
        folder.json(&again).events("counterexample")[0]["generator_seed"],
        first["generator_seed"]
    );
    assert!(!folder.path("problems/a/tests/stress-2.in").exists());
}

fn sums(generate: &str) -> Folder {
    let folder = Folder::with_sum();
    folder
        .write("problems/a/brute.rs", SUM)
        .write("problems/a/generator.rs", generator(generate));
    folder
}

const PAIR: &str = r#"println!("{size} {}", next(99));"#;

#[test]
fn a_right_solution_passes_and_nothing_is_saved() {
    let folder = sums(PAIR);
    let before = folder.contents();
    folder
        .judge("stress --runs 40")
        .exits(0)
        .says("40 inputs passed")
        .says("sizes up to 100");
    folder.judge("stress --for 100ms").exits(0).says("passed");
    assert_eq!(folder.contents(), before);
    folder
        .write("other.rs", PRODUCT)
        .judge("stress --solution other.rs")
        .exits(1)
        .says("--solution other.rs");
    folder
        .write("problems/a/checker.rs", main_of(""))
        .judge("stress --solution other.rs --runs 9")
        .exits(0);
}

#[test]
fn another_solution_is_named_and_the_default_one_is_not_blamed() {
    let folder = sums(PAIR);
    folder.write("problems/a/other.rs", PRODUCT);
    folder.json("test a").is("AC");
    let mut stress = "stress problems/a/other.rs --seed 1".to_owned();
    // The second time, it is the command that the first gave to repeat it.
    for _ in 0..2 {
        let outcome = folder.json(&stress);
        let found = outcome.exits(1).events("counterexample").remove(0);
        assert_eq!(text(&found, "solution"), "other.rs");
        outcome.never_says("solution.rs");
        stress = text(&found, "command").replacen("judge ", "", 1);
        assert!(stress.contains("other.rs"), "{stress}");
        assert_eq!(folder.json("list").pairs("problem", "problem"), "a:AC");
    }
}

#[test]
fn sizes_stop_growing_where_brute_gets_slow() {
    let folder = sums(PAIR);
    let slow = "extern \"C\" { fn clock() -> i64; } while v[0] >= 12 && unsafe { clock() } < 300_000 {} println";
    folder
        .replace("problems/a/brute.rs", "println", slow)
        .judge("stress --runs 100")
        .exits(0)
        .says("sizes up to 12, where brute gets slow");
}

#[test]
fn a_broken_helper_is_named_with_its_seed_and_the_solution_is_not_blamed() {
    for (role, source, cause) in [
        ("generator", main_of("panic!();"), "seed"),
        ("generator", main_of("thread::park();"), "seed"),
        ("generator", "oops".to_owned(), "does not compile"),
        ("brute", main_of("process::abort();"), "on case 1"),
        (
            "brute",
            SUM.replace("println", "assert!(v == [1, 2]); println"),
            "seed",
        ),
        ("brute", main_of("thread::park();"), "seed"),
        ("brute", "oops".to_owned(), "does not compile"),
        ("validator", main_of("process::exit(1);"), "seed"),
        ("checker", main_of("process::exit(3);"), "on case 1"),
    ] {
        let folder = sums(PAIR);
        folder
            .write("judge.toml", "helper_time_limit = 1")
            .write(&format!("problems/a/{role}.rs"), source);
        folder
            .json("stress")
            .exits(2)
            .says(&format!("the {role}"))
            .says(cause)
            .never_says("solution")
            .never_says("counterexample");
    }
}

#[test]
fn a_generator_that_ignores_its_seed_gets_a_warning() {
    sums(r#"println!("{size}");"#)
        .judge("stress --runs 9")
        .exits(0)
        .says("the same input for every seed");
}

#[test]
fn what_is_missing_is_named_exactly() {
    let folder = Folder::with_sum();
    folder
        .remove("problems/a/tests")
        .judge("stress")
        .exits(2)
        .says("a has no format, and no case to guess one from");
}

#[test]
fn ctrl_c_saves_the_best_so_far() {
    let folder = rises(&RISES.replace('<', "<="));
    // The validator stalls on the first shortened input, so shrinking is under way for certain.
    let stall = format!(
        "if v.len() < 51 {{ std::fs::write({:?}, \"\"); std::thread::park(); }}",
        folder.path("shrinking")
    );
    let mut running = folder
        .write("judge.toml", "confine = false")
        .write("problems/a/validator.rs", on_numbers(&stall))
        .start("stress --runs 3000");
    wait_until("it shrinks", || {
        folder.path("shrinking").exists().then_some(())
    });
    running.signal(Signal::INT);
    running.until("counterexample");
    assert_eq!(running.exit().code(), Some(1));
    folder.json("test").cases_are("sample:AC stress-1:WA");
}

#[test]
fn a_key_in_watch_starts_it_and_the_new_case_is_judged() {
    let folder = rises(&RISES.replace('<', "<="));
    let mut watch = folder.watch("");
    watch.press("s");
    watch.until("counterexample");
    watch.settles_on("a:WA");
}

#[test]
fn a_forked_python_brute_starts_afresh_for_each_input() {
    needs!("python3");
    let folder = Folder::with_sum();
    let brute = "import sys, math\nmath.seen = getattr(math, 'seen', 0) + 1\nprint(sum(map(int, open(0).read().split())) * math.seen)\nsys.exit()\n";
    let stress = "stress --format 'a: 1..99, b: 1..99' --runs 60 --seed 1";
    folder
        .write("problems/a/brute.py", brute)
        .judge(stress)
        .exits(0)
        .never_says("warning");
    folder
        .write("problems/a/solution.rs", PRODUCT)
        .judge(stress)
        .exits(1);
    assert_eq!(folder.read("problems/a/tests/stress-1.out"), "2\n");
    folder
        .write("problems/a/brute.py", "1 / 0")
        .judge(stress)
        .exits(2)
        .says("ZeroDivisionError");
}

#[test]
fn a_python_brute_is_started_once_for_each_way_in_which_it_refuses() {
    needs!("python3");
    let folder = Folder::with_sum();
    folder.write("judge.toml", "confine = false");
    folder.case("a", "2", "50 60\n", "110\n");
    // The forks run without the garbage collector.
    let brute = format!(
        "import gc\na, b = map(int, input().split())\n\
         if a % 4 == 3:\n    print(gc.isenabled(), file=open({:?}, 'a'), flush=True)\n    exit(1)\n\
         assert gc.isenabled() or b % 5 != 3\nprint(a + b)",
        folder.path("refusals")
    );
    folder.write("problems/a/brute.py", brute);
    let outcome = folder.judge("stress --runs 100 --seed 1 --jobs 1 --profile judge");
    let log = folder.read("refusals");
    let refused = log.matches("False").count();
    assert!(refused > 5 && log.matches("True").count() == 1, "{log}");
    // What fails only in a fork is no refusal.
    outcome.says(&format!("; {refused} more refused"));
}

#[test]
fn a_brute_that_fails_a_case_is_not_believed() {
    let folder = sums(PAIR);
    let before = folder.write("problems/a/brute.rs", PRODUCT).contents();
    folder
        .judge("stress --runs 20")
        .exits(2)
        .says("brute.rs gets WA on case 1")
        .says("expected 3, got 2");
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_case_that_is_too_much_for_the_brute_does_not_stop_the_search() {
    let folder = sums(PAIR);
    let limited = "assert!(v[0] < 500); while v[0] > 200 { std::hint::spin_loop(); } println";
    folder
        .write("judge.toml", "helper_time_limit = 0.3")
        .replace("problems/a/brute.rs", "println", limited)
        .case("a", "slow", "300 1\n", "301\n")
        .case("a", "crash", "900 1\n", "901\n")
        .judge("stress --runs 5")
        .exits(0)
        .says("warning: the brute problems/a/brute.rs, on case crash")
        .never_says("slow,");
}

#[test]
fn an_untouched_template_is_no_generator() {
    let folder = Folder::new();
    folder.case("a", "1", "3\n2 3 1\n", "6\n");
    folder.judge("new a --language rust --stress").exits(0);
    let before = folder
        .write(
            "problems/a/brute.rs",
            on_numbers("println!(\"{}\", v[0] * (v[0] + 1) / 2);"),
        )
        .write("problems/a/solution.rs", on_numbers("println!(\"6\");"))
        .contents();
    folder
        .judge("stress --seed 1")
        .exits(1)
        .says("generator.rs is still the template")
        .says("is a guess");
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_case_is_shrunk_and_no_other_input_is_tried() {
    let folder = rises(&RISES.replace('<', "<="));
    folder
        .write("problems/a/tests/mine.in", "4\n1 7 7 9\n")
        .write(
            "problems/a/generator.rs",
            generator(r#"println!("2\n8 8");"#),
        )
        .replace(
            "problems/a/validator.rs",
            "x >= 1));",
            "x >= 1) && (v.contains(&7) || v == [2, 8, 8]));",
        )
        .judge("stress --case mine")
        .exits(1)
        .says("taken from mine");
    assert_eq!(folder.read("problems/a/tests/stress-1.in"), "2\n7 7\n");
    folder
        .judge("stress --case stress-1")
        .says("the same as problems/a/tests/stress-1.in");
    folder
        .judge("stress --case sample")
        .exits(2)
        .says("nothing to shrink");
}
