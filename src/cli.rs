//! The command line.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};

use crate::model::Profile;
use crate::text::parse_duration;

/// Save a solution to an online-judge problem, and see its verdict at once
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  judge init && judge test    Start here: create two solved problems, and judge them
  judge watch                 Judge on every save; keep it open beside your editor
  judge stress 705            Search for an input on which the solution fails

PROBLEM is an id, a unique part of an id or a title, or a path. If you leave it out, it
is the problem in the current folder, or else all problems.

Exit status: 0 if everything is accepted, 1 if not, and 2 for an error in the command
line, in the settings or in judging."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Explain on stderr why each build was reused or redone, and why watch ran again
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Create judge.toml and two starter problems; existing files are kept
    #[command(after_help = "Examples:\n  judge init\n  judge init practice")]
    Init {
        /// The folder to set up [default: the current one]
        dir: Option<PathBuf>,
    },
    /// Build the solution, and judge it on the cases
    #[command(after_help = "\
Examples:
  judge test
  judge test a/fast.cpp
  judge test 705 --case sample
  judge test 705 --solution brute.rs --profile sanitize")]
    Test(Test),
    /// Judge again whenever a file changes
    #[command(after_help = "\
Examples:
  judge watch
  judge watch 816 --listen

While it runs, press ? to list the keys.")]
    Watch(Watch),
    /// List the problems, with language, number of cases and last verdict
    #[command(after_help = "Examples:\n  judge list\n  judge list --explain")]
    List {
        /// Show how files were matched to problems, by which rule, and which files were not used
        #[arg(long)]
        explain: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Show a problem's statement, limits and samples
    #[command(after_help = "Examples:\n  judge show 705\n  judge show 705 --case nested")]
    Show {
        problem: Option<String>,
        /// Show only this case, and the visualizer's drawing of it if there is one
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        /// Show editorial.md, which explains how to solve the problem
        #[arg(long, conflicts_with = "case")]
        editorial: bool,
    },
    /// Solve a problem again: move the solution into attempts/, and start from a template
    #[command(after_help = "Examples:\n  judge practice 705\n  judge practice 816 --language cpp")]
    Practice {
        problem: String,
        /// The template's language [default: the solution's]
        #[arg(long, value_name = "NAME")]
        language: Option<String>,
    },
    /// Open the failing case in gdb, lldb or pdb
    #[command(after_help = "Examples:\n  judge debug 705\n  judge debug 705 --case sample")]
    Debug {
        problem: Option<String>,
        /// The case to use as input [default: the smallest that fails]
        #[arg(long, value_name = "NAME")]
        case: Option<String>,
        #[command(flatten)]
        solution: Solution,
    },
    /// Build the solution, and print the program's path
    #[command(after_help = "Examples:\n  judge build 705\n  judge build 705 --profile debug")]
    Build {
        problem: Option<String>,
        #[command(flatten)]
        solution: Solution,
        /// How to compile
        #[arg(long, value_name = "NAME", default_value = "judge")]
        profile: Profile,
    },
    /// Combine the solution and your library into one file to submit, and judge that file
    #[command(after_help = "\
Examples:
  judge bundle 705 --copy
  judge bundle 705 -o submit.rs")]
    Bundle(BundleArguments),
    /// Create a problem from a template, or from a zip archive
    #[command(after_help = "\
Examples:
  judge new 1900a --language cpp
  judge new hello --from hello.zip
  judge new 1900a --stress")]
    New(New),
    /// Add a case to a problem, or all the cases of a zip archive
    #[command(after_help = "\
Examples:
  judge add 705
  judge add 705 --name big --input big.txt --answer big-answer.txt
  judge add 705 --input tests.zip")]
    Add(Add),
    /// Save the solution's output as the answer of each case that has none
    #[command(
        after_help = "Examples:\n  judge accept 705\n  judge accept 705 --case big --solution brute.rs"
    )]
    Accept(Accept),
    /// Run the solution on stdin or on a case, and print its output
    #[command(after_help = "Examples:\n  judge run 705 < maze.txt\n  judge run 705 --case sample")]
    Run(Run),
    /// Find, shrink and save an input on which the solution fails
    #[command(after_help = "Examples:\n  judge stress 705\n  judge stress 705 --seed 7 --for 1m")]
    Stress(Stress),
    /// Print the input format from the settings, or else from the statement and the cases
    #[command(after_help = "\
Examples:
  judge format 705
  judge format 1900a --save
  judge format 1900a --from -")]
    Format {
        problem: Option<String>,
        /// Read the limits from this text, and not from the statement; - is stdin
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Write the guess to problem.toml
        #[arg(long)]
        save: bool,
    },
    /// Print one random input, made by the generator or from the input format
    #[command(after_help = "\
Examples:
  judge generate 705 --size 5
  judge generate --format 'n: 1..9; tree(n)'")]
    Generate(Generate),
    /// Try the solution on the largest and the hardest inputs that the limits allow
    #[command(after_help = "\
Examples:
  judge check 705
  judge check 1900a --format 'n: 1..2e5; a[n]: 1..1e9'

Exit status: 0 if nothing fails, 1 if something does, and 2 if the limits are not known.")]
    Check(Check),
    /// Plot time and memory against input size
    #[command(after_help = "Examples:\n  judge scale 705\n  judge scale 705 --solution brute.rs")]
    Scale {
        problem: Option<String>,
        #[command(flatten)]
        format: FormatFlag,
        #[command(flatten)]
        solution: Solution,
        #[command(flatten)]
        output: Output,
    },
    /// Show the lines of the solution that take the time
    #[command(
        after_help = "Examples:\n  judge hotspots 705\n  judge hotspots 705 --case largest-random"
    )]
    Hotspots(Hotspots),
    /// Check that each program under submissions/VERDICT/ gets that verdict
    #[command(after_help = "Examples:\n  judge verify\n  judge verify nwerc/2023/a")]
    Verify {
        #[arg(value_name = "PROBLEM")]
        problems: Vec<String>,
        #[command(flatten)]
        jobs: Jobs,
        #[command(flatten)]
        output: Output,
    },
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Examples:\n  judge listen\n  judge listen --port 10043")]
    Listen {
        /// The port; 0 picks any free one [default: the first free port that the extension uses]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        #[command(flatten)]
        output: Output,
    },
    /// Show which compilers and interpreters are installed, and how to install the others
    #[command(after_help = "Example:\n  judge doctor")]
    Doctor,
    /// Print a shell's completion script
    #[command(after_help = "\
Examples:
  source <(judge completions bash)
  judge completions fish > ~/.config/fish/completions/judge.fish")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Whether `--json` was given.
    pub fn wants_json(&self) -> bool {
        match self {
            Self::Test(Test { output, .. })
            | Self::Watch(Watch { output, .. })
            | Self::Stress(Stress { output, .. })
            | Self::Check(Check { output, .. })
            | Self::Hotspots(Hotspots { output, .. })
            | Self::List { output, .. }
            | Self::Scale { output, .. }
            | Self::Verify { output, .. }
            | Self::Listen { output, .. } => output.json,
            _ => false,
        }
    }
}

#[derive(Args)]
pub struct Output {
    /// Print events as JSON, one per line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args, Default)]
pub struct BundleArguments {
    pub problem: Option<String>,
    #[command(flatten)]
    pub solution: Solution,
    /// Write to this file instead of stdout; an existing file is replaced only if it is a bundle
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Copy the bundle to the clipboard instead of printing it
    #[arg(long)]
    pub copy: bool,
    /// Also include this installed library, such as a crate from the registry
    #[arg(long, value_name = "LIBRARY")]
    pub inline: Vec<String>,
    /// Leave out comments and indentation; licence notices stay
    #[arg(long)]
    pub minify: bool,
}

#[derive(Args, Default)]
pub struct Solution {
    /// Use this source file, from the problem's folder or the current folder
    #[arg(id = "solution", long, value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Args)]
pub struct Jobs {
    /// How many cases to run at once [default: one for each core]
    #[arg(id = "jobs", long, short, value_name = "N", value_parser = positive)]
    pub count: Option<NonZero<usize>>,
}

#[derive(Args)]
pub struct Test {
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Judge this source file, from the problem's folder or the current folder; repeat the option
    /// to compare several
    #[arg(long, value_name = "FILE")]
    pub solution: Vec<PathBuf>,
    /// Judge each of the problem's solutions, and compare them
    #[arg(long, conflicts_with = "solution")]
    pub all_solutions: bool,
    /// Run only this case
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Stop each problem at its first failing case
    #[arg(long)]
    pub fail_fast: bool,
    /// How to compile
    #[arg(long, value_name = "NAME", default_value = "judge")]
    pub profile: Profile,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Watch {
    /// The problem to start with [default: the one edited last]
    pub problem: Option<String>,
    /// Check files regularly, for systems that do not report changes (WSL, network mounts)
    #[arg(long)]
    pub poll: bool,
    /// Also receive problems from Competitive Companion
    #[arg(long)]
    pub listen: bool,
    /// The port for --listen; 0 picks a free one
    #[arg(long, value_name = "N", requires = "listen")]
    pub port: Option<u16>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct New {
    /// The problem's id; slashes put it in subfolders, as in icpc/2000/a
    pub name: String,
    /// The template's language: rust, cpp, python, or any other that `judge doctor` lists; it also
    /// changes the language of a problem that is still the template
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// Unpack a Kattis or Polygon package, or an archive of cases
    #[arg(long, value_name = "FILE.zip")]
    pub from: Option<PathBuf>,
    /// Add a generator and a brute-force solution, to a new or existing problem
    #[arg(long)]
    pub stress: bool,
    /// Add a checker, to a new or existing problem
    #[arg(long)]
    pub checker: bool,
    /// Add an interactor, to a new or existing problem
    #[arg(long)]
    pub interactor: bool,
    /// Add an input validator, to a new or existing problem
    #[arg(long)]
    pub validator: bool,
    /// Make the solution run twice, and add the helper that makes the second input
    #[arg(long)]
    pub nextpass: bool,
}

#[derive(Args)]
pub struct Add {
    pub problem: Option<String>,
    /// The case's name [default: the first free number], or a folder for an archive's cases
    #[arg(long)]
    pub name: Option<String>,
    /// The file with the input, or a .zip file of cases [default: stdin]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The file with the answer [default: ask for it, or else run the brute-force solution]
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
}

#[derive(Args)]
pub struct Accept {
    pub problem: Option<String>,
    /// Save the output for only this case
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub solution: Solution,
}

#[derive(Args)]
pub struct Run {
    pub problem: Option<String>,
    /// Take the input from this case
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub solution: Solution,
    /// How to compile
    #[arg(long, value_name = "NAME", default_value = "judge")]
    pub profile: Profile,
    /// Do not stop the solution at the time limit
    #[arg(long)]
    pub no_time_limit: bool,
}

#[derive(Args, Default)]
pub struct FormatFlag {
    /// Generate inputs in this format, such as 'n: 1..8; a[n]: -9..9'
    #[arg(id = "format", long, value_name = "TEXT", allow_hyphen_values = true)]
    pub text: Option<String>,
}

#[derive(Args)]
pub struct Generate {
    pub problem: Option<String>,
    /// The random seed; the same seed gives the same input [default: a new seed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The input's size: 1 is the smallest, and 100 is the largest that the limits allow
    #[arg(long, value_name = "1..100", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
    pub size: u32,
    #[command(flatten)]
    pub format: FormatFlag,
}

#[derive(Args)]
pub struct Stress {
    pub problem: Option<String>,
    #[command(flatten)]
    pub format: FormatFlag,
    /// Use this brute-force solution for the expected answers
    #[arg(long, value_name = "FILE")]
    pub brute: Option<PathBuf>,
    /// Use only this profile [default: judge, and also sanitize on small inputs]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<Profile>,
    /// Shrink this failing case, instead of searching for a new one
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub solution: Solution,
    /// Repeat the search that had this seed [default: a new seed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = positive)]
    pub runs: Option<NonZero<usize>>,
    /// Stop after this long, such as 30s or 2m [default: 10s, unless --runs is given]
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub duration: Option<Duration>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Check {
    pub problem: Option<String>,
    #[command(flatten)]
    pub format: FormatFlag,
    #[command(flatten)]
    pub solution: Solution,
    /// Start no input after this long, such as 30s; until then, compare with the brute-force
    /// solution [default: try every shape, and compare for 2s]
    #[arg(long = "for", value_name = "DURATION", value_parser = duration)]
    pub duration: Option<Duration>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Hotspots {
    pub problem: Option<String>,
    /// The case to run [default: the slowest]
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    #[command(flatten)]
    pub solution: Solution,
    #[command(flatten)]
    pub output: Output,
}

fn positive(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse()
        .map_err(|_| "it must be a whole number from 1 up")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("it must be a time from 1 ms to 24 h, such as 30s or 2m")
}
