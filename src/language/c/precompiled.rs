//! A precompiled `bits/stdc++.h`, made in the background on first use.
//!
//! It is used only where that include is the first thing in the file, and is made with the same
//! compiler and flags, so the compiler is in the very state that reading the header would give.
//! A draft's lacks the costly parts that its sources do not name.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cache::{BuildScratch, Cache, Entry, digest};
use crate::files::Fingerprint;
use crate::language::definition::Languages;
use crate::language::family::Unit;
use crate::language::inputs::read_depfile;
use crate::language::lexer::Syntax;
use crate::language::recipe::{Recipe, joined};
use crate::language::source_file::read_source;
use crate::language::stage::Stage;
use crate::language::toolchain::Tool;
use crate::model::{Cancel, Profile};
use crate::process::{self, Bounds, Priority, Request, Streams};

/// The header of all headers.
pub const HEADER: &str = "bits/stdc++.h";

/// The folder to search for the header, if it is ready. If it is not, starts making it.
pub fn header_for(unit: Unit, stage: &Stage, sources: &Fingerprint) -> Option<Entry> {
    let Unit { recipe, tools, .. } = unit;
    if !is_worth_it(unit, stage) {
        return None;
    }
    let omitted = needless_headers(recipe, sources);
    let key = digest(&(HEADER, recipe.identity(), omitted));
    if let Some(entry) = tools.cache.find(&key) {
        return Some(entry);
    }
    let (cache, root, recipe) = (tools.cache.clone(), tools.root.to_owned(), recipe.clone());
    let activity = format!("precompiling {HEADER}, to make later builds quicker");
    tools
        .background
        .start(key.clone(), activity, move |priority, cancel| {
            let attempt =
                |omitted| precompile(&cache, &key, &recipe, omitted, &root, priority, cancel);
            match attempt(omitted) {
                // In another version of the library, the rest may need what is omitted.
                Err(_) if !omitted.is_empty() => attempt(&[]),
                made => made,
            }
        });
    None
}

fn is_worth_it(Unit { recipe, tools, .. }: Unit, stage: &Stage) -> bool {
    // These put text before the file's first line, or may hide other flags that do.
    const PRELUDES: [&str; 5] = ["-include", "-imacros", "--include", "@", "-Wp,"];
    let is_gcc = |compiler: &Tool| {
        let said = tools.fact(compiler, &["-print-prog-name=cc1plus"]);
        said.ok()
            .flatten()
            .is_some_and(|path| Path::new(&path).is_absolute())
    };
    Languages::built_in()
        .named("cpp")
        .is_some_and(|cpp| cpp.build == recipe.language.build)
        && !recipe
            .flags
            .iter()
            .any(|flag| PRELUDES.iter().any(|start| flag.starts_with(start)))
        && stage.linked.is_empty()
        && opens_with_header(&read_source(&stage.main))
        && recipe.compiler.as_ref().is_some_and(is_gcc)
}

/// The parts of `bits/stdc++.h` that a draft can do without. Even precompiled, these two have
/// their templates instantiated in every build.
fn needless_headers(recipe: &Recipe, sources: &Fingerprint) -> &'static [&'static str] {
    /// Every name that they declare holds one of these.
    const MARKS: [&str; 6] = [
        "filesystem",
        "future",
        "promise",
        "packaged_task",
        "async",
        "launch",
    ];
    let has_mark = |text: &str| MARKS.iter().any(|mark| text.contains(mark));

    if recipe.profile != Profile::Draft
        || recipe.flags.iter().any(|flag| has_mark(flag))
        || sources
            .paths()
            .any(|path| has_mark(&Syntax::C.without_comments(&read_source(path))))
    {
        &[]
    } else {
        &["filesystem", "future"]
    }
}

fn opens_with_header(text: &str) -> bool {
    let line: String = Syntax::C
        .without_comments(text)
        .trim_start()
        .lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    [
        format!("#include<{HEADER}>"),
        format!("#include\"{HEADER}\""),
    ]
    .iter()
    .any(|include| line.starts_with(include))
}

fn precompile(
    cache: &Cache,
    key: &str,
    recipe: &Recipe,
    omitted: &[&str],
    root: &Path,
    priority: Priority,
    cancel: &Cancel,
) -> Result<()> {
    /// At idle priority, it may wait long for its turn.
    const TIME_LIMIT: Duration = Duration::from_secs(600);
    let lease = cache.begin(key)?;
    let bench = BuildScratch::new(cache)?;
    // The compiler reads this one if it turns the precompiled one down, and on a second include.
    let stand_in = lease.path().join(HEADER);
    fs::create_dir_all(lease.path().join("bits"))?;
    fs::write(
        &stand_in,
        format!("#pragma GCC system_header\n#include_next <{HEADER}>\n"),
    )?;
    let source = bench.folder.path().join("all.h");
    fs::write(&source, format!("#include <{HEADER}>\n"))?;

    let compiler = recipe.compiler.as_ref().context("no compiler")?;
    let mut command: Vec<OsString> = vec![compiler.path.clone().into()];
    command.extend(
        recipe
            .standard_word()
            .iter()
            .chain(&recipe.profile_flags())
            .map(OsString::from),
    );
    command.extend([&format!("-D{}", recipe.macro_name()), "-c", "-MD", "-MF"].map(OsString::from));
    command.extend([
        bench.depfile().into(),
        "-xc++-header".into(),
        source.into(),
        "-xnone".into(),
    ]);
    if !omitted.is_empty() {
        let blanks = bench.folder.path().join("blanks");
        fs::create_dir(&blanks)?;
        for name in omitted {
            fs::write(blanks.join(name), "")?;
        }
        command.push(joined("-I", &blanks));
    }
    command.extend(recipe.flags.iter().map(OsString::from));
    command.extend(["-o".into(), stand_in.with_extension("h.gch").into()]);
    let mut request = Request::new(command, root, Bounds::for_tool(TIME_LIMIT));
    request.priority = priority;
    request.set("TMPDIR", bench.folder.path());
    let compiled = process::run(request, Streams::default(), cancel)?;

    let (mut read, _) = read_depfile(&fs::read(bench.depfile())?, root);
    ensure!(compiled.succeeded(), "the header does not compile");
    read.retain(|path| !path.starts_with(cache.path()));
    // A header that appears in a folder of the user's would be read in place of the system's.
    let searched = ["-I", "-isystem"]
        .into_iter()
        .flat_map(|flag| recipe.flag_values(flag));
    let names: Vec<OsString> = read
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_owned()))
        .collect();
    read.extend(
        searched.flat_map(|folder| names.iter().map(move |name| root.join(folder).join(name))),
    );
    let inputs = bench.fingerprint(read).context("a header changed")?;
    cache.finish(lease, inputs, &[]).map(drop)
}
