//! A precompiled `bits/stdc++.h`, made in the background on first use.
//!
//! It is used only where that include is the first thing in the file, and is made with the same
//! compiler and flags, so the compiler is in the very state that reading the header would give.
//! A draft's lacks the costly parts that its sources do not name.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::builder::{Builder, Job};
use super::cache::{Cache, Entry};
use super::compile::{Workbench, joined};
use super::includes::{self, SOURCE_LIMIT};
use super::recipe::Recipe;
use super::short_cuts::needless_headers;
use super::staging::Stage;
use crate::config::Languages;
use crate::files::{Fingerprint, digest};
use crate::process::{self, Bounds, Cancel, Priority, Request, Streams, lock};
use crate::text::{decode, read_limited};

const HEADER: &str = "bits/stdc++.h";

pub struct Precompiler {
    /// By key. Each ends by saying whether it is worth starting again.
    started: Mutex<HashMap<String, JoinHandle<bool>>>,
    priority: Priority,
    cancel: Cancel,
}

impl Precompiler {
    pub fn new(priority: Priority, cancel: &Cancel) -> Self {
        Self {
            started: Mutex::default(),
            priority,
            cancel: cancel.child(),
        }
    }

    /// The folder to search for the header, if it is ready. If it is not, starts making it.
    pub fn header_for(
        &self,
        builder: &Builder,
        job: Job,
        recipe: &Recipe,
        stage: &Stage,
        sources: &Fingerprint,
    ) -> Option<Entry> {
        if !is_worth_it(builder, job, recipe, stage) {
            return None;
        }
        let omitted = needless_headers(recipe, sources);
        let key = digest(&(HEADER, recipe.identity(), omitted));
        let mut started = lock(&self.started);
        if let Some(entry) = builder.cache.find(&key) {
            return Some(entry);
        }
        let may_start = match started.remove(&key) {
            Some(running) if !running.is_finished() => {
                started.insert(key, running);
                return None;
            }
            Some(finished) => finished.join().unwrap_or(false),
            None => true,
        };
        let (cache, root, recipe) = (builder.cache.clone(), builder.root.clone(), recipe.clone());
        let (own_key, priority, cancel) = (key.clone(), self.priority, self.cancel.clone());
        let make = move || {
            let attempt =
                |omitted| precompile(&cache, &own_key, &recipe, omitted, &root, priority, &cancel);
            // In another version of the library, the rest may need what is omitted.
            attempt(omitted).or_else(|error| {
                if omitted.is_empty() {
                    Err(error)
                } else {
                    attempt(&[])
                }
            })
        };
        let thread = thread::spawn(move || {
            may_start && make().map_or_else(|error| Cache::may_have_vanished(&error), |()| true)
        });
        started.insert(key, thread);
        None
    }

    pub fn wait(&self, announce: impl FnOnce(String)) {
        let mut started = lock(&self.started);
        if started.values().any(|thread| !thread.is_finished()) {
            announce(format!(
                "precompiling {HEADER}, to make later builds quicker"
            ));
        }
        started.drain().for_each(|(_, thread)| drop(thread.join()));
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        self.cancel.cancel();
        self.wait(drop);
    }
}

fn is_worth_it(builder: &Builder, job: Job, recipe: &Recipe, stage: &Stage) -> bool {
    let built_in = Languages::built_in();
    let has_usual_command = built_in
        .named("cpp")
        .is_some_and(|cpp| cpp.build == recipe.language.build);
    // These put text before the file's first line, or may hide other flags that do.
    let has_prelude = recipe.flags.iter().any(|flag| {
        ["-include", "-imacros", "--include", "@", "-Wp,"]
            .iter()
            .any(|start| flag.starts_with(start))
    });
    let starts_with_header = || {
        read_limited(&stage.main, SOURCE_LIMIT).is_ok_and(|text| opens_with_header(&decode(&text)))
    };
    let is_gcc = || {
        let tools = builder.toolchains(job.settings, job.cancel);
        let answer = |compiler| {
            tools
                .fact(compiler, &["-print-prog-name=cc1plus"])
                .ok()
                .flatten()
        };
        recipe
            .compiler
            .as_ref()
            .and_then(answer)
            .is_some_and(|path| Path::new(&path).is_absolute())
    };
    has_usual_command
        && !has_prelude
        && job.source.companions.is_empty()
        && starts_with_header()
        && is_gcc()
}

fn opens_with_header(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let rest = match (text.strip_prefix("//"), text.strip_prefix("/*")) {
            (Some(comment), _) => comment
                .split_once('\n')
                .filter(|line| !line.0.trim_end().ends_with('\\')),
            (_, Some(comment)) => comment.split_once("*/"),
            _ => break,
        };
        text = rest.map_or("", |rest| rest.1);
    }
    let line: String = text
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
    let bench = Workbench::new(cache)?;
    // The compiler reads this one if it turns the precompiled one down, and on a second include.
    let stand_in = lease.path().join(HEADER);
    fs::create_dir_all(lease.path().join("bits"))?;
    fs::write(
        &stand_in,
        format!("#pragma GCC system_header\n#include_next <{HEADER}>\n"),
    )?;
    let source = bench.folder.path().join("all.h");
    fs::write(&source, format!("#include <{HEADER}>\n"))?;

    let mut command: Vec<OsString> = vec![
        recipe
            .compiler
            .as_ref()
            .context("no compiler")?
            .path
            .clone()
            .into(),
    ];
    command.extend(
        recipe
            .standard
            .iter()
            .chain(recipe.profile_flags())
            .map(OsString::from),
    );
    command.extend(["-DONLINE_JUDGE", "-c", "-MD", "-MF"].map(OsString::from));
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

    let (mut read, _) = includes::read_depfile(&fs::read(bench.depfile())?, root);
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
