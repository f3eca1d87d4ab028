//! The arguments, and one short function for each command.

mod arguments;
mod creating;
mod driver;
mod inspecting;
mod judging;
mod serving;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::model::{Event, Status};
use crate::process::{die_if_interrupted, is_cancelled};
use crate::report::{Console, Reporter, View, print_error};
use arguments::{Arguments, Command};

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let wants_json = command.wants_json();
    let status = dispatch(command).unwrap_or_else(|error| {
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
    match command {
        Command::Init { dir } => creating::init(dir),
        Command::New(arguments) => creating::new(&arguments),
        Command::Add(arguments) => creating::add(&arguments),
        Command::Test(arguments) => judging::test(&arguments),
        Command::Verify {
            problems,
            jobs,
            output,
        } => judging::verify(&problems, &jobs, &output),
        Command::Stress(arguments) => judging::stress(&arguments),
        Command::Scale {
            problem,
            solution,
            output,
        } => judging::scale(problem, &solution, &output),
        Command::Run(arguments) => judging::run(&arguments),
        Command::Watch(arguments) => serving::watch(arguments),
        Command::Listen { port, output } => serving::listen(port, &output),
        Command::List(output) => inspecting::list(&output),
        Command::Show { problem, case } => inspecting::show(problem, case.as_deref()),
        Command::Doctor => inspecting::doctor(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "judge", &mut script);
            Console::default()
                .print(&[String::from_utf8_lossy(script.trim_ascii_end()).into_owned()]);
            Ok(Status::Success)
        }
    }
}
