//! Finding, choosing and setting up each language's tools.

use std::fs::File;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::encodings::warns_once;
use crate::support::programs::{PERL, PRODUCT, SUM};
use crate::support::running::Running;
use crate::support::{Folder, Outcome, text, works};

const RUST_2024: &str = "fn main() { if let Some(n) = Some(3) && n > 0 { println!(\"{n}\"); } }";
const WITH_GETS: &str = "#include <cstdio>\nchar line[9];\nint main() { gets(line); puts(\"3\"); }";
const PRINTS_N: &str = "#include <stdio.h>\n#include <n.h>\nint main(void) { printf(\"%d\", N); }";

/// With the problem `a`, whose answer is 3.
fn project(settings: &str, file: &str, source: &str) -> Folder {
    let folder = Folder::new().cold();
    folder
        .write("judge.toml", settings)
        .case("a", "1", "1 2", "3")
        .write(&format!("problems/a/{file}"), source);
    folder
}

fn java_main(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}")
}

fn has_note(outcome: &Outcome, words: &str) -> bool {
    let notes = outcome.events("note");
    notes
        .iter()
        .any(|note| text(note, "message").contains(words))
}

/// The edition that rust-analyzer is given for the one solution.
fn editors_edition(folder: &Folder) -> String {
    let project: Value = serde_json::from_str(&folder.read(".judge/rust-project.json")).unwrap();
    text(&project["crates"][0], "edition")
}

fn templates_can_be_stressed(language: &str) {
    let folder = Folder::new().cold();
    folder
        .judge(&format!("new a --language {language} --stress"))
        .exits(0);
    folder
        .touch_helpers("a")
        .json("stress --runs 3")
        .exits(0)
        .never_says("warning");
}

#[test]
fn go_has_templates_and_is_cached() {
    needs!("go", "version");
    templates_can_be_stressed("go");
    let source = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }";
    let folder = project("", "705.go", source);
    assert!(!folder.json("test").is("AC").was_cached());
    assert!(folder.json("test").is("AC").was_cached());
    folder
        .replace("problems/a/705.go", "3", "4")
        .json("test")
        .is("WA");
}

#[test]
fn javascript_has_templates_and_follows_its_modules() {
    needs!("node");
    templates_can_be_stressed("javascript");
    let folder = project("", "main.js", "console.log(require('./n.js'));");
    folder
        .write("problems/a/n.js", "module.exports = 3;")
        .json("test")
        .is("AC");
    assert!(folder.json("test").is("AC").was_cached());
    folder
        .replace("problems/a/n.js", "3", "4")
        .json("test")
        .is("WA");
}

#[test]
fn pypy_has_templates_and_is_chosen_by_the_first_line_or_the_settings() {
    needs!("pypy3");
    needs!("python3");
    templates_can_be_stressed("pypy");
    let source = "import sys\nprint(3 if sys.implementation.name == 'pypy' else 4)";
    let folder = project("", "main.py", source);
    for (line, settings, verdict) in [
        ("", "", "WA"),
        ("#!/usr/bin/env pypy3", "", "AC"),
        ("#!/usr/bin/env python3", "", "WA"),
        ("#!/not/here/pypy3", "", "AC"),
        ("", "languages.python.compiler = 'pypy3'", "AC"),
    ] {
        folder
            .write("judge.toml", settings)
            .write("problems/a/main.py", format!("{line}\n{source}"))
            .json("test")
            .is(verdict);
    }
}

#[test]
fn doctor_finds_the_tools() {
    let folder = Folder::new().cold();
    folder.write("judge.toml", PERL);
    let outcome = folder.judge("doctor");
    outcome.says("rust ok rustc 1.");
    for (language, probe) in [
        ("perl", &["perl"][..]),
        ("go", &["go", "version"]),
        ("kotlin", &["which", "kotlinc"]),
        ("javascript", &["node"]),
        ("pypy", &["pypy3"]),
    ] {
        if works(probe) {
            outcome.says(&format!("{language} ok"));
        }
    }
}

#[test]
fn a_missing_tool_is_named_with_the_fix() {
    for (language, file, source, tool) in [
        ("go", "main.go", "package main", "`go`"),
        ("kotlin", "main.kt", "fun main() {}", "`kotlinc`"),
        ("javascript", "main.js", "0", "`node`"),
        ("pypy", "main.py", "#!/usr/bin/env pypy3", "`pypy3`"),
    ] {
        let folder = project("", file, source);
        let without_tools =
            |arguments| Outcome::of(folder.command(arguments).env("PATH", "/nowhere"));
        without_tools("test --json")
            .is("JE")
            .says(tool)
            .says("install");
        without_tools("doctor")
            .exits(0)
            .says(&format!("{language} missing"));
    }
}

#[test]
fn a_users_own_definition_replaces_a_built_in_one() {
    for (name, ending, commands) in [
        ("go", "go", "build = ['install', '{source}', '{program}']"),
        ("javascript", "js", "run = ['sh', '{source}']"),
    ] {
        let settings = format!("[languages.{name}]\nextensions = ['{ending}']\n{commands}");
        project(&settings, &format!("main.{ending}"), "#!/bin/sh\necho 3")
            .json("test")
            .is("AC");
    }
}

/// C under another ending. `more` is added to the build's words, and `keys` to its table.
fn own_language(more: &str, keys: &str) -> String {
    format!(
        "[languages.own]\nextensions = ['own']\ncompiler = 'gcc'\n\
         build = ['{{compiler}}', {more} '{{flags}}', '-x', 'c', '{{source}}', '-o', '{{program}}']\n{keys}"
    )
}

#[test]
fn a_users_language_with_a_depfile_is_cached() {
    needs!("gcc");
    let settings = own_language("'-MD', '-MF', '{depfile}',", "flags = ['-Ilib']");
    let folder = project(&settings, "main.own", PRINTS_N);
    folder.write("lib/n.h", "#define N 3").json("test").is("AC");
    assert!(folder.json("test").is("AC").was_cached());
    folder.write("lib/n.h", "#define N 4").json("test").is("WA");
}

#[test]
fn any_language_takes_flags_for_a_profile() {
    needs!("gcc");
    let profiles = "judge = ['-DN=3']\ndraft = ['-DN=4']\nsanitize = ['-DN=oops']";
    let own = format!("[languages.own.profiles]\n{profiles}");
    for (settings, file) in [
        (own_language("'{profile}',", &own), "main.own"),
        (own_language("", &own), "main.own"),
        (format!("[languages.c.profiles]\n{profiles}"), "main.c"),
    ] {
        let folder = project(&settings, file, &PRINTS_N.replace("#include <n.h>", ""));
        for (profile, verdict) in [("judge", "AC"), ("draft", "WA"), ("sanitize", "CE")] {
            folder
                .json(&format!("test --profile {profile}"))
                .is(verdict);
        }
    }
}

#[test]
fn a_users_language_takes_standards() {
    needs!("gcc");
    let source =
        "#include <stdio.h>\nint main(void) { puts(__STDC_VERSION__ == 201112 ? \"3\" : \"4\"); }";
    for (pin, verdict) in [("", "AC"), ("standard = 'gnu99'", "WA")] {
        let keys = format!("standards = ['gnu11', 'gnu99']\n{pin}");
        let settings = own_language("'-std={standard}',", &keys);
        project(&settings, "main.own", source)
            .json("test")
            .is(verdict);
    }
}

#[test]
fn a_users_language_takes_an_environment_dying_words_and_advice() {
    let settings = "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{source}']\n\
        environment = { N = '3' }\ninstall = 'ask for a shell'\n\
        stack_overflow = ['too deep']\nout_of_memory = ['too much']";
    let run = |source| project(settings, "main.sh", source).json("test");
    run("echo $N").is("AC");
    run("echo too deep >&2; exit 1")
        .is("RE")
        .says("stack overflow");
    run("echo too much >&2; exit 1").is("MLE");
    let folder = project(settings, "main.sh", "echo 3");
    Outcome::of(folder.command("test --json").env("PATH", "/nowhere"))
        .is("JE")
        .says("ask for a shell");
}

#[test]
fn a_tilde_in_a_path_is_the_home_folder() {
    needs!("gcc");
    let folder = project("", "main.c", PRINTS_N);
    folder
        .write("home/lib/n.h", "#define N 3")
        .script("home/cc", "exec gcc \"$@\"");
    for keys in [
        "flags = ['-I', '~/lib']",
        "flags = ['-I~/lib']\ncompiler = '~/cc'",
    ] {
        folder.write("judge.toml", format!("[languages.c]\n{keys}"));
        Outcome::of(
            folder
                .command("test --json")
                .env("HOME", folder.path("home")),
        )
        .is("AC");
    }
}

#[test]
fn a_source_in_a_language_that_is_not_set_up_is_told_so() {
    project("", "solution.hs", "main = print 3")
        .json("test")
        .is("NA")
        .says("Haskell")
        .says("[languages");
}

/// The source passes with a note of `standard`, which is remembered.
#[track_caller]
fn falls_back(file: &str, source: &str, standard: &str) -> Folder {
    let folder = project("", file, source);
    for is_cached in [false, true] {
        let outcome = folder.json("test");
        assert!(has_note(outcome.is("AC"), standard), "{outcome:#?}");
        assert_eq!(outcome.was_cached(), is_cached);
    }
    folder
}

#[test]
fn old_cpp_gets_the_standard_that_it_was_written_for() {
    needs!("g++");
    falls_back("main.cpp", WITH_GETS, "gnu++11");
    let source = "#include <iostream>\nusing namespace std;\nconst int size = 3;\nint main() { cout << size; }";
    falls_back("main.cpp", source, "gnu++14");
}

#[test]
fn new_rust_gets_its_edition_and_so_does_the_editor() {
    assert_eq!(
        editors_edition(&falls_back("main.rs", RUST_2024, "2024")),
        "2024"
    );
    for key in ["standard = '2024'", "flags = ['--edition=2024']"] {
        let folder = project(&format!("languages.rust.{key}"), "main.rs", RUST_2024);
        assert!(!has_note(folder.json("test").is("AC"), "2024"));
        assert_eq!(editors_edition(&folder), "2024");
    }
}

#[test]
fn a_pinned_standard_is_the_only_one_tried() {
    let settings = "languages.rust.standard = '2021'";
    project(settings, "main.rs", RUST_2024)
        .json("test")
        .is("CE");
    needs!("g++");
    for (standard, verdict) in [("gnu++17", "CE"), ("gnu++11", "AC")] {
        let settings = format!("languages.cpp.standard = '{standard}'");
        project(&settings, "main.cpp", WITH_GETS)
            .json("test")
            .is(verdict);
    }
}

#[test]
fn a_plain_syntax_error_is_compiled_once() {
    for (language, tool, file, source) in [
        (
            "rust",
            "rustc",
            "main.rs",
            "fn main() { let a = 1 let b = 2; }",
        ),
        ("cpp", "g++", "main.cpp", "int main() { return 0 }"),
    ] {
        if !works(&[tool]) {
            continue;
        }
        let folder = project(
            &format!("languages.{language}.compiler = './counted'"),
            file,
            source,
        );
        let log = folder.path("log");
        folder.script(
            "counted",
            &format!("echo \"$*\" >> {log:?}; exec {tool} \"$@\""),
        );
        folder.json("test").is("CE");
        let log = folder.read("log");
        assert_eq!(
            log.lines().filter(|line| line.contains(file)).count(),
            1,
            "{log}"
        );
    }
}

#[test]
fn a_problem_from_atcoder_is_built_as_there() {
    for (tool, file, source) in [
        (
            "rustc",
            "main.rs",
            "fn main() { if cfg!(atcoder) { println!(\"3\"); } }",
        ),
        (
            "g++",
            "main.cpp",
            "#include <cstdio>\nint main() {\n#ifdef ATCODER\nputs(\"3\");\n#endif\n}",
        ),
    ] {
        if !works(&[tool]) {
            continue;
        }
        let folder = project("", file, source);
        for (url, verdict) in [
            ("https://atcoder.jp/contests/abc001/tasks/abc001_1", "AC"),
            ("https://judge.example/atcoder.jp/1", "WA"),
        ] {
            folder.write("problems/a/problem.toml", format!("url = '{url}'"));
            folder.json("test").is(verdict);
        }
    }
}

#[test]
fn java_reads_and_prints_a_decimal_point_in_any_locale() {
    needs!("javac");
    needs!("test", "-e", "/usr/share/i18n/locales/de_DE");
    let body = "System.out.printf(\"%.2f%n\", 2 * new java.util.Scanner(System.in).nextDouble());";
    let folder = project("", "Main.java", &java_main(body));
    folder.case("a", "1", "1.5", "3.00");
    let mut localedef = Command::new("localedef");
    localedef.args(["-i", "de_DE", "-f", "ISO-8859-1"]);
    Outcome::of(localedef.arg(folder.path("de_DE"))).exits(0);
    let mut command = folder.command("test --json");
    command.env("LOCPATH", &folder.root);
    Outcome::of(command.envs([("LANG", "de_DE"), ("LC_ALL", "de_DE")])).is("AC");
}

#[test]
fn java_takes_a_file_name_that_is_not_ascii_in_any_locale() {
    needs!("javac");
    let source = java_main("System.out.println(3);").replace("Main", "Größe");
    let folder = project("", "Größe.java", &source);
    folder.rename("problems/a", "problems/迷宫");
    Outcome::of(
        folder
            .command("test --json")
            .envs([("LANG", "C"), ("LC_ALL", "C")]),
    )
    .is("AC");
}

#[test]
fn an_uncaught_exception_in_a_java_thread_is_named() {
    needs!("javac");
    let body = "new Thread(null, () -> System.out.println(a[3]), \"big\", 1 << 26).start();";
    let outcome = project("", "Main.java", &java_main(body)).json("test");
    let message = text(&outcome.is("WA").events("case")[0], "message");
    assert!(
        message.contains("ArrayIndexOutOfBoundsException"),
        "{message}"
    );
}

#[test]
fn a_pinned_toolchain_that_is_not_installed_gets_one_warning() {
    needs!("rustup");
    let folder = Folder::with_sum().cold();
    folder.problem("b", SUM).write("rust-toolchain", "1.42.0\n");
    let mut command = folder.command("test --json");
    command
        .env_remove("RUSTUP_TOOLCHAIN")
        .env("RUSTUP_AUTO_INSTALL", "0");
    warns_once(
        Outcome::of(&mut command).results_are("a:AC b:AC"),
        &["rust-toolchain"],
    );
}

#[test]
fn a_compiler_without_the_header_of_all_headers_is_given_one() {
    needs!(
        "clang++",
        "-stdlib=libc++",
        "-fsyntax-only",
        "-include",
        "vector",
        "-xc++",
        "/dev/null"
    );
    let folder = project(
        "[languages.cpp]\ncompiler = 'clang++'\nflags = ['-stdlib=libc++']",
        "main.cpp",
        "#include <bits/stdc++.h>\nusing namespace std;\n\
         int main() { map<int, vector<int>> m{{0, {1, 2}}}; cout << accumulate(m[0].begin(), m[0].end(), 0); }",
    );
    folder.json("test").is("AC");
    folder.json("test --profile draft").is("AC");
}

#[test]
fn verbose_says_why_a_build_was_reused_or_redone() {
    needs!("gcc");
    let folder = project("languages.c.flags = ['-Ilib']", "main.c", PRINTS_N);
    let reasons = |verdict| folder.json("-v test").is(verdict).stderr.clone();
    folder.write("lib/n.h", "#define N 3");
    assert!(reasons("AC").contains("building"));
    assert!(reasons("AC").contains("reused"));
    folder.write("lib/n.h", "#define N 4");
    let said = reasons("WA");
    assert!(said.contains("building") && said.contains("n.h"), "{said}");
    assert_eq!(folder.json("test").stderr, "");
}

#[test]
fn verbose_says_why_watch_reran() {
    let folder = Folder::new().cold();
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut command = folder.problem("a", PRODUCT).command("-v watch --json");
    let mut watch = Running::start(
        command
            .stdin(Stdio::piped())
            .stderr(File::create(&log).unwrap()),
    );
    watch.next_is("a:WA");
    folder.write("problems/a/tests/1.out", "2");
    watch.next_is("a:AC");
    let said = std::fs::read_to_string(log).unwrap();
    assert!(said.contains("1.out"), "{said}");
}
