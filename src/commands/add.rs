//! `judge add`.

use std::io::{IsTerminal, Read};
use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::driver::{say, with_context};
use crate::cli::Add;
use crate::config::Workspace;
use crate::engine;
use crate::model::{Status, is_cancelled};
use crate::problem::{Problem, Role, add_case, check_name, find_workspace, select_one};
use crate::process::interruption;
use crate::report::{Reporter, View};
use crate::text::shown;

/// Adds a case from files, or from what is typed.
pub fn add(arguments: &Add) -> Result<Status> {
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, arguments.problem.as_ref())?.load(&workspace)?;
    let name = arguments.name.as_deref();
    name.map_or(Ok(()), |name| check_name(&problem, name))?;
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
    let interruption = interruption();
    let (_, path) = add_case(problem, name, input, answer)?;
    say(format!("added {}{remark}", shown(&path)));
    interruption.check()?;
    Ok(Status::Success)
}

fn ask_brute(workspace: &Workspace, problem: &Problem, input: &[u8]) -> Result<Vec<u8>> {
    with_context(
        workspace,
        &Reporter::new(View::Cases, false),
        None,
        |context| engine::ask_brute(context, &problem.clone().into(), input),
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
