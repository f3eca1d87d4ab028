//! `judge` in a pseudo-terminal of 80 by 24.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::{Arc, Mutex};

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::statements::PASTED;
use crate::support::programs::{ECHO, PRODUCT, SUM, main_of};
use crate::support::running::reset_signals;
use crate::support::{Folder, PATIENCE, wait_until};

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    parser: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn open(folder: &Folder, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let keyboard = File::from(
            pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap(),
        );
        pty::grantpt(&keyboard)
            .and_then(|()| pty::unlockpt(&keyboard))
            .unwrap();
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let device = File::from(
            rustix::fs::open(
                pty::ptsname(&keyboard, Vec::new()).unwrap(),
                flags,
                0.into(),
            )
            .unwrap(),
        );
        termios::tcsetwinsize(
            &device,
            Winsize {
                ws_row: 24,
                ws_col: 80,
                ws_xpixel: 0,
                ws_ypixel: 0,
            },
        )
        .unwrap();

        let mut command = folder.command(arguments);
        let stream = || device.try_clone().unwrap();
        command
            .env("TERM", "xterm")
            .envs(variables.iter().copied())
            .stdin(stream())
            .stdout(stream())
            .stderr(stream());
        reset_signals(&mut command);
        // SAFETY: both calls are plain system calls.
        unsafe {
            command.pre_exec(|| {
                Ok(rustix::process::setsid()
                    .and_then(|_| rustix::process::ioctl_tiocsctty(rustix::stdio::stdin()))?)
            })
        };
        let parser = Arc::new(Mutex::new(vt100::Parser::new(
            24.try_into().unwrap(),
            80.try_into().unwrap(),
            0,
        )));
        let (shared, mut display) = (parser.clone(), keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = display.read(&mut chunk) {
                shared.lock().unwrap().process(&chunk[..length]);
            }
        });
        Self {
            child: command.spawn().unwrap(),
            keyboard,
            device,
            parser,
        }
    }

    /// Waits until the screen shows all of `texts`.
    #[track_caller]
    fn shows(&self, texts: &[&str]) -> vt100::Screen {
        let deadline = std::time::Instant::now() + PATIENCE / 2;
        wait_until("the screen changes", || {
            let screen = self.parser.lock().unwrap().screen().clone();
            assert!(
                std::time::Instant::now() < deadline,
                "no {texts:?} on:\n{}",
                screen.contents()
            );
            texts
                .iter()
                .all(|text| screen.contents().contains(text))
                .then_some(screen)
        })
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    fn is_as_found(&self) -> bool {
        termios::tcgetattr(&self.device)
            .unwrap()
            .local_modes
            .contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    fn exit(&mut self) -> Option<i32> {
        wait_until("judge exits", || self.child.try_wait().unwrap()).code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn cells(screen: &vt100::Screen) -> impl Iterator<Item = &vt100::Cell> {
    (0..24).flat_map(move |row| (0..80).filter_map(move |column| screen.cell(row, column)))
}

#[test]
fn a_save_replaces_the_screen_with_a_coloured_diff() {
    let folder = Folder::with_sum();
    let mut terminal = Terminal::open(&folder, "watch", &[]);
    terminal.shows(&["AC  1 of 1 passed", "1 solved, 0 failing", "q quit"]);
    folder.write("problems/a/solution.rs", PRODUCT);
    let screen = terminal.shows(&["expected 3, got 2", "0 solved, 1 failing", "ms / 2 s"]);
    assert!(
        !screen.contents().contains("AC") && !screen.contents().contains("provisional"),
        "{}",
        screen.contents()
    );
    let highlighted: Vec<_> = cells(&screen)
        .filter(|cell| cell.inverse())
        .map(|cell| (cell.contents(), cell.fgcolor()))
        .collect();
    assert_eq!(
        highlighted,
        [("3", vt100::Color::Idx(1)), ("2", vt100::Color::Idx(2))]
    );
    terminal.press("?");
    terminal.shows(&["go to the next problem"]);
}

#[test]
fn a_long_failure_fits_the_screen_and_a_key_shows_the_rest() {
    let folder = Folder::new();
    let lines = |word: &str| {
        (1..=90)
            .map(|number| format!("{word} {number}\n"))
            .collect::<String>()
    };
    folder.problem("a", ECHO);
    for number in 1..=9 {
        folder.case("a", &number.to_string(), lines("got"), lines("want"));
    }
    let mut terminal = Terminal::open(&folder, "watch", &[]);
    terminal.shows(&["a  solution.rs", "- want 1", "+ got 1", "q quit"]);
    terminal.press("d");
    terminal.shows(&["got 90", "q quit"]);
}

#[test]
fn a_key_after_a_long_paste_is_not_missed() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(folder.problem("a", PRODUCT), "watch", &[]);
    terminal.shows(&["q quit"]);
    terminal.press(&format!("{}?", "7".repeat(3000)));
    terminal.shows(&["go to the previous problem"]);
}

#[test]
fn no_color_is_honoured() {
    let folder = Folder::new();
    let terminal = Terminal::open(folder.problem("a", PRODUCT), "test", &[("NO_COLOR", "1")]);
    let screen = terminal.shows(&["0 of 1 passed", "^"]);
    assert!(cells(&screen).all(|cell| cell.fgcolor() == vt100::Color::Default && !cell.inverse()));
}

#[test]
fn a_long_run_shows_progress() {
    let folder = Folder::new();
    folder
        .write("judge.toml", "time_limit = 900")
        .problem("a", &main_of("thread::park();"));
    Terminal::open(&folder, "test", &[]).shows(&["0 of 1 case run"]);
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let folder = Folder::with_sum();
    for way in [
        Ok("q"),
        Ok("\x03"),
        Err(Signal::TERM),
        Err(Signal::HUP),
        Err(Signal::QUIT),
    ] {
        let mut terminal = Terminal::open(&folder, "watch", &[]);
        terminal.shows(&["q quit"]);
        assert!(!terminal.is_as_found());
        match way {
            Ok(keys) => terminal.press(keys),
            Err(signal) => kill_process(Pid::from_child(&terminal.child), signal).unwrap(),
        }
        assert_eq!(terminal.exit(), (way == Ok("q")).then_some(0));
        assert!(terminal.is_as_found());
    }
    let mut terminal = Terminal::open(&folder, "watch nothing", &[]);
    assert!(terminal.exit() == Some(2) && terminal.is_as_found());
}

#[test]
fn add_asks_for_the_input_and_the_answer() {
    let folder = Folder::with_sum();
    let mut terminal = Terminal::open(&folder, "add", &[]);
    terminal.shows(&["paste the input"]);
    terminal.press("4 5\n\x04");
    terminal.shows(&["paste the answer"]);
    terminal.press("9\n\x04");
    assert_eq!(terminal.exit(), Some(0));
    assert_eq!(
        [
            folder.read("problems/a/tests/2.in"),
            folder.read("problems/a/tests/2.out")
        ],
        ["4 5\n", "9\n"]
    );
}

#[test]
fn run_reads_the_keyboard_and_keeps_escapes_off_the_screen() {
    let folder = Folder::new();
    folder.problem("a", &SUM.replace("\"{}\"", "\"\\x1b[2Jsum {}\""));
    let mut terminal = Terminal::open(&folder, "run", &[]);
    terminal.press("20 22\n\x04");
    terminal.shows(&[r"\x1b[2Jsum 42"]);
    assert_eq!(terminal.exit(), Some(0));
}

#[test]
fn limits_are_pasted_with_l_and_saved_with_w() {
    let folder = Folder::new();
    folder.problem("a", SUM);
    let mut terminal = Terminal::open(&folder, "watch", &[]);
    assert!(terminal.shows(&["1 solved"]).bracketed_paste());
    // The letters of a paste are never keys.
    terminal.press("\x1b[200~quit\x1b[201~w");
    terminal.shows(&["there is no format to save"]);
    terminal.press("l");
    terminal.shows(&["paste the statement's input section"]);
    terminal.press(&format!("\x1b[200~{}\x1b[201~", PASTED.replace('\n', "\r")));
    terminal.shows(&["x: 1..1e5, y: x..1e5", "press w", "105 as 10^5"]);
    assert!(!folder.path("problems/a/problem.toml").exists());
    terminal.press("s");
    terminal.shows(&["the pasted format is not saved"]);
    terminal.press("l1 <= p, q <= 7\x04w");
    terminal.shows(&["saved this format"]);
    assert!(
        folder
            .read("problems/a/problem.toml")
            .contains("p: 1..7, q: 1..7")
    );
    terminal.press("q");
    wait_until("pastes are unmarked", || {
        (!terminal.shows(&[]).bracketed_paste()).then_some(())
    });
}

#[test]
fn a_counterexample_is_shown_and_fails_the_problem_until_it_is_edited() {
    let folder = Folder::new();
    folder
        .case("a", "1", "2 2\n", "4\n")
        .case("a", "2", "0 0\n", "0\n")
        .write("problems/a/solution.rs", PRODUCT)
        .write("problems/a/brute.rs", SUM);
    let mut terminal = Terminal::open(&folder, "watch", &[]);
    terminal.shows(&["1 solved", "q quit"]);
    terminal.press("s");
    let failure = ["expected 1, got 0", "input:", "0 solved, 1 failing"];
    terminal.shows(&failure);
    terminal.press("r");
    terminal.shows(&["the last stress test found a failure"]);
    terminal.shows(&failure);
    assert_eq!(folder.json("list").pairs("problem", "problem"), "a:WA");
    terminal.press("d");
    terminal.shows(&["- expected  + yours", "again: judge stress a"]);
    folder.write("problems/a/solution.rs", SUM);
    terminal.shows(&["1 solved, 0 failing"]);
}

#[test]
fn the_solutions_own_frame_is_on_a_small_screen() {
    let folder = Folder::new();
    let library = (1..=9).map(|n| format!("pub fn f{n}() {{ f{}() }}\n", n - 1));
    folder
        .problem("a", "mod deep;\nfn main() {\n    deep::f9();\n}\n")
        .write(
            "problems/a/deep.rs",
            String::from_iter(library) + "fn f0() { panic!() }",
        );
    Terminal::open(&folder, "watch", &[]).shows(&["deep.rs:10", "more frames", "solution.rs:3"]);
}

#[test]
fn debug_prints_keep_their_colours() {
    let folder = Folder::new();
    folder.problem("a", &main_of(r#"eprintln!("\x1b[35m@\x1b[0m");"#));
    let screen = Terminal::open(&folder, "test", &[]).shows(&["0 of 1 passed"]);
    let mark = cells(&screen).find(|cell| cell.contents() == "@").unwrap();
    assert_eq!(mark.fgcolor(), vt100::Color::Idx(5));
}

#[test]
fn a_case_is_typed_or_pasted_and_its_output_is_accepted() {
    let folder = Folder::new();
    folder.problem("a", ECHO).remove("problems/a/tests");
    let mut terminal = Terminal::open(&folder, "watch", &[]);
    terminal.shows(&["t new case"]);
    terminal.press("t\x1b[200~quit\r\nyes\r\x1b[201~日本\x7f");
    terminal.shows(&["an input for a", "yes", "日█"]);
    terminal.press("\x04");
    terminal.shows(&["its answer"]);
    terminal.press("\x04");
    terminal.shows(&["press y to save", "y accept"]);
    terminal.press("y");
    terminal.shows(&["AC  1 of 1 passed"]);
    assert_eq!(folder.read("problems/a/tests/1.out"), "quit\nyes\n日\n");
}

#[test]
fn a_contest_arrives_once_and_the_footer_counts_it() {
    let folder = Folder::with_sum();
    folder.write("judge.toml", "receive_into = 'round/{index}'");
    let terminal = Terminal::open(&folder, "watch --listen --port 0", &[]);
    let screen = terminal.shows(&["on port", "1 solved"]).contents();
    let (_, rest) = screen.split_once("on port ").unwrap();
    let port: u16 = rest.lines().next().unwrap().parse().unwrap();
    for (letter, count) in ["A", "B", "C"].into_iter().zip(1..) {
        let body = format!(r#"{{"name": "{letter}. Sum", "tests": [{{"input": "1"}}]}}"#);
        let length = body.len();
        let mut stream = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
        write!(
            stream,
            "POST / HTTP/1.1\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        let footer = format!("round: 0 solved, 0 failing, {count} untouched");
        let screen = terminal.shows(&[&footer, "q quit"]).contents();
        for once in [
            &format!("received {letter}. Sum"),
            "q quit",
            "still the template",
        ] {
            assert_eq!(screen.matches(once).count(), 1, "{screen}");
        }
        assert!(!screen.contains("diff"), "{screen}");
    }
}
