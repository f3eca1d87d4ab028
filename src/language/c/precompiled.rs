//! A precompiled `bits/stdc++.h`, made in the background on first use.
//!
//! It is used only where that include is the first thing in the file, and is made with the same
//! compiler and flags, so the compiler is in exactly the state that reading the header would give.
//! For a draft, it lacks the costly parts that the sources do not name.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cache::{BuildScratch, Cache, Entry, digest};
use crate::language::depfile::Depfile;
use crate::language::languages::Languages;
use crate::language::lexer::Syntax;
use crate::language::recipe::{Recipe, joined};
use crate::language::source_file::read_source;
use crate::language::stage::Stage;
use crate::language::unit::Unit;
use crate::model::{Cancel, Profile};
use crate::process::{self, Bounds, Priority, Request, Streams};

/// The header that includes the whole standard library.
pub const HEADER: &str = "bits/stdc++.h";

/// The folder to search for the header, if it is ready. If it is not, starts making it.
/// `texts` are the sources, without their comments.
pub fn header_for(unit: Unit, stage: &Stage, texts: &[String]) -> Option<Entry> {
    let Unit {
        recipe, context, ..
    } = unit;
    if !can_use_header(unit, stage) {
        return None;
    }
    let omitted = needless_headers(recipe, texts);
    let key = digest(&(HEADER, recipe.identity(), omitted));
    if let Some(entry) = context.cache.find(&key) {
        return Some(entry);
    }
    let job = Job {
        cache: context.cache.clone(),
        key: key.clone(),
        recipe: recipe.clone(),
        root: context.root.to_owned(),
    };
    let work = move |priority, cancel: &Cancel| match job.run(omitted, priority, cancel) {
        // In another version of the library, the rest may need what is omitted.
        Err(_) if !omitted.is_empty() => job.run(&[], priority, cancel),
        result => result,
    };
    let activity = format!("precompiling {HEADER}, to make later builds quicker");
    context.background.start(key, activity, work);
    None
}

fn can_use_header(unit: Unit, stage: &Stage) -> bool {
    // These put text before the file's first line, or may hide other flags that do.
    const PRELUDES: [&str; 5] = ["-include", "-imacros", "--include", "@", "-Wp,"];
    let is_prelude = |flag: &String| PRELUDES.iter().any(|start| flag.starts_with(start));
    let built_in = Languages::built_in();
    built_in
        .named("cpp")
        .is_some_and(|cpp| cpp.build == unit.language().build)
        && !unit.recipe.flags.iter().any(is_prelude)
        && stage.linked.is_empty()
        && opens_with_header(&read_source(&stage.main))
        && is_gcc(unit)
}

fn is_gcc(
    Unit {
        recipe, context, ..
    }: Unit,
) -> bool {
    let Some(compiler) = &recipe.compiler else {
        return false;
    };
    let answer = context.cached_query(compiler, &["-print-prog-name=cc1plus"]);
    matches!(answer, Ok(Some(path)) if Path::new(&path).is_absolute())
}

fn opens_with_header(text: &str) -> bool {
    let tokens = Syntax::C.significant_tokens(text);
    let start: String = tokens.take(3).map(|token| token.text).collect();
    start == format!("#include<{HEADER}>") || start == format!("#include\"{HEADER}\"")
}

/// The parts of `bits/stdc++.h` that a draft does not need. Even precompiled, these two have
/// their templates instantiated in every build.
fn needless_headers(recipe: &Recipe, texts: &[String]) -> &'static [&'static str] {
    /// Every name that they declare holds one of these.
    const MARKS: &str = "filesystem future promise packaged_task async launch";
    let has_mark = |text: &String| MARKS.split(' ').any(|mark| text.contains(mark));
    if recipe.profile != Profile::Draft || recipe.flags.iter().chain(texts).any(has_mark) {
        &[]
    } else {
        &["filesystem", "future"]
    }
}

/// What the background thread needs to precompile the header.
struct Job {
    cache: Cache,
    key: String,
    recipe: Recipe,
    root: PathBuf,
}

impl Job {
    fn run(&self, omitted: &[&str], priority: Priority, cancel: &Cancel) -> Result<()> {
        /// At idle priority, it may wait long for its turn.
        const TIME_LIMIT: Duration = Duration::from_secs(600);
        let lease = self.cache.begin(&self.key)?;
        let scratch = BuildScratch::new(&self.cache)?;
        // The compiler reads this one if it rejects the precompiled one, and on a second include.
        let fallback = lease.path().join(HEADER);
        fs::create_dir_all(lease.path().join("bits"))?;
        let text = format!("#pragma GCC system_header\n#include_next <{HEADER}>\n");
        fs::write(&fallback, text)?;

        let command = self.command(&scratch, omitted, fallback.with_extension("h.gch"))?;
        let mut request = Request::new(command, &self.root, Bounds::for_tool(TIME_LIMIT));
        request.priority = priority;
        request.set("TMPDIR", scratch.folder.path());
        let run = process::run(request, Streams::default(), cancel)?;
        // If someone deleted the cache meanwhile, this error lets the job start again.
        fs::metadata(scratch.depfile())?;
        ensure!(run.succeeded(), "the header does not compile");
        let inputs = scratch.fingerprint(self.inputs(&scratch));
        self.cache
            .finish(lease, inputs.context("a header changed")?, &[])?;
        Ok(())
    }

    /// Writes the files to compile into `scratch`, and returns the command.
    fn command(
        &self,
        scratch: &BuildScratch,
        omitted: &[&str],
        output: PathBuf,
    ) -> Result<Vec<OsString>> {
        let recipe = &self.recipe;
        let source = scratch.folder.path().join("all.h");
        fs::write(&source, format!("#include <{HEADER}>\n"))?;
        let mut command = vec![recipe.compiler_path().context("no compiler")?.into()];
        command.extend(recipe.standard_flag().map(OsString::from));
        command.extend(recipe.profile_flags().iter().map(OsString::from));
        command.push(format!("-D{}", recipe.macro_name()).into());
        command.extend(["-c", "-MD", "-MF"].map(OsString::from));
        command.push(scratch.depfile().into());
        command.extend(["-xc++-header".into(), source.into(), "-xnone".into()]);
        if !omitted.is_empty() {
            let blanks = scratch.folder.path().join("blanks");
            fs::create_dir(&blanks)?;
            for name in omitted {
                fs::write(blanks.join(name), "")?;
            }
            command.push(joined("-I", &blanks));
        }
        command.extend(recipe.flags.iter().map(OsString::from));
        command.extend(["-o".into(), output.into()]);
        Ok(command)
    }

    /// The headers that were read, and the user's that would be read instead if they appeared.
    fn inputs(&self, scratch: &BuildScratch) -> Vec<PathBuf> {
        let mut headers = Depfile::read(&scratch.depfile(), &self.root).files;
        headers.retain(|path| !path.starts_with(self.cache.path()));
        let mut inputs = headers.clone();
        for folder in self.recipe.flag_values(&["-I", "-isystem"]) {
            let names = headers.iter().filter_map(|path| path.file_name());
            inputs.extend(names.map(|name| self.root.join(folder).join(name)));
        }
        inputs
    }
}
