//! The two starter problems.

use crate::support::Folder;

#[test]
fn both_methods_pass_the_cases_and_agree_on_random_mazes() {
    let folder = Folder::with_starters();
    folder.json("test --solution brute.rs").exits(0);
    let outcome = folder.json("stress --seed 1 --runs 150");
    outcome
        .exits(0)
        .never_says("warning")
        .says("sizes up to 100");
    assert_eq!(outcome.events("survived").len(), 2);
}

#[test]
fn abbotts_checker_takes_any_shortest_route_and_no_other() {
    let folder = Folder::with_starters();
    let input = "T\n3 2 N 1 2\n2 2 NLR *\n2 1 WR *\n2 3 EL *\n1 1 NR *\n1 3 NL *\n0\nEND\n";
    folder.case(
        "816-abbotts-revenge",
        "mine",
        input,
        "T\n  (3,2) (2,2) (2,1) (1,1) (1,2)\n",
    );
    folder.write(
        "says.rs",
        format!(
            "fn main() {{ print!(\"{{}}\", std::fs::read_to_string({:?}).unwrap()); }}",
            folder.path("said")
        ),
    );
    for (output, verdict) in [
        ("T\n  (3,2) (2,2) (2,3) (1,3) (1,2)\n", "AC"),
        ("T\n(3,2) (2,2) (2,3) (1,3) (1,2)\n", "PE"),
        ("T\n  (3,2) (2,2) (1,2)\n", "WA"),
        ("T\n  No Solution Possible\n", "WA"),
        ("T\n  (99999999999999999999,-1) (", "WA"),
        ("", "WA"),
    ] {
        folder
            .write("said", output)
            .json("test 816 --case mine --solution says.rs")
            .is(verdict);
    }
    folder
        .write("said", "T\n  (3,2) (2,2) (1,2)\n")
        .judge("test 816 --case mine --solution says.rs")
        .says("illegal");
    folder
        .judge("show 705 --case nested")
        .exits(0)
        .says("cycles");
}
