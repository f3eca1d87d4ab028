//! The rule, on a table of folders.

use std::path::{Path, PathBuf};

use super::*;
use crate::files::{extension, file_name};
use crate::language::EntryPoint;
use crate::problem::tool_files::with_tool_files;
use crate::problem::tree::{SourceFile, Tree};
use crate::problem::{CPH_FOLDER, Found, PROBLEM_FILE};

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
            ..SourceFile::default()
        });
    }
    for listing in tree.values_mut() {
        listing.files.sort();
        listing.settings = listing.files.clone();
        listing.settings.retain(|path| path.ends_with(PROBLEM_FILE));
    }
    tree
}

/// A last word such as `cases=io/{stem}` sets that key.
pub fn problems_of(paths: &str) -> Vec<Found> {
    let root = Path::new("/r");
    let (paths, key) = paths.split_once(" cases=").unwrap_or((paths, ""));
    let pattern = CasesPattern::new(root, key);
    let pattern = if key.is_empty() { None } else { Some(&pattern) };
    let pairings = pair(&with_tool_files(&tree(paths)), root, pattern);
    pairings
        .into_iter()
        .map(|it| Found::new(root, it))
        .collect()
}

/// Each problem as `id=solutions[cases]`, with `?` if none is the default; then what is left over.
fn describe(paths: &str) -> String {
    let mut found = problems_of(paths);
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
    let lists = found
        .iter()
        .flat_map(|found| [&found.pairing.leftovers, &found.pairing.strays]);
    let mut left: Vec<PathBuf> = lists
        .flat_map(|it| it.files())
        .map(|it| it.path.clone())
        .collect();
    left.sort();
    left.dedup();
    if !left.is_empty() {
        words.push(format!("left:{}", names(&left)));
    }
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
    input.txt a/main.py a/1.in => a=main.py[1] left:input.txt
    a/solution.rs a/tests/1.in a/old/main.py a/old/1.in a/submissions/accepted/x.py => a=solution.rs[1]
    checker/checker.cpp checker/checker.in => checker=checker.cpp[checker]
    a/solution.hs lib/dsu.cpp! => a=solution.hs[]
";

const ANSWERS: &str = "
    x.py tests/large-input/1.in tests/large-input/1.out tests/no-answer/1.in tests/no-answer/1.out => r=x.py[large-input/1,no-answer/1]
    x.py small_input/1.txt small_output/1.txt large_input/1.txt large_output/2.txt => r=x.py[large_input/1,small_input/1] left:2.txt
    x.py sample_input/1.txt answers/1.txt => r=x.py[1]
    x.py large_input/1.txt small_output/1.txt => r=x.py[1] left:1.txt
    x.py input/A1_in.txt input/A1_out.txt => r=x.py[A1_in]
    x.py in/out_of_range.txt out/out_of_range.txt => r=x.py[out_of_range]
    x.py I.1 O.1 I.2 O.3 => r=x.py[I.1] left:I.2,O.3
    x.py sample_input/1.txt test_input/1.txt answers/1.txt => r=x.py[sample_input/1,test_input/1] left:1.txt
    x.py inputs/1.txt right_output/1.txt => r=x.py[1]
    x.py inputs/input1 outputs/input1 my_outputs/input1 => r=x.py[input1] left:input1
    the_answer.py x.py tests/the-answer/1.in tests/the-answer/1.out => the_answer=the_answer.py[1] x=x.py[]
    x.py i1 inA.txt => r=x.py[] left:i1,inA.txt
    x.py tests/01 tests/01.a tests/2.txt tests/2_ans.txt ride.inp ride.out => r=x.py[01,2,ride]
    x.py notes.txt notes.out libx.a => r=x.py[] left:notes.out
    x.py 1.in 1.out test.txt tests/2.txt tests/README => r=x.py[1] left:2.txt
    A.py A.py:tests B.py B.py__tests C.py:tests => A=A.py[py:tests] B=B.py[py__tests] left:C.py:tests
";

const OTHER_PROBLEMS: &str = "
    A.py A1.in A1.out B1.in B1.out => A=A.py[A1] left:B1.in,B1.out
    A.py tests/A/1.in tests/B/1.in tests/2.in => A=A.py[1,2] left:1.in
    A.py B1.in => A=A.py[] left:B1.in
    705.py 816.in => 705=705.py[] left:816.in
    705.py tests/99.in tests/100.in => r=705.py[100,99]
    add.py add.in mul.in => add=add.py[add] left:mul.in
    add.py add.in big.in mul.in => r=add.py[add,big,mul]
    add/add.py add/add.in add/tricky.in => add=add.py[add,tricky]
    b/a.cpp b/B-small.in => b=a.cpp[B-small]
    x.cpp t1.in a.in => r=x.cpp[a,t1]
    main.py A.py tests/A/1.in tests/B/1.in => A=A.py[1] main=main.py[] left:1.in
    1.py 2.py tests/1/1.in tests/3/1.in => 1=1.py[1] 2=2.py[] left:1.in
    a.py abc2/a/1.in abc2/a/1.out abc1/b/main.py => a=a.py[] abc1/b=main.py[] abc2/a=[1]
    705.py input_705.txt output_705.txt input_816.txt output_816.txt => 705=705.py[input_705] left:input_816.txt,output_816.txt
    fetch.py c/a/1.in c/a/1.out c/b/1.in c/b/1.out => c/a=[1] c/b=[1] fetch=fetch.py[]
    h/h.py h/x.py h/1.in h/1.out h/x-1.in => h/h=h.py[] h/x=x.py[x-1] left:1.in,1.out
    my_trick/trick.py my_trick/trick.in my_trick/t.in => my_trick=trick.py[t,trick]
    p/TwoSum.java p/two-sum.py p/two-sum.in p/1.in p/1.out => p=two-sum.py,TwoSum.java[1,two-sum]
    A-maze.py B-sum.py A-large.in A-large.out B.in C.in => A-maze=A-maze.py[A-large] B-sum=B-sum.py[B] left:C.in
    d/d.cpp d/c.in => d=d.cpp[c]
    A.py B.py files/A.in files/A.out files/B/1.in files/C.in files/C.out => A=A.py[files/A] B=B.py[files/B/1] left:C.in,C.out
    A.py B.py C.py input.txt output.txt => A=A.py[] B=B.py[] C=C.py[] left:input.txt,output.txt
    p1001.py 1001.in 1002.in => p1001=p1001.py[1001] left:1002.in
    TaskA.java A.in B.in => TaskA=TaskA.java[A] left:B.in
    A_Melon.py A.in => r=A_Melon.py[A]
    A_Melon.py alt.py A.in A.out => r=A_Melon.py,alt.py?[A]
    main.py A/1.in A/1.out B/1.in B/1.out => A=[1] B=[1] main=main.py[]
    sum.py sum1.in overflow.in => r=sum.py[overflow,sum1]
    a.py tests/a1.in tests/t1.in => r=a.py[a1,t1]
    a.py tests/a1.in tests/k1.in => a=a.py[a1] left:k1.in
    day1.py day10.py inputs/day01.txt => day1=day1.py[day01] day10=day10.py[]
    a.cpp b.go a.in => a=a.cpp[a] b=b.go[]
    A.py B.py A1.in 1.in 1.out => A=A.py[A1] B=B.py[] left:1.in,1.out
";

const SCRIPTS: &str = "
    p/add.py p/run.py p/add.in p/1.in p/1.out => p=add.py[1,add]
    p/add.py p/old.py p/add.in p/1.in p/1.out => p=add.py,old.py[1,add]
    p/run.py>util p/util.py p/1.in => p=run.py[1]
    p/main.py p/generate.py p/1.in => p=main.py[1]
    p/maze.py p/maze2.py p/1.in => p=maze.py,maze2.py?[1]
    setup.py example/sum.py tests/data/1.in tests/data/1.out => example=sum.py[] left:1.in,1.out
    main.py input.txt a/x.py a/1.in b/x.py b/1.in c/x.py c/1.in => a=x.py[1] b=x.py[1] c=x.py[1] r=main.py[input]
    test/verify/a.test.py test/verify/tests/a.test/1.in => test/verify=a.test.py[a.test/1]
    Cargo.toml src/lib.rs! src/p1/mod.rs src/p1/input.txt => src/p1=mod.rs[input]
    p/x.cpp! p/in1 => p=x.cpp[in1]
";

const BELOW: &str = "
    1000/input.txt 1000/alice/Add.py 1000/bob/Sum.java => 1000=Add.py,Sum.java?[input]
    sum/samples/1.in sum/cpp/a.cpp sum/python/x.py sum/gen.py => sum=a.cpp,x.py?[samples/1]
    p/1.in p/alice/maze.py p/bob/old_maze.py => p=maze.py,old_maze.py?[1]
    p/src/main/java/Main.java p/src/test/resources/1.in => p=Main.java[resources/1]
    p/problem.toml p/tests/1.in p/lib/main.py => p=main.py[1]
    1-maze/m.in 1-maze/src/Maze.java 1-maze/src/M2.java => 1-maze=Maze.java,M2.java?[m]
    p/cow.in p/src/Cow.java p/src/Cow2.java => p/src/Cow=Cow.java[cow] p/src/Cow2=Cow2.java[]
    p/main.cpp p/input p/save/main.cpp => p=main.cpp[input] p/save=main.cpp[]
    r1/input.txt r1/python/A.py r1/cpp/B.cpp => r1/cpp=B.cpp[] r1/python=A.py[] left:input.txt
    r1/input.txt r1/src/cow.py r1/src/milk.py => r1/src/cow=cow.py[] r1/src/milk=milk.py[] left:input.txt
    e/1.in e/build/CMakeFiles/Id.cpp => e/build/CMakeFiles=Id.cpp[] left:1.in
    input.txt home/hello/main.py => home/hello=main.py[] left:input.txt
    p/tests/1.in p/scripts/fetch.py => p/scripts=fetch.py[] left:1.in
    1900/input.txt 1900/a/main.py 1900/b/main.py => 1900/a=main.py[] 1900/b=main.py[] left:input.txt
    week/1.in week/add/main.py week/mul/main.py => week/add=main.py[] week/mul=main.py[] left:1.in
    samples/4A/1.in code/5A/main.py => code/5A=main.py[] left:1.in
";

const ELSEWHERE: &str = "
    code/set/4A.py code/set/4A.cpp code/set/5A.py samples/4A/in1.txt samples/6A/in1.txt => code/set/4A=4A.py,4A.cpp?[samples/4A/in1] code/set/5A=5A.py[] left:in1.txt
    luogu/P1.py luogu/P1001.py downloads/P1001_2.in => luogu/P1=P1.py[] luogu/P1001=P1001.py[downloads/P1001_2]
    src/main/java/x/TwoSum.java src/main/java/x/Sum.java src/test/java/SumTest.java! src/test/resources/two_sum/1.in src/test/resources/sum2/1.in => src/main/java/x/Sum=Sum.java[] src/main/java/x/TwoSum=TwoSum.java[resources/two_sum/1] left:1.in
    java/sum/Main.java rust/sum/main.rs tasks/sum/tests/1.in tasks/mul/tests/2.in => java/sum=Main.java[tasks/sum/1] rust/sum=main.rs[tasks/sum/1] left:2.in
    x/4A.py y/4A.py mine/4A/1.in => x=4A.py[] y=4A.py[] left:1.in
    c1/a.py c2/a.py tests/c2/a/1.in tests/c3/a/2.in => c1=a.py[] c2=a.py[c2/a/1] left:2.in
    uva/100.py spoj/100/1.in => spoj/100=[1] uva=100.py[]
    2019/day1/main.py 2020/day1/input.txt => 2019/day1=main.py[] 2020/day1=[input]
    submit.py tests/4A/1.in tests/5A/2.in code/4A.py => code=4A.py[4A/1] submit=submit.py[] left:2.in
    submit.py src/main/java/Add.java src/main/java/Mul.java src/test/resources/add/1.in src/test/resources/MulIT/2.in src/test/resources/easy/3.in => src/main/java/Add=Add.java[resources/add/1] src/main/java/Mul=Mul.java[resources/MulIT/2] submit=submit.py[] left:3.in
    maze/maze_fast.py maze/official_maze/1.in maze/official_maze/1.out maze/live/main.py => maze=maze_fast.py[official_maze/1] maze/live=main.py[]
    x.cpp c.in old/100/c.cpp => r=x.cpp[c]
    v/c.in v/c108.py v/101/c.py => v=c108.py[c]
    tests/r1/1.in r1/python/A.py r1/cpp/B.cpp => r1/cpp=B.cpp[] r1/python=A.py[] left:1.in
    p/main.py p/sum.in q/sum.py => p=main.py[sum] q=sum.py[]
    p/x.py p/tests/star.in p/gen/star.py => p=x.py[star]
";

const KEY: &str = "
    a.py b.py io/for_a/1.in io/for_b/2.in io/for_c/3.in cases=io/for_{stem} => a=a.py[1] b=b.py[2] left:3.in
    x/a/main.py y/a/main.py z/x/a/in/1.txt z/y/a/2.in cases=z/{folder} => x/a=main.py[1] y/a=main.py[2]
    s/a/main.py z/2019/a/1.in cases=z/*/{folder} => s/a=main.py[1]
    1.py 10.py z/1-x/1.in z/10-y/2.in z/11/3.in cases=z/{stem}* => 1=1.py[1] 10=10.py[2] left:3.in
    s/a.py s/b.py z/s/a1.in z/s/c1.in cases=z/{folder} => s/a=a.py[a1] s/b=b.py[] left:c1.in
    uva/a.py cf/a.py z/a/1.in cases=z/{stem} => cf=a.py[] uva=a.py[] left:1.in
    2019/day1.py 2020/day1.py z/day1/1.in cases=z/{stem} => 2019=day1.py[] 2020=day1.py[] left:1.in
    ann/sum.py bob/sum.py z/sum/1.in cases=z/{stem} => ann=sum.py[1] bob=sum.py[1]
    s/x.py mine/1.in cases=mine => s=x.py[1]
";

#[test]
fn each_folder_is_paired_as_the_tables_say() {
    let tables = [
        TABLE,
        ANSWERS,
        OTHER_PROBLEMS,
        SCRIPTS,
        BELOW,
        ELSEWHERE,
        KEY,
    ];
    let mut wrong = Vec::new();
    for row in tables.iter().flat_map(|table| table.trim().lines()) {
        let (paths, wanted) = row.trim().split_once(" => ").unwrap();
        if describe(paths) != wanted {
            wrong.push(format!("{paths} => {}", describe(paths)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
