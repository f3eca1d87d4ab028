//! A real `judge watch`, through each kind of change.

use std::fs::{self, File};
use std::io::Write;
use std::time::SystemTime;

use crate::support::programs::{PRODUCT, SUM, main_of, on_numbers};
use crate::support::running::Running;
use crate::support::{Folder, is_alive, text, wait_until};

const SOLUTION: &str = "problems/a/solution.rs";

/// Shows that nothing else is on its way, by changes to the problem `z` that give just their runs.
#[track_caller]
fn is_quiet(folder: &Folder, watch: &mut Running) {
    folder.write("problems/z/tests/1.out", "4");
    watch.next_is("z:WA");
    // A deletion is waited on longest, so every earlier hint is dealt with before it.
    folder.remove("problems/z/tests/1.out");
    watch.next_is("z:NA");
}

fn with_sentinel() -> Folder {
    let folder = Folder::new();
    folder.problem("z", SUM).problem("a", SUM);
    folder
}

#[test]
fn it_starts_with_the_problem_named_or_else_the_one_edited_last() {
    let folder = Folder::with_sum();
    folder.problem("b", PRODUCT).problem("c", SUM);
    let later = SystemTime::now() + std::time::Duration::from_secs(1);
    File::options()
        .write(true)
        .open(folder.path("problems/b/solution.rs"))
        .unwrap()
        .set_modified(later)
        .unwrap();
    assert_eq!(folder.watch("").results(0, "judge"), "b:WA");
    assert_eq!(folder.watch("a").results(0, "judge"), "a:AC");
    folder
        .judge("watch nothing")
        .exits(2)
        .says("there is no problem");
}

#[test]
fn each_way_of_saving_gives_one_run_on_the_new_text() {
    let folder = with_sentinel().cold();
    let mut watch = folder.watch("a");
    folder.write(SOLUTION, PRODUCT);
    watch.next_is("a:WA");
    folder
        .write("problems/a/sedX1", SUM)
        .rename("problems/a/sedX1", SOLUTION);
    watch.next_is("a:AC");
    folder
        .write("problems/a/4913", "")
        .remove("problems/a/4913");
    folder
        .rename(SOLUTION, "problems/a/solution.rs~")
        .write(SOLUTION, PRODUCT)
        .remove("problems/a/solution.rs~");
    watch.next_is("a:WA");
    is_quiet(&folder, &mut watch);
}

#[test]
fn a_change_that_changes_nothing_starts_no_run() {
    let folder = with_sentinel();
    let mut watch = folder.watch("a");
    folder.read(SOLUTION);
    folder
        .write(SOLUTION, SUM)
        .write("judge.toml", "")
        .write("problems/a/tests/1.in", "1 2\n");
    folder
        .write("problems/a/notes.txt", "x")
        .write("problems/a/statement.md", "x")
        .write("problems/a/.solution.rs.swp", "x");
    folder
        .link("problems/a/.#solution.rs", "me@host.1")
        .remove(".judge");
    is_quiet(&folder, &mut watch);
}

#[test]
fn a_burst_of_saves_ends_on_the_last() {
    let folder = with_sentinel().cold();
    let mut watch = folder.watch("a");
    for edit in 0..30 {
        folder.write(SOLUTION, format!("{SUM}// {edit}"));
    }
    folder.write(SOLUTION, PRODUCT);
    watch.settles_on("a:WA");
    is_quiet(&folder, &mut watch);
}

#[test]
fn cases_come_and_go() {
    let folder = Folder::with_sum();
    let mut watch = folder.watch("");
    folder.case("a", "more/2", "2 2", "5");
    watch.settles_on("a:WA");
    folder.remove("problems/a/tests/more");
    watch.next_is("a:AC");
    folder.remove("problems/a/tests");
    watch.next_is("a:NA");
}

fn folders_come_and_go(arguments: &str) {
    let folder = Folder::new();
    let mut watch = folder.watch(arguments);
    folder.write("problems/slow/tests/1.in", "1 2");
    watch.settles_on("slow:NA");
    let mut half = File::create(folder.path("problems/slow/solution.rs")).unwrap();
    half.write_all(&SUM.as_bytes()[..40]).unwrap();
    watch.settles_on("slow:CE");
    half.write_all(&SUM.as_bytes()[40..]).unwrap();
    drop(half);
    folder.write("problems/slow/tests/1.out", "3");
    watch.settles_on("slow:AC");

    folder
        .problem("../outside", PRODUCT)
        .rename("outside", "problems/moved");
    watch.next_is("moved:WA");
    folder.rename("problems/moved", "problems/renamed");
    watch.settles_on("renamed:WA");
    folder.write("problems/renamed/tests/1.out", "2");
    watch.settles_on("renamed:AC");

    folder.remove("problems").problem("renamed", PRODUCT);
    watch.settles_on("renamed:WA");
    folder.write("problems/renamed/solution.rs", SUM);
    watch.settles_on("renamed:AC");
}

#[test]
fn folders_are_copied_slowly_moved_in_deleted_and_recreated() {
    folders_come_and_go("");
}

#[test]
fn polling_sees_the_same() {
    folders_come_and_go("--poll");
}

#[test]
fn polling_sees_two_saves_with_one_time_and_size() {
    let folder = Folder::with_sum();
    let mut watch = folder.watch("--poll");
    for (answer, result) in [("4\n", "a:WA"), ("3\n", "a:AC")] {
        folder.write("problems/a/tests/1.out", answer);
        File::options()
            .write(true)
            .open(folder.path("problems/a/tests/1.out"))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        watch.next_is(result);
    }
}

#[test]
fn at_the_watch_limit_it_polls_and_says_so() {
    needs!("unshare", "-Urm", "true");
    let folder = with_sentinel();
    let mut watch =
        Running::start(&mut folder.in_namespace(
            "echo 3 > /proc/sys/user/max_inotify_watches; exec \"$0\" watch a --json",
        ));
    assert!(text(&watch.until("warning"), "message").contains("polling"));
    watch.until("idle");
    folder.write("problems/z/solution.rs", PRODUCT);
    watch.next_is("z:WA");
}

#[test]
fn nested_folders_that_appear_at_once_are_all_found() {
    let folder = Folder::new();
    let mut watch = folder.watch("");
    let ids: Vec<String> = (0..20)
        .map(|number| format!("set/{}/deep/{number}", number % 4))
        .collect();
    for id in &ids {
        folder.case(id, "1", "", "");
    }
    while !ids
        .iter()
        .all(|id| watch.results(0, "judge").contains(&format!("{id}:NA")))
    {
        watch.until("idle");
    }
}

#[test]
fn settings_break_and_are_mended() {
    let folder = with_sentinel();
    folder
        .write("problems/a/tests/1.out", "3 \n")
        .write("judge.toml", "oops");
    let mut watch = folder.watch("a");
    assert!(text(&watch.seen[0], "message").contains("judge.toml:1"));
    folder.write("judge.toml", "");
    watch.next_is("a:AC");
    folder.write("judge.toml", "compar = 'exact'");
    watch.next_is("");
    folder.write("judge.toml", "compare = 'exact'");
    watch.next_is("a:PE");
    folder.write("problems/a/problem.toml", "compare = 'word'");
    watch.next_is("a:JE");
    folder.write("problems/a/problem.toml", "compare = 'tokens'");
    watch.next_is("a:AC");
}

#[test]
fn a_save_cancels_an_endless_loop() {
    let folder = Folder::new();
    let pid = folder.path("pid");
    let endless = main_of(&format!(
        "if !cfg!(debug_assertions) {{ fs::write({pid:?}, process::id().to_string()); }} loop {{ std::hint::spin_loop(); }}"
    ));
    let mut watch = folder
        .write("judge.toml", "time_limit = 900\nconfine = false")
        .problem("a", &endless)
        .start("watch");
    let pid = wait_until("it runs", || {
        fs::read_to_string(&pid).ok().filter(|pid| !pid.is_empty())
    });
    folder.write(SOLUTION, SUM);
    watch.next_is("a:AC");
    assert!(!is_alive(&pid));
}

#[test]
fn a_save_cancels_a_build() {
    let folder = Folder::new();
    folder.script("stuck", &format!("case \"$*\" in *opt-level*) grep -q STUCK {SOLUTION} && echo $$ > pid && exec sleep 900;; esac; exec rustc \"$@\""));
    folder.write(
        "judge.toml",
        "build_time_limit = 900\nlanguages.rust.compiler = './stuck'",
    );
    let mut watch = folder
        .problem("a", &format!("{PRODUCT}// STUCK"))
        .start("watch");
    let pid = wait_until("it builds", || {
        fs::read_to_string(folder.path("pid"))
            .ok()
            .filter(|pid| pid.ends_with('\n'))
    });
    folder.write(SOLUTION, SUM);
    watch.next_is("a:AC");
    assert!(!is_alive(pid.trim()));
}

#[test]
fn a_result_for_files_that_have_changed_is_never_shown() {
    // The program's last act is to replace its own source, so the change and the result race.
    for arguments in ["", "--poll"] {
        let folder = Folder::new();
        let (next, solution) = (folder.path("next"), folder.path(SOLUTION));
        folder.write("judge.toml", "confine = false");
        folder.write("next", PRODUCT).problem(
            "a",
            &main_of(&format!(
                "println!(\"3\"); fs::rename({next:?}, {solution:?});"
            )),
        );
        let watch = folder.watch(arguments);
        assert_eq!(watch.results(0, "judge"), "a:WA");
        assert!(!watch.results(0, "draft").contains("AC"));
    }
}

#[test]
fn a_module_outside_the_problem_and_a_linked_source_are_watched() {
    let folder = Folder::new();
    folder.problem(
        "a",
        "#[path = \"../../lib/n.rs\"] mod n; fn main() { println!(\"{}\", n::N); }",
    );
    folder
        .case("b", "1", "1 2", "3")
        .write("drafts/b.rs", SUM)
        .link("problems/b/solution.rs", "../../drafts/b.rs");
    let mut watch = folder.watch("a");
    assert_eq!(watch.results(0, "judge"), "a:CE");
    folder.write("lib/n.rs", "pub const N: u8 = 3;");
    watch.settles_on("a:AC");
    folder.write("lib/n.rs", "pub const N: u8 = 4;");
    watch.next_is("a:WA");
    folder.write("drafts/b.rs", PRODUCT);
    watch.next_is("b:WA");
}

#[test]
fn a_module_of_an_untouched_template_is_watched() {
    let template = "#[path = \"../../lib/n.rs\"] mod n; fn main() { println!(\"{}\", n::N); }";
    let folder = Folder::new();
    folder
        .write("templates/solution.rs", template)
        .write("lib/n.rs", "pub const N: u8 = 4;")
        .problem("a", template);
    let mut watch = folder.watch("a");
    assert_eq!(watch.results(0, "judge"), "a:NA");
    folder.write("lib/n.rs", "pub const N: u8 = 3;");
    watch.settles_on("a:AC");
}

/// Holds the judge build back until the test has seen the draft's result.
fn with_gated_judge_build(solution: &str) -> (Folder, Running) {
    let folder = Folder::new();
    folder.script("gated", "case \"$*\" in *opt-level=3*) until test -e gate; do sleep 0.01; done;; esac; exec rustc \"$@\"");
    let watch = folder
        .write(
            "judge.toml",
            "time_limit = 0.1\nlanguages.rust.compiler = './gated'",
        )
        .problem("a", solution)
        .start("watch");
    (folder, watch)
}

#[test]
fn the_draft_comes_first_and_its_overflow_stays_in_the_verdict() {
    let (folder, mut watch) =
        with_gated_judge_build(&on_numbers("println!(\"{}\", (v[0] + i64::MAX) * 0 + 3);"));
    let draft = watch.until("result");
    assert_eq!(
        [text(&draft, "profile"), text(&draft, "verdict")],
        ["draft", "RE"]
    );
    folder.write("gate", "");
    let real = watch.until("result");
    assert_eq!(
        [text(&real, "profile"), text(&real, "verdict")],
        ["judge", "AC"]
    );
    assert!(
        text(&real, "message").contains("attempt to add with overflow"),
        "{real}"
    );
}

#[test]
fn a_draft_never_reports_a_limit() {
    let (folder, mut watch) = with_gated_judge_build(&main_of(
        "while cfg!(debug_assertions) { std::hint::spin_loop(); } println!(\"3\");",
    ));
    assert_eq!(text(&watch.until("result"), "verdict"), "NA");
    folder.write("gate", "");
    watch.next_is("a:AC");
}

#[test]
fn a_draft_never_holds_up_the_verdict() {
    let folder = Folder::new();
    folder.write("judge.toml", "time_limit = 900").problem(
        "a",
        &main_of("while cfg!(debug_assertions) { std::hint::spin_loop(); } println!(\"3\");"),
    );
    let watch = folder.watch("");
    assert_eq!(
        [watch.results(0, "draft"), watch.results(0, "judge")],
        ["", "a:AC"]
    );
}

#[test]
fn the_cpp_draft_checks_indices() {
    needs!("g++");
    let folder = Folder::new();
    let source = "#include <cstdio>\n#include <vector>\nint main(int n, char **) { std::vector<int> v(1); v.reserve(9); v[n] = 1; puts(\"3\"); }";
    let watch = folder
        .case("a", "1", "", "3")
        .write("problems/a/main.cpp", source)
        .watch("");
    assert_eq!(watch.results(0, "judge"), "a:AC");
    assert!(
        watch
            .seen
            .iter()
            .any(|event| text(event, "message").contains("index out of range")),
        "{:#?}",
        watch.seen
    );
}

#[test]
fn keys_rerun_go_on_and_quit() {
    let folder = Folder::with_sum();
    let mut watch = folder.problem("b", PRODUCT).watch("a");
    for (key, results) in [
        ("r", "a:AC"),
        ("n", "b:WA"),
        ("n", "a:AC"),
        ("a", "a:AC b:WA"),
    ] {
        watch.press(key);
        watch.next_is(results);
    }
    watch.press("q");
    assert!(watch.exit().success());
}

#[test]
fn with_stdin_closed_it_keeps_watching() {
    let folder = Folder::with_sum();
    let mut watch = folder.watch("");
    watch.close_stdin();
    folder.write(SOLUTION, PRODUCT);
    watch.next_is("a:WA");
}

#[test]
fn near_a_limit_the_exact_build_gives_the_verdict() {
    let folder = Folder::with_sum().cold();
    let mut watch = folder.write("judge.toml", "memory_limit = 64").watch("");
    assert!(!folder.json("test").was_cached());
    let heavy = SUM.replace(
        "println!",
        "std::hint::black_box(vec![1_u8; 40 << 20]); println!",
    );
    folder.write("problems/a/solution.rs", heavy);
    watch.next_is("a:AC");
    assert!(folder.json("test").was_cached());
}
