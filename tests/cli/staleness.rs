//! A result is reused only while all that went into it is known and unchanged.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::programs::{PRODUCT, SUM, main_of};
use crate::support::running::Running;
use crate::support::{Folder, Outcome, wait_until, works};

/// C under another ending, of which `judge` knows nothing but the command.
const OWN_LANGUAGE: &str = "[languages.own]\nextensions = ['own']\n\
    build = ['gcc', '{flags}', '-x', 'c', '{source}', '-o', '{program}']\n";
const PRINTS_N: &str =
    "#include <stdio.h>\n#include \"n.h\"\nint main(void) { printf(\"%d\", N); }";

/// With the problem `a`, whose answer is 3.
fn project(settings: &str, file: &str, source: &str) -> Folder {
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", settings)
        .case("a", "1", "", "3")
        .write(&format!("problems/a/{file}"), source);
    folder
}

/// A `watch` that misses a change says nothing, so this one ends well before `PATIENCE` does.
fn start_watch(command: &mut Command) -> Running {
    // SAFETY: `alarm` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::alarm(45);
            Ok(())
        });
    }
    Running::start(command.stdin(Stdio::piped()))
}

fn is_edited(list: &mut Command) -> bool {
    Outcome::of(list).events("problem")[0]["edited"] == true
}

#[test]
fn a_users_language_sees_an_included_file_of_another_ending() {
    needs!("gcc");
    let folder = project(OWN_LANGUAGE, "main.own", PRINTS_N);
    folder.write("problems/a/n.h", "#define N 3");
    folder.json("test").is("AC");
    folder.replace("problems/a/n.h", "3", "4");
    folder.json("test").is("WA");
    assert!(!folder.json("test").was_cached());
}

fn with_crate(library: &str) -> Folder {
    let folder = project(
        "languages.rust.dependencies.mine.path = 'mine'",
        "main.rs",
        &main_of("println!(\"{}\", mine::N);"),
    );
    folder
        .write(
            "mine/Cargo.toml",
            "[package]\nname = 'mine'\nedition = '2021'",
        )
        .write("mine/src/lib.rs", library);
    folder
}

#[test]
fn the_build_script_of_a_crate_is_followed() {
    let folder = with_crate("pub const N: u8 = include!(concat!(env!(\"OUT_DIR\"), \"/n\"));");
    let script = r#"fs::write(std::env::var("OUT_DIR").unwrap() + "/n", "3").unwrap();"#;
    folder.write("mine/build.rs", main_of(script));
    folder.json("test").is("AC");
    assert!(folder.json("test").was_cached());
    folder.replace("mine/build.rs", "3", "4");
    folder.json("test").is("WA");
}

#[test]
fn a_variable_that_a_crate_reads_is_followed() {
    let folder = with_crate("pub const N: u8 = 3 + option_env!(\"MORE\").is_some() as u8;");
    folder.json("test").is("AC");
    Outcome::of(folder.command("test --json").env("MORE", "1")).is("WA");
    folder.json("test").is("AC");
}

#[test]
fn a_java_class_on_the_class_path_is_followed() {
    needs!("javac");
    let folder = project(
        "languages.java.flags = ['-cp', 'lib']",
        "Main.java",
        "class Main { public static void main(String[] a) { System.out.println(N.n); } }",
    );
    for (n, verdict) in [(3, "AC"), (4, "WA")] {
        folder.write("N.java", format!("class N {{ static final int n = {n}; }}"));
        let mut javac = Command::new("javac");
        Outcome::of(
            javac
                .args(["-d", "lib", "N.java"])
                .current_dir(&folder.root),
        )
        .exits(0);
        folder.json("test").is(verdict);
    }
}

#[test]
fn a_failed_probe_of_the_standard_is_not_remembered() {
    needs!("g++");
    let folder = project(
        "languages.cpp.compiler = './moody'",
        "main.cpp",
        "#include <cstdio>\nint main() { puts(__cplusplus > 201703 ? \"3\" : \"old\"); }",
    );
    let broken = folder.write("broken", "").path("broken");
    folder.script(
        "moody",
        &format!("test \"$1\" != --version && test -e {broken:?} && exit 1; exec g++ \"$@\""),
    );
    folder.json("test").cases_are("");
    folder.remove("broken").json("test").is("AC");
}

#[test]
fn a_failed_calibration_is_not_remembered() {
    needs!("python3");
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", "languages.python.compiler = './later'")
        .write("problems/p/problem.yaml", "name: Sum")
        .write("problems/p/data/secret/1.in", "1 2")
        .write("problems/p/data/secret/1.ans", "3")
        .write("problems/p/submissions/accepted/a.py", "print(3)")
        .write("problems/p/solution.rs", SUM);
    folder.json("test").is("AC").says("states no time limit");
    folder.script("later", "exec python3 \"$@\"");
    folder
        .json("test")
        .is("AC")
        .never_says("states no time limit");
}

/// `import` gets `N` from `module`, and `list` and `watch` see an edit to that.
fn follows_python_module(import: &str, module: &str) {
    needs!("python3");
    let folder = Folder::new().cold();
    let import = import.replace("ROOT", folder.root.to_str().unwrap());
    folder
        .case("a", "1", "", "3")
        .write(
            "problems/a/main.py",
            format!("import os, sys\n{import}\nprint(N)"),
        )
        .write("problems/a/package/__init__.py", "from .n import N")
        .write(module, "N = 3");
    let command = |arguments: &str| {
        let mut command = folder.command(&format!("{arguments} --json"));
        command.env("PYTHONPATH", folder.path("on-path"));
        command
    };
    Outcome::of(&mut command("test")).is("AC");
    assert!(!is_edited(&mut command("list")));
    folder.write(module, "N = 4");
    assert!(is_edited(&mut command("list")));
    let mut watch = start_watch(&mut command("watch"));
    watch.next_is("a:WA");
    folder.write(module, "N = 3");
    watch.next_is("a:AC");
}

#[test]
fn a_relative_python_import_is_followed() {
    follows_python_module("from package import N", "problems/a/package/n.py");
}

#[test]
fn a_python_module_on_sys_path_is_followed() {
    follows_python_module("sys.path.append('ROOT/lib')\nfrom n import N", "lib/n.py");
}

#[test]
fn a_python_module_found_from_the_sources_own_path_is_followed() {
    follows_python_module(
        "sys.path.append(os.path.join(os.path.dirname(__file__), '../../lib'))\nfrom n import N",
        "lib/n.py",
    );
}

#[test]
fn a_python_module_on_pythonpath_is_followed() {
    follows_python_module("from n import N", "on-path/n.py");
}

#[test]
fn watch_sees_a_header_whose_parent_folder_was_replaced() {
    needs!("gcc");
    let folder = project(
        "languages.c.flags = ['-Ivendor/lib/include']",
        "main.c",
        PRINTS_N,
    );
    folder
        .write("vendor/lib/include/n.h", "#define N 3")
        .write("vendor/new/include/n.h", "#define N 4");
    let mut watch = start_watch(&mut folder.command("watch --json"));
    watch.next_is("a:AC");
    folder
        .rename("vendor/lib", "vendor/old")
        .rename("vendor/new", "vendor/lib");
    watch.settles_on("a:WA");
    folder.write("vendor/lib/include/n.h", "#define N 3");
    watch.settles_on("a:AC");
}

#[test]
fn watch_goes_on_in_a_renamed_workspace() {
    let folder = Folder::with_sum().cold();
    let mut watch = start_watch(&mut folder.command("watch --json"));
    watch.next_is("a:AC");
    let renamed = folder.root.with_file_name("renamed");
    std::fs::rename(&folder.root, &renamed).unwrap();
    for (source, result) in [(PRODUCT, "a:WA"), (SUM, "a:AC")] {
        std::fs::write(renamed.join("problems/a/solution.rs"), source).unwrap();
        watch.settles_on(result);
    }
    assert!(!folder.root.exists());
}

#[test]
fn a_folder_moved_away_and_straight_back_is_not_left_at_ce() {
    needs!("gcc");
    let folder = project("languages.c.compiler = './unlucky'", "main.c", PRINTS_N);
    let [started, back] = ["started", "back"].map(|name| folder.path(name));
    // The first judge build fails as one does that looks while the folder is away.
    folder.write("problems/a/n.h", "#define N 3").script(
        "unlucky",
        &format!(
            "case \"$*\" in *-O2*main.c*) if mkdir {started:?} 2>/dev/null; then
                until test -e {back:?}; do sleep 0.01; done
                echo 'cc1: fatal error: problems/a/main.c: No such file or directory' >&2; exit 1
            fi;; esac; exec gcc \"$@\""
        ),
    );
    let mut watch = start_watch(&mut folder.command("watch --json"));
    wait_until("it builds", || started.exists().then_some(()));
    folder
        .rename("problems/a", "away")
        .rename("away", "problems/a")
        .write("back", "");
    watch.settles_on("a:AC");
}

#[test]
fn after_stress_list_sees_an_edited_header() {
    needs!("gcc");
    let folder = project("languages.c.flags = ['-Ilib']", "main.c", PRINTS_N);
    folder
        .write("lib/n.h", "#define N 3")
        .write(
            "problems/a/generator.c",
            "int puts(const char *); int main(void) { puts(\"1\"); }",
        )
        .write(
            "problems/a/brute.c",
            PRINTS_N.replace(", N", ", getchar() == '1' ? 4 : 3"),
        );
    folder.json("stress").exits(1).says("counterexample");
    assert!(!is_edited(&mut folder.command("list --json")));
    folder.write("lib/n.h", "#define N 4");
    assert!(is_edited(&mut folder.command("list --json")));
}

/// A folder in which each source is a problem, whose answer is 3.
fn flat(sources: [(&str, &str); 2]) -> Folder {
    let folder = Folder::new().cold();
    for (file, source) in sources {
        let (stem, _) = file.split_once('.').unwrap();
        folder
            .write(&format!("problems/r/{file}"), source)
            .write(&format!("problems/r/{stem}_input0.txt"), "3")
            .write(&format!("problems/r/{stem}_output0.txt"), "3");
    }
    folder
}

#[test]
fn a_neighbouring_problem_is_no_python_module() {
    needs!("python3");
    flat([
        (
            "A.py",
            "from fractions import Fraction\nprint(Fraction(input()))",
        ),
        ("numbers.py", "print(input())"),
    ])
    .json("test")
    .results_are("r/A:AC r/numbers:AC");
}

#[test]
fn a_neighbouring_problem_is_no_java_class() {
    needs!("javac");
    let class = |name: &str, value: &str| {
        format!(
            "import java.util.*;\nclass {name} {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    flat([
        ("A.java", &class("A", "new Scanner(System.in).next()")),
        ("Scanner.java", &class("Scanner", "3")),
    ])
    .json("test")
    .results_are("r/A:AC r/Scanner:AC");
}

#[test]
fn saving_one_source_of_a_flat_folder_reruns_that_one() {
    let java =
        "class Main { public static void main(String[] a) { int B = 3; System.out.println(B); } }";
    for (tool, [a, b], source) in [
        ("perl", ["A.pl", "B.pl"], "print 3"),
        ("javac", ["A.java", "B.java"], java),
    ] {
        if !works(&[tool]) {
            continue;
        }
        let folder = flat([(a, source), (b, source)]);
        folder.write(
            "judge.toml",
            "[languages.perl]\nextensions = ['pl']\nrun = ['perl', '{source}']",
        );
        let mut watch = folder.watch("r/A");
        folder.replace(&format!("problems/r/{b}"), "3", "4");
        watch.next_is("r/B:WA");
        folder.remove("problems/r/B_output0.txt");
        watch.next_is("r/B:NA");
    }
}

/// A program that prints a digit of its source, a digit of its module, and which flag it had.
struct Sample {
    tool: &'static str,
    /// The start of `judge.toml`, up to the language's `flags`.
    settings: &'static str,
    /// Paths and texts, in which `@` stands for the digit.
    files: [(&'static str, &'static str); 2],
    flags: [&'static str; 2],
}

const IN_C: &str = "#include <stdio.h>\n#include \"../../lib/n.h\"\n\
    int main(void) { printf(\"@ %d %d\", N, FLAG); }";
const HEADER: (&str, &str) = ("lib/n.h", "#define N @");
const DEFINES: [&str; 2] = ["-DFLAG=0", "-DFLAG=1"];

const SAMPLES: [Sample; 6] = [
    Sample {
        tool: "rustc",
        settings: "[languages.rust]",
        files: [
            (
                "problems/a/main.rs",
                "mod n; fn main() { println!(\"@ {} {}\", n::N, cfg!(on) as u8); }",
            ),
            ("problems/a/n.rs", "pub const N: u8 = @;"),
        ],
        flags: ["--cfg=off", "--cfg=on"],
    },
    Sample {
        tool: "gcc",
        settings: "[languages.c]",
        files: [("problems/a/main.c", IN_C), HEADER],
        flags: DEFINES,
    },
    Sample {
        tool: "g++",
        settings: "[languages.cpp]",
        files: [("problems/a/main.cpp", IN_C), HEADER],
        flags: DEFINES,
    },
    Sample {
        tool: "python3",
        settings: "[languages.python]",
        files: [
            (
                "problems/a/main.py",
                "import n, sys\nprint(@, n.N, sys.flags.optimize)",
            ),
            ("problems/a/n.py", "N = @"),
        ],
        flags: ["-B", "-O"],
    },
    Sample {
        tool: "javac",
        settings: "[languages.java]",
        files: [
            (
                "problems/a/Main.java",
                "class Main { public static void main(String[] a) {
                    int line = new Throwable().getStackTrace()[0].getLineNumber();
                    System.out.printf(\"@ %d %d\", N.n, line > 0 ? 1 : 0); } }",
            ),
            ("problems/a/N.java", "class N { static final int n = @; }"),
        ],
        flags: ["-g:none", "-g"],
    },
    Sample {
        tool: "gcc",
        settings: OWN_LANGUAGE,
        files: [("problems/a/main.own", IN_C), HEADER],
        flags: DEFINES,
    },
];

#[test]
fn after_random_edits_the_cached_verdict_is_the_fresh_one() {
    let mut state = 2024_u64;
    let mut next = |bound: usize| {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for sample in SAMPLES.iter().filter(|sample| works(&[sample.tool])) {
        let passes = |folder: &Folder, answer: &str| {
            let outcome = folder.case("a", "1", "", answer).json("test");
            let results = outcome.pairs("result", "problem");
            assert_eq!(results, "a:AC", "{} at {answer}", sample.files[0].0);
        };
        let (cached, fresh) = (Folder::new().cold(), Folder::new().cold());
        // The source, the module and the flag. Few values, so that old states come back.
        let (mut digits, bounds) = ([0; 3], [3, 3, 2]);
        let first = next(3);
        let mut edits = vec![vec![0, 1, 2]];
        edits.extend((0..3).map(|turn| vec![(first + turn) % 3]));
        edits.extend((0..2).map(|_| vec![next(3)]));
        for parts in edits {
            for part in parts {
                digits[part] = (digits[part] + 1 + next(bounds[part] - 1)) % bounds[part];
                let (path, text) = match sample.files.get(part) {
                    Some((path, text)) => (*path, text.replace('@', &digits[part].to_string())),
                    None => (
                        "judge.toml",
                        format!(
                            "{}\nflags = ['{}']",
                            sample.settings, sample.flags[digits[part]]
                        ),
                    ),
                };
                cached.write(path, &text);
                fresh.write(path, &text);
            }
            // Any build but that of the present files prints something else.
            let answer = digits.map(|digit| digit.to_string()).join(" ");
            passes(&cached, &answer);
            passes(&fresh, &answer);
            fresh.remove(".judge");
        }
    }
}
