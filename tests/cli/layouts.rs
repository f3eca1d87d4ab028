//! Other tools' folders, read in place and with no `judge.toml`.

use serde_json::json;

use crate::support::programs::{PRODUCT, SUM, helper};
use crate::support::{Folder, text};

/// The right and the wrong solution get their verdicts, in `test` and `watch`, and no file changes.
#[track_caller]
pub fn holds(folder: &Folder, id: &str, solution: &str, cases: &str) {
    let before = folder.write(solution, SUM).contents();
    folder
        .json(&format!("test {id}"))
        .results_are(&format!("{id}:AC"))
        .cases_are(cases)
        .never_says("warning");
    let mut watch = folder.watch(id);
    assert_eq!(folder.contents(), before);
    folder.write(solution, PRODUCT);
    watch.next_is(&format!("{id}:WA"));
}

#[test]
fn pairs_of_files() {
    for (input, answer, name) in [
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("in1.txt", "ans1.txt", "in1"),
        ("input.txt", "output.txt", "input"),
        ("input1.txt", "output1.txt", "input1"),
        ("input/input00.txt", "output/output00.txt", "input00"),
        ("in/1.txt", "out/1.txt", "1"),
    ] {
        holds(
            Folder::bare().write(input, "1 2").write(answer, "3"),
            "here",
            "a.rs",
            &format!("{name}:AC"),
        );
    }
}

#[test]
fn competitest() {
    let folder = Folder::bare();
    folder
        .write("round/A_input0.txt", "1 2")
        .write("round/A_output0.txt", "3");
    folder
        .write("round/B_input0.txt", "2 3")
        .write("round/B_output0.txt", "6")
        .write("round/B.rs", PRODUCT);
    holds(&folder, "round/A", "round/A.rs", "0:AC");
    folder.json("test").results_are("round/A:WA round/B:AC");
}

#[test]
fn cph() {
    let saved = |answer: &str| {
        json!({"name": "A. Sum", "srcPath": "C:\\old\\A.rs", "timeLimit": 7000, "memoryLimit": 99, "tests": [{"id": 5, "input": "1 2\r\n", "output": answer}]}).to_string()
    };
    let folder = Folder::bare();
    folder
        .write("round/.cph/A.rs_0f3a.prob", saved("3"))
        .write("round/.cph/.B.rs_77.prob", saved("2"))
        .write("round/B.rs", PRODUCT);
    holds(&folder, "round/A", "round/A.rs", "1:AC");
    folder
        .judge("show round/A")
        .says("A. Sum time limit 7 s, memory limit 99 MiB");
    let mut watch = folder.watch("round/B");
    folder.write("round/.cph/A.rs_0f3a.prob", saved("2"));
    watch.next_is("round/A:AC");
    folder
        .write("round/.cph/A.rs_0f3a.prob", "{")
        .json("test")
        .results_are("round/A:JE round/B:AC")
        .says("A.rs_0f3a.prob: EOF");
}

#[test]
fn cargo_compete() {
    let folder = Folder::bare();
    folder.write(
        "abc/Cargo.toml",
        "[package]\nname = 'abc'\nedition = '2021'\n[dependencies]\nmine.path = '../.mine'",
    );
    folder
        .write(
            ".mine/Cargo.toml",
            "[package]\nname = 'mine'\nedition = '2021'",
        )
        .write(".mine/src/lib.rs", "pub const HALF: f64 = 0.5004;");
    folder.write(
        "abc/testcases/a.yml",
        "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch: Lines\ncases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3\n\
         extend:\n  - type: Text\n    path: ./a\n    in: /in/*.txt\n    out: /out/*.txt\n",
    );
    folder
        .write("abc/testcases/a/in/x.txt", "2 2")
        .write("abc/testcases/a/out/x.txt", "4");
    let float = "type: Batch\ntimelimit: ~\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 0.001\ncases:\n  - in: ''\n    out: '0.5'\n";
    folder.write("abc/testcases/b.yml", float).write(
        "abc/src/bin/b.rs",
        "fn main() { println!(\"{}\", mine::HALF); }",
    );
    holds(&folder, "abc/a", "abc/src/bin/a.rs", "sample1:AC x:AC");
    folder.judge("show abc/a").says("time limit 2.5 s");
    folder.json("test abc/b").is("AC");
    folder
        .replace("abc/testcases/b.yml", "0.001", "0.0001")
        .json("test abc/b")
        .is("WA");
}

fn polygon_package() -> Folder {
    let folder = Folder::bare();
    folder.write(
        "p/problem.xml",
        r#"<?xml version="1.0" encoding="utf-8"?>
        <problem short-name="p"><names><name language="english" value="Sum"/></names>
        <judging input-file="" output-file=""><testset name="tests">
          <time-limit>1500</time-limit><memory-limit>134217728</memory-limit><test-count>2</test-count>
          <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
          <tests><test method="manual" sample="true"/><test method="generated" cmd="gen 1"/></tests>
        </testset></judging>
        <assets><checker type="testlib"><source path="files/check.rs" type="rust"/></checker>
        <solutions><solution tag="main"><source path="solutions/right.rs" type="rust"/></solution>
        <solution tag="wrong-answer"><source path="solutions/wrong.rs" type="rust"/></solution></solutions></assets></problem>"#,
    );
    folder.write(
        "p/files/check.rs",
        helper("process::exit((!file(3).contains(file(2).trim())).into());"),
    );
    folder
        .write("p/solutions/right.rs", SUM)
        .write("p/solutions/wrong.rs", PRODUCT);
    folder
        .write("p/tests/01", "1 2\r\n")
        .write("p/tests/01.a", "just 3")
        .write("p/tests/02", "4")
        .write("p/tests/02.a", "just 4");
    folder
}

#[test]
fn polygon() {
    let folder = polygon_package();
    holds(&folder, "p", "p/solution.rs", "01:AC 02:AC");
    folder
        .judge("show")
        .says("Sum time limit 1.5 s, memory limit 128 MiB");
    assert_eq!(
        folder.json("verify").exits(0).pairs("result", "solution"),
        "solutions/right.rs:AC solutions/wrong.rs:WA"
    );
}

#[test]
fn a_polygon_package_says_what_is_missing_or_malformed() {
    let folder = polygon_package();
    let warning = folder
        .write("p/solution.rs", SUM)
        .remove("p/tests/02")
        .remove("p/tests/02.a")
        .json("test")
        .events("warning")
        .remove(0);
    assert!(
        text(&warning, "message").contains("1 test missing"),
        "{warning}"
    );
    folder
        .write("p/problem.xml", "<problem>")
        .json("test")
        .is("JE")
        .says("p/problem.xml");
}
