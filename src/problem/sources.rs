//! A program that is a file, or a folder of sources.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::folder::Folder;
use super::pairing::is_named_solution;
use crate::files::{extension, file_name, stem, walk};
use crate::language::{Languages, not_set_up};
use crate::model::Source;
use crate::text::{list, shown};

/// The folder's files that are in a known language.
pub fn sources_in<'a>(folder: &'a Folder, languages: &Languages) -> Vec<&'a PathBuf> {
    let is_source = |path: &&PathBuf| languages.of(path).is_some() && path.is_file();
    folder.files.iter().filter(is_source).collect()
}

/// The program in a file, or in a folder of sources. `entry` names a folder's main file.
pub fn program_at(path: &Path, languages: &Languages, entry: Option<&str>) -> Result<Source> {
    if !path.is_dir() {
        if languages.of(path).is_none() {
            not_set_up(path).map_or(Ok(()), |advice| Err(anyhow!(advice)))?;
            bail!(
                "{} is in no known language ({}); add its language to judge.toml",
                shown(path),
                languages.names()
            );
        }
        return Ok(Source::file(path.to_owned()));
    }
    let files = walk(path)?;
    if ["build", "run"]
        .iter()
        .any(|script| path.join(script).is_file())
    {
        return Ok(Source {
            companions: files,
            ..Source::file(path.to_owned())
        });
    }
    let mut sources: Vec<PathBuf> = files;
    sources.retain(|file| languages.of(file).is_some() && file.is_file());
    let Some(main) = main_file(&sources, entry).cloned() else {
        bail!(
            "{} holds no source in a known language ({}); add its language to judge.toml",
            shown(path),
            languages.names()
        );
    };
    let is_linked = |file: &Path| {
        languages
            .of(file)
            .is_some_and(|language| language.links_sources)
    };
    let is_akin = |file: &Path| {
        languages
            .of(file)
            .zip(languages.of(&main))
            .is_some_and(|(one, other)| one.is_akin_to(other))
    };
    sources.retain(|file| *file != main && is_akin(file));
    if !is_linked(&main) {
        if entry.is_none() && !sources.is_empty() && !looks_like_main(&main) {
            let names = list(sources.iter().chain([&main]).map(|file| file_name(file)));
            bail!(
                "{} has no clear main file among {names}; name one `main`",
                shown(path)
            );
        }
        sources.clear();
    }
    Ok(Source {
        companions: sources,
        include_folders: vec![path.to_owned()],
        ..Source::file(main)
    })
}

fn looks_like_main(path: &Path) -> bool {
    let defines_main = || {
        let text = std::fs::read(path).unwrap_or_default();
        let marks = [" main(", " main (", "\nmain(", "__main__"];
        marks
            .iter()
            .any(|mark| memchr::memmem::find(&text, mark.as_bytes()).is_some())
    };
    stem(path) == "__main__" || is_named_solution(path) || defines_main()
}

fn main_file<'a>(sources: &'a [PathBuf], entry: Option<&str>) -> Option<&'a PathBuf> {
    let is_entry =
        |path: &Path| entry.is_some_and(|entry| path.ends_with(entry) || stem(path) == entry);
    sources.iter().min_by_key(|path| {
        let is_named = stem(path) == "__main__" || is_named_solution(path);
        // A folder that mixes C and C++ needs the C++ driver.
        (
            !is_entry(path),
            !is_named,
            !looks_like_main(path),
            extension(path) == "c",
        )
    })
}
