//! The rule, on random workspaces that mix many layouts.

use std::collections::HashMap;
use std::path::Path;

use fastrand::Rng;

use super::table::problems_of;

/// A program, an input and its answer. `S` is the set, `P` the problem and `#` the case's number.
const LAYOUTS: [[&str; 3]; 18] = [
    ["S/P/main.cpp", "S/P/tests/#.in", "S/P/tests/#.out"],
    ["S/P/P.py", "S/P/input#.txt", "S/P/output#.txt"],
    ["S/P/x.py", "S/P/in/#.txt", "S/P/out/#.txt"],
    ["S/P/sol.rs", "S/P/I.#", "S/P/O.#"],
    [
        "S/P/main.py",
        "S/P/tests/g#-input/1.in",
        "S/P/tests/g#-input/1.out",
    ],
    ["S/P/main.py", "S/P/g#_input/1.txt", "S/P/g#_output/1.txt"],
    [
        "S/P/python/main.py",
        "S/P/samples/#.in",
        "S/P/samples/#.ans",
    ],
    ["S/P/src/Main.java", "S/P/#.in", "S/P/#.out"],
    ["S/P.py", "S/P_#.in", "S/P_#.out"],
    ["S/P.cpp", "S/P_input#.txt", "S/P_output#.txt"],
    ["S/P.cpp", "S/tests/P/#.in", "S/tests/P/#.out"],
    ["S/P.go", "S/P/#.in", "S/P/#.out"],
    ["S/code/P.cpp", "S/tests/P_#.in", "S/tests/P_#.out"],
    ["S/src/bin/P.rs", "S/data/P/#.in", "S/data/P/#.out"],
    [
        "solutions/S/P.py",
        "samples/S/P/in#.txt",
        "samples/S/P/ans#.txt",
    ],
    [
        "java/S/P/Main.java",
        "problems/S/P/tests/#.in",
        "problems/S/P/tests/#.out",
    ],
    [
        "src/main/java/S/P.java",
        "src/test/resources/S/P/#.in",
        "src/test/resources/S/P/#.out",
    ],
    ["S/P.py", "downloads/S/P_#.in", "downloads/S/P_#.out"],
];

/// Sets that use the same list have problems of the same names.
const NAMES: [[&str; 4]; 5] = [
    ["a", "b", "c", "d"],
    ["4A", "4B", "41A", "1900A"],
    ["100", "1000", "1001", "705"],
    ["P1001", "P1002", "P100", "P2"],
    ["sum", "maze", "twosum", "gift"],
];

const SETS: [&str; 6] = ["abc1", "abc2", "uva", "round1", "round2", "luogu"];

#[derive(Default)]
struct Workspace {
    paths: Vec<String>,
    /// The problem of each program and input.
    problems: HashMap<String, String>,
    answers: HashMap<String, String>,
    cases_with_programs: usize,
}

impl Workspace {
    fn random(rng: &mut Rng) -> Self {
        let mut workspace = Self::default();
        if rng.bool() {
            workspace.paths.push("submit.py".to_owned());
        }
        let count = rng.usize(2..=SETS.len());
        for (index, set) in rng.choose_multiple(SETS, count).into_iter().enumerate() {
            // With no problem that is plainly one, a script at the top may be the solution.
            let layout = LAYOUTS[if index == 0 {
                0
            } else {
                rng.usize(..LAYOUTS.len())
            }];
            let mut names = NAMES[rng.usize(..NAMES.len())];
            rng.shuffle(&mut names);
            for (place, name) in names.iter().take(rng.usize(1..=4)).enumerate() {
                let paths = layout.map(|path| path.replace('S', set).replace('P', name));
                workspace.add_problem(paths, place == 0 || rng.u8(..3) > 0, rng);
            }
        }
        workspace
    }

    fn add_problem(
        &mut self,
        [program, input, answer]: [String; 3],
        is_written: bool,
        rng: &mut Rng,
    ) {
        if is_written {
            self.paths.push(program.clone());
            self.problems.insert(program.clone(), program.clone());
        }
        for number in 1..=rng.usize(1..=3) {
            let [input, answer] = [&input, &answer].map(|it| it.replace('#', &number.to_string()));
            self.problems.insert(input.clone(), program.clone());
            self.cases_with_programs += usize::from(is_written);
            self.paths.push(input.clone());
            if number == 1 || rng.bool() {
                self.paths.push(answer.clone());
                self.answers.insert(input, answer);
            }
        }
    }
}

#[test]
fn no_case_gets_another_problems_program_or_another_cases_answer() {
    let relative = |path: &Path| path.strip_prefix("/r").unwrap().display().to_string();
    let mut paired = 0;
    let mut possible = 0;
    for seed in 0..250 {
        let workspace = Workspace::random(&mut Rng::with_seed(seed));
        let paths = workspace.paths.join(" ");
        for found in problems_of(&paths) {
            for case in &found.pairing.cases {
                let input = relative(&case.input);
                let answer = case.answers.first().map(|path| relative(path));
                assert_eq!(
                    answer.as_ref(),
                    workspace.answers.get(&input),
                    "seed {seed}: {paths}"
                );
                for solution in &found.pairing.solutions {
                    let problem = workspace.problems.get(&relative(solution));
                    assert_eq!(
                        problem,
                        workspace.problems.get(&input),
                        "seed {seed}, {input}: {paths}"
                    );
                    paired += 1;
                }
            }
        }
        possible += workspace.cases_with_programs;
    }
    assert!(paired * 100 >= possible * 95, "{paired} of {possible}");
}
