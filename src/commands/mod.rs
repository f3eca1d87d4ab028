//! The commands. Each reads its arguments, calls a lower module and prints.

mod accept;
mod add;
mod build;
mod bundle;
mod check;
mod debug;
mod doctor;
mod driver;
mod format;
mod generate;
mod hotspots;
mod init;
mod list;
mod listen;
mod new;
mod practice;
mod run;
mod scale;
mod show;
mod stress;
mod test;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::cli::{Arguments, Command};
use crate::model::{Event, Status, is_cancelled};
use crate::process::{die_if_interrupted, interruption};
use crate::report::{self, Console, Reporter, View, print_error};

/// Runs the command that this process's arguments name.
pub fn main() -> ExitCode {
    let Arguments { command, verbose } = Arguments::parse();
    if verbose {
        report::show_log();
    }
    let wants_json = command.wants_json();
    let outcome = dispatch(command);
    if let Some(cause) = report::output_failure() {
        print_error(&format!(
            "cannot write to stdout: {cause}; check where it leads"
        ));
        return ExitCode::from(Status::Error as u8);
    }
    let status = outcome.unwrap_or_else(|error| {
        if is_cancelled(&error) {
            die_if_interrupted();
        }
        if wants_json {
            Reporter::new(View::Cases, true).report(Event::error(&error));
        }
        print_error(&format!("{error:#}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn dispatch(command: Command) -> Result<Status> {
    // From here on Ctrl-C stops the work cleanly, and leaves no file half-written.
    // `add` first waits for typing.
    if !matches!(command, Command::Add(_) | Command::List { .. }) {
        interruption();
    }
    match command {
        Command::Init { dir } => init::init(dir),
        Command::New(arguments) => new::new(&arguments),
        Command::Add(arguments) => add::add(&arguments),
        Command::Accept(arguments) => accept::accept(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Verify {
            problems,
            jobs,
            output,
        } => verify::verify(&problems, &jobs, &output),
        Command::Stress(arguments) => stress::stress(&arguments),
        Command::Scale {
            problem,
            format,
            solution,
            output,
        } => scale::scale(problem, &format, &solution, &output),
        Command::Check(arguments) => check::check(&arguments),
        Command::Hotspots(arguments) => hotspots::hotspots(&arguments),
        Command::Format {
            problem,
            from,
            save,
        } => format::format(problem.as_ref(), from.as_deref(), save),
        Command::Generate(arguments) => generate::generate(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Watch(arguments) => watch::watch(arguments),
        Command::Listen { port, output } => listen::listen(port, &output),
        Command::List { explain, output } => list::list(explain, &output),
        Command::Show {
            problem,
            case,
            editorial,
        } => show::show(problem, case.as_deref(), editorial),
        Command::Build {
            problem,
            solution,
            profile,
        } => build::build(problem.as_ref(), &solution, profile),
        Command::Debug {
            problem,
            case,
            solution,
        } => debug::debug(problem.as_ref(), case.as_deref(), &solution),
        Command::Practice { problem, language } => {
            practice::practice(&problem, language.as_deref())
        }
        Command::Bundle(arguments) => bundle::bundle(&arguments),
        Command::Doctor => doctor::doctor(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "judge", &mut script);
            Console::default()
                .print(&[String::from_utf8_lossy(script.trim_ascii_end()).into_owned()]);
            Ok(Status::Success)
        }
    }
}
