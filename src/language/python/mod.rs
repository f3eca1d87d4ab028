//! Python.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::bundle::{Bundle, BundleOptions};
use super::debugger::DEBUGGER_INPUT;
use super::definition::Language;
use super::family::{Family, Unit};
use super::inputs::{files_named, modules_named};
use super::lexer::Syntax;
use super::source_file::read_source;
use super::toolchain::{BuildContext, MissingTool, is_native};
use crate::files::{file_name, normalize};
use crate::model::ByteSize;
use crate::text::{shown, words};

/// The family of Python.
pub struct Python;

impl Family for Python {
    fn references(&self, unit: Unit, path: &Path, text: &str) -> Vec<PathBuf> {
        let (home, folder) = (unit.source.home(), path.parent().unwrap_or(path));
        let text = &Syntax::Python.without_comments(text);
        let names: HashSet<&str> = import_lines(text)
            .flat_map(words)
            .chain(["__init__"])
            .collect();
        let mut paths = files_named(unit, folder, text);
        // A module that is still to be written goes beside the solution.
        paths.extend(
            names
                .iter()
                .map(|name| home.join(format!("{name}.py")))
                .filter(|path| !path.exists()),
        );
        for base in search_path(unit, folder, text) {
            paths.extend(modules_named(unit, &base, &names));
        }
        paths.retain(|path| !unit.source.is_beside_problem(path));
        paths
    }

    fn is_data(&self, language: &Language, path: &Path) -> bool {
        !language.owns(path)
    }

    /// A version manager's shim would add its own start-up to every case.
    fn real_tool(
        &self,
        path: PathBuf,
        language: &Language,
        tools: BuildContext,
    ) -> Result<PathBuf> {
        if is_native(&path) {
            return Ok(path);
        }
        let said = tools.ask(&path, &["-c", "import sys; print(sys.executable)"])?;
        ensure!(
            said.succeeded(),
            MissingTool::new(&file_name(&path), language)
        );
        Ok(Some(PathBuf::from(said.stderr.text().trim()))
            .filter(|real| real.is_file())
            .unwrap_or(path))
    }

    fn debugger(&self, run: &[OsString], source: &Path, will_crash: bool) -> Result<Vec<OsString>> {
        let (interpreter, script) = run.split_at(
            run.iter()
                .position(|word| word == source)
                .context("the `run` command does not name {source}")?,
        );
        let driver = [
            "-c",
            include_str!("debug.py"),
            DEBUGGER_INPUT,
            &will_crash.to_string(),
        ]
        .map(OsString::from);
        Ok([interpreter, &driver, script].concat())
    }

    fn fork_server(&self, run: &[OsString], source: &Path) -> Option<Vec<OsString>> {
        let (interpreter, script) = run.split_at(run.iter().position(|word| word == source)?);
        Some(
            [
                interpreter,
                &["-c".into(), include_str!("fork.py").into()],
                script,
            ]
            .concat(),
        )
    }

    fn bundle(&self, unit: Unit, options: BundleOptions) -> Result<Bundle> {
        let (main, scratch) = (&unit.source.path, unit.tools.cache.scratch()?);
        let text = read_source(main);
        let mut bases = Vec::from_iter(search_path(unit, unit.source.home(), &text));
        for path in options
            .inputs
            .paths()
            .filter(|path| !unit.is_data(path) && path.is_file())
        {
            bases.extend(search_path(unit, unit.source.home(), &read_source(path)));
        }
        bases.sort_by_key(|base| base != unit.source.home());
        let file = scratch.path().join("bundle.py");
        std::fs::write(&file, text)?;
        let script = ["-I", "-c", include_str!("bundle.py")].map(PathBuf::from);
        let python = unit
            .recipe
            .runner
            .as_deref()
            .context("the `run` command names no Python")?;
        let run = unit.tools.ask(
            python,
            &[&script[..], std::slice::from_ref(&file), &bases].concat(),
        )?;
        ensure!(
            run.succeeded(),
            "cannot follow the imports of {}; correct this\n{}",
            shown(main),
            run.stderr.text()
        );
        Ok(read_source(&file).into())
    }

    fn stack_advice(&self, _size: ByteSize) -> String {
        "it needs `sys.setrecursionlimit`".to_owned()
    }
}

/// The lines that import, with those that brackets or backslashes continue them on.
fn import_lines(text: &str) -> impl Iterator<Item = &str> {
    let (mut is_open, mut is_continued) = (false, false);
    text.lines().filter(move |line| {
        let imports = is_open
            || is_continued
            || words(line).any(|word| ["import", "import_module", "__import__"].contains(&word));
        is_open = imports && !line.contains(')') && (is_open || line.contains('('));
        is_continued = imports && line.ends_with('\\');
        imports
    })
}

/// The folders in which the imports of a file in `folder` may be looked up.
fn search_path(unit: Unit, folder: &Path, text: &str) -> BTreeSet<PathBuf> {
    const LEVELS_UP: usize = 5;
    let text = Syntax::Python.without_comments(text);
    let text = text.as_str();
    let mut bases = BTreeSet::from([unit.source.home().to_owned(), folder.to_owned()]);
    bases.extend(
        std::env::var_os("PYTHONPATH")
            .iter()
            .flat_map(std::env::split_paths)
            .filter(|path| path.is_absolute()),
    );
    let dots = import_lines(text)
        .filter_map(|line| line.trim().strip_prefix("from "))
        .map(|rest| rest.bytes().take_while(|&byte| byte == b'.').count());
    bases.extend(
        folder
            .ancestors()
            .take(dots.max().unwrap_or(0))
            .map(Path::to_owned),
    );
    // The folder is usually worked out from the file's own path and some literals.
    let main = Syntax::Python.without_comments(&read_source(&unit.source.path));
    for (folder, text) in [(folder, text), (unit.source.home(), &main)]
        .into_iter()
        .filter(|(_, text)| text.contains("sys.path"))
    {
        let literals: Vec<&str> = ['"', '\'']
            .into_iter()
            .flat_map(|quote| text.split(quote).skip(1))
            .filter(|run| !run.contains('\n'))
            .collect();
        let mut reached: BTreeSet<PathBuf> = folder
            .ancestors()
            .take(LEVELS_UP)
            .map(Path::to_owned)
            .collect();
        for _ in 0..2 {
            let below = reached.iter().flat_map(|base| {
                literals
                    .iter()
                    .flat_map(|name| [base.join(name), base.join(name.trim_start_matches('/'))])
            });
            reached.extend(Vec::from_iter(
                below
                    .filter(|path| path.is_dir())
                    .map(|path| normalize(&path)),
            ));
        }
        bases.extend(reached);
    }
    bases
}
