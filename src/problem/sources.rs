//! A program that is a file, or a folder of sources.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::folder::Folder;
use super::role::is_named_solution;
use crate::files::{file_name, stem, walk};
use crate::language::{Language, Languages, is_main_module, is_plain_c, not_set_up, read_source};
use crate::model::Source;
use crate::text::{list, shown};

/// The folder's files that are in a known language.
pub fn sources_in<'a>(folder: &'a Folder, languages: &Languages) -> Vec<&'a PathBuf> {
    let is_source = |path: &&PathBuf| languages.of(path).is_some() && path.is_file();
    folder.files.iter().filter(is_source).collect()
}

/// The program in a file, or in a folder of sources. `entry` names a folder's main file.
pub fn program_at(path: &Path, languages: &Languages, entry: Option<&str>) -> Result<Source> {
    if path.is_dir() {
        return program_in_folder(path, languages, entry);
    }
    if languages.of(path).is_some() {
        return Ok(Source::file(path.to_owned()));
    }
    match not_set_up(path) {
        Some(advice) => bail!(advice),
        None => bail!(
            "{} is in no known language ({}); add its language to judge.toml",
            shown(path),
            languages.names()
        ),
    }
}

fn program_in_folder(folder: &Path, languages: &Languages, entry: Option<&str>) -> Result<Source> {
    let mut files = walk(folder)?;
    if folder.join("build").is_file() || folder.join("run").is_file() {
        return Ok(Source {
            companions: files,
            ..Source::file(folder.to_owned())
        });
    }
    files.retain(|file| file.is_file());
    let Some((main, language)) = main_file(&files, languages, entry) else {
        bail!(
            "{} holds no source in a known language ({}); add its language to judge.toml",
            shown(folder),
            languages.names()
        );
    };
    files.retain(|file| {
        let own = languages.of(file);
        *file != main && own.is_some_and(|own| own.links_with(language))
    });
    if !language.links_sources {
        if entry.is_none() && !files.is_empty() && !looks_like_main(&main, language) {
            let names = list(files.iter().chain([&main]).map(|file| file_name(file)));
            bail!(
                "{} has no clear main file among {names}; name one `main`",
                shown(folder)
            );
        }
        files.clear();
    }
    Ok(Source {
        companions: files,
        include_folders: vec![folder.to_owned()],
        ..Source::file(main)
    })
}

fn is_named_main(path: &Path) -> bool {
    is_main_module(path) || is_named_solution(path)
}

fn looks_like_main(path: &Path, language: &Language) -> bool {
    is_named_main(path) || language.looks_like_main_file(&read_source(path))
}

/// The source among `files` that is most likely to be the main one, with its language.
fn main_file<'a>(
    files: &[PathBuf],
    languages: &'a Languages,
    entry: Option<&str>,
) -> Option<(PathBuf, &'a Language)> {
    let sources = files
        .iter()
        .filter_map(|path| Some((path.clone(), languages.of(path)?)));
    sources.min_by_key(|(path, language)| {
        let is_entry = entry.is_some_and(|entry| path.ends_with(entry) || stem(path) == entry);
        (
            !is_entry,
            !is_named_main(path),
            !looks_like_main(path, language),
            // A folder that mixes C and C++ needs the C++ compiler.
            is_plain_c(path),
        )
    })
}
