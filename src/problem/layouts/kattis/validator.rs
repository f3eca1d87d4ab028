//! A package's validators. That of the output is its own program, or the flags of the default one.

use anyhow::{Result, bail};

use super::metadata::Metadata;
use crate::files::{children, file_name, is_litter};
use crate::language::{Languages, is_header};
use crate::model::{Comparison, Integers, Mode, Source, Tolerance};
use crate::problem::definition::{Problem, Protocol};
use crate::problem::folder::Folder;
use crate::problem::role::Role;
use crate::problem::sources::{program_at, sources_in};
use crate::text::{list, shown};

/// Makes the package's own validator the checker or the interactor, if the package uses one.
pub fn read(package: &Folder, metadata: &Metadata, problem: &mut Problem) -> Result<()> {
    let role = if problem.interactive {
        Role::Interactor
    } else if problem.passes.is_some() || is_custom(package, metadata) {
        Role::Checker
    } else {
        return Ok(());
    };
    let mut source = find_program(package, &problem.settings.languages)?;
    source.constants = metadata.constants();
    let helpers = &mut problem.helpers;
    helpers.retain(|(role, _)| !matches!(role, Role::Checker | Role::Interactor));
    helpers.push((role, source));
    problem.protocol = Protocol::Kattis;
    Ok(())
}

/// Each file or folder is one program. One that cannot be read is listed too, and will not build.
pub fn read_input_validators(package: &Folder, metadata: &Metadata, problem: &mut Problem) {
    let folders = ["input_validators", "input_format_validators"].map(|name| package.folder(name));
    let mut paths = Vec::from_iter(folders.into_iter().flatten().flat_map(|it| children(it)));
    paths.retain(|path| !is_litter(&file_name(path)) && !is_header(path));
    paths.sort();
    for path in paths {
        let program = program_at(&path, &problem.settings.languages, None);
        let mut source = with_kattis_language(program.unwrap_or(Source::file(path)));
        source.constants = metadata.constants();
        problem.input_validators.push(source);
    }
}

fn is_custom(package: &Folder, metadata: &Metadata) -> bool {
    if metadata.is_legacy() && !metadata.validation.is_null() {
        return metadata.has_type("custom");
    }
    package.folder("output_validator").is_some()
        || (!metadata.is_legacy() && package.folder("output_validators").is_some())
}

/// The validator's folder is the program, or holds it as its only folder.
fn find_program(package: &Folder, languages: &Languages) -> Result<Source> {
    let path = package.folder("output_validator");
    let Some(path) = path.or(package.folder("output_validators")) else {
        bail!(
            "{} asks for a custom validator, but the package has no output_validator folder; \
             add it",
            shown(&package.path.join("problem.yaml"))
        );
    };
    let folder = Folder::read(path)?;
    let is_program = !sources_in(&folder, languages).is_empty()
        || folder.file("build").is_some()
        || folder.file("run").is_some();
    let program = match folder.folders.as_slice() {
        _ if is_program => path,
        [] => path,
        [only] => only,
        several => bail!(
            "{} holds several validators ({}), which is not supported; keep one",
            shown(path),
            list(several.iter().map(|path| file_name(path)))
        ),
    };
    program_at(program, languages, None).map(with_kattis_language)
}

/// In Kattis packages, the extension `.C` means C++.
pub fn with_kattis_language(mut source: Source) -> Source {
    if source.path.extension().is_some_and(|own| own == "C") {
        source.language = Some("cpp".to_owned());
    }
    source
}

/// How the default validator compares when it gets these flags.
pub fn default_comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        tolerance: None,
        layout_is_wrong_answer: true,
    };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = Mode::Exact,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let bound = flags.next().and_then(|bound| bound.parse::<f64>().ok());
                let Some(bound @ 0.0..) = bound else {
                    bail!("`{flag}` must be followed by a number, such as 1e-6");
                };
                let tolerance = comparison.tolerance.get_or_insert(Tolerance {
                    integers: Integers::AnyNumber,
                    ..Tolerance::default()
                });
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = bound;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = bound;
                }
            }
            _ => bail!("the default validator has no flag `{flag}`; correct or remove it"),
        }
    }
    Ok(comparison)
}
