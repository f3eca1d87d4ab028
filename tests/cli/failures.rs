//! From a failure to the line that caused it.

use crate::support::programs::{PRODUCT, on_numbers};
use crate::support::{Folder, Outcome, text};

fn with_source(name: &str, source: &str) -> Folder {
    let folder = Folder::new();
    folder
        .case("a", "1", "1 2\n", "3\n")
        .write(&format!("problems/a/{name}"), source);
    folder
}

/// Such as "solution.cpp:2 solution.cpp:5".
fn frames(outcome: &Outcome) -> String {
    let diagnosis = &outcome.events("diagnosis")[0];
    let places = diagnosis["frames"].as_array().unwrap().iter();
    let places = places.map(|frame| format!("{}:{}", text(frame, "file"), frame["line"]));
    places.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn crashes_at(name: &str, source: &str, lines: &[usize]) {
    let folder = with_source(name, source);
    let expected: Vec<String> = lines.iter().map(|line| format!("{name}:{line}")).collect();
    assert_eq!(frames(folder.json("test").is("RE")), expected.join(" "));
    let line = source.lines().nth(lines[0] - 1).unwrap().trim();
    folder.judge("test").says(&expected[0]).says(line);
}

#[test]
fn a_crash_in_rust_names_its_line_and_its_caller() {
    crashes_at(
        "solution.rs",
        "fn at(v: &[u8], i: usize) -> u8 {\n    v[i]\n}\nfn main() {\n    println!(\"{}\", at(&[1], std::env::args().count() + 4));\n}\n",
        &[2, 5],
    );
    crashes_at(
        "solution.rs",
        "fn main() {\n    let line = std::io::stdin().lines().next().unwrap().unwrap();\n    let n: u8 = line.parse().unwrap();\n    println!(\"{n}\");\n}\n",
        &[3],
    );
}

#[test]
fn a_crash_in_cpp_names_the_users_line_and_not_the_librarys() {
    needs!("g++");
    crashes_at(
        "solution.cpp",
        "#include <vector>\n#include <cstdio>\nint at(std::vector<int>& v, int i) {\n  return v[i];\n}\nint main() {\n  std::vector<int> v; int n; scanf(\"%d\", &n);\n  printf(\"%d\\n\", at(v, n));\n}\n",
        &[4, 8],
    );
    crashes_at(
        "solution.cpp",
        "#include <map>\nint main() {\n  std::map<int, int> m;\n  return m.at(1);\n}\n",
        &[4],
    );
}

#[test]
fn a_crash_in_c_names_its_line() {
    needs!("gcc");
    crashes_at(
        "solution.c",
        "#include <stdio.h>\nint main(void) {\n  int a, b; scanf(\"%d %d\", &a, &b);\n  printf(\"%d\\n\", b / (a - 1));\n}\n",
        &[4],
    );
    crashes_at(
        "solution.c",
        "#include <assert.h>\nint main(int n, char **v) {\n  assert(n > 5);\n}\n",
        &[3],
    );
}

#[test]
fn a_crash_in_python_names_its_line_and_its_caller() {
    needs!("python3");
    crashes_at(
        "solution.py",
        "def at(v):\n    return v[2]\nprint(at(input().split()))\n",
        &[2, 3],
    );
    crashes_at("solution.py", "import json\njson.loads(input())\n", &[2]);
}

#[test]
fn a_crash_in_java_names_its_line_and_its_caller() {
    needs!("javac", "-version");
    crashes_at(
        "Main.java",
        "public class Main {\n  static int at(java.util.List<Integer> v) {\n    return v.get(2);\n  }\n  public static void main(String[] a) {\n    at(new java.util.ArrayList<>());\n  }\n}\n",
        &[3, 6],
    );
}

#[test]
fn a_warning_is_shown_under_a_failure_and_counted_under_a_pass() {
    needs!("g++");
    let source = "#include <cstdio>\nint main() {\n  long long a = -1, b = -1; int unused;\n  scanf(\"%d %d\", &a, &b);\n  printf(\"%lld\\n\", a + b);\n}\n";
    let folder = with_source("solution.cpp", source);
    for is_cached in [false, true] {
        let outcome = folder.json("test");
        assert_eq!(outcome.is("WA").was_cached(), is_cached);
        assert!(text(&outcome.events("build")[0], "warnings").contains("solution.cpp:4"));
    }
    folder.judge("test").says("-Wformat").never_says("unused");
    folder.replace("problems/a/solution.cpp", "a = -1, b = -1", "a = 0, b = 0");
    folder
        .judge("test")
        .exits(0)
        .says("2 compiler warnings")
        .never_says("-Wformat");

    with_source(
        "solution.c",
        "#include <stdio.h>\nint main(void) {\n  int a = 1;\n  if (a = 2) puts(\"4\");\n}\n",
    )
    .judge("test")
    .says("solution.c:4")
    .says("assignment used as truth value");
}

#[test]
fn a_warning_in_rust_is_shown_under_a_failure() {
    with_source(
        "solution.rs",
        &on_numbers(r#"println!("{}", v.len() >= 0);"#),
    )
    .judge("test")
    .says("comparison is useless");
}

#[test]
fn local_debug_prints_are_shown_and_never_change_the_verdict() {
    let source = on_numbers(
        r#"#[cfg(LOCAL)] eprintln!("seen {}", v.len() * 21); println!("{}", if cfg!(ONLINE_JUDGE) { 4 } else { 3 });"#,
    );
    let folder = with_source("solution.rs", &source);
    folder.judge("test").exits(1).says("seen 42");
    folder.json("test").is("WA");
    folder.json("test --profile debug").is("AC");
    folder.json("test --profile sanitize").is("WA");
}

#[test]
fn rust_backtrace_reaches_the_program() {
    let folder = with_source(
        "solution.rs",
        &on_numbers(
            r#"println!("{}", std::env::var("RUST_BACKTRACE").unwrap().len() - v.len() + 1);"#,
        ),
    );
    Outcome::of(folder.command("test --json").env("RUST_BACKTRACE", "full")).is("AC");
}

#[test]
fn build_prints_only_the_programs_path() {
    let folder = Folder::with_sum();
    let built = folder.judge("build a --profile debug");
    let mut program = std::process::Command::new(built.exits(0).stdout.trim_end());
    let input = std::fs::File::open(folder.path("problems/a/tests/1.in")).unwrap();
    assert_eq!(Outcome::of(program.stdin(input)).stdout, "3\n");
    folder.write("problems/a/solution.rs", "fn main( {");
    assert_eq!(folder.judge("build a").exits(1).stdout, "");
}

#[test]
fn gdb_stops_where_the_failing_case_crashes() {
    needs!("gdb");
    let folder = with_source(
        "solution.rs",
        &on_numbers(r#"println!("{}", v[v[0] as usize] + 1);"#),
    );
    folder.case("a", "2", "77 2\n", "3\n");
    folder
        .judge_with_stdin("debug a", "bt\nquit\n")
        .says("debugging 2, which gets RE")
        .says("the index is 77")
        .says("in solution::main");

    let overflows = on_numbers(r#"println!("{}", v[0] * i64::MAX + 1);"#);
    folder
        .write("problems/a/solution.rs", overflows)
        .judge_with_stdin("debug a --case 2", "quit\n")
        .says("attempt to multiply with overflow");
}

#[test]
fn pdb_has_the_terminal_and_the_program_has_the_case() {
    needs!("python3");
    with_source("solution.py", "v = input().split()\nprint(v[2])\n")
        .judge_with_stdin("debug a", "p v\nq\n")
        .says("['1', '2']");
}

#[test]
fn a_hint_names_the_setting_and_a_key_adds_it() {
    let folder = with_source(
        "solution.rs",
        &on_numbers(r#"println!("{}.0000001", v[0] + v[1]);"#),
    );
    folder
        .case("a", "1", "1 2\n", "3.0\n")
        .write("problems/a/problem.toml", "# mine\ntitle = 'A'\n");
    let hint = text(&folder.json("test").is("WA").events("case")[0], "hint");
    assert!(hint.starts_with("tolerance = "), "{hint}");
    let mut watch = folder.watch("");
    watch.press("i");
    watch.settles_on("a:AC");
    assert_eq!(
        folder.read("problems/a/problem.toml"),
        format!("# mine\ntitle = 'A'\n{hint}\n")
    );

    let folder = with_source("solution.rs", r#"fn main() { println!("Yes"); }"#);
    folder
        .case("a", "1", "1\n", "YES\n")
        .judge("test")
        .says("ignore_case = true");
    folder
        .case("a", "1", "1\n", "NO\n")
        .judge("test")
        .never_says("ignore_case");
}

#[test]
fn the_smallest_failure_is_shown_and_the_first_gives_the_verdict() {
    let folder = with_source(
        "solution.rs",
        &on_numbers(r#"println!("{}", v[2] * 0 + 9); assert!(v.len() < 4);"#),
    );
    folder
        .case("a", "1", "11111 22222 3 4\n", "3\n")
        .case("a", "2", "5 6 7\n", "3\n");
    folder.json("test").is("RE");
    folder.judge("test").says("5 6 7").never_says("11111");
}

#[test]
fn lines_are_compared_by_position_when_there_are_as_many() {
    let folder = with_source(
        "solution.rs",
        r#"fn main() { print!("{}", "NO\nYES\n".repeat(3)); }"#,
    );
    folder
        .case("a", "1", "1\n", "YES\nNO\n".repeat(3))
        .judge("test")
        .says("6 of 6 lines differ");
}

#[test]
fn practice_sets_each_attempt_aside() {
    let folder = Folder::with_starters();
    let (solution, attempts) = (
        "problems/705-slash-maze/solution.rs",
        "problems/705-slash-maze/attempts",
    );
    let shipped = folder.read(solution);
    folder.judge("show 705").never_says("Method");
    folder.judge("show 705 --editorial").exits(0).says("cycle");
    folder.judge("practice 705").exits(0);
    folder.json("test 705").is("NA").says("still the template");
    folder
        .write(solution, PRODUCT)
        .judge("practice 705")
        .exits(0);
    assert_eq!(folder.read(&format!("{attempts}/solution-1.rs")), shipped);
    assert_eq!(folder.read(&format!("{attempts}/solution-2.rs")), PRODUCT);
    assert_eq!(folder.json("list").events("problem").len(), 2);
}

#[test]
fn the_templates_of_a_checker_and_an_interactor_build() {
    let folder = Folder::with_sum();
    folder.judge("new a --checker").exits(0);
    folder.json("test").is("AC");
    folder
        .write("problems/a/solution.rs", PRODUCT)
        .json("test")
        .is("WA");
    folder.judge("new a --interactor").exits(0);
    folder.judge("build a --solution interactor.rs").exits(0);
}

#[test]
fn keys_go_back_and_jump() {
    let folder = Folder::with_sum();
    folder.problem("b", PRODUCT).problem("c", PRODUCT);
    let mut watch = folder.watch("a");
    watch.press("p");
    watch.next_is("c:WA");
    watch.press("/b\n");
    watch.next_is("b:WA");
}

#[test]
fn cases_with_no_answer_leave_the_evidence_of_a_later_failure() {
    let folder = Folder::with_sum();
    for number in 10..70 {
        folder.write(&format!("problems/a/tests/{number}.in"), "1");
    }
    folder.case("a", "z", "20 21\n", "42\n");
    let last = folder.json("test").is("WA").events("case").pop().unwrap();
    assert!(last["output_path"].is_string(), "{last}");
    folder.judge("test").says("WA z").says("+ 41");
}
