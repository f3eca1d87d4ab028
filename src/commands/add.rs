//! `judge add`.

use std::io::{IsTerminal, Read};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::driver::{say, with_context};
use crate::cli::Add;
use crate::config::Workspace;
use crate::engine;
use crate::model::{Status, command_line, is_cancelled};
use crate::problem::{Problem, Role, add_case, check_name, find_workspace, is_zip, select_one};
use crate::process::interruption;
use crate::report::{Reporter, View};
use crate::scaffold::add_archive;
use crate::text::{count, list, shown};

/// Adds a case from files, or from what is typed; or all the cases of an archive.
pub fn add(arguments: &Add) -> Result<Status> {
    let workspace = find_workspace()?;
    let problem = select_one(&workspace, arguments.problem.as_ref())?.load(&workspace)?;
    let name = arguments.name.as_deref();
    if let Some(name) = name {
        check_name(&problem, name)?;
    }
    if let Some(path) = &arguments.input
        && is_zip(path)
    {
        ensure!(
            arguments.answer.is_none(),
            "an archive brings its own answers; leave out --answer"
        );
        return add_from_archive(&workspace, &problem, path, name);
    }
    let has_brute = problem.helper(Role::Brute)?.is_some();
    let mut answer = match &arguments.answer {
        Some(path) => Some(read_file(path, "--answer")?),
        None => None,
    };
    let input = match &arguments.input {
        Some(path) => read_file(path, "--input")?,
        None => ask("input", "")?.context(
            "the input is empty, so no case was added; for an empty one, use --input /dev/null",
        )?,
    };
    check_not_packed(&input, "input")?;
    if answer.is_none() && std::io::stdin().is_terminal() {
        let otherwise = if has_brute {
            ", or none for brute's"
        } else {
            ", or none"
        };
        answer = ask("answer", otherwise)?;
    }
    let save = |answer: Option<&[u8]>, remark| save(&problem, name, &input, answer, remark);
    if let Some(answer) = answer {
        check_not_packed(&answer, "answer")?;
        return save(Some(&answer), "");
    }
    if !has_brute {
        return save(
            None,
            " with no answer; its output will be shown, and not judged",
        );
    }
    match ask_brute(&workspace, &problem, &input) {
        Ok(answer) => save(Some(&answer), " with brute's answer"),
        Err(error) => {
            // A typed input exists nowhere else, so keep it.
            if arguments.input.is_none() && !is_cancelled(&error) {
                save(None, " with no answer")?;
            }
            Err(error)
        }
    }
}

fn add_from_archive(
    workspace: &Workspace,
    problem: &Problem,
    path: &Path,
    group: Option<&str>,
) -> Result<Status> {
    let added = add_archive(workspace, problem, path, group)?;
    let cases = count(added.inputs.len(), "case");
    let mut message = format!("added {cases} to {}", shown(&problem.cases_folder()));
    if added.known > 0 {
        message += &format!(
            ", and left out {} that the problem has already",
            added.known
        );
    }
    say(message);
    if !added.conflicting.is_empty() {
        say(format!(
            "an earlier case has the same input as {}, and another answer; both are kept, so check \
             which is right",
            list(added.conflicting.iter().map(|path| shown(path)))
        ));
    }
    if !added.unpaired.is_empty() {
        let names = list(&added.unpaired);
        say(format!(
            "these files of the archive pair with nothing, and were left out: {names}"
        ));
    }
    if added.has_checker {
        let command = command_line(&["judge", "new", "NAME", "--from", &shown(path)]);
        say(format!(
            "the archive's checker or interactor was left out; `{command}` takes all of it"
        ));
    }
    Ok(Status::Success)
}

/// An archive or a compressed file would become a case that no program can read.
fn check_not_packed(bytes: &[u8], what: &str) -> Result<()> {
    // Zip, gzip, 7z, RAR, xz and zstd.
    const STARTS: [&[u8]; 6] = [
        b"PK\x03\x04",
        b"\x1f\x8b\x08",
        b"7z\xbc\xaf",
        b"Rar!\x1a",
        b"\xfd7zXZ",
        b"\x28\xb5\x2f\xfd",
    ];
    let is_tar =
        bytes.get(257..263) == Some(b"ustar\0") || bytes.get(257..265) == Some(b"ustar  \0");
    ensure!(
        !is_tar && !STARTS.iter().any(|start| bytes.starts_with(start)),
        "the {what} is an archive or a compressed file, so no case was added; unpack it, or give a \
         zip archive as --input FILE.zip"
    );
    Ok(())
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
    let reporter = Reporter::new(View::Cases, false);
    with_context(workspace, &reporter, None, |context| {
        engine::ask_brute(context, &problem.clone().into(), input)
    })
}

fn read_file(path: &Path, flag: &str) -> Result<Vec<u8>> {
    let source = if path == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        path
    };
    let name = path.display();
    std::fs::read(source)
        .map_err(|cause| anyhow!("cannot read {name}: {cause}; check the path after {flag}"))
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
    if bytes.is_empty() {
        Ok(None)
    } else {
        Ok(Some(bytes))
    }
}
