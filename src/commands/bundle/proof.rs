//! Makes a bundle, and proves it by building it in an empty folder and judging it.

use std::fs;

use anyhow::{Context as _, Result, bail};

use crate::build::Built;
use crate::engine::{Context, Judging, Outcome};
use crate::files::file_name;
use crate::language::{Bundle, BundleOptions, Language, SOURCE_LIMIT, read_source};
use crate::model::{Profile, Source, Verdict};
use crate::problem::{Problem, mark_bundle};
use crate::text::{has_mark, read_limited, shown};

/// A bundle that fares as its solution does.
pub struct Proved {
    pub bytes: Vec<u8>,
    pub is_unchanged: bool,
    pub notes: Vec<String>,
    pub outcome: Outcome,
}

/// `inline` names the registry crates to take in.
pub fn prove(context: Context, problem: &Problem, inline: &[String]) -> Result<Proved> {
    let (source, quiet) = (
        problem.required_solution()?,
        Context {
            emit: &drop,
            ..context
        },
    );
    let original = Judging::new(quiet, problem, source).run()?;
    let build = quiet.build(problem, source, Profile::Judge);
    let program = match build.outcome? {
        Built::Ready(program) => program,
        Built::CompileError(said) => bail!(
            "{} does not compile, so it cannot be bundled; correct it\n{said}",
            shown(&source.path)
        ),
    };
    let make = |keeps_all: bool| {
        program.bundle(
            quiet.tools(&problem.settings),
            BundleOptions {
                inputs: &build.inputs,
                inline,
                keeps_all,
            },
        )
    };
    let (small, language) = make(false)?;
    let text = small.text.clone();
    let mut proved = judge(quiet, problem, small, language)?;
    // What is needed is worked out from names alone, which a macro can hide.
    if let Err(error) = compare(problem, &original, &proved.outcome) {
        log::info!("the smallest bundle will not do: {error:#}");
        let (whole, language) = make(true)?;
        if whole.text != text {
            proved = judge(quiet, problem, whole, language)?;
        }
    }
    compare(problem, &original, &proved.outcome)?;
    if !build.inputs.is_current() {
        bail!("the solution changed while it was bundled; try again");
    }
    Ok(proved)
}

fn judge(
    context: Context,
    problem: &Problem,
    bundle: Bundle,
    language: Language,
) -> Result<Proved> {
    let source = problem.required_solution()?;
    let (is_unchanged, saved) = (
        bundle.text == read_source(&source.path),
        read_limited(&source.path, SOURCE_LIMIT)?,
    );
    let bytes = match is_unchanged {
        true if !has_mark(&saved) => saved,
        true => bundle.text.into_bytes(),
        false => mark_bundle(bundle.text.as_bytes(), &source.path),
    };
    // In the cache it would lie under the workspace, where headers are looked for.
    let folder = tempfile::tempdir().context("cannot make a temporary folder; check TMPDIR")?;
    let path = folder.path().canonicalize()?.join(file_name(&source.path));
    fs::write(&path, &bytes)?;
    let alone = Source {
        language: Some(language.name.clone()),
        standard: source.standard.clone(),
        included: source.included.clone(),
        constants: source.constants.clone(),
        ..Source::file(path)
    };
    let mut problem = problem.clone();
    problem.settings.languages.put_aside(language);
    let outcome = Judging::new(context.for_one_build(), &problem, &alone).run()?;
    Ok(Proved {
        bytes,
        is_unchanged,
        notes: bundle.notes,
        outcome,
    })
}

fn compare(problem: &Problem, original: &Outcome, bundled: &Outcome) -> Result<()> {
    let said = bundled.summary.message.as_deref().unwrap_or_default();
    if bundled.summary.verdict == Verdict::CompileError {
        bail!(
            "the bundle does not build on its own; the solution needs something that \
             could not be taken in\n{said}"
        );
    }
    for (case, (before, after)) in problem
        .cases
        .iter()
        .zip(original.results.iter().zip(&bundled.results))
    {
        let said = after
            .message
            .as_deref()
            .or(before.message.as_deref())
            .unwrap_or_default();
        if before.verdict != after.verdict {
            bail!(
                "on case {}, the bundle gets {} and the solution {}; look for what it \
                 reads or defines only here\n{said}",
                case.name,
                after.verdict,
                before.verdict
            );
        }
        if after.verdict == Verdict::JudgeError {
            bail!(
                "the bundle cannot be judged on case {}; correct this\n{said}",
                case.name
            );
        }
    }
    Ok(())
}
