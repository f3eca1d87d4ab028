//! Saves of C++, with the openings that people write.

use std::fs;
use std::path::Path;

use crate::bench::{Bench, is_installed, report, report_figure, time};
use crate::saves::{Saves, edited, report_both, routes};

const LIGHT: &str = include_str!("programs/routes-light.cpp");
const HEAVY: &str = include_str!("programs/routes.cpp");
const COMPILE: &str = "g++ -O2 plain.cpp -o plain";
const ALL: &str = "#include <bits/stdc++.h>\n";
const LIST: &str =
    "algorithm cmath cstdio cstring iostream map numeric queue set sstream stack string vector";
const ROUNDS: usize = 7;

pub fn openings() {
    if !is_installed("g++") {
        return;
    }
    let pragma = format!("#pragma GCC optimize(\"O3,unroll-loops\")\n{ALL}");
    let condition = format!("#ifdef LOCAL\n#define _GLIBCXX_DEBUG\n#endif\n{ALL}");
    // Instantiating templates is most of a build, so the kinds of container decide the ratios.
    for (name, source, targets) in [
        (
            "C++, bits/stdc++.h, 3 containers",
            LIGHT.to_owned(),
            [0.26, 0.39],
        ),
        (
            "C++, bits/stdc++.h, 7 containers",
            HEAVY.to_owned(),
            [0.35, 0.6],
        ),
        ("C++, a list of headers", with_list(), [0.45, 0.65]),
        (
            "C++, a pragma first",
            LIGHT.replace(ALL, &pragma),
            [0.35, 0.45],
        ),
        (
            "C++, a condition first",
            LIGHT.replace(ALL, &condition),
            [0.35, 0.45],
        ),
    ] {
        measure(
            name,
            &routes("solution.cpp", &source),
            &source,
            COMPILE,
            targets,
        );
    }
    let bench = routes("solution.cpp", LIGHT);
    bench.write("judge.toml", "languages.cpp.draft_compiler = []");
    measure(
        "C++, 3 containers, no clang",
        &bench,
        LIGHT,
        COMPILE,
        [0.26, 0.39],
    );
}

/// `library` is the folder `atcoder` of the AtCoder Library.
pub fn atcoder(library: &Path) {
    let source = LIGHT
        .replace(ALL, &format!("{ALL}#include <atcoder/all>\n"))
        .replace(
            "int main() {",
            "int main() {\n    assert(atcoder::dsu(3).groups().size() == 3);",
        );
    let bench = routes("solution.cpp", &source);
    let mut copy = bench.command("cp", &["-RL"]);
    copy.arg(library.canonicalize().expect("the folder exists"))
        .arg("atcoder");
    time(copy);
    measure(
        "C++, atcoder/all",
        &bench,
        &source,
        "g++ -O2 -I. plain.cpp -o plain",
        [0.35, 0.45],
    );
}

/// The default standard of `judge` has larger headers than that of `g++`, so both are baselines.
pub fn cold() {
    if !is_installed("g++") {
        return;
    }
    for (name, source) in [("bits/stdc++.h", LIGHT.to_owned()), ("a list", with_list())] {
        let bench = routes("solution.cpp", &source);
        for standard in ["-std=gnu++23", ""] {
            let compile = format!("{COMPILE} {standard}");
            let [verdict, plain] =
                Saves::new(&bench, "cpp", &compile).cold(|round| edited(&source, round));
            report(
                &format!("cold, {name}, g++ -O2 {standard}"),
                verdict,
                plain,
                Some(1.05),
            );
        }
    }
}

/// Each `NAME.cpp` of `folder` is run on `NAME.in`. Its own output is the answer.
pub fn real(folder: &Path) {
    let entries = fs::read_dir(folder).expect("a folder of sources").flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    paths.sort();
    let mut firsts = Vec::new();
    let mut verdicts = Vec::new();
    for path in &paths {
        let source = String::from_utf8_lossy(&fs::read(path).expect("a source")).into_owned();
        let input = fs::read_to_string(path.with_extension("in")).expect("an input");
        let bench = Bench::new();
        bench.write("problems/a/solution.cpp", &source);
        bench.write("problems/a/tests/1.in", &input);
        bench.write("plain.cpp", &source);
        time(bench.shell(&format!(
            "{COMPILE}; ./plain < problems/a/tests/1.in > problems/a/tests/1.out"
        )));
        let edited = |round| format!("{source}\nint edited_in_round = {round};\n");
        let [first, verdict, plain] = Saves::new(&bench, "cpp", COMPILE).warm(3, edited);
        let name = path.file_name().expect("a name").display();
        report(&format!("  {name}"), verdict, plain, None);
        firsts.push(first.div_duration_f64(plain));
        verdicts.push(verdict.div_duration_f64(plain));
    }
    for (result, mut ratios) in [("first result", firsts), ("verdict", verdicts)] {
        ratios.sort_by(f64::total_cmp);
        let median = ratios[(ratios.len() - 1) / 2].midpoint(ratios[ratios.len() / 2]);
        let name = format!("the median of {} solutions, {result}", ratios.len());
        report_figure(&name, median, "", 0.55);
    }
}

fn with_list() -> String {
    let list: String = LIST
        .split(' ')
        .map(|name| format!("#include <{name}>\n"))
        .collect();
    LIGHT.replace(ALL, &list)
}

fn measure(name: &str, bench: &Bench, source: &str, compile: &str, targets: [f64; 2]) {
    let times = Saves::new(bench, "cpp", compile).warm(ROUNDS, |round| edited(source, round));
    report_both(name, times, targets);
}
