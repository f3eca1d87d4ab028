//! Badly behaved programs, and what is measured of them.

use rustix::process::Signal;

use crate::support::programs::{ENDLESS, main_of};
use crate::support::{Folder, Outcome, is_alive, wait_until};

fn judge(settings: &str, body: &str) -> Outcome {
    Folder::new()
        .write("judge.toml", settings)
        .problem("a", &main_of(body))
        .json("test")
}

fn figure(outcome: &Outcome, field: &str) -> u64 {
    outcome.events("case")[0][field].as_u64().unwrap()
}

/// Spins until the process has used `ms` of CPU time, however busy the machine is.
fn burn(ms: &str) -> String {
    format!("extern \"C\" {{ fn clock() -> i64; }} while unsafe {{ clock() }} < {ms} * 1000 {{}}")
}

#[test]
fn a_trivial_c_program_is_not_charged_for_the_judge_or_the_input() {
    needs!("gcc");
    let folder = Folder::new();
    folder
        .case("a", "1", "x".repeat(30 << 20), "")
        .write("problems/a/main.c", "int main(void) { return 0; }");
    assert!(figure(folder.json("test").is("AC"), "memory_kib") < 16 << 10);
}

#[test]
fn time_and_memory_are_the_programs_own() {
    let outcome = judge(
        "",
        &format!(
            "let all = std::hint::black_box(vec![1_u8; 100 << 20]); {} println!(\"3\");",
            burn("800")
        ),
    );
    assert!(
        (102_400..112_000).contains(&figure(outcome.is("AC"), "memory_kib")),
        "{outcome:?}"
    );
    assert!(figure(&outcome, "cpu_ms") >= 790, "{outcome:?}");
}

#[test]
fn memory_goes_by_what_is_touched() {
    let settings = "memory_limit = 64\ntime_limit = 10";
    judge(
        settings,
        "std::hint::black_box(vec![0_u8; 1 << 30]); println!(\"3\");",
    )
    .is("AC");
    judge(
        settings,
        "std::hint::black_box(vec![1_u8; 66 << 20]); println!(\"3\");",
    )
    .is("MLE");
    judge(
        settings,
        "std::hint::black_box(Vec::<u8>::with_capacity(1 << 60));",
    )
    .is("MLE");
}

#[test]
fn a_million_deep_recursion_passes_and_an_endless_one_is_named() {
    let recurse = |depth: &str| {
        format!(
            "fn f(n: i64) -> i64 {{ let pad = std::hint::black_box([n; 8]); if n == 0 {{ 3 }} else {{ f(n - 1) + pad[1] - n }} }} println!(\"{{}}\", f({depth}));"
        )
    };
    judge("time_limit = 10", &recurse("1_000_000")).is("AC");
    judge(
        "time_limit = 10",
        &format!(
            "thread::spawn(|| {{ {} }}).join().unwrap();",
            recurse("1_000_000")
        ),
    )
    .is("AC");
    judge("time_limit = 10\nmemory_limit = 64", &recurse("-1"))
        .is("RE")
        .says("stack overflow");
}

#[test]
fn a_crash_in_c_is_named_in_plain_words() {
    needs!("gcc");
    for (body, words) in [
        ("return f(n);", "stack overflow"),
        ("*(volatile int *)8 = 1;", "segmentation fault"),
        ("__builtin_abort();", "aborted"),
        ("return 42;", "exit code 42"),
    ] {
        let source = format!(
            "int f(int n) {{ volatile char pad[99]; pad[0] = n; return f(n + 1) + pad[0]; }}\nint main(int n, char **v) {{ {body} }}"
        );
        Folder::new()
            .write("judge.toml", "time_limit = 10\nmemory_limit = 64")
            .case("a", "1", "", "")
            .write("problems/a/main.c", source)
            .json("test")
            .is("RE")
            .says(words);
    }
}

#[test]
fn a_time_limit_says_whether_the_program_computed_or_waited() {
    judge("time_limit = 0.2", "println!(\"3\"); thread::park();")
        .is("TLE")
        .says("waiting");
    judge(
        "time_limit = 0.2",
        &format!("{} println!(\"3\");", burn("215")),
    )
    .is("TLE")
    .says("computing");
    judge(
        "time_limit = 1",
        "thread::sleep(Duration::from_millis(1100)); println!(\"3\");",
    )
    .is("AC");
}

#[test]
fn large_streams_never_stall() {
    let folder = Folder::new();
    let lines = "0123456789\n".repeat(300_000);
    folder.problem(
        "a",
        &main_of(
            r#"let text = "0123456789\n".repeat(300_000); eprint!("{text}"); print!("{text}");"#,
        ),
    );
    folder.case("a", "1", &lines, &lines).json("test").is("AC");
    assert!(folder.judge("test").says("stderr of 1").stdout.len() < 2000);
}

#[test]
fn endless_output_is_stopped_at_the_limit() {
    judge(
        "time_limit = 60\noutput_limit = 4",
        "loop { io::stdout().write_all(&[b'x'; 9999]).unwrap(); }",
    )
    .is("OLE");
}

#[test]
fn a_time_limit_among_other_cases_is_confirmed_alone() {
    // It is slow on its first run alone, as if another case had shared its core.
    let folder = Folder::new();
    let mark = folder.path("ran");
    let body = format!(
        "if io::read_to_string(io::stdin()).unwrap() == \"slow\\n\" && fs::File::create_new({mark:?}).is_ok() {{ {} }} println!(\"3\");",
        burn("330")
    );
    folder
        .write("judge.toml", "time_limit = 0.3\nconfine = false")
        .problem("a", &main_of(&body))
        .case("a", "2", "slow", "3");
    folder.json("test --jobs 2").is("AC");
    folder.remove("ran").json("test --jobs 1").is("TLE");
}

/// Leaves a child that ignores SIGTERM in a session of its own, and lists both in `pids`.
fn spawner(folder: &Folder, then: &str) -> String {
    let (draft, list) = (folder.path("pids.new"), folder.path("pids"));
    main_of(&format!(
        "extern \"C\" {{ fn fork() -> i32; fn setsid() -> i32; fn signal(number: i32, handler: usize) -> usize; }}
        let child = unsafe {{ signal(15, 1); fork() }};
        if child == 0 {{ unsafe {{ setsid(); }} loop {{ thread::park(); }} }}
        fs::write({draft:?}, format!(\"{{child}} {{}}\", process::id())).unwrap();
        fs::rename({draft:?}, {list:?}).unwrap();
        {then}"
    ))
}

#[test]
fn no_process_outlives_its_verdict() {
    for (then, verdict) in [
        ("println!(\"3\");", "AC"),
        ("loop { thread::park(); }", "TLE"),
    ] {
        let folder = Folder::new();
        folder
            .write("judge.toml", "time_limit = 0.3\nconfine = false")
            .problem("a", &spawner(&folder, then))
            .json("test")
            .is(verdict);
        assert!(!folder.read("pids").split(' ').any(is_alive));
    }
}

#[test]
fn no_process_outlives_the_harness() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "time_limit = 900\nconfine = false")
        .problem("a", &spawner(&folder, "loop { thread::park(); }"));
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::KILL] {
        let mut running = folder.start("test");
        let pids = wait_until("the program runs", || {
            std::fs::read_to_string(folder.path("pids")).ok()
        });
        running.signal(signal);
        assert!(!running.exit().success());
        wait_until("all have ended", || {
            (!pids.split(' ').any(is_alive)).then_some(())
        });
        folder.remove("pids");
    }
}

#[test]
fn a_hung_compiler_is_reported() {
    let folder = Folder::new();
    folder.script("stuck", "test \"$1\" = --version || exec sleep 900");
    folder.write(
        "judge.toml",
        "build_time_limit = 1\nlanguages.rust.compiler = './stuck'",
    );
    folder
        .problem("a", ENDLESS)
        .json("test")
        .is("CE")
        .says("the compiler hung");
}

#[test]
fn a_full_or_read_only_disk_is_a_judge_error() {
    needs!("unshare", "-Urm", "true");
    let folder = Folder::new().cold();
    folder.problem("a", &main_of("let _ = io::stdout().write_all(&vec![b' '; 30 << 20]); let _ = writeln!(io::stdout(), \"3\");"));
    folder
        .write("judge.toml", "compare = 'tokens'")
        .json("test")
        .is("AC");
    for (options, cause) in [
        ("size=16m", "no space"),
        ("size=16k", "space"),
        ("ro", "Read-only"),
    ] {
        let script = format!("mount -t tmpfs -o {options} none .judge; exec \"$0\" test --json");
        Outcome::of(&mut folder.in_namespace(&script))
            .is("JE")
            .says(cause);
    }
}
