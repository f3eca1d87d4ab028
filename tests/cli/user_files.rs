//! No program changes the user's files, and no command leaves litter among them.

use std::fs::File;
use std::io::Write;
use std::net::TcpStream;

use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::programs::{SUM, helper, main_of};
use crate::support::running::Running;
use crate::support::{Folder, Outcome, text, wait_until};

pub const UNCONFINED: &str = "confine = false";

/// `check` changes no file, with confinement or without.
#[track_caller]
fn changes_nothing(folder: &Folder, check: impl Fn()) {
    for settings in ["", UNCONFINED] {
        let before = folder.write("judge.toml", settings).contents();
        check();
        assert!(folder.contents() == before, "changed, with `{settings}`");
    }
}

#[test]
fn a_solution_that_writes_beside_its_source_misses_the_answer() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .write("problems/friday/friday.in", "2 3\n")
        .write("problems/friday/friday.out", "5\n")
        .write(
            "problems/friday/friday.py",
            "import os\nhere = os.path.dirname(os.path.realpath(__file__))\n\
             with open(here + '/friday.out', 'w') as out: print(999, file=out)\nprint(999)",
        );
    changes_nothing(&folder, || {
        folder.json("test").exits(1);
    });
}

#[test]
fn stdin_is_not_the_original_input() {
    let folder = Folder::new();
    folder.problem("a", &main_of(r#"fs::write("/dev/stdin", "9\n");"#));
    changes_nothing(&folder, || {
        folder.json("test").is("WA");
        folder.judge("run --case 1").exits(0);
    });
}

#[test]
fn pwd_does_not_lead_to_the_users_folder() {
    let folder = Folder::new();
    let body = r#"fs::write(std::env::var("PWD").unwrap_or(".".into()) + "/1.out", "");"#;
    folder.problem("a", &main_of(body));
    let tests = folder.path("problems/a/tests");
    changes_nothing(&folder, || {
        let mut command = folder.command("test --json");
        Outcome::of(command.current_dir(&tests).env("PWD", &tests)).is("WA");
    });
}

#[test]
fn helpers_get_copies() {
    let overwriter = helper(
        r#"for path in std::env::args().skip(1) { fs::write(path, "9\n"); }
        println!("drawn"); process::exit(CODE);"#,
    );
    for (role, code) in [("checker", "1"), ("interactor", "1"), ("visualizer", "0")] {
        let folder = Folder::new();
        folder.problem("a", &main_of("")).write(
            &format!("problems/a/{role}.rs"),
            overwriter.replace("CODE", code),
        );
        changes_nothing(&folder, || {
            folder.judge("test").exits(1).says("WA");
            folder.judge("show --case 1").exits(0);
        });
    }
}

#[test]
fn a_refused_write_is_a_runtime_error_that_names_the_setting() {
    let folder = Folder::new();
    let marker = folder.path("marker");
    let body = format!("fs::write({marker:?}, \"\").unwrap(); println!(\"3\");");
    let outcome = folder.problem("a", &main_of(&body)).json("test");
    outcome.is("RE").says("confine = false");
    assert!(!marker.exists());
    folder.write("judge.toml", UNCONFINED).json("test").is("AC");
    assert!(marker.exists());
}

#[test]
fn neither_a_solution_nor_a_helper_can_empty_move_or_delete_a_file() {
    let folder = Folder::new();
    let (notes, moved) = (folder.path("notes.txt"), folder.path("moved.txt"));
    let careless = main_of(&format!(
        "fs::File::create({notes:?}); fs::rename({notes:?}, {moved:?}); fs::remove_file({notes:?});"
    ));
    folder
        .write("notes.txt", "mine")
        .problem("a", &careless)
        .write("problems/a/checker.rs", &careless);
    let before = folder.contents();
    folder.json("test").is("AC");
    assert!(folder.contents() == before);
}

#[test]
fn the_temporary_folder_is_writable_unless_it_holds_the_workspace() {
    let folder = Folder::new();
    let body = r#"fs::create_dir("made").unwrap();
    fs::write("made/file", "").unwrap();
    fs::rename("made/file", "file").unwrap();
    for device in ["/dev/null", "/dev/zero", "/dev/stderr"] { fs::write(device, "x").unwrap(); }
    for place in ["/dev/shm".to_owned(), std::env::var("PLACE").unwrap()] {
        let path = format!("{place}/judge-test-{}", process::id());
        fs::write(&path, "").unwrap();
        fs::remove_file(path).unwrap();
    }
    fs::write("/dev/stdout", "3\n").unwrap();"#;
    folder.problem("a", &main_of(body));
    let elsewhere = TempDir::new().unwrap();
    for (place, verdict) in [
        (elsewhere.path(), "AC"),
        (folder.root.parent().unwrap(), "RE"),
    ] {
        let variables = [("TMPDIR", place), ("PLACE", place)];
        Outcome::of(folder.command("test --json").envs(variables)).is(verdict);
    }
}

#[test]
fn doctor_says_whether_programs_are_confined() {
    Outcome::of(Folder::new().command("doctor").env("PATH", "/nowhere")).says("confinement ok");
}

#[test]
fn a_case_that_changes_during_its_run_is_no_pass() {
    for (file, printed) in [("1.out", 9), ("1.in", 3)] {
        let folder = Folder::new();
        let path = folder.path(&format!("problems/a/tests/{file}"));
        let body = format!("fs::write({path:?}, \"9\\n\").unwrap(); println!(\"{printed}\");");
        folder
            .write("judge.toml", UNCONFINED)
            .problem("a", &main_of(&body))
            .json("test")
            .is("JE")
            .says("changed while");
    }
}

#[test]
fn a_program_that_deletes_its_case_is_named_as_the_cause() {
    let folder = Folder::new();
    let input = folder.path("problems/a/tests/1.in");
    let body = format!("fs::remove_file({input:?}).unwrap();");
    folder
        .write("judge.toml", UNCONFINED)
        .problem("a", &main_of(&body))
        .json("test")
        .is("JE")
        .says("changed while");
}

#[test]
fn watch_says_once_that_a_program_changes_its_case() {
    let folder = Folder::new();
    let input = folder.path("problems/a/tests/1.in");
    // It stops in the end, so that endless reruns fail the test rather than hang it.
    let body = format!(
        "let old = fs::read_to_string({input:?}).unwrap();
        if old.len() < 20 {{ fs::write({input:?}, old + \"\\n\").unwrap(); }} println!(\"3\");"
    );
    folder
        .write("judge.toml", UNCONFINED)
        .problem("a", &main_of(&body))
        .problem("z", SUM);
    let mut watch = folder.watch("a");
    assert_eq!(watch.results(0, "judge"), "a:JE");
    let says_why = |event| text(event, "message").contains("changed while");
    assert!(watch.seen.iter().any(says_why), "{:#?}", watch.seen);
    folder.remove("problems/z/tests/1.out");
    watch.next_is("z:NA");
}

fn with_stray_script() -> Folder {
    let folder = Folder::bare();
    folder
        .write("tools/requirements.in", "requests\n")
        .write("tools/cleanup.py", "print('cleaned')");
    folder
}

#[test]
fn a_stray_script_runs_only_when_it_is_meant() {
    needs!("python3");
    let folder = with_stray_script();
    let stray = folder.json("test");
    assert!(stray.cases_are("").events("build").is_empty());
    stray.is("NA").says("not run");

    folder.json("test tools").cases_are("requirements:NA");
    let inside = folder.path("tools");
    Outcome::of(folder.command("test --json").current_dir(inside)).cases_are("requirements:NA");
    for (sign, content, cases) in [
        ("judge.toml", "problems = '.'", "requirements:NA"),
        ("tools/problem.toml", "", "requirements:NA"),
        ("tools/requirements.out", "cleaned", "requirements:AC"),
    ] {
        folder.write(sign, content).json("test").cases_are(cases);
        folder.remove(sign);
    }
}

#[test]
fn watch_runs_no_stray_script() {
    needs!("python3");
    let folder = with_stray_script();
    let mut watch = folder.watch("");
    watch.press("a");
    watch.until("idle");
    let has_run = |event| ["build", "case"].contains(&text(event, "event").as_str());
    assert!(!watch.seen.iter().any(has_run), "{:#?}", watch.seen);
}

/// Every name under `place`, hidden or not.
fn names(folder: &Folder, place: &str) -> Vec<String> {
    let entries = WalkDir::new(folder.path(place)).min_depth(1).into_iter();
    entries
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}

/// Presses Ctrl-C as soon as an answer is written anywhere, and finds only whole cases after it.
#[track_caller]
fn interrupt(folder: &Folder, mut judge: Running, whole: usize) {
    let count = |place, ending| {
        let names = names(folder, place);
        names.iter().filter(|name| name.ends_with(ending)).count()
    };
    wait_until("it writes", || (count("", ".out") > 0).then_some(()));
    judge.signal(Signal::INT);
    judge.exit();
    let mut litter = names(folder, "problems");
    litter.retain(|name| name.starts_with('.'));
    assert!(litter.is_empty(), "{litter:?}");
    let counts = [count("problems", ".in"), count("problems", ".out")];
    assert!(counts == [0, 0] || counts == [whole, whole], "{counts:?}");
}

#[test]
fn an_interrupted_unpacking_leaves_all_or_nothing() {
    let folder = Folder::new();
    let mut archive = ZipWriter::new(File::create(folder.path("x.zip")).unwrap());
    for name in (0..2000).flat_map(|number| [format!("{number}.in"), format!("{number}.out")]) {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
    }
    archive.finish().unwrap();
    let judge = Running::start(&mut folder.command("new a --from x.zip"));
    interrupt(&folder, judge, 2000);
}

#[test]
fn an_interrupted_add_leaves_no_answer_without_its_input() {
    let folder = Folder::new();
    folder
        .write("problems/a/solution.rs", SUM)
        .write("large", "1\n".repeat(32 << 20))
        .write("small", "3\n");
    let judge = Running::start(&mut folder.command("add a --input large --answer small"));
    interrupt(&folder, judge, 1);
}

#[test]
fn an_interrupted_listener_leaves_all_or_nothing() {
    let folder = Folder::new();
    let mut judge = folder.start("listen --port 0");
    let port = judge.until("listening")["port"].as_u64().unwrap() as u16;
    // More cases than can be stored in the time that Ctrl-C allows for winding up.
    let task = json!({
        "name": "A", "group": "Round", "url": "https://judge.example/a", "interactive": false,
        "memoryLimit": 99, "timeLimit": 1500, "tests": vec![json!({"input": "1", "output": "1"}); 20_000],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "b", "size": 1}
    })
    .to_string();
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length";
    write!(stream, "{head}: {}\r\n\r\n{task}", task.len()).unwrap();
    interrupt(&folder, judge, 20_000);
}

#[test]
fn javac_leaves_no_file_of_its_arguments() {
    needs!("javac");
    let folder = Folder::new();
    // The flag has `javac` write the file that it writes when it crashes.
    folder
        .write(
            "judge.toml",
            "languages.java.flags = ['-XDprintArgsToFile']",
        )
        .case("a", "1", "", "3")
        .write("problems/a/Main.java", "class Main { oops }");
    let before = folder.contents();
    folder.json("test").is("CE");
    assert!(folder.contents().keys().eq(before.keys()));
}
