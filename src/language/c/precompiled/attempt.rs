//! Precompiles an opening, if the compiler shows that doing so changes no program.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::candidate::Candidate;
use super::compiler::{CORRECTIONS, Compiler, EMPTY, HEADER, PRECOMPILED};
use super::opening::Kind;
use super::preprocessed::{CodeLine, code_lines, corrections, lasting_pragmas, unguarded_header};
use super::{globals, text};
use crate::cache::BuildScratch;
use crate::language::c::all_headers;
use crate::language::diagnostics::blames_source;
use crate::language::placeholders::placeholder;
use crate::language::recipe::Recipe;
use crate::language::source_file::read_source;
use crate::model::{ByteSize, Cancel};
use crate::process::{self, Bounds, Execution, Priority, Request, Streams};
use crate::text::shown;

pub const CACHE_TOO_SMALL: &str = "`cache_limit` is too low for it";
const HAS_ERRORS: &str = "the compiler refuses it";
const HAS_WARNINGS: &str = "the compiler warns about it";
const OUTPUT: &str = "output";

/// Less code than this is parsed about as quickly as a precompiled header is loaded.
const SMALLEST: ByteSize = ByteSize::kib(200);
/// The cache must hold a header for each of three profiles, or each would evict another.
const SHARE_OF_CACHE: u64 = 3;
/// At idle priority, a compiler may wait long for its turn.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The work on one candidate.
pub struct Attempt<'a> {
    pub recipe: &'a Recipe,
    pub compiler: Compiler,
    pub root: &'a Path,
    pub cache_limit: ByteSize,
    pub candidate: &'a Candidate,
    pub entry: &'a Path,
    pub scratch: &'a BuildScratch,
    pub priority: Priority,
    pub cancel: &'a Cancel,
}

/// What the preprocessor wrote.
struct Output {
    text: String,
    has_warnings: bool,
}

impl Attempt<'_> {
    /// Returns the reason, if the opening must not be precompiled.
    pub fn run(&self) -> Result<Option<String>> {
        all_headers::write_substitute(self.entry)?;
        if let Some(reason) = self.read_twice()? {
            return Ok(Some(reason));
        }
        if self.compiler == Compiler::Clang
            && let Some(reason) = self.find_global()?
        {
            return Ok(Some(reason));
        }
        self.precompile()
    }

    fn precompile(&self) -> Result<Option<String>> {
        let header = self.entry.join(HEADER);
        let precompiled = self.entry.join(PRECOMPILED);
        fs::write(&header, self.candidate.header())?;
        fs::write(self.entry.join(EMPTY), "")?;
        let flags = self.compiler.precompile_flags(self.recipe);
        let run = self.execute(self.command(&header, &precompiled, &flags))?;
        // Any other failure may go away, so it is not remembered.
        if blames_source(&run.stderr.text()) {
            return refuse(HAS_ERRORS);
        }
        ensure!(run.succeeded(), HAS_ERRORS);
        // A build would not repeat them.
        if !run.stderr.is_empty() {
            return refuse(HAS_WARNINGS);
        }
        if precompiled.metadata()?.len() > self.cache_limit.0 / SHARE_OF_CACHE {
            return refuse(CACHE_TOO_SMALL);
        }
        fs::write(self.entry.join(CORRECTIONS), self.corrections()?)?;
        self.compile_again()
    }

    /// The opening must compile after its own header, as it will in a build.
    fn compile_again(&self) -> Result<Option<String>> {
        let text = text::as_written(&self.candidate.lines);
        let flags = self.compiler.flags_to_use(self.entry);
        let run = self.execute(self.syntax_command(&text, &flags)?)?;
        if !run.succeeded() {
            return refuse("a line in it has another meaning after its includes");
        }
        if !run.stderr.is_empty() {
            return refuse(HAS_WARNINGS);
        }
        Ok(None)
    }

    /// Clang may precompile no global variable whose order of initialisation matters.
    fn find_global(&self) -> Result<Option<String>> {
        let text = text::as_written(&self.candidate.lines) + globals::EXAMPLE;
        let mut command = self.syntax_command(&text, &globals::FLAGS.map(OsString::from))?;
        command.retain(|word| word != "-w");
        let warnings = self.execute(command)?.stderr.text();
        match globals::first_ordered(&warnings, self.root) {
            Some(place) if place.file == self.in_scratch(HEADER) => Ok(None),
            Some(place) => refuse(&format!(
                "clang might then initialise the global variable at {}:{} in another order",
                shown(place.file),
                place.line
            )),
            None => refuse("clang does not show which global variables it has"),
        }
    }

    /// A build reads the opening again after the header. That must add no code, and must leave the
    /// macros as one reading does.
    fn read_twice(&self) -> Result<Option<String>> {
        const MARK: &str = "JUDGE_SECOND_READING";
        let once = text::marked_directives(&self.candidate.lines);
        let twice = format!("{}{MARK}\n{once}", self.candidate.header());
        let depfile = ["-MF".into(), self.scratch.depfile().into()];
        let output = self.preprocess(&twice, &depfile)?;
        let (first, second) = output.text.split_once(MARK).context("the mark is gone")?;
        let code = code_lines(first);
        let size: usize = code.iter().map(|line| line.text.len()).sum();
        if (size as u64) < SMALLEST.0 {
            return refuse("its headers are small");
        }
        if output.has_warnings {
            return refuse(HAS_WARNINGS);
        }
        if let Some(file) = unguarded_header(second) {
            let file = shown(Path::new(file));
            return refuse(&format!(
                "a second `#include` of {file} adds code; if the file is yours, give it `#pragma once`"
            ));
        }
        // A header that counts as the system's has not been searched for pragmas.
        if lasting_pragmas(first, 1) != lasting_pragmas(second, 0) {
            return refuse("a pragma in one of its headers would be lost");
        }
        if let Some(file) = self.file_with_own_path(&code) {
            let file = shown(Path::new(file));
            return refuse(&format!(
                "{file} puts its own path in the program, as `assert` and `__FILE__` do; \
                 include it through `-I`"
            ));
        }
        let wanted = self.macros(&(self.candidate.prelude().to_owned() + &once), &[])?;
        if !corrections(&self.macros(&twice, &[])?, &wanted).is_empty() {
            return refuse("its macros or conditions would differ from a plain compile's");
        }
        Ok(None)
    }

    /// The first file whose `code` has the name of a header that is included by a path. That name
    /// depends on the folder of the source.
    fn file_with_own_path<'a>(&self, code: &[CodeLine<'a>]) -> Option<&'a str> {
        let includes = self.candidate.lines.iter().filter(|line| line.is_include());
        let paths = includes.filter_map(|line| line.text.split('"').nth(1));
        let folders = paths.filter_map(|path| Some(path.rsplit_once('/')?.0));
        let starts = Vec::from_iter(folders.map(|folder| format!("\"{folder}/")));
        let has_path = |line: &&CodeLine| starts.iter().any(|start| line.text.contains(start));
        Some(code.iter().find(has_path)?.file)
    }

    /// In some versions of GCC, a pragma defines macros such as `__FAST_MATH__` too late for the
    /// source to see them. But they are saved with a precompiled header.
    fn corrections(&self) -> Result<String> {
        let mut lines = self.candidate.lines.iter();
        if self.compiler != Compiler::Gcc || !lines.any(|line| line.kind == Kind::Pragma) {
            return Ok(String::new());
        }
        let empty = self.entry.join(EMPTY);
        let loading = ["-fpch-preprocess".into(), "-include".into(), empty.into()];
        let actual = self.macros("", &loading)?;
        ensure!(
            actual.contains("pch_preprocess"),
            "the compiler does not load it"
        );
        let wanted = self.macros(&self.candidate.header(), &[])?;
        Ok(corrections(&actual, &wanted))
    }

    fn macros(&self, text: &str, flags: &[OsString]) -> Result<String> {
        Ok(self
            .preprocess(text, &[flags, &["-dM".into()]].concat())?
            .text)
    }

    fn preprocess(&self, text: &str, flags: &[OsString]) -> Result<Output> {
        let output = self.in_scratch(OUTPUT);
        let flags = [flags, &["-E".into()]].concat();
        let run = self.execute(self.command(&self.write(text)?, &output, &flags))?;
        ensure!(run.succeeded(), HAS_ERRORS);
        Ok(Output {
            text: read_source(&output),
            has_warnings: !run.stderr.is_empty(),
        })
    }

    fn write(&self, text: &str) -> Result<PathBuf> {
        let source = self.in_scratch(HEADER);
        fs::write(&source, text)?;
        Ok(source)
    }

    fn in_scratch(&self, name: &str) -> PathBuf {
        self.scratch.folder.path().join(name)
    }

    /// The command that only checks `text`.
    fn syntax_command(&self, text: &str, flags: &[OsString]) -> Result<Vec<OsString>> {
        let flags = [flags, &["-fsyntax-only".into()]].concat();
        Ok(self.command(&self.write(text)?, &self.in_scratch(OUTPUT), &flags))
    }

    fn execute(&self, command: Vec<OsString>) -> Result<Execution> {
        let folder = self.scratch.folder.path();
        let mut request = Request::new(command, self.root, Bounds::for_tool(TIME_LIMIT));
        request.priority = self.priority;
        self.recipe.clean_environment(&mut request);
        request.set("TMPDIR", folder);
        let run = process::run(request, Streams::default(), self.cancel)?;
        // If someone deleted the cache meanwhile, this error lets the job start again.
        fs::metadata(folder)?;
        Ok(run)
    }

    /// The language's own build command, so that a build has the same flags.
    fn command(&self, source: &Path, output: &Path, more_flags: &[OsString]) -> Vec<OsString> {
        let mut flags = self.candidate.search_flags.clone();
        flags.push(all_headers::substitute_flag(self.entry));
        flags.extend(self.compiler.quiet_flags().iter().map(OsString::from));
        flags.extend_from_slice(more_flags);
        let values = [
            placeholder("source", ["-xc++-header".as_ref(), source]),
            placeholder("program", [output]),
            placeholder("depfile", [self.in_scratch("unused.d")]),
        ];
        self.recipe.build_command(&flags, &values)
    }
}

fn refuse(reason: &str) -> Result<Option<String>> {
    Ok(Some(reason.to_owned()))
}
