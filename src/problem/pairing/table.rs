//! The rule, on a table of folders.

use std::path::{Path, PathBuf};

use super::*;
use crate::files::{extension, file_name};
use crate::language::EntryPoint;
use crate::problem::{CPH_FOLDER, Found};

/// A source has a `main` unless `!` follows its name. `~` marks a template, and `>x` an import of `x`.
fn tree(paths: &str) -> Tree {
    let mut tree = Tree::new();
    for word in paths.split_whitespace() {
        let (name, mark) = word.split_at(word.find(['!', '~', '>']).unwrap_or(word.len()));
        let path = Path::new("/r").join(name);
        for (inner, folder) in path.ancestors().zip(path.ancestors().skip(1)).skip(1) {
            let folders = &mut tree.entry(folder.to_owned()).or_default().folders;
            if !folders.iter().any(|known| known == inner) && !inner.ends_with(CPH_FOLDER) {
                folders.push(inner.to_owned());
            }
        }
        let folder = path
            .ancestors()
            .skip(1)
            .find(|folder| !folder.ends_with(CPH_FOLDER))
            .unwrap();
        let listing = tree.entry(folder.to_owned()).or_default();
        let entry = match extension(&path).as_str() {
            "py" | "js" => Some(EntryPoint::Script(vec![mark.replace('>', "")])),
            "cpp" | "rs" | "java" | "go" if mark == "!" => Some(EntryPoint::Absent),
            "cpp" | "rs" | "java" | "go" => Some(EntryPoint::Main),
            "hs" => None,
            _ => {
                listing.files.push(path);
                continue;
            }
        };
        let yields = ["go", "js", "hs"].contains(&extension(&path).as_str());
        listing.sources.push(SourceFile {
            path,
            entry,
            yields,
            is_template: mark == "~",
            is_bundle: false,
        });
    }
    tree
}

/// Each problem as `id=solutions[cases]`, with `?` if none is the default; then what is left over.
fn describe(paths: &str) -> String {
    let mut found: Vec<Found> = pair(&tree(paths), Path::new("/r"))
        .into_iter()
        .map(|pairing| Found::new(Path::new("/r"), pairing))
        .collect();
    found.sort_by_key(|found| found.id.clone());
    let names = |paths: &[PathBuf]| {
        paths
            .iter()
            .map(|path| file_name(path))
            .collect::<Vec<_>>()
            .join(",")
    };
    let mut words = Vec::new();
    for Found { id, pairing, .. } in &found {
        let mut cases: Vec<String> = pairing
            .cases
            .iter()
            .map(|case| case.name.clone())
            .chain(pairing.data.iter().map(|path| extension(path)))
            .collect();
        cases.sort();
        let doubt = if pairing.default.is_none() && pairing.solutions.len() > 1 {
            "?"
        } else {
            ""
        };
        words.push(format!(
            "{id}={}{doubt}[{}]",
            names(&pairing.solutions),
            cases.join(",")
        ));
    }
    words.extend(
        found
            .iter()
            .find(|found| !found.pairing.leftovers.is_empty())
            .map(|found| format!("left:{}", names(&found.pairing.leftovers))),
    );
    words.join(" ")
}

const TABLE: &str = "
    a/x.cpp a/1.in a/1.out a/2.input a/2.expected => a=x.cpp[1,2]
    a/x.cpp a/input1 a/output1 a/in_b.txt a/expected_output_b.txt => a=x.cpp[in_b,input1]
    a/x.cpp a/in/1.txt a/out/1.txt a/sample_input/2 a/sample_output/2 => a=x.cpp[1,2]
    a/x.cpp a/in1.in a/out1.out a/input.2 a/output.2 a/plugin.txt a/in.md => a=x.cpp[in1,input.2]
    a/main.py a/samples/1.in a/samples/1.ans a/bin/Debug/2.in a/bin/Debug/2.ans => a=main.py[bin/Debug/2,samples/1]
    a/x.cpp a/1.in a/1.out a/in3 a/2.out a/EXPECTED => a=x.cpp[1] left:2.out,in3
    705.py 705.in 705.out 705-practice.in 705-practice.out 70.py 70.in => 70=70.py[70] 705=705.py[705,705-practice]
    a.cpp ab.cpp A_1.in A_1.ans ab2.in abc.in abc.out => a=a.cpp[A_1] ab=ab.cpp[ab2] left:abc.in,abc.out
    a.cpp b.py test/a/1.in test/a/1.out b/1.in b/1.out => a=a.cpp[1] b=b.py[1]
    r/add.py r/add_2.py r/add_sample_input.txt r/add_sample_output.txt r/add_2_input.txt r/add_2_output.txt => r/add=add.py[add_sample_input] r/add_2=add_2.py[add_2_input]
    r/add.py r/add_input.txt r/add_output.txt r/mul_input.txt r/mul_output.txt => r/add=add.py[add_input] left:mul_input.txt,mul_output.txt
    a.cpp b.cpp input_a.txt output_a.txt => a=a.cpp[input_a] b=b.cpp[]
    a/fast.rs a/slow.rs a/brute.rs a/tests/1.in => a=fast.rs,slow.rs?[1]
    1.cpp 2.cpp sample-1.in sample-1.out => r=1.cpp,2.cpp?[sample-1]
    a/Add.java a/AddTest.java a/Kattio.java! a/1.in => a=Add.java[1]
    a/sol.py a/test.py a/other.py a/1.in a/1.out => a=sol.py,other.py[1]
    a/a.py a/b.py a/a.in a/a.out => a=a.py,b.py[a]
    a/x.py>util a/util.py a/1.in => a=x.py[1]
    a/solution.rs~ a/mine.cpp a/tests/1.in => a=mine.cpp[1]
    a/x.cpp a/main.js a/1.in a/1.out => a=x.cpp,main.js[1]
    100.cpp 101.cpp lib.cpp! 102.go => 100=100.cpp[] 101=101.cpp[] 102=102.go[]
    main.cpp a.cpp b.cpp tests/a/1.in => a=a.cpp[1] b=b.cpp[] main=main.cpp[]
    1.rs 2.rs 3.rs 4.rs 5.rs 6.rs 7.rs in out => 1=1.rs[] 2=2.rs[] 3=3.rs[] 4=4.rs[] 5=5.rs[] 6=6.rs[] 7=7.rs[] left:in,out
    p/Cargo.toml p/src/main.rs p/src/util/mod.rs! p/tests/1.in => p=main.rs[1]
    p/Cargo.toml p/src/lib.rs! p/src/bin/a.rs p/src/bin/b.rs p/a.in p/a.out => p/a=a.rs[a] p/b=b.rs[]
    p/Cargo.toml p/src/bin/a.rs p/testcases/a.yml p/testcases/a/in/1.txt => p/a=a.rs[yml]
    p/src/Main.java p/1.in p/1.out => p=Main.java[1]
    p/src/main.rs p/src/1.in p/Cargo.toml => p/src=main.rs[1]
    l/tests/a.rs l/tests/a/1.in l/tests/b.rs! l/tests/b/1.in l/tests/c.rs => l/tests/a=a.rs[1] l/tests/b=b.rs[1] l/tests/c=c.rs[]
    code/a.cpp code/b.cpp tests/a.in tests/a.out => code/a=a.cpp[a] code/b=b.cpp[]
    A.cpp A.py .cph/.A.cpp_0.prob .cph/.A.py_0.prob .cph/.B.py_0.prob => r/A.cpp=A.cpp[prob] r/A.py=A.py[prob] left:.B.py_0.prob
    c/A.py c/A_input0.txt c/A_output0.txt c/A_brute.py => c/A=A.py[A_input0]
    A.py A.testcases B.py testcases/B_input0.txt => A=A.py[testcases] B=B.py[B_input0]
    tool.py a/1.in a/1.out b/main.py b/1.in => a=[1] b=main.py[1] tool=tool.py[]
    input.txt a/main.py a/1.in => a=main.py[1]
    a/solution.rs a/tests/1.in a/old/main.py a/old/1.in a/submissions/accepted/x.py => a=solution.rs[1]
    checker/checker.cpp checker/checker.in => checker=checker.cpp[checker]
    a/solution.hs lib/dsu.cpp! => a=solution.hs[]
";

#[test]
fn each_folder_is_paired_as_the_table_says() {
    let rows = TABLE
        .trim()
        .lines()
        .map(|row| row.trim().split_once(" => ").unwrap());
    let wrong: Vec<String> = rows
        .filter(|(paths, wanted)| describe(paths) != *wanted)
        .map(|(paths, _)| format!("{paths} => {}", describe(paths)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
