//! A program that stands in for `rustc`, so that the same build is done once in a run of the suite.
//! `shared_tools` compiles it. It passes whatever it cannot safely reuse to the real `rustc`.
//!
//! It also has a tiny program built without optimisation, which halves the time of its build.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Command, ExitCode};

/// The most bytes in the source of a tiny program. The shipped solutions are longer.
const TINY: u64 = 1500;

/// A build of one source file.
struct Build<'a> {
    source: &'a str,
    program: &'a str,
    depfile: &'a str,
    /// The arguments that can change the program.
    options: Vec<&'a str>,
}

impl<'a> Build<'a> {
    /// `None` if the program could depend on the workspace: on its path, or on a library in it.
    fn parse(arguments: &'a [String]) -> Option<Self> {
        let [rest @ .., source, output_flag, program] = arguments else {
            return None;
        };
        let mut depfile = None;
        let mut options = Vec::new();
        for argument in rest {
            if let Some(path) = argument.strip_prefix("--emit=link,dep-info=") {
                depfile = Some(path);
            } else if argument.starts_with("--extern") || argument.starts_with("-L") {
                return None;
            } else if !argument.starts_with("-Cincremental=") {
                options.push(argument.as_str());
            }
        }
        if output_flag != "-o" || !options.contains(&"-Cstrip=debuginfo") {
            return None;
        }
        if options.contains(&"-Copt-level=3") && fs::metadata(source).ok()?.len() <= TINY {
            // Without the second flag, the first would turn on the checks of a draft.
            options.extend(["-Copt-level=0", "-Cdebug-assertions=off"]);
        }
        Some(Self {
            source,
            program,
            depfile: depfile?,
            options,
        })
    }

    fn key(&self) -> io::Result<String> {
        let mut hasher = DefaultHasher::new();
        (&self.options, self.source, fs::read(self.source)?).hash(&mut hasher);
        Ok(hasher.finish().to_string())
    }

    fn restore(&self, entry: &Path) -> io::Result<()> {
        fs::copy(entry.join("program"), self.program)?;
        fs::copy(entry.join("depfile"), self.depfile)?;
        io::stderr().write_all(&fs::read(entry.join("stderr"))?)
    }

    /// Keeps the result, unless `rustc` read another file or an environment variable.
    fn save(&self, entry: &Path, stderr: &[u8]) -> io::Result<()> {
        let depfile = fs::read_to_string(self.depfile)?;
        let files_read = depfile.lines().filter(|line| line.ends_with(':')).count();
        if files_read != 1 || depfile.contains("# env-dep") {
            return Ok(());
        }
        let unfinished = entry.with_extension(process::id().to_string());
        fs::create_dir(&unfinished)?;
        fs::copy(self.program, unfinished.join("program"))?;
        fs::write(unfinished.join("depfile"), depfile)?;
        fs::write(unfinished.join("stderr"), stderr)?;
        fs::rename(unfinished, entry)
    }

    fn run(&self, rustc: &Path, store: &Path) -> io::Result<ExitCode> {
        let modified = fs::metadata(self.source)?.modified()?;
        let key = self.key()?;
        let entry = store.join(&key);
        if self.restore(&entry).is_ok() {
            return Ok(ExitCode::SUCCESS);
        }
        let output = Command::new(rustc)
            .args(&self.options)
            .arg(format!("--emit=link,dep-info={}", self.depfile))
            .args([self.source, "-o", self.program])
            .output()?;
        // Tests of `watch` edit the source during a build.
        let is_unchanged = self.key()? == key && fs::metadata(self.source)?.modified()? == modified;
        if output.status.success() && is_unchanged {
            // Another test may have saved the same build first.
            let _ = self.save(&entry, &output.stderr);
        }
        io::stderr().write_all(&output.stderr)?;
        Ok(ExitCode::from(output.status.code().unwrap_or(1) as u8))
    }
}

fn main() -> io::Result<ExitCode> {
    let tools = std::env::current_exe()?.with_file_name("");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let rustc = fs::read_link(tools.join("real-rustc"))?;
    if let Some(build) = Build::parse(&arguments)
        && let Ok(code) = build.run(&rustc, &tools.join("builds"))
    {
        return Ok(code);
    }
    Err(Command::new(rustc).args(&arguments).exec())
}
