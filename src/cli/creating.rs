//! The commands that write among the user's files.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::arguments::{Add, New};
use super::driver::with_context;
use crate::config::Workspace;
use crate::files::normalize;
use crate::model::{Event, Status};
use crate::problem::{Found, Problem, Role, Search, select_one};
use crate::process::is_cancelled;
use crate::report::{Reporter, View};
use crate::scaffold::{self, NewProblem, Templates};
use crate::text::{command_line, count, shown};
use crate::{editor, engine};

fn say(message: String) {
    Reporter::new(View::Cases, false).report(Event::Note(message));
}

fn describe_to_editor(workspace: &Workspace, problems: &[Found]) -> Result<Status> {
    with_context(
        workspace,
        &Reporter::new(View::Cases, false),
        None,
        |context| {
            editor::update(context, problems);
            Ok(Status::Success)
        },
    )
}

pub fn init(folder: Option<PathBuf>) -> Result<Status> {
    let root = normalize(&Workspace::current_folder()?.join(folder.clone().unwrap_or_default()));
    for (path, was_written) in scaffold::init(&root)? {
        say(if was_written {
            format!("created {}", shown(&path))
        } else {
            format!("kept {}, which was there", shown(&path))
        });
    }
    let first =
        folder.map(|folder| format!("{} && ", command_line(&["cd", &folder.to_string_lossy()])));
    say(format!(
        "\nnext: `{}judge test`, then `judge watch` beside your editor",
        first.unwrap_or_default()
    ));
    Ok(Status::Success)
}

pub fn new(arguments: &New) -> Result<Status> {
    let workspace = Workspace::find()?;
    let existing = (arguments.stress && arguments.from.is_none())
        .then(|| existing(&workspace, &arguments.name))
        .flatten();
    let problems = match existing {
        Some(found) => vec![found],
        None => create(&workspace, arguments)?,
    };
    for found in problems.iter().filter(|_| arguments.stress) {
        let problem = found.load(&workspace)?;
        let own = problem
            .solutions
            .first()
            .and_then(|source| source.language_in(&workspace.settings));
        let language = arguments
            .language
            .as_deref()
            .or(own.map(|language| language.name.as_str()));
        let written =
            scaffold::add_stress_helpers(&problem, &Templates::choose(&workspace, language)?)?;
        written
            .iter()
            .for_each(|path| say(format!("created {}", shown(path))));
        let next = if written.is_empty() {
            "it has a generator and a brute already; run"
        } else {
            "next: fill in what was created, and run"
        };
        say(format!(
            "{next} `{}`",
            command_line(&["judge", "stress", &problem.id])
        ));
    }
    describe_to_editor(&workspace, &problems)
}

/// A prefix could be meant as a new name, so only a number, as in `705`, counts as one here.
fn existing(workspace: &Workspace, name: &String) -> Option<Found> {
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let is_meant = |found: &Found| {
        found.id == name.trim_end_matches('/')
            || Path::new(name).exists()
            || (is_number && found.id.starts_with(&format!("{name}-")))
    };
    select_one(workspace, Some(name)).ok().filter(is_meant)
}

fn create(workspace: &Workspace, arguments: &New) -> Result<Vec<Found>> {
    let place = scaffold::place_for(workspace, &arguments.name)?;
    let templates = Templates::choose(workspace, arguments.language.as_deref())?;
    let new = NewProblem {
        workspace,
        templates: &templates,
        settings: None,
        files: Vec::new(),
        archive: arguments.from.as_deref(),
    };
    ensure!(
        new.create(&place)?,
        "{} exists already, and is left as it is; choose another name",
        shown(&place)
    );
    let problems = Search::new(workspace, &workspace.problems).under(&place);
    for found in &problems {
        let problem = found
            .load(workspace)
            .with_context(|| format!("created {}, but it cannot be judged", shown(&place)))?;
        let solution = problem
            .solutions
            .first()
            .map_or(&problem.folder, |source| &source.path);
        say(match problem.cases.len() {
            0 => format!(
                "created {}; add a case with `{}`",
                shown(solution),
                command_line(&["judge", "add", &problem.id])
            ),
            cases => format!("created {}, with {}", shown(solution), count(cases, "case")),
        });
    }
    Ok(problems)
}

pub fn add(arguments: &Add) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = select_one(&workspace, arguments.problem.as_ref())?.load(&workspace)?;
    let name = arguments.name.as_deref();
    name.map_or(Ok(()), |name| scaffold::check_name(&problem, name))?;
    let has_brute = problem.helper(Role::Brute)?.is_some();
    let given_answer = arguments
        .answer
        .as_deref()
        .map(|path| read_file(path, "--answer"))
        .transpose()?;
    let input = match &arguments.input {
        Some(path) => read_file(path, "--input")?,
        None => ask("input", "")?.context(
            "the input is empty, so no case was added; for an empty one, use --input /dev/null",
        )?,
    };
    let answer = match given_answer {
        None if std::io::stdin().is_terminal() => ask(
            "answer",
            if has_brute {
                ", or none for brute's"
            } else {
                ", or none"
            },
        )?,
        given => given,
    };
    match answer {
        None if has_brute => match ask_brute(&workspace, &problem, &input) {
            Ok(answer) => save(
                &problem,
                name,
                &input,
                Some(&answer),
                " with brute's answer",
            ),
            Err(error) => {
                // What was typed exists nowhere else.
                if arguments.input.is_none() && !is_cancelled(&error) {
                    save(&problem, name, &input, None, " with no answer")?;
                }
                Err(error)
            }
        },
        None => save(
            &problem,
            name,
            &input,
            None,
            " with no answer; its output will be shown, and not judged",
        ),
        Some(answer) => save(&problem, name, &input, Some(&answer), ""),
    }
}

fn save(
    problem: &Problem,
    name: Option<&str>,
    input: &[u8],
    answer: Option<&[u8]>,
    remark: &str,
) -> Result<Status> {
    let (_, path) = scaffold::add_case(problem, name, input, answer)?;
    say(format!("added {}{remark}", shown(&path)));
    Ok(Status::Success)
}

fn ask_brute(workspace: &Workspace, problem: &Problem, input: &[u8]) -> Result<Vec<u8>> {
    with_context(
        workspace,
        &Reporter::new(View::Cases, false),
        None,
        |context| engine::ask_brute(context, problem, input),
    )
}

fn read_file(path: &Path, flag: &str) -> Result<Vec<u8>> {
    match std::fs::read(if path == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        path
    }) {
        Ok(bytes) => Ok(bytes),
        Err(cause) => bail!(
            "cannot read {}: {cause}; check the path after {flag}",
            path.display()
        ),
    }
}

/// `None` if nothing was typed.
fn ask(what: &str, otherwise: &str) -> Result<Option<Vec<u8>>> {
    if std::io::stdin().is_terminal() {
        say(format!(
            "Type or paste the {what}{otherwise}, then press Ctrl-D on an empty line:"
        ));
    }
    let mut bytes = Vec::new();
    std::io::stdin()
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read the {what} from stdin; use --{what} FILE"))?;
    Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
}
