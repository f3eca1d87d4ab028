//! A real program for each verdict, in each language.

use crate::support::programs::PERL;
use crate::support::{Folder, Outcome};

const VERDICTS: [&str; 8] = ["AC", "CE", "MLE", "OLE", "PE", "RE", "TLE", "WA"];

fn with_limits() -> Folder {
    let folder = Folder::new().cold();
    folder.write(
        "judge.toml",
        "time_limit = 10\nmemory_limit = 128\noutput_limit = 1\nbuild_time_limit = 170",
    );
    folder
}

/// `bodies` go with `VERDICTS`, each in place of BODY. The right output is `3`.
fn check(file: &str, frame: &str, bodies: [&str; 8]) {
    let folder = with_limits();
    for (verdict, body) in VERDICTS.iter().zip(bodies) {
        folder.case(verdict, "1", "1 2\n", "3\n").write(
            &format!("problems/{verdict}/{file}"),
            frame.replace("BODY", body),
        );
    }
    folder.write("problems/TLE/problem.toml", "time_limit = 0.5");
    folder.json("test").exits(1).results_are(
        &VERDICTS
            .map(|verdict| format!("{verdict}:{verdict}"))
            .join(" "),
    );
}

/// As `check`, for Java and Kotlin, whose compilers are slow. The bodies that compile become the
/// branches of one program, and an environment variable chooses the branch.
fn check_in_one_program(folder: &Folder, file: &str, frame: &str, bodies: [&str; 8]) {
    let path = format!("problems/a/{file}");
    folder.case("a", "1", "1 2\n", "3\n");
    let mut branches = String::new();
    for (verdict, body) in VERDICTS.into_iter().zip(bodies) {
        if verdict == "CE" {
            folder.write(&path, frame.replace("BODY", body));
            folder.json("test").is("CE");
        } else {
            let condition = format!(r#"System.getenv("WANTED").equals("{verdict}")"#);
            branches += &format!("if ({condition}) {{ {body} }}\n");
        }
    }
    folder.write(&path, frame.replace("BODY", &branches));
    for verdict in VERDICTS.into_iter().filter(|verdict| *verdict != "CE") {
        let settings = if verdict == "TLE" {
            "time_limit = 0.5"
        } else {
            ""
        };
        folder.write("problems/a/problem.toml", settings);
        Outcome::of(folder.command("test --json").env("WANTED", verdict)).is(verdict);
    }
}

#[test]
fn rust() {
    check(
        "main.rs",
        "fn main() { BODY }",
        [
            r#"assert!(cfg!(ONLINE_JUDGE) && !cfg!(debug_assertions)); println!("3");"#,
            "oops",
            "let mut all = vec![]; loop { all.push(std::hint::black_box(vec![1_u8; 1 << 20])); }",
            r#"loop { println!("{}", "3".repeat(999)); }"#,
            r#"println!(" 3");"#,
            r#"println!("3"); std::process::exit(3);"#,
            r#"println!("3"); loop { std::hint::spin_loop(); }"#,
            r#"println!("4");"#,
        ],
    );
}

#[test]
fn cpp() {
    needs!("g++");
    check(
        "main.cpp",
        "#include <cstdio>\n#include <vector>\nint main() {\nBODY\n}",
        [
            "#ifndef ONLINE_JUDGE\nfreopen(\"in.txt\", \"r\", stdin);\n#endif\nint a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b);",
            "oops",
            "std::vector<std::vector<char>> all; for (;;) all.emplace_back(1 << 20, 1);",
            "for (;;) puts(\"3\");",
            "puts(\" 3\");",
            "puts(\"3\"); std::vector<int>().at(1);",
            "for (volatile int i = 0;;) i = 1;",
            "puts(\"4\");",
        ],
    );
}

#[test]
fn c() {
    needs!("gcc");
    check(
        "main.c",
        "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\nint main(void) { BODY }",
        [
            "volatile double x = 27; printf(\"%.0f\\n\", cbrt(x));",
            "oops",
            "for (;;) { volatile char *page = malloc(4096); *page = 1; }",
            "for (;;) puts(\"3\");",
            "puts(\" 3\");",
            "puts(\"3\"); *(volatile int *)8 = 1;",
            "for (volatile int i = 0;;) i = 1;",
            "puts(\"4\");",
        ],
    );
}

#[test]
fn python() {
    needs!("python3");
    check_python("BODY");
}

#[test]
fn pypy() {
    needs!("pypy3");
    check_python("#!/usr/bin/env pypy3\nimport __pypy__\nBODY");
}

fn check_python(frame: &str) {
    check(
        "main.py",
        frame,
        [
            "print(sum(map(int, input().split())))",
            "print(3",
            "a = []\nwhile True: a.append(b'1' * (1 << 20))",
            "while True: print('3' * 999)",
            "print(' 3')",
            "print(3); 1 / 0",
            "while True: pass",
            "print(4)",
        ],
    );
}

#[test]
fn java() {
    needs!("javac");
    check_in_one_program(
        &with_limits(),
        "Main.java",
        "public class Main { public static void main(String[] a) { BODY } }",
        [
            "for (int i = 0; i < 999; i++) a = new String[1 << 18]; System.out.println(3);",
            "oops",
            "var all = new java.util.ArrayList<int[]>(); for (;;) all.add(new int[1 << 18]);",
            "for (;;) System.out.println(\"3\".repeat(999));",
            "System.out.println(\" 3\");",
            "System.out.println(3); a[1] = \"\";",
            "for (;;) {}",
            "System.out.println(4);",
        ],
    );
}

#[test]
fn go() {
    needs!("go", "version");
    check(
        "main.go",
        "package main\nimport \"fmt\"\nfunc main() { BODY }",
        [
            "var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b)",
            "oops",
            "var all [][]int; for { one := make([]int, 1<<17); for i := range one { one[i] = i }; all = append(all, one) }; fmt.Println(all)",
            "for { fmt.Printf(\"%0999d\\n\", 3) }",
            "fmt.Println(\" 3\")",
            "fmt.Println(3); var none []int; none[1] = 1",
            "for {}; fmt.Println(3)",
            "fmt.Println(4)",
        ],
    );
}

#[test]
fn kotlin_from_its_template_to_each_verdict() {
    // Asking it for its version takes as long as a build.
    needs!("which", "kotlinc");
    let folder = with_limits();
    folder
        .judge("new a --language kotlin --stress")
        .exits(0)
        .says("generator.kt")
        .says("brute.kt");
    folder.write("problems/a/tests/1.in", "1 2");
    folder.write(
        "problems/a/solution.kt",
        folder.read("problems/a/solution.kt") + "// mine\n",
    );
    assert!(!folder.json("test").cases_are("1:NA").was_cached());
    assert!(folder.json("test").cases_are("1:NA").was_cached());
    check_in_one_program(
        &folder,
        "solution.kt",
        "fun main() { BODY }",
        [
            "println(readln().split(' ').sumOf { it.toInt() })",
            "oops",
            "val all = ArrayList<IntArray>(); while (true) all.add(IntArray(1 shl 18))",
            "while (true) println(\"3\".repeat(999))",
            "println(\" 3\")",
            "println(3); IntArray(0)[1] = 1",
            "while (true) {}",
            "println(4)",
        ],
    );
}

#[test]
fn javascript() {
    needs!("node");
    check(
        "main.js",
        "BODY",
        [
            "const f = n => n ? f(n - 1) | 0 : 3; console.log(f(500000));",
            "console.log(3",
            "const all = []; for (;;) all.push(new Array(1 << 17).fill(1));",
            "for (;;) console.log('3'.repeat(999));",
            "console.log(' 3');",
            "console.log(3); null.field;",
            "for (;;) {}",
            "console.log(4);",
        ],
    );
}

#[test]
fn a_java_class_may_be_named_unlike_its_file_and_recurse_deeply() {
    needs!("javac");
    let source = "package x.y;\nclass Deep { static int f(int n) { return n == 0 ? 3 : f(n - 1) ^ 0; } }\n\
        public class Other { public static void main(String[] a) { System.out.println(Deep.f(1000000)); } }";
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", "time_limit = 20")
        .case("a", "1", "", "3")
        .write("problems/a/1900 A.java", source)
        .json("test")
        .is("AC");
    folder
        .replace("problems/a/1900 A.java", "1000000", "-1")
        .json("test")
        .is("RE")
        .says("stack overflow");
}

#[test]
fn a_user_adds_a_language_in_the_settings() {
    needs!("perl");
    let folder = Folder::new().cold();
    folder.write("judge.toml", PERL);
    folder.case("a", "1", "1 2", "3").write(
        "problems/a/solution.pl",
        "my ($a, $b) = split ' ', <>; print $a + $b;",
    );
    folder.json("test").is("AC");
    folder
        .write("problems/a/checker.pl", "exit 2;")
        .json("test")
        .is("PE");
    folder
        .write("problems/a/solution.pl", "print (;")
        .json("test")
        .is("CE");
}

#[test]
fn an_older_compiler_gets_an_older_standard() {
    needs!("g++");
    let folder = Folder::new().cold();
    folder.script(
        "old-g++",
        "case \"$*\" in *-std=gnu++2*) exit 1;; esac; exec g++ \"$@\"",
    );
    folder
        .write("judge.toml", "languages.cpp.compiler = './old-g++'")
        .case("a", "1", "", "201703");
    folder
        .write(
            "problems/a/main.cpp",
            "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus); }",
        )
        .json("test")
        .is("AC");
}

#[test]
fn the_sanitize_profile_finds_what_the_judge_build_hides() {
    needs!("g++");
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", "memory_limit = 16")
        .case("a", "1", "", "3")
        .case("b", "1", "", "3")
        .case("c", "1", "", "3");
    folder.write("problems/a/main.cpp", "#include <cstdio>\nint main(int n, char **) { volatile int *p = new int[1]; p[n] = 1; puts(\"3\"); }");
    folder.write("problems/b/main.c", "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { void *volatile leak = malloc(9); leak = 0; puts(\"3\"); }");
    folder.write(
        "problems/c/main.rs",
        "fn main() { println!(\"{}\", std::hint::black_box(255_u8) + 4); }",
    );
    folder.json("test").results_are("a:AC b:AC c:AC");
    let outcome = folder.json("test --profile sanitize");
    outcome
        .results_are("a:RE b:AC c:RE")
        .says("main.cpp:2")
        .says("attempt to add with overflow")
        .says("\"profile\":\"sanitize\"");
}
