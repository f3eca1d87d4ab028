//! A precompiled opening changes nothing but the wait.

use std::fs;
use std::path::PathBuf;

use crate::support::running::Running;
use crate::support::{Folder, Outcome, text};

const MAIN: &str = "problems/a/main.cpp";
const USED: &str = "using a precompiled header";
const PRINTS_N: &str = "int main() { std::cout << N; }";

/// An old standard has the smallest headers.
fn workspace(settings: &str) -> Folder {
    let folder = Folder::new().cold();
    let settings = format!("languages.cpp.standard = 'gnu++11'\n{settings}");
    folder.write("judge.toml", settings).case("a", "1", "", "3");
    folder
}

/// The cache's files of this name, the oldest first.
fn cached(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder.path(".judge")).into_iter();
    let mut paths = Vec::from_iter(entries.flatten().map(walkdir::DirEntry::into_path));
    paths.retain(|path| path.ends_with(name));
    paths.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());
    paths
}

fn headers(folder: &Folder) -> Vec<PathBuf> {
    cached(folder, "empty.h.gch")
}

fn test(folder: &Folder, source: &str) -> Outcome {
    folder.write(MAIN, source).json("test a -v")
}

/// Changes the source, but not its program.
fn save_again(folder: &Folder) -> Outcome {
    test(folder, &(folder.read(MAIN) + "\n"))
}

/// The program, the warnings and the errors of a run.
fn build_of(folder: &Folder, outcome: &Outcome) -> (Option<Vec<u8>>, String, String) {
    let program = cached(folder, "program").pop();
    (
        program.map(|path| fs::read(path).unwrap()),
        text(&outcome.events("build")[0], "warnings"),
        text(&outcome.events("result")[0], "message"),
    )
}

struct Row {
    source: &'static str,
    /// `problems/lib.h`.
    header: &'static str,
    verdict: &'static str,
    is_precompiled: bool,
}

const ROW: Row = Row {
    source: "#include \"../lib.h\"\nint main() { std::cout << three(1); }",
    header: "",
    verdict: "AC",
    is_precompiled: true,
};

const ROWS: [Row; 17] = [
    Row {
        source: "#pragma GCC optimize(\"Ofast\")\n#pragma GCC target(\"popcnt\")\n#include <iostream>\n\
                 #ifdef __FAST_MATH__\nint fast;\n#endif\n#ifdef __POPCNT__\nint counts;\n#endif\n\
                 double sum(double *a) { double s = 0; for (int i = 0; i < 99; i++) s += a[i]; return s; }\n\
                 int main(int n, char **) { std::cout << 2 + __builtin_popcount(n); }",
        ..ROW
    },
    Row {
        source: "// me\n#ifndef LOCAL\n#define NDEBUG\n#define SET(x) if (x = 3)\n#endif\n#include <cassert>\n\
                 #include <iostream>\ntypedef int Small;\n#define int long long\nusing namespace std;\n#include <climits>\n\
                 signed main() { int x; SET(x) assert(!x); cout << __LINE__ - 13 + sizeof(Small); cerr << __FILE__; }",
        ..ROW
    },
    Row {
        source: "\n#include <iostream>\n#include <vector>\nint main() { std::vector<int>().push_back(); }",
        verdict: "CE",
        ..ROW
    },
    Row {
        source: "#include <iostream>\n#include <cstdio>\nint main() { printf(\"%d\", 3LL); }",
        ..ROW
    },
    Row {
        header: "#pragma once\n#include <iostream>\ntemplate <class T> T three(T x) { if (x = 3) x = 3; return x; }",
        ..ROW
    },
    Row {
        header: "#pragma once\n#include <iostream>\nint three(int x) { if (x = 3) x = 3; return x; }",
        ..ROW
    },
    Row {
        header: "#include <iostream>\n#include <cassert>\nint three(int x) { assert(x); return 3; }",
        ..ROW
    },
    Row {
        header: "#pragma once\n#include <iostream>\n#include <cassert>\nint three(int x) { assert(x); return 3; }",
        ..ROW
    },
    Row {
        source: "\u{feff}#include \"../lib.h\"\r\nstruct S { char a; short b; };\r\nint main() { std::cout << sizeof(S); }",
        header: "#pragma once\n#include <iostream>\n#pragma pack(1)\n",
        ..ROW
    },
    // Globals are initialised in the order in which they are written.
    Row {
        header: "#pragma once\n#include <iostream>\nstruct Io { Io() { std::cin.tie(0); std::cout << std::fixed; } } io;\n\
                 int three(int) { return 3; }",
        ..ROW
    },
    Row {
        header: "#pragma once\n#include <iostream>\nnamespace lib { const std::string s = \"abc\"; }\n\
                 int n = lib::s.size();\nint three(int) { return n; }",
        ..ROW
    },
    Row {
        source: "#include \"../lib.h\"\nint late = early;\nint main() { std::cout << late; }",
        header: "#pragma once\n#include <iostream>\nint one = 1;\nstatic int early = one + 2;",
        ..ROW
    },
    // A later header changes what an earlier line means.
    Row {
        source: "#include <iostream>\ntypedef int Small;\n#include \"../lib.h\"\nsigned main() { std::cout << sizeof(Small) - 1; }",
        header: "#pragma once\n#define int long long",
        ..ROW
    },
    Row {
        source: "#include <iostream>\nusing namespace std;\nusing Text = string;\n#include \"../lib.h\"\nint main() { cout << Text(\"3\"); }",
        header: "#pragma once\nstruct string;",
        ..ROW
    },
    // The library removes this macro, but only when it is first read.
    Row {
        source: "#define min 1\n#include <iostream>\nint main() { int min = 3; std::cout << min; }",
        is_precompiled: false,
        ..ROW
    },
    Row {
        source: "#ifndef EOF\n#include <iostream>\nint main() { std::cout << 3; }\n#endif",
        is_precompiled: false,
        ..ROW
    },
    Row {
        source: "#include <cstdio>\nint main() { puts(\"3\"); }",
        is_precompiled: false,
        ..ROW
    },
];

fn gives_the_plain_build(compiler: &str) {
    needs!(compiler);
    for row in ROWS {
        if row.source.contains("popcnt") && !cfg!(target_arch = "x86_64") {
            continue;
        }
        let folder = workspace(&format!("languages.cpp.compiler = '{compiler}'"));
        folder.write("problems/lib.h", row.header);
        let plain = test(&folder, row.source);
        let plain = build_of(&folder, plain.is(row.verdict).never_says(USED));
        let quick = save_again(&folder);
        assert_eq!(
            quick.stderr.contains(USED),
            row.is_precompiled,
            "{}",
            row.source
        );
        let quick = build_of(&folder, &quick);
        assert_eq!((quick.1, quick.2), (plain.1, plain.2), "{}", row.source);
        assert!(quick.0 == plain.0, "{}\n{}", row.source, row.header);
    }
}

#[test]
fn gcc_gives_the_program_and_the_messages_of_a_plain_compile() {
    gives_the_plain_build("g++");
}

#[test]
fn clang_gives_the_program_and_the_messages_of_a_plain_compile() {
    gives_the_plain_build("clang++");
}

/// `NEW_CPP` is the folder of the recent compilers that `.ci/run` installs.
fn recent(compiler: &str) -> String {
    let folder = std::env::var("NEW_CPP").unwrap_or("$NEW_CPP".to_owned());
    format!("{folder}/{compiler}")
}

#[test]
fn a_recent_gcc_does_too() {
    gives_the_plain_build(&recent("g++"));
}

#[test]
fn a_recent_clang_does_too() {
    gives_the_plain_build(&recent("clang++"));
}

#[test]
fn sources_share_the_header_of_their_opening_or_of_its_start() {
    needs!("g++");
    let folder = workspace("");
    folder.write("lib/n.h", "#pragma once\nconst int N = 3;");
    test(
        &folder,
        &format!("#include <iostream>\n#include \"lib/n.h\"\n{PRINTS_N}"),
    )
    .is("AC");
    for (name, opening) in [
        (
            "b",
            "/* b\n */\n#include<iostream>\n\n#include <lib/n.h>\n#define B",
        ),
        (
            "c",
            "#include <iostream>\n#include <lib/n.h>\n#include <climits>",
        ),
    ] {
        assert_eq!(headers(&folder).len(), 1);
        folder.case(name, "1", "", "3");
        folder.write(
            &format!("problems/{name}/main.cpp"),
            format!("{opening}\n{PRINTS_N}"),
        );
        folder.json(&format!("test {name} -v")).is("AC").says(USED);
    }
}

#[test]
fn an_edit_to_the_opening_counts_at_once_and_is_precompiled_once_it_stays() {
    needs!("g++");
    let folder = workspace("");
    let source = |n| format!("#define M {n}\n#include <iostream>\n#include \"n.h\"\n{PRINTS_N}");
    let header = |n| format!("#pragma once\nconst int N = M + {n};");
    folder.write("problems/a/n.h", header(0));
    test(&folder, &source(3)).is("AC");
    save_again(&folder).is("AC").says(USED);
    test(&folder, &source(4)).is("WA");
    test(&folder, &source(2)).is("WA");
    assert_eq!(headers(&folder).len(), 1);
    save_again(&folder).is("WA");
    assert_eq!(headers(&folder).len(), 2);

    // Edits to the header leave the rest of the opening as it is, so that gets one header.
    for (n, verdict) in [(1, "AC"), (2, "WA"), (3, "WA")] {
        folder.write("problems/a/n.h", header(n));
        save_again(&folder).is(verdict);
        assert_eq!(headers(&folder).len(), 3);
    }
    folder.remove("problems/a/n.h");
    save_again(&folder).is("CE");
}

#[test]
fn a_header_follows_the_flags_and_the_files_and_may_be_damaged() {
    needs!("g++");
    let folder = workspace("languages.cpp.flags = ['-Ilib']");
    let source =
        "#include <iostream>\n#include <cassert>\nint main() { assert(false); std::cout << 3; }";
    test(&folder, source).is("RE");
    fs::write(&headers(&folder)[0], "damaged").unwrap();
    save_again(&folder).is("RE").never_says(USED);
    save_again(&folder).is("RE").says(USED);
    folder.write("lib/ostream", "#error mine");
    save_again(&folder).is("CE").says("#error mine");
    folder.replace("judge.toml", "-Ilib", "-DNDEBUG");
    save_again(&folder).is("AC");
    test(&folder, "int main() { std::cout << 3; }").is("CE");
}

#[test]
fn a_pragma_in_a_header_that_counts_as_the_systems_is_not_lost() {
    needs!("g++");
    let source = "#include <own.h>\nint main() { std::cout << 3; }";
    for (pragmas, is_refused) in [
        ("#pragma pack(1)", true),
        ("#pragma GCC optimize(\"Ofast\")", true),
        ("#pragma pack(push, 1)\n#pragma pack(pop)", false),
        (
            "#pragma GCC push_options\n#pragma GCC optimize(\"O3\")\n#pragma GCC pop_options",
            false,
        ),
    ] {
        let folder = workspace("languages.cpp.flags = ['-idirafter', 'lib']");
        folder.write(
            "lib/own.h",
            format!("#pragma once\n#include <iostream>\n{pragmas}\n"),
        );
        let outcome = test(&folder, source);
        assert_eq!(
            outcome.is("AC").stderr.contains("would be lost"),
            is_refused,
            "{pragmas}"
        );
        assert_eq!(headers(&folder).is_empty(), is_refused, "{pragmas}");
    }
}

#[test]
fn verbose_says_why_nothing_is_precompiled() {
    needs!("g++");
    const OWN_BUILD: &str = "languages.cpp.build = ['g++', '{source}', '-o', '{program}']";
    for (settings, opening, reason) in [
        ("", "#include \"testlib.h\"", "a flag such as `-include`"),
        ("", "#define H <cstdio>\n#include H", "names no header"),
        (
            OWN_BUILD,
            "#include <cstdio>",
            "`build` command of your own",
        ),
    ] {
        let folder = workspace(settings);
        folder.write("problems/a/testlib.h", "#include <cstdio>");
        let source = format!("{opening}\nint main() {{ puts(\"3\"); }}");
        test(&folder, &source).is("AC").says(reason);
    }
}

#[test]
fn an_archive_does_not_get_a_header_for_each_source() {
    needs!("g++");
    let folder = workspace("");
    for name in ["a", "b", "c"] {
        let source = format!("#define N_{name}\n#include <iostream>\nconst int N = 3;\n{PRINTS_N}");
        folder.case(name, "1", "", "3");
        folder.write(&format!("problems/{name}/main.cpp"), source);
    }
    folder
        .json("test -v")
        .results_are("a:AC b:AC c:AC")
        .says("c/main.cpp (judge): the opening is new");
    assert_eq!(headers(&folder).len(), 1);
}

#[test]
fn a_header_that_would_crowd_the_cache_is_made_only_once_and_not_kept() {
    needs!("g++");
    let folder = workspace("cache_limit = '20MiB'");
    let source = format!("#include <iostream>\nconst int N = 3;\n{PRINTS_N}");
    test(&folder, &source)
        .is("AC")
        .says("`cache_limit` is too low");
    save_again(&folder)
        .is("AC")
        .says_all(&["`cache_limit` is too low", "!precompiling"]);
    assert_eq!(headers(&folder).len(), 0);
}

#[test]
fn clang_precompiles_the_static_members_of_templates_but_no_other_globals() {
    needs!("clang++");
    let start =
        "#pragma once\n#include <iostream>\ntemplate <int> struct A { static std::string s; };";
    for (global, says) in [
        (
            "template <int I> std::string A<I>::s(\"a\");",
            "!not precompiled",
        ),
        ("std::string s;", "the global variable at problems/lib.h:4"),
    ] {
        let folder = workspace("languages.cpp.compiler = 'clang++'\nlanguages.cpp.flags = ['-w']");
        folder.write("problems/lib.h", format!("{start}\n{global}"));
        let source = "#include \"../lib.h\"\nint main() { std::cout << 3; }";
        test(&folder, source).is("AC").says_all(&[says]);
        assert_eq!(headers(&folder).len(), 1);
    }
}

#[test]
fn an_opening_with_an_error_is_tried_only_once() {
    needs!("g++");
    let folder = workspace("");
    test(
        &folder,
        "#define cout 1\n#include <iostream>\nint main() {}",
    )
    .is("CE")
    .says("the compiler refuses it");
    save_again(&folder)
        .is("CE")
        .says_all(&["the compiler refuses it", "!precompiling"]);
}

#[test]
fn a_type_error_is_tried_in_few_standards_and_they_get_no_header() {
    needs!("g++");
    let folder = Folder::new().cold();
    let script = "case \"$*\" in *main.cpp*) echo \"$1\" >> tried;; esac; exec g++ \"$@\"";
    folder.script("noting", script).case("a", "1", "", "3");
    folder.write("judge.toml", "languages.cpp.compiler = './noting'");
    let older = |body: &str| {
        let source = format!("#include <iostream>\nusing namespace std;\n{body}");
        let outcome = test(folder.write("tried", ""), &source);
        let tried = folder.read("tried").replace("-std=gnu++", "");
        let years = Vec::from_iter(tried.lines().skip(1)).join(" ");
        (outcome, years)
    };
    for (body, expected) in [
        ("int main() { cout << max(1, 3LL); }", "98"),
        (
            "using L = long; int main() { cout << max(1, L(3)); }",
            "98 11",
        ),
    ] {
        let (outcome, years) = older(body);
        outcome.is("CE").says("no matching function");
        assert_eq!(years, expected);
    }
    assert_eq!(headers(&folder).len(), 1);
    // The newest standard that accepts a source still wins.
    let (outcome, _) = older("int byte = 3; int main() { cout << byte; }");
    outcome.is("AC").says("built as gnu++14");
}

#[test]
fn a_source_that_only_a_middle_standard_accepts_is_built_in_it() {
    const POINT: &str = "struct P { P() = default; int x = 0, y; };\nvoid f(P) {}";
    for compiler in ["g++", "clang++"] {
        needs!(compiler);
        for code in [
            format!("{POINT}\nvoid g() {{ f({{1, 2}}); }}"),
            format!("{POINT}\nP p = {{1, 2}};"),
            "#if __cplusplus != 201703L\n#error\n#endif".to_owned(),
        ] {
            let folder = Folder::new().cold();
            let settings = format!("languages.cpp.compiler = '{compiler}'");
            folder.write("judge.toml", settings).case("a", "1", "", "3");
            let source = format!("#include <cstdio>\n{code}\nint main() {{ puts(\"3\"); }}");
            test(&folder, &source).is("AC").says("built as gnu++17");
        }
    }
}

#[test]
fn a_build_that_the_header_breaks_is_done_without_it() {
    needs!("g++");
    let folder = workspace("languages.cpp.compiler = './fussy'");
    let refusal = "test -e broken && { echo 'cc1plus: had to relocate PCH' >&2; exit 1; }";
    folder.script(
        "fussy",
        &format!("case \"$*\" in *empty.h*) {refusal};; esac; exec g++ \"$@\""),
    );
    test(
        &folder,
        &format!("#include <iostream>\nconst int N = 3;\n{PRINTS_N}"),
    )
    .is("AC");
    save_again(folder.write("broken", "")).is("AC").says(USED);
}

#[test]
fn a_draft_has_every_part_of_the_library_that_it_names() {
    needs!("g++");
    let folder = Folder::new().cold();
    // This is the oldest standard that has `<filesystem>`, and so the quickest.
    folder.write("judge.toml", "languages.cpp.standard = 'gnu++17'");
    folder.case("a", "1", "", "3");
    let draft = |declarations: &str, value: &str| {
        let source = format!(
            "#include <bits/stdc++.h>\nusing namespace std;\nint before;\n{declarations}\n\
             int main() {{ cout << {value}; }}"
        );
        folder.write(MAIN, source).json("test -v --profile draft")
    };
    draft("", "3").is("AC");
    draft("", "1 + 2").is("AC").says(USED);
    draft("", "async([] { return 3; }).get()").is("AC");
    let own = "auto three = filesystem::path(\"abc\").string().size();";
    folder.write("problems/a/own.h", own);
    draft("#include \"own.h\"", "three").is("AC");
    draft("int future = 3;", "future").is("CE").says(USED);
}

/// The messages of one run of `watch`.
fn watch_once(settings: &str, body: &str) -> String {
    let folder = workspace(&format!("auto_check = false\n{settings}"));
    let source = format!("#include <cstdio>\nint main(int n, char **) {{\n{body}\n}}");
    let watch = folder.write(MAIN, source).watch("");
    assert_eq!(watch.results(0, "judge"), "a:AC");
    watch
        .seen
        .iter()
        .map(|event| text(event, "message"))
        .collect()
}

#[test]
fn clang_builds_the_draft_unless_it_cannot_or_the_user_chooses() {
    const TELLS: &str = "#ifdef __clang__\nputs(\"4\");\n#else\nputs(\"3\");\n#endif";
    const ONLY_GCC: &str =
        "#ifdef __clang__\n#error\n#endif\nint a[2]; puts(\"3\"); volatile int b = a[n + 1];";
    needs!("g++");
    needs!("clang++");
    assert!(watch_once("", TELLS).contains("clang++ built the draft"));
    assert!(watch_once("", ONLY_GCC).contains("index out of range"));
    for setting in [
        "draft_compiler = []",
        "draft_compiler = 'missing'",
        "compiler = 'g++'",
    ] {
        assert_eq!(watch_once(&format!("languages.cpp.{setting}"), TELLS), "");
    }
}

#[test]
fn a_drafts_compile_error_is_that_of_the_usual_compiler() {
    needs!("g++");
    needs!("clang++");
    // The verdict's search through the other standards never ends.
    let folder = Folder::new().cold();
    let gcc = which::which("g++").unwrap();
    let script =
        format!("case \"$*\" in *++98*main.cpp*) exec sleep 999;; esac; exec {gcc:?} \"$@\"");
    folder.script("g++", &script).case("a", "1", "", "3");
    folder.write(MAIN, "void f(int); int main() { f(); }");
    let path = format!(
        "{}:{}",
        folder.root.display(),
        std::env::var("PATH").unwrap()
    );
    let mut watch = Running::start(folder.command("watch a --json").env("PATH", path));
    let draft = watch.until("result");
    assert_eq!(
        [text(&draft, "profile"), text(&draft, "verdict")],
        ["draft", "CE"]
    );
    assert!(
        text(&draft, "message").contains("too few arguments to function"),
        "{draft}"
    );
}

#[test]
fn a_verdict_does_not_wait_for_a_draft_and_has_the_higher_priority() {
    needs!("g++");
    needs!("taskset");
    for (launcher, niceness) in [(&[][..], 5), (&["taskset", "-c", "0"][..], 19)] {
        let folder = workspace("languages.cpp.compiler = './noting'");
        let script = "case \"$*\" in\n*-O0*) nice > note; mv note draft; exec sleep 999;;\n\
                      *-O2*) nice > judge; until test -e draft; do sleep 0.01; done;;\nesac; exec g++ \"$@\"";
        folder.script("noting", script);
        folder.write(
            MAIN,
            "extern \"C\" int puts(const char *); int main() { puts(\"3\"); }",
        );
        let mut command = folder.launch(launcher);
        let mut watch = Running::start(command.args(["watch", "--json"]));
        assert_eq!(text(&watch.until("result"), "profile"), "judge");
        let [draft, judge] =
            ["draft", "judge"].map(|name| folder.read(name).trim().parse::<i32>().unwrap());
        assert!(draft >= (judge + niceness).min(19), "{draft} {judge}");
    }
}

#[test]
fn a_draft_that_is_built_long_after_the_verdict_still_warns() {
    needs!("g++");
    let folder = workspace("auto_check = false\nlanguages.cpp.compiler = './slow'");
    let script = "case \"$*\" in *-O0*main.cpp*) sleep 3;; esac; exec g++ \"$@\"";
    let source = "extern \"C\" int puts(const char *);\n\
                  int main(int n, char **) { int a[2]; puts(\"3\"); volatile int b = a[n + 1]; }";
    let watch = folder.script("slow", script).write(MAIN, source).watch("");
    assert_eq!(watch.results(0, "judge"), "a:AC");
    let mut messages = watch.seen.iter().map(|event| text(event, "message"));
    assert!(messages.any(|message| message.contains("index out of range")));
}
