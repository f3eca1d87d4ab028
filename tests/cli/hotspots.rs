use crate::support::slow_programs::SLOW_PROGRAMS;
use crate::support::{Folder, text, works};

fn slow_program(name: &str) -> &'static str {
    SLOW_PROGRAMS.iter().find(|it| it.0 == name).unwrap().2
}

fn finds_each_slow_line(tools: &[&str]) {
    for (name, tool, source) in SLOW_PROGRAMS {
        if !tools.contains(&tool) || !works(&[tool]) {
            continue;
        }
        let folder = Folder::new().cold();
        let outcome = folder
            .write("judge.toml", "time_limit = 0.1")
            .case("a", "big", "200000\n", "1\n")
            .write(&format!("problems/a/{name}"), source)
            .json("hotspots");
        let found = outcome.exits(0).events("hotspots").remove(0);
        let first = &found["lines"][0];
        let line = source.lines().position(|it| it.contains("SLOW")).unwrap();
        assert_eq!(first["line"], line + 1, "{found}");
        assert_eq!(first["file"], name);
        assert_eq!(first["source"], source.lines().nth(line).unwrap().trim());
        assert!(
            (0.5..=1.0).contains(&first["share"].as_f64().unwrap()),
            "{found}"
        );
    }
}

#[test]
fn the_slow_line_comes_first_in_machine_code() {
    finds_each_slow_line(&["g++", "gcc", "rustc"]);
}

#[test]
fn the_slow_line_comes_first_in_python() {
    finds_each_slow_line(&["python3", "pypy3"]);
}

#[test]
fn the_slow_line_comes_first_in_java() {
    finds_each_slow_line(&["javac"]);
}

#[test]
fn a_tle_shows_its_lines_after_the_verdict_if_there_is_one_problem() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .write("judge.toml", "time_limit = 0.2")
        .case("a", "big", "200000\n", "1\n")
        .write("problems/a/solution.py", slow_program("member.py"))
        .judge("test")
        .exits(1)
        .says("of case big go")
        .says("% solution.py:3 if i in seen:");
    let watched = folder.watch("").seen.clone();
    let at = |name| watched.iter().position(|it| it["event"] == name).unwrap();
    assert!(at("result") < at("hotspots"));
    let outcome = folder.problem("b", "fn main() {}").json("test");
    assert!(outcome.events("hotspots").is_empty());
}

#[test]
fn a_module_beside_the_solution_has_lines_and_a_library_counts_for_its_caller() {
    needs!("gcc");
    let spin = "static volatile int x;\nstatic void spin(void) { for (;;) x++; }\n";
    for (header, place) in [("near.h", "near.h:2"), ("lib/far.h", "solution.c:3")] {
        let source = format!("#include \"{header}\"\nint main() {{\n    spin();\n}}\n");
        Folder::new()
            .write("judge.toml", "time_limit = 0.1")
            .case("a", "1", "1\n", "1\n")
            .write(&format!("problems/a/{header}"), spin)
            .write("problems/a/solution.c", source)
            .judge("hotspots")
            .exits(0)
            .says(&format!("% {place}"));
    }
}

#[test]
fn one_test_is_named_only_if_it_is_slow_alone() {
    needs!("python3");
    // Each test takes as many hundredths of a second as it says.
    let source = "import time
for _ in range(int(input())):
    end = time.process_time() + int(input()) / 100
    while time.process_time() < end: pass";
    let folder = Folder::new();
    folder
        .write(
            "problems/a/problem.toml",
            "time_limit = 0.3\nformat = 'tests 1..9 { n: 0..999 }'",
        )
        .write("problems/a/solution.py", source)
        .case("a", "1", "5\n0\n1\n0\n900\n0\n", "");
    let located = folder.json("test").is("TLE").events("located").remove(0);
    assert_eq!(located["test"], 4);
    assert_eq!(located["passes_alone"], false);
    assert_eq!(
        std::fs::read_to_string(text(&located, "path")).unwrap(),
        "1\n900\n"
    );

    folder.case("a", "1", "4\n15\n15\n15\n15\n", "");
    assert!(folder.json("test").is("TLE").events("located").is_empty());
}

#[test]
fn with_no_lines_it_says_why() {
    let folder = Folder::with_sum();
    let outcome = folder.judge("hotspots");
    outcome.exits(0).says("too short").says("judge check a");
    folder.judge("hotspots --case none").exits(2);
    folder.write("problems/a/solution.rs", "fn main() { no }");
    folder.json("hotspots").is("CE");

    needs!("node");
    let told = "cannot be found for javascript";
    folder
        .write("judge.toml", "time_limit = 0.2")
        .write("slow.js", "for (;;);");
    folder
        .judge("hotspots --solution slow.js")
        .exits(2)
        .says(told);
    folder.judge("test --solution slow.js").exits(1).says(told);
}
