//! A scratch workspace, a stopwatch, and the table.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const ROUNDS: usize = 15;

pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        let bench = Self(TempDir::new().expect("a temporary folder"));
        bench.write("judge.toml", "");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(path, text))
            .expect("a writable folder");
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        // Cargo sets this, and it would send every program through several more folders.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn judge(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO_BIN_EXE_judge"), arguments)
    }

    pub fn shell(&self, script: &str) -> Command {
        self.command("bash", &["-ec", script])
    }

    /// Returns once the first run has ended.
    pub fn watch(&self, arguments: &[&str]) -> Watch {
        let mut watch = self.start_watch(arguments);
        watch.results(Instant::now());
        watch
    }

    pub fn start_watch(&self, arguments: &[&str]) -> Watch {
        let mut command = self.judge(&[&["watch", "--json"], arguments].concat());
        let mut child = command
            .stdout(Stdio::piped())
            .spawn()
            .expect("judge starts");
        let lines = BufReader::new(child.stdout.take().expect("a pipe")).lines();
        Watch {
            child,
            lines,
            scratch: self.path(".judge/scratch"),
        }
    }
}

pub struct Watch {
    pub child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    scratch: PathBuf,
}

impl Watch {
    /// How long after `start` each result came, up to the next `idle`. All must be `AC`.
    pub fn results(&mut self, start: Instant) -> Vec<(Duration, Value)> {
        let events = self.lines.by_ref().map(|line| {
            let event: Value = serde_json::from_str(&line.expect("a line")).expect("JSON");
            (start.elapsed(), event)
        });
        let run = events.take_while(|(_, event)| event["event"] != "idle");
        let results = run.filter(|(_, event)| event["event"] == "result");
        results
            .inspect(|(_, event)| assert_eq!(event["verdict"], "AC", "{event}"))
            .collect()
    }

    /// How long after `start` the last result came. It returns at the next `idle`.
    pub fn verdict(&mut self, start: Instant) -> Duration {
        self.results(start).last().expect("a result").0
    }

    /// Waits until no header is being precompiled. Such work holds a scratch folder.
    pub fn wait_for_background(&self) {
        let is_busy = || {
            self.scratch
                .read_dir()
                .is_ok_and(|mut all| all.next().is_some())
        };
        let mut quiet = 0;
        while quiet < 3 {
            std::thread::sleep(Duration::from_millis(50));
            quiet = if is_busy() { 0 } else { quiet + 1 };
        }
    }

    /// Reads up to the next event of this kind.
    pub fn skip_to(&mut self, event: &str) {
        let mark = format!(r#""event":"{event}""#);
        let mut lines = self.lines.by_ref().map(|line| line.expect("a line"));
        assert!(lines.any(|line| line.contains(&mark)), "no {event}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn time(mut command: Command) -> Duration {
    let start = Instant::now();
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{command:?} failed: {output:?}");
    start.elapsed()
}

pub fn is_installed(tool: &str) -> bool {
    let is_installed = which::which(tool).is_ok();
    if !is_installed {
        println!("  (skipped what needs `{tool}`)");
    }
    is_installed
}

/// Runs `round` again and again, so that all sides meet the same noise. Returns their medians.
pub fn medians<const SIDES: usize>(
    rounds: usize,
    mut round: impl FnMut(usize) -> [Duration; SIDES],
) -> [Duration; SIDES] {
    let all: Vec<[Duration; SIDES]> = (0..rounds).map(&mut round).collect();
    std::array::from_fn(|side| {
        let mut times: Vec<Duration> = all.iter().map(|round| round[side]).collect();
        times.sort();
        times[rounds / 2]
    })
}

pub fn report(measure: &str, ours: Duration, baseline: Duration, target: Option<f64>) {
    let ratio = ours.div_duration_f64(baseline);
    let verdict = target.map(|target| {
        format!(
            "{target:7.2}  {}",
            if ratio <= target { "met" } else { "MISSED" }
        )
    });
    println!(
        "{measure:48} {ours:>10.1?} {baseline:>10.1?} {ratio:7.3} {}",
        verdict.unwrap_or_default()
    );
}

pub fn report_figure(measure: &str, figure: f64, unit: &str, target: f64) {
    let verdict = if figure <= target { "met" } else { "MISSED" };
    println!(
        "{measure:48} {:>10} {:18} {target:7.2}  {verdict}",
        format!("{figure:.2}{unit}"),
        ""
    );
}
